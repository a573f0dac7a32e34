//! The layer that `config.toml` sets.

use std::collections::BTreeMap;
use std::ops::Range;

use camino::Utf8Path;
use chimera_fs::{Decoded, FileSystem};
use chimera_model::{Code, Diagnostic, Location, Review};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::chain::Chain;
use crate::key::{PLUGIN_TOOLS, TABLES, normalize};
use crate::misplaced::{self, Meant, Table};
use crate::value::{OrExpected, convert, from_file, readable_items};
use crate::{InvalidSetting, Key, Layer, SettingValue, chimera, salvage, slips, toml_file};

/// Locating a diagnostic takes a pass over the file, so their number is bounded.
const MOST_DIAGNOSTICS: usize = 50;
/// A broken file with more statements than this was not typed by hand, and is not picked over.
const MOST_SALVAGED: usize = 10_000;

pub(crate) fn read(chain: &mut Chain, fs: &dyn FileSystem, path: &Utf8Path) {
    let bytes = match toml_file::read(fs, path) {
        Ok(bytes) => bytes,
        Err(problem) => return chain.lose_file(problem),
    };
    let decoded = Decoded::new(&bytes);
    let text = decoded.as_str();
    match toml_file::parse(text, path) {
        Ok(document) => {
            let (seen, misplaced) = Default::default();
            ConfigFile { chain, path, file: &decoded, seen, misplaced }.document(&document);
        }
        Err(problem)
            if toml_file::unsafe_to_parse(text).is_some()
                || salvage::statements(text).len() > MOST_SALVAGED =>
        {
            chain.lose_file(problem);
        }
        Err(problem) => {
            salvage::narrow(chain, &decoded, &Layer::File(path.to_owned()));
            chain.give_up(problem);
        }
    }
}

/// A file that is valid TOML, as it is applied to the chain.
struct ConfigFile<'a> {
    chain: &'a mut Chain,
    path: &'a Utf8Path,
    file: &'a Decoded<'a>,
    /// A key can be spelled in two ways, which TOML does not see as a duplicate.
    seen: BTreeMap<Key, SettingValue>,
    /// These are applied last, so that no key in its proper place undoes a restriction.
    misplaced: Vec<Meant<'a>>,
}

impl<'a> ConfigFile<'a> {
    fn document(&mut self, document: &'a DeTable<'a>) {
        for (written, table) in document {
            let name = normalize(written.get_ref());
            if TABLES.contains(&name.as_str()) {
                self.table(&name, table);
            } else if self.chain.conventions.has_data_folder
                && let Some(warning) =
                    chimera::storage_root(&name, table.get_ref(), &self.chain.settings)
            {
                self.report(written.span(), warning);
            } else {
                self.misplaced.extend(misplaced::settings_in(Table::Top, written, table.get_ref()));
            }
        }
        for meant in std::mem::take(&mut self.misplaced) {
            self.apply_misplaced(&meant);
        }
    }

    fn apply_misplaced(&mut self, meant: &Meant<'_>) {
        let Meant { key, written, .. } = meant;
        let layer = Layer::File(self.path.to_owned());
        let outcome = if self.chain.restrict(meant, self.file, &layer) {
            "but it is applied"
        } else {
            "so it has no effect"
        };
        let problem = format!("`{}` is not a setting here, {outcome}", written.get_ref());
        let remedy = format!("write `{}` under a `[{}]` line", key.leaf(), key.path()[0]);
        self.report(
            written.span(),
            Diagnostic::new(Code::SettingUnknown, problem).with_remedy(remedy),
        );
    }

    fn report(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        let diagnostics = &mut self.chain.settings.diagnostics;
        if diagnostics.len() < MOST_DIAGNOSTICS {
            let location = Location::new(self.file.as_str(), span);
            diagnostics.push(diagnostic.with_path(self.path).with_location(location));
        }
    }

    fn table(&mut self, name: &str, value: &'a Spanned<DeValue<'a>>) {
        let Some(table) = value.get_ref().as_table() else {
            self.chain.lose_table(name);
            let mut problem =
                format!("`{name}` is not a table, so its settings are at their narrowest");
            if matches!(name, "skills" | "agents") {
                problem += &format!(", and all {name} are manual-only");
            }
            let remedy = format!("write its keys under a `[{name}]` line");
            let diagnostic = Diagnostic::new(Code::SettingInvalid, problem).with_remedy(remedy);
            return self.report(value.span(), diagnostic);
        };
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(leaf, _)| leaf.span().start);
        for (leaf, value) in entries {
            let written = format!("{name}.{}", leaf.get_ref());
            match written.parse() {
                // A line that is added at the end of the file lands in the last table.
                Ok(Key::PluginTools(_)) if is_policy(leaf.get_ref(), value.get_ref()) => {
                    self.misplaced.extend(misplaced::settings_in(
                        Table::Top,
                        leaf,
                        value.get_ref(),
                    ));
                }
                Ok(key) => self.setting(key, value),
                Err(_) if name == "agents" && normalize(leaf.get_ref()) == PLUGIN_TOOLS => {
                    self.table(&normalize(&written), value);
                }
                Err(unknown) => {
                    let meant = misplaced::settings_in(Table::named(name), leaf, value.get_ref());
                    if !meant.is_empty() {
                        self.misplaced.extend(meant);
                        continue;
                    }
                    let problem = format!("`{written}` is not a setting");
                    let mut diagnostic = Diagnostic::new(Code::SettingUnknown, problem);
                    if let Some(key) = unknown.nearest {
                        diagnostic = diagnostic.with_remedy(format!("did you mean `{key}`?"));
                    }
                    self.report(leaf.span(), diagnostic);
                }
            }
        }
    }

    fn setting(&mut self, key: Key, written: &Spanned<DeValue<'_>>) {
        let value = from_file(written.get_ref(), self.file);
        if let Ok(value) = &value
            && self.file.as_str().len() <= slips::LARGEST_FILE
        {
            for slip in slips::in_tool_list(&key, value) {
                self.report(written.span(), slip);
            }
        }
        let assigned = match value.and_then(|value| self.with_earlier(&key, value)) {
            Ok(value) => self.chain.settings.assign(&key, &value, Layer::File(self.path.into())),
            Err(expected) => Err(InvalidSetting { key, expected }),
        };
        if let Err(error) = assigned {
            if adds_up(&error.key) {
                let readable = readable_items(written.get_ref(), self.file);
                self.chain.settings.tighten(&error.key, &readable, Layer::Fallback).ok();
            }
            // Another spelling of the key must not pass for the only one.
            self.seen.entry(error.key.clone()).or_insert(SettingValue::Unset);
            let diagnostic = self.chain.reject(&error, "this value");
            self.report(written.span(), diagnostic);
        }
    }

    /// `value`, together with what the file has already said under another spelling of `key`.
    fn with_earlier(&mut self, key: &Key, mut value: SettingValue) -> OrExpected<SettingValue> {
        let earlier = self.seen.get(key);
        if adds_up(key)
            && let (Some(Ok(old)), Ok(new)) = (earlier.map(SettingValue::list), value.list())
        {
            value = SettingValue::List([old, new].concat());
        }
        let conflicts = !adds_up(key) && earlier.is_some_and(|earlier| *earlier != value);
        self.seen.insert(key.clone(), value.clone());
        if conflicts { Err("it is written twice; keep one spelling".into()) } else { Ok(value) }
    }
}

/// Lists of what is off add up. Any other two values conflict.
fn adds_up(key: &Key) -> bool {
    matches!(key, Key::DisabledSkills | Key::DisabledAgents | Key::Deny)
}

/// Whether an entry among plugins' tools is a setting instead. A plugin may be called `review`.
fn is_policy(name: &str, value: &DeValue<'_>) -> bool {
    let is_required = || convert(value).keyword() == Ok(Review::Required);
    let meant = Table::Top.settings_meant_by(name);
    meant.first().is_some_and(|key| match key {
        Key::Review => is_required(),
        _ => key.path()[0] == "policy" || key.leaf() == "disabled",
    })
}
