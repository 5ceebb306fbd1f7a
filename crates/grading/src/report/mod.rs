//! The record of a graded class. It is what `results.json` holds, and every other output, merged
//! shards included, is made from it alone.

mod diagnosis;
mod error_kinds;
mod evidence;
mod failure_groups;
mod lateness;
mod marks;
mod merge;
mod no_input;
mod order;
mod redact;
mod shard;
mod stored;
mod submission;
mod suspects;
mod test_text;

use judge_problem::diagnostic::suggest;
use serde::{Deserialize, Serialize};

use crate::SiteTime;

pub use diagnosis::{Diagnosis, QuotedLine, UndefinedHint};
pub use error_kinds::ErrorKind;
pub use evidence::Evidence;
pub use failure_groups::FailureGroup;
pub use lateness::LatePenalty;
pub use marks::show_mark;
pub use no_input::{NoInput, WithoutInput};
pub use shard::Shard;
pub use stored::RESULTS;
pub use submission::{
    AuditResult, GroupMark, SourceFile, SubmissionResult, SubmissionState, TestMark,
};
pub use suspects::{LeftOut, Pair, SideBySide, Similarity, SuspectGroup, Work, WrongOutput};
pub use test_text::TestText;

/// The version of the record that this release reads and writes.
pub(crate) const VERSION: u32 = 1;

/// Raised whenever the same problems would get another [`Basis`].
pub(crate) const BASIS_VERSION: u32 = 2;

/// The first release stated none.
fn first_basis_version() -> u32 {
    1
}

/// A graded class, or a shard of one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassReport {
    /// The version of this record.
    pub version: u32,
    /// The release of judge that graded.
    pub judge: String,
    /// The weakest isolation that any program ran under.
    pub sandbox: String,
    /// The share of the class that this is, if it is not the whole.
    pub shard: Option<Shard>,
    /// What the marks were made from.
    pub basis: Basis,
    /// The assignment's problems.
    pub problems: Vec<ProblemSummary>,
    /// The students, in order.
    pub students: Vec<Student>,
    /// For each student in order, one for each problem in order.
    pub submissions: Vec<SubmissionResult>,
    /// For each problem that lacks a format or a reference, what took their place in the searches.
    #[serde(default)]
    pub guesses: Vec<Guesses>,
    /// In a shard that was graded with `--similarity`: the starter code, for `merge` to compare with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starter: Option<Vec<SourceFile>>,
    /// Who may have copied, once the class has been compared. It follows from the rest.
    #[serde(skip)]
    pub similarity: Option<Similarity>,
}

/// What stood in for a problem's format and reference. Only the teacher sees it: an inferred format
/// tells of the secret tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guesses {
    /// The problem's name.
    pub problem: String,
    /// The format, if it was inferred.
    pub format: Option<String>,
    /// Whether the answers came from a reference or an interactor.
    pub has_reference: bool,
    /// The programs that had to agree on an input.
    pub agreeing: Vec<String>,
}

impl ClassReport {
    /// Each student, with a submission for each problem.
    pub fn rows(&self) -> impl Iterator<Item = (&Student, &[SubmissionResult])> {
        self.students
            .iter()
            .zip(self.submissions.chunks(self.problems.len()))
    }

    /// What a student can earn.
    pub fn max_score(&self) -> f64 {
        judge_problem::round_points(self.problems.iter().map(|summary| summary.weight).sum())
    }

    /// How many submissions the judge failed on.
    pub fn undecided(&self) -> usize {
        self.submissions
            .iter()
            .filter(|submission| submission.state == SubmissionState::Undecided)
            .count()
    }
}

/// What two runs must share for their rows to stand in one report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Basis {
    /// How the hashes were made. Those of two versions cannot be compared.
    #[serde(default = "first_basis_version")]
    pub version: u32,
    /// A hash of the problems: tests, groups, weights, limits, checkers and build settings.
    pub problems: String,
    /// A hash of every student's name and files, in a shard.
    pub class: Option<String>,
    /// A hash of the corrections, if there are any.
    pub corrections: Option<String>,
    /// The percentage that a late student loses.
    pub late_penalty: f64,
    /// Whether that is lost for each day begun, and not once.
    #[serde(default)]
    pub late_penalty_per_day: bool,
    /// Whether students may see secret tests.
    pub reveal_secret: bool,
    /// Whether accepted submissions were stress-tested.
    pub audit: bool,
}

/// One problem of the assignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemSummary {
    /// Its name.
    pub name: String,
    /// Its title.
    pub title: String,
    /// The points of its groups together.
    pub max_score: f64,
    /// What full marks on it add to a student's score.
    pub weight: f64,
    /// Its groups.
    pub groups: Vec<GroupSummary>,
    /// Its tests.
    pub tests: Vec<TestSummary>,
}

/// A scored group of tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupSummary {
    /// Its name.
    pub name: String,
    /// What it is worth.
    pub points: f64,
    /// How many tests it has.
    pub tests: usize,
}

/// A test, and how the class did on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestSummary {
    /// Its name.
    pub name: String,
    /// Whether it is anything but an example.
    pub secret: bool,
    /// How many programs ran on it.
    #[serde(default)]
    pub ran: usize,
    /// How many of them passed.
    #[serde(default)]
    pub passed: usize,
    /// The start of its input and answer. It is for the teacher.
    #[serde(default)]
    pub text: Option<TestText>,
}

/// A person, and their mark for the whole assignment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Student {
    /// What the download calls them. No two students share it.
    pub student: String,
    /// Their full name, if a roster or the site gives it.
    pub name: Option<String>,
    /// Their number or user name on the course site.
    pub id: Option<String>,
    /// Their number, user name or address in the roster.
    pub roster_id: Option<String>,
    /// The roster's other numbers, user names and addresses for them.
    #[serde(default)]
    pub other_ids: Vec<String>,
    /// The team whose submission is theirs, if it is not their own.
    #[serde(default)]
    pub team: Option<String>,
    /// Their mark. It is blank when they sent nothing, or when a person must decide.
    pub score: Option<f64>,
    /// Whether the site says that they were late.
    pub late: bool,
    /// When their work came, if the site says.
    pub submitted: Option<SiteTime>,
    /// The deadline that this is compared with, before the corrections.
    pub due: Option<SiteTime>,
    /// How many days late the site itself calls them.
    pub site_days_late: Option<u32>,
    /// The days begun after their deadline, after the corrections. It is blank if they are late,
    /// and nothing says by how much.
    pub days_late: Option<u32>,
    /// The points that lateness cost.
    pub penalty: f64,
    /// The teacher's corrections.
    pub corrections: Vec<Correction>,
    /// What the teacher should know.
    pub notes: Vec<String>,
    /// The file name of their page, in `students` and in `review`.
    pub page: String,
}

impl Student {
    /// What the download calls them, without the ID that tells namesakes apart.
    pub(crate) fn name_in_download(&self) -> &str {
        let id = format!(" ({})", self.shown_id().unwrap_or_default());
        self.student.strip_suffix(&id).unwrap_or(&self.student)
    }

    /// The best name that is known for them.
    pub fn shown_name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.student)
    }

    /// Every name and ID by which a teacher may mean them.
    pub fn known_as(&self) -> impl Iterator<Item = &str> {
        [
            Some(&self.student),
            self.name.as_ref(),
            self.id.as_ref(),
            self.roster_id.as_ref(),
        ]
        .into_iter()
        .flatten()
        .map(String::as_str)
    }

    /// The course site's ID, or else the roster's.
    pub fn shown_id(&self) -> Option<&str> {
        self.id.as_deref().or(self.roster_id.as_deref())
    }
}

/// One row of the teacher's corrections.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The problem that it is about; the whole assignment if there is none.
    pub problem: Option<String>,
    /// Replaces the mark.
    pub score: Option<f64>,
    /// Is added to the mark.
    pub adjust: Option<f64>,
    /// Overrules the site.
    pub late: Option<bool>,
    /// The student's own deadline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<SiteTime>,
    /// Overrules the site's times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days_late: Option<u32>,
    /// The file or folder to grade, among those handed in.
    pub file: Option<String>,
    /// Words for the student.
    pub comment: Option<String>,
}

/// What to say of a name that fits none of the students.
pub(crate) fn no_such_student(name: &str, students: &[Student]) -> String {
    let help = suggest(name, students.iter().map(|it| it.student.as_str()));
    let help = help
        .as_deref()
        .unwrap_or("use the `student` column of grades.csv");
    format!("no student is called `{name}`: {help}")
}
