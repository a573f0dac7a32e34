//! From one agent's grant to the text of another harness's file.
//!
//! The policy narrows the agent as it does for any host. A [`Draft`] then gives it the target's
//! tools one by one, and keeps account of what it loses and gains. Each `harness` says which tools
//! it has, and how its files spell them.

mod draft;
mod harness;
mod mcp;
mod placeholders;
mod rest;
mod target_tool;
mod text;
mod tools;

use camino::Utf8PathBuf;
use chimera_config::Settings;
use chimera_discovery::steps::Layout;
use chimera_model::text::windows;
use chimera_model::{Agent, Code, Diagnostic, Handle, Harness};

use self::draft::Draft;
pub(crate) use self::draft::Widening;
use self::harness::Target;
use self::tools::Resolver;

/// An agent in a target's format.
#[derive(Debug)]
pub(crate) struct Translation {
    /// What the target calls it.
    pub(crate) name: String,
    /// Where it goes, below the agents folder.
    pub(crate) file: Utf8PathBuf,
    pub(crate) text: String,
    /// The tools, rules and keys that it has and the text does not give it.
    pub(crate) lost: Vec<String>,
    /// What the target gives it though it should not have it.
    pub(crate) gained: Vec<String>,
    /// Why it lost or gained them, and what else is different there.
    pub(crate) notes: Vec<String>,
}

/// Translates agents for one harness, as it is set up on this machine.
pub(crate) struct Translator {
    harness: Harness,
    target: Box<dyn Target>,
    resolver: Resolver,
    widening: Widening,
}

impl Translator {
    pub(crate) fn new(
        harness: Harness,
        layout: &Layout<'_>,
        settings: &Settings,
        widening: Widening,
    ) -> Translator {
        let target = harness::target(harness, layout);
        Translator { harness, target, resolver: Resolver::new(settings), widening }
    }

    /// `earlier` is the text of the agent's last export, or empty.
    ///
    /// An error is a name that the target does not take.
    pub(crate) fn translate(
        &self,
        agent: &Agent,
        earlier: &str,
    ) -> Result<Translation, Diagnostic> {
        let name = Handle::lossy(agent.name().as_str());
        let name = self.target.name(name.as_str()).map_err(|why| self.refusal(why))?;
        if self.target.built_in().contains(&name.as_str()) {
            return Err(self.refusal(&format!("keeps the name `{name}` for itself")));
        }
        let file = Utf8PathBuf::from(format!("{name}{}", self.target.ending()));
        if windows::is_misread(&file) {
            return Err(self.refusal(&format!("would need the file {file}, a device on Windows")));
        }
        let tools = self.resolver.resolve(agent);
        let mut draft = Draft::new(self.harness, agent, &name, earlier, &tools, self.widening);
        let text = self.target.write(&mut draft);
        rest::account_for(&mut draft, self.target.applies());
        let [lost, gained, notes] = draft.finish();
        Ok(Translation { name, file, text, lost, gained, notes })
    }

    fn refusal(&self, why: &str) -> Diagnostic {
        Diagnostic::new(Code::NameInvalid, format!("{} {why}", self.harness.display_name()))
            .with_remedy("give the agent another name")
    }
}
