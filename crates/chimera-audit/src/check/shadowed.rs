//! Whether a shadowed skill is a copy of the one that has its name, which a scan does not stop to ask.

use std::collections::{HashMap, HashSet};

use chimera_discovery::steps::Scanner;
use chimera_discovery::{Catalog, Outcome};
use chimera_model::{Code, Diagnostic};

use crate::compare::{Likeness, Versions};

/// Adds to each problem in `found` that is about a shadowed skill of `catalog` how the two compare.
pub(super) fn compare(found: &mut [Diagnostic], catalog: &Catalog, scanner: &Scanner<'_>) {
    let (mut losers, mut contested) = (HashMap::new(), HashSet::new());
    for candidate in catalog.candidates() {
        if let Outcome::Shadowed(winner) = candidate.outcome() {
            losers.insert(candidate.origin().path(), (candidate.origin(), winner));
            contested.insert(candidate.name());
        }
    }
    let bearers = catalog.candidates().iter().filter(|own| contested.contains(own.name()));
    let versions = Versions::among(scanner, bearers);
    for problem in found {
        if matches!(problem.code(), Code::Shadowed | Code::NameClash)
            && let Some((loser, winner)) = losers.get(&problem.path())
            && let Some(likeness) = versions.likeness(winner, loser)
        {
            let told =
                problem.clone().with_problem(format!("{}; that one {likeness}", problem.problem()));
            *problem = match likeness {
                Likeness::Copy => {
                    told.with_remedy("nothing is lost; keep it if a harness reads only this copy")
                }
                _ => told,
            };
        }
    }
}
