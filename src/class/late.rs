//! The late policy. Its times are on the clock that the download's are, so there are no zones.

use crate::results::{Late, SubmissionResult, two_places};
use crate::text::count;
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use serde::Deserialize;
use std::collections::BTreeMap;

const MINUTES_A_DAY: i64 = 24 * 60;

/// `[late]` in the overrides file.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    due: Deadline,
    pub percent_per_day: f64,
    #[serde(default)]
    grace_minutes: u32,
    pub cap_percent: Option<f64>,
    /// By student.
    #[serde(default)]
    pub extensions: BTreeMap<String, Extension>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Deadline(DateTime);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Extension {
    Days(u16),
    Until(DateTime),
}

impl TryFrom<toml::Value> for Deadline {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let written = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
        if written.get(10..).is_some_and(|time| time.contains(['Z', 'z', '+', '-'])) {
            return Err(
                "leave out the time zone: a download's times have none, so give the time as the LMS shows it"
                    .into(),
            );
        }
        let end_of_day = || written.parse::<Date>().map(|day| day.at(23, 59, 0, 0));
        let time = if written.contains(':') { written.parse::<DateTime>() } else { end_of_day() };
        time.map(Self).map_err(|_| format!("`{written}` is not a time; write it as \"2025-10-31 23:59\""))
    }
}

impl TryFrom<toml::Value> for Extension {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Integer(days) => {
                days.try_into().map(Self::Days).map_err(|_| format!("{days} is no number of days"))
            }
            time => Deadline::try_from(time).map(|deadline| Self::Until(deadline.0)),
        }
    }
}

impl Policy {
    /// Each day begun after the grace counts. A deadline lasts to the end of its minute.
    fn days_late(&self, id: &str, handed_in: DateTime) -> u32 {
        let due = match self.extensions.get(id) {
            Some(Extension::Until(time)) => *time,
            Some(Extension::Days(days)) => {
                self.due.0.saturating_add(SignedDuration::from_hours(24 * i64::from(*days)))
            }
            None => self.due.0,
        };
        let minutes = handed_in.duration_since(due).as_mins() - i64::from(self.grace_minutes);
        ((minutes.max(0) + MINUTES_A_DAY - 1) / MINUTES_A_DAY) as u32
    }
}

/// Takes off a share of the maximum where the time is known, and else only passes on the download's flag.
pub fn apply(policy: Option<&Policy>, time: Option<DateTime>, flagged: bool, result: &mut SubmissionResult) {
    let Some((policy, time)) = policy.zip(time) else {
        if flagged {
            result.late = Some(Late { days: None, penalty: 0.0 });
            result
                .notes
                .push("The download marks this as late. No points were taken off for it here.".to_owned());
        }
        return;
    };
    let days = policy.days_late(&result.id, time);
    if days > 0 {
        let percent = (policy.percent_per_day * f64::from(days)).min(policy.cap_percent.unwrap_or(100.0));
        let penalty = two_places(result.max * percent / 100.0).min(result.score);
        result.score = two_places(result.score - penalty);
        result.late = Some(Late { days: Some(days), penalty });
        let (when, days) = (time.strftime("%Y-%m-%d %H:%M"), count(days as usize, "day"));
        result.notes.push(format!("Handed in {when}, {days} late: {penalty} off the score."));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(policy: &str, id: &str, time: &str) -> f64 {
        let policy: Policy = crate::toml_file::typed(policy.parse().unwrap()).unwrap();
        let mut result = SubmissionResult { id: id.to_owned(), score: 40.0, max: 50.0, ..Default::default() };
        apply(Some(&policy), Some(time.parse().unwrap()), false, &mut result);
        result.score
    }

    #[test]
    fn each_day_begun_costs_a_share_of_the_maximum() {
        for due in ["2025-10-10", "\"2025-10-10\"", "\"2025-10-10 23:59\"", "2025-10-10T23:59:00"] {
            let policy = format!("due = {due}\npercent_per_day = 10");
            let times =
                ["10-01 08:00", "10-10 23:59:59", "10-11 00:00", "10-11 23:59", "10-12 00:00", "12-01 00:00"];
            let scores = times.map(|time| score(&policy, "s01", &format!("2025-{time}")));
            assert_eq!(scores, [40.0, 40.0, 35.0, 35.0, 30.0, 0.0], "{due}");
        }
    }

    #[test]
    fn grace_cap_and_extensions() {
        let policy = "due = '2025-10-10 12:00'\npercent_per_day = 10\ngrace_minutes = 15\ncap_percent = 25\n\
                      extensions = { s02 = 2, s03 = 2025-10-20 }";
        assert_eq!(score(policy, "s01", "2025-10-10 12:15"), 40.0);
        assert_eq!(score(policy, "s01", "2025-10-10 12:16"), 35.0);
        assert_eq!(score(policy, "s01", "2025-10-20 12:00"), 27.5);
        assert_eq!(score(policy, "s02", "2025-10-12 12:15"), 40.0);
        assert_eq!(score(policy, "s02", "2025-10-12 12:16"), 35.0);
        assert_eq!(score(policy, "s03", "2025-10-20 23:00"), 40.0);
    }

    #[test]
    fn a_time_that_could_be_misread_is_refused() {
        for (due, why) in [
            ("10/11/2025", "not a time"),
            ("2025-10-10T23:59:00-05:00", "time zone"),
            ("2025-10-10 11:59 PM", "not a time"),
        ] {
            assert!(
                Deadline::try_from(toml::Value::from(due)).is_err_and(|error| error.contains(why)),
                "{due}"
            );
        }
    }
}
