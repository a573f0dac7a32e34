//! Reporting a fault where its file really lies, which is the path that git and an editor know.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::Layout;
use chimera_model::{Code, Diagnostic, Origin};

/// The codes that are about a link itself, and not about what it leads to.
const ABOUT_LINKS: [Code; 4] =
    [Code::LinkDangling, Code::LinkCycle, Code::LinkRefused, Code::FolderLinkSkipped];

pub(super) struct RealPaths<'a> {
    layout: &'a Layout<'a>,
    /// The folders inside which links are resolved, each as it really lies and as it was given.
    tops: Vec<(Utf8PathBuf, &'a Utf8Path)>,
    /// Where the walks have found definitions to be. They also follow links that are text files.
    known: HashMap<Utf8PathBuf, Utf8PathBuf>,
}

impl<'a> RealPaths<'a> {
    /// A link that leads out of both the repository and the `given` paths is left as it is.
    pub(super) fn new(layout: &'a Layout<'a>, given: &'a [Utf8PathBuf]) -> RealPaths<'a> {
        let tops = layout.own_top().into_iter().chain(given.iter().map(AsRef::as_ref));
        let tops = tops.filter_map(|top| Some((layout.fs.resolve(top).ok()?, top))).collect();
        RealPaths { layout, tops, known: HashMap::new() }
    }

    /// Notes where the file of `origin` lies, and says whether it was reached through a link.
    pub(super) fn note(&mut self, origin: &Origin) -> bool {
        let Some((path, real)) = origin.path().zip(origin.real_path()) else { return false };
        if path == real {
            return false;
        }
        self.known.insert(path.to_owned(), real.to_owned());
        self.as_given(real).is_none_or(|real| real != path)
    }

    pub(super) fn place(&self, problem: Diagnostic) -> Diagnostic {
        let resolve = |path: &Utf8Path| self.layout.fs.resolve(path).ok();
        let real = problem.path().and_then(|path| {
            let in_real_folder = || Some(resolve(path.parent()?)?.join(path.file_name()?));
            if ABOUT_LINKS.contains(&problem.code()) {
                return in_real_folder();
            }
            self.known.get(path).cloned().or_else(|| resolve(path)).or_else(in_real_folder)
        });
        match real.and_then(|real| self.as_given(&real)) {
            Some(real) => problem.with_path(&*real),
            None => problem,
        }
    }

    fn as_given(&self, real: &Utf8Path) -> Option<Utf8PathBuf> {
        self.tops.iter().find_map(|(real_top, top)| {
            Some(top.components().chain(real.strip_prefix(real_top).ok()?.components()).collect())
        })
    }
}
