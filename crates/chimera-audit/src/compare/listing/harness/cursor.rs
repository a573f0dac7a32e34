//! Cursor, which cannot be run here and documents no format. Its skills are only counted.

use chimera_model::{Paths, Plugin};

use crate::compare::listing::list::{Line, List};
use crate::compare::listing::lister::{Lister, Target};
use crate::compare::listing::offers::Offer;
use crate::compare::listing::settings_file::SettingsFile;
use crate::compare::listing::setup::Setup;
use crate::compare::listing::step::Step;

pub(super) struct Cursor;

impl Lister for Cursor {
    fn command_dirs(&self) -> Option<Paths> {
        None
    }

    fn list<'a>(&self, offers: &'a [Offer], _: &Setup<'_>) -> List<'a> {
        let shown = offers.iter().filter(|offer| offer.is_for_the_model());
        let lines = shown.map(|offer| Line::of(offer, 0)).collect();
        List { lines, ..List::default() }
    }

    fn remove_skill(&self, _: &Target<'_>, _: &SettingsFile) -> Option<Step> {
        None
    }

    fn remove_plugin(&self, _: &Plugin, _: &SettingsFile) -> Option<Step> {
        None
    }
}
