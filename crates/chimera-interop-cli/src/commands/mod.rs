//! One module for each command.

mod config;
mod skills;

use crate::args::{Command, ConfigCommand, SkillsCommand};
use crate::{App, Failure};

pub(crate) fn run(command: Command, app: &mut App<'_>) -> Result<(), Failure> {
    match command {
        Command::Skills { command } => match command.unwrap_or(SkillsCommand::List) {
            SkillsCommand::List => skills::list(app),
            SkillsCommand::Show { name } => skills::show(app, &name),
            SkillsCommand::Prompt => skills::prompt(app),
        },
        Command::Config { command } => match command.unwrap_or(ConfigCommand::Show) {
            ConfigCommand::Show => config::show(app),
        },
    }
}
