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
pub struct Host {
    name: String,
    config_file: String,
}

impl Host {
    /// A host called `name`, which must be a [`Handle`].
    pub fn new(name: &str) -> Result<Host, InvalidHandle> {
        Handle::new(name)
            .map(|handle| Host { name: handle.as_str().to_lowercase(), ..Host::default() })
    }

    /// Keeps the library's settings in the file `name` of the host's folder, not in `config.toml`.
    ///
    /// This is for a host whose own `config.toml` has a `skills`, `agents`, `models` or `policy`.
    #[must_use]
    pub fn with_config_file(self, name: impl Into<String>) -> Host {
        Host { config_file: name.into(), ..self }
    }

    /// The name of the file that holds the library's settings.
    pub fn config_file(&self) -> &str {
        &self.config_file
    }

    /// The host's name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is the default host.
    pub fn is_chimera(&self) -> bool {
        self.name == CHIMERA
    }

    /// The host's folder in a project or the home.
    pub fn folder(&self) -> String {
        format!(".{}", self.name)
    }

    /// The name of the host's variable that ends in `suffix`.
    pub fn variable(&self, suffix: &str) -> String {
        format!("{}_{suffix}", self.name.to_uppercase().replace(['-', '.'], "_"))
    }

    /// The source of the host's own skills and agents.
    pub fn source(&self) -> Source {
        Source::native(&self.name)
    }
}

impl Default for Host {
    fn default() -> Host {
        Host { name: CHIMERA.to_owned(), config_file: "config.toml".to_owned() }
    }
}
