//! A host that supplies the files itself. Nothing here touches the disk.
#![expect(clippy::print_stdout, reason = "an example shows its work")]

use std::sync::Arc;

use chimera_interop::{Environment, Interop, MemoryFs};

fn demo() -> Result<String, Box<dyn std::error::Error>> {
    let skill = "---\ndescription: Cut a release\n---\nRelease $ARGUMENTS as steps.md says.";
    let files = MemoryFs::new()
        .with_file("/work/.chimera/skills/release/SKILL.md", skill)
        .with_file("/work/.chimera/skills/release/steps.md", "Tag, then publish.");
    let interop = Interop::builder("/work")
        .environment(Environment::new().with_home("/home/owner"))
        .file_system(Arc::new(files))
        .build();

    let (catalog, session) = (interop.scan(), interop.session([]));
    let release = catalog.skill("release")?;
    let instructions = session.activate(release, "1.2")?;
    let steps = String::from_utf8(session.read_resource(release, "steps.md")?)?;
    Ok(format!("{instructions}\n\n{steps}"))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", demo()?);
    Ok(())
}

#[test]
fn the_skill_is_activated_and_its_resource_is_read() {
    let shown = demo().unwrap();
    assert!(shown.contains("Release 1.2 as steps.md says."), "{shown}");
    assert!(shown.contains("<file>steps.md</file>") && shown.ends_with("Tag, then publish."));
}
