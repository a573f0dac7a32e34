//! Sets apart in the help what only a host needs, so that an owner can pass over it.

use std::fmt::Write as _;

use clap::Command;

/// The heading of such options.
pub(super) const OPTIONS: &str = "Options for a host";

/// The names of such commands, at any level.
const COMMANDS: [&str; 4] = ["prompt", "authorize", "taint", "memory-pathspecs"];

/// Moves those commands to a heading of their own, above the examples. Clap has only one for commands.
///
/// `command` must have been built, since the commands below it are made only then.
pub(super) fn set_apart(command: Command) -> Command {
    let is_for_host = |command: &Command| COMMANDS.contains(&command.get_name());
    let apart = Vec::from_iter(command.get_subcommands().filter(|own| is_for_host(own)));
    let Some(width) = apart.iter().map(|own| own.get_name().len()).max() else { return command };
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut text = format!(
        "{header}Commands for a host, which is a harness that embeds this program:{header:#}\n"
    );
    for own in apart {
        let about = own.get_about().unwrap_or_default();
        let _ = writeln!(text, "  {literal}{:width$}{literal:#}  {about}", own.get_name());
    }
    let _ = write!(text, "\n{}", command.get_after_help().unwrap_or_default());
    command
        .after_help(text)
        .mut_subcommands(|own| if is_for_host(&own) { own.hide(true) } else { set_apart(own) })
}
