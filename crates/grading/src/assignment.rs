//! The problems that a class is graded on, and what each is worth.

use judge_engine::{Engine, Result};
use judge_problem::diagnostic::suggest;
use judge_problem::{Problem, Reference, SAMPLE, Scoring, TestSet};
use judge_runner::{Key, Source};

use super::GradeError;
use super::intake::ProblemNames;
use super::report::{GroupSummary, ProblemSummary, TestSummary};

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
    pub(super) fn key(&self, engine: &Engine, build: &Source) -> Result<Key> {
        let mut key = Key::stable("assignment");
        for part in &self.problems {
            key.add(&part.problem.name)
                .add(part.weight)
                .add(part.rules(engine));
            key.add(part.set.tests.len()).add(part.set.groups.len());
            for test in &part.set.tests {
                key.add(&test.name).add(test.key()?);
            }
            for group in &part.set.groups {
                key.add(&group.name)
                    .add(group.points)
                    .add(group.scoring == Scoring::All);
                key.add(&group.tests).add(&group.depends);
            }
        }
        key.add(Vec::from_iter(engine.runner().languages().iter()));
        key.add(&build.language)
            .add(&build.flags)
            .add(build.sanitize);
        Ok(key.finish())
    }
}

impl AssignedProblem {
    /// Whether the problem can make inputs and rule on them.
    pub(super) fn can_search(&self) -> bool {
        let problem = &self.problem;
        (problem.reference.is_some() || problem.interactor.is_some())
            && (problem.format.is_some() || problem.generator.is_some())
    }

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
                    secret: !test.is_in(SAMPLE),
                    ran: 0,
                    passed: 0,
                })
                .collect(),
        }
    }
}
