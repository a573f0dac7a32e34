//! `config show`, and the commands that change settings.

use chimera_interop::config::{Actor, Config, Layer, SettingValue, all_sources};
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
    write(config, target.actor.into(), &key)?;

    let detail = SettingDetail::new(key, &app.interop.settings());
    if app.json {
        return Ok(app.screen.json(&detail)?);
    }
    row(&mut app.screen, &detail.entry)?;
    note_outranked(&mut app.screen, &detail.entry);
    app.screen.diagnostics(&detail.diagnostics);
    Ok(())
}

/// Switches on every source in one write, and shows those settings as they then are.
pub(super) fn enable_all(app: &mut App<'_>, actor: ActorArg) -> Result<(), Failure> {
    let (config, wanted) = (app.interop.config(), all_sources());
    config.set_together(actor.into(), &wanted)?;

    let mut list = SettingList::load(config);
    list.settings.retain(|setting| wanted.iter().any(|(key, _)| *key == setting.key));
    if app.json {
        return Ok(app.screen.json(&list)?);
    }
    for setting in &list.settings {
        row(&mut app.screen, setting)?;
        if !wanted.contains(&(setting.key.clone(), setting.value.clone())) {
            note_outranked(&mut app.screen, setting);
        }
    }
    app.screen.diagnostics(&list.diagnostics);
    Ok(())
}

fn note_outranked(screen: &mut Screen<'_>, setting: &SettingEntry) {
    if let [layer @ (Layer::EnvFile(_) | Layer::Variable(_) | Layer::Argument)] =
        &setting.set_by[..]
    {
        let note = format!("the file is saved, but here it is outranked by: {layer}");
        screen.aside(CAUTION, "note", &note);
    }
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
    let set_by: Vec<_> =
        setting.set_by.iter().map(|layer| screen.shorten(layer.to_string())).collect();
    let mut ends = Some((setting.key.to_string(), format!("({})", set_by.join(" + "))));
    for value in values {
        let (key, layer) = ends.take().unwrap_or_default();
        let (key, value) =
            (pad(&key, KEY_COLUMNS) + " ", pad(&value.to_string(), VALUE_COLUMNS) + " ");
        screen.line(&[(BOLD, &key), (PLAIN, &value), (DIM, &layer)])?;
    }
    Ok(())
}
