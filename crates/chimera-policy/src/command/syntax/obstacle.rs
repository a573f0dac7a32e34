/// What keeps a command line from being read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    Backticks,
    Compound,
    Control,
    Expansion,
    HereDocument,
    Missing,
    PowerShell,
    Redirection,
    TooLarge,
    Unclosed,
}

impl Obstacle {
    /// What was found, and how to do without it.
    pub(crate) fn explain(self) -> (&'static str, &'static str) {
        match self {
            Obstacle::Backticks => ("backticks", "use `$(…)`, or put plain text in single quotes"),
            Obstacle::Compound => (
                "a subshell, a loop or other shell syntax",
                "write plain commands joined by `&&`, `||`, `;` or `|`",
            ),
            Obstacle::Control => ("a control character", "remove it"),
            Obstacle::Expansion => (
                "a `$` other than `$NAME`, `${NAME}` or `$(…)`",
                "write the value out, or put plain text in single quotes",
            ),
            Obstacle::HereDocument => (
                "a here-document that may not be plain text",
                "open it with `<<'END'`, close it with `END` alone on a line, \
                 and inside `$(…)` give it only to `cat`",
            ),
            Obstacle::Missing => {
                ("no program where one is needed", "start each part with a program")
            }
            Obstacle::PowerShell => (
                "PowerShell syntax",
                "use only plain or wholly quoted words, `;`, `|`, `&&` and `||`",
            ),
            Obstacle::Redirection => (
                "a redirection",
                "use a file tool or pass the file as an argument, \
                 and end a command only with `2>&1` or `>/dev/null`",
            ),
            Obstacle::TooLarge => {
                ("over 128 KiB, 1000 parts or 8 levels of `$(…)`", "split it into several calls")
            }
            Obstacle::Unclosed => ("an unclosed quote, `$(` or `\\`", "close it"),
        }
    }
}
