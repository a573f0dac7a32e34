//! What the plan hands to the walk.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::Strictness;
use chimera_fs::is_clutter;
use chimera_model::limits::{AGENT_DEPTH, SKILL_DEPTH};
use chimera_model::text::windows;
use chimera_model::{Code, Diagnostic, Kind, Node, Origin, Severity, SkillsFolder};

use crate::catalog::place::{Place, PlaceState};
use crate::format::FileFormat;

/// One folder to walk: a root, once it is known where it lies and whose it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The folder, or one file.
    pub dir: Utf8PathBuf,
    /// What it holds.
    pub format: FileFormat,
    /// The origin that its files get.
    pub origin: Origin,
    /// How it is walked.
    pub rules: WalkRules,
    /// Present if the site is one command that a plugin declares by name.
    pub declared: Option<Arc<Declared>>,
    /// The files and folders below it that its walk leaves to others.
    pub apart: BTreeSet<Utf8PathBuf>,
    /// A real folder whose files it leaves to other sites, although its links lead to them.
    pub yields: Option<Utf8PathBuf>,
}

/// One entry of a plugin's `commands`, where that is an object.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Declared {
    pub(crate) name: String,
    pub(crate) fields: Vec<(String, Node)>,
    /// Its text, unless that is in the site's file.
    pub(crate) content: Option<String>,
}

/// How far a walk goes, and how much it asks of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WalkRules {
    /// Absent for the format's usual depth.
    pub depth: Option<usize>,
    /// Whether a skill may hold others.
    pub nesting: Nesting,
    pub(crate) strictness: Strictness,
    /// What rejects a definition, whatever the strictness.
    pub(crate) rejected: &'static [Code],
    /// What the host's own programs do here, if it is one of the host's folders of skills.
    pub(crate) conventions: SkillsFolder,
    /// Whether hidden folders and `node_modules` are searched for skills, as some harnesses do.
    pub enters_clutter: bool,
}

impl WalkRules {
    /// Whether a walk for skills looks at an entry of this name.
    pub(crate) fn enters(&self, name: &str) -> bool {
        // Codex unpacks its built-in skills into `.system`.
        !is_clutter(name) || (self.enters_clutter && !matches!(name, ".git" | ".system"))
    }

    /// Whether each skill has to be read whole and checked.
    pub(crate) fn checks_skills(&self) -> bool {
        self.strictness == Strictness::Strict || !self.rejected.is_empty()
    }

    /// Whether a skill is rejected for `finding`, which a strict check gave.
    pub(crate) fn rejects(&self, finding: &Diagnostic) -> bool {
        let is_breach =
            finding.severity() == Severity::Error || finding.code() == Code::InvalidUtf8;
        self.rejected.contains(&finding.code())
            || (is_breach && self.strictness == Strictness::Strict)
    }
}

/// Which folders are searched further although they hold a `SKILL.md`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Nesting {
    /// None, so the site may itself be a skill.
    Nowhere,
    /// The site's own, so that a stray file at the top does not hide the skills below it.
    #[default]
    AtTop,
    /// All of them.
    Anywhere,
}

impl Site {
    /// A site with the usual rules.
    pub fn new(dir: &Utf8Path, format: FileFormat, origin: Origin) -> Site {
        let (rules, declared, apart, yields) = Default::default();
        Site { dir: windows::plain(dir), format, origin, rules, declared, apart, yields }
    }

    /// A folder that is a skill, or else holds skills.
    pub fn skill_or_skills(dir: &Utf8Path, origin: Origin) -> Site {
        let rules = WalkRules { nesting: Nesting::Nowhere, ..WalkRules::default() };
        Site { rules, ..Site::new(dir, FileFormat::Skills, origin) }
    }

    /// How far below it a skill's folder, or a command's or agent's file, may lie.
    pub(crate) fn depth(&self) -> usize {
        let usual = if self.format.kind() == Kind::Skill { SKILL_DEPTH } else { AGENT_DEPTH + 1 };
        self.rules.depth.unwrap_or(usual)
    }

    /// Whether the entry `name` of `dir` is for its walk to look at.
    pub(crate) fn takes(&self, dir: &Utf8Path, name: &str) -> bool {
        !is_clutter(name) && (self.apart.is_empty() || !self.apart.contains(&dir.join(name)))
    }

    pub(crate) fn place(&self, state: PlaceState) -> Place {
        let place = Place::new(self.format.part(), self.origin.clone(), state);
        let (format, conventions) = (Some(self.format), self.rules.conventions);
        Place { dir: Some(self.dir.clone()), format, conventions, ..place }
    }
}
