//! The algorithm skills that are compiled in.

use std::sync::{Arc, LazyLock};

use chimera_frontmatter::parse_skill;
use chimera_model::{Host, OptIn, Origin, Scope};

use crate::catalog::record::Record;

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

/// The skills for a host's own plan, which has them whatever the settings say.
pub(super) fn always() -> Vec<Arc<Record>> {
    static SKILLS: LazyLock<Vec<Arc<Record>>> = LazyLock::new(|| parse(Vec::new()));
    SKILLS.clone()
}

/// The skills for the standard plan, which `skills.bundled` switches off.
pub(super) fn optional() -> Vec<Arc<Record>> {
    static SKILLS: LazyLock<Vec<Arc<Record>>> = LazyLock::new(|| parse(vec![OptIn::Bundled]));
    SKILLS.clone()
}

fn parse(opt_ins: Vec<OptIn>) -> Vec<Arc<Record>> {
    let origin = Origin::new(Scope::Bundled, Host::default().source()).with_opt_ins(opt_ins);
    let parse =
        |(name, page)| Record::skill(parse_skill(page, name, origin.clone()), || origin.clone());
    PAGES.map(parse).map(Arc::new).into()
}
