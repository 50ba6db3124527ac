//! How often each of some things occurs.

use std::collections::BTreeMap;

pub fn counts<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// With its count. Of several that occur as often, it is the greatest.
pub fn commonest<T: Ord>(items: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    counts(items).into_iter().max_by_key(|(_, count)| *count)
}

#[cfg(test)]
mod tests {
    use super::commonest;

    #[test]
    fn a_tie_goes_to_the_greatest_in_any_order() {
        assert_eq!(
            ["baab", "abba", "aab", ""].map(|text| commonest(text.chars())),
            [Some(('b', 2)), Some(('b', 2)), Some(('a', 2)), None]
        );
    }
}
