use std::collections::BTreeMap;
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::Host;

/// Folders under `~` that a variable moves elsewhere.
const MOVABLE: [(&str, &str); 5] = [
    (".claude", "CLAUDE_CONFIG_DIR"),
    (".codex", "CODEX_HOME"),
    (".copilot", "COPILOT_HOME"),
    (".config", "XDG_CONFIG_HOME"),
    (".claude/plugins", "CLAUDE_CODE_PLUGIN_CACHE_DIR"),
];

const MANAGED_DIR: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

/// The owner's home and variables, read once and passed down.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Environment {
    home: Option<Utf8PathBuf>,
    managed_dir: Option<Utf8PathBuf>,
    variables: BTreeMap<String, String>,
}

impl Environment {
    /// An environment with no home and no variables.
    pub fn new() -> Environment {
        Environment::default()
    }

    /// This process's home and variables. Nothing else in the library reads them.
    pub fn from_process() -> Environment {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Environment {
            home: std::env::home_dir().and_then(|home| Utf8PathBuf::try_from(home).ok()),
            managed_dir: Some(MANAGED_DIR.into()),
            variables: std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect(),
        }
    }

    /// Sets the owner's home folder.
    #[must_use]
    pub fn with_home(mut self, home: impl Into<Utf8PathBuf>) -> Environment {
        self.home = Some(home.into());
        self
    }

    /// Sets the folder that holds Claude Code's `managed-settings.json`.
    #[must_use]
    pub fn with_managed_dir(mut self, dir: impl Into<Utf8PathBuf>) -> Environment {
        self.managed_dir = Some(dir.into());
        self
    }

    /// Sets a variable.
    #[must_use]
    pub fn with_variable(
        mut self,
        name: impl Into<String>,
        value: impl Into<String>,
    ) -> Environment {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// The owner's home folder.
    pub fn home(&self) -> Option<&Utf8Path> {
        self.home.as_deref()
    }

    /// The folder that holds Claude Code's `managed-settings.json`.
    pub fn managed_dir(&self) -> Option<&Utf8Path> {
        self.managed_dir.as_deref()
    }

    /// A variable's value, trimmed. An empty variable is unset.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The host's folder in the home, or `<HOST>_CONFIG_HOME` where that is set.
    pub fn host_dir(&self, host: &Host) -> Option<Utf8PathBuf> {
        self.dir_variable(&host.variable("CONFIG_HOME"))
            .or_else(|| Some(self.home()?.join(host.folder())))
    }

    /// Expands a leading `~`, or gives `None` if that needs a home and none is known.
    ///
    /// Each harness's own variable is honoured: `~/.claude` is `$CLAUDE_CONFIG_DIR`
    /// where that is set, `~/.codex` is `$CODEX_HOME`, and so on.
    pub fn expand(&self, path: &str) -> Option<Utf8PathBuf> {
        let Ok(rest) = Utf8Path::new(path).strip_prefix("~") else { return Some(path.into()) };
        let moved = MOVABLE.iter().rev().find_map(|(folder, variable)| {
            Some((self.dir_variable(variable)?, rest.strip_prefix(folder).ok()?))
        });
        let gemini = || {
            Some((
                self.dir_variable("GEMINI_CLI_HOME").filter(|_| rest.starts_with(".gemini"))?,
                rest,
            ))
        };
        let (mut dir, rest) = moved.or_else(gemini).or_else(|| Some((self.home.clone()?, rest)))?;
        dir.extend(rest);
        Some(dir)
    }

    fn dir_variable(&self, name: &str) -> Option<Utf8PathBuf> {
        let path = Utf8Path::new(self.variable(name)?);
        match path.strip_prefix("~") {
            Ok(rest) => Some(self.home()?.join(rest)),
            Err(_) => Some(path.to_owned()),
        }
    }
}

/// Leaves out the variables, which may hold secrets.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment").field("home", &self.home).finish_non_exhaustive()
    }
}
