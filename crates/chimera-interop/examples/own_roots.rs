//! A host with its own three folders and labels, built-ins that rank last, and no config file.
#![expect(clippy::print_stdout, reason = "an example shows its work")]

use chimera_interop::{Origin, Root, Scope, Source, parse_skill, scan_roots};

const COMMIT: &str = "---\ndescription: Write a commit message\n---\nBe brief.";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let flat = |dir, label| Root::skills(dir).with_source(Source::native(label)).with_depth(1);
    let built_in = Origin::new(Scope::Bundled, Source::native("built-in"));
    let plan = [
        flat(".anvil/skills", "workspace"),
        flat("~/.anvil/skills", "global"),
        flat("~/.agents/skills", "shared"),
        Root::skills_in_memory([parse_skill(COMMIT, "commit", built_in).into_result()?]),
    ];
    for skill in scan_roots(".", plan).skills() {
        println!("{} ({})", skill.name(), skill.source());
    }
    Ok(())
}
