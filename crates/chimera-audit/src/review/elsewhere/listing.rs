//! Accounting for each file in a harness's folder, or in a plugin.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, child, is_clutter, links, list};
use chimera_model::MemoryDir;

use super::search::{Base, Search, Treatment};
use crate::review::known::{KNOWN, KnownFiles};
use crate::survey::{DEEPEST, SKIPPED};

/// A link to a folder that lies deeper than this is one file, whose approval covers all behind it.
const LINK_DEPTH: usize = 3;
/// A repository that is itself a plugin has its own code too. No harness looks deeper in it unasked.
const TOP_DEPTH: usize = 2;
/// What one entry of a folder takes from the budget of bytes.
const ENTRY_COST: u64 = 1024;

/// What a folder is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Area {
    Harness,
    Plugin,
    /// A plugin's skills, agents or commands, where Markdown is not harmless.
    Definitions,
}

/// A file or folder below a base.
struct Spot {
    /// Its path from the base, with slashes.
    relative: String,
    path: Utf8PathBuf,
    /// The same with the links on the way to it resolved.
    real: Utf8PathBuf,
    kind: FileKind,
}

/// Whether `relative` is in the memory of the base itself, and not in that of a folder below it.
fn is_memory(relative: &str) -> bool {
    MemoryDir::holds(&Utf8Path::new(relative).iter().take(2).collect::<Utf8PathBuf>())
}

impl Area {
    fn known(self) -> &'static KnownFiles {
        if self == Area::Harness { &KNOWN.project } else { &KNOWN.plugin }
    }
}

impl Search<'_> {
    pub(super) fn list_harness_folders(&mut self, base: &Base) {
        for folder in &KNOWN.folders {
            self.list(&base.dir.join(folder), base, Area::Harness);
        }
    }

    pub(super) fn list_plugin(&mut self, base: &Base) {
        let named = self.declared.range((base.dir.clone(), Utf8PathBuf::new())..);
        let named = named.take_while(|(dir, _)| *dir == base.dir).map(|(_, path)| path.clone());
        let usual = ["skills", "agents", "commands"].map(|folder| base.dir.join(folder));
        for path in Vec::from_iter(named.chain(usual).filter(|path| *path != base.dir)) {
            self.list(&path, base, Area::Definitions);
        }
        self.list(&base.dir, base, Area::Plugin);
    }

    fn list(&mut self, path: &Utf8Path, base: &Base, area: Area) {
        let Ok(metadata) = self.layout.fs.metadata(path) else { return };
        let relative = chimera_fs::with_slashes(path.strip_prefix(&base.dir).unwrap_or(path));
        // The way to it may have links, which only resolving it shows.
        let kind =
            if metadata.kind() == FileKind::Folder { FileKind::Link } else { metadata.kind() };
        let mut waiting =
            vec![Spot { relative, path: path.to_owned(), real: path.to_owned(), kind }];
        while let Some(mut spot) = waiting.pop() {
            self.follow_to_folder(&mut spot, base);
            if spot.kind != FileKind::Folder {
                self.sort_file(&spot, base, area);
            } else if self.is_entered(&spot, base, area) {
                waiting.extend(self.entries(&spot, base, area));
            }
        }
    }

    fn follow_to_folder(&self, spot: &mut Spot, base: &Base) {
        let may_be_link = match spot.kind {
            FileKind::File => spot.path.file_name().is_some_and(links::may_stand_for_folder),
            kind => kind == FileKind::Link,
        };
        if may_be_link
            && let Ok(real) = links::resolve(self.layout.fs, &spot.real, &base.origin)
            && self.layout.fs.kind(&real) == Some(FileKind::Folder)
            && (real == spot.path
                || self.accounted.contains(real.as_str())
                || spot.relative.split('/').count() <= LINK_DEPTH)
        {
            (spot.real, spot.kind) = (real, FileKind::Folder);
        }
    }

    fn is_entered(&self, spot: &Spot, base: &Base, area: Area) -> bool {
        let (known, dir) = (area.known(), format!("{}/", spot.relative));
        // Nothing that is planted in such a folder, as a `SKILL.md` can be, may keep it from a look.
        if spot.path == base.dir || known.may_ask_in(&dir) || is_memory(&dir) {
            return true;
        }
        let is_anothers = self.accounted.contains(spot.real.as_str())
            || self.plugins.contains_key(&spot.real) && spot.real != base.dir;
        let name = spot.path.file_name().unwrap_or_default();
        let is_named = self.declared.contains(&(base.dir.clone(), spot.path.clone()));
        let is_too_deep = || {
            spot.relative.split('/').count() >= TOP_DEPTH
                && !self.layout.fs.is_missing(&base.dir.join(".git"))
        };
        let is_for_others = SKIPPED.contains(&name) || KNOWN.is_harness_folder(name);
        !is_anothers
            && match area {
                Area::Definitions => is_named || !is_for_others,
                Area::Harness => {
                    (spot.relative == name || !is_for_others) && !known.is_harmless(&dir)
                }
                Area::Plugin => !is_for_others && !known.is_harmless(&dir) && !is_too_deep(),
            }
    }

    fn entries(&mut self, folder: &Spot, base: &Base, area: Area) -> Vec<Spot> {
        if folder.relative.split('/').count() > DEEPEST {
            self.treat(&folder.path, Treatment::Unknown, &base.origin);
            return Vec::new();
        }
        // Most entries of a large folder are definitions, and those need no more than this lookup.
        let may_ask = area.known().may_ask_in(&format!("{}/", folder.relative));
        let is_plain = !may_ask && !is_memory(&folder.relative);
        let tree = list(self.layout.fs, &folder.real, 1, |dir, name, _| {
            !(is_plain && self.accounted.contains(child(dir, name).as_str()))
        });
        let spent = self.spend(ENTRY_COST * tree.entries.len() as u64).err();
        if let Some(why) = spent.or(tree.diagnostics.first().map(|why| why.problem().to_owned())) {
            self.file_of(&folder.path, base).refuse(&why);
            if self.bytes_left == 0 {
                return Vec::new();
            }
        }
        let spot = |(name, kind): (Utf8PathBuf, FileKind)| Spot {
            relative: format!("{}/{name}", folder.relative).trim_start_matches('/').to_owned(),
            path: folder.path.join(&name),
            real: folder.real.join(&name),
            kind,
        };
        tree.entries.into_iter().map(spot).collect()
    }

    fn sort_file(&mut self, spot: &Spot, base: &Base, area: Area) {
        let (known, relative) = (area.known(), spot.relative.as_str());
        let name = spot.path.file_name().unwrap_or_default();
        let is_harmless = || {
            let is_others =
                relative.split_once('/').is_some_and(|(first, _)| KNOWN.is_harness_folder(first));
            KNOWN.is_harmless_name(name)
                || area != Area::Definitions && known.is_harmless(relative)
                || area == Area::Plugin && is_others
        };
        let treatment = if let Some(file) = known.settings(relative) {
            return self.settings(&spot.path, base, &file.schema, file.reading);
        } else if is_memory(relative) && spot.kind == FileKind::File {
            if relative.split('/').skip(1).any(is_clutter) {
                return;
            }
            Treatment::Memory(base.dir.clone())
        } else if let Some(kind) = known.program(relative).filter(|_| !KNOWN.is_harmless_name(name))
        {
            Treatment::Asks(kind)
        } else if self.is_accounted_for(spot, base) {
            return;
        } else if known.is_instructions(relative) || KNOWN.is_instruction_name(name) {
            Treatment::Instructions
        } else if is_harmless() {
            return;
        } else {
            Treatment::Unknown
        };
        self.treat(&spot.path, treatment, &base.origin);
    }

    fn is_accounted_for(&self, spot: &Spot, base: &Base) -> bool {
        let leads_to_one = || {
            let real = links::resolve(self.layout.fs, &spot.real, &base.origin);
            real.is_ok_and(|real| self.accounted.contains(real.as_str()))
        };
        [&spot.path, &spot.real].iter().any(|path| self.accounted.contains(path.as_str()))
            || spot.kind == FileKind::Link && leads_to_one()
    }
}
