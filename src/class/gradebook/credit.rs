//! Who gets each submission's grade and feedback.

use super::groups::Group;
use super::matching::{self, Author, Index, Match};
use super::sheet::alphanumeric;
use super::systems::{Listed, Shape};
use crate::class::download::Layout;
use crate::class::typed::{folded, have_same_letters};
use crate::class::warnings::listing;
use crate::common::text;
use crate::score::results::{Member, label};
use jiff::civil::DateTime;
use std::collections::HashMap;

pub struct Credits {
    /// In the order of the class.
    pub each: Vec<Credit>,
    pub warnings: Vec<String>,
}

/// What the instructor's tables say of one submission.
#[derive(Clone, Default)]
pub struct Credit {
    pub people: Vec<Member>,
    pub is_group: bool,
    /// Better than the download's.
    pub name: Option<String>,
    pub handed_in: Option<DateTime>,
    /// Places among the gradebook's students.
    pub(super) listed: Vec<usize>,
    /// Why it has none, where it could have.
    pub(super) doubt: Option<String>,
}

impl Credits {
    pub(super) fn new(class: &[Author], layout: Layout, shape: Option<&Shape>, groups: &[Group]) -> Self {
        let students = shape.map_or(&[][..], |shape| &shape.students);
        let index = Index::of(students);
        let matches = shape.map_or_else(
            || vec![Match::None; class.len()],
            |shape| matching::all(shape, &index, class, layout),
        );
        let each =
            class.iter().zip(matches).map(|(author, found)| Credit::new(author, found, students, layout));
        let mut credits = Self { each: each.collect(), warnings: Vec::new() };
        credits.add_groups(class, groups, shape.map(|shape| (&index, &shape.students[..])), layout);
        if layout == Layout::Canvas && groups.is_empty() {
            credits.warn_of_unlisted_groups(class, students);
        }
        credits
    }

    /// A member who handed in work of their own keeps its grade.
    fn add_groups(
        &mut self,
        class: &[Author],
        groups: &[Group],
        book: Option<(&Index, &[Listed])>,
        layout: Layout,
    ) {
        let mut own_work: HashMap<String, usize> = HashMap::new();
        for (place, credit) in self.each.iter().enumerate() {
            own_work.extend(credit.people.iter().map(|person| (folded(&person.id), place)));
        }
        // These two number groups as they do students, so a number alone proves nothing.
        if !matches!(layout, Layout::Moodle | Layout::Brightspace) {
            own_work.extend(class.iter().enumerate().map(|(place, author)| (folded(author.id), place)));
        }
        let (mut strangers, mut unsettled) = (Vec::new(), Vec::new());
        for group in groups {
            let (mut handed_in, mut waiting) = (Vec::new(), Vec::new());
            for written in &group.members {
                let listed =
                    book.map(|(index, _)| index.anyone(written).places().to_vec()).unwrap_or_default();
                let known = book.zip(listed.first()).map(|((_, students), &place)| member(&students[place]));
                let person = known.unwrap_or_else(|| Member { id: written.clone(), name: None });
                match own_work.get(&folded(&person.id)) {
                    Some(&place) => handed_in.push(place),
                    None if book.is_some() && listed.is_empty() => strangers.push(written.clone()),
                    None => waiting.push((person, listed)),
                }
            }
            handed_in.extend((0..class.len()).filter(|&place| is_named_after(&class[place], &group.name)));
            handed_in.sort_unstable();
            handed_in.dedup();
            match handed_in[..] {
                [only] => self.each[only].share(&class[only], group, waiting),
                [_, _, ..] if !waiting.is_empty() => {
                    let ids: Vec<&str> = handed_in.iter().map(|&place| class[place].id).collect();
                    unsettled.push(format!("{}: {}", group.name, ids.join(" and ")));
                }
                _ => {}
            }
        }
        self.warn("In the table of groups, but not one student of the gradebook", &strangers);
        self.warn(
            "These groups have several submissions, so a member who handed in none gets no grade",
            &unsettled,
        );
    }

    /// Canvas gives a group's entry the group's name and one member's id.
    fn warn_of_unlisted_groups(&mut self, class: &[Author], students: &[Listed]) {
        let credited: usize = self.each.iter().map(|credit| credit.listed.len()).sum();
        let is_misnamed =
            |(_, credit): &(&Author, &Credit)| credit.name.is_none() && !credit.listed.is_empty();
        let misnamed =
            class.iter().zip(&self.each).filter(is_misnamed).filter(|(author, _)| author.name.is_some());
        let misnamed: Vec<String> = misnamed.map(|(author, _)| label(author.id, author.name)).collect();
        if misnamed.len() * 2 > class.len() && credited < students.len() {
            self.warn(
                "These look like groups' work, and only one member has the grade until you give --groups",
                &misnamed,
            );
        }
    }

    fn warn(&mut self, what: &str, listed: &[String]) {
        self.warnings.extend(listing(what, listed));
    }
}

impl Credit {
    fn new(author: &Author, found: Match, students: &[Listed], layout: Layout) -> Self {
        let listed = found.places().to_vec();
        let mut people: Vec<Member> = listed.iter().map(|&place| member(&students[place])).collect();
        people.dedup_by(|one, other| one.id == other.id);
        let is_group = matches!(found, Match::Group(_));
        // Canvas runs a name together in lower case, and other systems keep it as it is.
        let is_better = |name: &String| {
            !is_group
                && author.name.is_none_or(|own| layout == Layout::Canvas && have_same_letters(own, name))
        };
        Self {
            name: people.first().and_then(|person| person.name.clone()).filter(is_better),
            handed_in: listed.iter().filter_map(|&place| students[place].handed_in).max(),
            doubt: if let Match::Doubt(why) = found { Some(why) } else { None },
            people,
            is_group,
            listed,
        }
    }

    fn share(&mut self, author: &Author, group: &Group, others: Vec<(Member, Vec<usize>)>) {
        if self.doubt.is_some() {
            return;
        }
        if self.people.is_empty() && group.members.iter().any(|member| folded(member) == folded(author.id)) {
            self.people.push(Member { id: author.id.to_owned(), name: None });
        }
        for (person, listed) in others {
            self.people.push(person);
            self.listed.extend(listed);
        }
        (self.is_group, self.name) = (true, Some(group.name.clone()));
    }
}

fn member(listed: &Listed) -> Member {
    let name = Some(text::safe_line(&listed.name)).filter(|name| !name.is_empty());
    Member { id: text::safe_line(&listed.id), name }
}

/// As `team-a`, `hw3-team-a` and `Team A - Test One` are after `Team A`. A bare number names nothing.
fn is_named_after(author: &Author, group: &str) -> bool {
    let group = alphanumeric(group);
    let after_prefix = author.id.match_indices(['-', '_']).map(|(at, _)| &author.id[at..]);
    let before_student = author.name.and_then(|name| name.split(" - ").next());
    let mut names = [author.id].into_iter().chain(after_prefix).chain(before_student);
    group.chars().count() > 2
        && group.contains(char::is_alphabetic)
        && names.any(|name| alphanumeric(name) == group)
}
