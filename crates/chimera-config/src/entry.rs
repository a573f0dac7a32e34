//! Changing one key of `config.toml`, however the file spells it.

use std::collections::HashSet;

use chimera_model::Name;
use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, Value};

use crate::key::normalize;
use crate::{Key, SettingValue};

/// A key's place in the document.
pub(crate) struct KeyPlace<'a> {
    table: &'a mut dyn TableLike,
    /// Each spelling that the file has; or else the proper one.
    spellings: Vec<String>,
}

impl<'a> KeyPlace<'a> {
    pub(crate) fn find(document: &'a mut DocumentMut, key: &Key) -> Option<KeyPlace<'a>> {
        let spellings = |table: &dyn TableLike, name: &str| {
            // A plugin's name is no key: `my_kit` and `my-kit` are two plugins.
            let is_plugin = matches!(key, Key::PluginTools(plugin) if plugin.as_str() == name);
            let same = |written: &&str| {
                if is_plugin {
                    written.to_lowercase() == name.to_lowercase()
                } else {
                    normalize(written) == normalize(name)
                }
            };
            let written = table.iter().map(|(written, _)| written).filter(same);
            let written: Vec<String> = written.map(str::to_owned).collect();
            if written.is_empty() { vec![name.to_owned()] } else { written }
        };
        let path = key.path();
        let (leaf, tables) = path.split_last()?;
        let mut table: &mut dyn TableLike = document.as_table_mut();
        for name in tables {
            let lacks_leaf = |name: &String| {
                let inner = table.get(name).and_then(Item::as_table_like);
                !inner.is_some_and(|inner| {
                    spellings(inner, leaf).iter().any(|leaf| inner.contains_key(leaf))
                })
            };
            let name = spellings(table, name).into_iter().min_by_key(lacks_leaf)?;
            if !table.contains_key(&name) {
                let mut new = Table::new();
                new.set_implicit(true);
                table.insert(&name, Item::Table(new));
            }
            table = table.get_mut(&name)?.as_table_like_mut()?;
        }
        Some(KeyPlace { spellings: spellings(table, leaf), table })
    }

    /// Whether what is there can be added to without losing it.
    pub(crate) fn is_list(&self) -> bool {
        self.spellings
            .iter()
            .filter_map(|name| self.table.get(name))
            .all(|item| item.is_array() || item.is_str())
    }

    fn items(&self) -> Vec<String> {
        let values = self.spellings.iter().filter_map(|name| self.table.get(name)?.as_value());
        let values = values
            .flat_map(|value| value.as_array().map_or(vec![value], |array| array.iter().collect()));
        values.filter_map(Value::as_str).map(str::to_owned).collect()
    }

    /// Whether `value` has every name that is there now.
    pub(crate) fn is_kept_by(&self, value: &SettingValue) -> bool {
        let new: HashSet<Name> =
            value.list().iter().flatten().map(|name| name.as_str().into()).collect();
        self.items().iter().all(|old| new.contains(&old.trim().into()))
    }

    /// Its items, or those of `default` if the file lacks the key.
    pub(crate) fn items_or(&self, default: SettingValue) -> Vec<String> {
        if self.is_written() { self.items() } else { default.list().unwrap_or_default() }
    }

    fn is_written(&self) -> bool {
        self.table.contains_key(&self.spellings[0])
    }

    /// Makes `kept` the list, which is the old one with some items taken out.
    pub(crate) fn keep_only(self, kept: Vec<String>) {
        let old: HashSet<String> = self.items().into_iter().collect();
        let is_in_place = self.spellings.len() == 1 && kept.iter().all(|item| old.contains(item));
        // Shortening the array itself keeps the comments on the other items.
        match self.table.get_mut(&self.spellings[0]).and_then(Item::as_array_mut) {
            Some(array) if is_in_place => {
                let kept: HashSet<String> = kept.into_iter().collect();
                remove_items(array, |item| item.as_str().is_some_and(|item| !kept.contains(item)));
            }
            _ => self.replace(&SettingValue::List(kept)),
        }
    }

    pub(crate) fn add(self, mut new: Vec<String>, default: SettingValue) {
        let (name, old) = (&self.spellings[0], self.items_or(default));
        let mut present: HashSet<String> = old.iter().cloned().collect();
        new.retain(|item| present.insert(item.clone()));
        // Extending the array itself keeps the comments inside it.
        match self.table.get_mut(name).and_then(Item::as_array_mut) {
            Some(array) => {
                for item in new {
                    array.push(item);
                }
            }
            None => self.replace(&SettingValue::List([old, new].concat())),
        }
    }

    pub(crate) fn replace(self, value: &SettingValue) {
        let new: Option<Value> = match value {
            SettingValue::Unset => None,
            SettingValue::Switch(on) => Some((*on).into()),
            SettingValue::Number(number) => Some((*number).into()),
            SettingValue::Text(text) => Some(text.into()),
            SettingValue::List(items) => Some(items.iter().collect()),
        };
        // A new value takes the place of the first spelling, and the others go.
        let kept = usize::from(new.is_some());
        for name in &self.spellings[kept..] {
            self.table.remove(name);
        }
        match (new, self.table.get_mut(&self.spellings[0])) {
            (Some(mut new), Some(Item::Value(old))) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            (Some(new), _) => drop(self.table.insert(&self.spellings[0], Item::Value(new))),
            (None, _) => {}
        }
    }
}

/// Takes out the items that `is_gone` picks, each with the comment that follows it on its line.
///
/// The parser gives that comment to whatever comes next, so what leads up to an item is handed on.
fn remove_items(array: &mut Array, is_gone: impl Fn(&Value) -> bool) {
    let text =
        |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or_default().to_owned();
    // The end of the line before the items that went, and then the lines that lead up to `next`.
    let join = |before: &str, next: &str| match (before.split_once('\n'), next.split_once('\n')) {
        (Some((end, _)), Some((_, lines))) => format!("{end}\n{lines}"),
        (None, Some((_, lines))) => format!("\n{lines}"),
        (_, None) => before.to_owned(),
    };
    let mut handed_on: Option<String> = None;
    for item in array.iter_mut() {
        let prefix = text(item.decor().prefix());
        let prefix = handed_on.take().map_or(prefix.clone(), |before| join(&before, &prefix));
        if is_gone(item) {
            handed_on = Some(prefix);
        } else {
            item.decor_mut().set_prefix(prefix);
        }
    }
    if let Some(before) = handed_on.filter(|before| before.contains('\n')) {
        let trailing = join(&before, &text(Some(array.trailing())));
        array.set_trailing(trailing);
    }
    array.retain(|item| !is_gone(item));
}
