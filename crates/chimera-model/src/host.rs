use crate::{Handle, Harness, InvalidHandle, Row, Source};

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

    /// Keeps the library's settings in `interop.toml` if their file would be a harness's own.
    ///
    /// For the host `codex`, that file is `~/.codex/config.toml`, which belongs to Codex. Call this
    /// when a user has chosen the host's name, as the command line and the Python package do.
    ///
    /// ```
    /// use chimera_model::Host;
    ///
    /// assert_eq!(Host::new("codex")?.avoiding_harness_config().config_file(), "interop.toml");
    /// assert_eq!(Host::new("goose")?.avoiding_harness_config().config_file(), "config.toml");
    /// # Ok::<(), chimera_model::InvalidHandle>(())
    /// ```
    #[must_use]
    pub fn avoiding_harness_config(self) -> Host {
        let file = format!("~/{}/{}", self.folder(), self.config_file);
        let is_taken = Harness::ALL.iter().any(|&own| Row::of(own).settings.user.contains(&&*file));
        if is_taken { self.with_config_file("interop.toml") } else { self }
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

/// What a host's owners already have from its own programs, beyond what every host gets.
///
/// This is for the other layers, and may change in any release.
#[derive(Debug)]
pub struct Conventions {
    /// The endings of the further variables that it reads, such as `WEAK_MODEL`.
    ///
    /// Another host may already use these names for something else.
    pub variables: &'static [&'static str],
    /// The file in its folder in the home that sets its variables.
    pub env_file: Option<&'static str>,
    /// The file in its data folder that holds a deployment's denials.
    pub policy_file: Option<&'static str>,
    /// Whether it has a data folder, which `<HOST>_HOME` moves away from its settings.
    pub has_data_folder: bool,
    /// The folder in its data folder that holds the plugins that it has installed.
    pub plugins_folder: Option<&'static str>,
    /// Whether the bundled skills are on unless the owner switches them off.
    pub bundled_by_default: bool,
    /// What it does with its own folders of skills.
    pub skills: SkillsFolder,
    /// Whether it names an agent's memory by a slug, such as `code-reviewer` for `Code Reviewer`.
    pub slugs_memory_names: bool,
}

/// What a host's own programs do with a folder of skills, besides loading each skill's folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SkillsFolder {
    /// Whether a skill may have a `bundle.json`, which records whether the owner switched it on.
    pub has_bundle_records: bool,
    /// Whether they take a Markdown file that lies right in the folder for a command.
    pub has_flat_commands: bool,
    /// Whether they load a skill that lies in a dot folder or in another skill.
    pub has_nested_skills: bool,
}

impl Conventions {
    const CHIMERA: Conventions = Conventions {
        variables: &["TOOL_ALLOWLIST", "WEAK_MODEL", "MID_MODEL", "ORCHESTRATOR_MODEL"],
        env_file: Some(".env"),
        policy_file: Some("policy.json"),
        has_data_folder: true,
        plugins_folder: Some("plugins"),
        bundled_by_default: true,
        skills: SkillsFolder {
            has_bundle_records: true,
            has_flat_commands: true,
            has_nested_skills: true,
        },
        slugs_memory_names: true,
    };

    const NONE: Conventions = Conventions {
        variables: &[],
        env_file: None,
        policy_file: None,
        has_data_folder: false,
        plugins_folder: None,
        bundled_by_default: false,
        skills: SkillsFolder {
            has_bundle_records: false,
            has_flat_commands: false,
            has_nested_skills: false,
        },
        slugs_memory_names: false,
    };

    /// The conventions of `host`. Only Chimera has any.
    pub fn of(host: &Host) -> &'static Conventions {
        if host.name == CHIMERA { &Conventions::CHIMERA } else { &Conventions::NONE }
    }
}
