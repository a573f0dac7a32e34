//! Judges what reached the model.

use super::home::{self, PROJECT_SKILLS, SKILL};
use crate::harnesses::trial::Transcript;

/// A cell of the table, or the fault.
pub(super) type Mark = Result<String, String>;

/// What Gemini CLI and Codex put before a tool's result.
const WRAPPERS: [&str; 2] = ["<untrusted_context>\n", " seconds\nOutput:\n\n"];
/// How our note after a part starts.
const NOTE: &str = "\n\n[Part ";

pub(super) fn told_to_search(transcript: &Transcript) -> Mark {
    // A client that defers the tool lists its bare name, which says nothing of when to use it.
    let mut sentences = transcript.opening.lines().filter(|line| line.split(' ').count() > 3);
    let is_told = sentences.any(|sentence| sentence.contains("search_skills"));
    yes_if(is_told, || "no sentence in the first request names `search_skills`".to_owned())
}

pub(super) fn project_skills(transcript: &Transcript) -> Mark {
    let missing = PROJECT_SKILLS.into_iter().filter(|name| !transcript.opening.contains(name));
    match Vec::from_iter(missing)[..] {
        [] => Ok(format!("all {}", PROJECT_SKILLS.len())),
        ref missing => Err(format!("{} are left out, such as {}", missing.len(), missing[0])),
    }
}

pub(super) fn search(transcript: &Transcript) -> Mark {
    answer_holds(transcript, 0, SKILL)
}

pub(super) fn load(transcript: &Transcript) -> Mark {
    answer_holds(transcript, 1, &home::body(""))
}

pub(super) fn file(transcript: &Transcript) -> Mark {
    let parts = transcript.answers.get(2..).unwrap_or_default();
    let (read, file) = (String::from_iter(parts.iter().map(|part| piece(part))), home::file());
    if read == file {
        return Ok(format!("{} parts", parts.len()));
    }
    let same = read.bytes().zip(file.bytes()).take_while(|(read, file)| read == file).count();
    let rest = String::from_utf8_lossy(&read.as_bytes()[same..]);
    Err(format!("{same} of {} bytes arrived, and then {}", file.len(), excerpt(&rest)))
}

/// Whether the prompt arrived with `words` in their place.
pub(super) fn prompt(transcript: &Transcript, words: &str) -> Mark {
    yes_if(transcript.opening.contains(&home::body(words)), || {
        let start = transcript.opening.find(home::BODY_START);
        excerpt(start.map_or(&transcript.printed, |start| &transcript.opening[start..]))
    })
}

fn answer_holds(transcript: &Transcript, step: usize, text: &str) -> Mark {
    let answer = transcript.answers.get(step).ok_or("the model had no way to get there")?;
    yes_if(answer.contains(text), || excerpt(answer))
}

/// A part, less what the client and the server have put around it.
fn piece(part: &str) -> &str {
    let inner = WRAPPERS.iter().find_map(|wrapper| part.split_once(wrapper));
    let inner = inner.map_or(part, |(_, inner)| inner);
    inner.rsplit_once(NOTE).map_or(inner, |(piece, _)| piece)
}

fn yes_if(holds: bool, fault: impl FnOnce() -> String) -> Mark {
    if holds { Ok("yes".to_owned()) } else { Err(fault()) }
}

fn excerpt(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(120)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(pieces: &[&str]) -> Mark {
        let parts = pieces.iter().map(|piece| {
            format!("<untrusted_context>\n{piece}\n\n[Part 1 of 2.]\n</untrusted_context>")
        });
        let answers = [String::new(), String::new()].into_iter().chain(parts).collect();
        file(&Transcript { answers, ..Transcript::default() })
    }

    #[test]
    fn a_file_passes_only_if_every_byte_arrives() {
        let whole = home::file();
        let (first, second) = whole.split_at("# Readings\n".len());
        assert_eq!(read(&[first, second]).unwrap(), "2 parts");
        assert!(read(&[first]).unwrap_err().starts_with("11 of "));
        assert!(read(&[first.trim_end(), second]).unwrap_err().starts_with("10 of "));
    }
}
