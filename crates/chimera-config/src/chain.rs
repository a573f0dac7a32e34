//! Settings on their way up the layers, and what becomes of one that cannot be read.

use chimera_fs::Decoded;
use chimera_model::{Code, Conventions, Diagnostic, Host};

use crate::env_file::EnvFile;
use crate::misplaced::Meant;
use crate::value::{NOT_UTF8, from_file, readable_items};
use crate::{Environment, InvalidSetting, Key, Layer, Settings, all_sources, slips};

pub(crate) struct Chain {
    pub(crate) settings: Settings,
    pub(crate) conventions: &'static Conventions,
    /// Whether some layer's `policy.deny` could not be read.
    pub(crate) denials_lost: bool,
}

impl Chain {
    /// Reports `problem`, which leaves the owner's wishes unknown, and narrows the policy and scans.
    ///
    /// Review and the `disabled` lists would hide the host's own definitions too, so the caller
    /// narrows those only if they may be what was lost.
    pub(crate) fn give_up(&mut self, problem: Diagnostic) {
        self.settings.diagnostics.push(problem);
        let sources = all_sources().into_iter().map(|(key, _)| key);
        let policy = Key::fixed().filter(|key| key.path()[0] == "policy" && *key != Key::Review);
        for key in policy.chain(sources) {
            self.narrow(&key);
        }
    }

    /// Like [`give_up`](Self::give_up), when nothing at all is known of a file of settings.
    pub(crate) fn lose_file(&mut self, problem: Diagnostic) {
        let remedy = problem.remedy().filter(|_| problem.code() != Code::ConfigUnreadable);
        let remedy = format!(
            "{}; until then scans are off, tools are read-only, and all is manual-only",
            remedy.unwrap_or("mend the file")
        );
        self.give_up(problem.with_remedy(remedy));
        for key in [Key::Review, Key::DisabledSkills, Key::DisabledAgents] {
            self.narrow(&key);
        }
    }

    pub(crate) fn narrow(&mut self, key: &Key) {
        self.denials_lost |= *key == Key::Deny;
        self.settings.narrow(key);
    }

    /// Takes a value that is out of its place only as far as it restricts, and says whether it does.
    ///
    /// If it cannot be read, its readable items apply and the setting is narrowed.
    pub(crate) fn restrict(
        &mut self,
        meant: &Meant<'_>,
        file: &Decoded<'_>,
        layer: &Layer,
    ) -> bool {
        let Meant { key, value, .. } = meant;
        if let Ok(value) = from_file(value, file)
            && let Ok(restricts) = self.settings.tighten(key, &value, layer.clone())
        {
            return restricts;
        }
        self.settings.tighten(key, &readable_items(value, file), layer.clone()).ok();
        self.narrow(key);
        true
    }

    /// Narrows each setting of the table `name`, which is not written as a table.
    pub(crate) fn lose_table(&mut self, name: &str) {
        for key in Key::fixed().filter(|key| key.path()[0] == name && *key != Key::Bundled) {
            self.narrow(&key);
        }
    }

    /// Narrows the setting that `place` got wrong, and says so.
    pub(crate) fn reject(&mut self, error: &InvalidSetting, place: &str) -> Diagnostic {
        let InvalidSetting { key, expected } = error;
        self.narrow(key);
        // The owner meant to leave tools out, and which ones is unknown.
        if *key == Key::Allow {
            self.settings.assign(key, &[].into(), Layer::Fallback).ok();
        }
        let outcome = match key {
            Key::Deny => "tools are read-only".to_owned(),
            Key::DisabledSkills | Key::DisabledAgents => {
                "the names in it that can be read are off, and all others are manual-only"
                    .to_owned()
            }
            _ => format!("it is {}", self.settings.value(key)),
        };
        let problem = format!("`{key}` cannot be read from {place}, so {outcome}");
        Diagnostic::new(Code::SettingInvalid, problem).with_remedy(expected)
    }

    /// Takes each setting's variable from the `.env`, and then from the environment.
    pub(crate) fn read_variables(
        &mut self,
        host: &Host,
        file: &EnvFile,
        environment: &Environment,
    ) {
        for key in Key::fixed() {
            let Some(name) = key.variable(host) else { continue };
            let in_file = match file.variable(&name) {
                None => Vec::new(),
                Some(Ok(value)) => {
                    self.read_variable(&key, value, Layer::EnvFile(file.path.clone()), &name)
                }
                Some(Err(remedy)) => {
                    let error = InvalidSetting { key: key.clone(), expected: remedy.into() };
                    vec![self.reject(&error, &name)]
                }
            };
            for problem in in_file {
                self.settings.diagnostics.push(file.locate(&name, problem));
            }
            if let Some(value) = environment.variable(&name) {
                let place = format!("{name}={value}");
                let problems = if environment.is_lossy(&name) {
                    let error = InvalidSetting { key, expected: NOT_UTF8.into() };
                    vec![self.reject_variable(&error, &place)]
                } else {
                    self.read_variable(&key, value, Layer::Variable(name), &place)
                };
                self.settings.diagnostics.extend(problems);
            }
        }
    }

    /// Takes a variable's value, and gives its problems. They call the variable `place`.
    fn read_variable(
        &mut self,
        key: &Key,
        value: &str,
        layer: Layer,
        place: &str,
    ) -> Vec<Diagnostic> {
        // To Chimera, an allowlist with no names is no allowlist.
        if *key == Key::Allow && value.trim_matches([' ', ',', '[', ']']).is_empty() {
            return Vec::new();
        }
        match self.settings.assign(key, &value.into(), layer) {
            Ok(()) => slips::in_tool_list(key, &value.into()),
            Err(error) => vec![self.reject_variable(&error, place)],
        }
    }

    fn reject_variable(&mut self, error: &InvalidSetting, place: &str) -> Diagnostic {
        match error.key {
            Key::ScanForeign | Key::ClaudeAgents => Diagnostic::new(
                Code::VariableIgnored,
                format!("{place} is neither on nor off, so it is ignored"),
            ),
            _ => self.reject(error, place),
        }
    }
}
