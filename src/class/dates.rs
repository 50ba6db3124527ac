//! Times as an LMS writes them for people: in the site's language, and in a file's name with no colon.

use super::typed::name_words;
use jiff::civil::DateTime;
use regex::Regex;
use std::sync::LazyLock;

/// Whole words without accents, with `/` between a month's forms. Polish and Croatian give some of the same
/// words to other months, so they share a line, in which such a word fits two and is not read.
const MONTHS: [&str; 17] = [
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "januar februar marz april mai juni juli august september oktober november dezember",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januar februar marts april maj juni juli august september oktober november desember",
    "gener febrer marc abril maig juny juliol agost setembre octubre novembre desembre",
    "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesakuuta heinakuuta elokuuta syyskuuta \
     lokakuuta marraskuuta joulukuuta",
    "stycznia/styczen/sijecnja lutego/luty/veljace marca/marzec/ozujka kwietnia/kwiecien/travnja maja/svibnja \
     czerwca/czerwiec/lipnja lipca/lipiec/srpnja sierpnia/sierpien/kolovoza wrzesnia/wrzesien/rujna \
     pazdziernika/listopada listopada/studenoga grudnia/grudzien/prosinca",
    "januar februar marcius aprilis majus junius julius augusztus szeptember oktober november december",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "ocak subat mart nisan mayıs haziran temmuz agustos eylul ekim kasım aralık",
    "января/январь февраля/февраль марта апреля/апрель мая июня/июнь июля/июль августа сентября/сентябрь \
     октября/октябрь ноября/ноябрь декабря/декабрь",
    "jan feb mrt apr mei jun jul agustus sep okt nov des",
];
const MORNING: [&str; 4] = ["am", "上午", "午前", "오전"];
const AFTERNOON: [&str; 4] = ["pm", "下午", "午後", "오후"];

struct Parts<'a> {
    year: i16,
    month: Month<'a>,
    day: i8,
    hour: i8,
    minute: i8,
}

enum Month<'a> {
    Number(i8),
    Named(&'a str),
}

/// `None` for a month in an unknown language, and for a date such as `10/11/2025`, which has two readings.
pub fn read(written: &str) -> Option<DateTime> {
    let Parts { year, month, day, hour, minute } = parts(written)?;
    let month = match month {
        Month::Number(month) => month,
        Month::Named(words) => month_in(words)?,
    };
    DateTime::new(year, month, day, hour, minute, 0, 0).ok()
}

/// The month as it is written, and the minutes into it. That orders times in any language.
pub fn within_month(written: &str) -> Option<(String, i64)> {
    let Parts { year, month, day, hour, minute } = parts(written)?;
    let month = match month {
        Month::Number(month) => month.to_string(),
        Month::Named(words) => name_words(words).concat(),
    };
    Some((format!("{year} {month}"), (i64::from(day) * 24 + i64::from(hour)) * 60 + i64::from(minute)))
}

fn parts(written: &str) -> Option<Parts<'_>> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+").unwrap());
    let numbers: Vec<&str> = NUMBER.find_iter(written).map(|found| found.as_str()).collect();
    // What comes before each number, and after the last.
    let gaps: Vec<&str> = NUMBER.split(written).collect();
    let has_word = |gap: &str| name_words(gap).iter().any(|word| word.chars().count() >= 3);
    let (year, month, day, clock) = match numbers[..] {
        [year, day, ref clock @ ..] if year.len() == 4 && has_word(gaps[1]) => {
            (year, Month::Named(gaps[1]), day, clock)
        }
        [year, month, day, ref clock @ ..] if year.len() == 4 => {
            (year, Month::Number(month.parse().ok()?), day, clock)
        }
        [day, year, ref clock @ ..] if year.len() == 4 => {
            // A weekday may stand before a month that comes first.
            let month = if has_word(gaps[1]) { gaps[1] } else { gaps[0].split_whitespace().next_back()? };
            (year, Month::Named(month), day, clock)
        }
        [first, second, year, ref clock @ ..] if year.len() == 4 => {
            let (day, month) = match (first.parse::<i8>().ok()?, second.parse::<i8>().ok()?) {
                (day, month) if day > 12 || day == month || gaps[1].starts_with('.') => (first, month),
                (month, day) if day > 12 => (second, month),
                _ => return None,
            };
            (year, Month::Number(month), day, clock)
        }
        _ => return None,
    };
    let around_clock = gaps[gaps.len() - clock.len() - 1..].iter();
    let around_clock: Vec<String> = around_clock.map(|gap| gap.to_lowercase()).collect();
    let (hour, minute) = time_of_day(clock, &around_clock)?;
    Some(Parts { year: year.parse().ok()?, month, day: day.parse().ok()?, hour, minute })
}

fn time_of_day(numbers: &[&str], gaps: &[String]) -> Option<(i8, i8)> {
    let (hour, minute) = match numbers {
        [both] => both.split_at(both.len().checked_sub(2)?),
        [hour, minute, ..] => (*hour, *minute),
        [] => return None,
    };
    let (hour, minute): (i8, i8) = (hour.parse().ok()?, minute.parse().ok()?);
    let letters = |gap: &String| gap.replace(|letter: char| !letter.is_alphabetic(), "");
    let says =
        |marks: [&str; 4]| gaps.iter().any(|gap| marks.iter().any(|mark| letters(gap).ends_with(mark)));
    match (says(MORNING), says(AFTERNOON)) {
        (_, true) => Some((hour % 12 + 12, minute)),
        (true, _) => Some((hour % 12, minute)),
        _ => Some((hour, minute)),
    }
}

/// By the first language in which a word, whole or cut short, can mean only one month.
fn month_in(words: &str) -> Option<i8> {
    let words = name_words(words);
    MONTHS.iter().find_map(|months| {
        let is_meant = |month: &str| {
            let fits = |word: &String| month.split('/').any(|form| form.starts_with(word.as_str()));
            words.iter().filter(|word| word.chars().count() >= 3).any(fits)
        };
        let mut meant = months.split(' ').zip(1..).filter(|(month, _)| is_meant(month));
        meant.next().filter(|_| meant.next().is_none()).map(|(_, number)| number)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use jiff::civil::date;

    #[test]
    fn a_time_reads_the_same_in_any_language_and_order() {
        for written in [
            "Oct 19, 2025 105 PM",
            "Sunday, October 19, 2025, 1:05 PM",
            "19 Oct. 2025 1_05\u{202f}p.m.",
            "Sonntag, 19. Oktober 2025, 13:05",
            "martes, 19 de octubre de 2025, 13:05",
            "sunnuntai 19. lokakuuta 2025, 13.05",
            "19 октября 2025, 13:05",
            "2025. október 19., vasárnap, 13:05",
            "2025年10月19日 星期日 下午1:05",
            "2025-10-19 1305",
            "10/19/2025 1:05:30 PM",
            "19.10.2025 13:05",
        ] {
            assert_eq!(read(written), Some(date(2025, 10, 19).at(13, 5, 0, 0)), "{written}");
        }
        assert_eq!(read("Mar 9, 2025 1205 AM"), Some(date(2025, 3, 9).at(0, 5, 0, 0)));
        assert_eq!(read("9 marraskuuta 2025 12.05"), Some(date(2025, 11, 9).at(12, 5, 0, 0)));
        for (written, month) in
            [("lipnja", 6), ("lipca", 7), ("października", 10), ("március", 3), ("augusti", 8)]
        {
            assert_eq!(read(&format!("9 {written} 2025 1205")), Some(date(2025, month, 9).at(12, 5, 0, 0)));
        }
    }

    #[test]
    fn what_could_be_misread_is_not_read() {
        for written in ["10/11/2025 13:05", "9 Hydref 2025 1305", "9 jui 2025 1305", "Oct 9, 2025", "-", ""] {
            assert_eq!(read(written), None, "{written}");
        }
        for month in ["listopada", "lip", "lis", "marec"] {
            assert_eq!(read(&format!("9 {month} 2025 1305")), None, "{month}");
        }
        assert!(within_month("9 Hydref 2025 2310").unwrap() < within_month("10 Hydref 2025 1022").unwrap());
    }
}
