//! A host with its own three folders and labels, built-ins that rank last, and no config file.
#![expect(clippy::print_stdout, reason = "an example shows its work")]

use chimera_interop::frontmatter::parse_skill;
use chimera_interop::{Host, Interop, Origin, Root, Scope, Settings, Source};

const COMMIT: &[u8] = b"---\ndescription: Write a commit message\n---\nBe brief.";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let flat = |dir, label| Root::skills(dir).with_source(Source::native(label)).with_depth(1);
    let built_in = Origin::new(Scope::Bundled, Source::native("built-in"));
    let plan = [
        flat(".anvil/skills", "workspace"),
        flat("~/.anvil/skills", "global"),
        flat("~/.agents/skills", "shared"),
        Root::skills_in_memory([parse_skill(COMMIT, "commit", built_in).into_result()?]),
    ];
    let settings = Settings::new(&Host::new("anvil")?);
    let catalog = Interop::builder(".").settings(settings).plan(plan).build().scan();
    for skill in catalog.skills() {
        println!("{} ({})", skill.name(), skill.source());
    }
    Ok(())
}
