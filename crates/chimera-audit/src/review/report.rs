//! Reviewing, approving and revoking: what is on the disk, set against the record.

use std::collections::HashSet;

use chimera_config::{Actor, Approved, ApprovedSet, Settings};
use chimera_discovery::Candidate;
use chimera_fs::Decoded;
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{
    Agent, Ask, AskKind, Cause, Code, Diagnostic, Fingerprint, Harness, Origin, Refusal, Role,
    Skill,
};
use chimera_policy::Policy;
use chimera_prompt::SkillPrompt;

use super::definition;
use super::inventory::Inventory;
use crate::audit::Audit;
use crate::view::{
    ElsewhereEntry, ReviewItem, ReviewReport, ReviewStatus, Revocation, RevokedEntry,
};

impl Audit<'_> {
    /// What each third-party definition asks for, and whether it is approved. Nothing is run.
    ///
    /// This reads every harness's folders and the whole project, whatever is switched on, and blocks.
    pub fn review(&self) -> ReviewReport {
        let settings = self.config.load();
        let mut diagnostics = settings.diagnostics().to_vec();
        let path = ApprovedSet::path(self.config.host(), self.config.environment());
        let record = path.map(|path| ApprovedSet::read(&**self.discovery.file_system(), &path));
        let record = record.and_then(|it| it.map_err(|why| diagnostics.push(why)).ok());
        let (record, inventory) =
            (record.unwrap_or_default(), Inventory::of(self.discovery, &settings));
        diagnostics.extend(inventory.cut_short);

        let item = |candidate| self.item(candidate, &record, &settings);
        let mut items: Vec<ReviewItem> = inventory.candidates.iter().map(item).collect();
        items.sort_by_key(|it| (it.status, it.asks.is_empty(), it.asks.first().map(Ask::kind)));
        let elsewhere = inventory.elsewhere.into_iter();
        let mut elsewhere: Vec<_> =
            elsewhere.map(|(source, ask)| ElsewhereEntry { ask, source }).collect();
        elsewhere.sort_by_key(|entry| entry.ask.kind());
        let project = self.discovery.project();
        let project =
            self.discovery.file_system().resolve(project).unwrap_or_else(|_| project.into());
        ReviewReport { items, elsewhere, diagnostics, project }
    }

    /// Approves the items of `report` exactly as they were reviewed, and marks them so.
    ///
    /// One with a `problem` stays pending. Only the owner may approve. This blocks on the disk.
    pub fn approve(&self, actor: Actor, report: &mut ReviewReport) -> Result<(), Refusal> {
        let pending = report.items.iter().filter(|item| item.is_pending());
        self.config.approve(actor, pending.filter_map(|item| item.approval.clone()))?;
        for item in report.items.iter_mut().filter(|item| item.approval.is_some()) {
            item.status = ReviewStatus::Approved;
        }
        Ok(())
    }

    /// Takes back the approvals of what `names` [mean](ReviewReport::only). This blocks on the disk.
    ///
    /// A name or source that is no longer here is looked for in the record. A bridge may do this too.
    pub fn revoke(&self, names: &[impl AsRef<str>]) -> Result<Revocation, Refusal> {
        let report = self.review();
        let (mut here, mut gone) = (Vec::new(), Vec::new());
        for name in names.iter().map(AsRef::as_ref) {
            let meant = report.meant_by(name);
            gone.extend(meant.is_empty().then_some(name));
            here.extend(meant.into_iter().flat_map(|at| &report.items[at].history));
        }
        let bears = |entry: &Approved, name: &str| {
            entry.name() == name || entry.name().bare() == *name || entry.source() == name
        };
        let removed = self
            .config
            .revoke(|it| here.contains(&it) || gone.iter().any(|name| bears(it, name)))?;
        // A slip in one name must not pass for a revocation.
        if let Some(name) = gone.iter().find(|name| !removed.iter().any(|it| bears(it, name))) {
            let others = if removed.is_empty() { "" } else { "; the other names were revoked" };
            let message = format!("{}{others}", report.not_found(name));
            return Err(Refusal::new(Cause::NotFound, message));
        }
        let entry = |it: &Approved| RevokedEntry {
            kind: it.kind(),
            name: it.name().clone(),
            source: it.source().to_owned(),
            digest: it.fingerprint().digest(),
        };
        Ok(Revocation {
            revoked: removed.iter().map(entry).collect(),
            diagnostics: report.diagnostics,
        })
    }

    fn item(&self, candidate: &Candidate, record: &ApprovedSet, settings: &Settings) -> ReviewItem {
        let (kind, name, origin) = (candidate.kind(), candidate.name(), candidate.origin());
        let files = candidate.fingerprint().and_then(Result::ok);
        let asks = self.asks(candidate, settings);
        let is_current = |entry: &Approved| Some(entry.fingerprint()) == files;
        let entries = record.of(kind, origin.source(), name).iter();
        let history: Vec<Approved> =
            entries.filter(|it| is_current(it) || self.is_about(it, origin)).cloned().collect();
        let (status, earlier) = match history.iter().max_by_key(|it| it.path() == origin.path()) {
            _ if history.iter().any(is_current) => (ReviewStatus::Approved, None),
            None => (ReviewStatus::New, None),
            earlier => (ReviewStatus::Changed, earlier),
        };
        let new_asks = earlier.map(|earlier| {
            let known: HashSet<&String> = earlier.asks().iter().collect();
            asks.iter().filter(|ask| !known.contains(&ask.to_string())).cloned().collect()
        });
        let approval = files.map(|files| {
            let asks = asks.iter().map(Ask::to_string).collect();
            Approved::new(kind, name.clone(), origin, files.clone()).with_asks(asks)
        });
        let changes = earlier.zip(files).map(|(old, new)| changes(old.fingerprint(), new));
        ReviewItem {
            kind,
            name: name.clone(),
            scope: origin.scope(),
            source: origin.source().clone(),
            path: origin.path().map(Into::into),
            status,
            digest: files.map(Fingerprint::digest),
            problem: candidate.fingerprint().and_then(Result::err).cloned(),
            changes: changes.unwrap_or_default(),
            new_asks: new_asks.unwrap_or_default(),
            asks,
            approval,
            history,
        }
    }

    /// Whether `entry` is about the file at `origin`, and not a namesake in another repository.
    fn is_about(&self, entry: &Approved, origin: &Origin) -> bool {
        let Some((then, now)) = entry.path().zip(origin.path()) else {
            return entry.path() == origin.path();
        };
        match origin.plugin() {
            // Each version of a plugin has a folder of its own.
            Some(plugin) => now.strip_prefix(plugin.dir()).is_ok_and(|below| then.ends_with(below)),
            None => then == now || self.discovery.file_system().is_missing(then),
        }
    }

    fn asks(&self, candidate: &Candidate, settings: &Settings) -> Vec<Ask> {
        let (origin, skill) = (candidate.origin(), candidate.record().as_skill());
        let ask = |what, detail: &str| Ask::new(what, detail, origin.path());
        let mut asks = definition::asks(&**self.discovery.file_system(), candidate);
        if let Some(skill) = skill.filter(|_| matches!(candidate.fingerprint(), Some(Ok(_)))) {
            let readings = [self.discovery.read_skill(skill)];
            for reading in readings.into_iter().chain(self.as_headerless(skill, candidate)) {
                match snippets(reading) {
                    Ok(found) => asks.extend(found.iter().map(|it| ask(AskKind::ShellSnippet, it))),
                    Err(why) => asks.push(ask(AskKind::Unread, &why)),
                }
            }
        }
        let model =
            skill.and_then(Skill::model).or(candidate.record().as_agent().and_then(Agent::model));
        let is_top = |model: &&str| {
            // The policy alone knows which tier a name selects, and it judges only agents.
            let agent = Agent::new("", "", "", origin.clone()).with_model(*model);
            let policy = Policy::new([]).with_models(settings.models().clone());
            policy.grant(&agent).model().role() == Some(Role::Top)
        };
        asks.extend(model.filter(is_top).map(|model| ask(AskKind::TopModel, model)));
        let mut seen = HashSet::new();
        asks.retain(|ask| seen.insert(ask.clone()));
        asks.sort_by_key(Ask::kind);
        asks
    }

    /// `skill` with its whole file as the body, as a harness that misses its header would take it.
    fn as_headerless(&self, skill: &Skill, candidate: &Candidate) -> Option<Reading> {
        let Some(path) = skill.origin().real_path() else {
            // A command in a manifest has no file to read again.
            let mut problems = candidate.diagnostics().iter();
            return problems.find(|it| it.code() == Code::HeaderMisplaced).cloned().map(Err);
        };
        let is_toml = skill.harness() == Some(Harness::Gemini);
        match self.discovery.file_system().read(path, SKILL_FILE_BYTES) {
            Ok(file) if is_toml || file.starts_with(b"---\n") || file.starts_with(b"---\r\n") => {
                None
            }
            file => Some(file.map(|file| skill.clone().with_body(Decoded::new(&file).as_str()))),
        }
    }
}

type Reading = Result<Skill, Diagnostic>;

fn snippets(reading: Reading) -> Result<Vec<String>, String> {
    let skill = reading.map_err(|why| why.problem().to_owned())?;
    let activation = SkillPrompt::new(&skill).render().map_err(|why| why.to_string())?;
    Ok(activation.snippets().iter().map(|it| it.written().to_owned()).collect())
}

fn changes(old: &Fingerprint, new: &Fingerprint) -> Vec<String> {
    let present = new.files().filter_map(|(file, digest)| match old.get(file) {
        None => Some(format!("added {file}")),
        Some(earlier) => (earlier != digest).then(|| format!("changed {file}")),
    });
    let removed = old.files().filter(|(file, _)| new.get(file).is_none());
    present.chain(removed.map(|(file, _)| format!("removed {file}"))).collect()
}
