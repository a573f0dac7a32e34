use chimera_config::{Config, Key, SettingValue, Settings};
use chimera_discovery::Discovery;
use chimera_model::Review;

/// One project and its owner's settings, to check, compare or review.
#[derive(Clone, Copy, Debug)]
pub struct Audit<'a> {
    pub(crate) discovery: &'a Discovery,
    pub(crate) config: &'a Config,
}

impl<'a> Audit<'a> {
    /// Looks at the project of `discovery`. Each call reads the settings from `config` anew.
    pub fn new(discovery: &'a Discovery, config: &'a Config) -> Audit<'a> {
        Audit { discovery, config }
    }
}

/// `settings`, but under `review`.
pub(crate) fn with_review(settings: &Settings, review: Review) -> Settings {
    settings.clone().overriding([(Key::Review, review.as_str().into())])
}

/// `settings`, but with every agent read. `agents.max-files` bounds only what one owner loads.
pub(crate) fn with_all_agents(settings: &Settings) -> Settings {
    settings.clone().overriding([(Key::MaxAgentFiles, SettingValue::Number(u32::MAX.into()))])
}
