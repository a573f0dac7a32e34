//! A home as Claude Code leaves it, where most definitions come in small plugins.

use anyhow::{Result, ensure};
use camino::Utf8Path;
use serde_json::{Value, json};

use super::{Target, Tree, medians, trees};
use crate::write;

/// What each plugin holds.
const SKILLS: usize = 5;
const COMMANDS: usize = 3;
const AGENTS: usize = 2;

/// A home with `count` plugins of one marketplace, all installed and switched on.
fn home(scratch: &Utf8Path, count: usize) -> Result<Tree> {
    let home = scratch.join(format!("plugins-{count}"));
    let root = home.join(".claude/plugins");
    let (mut installed, mut enabled, mut entries) = (json!({}), json!({}), Vec::new());
    for name in (0..count).map(|number| format!("kit-{number}")) {
        let (id, dir) = (format!("{name}@shop"), root.join(format!("cache/shop/{name}/1.0.0")));
        trees::skills(&dir.join("skills"), SKILLS, trees::BODY_BYTES)?;
        trees::commands(&dir.join("commands"), COMMANDS)?;
        trees::agents(&dir.join("agents"), AGENTS)?;
        write(&dir.join(".claude-plugin/plugin.json"), json!({ "name": name }).to_string())?;
        installed[&id] = json!([{ "scope": "user", "installPath": dir, "version": "1.0.0" }]);
        enabled[&id] = true.into();
        entries.push(json!({ "name": name, "source": format!("./plugins/{name}") }));
    }
    let shop = root.join("marketplaces/shop");
    write(
        &shop.join(".claude-plugin/marketplace.json"),
        json!({ "plugins": entries }).to_string(),
    )?;
    write(
        &root.join("known_marketplaces.json"),
        json!({ "shop": { "installLocation": shop } }).to_string(),
    )?;
    write(
        &root.join("installed_plugins.json"),
        json!({ "version": 2, "plugins": installed }).to_string(),
    )?;
    write(&home.join(".claude/settings.json"), json!({ "enabledPlugins": enabled }).to_string())?;
    Ok(Tree { project: home.clone(), home, root, count })
}

/// How the time to list each kind grows from 60 plugins to 600.
pub(super) fn growth(cli: &Utf8Path, scratch: &Utf8Path, rounds: u16) -> Result<Vec<Target>> {
    let (usual, large) = (home(scratch, 60)?, home(scratch, 600)?);
    let mut targets = Vec::new();
    for (kind, each) in [("skills", SKILLS + COMMANDS), ("agents", AGENTS)] {
        let arguments = [kind, "list", "--all", "--json"];
        for tree in [&usual, &large] {
            let output = tree.command(cli, &arguments).output()?.stdout;
            let list: Value = serde_json::from_slice(&output)?;
            let listed = list[kind].as_array().into_iter().flatten();
            let count = listed.filter(|entry| entry["scope"] == "plugin").count();
            ensure!(count == each * tree.count, "only {count} of the plugins' {kind} are listed");
        }
        let [few, many] =
            medians(rounds, [&|| usual.run(cli, &arguments), &|| large.run(cli, &arguments)])?;
        println!("\n`{kind} list --all` with 60 plugins: {few:.2} ms. With 600: {many:.2} ms.");
        targets.push((format!("`{kind} list --all`, 600 / 60 plugins"), many / few, 12.0));
    }
    Ok(targets)
}
