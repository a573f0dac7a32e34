//! The switches of one file, and which of them speaks for a candidate.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::limits::TOOL_RULES;
use chimera_model::{
    Code, Diagnostic, Harness, Kind, Name, Origin, Plugin, Prefixing, Row, Scope, Skill, Source,
    is_skill_file,
};

use super::limits::Limits;
use super::setting::{Mistyped, Setting};
use crate::catalog::candidate::Candidate;
use crate::catalog::switch::{Effect, Switch};
use crate::files::document;
use crate::files::layout::Layout;

/// The most problems that are reported for one file.
const REPORTED: usize = 20;

/// Who can write a settings file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Administrator,
    Owner,
    Repository,
    Plugin,
}

/// The path of a settings file, and who can write it.
pub(super) type SettingsFile = (Utf8PathBuf, Author);

impl Author {
    /// The origin that bounds the links of the file at `path`.
    pub(super) fn origin_of(self, path: &Utf8Path, layout: &Layout<'_>) -> Origin {
        match self {
            Author::Repository => layout.repository_origin(path),
            _ => Origin::new(Scope::User, Source::native("settings")),
        }
    }
}

/// What a rule is about.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Target {
    All,
    /// Whatever this name finds.
    Name(Name),
    /// Whatever a name that fits this pattern finds.
    Pattern(Name),
    /// All that is in no plugin.
    OutsidePlugins,
    /// Whatever this name finds outside plugins.
    NameOutsidePlugins(Name),
    /// The skill whose file or folder is really at this path.
    Path(Utf8PathBuf),
    /// A skill that has the name of the folder of such a path.
    Namesake(Name),
    /// All that lies in this folder.
    Below(Utf8PathBuf),
}

/// One file's rules. The last that matches decides, and one with no switch leaves a candidate on.
pub(super) struct Rules {
    pub(super) harness: Harness,
    /// The file, or the name of the variable that stands for one.
    pub(super) file: Utf8PathBuf,
    pub(super) author: Author,
    switches: Vec<Option<Switch>>,
    exact: HashMap<(Kind, Target), usize>,
    patterns: Vec<(Kind, Name, usize)>,
    /// The kinds that are off whatever the rules say, because some rule could not be read.
    in_doubt: HashMap<Kind, Switch>,
    pub(super) limits: Limits,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// The names by which a harness's settings may know `candidate`.
pub(super) fn names_of(candidate: &Candidate) -> Vec<Name> {
    // The file of the command `git:push` does not make it `push`.
    let has_others = candidate.origin().plugin().is_some() || !candidate.record.is_command();
    let mut names = if has_others { candidate.record.other_names() } else { Vec::new() };
    names.push(candidate.name().clone());
    names.extend(candidate.origin().nested_name(candidate.name()));
    names.extend(candidate.label());
    names
}

impl Rules {
    pub(super) fn new(harness: Harness, file: Utf8PathBuf, author: Author) -> Rules {
        let (switches, exact, patterns, in_doubt, limits, diagnostics) = Default::default();
        Rules { harness, file, author, switches, exact, patterns, in_doubt, limits, diagnostics }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.switches.is_empty() && self.in_doubt.is_empty() && self.limits.is_empty()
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
            Target::Pattern(pattern) => self.patterns.push((kind, pattern, index)),
            Target::Path(path) => {
                let folder = path.iter().rfind(|part| !is_skill_file(part)).unwrap_or_default();
                self.exact.insert((kind, Target::Namesake(folder.into())), index);
                self.exact.insert((kind, Target::Path(path)), index);
            }
            exact => drop(self.exact.insert((kind, exact), index)),
        }
        self.switches.push(switch);
    }

    /// The switch that `setting` stands for. `says` completes "KEY in FILE …".
    pub(super) fn switch(&self, effect: Effect, setting: &Setting<'_>, says: &str) -> Switch {
        Switch::new(effect, &format!("`{}` in {} {says}", setting.key, self.file))
    }

    /// Switches off each name in `list`.
    pub(super) fn add_names(&mut self, kind: Kind, list: &Setting<'_>) -> Result<(), Mistyped> {
        for entry in list.items() {
            let Some(name) = entry.text()? else { continue };
            let switch = self.switch(Effect::Off, &entry, &format!("has `{name}`"));
            self.add(kind, Target::Name(name.into()), Some(switch));
        }
        Ok(())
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
        let problem = format!("`{key}` is not {wanted}, so it counts as off");
        self.report(Diagnostic::new(Code::SwitchUnreadable, problem).with_path(&*self.file));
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
        self.report(document::all_off(self.harness, kinds, cause, &self.file));
        let reason = format!("the switches in {} cannot be read: {cause}", self.file);
        self.in_doubt.extend(kinds.iter().map(|&kind| (kind, Switch::new(Effect::Off, &reason))));
    }

    fn report(&mut self, problem: Diagnostic) {
        if self.diagnostics.len() < REPORTED {
            self.diagnostics.push(problem);
        }
    }

    /// Marks `switch` as this file's.
    pub(super) fn own(&self, switch: Switch) -> Switch {
        Switch { is_withheld: self.author == Author::Repository, ..switch }
    }

    pub(super) fn switch_for(&self, candidate: &Candidate) -> Option<Switch> {
        let is_own_command =
            candidate.record.as_skill().and_then(Skill::harness) == Some(self.harness);
        let commands = Row::of(self.harness).commands;
        if is_own_command && !commands.is_some_and(|commands| commands.are_skills) {
            return None;
        }
        Some(self.own(self.deciding(candidate)?.clone()))
    }

    /// The switch on a path whose folder has the name of `candidate`, which lies elsewhere.
    pub(super) fn switch_on_namesake(&self, candidate: &Candidate) -> Option<Switch> {
        let index =
            self.exact.get(&(candidate.kind(), Target::Namesake(candidate.name().clone())))?;
        Some(self.own(self.switches[*index].clone()?))
    }

    fn deciding(&self, candidate: &Candidate) -> Option<&Switch> {
        let (kind, origin) = (candidate.kind(), candidate.origin());
        if let Some(switch) = self.in_doubt.get(&kind) {
            return Some(switch);
        }
        let mut targets = vec![Target::All];
        targets.extend(origin.plugin().is_none().then_some(Target::OutsidePlugins));
        for real in origin.real_path().into_iter().flat_map(|real| real.ancestors().take(2)) {
            targets.push(Target::Path(real.into()));
        }
        for file in [origin.path(), origin.real_path()].into_iter().flatten() {
            targets.extend(file.ancestors().map(|dir| Target::Below(dir.into())));
        }
        let by_place = targets.into_iter().filter_map(|target| self.exact.get(&(kind, target)));
        let names = names_of(candidate);
        // Any of its names switches it off, but only its own switches it back on.
        let by_name = names.iter().flat_map(|name| {
            let counts =
                move |index: &&usize| name == candidate.name() || self.switches[**index].is_some();
            self.about_name(candidate, name).filter(counts)
        });
        self.switches[*by_place.chain(by_name).max()?].as_ref()
    }

    /// The numbers of the rules that are about `candidate` by way of `name`.
    fn about_name(&self, candidate: &Candidate, name: &Name) -> impl Iterator<Item = &usize> {
        let kind = candidate.kind();
        // A harness that always writes the prefix of its own plugins' skills knows no other name.
        let prefixes =
            Row::of(self.harness).plugins.is_some_and(|own| own.prefixing == Prefixing::Always);
        let is_its_own =
            candidate.origin().plugin().and_then(Plugin::installer) == Some(self.harness);
        let is_known = !(prefixes && is_its_own) || name.as_str().contains(':');
        let mut targets = Vec::from_iter(is_known.then(|| Target::Name(name.clone())));
        if candidate.origin().plugin().is_none() {
            targets.push(Target::NameOutsidePlugins(name.clone()));
        }
        let exact = targets.into_iter().filter_map(move |target| self.exact.get(&(kind, target)));
        let fitting = self
            .patterns
            .iter()
            .filter(move |(own, pattern, _)| *own == kind && name.fits(pattern));
        exact.chain(fitting.map(|(.., index)| index))
    }
}
