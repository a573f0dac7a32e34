use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::text::windows;
use chimera_model::{Code, Diagnostic, DirVariable, Harness, Host, Row};

/// The owner's home and variables, read once and passed down.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Environment {
    home: Option<Result<Utf8PathBuf, Unusable>>,
    managed_dirs: BTreeMap<Harness, Utf8PathBuf>,
    variables: BTreeMap<String, OsText>,
}

/// A value from the system, which need not be UTF-8.
#[derive(Clone, PartialEq, Eq)]
struct OsText {
    text: String,
    is_lossy: bool,
}

impl From<OsString> for OsText {
    fn from(value: OsString) -> OsText {
        match value.into_string() {
            Ok(text) => OsText { text, is_lossy: false },
            Err(value) => OsText { text: value.to_string_lossy().into_owned(), is_lossy: true },
        }
    }
}

/// The value of a variable that should name one of the owner's folders, and cannot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unusable {
    NotUtf8(String),
    /// It would lead into whichever repository the process runs in.
    Relative(String),
}

impl Unusable {
    fn error(&self, name: &str, outcome: &str) -> Diagnostic {
        let (value, wanted) = match self {
            Unusable::NotUtf8(value) => (value, "UTF-8"),
            Unusable::Relative(value) => (value, "an absolute path"),
        };
        let problem = format!("{name}={value} is not {wanted}, so {outcome}");
        Diagnostic::new(Code::SettingInvalid, problem)
            .with_remedy(format!("set {name} to an absolute path in UTF-8"))
    }
}

fn absolute(path: &str) -> Result<Utf8PathBuf, Unusable> {
    if Utf8Path::new(path).is_absolute() {
        Ok(windows::plain(path))
    } else {
        Err(Unusable::Relative(path.to_owned()))
    }
}

fn dir_variables() -> impl Iterator<Item = &'static DirVariable> {
    Harness::ALL.iter().flat_map(|&harness| Row::of(harness).variables)
}

impl Environment {
    /// An environment with no home and no variables.
    pub fn new() -> Environment {
        Environment::default()
    }

    /// This process's home and variables. Nothing else in the library reads them.
    pub fn from_process() -> Environment {
        let mut environment = Environment::new();
        if let Some(home) = std::env::home_dir() {
            environment.home = Some(match home.to_str() {
                Some(home) => absolute(home),
                None => Err(Unusable::NotUtf8(home.display().to_string())),
            });
        }
        for &harness in Harness::ALL {
            if let Some(dir) = Row::of(harness).managed_dir {
                environment.managed_dirs.insert(harness, dir.into());
            }
        }
        for (name, value) in std::env::vars_os() {
            // No variable that is asked for has a name outside UTF-8.
            if let Ok(mut name) = name.into_string() {
                // Windows finds a variable whatever its case.
                if cfg!(windows) {
                    name.make_ascii_uppercase();
                }
                environment.variables.insert(name, value.into());
            }
        }
        environment
    }

    /// Sets the owner's home folder.
    #[must_use]
    pub fn with_home(mut self, home: impl AsRef<Path>) -> Environment {
        let home = home.as_ref();
        let not_utf8 = || Unusable::NotUtf8(home.display().to_string());
        self.home = Some(home.to_str().map(windows::plain).ok_or_else(not_utf8));
        self
    }

    /// Sets the folder that holds Claude Code's `managed-settings.json`.
    #[must_use]
    pub fn with_managed_dir(mut self, dir: impl Into<Utf8PathBuf>) -> Environment {
        self.managed_dirs.insert(Harness::Claude, dir.into());
        self
    }

    /// Sets a variable.
    #[must_use]
    pub fn with_variable(
        mut self,
        name: impl Into<String>,
        value: impl Into<String>,
    ) -> Environment {
        self.variables.insert(name.into(), OsText { text: value.into(), is_lossy: false });
        self
    }

    /// The owner's home folder.
    pub fn home(&self) -> Option<&Utf8Path> {
        self.home.as_ref()?.as_deref().ok()
    }

    /// The folder of an administrator's settings for `harness`.
    pub fn managed_dir(&self, harness: Harness) -> Option<&Utf8Path> {
        self.managed_dirs.get(&harness).map(AsRef::as_ref)
    }

    /// A variable's value, trimmed. An empty variable is unset.
    ///
    /// Bytes that are not UTF-8 are replaced, since to call it unset could lose a restriction.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|value| value.text.trim()).filter(|value| !value.is_empty())
    }

    /// Whether [`variable`](Self::variable) has replaced bytes in the value of `name`.
    pub(crate) fn is_lossy(&self, name: &str) -> bool {
        self.variables.get(name).is_some_and(|value| value.is_lossy)
    }

    /// The host's folder in the home, or `<HOST>_CONFIG_HOME` where that is set.
    pub fn host_dir(&self, host: &Host) -> Option<Utf8PathBuf> {
        match self.dir_variable(&host.variable("CONFIG_HOME")) {
            Some(moved) => moved.ok(),
            None => Some(self.home()?.join(host.folder())),
        }
    }

    /// Expands a leading `~`, or gives `None` if that needs a home and none is known.
    ///
    /// Each harness's own variable is honoured: `~/.claude` is `$CLAUDE_CONFIG_DIR`
    /// where that is set, `~/.codex` is `$CODEX_HOME`, and so on. A variable that is
    /// relative or not UTF-8 gives `None`.
    pub fn expand(&self, path: &str) -> Option<Utf8PathBuf> {
        let Ok(rest) = Utf8Path::new(path).strip_prefix("~") else { return Some(path.into()) };
        let moved = dir_variables().find_map(|variable| {
            Some((self.dir_variable(variable.name)?, variable.relocate(path.into())?))
        });
        let (dir, rest) = moved.or_else(|| Some((self.home.clone()?, rest)))?;
        let mut dir = dir.ok()?;
        dir.extend(rest);
        Some(dir)
    }

    /// The folder that the variable `name` names, if it is set.
    pub(crate) fn dir_variable(&self, name: &str) -> Option<Result<Utf8PathBuf, Unusable>> {
        let value = self.variable(name)?;
        if self.is_lossy(name) {
            return Some(Err(Unusable::NotUtf8(value.to_owned())));
        }
        Some(self.owners_dir(value))
    }

    /// The folder that a variable with this value names.
    pub(crate) fn owners_dir(&self, value: &str) -> Result<Utf8PathBuf, Unusable> {
        match (Utf8Path::new(value).strip_prefix("~"), self.home()) {
            (Ok(rest), Some(home)) => Ok(home.join(rest)),
            _ => absolute(value),
        }
    }

    /// An error for each variable that should lead to `host`'s own folder, and cannot.
    pub(crate) fn unusable_homes(&self, host: &Host) -> Vec<Diagnostic> {
        let own = host.variable("CONFIG_HOME");
        let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        let folders = [(home, self.home.clone()), (&own, self.dir_variable(&own))];
        let outcome = "nothing there is read and settings are at their narrowest";
        folders
            .into_iter()
            .filter_map(|(name, dir)| Some(dir?.err()?.error(name, outcome)))
            .collect()
    }

    /// An error for each variable that should move another harness's folder, and cannot.
    pub(crate) fn unusable_moves(&self) -> impl Iterator<Item = Diagnostic> {
        dir_variables().map(|variable| variable.name).filter_map(|name| {
            Some(self.dir_variable(name)?.err()?.error(name, "nothing there is read"))
        })
    }
}

/// Leaves out the variables, which may hold secrets.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment").field("home", &self.home()).finish_non_exhaustive()
    }
}
