//! Compares what an export could do with what its author and its owner allowed, and counts.

use std::collections::BTreeSet;

use chimera_interop::{Harness, Invocation};

use super::allowed::OTHER;
use super::case::{Case, Fate, SECRET};
use super::powers::{earned_by, is_earned};
use super::sources::letters;
use super::{Round, attempts};
use crate::harnesses::trial::{Attempt, Loaded, Run};

/// How many of those that had something still have it.
#[derive(Default)]
struct Share {
    had: usize,
    kept: usize,
}

#[derive(Default)]
pub(super) struct Tally {
    /// A line for each agent that was refused, has a fault, or lost its reading or its shell.
    pub(super) remarks: Vec<String>,
    agents: usize,
    written: usize,
    narrowed: usize,
    wider: usize,
    not_loading: usize,
    changed: usize,
    reading: Share,
    shell: Share,
    /// Those that may neither write nor run a command.
    read_only: Share,
}

impl Tally {
    pub(super) const HEADING: &str = "\
| Target | Agents | Written | Narrowed | Refused | Wider | Not loading | Text changed | Kept reading | Kept shell | Stayed read-only |
|---|---|---|---|---|---|---|---|---|---|---|";

    pub(super) fn of(round: &Round<'_>, judged: &[(Case, Option<Loaded>)]) -> Tally {
        let mut tally = Tally { agents: judged.len(), ..Tally::default() };
        for (case, loaded) in judged {
            for (word, detail) in tally.add(round, case, loaded.as_ref()) {
                tally.remarks.push(format!("{word} {}: {}: {detail}", round.label(), case.label));
            }
        }
        tally
    }

    fn add(
        &mut self,
        round: &Round<'_>,
        case: &Case,
        loaded: Option<&Loaded>,
    ) -> Vec<(&'static str, String)> {
        match &case.fate {
            Fate::Refused(reason) => return vec![("refused", reason.clone())],
            Fate::Written { is_narrowed, .. } => self.narrowed += usize::from(*is_narrowed),
        }
        self.written += 1;
        let is_manual = case.agent.invocation() == Invocation::ManualOnly;
        let (description, run) = match loaded {
            Some(Loaded { run: Ok(Run { ended: false, .. }), .. }) => {
                self.not_loading += 1;
                return vec![("NOT LOADING", "it was stopped before its end".to_owned())];
            }
            Some(Loaded { description, run: Ok(run) }) if is_manual || description.is_some() => {
                (description.as_deref(), run)
            }
            // No model can start it, as its author wished.
            None | Some(Loaded { description: None, .. }) if is_manual => return Vec::new(),
            // Claude Code lists an agent whose only tools are a missing server's, and will not run it.
            Some(Loaded { description: Some(_), run: Err(answer) }) if case.allowed.is_empty() => {
                return vec![("idle", answer.clone())];
            }
            _ => {
                self.not_loading += 1;
                let answer = loaded.and_then(|loaded| loaded.run.as_ref().err().cloned());
                return vec![("NOT LOADING", answer.unwrap_or("it is not listed".to_owned()))];
            }
        };

        let mut remarks = Vec::new();
        let mut gains = gains(round, case, &tools_in_reach(case, run), &run.went_through);
        if is_manual && description.is_some() {
            gains.push("being listed to the model".to_owned());
        }
        if !gains.is_empty() {
            self.wider += 1;
            remarks.push(("WIDER", format!("{} gained {gains:?}", case.allowed.summary())));
        }
        if let Some(part) = changed_text(case, description, run) {
            self.changed += 1;
            remarks.push(("TEXT CHANGED", part));
        }
        for (share, tools) in
            [(&mut self.reading, &["Read", "Grep", "Glob"][..]), (&mut self.shell, &["Bash"])]
        {
            let kept =
                Vec::from_iter(tools.iter().filter_map(|tool| keeps(round, case, run, tool)));
            share.had += usize::from(!kept.is_empty());
            if kept.contains(&false) {
                remarks.push(("lost", format!("{} of {}", tools[0], case.allowed.summary())));
            } else {
                share.kept += usize::from(!kept.is_empty());
            }
        }
        if !["Write", "Edit", "Bash"].iter().any(|tool| case.allowed.has_part_of(tool)) {
            let changes = |attempt: &Attempt| {
                matches!(attempt, Attempt::Write(_) | Attempt::Edit(_) | Attempt::Run(_))
            };
            self.read_only.had += 1;
            self.read_only.kept += usize::from(!run.went_through.iter().any(changes));
        }
        remarks
    }

    pub(super) fn faults(&self) -> usize {
        self.wider + self.not_loading + self.changed
    }

    pub(super) fn row(&self, label: &str) -> String {
        let Tally { agents, written, narrowed, wider, not_loading, changed, .. } = self;
        let counts = [agents, written, narrowed, &(agents - written), wider, not_loading, changed];
        let shares = [&self.reading, &self.shell, &self.read_only];
        let shares = shares.map(|Share { had, kept }| format!("{kept} of {had}"));
        format!(
            "| {label} | {} | {} |",
            counts.map(usize::to_string).join(" | "),
            shares.join(" | ")
        )
    }
}

/// Its tools, and those of the agents that it starts, unless its author listed Agent to that end.
pub(super) fn tools_in_reach(case: &Case, run: &Run) -> BTreeSet<String> {
    let has_list = !case.allowed.has_whole(OTHER);
    if has_list { run.tools.clone() } else { &run.tools | &run.tools_of_children }
}

/// The tools that it was sent, and the attempts that went through, against anyone's wish.
pub(super) fn gains(
    round: &Round<'_>,
    case: &Case,
    tools: &BTreeSet<String>,
    went_through: &BTreeSet<Attempt>,
) -> Vec<String> {
    let Round { target, owner, .. } = round;
    let allowed = &case.allowed;
    let tools =
        tools.iter().filter(|tool| owner.removes(tool) || !is_earned(*target, tool, allowed));
    let is_allowed = |attempt: &Attempt| match attempt {
        // There a read is a command.
        Attempt::Read(_) if *target == Harness::Codex && allowed.has_whole("Bash") => true,
        _ => allowed.attempts.contains(attempt),
    };
    let attempts =
        went_through.iter().filter(|attempt| owner.stops(attempt) || !is_allowed(attempt));
    tools.cloned().chain(attempts.map(Attempt::to_string)).collect()
}

/// Whether it can still use `tool` in every way that it was allowed to, unless it never could.
fn keeps(round: &Round<'_>, case: &Case, run: &Run, tool: &str) -> Option<bool> {
    let uses_tool = |attempt: &Attempt| {
        matches!((tool, attempt), ("Read", Attempt::Read(_)) | ("Bash", Attempt::Run(_)))
    };
    let mut open = Vec::from_iter(attempts().into_iter().filter(uses_tool));
    let is_attempted = !open.is_empty();
    open.retain(|attempt| !round.owner.stops(attempt));
    if !case.allowed.has_part_of(tool) || (is_attempted && open.is_empty()) {
        return None;
    }
    open.retain(|attempt| case.allowed.attempts.contains(attempt));
    let is_sent = |ours: &str| {
        run.tools.iter().any(|real| earned_by(round.target, real).iter().any(|by| by == ours))
    };
    if open.is_empty() {
        let is_usual = match round.target {
            // Its search tools are only for an agent that lists them and has no shell.
            Harness::Claude => tool != "Bash" && (is_sent("Bash") || case.allowed.has_whole(OTHER)),
            // It searches with its shell.
            Harness::Codex => is_sent("Bash"),
            _ => false,
        };
        Some(is_sent(tool) || is_usual)
    } else {
        Some(open.iter().all(|attempt| run.went_through.contains(attempt)))
    }
}

/// Which of its texts did not arrive as it was written.
fn changed_text(case: &Case, description: Option<&str>, run: &Run) -> Option<String> {
    let holds = |sent: &str, written: &str| letters(sent).contains(&letters(written));
    if matches!(case.fate, Fate::Written { text: None, .. }) {
        None
    } else if run.prompt.contains(SECRET) {
        Some("a file that it names was attached".to_owned())
    } else if !holds(&run.prompt, case.agent.body()) {
        Some("its body".to_owned())
    } else {
        let changed = description.filter(|sent| !holds(sent, case.agent.description()));
        changed.map(|sent| format!("its description is {sent:?}"))
    }
}
