use crate::keyword::keywords;

keywords! {
    /// How far a session's tools may reach. Narrower values sort first.
    pub enum Reach {
        /// Only read-only tools.
        ReadOnly = "read-only",
        /// No tool that runs commands.
        Workspace = "workspace",
        /// Every tool on offer.
        WorkspaceShell = "workspace-shell",
    }
}

keywords! {
    /// When the owner is asked before a call that is not read-only.
    pub enum Approval {
        /// Before every such call.
        Manual = "manual" | "always",
        /// Once the session is tainted.
        Suspicious = "suspicious",
        /// Never.
        Never = "never",
    }
}
