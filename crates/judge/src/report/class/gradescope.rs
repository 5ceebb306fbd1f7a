//! The `results.json` that Gradescope reads from an autograder. The student sees all of it.

use std::fmt::Write;

use judge_grading::{ClassReport, Evidence, ProblemSummary, SubmissionResult};
use judge_problem::Verdict;
use serde_json::{Value, json};

use super::student_page::withheld;
use crate::report::block;

/// With no score, Gradescope shows that the autograder failed, and records no zero.
pub(crate) fn undecided(why: &str) -> Value {
    json!({
        "output": format!("{why} That says nothing of your program; please tell your teacher."),
        "output_format": "text",
    })
}

/// The results of the report's first student.
pub(crate) fn results(report: &ClassReport) -> Value {
    let Some((student, submissions)) = report.rows().next().filter(|_| report.undecided() == 0)
    else {
        return undecided("The judge could not grade this submission.");
    };
    let parts = report.problems.iter().zip(submissions);
    let tests =
        parts.flat_map(|(task, submission)| tests(task, &report.for_student(task, submission)));
    let marks = submissions.iter().filter_map(|submission| submission.mark);
    let earned = marks.fold(0.0, |sum, mark| sum + mark);
    json!({
        // What cannot be read earns nothing here, where the student can at once send it again.
        "score": student.score.unwrap_or(earned),
        "output": report.remarks(student).join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
    })
}

/// The verdict with its evidence, and then each group's points.
fn tests(task: &ProblemSummary, submission: &SubmissionResult) -> Vec<Value> {
    let status = |passed: bool| if passed { "passed" } else { "failed" };
    let example = submission
        .counterexample
        .as_ref()
        .or(submission.caught())
        .map(describe);
    let said = example
        .or(submission.compiler.clone())
        .or(submission.reason.clone())
        .or(withheld(submission).map(String::from));
    let outcome = submission
        .verdict
        .map_or(submission.state.word(), Verdict::words);
    let hints = submission
        .tests
        .iter()
        .filter_map(|test| test.hint.as_ref());
    let hints: String = hints.map(|hint| format!("\nHint: {hint}")).collect();
    let mut tests = vec![json!({
        "name": format!("{}: {outcome}", task.name),
        "status": status(submission.verdict == Some(Verdict::Accepted)),
        "output": block(said.unwrap_or_default() + &hints),
        "visibility": "visible",
    })];
    let weighted = |points: f64| {
        if task.max_score > 0.0 {
            (points * task.weight / task.max_score * 1e6).round() / 1e6
        } else {
            0.0
        }
    };
    for (index, group) in task.groups.iter().enumerate() {
        let (score, passed) = submission
            .groups
            .get(index)
            .map_or((0.0, 0), |earned| (earned.score, earned.passed));
        tests.push(json!({
            "name": format!("{}: group {}", task.name, group.name),
            "score": weighted(score),
            "max_score": weighted(group.points),
            "status": status(passed == group.tests && score >= group.points),
            "output": format!("{passed} of {} tests passed.", group.tests),
            "visibility": "visible",
        }));
    }
    tests
}

fn describe(run: &Evidence) -> String {
    let mut text = format!("Your program fails on this input: {}\n", run.reason);
    let hint = run.hint.clone().unwrap_or_default();
    let command = run.command.clone().unwrap_or_default();
    let dialogue = run.transcript.clone().unwrap_or_default();
    let parts = [
        ("Command", &command, false),
        ("Input", &run.input, true),
        ("Expected", &run.expected, run.answered),
        ("Printed", &run.actual, dialogue.is_empty()),
        ("Dialogue", &dialogue, false),
        ("Standard error", &run.stderr, false),
        ("Hint", &hint, false),
    ];
    for (label, part, _) in parts
        .into_iter()
        .filter(|(_, part, always)| *always || !part.is_empty())
    {
        let _ = write!(text, "\n{label}:\n{}\n", part.trim_end());
    }
    text + if run.truncated {
        "\nLong texts are cut.\n"
    } else {
        ""
    }
}
