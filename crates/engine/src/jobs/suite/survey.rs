//! Hashes what a suite depends on, and holds that against its lock. What is hashed here, and how,
//! is part of the lock's format: a change would make every released lock stale.

use std::path::{Path, PathBuf};

use judge_problem::check::Check;
use judge_problem::files::{self, relative_name};
use judge_problem::lock::{Hashes, LOCK, Lock, has_lock, hash, hash_file};
use judge_problem::{
    Group, Problem, ProblemError, REGRESSION, Reference, SAMPLE, SuiteGuard, find_tests,
};

use super::draw::{fixed_input, groups_of};
use crate::{Engine, Result};

impl Engine {
    /// What differs from the problem's lock, in words. A suite that is up to date gives nothing.
    /// No program runs.
    pub fn staleness(&self, problem: &Problem) -> Result<Vec<String>> {
        let folder = problem.require_folder()?;
        let _guard = SuiteGuard::shared(folder);
        let Some(lock) = Lock::read(&folder.join(LOCK))? else {
            return Ok(vec![format!("there is no {LOCK}")]);
        };
        let mut written = Hashes::new();
        for name in lock
            .written
            .keys()
            .filter(|name| folder.join(name).is_file())
        {
            written.insert(name.clone(), hash_file(&folder.join(name))?);
        }
        let mut changes = differences(&lock.sources, &self.hash_sources(problem)?);
        changes.extend(differences(&lock.kept, &hash_kept(folder, &lock.written)?));
        changes.extend(differences(&lock.written, &written));
        Ok(changes)
    }

    /// As [`Engine::staleness`], except that a suite that `gen` never wrote is not stale.
    pub fn staleness_if_generated(&self, problem: &Problem) -> Vec<String> {
        if !problem.folder.as_deref().is_some_and(has_lock) {
            return Vec::new();
        }
        self.staleness(problem)
            .unwrap_or_else(|error| vec![error.to_string()])
    }

    pub(super) fn hash_sources(&self, problem: &Problem) -> Result<Hashes> {
        if problem.is_package() {
            return Err(ProblemError::Packaged(problem.name.clone()).into());
        }
        let mut hashes = Hashes::new();
        if let Some(format) = &problem.format {
            hashes.insert(
                "format".into(),
                hash(format.format.fingerprint().as_bytes()),
            );
        }
        match &problem.reference {
            Some(Reference::Builtin(solver)) => {
                hashes.insert("reference".into(), hash(solver.name().as_bytes()))
            }
            Some(Reference::Program(path)) => {
                let mut source = self.own_source(path, &[]);
                problem.describe_reference(&mut source);
                hashes.insert(
                    "reference".into(),
                    hash_files(&self.runner.dependencies(&source)?)?,
                )
            }
            None => None,
        };
        if let Check::Program(path, _) = &problem.check {
            hashes.insert("checker".into(), self.hash_program(path)?);
        }
        if let Some(validator) = problem
            .validator
            .as_ref()
            .and_then(|validator| validator.programs.first())
        {
            hashes.insert("validator".into(), self.hash_program(validator)?);
        }
        if let Some(interactor) = &problem.interactor {
            hashes.insert("interactor".into(), self.hash_program(&interactor.program)?);
        }
        for path in &problem.supplied {
            let name = relative_name(path, problem.require_folder()?);
            let paths = if path.is_dir() {
                files::walk(path)?
            } else {
                vec![path.clone()]
            };
            hashes.insert(format!("supplied {name}"), hash_files(&paths)?);
        }
        for group in groups_of(problem).iter() {
            hashes.insert(format!("group {}", group.name), self.hash_group(group)?);
        }
        Ok(hashes)
    }

    /// Only what decides the group's files: points and dependencies may change freely.
    fn hash_group(&self, group: &Group) -> Result<String> {
        let mut lines = vec![format!("count {}", group.count)];
        if let Some(format) = &group.format {
            lines.push(format!(
                "format {}",
                hash(format.format.fingerprint().as_bytes())
            ));
        }
        for input in &group.inputs {
            lines.push(format!("input {}", hash(&fixed_input(input)?)));
        }
        if let Some(generator) = &group.generator {
            lines.push(format!(
                "generator {}",
                self.hash_program(&generator.program)?
            ));
            lines.extend(
                generator
                    .args
                    .iter()
                    .map(|arg| format!("arg {}", hash(arg.as_bytes()))),
            );
        }
        Ok(hash(lines.join("\n").as_bytes()))
    }

    /// The program's own files, and not the toolchain: a lock must hold on another machine.
    pub fn hash_program(&self, path: &Path) -> Result<String> {
        hash_files(&self.runner.dependencies(&self.own_source(path, &[]))?)
    }
}

fn hash_files(paths: &[PathBuf]) -> Result<String> {
    let mut hashes = paths
        .iter()
        .map(|path| hash_file(path))
        .collect::<Result<Vec<_>, _>>()?;
    hashes.sort();
    hashes.dedup();
    Ok(hash(hashes.concat().as_bytes()))
}

/// The examples and the regression tests, apart from the files in `written`.
pub(super) fn hash_kept(folder: &Path, written: &Hashes) -> Result<Hashes> {
    let mut hashes = Hashes::new();
    for kind in [SAMPLE, REGRESSION] {
        for test in find_tests(&folder.join("data").join(kind), folder)? {
            for path in [test.input, test.answer]
                .iter()
                .filter(|path| path.is_file())
            {
                let name = relative_name(path, folder);
                if !written.contains_key(&name) {
                    hashes.insert(name, hash_file(path)?);
                }
            }
        }
    }
    Ok(hashes)
}

fn differences(locked: &Hashes, found: &Hashes) -> Vec<String> {
    let changed = locked
        .iter()
        .filter_map(|(name, hash)| match found.get(name) {
            None => Some(format!("{name} is gone")),
            Some(now) => (now != hash).then(|| format!("{name} has changed")),
        });
    let added = found.keys().filter(|name| !locked.contains_key(*name));
    changed
        .chain(added.map(|name| format!("{name} is new")))
        .collect()
}
