//! What a folder holds, by its place and its name.

use camino::Utf8Path;
use chimera_discovery::steps::{FileFormat, Layout, Part};
use chimera_frontmatter::Dialect;
use chimera_model::{Harness, Kind, Row};

const TEST_FOLDERS: [&str; 6] =
    ["test", "tests", "__tests__", "fixtures", "__fixtures__", "testdata"];

/// The format of `dir`, if a harness or the host keeps its agents or commands there.
pub(crate) fn harness_folder(dir: &Utf8Path, layout: &Layout<'_>) -> Option<FileFormat> {
    let Layout { host, environment, .. } = layout;
    let name = dir.file_name()?;
    let is_here = |own: &str| {
        own.ends_with(name)
            && (dir.ends_with(own.trim_start_matches("~/"))
                || environment.expand(own).is_some_and(|own| own == dir))
    };
    let of = |harness: &Harness| {
        let agents = [harness.project_dirs(Kind::Agent), harness.user_dirs(Kind::Agent)];
        if agents.into_iter().flatten().any(|own| is_here(own)) {
            return Some(FileFormat::Agents(Dialect::of(*harness)));
        }
        Row::of(*harness).command_dirs().any(is_here).then_some(FileFormat::Commands(*harness))
    };
    Harness::ALL.iter().find_map(of).or_else(|| {
        let parent = dir.parent().filter(|_| name == "agents")?;
        let is_hosts = parent.ends_with(host.folder())
            || environment.host_dir(host).is_some_and(|own| own == parent);
        is_hosts.then(|| FileFormat::Agents(Dialect::native()))
    })
}

/// What any other folder is named for.
pub(super) fn named_for(dir: &Utf8Path) -> Option<Part> {
    match dir.file_name()? {
        "agents" => Some(Part::Agents),
        "commands" => Some(Part::Commands),
        _ => None,
    }
}

pub(super) fn is_named_for_tests(dir: &Utf8Path) -> bool {
    dir.file_name().is_some_and(|name| TEST_FOLDERS.contains(&name))
}

pub(super) fn is_hidden(dir: &Utf8Path) -> bool {
    dir.file_name().is_some_and(|name| name.starts_with('.'))
}
