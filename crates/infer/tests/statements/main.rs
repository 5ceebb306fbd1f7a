//! Formats from statements. Every statement here was written for these tests.

mod examples;
mod fuzz;
mod indexes;
mod markup;
mod pictures;
mod promises;
mod prose;

use judge_infer::{Inference, Input, infer};

fn read(statement: &str, inputs: &[&str]) -> Inference {
    let inputs = inputs.iter().map(|text| Input {
        name: "the test",
        bytes: text.as_bytes(),
    });
    infer(&inputs.collect::<Vec<_>>(), Some(statement)).unwrap()
}

/// The format on one line, without its comments.
fn compact(inference: &Inference) -> String {
    let lines = inference
        .format
        .lines()
        .map(|line| line.split("  #").next().unwrap().trim());
    lines
        .collect::<Vec<_>>()
        .join("; ")
        .replace("{; ", "{ ")
        .replace("; }", " }")
}

fn warnings(inference: &Inference) -> Vec<&str> {
    inference.warnings.iter().map(|it| it.kind).collect()
}

/// Checks each statement, with its one example, and reports all that differ. None may warn.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(statement, example, expected)| {
        let inference = read(statement, &[example]);
        let (found, warnings) = (compact(&inference), &inference.warnings);
        (found != *expected || !warnings.is_empty())
            .then(|| format!("{statement}\nexpected {expected}\n   found {found}\n{warnings:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
