//! The instructor's table of who works with whom.

use super::sheet::{Row, Sheet, alphanumeric, cell, column_titled, whole_number};
use crate::class::store::InputFile;
use crate::class::typed::folded;
use crate::common::error::{Result, bad_input};
use crate::common::text;
use std::collections::HashMap;

/// Titles for the column of students, the surest first. The systems' own lists of groups have several.
const STUDENT_TITLES: [&str; 12] = [
    "canvas_user_id",
    "id",
    "username",
    "login_id",
    "login",
    "OrgDefinedId",
    "student_id",
    "user_id",
    "email",
    "student",
    "member",
    "name",
];
const GROUP_TITLES: [&str; 5] = ["group", "group_name", "team", "team_name", "group_code"];

pub struct Group {
    pub name: String,
    /// Ids, logins or names.
    pub members: Vec<String>,
}

pub fn read(given: &InputFile) -> Result<Vec<Group>> {
    parse(&given.bytes).map_err(|why| bad_input(format!("cannot read the groups in {}: {why}", given.name)))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Group>, String> {
    let columns = |header: &Row, _: &[Row]| {
        let any_of = |titles: &[&str]| titles.iter().find_map(|title| column_titled(header, title));
        any_of(&GROUP_TITLES).zip(any_of(&STUDENT_TITLES))
    };
    let (sheet, (group, student)) = Sheet::read(bytes, columns)
        .ok_or("it needs a CSV file with the titles `group` and `student`, and a row for each student")?;
    let mut groups: Vec<Group> = Vec::new();
    let (mut places, mut group_of) = (HashMap::new(), HashMap::new());
    for row in sheet.rows.iter().filter(|row| !alphanumeric(cell(row, group)).is_empty()) {
        let name = text::safe_line(cell(row, group));
        let member = text::safe_line(&whole_number(cell(row, student).trim_start_matches('#')));
        if member.is_empty() {
            continue;
        }
        let place = *places.entry(folded(&name)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group { name, members: Vec::new() });
        }
        match group_of.insert(folded(&member), place) {
            None => groups[place].members.push(member),
            Some(earlier) if earlier == place => {}
            Some(earlier) => {
                return Err(format!(
                    "`{member}` is in both `{}` and `{}`",
                    groups[earlier].name, groups[place].name
                ));
            }
        }
    }
    if groups.is_empty() { Err("it lists no groups".to_owned()) } else { Ok(groups) }
}
