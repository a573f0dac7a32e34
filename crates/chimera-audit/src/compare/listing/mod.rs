//! What each harness's own list of skills costs in a request, and what it cuts.
//!
//! A comparison gives each harness its `offers`. Its module in `harness` turns those and the
//! owner's `setup` into the lines of a `list`, as the real program does, and `summary` adds them up.

mod harness;
mod list;
mod lister;
mod offers;
mod settings_file;
mod setup;
mod step;
mod summary;

use std::collections::BTreeMap;

use chimera_config::Settings;
use chimera_discovery::steps::Scanner;
use chimera_fs::parallel;
use chimera_model::Harness;

use self::harness::LISTERS;
pub use self::list::Cut;
pub(crate) use self::list::Rate;
use self::setup::Setup;
pub use self::step::{Spot, Step};
pub use self::summary::{ListedSkill, RepeatedSkill, SkillListing};
use super::folders::Folders;
use super::table::Table;
use super::verdicts::Verdicts;

/// The list of each harness of `folders`, whose skills `table` has judged.
pub(super) fn of_all(
    folders: &Folders,
    table: &Table,
    verdicts: &Verdicts<'_>,
    scanner: &Scanner<'_>,
    settings: &Settings,
) -> BTreeMap<Harness, SkillListing> {
    // Harnesses share commands, which are read only once if they take turns.
    let with_commands = Vec::from_iter(folders.routes.iter().map(|route| {
        let dirs = LISTERS.get(route.harness).command_dirs();
        (route, offers::commands(route, dirs, scanner, settings))
    }));
    let layout = scanner.layout();
    let listings = parallel::map_few(&with_commands, |(route, commands)| {
        let mut offers = offers::skills(route, folders, table, verdicts);
        offers.extend_from_slice(commands);
        let (harness, setup) = (route.harness, Setup::read(route.harness, layout));
        (harness, SkillListing::new(harness, LISTERS.get(harness).list(&offers, &setup), &setup))
    });
    listings.into_iter().collect()
}

/// What one more skill adds to the list of each harness whose format is known.
pub(super) fn rates(scanner: &Scanner<'_>) -> BTreeMap<Harness, Rate> {
    let rate = |&harness| {
        let setup = Setup::read(harness, scanner.layout());
        Some((harness, LISTERS.get(harness).list(&[], &setup).rate?))
    };
    Harness::ALL.iter().filter_map(rate).collect()
}
