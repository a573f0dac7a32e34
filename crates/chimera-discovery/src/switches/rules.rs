//! The switches of one file, and which of them speaks for a candidate.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::limits::TOOL_RULES;
use chimera_model::{Code, Diagnostic, Harness, Kind, Name};
use wildmatch::WildMatch;

use super::setting::{Mistyped, Setting};
use crate::catalog::candidate::Candidate;
use crate::catalog::switch::{Effect, Switch};

/// The most problems that are reported for one file.
const REPORTED: usize = 20;

/// What a rule is about.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Target {
    All,
    /// What has this name or folder, outside plugins.
    Name(Name),
    /// The skill whose file or folder is really at this path.
    Path(Utf8PathBuf),
    /// Whatever a name that fits this wildcard finds, in plugins too.
    Pattern(String),
}

/// One file's rules. The last that matches decides, and one with no switch leaves a candidate on.
pub(super) struct Rules {
    harness: Harness,
    pub(super) file: Utf8PathBuf,
    /// Whether the file's text has to be kept from a model.
    pub(super) is_withheld: bool,
    switches: Vec<Option<Switch>>,
    exact: HashMap<(Kind, Target), usize>,
    patterns: Vec<(Kind, WildMatch, usize)>,
    /// The kinds that are off whatever the rules say, because some rule could not be read.
    in_doubt: HashMap<Kind, Switch>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Rules {
    pub(super) fn new(harness: Harness, file: &Utf8Path) -> Rules {
        Rules {
            harness,
            file: file.to_owned(),
            is_withheld: false,
            switches: Vec::new(),
            exact: HashMap::new(),
            patterns: Vec::new(),
            in_doubt: HashMap::new(),
            diagnostics: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.switches.is_empty() && self.in_doubt.is_empty()
    }

    pub(super) fn add(&mut self, kind: Kind, target: Target, switch: Option<Switch>) {
        let index = self.switches.len();
        match target {
            Target::Pattern(_) if self.patterns.len() == TOOL_RULES => {
                if !self.in_doubt.contains_key(&kind) {
                    self.unreadable(&[kind], &format!("it has over {TOOL_RULES} patterns"));
                }
                return;
            }
            Target::Pattern(text) => {
                self.patterns.push((kind, WildMatch::new_case_insensitive(&text), index));
            }
            exact => drop(self.exact.insert((kind, exact), index)),
        }
        self.switches.push(switch);
    }

    /// The switch that `setting` stands for. `says` completes "KEY in FILE …".
    pub(super) fn switch(&self, effect: Effect, setting: &Setting<'_>, says: &str) -> Switch {
        Switch::new(effect, &format!("`{}` in {} {says}", setting.key, self.file))
    }

    /// Switches `target` off if the flag `name` in `table` is `off`, or cannot be read.
    pub(super) fn add_flag(
        &mut self,
        (kind, target): (Kind, Target),
        table: &Setting<'_>,
        name: &str,
        off: bool,
    ) {
        let switch = match table.get(name).and_then(|flag| Ok((flag.flag()?, flag))) {
            Ok((value, _)) if value != Some(off) => return,
            Ok((_, flag)) => self.switch(Effect::Off, &flag, &format!("is {off}")),
            Err(mistyped) => self.doubt(Effect::Off, &mistyped),
        };
        self.add(kind, target, Some(switch));
    }

    /// Reports one switch that cannot be read, and gives the narrower reading of it.
    pub(super) fn doubt(&mut self, effect: Effect, Mistyped { key, wanted }: &Mistyped) -> Switch {
        self.report(&format!("`{key}` is not {wanted}, so it counts as off"));
        Switch::new(effect, &format!("`{key}` in {} is not {wanted}", self.file))
    }

    /// Runs `read`. If that fails, any definition of `kind` may have been meant, so all are off.
    pub(super) fn section(
        &mut self,
        kinds: &[Kind],
        read: impl FnOnce(&mut Rules) -> Result<(), Mistyped>,
    ) {
        if let Err(Mistyped { key, wanted }) = read(self) {
            self.unreadable(kinds, &format!("`{key}` is not {wanted}"));
        }
    }

    /// Switches off all the harness's definitions of `kinds`, and reports it.
    pub(super) fn unreadable(&mut self, kinds: &[Kind], cause: &str) {
        let what: Vec<String> = kinds.iter().map(|kind| format!("{kind}s")).collect();
        let harness = self.harness.display_name();
        self.report(&format!("{cause}, so {harness}'s {} are off", what.join(" and ")));
        let reason = format!("the switches in {} cannot be read: {cause}", self.file);
        self.in_doubt.extend(kinds.iter().map(|&kind| (kind, Switch::new(Effect::Off, &reason))));
    }

    fn report(&mut self, problem: &str) {
        if self.diagnostics.len() < REPORTED {
            let diagnostic = Diagnostic::new(Code::SwitchUnreadable, problem);
            self.diagnostics.push(diagnostic.with_path(&*self.file));
        }
    }

    pub(super) fn switch_for(&self, candidate: &Candidate) -> Option<Switch> {
        Some(Switch { is_withheld: self.is_withheld, ..self.deciding(candidate)?.clone() })
    }

    fn deciding(&self, candidate: &Candidate) -> Option<&Switch> {
        let (kind, origin) = (candidate.kind(), candidate.origin());
        if let Some(switch) = self.in_doubt.get(&kind) {
            return Some(switch);
        }
        // The file of the command `git:push` does not make it `push`.
        let has_others = origin.plugin().is_some() || !candidate.is_command();
        let others = candidate.other_names().filter(|_| has_others);
        let names: Vec<Name> = others.chain([candidate.name().clone()]).collect();
        let by_name = names.iter().filter(|_| origin.plugin().is_none()).cloned().map(Target::Name);
        let paths = origin.real_path().into_iter().flat_map(|real| real.ancestors().take(2));
        let targets = by_name.chain(paths.map(|path| Target::Path(path.into())));
        let exact = targets.chain([Target::All]).filter_map(|it| self.exact.get(&(kind, it)));
        let fitting = self.patterns.iter().rfind(|(own, pattern, _)| {
            *own == kind && names.iter().any(|name| pattern.matches(name.as_str()))
        });
        let last = exact.chain(fitting.map(|(.., index)| index)).max()?;
        self.switches[*last].as_ref()
    }
}
