//! What differs from one harness's plugins to another's.

use camino::Utf8Path;

use crate::files::layout::Layout;
use crate::format::Part;
use crate::plan::plugins::contents::Contents;
use crate::plan::plugins::files::PluginFiles;
use crate::plan::plugins::install::Install;
use crate::site::Site;

/// Where one harness records its plugins, and how it reads their manifests.
pub(super) trait PluginReader {
    /// What its records, which lie in or beside `folder`, say is installed. An earlier plugin ranks higher.
    fn installed(
        &self,
        folder: &Utf8Path,
        layout: &Layout<'_>,
        files: &mut PluginFiles<'_>,
    ) -> Vec<Install>;

    /// Reports why it would refuse the whole plugin, and then gives `None`.
    fn admit(&self, contents: &Contents, files: &mut PluginFiles<'_>) -> Option<()>;

    /// Where it looks for `part` in a plugin.
    fn sites(&self, contents: &Contents, part: Part, files: &mut PluginFiles<'_>) -> Vec<Site>;
}
