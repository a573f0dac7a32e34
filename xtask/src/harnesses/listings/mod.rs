//! `cargo xtask harnesses --listings`: compares the list of skills that each program sends with ours.

mod homes;
mod sent;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::frontmatter::parse_skill;
use chimera_interop::view::{Cut, HarnessTable, SkillListing};
use chimera_interop::{Environment, Harness, Interop, Origin, Scope, Source};
use serde::{Deserialize, Serialize};

use self::homes::CASES;
use self::sent::{Entry, Sent};
use super::programs::{PINNED, Sandbox};
use super::trial::Visit;
use super::{Options, skills};
use crate::write;

/// The sizes of the homes that are made from folders of real skills.
const SIZES: [usize; 2] = [30, 470];
/// How far our characters may be from a program's.
const TOLERANCE: f64 = 0.02;

/// What a list comes to. Names are sorted, and one that two skills have is there twice.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Answer {
    characters: usize,
    /// The entries that are not built in.
    listed: usize,
    shortened: Vec<String>,
    omitted: Vec<String>,
}

pub(super) fn run(dirs: &[Utf8PathBuf], options: &Options) -> Result<()> {
    let is_home = |dir: &&Utf8PathBuf| dir.join("home").is_dir();
    let (laid_out, of_skills): (Vec<_>, Vec<_>) = dirs.iter().partition(is_home);
    let real = of_skills.iter().map(|dir| skills::read(dir, true)).collect::<Result<Vec<_>>>()?;
    let real = Vec::from_iter(real.into_iter().flatten());
    ensure!(of_skills.is_empty() || !real.is_empty(), "the folders hold no `SKILL.md`");
    ensure!(
        !options.bless || dirs.is_empty() && options.to.is_none(),
        "only a whole run is recorded"
    );

    println!("| Program | Home | Skills | Sent | We say | Shortened | Omitted | Cuts differ |");
    println!("|---|---|---|---|---|---|---|---|");
    let (mut record, mut disagreements) = (BTreeMap::new(), Vec::new());
    for (harness, ..) in
        PINNED.into_iter().filter(|pinned| options.to.is_none_or(|to| to == pinned.0))
    {
        let mut judge = |home: &str, lay_out: &dyn Fn(&Sandbox) -> Result<()>| -> Result<()> {
            let sandbox = Sandbox::new(options.programs.as_deref())?;
            lay_out(&sandbox)?;
            let listing = listing(harness, sandbox.home());
            let (ours, theirs) = (Answer::ours(&listing), ask(harness, &sandbox, &listing)?);
            let wrong_cuts = wrong_cuts(&ours, &theirs).len();
            println!(
                "| {} | {home} | {} | {} | {} | {} | {} | {wrong_cuts} |",
                sandbox.label(harness)?,
                theirs.listed + theirs.omitted.len(),
                theirs.characters,
                ours.characters,
                theirs.shortened.len(),
                theirs.omitted.len(),
            );
            let label = format!("{harness}, {home}");
            disagreements
                .extend(compare(&ours, &theirs).iter().map(|what| format!("{label}: {what}")));
            record.insert(label, theirs);
            Ok(())
        };
        for case in CASES.iter().filter(|case| dirs.is_empty() && case.harnesses.contains(&harness))
        {
            judge(case.name, &|sandbox| case.lay_out(harness, sandbox.home()))?;
        }
        for dir in &laid_out {
            judge(dir.file_name().unwrap_or(dir.as_str()), &|sandbox| {
                sandbox.lay_over(dir)?;
                homes::move_records(&camino::absolute_utf8(dir.join("home"))?, sandbox.home())
            })?;
        }
        for size in SIZES.into_iter().filter(|_| !real.is_empty()) {
            judge(&format!("{size} skills"), &|sandbox| {
                homes::fill(harness, sandbox.home(), &real, size)
            })?;
        }
    }
    if options.bless {
        let lines = record.iter().map(|(label, answer)| {
            Ok(format!("  {}: {}", serde_json::json!(label), serde_json::to_string(answer)?))
        });
        let text = format!("{{\n{}\n}}\n", lines.collect::<Result<Vec<_>>>()?.join(",\n"));
        fs::write(crate::workspace().join("xtask/src/harnesses/listings/recorded.json"), text)?;
    }
    disagreements.iter().for_each(|disagreement| println!("DIFFERS {disagreement}"));
    ensure!(disagreements.is_empty(), "correct the harness's module in `compare/listing`");
    Ok(())
}

fn listing(harness: Harness, home: &Utf8Path) -> SkillListing {
    let environment = Environment::new().with_home(home);
    let interop = Interop::builder(home.join("project")).environment(environment).build();
    HarnessTable::new(&interop.compare_harnesses()).listings[&harness].clone()
}

fn opening(harness: Harness, sandbox: &Sandbox) -> Result<String> {
    if harness == Harness::Gemini {
        // With nobody to ask, it would leave out the tool that an owner's session has.
        let path = sandbox.home().join(".gemini/settings.json");
        let mut settings: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
        settings["tools"]["allowed"] = serde_json::json!(["activate_skill"]);
        write(&path, settings.to_string())?;
    }
    let visit = Visit { typed: "Hello.".to_owned(), model: None, errand: None };
    let transcript = sandbox.visit(harness, &visit)?;
    ensure!(!transcript.opening.is_empty(), "`{harness}` sent nothing:\n{}", transcript.printed);
    Ok(transcript.opening)
}

/// What [`Sandbox::list`] gives for the other programs, from the list that Claude Code sends.
pub(super) fn claudes_skills(sandbox: &Sandbox) -> Result<HashMap<Utf8PathBuf, String>> {
    let own = sandbox.home().join(".claude/skills");
    // A built-in skill would pass for a refused one of its name.
    write(&own.with_file_name("settings.json"), r#"{"disableBundledSkills": true}"#)?;
    fs::rename(sandbox.skills(), &own)?;
    let opening = opening(Harness::Claude, sandbox)?;
    fs::rename(own, sandbox.skills())?;
    let names = sent::read(Harness::Claude, &opening)?.entries.into_iter().map(|entry| entry.name);
    Ok(names.map(|name| (Utf8Path::new(name).join("SKILL.md"), name.to_owned())).collect())
}

/// What `harness` sends. `listing` only says which names are the owner's, and where their files are.
fn ask(harness: Harness, sandbox: &Sandbox, listing: &SkillListing) -> Result<Answer> {
    let opening = opening(harness, sandbox)?;
    let Sent { characters, entries } = sent::read(harness, &opening)
        .with_context(|| format!("cannot read the list of `{harness}`"))?;

    let mut files = BTreeMap::<&str, Vec<&Utf8Path>>::new();
    for entry in listing.entries.iter() {
        files.entry(&entry.name).or_default().push(&entry.path);
    }
    let mut answer = Answer { characters, ..Answer::default() };
    for entry in entries.iter().rev() {
        let Some(file) = files.get_mut(entry.name).and_then(Vec::pop) else { continue };
        answer.listed += 1;
        if is_shortened(harness, entry, file)? {
            answer.shortened.push(entry.name.to_owned());
        }
    }
    answer.shortened.sort();
    let left = files.iter().flat_map(|(name, files)| files.iter().map(|_| name.to_string()));
    answer.omitted = left.collect();
    Ok(answer)
}

fn is_shortened(harness: Harness, entry: &Entry<'_>, file: &Utf8Path) -> Result<bool> {
    Ok(match harness {
        Harness::Claude => entry.description.is_empty() || entry.description.ends_with('…'),
        // It may cut a description with no mark.
        Harness::Codex => {
            let origin = Origin::new(Scope::User, Source::native("judge"));
            let parsed = parse_skill(&fs::read(file)?, "skill", origin).into_result();
            let whole = parsed.as_ref().map_or("", |skill| skill.description());
            let letters = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
            entry.description.is_empty() || letters(entry.description) < letters(whole)
        }
        _ => entry.description.is_empty(),
    })
}

impl Answer {
    fn ours(listing: &SkillListing) -> Answer {
        let names = |is_omitted: bool| {
            let is_cut_so = |cut| (cut == Cut::Omitted) == is_omitted;
            let cut = listing.entries.iter().filter(|entry| entry.cut.is_some_and(is_cut_so));
            let mut names = Vec::from_iter(cut.map(|entry| entry.name.clone()));
            names.sort();
            names
        };
        Answer {
            characters: listing.characters.unwrap_or_default(),
            listed: listing.skills - listing.omitted,
            shortened: names(false),
            omitted: names(true),
        }
    }
}

fn compare(ours: &Answer, theirs: &Answer) -> Vec<String> {
    let mut disagreements = wrong_cuts(ours, theirs);
    if ours.characters.abs_diff(theirs.characters) as f64 > theirs.characters as f64 * TOLERANCE {
        disagreements.push(format!("{} characters, we say {}", theirs.characters, ours.characters));
    }
    if ours.listed != theirs.listed {
        disagreements.push(format!("{} skills, we say {}", theirs.listed, ours.listed));
    }
    disagreements
}

fn wrong_cuts(ours: &Answer, theirs: &Answer) -> Vec<String> {
    let cuts = |answer: &Answer| -> BTreeSet<String> {
        let shortened = answer.shortened.iter().map(|name| format!("shortens {name}"));
        shortened.chain(answer.omitted.iter().map(|name| format!("omits {name}"))).collect()
    };
    let (ours, theirs) = (cuts(ours), cuts(theirs));
    let missed = theirs.difference(&ours).map(|cut| format!("it {cut}"));
    missed.chain(ours.difference(&theirs).map(|cut| format!("only we say that it {cut}"))).collect()
}

// Paths count towards a list, so the home must be as long as the recorded one.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn our_lists_are_those_that_the_programs_were_recorded_to_send() {
        let record: BTreeMap<String, Answer> =
            serde_json::from_str(include_str!("recorded.json")).unwrap();
        for (case, &harness) in
            CASES.iter().flat_map(|case| case.harnesses.iter().map(move |h| (case, h)))
        {
            let scratch = tempfile::tempdir_in("/tmp").unwrap();
            let home = Utf8Path::from_path(scratch.path()).unwrap();
            fs::create_dir_all(home.join("project/.git")).unwrap();
            case.lay_out(harness, home).unwrap();
            let label = format!("{harness}, {}", case.name);
            assert_eq!(
                compare(&Answer::ours(&listing(harness, home)), &record[&label]),
                [""; 0],
                "{label}"
            );
        }
    }

    #[test]
    fn another_size_or_another_cut_is_a_disagreement() {
        let answer = |characters, name: &str| Answer {
            characters,
            shortened: vec![name.into()],
            ..Answer::default()
        };
        assert_eq!(
            compare(&answer(1030, "a"), &answer(1000, "b")),
            ["it shortens b", "only we say that it shortens a", "1000 characters, we say 1030"]
        );
    }
}
