/// One thing that a [`Harness`](crate::Harness)'s own loader asks of where an agent's file lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentPlace {
    /// Its name ends in exactly this.
    EndsWith(&'static str),
    /// Its name does not start with this.
    NotPrefixed(&'static str),
    /// It lies directly in the agents folder.
    Flat,
    /// Neither its name nor that of a folder below the agents folder starts with a dot.
    NotHidden,
    /// None of those folders has this name.
    NotIn(&'static str),
    /// It is not a link, though its folder may be.
    NotLinked,
}
