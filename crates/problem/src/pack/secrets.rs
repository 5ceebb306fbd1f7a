//! The files that a pack must not hold, even where a visible test needs them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use judge_runner::Source;
use memchr::memmem;

use super::{Dependencies, file_name, whole};
use crate::check::Check;
use crate::config::Workspace;
use crate::error::Result;
use crate::files::{is_backup, relative_name};
use crate::problem::Problem;
use crate::programs::Reference;
use crate::submission::program_files;
use crate::test::{REGRESSION, SECRET, Test};
use crate::text;

/// The files that describe a problem, and so its secret tests, its hints and its seed.
const DESCRIPTIONS: [&str; 5] = [
    "problem.toml",
    "problem.yaml",
    "problem.xml",
    "suite.lock",
    "input.format",
];
/// A shorter reference could stand in another file by chance.
const SHORTEST_COPY: usize = 24;
/// A longer input is data, in which a file's name could stand by chance.
const LONGEST_NAMING_INPUT: u64 = 4096;

/// Why a file would be in the pack.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// The checker or the interactor is built from it.
    Judging,
    /// It lies in a supplied folder.
    Supplied,
    /// `supplied` names this very file.
    SuppliedAlone,
    /// A visible test puts it in the working folder.
    Given,
}

impl Use {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Judging => "judges the outputs",
            Self::Supplied | Self::SuppliedAlone => "is supplied",
            Self::Given => "a visible test gives to the program",
        }
    }
}

/// All paths here are canonical.
pub(super) struct Secrets {
    /// Files and folders, each with what a file there is.
    places: Vec<(PathBuf, &'static str)>,
    /// The inputs and the answers of the secret tests, and the files that only they name.
    tests: HashSet<PathBuf>,
    /// All the files that the secret tests give to the program.
    given: HashSet<PathBuf>,
    /// The reference's folder, if it has one. The files that students are given may lie there too.
    project: Option<PathBuf>,
    /// What the reference is built from, apart from the supplied files.
    reference_parts: HashSet<PathBuf>,
    /// The text of a reference of one file, without its spacing.
    reference_text: Option<Vec<u8>>,
    allowed: HashSet<PathBuf>,
}

fn without_spacing(text: &[u8]) -> Vec<u8> {
    text.iter()
        .copied()
        .filter(|it| !it.is_ascii_whitespace())
        .collect()
}

fn canonical<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> HashSet<PathBuf> {
    paths.into_iter().flat_map(|it| it.canonicalize()).collect()
}

/// Whether `text` has this whole path, as `--file=./a.txt` and `count("a.txt")` have `a.txt`.
fn has_path(text: &[u8], path: &str) -> bool {
    let continues = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-/".contains(byte);
    memmem::find_iter(text, path).any(|at| {
        let before = text[..at].strip_suffix(b"./").unwrap_or(&text[..at]);
        !before.last().is_some_and(continues) && !text.get(at + path.len()).is_some_and(continues)
    })
}

/// The supplied files, each with the name under which a program opens it.
fn supplied_files(problem: &Problem) -> Vec<(String, PathBuf)> {
    let mut named = Vec::new();
    for path in &problem.supplied {
        for file in program_files(path) {
            let name = match path.is_dir() {
                true => relative_name(&file, path),
                false => file_name(&file),
            };
            named.push((name, file));
        }
    }
    named
}

/// The tests' inputs and answers, and the given or supplied files that their arguments or inputs name.
fn own_files(tests: &[Test], supplied: &[(String, PathBuf)]) -> Result<HashSet<PathBuf>> {
    let mut own = HashSet::new();
    for test in tests {
        let args = test.settings.args.join("\n");
        let input = match test.input.metadata() {
            Ok(file) if file.len() <= LONGEST_NAMING_INPUT => text::read_raw(&test.input)?.to_vec(),
            _ => Vec::new(),
        };
        let is_named = |name: &str| has_path(args.as_bytes(), name) || has_path(&input, name);
        // A program may put the folder before the name by itself.
        let files = test.settings.files.iter().map(|it| (&it.0, &it.1));
        let named = files
            .chain(supplied.iter().map(|it| (&it.0, &it.1)))
            .filter(|(name, _)| is_named(name) || name.rsplit('/').next().is_some_and(is_named));
        own.extend(canonical(
            named.map(|it| it.1).chain([&test.input, &test.answer]),
        ));
    }
    Ok(own)
}

impl Secrets {
    pub(super) fn of(
        problem: &Problem,
        workspace: &Workspace,
        visible: &[Test],
        secret: &[Test],
        dependencies: Dependencies<'_>,
        allowed: &[PathBuf],
    ) -> Result<Self> {
        let folder = problem.require_folder()?;
        let reference = match &problem.reference {
            Some(Reference::Program(path)) => Some(whole(path)?),
            _ => None,
        };
        let project = reference.clone().filter(|it| it.is_dir());
        let single = reference.clone().filter(|it| !it.is_dir());
        let mut places = Vec::from_iter(single.clone().map(|it| (it, "is the reference")));
        let submissions = problem.submissions(&workspace.languages)?.into_iter();
        let submissions = submissions
            .map(|it| it.source.path)
            .chain([folder.join("submissions")]);
        places.extend(submissions.map(|it| (it, "is a submission")));
        let generators = problem
            .groups
            .iter()
            .flat_map(|it| &it.generator)
            .chain(&problem.generator);
        places.extend(generators.map(|it| (it.program.clone(), "is a generator")));
        places.extend(
            [SECRET, REGRESSION]
                .map(|it| (folder.join("data").join(it), "belongs to a secret test")),
        );
        places.extend(DESCRIPTIONS.map(|it| (folder.join(it), "describes the secret tests")));
        let places = places
            .into_iter()
            .filter_map(|(path, what)| Some((path.canonicalize().ok()?, what)));

        let supplied = supplied_files(problem);
        let mut reference_parts = HashSet::new();
        let has_judge = problem.interactor.is_some() || matches!(problem.check, Check::Program(..));
        if let Some(path) = reference.filter(|_| has_judge) {
            let mut source = Source::new(&path);
            source.own = true;
            source.supplied.clone_from(&problem.supplied);
            problem.describe_reference(&mut source);
            let supplied = canonical(supplied.iter().map(|it| &it.1));
            reference_parts = &canonical(&dependencies(&source)?) - &supplied;
        }
        let text = single
            .and_then(|it| fs::read(it).ok())
            .map(|it| without_spacing(&it));
        Ok(Self {
            places: places.collect(),
            tests: &own_files(secret, &supplied)? - &own_files(visible, &supplied)?,
            given: canonical(
                secret
                    .iter()
                    .flat_map(|it| it.settings.files.iter().map(|it| &it.1)),
            ),
            project,
            reference_parts,
            reference_text: text.filter(|it| it.len() >= SHORTEST_COPY),
            allowed: allowed.iter().map(|it| whole(it)).collect::<Result<_>>()?,
        })
    }

    /// What the file would give away, in words that follow its name.
    pub(super) fn reveal(&self, file: &Path, used: Use) -> Result<Option<&'static str>> {
        let file = whole(file)?;
        if self.allowed.contains(&file) {
            return Ok(None);
        }
        let in_project = self.project.as_ref().is_some_and(|it| file.starts_with(it));
        let place = self
            .places
            .iter()
            .find(|(place, _)| file.starts_with(place));
        Ok(match place {
            _ if in_project && used == Use::SuppliedAlone => None,
            Some(&(_, what)) => Some(what),
            None if self.tests.contains(&file) => Some("belongs to a secret test"),
            None if in_project || used == Use::Judging && self.reference_parts.contains(&file) => {
                Some("is a part of the reference")
            }
            // Starter code is often made by deleting the solution from it.
            None if used == Use::Supplied && is_backup(&file_name(&file)) => {
                Some("is a backup, and may hold a solution")
            }
            None => self
                .holds_reference(&file)?
                .then_some("holds a copy of the reference"),
        })
    }

    /// Whether a secret test gives this file to the program, which may then read it without being told its name.
    pub(super) fn is_given_in_secret(&self, file: &Path) -> Result<bool> {
        Ok(self.given.contains(&whole(file)?))
    }

    fn holds_reference(&self, file: &Path) -> Result<bool> {
        let Some(reference) = &self.reference_text else {
            return Ok(false);
        };
        Ok(memmem::find(&without_spacing(&text::read_raw(file)?), reference).is_some())
    }
}
