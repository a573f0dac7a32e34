//! Gemini CLI's extensions, which are on unless a rule about the project's folder says otherwise.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Harness, Manifest, Node};
use regex_lite::Regex;

use super::reader::PluginReader;
use crate::catalog::idle::IdleCause;
use crate::files::document;
use crate::files::layout::Layout;
use crate::format::Part;
use crate::plan::plugins::contents::{Contents, field};
use crate::plan::plugins::enabled::flag;
use crate::plan::plugins::files::{LEFT_OUT, PluginFiles, folders_in, owners};
use crate::plan::plugins::install::{Install, State};
use crate::plan::plugins::moved;
use crate::site::Site;
use crate::switches;

const ALL_OFF: &str = "Gemini CLI's extensions are off";
const ENABLEMENT: &str = "extension-enablement.json";
/// Says where an extension came from. That address may hold a token, so it is never quoted.
const RECORD: &str = ".gemini-extension-install.json";
/// Each pattern is compiled, and a repository can write them.
const MOST_PATTERNS: usize = 200;

pub(super) struct Gemini;

impl PluginReader for Gemini {
    fn installed(
        &self,
        folder: &Utf8Path,
        layout: &Layout<'_>,
        files: &mut PluginFiles<'_>,
    ) -> Vec<Install> {
        let mut dirs = folders_in(folder, files);
        dirs.retain(|dir| dir.extension() != Some("lock"));
        // Of two skills with one name, Gemini CLI keeps the one that it reads last.
        let extensions = dirs.iter().rev().filter_map(|dir| extension(dir, layout, files));
        let extensions: Vec<(Install, Node)> = extensions.collect();
        if extensions.is_empty() {
            return Vec::new();
        }
        let enablement_file = folder.join(ENABLEMENT);
        let enablement = files.object(&enablement_file, &owners(), ALL_OFF);
        let (gates, enablement) = match (gates(layout, files), enablement) {
            (Ok(gates), Some(enablement)) => (gates, enablement),
            (gates, _) => {
                let state = State::in_doubt(gates.err().unwrap_or(IdleCause::Owner));
                let off = |(install, _)| Install { state: state.clone(), ..install };
                return extensions.into_iter().map(off).collect();
            }
        };

        let project = format!("/{}/", layout.project.as_str().replace('\\', "/").trim_matches('/'));
        let rules: HashMap<&str, &Node> = enablement.fields().collect();
        let installs = extensions.into_iter().map(|(install, record)| {
            let name = &install.name;
            let is_on = rules.get(&**name).map_or(Some(true), |rules| is_on(rules, &project));
            let is_on = is_on.or_else(|| {
                let cause = format!("`{name}` has no list of `overrides`");
                files.invalid(&enablement_file, &cause, "it is off")
            });
            let state = match gates.iter().find_map(|gate| gate.bars(&record)) {
                Some(barred) => barred,
                None if is_on == Some(true) => State::On,
                None => {
                    let why = format!("{enablement_file} switches `{name}` off in this folder");
                    State::Idle(IdleCause::Owner, why)
                }
            };
            Install { state, ..install }
        });
        installs.collect()
    }

    fn admit(&self, contents: &Contents, files: &mut PluginFiles<'_>) -> Option<()> {
        contents.require_manifest(files)?;
        let lacks = |key: &&str| contents.manifest()[*key].written().is_empty();
        let Some(key) = ["name", "version"].into_iter().find(lacks) else { return Some(()) };
        files.invalid(contents.manifest_or_folder(), &format!("it has no `{key}`"), LEFT_OUT)
    }

    fn sites(&self, contents: &Contents, part: Part, _: &mut PluginFiles<'_>) -> Vec<Site> {
        vec![contents.usual(part)]
    }
}

/// The extension that the folder `dir` holds or is linked to, and the record of where it came from.
fn extension(
    dir: &Utf8Path,
    layout: &Layout<'_>,
    files: &mut PluginFiles<'_>,
) -> Option<(Install, Node)> {
    let path = dir.join(RECORD);
    let record = match document::read(files.fs, &path, &owners(), &mut files.consulted) {
        Ok(record) => record,
        Err(cause) => return files.invalid(&path, &cause, LEFT_OUT),
    };
    let root = match record["source"].as_text().and_then(|source| moved::folder(source, layout)) {
        _ if record["type"].written() != "link" => dir.to_owned(),
        Some(source) => source,
        None => return files.invalid(&path, "it has no absolute `source`", LEFT_OUT),
    };
    // Its switch goes by the name in its manifest. Opening the extension reports any fault there.
    let manifest = files.peek(&root.join(Manifest::GEMINI.path), &owners());
    let name = manifest["name"].as_text().or(dir.file_name())?;
    Some((Install::new(name, root), record))
}

/// What the last of an extension's `overrides` that covers `project` says, unless they are mistyped.
fn is_on(rules: &Node, project: &str) -> Option<bool> {
    let mut is_on = true;
    for rule in rules["overrides"].as_list()? {
        let rule = rule.as_text()?;
        let folder = rule.strip_prefix('!').unwrap_or(rule);
        let covers = match folder.strip_suffix('*') {
            Some(above) => project.starts_with(above),
            None => project == folder,
        };
        if covers {
            is_on = !rule.starts_with('!');
        }
    }
    Some(is_on)
}

/// What one settings file says of where an extension may have come from.
struct Gate {
    file: Utf8PathBuf,
    cause: IdleCause,
    /// Absent if the file has no such list. A pattern that cannot be compiled allows nothing.
    allowed: Option<Vec<Regex>>,
    blocks_git: bool,
}

/// The gate of each settings file, or else whose file cannot be read.
fn gates(layout: &Layout<'_>, files: &mut PluginFiles<'_>) -> Result<Vec<Gate>, IdleCause> {
    let mut gates = Vec::new();
    for (file, origin) in switches::files_of(Harness::Gemini, layout, &mut files.consulted) {
        let settings = match document::read(files.fs, &file, &origin, &mut files.consulted) {
            Ok(settings) => settings,
            Err(cause) => {
                return files.invalid(&file, &cause, ALL_OFF).ok_or(IdleCause::by(&origin));
            }
        };
        let security = &settings["security"];
        let patterns = field(security, "allowedExtensions").map_or(&[][..], Node::items);
        let compiled = patterns.iter().take(MOST_PATTERNS);
        let compiled = compiled.filter_map(|pattern| Regex::new(pattern.as_text()?).ok());
        gates.push(Gate {
            file,
            cause: IdleCause::by(&origin),
            allowed: (!patterns.is_empty()).then(|| compiled.collect()),
            blocks_git: field(security, "blockGitExtensions")
                .is_some_and(|on| flag(on) != Some(false)),
        });
    }
    Ok(gates)
}

impl Gate {
    /// The state of the extension that has `record`, if this keeps it out.
    fn bars(&self, record: &Node) -> Option<State> {
        let source = record["source"].as_text();
        let is_remote = matches!(record["type"].written(), "git" | "github-release");
        let key = match &self.allowed {
            Some(patterns) => {
                let allows = |source| patterns.iter().any(|pattern| pattern.is_match(source));
                (!source.is_some_and(allows)).then_some("allowedExtensions")?
            }
            None => (self.blocks_git && is_remote).then_some("blockGitExtensions")?,
        };
        Some(State::Idle(self.cause, format!("`security.{key}` in {} keeps it out", self.file)))
    }
}
