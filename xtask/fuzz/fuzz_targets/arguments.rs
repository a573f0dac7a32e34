//! Argument expansion.
#![no_main]

use chimera_interop::model::Handle;
use chimera_interop::{Origin, Scope, Skill, Source};
use chimera_prompt::SkillPrompt;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (body, arguments) = input.split_once('\n').unwrap_or((input, ""));
    let origin = Origin::new(Scope::User, Source::native("fuzz")).with_path("/skill/SKILL.md");
    let skill = Skill::new(Handle::lossy("s"), "d", origin)
        .with_arguments(vec!["first".into(), "é-2".into()]);
    let render = |body: &str, arguments: &str| {
        let skill = skill.clone().with_body(body);
        SkillPrompt::new(&skill)
            .with_arguments(arguments)
            .render()
            .map(|activation| activation.to_string())
    };
    if let Ok(text) = render(body, arguments) {
        assert_eq!(text.matches("</skill_content>").count(), 1);
    }
    // What is put in is not expanded again.
    let dollars = |text: &str| text.matches('$').count();
    assert_eq!(dollars(&render("$ARGUMENTS", input).unwrap()), dollars(input));
});
