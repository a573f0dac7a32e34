//! Chimera's deployment policy, whose denials add to the owner's.

use std::collections::BTreeMap;

use camino::Utf8Path;
use chimera_fs::{Decoded, FileSystem};
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Code, Diagnostic};
use serde::Deserialize;

use crate::chain::Chain;
use crate::{Key, Layer};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Policy {
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    action: Action,
    resource: String,
    effect: Effect,
}

#[derive(Deserialize, PartialEq)]
enum Action {
    #[serde(rename = "tool.use")]
    Tool,
    #[serde(rename = "integration.use")]
    Integration,
    #[serde(rename = "provider.use")]
    Provider,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Effect {
    Allow,
    Deny,
}

pub(crate) fn read(chain: &mut Chain, fs: &dyn FileSystem, path: &Utf8Path) {
    let policy = match parse(fs, path) {
        Ok(policy) => policy,
        Err(problem) => return chain.lose_file(problem.with_path(path)),
    };
    let denials = policy.rules.iter().filter(|rule| rule.effect == Effect::Deny);
    let mut lists = BTreeMap::<Key, Vec<String>>::new();
    for (key, entry) in denials.flat_map(Rule::entries) {
        lists.entry(key).or_default().push(entry);
    }
    for (key, entries) in lists {
        // A denial of tools takes a wildcard only for all of them, or for a server's.
        let is_lost = |entry: &String| {
            key == Key::Deny && entry.contains('*') && entry != "*" && !entry.starts_with("mcp__")
        };
        let (lost, kept): (Vec<String>, Vec<String>) = entries.into_iter().partition(is_lost);
        let applied = chain.settings.tighten(&key, &kept.into(), Layer::File(path.to_owned()));
        if applied.is_err() || !lost.is_empty() {
            chain.narrow(&key);
            let problem = "a denial of tools cannot be applied, so tools are read-only";
            let error = Diagnostic::new(Code::SettingInvalid, problem);
            chain
                .settings
                .diagnostics
                .push(error.with_remedy("name each tool, with no pattern").with_path(path));
        }
    }
    if policy
        .rules
        .iter()
        .any(|rule| rule.effect == Effect::Allow || rule.action == Action::Provider)
    {
        let problem =
            "an `allow` undoes no denial here, and rules for providers are left to the host";
        let warning = Diagnostic::new(Code::ChimeraDiffers, problem);
        chain
            .settings
            .diagnostics
            .push(warning.with_remedy("deny each name by itself").with_path(path));
    }
}

fn parse(fs: &dyn FileSystem, path: &Utf8Path) -> Result<Policy, Diagnostic> {
    let bytes = fs.read(path, FILE_BYTES)?;
    serde_json::from_str(Decoded::new(&bytes).as_str()).map_err(|error| {
        Diagnostic::new(Code::ConfigUnreadable, format!("it is not a valid policy: {error}"))
    })
}

impl Rule {
    /// The entries of our own lists that deny as much.
    fn entries(&self) -> Vec<(Key, String)> {
        // Our patterns have only `*`, which covers all that another wildcard could.
        let resource = match self.resource.split_once(['?', '[']) {
            Some((start, _)) => format!("{start}*"),
            None => self.resource.clone(),
        };
        let name_of = |kind: &str| {
            let fits_all =
                resource.split_once('*').is_some_and(|(start, _)| kind.starts_with(start));
            resource.strip_prefix(kind).or(fits_all.then_some("*"))
        };
        match self.action {
            Action::Tool => vec![(Key::Deny, resource.clone())],
            Action::Provider => Vec::new(),
            Action::Integration => [
                name_of("mcp:").map(|server| (Key::Deny, format!("mcp__{server}"))),
                name_of("skill:").map(|skill| (Key::DisabledSkills, skill.to_owned())),
                name_of("plugin:").map(|plugin| (Key::DisabledSkills, format!("{plugin}:*"))),
                name_of("plugin:").map(|plugin| (Key::DisabledAgents, format!("{plugin}:*"))),
            ]
            .into_iter()
            .flatten()
            .collect(),
        }
    }
}
