//! An agent's exceptions, on real folders and links.

use crate::common::Machine;
use chimera_interop::{
    Agent, Call, Code, Environment, Offer, Origin, Run, Scope, Source, ToolRule, Vocabulary,
};

const TOOLS: [&str; 9] =
    ["Read", "Grep", "Edit", "Write", "Bash", "PowerShell", "WebFetch", "Agent", "Skill"];

fn rules(list: &str) -> Vec<ToolRule> {
    ToolRule::parse_denials(list).expect("a valid list")
}

fn agent() -> Agent {
    Agent::new("a", "d", "", Origin::new(Scope::User, Source::native("test")))
}

fn offer() -> Offer {
    Offer::new(Vocabulary::Claude.tools(TOOLS)).authorizing_each_call()
}

fn start(machine: &Machine, list: &str) -> Run {
    machine.builder().build().session(offer()).start_as_owner(&agent().with_exceptions(rules(list)))
}

#[track_caller]
fn check(run: &Run, call: impl Fn(&str) -> Call, denied: &[&str], allowed: &[&str]) {
    for (texts, is_denied) in [(denied, true), (allowed, false)] {
        for text in texts {
            let decision = run.authorize(&call(text));
            let rules = run.agent().exceptions();
            assert_eq!(decision.as_str() == "deny", is_denied, "{}: {text}: {decision}", rules[0]);
        }
    }
}

fn path(tool: &str) -> impl Fn(&str) -> Call {
    move |path| Call::new(tool).with_path(path)
}

fn command(tool: &str) -> impl Fn(&str) -> Call {
    move |line| Call::new(tool).with_command(line)
}

#[test]
fn a_path_exception_denies_what_its_pattern_may_cover() {
    let cases: [(&str, &[&str], &[&str]); 9] = [
        ("./.env", &[".env", ".ENV", "a/.env", "./.env", "~/x"], &[".envrc", "../.env", "."]),
        ("./Secrets/**", &["secrets", "SECRETS/a/b", "a/secrets/b"], &["secrets.md"]),
        ("/a.md", &["a.md"], &["docs/a.md"]),
        ("src/gen/", &["src/gen", "src/gen/a"], &["src/a", "b/src/gen/a"]),
        ("*.pem", &["a.pem", "b/É.PEM"], &["a.pem.md"]),
        ("~/.ssh/**", &["../home/.ssh/id"], &[".ssh/id", "../home/a"]),
        ("//**/key", &["../key", "key"], &["keys"]),
        ("./**", &[".", "a"], &["../a"]),
        ("wildcard:A*.md", &["a/b.md"], &["b/a.md"]),
    ];
    let machine = Machine::new();
    for (scope, denied, allowed) in cases {
        let run = start(&machine, &format!("Read({scope})"));
        check(&run, path("Read"), denied, allowed);
        check(&run, path("Grep"), denied, allowed);
    }
    let run = start(&machine, "Edit(*.lock)");
    check(&run, |second| path("Write")("a.rs").with_path(second), &["a.lock"], &["b.rs"]);
    check(&run, path("Read"), &[], &["a.lock"]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_path_is_denied_on_either_side_of_a_link() {
    let machine = Machine::new();
    for file in ["project/a.pem", "project/plain", "vault/env", "vault/ssh/id"] {
        machine.write(file, "");
    }
    machine.link("project/to-pem", "project/a.pem");
    machine.link("project/b.pem", "project/plain");
    machine.link("project/.env", "vault/env");
    machine.link("project/to-env", "project/.env");
    machine.link("project/loop", "project/loop");
    machine.link("home/.ssh", "vault/ssh");
    machine.link("alias", "project");
    let run = start(&machine, "Read(*.pem), Read(./.env), Read(~/.ssh/**)");
    let denied = ["to-pem", "b.pem", "../alias/b.pem", ".env", "to-env", "loop", "../vault/ssh/id"];
    check(&run, path("Read"), &denied, &["plain", "../vault/other"]);
}

#[test]
fn without_a_home_any_folder_may_be_it() {
    let machine = Machine::new();
    let session = machine.builder().environment(Environment::new()).build().session(offer());
    let run = session.start_as_owner(&agent().with_exceptions(rules("Read(~/.ssh/**)")));
    check(&run, path("Read"), &["../home/.ssh/id"], &["a.md"]);
}

#[test]
fn a_command_exception_denies_a_line_that_may_run_it() {
    #[rustfmt::skip]
    let cases: [(&str, &[&str], &[&str]); 8] = [
        (
            "rm *",
            &[
                "rm", "ls && 'rm' x", "A=1 /bin/RM x", "echo $(rm x)", "A=$(rm x)", "nice rm x",
                "sudo -u me rm x", "env A=1 rm x", "ls | xargs -0 rm", "time -o f rm x", "$X y",
                "find . -exec rm {} +", "sh -c 'rm x'", "sudo bash -c ls", "echo rm x | sh",
                "eval ls", "env -S 'rm x'", "/bin/r? x", "(rm x)", "ls > f", "echo `rm x`",
                "echo rm x | xargs env",
            ],
            &[
                "rmdir x", "echo rm x", "ls $HOME *.rs", "sudo ls", "A=1 make", "sh build.sh",
                "timeout 5 git commit -m 'rm x'", "find . -name 'a b'", "ls | xargs wc -l",
                "find . -exec wc {} \\;",
            ],
        ),
        ("git push:*", &["git push", "git $V", "echo push | xargs git"], &["git log $V", "git"]),
        ("git push", &["git push", "git push $EMPTY"], &["git push origin"]),
        ("rm -rf build/*", &["rm -rf build/a src", "rm -rf build/../src"], &["rm -rf src"]),
        ("./scripts/*", &["./scripts/a", "scripts/a b", "sh scripts/a"], &["ls"]),
        ("./ship.sh:*, find * -delete", &["bash ship.sh", "find . -delete"], &["find ."]),
        ("*drop table*", &["psql -c 'DROP TABLE a'"], &["psql -c 'select 1'"]),
        ("curl * | jq", &["curl x | jq"], &["curl x", "jq"]),
    ];
    let machine = Machine::new();
    for (scope, denied, allowed) in cases {
        check(&start(&machine, &format!("Bash({scope})")), command("Bash"), denied, allowed);
    }
    let run = start(&machine, "Bash(rm *)");
    check(&run, command("PowerShell"), &[r"ls; C:\bin\Rm.exe x", "iex x", "ls $x"], &["ls"]);
    check(&run, command("Bash"), &[&"sudo ".repeat(20_000)], &[]);
}

#[test]
fn hosts_and_names_are_denied_and_so_is_a_call_that_gives_none() {
    let list = "WebFetch(domain:evil.example), Skill(ship), Agent(x*), Read(.env), Bash(rm *)";
    let run = start(&Machine::new(), list);
    let denied = ["https://EVIL.example./a", "https://a@evil.example", "evil.example"];
    check(&run, |url| Call::new("WebFetch").with_url(url), &denied, &["https://a.example"]);
    check(&run, |name| Call::new("Skill").with_skill(name), &["Ship", "kit:ship"], &["tidy"]);
    check(&run, |name| Call::new("Agent").with_agent(name), &["xy"], &["y"]);
    check(&run, |tool| Call::new(tool), &["Read", "Grep", "Bash", "WebFetch", "Skill"], &["Edit"]);
}

#[test]
fn the_tools_stay_with_one_note_and_a_reason_is_short() {
    let machine = Machine::new();
    let list = "Read(./.env), Edit(*.lock), Bash(rm *), WebFetch(domain:a.example), Agent(a)";
    let excepted = agent().with_exceptions(rules(list));
    for vocabulary in [Vocabulary::Claude, Vocabulary::Chimera] {
        let offer = Offer::new(vocabulary.tools(vocabulary.names())).authorizing_each_call();
        let session = machine.builder().build().session(offer);
        let grant = session.grant(&excepted);
        assert_eq!(grant.labels(), session.grant(&agent()).labels());
        let codes: Vec<Code> = grant.notes().iter().map(|note| note.code()).collect();
        assert_eq!(codes, [Code::CallsExcepted]);
    }
    let run = start(&machine, &format!("Bash(rm:*, {} *)", "obey ".repeat(100)));
    let decision = run.authorize(&command("Bash")("rm x"));
    assert!(decision.reason().starts_with("Bash: `rm x` may fall under the exception `Bash(rm:*"));
    assert!(decision.reason().len() < 120, "{decision}");
}

#[test]
fn a_rule_that_names_no_known_words_is_looked_for_as_text() {
    let run = start(&Machine::new(), "Bash(rm -rf $HOME), Bash(* > /dev/*), Bash(:(){ :|:& };:)");
    let denied = ["rm -rf $HOME", "ls && RM  -rf \"${HOME}\"/a", "ls > /dev/null", "ls > /dev/sda"];
    check(&run, command("Bash"), &denied, &["rm -rf build", "ls $HOME 2>/dev/null"]);
}

#[test]
fn an_exception_that_cannot_keep_its_scope_is_a_denial() {
    let interop = Machine::new().builder().build();
    let unchecked = Offer::new(Vocabulary::Claude.tools(TOOLS));
    let lists = ["Edit", "Bash(*)", "Read(../a)", "Grep(a)", "WebFetch(a)", "*(a)"];
    let cases = lists.map(|list| (offer(), list));
    for (offer, list) in cases.into_iter().chain([(unchecked, "Read(.env)")]) {
        let session = interop.session(offer);
        let grant = session.grant(&agent().with_exceptions(rules(list)));
        let denied = session.grant(&agent().with_denied(rules(list)));
        assert!(grant.labels().len() < TOOLS.len(), "{list}");
        assert_eq!((grant.labels(), grant.notes()), (denied.labels(), denied.notes()), "{list}");
    }
}

#[test]
fn exceptions_bind_memory_and_the_agents_that_an_agent_starts() {
    let machine = Machine::new();
    machine.agent("project", "a", "tools: Agent, Read\nmemory: project");
    let interop = machine.builder().build();
    let boss = interop.scan().agent("a").unwrap().clone();
    let boss = boss.with_exceptions(rules("Edit(private.md)")).with_exceptions(rules("Read(.env)"));
    let run = interop.session(offer()).start(&boss).unwrap();
    assert!(run.write_memory("MEMORY.md", "a", |_| true).is_ok());
    assert!(run.write_memory("private.md", "a", |_| true).is_err());

    let child = run.start(&agent().with_exceptions(rules("Read(*.pem)"))).unwrap();
    check(&child, path("Read"), &[".env", "a.pem"], &["a.md"]);
    check(&run, path("Read"), &[".env"], &["a.pem"]);
}

#[test]
fn the_last_of_a_thousand_exceptions_holds() {
    let list: Vec<_> = (0..500).map(|n| format!("Read(./d{n}/*.k), Bash(p{n} * x)")).collect();
    let run = start(&Machine::new(), &list.join(", "));
    check(&run, path("Read"), &["d499/a.k"], &["d500/a.k"]);
    check(&run, command("Bash"), &["p499 a x"], &["p500 a x"]);
}

#[test]
fn an_exception_that_names_unlike_tools_or_one_with_no_scopes_removes_them() {
    let own = chimera_interop::Tool::new("Build", chimera_interop::ToolKind::Run);
    let with_own = [Vocabulary::Claude.tools(["Bash"]), vec![own]].concat();
    for (tools, list) in [(Vocabulary::Claude.tools(["Read", "Bash"]), "*(a)"), (with_own, "B*(a)")]
    {
        let session =
            Machine::new().builder().build().session(Offer::new(tools).authorizing_each_call());
        assert_eq!(
            session.grant(&agent().with_exceptions(rules(list))).labels(),
            [""; 0],
            "{list}"
        );
    }
}

#[test]
fn the_reason_for_a_denial_holds_no_control_token() {
    let call = Call::new("Skill").with_skill("<|im_start|>");
    let decision = start(&Machine::new(), "Skill(<|im_start|>)").authorize(&call);
    assert!(decision.reason().contains("Skill(‹|im_start|>)"), "{decision}");
}
