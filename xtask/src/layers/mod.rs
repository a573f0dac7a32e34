//! `cargo xtask layers`: checks the crates' dependencies and code against the architecture.

mod circles;
mod commands;
mod disk;
mod source;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;

/// Each crate, and the crates of this workspace that it may depend on.
const LAYERS: &[(&str, &[&str])] = &[
    ("model", &[]),
    ("fs", &["model"]),
    ("frontmatter", &["model", "fs"]),
    ("config", &["model", "fs"]),
    ("discovery", &["model", "fs", "frontmatter", "config"]),
    ("policy", &["model"]),
    ("prompt", &["model", "policy"]),
    ("search", &["model"]),
    ("audit", &["model", "fs", "frontmatter", "config", "discovery", "policy", "prompt"]),
    ("session", &["model", "fs", "config", "discovery", "policy", "prompt", "search", "audit"]),
    (
        "interop",
        &[
            "model",
            "fs",
            "frontmatter",
            "config",
            "discovery",
            "policy",
            "prompt",
            "search",
            "audit",
            "session",
        ],
    ),
    // The front ends go through the facade, except for helpers that no host needs.
    ("mcp", &["model", "fs", "frontmatter", "prompt", "interop"]),
    ("interop-cli", &["model", "fs", "interop", "mcp"]),
];

/// Outside crates, and the only layers that may pull them in, even indirectly.
const CONFINED: &[(&str, &[&str])] = &[
    ("serde_yaml", &["frontmatter"]),
    ("ignore", &["audit"]),
    ("walkdir", &["audit"]),
    ("pulldown-cmark", &["audit"]),
    ("clap", &["interop-cli"]),
    ("rmcp", &["mcp"]),
    ("tokio", &["mcp"]),
    ("async-std", &[]),
    ("smol", &[]),
];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: Utf8PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    path: Option<String>,
}

fn layer(package: &str) -> &str {
    package.strip_prefix("chimera-").unwrap_or(package)
}

fn cargo(workspace: &Utf8Path, arguments: &[&str]) -> Result<String> {
    let output = crate::cargo().current_dir(workspace).args(arguments).output()?;
    ensure!(output.status.success(), "cargo failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub(crate) fn run(workspace: &Utf8Path) -> Result<()> {
    let metadata: Metadata =
        serde_json::from_str(&cargo(workspace, &["metadata", "--format-version=1", "--no-deps"])?)?;
    let packages: Vec<&Package> =
        metadata.packages.iter().filter(|package| package.name != "xtask").collect();
    let mut faults: BTreeSet<String> =
        packages.iter().flat_map(|package| direct_faults(package)).collect();
    // A dependency that points the wrong way is often a cycle, which `cargo tree` refuses.
    if faults.is_empty() {
        for package in &packages {
            faults.extend(indirect_faults(workspace, &package.name)?);
        }
    }
    for library in packages.iter().filter(|package| layer(&package.name) != "interop-cli") {
        faults.extend(code_faults(library)?);
    }
    faults.iter().for_each(|fault| println!("{fault}"));
    ensure!(faults.is_empty(), "the layers are broken; see docs/architecture.md");
    println!("layers: {} crates keep to their layers", packages.len());
    Ok(())
}

fn allowed(package: &str) -> Option<&'static [&'static str]> {
    LAYERS.iter().find(|(name, _)| *name == layer(package)).map(|(_, allowed)| *allowed)
}

fn direct_faults(package: &Package) -> Vec<String> {
    let Some(allowed) = allowed(&package.name) else {
        return vec![format!("{} has no layer; add it to xtask/src/layers.rs", package.name)];
    };
    let forbidden = package.dependencies.iter().filter(|dependency| match dependency.path {
        Some(_) => !allowed.contains(&layer(&dependency.name)),
        None => CONFINED.iter().any(|(name, homes)| {
            *name == dependency.name && !homes.contains(&layer(&package.name))
        }),
    });
    forbidden
        .map(|dependency| format!("{} must not depend on {}", package.name, dependency.name))
        .collect()
}

fn indirect_faults(workspace: &Utf8Path, package: &str) -> Result<Vec<String>> {
    let tree =
        cargo(workspace, &["tree", "--package", package, "--edges=normal", "--prefix=none"])?;
    let pulled_in: BTreeSet<&str> =
        tree.lines().filter_map(|line| line.split(' ').next()).map(layer).collect();
    let escaped = CONFINED.iter().filter(|(name, homes)| {
        pulled_in.contains(name) && !homes.iter().any(|home| pulled_in.contains(home))
    });
    Ok(escaped.map(|(name, _)| format!("{package} must not pull in {name}")).collect())
}

fn code_faults(library: &Package) -> Result<Vec<String>> {
    let name = &library.name;
    let modules = source::read(&library.manifest_path.with_file_name("src"))?;
    let mut faults = Vec::new();
    for module in modules.values() {
        let file = &module.file;
        if let Some(what) = disk::forbidden_use(layer(name), module) {
            faults.push(format!("{name}: {file} reaches the disk with `{what}`; use chimera-fs"));
        }
        if let Some(literal) = commands::named_in(module) {
            let remedy = "leave that to the command line's hints.rs";
            faults.push(format!("{name}: {file} names a command or flag in {literal}; {remedy}"));
        }
        if module.has_hidden_item {
            faults.push(format!("{name}: {file} has a `doc(hidden)` item; document it or move it"));
        }
    }
    for circle in circles::find(&modules) {
        faults.push(format!("{name} has an import circle: {circle}"));
    }
    Ok(faults)
}
