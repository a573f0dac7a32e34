//! The whole header, through a scan.

use crate::common::Machine;
use chimera_interop::Cache;
use serde_json::json;

#[test]
fn a_scan_gives_the_header_and_the_sidecar() {
    let machine = Machine::new();
    machine.define("home/.chimera/skills/s/SKILL.md", "description: d\nrank: 2", "");
    machine.write("home/.chimera/skills/s/agents/openai.yaml", "interface: {display_name: S}");
    let catalog = machine.builder().build().scan();
    let skill = catalog.skill("s").unwrap();
    assert_eq!(json!(skill.header()), json!({"description": "d", "rank": 2}));
    assert_eq!(json!(skill.sidecar()), json!({"interface": {"display_name": "S"}}));
}

#[test]
fn the_cache_counts_the_text_that_is_kept() {
    let (machine, cache) = (Machine::new(), Cache::default());
    let comment = format!("# {}", "x".repeat(30_000));
    let header = format!("name: a\ndescription: d\n{comment}");
    machine.define("home/.chimera/skills/a/SKILL.md", &header, "");
    machine.write("home/.chimera/skills/a/agents/openai.yaml", &comment);
    machine.define("home/.chimera/agents/a.md", &header, "Work.");
    machine.builder().cache(cache.clone()).build().scan();
    assert!(cache.bytes() > 3 * comment.len(), "{}", cache.bytes());
}
