//! Where the summary of a long list stands, which a fixture cannot show: it keeps the streams apart.

use std::cell::RefCell;
use std::io::{self, Write};

use chimera_interop::{Environment, Utf8Path};
use chimera_interop_cli::{Process, run};

/// One of two streams that reach the same reader.
struct Shared<'a>(&'a RefCell<Vec<u8>>);

impl Write for Shared<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_summary_is_last_on_a_terminal_and_first_in_a_pipe() {
    let scratch = tempfile::tempdir().unwrap();
    let home = Utf8Path::from_path(scratch.path()).unwrap();
    std::fs::create_dir_all(home.join(".claude/agents")).unwrap();
    for number in 0..30 {
        let text = format!("---\nname: a{number}\ndescription: d\n---\nWork.\n");
        std::fs::write(home.join(format!(".claude/agents/a{number}.md")), text).unwrap();
    }
    for is_terminal in [true, false] {
        let process = Process {
            arguments: ["chimera-interop", "agents", "--color=never"].map(Into::into).into(),
            environment: Environment::new().with_home(home),
            directory: Ok(home.into()),
            terminal_width: is_terminal.then_some(80),
            stdout_is_terminal: is_terminal,
            stderr_is_terminal: true,
        };
        let both = RefCell::default();
        assert_eq!(run(process, &mut Shared(&both), &mut Shared(&both)), 0);
        let text = String::from_utf8(both.into_inner()).unwrap();
        let lines = Vec::from_iter(text.lines());
        let summary = lines[if is_terminal { lines.len() - 3 } else { 0 }];
        assert!(summary.starts_with("30 agents: 30 in "), "{text}");
    }
}
