use chimera_model::limits::QUERY_BYTES;
use chimera_model::{Invocation, Skill};

use crate::bm25::Bm25;
use crate::names::{self, Naming, SkillName, Spelling};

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
        let spelling = Spelling::of(query);
        let mut scores = self.bm25.scores(query);
        names::score_parts(&self.names, &spelling, &mut scores);

        let namings = self.names.iter().map(|name| name.naming(&spelling));
        let mut matches: Vec<_> = (namings.zip(scores).zip(&self.skills))
            .map(|((naming, score), skill)| Match { naming, score, skill })
            .filter(|found| found.score > 0.0 || found.naming != Naming::Neither)
            .collect();
        matches.sort_by(|a, b| {
            let by_fit = a.naming.cmp(&b.naming).then(b.score.total_cmp(&a.score));
            by_fit.then_with(|| a.skill.name().cmp(b.skill.name()))
        });
        matches.into_iter().map(|found| found.skill).collect()
    }
}

struct Match<'a> {
    naming: Naming,
    score: f32,
    skill: &'a Skill,
}
