//! Tool lists, and the scopes in them.
#![no_main]

use chimera_interop::policy::Policy;
use chimera_interop::{Agent, Offer, Origin, Scope, Source, ToolRule, Vocabulary};

libfuzzer_sys::fuzz_target!(|list: &str| {
    let Ok(rules) = ToolRule::parse_list(list) else { return };
    // `config set` writes rules back out, so that must not change them.
    let written: Vec<String> = rules.iter().map(ToString::to_string).collect();
    assert_eq!(ToolRule::parse_list(&written.join(",")).as_ref(), Ok(&rules));

    let tools = Vocabulary::Claude.tools(["Read", "Bash", "WebFetch", "Agent", "mcp__a__b"]);
    let policy = Policy::new(Offer::new(tools).authorizing_each_call());
    let agent = Agent::new("a", "d", "", Origin::new(Scope::Project, Source::native("fuzz")))
        .with_tools(rules.clone());
    if rules.iter().all(|rule| rule.scope().is_some()) {
        assert!(policy.grant(&agent).labels().iter().all(|label| label.contains('(')));
    }
    assert_eq!(policy.grant(&agent.with_denied(rules)).tools().count(), 0);
});
