//! `cargo xtask layers`: checks the crates' dependencies and code against the architecture.

mod circles;
mod commands;
mod disk;
mod facade;
mod source;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;

use self::source::Modules;

const FACADE: &str = "chimera-interop";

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
    ("python", &["interop", "interop-cli"]),
];

/// Outside crates, and the only layers that may pull them in, even indirectly.
const CONFINED: &[(&str, &[&str])] = &[
    ("serde_yaml", &["frontmatter"]),
    ("ignore", &["audit"]),
    ("walkdir", &["audit"]),
    ("pulldown-cmark", &["audit"]),
    ("clap", &["interop-cli"]),
    ("pyo3", &["python"]),
    ("rmcp", &["mcp"]),
    ("tokio", &["mcp"]),
    ("async-std", &[]),
    ("smol", &[]),
];

#[derive(Deserialize)]
struct CargoMetadata {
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
    let metadata: CargoMetadata =
        serde_json::from_str(&cargo(workspace, &["metadata", "--format-version=1", "--no-deps"])?)?;
    let packages: Vec<&Package> =
        metadata.packages.iter().filter(|package| package.name != "xtask").collect();
    let mut faults: BTreeSet<String> =
        packages.iter().flat_map(|package| direct_faults(package)).collect();
    // A dependency that points the wrong way is often a cycle, which `cargo tree` refuses.
    if faults.is_empty() {
        for package in &packages {
            faults.extend(indirect_faults(workspace, &package.name)?);
            if package.name == FACADE {
                faults.extend(faults_without_audit(workspace)?);
            }
        }
    }
    let mut libraries = BTreeMap::new();
    for library in packages.iter().filter(|package| layer(&package.name) != "interop-cli") {
        let modules = source::read(&library.manifest_path.with_file_name("src"))?;
        faults.extend(code_faults(&library.name, &modules));
        libraries.insert(library.name.as_str(), modules);
    }
    if let Some(modules) = libraries.get(FACADE) {
        for path in facade::whole_modules(modules, &libraries) {
            faults.insert(format!("{FACADE} exports all of {path}; list what a user page shows"));
        }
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
        return vec![format!("{} has no layer; add it to xtask/src/layers/mod.rs", package.name)];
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

/// All that a program gets by depending on `package`, with these `flags` for its features.
fn pulled_in(workspace: &Utf8Path, package: &str, flags: &[&str]) -> Result<BTreeSet<String>> {
    let tree = ["tree", "--package", package, "--edges=normal", "--prefix=none"];
    let tree = cargo(workspace, &[&tree, flags].concat())?;
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    Ok(names.map(|name| layer(name).to_owned()).collect())
}

fn indirect_faults(workspace: &Utf8Path, package: &str) -> Result<Vec<String>> {
    let pulled_in = pulled_in(workspace, package, &[])?;
    let escaped = CONFINED.iter().filter(|(name, homes)| {
        pulled_in.contains(*name) && !homes.iter().any(|home| pulled_in.contains(*home))
    });
    Ok(escaped.map(|(name, _)| format!("{package} must not pull in {name}")).collect())
}

/// Without its default features, the facade has neither `chimera-audit` nor what is confined to it.
fn faults_without_audit(workspace: &Utf8Path) -> Result<Vec<String>> {
    let pulled_in = pulled_in(workspace, FACADE, &["--no-default-features"])?;
    let confined = CONFINED.iter().filter(|(_, homes)| *homes == ["audit"]).map(|(name, _)| *name);
    let found = confined.chain(["chimera-audit"]).filter(|name| pulled_in.contains(layer(name)));
    Ok(found.map(|name| format!("{FACADE} pulls in {name} without its default features")).collect())
}

fn code_faults(name: &str, modules: &Modules) -> Vec<String> {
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
    for circle in circles::find(modules) {
        faults.push(format!("{name} has an import circle: {circle}"));
    }
    faults
}
