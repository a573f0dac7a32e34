//! The rules hold on a file system that the host supplies.

use std::io;
use std::sync::Arc;

use chimera_interop::fs::{Entries, FileKind, Metadata, OpenFile};
use chimera_interop::{
    Cache, Call, CheckOptions, Code, Decision, Environment, FileSystem, Interop, InteropBuilder,
    MemoryFs, Offer, Root, Utf8Path, Vocabulary,
};

const SKILL: &str = "---\ndescription: d\n---\nBody";

fn builder(fs: impl FileSystem) -> InteropBuilder {
    let environment = Environment::new().with_home("/home");
    Interop::builder("/work").environment(environment).file_system(Arc::new(fs))
}

#[test]
fn the_link_policy_and_the_limits_hold_in_memory() {
    let files = MemoryFs::new()
        .with_file("/home/secret.md", "A secret")
        .with_file("/work/.chimera/skills/good/SKILL.md", SKILL)
        .with_file("/work/.chimera/skills/good/large", vec![b'x'; 2 << 20])
        .with_link("/work/.chimera/skills/good/leak", "/home/secret.md")
        .with_link("/work/.chimera/skills/leak/SKILL.md", "../../../../home/secret.md")
        .with_link("/work/.chimera/skills/loop", "loop")
        .with_link("/work/.chimera/skills/none", "gone")
        .with_link("/home/.chimera/skills/mine/SKILL.md", "/home/secret.md");
    let interop = builder(files).build();
    let (catalog, session) = (interop.scan(), interop.session([]));
    let errors = catalog.diagnostics().iter().map(|diagnostic| diagnostic.code());
    assert_eq!(
        errors.collect::<Vec<_>>(),
        [Code::LinkRefused, Code::LinkCycle, Code::LinkDangling, Code::DescriptionMissing]
    );
    assert_eq!(catalog.skill("mine").unwrap().description(), "A secret");
    let read = |path| session.read_resource(catalog.skill("good").unwrap(), path).unwrap_err();
    assert!(read("leak").to_string().contains("leads out of the skill"));
    assert!(read("large").to_string().contains("over the limit"));
}

#[test]
fn settings_plugins_checks_and_path_scopes_use_it_too() {
    let installed = r#"{"plugins": {"kit@m": [{"installPath": "/kit"}]}}"#;
    let files = MemoryFs::new()
        .with_file("/home/.chimera/config.toml", "policy.deny = 'Bash'")
        .with_file("/home/.claude/plugins/installed_plugins.json", installed)
        .with_file(
            "/kit/agents/a.md",
            "---\nname: a\ndescription: d\ntools: Bash, Read(src/**)\n---\nDo.",
        )
        .with_file("/work/src/a.rs", "")
        .with_link("/work/src/out", "/home");
    let interop = builder(files).build();
    let offer = Offer::new(Vocabulary::Claude.tools(["Read", "Bash"])).authorizing_each_call();
    let run = interop.session(offer).start(interop.scan().agent("kit:a").unwrap()).unwrap();
    assert_eq!(run.grant().labels(), ["Read(src/**)"]);
    let read = |path| run.authorize(&Call::new("Read").with_path(path));
    assert_eq!(read("src/a.rs"), Decision::Allow);
    assert!(matches!(read("src/out/.chimera/config.toml"), Decision::Deny(_)));
    let report = interop.check_with(&CheckOptions::new().with_paths(["/kit"]));
    assert_eq!(report.checked(chimera_interop::Kind::Agent), 1);
}

#[test]
fn a_shared_cache_keeps_two_file_systems_apart() {
    let cache = Cache::default();
    for description in ["one", "two"] {
        let file = format!("---\ndescription: {description}\n---\n");
        let files = MemoryFs::new().with_file("/work/.chimera/skills/a/SKILL.md", file);
        let interop = builder(files).cache(cache.clone()).build();
        assert_eq!(interop.scan().skill("a").unwrap().description(), description);
        assert_eq!(interop.scan().stats().cached(), 1);
    }
}

/// The three required methods, over a folder and a file that never end.
#[derive(Debug)]
struct Endless;

impl FileSystem for Endless {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        match &*path.as_str().replace('\\', "/") {
            "/work" | "/work/a" => Ok(Metadata::new(FileKind::Folder, 0)),
            "/work/a/SKILL.md" => Ok(Metadata::new(FileKind::File, 1)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn entries(&self, _: &Utf8Path) -> io::Result<Entries<'_>> {
        let clutter = std::iter::repeat_with(|| Ok((".x".into(), FileKind::File)));
        Ok(Box::new([Ok(("a".into(), FileKind::Folder))].into_iter().chain(clutter)))
    }

    fn open(&self, _: &Utf8Path) -> io::Result<OpenFile<'_>> {
        Ok(Box::new(io::Read::chain(SKILL.as_bytes(), io::repeat(b'x'))))
    }
}

#[test]
fn the_limits_do_not_rely_on_what_a_file_system_claims() {
    let interop = builder(Endless).plan([Root::skills(".")]).build();
    let catalog = interop.scan();
    assert_eq!(catalog.diagnostics()[0].code(), Code::EntryLimit);
    let error = interop.session([]).activate(catalog.skill("a").unwrap(), "").unwrap_err();
    assert!(error.to_string().contains("over the limit"), "{error}");
    assert_eq!(interop.scan().stats().parsed(), 1, "a file with no revision is read again");
}
