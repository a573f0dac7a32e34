//! The other files of a skill, for the host and for a model.

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_discovery::steps::{MayHave, Neighbours};
use chimera_model::{Definition, Kind, Resource, Skill};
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
            .admit(skill.into())
            .and_then(|()| self.0.discovery.read_resource(skill, path.as_ref()))
            .map_err(|cause| self.unread(cause))?;
        self.expose_resource(skill, path.as_ref());
        Ok(bytes)
    }

    /// Like [`read_resource`](Self::read_resource), at the model's request and up to `limit` bytes.
    ///
    /// It fails where [`activate`](Self::activate) would, for a hidden file such as `.env`, and for
    /// a file of any other definition that the model may not have, such as a manual-only command
    /// in the same plugin. No error tells whether such a file, or one outside the skill, exists.
    pub fn read_resource_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        path: impl AsRef<Utf8Path>,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        self.read_unless_withheld(catalog, &|_| true, skill, path.as_ref(), limit)
    }

    /// Reads for a model whose tools allow `skill`, and of the other definitions only those `in_scope`.
    pub(crate) fn read_unless_withheld(
        &self,
        catalog: &Catalog,
        in_scope: MayHave<'_>,
        skill: &Skill,
        path: &Utf8Path,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        self.read_for_model(skill)?;
        let may_have = |other: Definition<'_>| self.require_open(other).is_ok() && in_scope(other);
        let bytes =
            Neighbours::of(skill, &self.0.discovery, catalog, &may_have).read_resource(path, limit);
        let bytes = bytes.map_err(|cause| self.unread(cause))?;
        self.expose_resource(skill, path);
        Ok(bytes)
    }

    /// Up to `most` of the files in a skill's folder, nearest first. This blocks on the disk.
    ///
    /// It leaves out the files of any definition that the model may not have, this one included.
    pub fn list_resources_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        most: usize,
    ) -> Vec<Resource> {
        if !self.is_for_model(skill) {
            return Vec::new();
        }
        let may_have = |other: Definition<'_>| self.require_open(other).is_ok();
        Neighbours::of(skill, &self.0.discovery, catalog, &may_have).list_resources(most)
    }

    /// The files that an activation of `skill` names to the model.
    pub(crate) fn resources_to_name(&self, skill: &Skill) -> Vec<Resource> {
        let may_have = |other: Definition<'_>| self.require_open(other).is_ok();
        let scan = || self.0.discovery.scan_only(Kind::Skill, &self.state().settings);
        let catalog = || match &self.0.shared_scan {
            Some(shared) => shared.get_or_init(scan).clone(),
            None => scan(),
        };
        Neighbours::resources_to_name(skill, &self.0.discovery, catalog, &may_have)
    }

    fn expose_resource(&self, skill: &Skill, path: &Utf8Path) {
        let file = skill.dir().map_or_else(|| path.to_owned(), |dir| dir.join(path));
        self.expose(TaintKind::Skill, &skill.origin().clone().with_path(file));
    }
}
