//! Revoking: nothing that is named stays approved here, and no other project loses an approval.

use std::collections::BTreeSet;

use camino::Utf8Path;
use chimera_config::{Approved, Label, Revoked, Subject};
use chimera_discovery::steps::{self, Layout, Scanner};
use chimera_model::{Cause, Digest, Refusal};
use foldhash::{HashMap, HashSet};

use crate::audit::Audit;
use crate::view::{ReviewReport, Revocation, RevokedEntry, RevokedFile, path_named};

/// What the names of one revocation mean.
#[derive(Default)]
struct Meant<'a> {
    /// Each label that is here, with the project that has it unless it is in the home.
    labels: HashMap<Label, BTreeSet<Option<&'a Utf8Path>>>,
    /// The content that is here under those labels.
    content: HashSet<(Label, Digest)>,
    /// The names that mean nothing that is here.
    gone: Vec<&'a str>,
}

impl Audit<'_> {
    /// Takes back the approvals of what `names` [mean](ReviewReport::only). This blocks on the disk.
    ///
    /// Another project's approval of other content stays, and no longer holds in this one. A name that
    /// is no longer here is looked for among this project's approvals. A bridge may do this too.
    pub fn revoke(&self, names: &[impl AsRef<str>]) -> Result<Revocation, Refusal> {
        let report = self.review_for(names);
        let scanner = Scanner::new(self.discovery);
        let layout = scanner.layout();
        let meant = Meant::by(names, &report, layout);
        let projects = HashSet::from_iter(meant.labels.values().flatten().flatten().copied());

        let was_made_here = |entry: &Approved| {
            entry.path.as_deref().is_some_and(|path| {
                path.ancestors().any(|dir| projects.contains(dir)) || is_in_repository(path, layout)
            })
        };
        let is_removed = |entry: &Approved| match meant.labels.get(&entry.label) {
            Some(places) => {
                places.contains(&None)
                    || meant.content.contains(&(entry.label.clone(), entry.fingerprint.digest()))
                    || was_made_here(entry)
            }
            None if meant.gone.iter().any(|name| bears(entry, name, layout)) => {
                let is_of_none = |path| project_of(&entry.label, path, layout).is_none();
                was_made_here(entry) || entry.path.as_deref().is_none_or(is_of_none)
            }
            None => false,
        };
        // A record that cannot be read is refused below.
        let record = steps::approvals(self.discovery).unwrap_or_default();
        let kept = record.entries().iter().filter(|entry| meant.labels.contains_key(&entry.label));
        let kept = Vec::from_iter(kept.filter(|entry| !is_removed(entry)));
        let mut barred = Vec::new();
        for label in BTreeSet::from_iter(kept.iter().map(|entry| &entry.label)) {
            let projects = meant.labels[label].iter().flatten();
            barred
                .extend(projects.map(|&top| Revoked { label: label.clone(), project: top.into() }));
        }
        let removed = self.config.revoke(is_removed, &barred)?;

        // A slip in one name must not pass for a revocation.
        let is_found = |name: &&&str| removed.iter().any(|entry| bears(entry, name, layout));
        if let Some(name) =
            meant.gone.iter().find(|name| !is_found(name) && !report.is_path_of_something(name))
        {
            let refusal = report.not_found(name);
            if removed.is_empty() {
                return Err(refusal);
            }
            let message = format!("{refusal}; the other names were revoked");
            return Err(Refusal::new(Cause::NotFound, message));
        }
        let mut revocation = Revocation {
            revoked: Vec::new(),
            elsewhere: Vec::new(),
            kept: kept.iter().filter_map(|entry| entry.path.clone()).collect(),
            diagnostics: report.diagnostics.clone(),
        };
        for Approved { label: Label { subject, source, name }, path, fingerprint, .. } in removed {
            let digest = fingerprint.digest();
            match subject {
                Subject::Definition(kind) => {
                    revocation.revoked.push(RevokedEntry { kind, name, source, path, digest });
                }
                Subject::File => revocation.elsewhere.push(RevokedFile { source, path, digest }),
            }
        }
        Ok(revocation)
    }
}

impl<'a> Meant<'a> {
    fn by(
        names: &'a [impl AsRef<str>],
        report: &'a ReviewReport,
        layout: &'a Layout<'a>,
    ) -> Meant<'a> {
        let mut meant = Meant::default();
        for name in names.iter().map(AsRef::as_ref) {
            let chosen = report.meant_by(name);
            // A path also means what was approved below it, and has been deleted since.
            meant
                .gone
                .extend((chosen.is_empty() || report.is_path_of_something(name)).then_some(name));
            for item in chosen.items.iter().map(|&at| &report.items[at]) {
                let (source, name) = (item.source.to_string(), item.name.clone());
                let label = Label { subject: Subject::Definition(item.kind), source, name };
                meant.add(label, item.digest, item.path.as_deref(), layout);
            }
            for entry in chosen.entries.iter().map(|&at| &report.elsewhere[at]) {
                meant.add(Label::clone(&entry.label), entry.digest, Some(&entry.file), layout);
            }
        }
        meant
    }

    fn add(
        &mut self,
        label: Label,
        digest: Option<Digest>,
        path: Option<&'a Utf8Path>,
        layout: &'a Layout<'a>,
    ) {
        let project = path.and_then(|path| project_of(&label, path, layout));
        self.content.extend(digest.map(|digest| (label.clone(), digest)));
        self.labels.entry(label).or_default().insert(project);
    }
}

/// The top of the project that has `path`. What the owner has for every project is in none.
fn project_of<'a>(
    label: &Label,
    path: &'a Utf8Path,
    layout: &'a Layout<'a>,
) -> Option<&'a Utf8Path> {
    if let Some(top) = layout.own_top().filter(|top| path.starts_with(top)) {
        return Some(top);
    }
    let is_installed = label.source.starts_with("plugin:") || label.source.starts_with(['~', '/']);
    let folder = || path.parent().filter(|_| !is_installed);
    layout.repository_of(path).or_else(folder).filter(|_| !layout.is_owners(path))
}

/// Whether `path` lies in the project, or in another worktree of its repository.
fn is_in_repository(path: &Utf8Path, layout: &Layout<'_>) -> bool {
    let is_ours = |top| layout.at(top).main_checkout() == layout.main_checkout();
    layout
        .own_top()
        .is_some_and(|top| path.starts_with(top) || layout.repository_of(path).is_some_and(is_ours))
}

fn bears(Approved { label, path, .. }: &Approved, name: &str, layout: &Layout<'_>) -> bool {
    let is_below = |dir| path.as_ref().is_some_and(|path| path.starts_with(dir));
    label.name == *name
        || label.name.bare() == *name
        || label.source == name
        || path_named(name, &layout.project).is_some_and(is_below)
}
