//! Characters that a model reads but a reviewer does not see.

use chimera_model::{Code, Diagnostic, text};

use crate::parsed::Report;

pub(super) fn check(report: &mut Report<'_>) {
    let mut found = text::hidden(report.text()).peekable();
    while let Some((start, first)) =
        found.next().filter(|_| report.has_room_for(Code::HiddenCharacter))
    {
        // A run of them, such as a sentence in tag characters, is one problem.
        let (mut end, mut more) = (start + first.len_utf8(), 0);
        while let Some((_, next)) = found.next_if(|(at, _)| *at == end) {
            (end, more) = (end + next.len_utf8(), more + 1);
        }
        let others = if more > 0 { format!(", with {more} more after it") } else { String::new() };
        let problem = format!("the hidden character U+{:04X} is here{others}", u32::from(first));
        let mut hidden = Diagnostic::new(Code::HiddenCharacter, problem);
        // YAML ends a line at these, so without one the next key would join the value before it.
        if report.text()[start..end].contains(['\u{85}', '\u{2028}', '\u{2029}']) {
            hidden = hidden.with_remedy("replace it with an ordinary line end");
        }
        report.push(&(start..end), hidden);
    }
}
