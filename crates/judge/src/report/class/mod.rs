//! A graded class, in every form that it is handed out in. Each is made from the [`Report`] alone.

mod class_page;
mod grades;
pub(crate) mod gradescope;
mod junit;
mod spread;
mod student_page;
mod summary;
mod templates;

use std::path::Path;

use judge_engine::grading::{
    Correction, FailureGroup, Gradebook, OutputFolder, RESULTS, Report, State, Student, Submission,
};
use serde::Serialize;
use serde_json::json;

use self::student_page::Reader;
use self::templates::Templates;
use super::{inline, words};
use crate::context::Context;
use crate::status::{Result, Status, Stop};

const GRADES: &str = "grades.csv";
const INDEX: &str = "index.html";
const JUNIT: &str = "junit.xml";
const GRADEBOOK: &str = "gradebook.csv";

/// `results.json`: the keys that every JSON document has, the record, and what follows from it.
#[derive(Serialize)]
struct Results<'a> {
    schema: u32,
    status: &'static str,
    error: Option<String>,
    #[serde(flatten)]
    report: &'a Report,
    failure_groups: Vec<FailureGroup<'a>>,
}

impl<'a> Results<'a> {
    fn of(report: &'a Report) -> Self {
        let error = trouble(report);
        let status = if error.is_some() {
            Status::Undecided
        } else {
            Status::Passed
        };
        Self {
            schema: 1,
            status: status.name(),
            error,
            report,
            failure_groups: report.failure_groups(),
        }
    }
}

/// Writes a report into its folder, and tells the user of it.
pub(crate) struct Publisher<'a> {
    context: &'a Context,
    folder: OutputFolder,
    gradebook: Option<Gradebook>,
}

impl<'a> Publisher<'a> {
    pub(crate) fn open(
        context: &'a Context,
        out: &Path,
        gradebook: Option<Gradebook>,
    ) -> Result<Self> {
        let names: Vec<&str> = [GRADES, RESULTS, INDEX, JUNIT]
            .into_iter()
            .chain(gradebook.as_ref().map(|_| GRADEBOOK))
            .collect();
        Ok(Self {
            context,
            folder: OutputFolder::open(out, &names)?,
            gradebook,
        })
    }

    pub(crate) fn folder(&self) -> &OutputFolder {
        &self.folder
    }

    /// The files get `report`, and the user sees `shown`, which may be a part of it. `runs` says
    /// in words how much work was done.
    pub(crate) fn publish(
        mut self,
        report: &Report,
        shown: &Report,
        runs: Option<&str>,
    ) -> Result<()> {
        let console = &self.context.console;
        let templates = Templates::new()?;
        for (student, submissions) in report.rows() {
            for (folder, reader) in [("students", Reader::Student), ("review", Reader::Teacher)] {
                let page = student_page::render(&templates, report, student, submissions, reader)?;
                self.write(&format!("{folder}/{}", student.page), page.as_bytes())?;
            }
        }
        self.write(INDEX, class_page::render(&templates, report)?.as_bytes())?;
        self.write(JUNIT, junit::render(&templates, report)?.as_bytes())?;
        self.write(GRADES, &grades::render(report).map_err(unwritable(GRADES))?)?;
        let filled = self
            .gradebook
            .as_ref()
            .map(|gradebook| gradebook.fill(report));
        if let Some(filled) = &filled {
            self.write(GRADEBOOK, &filled.bytes)?;
            if !filled.left_out.is_empty() {
                console.warn(&format!(
                    "these marks are not in the gradebook: {}",
                    inline(words::some_of(&filled.left_out, 10))
                ));
            }
        }
        // This goes last, because `merge` takes it to mean that a shard has finished.
        self.write(
            RESULTS,
            &serde_json::to_vec_pretty(&Results::of(report)).map_err(unwritable(RESULTS))?,
        )?;
        let out = self.folder.path().to_owned();
        self.folder.finish()?;
        console.record(|| json!(shown));
        console.record(|| json!({ "failure_groups": shown.failure_groups() }));
        summary::print(console, shown, runs);
        let place = |name: &str| inline(out.join(name).as_os_str().as_encoded_bytes());
        console.say(format_args!(
            "Marks: {}. Report: {}. Students' pages: {}.",
            place(GRADES),
            place(INDEX),
            place("students")
        ));
        if let Some(filled) = filled {
            let most = words::points(filled.maximum);
            let (marks, column) = (words::count(filled.filled, "mark"), inline(&filled.column));
            console.say(format_args!(
                "To upload: {}, with {marks} out of {most} in the column \"{column}\".",
                place(GRADEBOOK)
            ));
        }
        Ok(())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if let Some(kept) = self.folder.write(name, bytes)? {
            let advice = if name == GRADES {
                "; to change marks for good, use corrections.csv"
            } else {
                ""
            };
            self.context.console.warn(&format!(
                "{name} had been edited, and is kept as {}{advice}",
                kept.display()
            ));
        }
        Ok(())
    }
}

fn unwritable<E: std::fmt::Display>(name: &str) -> impl Fn(E) -> Stop {
    move |cause| Stop::undecided(format!("cannot make {name}: {cause}"))
}

/// What the judge itself failed at, if anything.
pub(crate) fn trouble(report: &Report) -> Option<String> {
    let mut undecided = report
        .submissions
        .iter()
        .filter(|submission| submission.state == State::Undecided);
    let first = undecided.next()?;
    let count = words::count(1 + undecided.count(), "submission");
    Some(format!(
        "the judge could not grade {count}, and gave no mark; for {}: {}",
        first.student,
        first.reason.as_deref()?
    ))
}

/// The assignment's name.
fn title(report: &Report) -> String {
    let titles = report.problems.iter().map(|task| {
        if task.title.is_empty() {
            &task.name
        } else {
            &task.title
        }
    });
    titles.map(String::as_str).collect::<Vec<_>>().join(", ")
}

/// All that the teacher should know of a student, on one line.
fn notes(student: &Student, submissions: &[Submission]) -> String {
    let is_absent = submissions
        .iter()
        .all(|submission| submission.state == State::Missing);
    let mut reasons: Vec<String> = Vec::new();
    for submission in submissions {
        let Some(reason) = submission
            .reason
            .as_deref()
            .and_then(|reason| reason.lines().next())
        else {
            continue;
        };
        let is_shared = is_absent
            || submissions
                .iter()
                .all(|other| other.reason == submission.reason);
        reasons.push(if is_shared {
            reason.to_owned()
        } else {
            format!("{}: {reason}", submission.problem)
        });
    }
    reasons.dedup();
    reasons.extend(correction_note(student, submissions).map(String::from));
    reasons.extend(student.notes.iter().cloned());
    reasons.join("; ")
}

fn correction_note(student: &Student, submissions: &[Submission]) -> Option<&'static str> {
    let mark = |correction: &Correction| match &correction.problem {
        Some(problem) => submissions.iter().find(|it| it.problem == *problem)?.mark,
        None => student.score,
    };
    let corrections = student.corrections.iter();
    let mut changes = corrections.filter(|it| it.score.or(it.adjust).is_some());
    if changes.clone().any(|change| mark(change).is_none()) {
        return Some("there is no mark to `adjust`: give a `score` in the corrections");
    }
    changes.next().map(|_| "corrected by the teacher")
}

/// The start of a text, on one line, with `/` for each line end.
fn one_line(text: &str) -> String {
    const MOST: usize = 60;
    let line = text
        .trim_end()
        .lines()
        .take(MOST)
        .collect::<Vec<_>>()
        .join(" / ");
    match line.char_indices().nth(MOST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
