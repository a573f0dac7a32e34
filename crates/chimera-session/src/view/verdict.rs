use chimera_config::Settings;
use chimera_model::Diagnostic;
use chimera_policy::Decision;
use serde::{Serialize, Serializer};

/// The decision on one call: `authorize` and `agents authorize`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether to run the call.
    #[serde(serialize_with = "decision_word")]
    pub decision: Decision,
    /// Why, even for a call that is allowed.
    pub reason: String,
    /// The problems of the settings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Verdict {
    /// The view of `decision`, which was made under `settings`.
    pub fn new(decision: Decision, settings: &Settings) -> Verdict {
        let reason = decision.reason().to_owned();
        Verdict { decision, reason, diagnostics: settings.diagnostics().to_vec() }
    }
}

fn decision_word<S: Serializer>(decision: &Decision, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(decision.as_str())
}
