//! What a review knows of one harness's files. All that is not listed here is shown.
//!
//! A key is harmless if, whoever sets it, it runs no program, loads nothing from another place, sends
//! nothing anywhere and widens no permission.

use crate::AskKind;

/// Paths or names, with white space between them. In a path, `*` is any text, slashes included.
pub type Words = &'static str;

/// One harness's files, as a review sees them. This is for the other layers.
#[derive(Debug)]
pub struct Reviewed {
    /// The folders of a project that it looks in. Each file in them is accounted for.
    pub folders: Words,
    /// Its files in any folder of a repository.
    pub project: Files,
    /// Its files in a plugin, besides the manifest.
    pub plugin: Files,
    /// The keys of a manifest, or of a marketplace's entry. Harnesses read each other's.
    pub manifest_keys: &'static [Keys],
    /// The keys of a hook or a server, besides those that say what it runs or calls.
    pub handler_keys: &'static [Keys],
    /// The keys by which the header of a skill, command or agent asks for something.
    pub header_keys: &'static [Keys],
}

/// What is known of the files below one folder. The first of these fields to match a path decides.
#[derive(Debug)]
pub struct Files {
    /// The files whose keys are read.
    pub settings: &'static [SettingsFile],
    /// The files that ask for something by being there.
    pub programs: &'static [(AskKind, Words)],
    /// The text that goes to a model, which is looked at for hidden characters.
    pub instructions: Words,
    /// The files that do nothing.
    pub harmless: Words,
}

impl Files {
    pub(super) const NONE: Files =
        Files { settings: &[], programs: &[], instructions: "", harmless: "" };
}

/// A kind of JSON or TOML file.
#[derive(Debug)]
pub struct SettingsFile {
    /// Where it lies.
    pub paths: Words,
    /// What is known of its keys.
    pub keys: &'static [Keys],
    /// How its harness reads it.
    pub reading: Reading,
}

/// What a harness does with a file of settings, besides parsing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Nothing.
    Plain,
    /// If the file lacks this key, it takes the file for the key's value.
    Bare(&'static str),
    /// It first replaces each `{env:NAME}` and `{file:PATH}` in the text.
    Substituted,
}

pub(super) const fn file(paths: Words, keys: &'static [Keys]) -> SettingsFile {
    SettingsFile { paths, keys, reading: Reading::Plain }
}

pub(super) const fn bare(paths: Words, key: &'static str, keys: &'static [Keys]) -> SettingsFile {
    SettingsFile { paths, keys, reading: Reading::Bare(key) }
}

/// What is known of some keys. Dots join a key to its tables; `*` is any one key, and `**` all below.
#[derive(Clone, Copy, Debug)]
pub enum Keys {
    /// They are harmless with any scalar, or list of scalars.
    Any(Words),
    /// They are harmless only with this value, and an approval covers it as it does a denial.
    Only(&'static str, Words),
    /// They only deny. They are not shown, but an approval covers them, since it may rest on them.
    Denials(Words),
    /// They name a plugin's folders, and are harmless if those are inside it, where they are reviewed.
    Folders(Words),
    /// They ask for something.
    Asks(AskKind, AskValue, Words),
    /// The keys of each of these tables.
    Under(Words, &'static [Keys]),
}

/// What the value of a key that [asks](Keys::Asks) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AskValue {
    /// A list whose items speak for themselves.
    Items,
    /// A list, a flag or a table of flags, whose items make sense only beside the key.
    NamedItems,
    /// The same, where each item may be a folder that is loaded whole.
    Paths,
    /// The name of a permission mode.
    Mode,
    /// Nested tables, in which each value allows something unless it denies or asks.
    Allowed,
    /// A list of rules, each with a `decision` or an `effect`.
    Rules,
    /// Command lines, or tables that describe them.
    Commands,
    /// A table of events, each with its handlers.
    Hooks,
    /// A table of servers, or a list of such tables and of names.
    Servers,
    /// A list of tools to install, of which those of type `mcp` are servers.
    Dependencies,
    /// A table of environment variables.
    Variables,
    /// A prompt, which may hold shell snippets.
    Prompt,
    /// A credential, which is a command if it starts with `!`.
    Credential,
}

/// The keys that most harnesses have.
pub(super) const HOOKS: Keys = Keys::Asks(AskKind::Hook, AskValue::Hooks, "hooks");
pub(super) const SERVERS: Keys = Keys::Asks(AskKind::McpServer, AskValue::Servers, "mcpServers");
pub(super) const HOOKS_FILE: &[Keys] =
    &[HOOKS, Keys::Any("$schema description version"), Keys::Only("true", "disableAllHooks")];
pub(super) const SERVERS_FILE: &[Keys] = &[SERVERS, Keys::Any("$schema")];
