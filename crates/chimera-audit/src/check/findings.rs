//! Harnesses' verdicts as problems, each said once.

use std::collections::HashMap;

use camino::Utf8Path;
use chimera_model::{Code, Diagnostic, Harness, Kind, Location, Severity};

use super::redundant::are_redundant;
use crate::compare::{HindranceKind, Verdict, Way};

/// One line of settings may hold thousands of agents with the same fault.
const MOST_COMPARED: usize = 100;

/// Our own warnings that a key is not what or where it should be.
const SLIPS_IN_KEYS: [Code; 7] = [
    Code::YamlInvalid,
    Code::KeyDuplicate,
    Code::KeyMisspelled,
    Code::ValueInvalid,
    Code::HeaderMisplaced,
    Code::RestrictionMisplaced,
    Code::RestrictionIgnored,
];

/// The problems that harnesses' own loaders have with the checked files.
#[derive(Default)]
pub(super) struct HarnessFindings {
    /// The skills that a harness drops. These stand beside whatever else is said of their files.
    pub(super) drops: Vec<Diagnostic>,
    /// All the rest, which has yet to be [merged](merge).
    pub(super) others: Vec<Diagnostic>,
}

impl HarnessFindings {
    /// Adds what is wrong in the `verdict` of `harness` on the file at `way`.
    pub(super) fn add(&mut self, way: Way<'_>, harness: Harness, verdict: &Verdict) {
        let origin = way.candidate.origin();
        let agent = way.candidate.record().as_agent();
        match verdict {
            Ok(loading) if loading.ignores.is_empty() => {}
            Ok(loading) if agent.is_some_and(|agent| are_redundant(&loading.ignores, agent)) => {}
            Ok(loading) => self.others.extend(loading.ignores.iter().map(|ignored| {
                let (name, problem) = (harness.display_name(), ignored.diagnostic.problem());
                let warning = ignored.diagnostic.clone().with_path(origin.path());
                warning.with_problem(format!("{name} loads this, but {problem}"))
            })),
            Err(why) if !is_fault(way, why.kind()) => {}
            Err(why) if way.is_of(Kind::Skill) => self.drops.push(why.error(harness, origin)),
            // Most agents are meant for one harness, and not all can be exported.
            Err(why) if why.kind() == HindranceKind::Elsewhere => {
                self.others.push(why.told_as(Code::HarnessLacks, harness, origin));
            }
            Err(why) => self.others.push(why.error(harness, origin)),
        }
    }
}

fn is_fault(way: Way<'_>, hindrance: HindranceKind) -> bool {
    match hindrance {
        HindranceKind::Copy | HindranceKind::Unknown => false,
        HindranceKind::Breaks => true,
        _ if way.candidate.kind() == Kind::Skill => true,
        // The harness has an agent of that name, and a clash within one folder has its own warning.
        HindranceKind::Namesake | HindranceKind::Waiting => false,
        // An export is for one harness, and its source speaks for the others.
        HindranceKind::Elsewhere if way.candidate.record().stamp().is_some() => false,
        _ => !way.is_no_agent(),
    }
}

/// Puts harnesses' `findings` among `ours`, so that no fault is told in both.
///
/// The graver telling stays. Of two that are equal ours does, since it knows what the author meant.
pub(super) fn merge(mut ours: Vec<Diagnostic>, findings: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut by_subject = HashMap::<_, Vec<usize>>::new();
    for (index, own) in ours.iter().enumerate().filter(|(_, own)| own.severity() != Severity::Note)
    {
        by_subject.entry(Subject::of(own)).or_default().push(index);
    }
    let (mut kept, mut outdone) = (Vec::new(), vec![false; ours.len()]);
    for theirs in findings {
        let is_graver = |own: &Diagnostic| {
            theirs.code() == Code::HarnessBreaks || theirs.severity() > own.severity()
        };
        let subject = Subject::of(theirs);
        // What the switches say of a file of settings has no line.
        let anywhere = subject.line.map(|_| Subject { line: None, ..subject });
        let near =
            [subject].into_iter().chain(anywhere).filter_map(|subject| by_subject.get(&subject));
        let near = near.flatten().take(MOST_COMPARED).map(|&at| (at, &ours[at]));
        // A file that has an error has to be mended before it can be judged.
        let is_said =
            |own: &Diagnostic| own.severity() == Severity::Error || is_same_fault(own, theirs);
        if near.clone().any(|(_, own)| is_said(own) && !is_graver(own)) {
            continue;
        }
        let mut told = theirs.clone();
        for (index, own) in near.filter(|(_, own)| is_same_fault(own, theirs)) {
            outdone[index] = true;
            // A remedy such as "did you mean" is better than any that a loader has.
            let is_particular =
                own.severity() == Severity::Warning && own.remedy() != own.code().remedy();
            if let Some(remedy) = own.remedy().filter(|_| is_particular) {
                told = told.with_remedy(remedy);
            }
        }
        kept.push(told);
    }
    let mut outdone = outdone.into_iter();
    ours.retain(|_| outdone.next() != Some(true));
    ours.append(&mut kept);
    ours
}

/// Whether two problems of one file are about the same thing.
fn is_same_fault(own: &Diagnostic, theirs: &Diagnostic) -> bool {
    let is_same_line = line(own).is_some() && line(own) == line(theirs);
    let mentions = |word: &str| theirs.problem().contains(word);
    match own.code() {
        // Two parsers may give up at different lines.
        Code::YamlInvalid if mentions("YAML") => true,
        Code::HeaderMisplaced if mentions("header") => true,
        Code::SwitchUnreadable => true,
        Code::DescriptionMissing => mentions("`description`"),
        Code::ToolUnknown => {
            own.location().is_some_and(|at| mentions(&at.excerpt()[at.highlight()]))
        }
        code => {
            is_same_line && (SLIPS_IN_KEYS.contains(&code) || own.severity() == Severity::Error)
        }
    }
}

fn line(problem: &Diagnostic) -> Option<usize> {
    problem.location().map(Location::line)
}

/// What a problem is about: a file, or one key on one line of a file of settings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Subject<'a> {
    file: Option<&'a Utf8Path>,
    key: Option<&'a str>,
    line: Option<usize>,
}

impl Subject<'_> {
    fn of(problem: &Diagnostic) -> Subject<'_> {
        let file = problem.path();
        let is_settings = matches!(file.and_then(Utf8Path::extension), Some("json" | "jsonc"));
        let key = problem.problem().split('`').nth(1).filter(|_| is_settings);
        Subject { file, key, line: line(problem).filter(|_| is_settings) }
    }
}
