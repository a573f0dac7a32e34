use chimera_config::Settings;
use chimera_model::Diagnostic;
use chimera_policy::{Taint, TaintLedger};
use serde::Serialize;

/// The entries of a ledger: `taint`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TaintList {
    /// The untrusted text that the session has seen.
    #[serde(serialize_with = "super::agents::with_paths")]
    pub taint: Vec<Taint>,
    /// The problems of the settings.
    pub diagnostics: Vec<Diagnostic>,
}

impl TaintList {
    /// The view of `ledger` as it is now, which is kept under `settings`.
    pub fn new(ledger: &TaintLedger, settings: &Settings) -> TaintList {
        TaintList { taint: ledger.entries(), diagnostics: settings.diagnostics().to_vec() }
    }
}
