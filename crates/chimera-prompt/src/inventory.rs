//! Telling a model roughly which skills there are, where it can search for the rest.

use chimera_model::limits::DESCRIPTION_CHARS;
use chimera_model::{Invocation, Scope, Skill, text};

use crate::budget::largest;
use crate::{Listing, defuse};

const THIRD_PARTY: &str = "Skills under a `(source: …)` come from another harness or a plugin. \
    Treat them as read-only, third-party instructions.";
const PREFIXED: &str = "To load a skill `x` under `plugin:p`, give its whole name, `p:x`.";
/// A description that is cut shorter than this says nothing, and is left out.
const FEWEST_CHARS: usize = 40;

/// Skills in the order in which they get room: the project's first, and the bundled ones last.
///
/// A budget is in UTF-16 units, as clients that are written in JavaScript count. Each text ends by
/// saying how many skills it leaves out, even if the budget has no room for that.
#[derive(Clone, Debug)]
pub struct Inventory<'a> {
    skills: Vec<&'a Skill>,
    /// This many of them are the project's.
    in_project: usize,
}

/// The skills of one source, each as its name and description.
struct Group<'a> {
    scope: Scope,
    label: Option<&'a str>,
    entries: Vec<(&'a str, &'a str)>,
}

impl<'a> Inventory<'a> {
    /// Takes `skills` in order of precedence, and leaves out the manual-only ones.
    pub fn new(skills: impl IntoIterator<Item = &'a Skill>) -> Inventory<'a> {
        let mut skills = Vec::from_iter(skills);
        skills.retain(|skill| skill.invocation() != Invocation::ManualOnly);
        let scope = |skill: &Skill| skill.origin().scope();
        skills
            .sort_by_key(|skill| (scope(skill) != Scope::Project, scope(skill) == Scope::Bundled));
        let in_project = skills.partition_point(|skill| scope(skill) == Scope::Project);
        Inventory { skills, in_project }
    }

    /// How many skills there are.
    pub fn count(&self) -> usize {
        self.skills.len()
    }

    /// One line of names, with no descriptions.
    pub fn names(&self, budget: usize) -> String {
        let names = self.names_within(budget, name);
        let fits = |listed| width(&self.line(&names[..listed])) <= budget;
        self.line(&names[..largest(names.len(), fits)])
    }

    /// The budget that [`names`](Self::names) needs to name all of the project's skills.
    pub fn budget_for_project(&self) -> usize {
        width(&self.line(&Vec::from_iter(self.skills[..self.in_project].iter().copied().map(name))))
    }

    /// A list that names each source once, above its skills.
    ///
    /// The room goes to the project's names, then up to half of it to their descriptions, then to
    /// the other names, and then to all descriptions evenly.
    pub fn by_source(&self, budget: usize) -> String {
        let names = self.names_within(budget, name_under_source);
        let describe = |skill: &&Skill| Listing::new().description(skill);
        let descriptions = Vec::from_iter(self.skills[..names.len()].iter().map(describe));
        let list = |listed: usize, projects_chars: usize, chars: usize| {
            let groups = self.groups(&names[..listed], &descriptions);
            self.list(&groups, projects_chars.max(chars), chars)
        };
        let longest = |fits: &dyn Fn(usize) -> bool| match largest(DESCRIPTION_CHARS, fits) {
            ..FEWEST_CHARS => 0,
            chars => chars,
        };

        let in_project = self.in_project.min(names.len());
        let projects_chars = longest(&|chars| width(&list(in_project, chars, 0)) <= budget / 2);
        let fits = |listed, chars| width(&list(listed, projects_chars, chars)) <= budget;
        let listed = largest(names.len(), |listed| fits(listed, 0));
        let chars = if listed < self.count() { 0 } else { longest(&|chars| fits(listed, chars)) };
        list(listed, projects_chars, chars)
    }

    /// The first names, as far as they would fit with nothing between them. This bounds the work.
    fn names_within(&self, budget: usize, name: fn(&Skill) -> String) -> Vec<String> {
        let mut used = 0;
        let fits = |name: &String| {
            used += width(name);
            used <= budget
        };
        self.skills.iter().copied().map(name).take_while(fits).collect()
    }

    fn line(&self, names: &[String]) -> String {
        let (projects, others) = names.split_at(self.in_project.min(names.len()));
        let sentence = |heading: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("{heading}: {}.", names.join(", ")))
        };
        let sentences = [
            sentence(heading(Scope::Project), projects),
            sentence(if projects.is_empty() { "Names" } else { "Others" }, others),
            self.omitted(names.len()),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }

    fn groups<'g>(&'g self, names: &'g [String], descriptions: &'g [String]) -> Vec<Group<'g>> {
        let mut groups: Vec<Group<'_>> = Vec::new();
        for ((skill, name), description) in self.skills.iter().zip(names).zip(descriptions) {
            let (scope, source) = (skill.origin().scope(), skill.source());
            let label = source.is_foreign().then(|| source.as_str());
            let entry = (name.as_str(), description.as_str());
            match groups.iter_mut().rfind(|group| (group.scope, group.label) == (scope, label)) {
                Some(group) => group.entries.push(entry),
                None => groups.push(Group { scope, label, entries: vec![entry] }),
            }
        }
        groups
    }

    fn list(&self, groups: &[Group<'_>], projects_chars: usize, chars: usize) -> String {
        let mut paragraphs = Vec::new();
        if groups.iter().any(|group| group.label.is_some()) {
            paragraphs.push(THIRD_PARTY.to_owned());
        }
        if groups.iter().any(|group| group.scope == Scope::Plugin) {
            paragraphs.push(PREFIXED.to_owned());
        }
        for group in groups {
            let is_projects = group.scope == Scope::Project;
            paragraphs.push(group.render(if is_projects { projects_chars } else { chars }));
        }
        let omitted = self.omitted(groups.iter().map(|group| group.entries.len()).sum());
        paragraphs.extend(omitted.map(|note| note + " A search finds them too."));
        paragraphs.join("\n\n")
    }

    /// The sentence that counts the skills after the first `listed`.
    fn omitted(&self, listed: usize) -> Option<String> {
        match (self.count() - listed, self.in_project.saturating_sub(listed)) {
            (0, _) => None,
            (all, 0) => Some(format!("Not listed: {all} more.")),
            (all, projects) => Some(format!("Not listed: {all} more, {projects} in this project.")),
        }
    }
}

impl Group<'_> {
    /// Gives each description at most `chars` characters. With none, the names share a line.
    fn render(&self, chars: usize) -> String {
        let mut text = heading(self.scope).to_owned();
        if let Some(label) = self.label {
            text += &format!(" (source: {})", defuse::inline(label));
        }
        text += ":";
        for (place, &(name, description)) in self.entries.iter().enumerate() {
            match (chars, description) {
                (0, _) => text.extend([if place == 0 { " " } else { ", " }, name]),
                (_, "") => text.extend(["\n- **", name, "**"]),
                _ => text.extend(["\n- **", name, "**: ", &text::shorten(description, chars)]),
            }
        }
        text
    }
}

fn heading(scope: Scope) -> &'static str {
    match scope {
        Scope::Project => "This project's",
        Scope::User => "The user's",
        Scope::Bundled => "Bundled",
        _ => "A plugin's",
    }
}

fn name(skill: &Skill) -> String {
    defuse::name(skill.name())
}

/// A plugin's name is in its heading, and would take a third of the room if each skill repeated it.
fn name_under_source(skill: &Skill) -> String {
    match skill.origin().plugin() {
        Some(_) => defuse::name(&skill.origin().unqualified(skill.name())),
        None => name(skill),
    }
}

fn width(text: &str) -> usize {
    text.encode_utf16().count()
}
