//! The layer that `config.toml` sets.

use std::collections::BTreeMap;
use std::ops::Range;

use camino::Utf8Path;
use chimera_fs::{Decoded, FileSystem};
use chimera_model::{Code, Diagnostic, Location};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::chain::Chain;
use crate::key::{PLUGIN_TOOLS, TABLES, normalize};
use crate::value::{convert, is_garbled};
use crate::{InvalidSetting, Key, Layer, SettingValue, chimera, slips, toml_file};

/// Locating a diagnostic takes a pass over the file, so their number is bounded.
const MOST_DIAGNOSTICS: usize = 50;

pub(crate) fn read(chain: &mut Chain, fs: &dyn FileSystem, path: &Utf8Path) {
    let bytes = match toml_file::read(fs, path) {
        Ok(bytes) => bytes,
        Err(problem) => return chain.give_up(problem, None),
    };
    let decoded = Decoded::new(&bytes);
    let text = decoded.as_str();
    match toml_file::parse(text, path) {
        Ok(document) => FileReader { chain, path, text, seen: BTreeMap::new() }.document(&document),
        Err(problem) => chain.give_up(problem, Some(text)),
    }
}

struct FileReader<'a> {
    chain: &'a mut Chain,
    path: &'a Utf8Path,
    text: &'a str,
    /// A key can be spelled in two ways, which TOML does not see as a duplicate.
    seen: BTreeMap<Key, SettingValue>,
}

impl FileReader<'_> {
    fn document(&mut self, document: &DeTable<'_>) {
        for (written, table) in document {
            let name = normalize(written.get_ref());
            if TABLES.contains(&name.as_str()) {
                self.table(&name, table);
            } else if self.chain.is_chimeras
                && let Some(warning) =
                    chimera::storage_root(&name, table.get_ref(), &self.chain.settings)
            {
                self.report(written.span(), warning);
            } else {
                self.report_slips(written.span(), || slips::outside_tables(&name, table.get_ref()));
            }
        }
    }

    fn report(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        let diagnostics = &mut self.chain.settings.diagnostics;
        if diagnostics.len() < MOST_DIAGNOSTICS {
            let location = Location::new(self.text, span);
            diagnostics.push(diagnostic.with_path(self.path).with_location(location));
        }
    }

    fn report_slips<I>(&mut self, span: Range<usize>, find_slips: impl FnOnce() -> I)
    where
        I: IntoIterator<Item = Diagnostic>,
    {
        if self.text.len() <= slips::LARGEST_FILE {
            find_slips().into_iter().for_each(|slip| self.report(span.clone(), slip));
        }
    }

    fn table(&mut self, name: &str, value: &Spanned<DeValue<'_>>) {
        let Some(table) = value.get_ref().as_table() else {
            let lost = Key::fixed().filter(|key| key.path()[0] == name && *key != Key::Bundled);
            lost.for_each(|key| self.chain.narrow(&key));
            let mut problem =
                format!("`{name}` is not a table, so its settings are at their narrowest");
            if matches!(name, "skills" | "agents") {
                problem += ", but no name in it is switched off";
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
                Ok(key) => self.setting(key, value),
                Err(_) if name == "agents" && normalize(leaf.get_ref()) == PLUGIN_TOOLS => {
                    self.table(&normalize(&written), value);
                }
                Err(unknown) => {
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
        let mut value = convert(written.get_ref());
        self.report_slips(written.span(), || slips::in_tool_list(&key, &value));
        let earlier = self.seen.get(&key);
        // Lists of what is off add up; any other two values conflict.
        let adds_up = matches!(key, Key::DisabledSkills | Key::DisabledAgents | Key::Deny);
        if adds_up && let (Some(Ok(old)), Ok(new)) = (earlier.map(SettingValue::list), value.list())
        {
            value = SettingValue::List([old, new].concat());
        }
        let conflicts = !adds_up && earlier.is_some_and(|earlier| *earlier != value);
        self.seen.insert(key.clone(), value.clone());
        let result = if conflicts {
            Err(InvalidSetting { key, expected: "it is written twice; keep one spelling".into() })
        } else {
            self.chain.settings.assign(&key, &value, Layer::File(self.path.to_owned()))
        };
        if let Err(error) = result {
            // One bad item must not switch the other names back on.
            if adds_up && let Some(items) = written.get_ref().as_array() {
                let readable = items.iter().filter_map(|item| item.get_ref().as_str());
                let readable = readable.filter(|item| !is_garbled(item)).collect();
                self.chain.settings.assign(&error.key, &readable, Layer::Fallback).ok();
            }
            let diagnostic = self.chain.reject(&error, "this value");
            self.report(written.span(), diagnostic);
        }
    }
}
