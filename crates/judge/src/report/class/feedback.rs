//! What a student is told of one submission, in a first-year's words. The page and Gradescope's
//! results only lay this out.

use judge_grading::{
    Diagnosis, Evidence, GroupMark, GroupSummary, ProblemSummary, QuotedLine, SubmissionResult,
};
use judge_problem::Verdict;
use serde::Serialize;

use crate::report::words::{count, number};

/// What each verdict means.
pub(super) const LEGEND: [(Verdict, &str); 7] = [
    (Verdict::Accepted, "The output is right."),
    (
        Verdict::WrongAnswer,
        "The program ran to its end, but its output is not right.",
    ),
    (
        Verdict::RuntimeError,
        "The program crashed, or ended with an error.",
    ),
    (
        Verdict::TimeLimit,
        "The program took too long, and was stopped.",
    ),
    (Verdict::MemoryLimit, "The program used too much memory."),
    (Verdict::OutputLimit, "The program printed far too much."),
    (
        Verdict::CompileError,
        "The program could not be built, so no test ran.",
    ),
];

const UNDEFINED: &str = "C and C++ do not say what happens then, so the program may work on your computer and fail on another.";

/// A failing run that may be shown whole.
pub(super) struct ShownRun<'a> {
    pub(super) heading: String,
    pub(super) run: &'a Evidence,
    /// What the error means, unless the run's hint says it better.
    pub(super) advice: Option<&'static str>,
    pub(super) diagnosis: Diagnosis,
}

/// A way of failing that no shown run has.
#[derive(Serialize)]
pub(super) struct SecretFailure {
    /// What happens, and on how many tests.
    pub(super) sentence: String,
    pub(super) diagnosis: Diagnosis,
}

pub(super) struct Feedback<'a> {
    /// The compiler's own words, and the hint that follows them.
    pub(super) compiler: Option<(&'a str, Option<&'a str>)>,
    pub(super) runs: Vec<ShownRun<'a>>,
    pub(super) secret_failures: Vec<SecretFailure>,
    /// What a sanitizer found, in words, and where.
    pub(super) undefined: Option<(String, Option<&'a QuotedLine>)>,
    /// The teacher's hints for the failed tests, apart from those that the runs have.
    pub(super) hints: Vec<&'a str>,
    /// Why a failing program comes with no input, if it does.
    pub(super) withheld: Option<&'static str>,
    /// Why some tests did not run, to follow "because".
    pub(super) skipped_because: &'static str,
}

impl<'a> Feedback<'a> {
    /// `shown` is what the reader may see of `whole`. Only diagnoses are made from `whole`.
    pub(super) fn new(
        task: &ProblemSummary,
        whole: &SubmissionResult,
        shown: &'a SubmissionResult,
    ) -> Self {
        let runs = shown_runs(shown);
        let is_new = |(found, _): &(Diagnosis, usize)| {
            let mut alike = runs.iter().filter(|it| it.run.verdict == found.verdict);
            !alike.any(|it| found.verdict != Verdict::RuntimeError || it.diagnosis == *found)
        };
        let secret_failures = whole.secret_failures(task).into_iter().filter(is_new);
        let mut hints = Vec::new();
        for hint in shown.tests.iter().filter_map(|test| test.hint.as_deref()) {
            let mut given = runs.iter().filter_map(|it| it.run.hint.as_deref());
            if !hints.contains(&hint) && !given.any(|given| given.contains(hint)) {
                hints.push(hint);
            }
        }
        let split = |text: &'a str| match text.rsplit_once("\nhint: ") {
            Some((messages, hint)) => (messages, Some(hint)),
            None => (text, None),
        };
        let secret_failures = Vec::from_iter(secret_failures.map(secret_failure));
        let withheld = match shown.verdict {
            _ if !runs.is_empty() => None,
            _ if !secret_failures.is_empty() => Some(
                "The tests that it fails are secret, and there is no other failing input to show.",
            ),
            Some(Verdict::TimeLimit) if shown.unrun > 0 => Some(
                "The program failed no test, but the time for grading ran out before all had run.",
            ),
            _ => None,
        };
        Self {
            compiler: shown.compiler.as_deref().map(split),
            secret_failures,
            undefined: shown.undefined_behaviour.as_ref().map(|found| {
                let words = format!(
                    "On a test that it fails, the program has {}. {UNDEFINED}",
                    found.kind
                );
                (words, found.place.as_ref())
            }),
            hints,
            withheld,
            runs,
            skipped_because: match shown.unrun {
                0 => "an earlier test ran out of time",
                _ => "time ran out",
            },
        }
    }

    /// How a group's tests went, and then any rule that cost it points.
    pub(super) fn group(
        &self,
        submission: &SubmissionResult,
        group: &GroupSummary,
        earned: &GroupMark,
    ) -> (String, Vec<String>) {
        let (all, passed) = (group.tests, earned.passed);
        let all_ran = submission.tests.iter().all(|test| test.verdict.is_some());
        let mut notes = Vec::new();
        let tally = match earned.ran.or(all_ran.then_some(all)) {
            Some(ran) if ran < all => {
                let (rest, because) = (count(all - ran, "test"), self.skipped_because);
                notes.push(format!("{rest} did not run, because {because}."));
                match ran {
                    0 => "none ran".into(),
                    _ => format!("{} of the {} that ran", number(passed), number(ran)),
                }
            }
            Some(_) => format!("{} of {}", number(passed), number(all)),
            // An earlier release did not count them.
            None => number(passed),
        };
        if earned.score < earned.max_score {
            let rule = match (
                earned.needs_all && passed < all && all > 1,
                earned.score > 0.0,
            ) {
                (true, false) => {
                    Some("This group gives its points only if every test in it passes.")
                }
                (true, true) => Some("This group earns only as much as its weakest test."),
                (false, false) if passed > 0 && earned.waits_for.is_empty() => {
                    Some("This group's points depend on tests that did not pass.")
                }
                (false, true) if passed == all => {
                    Some("Its tests pass, but not every output is good enough for full points.")
                }
                _ => None,
            };
            notes.extend(rule.map(String::from));
            notes.extend(earned.waits_for.iter().map(|other| {
                format!("This group counts only if every test of the group {other} passes.")
            }));
        }
        (tally, notes)
    }
}

/// The counterexample, a failed example, the first failed test and the audit's find, each only once.
fn shown_runs(shown: &SubmissionResult) -> Vec<ShownRun<'_>> {
    let candidates = [
        (
            shown.counterexample.as_ref(),
            "An input on which the program fails",
        ),
        (
            shown.failed_example.as_ref(),
            "An example on which it fails too",
        ),
        (shown.failure.as_ref(), "The first test that it fails"),
        (
            shown.caught(),
            match shown.audit.as_ref().is_some_and(|it| it.secret) {
                true => {
                    "It passes every test, but fails on this input. The student is not shown it, since it is like a secret test"
                }
                false => "It passes every test, but fails on this input. The mark is not affected",
            },
        ),
    ];
    let mut runs: Vec<ShownRun<'_>> = Vec::new();
    for (run, heading) in candidates {
        let Some(run) = run else { continue };
        let heading = match &run.test {
            Some(test) => format!("{heading}: {test}"),
            None => heading.into(),
        };
        let diagnosis = shown.diagnose(run);
        let has_hint = run.hint.is_some() && run.verdict != Verdict::TimeLimit;
        let is_told = runs
            .iter()
            .any(|it| it.advice == Some(diagnosis.kind.advice));
        let needs_advice = run.verdict != Verdict::WrongAnswer && !has_hint && !is_told;
        let advice = needs_advice.then_some(diagnosis.kind.advice);
        let is_same = |other: &Evidence| match &other.test {
            Some(_) => other.test == run.test,
            None => (&other.input, &other.command) == (&run.input, &run.command),
        };
        match runs.iter_mut().find(|it| is_same(it.run)) {
            // A search can end on an example itself, which then goes by its name.
            Some(same) if same.run.test.is_none() => {
                let test = run.test.as_deref().unwrap_or_default();
                same.heading += &format!(": {test}");
                same.run = run;
            }
            Some(_) => {}
            None => runs.push(ShownRun {
                heading,
                run,
                advice,
                diagnosis,
            }),
        }
    }
    runs
}

fn secret_failure((diagnosis, tests): (Diagnosis, usize)) -> SecretFailure {
    let does = match diagnosis.verdict {
        Verdict::TimeLimit => "runs out of time",
        Verdict::MemoryLimit => "uses too much memory",
        Verdict::OutputLimit => "prints too much",
        Verdict::RuntimeError => "stops with an error",
        _ => "gives a wrong answer",
    };
    let sentence = match (tests, diagnosis.kind.name) {
        (1, "") => format!("The program {does} on a secret test."),
        (1, kind) => format!("The program {does} on a secret test: {kind}."),
        (_, "") => format!("The program {does} on {} secret tests.", number(tests)),
        (_, kind) => format!(
            "The program {does} on {} secret tests. On the first: {kind}.",
            number(tests)
        ),
    };
    SecretFailure {
        sentence,
        diagnosis,
    }
}
