use camino::Utf8Path;

use crate::Origin;

/// How a path from the top of a plugin starts, in its files and among the keys of a fingerprint.
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";

/// The values of the directory variables, which are the same in a body and in a tool rule.
#[derive(Clone, Copy, Debug)]
pub struct Directories<'a> {
    origin: &'a Origin,
    project: Option<&'a Utf8Path>,
    skill: Option<&'a Utf8Path>,
}

impl<'a> Directories<'a> {
    /// The values for a definition from `origin`, with the project's and the skill's folders.
    pub fn new(
        origin: &'a Origin,
        project: Option<&'a Utf8Path>,
        skill: Option<&'a Utf8Path>,
    ) -> Directories<'a> {
        Directories { origin, project, skill }
    }

    /// The folder that `${name}` stands for, if it has one here.
    pub fn get(&self, name: &str) -> Option<&'a Utf8Path> {
        match name {
            "CLAUDE_SKILL_DIR" => self.skill,
            "CLAUDE_PROJECT_DIR" => self.project,
            // Gemini CLI has these words for its extensions.
            "workspacePath" => self.origin.plugin().and(self.project),
            "CLAUDE_PLUGIN_ROOT" | "extensionPath" => Some(self.origin.plugin()?.dir()),
            "CLAUDE_PLUGIN_DATA" => self.origin.plugin()?.data_dir(),
            _ => None,
        }
    }
}
