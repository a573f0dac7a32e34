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
    let listings = folders.routes.iter().map(|route| {
        let (harness, lister) = (route.harness, *LISTERS.get(route.harness));
        let mut offers = offers::skills(route, folders, table, verdicts);
        offers.extend(offers::commands(route, lister.command_dirs(), scanner, settings));
        let setup = Setup::read(harness, scanner.layout());
        (harness, SkillListing::new(harness, lister.list(&offers, &setup), &setup))
    });
    listings.collect()
}

/// What one more skill adds to the list of each harness whose format is known.
pub(super) fn rates(scanner: &Scanner<'_>) -> BTreeMap<Harness, Rate> {
    let rate = |&harness| {
        let setup = Setup::read(harness, scanner.layout());
        Some((harness, LISTERS.get(harness).list(&[], &setup).rate?))
    };
    Harness::ALL.iter().filter_map(rate).collect()
}
