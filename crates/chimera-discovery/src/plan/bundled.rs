//! The algorithm skills that are compiled in.

use std::sync::{Arc, LazyLock};

use chimera_frontmatter::parse_skill;
use chimera_model::{Host, Origin, Scope};

use crate::catalog::found::Found;

macro_rules! pages {
    ($($name:literal),+) => {
        [$((concat!("algo-", $name), include_bytes!(concat!("../../bundled/algo-", $name, ".md")))),+]
    };
}

const PAGES: [(&str, &[u8]); 13] = pages![
    "bfs",
    "binary-search",
    "dfs",
    "dp",
    "graph-traversal",
    "greedy",
    "hash",
    "math-tricks",
    "recursion",
    "sliding-window",
    "sorting",
    "string-algos",
    "two-pointers"
];

fn origin() -> Origin {
    Origin::new(Scope::Bundled, Host::default().source())
}

pub(super) fn skills() -> Vec<Arc<Found>> {
    static SKILLS: LazyLock<Vec<Arc<Found>>> = LazyLock::new(|| {
        let parse =
            |(name, page)| Arc::new(Found::skill(parse_skill(page, name, origin()), origin));
        PAGES.map(parse).into()
    });
    SKILLS.clone()
}
