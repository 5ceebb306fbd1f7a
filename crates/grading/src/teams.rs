//! A team's submission is judged once, so that all its members get the same results.

use std::collections::HashMap;

use crate::intake::HandIn;
use crate::report::{ClassReport, Student};

/// Each later member of a team, with the first member, whose results they get. Both are places
/// among the report's students.
pub(crate) struct Teammates(Vec<(usize, usize)>);

impl Teammates {
    /// Takes the hand-in from all but the first member of each team. A member for whom the teacher
    /// chose other files keeps theirs.
    pub(crate) fn set_aside(students: &[Student], hand_ins: &mut [Option<&HandIn>]) -> Self {
        let (mut firsts, mut pairs) = (HashMap::new(), Vec::new());
        for (place, student) in students.iter().enumerate() {
            let Some((team, hand_in)) = student.team.as_ref().zip(hand_ins[place]) else {
                continue;
            };
            let chosen = student.corrections.iter().filter(|it| it.file.is_some());
            let chosen = Vec::from_iter(chosen.map(|it| (&it.problem, &it.file)));
            let first = *firsts
                .entry((team, &hand_in.origin, chosen))
                .or_insert(place);
            if first != place {
                hand_ins[place] = None;
                pairs.push((place, first));
            }
        }
        Self(pairs)
    }

    /// Fills in the rows of the members who were set aside.
    pub(crate) fn copy_results(self, report: &mut ClassReport) {
        let width = report.problems.len();
        for (member, first) in self.0 {
            for problem in 0..width {
                let mut copy = report.submissions[first * width + problem].clone();
                copy.student.clone_from(&report.students[member].student);
                report.submissions[member * width + problem] = copy;
            }
        }
    }
}
