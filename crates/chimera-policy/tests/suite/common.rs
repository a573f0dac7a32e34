//! Asking the policy about a command line.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_policy::{
    Agent, Call, Decision, Offer, Origin, PathResolver, Policy, Scope, Source, TaintLedger,
    ToolRule, Vocabulary,
};

struct NoDisk;

impl PathResolver for NoDisk {
    fn project(&self) -> &Utf8Path {
        "/".into()
    }

    fn resolve(&self, _: &Utf8Path) -> Option<Utf8PathBuf> {
        None
    }
}

pub(crate) fn decides(tool: &'static str, rules: &str) -> impl Fn(&str) -> Decision + use<> {
    let agent = Agent::new("a", "d", "", Origin::new(Scope::User, Source::native("test")));
    let agent = agent.with_tools(ToolRule::parse_list(rules).expect("a valid list"));
    let grant = Policy::new(Offer::new(Vocabulary::Claude.tools([tool])).authorizing_each_call())
        .grant(&agent);
    move |command| {
        grant.authorize(&Call::new(tool).with_command(command), &TaintLedger::new(), &NoDisk)
    }
}
