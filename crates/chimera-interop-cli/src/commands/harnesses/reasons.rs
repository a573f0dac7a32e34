//! Why harnesses do not load files whole. Each reason is given once, with the files that it holds for.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use chimera_interop::audit::HindranceKind;
use chimera_interop::view::HarnessEntry;
use chimera_interop::{Harness, Utf8Path};

use crate::commands::sighting::{explain, names};

type Remedy<'a> = Option<Cow<'a, str>>;

/// Reasons in the order of their first use.
#[derive(Default)]
pub(super) struct Reasons<'a> {
    pub(super) all: Vec<Reason<'a>>,
    /// Each harness has its own way to restrict, so for a file that loads the remedy counts too.
    positions: HashMap<(Cow<'a, str>, Remedy<'a>), usize>,
}

pub(super) struct Reason<'a> {
    text: Cow<'a, str>,
    pub(super) harnesses: BTreeSet<Harness>,
    /// The files that it holds for, by their remedy.
    pub(super) files: BTreeMap<Remedy<'a>, BTreeSet<&'a Utf8Path>>,
}

impl Reason<'_> {
    /// The reason, after the harnesses that have it.
    pub(super) fn sentence(&self) -> String {
        format!("{}: {}", names(self.harnesses.iter().copied()), self.text)
    }
}

impl<'a> Reasons<'a> {
    /// Records any reason why `harness` does not load `entry` whole, and gives its position.
    pub(super) fn add(
        &mut self,
        entry: &'a HarnessEntry,
        harness: Harness,
        file: Option<&'a Utf8Path>,
    ) -> Option<usize> {
        let seen = &entry.seen_by[&harness];
        let (mut text, remedy) = explain(seen)?;
        if seen.cause == Some(HindranceKind::Breaks) {
            text = format!("it will not start, since in this agent {text}").into();
        }
        let key = (text, remedy.clone().filter(|_| seen.loads));
        let position = *self.positions.entry(key).or_insert_with_key(|(text, _)| {
            let (harnesses, files) = Default::default();
            self.all.push(Reason { text: text.clone(), harnesses, files });
            self.all.len() - 1
        });
        let reason = &mut self.all[position];
        reason.harnesses.insert(harness);
        reason.files.entry(remedy).or_default().extend(file);
        Some(position)
    }
}
