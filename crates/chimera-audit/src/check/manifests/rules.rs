//! The table that says what one harness asks of a plugin and a marketplace.

use chimera_model::{Code, Diagnostic, PluginFormat};

use super::shape::{Outcome, Shape};

pub(super) struct Rules {
    pub(super) format: PluginFormat,
    /// Who they are said to be those of.
    pub(super) judge: &'static str,
    pub(super) manifest: Shape,
    /// For a key of the manifest, the places where its file is looked for unasked, and that file's shape.
    pub(super) usual_files: &'static [(&'static str, &'static [&'static str], Shape)],
    /// Whether a usual file is read even if the manifest has its key.
    pub(super) keys_add_files: bool,
    pub(super) parser: Parser,
    /// What stands for the plugin's folder in a command.
    pub(super) roots: &'static [&'static str],
    pub(super) marketplace: Option<MarketplaceRules>,
}

/// How a harness's reading of JSON differs from the others'.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parser {
    /// It refuses a byte-order mark, and takes the last of a repeated key.
    Usual,
    /// It allows the mark of UTF-8.
    SkipsMark,
    /// It also refuses a known key that is repeated.
    RefusesRepeats,
}

pub(super) struct MarketplaceRules {
    /// The file, but for its entries.
    pub(super) file: Shape,
    /// An entry, but for its source. Its paths start at its plugin.
    pub(super) entry: Shape,
    pub(super) source: Shape,
    pub(super) demands: &'static [Demand],
}

/// What a harness may ask of a marketplace's entry, beyond its shape.
#[derive(PartialEq, Eq)]
pub(super) enum Demand {
    /// No other entry has its name.
    DistinctNames,
    /// Its source is a bare name only if the marketplace has a `pluginRoot`.
    RootForBareNames,
    /// Its plugin has a manifest.
    Manifest,
    /// If its plugin has none, a `plugin.json` at the top lists components as a manifest would.
    SoundBareManifest,
    /// Its plugin's manifest has the entry's name.
    SameName,
    /// With `strict: false`, it does not list components beside a manifest.
    OneDefinition,
    /// The marketplace lists the plugins that its plugin depends on.
    Dependencies,
}

impl Rules {
    /// Says what `cause` leads to, under the code for an error or the one for a warning.
    pub(super) fn verdict(
        &self,
        outcome: Outcome,
        (error, warning): (Code, Code),
        cause: &str,
    ) -> Diagnostic {
        let (code, action) = match outcome {
            Outcome::Rejects => (error, "rejects the file"),
            Outcome::RejectsEntry => (error, "fails on the entry"),
            Outcome::LosesSkills => (error, "loads no skills from there"),
            Outcome::SkipsFile => (warning, "loads nothing from the file"),
            Outcome::SkipsHook => (warning, "leaves out the hook"),
            Outcome::SkipsServer => (warning, "leaves out the server"),
            Outcome::Ignores => (warning, "ignores it"),
        };
        Diagnostic::new(code, format!("{cause}, so {} {action}", self.judge))
    }
}
