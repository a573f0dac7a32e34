//! From one agent that needs a file to that file, or to why it can have none.

use chimera_discovery::steps::Stamp;
use chimera_model::{Agent, Name};

use super::base::Base;
use super::options::ExportOptions;
use super::reconcile::{Share, Wanted};
use super::target::Target;
use super::translate::Translator;
use crate::view::{ExportedAgent, UnexportedAgent};

const NARROWER_HERE: &str = "this folder's own settings narrow it further, but not its export, which is also used elsewhere";

pub(super) struct Job {
    /// As a scan from its `base` loads it.
    pub(super) agent: Agent,
    /// Whether the project's own scan gives it less.
    pub(super) is_narrower_here: bool,
    pub(super) base: Base,
    /// The position of its folder's share.
    pub(super) share: usize,
    pub(super) stamp: Stamp,
    /// The name under which the target loads the agent's own file, if it does.
    pub(super) overrides: Option<String>,
}

impl Job {
    pub(super) fn file(
        &self,
        translator: &Translator,
        target: &Target,
        shares: &[Share],
        options: &ExportOptions,
    ) -> Result<Wanted, UnexportedAgent> {
        let (agent, title) = (&self.agent, target.harness.display_name());
        let refuse = |reason: String| {
            let still = self
                .overrides
                .as_ref()
                .map(|_| format!("{title} still loads its own file, too widely: "));
            UnexportedAgent::new(agent.name(), still.unwrap_or_default() + &reason)
        };
        let name = &self.stamp.name;
        let renamed = (name != agent.name())
            .then(|| agent.clone().relocated(name.clone(), agent.origin().clone()));
        let earlier = shares[self.share].export_of(name).unwrap_or_default();
        let mut translation = translator
            .translate(renamed.as_ref().unwrap_or(agent), earlier)
            .map_err(|why| refuse(why.message()))?;
        if let Some(name) = &self.overrides {
            target.hide_source(&mut translation, name, agent.origin()).map_err(refuse)?;
        }
        if !translation.gained.is_empty() && !options.allows_wider {
            let reason = format!("in {title} it would gain {}", translation.gained.join(", "));
            return Err(UnexportedAgent { gained: translation.gained, ..refuse(reason) });
        }
        if let Some((name, rival)) = target.rival(&translation, agent.origin(), &self.base) {
            return Err(refuse(format!(
                "{title} already has `{name}` from {rival}; rename one of the two"
            )));
        }
        translation.notes.extend(self.is_narrower_here.then(|| NARROWER_HERE.to_owned()));
        let file = Name::from(translation.file.as_str());
        for Share { folder, .. } in shares {
            if target.prefers(&folder.base, &self.base) && !folder.named(&file).is_empty() {
                translation.notes.push(format!("{title} prefers its namesake in {}", folder.dir));
            }
        }
        let (text, digest) = self.stamp.put_on(&translation.text, &translation.gained);
        let agent = ExportedAgent {
            name: agent.name().clone(),
            exported_as: translation.name,
            path: shares[self.share].folder.dir.join(translation.file),
            changed: true,
            lost: translation.lost,
            gained: translation.gained,
            notes: translation.notes,
        };
        Ok(Wanted { agent, stamp: self.stamp.clone(), text, digest })
    }
}
