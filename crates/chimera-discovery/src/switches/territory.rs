//! Which places a harness's switches govern, and which files hold those switches.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Key, Layer, Settings};
use chimera_model::{Harness, Kind, Row, Scope};

use super::rules::{Author, SettingsFile};
use crate::catalog::place::Place;
use crate::files::layout::Layout;

/// The folder that several harnesses share, in a project and in the home.
const SHARED: &str = ".agents";

/// A harness's folder, such as `.claude`, as a project and the home spell it.
struct HarnessFolder {
    name: &'static str,
    in_home: Option<Utf8PathBuf>,
}

impl HarnessFolder {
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

/// Whether the harness reads a place as one of its folders. This touches no file.
pub(super) fn of(
    harness: Harness,
    layout: &Layout<'_>,
    settings: &Settings,
    places: &[Place],
) -> impl Fn(&Place) -> bool {
    let expand = |path: &str| layout.environment.expand(path);
    let row = Row::of(harness);
    let own = HarnessFolder { name: row.project_folder, in_home: expand(row.user_folder) };
    // OpenCode reads `~/.opencode` too, which is also the folder of a host of that name.
    let also_own = HarnessFolder { in_home: expand(&format!("~/{}", own.name)), ..own };
    let shared = HarnessFolder { name: SHARED, in_home: expand(&format!("~/{SHARED}")) };
    // The owner may have named the harness in a list that could not be read.
    let may_be_named = settings.layers(&Key::SkillHarnesses) == [Layer::Fallback];
    let shares = row.skills.project.iter().any(|dir| dir.starts_with(SHARED))
        && (Harness::DEFAULT_FOR_SKILLS.contains(&harness)
            || may_be_named
            || places.iter().any(|place| place.kind() == Kind::Skill && own.holds(place)));
    let is_its_settings = move |place: &Place| {
        let site = place.format.zip(place.dir());
        harness == Harness::OpenCode && site.is_some_and(|(format, path)| format.is_inline_at(path))
    };
    move |place| {
        own.holds(place)
            || also_own.holds(place)
            || is_its_settings(place)
            || (shares && shared.holds(place))
    }
}

/// The files in the home and the project that may hold switches.
pub(super) fn settings_files(harness: Harness, layout: &Layout<'_>) -> Vec<SettingsFile> {
    let in_home = Row::of(harness).settings.user.iter();
    let in_home =
        in_home.filter_map(|path| Some((layout.environment.expand(path)?, Author::Owner)));
    in_home.chain(in_levels(harness, &layout.levels, layout)).collect()
}

/// The files in some folders of the repository that may hold switches.
pub(super) fn in_levels(
    harness: Harness,
    levels: &[Utf8PathBuf],
    layout: &Layout<'_>,
) -> Vec<SettingsFile> {
    let mut files = Vec::new();
    // A worktree may have borrowed its main checkout's folders, and switches only narrow.
    let in_main = levels.iter().filter_map(|level| layout.in_main(level));
    for level in levels.iter().cloned().chain(in_main) {
        let names = Row::of(harness).settings.project.iter();
        files.extend(names.map(|name| (level.join(name), Author::Repository)));
    }
    files
}

/// The file that the variable `name` gives the path of, with `below` added to it.
pub(super) fn named_by(name: &str, below: &[&str], layout: &Layout<'_>) -> Option<SettingsFile> {
    let written = layout.environment.variable(name)?;
    let mut path = layout.project.join(layout.environment.expand(written)?);
    path.extend(below);
    let is_owners = layout.scope_of(written.into()).is_trusted();
    Some((path, if is_owners { Author::Owner } else { Author::Repository }))
}

/// The files called `names` among an administrator's settings for `harness`.
pub(super) fn managed(harness: Harness, names: &[&str], layout: &Layout<'_>) -> Vec<SettingsFile> {
    let Some(dir) = layout.environment.managed_dir(harness) else { return Vec::new() };
    names.iter().map(|name| (dir.join(name), Author::Administrator)).collect()
}
