//! Keeping namesakes apart, since a program that has only one would say nothing of the others.

use std::collections::HashSet;

/// Splits `items` into batches of at most `most`, in each of which no two have a name in common.
pub(super) fn apart<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    most: usize,
    names: impl Fn(&T) -> HashSet<String>,
) -> Vec<Vec<&'a T>> {
    let mut batches = Vec::<(Vec<_>, HashSet<String>)>::new();
    for item in items {
        let names = names(item);
        let has_room = |(batch, taken): &&mut (Vec<_>, HashSet<_>)| {
            batch.len() < most && taken.is_disjoint(&names)
        };
        match batches.iter_mut().find(has_room) {
            Some((batch, taken)) => {
                batch.push(item);
                taken.extend(names);
            }
            None => batches.push((vec![item], names)),
        }
    }
    batches.into_iter().map(|(batch, _)| batch).collect()
}
