//! `config show` and `config set`.

use chimera_interop::config::{Actor, Config, Layer, SettingValue};
use chimera_interop::view::{SettingDetail, SettingEntry, SettingList};
use chimera_interop::{Key, Settings};

use crate::args::{ActorArg, SettingArgs};
use crate::screen::{BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{columns, pad};
use crate::{App, Failure};

const KEY_COLUMNS: usize = 24;
const VALUE_COLUMNS: usize = 20;

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    let list = SettingList::load(app.interop.config());
    if app.json {
        return Ok(app.screen.json(&list)?);
    }
    for setting in &list.settings {
        row(&mut app.screen, setting)?;
    }
    app.screen.diagnostics(&list.diagnostics);
    Ok(())
}

/// Makes one change, and shows the setting as it then is.
pub(super) fn change(
    app: &mut App<'_>,
    target: &SettingArgs,
    write: impl FnOnce(&Config, Actor, &Key) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let config = app.interop.config();
    let mut keys = Settings::new(config.host()).keys().into_iter();
    let by_variable = keys.find(|key| key.variable(config.host()).as_ref() == Some(&target.key));
    let key = by_variable.map_or_else(|| target.key.parse(), Ok)?;
    let actor = match target.actor {
        ActorArg::Owner => Actor::Owner,
        ActorArg::Bridge => Actor::Bridge,
    };
    write(config, actor, &key)?;

    let detail = SettingDetail::new(key, &app.interop.settings());
    if app.json {
        return Ok(app.screen.json(&detail)?);
    }
    row(&mut app.screen, &detail.entry)?;
    if let [layer @ (Layer::Variable(_) | Layer::Argument)] = &detail.entry.set_by[..] {
        app.screen.aside(
            CAUTION,
            "note",
            &format!("the file is saved, but here it is outranked by: {layer}"),
        );
    }
    app.screen.diagnostics(&detail.diagnostics);
    Ok(())
}

fn row(screen: &mut Screen<'_>, setting: &SettingEntry) -> Result<(), Failure> {
    // A long list takes a line for each item.
    let values = match setting.value.clone() {
        SettingValue::List(items)
            if items.iter().map(|item| columns(item) + 4).sum::<usize>() > VALUE_COLUMNS =>
        {
            items.into_iter().map(SettingValue::Text).collect()
        }
        value => vec![value],
    };
    let set_by: Vec<_> = setting.set_by.iter().map(|it| screen.shorten(it.to_string())).collect();
    let mut ends = Some((setting.key.to_string(), format!("({})", set_by.join(" + "))));
    for value in values {
        let (key, layer) = ends.take().unwrap_or_default();
        let (key, value) =
            (pad(&key, KEY_COLUMNS) + " ", pad(&value.to_string(), VALUE_COLUMNS) + " ");
        screen.line(&[(BOLD, &key), (PLAIN, &value), (DIM, &layer)])?;
    }
    Ok(())
}
