//! Scopes that deny. Where a [`Limit`](super::Limit) asks whether a call is surely inside a scope,
//! an [`Exception`] asks whether it may be.

use std::mem::discriminant;

use camino::Utf8PathBuf;
use chimera_model::{CanonicalTool, Directories, Kind, Name, Origin, ToolRule, text};

use super::domain::{self, Domain};
use super::name::NamePattern;
use super::path::{self, DeniedPaths};
use super::{Subject, each, is_whole};
use crate::command::exception::{CommandLine, DeniedCommands};
use crate::command::{self, Shell};
use crate::matching::alike;
use crate::{Call, PathResolver};

/// A model reads the reason for a denial, and a rule may be a repository's text.
const LONGEST_RULE: usize = 60;
const LONGEST_QUOTE: usize = 200;

/// One scoped rule that denies the calls which it may cover.
#[derive(Debug)]
pub(crate) struct Exception {
    rule: ToolRule,
    /// The tools that it names, and those that do the same thing.
    tools: Vec<CanonicalTool>,
    denied: Denied,
}

#[derive(Debug)]
enum Denied {
    /// These are read on each call, which brings the project folder.
    Commands(Shell, Origin),
    Paths(Vec<DeniedPaths>),
    Domains(Vec<Domain>),
    Names(Vec<NamePattern>),
}

/// One part of a call, read once for all the exceptions.
enum CallPart<'a> {
    Line(CommandLine),
    Path(Vec<Utf8PathBuf>),
    Host(String),
    Name(&'a str),
}

impl Exception {
    /// Reads `rule`, if it has a scope that names some calls of each of its `tools`.
    pub(crate) fn new(
        rule: &ToolRule,
        tools: &[CanonicalTool],
        origin: &Origin,
    ) -> Option<Exception> {
        let scope = rule.scope().filter(|scope| !scope.is_empty())?;
        let subject = Subject::of(tools.first().copied())?;
        for &tool in tools {
            let is_alike = discriminant(&Subject::of(Some(tool))?) == discriminant(&subject);
            if !is_alike || is_whole(Some(tool), scope) {
                return None;
            }
        }
        // A path pattern is anchored by each call's resolver, so `.` is the project.
        let directories = Directories::new(origin, Some(".".into()), None);
        let denied = match subject {
            Subject::Commands(shell) => {
                DeniedCommands::list(scope, shell, directories)?;
                Denied::Commands(shell, origin.clone())
            }
            Subject::Paths => Denied::Paths(DeniedPaths::list(scope, directories).ok()?),
            Subject::Domains => Denied::Domains(Domain::list(scope).ok()?),
            Subject::Names(kind) => Denied::Names(NamePattern::list(kind, scope).ok()?),
        };
        let others = tools.iter().copied().flat_map(alike).copied();
        let tools = tools.iter().copied().chain(others).collect();
        Some(Exception { rule: rule.clone(), tools, denied })
    }

    pub(crate) fn binds(&self, tool: Option<CanonicalTool>) -> bool {
        tool.is_some_and(|tool| self.tools.contains(&tool))
    }

    pub(crate) fn rule(&self) -> &ToolRule {
        &self.rule
    }

    /// Wildcards that together cover the calls which it names, if any can.
    pub(crate) fn wildcards(&self) -> Option<Vec<String>> {
        let scope = self.rule.scope()?;
        match &self.denied {
            Denied::Commands(..) => command::exception::wildcards(scope),
            Denied::Paths(readings) => readings.first()?.wildcards(scope),
            Denied::Domains(_) => None,
            Denied::Names(patterns) => Some(patterns.iter().map(NamePattern::wildcard).collect()),
        }
    }

    fn may_cover(&self, part: &CallPart<'_>, resolver: &dyn PathResolver) -> bool {
        match (&self.denied, part) {
            (Denied::Commands(shell, origin), CallPart::Line(line)) => {
                let directories = Directories::new(origin, Some(resolver.project()), None);
                DeniedCommands::list(self.rule.scope().unwrap_or_default(), *shell, directories)
                    .is_none_or(|list| list.iter().any(|denied| denied.may_cover(line)))
            }
            (Denied::Paths(readings), CallPart::Path(forms)) => {
                readings.iter().any(|denied| denied.may_cover(forms, resolver))
            }
            (Denied::Domains(domains), CallPart::Host(host)) => {
                domains.iter().any(|domain| domain.allows(host))
            }
            (Denied::Names(patterns), CallPart::Name(name)) => {
                // A bare name may have been meant for a plugin's or a nested skill or agent.
                let is_denied =
                    |name: Name| patterns.iter().any(|pattern| pattern.allows(name.as_str()));
                Name::from(*name).shortenings().into_iter().any(is_denied)
            }
            _ => true,
        }
    }
}

/// Says why `call` is denied, if one of the `exceptions` that bind `tool` may cover it.
pub(crate) fn check(
    exceptions: &[&Exception],
    tool: Option<CanonicalTool>,
    call: &Call,
    resolver: &dyn PathResolver,
) -> Result<(), String> {
    let judge = |written: &str, part: Option<CallPart<'_>>| {
        let quote = text::shorten(written, LONGEST_QUOTE);
        let Some(part) = part else {
            return Err(format!(
                "`{quote}` cannot be checked against the exceptions; write it plainly"
            ));
        };
        match exceptions.iter().find(|exception| exception.may_cover(&part, resolver)) {
            Some(Exception { rule, .. }) => {
                let rule = rule.to_string();
                let rule = text::shorten(&rule, LONGEST_RULE);
                Err(format!("`{quote}` may fall under the exception `{rule}`"))
            }
            None => Ok(()),
        }
    };
    // Grep takes no scope of its own, but an exception for Read binds it.
    match Subject::of(tool).unwrap_or(Subject::Paths) {
        Subject::Commands(shell) => each(&call.commands, "command", |line| {
            judge(line, Some(CallPart::Line(CommandLine::read(line, shell)?)))
        }),
        Subject::Paths => each(&call.paths, "path", |path| {
            judge(path.as_str(), path::forms(path, resolver).map(CallPart::Path))
        }),
        Subject::Domains => {
            each(&call.urls, "URL", |url| judge(url, domain::host_of(url).map(CallPart::Host)))
        }
        Subject::Names(kind) => {
            let names = if kind == Kind::Skill { &call.skills } else { &call.agents };
            each(names, kind.as_str(), |name| judge(name, Some(CallPart::Name(name))))
        }
    }
}
