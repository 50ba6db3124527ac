//! How a program's header names a term and an assignment.

use regex::Regex;
use std::sync::LazyLock;

pub fn names_a_term(header: &str) -> bool {
    static TERM: LazyLock<Regex> = LazyLock::new(|| {
        let words =
            r"\b(?:fall|spring|summer|winter|autumn|semester|trimester|quarter|term|sem)(?:\b|[0-9_])";
        let short =
            r"\b(?:(?:fa|sp|spr|su|wi|ws|ss)\.?\s?'?(?:20)?[0-9]{2}|[fsw](?:20|')[0-9]{2}|f[12][0-9])\b";
        let date = r"\b[0-9]{1,2}[/.-][0-9]{1,2}[/.-](?:[0-9]{2}){1,2}\b";
        Regex::new(&format!("(?i){words}|{short}|{date}")).unwrap()
    });
    static YEAR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:([A-Za-z]+)[ \t:#_-]{0,2})?([0-9]+)").unwrap());
    TERM.is_match(header)
        || YEAR.captures_iter(header).any(|found| {
            let is_year = found[2].parse().is_ok_and(|year: u32| (1990..2100).contains(&year));
            is_year && !found.get(1).is_some_and(|word| is_course_code(word.as_str()))
        })
}

/// Whether a number after this word is a course's.
fn is_course_code(word: &str) -> bool {
    #[rustfmt::skip]
    const OF_DATES: [&str; 16] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
        "year", "date", "ay", "copyright",
    ];
    const OF_COURSES: [&str; 12] =
        ["course", "class", "section", "room", "id", "cs", "csc", "csci", "cis", "cse", "comp", "cop"];
    let lower = word.to_lowercase();
    let is_acronym = (2..=5).contains(&word.len())
        && word == word.to_uppercase()
        && !word.chars().all(|letter| "IV".contains(letter));
    (is_acronym || OF_COURSES.contains(&lower.as_str()))
        && !OF_DATES.iter().any(|start| lower.starts_with(start))
}

pub fn names_an_assignment(header: &str) -> bool {
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
        let kind = r"(?:as+i?g\w*?|ass|asst|assn|asmt|h\.?w|hm?wr?k|home\s?work|lab\w*?|proj\w*?|prog|program|pa|exercise|problem(?:\s?set)?|pset|task)";
        let number = r"(?:[0-9]{1,3}(?:[^0-9]|$)|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[ivx]{1,4})\b)";
        let after = format!(
            r"\b{kind}[^a-z0-9\n]*(?:(?:no|nr|num|number)[^a-z0-9\n]*)?(?:\b{number}|[0-9]{{1,3}}(?:[^0-9]|$))"
        );
        let later = format!(r"\b{kind}\b[^\n]*#\s*[0-9]|\b{kind}\s*:[^0-9\n]*\b[0-9]{{1,2}}\b");
        let before = format!(r"\b(?:[0-9]+(?:st|nd|rd|th)|first|second|third|fourth|fifth)\s+{kind}\b");
        // A number with no word stands alone on its line, or last in a list. "#1 82" is a top ten's.
        let bare = r"(?m:(?:^|[,;|-])[ \t]*#[ \t]?[0-9]{1,2}[ \t*]*$)";
        Regex::new(&format!(r"(?i){after}|{later}|{before}|{bare}|\b[ap][0-9]{{1,2}}\b")).unwrap()
    });
    ASSIGNMENT.is_match(header)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_told_from_a_course_number() {
        for header in [
            "Fall 2026",
            "CS 101, 2026",
            "CS2010 FA26",
            "Semester: 1",
            "12/25/26",
            "MAY 2026",
            "Java I 2026",
            "Java II 2026",
            "Intro 2026",
            "PROGRAMMING 2026",
            "spring2026",
        ] {
            assert!(names_a_term(header), "{header}");
        }
        for header in
            ["CS 2010", "CSC-2020 s01", "Course: 2026", "COMP2021\nLab 4", "Student 120261", "cs 2026"]
        {
            assert!(!names_a_term(header), "{header}");
        }
    }

    #[test]
    fn an_assignment_may_be_abbreviated_or_just_numbered() {
        for header in ["Hwk 3", "HMWK#2", "Asmt. 1", "s01, #3", "s01\n#3\nFall"] {
            assert!(names_an_assignment(header), "{header}");
        }
        for header in ["Section #2", "CS, #101", "#1 82", "Class 3"] {
            assert!(!names_an_assignment(header), "{header}");
        }
    }

    #[test]
    fn an_assignment_needs_its_number() {
        for header in [
            "Assignment #3",
            "HW1",
            "homework no. 2",
            "Lab 04",
            "Project One",
            "Asgn: 3",
            "3rd assignment",
            "Assignment: Mouse Race (#2)",
            "Assigment 5",
        ] {
            assert!(names_an_assignment(header), "{header}");
        }
        for header in
            ["Assignment: Mouse Race", "Programming 101", "Project\n2026", "Final Project 2026", "CS 101"]
        {
            assert!(!names_an_assignment(header), "{header}");
        }
    }
}
