/// What keeps a command line from being read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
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

impl Refusal {
    /// What was found, and how to do without it.
    pub(crate) fn explain(self) -> (&'static str, &'static str) {
        match self {
            Refusal::Backticks => ("backticks", "use `$(…)`, or put plain text in single quotes"),
            Refusal::Compound => (
                "a subshell, a loop or other shell syntax",
                "write plain commands joined by `&&`, `||`, `;` or `|`",
            ),
            Refusal::Control => ("a control character", "remove it"),
            Refusal::Expansion => (
                "a `$` other than `$NAME`, `${NAME}` or `$(…)`",
                "write the value out, or put plain text in single quotes",
            ),
            Refusal::HereDocument => (
                "a here-document that may not be plain text",
                "open it with `<<'END'`, close it with `END` alone on a line, \
                 and inside `$(…)` give it only to `cat`",
            ),
            Refusal::Missing => {
                ("no program where one is needed", "start each part with a program")
            }
            Refusal::PowerShell => (
                "PowerShell syntax",
                "use only plain or wholly quoted words, `;`, `|`, `&&` and `||`",
            ),
            Refusal::Redirection => (
                "a redirection",
                "use a file tool or pass the file as an argument, \
                 and end a command only with `2>&1` or `>/dev/null`",
            ),
            Refusal::TooLarge => {
                ("over 128 KiB, 1000 parts or 8 levels of `$(…)`", "split it into several calls")
            }
            Refusal::Unclosed => ("an unclosed quote, `$(` or `\\`", "close it"),
        }
    }
}
