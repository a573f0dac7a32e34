//! A host that is not Chimera, serving several projects from several threads.
//!
//! It has its own name, folders and tool names, no config file, and an agent that
//! lives in memory. All projects share one bounded cache.
//!
//! ```sh
//! cargo run -p chimera-interop --example server
//! ```
#![expect(clippy::print_stdout, reason = "an example shows its work")]

use std::error::Error;
use std::{fs, thread};

use chimera_interop::{
    Agent, Cache, Environment, Host, Interop, Key, Listing, Origin, Scope, Settings, Sources, Tool,
    ToolKind, ToolRule, Utf8Path,
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The host's tools, and the names that agent files use for them.
fn tools() -> Vec<Tool> {
    vec![
        Tool::new("view", ToolKind::Read).standing_for(["Read"]),
        Tool::new("apply_patch", ToolKind::Write).standing_for(["Edit", "Write"]),
        Tool::new("exec", ToolKind::Run).standing_for(["Bash"]),
    ]
}

fn open(project: &Utf8Path, cache: &Cache) -> Result<Interop> {
    let host = Host::new("heron")?;
    let origin = Origin::new(Scope::User, host.source());
    let fixer = Agent::new("fixer", "Fixes one bug", "Fix it, then test it.", origin)
        .with_tools(ToolRule::parse_list("Read, Edit, Write, Bash")?);
    Ok(Interop::builder(project)
        .settings(Settings::new(&host).with(Key::Reach, "workspace")?)
        // A server has no owner's home to read.
        .environment(Environment::new())
        .sources(Sources::new().with_agent(fixer).with_skills_dir("playbooks"))
        .cache(cache.clone())
        .build())
}

/// One request: scan afresh, which is cheap, and build what the model needs.
fn serve(project: &Utf8Path, cache: &Cache) -> Result<String> {
    let interop = open(project, cache)?;
    let (catalog, session) = (interop.scan(), interop.session(tools()));
    let skills = session.skills_section(catalog.skills(), Listing::new().with_budget(8000));
    let run = session.start(session.find_agent(&catalog, "fixer")?)?;
    Ok(format!(
        "{skills}\nfixer has {:?}; {} parsed",
        run.grant().labels(),
        catalog.stats().parsed()
    ))
}

/// Serves three projects at once, twice.
fn demo() -> Result<Vec<String>> {
    let scratch = tempfile::tempdir()?;
    let root: &Utf8Path = scratch.path().try_into()?;
    let projects = ["api", "docs", "web"].map(|name| (name, root.join(name)));
    for (name, project) in &projects {
        for skill in [".heron/skills/build", "playbooks/release"] {
            fs::create_dir_all(project.join(skill))?;
            fs::write(
                project.join(skill).join("SKILL.md"),
                format!("---\ndescription: For {name}\n---\n"),
            )?;
        }
    }
    let cache = Cache::with_capacity(16 << 20);
    let mut replies = Vec::new();
    for _ in 0..2 {
        let round = thread::scope(|scope| {
            let requests =
                projects.each_ref().map(|(_, project)| scope.spawn(|| serve(project, &cache)));
            requests
                .map(|request| request.join().unwrap_or_else(|_| Err("a request panicked".into())))
        });
        replies.extend(round);
    }
    replies.into_iter().collect()
}

fn main() -> Result<()> {
    println!("{}", demo()?.join("\n\n"));
    Ok(())
}

#[test]
fn each_project_gets_its_own_and_the_second_round_is_cached() -> Result<()> {
    let expected = [2, 0].into_iter().flat_map(|parsed| {
        ["api", "docs", "web"].map(|name| {
            let skills =
                format!("## Available Skills\n- **build**: For {name}\n- **release**: For {name}");
            format!("{skills}\nfixer has [\"view\", \"apply_patch\"]; {parsed} parsed")
        })
    });
    assert_eq!(demo()?, expected.collect::<Vec<_>>());
    Ok(())
}
