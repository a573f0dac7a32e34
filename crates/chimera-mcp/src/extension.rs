//! The Skills extension: each conforming skill's own files, with their digests.

use std::fmt::Display;

use chimera_frontmatter::conforming_header;
use chimera_interop::model::{Digest, Resource};
use chimera_interop::{Skill, Utf8Path};
use chimera_model::text;
use percent_encoding::percent_decode_str;
use rmcp::model::{
    self, ErrorData, PaginatedRequestParams, ResourceContents, SKILL_MD, SkillFrontmatter,
    SkillResource, SkillResources,
};

use crate::contents::{self, MARKDOWN};
use crate::snapshot::{Snapshot, echo};

/// The files in one skill that every client can take.
const FILES: usize = 512;
/// The bytes in one skill that every client can take.
const BYTES: usize = 16 << 20;
/// Skills on one page of a list. The official Python client gives up after 100 pages.
const PAGE: usize = 250;

/// A skill that the model may use, and that a client can verify.
pub(crate) struct Published<'a> {
    snapshot: &'a Snapshot,
    skill: &'a Skill,
    frontmatter: SkillFrontmatter,
    /// The bytes of its `SKILL.md`.
    main: Vec<u8>,
    others: Vec<Resource>,
}

impl<'a> Published<'a> {
    /// Reads `skill` as it is now, or says why it is not published.
    fn of(snapshot: &'a Snapshot, skill: &'a Skill) -> Result<Published<'a>, String> {
        let file = skill.origin().path().and_then(Utf8Path::file_name);
        let (file, folder) =
            file.zip(skill.dir().and_then(Utf8Path::file_name)).ok_or("it has no folder")?;
        let main = read(snapshot, skill, file.as_ref())?;
        let breach = |why: &dyn Display| format!("it does not conform to the specification: {why}");
        let header = conforming_header(&main, folder).map_err(|why| breach(&why.problem()))?;
        let frontmatter: SkillFrontmatter = serde_json::to_value(header)
            .and_then(serde_json::from_value)
            .map_err(|why| breach(&why))?;
        // The specification can be read to allow other scripts, but the official clients do not.
        if !folder.is_ascii() || contents::folder(skill).last() != Some(&frontmatter.name) {
            return Err(breach(&"its name is not its folder's, or is not ASCII"));
        }
        let others = snapshot.session.list_resources_for_model(&snapshot.catalog, skill, FILES);
        let size = others.iter().map(Resource::size).fold(main.len() as u64, u64::saturating_add);
        if others.len() >= FILES || size > BYTES as u64 {
            return Err("it has over 512 files or 16 MiB; use `load_skill`".to_owned());
        }
        Ok(Published { snapshot, skill, frontmatter, main, others })
    }

    /// The skill that `uri` lies in, and the parts of the path within it.
    fn at(snapshot: &'a Snapshot, uri: &str) -> Result<(Published<'a>, Vec<String>), String> {
        let parts = uri.strip_prefix("skill://").ok_or("it is no `skill://` URI")?.split('/');
        let mut parts: Vec<String> =
            parts.map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned()).collect();
        let holds = |skill: &&Skill| {
            let mut parts = parts.iter().map(String::as_str);
            skill.dir().is_some() && contents::folder(skill).all(|part| parts.next() == Some(part))
        };
        let skill = snapshot.skills().iter().find(holds).ok_or("no skill is there")?;
        Ok((Published::of(snapshot, skill)?, parts.split_off(contents::folder(skill).count())))
    }

    fn uri(&self) -> String {
        contents::uri(self.skill, SKILL_MD.as_ref())
    }

    /// Its `SKILL.md`, for `resources/list`.
    pub(crate) fn resource(self) -> model::Resource {
        let resource =
            model::Resource::new(self.uri(), &self.frontmatter.name).with_mime_type(MARKDOWN);
        if self.skill.is_name_only() {
            resource
        } else {
            resource.with_description(text::one_line(&self.frontmatter.description))
        }
    }

    /// Its entry for `skills/list`. An entry cannot lack the description, so a name-only skill has none.
    pub(crate) fn listed_entry(self) -> Option<model::Skill> {
        if self.skill.is_name_only() { None } else { self.entry().ok() }
    }

    /// Its entry, with the digest of each file.
    fn entry(self) -> Result<model::Skill, String> {
        let (uri, size) = (self.uri(), self.main.len() as u64);
        let mut files = vec![SkillResource::new(&uri, Digest::of(&self.main).to_string(), size)];
        for file in &self.others {
            // Under review each read hashes the whole skill, and the scan has the digests already.
            let digest = match self
                .skill
                .fingerprint()
                .and_then(|pinned| pinned.get(file.path().as_str()))
            {
                Some(digest) => digest,
                None => Digest::of(&read(self.snapshot, self.skill, file.path())?),
            };
            let uri = contents::uri(self.skill, file.path());
            files.push(SkillResource::new(uri, digest.to_string(), file.size()));
        }
        Ok(model::Skill::new(uri, self.frontmatter, SkillResources::Files(files)))
    }
}

fn read(snapshot: &Snapshot, skill: &Skill, path: &Utf8Path) -> Result<Vec<u8>, String> {
    let bytes = snapshot.session.read_resource_for_model(&snapshot.catalog, skill, path, BYTES);
    bytes.map_err(|error| error.to_string())
}

/// One page of the published skills, each as `show` gives it, and the cursor of the next.
pub(crate) fn page<T>(
    snapshot: &Snapshot,
    request: Option<PaginatedRequestParams>,
    show: impl Fn(Published<'_>) -> Option<T>,
) -> Result<(Vec<T>, Option<String>), ErrorData> {
    let start = request.and_then(|page| page.cursor).map_or(Ok(0), |cursor| cursor.parse());
    let start = start.map_err(|_| ErrorData::invalid_params("the cursor is not ours", None))?;
    let mut skills = snapshot.skills().iter().enumerate().skip(start);
    let shown = skills.by_ref().filter_map(|(_, skill)| show(Published::of(snapshot, skill).ok()?));
    Ok((shown.take(PAGE).collect(), skills.next().map(|(next, _)| next.to_string())))
}

/// Answers `skills/get`.
pub(crate) fn entry(snapshot: &Snapshot, uri: &str) -> Result<model::Skill, ErrorData> {
    let entry = Published::at(snapshot, uri).and_then(|(skill, _)| {
        if skill.uri() == uri {
            skill.entry()
        } else {
            Err(format!("the skill is at {}", skill.uri()))
        }
    });
    entry.map_err(|why| not_served(uri, &why))
}

/// Answers `resources/read`. Only what an entry lists can be read.
pub(crate) fn file(snapshot: &Snapshot, uri: &str) -> Result<ResourceContents, ErrorData> {
    let bytes = Published::at(snapshot, uri).and_then(|(published, parts)| {
        if parts == [SKILL_MD] {
            return Ok(published.main);
        }
        let mut paths = published.others.iter().map(Resource::path);
        let path = paths.find(|path| path.iter().eq(&parts)).ok_or("the skill has no such file")?;
        read(snapshot, published.skill, path)
    });
    bytes.map(|bytes| contents::unaltered(uri, &bytes)).map_err(|why| not_served(uri, &why))
}

fn not_served(uri: &str, why: &str) -> ErrorData {
    ErrorData::invalid_params(format!("`{}` is not served: {why}", echo(uri)), None)
}
