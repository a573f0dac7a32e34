//! Which places a harness's switches govern, and which files hold those switches.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Harness, Kind, Origin, Scope, Source};

use crate::catalog::place::Place;
use crate::files::layout::Layout;

/// The folder that several harnesses share, in a project and in the home.
const SHARED: &str = ".agents";

/// One harness's part of a scan.
pub(super) struct Territory<'a> {
    places: &'a [Place],
    /// For each place, whether the harness's switches govern it.
    governed: Vec<bool>,
}

/// A harness's folder, such as `.claude`, as a project and the home spell it.
struct Folder<'a> {
    name: &'a str,
    in_home: Option<Utf8PathBuf>,
}

impl Folder<'_> {
    /// A project may itself lie in a harness's home folder, as worktrees do, so scope decides.
    fn holds(&self, place: &Place) -> bool {
        let Some(dir) = place.dir() else { return false };
        match (place.scope(), &self.in_home) {
            (Scope::Project, _) => dir.parent().and_then(Utf8Path::file_name) == Some(self.name),
            (_, Some(home)) => dir.starts_with(home),
            (_, None) => false,
        }
    }
}

impl<'a> Territory<'a> {
    /// This touches no file.
    pub(super) fn new(harness: Harness, layout: &Layout<'_>, places: &'a [Place]) -> Self {
        let expand = |path: &str| layout.environment.expand(path);
        // No harness shares its agents folder, so the one above that is its own.
        let above = |dirs: &[&'static str]| dirs[0].rsplit_once('/').map_or("", |(above, _)| above);
        let own = Folder {
            name: above(harness.project_dirs(Kind::Agent)),
            in_home: expand(above(harness.user_dirs(Kind::Agent))),
        };
        let shared = Folder { name: SHARED, in_home: expand(&format!("~/{SHARED}")) };
        let shares = harness.project_dirs(Kind::Skill).iter().any(|dir| dir.starts_with(SHARED))
            && (Harness::DEFAULT_FOR_SKILLS.contains(&harness)
                || places.iter().any(|place| place.kind() == Kind::Skill && own.holds(place)));
        // An installed plugin may lie anywhere, but its data is always kept here.
        let plugins = expand("~/.claude/plugins").filter(|_| harness == Harness::Claude);
        let installed = |place: &Place| {
            let data = place.origin.plugin().and_then(|plugin| plugin.data_dir());
            data.zip(plugins.as_ref()).is_some_and(|(data, plugins)| data.starts_with(plugins))
        };
        let governed = places
            .iter()
            .map(|place| own.holds(place) || installed(place) || (shares && shared.holds(place)));
        Territory { places, governed: governed.collect() }
    }

    pub(super) fn holds(&self, place: usize) -> bool {
        self.governed[place]
    }

    /// The places that it governs. None of them is off.
    pub(super) fn places(&self) -> impl Iterator<Item = &'a Place> {
        self.places.iter().zip(&self.governed).filter_map(|(place, is_its)| is_its.then_some(place))
    }
}

/// Every file that may hold switches, with the origin that bounds its links.
pub(super) fn settings_files(harness: Harness, layout: &Layout<'_>) -> Vec<(Utf8PathBuf, Origin)> {
    let source = Source::native(harness.as_str());
    let in_home = harness.user_settings().iter();
    let mut owners: Vec<_> = in_home.filter_map(|it| layout.environment.expand(it)).collect();
    if harness == Harness::Claude {
        owners.extend(layout.managed_settings());
    }
    let owner = Origin::new(Scope::User, source);
    let mut files: Vec<_> = owners.into_iter().map(|path| (path, owner.clone())).collect();

    // A worktree may have borrowed its main checkout's folders, and switches only narrow.
    let in_main = layout.levels.iter().filter_map(|level| layout.in_main(level));
    for level in layout.levels.iter().cloned().chain(in_main) {
        let origin = layout.repository_origin(&level);
        let names = harness.project_settings().iter();
        files.extend(names.map(|name| (level.join(name), origin.clone())));
    }
    files
}
