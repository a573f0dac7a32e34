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

keywords! {
    /// Whether third-party skills and agents wait for the owner to approve them.
    pub enum Review {
        /// One that is new or has changed is not loaded.
        Required = "required",
        /// They load as they are.
        Off = "off",
    }
}
