use base64::prelude::{BASE64_STANDARD, Engine};
use camino::Utf8PathBuf;
use chimera_config::Settings;
use chimera_model::{Diagnostic, Name, Skill};
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// One of a skill's files: `skills read`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResourceFile {
    /// The skill's name.
    pub name: Name,
    /// The file's path, as it was asked for.
    pub path: Utf8PathBuf,
    /// Its content. This is serialised as `text` if it is UTF-8, and as `base64` if not.
    pub bytes: Vec<u8>,
    /// The problems of the settings.
    pub diagnostics: Vec<Diagnostic>,
}

impl ResourceFile {
    /// The view of `bytes`, which were read from `path` in `skill` under `settings`.
    pub fn new(
        skill: &Skill,
        path: impl Into<Utf8PathBuf>,
        bytes: Vec<u8>,
        settings: &Settings,
    ) -> ResourceFile {
        let diagnostics = settings.diagnostics().to_vec();
        ResourceFile { name: skill.name().clone(), path: path.into(), bytes, diagnostics }
    }
}

impl Serialize for ResourceFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = str::from_utf8(&self.bytes).ok();
        let base64 = text.is_none().then(|| BASE64_STANDARD.encode(&self.bytes));
        let mut file = serializer.serialize_struct("ResourceFile", 5)?;
        file.serialize_field("name", &self.name)?;
        file.serialize_field("path", &self.path)?;
        file.serialize_field("text", &text)?;
        file.serialize_field("base64", &base64)?;
        file.serialize_field("diagnostics", &self.diagnostics)?;
        file.end()
    }
}
