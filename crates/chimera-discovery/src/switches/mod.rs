//! Each harness's own settings, applied to that harness's files.
//!
//! The harness's module turns each settings file into [`Rules`]. Every file is asked, and the
//! narrowest answer holds, so no file can switch back on what another has switched off.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod harness_settings;
mod limits;
mod narrowing;
mod opencode;
mod rules;
mod setting;
mod territory;

use std::collections::HashMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_frontmatter::Dialect;
use chimera_model::limits::SETTINGS_RULES;
use chimera_model::{Diagnostic, Harness, Host, Kind, Node, Origin, PerHarness, Plugin, ToolRule};

use self::harness_settings::HarnessSettings;
use self::limits::Limits;
use self::rules::{Author, Rules, SettingsFile};
use self::setting::Setting;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::findings::Findings;
use crate::catalog::place::Place;
use crate::catalog::switch::Effect;
use crate::files::document;
use crate::files::layout::Layout;

const HARNESSES: PerHarness<&dyn HarnessSettings> = PerHarness {
    claude: &claude::Claude,
    codex: &codex::Codex,
    gemini: &gemini::Gemini,
    opencode: &opencode::OpenCode,
    copilot: &copilot::Copilot,
    cursor: &cursor::Cursor,
};

/// The rules of all of one harness's settings files.
#[derive(Default)]
pub struct Switches {
    files: Vec<Rules>,
    /// The exceptions of all the files, which all the harness's agents share.
    exceptions: Arc<[ToolRule]>,
}

/// The switches that a ranking has needed.
///
/// A later ranking that is given it reads no settings again.
#[derive(Default)]
pub(crate) struct KnownSwitches(HashMap<Harness, Switches>);

impl Switches {
    /// Reads the settings of `harness`, and adds the files that were looked for to `consulted`.
    pub fn read(
        harness: Harness,
        layout: &Layout<'_>,
        diagnostics: &mut Vec<Diagnostic>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Switches {
        Switches::of(harness, documents(harness, layout, consulted), layout, diagnostics)
    }

    /// Reads only the settings that `harness` has in the nested folder `dir`.
    fn read_nested(
        harness: Harness,
        dir: &Utf8Path,
        layout: &Layout<'_>,
        diagnostics: &mut Vec<Diagnostic>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Switches {
        let files = territory::in_levels(harness, &[layout.project.join(dir)], layout);
        let documents = files.into_iter().map(|file| read_file(file, layout, consulted)).collect();
        Switches::of(harness, documents, layout, diagnostics)
    }

    fn of(
        harness: Harness,
        documents: Vec<Document>,
        layout: &Layout<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Switches {
        let format = *HARNESSES.get(harness);
        let (mut all, mut room) = (Vec::new(), SETTINGS_RULES);
        for (file, author, document) in documents {
            let mut rules = Rules::new(harness, file, author);
            match document {
                Ok(document) => format.read(&Setting::root(&document), layout, &mut rules),
                Err(cause) => rules.unreadable(format.kinds(author), &cause),
            }
            // Each agent is held to every rule, so their number is bounded.
            if rules.limits.len() > room {
                rules.limits = Limits::default();
                let cause = format!("the settings have over {SETTINGS_RULES} rules on tools");
                rules.unreadable(&[Kind::Agent], &cause);
            }
            room -= rules.limits.len();
            diagnostics.append(&mut rules.diagnostics);
            all.push(rules);
        }
        all.retain(|rules| !rules.is_empty());
        let exceptions = all.iter().flat_map(|rules| rules.limits.exceptions.clone()).collect();
        Switches { files: all, exceptions }
    }

    /// The first file and key that switch `candidate` off, in words.
    pub fn switching_off(&self, candidate: &Candidate) -> Option<String> {
        let mut switches = self.files.iter().filter_map(|rules| rules.switch_for(candidate));
        switches.find(|switch| switch.effect == Effect::Off).map(|switch| switch.reason)
    }
}

fn settings_files(
    harness: Harness,
    layout: &Layout<'_>,
    consulted: &mut Vec<Utf8PathBuf>,
) -> Vec<SettingsFile> {
    let more_files = HARNESSES.get(harness).more_files(layout, consulted);
    [territory::settings_files(harness, layout), more_files].concat()
}

/// Each of the settings files that `harness` may have, with the origin that says whose it is.
pub(crate) fn files_of(
    harness: Harness,
    layout: &Layout<'_>,
    consulted: &mut Vec<Utf8PathBuf>,
) -> Vec<(Utf8PathBuf, Origin)> {
    let files = settings_files(harness, layout, consulted).into_iter();
    files.map(|(path, author)| (path.clone(), author.origin_of(&path, layout))).collect()
}

/// A settings file, who can write it, and what it holds or why it cannot be read.
type Document = (Utf8PathBuf, Author, Result<Node, String>);

/// Where each of the settings of `harness` is, and what it holds or why it cannot be read.
pub fn settings_of(
    harness: Harness,
    layout: &Layout<'_>,
) -> impl Iterator<Item = (Utf8PathBuf, Result<Node, String>)> {
    documents(harness, layout, &mut Vec::new()).into_iter().map(|(path, _, held)| (path, held))
}

fn documents(
    harness: Harness,
    layout: &Layout<'_>,
    consulted: &mut Vec<Utf8PathBuf>,
) -> Vec<Document> {
    let mut documents = Vec::new();
    for (name, json) in HARNESSES.get(harness).variables(layout.environment) {
        documents.push((name.into(), Author::Owner, document::parse(&json, name.into())));
    }
    let files = settings_files(harness, layout, consulted).into_iter();
    documents.extend(files.map(|file| read_file(file, layout, consulted)));
    documents
}

fn read_file(
    (path, author): SettingsFile,
    layout: &Layout<'_>,
    consulted: &mut Vec<Utf8PathBuf>,
) -> Document {
    let document = document::read(layout.fs, &path, &author.origin_of(&path, layout), consulted);
    (path, author, document)
}

impl std::fmt::Debug for Switches {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.files.iter().map(|rules| &rules.file)).finish()
    }
}

/// Narrows each candidate as the harnesses that govern it do. Aliases must be known by now.
///
/// The switches of `client` govern every place. Those in a nested folder govern only what is in and
/// below that folder.
pub(crate) fn apply(
    layout: &Layout<'_>,
    settings: &Settings,
    client: Option<Harness>,
    known: &mut KnownSwitches,
    findings: &mut Findings,
) {
    let Findings { places, candidates, diagnostics, consulted, .. } = findings;
    let winners = winners(candidates, layout.host);
    for &harness in Harness::ALL {
        let is_in_folders = territory::of(harness, layout, settings, places);
        let is_its_own = |place: &Place| {
            is_in_folders(place)
                || place.origin.plugin().and_then(Plugin::installer) == Some(harness)
        };
        let own: Vec<bool> = places.iter().map(is_its_own).collect();

        let is_governed = |candidate: &Candidate| {
            (own[candidate.place] || client == Some(harness))
                && !matches!(candidate.outcome, Outcome::Skipped(_))
        };
        let governed: Vec<usize> =
            (0..candidates.len()).filter(|&way| is_governed(&candidates[way])).collect();
        if governed.is_empty() {
            continue;
        }
        let switches = known
            .0
            .entry(harness)
            .or_insert_with(|| Switches::read(harness, layout, diagnostics, consulted));
        let mut nested = HashMap::<Utf8PathBuf, Switches>::new();
        for way in governed {
            let file = winners.get(&way).copied().unwrap_or(way);
            let is_own = own[candidates[way].place];
            let dir = candidates[file].origin().nested_in().unwrap_or("".into()).to_owned();
            let folders = dir.ancestors().filter(|dir| *dir != "");
            for dir in folders.clone() {
                nested.entry(dir.to_owned()).or_insert_with(|| {
                    Switches::read_nested(harness, dir, layout, diagnostics, consulted)
                });
            }
            let all = [&*switches].into_iter().chain(folders.map(|dir| &nested[dir]));
            for Switches { files, exceptions } in all {
                for rules in files {
                    let namesakes =
                        || rules.switch_on_namesake(&candidates[way]).filter(|_| !is_own);
                    if let Some(switch) = rules.switch_for(&candidates[way]).or_else(namesakes) {
                        candidates[file].restrict(switch);
                    }
                }
                if is_own {
                    diagnostics.extend(narrowing::apply(files, exceptions, &mut candidates[file]));
                }
            }
        }
    }
    apply_plugins_own(layout, findings);
}

/// Narrows each plugin's agents as the plugin itself asks, in the file that their dialect has for that.
fn apply_plugins_own(layout: &Layout<'_>, findings: &mut Findings) {
    let Findings { places, candidates, diagnostics, consulted, .. } = findings;
    let mut known = HashMap::<Utf8PathBuf, Switches>::new();
    for candidate in candidates {
        let place = &places[candidate.place];
        let harness = place.dialect().and_then(Dialect::harness);
        let Some((harness, plugin)) = harness.zip(place.origin.plugin()) else { continue };
        let Some(file) = HARNESSES.get(harness).plugin_file() else { continue };
        let switches = known.entry(plugin.dir().join(file)).or_insert_with_key(|path| {
            let document = read_file((path.clone(), Author::Plugin), layout, consulted);
            Switches::of(harness, vec![document], layout, diagnostics)
        });
        for rules in &switches.files {
            if let Some(switch) = rules.switch_for(candidate) {
                candidate.restrict(switch);
            }
        }
        diagnostics.extend(narrowing::apply(&switches.files, &switches.exceptions, candidate));
    }
}

/// For each further way to a file, the way that won, which takes the switches of both.
///
/// A file that the owner has linked into the host's own folder is the host's, and is spared.
fn winners(candidates: &[Candidate], host: &Host) -> HashMap<usize, usize> {
    let mut aliases = HashMap::<&Origin, Vec<usize>>::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if let Outcome::SameFile(first) = &candidate.outcome
            && *first.source() != host.source()
        {
            aliases.entry(first).or_default().push(index);
        }
    }
    let mut winners = HashMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if aliases.is_empty() {
            break;
        }
        let ways = aliases.remove(candidate.origin()).unwrap_or_default();
        winners.extend(ways.into_iter().map(|way| (way, index)));
    }
    winners
}
