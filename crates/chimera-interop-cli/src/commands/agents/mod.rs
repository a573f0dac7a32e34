//! `agents list`, `agents show`, `agents prompt`, `agents authorize` and `agents export`.

mod card;
pub(super) mod export;
mod list;

use chimera_interop::view::{AgentDetail, AgentList, FullAgentList, Verdict};
use chimera_interop::{Agent, Catalog, Error, Kind, Offer, Run, Session};

use super::listing::{Filter, note_refused};
use super::{authorize, review, taint};
use crate::args::{AgentListArgs, CallArgs, Invoker, PromptArgs};
use crate::{App, Failure, hints};

/// The agents, and the session that the command line describes.
pub(super) struct Agents {
    catalog: Catalog,
    session: Session,
}

fn start(session: &Session, agent: &Agent, actor: Invoker) -> Result<Run, Error> {
    match actor {
        Invoker::Owner => Ok(session.start_as_owner(agent)),
        Invoker::Model => session.start(agent),
    }
}

impl Agents {
    pub(super) fn new(app: &App<'_>, offer: Offer) -> Agents {
        Agents { catalog: app.interop.scan_only(Kind::Agent), session: app.session(offer) }
    }

    fn find(&self, app: &App<'_>, name: &str, actor: Invoker) -> Result<&Agent, Failure> {
        let Agents { catalog, session } = self;
        Ok(match actor {
            Invoker::Owner => catalog
                .agent(name)
                .map_err(|error| hints::owners_lookup(error, app.screen.rerun()))?,
            Invoker::Model => session.find_agent(catalog, name)?,
        })
    }

    pub(super) fn list(&self, app: &mut App<'_>, patterns: &[String]) -> Result<(), Failure> {
        taint::record_descriptions(app, &[], self.catalog.agents());
        let mut list = AgentList::new(&self.session, &self.catalog);
        let filter = Filter::new(patterns, &app.screen);
        list.agents.retain(|agent| filter.keeps(&agent.name, &agent.source));
        filter.narrow(&mut list.unapproved, &app.screen);
        list.agents
            .iter_mut()
            .flat_map(|agent| &mut agent.notes)
            .for_each(|note| hints::note(note, app.screen.rerun()));
        if app.json {
            return Ok(app.screen.json(&list)?);
        }
        list::print(app, &list.agents)?;
        review::note_unapproved(&mut app.screen, &list.unapproved);
        if list.agents.is_empty() && list.unapproved.is_empty() {
            filter.note_empty(&mut app.screen, Kind::Agent);
        }
        app.screen.summary(&list.diagnostics);
        Ok(())
    }

    pub(super) fn list_in_full(
        &self,
        app: &mut App<'_>,
        args: &AgentListArgs,
    ) -> Result<(), Failure> {
        let Agents { catalog, session } = self;
        let filter = Filter::new(&args.list.patterns, &app.screen);
        let is_kept = |agent: &&Agent| filter.keeps(agent.name(), agent.origin().source());
        let agents = catalog.agents().iter().filter(is_kept);
        let mut list = FullAgentList::new(session, catalog, agents, |session, agent| {
            start(session, agent, args.actor)
        });
        filter.narrow(&mut list.unapproved, &app.screen);
        list.agents
            .iter_mut()
            .flat_map(|agent| &mut agent.entry.notes)
            .for_each(|note| hints::note(note, app.screen.rerun()));
        if app.json {
            return Ok(app.screen.json(&list)?);
        }
        for (number, agent) in list.agents.iter().enumerate() {
            if number > 0 {
                app.screen.line(&[])?;
            }
            card::full(&mut app.screen, agent)?;
        }
        note_refused(&mut app.screen, &list.refused);
        review::note_unapproved(&mut app.screen, &list.unapproved);
        if list.agents.is_empty() && list.refused.is_empty() && list.unapproved.is_empty() {
            filter.note_empty(&mut app.screen, Kind::Agent);
        }
        app.screen.summary(&list.diagnostics);
        Ok(())
    }

    pub(super) fn show(
        &self,
        app: &mut App<'_>,
        name: &str,
        actor: Invoker,
    ) -> Result<(), Failure> {
        let run = start(&self.session, self.find(app, name, actor)?, actor)?;
        let mut detail = AgentDetail::new(&run, &self.catalog);
        detail.entry.notes.iter_mut().for_each(|note| hints::note(note, app.screen.rerun()));
        if app.json {
            return Ok(app.screen.json(&detail)?);
        }
        card::full(&mut app.screen, &detail)?;
        app.screen.diagnostics(&detail.diagnostics);
        Ok(())
    }

    pub(super) fn authorize(
        &self,
        app: &mut App<'_>,
        name: &str,
        args: CallArgs,
    ) -> Result<(), Failure> {
        // A host passes the answer on to its model, so no error may quote a repository.
        let run = self.session.start_as_owner(self.catalog.agent(name)?);
        let decision = authorize::decide(app, &self.session, Some(&run), args);
        authorize::print(app, &Verdict::new(decision, self.catalog.settings()))
    }

    pub(super) fn prompt(&self, app: &mut App<'_>, args: &PromptArgs) -> Result<(), Failure> {
        super::section::print(app, args, &self.catalog, |listing| {
            self.session.agents_section(self.catalog.agents(), listing)
        })
    }
}
