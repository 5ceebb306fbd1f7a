//! The problems that a class is graded on, and what each is worth.

use judge_engine::judging::{key_of, test_key};
use judge_engine::{Engine, Result};
use judge_problem::diagnostic::suggest;
use judge_problem::{Problem, Reference, SAMPLE, TestSet};
use judge_runner::Source;

use super::GradeError;
use super::intake::ProblemNames;
use super::report::{Task, TaskGroup, TaskTest};

/// One problem of an assignment.
pub struct Part {
    /// The problem.
    pub problem: Problem,
    pub(super) set: TestSet,
    weight: f64,
}

/// The problems, in the order given.
pub struct Assignment {
    /// The problems.
    pub parts: Vec<Part>,
    pub(super) names: ProblemNames,
}

impl Assignment {
    /// `weights` say what full marks on a problem are worth; the others keep their own points.
    pub fn new(problems: Vec<Problem>, weights: &[(String, f64)]) -> Result<Self> {
        let names = ProblemNames::of(&problems);
        let mut parts: Vec<Part> = Vec::new();
        for problem in problems {
            if parts.iter().any(|part| part.problem.name == problem.name) {
                return Err(GradeError::Argument(format!(
                    "two problems are called `{}`: give each once",
                    problem.name
                ))
                .into());
            }
            let set = problem.test_set()?;
            parts.push(Part {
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
        Ok(Self { parts, names })
    }

    /// A hash of all that the marks depend on, apart from the students' work and the machine.
    pub(super) fn fingerprint(&self, engine: &Engine, build: &Source) -> Result<String> {
        let mut parts = Vec::new();
        for part in &self.parts {
            let tests: Vec<String> = part
                .set
                .tests
                .iter()
                .map(|test| Ok(format!("{} {}", test.name, test_key(test)?)))
                .collect::<Result<_>>()?;
            parts.push((
                &part.problem.name,
                part.weight,
                tests,
                &part.set.groups,
                part.rules(engine),
            ));
        }
        let languages: Vec<_> = engine.runner().languages().iter().collect();
        Ok(key_of((
            parts,
            languages,
            &build.language,
            &build.flags,
            build.sanitize,
        )))
    }
}

impl Part {
    /// Whether the problem can make inputs and rule on them.
    pub(super) fn can_search(&self) -> bool {
        let problem = &self.problem;
        (problem.reference.is_some() || problem.interactor.is_some())
            && (problem.format.is_some() || problem.generator.is_some())
    }

    /// A hash of what decides any input, in the suite or not.
    pub(super) fn rules(&self, engine: &Engine) -> String {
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
        let procedure = (problem.passes, &problem.input_file, &problem.output_file);
        key_of((
            programs,
            solver,
            format,
            problem.check.fingerprint(|_| String::new()),
            procedure,
            problem.limits(),
        ))
    }

    pub(super) fn task(&self) -> Task {
        let groups = self.set.groups.iter();
        let tests = self.set.tests.iter();
        Task {
            name: self.problem.name.clone(),
            title: self.problem.title.clone(),
            max_score: self.set.max_score(),
            weight: self.weight,
            groups: groups
                .map(|group| TaskGroup {
                    name: group.name.clone(),
                    points: group.points,
                    tests: group.tests.len(),
                })
                .collect(),
            tests: tests
                .map(|test| TaskTest {
                    name: test.name.clone(),
                    secret: !test.is_in(SAMPLE),
                    ran: 0,
                    passed: 0,
                })
                .collect(),
        }
    }
}
