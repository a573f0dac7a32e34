use chimera_model::limits::QUERY_BYTES;
use chimera_model::{Invocation, Skill};

use crate::bm25::Bm25;
use crate::names::{self, NameMatch, PlainName, SkillName};

/// The skills that a model may use, ready to be searched.
///
/// It never changes. Keep it for as long as the skills are the same, and then make another.
#[derive(Clone, Debug)]
pub struct SearchIndex {
    skills: Vec<Skill>,
    names: Vec<SkillName>,
    bm25: Bm25,
}

impl SearchIndex {
    /// Indexes `skills`. Manual-only ones are left out, and of a name-only one only the name is read.
    pub fn new<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> SearchIndex {
        let usable =
            skills.into_iter().filter(|skill| skill.invocation() != Invocation::ManualOnly);
        let skills: Vec<Skill> = usable.cloned().collect();
        let names = skills.iter().map(|skill| SkillName::new(skill.name())).collect();
        SearchIndex { names, bm25: Bm25::new(&skills), skills }
    }

    /// The skills in it, in the order that they were given.
    pub fn skills(&self) -> &[Skill] {
        &self.skills
    }

    /// Every skill that matches `query`, best first, and by name where they match equally well.
    ///
    /// Only the first 64 KiB of the query are read. The skills' text is not yet safe for a
    /// prompt: a host with a session searches through it instead.
    pub fn search(&self, query: &str) -> Vec<&Skill> {
        let end = (0..=query.len().min(QUERY_BYTES)).rfind(|&end| query.is_char_boundary(end));
        let query = &query[..end.unwrap_or_default()];
        let plain_query = PlainName::of(query);
        let mut scores = self.bm25.scores(query);
        names::score_parts(&self.names, &plain_query, &mut scores);

        let name_matches = self.names.iter().map(|name| name.name_match(&plain_query));
        let mut matches: Vec<_> = (name_matches.zip(scores).zip(&self.skills))
            .map(|((name_match, score), skill)| Hit { name_match, score, skill })
            .filter(|found| found.score > 0.0 || found.name_match != NameMatch::Neither)
            .collect();
        matches.sort_by(|a, b| {
            let by_fit = a.name_match.cmp(&b.name_match).then(b.score.total_cmp(&a.score));
            by_fit.then_with(|| a.skill.name().cmp(b.skill.name()))
        });
        matches.into_iter().map(|found| found.skill).collect()
    }
}

struct Hit<'a> {
    name_match: NameMatch,
    score: f32,
    skill: &'a Skill,
}
