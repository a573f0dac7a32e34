//! The files that are approved by all their bytes, since no keys are known in them.

use std::io::Read;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Approved;
use chimera_discovery::steps;
use chimera_fs::{Decoded, FileKind, join_plainly, links, unreadable, with_slashes};
use chimera_model::limits::{FILE_BYTES, REVIEW_BYTES};
use chimera_model::{Ask, AskKind, Code, Digest, Origin, Source};

use super::codex_rules;
use super::search::{Search, Treatment, label};
use crate::review::content::{self, AsDefinition};
use crate::review::known::KNOWN;
use crate::survey::has_extension;

impl Search<'_> {
    pub(super) fn treat(&mut self, path: &Utf8Path, treatment: Treatment, origin: &Origin) {
        let known = self
            .whole
            .entry(path.to_owned())
            .or_insert_with(|| (treatment.clone(), origin.clone()));
        known.0 = treatment.max(known.0.clone());
    }

    /// Has the files looked at that instructions take in by `@path`, since a model reads those too.
    pub(super) fn add_imports(&mut self) {
        let fs = self.layout.fs;
        let own =
            self.whole.iter().filter(|(_, (treatment, _))| *treatment == Treatment::Instructions);
        let mut waiting =
            Vec::from_iter(own.map(|(path, (_, origin))| (path.clone(), origin.clone())));
        while let Some((path, origin)) = waiting.pop() {
            let Ok(bytes) = links::read(fs, &path, &origin, FILE_BYTES) else { continue };
            let decoded = Decoded::new(&bytes);
            for written in
                decoded.as_str().split_whitespace().filter_map(|word| word.strip_prefix('@'))
            {
                let file = join_plainly(
                    path.parent().unwrap_or(&path),
                    written.trim_end_matches(['.', ',']),
                );
                let is_file = |real: Utf8PathBuf| fs.kind(&real) == Some(FileKind::File);
                if !self.whole.contains_key(&file)
                    && links::resolve(fs, &file, &origin).is_ok_and(is_file)
                {
                    self.treat(&file, Treatment::Instructions, &origin);
                    waiting.push((file, origin.clone()));
                }
            }
        }
    }

    /// The digest of the file or folder at `path`, or why there is none.
    pub(super) fn digest_of(&mut self, path: &Utf8Path, origin: &Origin) -> Result<Digest, String> {
        let fs = self.layout.fs;
        self.spend(fs.follow(path).map_or(0, |file| file.size().min(REVIEW_BYTES as u64)))?;
        let fingerprint = steps::fingerprint(fs, self.texts, origin, path);
        fingerprint.map(|files| files.digest()).map_err(|why| why.problem().to_owned())
    }

    /// The digest of the file at `real`, if it is too large to be held, as a built server can be.
    fn digest_of_large(&mut self, real: &Utf8Path) -> Option<Result<Digest, String>> {
        let fs = self.layout.fs;
        let file = fs.metadata(real).ok().filter(|file| file.kind() == FileKind::File)?;
        if file.size() <= REVIEW_BYTES as u64 {
            return None;
        }
        let read = || fs.open(real).and_then(|opened| Digest::of_reader(opened.take(file.size())));
        let unread = |error| unreadable(real, &error).problem().to_owned();
        Some(self.spend(file.size()).and_then(|()| read().map_err(unread)))
    }

    pub(super) fn read_whole(&mut self, path: &Utf8Path, treatment: Treatment, origin: &Origin) {
        let real = links::resolve(self.layout.fs, path, origin);
        let is_parsed = real.as_ref().is_ok_and(|real| self.parsed.contains(real));
        let mut above = real.iter().flat_map(|real| real.ancestors());
        let is_in_definition = above.any(|above| self.accounted.contains(above.as_str()));
        match treatment {
            Treatment::Memory(base) => return self.memory(path, &base),
            Treatment::Unknown | Treatment::Reached if is_parsed => return,
            Treatment::Reached if is_in_definition => return,
            // A script that a hook runs is shown as that, even if it is also a part of a skill.
            Treatment::Named if is_in_definition && !content::has_script_extension(path) => return,
            Treatment::Instructions
                if real.as_ref().is_err_and(|why| why.code() == Code::LinkDangling) =>
            {
                return;
            }
            _ => {}
        }
        let large = real.as_ref().ok().and_then(|real| self.digest_of_large(real));
        let is_large = large.is_some();
        // Hashing comes first, so that what is shown is never older than what is approved.
        let digest = large.unwrap_or_else(|| self.digest_of(path, origin));
        let bytes = real.and_then(|real| match self.layout.fs.kind(&real) {
            Some(FileKind::Folder) => Ok(Arc::default()),
            _ if is_large && matches!(treatment, Treatment::Named | Treatment::Reached) => {
                Ok(Arc::default())
            }
            _ => self.texts.read(&real, REVIEW_BYTES),
        });

        let (source, dir) = self.owner_of(path);
        let name = with_slashes(path.strip_prefix(&dir).unwrap_or(path));
        let asks = match bytes {
            Ok(bytes) => asks(&name, path, &treatment, &bytes),
            Err(why) => vec![Ask::new(AskKind::Unread, why.problem(), Some(path))],
        };
        let file = self.file(path, source, &dir);
        match digest {
            Ok(digest) => file.show_whole(digest, asks),
            Err(why) => file.refuse(&why),
        }
    }

    /// Whose the file at `path` is, and the folder that its name starts at.
    fn owner_of(&self, path: &Utf8Path) -> (Source, Utf8PathBuf) {
        let top = &self.layout.top;
        let is_projects =
            |dir: &&Utf8Path| dir.file_name().is_some_and(|name| KNOWN.is_harness_folder(name));
        let plugin = path
            .ancestors()
            .take_while(|dir| !is_projects(dir))
            .find_map(|dir| self.plugins.get(dir));
        if let Some(plugin) = plugin {
            return (plugin.origin.source().clone(), plugin.dir.clone());
        }
        let below = path.strip_prefix(top).ok().and_then(|below| below.iter().next());
        match below {
            Some(first) => {
                let folder = path.ancestors().take_while(|dir| dir != top).find(is_projects);
                (label(folder.unwrap_or(&top.join(first)), self.layout), top.clone())
            }
            // It lies in a harness's folder in an installed plugin.
            None => match path.ancestors().find_map(|dir| self.plugins.get(dir)) {
                Some(plugin) => (plugin.origin.source().clone(), plugin.dir.clone()),
                None => (label(path, self.layout), top.clone()),
            },
        }
    }

    /// A session has to give the same bytes the same approval, so this does as a session does.
    fn memory(&mut self, path: &Utf8Path, base: &Utf8Path) {
        let relative = path.strip_prefix(base).unwrap_or(path);
        let bytes = self.layout.fs.read(path, REVIEW_BYTES);
        let approval = Approved::of_memory(base, relative, bytes.as_deref().unwrap_or_default());
        let name = with_slashes(path.strip_prefix(&self.layout.top).unwrap_or(path));
        let file = self.file(path, Source::foreign(&approval.label.source), base);
        match bytes {
            Ok(bytes) => {
                let mut asks = vec![Ask::new(AskKind::Memory, &name, Some(path))];
                asks.extend(content::unseen(&name, &bytes, Some(path)));
                file.show_whole(Digest::of(&bytes), asks);
            }
            Err(why) => file.refuse(why.problem()),
        }
    }
}

/// What the `bytes` of the file called `name` ask for.
fn asks(name: &str, path: &Utf8Path, treatment: &Treatment, bytes: &[u8]) -> Vec<Ask> {
    let mut asks = content::unseen(name, bytes, Some(path));
    let ask = |kind, detail: &str| Ask::new(kind, detail, Some(path));
    match *treatment {
        Treatment::Instructions | Treatment::Memory(_) => {}
        Treatment::Asks(AskKind::AllowRule) => {
            let rules = codex_rules::allowing(Decoded::new(bytes).as_str());
            asks.extend(rules.iter().map(|rule| ask(AskKind::AllowRule, rule)));
        }
        Treatment::Named | Treatment::Reached if content::is_script(path, bytes) => {
            asks.push(ask(AskKind::Script, name))
        }
        Treatment::Named | Treatment::Reached => asks.push(ask(AskKind::File, name)),
        Treatment::Asks(kind) if kind != AskKind::File => asks.push(ask(kind, name)),
        Treatment::Unknown | Treatment::Asks(_) => {
            asks.push(ask(AskKind::File, name));
            if has_extension(path, "md") {
                asks.extend(AsDefinition::of(path, bytes).asks);
            }
        }
    }
    asks
}
