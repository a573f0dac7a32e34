//! Revoking: nothing that is named stays approved in this project.
//!
//! An approval is removed if it was made here, or followed the checkout when that moved. Any other is
//! another project's, and is only barred from holding in this one.

use std::collections::BTreeSet;

use camino::Utf8Path;
use chimera_config::{Approved, Label, Revoked, Subject};
use chimera_discovery::steps::{self, Layout, Scanner};
use chimera_model::{Cause, Digest, Refusal};
use foldhash::{HashMap, HashSet};

use crate::audit::Audit;
use crate::view::{ReviewReport, Revocation, RevokedEntry, RevokedFile, path_named};

/// What the names of one revocation mean.
struct Meant<'a> {
    layout: &'a Layout<'a>,
    /// Each label that is here, with the projects that have it. One in the home has `None`.
    labels: HashMap<Label, BTreeSet<Option<&'a Utf8Path>>>,
    /// The digests and the paths of what is here under those labels.
    digests: HashSet<Digest>,
    paths: HashSet<&'a Utf8Path>,
    /// The names to look for in the record too: those that mean nothing here, and paths.
    in_record: Vec<&'a str>,
}

impl Audit<'_> {
    /// Takes back the approvals of what `names` [mean](ReviewReport::only). This blocks on the disk.
    ///
    /// Another project's approval stays, and no longer holds in this one. A name that
    /// is no longer here is looked for among this project's approvals. A bridge may do this too.
    pub fn revoke(&self, names: &[impl AsRef<str>]) -> Result<Revocation, Refusal> {
        let (report, scanner) = (self.review_for(names), Scanner::new(self.discovery));
        let meant = Meant::by(names, &report, scanner.layout());
        // A record that cannot be read is refused below.
        let record = steps::approvals(self.discovery).unwrap_or_default();
        let (kept, barred) = meant.kept_of(record.entries());
        let mut removed = self.config.revoke(|entry| meant.removes(entry), &barred)?;
        // Where only another project's approval held here, that is the one that is taken back.
        let mut labels = HashSet::from_iter(removed.iter().map(|entry| entry.label.clone()));
        let held = kept
            .iter()
            .filter(|entry| meant.is_current(entry) && labels.insert(entry.label.clone()));
        removed.extend(held.map(|&entry| entry.clone()));

        // A slip in one name must not pass for a revocation.
        let is_slip = |name: &&&str| {
            !report.is_path_of_something(name)
                && !removed.iter().any(|entry| meant.bears(entry, name))
        };
        match meant.in_record.iter().find(is_slip).map(|name| report.not_found(name)) {
            None => Ok(revocation(removed, &kept, &report)),
            Some(refusal) if removed.is_empty() => Err(refusal),
            Some(refusal) => Err(Refusal::new(
                Cause::NotFound,
                format!("{refusal}; the other names were revoked"),
            )),
        }
    }
}

fn revocation(removed: Vec<Approved>, kept: &[&Approved], report: &ReviewReport) -> Revocation {
    let (mut revoked, mut elsewhere) = (Vec::new(), Vec::new());
    for Approved { label: Label { subject, source, name }, path, fingerprint, .. } in removed {
        let digest = fingerprint.digest();
        match subject {
            Subject::Definition(kind) => {
                revoked.push(RevokedEntry { kind, name, source, path, digest })
            }
            Subject::File => elsewhere.push(RevokedFile { source, path, digest }),
        }
    }
    let kept = kept.iter().filter_map(|entry| entry.path.clone()).collect();
    Revocation { revoked, elsewhere, kept, diagnostics: report.diagnostics.clone() }
}

impl<'a> Meant<'a> {
    fn by(
        names: &'a [impl AsRef<str>],
        report: &'a ReviewReport,
        layout: &'a Layout<'a>,
    ) -> Meant<'a> {
        let (labels, digests, paths, in_record) = Default::default();
        let mut meant = Meant { layout, labels, digests, paths, in_record };
        for name in names.iter().map(AsRef::as_ref) {
            let chosen = report.meant_by(name);
            // A path also means what was approved below it, and has been deleted since.
            if chosen.is_empty() || report.is_path_of_something(name) {
                meant.in_record.push(name);
            }
            for item in chosen.items.iter().map(|&at| &report.items[at]) {
                let (source, name) = (item.source.to_string(), item.name.clone());
                let label = Label { subject: Subject::Definition(item.kind), source, name };
                meant.add(label, item.digest, item.path.as_deref());
            }
            for entry in chosen.entries.iter().map(|&at| &report.elsewhere[at]) {
                meant.add(Label::clone(&entry.label), entry.digest, Some(&entry.file));
            }
        }
        meant
    }

    fn add(&mut self, label: Label, digest: Option<Digest>, path: Option<&'a Utf8Path>) {
        let project = path.and_then(|path| self.project_of(&label, path));
        self.labels.entry(label).or_default().insert(project);
        self.digests.extend(digest);
        self.paths.extend(path);
    }

    /// The top of the project that has `path`. What the owner has for every project is in none.
    fn project_of(&self, label: &Label, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
        if let Some(top) = self.layout.own_top().filter(|top| path.starts_with(top)) {
            return Some(top);
        }
        let is_installed = label.source.starts_with("plugin:")
            || label.source.starts_with('~')
            || Utf8Path::new(&label.source).has_root();
        let folder = || path.parent().filter(|_| !is_installed);
        self.layout.repository_of(path).or_else(folder).filter(|_| !self.layout.is_owners(path))
    }

    /// Whether `entry` is of content that is here now.
    fn is_current(&self, entry: &Approved) -> bool {
        self.digests.contains(&entry.fingerprint.digest())
    }

    fn removes(&self, entry: &Approved) -> bool {
        let path = entry.path.as_deref();
        if let Some(projects) = self.labels.get(&entry.label) {
            return projects.contains(&None)
                || self.is_current(entry)
                    && path.is_none_or(|path| self.layout.fs.is_missing(path))
                || path.is_some_and(|path| self.paths.contains(path) || self.is_ours(path));
        }
        let is_ours = || path.is_none_or(|path| self.is_ours(path) || self.layout.is_owners(path));
        let is_elsewhere = |name| {
            path_named(name, &self.layout.project)
                .is_some_and(|dir| !dir.starts_with(&self.layout.top))
        };
        self.in_record
            .iter()
            .any(|name| self.bears(entry, name) && (is_elsewhere(name) || is_ours()))
    }

    /// Whether `path` lies in the project or in another worktree of it, and not in a repository inside.
    fn is_ours(&self, path: &Utf8Path) -> bool {
        let Some(top) = self.layout.own_top() else { return false };
        match self.layout.repository_of(path) {
            Some(other) => {
                other == top || self.layout.at(other).main_checkout() == self.layout.main_checkout()
            }
            None => path.starts_with(top),
        }
    }

    fn bears(&self, Approved { label, path, .. }: &Approved, name: &str) -> bool {
        let is_below = |dir| path.as_ref().is_some_and(|path| path.starts_with(dir));
        label.name == *name
            || label.name.bare() == *name
            || label.source == name
            || path_named(name, &self.layout.project).is_some_and(is_below)
    }

    /// Those of `entries` that stay although their labels are revoked, and where they no longer hold.
    fn kept_of<'e>(&self, entries: &'e [Approved]) -> (Vec<&'e Approved>, Vec<Revoked>) {
        let (removed, mut kept): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| self.removes(entry));
        let removed = HashSet::from_iter(removed.iter().map(|entry| &entry.label));
        kept.retain(|entry| {
            self.labels.contains_key(&entry.label) || removed.contains(&entry.label)
        });
        let (here, mut barred) = (BTreeSet::from([self.layout.own_top()]), Vec::new());
        for label in BTreeSet::from_iter(kept.iter().map(|entry| &entry.label)) {
            let projects = self.labels.get(label).unwrap_or(&here).iter().flatten();
            barred
                .extend(projects.map(|&top| Revoked { label: label.clone(), project: top.into() }));
        }
        (kept, barred)
    }
}
