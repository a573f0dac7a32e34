use camino::{Utf8Path, Utf8PathBuf};

use crate::{Handle, Harness};

/// An active plugin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plugin {
    name: Handle,
    dir: Utf8PathBuf,
    data_dir: Option<Utf8PathBuf>,
    installer: Option<Harness>,
}

impl Plugin {
    /// A plugin whose files lie in `dir`, given with its links resolved.
    pub fn new(name: Handle, dir: impl Into<Utf8PathBuf>) -> Plugin {
        Plugin { name, dir: dir.into(), data_dir: None, installer: None }
    }

    /// Sets the folder that outlives the plugin's updates.
    #[must_use]
    pub fn with_data_dir(mut self, dir: impl Into<Utf8PathBuf>) -> Plugin {
        self.data_dir = Some(dir.into());
        self
    }

    /// Sets the harness that has installed it.
    #[must_use]
    pub fn with_installer(mut self, harness: Harness) -> Plugin {
        self.installer = Some(harness);
        self
    }

    /// The harness that has installed it, whose switches govern it. A passed plugin has none.
    pub fn installer(&self) -> Option<Harness> {
        self.installer
    }

    /// Whether it is the plugin `other`, as another harness has installed that.
    pub fn is_copy_of(&self, other: &Plugin) -> bool {
        let installers = self.installer.zip(other.installer);
        self.name == other.name && installers.is_some_and(|(own, others)| own != others)
    }

    /// The prefix of its skills' and agents' names.
    pub fn name(&self) -> &Handle {
        &self.name
    }

    /// Its folder.
    pub fn dir(&self) -> &Utf8Path {
        &self.dir
    }

    /// The folder that outlives its updates.
    pub fn data_dir(&self) -> Option<&Utf8Path> {
        self.data_dir.as_deref()
    }
}
