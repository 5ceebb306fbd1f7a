//! The results of `judge test`, as tables.

use std::path::Path;

use judge_engine::judging::{Judged, Outcome};
use judge_grading::show_mark;
use judge_problem::{TestSet, Verdict};

use super::style::{self, FAINT, paint};
use super::{Align, Table, inline, inline_path, words};

/// A row for each program: its verdict, how many tests it passed, its score, and its worst figures.
pub(crate) fn summary<'a>(
    set: &TestSet,
    outcomes: impl Iterator<Item = (&'a Path, &'a Outcome)>,
) -> Table {
    let mut table = Table::new(&[
        ("program", Align::Left),
        ("verdict", Align::Left),
        ("passed", Align::Right),
        ("score", Align::Right),
        ("time", Align::Right),
        ("memory", Align::Right),
    ]);
    for (path, outcome) in outcomes {
        let mut row = vec![
            inline_path(path),
            outcome.verdict().map_or_else(|| "-".into(), style::verdict),
        ];
        if let Outcome::Judged(judged) = outcome {
            let passed = judged
                .tests
                .iter()
                .flatten()
                .filter(|test| test.verdict == Verdict::Accepted)
                .count();
            let out_of = |score| format!("{}/{}", show_mark(score), show_mark(set.max_score()));
            row.extend([
                format!("{passed}/{}", set.tests.len()),
                judged.score.map_or_else(|| "-".into(), out_of),
                words::time(judged.peak().cpu),
                words::memory(judged.peak().memory),
            ]);
        }
        table.row(row);
    }
    table
}

/// A row for each test of one program.
pub(crate) fn tests(set: &TestSet, judged: &Judged) -> Table {
    let mut table = Table::new(&[
        ("test", Align::Left),
        ("verdict", Align::Left),
        ("time", Align::Right),
        ("memory", Align::Right),
    ]);
    for (test, result) in set.tests.iter().zip(&judged.tests) {
        let mut row = vec![inline(&test.name)];
        match result {
            Some(result) => row.extend([
                style::verdict(result.verdict),
                words::time(result.usage.cpu),
                words::memory(result.usage.memory),
            ]),
            None => row.push(paint(FAINT, "skipped")),
        }
        table.row(row);
    }
    table
}
