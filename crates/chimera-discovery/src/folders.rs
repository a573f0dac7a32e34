//! From folders as they are named to roots.

use camino::Utf8Path;
use chimera_model::{Code, Diagnostic, Origin, Scope, Source};

use crate::discovery::Search;
use crate::layout::join_plainly;
use crate::root::{Holds, Root};
use crate::scan::Scan;

/// A folder as it is named: relative to each project level, absolute, or from `~`.
pub(crate) struct Folder {
    pub(crate) entry: String,
    pub(crate) holds: Holds,
    pub(crate) source: Source,
}

pub(crate) fn is_relative(entry: &str) -> bool {
    let path = Utf8Path::new(entry);
    path.is_relative() && !path.starts_with("~")
}

impl Search<'_> {
    /// The host's standard folders called `name`, and those that it `added`.
    pub(crate) fn native_folders<'a>(
        &self,
        name: &str,
        holds: Holds,
        added: impl Iterator<Item = (&'a str, Holds)>,
    ) -> Vec<Folder> {
        let host = &self.discovery.host;
        let in_project = format!("{}/{name}", host.folder());
        let in_home = self
            .discovery
            .environment
            .host_dir(host)
            .and_then(|dir| camino::absolute_utf8(dir.join(name)).ok());
        let standard =
            [in_project].into_iter().chain(in_home.map(Into::into)).map(|entry| (entry, holds));
        let all = standard.chain(added.map(|(entry, holds)| (entry.to_owned(), holds)));
        all.map(|(entry, holds)| Folder { entry, holds, source: host.source() }).collect()
    }

    /// Searches the relative `folders` at each project level in turn, and then the others.
    pub(crate) fn folders(&self, folders: &[Folder], scan: &mut Scan<'_>) {
        let (relative, others): (Vec<_>, Vec<_>) =
            folders.iter().partition(|folder| is_relative(&folder.entry));
        for level in &self.layout.levels {
            for Folder { entry, holds, source } in &relative {
                let dir = join_plainly(level, entry.as_str().into());
                let origin = self.layout.project_origin(source.clone());
                // `../team-skills` is no link, so it may leave; links within it may not.
                let origin = if dir.starts_with(&self.layout.top) {
                    origin
                } else {
                    origin.with_boundary(&dir)
                };
                scan.search(&Root { dir, holds: *holds, origin });
            }
        }
        let host_dir = self.discovery.environment.host_dir(&self.discovery.host);
        for Folder { entry, holds, source } in others {
            // A harness's folder is the owner's even if they keep it in git and work there.
            let in_host_dir = Utf8Path::new(entry).parent() == host_dir.as_deref();
            let is_harness_folder = in_host_dir || entry.starts_with("~/.");
            match self.discovery.environment.expand(entry) {
                // Naming any other folder in the repository does not make it the owner's.
                Some(dir) if !is_harness_folder && self.layout.is_in_project(&dir) => {
                    scan.search(&Root {
                        dir,
                        holds: *holds,
                        origin: self.layout.project_origin(source.clone()),
                    });
                }
                Some(dir) => scan.search(&Root {
                    dir,
                    holds: *holds,
                    origin: Origin::new(Scope::User, source.clone()),
                }),
                // A host with no home has no owner's folders; that matters only if one was asked for.
                None if !source.is_foreign() => {}
                None => {
                    let problem =
                        format!("`{entry}` was not searched, because no home folder is known");
                    scan.diagnostics.push(Diagnostic::new(Code::HomeUnknown, problem));
                }
            }
        }
    }
}
