//! `agents list`, `agents show`, `agents prompt` and `agents authorize`.

mod card;

use chimera_interop::view::{AgentDetail, AgentList, Verdict};
use chimera_interop::{Call, Catalog, Decision, Kind, Offer, Run, Session};

use crate::args::{CallArgs, PromptArgs, SessionArgs};
use crate::screen::{BAD, BOLD, CAUTION, GOOD, PLAIN};
use crate::{App, Failure};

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
        let list = AgentList::new(&self.session, &self.catalog);
        if app.json {
            return Ok(app.screen.json(&list)?);
        }
        for (number, agent) in list.agents.iter().enumerate() {
            if number > 0 {
                app.screen.line(&[])?;
            }
            card::brief(&mut app.screen, agent)?;
        }
        if list.agents.is_empty() {
            app.screen.aside(
                BOLD,
                "no agents",
                "run `chimera-interop` to see where they are looked for",
            );
        }
        app.screen.summary(&list.diagnostics);
        Ok(())
    }

    pub(super) fn show(&self, app: &mut App<'_>, name: &str) -> Result<(), Failure> {
        let detail = AgentDetail::new(&self.start(name)?, &self.catalog);
        if app.json {
            return Ok(app.screen.json(&detail)?);
        }
        card::full(&mut app.screen, &detail)?;
        app.screen.line(&[(PLAIN, "")])?;
        app.screen.line(&[(BOLD, "System prompt")])?;
        app.screen.document(&detail.system_prompt)?;
        app.screen.diagnostics(&detail.diagnostics);
        Ok(())
    }

    pub(super) fn authorize(&self, app: &mut App<'_>, args: CallArgs) -> Result<(), Failure> {
        let call = args.path.into_iter().fold(Call::new(args.tool), Call::with_path);
        let call = args.command.into_iter().fold(call, Call::with_command);
        let call = args.url.into_iter().fold(call, Call::with_url);
        let call = args.agent.into_iter().fold(call, Call::with_agent);
        let call = args.skill.into_iter().fold(call, Call::with_skill);
        let decision = self.start(&args.name)?.authorize(&call);
        let verdict = Verdict::new(decision, self.catalog.settings());
        if app.json {
            return Ok(app.screen.json(&verdict)?);
        }
        let style = match verdict.decision {
            Decision::Allow => GOOD,
            Decision::Ask(_) => CAUTION,
            Decision::Deny(_) => BAD,
        };
        app.screen.wrapped(
            (style, &format!("{}: ", verdict.decision.as_str())),
            PLAIN,
            &app.screen.shorten(&verdict.reason),
        )?;
        app.screen.diagnostics(&verdict.diagnostics);
        Ok(())
    }

    pub(super) fn prompt(&self, app: &mut App<'_>, args: &PromptArgs) -> Result<(), Failure> {
        super::section::print(app, args, &self.catalog, |listing| {
            self.session.agents_section(self.catalog.agents(), listing)
        })
    }
}
