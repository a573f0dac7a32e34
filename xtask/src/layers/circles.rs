//! Finds the files of a crate that import each other, however indirectly.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use camino::Utf8Path;

use super::source::{Modules, Path};

type Imports<'a> = BTreeMap<&'a Utf8Path, BTreeSet<&'a Utf8Path>>;

/// A shortest circle through each file that is in one, as `a.rs → b.rs → a.rs`.
pub(super) fn find(modules: &Modules) -> BTreeSet<String> {
    let mut imports = Imports::new();
    for (at, module) in modules {
        let homes = module.paths.iter().filter_map(|path| home(modules, at, path));
        let files = homes.filter_map(|home| Some(&*modules.get(&home)?.file));
        imports.entry(&module.file).or_default().extend(files.filter(|file| *file != module.file));
    }
    let circles = imports.keys().filter_map(|file| shortest_circle(&imports, file));
    circles
        .filter_map(|mut circle| {
            // Each file of a circle finds it, so all start it at the same place.
            let least = (0..circle.len()).min_by_key(|&at| circle[at])?;
            circle.rotate_left(least);
            Some(format!("{} → {}", circle.join(" → "), circle[0]))
        })
        .collect()
}

/// The module that defines what `path` names in the module `from`, unless another crate does.
fn home(modules: &Modules, from: &[String], path: &[String]) -> Option<Path> {
    let mut at = from.to_vec();
    for (index, segment) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(segment)].concat();
        match segment.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            "self" => {}
            _ if modules.contains_key(&child) => at = child,
            _ => {
                let import = modules.get(&at)?.imports.get(segment);
                // `use tracing;` and `pub(crate) use some_macro;` lead back to their own name.
                return match import.filter(|source| source.first() != Some(segment)) {
                    Some(source) => home(modules, &at, &[source, &path[index + 1..]].concat()),
                    None => (index > 0).then_some(at),
                };
            }
        }
    }
    Some(at)
}

fn shortest_circle<'a>(imports: &Imports<'a>, start: &'a Utf8Path) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut trails = VecDeque::from([(start, vec![start.as_str()])]);
    while let Some((last, trail)) = trails.pop_front() {
        for &next in &imports[last] {
            if next == start {
                return Some(trail);
            }
            if seen.insert(next) {
                trails.push_back((next, [&trail[..], &[next.as_str()]].concat()));
            }
        }
    }
    None
}
