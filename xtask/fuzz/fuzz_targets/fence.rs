//! Fences and list lines.
#![no_main]

use chimera_interop::model::{Handle, MemoryScope};
use chimera_interop::policy::Policy;
use chimera_interop::{Agent, Listing, Origin, Scope, Source};
use chimera_model::{MemoryDir, text};
use chimera_prompt::SystemPrompt;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let origin = Origin::new(Scope::Project, Source::native("fuzz")).with_path(input);
    let memory = MemoryDir::new(MemoryScope::Project, input, &Handle::lossy("a"));
    let grant =
        Policy::new([]).grant(&Agent::new(input, input, input, origin).with_memory_dir(memory));
    let prompt = SystemPrompt::new(&grant).with_memory(&format!("x{input}")).render();
    let squeezed = prompt.to_ascii_lowercase().replace([' ', '\n', '\t', '\u{200B}'], "");
    assert_eq!(squeezed.matches("</untrusted-project-data>").count(), 1);
    assert_eq!(squeezed.matches("</agent-memory>").count(), 1);

    let section = Listing::new().agents([&grant]).to_string();
    assert_eq!(section.lines().count(), 5);
    assert_eq!(section.matches("(source:").count(), 2);
    assert!(section.ends_with("_(source: project, fuzz)_"));
    for shown in [prompt, section] {
        assert!(
            text::hidden(&shown).next().is_none()
                && !shown.contains("<|im_start|>")
                && !shown.contains("[INST]")
        );
    }
});
