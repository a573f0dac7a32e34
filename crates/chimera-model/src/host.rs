use crate::{Handle, InvalidHandle, Source};

const CHIMERA: &str = "chimera";

/// The harness that embeds the library. The default is Chimera.
///
/// Its name gives its folders, its variables and the source label of its own files.
///
/// ```
/// let goose = chimera_model::Host::new("goose")?;
/// assert_eq!(goose.folder(), ".goose");
/// assert_eq!(goose.variable("SKILLS_FOREIGN"), "GOOSE_SKILLS_FOREIGN");
/// # Ok::<(), chimera_model::InvalidHandle>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Host(String);

impl Host {
    /// A host called `name`, which must be a [`Handle`].
    pub fn new(name: &str) -> Result<Host, InvalidHandle> {
        Handle::new(name).map(|handle| Host(handle.as_str().to_lowercase()))
    }

    /// The host's name, in lower case.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// Whether this is the default host.
    pub fn is_chimera(&self) -> bool {
        self.0 == CHIMERA
    }

    /// The host's folder in a project or the home.
    pub fn folder(&self) -> String {
        format!(".{}", self.0)
    }

    /// The name of the host's variable that ends in `suffix`.
    pub fn variable(&self, suffix: &str) -> String {
        format!("{}_{suffix}", self.0.to_uppercase().replace(['-', '.'], "_"))
    }

    /// The source of the host's own skills and agents.
    pub fn source(&self) -> Source {
        Source::native(&self.0)
    }
}

impl Default for Host {
    fn default() -> Host {
        Host(CHIMERA.to_owned())
    }
}
