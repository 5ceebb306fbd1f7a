//! The tests that a problem has on disk, in test order, and the groups that score them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{FixedInput, Problem};
use crate::diagnostic::suggest;
use crate::error::{ProblemError, Result};
use crate::files;
use crate::score::{ScoredGroup, Scoring, TestSet};
use crate::suite_guard::{AsListed, SuiteGuard};
use crate::test::pairs::{is_numbered, pair};
use crate::test::{NO_ANSWER, REGRESSION, SAMPLE, SECRET, Test, find_tests};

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
        if let Some(file) = crate::lock::missing_file(self.require_folder()?)? {
            return Err(self.incomplete(format!("{file} is missing")));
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
            });
        }
        tests.retain(|test| names.iter().any(|name| picks(test, name)));
        Ok(TestSet::unscored(self.answered(tests)?))
    }

    /// Samples, then the secret tests group by group, then regression tests. A folder with no
    /// `data` holds its tests directly. An answer's file may be missing. While any of them lives,
    /// `gen` does not replace the suite.
    pub fn tests_on_disk(&self) -> Result<Vec<Test>> {
        let guard = SuiteGuard::shared(self.require_folder()?);
        let mut tests = self.complete_tests(self.list_tests()?)?;
        for test in &mut tests {
            test.as_listed = AsListed::new([&test.input, &test.answer], &guard);
        }
        Ok(tests)
    }

    /// The answered tests outside `data` that are no part of the suite, as happens once `data` has tests.
    pub fn unused_tests(&self) -> Result<Vec<Test>> {
        if self.is_package() {
            return Ok(Vec::new());
        }
        let listed = self.list_tests()?;
        let mut used: HashSet<&PathBuf> = listed.iter().map(|test| &test.input).collect();
        for input in self.groups.iter().flat_map(|group| &group.inputs) {
            if let FixedInput::File(path) = input {
                used.insert(path);
            }
        }
        let mut tests = tests_outside_data(self.require_folder()?)?;
        tests.retain(|test| !used.contains(&test.input) && test.answer.is_file());
        Ok(tests)
    }

    fn list_tests(&self) -> Result<Vec<Test>> {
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
            tests.extend(tests_outside_data(folder)?);
        }
        let is_answered = |test: &Test| !test.is_in(REGRESSION) && test.answer.is_file();
        if self.groups.is_empty() && self.listed.is_none() && !tests.iter().any(is_answered) {
            self.add_otherwise_named(folder, &mut tests)?;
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

    /// For a folder with no `x.in` beside its answer: finds the answers of such inputs under other
    /// names or, if there are no such inputs, whole tests under other names.
    fn add_otherwise_named(&self, folder: &Path, tests: &mut Vec<Test>) -> Result<()> {
        let data = folder.join("data");
        let apart = [data.join(REGRESSION), folder.join("submissions")];
        let mut files = files::walk(folder)?;
        files.retain(|file| !apart.iter().any(|it| file.starts_with(it)));
        let (in_data, bare): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|it| it.starts_with(&data));
        let mut found = pair(&in_data, &data);
        if found.is_empty() {
            found = pair(&bare, folder);
        }
        if tests.iter().any(|test| !test.is_in(REGRESSION)) {
            let answers: HashMap<_, _> = found.iter().map(|it| (&it.input, &it.answer)).collect();
            for test in tests.iter_mut().filter(|_| self.interactor.is_none()) {
                if let Some(&answer) = answers.get(&test.input).filter(|it| it.is_file()) {
                    test.answer.clone_from(answer);
                }
            }
            return Ok(());
        }
        // Where inputs come from elsewhere, a lone `input.txt` or inputs with no answers are scratch files.
        let has_other_inputs =
            self.format.is_some() || self.generator.is_some() || !tests.is_empty();
        let is_suite =
            |test: &Test| test.answer.is_file() && (found.len() > 1 || is_numbered(test));
        if !has_other_inputs || found.iter().any(is_suite) {
            tests.extend(found);
        }
        Ok(())
    }

    /// For each of `tests`, whether failing it costs no points although failing a new regression
    /// test would.
    pub fn scoreless(&self, tests: &[Test]) -> Vec<bool> {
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
    pub fn answered(&self, mut tests: Vec<Test>) -> Result<Vec<Test>, ProblemError> {
        self.require_interactor_if_due()?;
        if tests.is_empty() {
            return Err(ProblemError::NoTests(self.name.clone()));
        }
        let lacks_answer =
            |test: &Test| !test.answer.is_file() && !test.settings.expected.any_output;
        for test in tests.iter_mut().filter(|test| lacks_answer(test)) {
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
        let listed = |members: Vec<usize>| ScoredGroup {
            name: "tests".into(),
            points: members
                .iter()
                .map(|&test| tests[test].points.unwrap_or(1.0))
                .sum(),
            scoring: Scoring::Each,
            tests: members,
            depends: Vec::new(),
        };
        if self.groups.is_empty() && self.listed.is_some() {
            return Ok(vec![listed(find(&|test| {
                !test.is_in(SAMPLE) && !test.is_in(REGRESSION)
            }))]);
        }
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
        if self.listed.is_some() {
            let name = "problem.toml".into();
            scored.push(ScoredGroup {
                name,
                ..listed(find(&|test| test.points.is_some()))
            });
        }
        Ok(scored)
    }

    fn incomplete(&self, missing: String) -> ProblemError {
        let problem = self.name.clone();
        ProblemError::Incomplete { problem, missing }
    }
}

fn tests_outside_data(folder: &Path) -> Result<Vec<Test>> {
    // By path, since `data.in` is a test like any other.
    let apart = [folder.join("data"), folder.join("submissions")];
    let mut tests = find_tests(folder, folder)?;
    tests.retain(|test| !apart.iter().any(|it| test.input.starts_with(it)));
    Ok(tests)
}
