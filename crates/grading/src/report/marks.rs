//! From the tests' scores to marks: weights, then corrections to a problem, then the late
//! penalty, then corrections to the whole.

use judge_problem::{Verdict, round_points};

use super::{
    ClassReport, Correction, LatePenalty, ProblemSummary, Student, SubmissionResult,
    SubmissionState,
};

impl ClassReport {
    /// Works out every mark and pass rate from the submissions and the corrections.
    pub(crate) fn add_up(&mut self) {
        let width = self.problems.len();
        let rows = self
            .students
            .iter_mut()
            .zip(self.submissions.chunks_mut(width));
        for (student, submissions) in rows {
            mark(student, submissions, &self.problems, self.basis.penalty());
        }
        for (index, summary) in self.problems.iter_mut().enumerate() {
            summary
                .tests
                .iter_mut()
                .for_each(|test| (test.ran, test.passed) = (0, 0));
            let submissions = self.submissions.iter().skip(index).step_by(width);
            for submission in
                submissions.filter(|submission| submission.state == SubmissionState::Graded)
            {
                for (test, result) in summary.tests.iter_mut().zip(&submission.tests) {
                    test.ran += usize::from(result.verdict.is_some());
                    test.passed += usize::from(result.verdict == Some(Verdict::Accepted));
                }
            }
        }
    }

    /// How lateness and the teacher changed a student's mark, in sentences for the student.
    pub fn remarks(&self, student: &Student) -> Vec<String> {
        let mut remarks = Vec::from_iter(
            student
                .team
                .as_ref()
                .map(|team| format!("Handed in by the team {team}.")),
        );
        for work in self
            .submissions
            .iter()
            .filter(|it| it.unrun > 0 && it.student == student.student)
        {
            remarks.push(format!(
                "The time for grading ran out, so {} of the tests of {} did not run, and earn nothing. A program that is slow or never ends uses that time up.",
                work.unrun, work.problem
            ));
        }
        remarks.extend(self.lateness_remarks(student));
        for correction in &student.corrections {
            let mark = correction
                .problem
                .as_ref()
                .map_or("the mark".to_owned(), |problem| {
                    format!("the mark for {problem}")
                });
            remarks.extend(
                correction
                    .score
                    .map(|score| format!("The teacher set {mark} to {}.", show_mark(score))),
            );
            remarks.extend(
                correction
                    .adjust
                    .map(|points| format!("The teacher changed {mark} by {}.", show_mark(points))),
            );
            remarks.extend(
                correction
                    .comment
                    .as_ref()
                    .map(|comment| format!("The teacher writes: {comment}")),
            );
        }
        remarks
    }
}

fn mark(
    student: &mut Student,
    submissions: &mut [SubmissionResult],
    problems: &[ProblemSummary],
    late_penalty: LatePenalty,
) {
    for (submission, summary) in submissions.iter_mut().zip(problems) {
        let share = if summary.max_score > 0.0 {
            summary.weight / summary.max_score
        } else {
            // A package's score may have no maximum. Its points count as they are.
            1.0
        };
        submission.mark = correct(
            submission.score.map(|score| score * share),
            &student.corrections,
            Some(&summary.name),
        );
    }
    // A problem that was left out counts as nothing. Work that nobody could read is not nothing,
    // so it leaves the total blank until a person has marked it.
    let is_open = |submission: &SubmissionResult| {
        submission.mark.is_none() && submission.state != SubmissionState::Missing
    };
    let marks = submissions.iter().filter_map(|submission| submission.mark);
    let total = marks
        .reduce(|sum, mark| sum + mark)
        .filter(|_| !submissions.iter().any(is_open));
    let is_replaced = student
        .corrections
        .iter()
        .any(|correction| correction.problem.is_none() && correction.score.is_some());
    student.days_late = student.count_days_late();
    student.penalty = match total {
        Some(total) if student.is_late() && !is_replaced => {
            round_points(total * late_penalty.percent_for(student) / 100.0)
        }
        _ => 0.0,
    };
    student.score = correct(
        total.map(|total| total - student.penalty),
        &student.corrections,
        None,
    );
}

/// A `score` replaces the mark, and each `adjust` is then added. No mark falls below zero.
fn correct(mark: Option<f64>, corrections: &[Correction], problem: Option<&str>) -> Option<f64> {
    let relevant = || {
        corrections
            .iter()
            .filter(|correction| correction.problem.as_deref() == problem)
    };
    let mark = relevant()
        .find_map(|correction| correction.score)
        .or(mark)?;
    let adjustment: f64 = relevant().filter_map(|correction| correction.adjust).sum();
    Some(round_points((mark + adjustment).max(0.0)))
}

/// A mark as people write it: to two places at most.
pub fn show_mark(mark: f64) -> String {
    ((mark * 100.0).round() / 100.0 + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two problems of 100 points, weighted 30 and 70, with a penalty of 10%.
    fn score(
        parts: [(SubmissionState, Option<f64>); 2],
        late: bool,
        corrections: &[Correction],
    ) -> Option<f64> {
        let summary = |name: &str, weight| ProblemSummary {
            name: name.into(),
            title: String::new(),
            max_score: 100.0,
            weight,
            groups: vec![],
            tests: vec![],
        };
        let mut submissions = parts.map(|(state, score)| SubmissionResult {
            state,
            score,
            ..SubmissionResult::default()
        });
        let mut student = Student {
            late,
            corrections: corrections.to_vec(),
            ..Student::default()
        };
        mark(
            &mut student,
            &mut submissions,
            &[summary("a", 30.0), summary("b", 70.0)],
            "10".parse().unwrap(),
        );
        student.score
    }

    const FULL: (SubmissionState, Option<f64>) = (SubmissionState::Graded, Some(100.0));
    const HALF: (SubmissionState, Option<f64>) = (SubmissionState::Graded, Some(50.0));
    const MISSING: (SubmissionState, Option<f64>) = (SubmissionState::Missing, None);

    #[test]
    fn weights_and_the_penalty_scale_the_scores() {
        assert_eq!(score([FULL, HALF], false, &[]), Some(65.0));
        assert_eq!(score([FULL, HALF], true, &[]), Some(58.5));
        assert_eq!(score([FULL, MISSING], false, &[]), Some(30.0));
    }

    #[test]
    fn what_was_not_judged_is_blank_and_never_zero() {
        assert_eq!(score([MISSING, MISSING], false, &[]), None);
        let bonus = [Correction {
            adjust: Some(5.0),
            ..Correction::default()
        }];
        for state in [
            SubmissionState::Undecided,
            SubmissionState::Unreadable,
            SubmissionState::Ambiguous,
        ] {
            assert_eq!(score([FULL, (state, None)], false, &bonus), None);
        }
    }

    #[test]
    fn a_problem_is_corrected_before_the_penalty_and_the_whole_after_it() {
        let blank = Correction::default;
        let part = Correction {
            problem: Some("b".into()),
            score: Some(20.0),
            ..blank()
        };
        assert_eq!(
            score([FULL, (SubmissionState::Unreadable, None)], true, &[part]),
            Some(45.0)
        );
        assert_eq!(
            score(
                [FULL, FULL],
                true,
                &[Correction {
                    adjust: Some(-5.0),
                    ..blank()
                }]
            ),
            Some(85.0)
        );
        assert_eq!(
            score(
                [FULL, FULL],
                true,
                &[Correction {
                    score: Some(77.0),
                    ..blank()
                }]
            ),
            Some(77.0)
        );
        assert_eq!(
            score(
                [FULL, FULL],
                true,
                &[Correction {
                    late: Some(false),
                    ..blank()
                }]
            ),
            Some(100.0)
        );
        assert_eq!(
            score(
                [FULL, MISSING],
                false,
                &[Correction {
                    adjust: Some(-50.0),
                    ..blank()
                }]
            ),
            Some(0.0)
        );
    }
}
