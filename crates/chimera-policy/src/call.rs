use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Kind, text};

/// One tool call that a model wants to make, with whatever a scope may need to see.
///
/// A call that lacks what its tool's scope needs is denied.
///
/// ```
/// use chimera_policy::Call;
///
/// let status = Call::new("Bash").with_command("git status");
/// let rename = Call::new("apply_patch").exercising("Edit").with_path("a.rs").with_path("b.rs");
/// assert_eq!(rename.tool(), "apply_patch");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    tool: String,
    pub(crate) exercises: Option<String>,
    pub(crate) paths: Vec<Utf8PathBuf>,
    pub(crate) commands: Vec<String>,
    pub(crate) urls: Vec<String>,
    pub(crate) agents: Vec<String>,
    pub(crate) skills: Vec<String>,
}

impl Call {
    /// A call of the tool with this host name or canonical name.
    pub fn new(tool: impl Into<String>) -> Call {
        let (paths, commands, urls, agents, skills) = Default::default();
        Call { tool: tool.into(), exercises: None, paths, commands, urls, agents, skills }
    }

    /// Says which canonical name the call exercises, for a tool that stands for several.
    #[must_use]
    pub fn exercising(mut self, canonical: impl Into<String>) -> Call {
        self.exercises = Some(canonical.into());
        self
    }

    /// Adds a path that the call touches, absolute or from the project folder. Each must pass.
    #[must_use]
    pub fn with_path(mut self, path: impl Into<Utf8PathBuf>) -> Call {
        self.paths.push(path.into());
        self
    }

    /// Adds a shell command that it runs.
    #[must_use]
    pub fn with_command(mut self, command: impl Into<String>) -> Call {
        self.commands.push(command.into());
        self
    }

    /// Adds a URL that it fetches.
    #[must_use]
    pub fn with_url(mut self, url: impl Into<String>) -> Call {
        self.urls.push(url.into());
        self
    }

    /// Adds the name of an agent that it starts.
    #[must_use]
    pub fn with_agent(mut self, name: impl Into<String>) -> Call {
        self.agents.push(name.into());
        self
    }

    /// Adds the name of a skill that it activates or reads from, as the catalog gives it.
    #[must_use]
    pub fn with_skill(mut self, name: impl Into<String>) -> Call {
        self.skills.push(name.into());
        self
    }

    /// The tool's name, as given.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The names of the skills, or of the agents, that it uses.
    pub fn names(&self, kind: Kind) -> &[String] {
        match kind {
            Kind::Agent => &self.agents,
            _ => &self.skills,
        }
    }
}

/// Why a call needs approval or is denied: one line that is safe to show a model or an owner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason(String);

impl Reason {
    /// `text` as one line of at most 500 characters.
    pub fn new(text: &str) -> Reason {
        const MOST_CHARS: usize = 500;
        Reason(text::one_line(&text::shorten(text, MOST_CHARS)))
    }

    /// The line.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The answer to a [`Call`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Decision {
    /// Run it.
    Allow,
    /// Run it only if the owner approves.
    Ask(Reason),
    /// Do not run it.
    Deny(Reason),
}

impl Decision {
    /// `allow`, `ask` or `deny`.
    pub fn as_str(&self) -> &'static str {
        match self {
            Decision::Allow => "allow",
            Decision::Ask(_) => "ask",
            Decision::Deny(_) => "deny",
        }
    }

    /// Why.
    pub fn reason(&self) -> &str {
        match self {
            Decision::Allow => "the call is within the grant and needs no approval",
            Decision::Ask(reason) | Decision::Deny(reason) => reason.as_str(),
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.as_str(), self.reason())
    }
}

/// The policy's view of the disk, which it never touches itself.
pub trait PathResolver {
    /// The project folder, absolute and with links resolved.
    fn project(&self) -> &Utf8Path;

    /// The owner's home folder. Without one, a scope such as `~/notes/**` allows nothing.
    fn home(&self) -> Option<&Utf8Path> {
        None
    }

    /// Where the absolute `path` really leads, with `..` and every link resolved.
    ///
    /// The path need not exist, and a dangling link counts as its target. `None`
    /// means that this cannot be known, and denies the call.
    fn resolve(&self, path: &Utf8Path) -> Option<Utf8PathBuf>;
}
