//! The tests that a problem has on disk, in test order, and the groups that score them.

use std::path::{Path, PathBuf};

use super::{Problem, ProblemError, Scoring, TestSettings};
use crate::diagnostic::suggest;
use crate::files::{self, relative_name};
use crate::judging::Marking;
use crate::{Result, suite};

pub(crate) const SAMPLE: &str = "sample";
pub(crate) const SECRET: &str = "secret";
pub(crate) const REGRESSION: &str = "regression";

/// Stands for the answer of an interactive test that has none.
pub(crate) const NO_ANSWER: &str = "/dev/null";

/// An input with its answer.
#[derive(Clone, Debug)]
pub struct Test {
    /// Its path below `data`, with no extension: `sample/1`, `secret/small/03`.
    pub name: String,
    /// The input's file.
    pub input: PathBuf,
    /// The answer's file.
    pub answer: PathBuf,
    /// Its own arguments and files, if it is a package's.
    pub settings: TestSettings,
}

impl Test {
    /// A test with no settings of its own.
    pub fn new(name: String, input: PathBuf, answer: PathBuf) -> Self {
        Self {
            name,
            input,
            answer,
            settings: TestSettings::default(),
        }
    }

    /// Whether this test is, or lies below, `name`.
    pub(crate) fn is_in(&self, name: &str) -> bool {
        let rest = self.name.strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// A group, with its tests found.
#[derive(Clone, Debug)]
pub struct ScoredGroup {
    /// Its name.
    pub name: String,
    /// What it is worth.
    pub points: f64,
    /// How the points are earned.
    pub scoring: Scoring,
    /// Its tests, as ascending indices into [`TestSet::tests`].
    pub tests: Vec<usize>,
    /// The earlier groups, by index, that must pass whole before this one scores.
    pub depends: Vec<usize>,
}

/// What submissions are judged on.
#[derive(Clone, Debug)]
pub struct TestSet {
    /// The tests, in test order.
    pub tests: Vec<Test>,
    /// The groups. A set with none gives verdicts and no scores.
    pub groups: Vec<ScoredGroup>,
    pub(crate) marking: Marking,
}

impl TestSet {
    /// Tests that give verdicts and no scores.
    pub(crate) fn unscored(tests: Vec<Test>) -> Self {
        Self::scored(tests, Vec::new())
    }

    pub(crate) fn scored(tests: Vec<Test>, groups: Vec<ScoredGroup>) -> Self {
        Self {
            marking: Marking::of_groups(&groups),
            tests,
            groups,
        }
    }
}

impl Problem {
    /// The whole suite. A suite with a test or a group missing is refused.
    pub fn test_set(&self) -> Result<TestSet> {
        let tests = self.answered(self.tests_on_disk()?)?;
        if let Some(package) = &self.package {
            let own = tests.partition_point(|test| !test.is_in(REGRESSION));
            let marking = package.marking.with_added(own..tests.len());
            return Ok(TestSet {
                tests,
                groups: marking.groups(),
                marking,
            });
        }
        if let Some(file) = suite::missing_file(self.require_folder()?)? {
            return Err(self.incomplete(format!("{file} is missing")).into());
        }
        let groups = self.scored_groups(&tests)?;
        Ok(TestSet::scored(tests, groups))
    }

    /// The tests that `names` pick: each is a test, a folder of tests or a group. They have no score.
    pub fn some_tests(&self, names: &[String]) -> Result<TestSet> {
        let mut tests = self.tests_on_disk()?;
        let picks = |test: &Test, name: &str| {
            let name = name.trim_end_matches('/');
            let name = name.strip_suffix(".in").unwrap_or(name);
            test.is_in(name) || test.is_in(&format!("{SECRET}/{name}"))
        };
        if let Some(name) = names
            .iter()
            .find(|name| !tests.iter().any(|test| picks(test, name)))
        {
            let groups = self.groups.iter().map(|group| group.name.as_str());
            let help = suggest(
                name,
                tests.iter().map(|test| test.name.as_str()).chain(groups),
            );
            let help = help.unwrap_or_else(|| "give a test such as `sample/1`, or a group".into());
            return Err(ProblemError::UnknownTest {
                name: name.clone(),
                help,
            }
            .into());
        }
        tests.retain(|test| names.iter().any(|name| picks(test, name)));
        Ok(TestSet::unscored(self.answered(tests)?))
    }

    /// Samples, then the secret tests group by group, then regression tests. A folder with no
    /// `data` holds its tests directly. An answer's file may be missing.
    pub(crate) fn tests_on_disk(&self) -> Result<Vec<Test>> {
        let folder = self.require_folder()?;
        let data = folder.join("data");
        if let Some(package) = &self.package {
            return Ok([
                package.tests_under(&self.check),
                find_tests(&data.join(REGRESSION), &data)?,
            ]
            .concat());
        }
        let mut tests = find_tests(&data, &data)?;
        if !tests.iter().any(|test| !test.is_in(REGRESSION)) && self.groups.is_empty() {
            let bare = find_tests(folder, folder)?.into_iter();
            // By path, since `data.in` is a test like any other.
            let apart = [data, folder.join("submissions")];
            tests.extend(bare.filter(|test| !apart.iter().any(|it| test.input.starts_with(it))));
        }
        let folders: Vec<String> = self
            .groups
            .iter()
            .map(|group| format!("{SECRET}/{}", group.name))
            .collect();
        tests.sort_by_cached_key(|test| {
            let group = folders.iter().position(|folder| test.is_in(folder));
            (
                !test.is_in(SAMPLE),
                test.is_in(REGRESSION),
                group.unwrap_or(folders.len()),
            )
        });
        Ok(tests)
    }

    /// For each of `tests`, whether failing it costs no points although failing a new regression
    /// test would.
    pub(crate) fn scoreless(&self, tests: &[Test]) -> Vec<bool> {
        let new = Test::new(format!("{REGRESSION}/new"), PathBuf::new(), PathBuf::new());
        let groups = self.scored_groups(&[tests, &[new]].concat());
        let groups = groups.unwrap_or_default();
        let mut matters: Vec<bool> = groups.iter().map(|group| group.points > 0.0).collect();
        let mut scoreless = vec![true; tests.len() + 1];
        for (index, group) in groups.iter().enumerate().rev() {
            if matters[index] {
                group
                    .depends
                    .iter()
                    .for_each(|&other| matters[other] = true);
                group.tests.iter().for_each(|&test| scoreless[test] = false);
            }
        }
        if scoreless.pop() == Some(true) {
            scoreless.fill(false);
        }
        scoreless
    }

    /// Refuses a test with no answer, unless an interactor rules on it.
    pub(crate) fn answered(&self, mut tests: Vec<Test>) -> Result<Vec<Test>, ProblemError> {
        self.require_interactor_if_due()?;
        if tests.is_empty() {
            return Err(ProblemError::NoTests(self.name.clone()));
        }
        for test in tests.iter_mut().filter(|test| !test.answer.is_file()) {
            if self.interactor.is_none() {
                return Err(ProblemError::NoAnswer(test.input.clone()));
            }
            test.answer = NO_ANSWER.into();
        }
        Ok(tests)
    }

    fn scored_groups(&self, tests: &[Test]) -> Result<Vec<ScoredGroup>, ProblemError> {
        let find = |wanted: &dyn Fn(&Test) -> bool| -> Vec<usize> {
            (0..tests.len())
                .filter(|&index| wanted(&tests[index]))
                .collect()
        };
        if self.groups.is_empty() {
            let hidden = find(&|test| !test.is_in(SAMPLE) && !test.is_in(REGRESSION));
            return Ok(vec![ScoredGroup {
                name: "tests".into(),
                points: 100.0,
                scoring: Scoring::Each,
                tests: if hidden.is_empty() {
                    find(&|_| true)
                } else {
                    hidden
                },
                depends: Vec::new(),
            }]);
        }
        let mut scored: Vec<ScoredGroup> = Vec::new();
        for group in &self.groups {
            let folder = format!("{SECRET}/{}", group.name);
            let mut members = find(&|test| test.is_in(&folder));
            let ungenerated = members.is_empty() && group.count + group.inputs.len() > 0;
            for name in &group.include {
                match scored.iter().find(|earlier| earlier.name == *name) {
                    Some(earlier) => members.extend(&earlier.tests),
                    None => members.extend(find(&|test| test.is_in(name))),
                }
            }
            members.sort_unstable();
            members.dedup();
            if ungenerated || members.is_empty() {
                return Err(self.incomplete(format!("the group `{}` has no tests", group.name)));
            }
            scored.push(ScoredGroup {
                name: group.name.clone(),
                points: group.points,
                scoring: group.scoring,
                tests: members,
                depends: group.depends.clone(),
            });
        }
        Ok(scored)
    }

    fn incomplete(&self, missing: String) -> ProblemError {
        let problem = self.name.clone();
        ProblemError::Incomplete { problem, missing }
    }
}

/// Every `x.in` below `folder`, named by its path below `base`. Its answer is `x.ans`, or `x.out`
/// if only that exists.
pub(crate) fn find_tests(folder: &Path, base: &Path) -> Result<Vec<Test>> {
    let mut inputs = files::walk(folder)?;
    inputs.retain(|path| path.extension().is_some_and(|ending| ending == "in"));
    let test = |input: PathBuf| {
        let (usual, other) = (input.with_extension("ans"), input.with_extension("out"));
        let answer = if !usual.exists() && other.exists() {
            other
        } else {
            usual
        };
        Test::new(
            relative_name(&input.with_extension(""), base),
            input,
            answer,
        )
    };
    Ok(inputs.into_iter().map(test).collect())
}
