//! Suggestions for a misspelled word.

/// The candidates that `word` could be a slip for, nearest first.
///
/// ```
/// assert_eq!(chimera_model::text::near("raed", ["Read", "Write"]), ["Read"]);
/// ```
pub fn near<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let slips = (length / 3).clamp(1, 3);
    let mut found: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= slips)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= slips)
        .collect();
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|(_, candidate)| candidate).collect()
}

/// The few `names` that `asked` may have meant: those that are [`near`] it, or else those that hold it.
pub fn near_names<'a>(asked: &str, names: impl Iterator<Item = &'a str> + Clone) -> Vec<&'a str> {
    const MOST: usize = 5;
    let mut found = near(asked, names.clone());
    if found.is_empty() && asked.chars().count() > 2 {
        let part = asked.to_lowercase();
        found.extend(names.filter(|whole| whole.to_lowercase().contains(&part)).take(MOST));
    }
    found.truncate(MOST);
    found
}
