use camino::Utf8PathBuf;
use chimera_config::{Config, Key, Layer, SettingValue, Settings};
use chimera_model::Diagnostic;
use serde::{Serialize, Serializer};

/// Every setting: `config show`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SettingList {
    /// The file that a change is written to, whether or not it exists.
    pub path: Option<Utf8PathBuf>,
    /// The settings.
    pub settings: Vec<SettingEntry>,
    /// Their problems.
    pub diagnostics: Vec<Diagnostic>,
}

impl SettingList {
    /// The settings of `config` as they are now. This blocks on `config.toml`.
    pub fn load(config: &Config) -> SettingList {
        let settings = config.load();
        let entries = settings.keys().into_iter().map(|key| SettingEntry::new(key, &settings));
        SettingList {
            path: config.path(),
            settings: entries.collect(),
            diagnostics: settings.diagnostics().to_vec(),
        }
    }
}

/// A setting in a list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SettingEntry {
    /// Which setting it is.
    #[serde(serialize_with = "key_name")]
    pub key: Key,
    /// Its value.
    pub value: SettingValue,
    /// The highest layer that set it.
    #[serde(serialize_with = "layer_kind")]
    pub layer: Layer,
    /// Every layer that has a part in the value, lowest first.
    #[serde(serialize_with = "layer_names")]
    pub set_by: Vec<Layer>,
}

impl SettingEntry {
    fn new(key: Key, settings: &Settings) -> SettingEntry {
        let set_by = settings.layers(&key).to_vec();
        let layer = set_by.last().cloned().unwrap_or(Layer::Default);
        SettingEntry { value: settings.value(&key), key, layer, set_by }
    }
}

/// One setting: `config set` and `config unset`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SettingDetail {
    /// What a list says of it.
    #[serde(flatten)]
    pub entry: SettingEntry,
    /// The problems of all the settings.
    pub diagnostics: Vec<Diagnostic>,
}

impl SettingDetail {
    /// The setting `key`, as `settings` have it.
    pub fn new(key: Key, settings: &Settings) -> SettingDetail {
        let diagnostics = settings.diagnostics().to_vec();
        SettingDetail { entry: SettingEntry::new(key, settings), diagnostics }
    }
}

fn key_name<S: Serializer>(key: &Key, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(key)
}

fn layer_kind<S: Serializer>(layer: &Layer, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match layer {
        Layer::File(_) => "file",
        Layer::EnvFile(_) => "env-file",
        Layer::Variable(_) => "variable",
        Layer::Argument => "argument",
        Layer::Fallback => "fallback",
        _ => "default",
    })
}

fn layer_names<S: Serializer>(layers: &[Layer], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(layers.iter().map(Layer::to_string))
}
