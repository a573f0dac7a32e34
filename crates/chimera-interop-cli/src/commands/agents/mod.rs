//! `agents list`, `agents show`, `agents prompt`, `agents authorize` and `agents export`.

mod card;
pub(super) mod export;
mod list;

use chimera_interop::view::{AgentDetail, AgentList, Verdict};
use chimera_interop::{Catalog, Kind, Offer, Run, Session};

use super::listing::Filter;
use super::{authorize, review, taint};
use crate::args::{CallArgs, Invoker, ListArgs, PromptArgs};
use crate::screen::BOLD;
use crate::{App, Failure, hints};

/// The agents, and the session that the command line describes.
pub(super) struct Agents {
    catalog: Catalog,
    session: Session,
}

impl Agents {
    pub(super) fn new(app: &App<'_>, offer: Offer) -> Agents {
        Agents { catalog: app.interop.scan_only(Kind::Agent), session: app.session(offer) }
    }

    fn start(&self, app: &App<'_>, name: &str, actor: Invoker) -> Result<Run, Failure> {
        let Agents { catalog, session } = self;
        Ok(match actor {
            Invoker::Owner => session.start_as_owner(
                catalog
                    .agent(name)
                    .map_err(|error| hints::owners_lookup(error, app.screen.rerun()))?,
            ),
            Invoker::Model => session.start(session.find_agent(catalog, name)?)?,
        })
    }

    pub(super) fn list(&self, app: &mut App<'_>, args: &ListArgs) -> Result<(), Failure> {
        taint::record_descriptions(app, &[], self.catalog.agents());
        let mut list = AgentList::new(&self.session, &self.catalog);
        let filter = Filter::new(&args.patterns, &app.screen);
        list.agents.retain(|agent| filter.keeps(&agent.name, &agent.source));
        list.unapproved.retain(|held| filter.keeps(&held.name, &held.source));
        hints::unapproved(&mut list.unapproved, app.screen.rerun());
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

    pub(super) fn show(
        &self,
        app: &mut App<'_>,
        name: &str,
        actor: Invoker,
    ) -> Result<(), Failure> {
        let mut detail = AgentDetail::new(&self.start(app, name, actor)?, &self.catalog);
        detail.entry.notes.iter_mut().for_each(|note| hints::note(note, app.screen.rerun()));
        if app.json {
            return Ok(app.screen.json(&detail)?);
        }
        card::full(&mut app.screen, &detail)?;
        app.screen.line(&[])?;
        app.screen.line(&[(BOLD, "System prompt")])?;
        app.screen.document(&detail.system_prompt)?;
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
