//! Command scopes, against a lexer that someone else wrote.
#![no_main]

use std::sync::LazyLock;

use chimera_interop::{
    Agent, Call, Decision, Environment, Interop, Offer, Origin, Run, Scope, Session, Source,
    ToolRule, Vocabulary,
};

static SESSION: LazyLock<Session> = LazyLock::new(|| {
    let interop = Interop::builder(".").environment(Environment::new()).build();
    let tools = Vocabulary::Claude.tools(["Bash", "PowerShell"]);
    interop.session(Offer::new(tools).authorizing_each_call())
});
static RUN: LazyLock<Run> = LazyLock::new(|| {
    start(ToolRule::parse_list("Bash(git *), Bash(rm b/*), PowerShell(git *)").unwrap())
});

fn start(rules: Vec<ToolRule>) -> Run {
    let agent = Agent::new("a", "d", "", Origin::new(Scope::User, Source::native("fuzz")));
    SESSION.start_as_owner(&agent.with_tools(rules))
}

fn allows(run: &Run, tool: &str, command: &str) -> bool {
    run.authorize(&Call::new(tool).with_command(command)) == Decision::Allow
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    // What comes before a NUL is a scope. No scope may cause a panic.
    if let Some((scope, command)) = input.split_once('\0') {
        if let Ok(rules) = ToolRule::parse_list(&format!("Bash({scope})")) {
            allows(&start(rules), "Bash", command);
        }
        return;
    }
    // Nothing in a command may leave the reader in a state that hides what follows.
    for tool in ["Bash", "PowerShell"] {
        if allows(&RUN, tool, input) {
            assert!(!allows(&RUN, tool, &format!("{input}\n\nother x")));
            assert!(allows(&RUN, tool, &format!("{input}\n\ngit")));
        }
    }
    // The other lexer knows only words, so it can judge only one simple command.
    if !allows(&RUN, "Bash", input) || input.contains(['\n', ';', '&', '|', '<', '>', '(']) {
        return;
    }
    let mut words = shlex::split(input).expect("every quote is closed");
    let assignments = words.iter().take_while(|word| word.contains('=')).count();
    assert!(words.drain(..assignments).all(|word| !word.contains('/')));
    match words[0].as_str() {
        "git" => {}
        "rm" => assert!(words[1..].iter().all(|word| {
            word.trim_start_matches("./").starts_with(['-', 'b'])
                && !word.split('/').any(|part| part == "..")
        })),
        "builtin" | "command" | "nice" | "nohup" | "stdbuf" | "time" | "timeout" | "xargs" => {
            assert!(words.iter().any(|word| word == "git" || word == "rm"));
        }
        program => panic!("`{program}` was allowed"),
    }
});
