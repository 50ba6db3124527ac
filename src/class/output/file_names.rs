//! Students' ids as the names of files.

use crate::class::typed::folded;
use crate::common::files;
use std::collections::{BTreeMap, HashMap};

/// Each id as a name that any system can write and any shell can pass on. One that had to change, or
/// that differs from another only in letter case, ends in a digest of the id.
pub fn file_names<'a>(ids: impl Iterator<Item = &'a String> + Clone) -> BTreeMap<&'a String, String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    ids.clone().for_each(|id| *uses.entry(folded(id)).or_default() += 1);
    let name = |id: &String| {
        let is_plain = |letter: char| {
            letter.is_alphanumeric()
                || " ._-@+,".contains(letter)
                || ('\u{300}'..='\u{36f}').contains(&letter)
        };
        let mut plain: String =
            id.chars().map(|letter| if is_plain(letter) { letter } else { '_' }).collect();
        while plain.len() > 200 {
            plain.pop();
        }
        let plain = plain.trim_start_matches(['.', '-', '@', '+', ' ']).trim_end_matches(['.', ' ']);
        if plain == id && !id.is_empty() && uses[&folded(id)] == 1 {
            id.clone()
        } else {
            format!("{plain}_{}", &files::digest_of_parts([id.as_bytes()])[..8])
        }
    };
    ids.map(|id| (id, name(id))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_id_gets_a_harmless_file_name_of_its_own() {
        let ids = ["s01", "Tést 二", "a", "A", "../x", "<b>", "?b?", "-rf", "", &"é".repeat(200)]
            .map(str::to_owned);
        let names = super::file_names(ids.iter());
        assert_eq!([&names[&ids[0]], &names[&ids[1]]], ["s01", "Tést 二"]);
        let distinct: std::collections::BTreeSet<_> =
            names.values().map(|name| name.to_lowercase()).collect();
        assert_eq!(distinct.len(), ids.len());
        for name in distinct {
            assert!(
                !name.contains(['/', '<', '?']) && !name.starts_with(['.', '-']) && name.len() < 250,
                "{name}"
            );
        }
    }
}
