//! The problems that a class is graded on, and what each is worth.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_engine::{Engine, Result};
use judge_problem::diagnostic::suggest;
use judge_problem::{Problem, Reference, TestSet, files};
use judge_runner::Key;

use super::intake::ProblemNames;
use super::report::{GroupSummary, ProblemSummary, TestSummary, TestText};
use super::{GradeError, GradeOptions};

/// One problem of an assignment.
pub struct AssignedProblem {
    /// The problem.
    pub problem: Problem,
    pub(super) set: TestSet,
    weight: f64,
}

/// The problems, in the order given.
pub struct Assignment {
    /// The problems.
    pub problems: Vec<AssignedProblem>,
    pub(super) names: ProblemNames,
}

impl Assignment {
    /// `weights` say what full marks on a problem are worth; the others keep their own points.
    pub fn new(problems: Vec<Problem>, weights: &[(String, f64)]) -> Result<Self> {
        let names = ProblemNames::of(&problems);
        let mut parts: Vec<AssignedProblem> = Vec::new();
        for problem in problems {
            if parts.iter().any(|part| part.problem.name == problem.name) {
                return Err(GradeError::Argument(format!(
                    "two problems are called `{}`: give each once",
                    problem.name
                ))
                .into());
            }
            let set = problem.test_set()?;
            parts.push(AssignedProblem {
                weight: set.max_score(),
                problem,
                set,
            });
        }
        for (name, weight) in weights {
            let Some(part) = names.find(name) else {
                let help = suggest(name, parts.iter().map(|part| part.problem.name.as_str()))
                    .unwrap_or_default();
                return Err(GradeError::Argument(format!(
                    "--weight names `{name}`, which is not in the assignment: {help}"
                ))
                .into());
            };
            parts[part].weight = *weight;
        }
        Ok(Self {
            problems: parts,
            names,
        })
    }

    /// A hash of all that the marks depend on, apart from the students' work and the machine.
    /// Files in `skip`, canonical paths, do not count among those of the included folders.
    pub(super) fn key(
        &self,
        engine: &Engine,
        options: &GradeOptions,
        skip: &[PathBuf],
    ) -> Result<Key> {
        let mut key = Key::stable("assignment");
        for AssignedProblem {
            problem,
            set,
            weight,
        } in &self.problems
        {
            key.add(&problem.name).add(weight).add(set.key()?);
            let packaged = problem.package.iter().flat_map(|it| it.admission.files());
            for path in problem.supplied.iter().cloned().chain(packaged) {
                key.add(path.file_name()).add(files_key(&path, |_| true));
            }
        }
        for part in &self.problems {
            key.add(part.rules(engine));
        }
        for folder in options.included_folders() {
            let root = folder.canonicalize().unwrap_or_default();
            let is_skipped = |file: &Path| {
                skip.iter()
                    .any(|it| file.starts_with(it) && !root.starts_with(it))
            };
            key.add(files_key(&root, |file| {
                !is_skipped(file) && is_code(engine, file)
            }));
        }
        let build = &options.build;
        key.add(Vec::from_iter(engine.runner().languages().iter()));
        Ok(key
            .add(&build.language)
            .add(&build.flags)
            .add(build.sanitize)
            .finish())
    }
}

impl AssignedProblem {
    /// A hash of what decides any input, in the suite or not.
    pub(super) fn rules(&self, engine: &Engine) -> Key {
        let problem = &self.problem;
        // A program that cannot even be read is reported when it is built.
        let programs: Vec<_> = problem
            .programs()
            .into_iter()
            .map(|path| engine.hash_program(path).ok())
            .collect();
        let solver = match &problem.reference {
            Some(Reference::Builtin(solver)) => solver.name(),
            _ => "",
        };
        let format = problem
            .format
            .as_ref()
            .map(|format| format.format.fingerprint());
        let mut key = Key::stable("problem");
        key.add(programs)
            .add(solver)
            .add(format)
            .add(problem.rules_key())
            .finish()
    }

    pub(super) fn summary(&self) -> ProblemSummary {
        let groups = self.set.groups.iter();
        let tests = self.set.tests.iter();
        ProblemSummary {
            name: self.problem.name.clone(),
            title: self.problem.title.clone(),
            max_score: self.set.max_score(),
            weight: self.weight,
            groups: groups
                .map(|group| GroupSummary {
                    name: group.name.clone(),
                    points: group.points,
                    tests: group.tests.len(),
                })
                .collect(),
            tests: tests
                .map(|test| TestSummary {
                    name: test.name.clone(),
                    secret: !test.is_visible(),
                    ran: 0,
                    passed: 0,
                    text: TestText::read(&self.problem, test),
                })
                .collect(),
        }
    }
}

/// A hash of a file, or of the names and the bytes of a folder's files, wherever it lies. What cannot
/// be read is reported when it is built with.
fn files_key(path: &Path, counts: impl Fn(&Path) -> bool) -> Key {
    let mut key = Key::stable("files");
    for file in files::walk(path).unwrap_or_else(|_| vec![path.to_owned()]) {
        if file.is_file() && counts(&file) {
            key.add(file.strip_prefix(path).ok())
                .add(files::hash(&file).ok());
        }
    }
    key.finish()
}

/// An included folder may be the course's own, where logs and notes change all the time.
fn is_code(engine: &Engine, file: &Path) -> bool {
    const LIBRARIES: [&str; 10] = [
        "h", "hh", "hpp", "hxx", "inc", "ipp", "tcc", "tpp", "jar", "class",
    ];
    match file.extension() {
        Some(ending) => {
            LIBRARIES.iter().any(|it| ending == *it)
                || engine.runner().languages().detect(file).is_some()
        }
        // C++ headers such as `atcoder/all` start with a directive or a comment.
        None => {
            let mut first = [0];
            File::open(file)
                .and_then(|mut it| it.read_exact(&mut first))
                .is_ok()
                && b"#/".contains(&first[0])
        }
    }
}
