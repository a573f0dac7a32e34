//! The awkward agents, made from `awkward.json`.
//!
//! There, `§` stands for a name that no other file has, and `«ab×3»` for `ababab`.

use std::collections::BTreeMap;

use anyhow::Result;
use chimera_frontmatter::FileKind;
use chimera_model::Harness;
use serde::Deserialize;

use super::case::{Case, SETTINGS, Target};
use crate::harnesses::awkward::expand;

type ByLabel = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Awkward {
    markdown: Files,
    toml: Files,
    /// Whole files of OpenCode's settings, with one agent each.
    settings: ByLabel,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Files {
    /// Values of `name`.
    names: ByLabel,
    /// Values of `description`.
    descriptions: ByLabel,
    /// Lines added to a sound header.
    keys: ByLabel,
    /// Whole files.
    files: ByLabel,
    /// Places for a sound file.
    paths: Vec<String>,
}

pub(super) fn cases() -> Result<Vec<Case>> {
    let all: Awkward = serde_json::from_str(include_str!("awkward.json"))?;
    let mut cases = all.markdown.cases("md", &Target::MARKDOWN, |name, description, keys| {
        format!("---\nname: {name}\ndescription: {description}\n{keys}---\nBody.\n")
    })?;
    cases.extend(all.toml.cases("toml", &[Target::own(Harness::Codex)], |name, description, keys| {
        format!("name = '{name}'\ndescription = '{description}'\ndeveloper_instructions = 'Body.'\n{keys}")
    })?);
    for (label, text) in all.settings {
        cases.push(Case {
            bytes: expand(&label, &text)?.into(),
            label: format!("{label}.json"),
            target: Target::own(Harness::OpenCode),
            path: SETTINGS.into(),
            kind: FileKind::File,
        });
    }
    Ok(cases)
}

impl Files {
    fn cases(
        self,
        ending: &str,
        targets: &[Target],
        text: fn(&str, &str, &str) -> String,
    ) -> Result<Vec<Case>> {
        let sound = text("§", "d", "");
        let texts = (self.names.into_iter().map(|(at, name)| (at, text(&name, "d", ""))))
            .chain(self.descriptions.into_iter().map(|(at, value)| (at, text("§", &value, ""))))
            .chain(
                self.keys.into_iter().map(|(at, keys)| (at, text("§", "d", &format!("{keys}\n")))),
            )
            .chain(self.files);
        let mut files = Vec::new();
        for (at, text) in texts {
            files.push((
                format!("{at}.{ending}"),
                expand(&at, &text)?.into_bytes(),
                FileKind::File,
            ));
        }
        for at in self.paths {
            files.push((at.clone(), expand(&at.to_lowercase(), &sound)?.into(), FileKind::File));
        }

        // These are the ones that JSON cannot hold.
        let utf16 = format!("\u{FEFF}{}", text("n-utf-16", "d", ""));
        let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin = text("n-latin-1", "caf?", "")
            .bytes()
            .map(|c| if c == b'?' { 0xE9 } else { c })
            .collect();
        files.push((format!("utf-16.{ending}"), utf16, FileKind::File));
        files.push((format!("latin-1.{ending}"), latin, FileKind::File));
        files.push((format!("link.{ending}"), text("n-link", "d", "").into(), FileKind::Link));

        let mut cases = Vec::new();
        for (label, bytes, kind) in files {
            let case = |&target| Case {
                label: label.clone(),
                target,
                path: (&label).into(),
                bytes: bytes.clone(),
                kind,
            };
            cases.extend(targets.iter().map(case));
        }
        Ok(cases)
    }
}
