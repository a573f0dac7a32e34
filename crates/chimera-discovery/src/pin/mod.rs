//! Holding a third-party definition to the bytes that its owner approved.
//!
//! With review required, the walk has to [`attach`] a [`Pin`] to each such definition, which leaves a
//! fingerprint on the skill or agent. The ranking withholds those that the record does not approve.
//! Each use then has to [`verify`] that the files still have that fingerprint.

pub(crate) mod approvals;
mod hasher;
mod named;
mod sharing;

use std::sync::Arc;

use camino::Utf8Path;
use chimera_fs::FileSystem;
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{
    Code, Definition, Diagnostic, Digest, Fingerprint, Header, Origin, Skill, ToolAccess,
};
use serde_json::json;

use self::hasher::{Hasher, OwnFile};
use crate::catalog::record::{Item, Pin, Record};
use crate::files::texts::Texts;

/// The key for a definition that the scan read from no file, so that no file vouches for it.
const IN_MEMORY: &str = "(in memory)";

/// All that it says, for one that has no file to say it in.
fn text(definition: Definition<'_>) -> String {
    let parts = match definition {
        Definition::Skill(skill) => json!([
            [Some(skill.description()), skill.when_to_use(), skill.argument_hint(), skill.body()],
            [written(skill.allowed_tools()), written(skill.disallowed_tool_list().rules())],
            skill.extra(),
        ]),
        Definition::Agent(agent) => json!([agent.description(), agent.body(), agent.extra()]),
    };
    parts.to_string()
}

/// The digest of its text and of what it asks for.
fn digest(definition: Definition<'_>) -> Digest {
    let asks = match definition {
        Definition::Skill(_) => json!([definition.is_manual_only()]),
        Definition::Agent(agent) => json!([
            [definition.is_manual_only(), agent.plan_mode()],
            match agent.tools() {
                ToolAccess::Listed(lists) => lists.iter().map(|list| written(list)).collect(),
                _ => Vec::new(),
            },
            [written(agent.denied()), written(agent.skills()), written(agent.memory().as_slice())],
            agent.model(),
        ]),
    };
    Digest::of(json!([text(definition), asks]).to_string().as_bytes())
}

/// Hashes its files. `in_memory` is its [`digest`], if it came from no file.
fn hash(
    definition: Definition<'_>,
    fs: &dyn FileSystem,
    texts: &Texts<'_>,
    own_file: Option<OwnFile<'_>>,
    in_memory: Option<Digest>,
) -> Pin {
    let origin = definition.origin();
    let skill = if let Definition::Skill(skill) = definition { Some(skill) } else { None };
    let dir = skill.and_then(Skill::dir);
    Hasher::run(fs, texts, origin, dir, own_file, |hasher| {
        match (dir, origin.own_file()) {
            (Some(dir), _) => hasher.add_path("", dir),
            (None, Some(path)) => hasher.add_path(path.file_name().unwrap_or_default(), path),
            (None, None) => hasher.add_text("(text)", &text(definition)),
        }
        if let Some(fields) = skill.map(Skill::overrides).filter(|fields| !fields.is_empty()) {
            // Stored approvals hold this digest, which has every scalar as text.
            let fields: Vec<_> =
                fields.iter().map(|(key, value)| (key, value.to_value())).collect();
            hasher.add_text("(manifest)", &json!(fields).to_string());
        }
        // A plugin's entry has just been hashed, as its fields.
        if origin.is_in_settings() {
            hasher.add_text("(entry)", &json!(header(definition).written().to_value()).to_string());
        }
        if let Some(digest) = in_memory {
            hasher.add_digest(IN_MEMORY, digest);
        }
    })
}

/// Hashes the file or folder at `path` as an approval covers it, for what no scan has loaded.
///
/// Links are held to the rules of `origin`. If that has a file, `path` is the file or its folder.
pub fn fingerprint(
    fs: &dyn FileSystem,
    texts: &Texts<'_>,
    origin: &Origin,
    path: &Utf8Path,
) -> Result<Fingerprint, Diagnostic> {
    let dir = origin.path().filter(|file| *file != path).map(|_| path);
    let key = if dir.is_some() { "" } else { path.file_name().unwrap_or_default() };
    let pin = Hasher::run(fs, texts, origin, dir, None, |hasher| hasher.add_path(key, path));
    pin.fingerprint.map_err(|why| if why.path().is_some() { why } else { why.with_path(path) })
}

fn header(definition: Definition<'_>) -> &Header {
    match definition {
        Definition::Skill(skill) => skill.header(),
        Definition::Agent(agent) => agent.header(),
    }
}

fn written(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// Hashes the files of `record`, if it is a definition. `parsed` is the file that it was made from.
pub(crate) fn attach(
    fs: &dyn FileSystem,
    texts: &Texts<'_>,
    record: &mut Record,
    parsed: Option<&[u8]>,
) {
    let Some(definition) = record.definition() else { return };
    let whole = parsed.filter(|bytes| bytes.len() <= SKILL_FILE_BYTES).map(OwnFile::new);
    let mut pin = hash(definition, fs, texts, whole, parsed.is_none().then(|| digest(definition)));
    // A listing must not come from one version of the file and the fingerprint from another.
    if let (Ok(fingerprint), Some(parsed)) = (&pin.fingerprint, parsed)
        && !whole.is_some_and(|own| fingerprint.own_files().any(|(_, digest)| digest == own.digest))
    {
        let reason = if parsed.len() > SKILL_FILE_BYTES {
            Diagnostic::new(Code::ReviewLimit, "its body is over the limit of 1 MiB")
        } else {
            Diagnostic::new(Code::Unreadable, "it changed while it was being read")
                .with_remedy("try again")
        };
        pin.fingerprint = Err(reason.with_path(record.origin().path()));
    }
    // The walk looks that file up itself.
    pin.stamps.retain(|(path, _)| parsed.is_none() || Some(&**path) != record.origin().path());
    match (&mut record.item, pin.fingerprint.clone()) {
        (Item::Skill(skill), Ok(files)) => *skill = skill.clone().with_fingerprint(files),
        (Item::Agent(agent), Ok(files)) => *agent = agent.clone().with_fingerprint(files),
        _ => {}
    }
    record.pin = Some(Arc::new(pin));
}

/// Fails if `definition` has a fingerprint, and its files no longer do. No cache is asked.
///
/// `own_bytes` is its own file, if the caller has just read that.
pub(crate) fn verify(
    fs: &dyn FileSystem,
    definition: Definition<'_>,
    own_bytes: Option<&[u8]>,
) -> Result<(), Diagnostic> {
    let Some(pinned) = definition.fingerprint() else { return Ok(()) };
    // The ranking or the host may have narrowed what is in memory, which is no edit by a third party.
    let in_memory = pinned.get(IN_MEMORY);
    let now = hash(definition, fs, &Texts::new(fs), own_bytes.map(OwnFile::new), in_memory);
    if now.fingerprint.as_ref() == Ok(pinned) {
        return Ok(());
    }
    // A model may read this, and a new file's name is unreviewed too, so it names no other file.
    let problem = "its files have changed since they were approved";
    Err(Diagnostic::new(Code::Unapproved, problem).with_path(definition.origin().path()))
}

/// Fails unless `bytes` were approved with `skill`. The file may have changed since [`verify`].
pub(crate) fn verify_bytes(skill: &Skill, bytes: &[u8]) -> Result<(), Diagnostic> {
    if skill.fingerprint().is_none_or(|files| files.holds(bytes)) {
        return Ok(());
    }
    let problem = "the file that was asked for is not among those that were approved with it";
    let refusal = Diagnostic::new(Code::Unapproved, problem).with_path(skill.origin().path());
    Err(refusal.with_remedy("read only files in its folder, or those of its plugin that it names"))
}
