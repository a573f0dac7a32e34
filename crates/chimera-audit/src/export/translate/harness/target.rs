use crate::export::translate::draft::Draft;
use crate::export::translate::rest::Restriction;

/// What a harness's module has to say.
pub(in crate::export::translate) trait Target: Sync {
    /// What follows the name in the name of an agent's file.
    fn ending(&self) -> &'static str {
        ".md"
    }

    /// The name that it takes for `handle`, or else a predicate that says which names it takes.
    fn name(&self, handle: &str) -> Result<String, &'static str> {
        Ok(handle.to_owned())
    }

    /// The names that a file would not get, or would take from an agent of the harness's own.
    fn built_in(&self) -> &'static [&'static str];

    /// The restrictions, besides those on tools, that [`write`](Self::write) puts in a file.
    fn applies(&self) -> &'static [Restriction];

    fn write(&self, draft: &mut Draft<'_>) -> String;
}
