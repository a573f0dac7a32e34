//! Which agent gets which memory directory.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::FileKind;
use chimera_model::text::windows;
use chimera_model::{
    Agent, Code, Conventions, Diagnostic, Handle, MemoryDir, MemoryScope, Name, Scope,
};

use crate::files::layout::{Layout, resolved};

/// Hands out directories to agents, which must come highest-ranked first.
pub(super) struct Placement<'a> {
    layout: &'a Layout<'a>,
    anchor: Option<&'a Utf8Path>,
    /// Compared without case, as some file systems do.
    taken: HashMap<Name, Name>,
}

fn disabled(why: &str, remedy: &str) -> Diagnostic {
    Diagnostic::new(Code::MemoryDisabled, format!("memory is off: {why}")).with_remedy(remedy)
}

/// Leaves `agent` with no directory, and says `why`.
pub(super) fn withhold(agent: Agent, why: &str) -> Agent {
    agent.with_note(disabled(why, "change that to give agents memory"))
}

impl<'a> Placement<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, anchor: Option<&'a Utf8Path>) -> Placement<'a> {
        Placement { layout, anchor, taken: HashMap::new() }
    }

    /// Gives `agent`, found in the folder `root`, its directory or a note that says why not.
    pub(super) fn assign(&mut self, agent: Agent, root: Option<&Utf8Path>) -> Agent {
        match agent.memory().map(|scope| self.place(&agent, scope, root)) {
            None => agent,
            Some(Ok(dir)) => agent.with_memory_dir(dir),
            Some(Err(note)) => agent.with_note(note),
        }
    }

    fn place(
        &mut self,
        agent: &Agent,
        scope: MemoryScope,
        root: Option<&Utf8Path>,
    ) -> Result<MemoryDir, Diagnostic> {
        let owners = agent.origin().scope().is_trusted();
        if scope == MemoryScope::User && !owners {
            return Err(Diagnostic::new(
                Code::UserMemoryIgnored,
                "ignored: user memory is only for the owner's agents",
            ));
        }
        let fs = self.layout.fs;
        let claude = self.layout.environment.expand("~/.claude");
        let base = match scope {
            MemoryScope::User => claude.clone(),
            _ => self.project_base(agent, root),
        };
        let base = base.ok_or_else(|| {
            disabled("there is no folder to keep it in", "set HOME, and use a project that exists")
        })?;
        // A nested agent's notes must not move when a namesake gives it a prefix.
        let name = match agent.origin().nested_in() {
            Some(_) => agent.origin().unqualified(agent.name()),
            None => agent.name().clone(),
        };
        let dir = self.directory(&name, scope, &base);
        let dir = dir.filter(|dir| !windows::is_misread(dir.relative())).ok_or_else(|| {
            disabled("the agent's name cannot name a folder", "use letters, digits and `-` in it")
        })?;

        let real = resolved(fs, dir.base()).join(dir.relative());
        if !owners && claude.is_some_and(|claude| real.starts_with(resolved(fs, &claude))) {
            return Err(disabled(
                "it would be in the owner's Claude folder",
                "work in a project outside that folder",
            ));
        }
        let mut path = dir.base().to_owned();
        for folder in dir.relative() {
            path.push(folder);
            if fs.metadata(&path).is_ok_and(|metadata| metadata.kind() != FileKind::Folder) {
                return Err(disabled(
                    &format!("{path} is a link or a file"),
                    "make it a real folder",
                ));
            }
        }
        let holder = self.taken.entry(real.as_str().into()).or_insert_with(|| agent.name().clone());
        if holder != agent.name() {
            return Err(disabled(
                &format!("`{holder}` already has its directory"),
                "rename one of the two agents",
            ));
        }
        Ok(dir)
    }

    /// The directory that `name` gives, unless only the one that Chimera would make exists.
    fn directory(&self, name: &Name, scope: MemoryScope, base: &Utf8Path) -> Option<MemoryDir> {
        let named = |name: &str| Some(MemoryDir::new(scope, base, &Handle::new(name).ok()?));
        let exists = |dir: &MemoryDir| !self.layout.fs.is_missing(&dir.path());
        let own = named(&name.as_str().replace(':', "-"));
        if !Conventions::of(self.layout.host).slugs_memory_names || own.as_ref().is_some_and(exists)
        {
            return own;
        }
        named(&slug(name)).filter(exists).or(own)
    }

    /// The project level or nested folder that defines the agent; for any other agent, the top level.
    fn project_base(&self, agent: &Agent, root: Option<&Utf8Path>) -> Option<Utf8PathBuf> {
        let Layout { project, levels, top, .. } = self.layout;
        let nested = agent.origin().nested_in().map(|dir| project.join(dir));
        let mut above_root = root
            .filter(|_| agent.origin().scope() == Scope::Project)
            .into_iter()
            .flat_map(|root| root.ancestors().skip(2));
        let level = above_root.find(|dir| levels.iter().any(|level| level == dir)).unwrap_or(top);
        let level = nested.as_deref().unwrap_or(level);
        match self.anchor {
            Some(anchor) => Some(anchor.iter().chain(level.strip_prefix(top).ok()?).collect()),
            None => Some(level.to_owned()).filter(|level| level.has_root()),
        }
    }
}

/// What Chimera makes of an agent's name, and names its directory by: `code-reviewer`.
fn slug(name: &Name) -> String {
    let name = name.as_str().to_lowercase();
    let words = name.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-'));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join("-").trim_matches(['-', '_']).to_owned()
}
