//! Header splitting and recovery, in every dialect.
#![no_main]

use chimera_frontmatter::parse_skill_head;
use chimera_interop::frontmatter::{
    Dialect, Strictness, lint_agent, lint_skill, parse_agent, parse_skill,
};
use chimera_interop::model::ToolAccess;
use chimera_interop::{Origin, Scope, Source};
use chimera_model::text;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let origin = Origin::new(Scope::Project, Source::native("fuzz"));
    let dialects = [&[Dialect::claude(), Dialect::native()], Dialect::harnesses()].concat();
    let dialect = dialects[bytes.len() % dialects.len()];
    let mut diagnostics = lint_skill(bytes, "a", &origin, Strictness::Strict);
    diagnostics.extend(lint_agent(bytes, dialect, "a.md".into(), &origin));
    for diagnostic in diagnostics {
        let excerpt = diagnostic.location().map_or("", |at| &at.excerpt()[at.highlight()]);
        assert!(text::hidden(&format!("{diagnostic}{excerpt}")).next().is_none());
    }

    // The head says what the whole file says.
    if let Ok(whole) = parse_skill(bytes, "a", origin.clone()).into_result() {
        let head = parse_skill_head(bytes, "a", origin.clone()).unwrap().into_result().unwrap();
        assert_eq!(head.with_body(whole.body().unwrap()), whole);
    }

    // Whatever comes before a restriction cannot swallow it.
    let before = String::from_utf8_lossy(bytes).replace("---", "");
    let file = format!("---\nname: a\ndescription: d\n{before}\ntools: Read\n---\n");
    if let Ok(agent) =
        parse_agent(file.as_bytes(), Dialect::claude(), "a.md".into(), origin).into_result()
    {
        assert_ne!(agent.tools(), &ToolAccess::Inherit);
    }
});
