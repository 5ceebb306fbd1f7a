//! How late each student is, and what that costs.
//!
//! The teacher's word comes first: `late = no`, then `days_late`, then a `due` of the student's own.
//! After that comes the site's time against the deadline, and last what the site itself calls late.

use std::fmt;
use std::str::FromStr;

use judge_engine::Warning;

use super::{Basis, ClassReport, Correction, Student, show_mark};
use crate::SiteTime;

/// The share of their mark that a late student loses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LatePenalty {
    pub(crate) percent: f64,
    /// Whether it is lost for each day begun, and not once.
    pub(crate) per_day: bool,
}

impl LatePenalty {
    /// The percentage that this student loses. Work that is late by an unknown time is a day late
    /// at the least.
    pub(super) fn percent_for(self, student: &Student) -> f64 {
        let days = student.count_days_late().unwrap_or(1);
        let times = if self.per_day { days } else { days.min(1) };
        (self.percent * f64::from(times)).min(100.0)
    }
}

impl FromStr for LatePenalty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let daily = text.strip_suffix("/day");
        let share = daily.unwrap_or(text);
        match share.trim_end_matches('%').parse() {
            Ok(percent) if percent > 0.0 && percent < 1.0 && !share.ends_with('%') => {
                Err("this is a percentage: write 20 for a fifth, or 0.2% if you mean so little")
            }
            Ok(percent @ 0.0..=100.0) => Ok(Self {
                percent,
                per_day: daily.is_some(),
            }),
            _ => Err("expected a percentage from 0 to 100, such as 20 or 10/day"),
        }
    }
}

impl fmt::Display for LatePenalty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.per_day { " a day" } else { "" };
        write!(out, "{}%{unit}", show_mark(self.percent))
    }
}

impl Basis {
    pub(crate) fn penalty(&self) -> LatePenalty {
        LatePenalty {
            percent: self.late_penalty,
            per_day: self.late_penalty_per_day,
        }
    }
}

impl Student {
    fn corrected<T>(&self, field: impl Fn(&Correction) -> Option<T>) -> Option<T> {
        self.corrections.iter().rev().find_map(field)
    }

    /// Their deadline, after the teacher's corrections.
    pub fn deadline(&self) -> Option<SiteTime> {
        self.corrected(|it| it.due).or(self.due)
    }

    fn days_by_the_clock(&self) -> Option<u32> {
        Some(self.submitted?.days_after(self.deadline()?))
    }

    /// The days begun after their deadline. `None` if they are late, and nothing says by how much.
    pub(super) fn count_days_late(&self) -> Option<u32> {
        let ruling = self.corrected(|it| it.late);
        if ruling == Some(false) {
            return Some(0);
        }
        self.corrected(|it| it.days_late)
            .or(self.days_by_the_clock())
            .or(if self.late {
                self.site_days_late
            } else {
                Some(0)
            })
            .filter(|&days| days > 0 || ruling.is_none())
    }

    /// Whether they count as late, after the teacher's corrections.
    pub fn is_late(&self) -> bool {
        self.count_days_late() != Some(0)
    }

    /// `2 days late`, or `late` where the time is not known.
    pub fn lateness_label(&self) -> Option<String> {
        match self.count_days_late() {
            Some(0) => None,
            Some(1) => Some("1 day late".into()),
            Some(days) => Some(format!("{days} days late")),
            None => Some("late".into()),
        }
    }
}

impl ClassReport {
    /// Whether the days of lateness bear on the marks, or the teacher has stated some.
    pub fn counts_days_late(&self) -> bool {
        let mut corrections = self.students.iter().flat_map(|it| &it.corrections);
        self.basis.late_penalty_per_day
            || corrections.any(|it| it.due.is_some() || it.days_late.is_some())
    }

    /// Names the students whose penalty rests on a number of days that nobody stated.
    pub fn unknown_lateness(&self) -> Option<Warning> {
        let unknown = self.students.iter();
        let unknown = unknown.filter(|it| it.count_days_late().is_none());
        let names = Vec::from_iter(unknown.map(|it| format!("`{}`", it.student)));
        (self.basis.late_penalty_per_day && !names.is_empty()).then(|| {
            let message = format!(
                "nothing says how late these are, so each counts as one day late; give `days_late` in the corrections: {}",
                names.join(", ")
            );
            Warning::new("days-late-unknown", message)
        })
    }

    /// When the work came and what that cost, in sentences for the student.
    pub(super) fn lateness_remarks(&self, student: &Student) -> Vec<String> {
        let (penalty, days) = (self.basis.penalty(), student.count_days_late());
        let mut remarks = Vec::new();
        if student.penalty > 0.0 {
            let (share, points) = (penalty.percent_for(student), student.penalty);
            let cost = format!("{}%: {} points", show_mark(share), show_mark(points));
            remarks.push(match student.lateness_label().filter(|_| penalty.per_day) {
                Some(label) if days.is_some() => {
                    format!(
                        "Handed in {label}. At {penalty}, for each day begun, that costs {cost}."
                    )
                }
                Some(_) => format!("Handed in late. It counts as one day, which costs {cost}."),
                None => format!("Handed in late, which costs {cost}."),
            });
        }
        let is_own = student.corrected(|it| it.due).is_some();
        if let (Some(submitted), Some(deadline)) = (student.submitted, student.deadline())
            && days == student.days_by_the_clock()
            && (is_own || student.is_late())
        {
            let whose = if is_own { "your own" } else { "the" };
            remarks.push(format!(
                "The work came at {submitted}, and {whose} deadline was {deadline}."
            ));
        }
        remarks
    }
}
