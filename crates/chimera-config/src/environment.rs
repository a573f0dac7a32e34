use std::collections::BTreeMap;
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Code, Diagnostic, DirVariable, Harness, Host, Row};

use crate::value::is_garbled;

/// The owner's home and variables, read once and passed down.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Environment {
    home: Option<Result<Utf8PathBuf, Unusable>>,
    managed_dirs: BTreeMap<Harness, Utf8PathBuf>,
    variables: BTreeMap<String, String>,
}

/// The value of a variable that should name one of the owner's folders, and cannot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unusable(String);

impl Unusable {
    fn error(&self, name: &str, outcome: &str) -> Diagnostic {
        let wanted = if is_garbled(&self.0) { "UTF-8" } else { "an absolute path" };
        let problem = format!("{name}={} is not {wanted}, so {outcome}", self.0);
        Diagnostic::new(Code::SettingInvalid, problem)
            .with_remedy(format!("set {name} to an absolute path in UTF-8"))
    }
}

/// A relative path would lead into whichever repository the process runs in.
fn owners_dir(path: String) -> Result<Utf8PathBuf, Unusable> {
    let is_usable = Utf8Path::new(&path).is_absolute() && !is_garbled(&path);
    if is_usable { Ok(path.into()) } else { Err(Unusable(path)) }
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
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let managed_dir =
            |&harness: &Harness| Some((harness, Row::of(harness).managed_dir?.into()));
        Environment {
            home: std::env::home_dir().map(|home| owners_dir(text(home.into()))),
            managed_dirs: Harness::ALL.iter().filter_map(managed_dir).collect(),
            variables: std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect(),
        }
    }

    /// Sets the owner's home folder.
    #[must_use]
    pub fn with_home(mut self, home: impl Into<Utf8PathBuf>) -> Environment {
        self.home = Some(Ok(home.into()));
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
        self.variables.insert(name.into(), value.into());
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
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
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

    fn dir_variable(&self, name: &str) -> Option<Result<Utf8PathBuf, Unusable>> {
        Some(self.owners_dir(self.variable(name)?))
    }

    /// The folder that a variable with this value names.
    pub(crate) fn owners_dir(&self, value: &str) -> Result<Utf8PathBuf, Unusable> {
        match (Utf8Path::new(value).strip_prefix("~"), self.home()) {
            (Ok(rest), Some(home)) if !is_garbled(value) => Ok(home.join(rest)),
            _ => owners_dir(value.to_owned()),
        }
    }

    /// An error for each variable that should lead to `host`'s own folder, and cannot.
    pub(crate) fn unusable_homes(&self, host: &Host) -> Vec<Diagnostic> {
        let own = host.variable("CONFIG_HOME");
        let folders = [("HOME", self.home.clone()), (&own, self.dir_variable(&own))];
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
