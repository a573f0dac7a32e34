//! One module for each command.

mod agents;
mod authorize;
mod check;
mod config;
mod harnesses;
mod listing;
mod mcp;
mod offer;
mod overview;
mod pathspecs;
mod places;
mod resource;
mod review;
mod section;
mod sighting;
mod skills;
mod sources;
mod taint;
mod why;

use chimera_interop::SettingValue;
use chimera_interop::config::Config;
use clap::CommandFactory;

use self::offer::offer;
use crate::args::{
    AgentListArgs, AgentsCommand, Cli, Command, ConfigCommand, SkillListArgs, SkillsCommand,
};
use crate::{App, Failure};

pub(crate) fn run(command: Option<Command>, app: &mut App<'_>) -> Result<(), Failure> {
    let Some(command) = command else { return overview::show(app) };
    match command {
        Command::Why { name } => why::explain(app, &name),
        Command::Check(args) => check::run(app, args),
        Command::Review(args) => review::show(app, &args),
        Command::Approve(args) => review::approve(app, &args),
        // Revoking only narrows, so it does not matter who asks.
        Command::Revoke { names, actor: _ } => review::revoke(app, &names),
        Command::Mcp { except } => mcp::serve(app, except),
        Command::Harnesses { names, full } => harnesses::show(app, &names, full),
        Command::Sources => sources::show(app),
        Command::Authorize { call, session } => authorize::main_agent(app, offer(&session)?, call),
        Command::Taint { sources } => taint::record(app, sources),
        Command::MemoryPathspecs => pathspecs::print(app),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "chimera-interop", &mut script);
            Ok(app.screen.document(&String::from_utf8_lossy(&script))?)
        }
        Command::Skills { command } => match command
            .unwrap_or(SkillsCommand::List(SkillListArgs::default()))
        {
            SkillsCommand::List(args) if args.list.full => skills::list_in_full(app, &args),
            SkillsCommand::List(args) => skills::list(app, &args.list.patterns),
            SkillsCommand::Search { query, limit } => skills::search(app, &query.join(" "), limit),
            SkillsCommand::Show(args) => skills::show(app, args),
            SkillsCommand::Read { name, path, actor } => resource::read(app, &name, &path, actor),
            SkillsCommand::Prompt { section, query } => {
                skills::prompt(app, &section, query.as_deref())
            }
        },
        Command::Agents { command, session } => {
            let scan = |app: &App<'_>| offer(&session).map(|offer| agents::Agents::new(app, offer));
            match command.unwrap_or(AgentsCommand::List(AgentListArgs::default())) {
                AgentsCommand::List(args) if args.list.full => scan(app)?.list_in_full(app, &args),
                AgentsCommand::List(args) => scan(app)?.list(app, &args.list.patterns),
                AgentsCommand::Show { name, actor } => scan(app)?.show(app, &name, actor),
                AgentsCommand::Prompt(args) => scan(app)?.prompt(app, &args),
                AgentsCommand::Authorize { name, call } => scan(app)?.authorize(app, &name, call),
                AgentsCommand::Export(_) if session.tools.is_some() => {
                    let problem =
                        "--tools does not apply to an export, which has the harness's own tools";
                    Err(Failure::Usage(problem.to_owned()))
                }
                AgentsCommand::Export(args) => agents::export::run(app, args),
            }
        }
        Command::Config { command } => match command.unwrap_or(ConfigCommand::Show) {
            ConfigCommand::Show => config::show(app),
            ConfigCommand::Set { target, value, add } => {
                config::change(app, &target, |config, actor, key| {
                    let value = SettingValue::parse(key, &value)?;
                    let write = if add { Config::add } else { Config::set };
                    Ok(write(config, actor, key, value)?)
                })
            }
            ConfigCommand::EnableAll { actor } => config::enable_all(app, actor),
            ConfigCommand::Unset(target) => config::change(app, &target, |config, actor, key| {
                Ok(config.set(actor, key, SettingValue::Unset)?)
            }),
        },
    }
}
