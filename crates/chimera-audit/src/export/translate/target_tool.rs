use chimera_model::CanonicalTool;

/// One of a target's tools.
#[derive(Clone, Copy)]
pub(super) struct TargetTool {
    pub(super) name: &'static str,
    /// An agent that holds this gets the tool.
    pub(super) earned_by: CanonicalTool,
    /// What else the tool does. An agent need not hold these, but one that is denied removes it.
    pub(super) also: &'static [CanonicalTool],
}

impl TargetTool {
    pub(super) const fn new(name: &'static str, earned_by: CanonicalTool) -> TargetTool {
        TargetTool { name, earned_by, also: &[] }
    }

    /// The one tool for Write and Edit. Write earns it, since a whole file can make any edit.
    pub(super) const fn writer(name: &'static str) -> TargetTool {
        TargetTool { name, earned_by: CanonicalTool::Write, also: &[CanonicalTool::Edit] }
    }

    /// A shell that is PowerShell on Windows.
    pub(super) const fn shell(name: &'static str) -> TargetTool {
        TargetTool { name, earned_by: CanonicalTool::Bash, also: &[CanonicalTool::PowerShell] }
    }

    pub(super) fn does(&self) -> impl Iterator<Item = CanonicalTool> + use<> {
        self.also.iter().copied().chain([self.earned_by])
    }
}
