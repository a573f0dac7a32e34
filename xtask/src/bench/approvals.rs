//! How the commands that use the record of approvals grow with it.

use std::fs;

use anyhow::{Result, ensure};
use camino::Utf8Path;

use super::{Target, Tree, medians, trees};
use crate::write;

/// Each of these runs takes far longer than a listing, and varies less.
const MOST_ROUNDS: u16 = 5;
const SHARED_FILES: usize = 800;

fn repository(scratch: &Utf8Path, name: &str, count: usize) -> Result<Tree> {
    let home = scratch.join(format!("{name}-{count}"));
    let project = home.join("project");
    fs::create_dir_all(project.join(".git"))?;
    Ok(Tree { root: project.clone(), project, home, count })
}

/// `review` and `revoke` where each of many folders has an approved agent of one name.
pub(super) fn namesakes(cli: &Utf8Path, scratch: &Utf8Path, rounds: u16) -> Result<[Target; 2]> {
    let approved = |count| -> Result<(Tree, Vec<u8>)> {
        let tree = repository(scratch, "namesakes", count)?;
        for number in 0..count {
            let text = format!("---\nname: twin\ndescription: Number {number}\n---\nWork.\n");
            write(&tree.root.join(format!("package-{number}/.claude/agents/twin.md")), &text)?;
        }
        tree.run(cli, &["approve", "--pending"])?;
        ensure!(tree.interop().review().items.len() == count, "a review missed an agent");
        let record = fs::read(tree.home.join(".chimera/approved.toml"))?;
        Ok((tree, record))
    };
    let (small, large) = (approved(1000)?, approved(10_000)?);
    trees::flush();

    let review = |(tree, _): &(Tree, Vec<u8>)| tree.run(cli, &["review"]);
    let revoke = |(tree, record): &(Tree, Vec<u8>)| {
        let path = tree.home.join(".chimera/approved.toml");
        tree.run(cli, &["revoke", "twin"])?;
        ensure!(!fs::read_to_string(&path)?.contains("twin"), "a revocation left an approval");
        Ok(fs::write(path, record)?)
    };
    let [few, many, revoke_few, revoke_many] = medians(
        rounds.min(MOST_ROUNDS),
        [&|| review(&small), &|| review(&large), &|| revoke(&small), &|| revoke(&large)],
    )?;
    println!(
        "\nWith 10000 approved namesakes: `review` {many:.0} ms, `revoke` {revoke_many:.0} ms."
    );
    Ok([("review", many / few), ("revoke", revoke_many / revoke_few)]
        .map(|(what, growth)| (format!("`{what}`, 10000 / 1000 approved namesakes"), growth, 12.0)))
}

/// Approving the skills of a plugin that all name one large folder, and then reviewing them.
pub(super) fn shared_folder(cli: &Utf8Path, scratch: &Utf8Path, rounds: u16) -> Result<Target> {
    let plugin = |count| -> Result<Tree> {
        let tree = repository(scratch, "shared", count)?;
        write(&tree.root.join("kit/.claude-plugin/plugin.json"), r#"{"name": "kit"}"#)?;
        for number in 0..SHARED_FILES {
            write(
                &tree.root.join(format!("kit/lib/module_{number}.py")),
                format!("n = {number}\n"),
            )?;
        }
        for number in 0..count {
            let text = format!(
                "---\ndescription: Number {number}\n---\nUse ${{CLAUDE_PLUGIN_ROOT}}/lib/.\n"
            );
            write(&tree.root.join(format!("kit/skills/skill-{number}/SKILL.md")), &text)?;
        }
        Ok(tree)
    };
    let (small, large) = (plugin(100)?, plugin(1000)?);
    trees::flush();
    let approve = |tree: &Tree| {
        tree.run(cli, &["approve", "--pending"])?;
        tree.run(cli, &["review"])?;
        Ok(fs::remove_file(tree.home.join(".chimera/approved.toml"))?)
    };
    let [few, many] = medians(rounds.min(MOST_ROUNDS), [&|| approve(&small), &|| approve(&large)])?;
    println!("Approving and reviewing 1000 skills that share {SHARED_FILES} files: {many:.0} ms.");
    Ok((
        format!("`approve` and `review`, 1000 / 100 skills that share {SHARED_FILES} files"),
        many / few,
        12.0,
    ))
}
