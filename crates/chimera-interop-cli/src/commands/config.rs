//! `config show` and `config set`.

use chimera_interop::config::{Actor, Config, Layer, SettingValue};
use chimera_interop::{Key, Settings, Utf8PathBuf};
use serde::Serialize;
use serde_json::{Value, json};

use crate::args::{ActorArg, SettingArgs};
use crate::screen::{BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{columns, pad};
use crate::{App, Failure, json};

const KEY_COLUMNS: usize = 24;
const VALUE_COLUMNS: usize = 20;

#[derive(Serialize)]
struct SettingJson {
    key: String,
    value: Value,
    /// The kind of the highest layer that set it.
    layer: &'static str,
    set_by: Vec<String>,
}

impl SettingJson {
    fn new(settings: &Settings, key: &Key) -> SettingJson {
        let layers = settings.layers(key);
        SettingJson {
            key: key.to_string(),
            value: match settings.value(key) {
                SettingValue::Switch(on) => json!(on),
                SettingValue::Number(number) => json!(number),
                SettingValue::Text(text) => json!(text),
                SettingValue::List(items) => json!(items),
                _ => Value::Null,
            },
            layer: match layers.last() {
                Some(Layer::File(_)) => "file",
                Some(Layer::Variable(_)) => "variable",
                Some(Layer::Argument) => "argument",
                Some(Layer::Fallback) => "fallback",
                _ => "default",
            },
            set_by: layers.iter().map(ToString::to_string).collect(),
        }
    }
}

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    let settings = app.interop.settings();
    if app.json {
        #[derive(Serialize)]
        struct Shown {
            path: Option<Utf8PathBuf>,
            settings: Vec<SettingJson>,
        }
        let all = settings.keys().iter().map(|key| SettingJson::new(&settings, key)).collect();
        let shown = Shown { path: app.interop.config().path(), settings: all };
        return Ok(app.screen.json(&json::document(shown, settings.diagnostics()))?);
    }
    for key in settings.keys() {
        row(&mut app.screen, &settings, &key)?;
    }
    app.screen.diagnostics(settings.diagnostics());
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

    let settings = app.interop.settings();
    if app.json {
        return Ok(app
            .screen
            .json(&json::document(SettingJson::new(&settings, &key), settings.diagnostics()))?);
    }
    row(&mut app.screen, &settings, &key)?;
    if let [layer @ (Layer::Variable(_) | Layer::Argument)] = settings.layers(&key) {
        app.screen.aside(
            CAUTION,
            "note",
            &format!("the file is saved, but here it is outranked by: {layer}"),
        );
    }
    app.screen.diagnostics(settings.diagnostics());
    Ok(())
}

/// Who set `key`, in words.
pub(super) fn set_by(screen: &Screen<'_>, settings: &Settings, key: &Key) -> String {
    let layers = settings.layers(key).iter().map(|layer| match layer {
        Layer::File(path) => screen.shorten(path),
        other => other.to_string(),
    });
    layers.collect::<Vec<_>>().join(" + ")
}

fn row(screen: &mut Screen<'_>, settings: &Settings, key: &Key) -> Result<(), Failure> {
    // A long list takes a line for each item.
    let values = match settings.value(key) {
        SettingValue::List(items)
            if items.iter().map(|item| columns(item) + 4).sum::<usize>() > VALUE_COLUMNS =>
        {
            items.into_iter().map(SettingValue::Text).collect()
        }
        value => vec![value],
    };
    let mut ends = Some((key.to_string(), format!("({})", set_by(screen, settings, key))));
    for value in values {
        let (key, layer) = ends.take().unwrap_or_default();
        let (key, value) =
            (pad(&key, KEY_COLUMNS) + " ", pad(&value.to_string(), VALUE_COLUMNS) + " ");
        screen.line(&[(BOLD, &key), (PLAIN, &value), (DIM, &layer)])?;
    }
    Ok(())
}
