//! Who may have copied from whom. It is for the teacher alone, and no mark rests on it.

use judge_analysis::similarity::Marks;
use serde::{Deserialize, Serialize};

use super::SourceFile;

/// What a comparison of a class found.
#[derive(Clone, Debug, Default)]
pub struct Similarity {
    /// Everyone's programs.
    pub works: Vec<Work>,
    /// How many of them had their code compared with another's.
    pub compared: usize,
    /// The suspect pairs, or all of them if that was asked for. The most similar is first.
    pub pairs: Vec<Pair>,
    /// The suspects. The group with the most similar pair is first.
    pub groups: Vec<SuspectGroup>,
    /// What was not compared, or not all of it.
    pub left_out: Vec<LeftOut>,
    /// What the teacher should know of the comparison as a whole.
    pub notes: Vec<String>,
}

/// A student's or a team's program for one problem.
#[derive(Clone, Debug, Default)]
pub struct Work {
    /// The problem, if there is one.
    pub problem: Option<String>,
    /// The student, or the first member of the team.
    pub student: String,
    /// The other members.
    pub teammates: Vec<String>,
    /// The student's full name, or the team's.
    pub name: String,
    /// The files that were compared.
    pub files: Vec<SourceFile>,
    /// What two works of one person or team have in common.
    pub(crate) owner: String,
    /// The runner's name for its language, for files whose endings do not tell.
    pub(crate) language: Option<String>,
    pub(crate) wrong_outputs: Vec<WrongOutput>,
}

/// Two works for one problem.
#[derive(Clone, Debug)]
pub struct Pair {
    /// Their places among the works, the lower first.
    pub works: [usize; 2],
    /// How alike their code is, from 0 to 1.
    pub similarity: f64,
    /// Whether they share more code than chance would give.
    pub shares_code: bool,
    /// The rare wrong outputs that both give, if those are enough to tell of.
    pub same_outputs: Vec<WrongOutput>,
}

impl Pair {
    /// Whether a person should look at it.
    pub fn is_suspect(&self) -> bool {
        self.shares_code || !self.same_outputs.is_empty()
    }
}

/// The students whom suspect pairs join, on one problem.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SuspectGroup {
    /// The problem, if there is one.
    pub problem: Option<String>,
    /// The students, with their teammates.
    pub students: Vec<String>,
    /// The places of their works.
    #[serde(skip)]
    pub works: Vec<usize>,
    /// How many suspect pairs it has.
    #[serde(skip)]
    pub suspect_pairs: usize,
    /// Those that are shown. Each work is in at least one.
    #[serde(skip)]
    pub shown: Vec<SideBySide>,
}

/// A pair with its matches.
#[derive(Clone, Debug)]
pub struct SideBySide {
    /// Its place among the pairs.
    pub pair: usize,
    /// The marked lines of each work.
    pub marks: [Marks; 2],
}

/// Something of a student's that was not compared.
#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    /// Whose it is.
    pub student: String,
    /// The problem, if it is about one.
    pub problem: Option<String>,
    /// What it is, and why.
    pub reason: String,
}

/// A wrong output that no everyday mistake explains. It tells of a test that may be secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrongOutput {
    /// The test's name.
    pub test: String,
    /// What the program printed, around the first difference.
    pub printed: String,
    /// The right output there.
    pub expected: String,
    /// The words of `printed` that nothing explains.
    pub unexplained: String,
}
