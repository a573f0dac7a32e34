//! The files that are approved by all their bytes, since no keys are known in them.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Approved;
use chimera_discovery::steps;
use chimera_fs::{Decoded, FileKind, links, with_slashes};
use chimera_model::limits::REVIEW_BYTES;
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

    /// The digest of the file or folder at `path`, or why there is none.
    pub(super) fn digest_of(&mut self, path: &Utf8Path, origin: &Origin) -> Result<Digest, String> {
        let fs = self.layout.fs;
        self.spend(fs.follow(path).map_or(0, |file| file.size().min(REVIEW_BYTES as u64)))?;
        let fingerprint = steps::fingerprint(fs, self.texts, origin, path);
        fingerprint.map(|files| files.digest()).map_err(|why| why.problem().to_owned())
    }

    pub(super) fn read_whole(&mut self, path: &Utf8Path, treatment: Treatment, origin: &Origin) {
        let fs = self.layout.fs;
        let real = links::resolve(fs, path, origin);
        let is_settings = real.as_ref().is_ok_and(|real| self.readings.contains_key(real));
        match treatment {
            Treatment::Memory(base) => return self.memory(path, &base),
            Treatment::Unknown | Treatment::Named if is_settings => return,
            _ => {}
        }
        let is_in_definition = |real: &Utf8PathBuf| {
            real.ancestors().any(|above| self.accounted.contains(above.as_str()))
        };
        // A script that a hook runs is shown as that, even if it is also a part of a skill.
        if treatment == Treatment::Named
            && !content::has_script_extension(path)
            && real.as_ref().is_ok_and(is_in_definition)
        {
            return;
        }
        let (source, dir) = self.owner_of(path);
        let name = with_slashes(path.strip_prefix(&dir).unwrap_or(path));
        // Hashing comes first, so that what is shown is never older than what is approved.
        let digest = self.digest_of(path, origin);
        let bytes = match &real {
            Ok(real) if fs.kind(real) == Some(FileKind::Folder) => Ok(Default::default()),
            Ok(real) => self.texts.read(real, REVIEW_BYTES),
            Err(why) => Err(why.clone()),
        };
        let asks = match &bytes {
            Ok(bytes) => asks(&name, path, &treatment, bytes),
            Err(why)
                if why.code() == Code::LinkDangling && treatment == Treatment::Instructions =>
            {
                return;
            }
            Err(why) => vec![Ask::new(AskKind::Unread, why.problem(), Some(path))],
        };
        let file = self.file(path, source, &dir);
        match digest {
            Ok(digest) => {
                let part = file.cover_whole(digest);
                file.show(&part, asks);
            }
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
                let part = file.cover_whole(Digest::of(&bytes));
                file.show(&part, [Ask::new(AskKind::Memory, &name, Some(path))]);
                file.show(&part, content::unseen(&name, &bytes, Some(path)));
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
        Treatment::Asks(kind) => asks.push(ask(kind, name)),
        Treatment::Named if content::is_script(path, bytes) => {
            asks.push(ask(AskKind::Script, name))
        }
        Treatment::Named => asks.push(ask(AskKind::File, name)),
        Treatment::Unknown => {
            asks.push(ask(AskKind::File, name));
            if has_extension(path, "md") {
                asks.extend(AsDefinition::of(path, bytes).asks);
            }
        }
    }
    asks
}
