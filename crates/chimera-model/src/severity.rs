use crate::keyword::keywords;

keywords! {
    /// How much a [`Diagnostic`](crate::Diagnostic) matters. Graver values sort last.
    pub enum Severity {
        /// Nothing is wrong, but the owner may want to know.
        Note = "note",
        /// Something loaded, but perhaps not as its author expects.
        Warning = "warning",
        /// Something did not load.
        Error = "error",
    }
}
