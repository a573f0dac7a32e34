//! The command lines that each kind of scope allows and denies.

use crate::common::decides;
use chimera_policy::Decision;

#[track_caller]
fn holds_for(tool: &'static str, scope: &str, allowed: &[&str], denied: &[&str]) {
    let decide = decides(tool, &format!("{tool}({scope})"));
    for command in allowed {
        assert_eq!(decide(command), Decision::Allow, "{scope}: {command:?}");
    }
    for command in denied {
        assert_eq!(decide(command).as_str(), "deny", "{scope}: {command:?}");
    }
}

#[track_caller]
fn holds(scope: &str, allowed: &[&str], denied: &[&str]) {
    holds_for("Bash", scope, allowed, denied);
}

#[test]
fn every_part_must_match() {
    for scope in ["git *", "git:*", "ls:*, git:*"] {
        holds(
            scope,
            &[
                "git",
                "git status && git diff",
                "git log | git apply;\n",
                "git commit -m 'a; $(b) > c'",
            ],
            &[
                "git status; rm x",
                "gitx",
                "git\nrm x",
                "git & rm x",
                "git |& rm x",
                "(git)",
                "git 'open",
                "git &&",
                "",
                "# git",
                "git\rrm",
                "git\u{3}rm",
                "./git",
                "git;;",
                "if git; then git; fi",
                "{ git; }",
            ],
        );
    }
    holds("npm run test", &["npm run  'test'"], &["npm run test x", "npm 'run test'"]);
    holds_for("Monitor", "tail *", &["tail -f log 2>&1"], &["tail log; rm x"]);
}

#[test]
fn a_star_is_any_text_unless_it_is_quoted() {
    holds(
        "git * main",
        &["git push main", "git push origin main"],
        &["git push dev", "git 'x main'"],
    );
    holds(
        "ls*",
        &["ls", "lsof -i", "ls $X ../a"],
        &["ls=1 rm", "ls+=1 rm", "time ls=1 rm", "ls[ 0 ]=1 rm", "ls$X"],
    );
    holds("git log --format=* -1", &["git log --format=%h -1"], &["git log --format=%h -2"]);
    holds("* --version", &["node --version"], &["$X --version", "A=1 node --version"]);
    holds("ls '*'", &["ls '*'", "ls \\*"], &["ls src", "ls *"]);
    holds("~/bin/a *", &["~/bin/a x"], &["'~/bin/a' x"]);
}

#[test]
fn a_star_in_a_path_stays_below_it() {
    holds(
        "rm -rf build/*",
        &["rm -rf build/x", "rm -rf build/a build/b -v", "rm -rf 'build/a b'", "rm -rf build/a..b"],
        &[
            "rm -rf build/ src",
            "rm -rf build/a src",
            "rm -rf build/..",
            "rm -rf build/a/../../src",
            "rm -rf build/a build/.'.'/src",
            "rm -rf build/$X",
            "rm -rf build/.*",
            "rm -rf build/{a,../src}",
            "rm -rf build/a -- -b",
            "rm -rf build/a $X",
            "xargs rm -rf build/a",
        ],
    );
    holds("cat src/*.rs", &["cat src/a/b.rs"], &["cat src/../a.rs"]);
    holds(
        "rm build/*.o",
        &["rm build/a.o -v build/b.o"],
        &["rm build/a src x.o", "rm build/a x.o", "rm build/a -- -b build/c.o"],
    );
    holds("rm build/*.o", &["rm build/a.o build/b.o"], &["rm build/notes.txt build/b.o"]);
    holds("rm build/*/*.o", &["rm build/a/b.o build/c/d.o"], &["rm build/a/b.o build/c.o"]);
    holds("sh ci/*.test.sh *", &["sh ci/a.test.sh -v"], &["sh ci/deploy.sh ci/a.test.sh"]);
    holds("gh api repos/*/pulls", &[], &["gh api repos/a/b/keys -q repos/a/b/pulls"]);
    holds("rm -r build/*/*", &["rm -r build/a/b build/c/d"], &["rm -r build/a src build/b/c"]);
    holds("rm -r build/* -v", &["rm -r build/a build/b -v"], &["rm -r build/a src -v"]);
    holds("gh api repos/*/pulls*", &["gh api repos/a/b/pulls --jq .title"], &[]);
    holds("cat ../docs/.*", &["cat ../docs/.a"], &["cat ../docs/../a"]);
    for runner in ["", "python3 ", "python3.12 -u ", "uv run ", "/usr/bin/node ", "timeout 5 bash "]
    {
        let [inside, outside] =
            ["a.py in.csv ../b $X", "../a.py"].map(|end| format!("{runner}scripts/{end}"));
        holds(&format!("{runner}scripts/*"), &[&inside], &[&outside]);
    }
}

#[test]
fn a_dot_before_a_path_changes_nothing() {
    holds(
        "python3 scripts/*",
        &["python3 ./scripts/a.py", "python3 ././scripts/a.py ./x", "nice python3 './scripts/a b'"],
        &[
            "python3 ./scripts/../a.py",
            "python3 ./scripts/./../a.py",
            "python3 ../scripts/a.py",
            "python3 ./../scripts/a.py",
            "python3 .scripts/a.py",
            "python3 /./scripts/a.py",
            "python3 '.\\scripts/a.py'",
            "./python3 scripts/a.py",
        ],
    );
    holds("python3 manage.py *", &["python3 ./manage.py test"], &["python3 ../manage.py"]);
    holds("rm build/*", &["rm ./build/a build/b"], &["rm ./build/a ./src/b", "rm build/a ./-x"]);
    holds("scripts/run.sh *", &["./scripts/run.sh a"], &["run.sh a"]);
    holds("./scripts/* ./out/*", &["scripts/a ./out/b", "./scripts/a ./out/b"], &["/scripts/a"]);
    holds("bash ./*", &["bash ./a/b", "bash a/b"], &["bash a.sh", "bash ../a/b", "bash /a/b"]);
    holds_for("PowerShell", "rm build\\*", &["rm .\\build\\a"], &["rm .\\build\\..\\a"]);
}

#[test]
fn a_dot_that_changes_the_meaning_is_kept() {
    holds("./gradlew *", &["./gradlew a"], &["gradlew a"]);
    holds("sudo a.sh", &["sudo a.sh"], &["sudo ./a.sh"]);
    holds("sh -c 'cat src/a'", &["sh -c 'cat src/a'"], &["sh -c './cat src/a'"]);
    holds("bun test", &["bun test"], &["bun ./test"]);
    holds("npm install ./packages/*", &["npm install ./packages/a"], &["npm install packages/a"]);
    holds("npx ./tools/*", &["npx ./tools/a"], &["npx tools/a"]);
    holds("cat /tmp/*", &["cat /tmp/a"], &["cat .//tmp/a"]);
    holds("cat ~/notes/*", &["cat ~/notes/a"], &["cat ./~/notes/a"]);
}

#[test]
fn an_option_after_a_path_holds_no_other_path() {
    holds(
        "cp build/*",
        &["cp build/a build/b -v --backup=numbered"],
        &["cp build/a --target-directory=/etc", "cp build/a -t/etc", "cp build/a -t.."],
    );
    holds("cp build/*.o", &["cp build/a.o -v build/b.o"], &["cp build/a.o -t/etc build/b.o"]);
}

#[test]
fn a_builtin_that_evaluates_a_subscript_needs_an_exact_rule() {
    holds(
        "printf *",
        &["printf '%s\\n' -v \"$A\" *"],
        &["printf -v 'a[$(rm x)]' b", "builtin printf -vPATH .", "printf ${A:--v} PATH ."],
    );
    holds(
        "test *, [ *",
        &["test -f a", "test -f \"$A\"", "[ \"$A\" = \"$B\" ]"],
        &[
            "test -v 'a[$(rm x)]'",
            "[ ! -v 'a[$(rm x)]' ]",
            "test \"${A:--v}\" 'a[$(rm x)]'",
            "test \"$A\" \"$B\"",
            "test {-v,'a[$(rm x)]'}",
            "test $A",
            "test \"$@\"",
        ],
    );
    holds("test -v CI", &["test -v CI"], &["test -v A"]);
}

#[test]
fn what_starts_nothing_and_writes_nothing_is_allowed() {
    holds("cargo check *", &["cargo check 2>&1"], &["cargo check 2>&1x"]);
    holds("echo '$: [$] $%'", &["echo \"$: [$] $%\""], &["echo \"$[1]\""]);
    holds(
        "git status",
        &[
            "git status >/dev/null 2>&1",
            "git status 2> /dev/null </dev/null",
            "git status &>/dev/null",
            "git \\\n  sta\\\ntus",
            "# why\ngit status # it's $(fine)",
            "git status |& git status",
            "git status <<'END'\n$(rm x)\nEND",
            "git status <<-\"END\" && git status\n\trm\n\tEND\n",
        ],
        &[
            "git status > f",
            "git status >/dev/null2",
            "git status >&f",
            "git status < f",
            "git status <<< x",
            "git status <(rm x)",
            "git &>/dev/null status",
            "git status #'\nrm x\n'",
            "git status # \\\nrm x",
            "git status <<END\n$(rm x)\nEND",
            "git status <<'END'\nEND\nrm x",
            "git status <<'END'\nopen",
            "git status {a}>/dev/null",
            "git status#",
        ],
    );
    holds(
        "git commit -m * --dry-run",
        &["git commit -m \"$(cat <<'END'\nTidy up (it's `$(fine)`)\nEND\n)\" --dry-run"],
        &[
            "git commit -m $(cat <<'END'\na\nEND\n) --dry-run",
            "git commit -m \"$(cat <<END\n$(rm x)\nEND\n)\" --dry-run",
            "git commit -m \"$(cat <<'END'\na\nEND\nrm x)\" --dry-run",
            "git commit -m \"$(cat <<'END'\nEND)\"; rm x; \"\nEND\n)\" --dry-run",
        ],
    );
    holds("git commit *", &["git commit -m \"$(cat <<'END'\nTidy up\nEND\n)\""], &[]);
}

#[test]
fn words_that_the_shell_makes_need_an_open_end() {
    holds(
        "git *",
        &[
            "git diff \"$BASE\" ${A}",
            "git add *.rs {a,b}",
            "git log \"${A:-${B:-$HOME/x}/y}\" ${C#v}",
            "git diff $(git merge-base a \"$(git x)\")",
            "git grep \"a$\"",
        ],
        &[
            "git log $(id)",
            "git \"`git`\"",
            "git ${A:=b}",
            "git ${A:-$(id)}",
            "git ${A:-${B:1}}",
            "git ${A:-x; id}",
            "git ${A@P}",
            "git $((1))",
            "git $'a'",
            "git \"$\\\n(id)\"",
            "$GIT log",
            "gi? log",
        ],
    );
    holds(
        "git * --dry-run",
        &["git show HEAD@{1} --dry-run"],
        &[
            "git {clean,-f,-e} --dry-run",
            "git $X --dry-run",
            "git [a] --dry-run",
            "git a --dry-run $X",
        ],
    );
}

#[test]
fn a_harmless_variable_needs_no_rule() {
    holds(
        "npm test *",
        &["NODE_ENV=test npm test", "CI=1 NO_COLOR= LANG='en_US.UTF-8' nice npm test a"],
        &[
            "NODE_OPTIONS=--inspect npm test",
            "NODE_ENV=test NODE_OPTIONS=a npm test",
            "PATH=bin npm test",
            "LD_PRELOAD=a.so npm test",
            "node_env=test npm test",
            "NODE_ENV=a/b npm test",
            "NODE_ENV=.. npm test",
            "NODE_ENV='a b' npm test",
            "NODE_ENV=$A npm test",
            "NODE_ENV=$(npm test) npm test",
            "NODE_ENV=test npm publish",
            "NODE_ENV=test; npm test",
        ],
    );
    holds(
        "NODE_ENV=test npm run reset",
        &["NODE_ENV=test npm run reset"],
        &["NODE_ENV=live npm run reset", "NODE_ENV=test NODE_ENV=live npm run reset"],
    );
}

#[test]
fn any_other_assignment_must_be_spelled() {
    holds("git *", &["git a=b"], &["X=1 git", "X=1; git"]);
    holds(
        "CI=1 make *",
        &["CI=1 make", "CI='1' nice make a"],
        &["make", "CI=2 make", "CI=1 X=1 make", "'CI=1' make"],
    );
    holds("CI=* make", &["CI=a make"], &["CI=a rm make", "CI=a X=1 make", "CI=$(make) make"]);
}

#[test]
fn wrappers_are_seen_through_and_launchers_need_an_exact_rule() {
    holds(
        "git *",
        &[
            "timeout -k 1 5s git a",
            "time nice -n 5 nohup git",
            "stdbuf -oL command git",
            "git ls-files | xargs git add",
        ],
        &[
            "timeout 5 rm git",
            "timeout $X git",
            "time -o f git",
            "xargs -I a git",
            "nice -n git rm",
            "env git",
            "./nice git",
        ],
    );
    holds("git status", &["nice git status"], &["xargs git status"]);
    holds(
        "find *",
        &["find . -name '*.rs'"],
        &[
            "find . -delete",
            "find . -exec rm {} +",
            "find . -fprint f",
            "nice find . -del'ete'",
            "find $X",
            "find *",
            "xargs find",
        ],
    );
    holds(
        "find . -name '*.o' -delete",
        &["find . -name \"*.o\" -delete"],
        &["find . -name a.o -delete"],
    );
    holds("w*", &["wc"], &["watch rm x"]);
    holds("watch ls", &["watch ls"], &["watch rm"]);
}

#[test]
fn powershell_is_held_to_plain_words() {
    holds_for(
        "PowerShell",
        "Get-Item *",
        &["get-item C:\\a 'b $c'; Get-Item *.rs | Get-Item \"d\""],
        &[
            "Get-Item a\\; rm x",
            "Get-Item \"a\\\"; rm x; \"\\\"",
            "Get-Item (rm x)",
            "Get-Item \"$(rm x)\"",
            "Get-Item 'a\u{2019}; rm x; \u{2018}'",
            "Get-Item > f",
            "Get-Item @a",
            "time Get-Item",
            "Get-Item & rm x",
        ],
    );
    holds_for(
        "PowerShell",
        "rm build\\*",
        &["rm build\\a"],
        &["rm build\\..\\a", "rm build\\a,src", "rm 'build\\'src"],
    );
}

#[test]
fn hostile_input_is_refused_or_matched_without_backtracking() {
    let decide = decides("Bash", &format!("Bash(git *), Bash(x {}b)", "*a".repeat(1000)));
    for command in ["git $(".repeat(20_000), "git;".repeat(1001), "git ".repeat(40_000)] {
        assert!(decide(&command).reason().contains("split it into several calls"));
    }
    for command in [format!("x {}", "a".repeat(100_000)), format!("{}git", "nice ".repeat(20_000))]
    {
        assert!(decide(&command).reason().contains("outside its scope"));
    }
    assert_eq!(decide(&format!("git {}", "'${A'".repeat(20_000))), Decision::Allow);
}

#[test]
fn a_path_is_never_respelled_as_an_option() {
    holds("cc -Isrc/lib *", &["cc -Isrc/lib a.c"], &["cc ./-Isrc/lib a.c"]);
}

#[test]
fn an_option_may_not_name_the_home() {
    holds("cp build/*", &["cp build/a -v"], &["cp build/a '--target-directory=~'"]);
}
