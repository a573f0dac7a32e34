//! The other files of a skill, for the host and for a model.

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_model::limits::LISTED_RESOURCES;
use chimera_model::{Kind, Resource, Skill};
use chimera_policy::TaintKind;

use crate::{Error, Session};

impl Session {
    /// Reads a file of at most 1 MiB in a skill's folder or its plugin. This blocks on the disk.
    ///
    /// `path` is absolute, or relative to the skill's folder. The bytes are as on the disk.
    pub fn read_resource(
        &self,
        skill: &Skill,
        path: impl AsRef<Utf8Path>,
    ) -> Result<Vec<u8>, Error> {
        let bytes = self
            .admit(skill.origin(), skill.fingerprint())
            .and_then(|()| self.0.discovery.read_resource(skill, path.as_ref()))
            .map_err(|cause| self.unread(cause))?;
        self.expose_resource(skill, path.as_ref());
        Ok(bytes)
    }

    /// Like [`read_resource`](Self::read_resource), at the model's request and up to `limit` bytes.
    ///
    /// It fails where [`activate`](Self::activate) would, for a hidden file such as `.env`, and for
    /// a file of any other skill in `catalog` that the model may not use, such as a manual-only one
    /// in the same plugin. No error tells whether such a file, or one outside the skill, exists.
    pub fn read_resource_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        path: impl AsRef<Utf8Path>,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        self.require_skill(skill)?;
        self.read_unless_withheld(catalog, &[], skill, path.as_ref(), limit)
    }

    /// Reads for a model whose tools allow `skill`, and rule out the skills in `denied`.
    pub(crate) fn read_unless_withheld(
        &self,
        catalog: &Catalog,
        denied: &[&Skill],
        skill: &Skill,
        path: &Utf8Path,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        self.read_for_model(skill)?;
        let bytes = self.0.discovery.read_resource_for_model(catalog, denied, skill, path, limit);
        let bytes = bytes.map_err(|cause| self.unread(cause))?;
        self.expose_resource(skill, path);
        Ok(bytes)
    }

    /// Up to `most` of the files in a skill's folder, nearest first. This blocks on the disk.
    ///
    /// It leaves out the files of any skill that the model may not use, this one or another in `catalog`.
    pub fn list_resources_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        most: usize,
    ) -> Vec<Resource> {
        if !self.is_open_to_model(skill) {
            return Vec::new();
        }
        self.0.discovery.list_resources_for_model(catalog, skill, most)
    }

    /// The files that an activation of `skill` names to the model.
    pub(crate) fn resources_to_name(&self, skill: &Skill) -> Vec<Resource> {
        let discovery = &self.0.discovery;
        let files = discovery.list_resources(skill);
        let is_skill = |file: &Resource| {
            file.path().file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
        };
        if files.len() <= LISTED_RESOURCES && !files.iter().any(is_skill) {
            return files;
        }
        // Another skill may lie inside this one, and only a scan tells whether the model may use it.
        let catalog = discovery.scan_only(Kind::Skill, &self.state().settings);
        discovery.list_resources_for_model(&catalog, skill, LISTED_RESOURCES + 1)
    }

    fn expose_resource(&self, skill: &Skill, path: &Utf8Path) {
        let file = skill.dir().map_or_else(|| path.to_owned(), |dir| dir.join(path));
        self.expose(TaintKind::Skill, &skill.origin().clone().with_path(file));
    }
}
