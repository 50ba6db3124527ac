//! The late policy. Its times are on the clock that the download's are, so there are no zones.

use crate::common::text::count;
use crate::common::toml_file::Mistake;
use crate::score::results::{Late, SubmissionResult, two_places};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use serde::Deserialize;
use std::collections::BTreeMap;

const MINUTES_A_DAY: i64 = 24 * 60;

/// `[late]` in the overrides file.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    due: Option<Deadline>,
    percent_per_day: Option<f64>,
    #[serde(default)]
    grace_minutes: u32,
    cap_percent: Option<f64>,
    /// For work that is flagged as late, with no time.
    flat_percent: Option<f64>,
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
    pub fn check(&self) -> Result<(), Mistake> {
        let percentages = [
            ("percent_per_day", self.percent_per_day),
            ("cap_percent", self.cap_percent),
            ("flat_percent", self.flat_percent),
        ];
        for (key, percent) in percentages {
            if percent.is_some_and(|percent| !(0.0..=100.0).contains(&percent)) {
                return Err(Mistake::new(key, "a percentage is from 0 to 100"));
            }
        }
        let missing = match (self.due, self.percent_per_day, self.flat_percent) {
            (Some(_), Some(_), _) | (None, None, Some(_)) => return Ok(()),
            (Some(_), None, _) => "percent_per_day",
            (None, ..) => "due",
        };
        Err(Mistake::at(Vec::new(), format!("the key `{missing}` is missing")))
    }

    /// Whether it has anything to go by for work handed in at this time, in a download that flags lateness or not.
    pub fn applies_to(&self, time: Option<DateTime>, has_flags: bool) -> bool {
        (self.due.is_some() && time.is_some()) || (self.flat_percent.is_some() && has_flags)
    }

    /// Each day begun after the grace counts. A deadline lasts to the end of its minute.
    fn days_late(&self, id: &str, handed_in: DateTime) -> Option<u32> {
        let due = self.due?.0;
        let due = match self.extensions.get(id) {
            Some(Extension::Until(time)) => *time,
            Some(Extension::Days(days)) => {
                due.saturating_add(SignedDuration::from_hours(24 * i64::from(*days)))
            }
            None => due,
        };
        let minutes = handed_in.duration_since(due).as_mins() - i64::from(self.grace_minutes);
        Some(((minutes.max(0) + MINUTES_A_DAY - 1) / MINUTES_A_DAY) as u32)
    }
}

/// Takes off a share of the maximum: by the day where the time is known, and else once for the download's flag.
pub fn apply(policy: Option<&Policy>, time: Option<DateTime>, flagged: bool, result: &mut SubmissionResult) {
    let Some((policy, time)) = policy.filter(|policy| policy.due.is_some()).zip(time) else {
        if flagged {
            charge_flag(policy, result);
        }
        return;
    };
    let Some(days @ 1..) = policy.days_late(&result.id, time) else { return };
    let percent = policy.percent_per_day.unwrap_or_default() * f64::from(days);
    let penalty = take_off(percent.min(policy.cap_percent.unwrap_or(100.0)), Some(days), result);
    let (when, days) = (time.strftime("%Y-%m-%d %H:%M"), count(days as usize, "day"));
    result.notes.push(format!("Handed in {when}, {days} late: {penalty} off the score."));
}

/// A flag cannot show that an extension was overrun.
fn charge_flag(policy: Option<&Policy>, result: &mut SubmissionResult) {
    let charged = policy.filter(|policy| !policy.extensions.contains_key(&result.id));
    let percent = charged.and_then(|policy| policy.flat_percent);
    let penalty = take_off(percent.unwrap_or_default(), None, result);
    result.notes.push(match percent {
        Some(_) => format!("The download marks this as late: {penalty} off the score."),
        None => "The download marks this as late. No points were taken off for it here.".to_owned(),
    });
}

/// Returns the points taken.
fn take_off(percent: f64, days: Option<u32>, result: &mut SubmissionResult) -> f64 {
    let penalty = two_places(result.max * percent / 100.0).min(result.score);
    result.score = two_places(result.score - penalty);
    result.late = Some(Late { days, penalty });
    penalty
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(policy: &str, id: &str, time: &str) -> f64 {
        let policy: Policy = crate::common::toml_file::typed(policy.parse().unwrap()).unwrap();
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
    fn a_bare_flag_costs_the_flat_share_unless_there_is_an_extension() {
        let policy = "flat_percent = 10\nextensions = { s02 = 1 }";
        let policy: Policy = crate::common::toml_file::typed(policy.parse().unwrap()).unwrap();
        let scores = [("s01", true), ("s01", false), ("s02", true)].map(|(id, flagged)| {
            let mut result =
                SubmissionResult { id: id.to_owned(), score: 40.0, max: 50.0, ..Default::default() };
            apply(Some(&policy), None, flagged, &mut result);
            result.score
        });
        assert_eq!(scores, [35.0, 40.0, 40.0]);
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
