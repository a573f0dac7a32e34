//! A home as the harnesses leave it, where most definitions come in small plugins.

use std::fs;

use anyhow::{Result, ensure};
use camino::Utf8Path;
use serde_json::{Value, json};

use super::{Target, Tree, medians, trees};
use crate::write;

/// What each plugin holds.
const SKILLS: usize = 5;
const COMMANDS: usize = 3;
const AGENTS: usize = 2;

/// Writes the plugin `name` in `dir`, with its manifest at `manifest`.
fn plugin(dir: &Utf8Path, manifest: &str, name: &str) -> Result<()> {
    trees::skills(&dir.join("skills"), SKILLS, trees::BODY_BYTES)?;
    trees::commands(&dir.join("commands"), COMMANDS)?;
    trees::agents(&dir.join("agents"), AGENTS)?;
    write(&dir.join(manifest), json!({ "name": name, "version": "1.0.0" }).to_string())
}

/// Installs `count` plugins in each harness but Claude Code, and switches them on.
fn install_in_others(home: &Utf8Path, count: usize) -> Result<()> {
    let (mut config, mut records, mut enabled, mut rules) =
        (String::new(), Vec::new(), json!({}), json!({}));
    for number in 0..count {
        let name = format!("codex-{number}");
        let dir = home.join(format!(".codex/plugins/cache/shop/{name}/1.0.0"));
        plugin(&dir, ".codex-plugin/plugin.json", &name)?;
        config += &format!("[plugins.\"{name}@shop\"]\nenabled = true\n");

        let name = format!("copilot-{number}");
        let dir = home.join(".copilot/installed-plugins/shop").join(&name);
        plugin(&dir, "plugin.json", &name)?;
        records.push(
            json!({ "name": name, "marketplace": "shop", "enabled": true, "cache_path": dir }),
        );
        enabled[format!("{name}@shop")] = true.into();

        let name = format!("gemini-{number}");
        let dir = home.join(".gemini/extensions").join(&name);
        plugin(&dir, "gemini-extension.json", &name)?;
        // These are Claude Code's, and Gemini CLI's are TOML.
        fs::remove_dir_all(dir.join("commands"))?;
        for command in 0..COMMANDS {
            write(&dir.join(format!("commands/command-{command}.toml")), "prompt = \"Go.\"\n")?;
        }
        rules[&name] = json!({ "overrides": [format!("{home}/*")] });

        let name = format!("cursor-{number}");
        plugin(
            &home.join(".cursor/plugins/local").join(&name),
            ".cursor-plugin/plugin.json",
            &name,
        )?;
    }
    write(&home.join(".codex/config.toml"), config)?;
    write(&home.join(".copilot/config.json"), json!({ "installedPlugins": records }).to_string())?;
    write(&home.join(".copilot/settings.json"), json!({ "enabledPlugins": enabled }).to_string())?;
    write(&home.join(".gemini/extensions/extension-enablement.json"), rules.to_string())
}

/// A home with `count` plugins in each harness that has any, all switched on.
fn home(scratch: &Utf8Path, count: usize) -> Result<Tree> {
    let home = scratch.join(format!("plugins-{count}"));
    install_in_others(&home, count)?;
    let root = home.join(".claude/plugins");
    let (mut installed, mut enabled, mut entries) = (json!({}), json!({}), Vec::new());
    for name in (0..count).map(|number| format!("kit-{number}")) {
        let (id, dir) = (format!("{name}@shop"), root.join(format!("cache/shop/{name}/1.0.0")));
        plugin(&dir, ".claude-plugin/plugin.json", &name)?;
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

/// How the time to list each kind grows from 60 plugins in each harness to 600.
pub(super) fn growth(cli: &Utf8Path, scratch: &Utf8Path, rounds: u16) -> Result<Vec<Target>> {
    let (usual, large) = (home(scratch, 60)?, home(scratch, 600)?);
    let mut targets = Vec::new();
    // Five harnesses have plugins, and Codex's have no agents.
    for (kind, each) in [("skills", 5 * (SKILLS + COMMANDS)), ("agents", 4 * AGENTS)] {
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
        println!(
            "\n`{kind} list --all` with 60 plugins in each harness: {few:.2} ms. With 600: {many:.2} ms."
        );
        targets.push((format!("`{kind} list --all`, 600 / 60 plugins"), many / few, 12.0));
    }
    let arguments = ["harnesses", "--json"];
    let [few, many] =
        medians(rounds, [&|| usual.run(cli, &arguments), &|| large.run(cli, &arguments)])?;
    println!("`harnesses` with 60 plugins in each harness: {few:.2} ms. With 600: {many:.2} ms.");
    targets.push(("`harnesses`, 600 / 60 plugins".to_owned(), many / few, 12.0));
    Ok(targets)
}
