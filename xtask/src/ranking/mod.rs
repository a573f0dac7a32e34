//! `cargo xtask ranking`: how often a search puts a right skill first.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use chimera_interop::{Root, SearchIndex, Skill, scan_roots};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Folders of skills, such as clones of the repositories that docs/search.md names
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<Utf8PathBuf>,
}

#[derive(serde::Deserialize)]
struct Query {
    kind: String,
    /// It played no part in choosing the weights.
    held_out: bool,
    right: Vec<String>,
    query: String,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let catalog = scan_roots(".", options.dirs.iter().map(Root::skills));
    let index = SearchIndex::new(catalog.skills());
    let mut places: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut skipped = 0;
    for line in include_str!("queries.jsonl").lines() {
        let Query { kind, held_out, right, query } = serde_json::from_str(line)?;
        let is_right = |skill: &Skill| right.iter().any(|name| skill.name() == name.as_str());
        if index.skills().iter().any(is_right) {
            let place = index.search(&query).into_iter().position(is_right);
            places.entry((kind, held_out)).or_default().push(place.unwrap_or(usize::MAX));
        } else {
            skipped += 1;
        }
    }
    ensure!(!places.is_empty(), "no query has its answer in these folders; see docs/search.md");
    println!("{} skills; {skipped} queries have no answer among them\n", index.skills().len());
    println!("| Query | Held out | Queries | First | In the first five |\n|---|---|--:|--:|--:|");
    for ((kind, held_out), places) in places {
        let within = |most| places.iter().filter(|&&place| place < most).count();
        let held_out = if held_out { "yes" } else { "no" };
        println!("| {kind} | {held_out} | {} | {} | {} |", places.len(), within(1), within(5));
    }
    Ok(())
}
