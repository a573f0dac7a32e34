//! The awkward files, made from `awkward.json`.
//!
//! There, `§` stands for a name that no other file has, and `«ab×3»` for `ababab`.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use chimera_interop::fs::FileKind;
use serde::Deserialize;

use super::skills::Sample;

type ByFolder = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Awkward {
    /// Values of `name`.
    names: ByFolder,
    /// Values of `description`.
    descriptions: ByFolder,
    /// Lines added to a sound header.
    keys: ByFolder,
    /// Whole files.
    files: ByFolder,
    /// Places for a sound file.
    paths: Vec<String>,
}

pub(super) fn files() -> Result<Vec<Sample>> {
    let all: Awkward = serde_json::from_str(include_str!("awkward.json"))?;
    let text =
        |name: &str, rest: &str| format!("---\nname: {name}\ndescription: {rest}\n---\nBody.\n");
    let sound = text("§", "d");
    let mut files = (all.names.into_iter().map(|(at, name)| (at, text(&name, "d"))))
        .chain(all.descriptions.into_iter().map(|(at, value)| (at, text("§", &value))))
        .chain(all.keys.into_iter().map(|(at, lines)| (at, text("§", &format!("d\n{lines}")))))
        .chain(all.files)
        .chain(all.paths.into_iter().map(|at| (at, sound.clone())))
        .map(|(at, text)| file(&at, &text))
        .collect::<Result<Vec<_>>>()?;

    // These are the ones that JSON cannot hold.
    let utf16 = format!("\u{FEFF}{}", text("utf-16", "d"));
    let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = [text("latin-1", "d").as_bytes(), b"caf\xE9\n"].concat();
    files.push(Sample { bytes: utf16, ..file("utf-16", "")? });
    files.push(Sample { bytes: latin, ..file("latin-1", "")? });
    files.push(Sample { kind: FileKind::Link, ..file("link", &sound)? });
    Ok(files)
}

/// `text` with its marks filled in, for the file at `at`.
pub(super) fn expand(at: &str, text: &str) -> Result<String> {
    let name = format!("n-{}", at.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    let mut text = text.replace('§', &name);
    while let Some((before, rest)) = text.split_once('«') {
        let (unit, rest) = rest.split_once('×').context("`«` needs a `×`")?;
        let (count, after) = rest.split_once('»').context("`«` needs a `»`")?;
        text = format!("{before}{}{after}", unit.repeat(count.parse()?));
    }
    Ok(text)
}

fn file(at: &str, text: &str) -> Result<Sample> {
    let text = expand(at, text)?;
    let is_file = at.to_lowercase().ends_with(".md");
    let path = if is_file { at.to_owned() } else { format!("{at}/SKILL.md") };
    Ok(Sample {
        label: (&path).into(),
        path: path.into(),
        bytes: text.into(),
        kind: FileKind::File,
    })
}
