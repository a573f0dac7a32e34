//! Command splitting, against a lexer that someone else wrote.
#![no_main]

use std::sync::LazyLock;

use chimera_interop::{
    Agent, Call, Decision, Environment, Interop, Offer, Origin, Run, Scope, Source, ToolRule,
    Vocabulary,
};

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let interop = Interop::builder(".").environment(Environment::new()).build();
    let session =
        interop.session(Offer::new(Vocabulary::Claude.tools(["Bash"])).authorizing_each_call());
    let agent = Agent::new("a", "d", "", Origin::new(Scope::User, Source::native("fuzz")));
    session.start_as_owner(&agent.with_tools(ToolRule::parse_list("Bash(git *)").unwrap()))
});

libfuzzer_sys::fuzz_target!(|command: &str| {
    let allows =
        |command: &str| RUN.authorize(&Call::new("Bash").with_command(command)) == Decision::Allow;
    if !allows(command) {
        return;
    }
    let words =
        shlex::split(&command.replace([';', '&', '|'], " ")).expect("every quote is closed");
    assert_eq!(words[0], "git");
    assert!(command.contains(['\'', '"', '\\']) || !command.contains(['$', '`', '<', '>', '(']));
    // Nothing in it may leave the lexer in a state that hides what follows.
    assert!(!allows(&format!("{command}\nrm x")) && allows(&format!("{command}\ngit")));
});
