//! What `--only` does with the other students' rows in the last report.
//!
//! No row is ever lost, and no report holds marks from two sets of tests. So the rows are kept if
//! they have today's basis, and otherwise those students are graded again.

use std::collections::{BTreeMap, HashMap};
use std::fs;

use judge_engine::{Engine, Result, Warning};
use judge_problem::{TestSettings, files};

use crate::assignment::Assignment;
use crate::enrolment::tell_namesakes_apart;
use crate::report::{ClassReport, Evidence, RESULTS, Student, SubmissionResult, SubmissionState};
use crate::{GradeError, GradeOptions, OutputFolder};

/// The rows of the last report that stay.
pub(crate) struct KeptRows {
    /// That report, with no rows.
    earlier: ClassReport,
    /// By the student's place in today's report.
    rows: BTreeMap<usize, Vec<SubmissionResult>>,
}

impl KeptRows {
    /// Reads the last report, if there is one. Its students join those of `now`, of whom the first
    /// `handed_in` sent something, and become `wanted` if their rows cannot stay.
    pub(crate) fn find(
        engine: &Engine,
        assignment: &Assignment,
        options: &GradeOptions,
        out: &OutputFolder,
        now: &mut ClassReport,
        handed_in: usize,
        wanted: &mut Vec<bool>,
    ) -> Result<Option<Self>> {
        if !out.path().join(RESULTS).exists() {
            return Ok(None);
        }
        let mut earlier = ClassReport::read(out.path())?;
        let is_first_release = earlier.basis.version == 1;
        let same_tests = match is_first_release {
            true => had_these_tests(&earlier, now, assignment, out)?,
            false => earlier.basis.problems == now.basis.problems,
        };
        let change = match (
            same_tests,
            earlier.basis.reveal_secret == now.basis.reveal_secret,
        ) {
            (false, _) => Some("from other problems, tests, weights, limits or flags"),
            (_, false) => Some("with another setting of --reveal-secret"),
            _ => None,
        };
        let places = find_places(&earlier.students, &now.students);
        let (mut rows, mut moved_deadline) = (BTreeMap::new(), None);
        for ((student, submissions), place) in earlier.rows().zip(places) {
            let place = place
                .filter(|place| !rows.contains_key(place))
                .unwrap_or_else(|| {
                    now.students.push(Student::default());
                    wanted.push(false);
                    wanted.len() - 1
                });
            if wanted[place] {
                continue;
            }
            if place >= handed_in {
                if let Some(change) = change
                    && submissions
                        .iter()
                        .any(|it| it.state != SubmissionState::Missing)
                {
                    let (name, out) = (&student.student, out.path().display());
                    return Err(GradeError::Argument(format!(
                        "the report in {out} was made {change}, and `{name}` is not in this class to be \
                        graded again: give the whole class, or another --out"
                    )).into());
                }
                now.students[place] = Student {
                    corrections: Vec::new(),
                    ..student.clone()
                };
            } else if change.is_none() {
                now.students[place].notes.clone_from(&student.notes);
            }
            let deadlines = student.due.zip(now.students[place].due);
            moved_deadline = moved_deadline.or(deadlines.filter(|(was, is)| was != is));
            rows.insert(place, submissions.to_vec());
        }
        tell_namesakes_apart(&mut now.students);
        tracing::debug!(
            rows = rows.len(),
            change,
            "the last report has other students"
        );
        match change {
            _ if rows.is_empty() => {}
            Some(change) => {
                let message = format!("the last report was made {change}, so everyone in it is graded again");
engine.report(Warning::new("graded-again", message));
                std::mem::take(&mut rows).into_keys().for_each(|place| wanted[place] = true);
            }
            None if is_first_release => engine.report(Warning::new("rows-not-compared",
                "the other rows are kept from an earlier release, whose limits, checker and flags cannot \
                be compared with these; if they have changed, grade without --only",
            )),
            None => {}
        }
        if !rows.is_empty() && earlier.basis.penalty() != now.basis.penalty() {
            let (was, is) = (earlier.basis.penalty(), now.basis.penalty());
            let message = format!(
                "the late penalty was {was} in the last report, and is now {is} for everyone"
            );
            engine.report(Warning::new("kept-marks-changed", message));
        }
        if let Some((was, is)) = moved_deadline.filter(|_| !rows.is_empty()) {
            let message =
                format!("the deadline was {was} in the last report, and is now {is} for everyone");
            engine.report(Warning::new("kept-marks-changed", message));
        }
        if !rows.is_empty() && earlier.basis.corrections.is_some() && options.corrections.is_none()
        {
            let message =
                "the last report had corrections, and now nobody has: give --corrections again";
            engine.report(Warning::new("kept-marks-changed", message));
        }
        (earlier.students, earlier.submissions) = (Vec::new(), Vec::new());
        Ok(Some(Self { earlier, rows }))
    }

    /// The counterexamples in these rows for one problem, by its place in the assignment.
    pub(crate) fn counterexamples(&self, problem: usize) -> impl Iterator<Item = &Evidence> {
        let rows = self.rows.values();
        rows.filter_map(move |row| row.get(problem)?.counterexample.as_ref())
    }

    /// The newly `graded` rows and the kept ones. `everyone` holds all of today's students.
    pub(crate) fn join(mut self, graded: &ClassReport, everyone: &[Student]) -> ClassReport {
        let mut whole = graded.clone();
        if !self.rows.is_empty() {
            for (place, mut submissions) in self.rows {
                let student = &everyone[place];
                submissions
                    .iter_mut()
                    .for_each(|it| it.student.clone_from(&student.student));
                self.earlier.students.push(student.clone());
                self.earlier.submissions.extend(submissions);
            }
            whole.basis.audit |= self.earlier.basis.audit;
            whole.append(self.earlier);
            whole.put_in_order();
        }
        whole
    }
}

/// Where each earlier student stands among today's: by their name, or else by an ID.
fn find_places(earlier: &[Student], today: &[Student]) -> Vec<Option<usize>> {
    fn keys(it: &Student) -> impl Iterator<Item = (usize, &String)> {
        let keys = [Some(&it.student), it.id.as_ref(), it.roster_id.as_ref()];
        keys.into_iter()
            .enumerate()
            .filter_map(|(kind, key)| Some((kind, key?)))
    }
    let each = today.iter().enumerate().rev();
    let places: HashMap<_, _> = each
        .flat_map(|(place, it)| keys(it).map(move |key| (key, place)))
        .collect();
    let find = |student: &Student| {
        let is_a_namesake = |place: usize| matches!((&student.id, &today[place].id), (Some(one), Some(other)) if one != other);
        keys(student)
            .filter_map(|key| places.get(&key).copied())
            .find(|&place| !is_a_namesake(place))
    };
    earlier.iter().map(find).collect()
}

/// Whether a report of the first release was made from these tests. Its basis cannot be worked out
/// again, but it lists the tests, and its kept results name each by a hash of its files.
fn had_these_tests(
    earlier: &ClassReport,
    now: &ClassReport,
    assignment: &Assignment,
    out: &OutputFolder,
) -> Result<bool> {
    let mut problems = earlier.problems.clone();
    let tests = problems.iter_mut().flat_map(|problem| &mut problem.tests);
    let ran: Vec<usize> = tests
        .map(|it| {
            (it.passed, it.text) = (0, None);
            std::mem::take(&mut it.ran)
        })
        .collect();
    let mut results = String::new();
    for file in files::list(&out.private("results"))? {
        results += &fs::read_to_string(file).unwrap_or_default();
    }
    let plain = TestSettings::default().fingerprint()?;
    let tests = assignment.problems.iter().flat_map(|it| &it.set.tests);
    // A merged report has no kept results.
    for (test, _) in tests
        .zip(ran)
        .filter(|&(_, ran)| ran > 0 && !results.is_empty())
    {
        let (input, answer) = (files::hash(&test.input)?, files::hash(&test.answer)?);
        let facts =
            format!(r#"1 0.1.0 (Hash("{input}"), Hash("{answer}"), "([], [], None, None, None)")"#);
        let key = &blake3::hash(facts.as_bytes()).to_hex()[..32];
        if test.settings.fingerprint()? == plain && !results.contains(key) {
            return Ok(false);
        }
    }
    let mut current = now.problems.clone();
    for test in current.iter_mut().flat_map(|it| &mut it.tests) {
        test.text = None;
    }
    Ok(problems == current)
}
