//! `agents list`, `agents show`, `agents prompt` and `agents authorize`.

mod card;
mod entry;

use chimera_interop::{Call, Catalog, Decision, Kind, Offer, Run, Session};
use serde::Serialize;

use self::entry::AgentJson;
use crate::args::{CallArgs, PromptArgs, SessionArgs};
use crate::screen::{BAD, BOLD, CAUTION, GOOD, PLAIN};
use crate::{App, Failure, json};

const DEFAULT_TOOLS: &str =
    "Read,Glob,Grep,Edit,Write,NotebookEdit,Bash,WebFetch,WebSearch,TodoWrite,Skill,Agent";

/// The agents, and the session that the command line describes.
pub(super) struct Agents {
    catalog: Catalog,
    session: Session,
}

impl Agents {
    pub(super) fn new(app: &App<'_>, args: &SessionArgs) -> Agents {
        let names = args.tools.as_ref().map_or(DEFAULT_TOOLS.to_owned(), |names| names.join(","));
        let tools =
            args.vocabulary.tools(names.split(',').map(str::trim).filter(|name| !name.is_empty()));
        let session = app.session(Offer::new(tools).authorizing_each_call());
        Agents { catalog: app.interop.scan_only(Kind::Agent), session }
    }

    fn start(&self, name: &str) -> Result<Run, Failure> {
        Ok(self.session.start_as_owner(self.catalog.agent(name)?))
    }

    pub(super) fn list(&self, app: &mut App<'_>) -> Result<(), Failure> {
        let grants: Vec<_> =
            self.catalog.agents().iter().map(|agent| (agent, self.session.grant(agent))).collect();
        if app.json {
            #[derive(Serialize)]
            struct List<'a> {
                agents: Vec<AgentJson<'a>>,
            }
            let agents = grants
                .iter()
                .map(|(agent, grant)| AgentJson::new(agent, grant, grant.notes()))
                .collect();
            return Ok(app
                .screen
                .json(&json::document(List { agents }, self.catalog.diagnostics()))?);
        }
        for (number, (agent, grant)) in grants.iter().enumerate() {
            if number > 0 {
                app.screen.line(&[])?;
            }
            card::brief(&mut app.screen, agent, grant)?;
        }
        if grants.is_empty() {
            app.screen.aside(
                BOLD,
                "no agents",
                "run `chimera-interop` to see where they are looked for",
            );
        }
        app.screen.summary(self.catalog.diagnostics());
        Ok(())
    }

    pub(super) fn show(&self, app: &mut App<'_>, name: &str) -> Result<(), Failure> {
        let run = self.start(name)?;
        let (grant, notes, taint) = (run.grant(), run.notes(), self.session.taint().entries());
        let own = self
            .catalog
            .diagnostics()
            .iter()
            .filter(|found| found.path() == run.agent().origin().path());
        let diagnostics = self.catalog.settings().diagnostics().iter().chain(own);
        if app.json {
            let shown = entry::Shown::new(
                AgentJson::new(run.agent(), &grant, &notes),
                &grant,
                run.system_prompt(),
                &taint,
            );
            return Ok(app.screen.json(&json::document(shown, diagnostics))?);
        }
        card::full(&mut app.screen, run.agent(), &grant, &notes, &taint)?;
        app.screen.line(&[(PLAIN, "")])?;
        app.screen.line(&[(BOLD, "System prompt")])?;
        app.screen.document(run.system_prompt())?;
        app.screen.diagnostics(diagnostics);
        Ok(())
    }

    pub(super) fn authorize(&self, app: &mut App<'_>, args: CallArgs) -> Result<(), Failure> {
        let call = args.path.into_iter().fold(Call::new(args.tool), Call::with_path);
        let call = args.command.into_iter().fold(call, Call::with_command);
        let call = args.url.into_iter().fold(call, Call::with_url);
        let call = args.agent.into_iter().fold(call, Call::with_agent);
        let call = args.skill.into_iter().fold(call, Call::with_skill);
        let decision = self.start(&args.name)?.authorize(&call);
        let diagnostics = self.catalog.settings().diagnostics();
        if app.json {
            let answer =
                serde_json::json!({ "decision": decision.as_str(), "reason": decision.reason() });
            return Ok(app.screen.json(&json::document(answer, diagnostics))?);
        }
        let style = match decision {
            Decision::Allow => GOOD,
            Decision::Ask(_) => CAUTION,
            Decision::Deny(_) => BAD,
        };
        app.screen.wrapped(
            (style, &format!("{}: ", decision.as_str())),
            PLAIN,
            &app.screen.shorten(decision.reason()),
        )?;
        app.screen.diagnostics(diagnostics);
        Ok(())
    }

    pub(super) fn prompt(&self, app: &mut App<'_>, args: &PromptArgs) -> Result<(), Failure> {
        super::section::print(app, args, &self.catalog, |listing| {
            self.session.agents_section(self.catalog.agents(), listing)
        })
    }
}
