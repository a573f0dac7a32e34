//! The other files of a skill, for the host and for a model.

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_model::{Resource, Skill};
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
    /// It fails where [`activate`](Self::activate) would, and for a file of any other skill in
    /// `catalog` that the model may not use, such as a manual-only one in the same plugin.
    pub fn read_resource_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        path: impl AsRef<Utf8Path>,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        self.require_skill(skill)?;
        self.read_unless_withheld(catalog, skill, path.as_ref(), limit)
    }

    /// Reads for a model whose tools the caller has already checked.
    pub(crate) fn read_unless_withheld(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        path: &Utf8Path,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        self.read_for_model(skill)?;
        let bytes = self.0.discovery.read_resource_for_model(catalog, skill, path, limit);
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

    fn expose_resource(&self, skill: &Skill, path: &Utf8Path) {
        let file = skill.dir().map_or_else(|| path.to_owned(), |dir| dir.join(path));
        self.expose(TaintKind::Skill, &skill.origin().clone().with_path(file));
    }
}
