//! Accounting for each file in a harness's folder, or in a plugin.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, child, is_clutter, links, list};
use chimera_model::{AskKind, MemoryDir};

use super::search::{Base, Search, Treatment};
use crate::review::known::{DEFINITION_FOLDERS, KNOWN, KnownFiles};
use crate::survey::{DEEPEST, SKIPPED};

/// A link to a folder is one file, whose approval covers all behind it, if it lies deeper than this or
/// is a second link to that folder.
const LINK_DEPTH: usize = 3;
/// A repository that is itself a plugin has its own code too. No harness looks deeper in it unasked.
const TOP_DEPTH: usize = 2;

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
        let usual = DEFINITION_FOLDERS.map(|folder| base.dir.join(folder));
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
        let mut programs = Vec::new();
        while let Some(mut spot) = waiting.pop() {
            self.follow_to_folder(&mut spot, path, base, area);
            if spot.kind != FileKind::Folder {
                if matches!(
                    area.known().program(&spot.relative),
                    Some(AskKind::Hook | AskKind::Program)
                ) {
                    programs.push(spot.path.clone());
                }
                self.sort_file(&spot, base, area);
            } else if self.is_entered(&spot, base, area) {
                waiting.extend(self.entries(&spot, base, area));
            }
        }
        self.loaded_by(&programs, base);
    }

    /// Takes `spot` for the folder that it leads to, if it is a link. `top` is where the listing began.
    fn follow_to_folder(&mut self, spot: &mut Spot, top: &Utf8Path, base: &Base, area: Area) {
        let may_be_link = match spot.kind {
            FileKind::File => spot.path.file_name().is_some_and(links::may_stand_for_folder),
            kind => kind == FileKind::Link,
        };
        if may_be_link
            && let Ok(real) = links::resolve(self.layout.fs, &spot.real, &base.origin)
            && self.layout.fs.kind(&real) == Some(FileKind::Folder)
        {
            let is_needed =
                spot.path == top || area.known().may_ask_in(&format!("{}/", spot.relative));
            let is_near = spot.relative.split('/').count() <= LINK_DEPTH;
            if self.accounted.contains(real.as_str())
                || real == spot.path
                || is_near && (is_needed || self.linked.insert(real.clone()))
            {
                (spot.real, spot.kind) = (real, FileKind::Folder);
            }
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
        // A harness builds nothing in its own folder, but OpenCode installs packages there.
        let is_generated = match area {
            Area::Harness => matches!(name, ".git" | "node_modules" | ".venv"),
            Area::Plugin | Area::Definitions => SKIPPED.contains(&name),
        };
        // Among skills, commands or instructions it is a name like any other.
        let is_loaded = spot.relative.split('/').any(|name| DEFINITION_FOLDERS.contains(&name))
            || known.is_instructions(&format!("{dir}.md"));
        let is_for_others = is_generated && !is_loaded
            || KNOWN.is_harness_folder(name) && (area != Area::Harness || spot.relative != name);
        !is_anothers
            && match area {
                Area::Definitions => is_named || !is_for_others,
                Area::Harness => !is_for_others && !known.is_harmless(&dir),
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
        if let Some(why) = tree.diagnostics.first() {
            self.file_of(&folder.path, base).refuse(why.problem());
        }
        if !self.has_room_for(tree.entries.len(), &folder.path, base) {
            return Vec::new();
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
        } else if let Some(kind) =
            known.program(relative).filter(|_| !is_clutter(name) || !KNOWN.is_harmless_name(name))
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
