//! The files to compare on, and our verdict on each.

use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::SkillFile;
use chimera_interop::frontmatter::{found_by, loads_in};
use chimera_interop::fs::FileKind;
use chimera_interop::{Code, Diagnostic, Harness};

use super::PROGRAMS;
use super::namesakes;

/// Codex stops after 2,000 folders.
const BATCH_FILES: usize = 400;

pub(super) struct Sample {
    /// What the report calls it.
    pub(super) label: Utf8PathBuf,
    /// Where it is put, below the skills folder.
    pub(super) path: Utf8PathBuf,
    pub(super) bytes: Vec<u8>,
    pub(super) kind: FileKind,
}

impl Sample {
    pub(super) fn verdict(&self, harness: Harness, beside: &[&Self]) -> Result<String, Diagnostic> {
        let is_skill = |dir: &Utf8Path| {
            let path = dir.join("SKILL.md");
            beside.iter().any(|file| file.path == path)
        };
        found_by(harness, &self.path, self.kind, is_skill)?;
        let name = self.name_in(harness)?;
        // Claude Code has no command that lists its skills, so only what its model is shown counts.
        if harness == Harness::Claude
            && let (_, blurb) = SkillFile::new(&self.bytes, None).listed_in(harness, &name, None)?
            && (blurb.is_manual_only || blurb.waits)
        {
            return Err(Diagnostic::new(Code::HarnessRejects, "it is kept from the model"));
        }
        Ok(name)
    }

    fn name_in(&self, harness: Harness) -> Result<String, Diagnostic> {
        let folder = self.path.parent().and_then(Utf8Path::file_name).unwrap_or("skills");
        loads_in(harness, &self.bytes, folder)
    }
}

/// Every `SKILL.md` below `dir`, in any case.
pub(super) fn read(dir: &Utf8Path, flat: bool) -> Result<Vec<Sample>> {
    let walk =
        ignore::WalkBuilder::new(dir).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let mut files = Vec::new();
    for entry in walk {
        let entry = entry?;
        if entry.file_name().eq_ignore_ascii_case("SKILL.md") && entry.path().is_file() {
            let kind = if entry.path_is_symlink() { FileKind::Link } else { FileKind::File };
            let label = Utf8PathBuf::try_from(entry.into_path())?;
            let below = label.strip_prefix(dir)?;
            let dropped = if flat { below.iter().count().saturating_sub(2) } else { 0 };
            let path = below.iter().skip(dropped).collect();
            let bytes = fs::read(&label).with_context(|| format!("cannot read {label}"))?;
            files.push(Sample { label, path, bytes, kind });
        }
    }
    Ok(files)
}

pub(super) fn batches(files: &[Sample]) -> Vec<Vec<&Sample>> {
    namesakes::apart(files, BATCH_FILES, |file| {
        // Claude Code's name for a skill is its path.
        let others = PROGRAMS.into_iter().filter(|&harness| harness != Harness::Claude);
        let names = others.filter_map(|harness| file.name_in(harness).ok());
        names.chain([file.path.to_string()]).collect()
    })
}
