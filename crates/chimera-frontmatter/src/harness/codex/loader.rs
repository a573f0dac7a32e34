//! Codex holds an agent to the schema of its `config.toml`, and then applies only a few keys.

use std::collections::HashSet;

use chimera_model::{Diagnostic, Location, Node};

use super::switches::switched_by;
use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered, Seen};
use crate::loaders::form::Form::{
    Any, Bool, Either, List, Map, Matching, Number, Text, With, Word,
};
use crate::loaders::form::{Field, Form, MAP, QUOTE, missing, mistyped, unknown};
use crate::loaders::refusal;
use crate::syntax::toml;

pub(super) const AGENTS: AgentLoader = AgentLoader { load, how_to_restrict: HOW_TO_RESTRICT };

const HOW_TO_RESTRICT: &str = "set that limit for the whole session, in `config.toml`";

const APPLIES: &[Applied] = &[("features", gap_in_features), ("skills", gap_in_skills)];

const FILLED: Form = Matching(|text| !text.trim().is_empty(), "some text");
const AS_TABLE: &str = "write it as in `config.toml`, and keep all that it switches off";

/// Every top-level key that it knows. Those that agents seldom have are checked only by their type.
#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("name description developer_instructions model_reasoning_effort", FILLED, QUOTE),
    ("nickname_candidates", List(&NICKNAME), "list one name or more, each once"),
    ("sandbox_mode", Word(&["read-only", "workspace-write", "danger-full-access"]),
        "write `\"read-only\"`"),
    ("approval_policy", Either(&[Word(&["untrusted", "on-failure", "on-request", "never"]), MAP]),
        "write `\"untrusted\"`"),
    ("web_search", Word(&["disabled", "cached", "indexed", "live"]), "write `\"disabled\"`"),
    ("model_verbosity", Word(&["low", "medium", "high"]), "write one of those"),
    ("model_reasoning_summary", Word(&["auto", "concise", "detailed", "none"]), "write one of those"),
    ("personality", Word(&["none", "friendly", "pragmatic"]), "write one of those"),
    ("tools", Map(&[("web_search", Either(&[Bool, MAP]))], &Any),
        "an agent has no list of tools here, so limit the whole session before you remove it"),
    ("features", Map(&[("shell_tool multi_agent", Bool)], &Either(&[Bool, MAP])),
        "write `false` to switch a feature off"),
    ("mcp_servers", Map(&[], &Either(&[With(&["command"], &SERVER), With(&["url"], &SERVER)])), AS_TABLE),
    ("skills", Map(&[("config", List(&With(&["enabled"], &Map(&[("enabled", Bool)], &Any))))], &Any),
        AS_TABLE),
    ("sandbox_workspace_write", Map(&[("network_access", Bool), ("writable_roots", List(&Text))], &Any),
        AS_TABLE),
    ("apps marketplaces model_providers permissions plugins profiles projects", Map(&[], &Either(&[MAP, Bool])),
        AS_TABLE),
    ("agents analytics audio auto_review browser_use cloud code_mode computer_use desktop
        experimental_thread_store feedback ghost_snapshot goals history hooks
        mcp_enterprise_managed_auth memories notice orchestrator otel realtime responses
        responses_api_metadata rollout_trace shell_environment_policy tool_suggest tui windows",
        MAP, AS_TABLE),
    ("approvals_reviewer apps_mcp_product_sku chatgpt_base_url cli_auth_credentials_store
        compact_prompt default_permissions experimental_compact_prompt_file
        experimental_realtime_start_instructions experimental_realtime_webrtc_call_base_url
        experimental_realtime_ws_backend_prompt experimental_realtime_ws_base_url
        experimental_realtime_ws_model experimental_realtime_ws_startup_context
        experimental_thread_store_endpoint file_opener forced_login_method instructions
        js_repl_node_path log_dir mcp_oauth_callback_url mcp_oauth_credentials_store model
        model_auto_compact_token_limit_scope model_catalog_json model_instructions_file
        model_provider openai_base_url oss_provider plan_mode_reasoning_effort profile review_model
        service_tier sqlite_home",
        Text, QUOTE),
    ("allow_login_shell allow_symlinked_codex_home check_for_update_on_startup daybreak
        disable_paste_burst experimental_use_unified_exec_tool hide_agent_reasoning
        include_apps_instructions include_collaboration_mode_instructions
        include_environment_context include_environment_context_time
        include_permissions_instructions show_raw_agent_reasoning suppress_unstable_features_warning",
        Bool, "write it with no quotes"),
    ("background_terminal_max_timeout mcp_oauth_callback_port mcp_optional_startup_grace_ms
        model_auto_compact_token_limit model_context_window
        model_post_turn_compact_threshold_percent project_doc_max_bytes thread_unload_delay_secs
        tool_output_token_limit",
        Number, "write it with no quotes"),
    ("js_repl_node_module_dirs notify project_doc_fallback_filenames project_root_markers",
        List(&Text), "write it as a list of texts in quotes"),
    ("forced_chatgpt_workspace_id", Either(&[Text, List(&Text)]), QUOTE),
];

const NICKNAME: Form = Matching(
    |name| {
        !name.trim().is_empty()
            && name.trim().chars().all(|c| c.is_ascii_alphanumeric() || " -_".contains(c))
    },
    "ASCII letters, digits, spaces, `-` and `_`",
);

#[rustfmt::skip]
const SERVER: Form = Map(&[
    ("command url", Text), ("args enabled_tools disabled_tools", List(&Text)),
    ("env", Map(&[], &Text)), ("enabled", Bool),
], &Any);

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    offered.file.require_utf8()?;
    let text = offered.file.text();
    let at = |span, refusal: Diagnostic| {
        refusal.with_location(Location::new(text, span).with_credentials_masked())
    };
    // A comparison offers every other harness's agents, whose prose is slow to parse as TOML.
    if text.lines().next() == Some("---") {
        return Err(at(0..3, refusal("it is Markdown, and not TOML", "write it as TOML")));
    }
    if chimera_fs::is_too_dense(text) {
        return Err(refusal("it is too complex to judge", "remove keys that restrict nothing"));
    }
    let fields = toml::parse(text).map_err(|error| {
        at(error.span, refusal(format!("it is not valid TOML: {}", error.cause), "mend that line"))
    })?;
    let misfit = mistyped(&fields, FIELDS).or_else(|| unknown(&fields, FIELDS, HOW_TO_RESTRICT));
    if let Some((key, refusal)) = misfit {
        return Err(at(key.span(), refusal));
    }
    if let Some(list) = fields.get("nickname_candidates") {
        let names: HashSet<_> = list.items().iter().map(|name| name.written().trim()).collect();
        if names.is_empty() || names.len() < list.items().len() {
            let problem = "its `nickname_candidates` is empty, or has a name twice";
            return Err(at(list.span(), refusal(problem, "list one name or more, each once")));
        }
    }
    let required: &[&str] = match offered.role {
        None => &["name", "description", "developer_instructions"],
        Some(role) if role.has_description => &[],
        Some(_) => &["description"],
    };
    if let Some(key) = required.iter().find(|key| fields.get(key).is_none()) {
        return Err(at(0..0, missing(key)));
    }
    let name = fields.get("name").map(Node::written).or(offered.role.map(|role| &*role.name));
    let name = name.unwrap_or_default().trim().to_owned();
    Ok(Loaded::new(name, fields, APPLIES))
}

/// Of the features that stand for a tool, an agent can switch off only the shell.
fn gap_in_features(seen: &Seen<'_>) -> Option<Gap> {
    let (key, _) = seen.value.fields().find(|&(key, value)| {
        key != "shell_tool" && switched_by(None, key).is_some() && value.as_bool() != Some(true)
    })?;
    Some(Gap::at(key, HOW_TO_RESTRICT))
}

/// A key that is typed at the end of the file lands in the last skill's table, and is dropped.
fn gap_in_skills(seen: &Seen<'_>) -> Option<Gap> {
    let mut keys = seen.value.get("config")?.items().iter().flat_map(Node::fields);
    let (key, _) = keys.find(|(key, _)| !["name", "path", "enabled"].contains(key))?;
    Some(Gap::at(&format!("config.{key}"), HOW_TO_RESTRICT))
}
