/// Why a scope cannot be used as its author meant. It shows as a clause.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("the scope is empty")]
    Empty,
    #[error("this tool takes no scope")]
    ToolTakesNone,
    #[error("{0}")]
    Command(String),
    #[error("it is not `domain:` and a host name, as in `domain:example.com`")]
    NotADomain,
    #[error("a skill's arguments cannot be limited, and names are separated by commas")]
    SkillArguments,
    #[error("a variable must start the path, and be a directory variable that has a value here")]
    Variable,
    #[error("paths are matched once resolved, so none has a `.`, `..` or empty part")]
    Unresolved,
    #[error("only `~/` means a home folder")]
    AnothersHome,
    #[error("a path pattern has at most {0} bytes")]
    TooLong(usize),
    #[error("it has a `[…]` or a `\\` that cannot be read")]
    Glob,
    #[error("braces in a path are plain text")]
    Braces,
}

impl Flaw {
    /// Whether the rule may work in Claude Code, so that the flaw matters only where it is enforced here.
    pub(crate) fn is_ours_alone(&self) -> bool {
        !matches!(self, Flaw::Empty | Flaw::NotADomain | Flaw::AnothersHome | Flaw::Braces)
    }
}
