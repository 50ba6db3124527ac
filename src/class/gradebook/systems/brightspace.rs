//! Brightspace's grade export, in which a column is `{Title} Points Grade <Numeric MaxPoints:10 ...>`.

use super::{Listed, Shape, Wanted, cells_under, points_possible, student_rows, with_mailboxes};
use crate::class::download::Layout;
use crate::class::gradebook::sheet::{Row, Sheet, column_titled};
use regex::Regex;
use std::sync::LazyLock;

const LOGINS: [&str; 3] = ["OrgDefinedId", "Username", "Email"];
const NAMES: [&str; 2] = ["First Name", "Last Name"];
const LINE_END: &str = "End-of-Line Indicator";

/// An item's name, and its points where the title has them.
fn item(title: &str) -> Option<(&str, Option<&str>)> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\s*(.*?)[\s_]Points[\s_]Grade\s*(?:<.*?Max[\s_]?Points:\s*([^\s>_]+).*|<.*)?$")
            .unwrap()
    });
    let parts = ITEM.captures(title)?;
    Some((parts.get(1)?.as_str(), parts.get(2).map(|points| points.as_str())))
}

pub fn id_column(header: &Row) -> Option<usize> {
    let id = column_titled(header, LOGINS[0]).or(column_titled(header, LOGINS[1]))?;
    (column_titled(header, LINE_END).is_some() || header.iter().any(|title| item(title).is_some()))
        .then_some(id)
}

pub fn shape(sheet: &Sheet, id: usize, wanted: &Wanted) -> Result<Shape, String> {
    let header = &sheet.header;
    let items = header.iter().enumerate().filter_map(|(column, title)| Some((column, item(title)?.0)));
    let column = wanted.choose(header, &items.collect::<Vec<_>>())?;
    let (name, points) = item(&header[column]).unwrap_or_default();
    let titles = LOGINS.iter().chain(&NAMES);
    let mut identity: Vec<usize> = titles.filter_map(|title| column_titled(header, title)).collect();
    identity.sort_unstable();
    let (names, logins) = (cells_under(sheet, &NAMES), cells_under(sheet, &LOGINS));
    let listed = |(at, row)| {
        // The `#` keeps a spreadsheet from reading an id as a number.
        let logins = logins(row).into_iter().map(|login| login.trim_start_matches('#'));
        let aliases = with_mailboxes(logins.collect());
        Some(Listed {
            row: at,
            id: aliases.first()?.clone(),
            name: names(row).join(" "),
            aliases,
            ..Listed::default()
        })
    };
    Ok(Shape {
        system: Layout::Brightspace,
        column,
        points: points.map(|points| points_possible(points, name)).transpose()?,
        students: student_rows(sheet, id).filter_map(listed).collect(),
        upload_columns: identity.into_iter().chain([column]).chain(column_titled(header, LINE_END)).collect(),
        ..Shape::default()
    })
}
