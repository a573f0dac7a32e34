//! A scratch workspace of the release's code, in which each package has a reader's dependencies.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::{RELEASE, history};
use crate::write;

/// The profile is the real workspace's, so that the dependencies that it has built can be reused.
const WORKSPACE: &str = r#"
[workspace]
resolver = "3"
members = ["manual", "examples", "front-pages/*"]

[profile.dev]
debug = "line-tables-only"
"#;

pub(super) struct Packages {
    root: Utf8PathBuf,
    /// How many blocks of Rust the manual and the front pages have.
    pub(super) blocks: usize,
    pub(super) examples: Vec<String>,
}

impl Packages {
    pub(super) fn write(root: &Utf8Path) -> Result<Packages> {
        write(&root.join("Cargo.toml"), WORKSPACE)?;
        std::fs::copy(crate::workspace().join("Cargo.lock"), root.join("Cargo.lock"))?;
        let blocks =
            write_manual(&root.join("manual"))? + write_front_pages(&root.join("front-pages"))?;
        let examples = write_examples(&root.join("examples"))?;
        Ok(Packages { root: root.to_owned(), blocks, examples })
    }

    pub(super) fn manifest(&self) -> Utf8PathBuf {
        self.root.join("Cargo.toml")
    }

    pub(super) fn manual(&self) -> Utf8PathBuf {
        self.root.join("manual")
    }
}

/// Writes the README and the manual as doctests, and counts them.
fn write_manual(dir: &Utf8Path) -> Result<usize> {
    let manual = history::list("docs")?.into_iter().filter(|page| page.extension() == Some("md"));
    let (mut lib, mut blocks) = (String::new(), 0);
    for path in manual.map(|page| format!("docs/{page}")).chain(["README.md".to_owned()]) {
        // The blocks that need a project are given one, so that they run too.
        let page = history::read(&path)?.replace("rust,no_run", "rust").replace("/my/project", ".");
        blocks += count_blocks(&page);
        write(&dir.join(&path), &page)?;
        let module = path.to_lowercase().replace(['/', '-', '.'], "_");
        lib += &format!("#[doc = include_str!(\"{path}\")]\nmod {module} {{}}\n");
    }
    ensure!(blocks > 0, "the manual of {RELEASE} has no Rust");
    let serde = r#"serde = { version = "1", features = ["derive"] }"#;
    write_package(dir, "chimera-interop", serde, &lib)?;
    Ok(blocks)
}

/// Writes a package for the front page of each library, and counts their doctests.
fn write_front_pages(dir: &Utf8Path) -> Result<usize> {
    let mut blocks = 0;
    for file in history::list("crates")? {
        let Some(name) = file.as_str().strip_suffix("/src/lib.rs") else { continue };
        // The command line's library is no API.
        if name == "chimera-interop-cli" {
            continue;
        }
        let source = history::read(&format!("crates/{file}"))?;
        let lines = source.lines().filter_map(|line| line.strip_prefix("//!"));
        let lines: Vec<&str> = lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        let page = lines.join("\n");
        let found = count_blocks(&page);
        ensure!(found > 0, "the front page of {name} in {RELEASE} has no Rust");
        blocks += found;
        let package = dir.join(name);
        write(&package.join("front-page.md"), &page)?;
        write_package(&package, name, "", "#![doc = include_str!(\"front-page.md\")]")?;
    }
    ensure!(blocks > 0, "{RELEASE} has no library");
    Ok(blocks)
}

/// Writes the facade's examples, and names them.
fn write_examples(dir: &Utf8Path) -> Result<Vec<String>> {
    const EXAMPLES: &str = "crates/chimera-interop/examples";
    history::copy_folder(EXAMPLES, &dir.join("examples"))?;
    write_package(dir, "chimera-interop", r#"tempfile = "3""#, "")?;
    Ok(history::list(EXAMPLES)?
        .iter()
        .filter_map(|file| file.file_stem())
        .map(Into::into)
        .collect())
}

/// Writes a package that depends on today's `library`, and on what `others` declares.
fn write_package(dir: &Utf8Path, library: &str, others: &str, lib: &str) -> Result<()> {
    let name = dir.file_name().context("a package has no name")?;
    // A JSON string is a TOML string too.
    let path = serde_json::json!(crate::workspace().join("crates").join(library));
    let manifest = format!(
        r#"
[package]
name = "released-{name}"
edition = "2024"

[lib]
path = "lib.rs"

[dependencies]
{library}.path = {path}
{others}
"#
    );
    write(&dir.join("Cargo.toml"), &manifest)?;
    write(&dir.join("lib.rs"), lib)
}

/// As in rustdoc, a block that names no language is Rust.
fn count_blocks(page: &str) -> usize {
    let is_rust = |event: &Event<'_>| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
            language.is_empty() || language.starts_with("rust")
        }
        _ => false,
    };
    Parser::new(page).filter(is_rust).count()
}
