use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, Disk, FileSystem, is_too_dense};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Code, Diagnostic, Host, Location, Name};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::env_file::EnvFile;
use crate::key::{PLUGIN_TOOLS, TABLES, normalize};
use crate::value::{convert, is_garbled};
use crate::{Environment, InvalidSetting, Key, Layer, SettingValue, Settings, chimera, slips};

/// Locating a diagnostic takes a pass over the file, so their number is bounded.
const MOST_DIAGNOSTICS: usize = 50;

/// Where a host's settings come from.
#[derive(Clone, Debug)]
pub struct Config {
    host: Host,
    environment: Environment,
    given: Option<Settings>,
    known_harnesses: Option<Vec<Name>>,
    arguments: Vec<(Key, SettingValue)>,
    fs: Arc<dyn FileSystem>,
}

// A file system is only read, so a panic cannot leave it half changed.
impl UnwindSafe for Config {}
impl RefUnwindSafe for Config {}

impl Config {
    /// The chain of `host` in `environment`.
    pub fn new(host: Host, environment: Environment) -> Config {
        Config {
            host,
            environment,
            given: None,
            known_harnesses: None,
            arguments: Vec::new(),
            fs: Disk::shared(),
        }
    }

    /// Reads `config.toml` through `fs`. Changes are still written to the real disk.
    #[must_use]
    pub fn with_file_system(self, fs: Arc<dyn FileSystem>) -> Config {
        Config { fs, ..self }
    }

    /// Uses `settings` in place of the defaults, the file and the variables.
    #[must_use]
    pub fn with_settings(mut self, settings: Settings) -> Config {
        self.given = Some(settings);
        self
    }

    /// Makes `agents.harnesses` accept only these names. This layer knows of no harness itself.
    #[must_use]
    pub fn with_known_harnesses<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Config {
        self.known_harnesses = Some(names.into_iter().map(Name::from).collect());
        self
    }

    pub(crate) fn defaults(&self) -> Settings {
        let mut settings = Settings::new(&self.host);
        settings.known_harnesses.clone_from(&self.known_harnesses);
        settings
    }

    /// Adds an explicit argument, which outranks the file and the variables.
    #[must_use]
    pub fn with_argument(mut self, key: Key, value: impl Into<SettingValue>) -> Config {
        self.arguments.push((key, value.into()));
        self
    }

    /// The host.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The owner's home and variables.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Where `config.toml` is, or would be. There is none without a home, or with given settings.
    pub fn path(&self) -> Option<Utf8PathBuf> {
        Some(
            self.environment
                .host_dir(&self.host)
                .filter(|_| self.given.is_none())?
                .join(self.host.config_file()),
        )
    }

    /// Reads the chain. This blocks on one or two small files.
    pub fn load(&self) -> Settings {
        let _span = tracing::debug_span!("settings").entered();
        let settings = self.given.clone().unwrap_or_else(|| self.defaults());
        let is_chimeras = self.host.is_chimera() && self.given.is_none();
        let mut chain = Chain { settings, is_chimeras, denials_lost: false };
        chain.settings.file = self.path();
        chain.settings.env_file = chimera::env_path(&self.environment).filter(|_| is_chimeras);
        let env_path = chain.settings.env_file().filter(|path| !self.fs.is_missing(path));
        let env_file = env_path.map(|path| EnvFile::read(&*self.fs, path, &chimera::variables()));
        let (env_file, env_problem) = match env_file.transpose() {
            Ok(env_file) => (env_file.unwrap_or_default(), None),
            Err(problem) => (EnvFile::default(), Some(problem)),
        };
        if is_chimeras {
            match chimera::data_dir(&self.environment, &env_file) {
                Ok(dir) => chain.settings.data_dir = dir,
                Err(warning) => chain.settings.diagnostics.push(warning),
            }
        }
        if let Some(path) = self.path().filter(|path| !self.fs.is_missing(path)) {
            tracing::debug!(?path, "reading the config file");
            chain.read_file(&*self.fs, &path);
        }
        if let Some(problem) = env_problem {
            chain.settings.diagnostics.push(problem);
            chain.narrow_all(None);
        }
        chain.settings.diagnostics.extend(self.environment.unusable_moves());
        for diagnostic in self.environment.unusable_homes(&self.host) {
            chain.settings.diagnostics.push(diagnostic);
            // Settings that the host gave depend on no folder, so none of them was lost.
            if self.given.is_none() {
                chain.narrow_all(None);
            }
        }
        for key in Key::fixed().filter(|_| self.given.is_none()) {
            let Some(name) = key.variable(&self.host) else { continue };
            let mut problems = chain.read_env_file(&key, &name, &env_file);
            if let Some(value) = self.environment.variable(&name) {
                let place = format!("{name}={value}");
                problems.extend(chain.read_variable(&key, value, Layer::Variable(name), &place));
            }
            chain.settings.diagnostics.extend(problems);
        }
        for (key, value) in &self.arguments {
            if let Err(error) = chain.settings.assign(key, value, Layer::Argument) {
                let diagnostic = chain.reject(&error, "an argument");
                chain.settings.diagnostics.push(diagnostic);
            }
        }
        // Denials add up, so no later layer can make up for ones that were lost.
        if chain.denials_lost {
            chain.settings.narrow(&Key::Reach);
        }
        if is_chimeras {
            let found =
                chimera::differences(&*self.fs, &self.environment, &env_file, &chain.settings);
            chain.settings.diagnostics.extend(found);
        }
        chain.settings
    }
}

/// Settings on their way up the layers.
struct Chain {
    settings: Settings,
    /// Whether Chimera's own files and variables count.
    is_chimeras: bool,
    denials_lost: bool,
}

impl Chain {
    /// Narrows the policy and switches the optional scans off, since the owner's wishes are unknown.
    ///
    /// Review would hide a project's every definition, so `text` that never speaks of it is spared.
    fn narrow_all(&mut self, text: Option<&str>) {
        let may_want_review = text.is_none_or(|text| text.to_lowercase().contains("review"));
        let optional = [
            Key::ScanForeign,
            Key::SkillHarnesses,
            Key::ScanCommands,
            Key::ScanProject,
            Key::ScanPlugins,
            Key::ClaudeAgents,
        ];
        let policy = Key::fixed().filter(|key| key.path()[0] == "policy");
        let policy = policy.filter(|key| *key != Key::Review || may_want_review);
        policy.chain(optional).for_each(|key| self.narrow(&key));
    }

    fn narrow(&mut self, key: &Key) {
        self.denials_lost |= *key == Key::Deny;
        self.settings.narrow(key);
    }

    fn reject(
        &mut self,
        InvalidSetting { key, expected }: &InvalidSetting,
        place: &str,
    ) -> Diagnostic {
        self.narrow(key);
        // The owner meant to leave tools out, and which ones is unknown.
        if *key == Key::Allow {
            self.settings.assign(key, &[].into(), Layer::Fallback).ok();
        }
        let outcome = match key {
            Key::Deny => "tools are read-only".to_owned(),
            Key::DisabledSkills | Key::DisabledAgents => {
                "only the names in it that can be read are switched off".to_owned()
            }
            _ => format!("it is {}", self.settings.value(key)),
        };
        Diagnostic::new(
            Code::SettingInvalid,
            format!("`{key}` cannot be read from {place}, so {outcome}"),
        )
        .with_remedy(expected)
    }

    fn read_env_file(&mut self, key: &Key, name: &str, file: &EnvFile) -> Vec<Diagnostic> {
        let problems =
            match file.variable(name) {
                None => Vec::new(),
                Some(Ok(value)) => {
                    self.read_variable(key, value, Layer::EnvFile(file.path.clone()), name)
                }
                Some(Err(remedy)) => {
                    vec![self.reject(
                        &InvalidSetting { key: key.clone(), expected: remedy.into() },
                        name,
                    )]
                }
            };
        problems.into_iter().map(|problem| file.locate(name, problem)).collect()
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
        let Err(error) = self.settings.assign(key, &value.into(), layer) else {
            return slips::in_tool_list(key, &value.into());
        };
        vec![match key {
            Key::ScanForeign | Key::ClaudeAgents => Diagnostic::new(
                Code::VariableIgnored,
                format!("{place} is neither on nor off, so it is ignored"),
            ),
            _ => self.reject(&error, place),
        }]
    }

    fn read_file(&mut self, fs: &dyn FileSystem, path: &Utf8Path) {
        let bytes = read(fs, path);
        let decoded = bytes.as_ref().map(|bytes| Decoded::new(bytes));
        let text = decoded.as_ref().map(Decoded::as_str).map_err(|&problem| problem.clone());
        if let Err(problem) = text.clone().and_then(|text| self.read_text(text, path)) {
            self.settings.diagnostics.push(problem);
            self.narrow_all(text.ok());
        }
    }

    fn read_text(&mut self, text: &str, path: &Utf8Path) -> Result<(), Diagnostic> {
        let document = parse(text, path)?;
        let mut reader = FileReader { chain: self, path, text, seen: BTreeMap::new() };
        for (written, table) in &document {
            let name = normalize(written.get_ref());
            if TABLES.contains(&name.as_str()) {
                reader.table(&name, table);
            } else if reader.chain.is_chimeras
                && let Some(warning) =
                    chimera::storage_root(&name, table.get_ref(), &reader.chain.settings)
            {
                reader.report(written.span(), warning);
            } else {
                reader.review(written.span(), || slips::outside_tables(&name, table.get_ref()));
            }
        }
        Ok(())
    }
}

/// Reads the bytes of a config file.
pub(crate) fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Result<Vec<u8>, Diagnostic> {
    fs.read(path, SETTINGS_BYTES)
        .map_err(|cause| Diagnostic::new(Code::ConfigUnreadable, cause.problem()).with_path(path))
}

/// Parses the text of a config file.
pub(crate) fn parse<'a>(text: &'a str, path: &Utf8Path) -> Result<DeTable<'a>, Diagnostic> {
    if is_too_dense(text) {
        return Err(Diagnostic::new(
            Code::ConfigUnreadable,
            "it holds too many values to parse safely",
        )
        .with_path(path));
    }
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| {
        Diagnostic::new(
            Code::ConfigUnreadable,
            format!("it is not valid TOML: {}", error.message()),
        )
        .with_path(path)
        .with_location(Location::new(text, error.span().unwrap_or_default()))
    })
}

struct FileReader<'a> {
    chain: &'a mut Chain,
    path: &'a Utf8Path,
    text: &'a str,
    /// A key can be spelled in two ways, which TOML does not see as a duplicate.
    seen: BTreeMap<Key, SettingValue>,
}

impl FileReader<'_> {
    fn report(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        let diagnostics = &mut self.chain.settings.diagnostics;
        if diagnostics.len() < MOST_DIAGNOSTICS {
            diagnostics.push(
                diagnostic.with_path(self.path).with_location(Location::new(self.text, span)),
            );
        }
    }

    fn review<I>(&mut self, span: Range<usize>, find_slips: impl FnOnce() -> I)
    where
        I: IntoIterator<Item = Diagnostic>,
    {
        if self.text.len() <= slips::LARGEST_FILE {
            find_slips().into_iter().for_each(|slip| self.report(span.clone(), slip));
        }
    }

    fn table(&mut self, name: &str, value: &Spanned<DeValue<'_>>) {
        let Some(table) = value.get_ref().as_table() else {
            let lost = Key::fixed().filter(|key| key.path()[0] == name && *key != Key::Bundled);
            lost.for_each(|key| self.chain.narrow(&key));
            let mut problem =
                format!("`{name}` is not a table, so its settings are at their narrowest");
            if matches!(name, "skills" | "agents") {
                problem += ", but no name in it is switched off";
            }
            let remedy = format!("write its keys under a `[{name}]` line");
            return self.report(
                value.span(),
                Diagnostic::new(Code::SettingInvalid, problem).with_remedy(remedy),
            );
        };
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(leaf, _)| leaf.span().start);
        for (leaf, value) in entries {
            let written = format!("{name}.{}", leaf.get_ref());
            match written.parse() {
                Ok(key) => self.setting(key, value),
                Err(_) if name == "agents" && normalize(leaf.get_ref()) == PLUGIN_TOOLS => {
                    self.table(&normalize(&written), value);
                }
                Err(unknown) => {
                    let mut diagnostic = Diagnostic::new(
                        Code::SettingUnknown,
                        format!("`{written}` is not a setting"),
                    );
                    if let Some(key) = unknown.nearest {
                        diagnostic = diagnostic.with_remedy(format!("did you mean `{key}`?"));
                    }
                    self.report(leaf.span(), diagnostic);
                }
            }
        }
    }

    fn setting(&mut self, key: Key, written: &Spanned<DeValue<'_>>) {
        let mut value = convert(written.get_ref());
        self.review(written.span(), || slips::in_tool_list(&key, &value));
        let earlier = self.seen.get(&key);
        // Lists of what is off add up; any other two values conflict.
        let adds_up = matches!(key, Key::DisabledSkills | Key::DisabledAgents | Key::Deny);
        if let (true, Some(Ok(old)), Ok(new)) =
            (adds_up, earlier.map(SettingValue::list), value.list())
        {
            value = SettingValue::List([old, new].concat());
        }
        let conflicts = !adds_up && earlier.is_some_and(|earlier| *earlier != value);
        self.seen.insert(key.clone(), value.clone());
        let result = if conflicts {
            Err(InvalidSetting {
                key,
                expected: "it is written twice; keep one spelling".to_owned(),
            })
        } else {
            self.chain.settings.assign(&key, &value, Layer::File(self.path.to_owned()))
        };
        if let Err(error) = result {
            // One bad item must not switch the other names back on.
            if let (Key::DisabledSkills | Key::DisabledAgents | Key::Deny, Some(items)) =
                (&error.key, written.get_ref().as_array())
            {
                let readable = items.iter().filter_map(|item| item.get_ref().as_str());
                let readable = readable.filter(|item| !is_garbled(item)).collect();
                self.chain.settings.assign(&error.key, &readable, Layer::Fallback).ok();
            }
            let diagnostic = self.chain.reject(&error, "this value");
            self.report(written.span(), diagnostic);
        }
    }
}
