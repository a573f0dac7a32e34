//! Changing `config.toml` and the files beside it, for someone who may.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};

use camino::Utf8Path;
use chimera_fs::{Decoded, Disk, FileSystem, is_too_dense};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Cause, Diagnostic, Kind, Refusal, text};
use toml_edit::DocumentMut;

use crate::entry::KeyPlace;
use crate::{Config, DisabledList, Key, SettingValue, toml_file};

pub(crate) const LOCK_FILE: &str = ".config.toml.lock";

/// Who asks for a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Actor {
    /// The owner, at this machine.
    Owner,
    /// A remote or desktop front end. It may only add names to the two `disabled` lists, and
    /// revoke approvals.
    Bridge,
}

/// Why a file was not changed, on one line.
pub(crate) fn refusal(cause: Cause, message: impl ToString) -> Refusal {
    Refusal::new(cause, text::one_line(&message.to_string()))
}

fn broken(path: &Utf8Path, problem: &str) -> Refusal {
    refusal(Cause::File, format!("{path} was not changed: {problem}; mend it first"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Replace,
    Add,
    Remove,
}

/// Writes are atomic and wait for each other. They keep the file's comments,
/// encoding and permissions, and its link if it is one. They block on the disk.
impl Config {
    /// Sets `key` in `config.toml`. [`SettingValue::Unset`] removes it, with the comments on it.
    pub fn set(
        &self,
        actor: Actor,
        key: &Key,
        value: impl Into<SettingValue>,
    ) -> Result<(), Refusal> {
        self.set_together(actor, &[(key.clone(), value.into())])
    }

    /// Sets several keys in one write, so that either all of them change or none does.
    pub fn set_together(
        &self,
        actor: Actor,
        values: &[(Key, SettingValue)],
    ) -> Result<(), Refusal> {
        self.write(actor, values, Change::Replace)
    }

    /// Adds `items` to the list under `key` in `config.toml`, or to its default.
    pub fn add(
        &self,
        actor: Actor,
        key: &Key,
        items: impl Into<SettingValue>,
    ) -> Result<(), Refusal> {
        self.write(actor, &[(key.clone(), items.into())], Change::Add)
    }

    /// Removes `items` from the list under `key` in `config.toml`, or from its default.
    ///
    /// This is owner-only. If a skill or an agent is still off afterwards, as when a pattern covers
    /// it too, the items stay removed and the error says why.
    pub fn remove(
        &self,
        actor: Actor,
        key: &Key,
        items: impl Into<SettingValue>,
    ) -> Result<(), Refusal> {
        let items = items.into();
        self.write(actor, &[(key.clone(), items.clone())], Change::Remove)?;
        let Some(kind) = disabled_kind(key) else { return Ok(()) };
        let settings = self.load();
        for name in items.list().unwrap_or_default() {
            if let Some(entry) = settings.disabled(kind).entry_for(&DisabledList::meaning(&name)) {
                let remedy = "remove that from wherever the settings have it";
                let problem = format!("`{entry}` in `{key}` still keeps `{name}` off; {remedy}");
                return Err(refusal(Cause::Disabled, problem));
            }
        }
        Ok(())
    }

    fn write(
        &self,
        actor: Actor,
        values: &[(Key, SettingValue)],
        change: Change,
    ) -> Result<(), Refusal> {
        let owner_only = |message: String| refusal(Cause::OwnerOnly, message);
        let mut checked = Vec::new();
        for (key, value) in values {
            if change != Change::Replace && !key.is_list() {
                return Err(refusal(Cause::InvalidValue, format!("`{key}` is not a list")));
            }
            if actor != Actor::Owner && change == Change::Remove {
                return Err(owner_only(format!("removing a name from `{key}` is owner-only")));
            }
            if actor != Actor::Owner && disabled_kind(key).is_none() {
                return Err(owner_only(format!(
                    "`{key}` is owner-only: a bridge may only add names to `skills.disabled` and `agents.disabled`"
                )));
            }
            checked.push((key, self.normal_form(key, value)?));
        }
        let path = self.path().ok_or_else(|| {
            refusal(Cause::File, "there is no config file to change: no usable home is known, or the host gave the settings")
        })?;
        let keys: Vec<String> = values.iter().map(|(key, _)| format!("`{key}`")).collect();
        edit_file(&path, &format!("shorten {}", keys.join(" or ")), |document| {
            for (key, value) in checked {
                let entry = KeyPlace::find(document, key).ok_or_else(|| {
                    broken(&path, &format!("what should hold `{key}` is not a table"))
                })?;
                if (change != Change::Replace || actor != Actor::Owner) && !entry.is_list() {
                    return Err(broken(&path, &format!("`{key}` is not a list there")));
                }
                match (change, value) {
                    (Change::Add, SettingValue::List(items)) => {
                        entry.add(items, self.defaults().value(key))
                    }
                    (Change::Remove, SettingValue::List(items)) => {
                        let old = entry.items_or(self.defaults().value(key));
                        let kept = self.without(key, old.clone(), &items)?;
                        // An absent `policy.allow` allows everything, and an empty one nothing.
                        if kept != old {
                            entry.keep_only(kept);
                        }
                    }
                    (Change::Add | Change::Remove, _) => {}
                    (Change::Replace, value)
                        if actor == Actor::Owner || entry.is_kept_by(&value) =>
                    {
                        entry.replace(&value)
                    }
                    (Change::Replace, _) => {
                        return Err(owner_only(format!(
                            "removing a name from `{key}` is owner-only: add to the list instead of replacing it"
                        )));
                    }
                }
            }
            Ok(())
        })
    }

    /// The list `old` of `key` without the items `gone`, however it spells them.
    fn without(
        &self,
        key: &Key,
        old: Vec<String>,
        gone: &[String],
    ) -> Result<Vec<String>, Refusal> {
        if disabled_kind(key).is_some() {
            return Ok(DisabledList::without(old, gone));
        }
        // A tool's name has no case, but a folder's does.
        let spelling =
            |item: &String| if key.is_tool_list() { item.to_lowercase() } else { item.clone() };
        let gone: HashSet<String> = gone.iter().map(spelling).collect();
        let mut kept = Vec::new();
        for written in old {
            // One string may hold several tool rules.
            let mut items =
                self.normal_form(key, &written.as_str().into())?.list().unwrap_or_default();
            let count = items.len();
            items.retain(|item| !gone.contains(&spelling(item)));
            kept.extend(if items.len() == count { vec![written] } else { items });
        }
        Ok(kept)
    }

    /// Checks `value`, and spells it as the file should: `yes` becomes `true`.
    fn normal_form(&self, key: &Key, value: &SettingValue) -> Result<SettingValue, Refusal> {
        if *value == SettingValue::Unset {
            return Ok(SettingValue::Unset);
        }
        let settings = self.defaults().with(key.clone(), value.clone());
        let invalid = |error| refusal(Cause::InvalidValue, error);
        Ok(settings.map_err(invalid)?.value(key))
    }
}

/// What the list under `key` switches off, if it is one of the two `disabled` lists.
fn disabled_kind(key: &Key) -> Option<Kind> {
    match key {
        Key::DisabledSkills => Some(Kind::Skill),
        Key::DisabledAgents => Some(Kind::Agent),
        _ => None,
    }
}

/// Changes the TOML file at `path` under the lock, whole or not at all.
///
/// `to_shrink` is the advice for a file that would be too large to read again.
pub(crate) fn edit_file<T>(
    path: &Utf8Path,
    to_shrink: &str,
    change: impl FnOnce(&mut DocumentMut) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let failed =
        |error: io::Error| refusal(Cause::File, format!("{path} was not changed: {error}"));
    let broken = |diagnostic: Diagnostic| match diagnostic.location() {
        Some(at) => broken(path, &format!("{}, on line {}", diagnostic.problem(), at.line())),
        None => broken(path, diagnostic.problem()),
    };

    let _lock = lock(path).map_err(failed)?;
    let disk: &dyn FileSystem = &Disk;
    let bytes = if disk.is_missing(path) {
        Vec::new()
    } else {
        toml_file::read(disk, path).map_err(broken)?
    };
    let decoded = Decoded::new(&bytes);
    let mut document = toml_file::document(&decoded, path).map_err(broken)?;

    let result = change(&mut document)?;
    let text = document.to_string();
    if text == decoded.as_str() {
        return Ok(result);
    }
    let bytes = decoded.encode(&text);
    if bytes.len() > SETTINGS_BYTES || is_too_dense(&text) {
        return Err(refusal(
            Cause::InvalidValue,
            format!("{path} was not changed: it would be too large to read again; {to_shrink}"),
        ));
    }
    chimera_fs::when_free(|| replace_file(path, &bytes)).map(|()| result).map_err(failed)
}

/// Locks a file beside the config, because the config itself is replaced by each write.
fn lock(path: &Utf8Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let lock = File::options()
        .create(true)
        .read(true)
        .append(true)
        .open(path.with_file_name(LOCK_FILE))?;
    lock.lock()?;
    Ok(lock)
}

fn replace_file(path: &Utf8Path, content: &[u8]) -> io::Result<()> {
    // Replacing a link's target keeps the link.
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let mut new = tempfile::Builder::new()
        .prefix(&format!(".{}.", path.file_name().unwrap_or_default()))
        .tempfile_in(real.parent().unwrap_or(&real))?;
    new.write_all(content)?;
    if let Ok(old) = fs::metadata(&real) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // This matters only to root, and only root may do it.
            fchown(new.as_file(), Some(old.uid()), Some(old.gid())).ok();
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(real).map(drop).map_err(|error| error.error)
}
