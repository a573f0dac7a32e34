//! One conversation, and what only its host or its owner does.

use std::sync::OnceLock;

use chimera_interop::model::limits::SEARCH_RESULTS;
use chimera_interop::view::Refusal;
use chimera_interop::{self as interop, Cause, Offer, SavedLedger, SearchIndex, Vocabulary};
use pyo3::prelude::*;

use crate::arguments::{Many, Text, keyword};
use crate::caller::{Caller, Run};
use crate::catalog::Catalog;
use crate::definition::Skill;
use crate::error::{detached, invalid};
use crate::tool::offered;

/// One conversation: the host's `tools` under the owner's settings as they are now.
///
/// The host must call `authorize` before every tool call, and obey it.
///
/// Args:
///     catalog: The skills and agents.
///     tools: Each is a `Tool`, a name from `vocabulary`, or `mcp__server__tool`.
///     ledger: What `save_ledger` gave, to go on with an earlier conversation.
///     vocabulary: Whose names the tools have: Claude Code's, such as `Bash`, or Chimera's, such as
///         `run_shell`.
#[pyclass(module = "chimera_interop", frozen, extends = Caller)]
pub(crate) struct Session {
    vocabulary: Vocabulary,
    /// The first search makes it.
    index: OnceLock<SearchIndex>,
}

fn caller<'a>(this: &'a Bound<'_, Session>) -> &'a Caller {
    this.as_super().get()
}

#[pymethods]
impl Session {
    #[new]
    #[pyo3(signature = (catalog, tools, ledger = None, *, vocabulary = "claude"))]
    fn new(
        py: Python<'_>,
        catalog: Py<Catalog>,
        tools: Many<Bound<'_, PyAny>>,
        ledger: Option<Text>,
        vocabulary: &str,
    ) -> PyResult<PyClassInitializer<Session>> {
        let vocabulary = keyword(py, "vocabulary", vocabulary)?;
        let offer = Offer::new(offered(tools, vocabulary)?).authorizing_each_call();
        let session = detached(py, || {
            let session = catalog.get().interop.session(offer);
            if let Some(json) = ledger {
                session.taint().restore(saved(&json.0)?);
            }
            Ok(session)
        })?;
        let caller = PyClassInitializer::from(Caller::main(catalog, session));
        Ok(caller.add_subclass(Session { vocabulary, index: OnceLock::new() }))
    }

    /// The skills that best match `query`, of those that the model may use, best first.
    ///
    /// Pass them to `skills_prompt` for the text to give to the model.
    #[pyo3(signature = (query, limit = SEARCH_RESULTS))]
    fn search(this: &Bound<'_, Session>, query: Text, limit: usize) -> PyResult<Vec<Py<Skill>>> {
        let (caller, index) = (caller(this), &this.get().index);
        let matches = detached(this.py(), || {
            let index = index.get_or_init(|| SearchIndex::new(caller.found().skills()));
            Ok(caller.session.search_skills(index, &query.0, limit))
        })?;
        Skill::list(this.py(), matches.skills())
    }

    /// Like `activate`, for a name that the owner typed. The skill may be manual-only.
    #[pyo3(signature = (name, arguments = Text::default()))]
    #[pyo3(text_signature = "($self, name, arguments='')")]
    fn activate_as_owner(
        this: &Bound<'_, Session>,
        name: Text,
        arguments: Text,
    ) -> PyResult<String> {
        let caller = caller(this);
        detached(this.py(), || {
            let skill = caller.found().skill(&name.0).map_err(|error| error.for_owner())?;
            Ok(caller.session.activate_as_owner(skill, arguments.0)?.to_string())
        })
    }

    /// Like `start`, for a name that the owner typed. The agent may be manual-only.
    fn start_as_owner(this: &Bound<'_, Session>, name: Text) -> PyResult<Py<Run>> {
        let caller = caller(this);
        let run = detached(this.py(), || {
            let agent = caller.found().agent(&name.0).map_err(|error| error.for_owner())?;
            Ok(caller.session.start_as_owner(agent))
        })?;
        caller.started(this.py(), run)
    }

    /// The record of untrusted text, as JSON. Store it with the conversation, out of the model's reach.
    fn save_ledger(this: &Bound<'_, Session>) -> PyResult<String> {
        serde_json::to_string(&caller(this).session.taint().save())
            .map_err(|error| invalid(this.py(), error))
    }

    /// Changes when the owner is asked, for the agents that are running too.
    fn set_approval(this: &Bound<'_, Session>, approval: &str) -> PyResult<()> {
        caller(this).session.set_approval(keyword(this.py(), "approval", approval)?);
        Ok(())
    }

    /// Changes how far tools may reach, for the agents that are running too.
    fn set_reach(this: &Bound<'_, Session>, reach: &str) -> PyResult<()> {
        caller(this).session.set_reach(keyword(this.py(), "reach", reach)?);
        Ok(())
    }

    /// Replaces the host's tools, as when an MCP server joins or leaves.
    fn set_tools(this: &Bound<'_, Session>, tools: Many<Bound<'_, PyAny>>) -> PyResult<()> {
        caller(this).session.set_tools(offered(tools, this.get().vocabulary)?);
        Ok(())
    }
}

fn saved(json: &str) -> Result<SavedLedger, Refusal> {
    serde_json::from_str(json).map_err(|error| {
        let remedy = "pass the text that `save_ledger` gave";
        Refusal::new(Cause::InvalidValue, format!("the ledger cannot be used: {error}; {remedy}"))
    })
}

/// The pathspecs that keep agents' memory out of a commit: `git add -A -- . PATHSPEC...`.
#[pyfunction]
pub(crate) fn memory_pathspecs() -> &'static [&'static str] {
    interop::memory_pathspecs()
}
