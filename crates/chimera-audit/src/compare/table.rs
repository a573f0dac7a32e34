//! The files of one kind against some harnesses.

use std::borrow::Cow;
use std::collections::HashSet;

use camino::Utf8Path;
use chimera_discovery::Candidate;
use chimera_model::{Diagnostic, Handle, Harness, Invocation, Name, Origin, Plugin};
use foldhash::HashMap;

use super::hindrance::{Hindrance, HindranceKind};
use super::row::ComparedFile;
use super::way::Way;

/// The skills, or the agents, of a comparison.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) rows: Vec<ComparedFile>,
    /// The index of each row, by the [`identity`] of each of its files.
    by_file: HashMap<Box<str>, usize>,
    /// The index of each row of an installed plugin, by its name.
    installed: HashMap<Name, usize>,
    /// The name of each plugin that a harness's settings switch off.
    pub(super) plugins_off: HashSet<(Harness, Handle)>,
    /// The names that may have been meant, if no file bears the one that was asked for.
    pub(super) near: Vec<Name>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Table {
    /// Whether `harness` loads the file at `origin`, or a copy of it, by itself.
    pub(super) fn loads(&self, harness: Harness, origin: &Origin) -> bool {
        self.find(origin)
            .is_some_and(|row| row.loads_in(harness).err().is_none_or(Hindrance::is_copy))
    }

    /// The names that the settings of `harness` switch off.
    pub(super) fn switched_off_in(&self, harness: Harness) -> HashSet<&Name> {
        let is_off = |why: &Hindrance| why.kind() == HindranceKind::SwitchedOff;
        let off = self.rows.iter().filter(|row| row.loads_in(harness).is_err_and(is_off));
        off.map(ComparedFile::name).collect()
    }

    /// The names, with no prefix, of the manual-only skills that `harness` loads.
    pub(super) fn manual_only_in(&self, harness: Harness) -> HashSet<Name> {
        let is_manual = |row: &&ComparedFile| {
            let skill = row.candidate.record().as_skill();
            skill.is_some_and(|skill| skill.invocation() == Invocation::ManualOnly)
        };
        let loaded = self.rows.iter().filter(|row| row.loads_in(harness).is_ok());
        loaded.filter(is_manual).map(|row| row.name().bare()).collect()
    }

    pub(crate) fn find(&self, origin: &Origin) -> Option<&ComparedFile> {
        Some(&self.rows[*self.by_file.get(&*identity(origin)?)?])
    }

    /// Records one way to a file, and gives the index of that file's row.
    pub(super) fn add(&mut self, way: Way<'_>) -> Option<usize> {
        let (candidate, origin) = (way.candidate, way.candidate.origin());
        let (path, real, file) = (origin.path()?, origin.real_path()?, identity(origin)?);
        let known = self.by_file.get(&*file).copied();
        let index = known.or_else(|| self.in_another_copy(candidate)).unwrap_or_else(|| {
            self.rows.push(ComparedFile::new(way));
            self.rows.len() - 1
        });
        if known.is_none() {
            self.by_file.insert(file.into(), index);
        }
        if origin.plugin().and_then(Plugin::installer).is_some() {
            self.installed.entry(candidate.name().clone()).or_insert(index);
        }
        let row = &mut self.rows[index];
        if !row.has_way(origin) {
            // The home itself may be spelled with a link, so only the ends of the paths can agree.
            let likeness = |way: &Utf8Path| {
                way.iter().rev().zip(real.iter().rev()).take_while(|(a, b)| a == b).count()
            };
            if !row.paths.is_empty()
                && row.origin().real_path() == Some(real)
                && Some(likeness(path)) > row.origin().path().map(likeness)
            {
                let earlier = std::mem::replace(row, ComparedFile::new(way));
                row.paths = earlier.paths;
            }
            row.paths.push(path.to_owned());
        }
        Some(index)
    }

    /// The index of the same file in another harness's copy of its plugin.
    fn in_another_copy(&self, candidate: &Candidate) -> Option<usize> {
        let &index = self.installed.get(candidate.name())?;
        let (own, first) = (candidate.origin().plugin()?, self.rows[index].origin().plugin()?);
        own.is_copy_of(first).then_some(index)
    }
}

/// The real path of `origin`, followed by any entry there.
fn identity(origin: &Origin) -> Option<Cow<'_, str>> {
    Some(match origin.identity()? {
        (file, Some(entry)) => format!("{file}\0{entry}").into(),
        (file, None) => file.into(),
    })
}
