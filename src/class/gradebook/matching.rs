//! Which of a gradebook's students each submission is from. Where that could be wrong, it is from none.

use super::sheet::alphanumeric;
use super::systems::{Listed, Shape};
use crate::class::download::Layout;
use crate::class::typed::{folded, have_same_letters, name_words};
use std::collections::{BTreeSet, HashMap};

/// A submission, as the download names it.
#[derive(Clone, Copy)]
pub struct Author<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
}

/// What is known of one submission. The numbers are places among the gradebook's students.
#[derive(Clone, Default)]
pub enum Match {
    #[default]
    None,
    /// A student in two sections has two rows.
    Student(Vec<usize>),
    Group(Vec<usize>),
    /// With the reason.
    Doubt(String),
}

/// Finds a gradebook's students.
pub struct Index<'a> {
    students: &'a [Listed],
    by_id: HashMap<String, Vec<usize>>,
    by_alias: HashMap<String, Vec<usize>>,
    by_name: HashMap<Vec<String>, Vec<usize>>,
}

impl Match {
    pub fn places(&self) -> &[usize] {
        match self {
            Self::Student(places) | Self::Group(places) => places,
            Self::None | Self::Doubt(_) => &[],
        }
    }

    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::None) { other() } else { self }
    }
}

impl<'a> Index<'a> {
    pub fn of(students: &'a [Listed]) -> Self {
        let (by_id, by_alias, by_name) = Default::default();
        let mut index = Self { students, by_id, by_alias, by_name };
        for (place, listed) in students.iter().enumerate() {
            index.by_id.entry(folded(&listed.id)).or_default().push(place);
            for alias in &listed.aliases {
                index.by_alias.entry(folded(alias)).or_default().push(place);
            }
            if !listed.name.is_empty() {
                index.by_name.entry(name_words(&listed.name)).or_default().push(place);
            }
        }
        index
    }

    /// By whatever the instructor's own table may call a student.
    pub fn anyone(&self, written: &str) -> Match {
        self.id_or_login(written).or_else(|| self.named(name_words(written)))
    }

    fn id(&self, id: &str) -> Match {
        self.one_student(self.by_id.get(&folded(id)))
    }

    fn login(&self, login: &str) -> Match {
        self.one_student(self.by_alias.get(&folded(login)))
    }

    fn id_or_login(&self, written: &str) -> Match {
        let found = [&self.by_id, &self.by_alias].map(|index| index.get(&folded(written)));
        self.one_student(found.into_iter().flatten())
    }

    fn named(&self, words: Vec<String>) -> Match {
        self.one_student(self.by_name.get(&words))
    }

    fn one_student<'b>(&self, places: impl IntoIterator<Item = &'b Vec<usize>>) -> Match {
        let places: BTreeSet<usize> = places.into_iter().flatten().copied().collect();
        let ids: BTreeSet<&str> = places.iter().map(|&place| self.students[place].id.as_str()).collect();
        match ids.len() {
            0 => Match::None,
            1 => Match::Student(Vec::from_iter(places)),
            _ => Match::Doubt(format!("could be {}", Vec::from_iter(ids).join(" or "))),
        }
    }
}

/// One for each submission. No student of the gradebook is in two of them.
pub fn all(shape: &Shape, index: &Index, class: &[Author], layout: Layout) -> Vec<Match> {
    let mut matches = match layout {
        Layout::Moodle => moodle(shape, index, class),
        Layout::Brightspace => brightspace(index, class),
        _ if layout == shape.system => class.iter().map(|author| index.id(author.id)).collect(),
        _ => folders(index, class),
    };
    let mut claims = vec![Vec::new(); shape.students.len()];
    for (author, found) in class.iter().zip(&matches) {
        found.places().iter().for_each(|&place| claims[place].push(author.id));
    }
    for found in &mut matches {
        if let Some(&shared) = found.places().iter().find(|&&place| claims[place].len() > 1) {
            let (rivals, student) = (claims[shared].join(" and "), &shape.students[shared].id);
            *found = Match::Doubt(format!("the submissions {rivals} all fit {student}"));
        }
    }
    matches
}

/// A folder's number is a participant's or a group's, and only its name tells which.
fn moodle(shape: &Shape, index: &Index, class: &[Author]) -> Vec<Match> {
    let mut groups: HashMap<String, Vec<(usize, String)>> = HashMap::new();
    for (place, listed) in shape.students.iter().enumerate() {
        for group in listed.groups.iter().filter(|group| !alphanumeric(group).is_empty()) {
            groups.entry(alphanumeric(group)).or_default().push((place, folded(group)));
        }
    }
    let as_group = |name: &str| {
        let alike = groups.get(&alphanumeric(name))?;
        // A folder's name loses some punctuation, which may be all that parts `Team 1.1` from `Team 11`.
        let is_one_group = alike.iter().all(|(_, group)| *group == alike[0].1);
        let members = alike.iter().filter(|(_, group)| is_one_group || *group == folded(name));
        Some(Match::Group(members.map(|(place, _)| *place).collect()))
            .filter(|found| !found.places().is_empty())
    };
    let has_groups = shape.has_groups || class.iter().any(|author| author.name.and_then(as_group).is_some());
    let as_participant = |author: &Author| {
        let found = index.id(author.id);
        let (Some(name), Some(&place)) = (author.name, found.places().first()) else { return found };
        let listed = &shape.students[place];
        // In blind marking the worksheet has no names, and every folder has the same word for one.
        let is_blind =
            listed.name.is_empty() || class.len() > 2 && class.iter().all(|other| other.name == author.name);
        if is_same_person(name, &listed.name) || (is_blind && !has_groups) {
            found
        } else if has_groups {
            Match::Doubt("the worksheet has no group of that name".to_owned())
        } else {
            Match::Doubt(format!("participant {} is {}, so this may be a group", listed.id, listed.name))
        }
    };
    class
        .iter()
        .map(|author| author.name.and_then(as_group).unwrap_or_else(|| as_participant(author)))
        .collect()
}

/// One of the two may have more words: a middle name, or the group's name before the student's.
fn is_same_person(one: &str, other: &str) -> bool {
    let holds =
        |whole: &[String], part: &[String]| part.len() > 1 && part.iter().all(|word| whole.contains(word));
    let (words, others) = (name_words(one), name_words(other));
    let is_run_together = words.len() != others.len() && have_same_letters(one, other);
    words == others || is_run_together || holds(&words, &others) || holds(&others, &words)
}

/// The download's number is in no gradebook. Its name is, and some sites put the student's id within it.
fn brightspace(index: &Index, class: &[Author]) -> Vec<Match> {
    let is_id = |word: &str| word.len() > 3 && word.contains(|letter: char| letter.is_ascii_digit());
    let names = || class.iter().map(|author| author.name.unwrap_or_default());
    let by_id = |name: &str| {
        let ids = name.split([' ', '(', ')', ',']).filter(|word| is_id(word));
        index.one_student(ids.filter_map(|id| index.by_alias.get(&folded(id))))
    };
    let has_ids = names().any(|name| !by_id(name).places().is_empty());
    let by_name = |name: &str| {
        // A group's name, or an id, may come before the student's.
        let own = name_words(name.rsplit(" - ").next().unwrap_or(name));
        let without_id = || {
            let found = index.named(own.iter().filter(|word| !is_id(word)).cloned().collect());
            let has_other_id =
                has_ids && !found.places().is_empty() && name_words(name).iter().any(|word| is_id(word));
            if has_other_id {
                Match::Doubt("the student of that name has another id".to_owned())
            } else {
                found
            }
        };
        index.named(name_words(name)).or_else(without_id)
    };
    names().map(|name| by_id(name).or_else(|| by_name(name))).collect()
}

/// Folders and repositories go by id or login, often after a prefix that most of them have.
fn folders(index: &Index, class: &[Author]) -> Vec<Match> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for Author { id, .. } in class {
        id.match_indices(['-', '_']).for_each(|(at, _)| *uses.entry(&id[..=at]).or_default() += 1);
    }
    let after = |prefix: &str, id: &str| match id.strip_prefix(prefix) {
        // A small number counts teams or seats, and is a student's id only by chance.
        Some(login) if login.len() > 3 || login.parse::<u16>().is_err() => index.login(login),
        _ => Match::None,
    };
    let hits =
        |prefix: &str| class.iter().filter(|author| !after(prefix, author.id).places().is_empty()).count();
    let common = uses.into_iter().filter(|(_, uses)| uses * 2 > class.len()).map(|(prefix, _)| prefix);
    let prefix = common.max_by_key(|prefix| (hits(prefix), std::cmp::Reverse(prefix.len())));
    let find = |Author { id, .. }: &Author| {
        let unprefixed = || prefix.map_or(Match::None, |prefix| after(prefix, id));
        let mailbox = || id.split_once('@').map_or(Match::None, |(mailbox, _)| index.login(mailbox));
        index.id_or_login(id).or_else(unprefixed).or_else(mailbox)
    };
    class.iter().map(find).collect()
}
