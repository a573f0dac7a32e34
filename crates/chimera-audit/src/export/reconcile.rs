//! From the files that one folder should have, and those that it has, to the changes.

use chimera_discovery::steps::{Provenance, Stamp};
use chimera_model::{Digest, Harness, Name};
use foldhash::{HashMap, HashSet};

use super::base::Bases;
use super::folder::{Existing, Folder};
use super::plan::{Change, FolderChanges};
use super::source::Selection;
use super::stale::{Fate, Sources};
use crate::view::{ExportReport, ExportedAgent, KeptExport, UnexportedAgent};

/// An agent's file, stamped and ready.
pub(super) struct Wanted {
    /// What is reported if it is written.
    pub(super) agent: ExportedAgent,
    pub(super) stamp: Stamp,
    pub(super) text: String,
    pub(super) digest: Digest,
}

/// One folder's share of an export.
pub(super) struct Share {
    pub(super) folder: Folder,
    /// The highest-ranked comes first.
    pub(super) wanted: Vec<Wanted>,
    /// The stamp of each agent that belongs here, whether or not it gets a file.
    pub(super) judged: HashSet<Stamp>,
    /// The position among the folder's files of each agent's unedited export.
    exported: HashMap<Name, usize>,
}

impl Share {
    pub(super) fn new(folder: Folder) -> Share {
        let exported =
            folder.files.iter().enumerate().filter_map(|(at, file)| match &file.provenance {
                Ok(Provenance::Exported(stamp, _)) => Some((stamp.name.clone(), at)),
                _ => None,
            });
        Share {
            exported: exported.collect(),
            folder,
            wanted: Vec::new(),
            judged: HashSet::default(),
        }
    }

    /// The text of the export that the agent `name` has here.
    pub(super) fn export_of(&self, name: &Name) -> Option<&str> {
        Some(&self.folder.files[*self.exported.get(name)?].text)
    }

    pub(super) fn reconcile(
        self,
        selection: &Selection,
        bases: &Bases<'_>,
        report: &mut ExportReport,
    ) -> FolderChanges {
        let Share { folder, wanted, judged, .. } = self;
        let (sources, target) = (Sources::of(&folder, bases), report.to);
        // This is only asked of a file that no agent has claimed.
        let fate = |stamp: &Stamp| match stamp {
            _ if stamp.target != target || !selection.has(&stamp.name) => Fate::Loaded,
            _ if judged.contains(stamp) => Fate::Stale,
            _ => sources.fate(stamp),
        };
        let mut changes =
            FolderChanges { real: folder.real.clone(), removals: Vec::new(), writes: Vec::new() };
        // An agent's name in the target, and the name of its file, are each its alone.
        let mut holders = HashMap::<Name, Name>::default();
        let mut claimed = HashSet::default();
        for Wanted { mut agent, stamp, text, digest } in wanted {
            let file = Name::from(agent.path.file_name().unwrap_or_default());
            let keys = [Name::from(agent.exported_as.as_str()), format!("/{file}").into()];
            if let Some(holder) = keys.iter().find_map(|key| holders.get(key)) {
                let reason = format!(
                    "`{holder}` is exported under the same name, `{}`; rename one of them",
                    agent.exported_as
                );
                report.refused.push(UnexportedAgent::new(&agent.name, reason));
                continue;
            }
            let obstacle =
                |existing| Some((existing, obstacle(existing, &stamp, &folder, target, fate)?));
            if let Some((existing, reason)) = folder.named(&file).iter().find_map(obstacle) {
                claimed.insert(existing.name.as_str());
                report.refused.push(UnexportedAgent::new(&agent.name, reason));
                continue;
            }
            holders.extend(keys.map(|key| (key, agent.name.clone())));
            let old =
                folder.named(&file).iter().find(|existing| existing.name.as_str() == file.as_str());
            claimed.extend(old.map(|old| old.name.as_str()));
            agent.changed = !old.is_some_and(|old| old.holds(digest));
            if agent.changed {
                let real =
                    old.map_or_else(|| folder.real.join(file.as_str()), |old| old.real.clone());
                changes.writes.push((
                    Change { name: agent.name.clone(), path: agent.path.clone(), real },
                    text,
                ));
            }
            report.exported.push(agent);
        }

        for existing in folder.files.iter().filter(|file| !claimed.contains(file.name.as_str())) {
            let (stamp, is_edited) = match &existing.provenance {
                Ok(Provenance::Exported(stamp, _)) => (stamp, false),
                Ok(Provenance::Edited(stamp)) => (stamp, true),
                _ => continue,
            };
            let path = folder.dir.join(existing.name.as_str());
            let reason = match fate(stamp) {
                Fate::Loaded => continue,
                Fate::Unknown => "its source was not read in this run",
                Fate::Stale if is_edited => {
                    "its source is no longer exported, but it was edited; delete it, or delete its stamp to keep it"
                }
                Fate::Stale => {
                    let real = folder.real.join(existing.name.as_str());
                    changes.removals.push(Change {
                        name: stamp.name.clone(),
                        path: path.clone(),
                        real,
                    });
                    report.removed.push(path);
                    continue;
                }
            };
            report.kept.push(KeptExport { path, reason: reason.to_owned() });
        }
        changes
    }
}

/// Why the agent of `stamp` cannot have the place of `existing`, if it cannot.
fn obstacle(
    existing: &Existing,
    stamp: &Stamp,
    folder: &Folder,
    target: Harness,
    fate: impl Fn(&Stamp) -> Fate,
) -> Option<String> {
    let why = match &existing.provenance {
        Err(reason) => return Some(reason.to_string()),
        Ok(Provenance::Foreign) => {
            "is there already, and is no export; rename one of the two".into()
        }
        Ok(Provenance::Edited(_)) => {
            "was edited since it was exported; make the edit in its source, and delete this file"
                .into()
        }
        Ok(Provenance::Exported(old, _)) if old.target != target => {
            format!(
                "was exported for {}; give each harness a folder of its own",
                old.target.display_name()
            )
        }
        Ok(Provenance::Exported(old, _)) if old.name == stamp.name || fate(old) == Fate::Stale => {
            return None;
        }
        Ok(Provenance::Exported(old, _)) => {
            format!("is the export of `{}`; rename one of the two", old.name)
        }
    };
    Some(format!("{} {why}", folder.dir.join(existing.name.as_str())))
}
