//! The pack with which students check their own work: a problem that has only the visible tests.
//!
//! Two things must hold. Nothing secret gets in, so no file of the problem is copied unless a visible
//! test needs it, and the manifest is written anew from what was read. And the pack gives the
//! teacher's verdicts, so it is read back, and refused if any of its tests or rules came out otherwise.

mod folder;
mod icpc;
pub(crate) mod languages;
mod polygon;
mod secrets;
mod unsupplied;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use judge_runner::{Key, Languages, Source};

use crate::check::{Calling, Check};
use crate::config::{LimitSettings, Workspace};
use crate::error::{ProblemError, Result};
use crate::files::{self, FileError, relative_name};
use crate::problem::Problem;
use crate::submission::{language_of, program_files};
use crate::test::Test;
use secrets::{Secrets, Use};

const README: &str = "README.txt";

/// What a file of a zip holds.
#[derive(Clone, Debug)]
pub enum Member {
    /// The bytes of this file.
    File(PathBuf),
    /// This text.
    Text(String),
}

/// Gives the files that a source is built from.
pub type Dependencies<'a> = &'a dyn Fn(&Source) -> Result<Vec<PathBuf>>;

/// The files of a pack.
#[derive(Debug, Default)]
pub struct StudentPack {
    /// Every file, by its path in the zip.
    pub members: BTreeMap<String, Member>,
    /// The visible tests, as the teacher's problem has them.
    pub tests: Vec<Test>,
    /// The paths in the zip of the checker's, the interactor's and the supplied files, and of those
    /// that secret tests use too. Students can then read them.
    pub code: Vec<String>,
    /// The folders on this machine that the languages' settings named, and the pack's do not.
    pub dropped_places: Vec<String>,
}

/// A pack while it is put together.
struct Packer<'a> {
    problem: &'a Problem,
    dependencies: Dependencies<'a>,
    secrets: Secrets,
    pack: StudentPack,
}

impl StudentPack {
    /// The pack of a problem that is ready to be judged. The files in `allowed` may be in it
    /// although they look secret.
    pub fn of(
        problem: &Problem,
        workspace: &Workspace,
        dependencies: Dependencies<'_>,
        allowed: &[PathBuf],
    ) -> Result<Self> {
        let (visible, secret): (Vec<_>, Vec<_>) = problem
            .tests_on_disk()?
            .into_iter()
            .partition(Test::is_visible);
        if visible.is_empty() {
            return Err(refusal(
                problem,
                "no test is visible, so it would check nothing. Put examples in data/sample, or give some [[tests]] `visible = true`",
            ));
        }
        let mut tests = problem.answered(visible)?;
        if problem.interactor.is_some() {
            // With no reference, a listed test must state an output, which an interactor does without.
            tests
                .iter_mut()
                .for_each(|it| it.settings.expected.any_output &= it.points.is_none());
        }
        let mut packer = Packer {
            problem,
            dependencies,
            secrets: Secrets::of(problem, workspace, &tests, &secret, dependencies, allowed)?,
            pack: Self::default(),
        };
        match &problem.package {
            None => packer.add_folder(&tests)?,
            Some(package) if problem.require_folder()?.join(polygon::MANIFEST).is_file() => {
                packer.add_polygon(package, &tests)?
            }
            Some(package) => packer.add_icpc(package, &tests)?,
        }
        if let Some(reason) = problem.unsupplied_file(&workspace.languages, dependencies)? {
            return Err(refusal(problem, reason));
        }
        packer.add_course_languages(workspace)?;
        packer.add_text(
            README,
            include_str!("README.txt").replace("{title}", &problem.title),
        );
        Ok(Self {
            tests,
            ..packer.pack
        })
    }

    /// One pack of several problems' own, each in a folder of its name.
    pub fn joined(packs: Vec<(String, Self)>) -> Self {
        let names = Vec::from_iter(packs.iter().map(|it| it.0.as_str()));
        let readme = include_str!("README-several.txt")
            .replace("{problems}", &names.join(", "))
            .replace("{first}", names.first().copied().unwrap_or_default());
        let mut all = Self::default();
        for (name, mut pack) in packs {
            let inside = |path: &str| format!("{name}/{path}");
            pack.members.remove(README);
            let members = pack.members.into_iter();
            all.members
                .extend(members.map(|(path, member)| (inside(&path), member)));
            all.code.extend(pack.code.iter().map(|it| inside(it)));
            for mut test in pack.tests {
                test.name = inside(&test.name);
                all.tests.push(test);
            }
            all.dropped_places.extend(pack.dropped_places);
        }
        all.dropped_places.sort();
        all.dropped_places.dedup();
        all.members.insert(README.into(), Member::Text(readme));
        all
    }

    /// Lays the pack out in the empty folder `work`, and reads it as a student's judge would.
    /// It is refused unless its tests and its rules are those of `problem`.
    pub fn read_back(
        &self,
        problem: &Problem,
        workspace: &Workspace,
        work: &Path,
    ) -> Result<Problem> {
        for (name, member) in &self.members {
            let path = work.join(name);
            let folder = fs::create_dir_all(files::folder_of(&path));
            folder
                .and_then(|()| match member {
                    Member::File(file) => fs::copy(file, &path).map(drop),
                    Member::Text(text) => fs::write(&path, text),
                })
                .map_err(FileError::writing(&path))?;
        }
        let bare = Workspace {
            limits: LimitSettings::default(),
            languages: built_in_languages(problem)?,
            ..workspace.clone()
        };
        let unreadable = |error| {
            refusal(
                problem,
                format!("students' judge could not read it: {error}"),
            )
        };
        let packed = Problem::read(&bare, work).map_err(unreadable)?;
        let theirs = packed.test_set().map_err(unreadable)?.tests;
        if let Some(extra) = theirs.get(self.tests.len()) {
            let reason = format!(
                "{}.in would be taken for a test; give it another ending",
                extra.name
            );
            return Err(refusal(problem, reason));
        }
        for (index, test) in self.tests.iter().enumerate() {
            if theirs.get(index).map(Test::key).transpose()? != Some(test.key()?) {
                let reason = format!(
                    "the test `{}` cannot be written so that it checks the same",
                    test.name
                );
                return Err(refusal(problem, reason));
            }
        }
        if shared_rules(&packed) != shared_rules(problem) {
            return Err(refusal(
                problem,
                "its kind of package cannot state these flags",
            ));
        }
        Ok(packed)
    }
}

fn refusal(problem: &Problem, reason: impl Into<String>) -> ProblemError {
    ProblemError::Unpackable {
        problem: problem.name.clone(),
        reason: reason.into(),
    }
}

fn built_in_languages(problem: &Problem) -> Result<Languages> {
    Languages::with(BTreeMap::new()).map_err(|error| refusal(problem, error.to_string()))
}

/// A hash of the rules, without the teacher's tools, and without what a package takes from its last
/// test for inputs that are no tests.
fn shared_rules(problem: &Problem) -> Key {
    let mut problem = Problem {
        languages: None,
        ..problem.clone()
    };
    // A pack names only the functions that its own tests call.
    problem.functions.truncate(1);
    problem.functions.iter_mut().for_each(String::clear);
    let plain = |calling: &mut Calling| (calling.args, calling.worth) = Default::default();
    problem
        .interactor
        .iter_mut()
        .for_each(|it| plain(&mut it.calling));
    match &mut problem.check {
        Check::Program(_, calling) => plain(calling),
        Check::Compare(comparison) if comparison.icpc.is_some() => *comparison = Default::default(),
        _ => {}
    }
    problem.rules_key()
}

fn whole(path: &Path) -> Result<PathBuf> {
    Ok(path.canonicalize().map_err(FileError::reading(path))?)
}

fn file_name(path: &Path) -> String {
    relative_name(path, path.parent().unwrap_or(path))
}

fn mebibytes(bytes: judge_runner::Bytes) -> f64 {
    bytes.get() as f64 / 1_048_576.0
}

impl Packer<'_> {
    fn add_text(&mut self, name: &str, text: String) {
        self.pack
            .members
            .insert(name.to_owned(), Member::Text(text));
    }

    /// A visible test's input or answer. An answer that it does not have is left out.
    fn add_test_file(&mut self, name: String, file: &Path) {
        if file.is_file() {
            self.pack
                .members
                .insert(name, Member::File(file.to_owned()));
        }
    }

    /// Any other file of the teacher's.
    fn add_file(&mut self, name: String, file: &Path, used: Use) -> Result<()> {
        if let Some(what) = self.secrets.reveal(file, used)? {
            let (file, used) = (file.display(), used.words());
            let advice =
                format!("Keep the two apart, or say --allow {file} if students may read it");
            return Err(refusal(
                self.problem,
                format!("{file}, which {used}, {what}. {advice}"),
            ));
        }
        let is_new = self
            .pack
            .members
            .insert(name.clone(), Member::File(file.to_owned()))
            .is_none();
        if is_new && (used != Use::Given || self.secrets.is_given_in_secret(file)?) {
            self.pack.code.push(name);
        }
        Ok(())
    }

    /// The files of a test's working folder, below `folder`.
    fn add_given_files(&mut self, folder: &str, test: &Test) -> Result<()> {
        let mut given = test.settings.files.iter();
        given.try_for_each(|(name, file)| {
            self.add_file(format!("{folder}/{name}"), file, Use::Given)
        })
    }

    /// A supplied file or folder, as `name`.
    fn add_supplied(&mut self, name: &str, path: &Path) -> Result<()> {
        if !path.is_dir() {
            return self.add_file(name.to_owned(), path, Use::SuppliedAlone);
        }
        for file in files::walk(path)? {
            let below = relative_name(&file, path);
            // Python leaves compiled copies there, of the reference too.
            if file.is_file() && !below.split('/').any(|part| part == "__pycache__") {
                self.add_file(format!("{name}/{below}"), &file, Use::Supplied)?;
            }
        }
        Ok(())
    }

    /// Adds the files that a checker or an interactor is built from below `folder`, and gives the
    /// program's own path there.
    fn add_program(&mut self, folder: &str, program: &Path) -> Result<String> {
        let mut source = Source::new(program);
        source.own = true;
        let typed = self
            .problem
            .package
            .as_ref()
            .and_then(|it| it.typed(&source));
        let source = typed.unwrap_or(source);
        if source.language.is_none()
            && language_of(program, &built_in_languages(self.problem)?).is_none()
        {
            let reason = format!(
                "{} is in a language that only your judge.toml knows",
                program.display()
            );
            return Err(refusal(self.problem, reason));
        }
        let program = whole(files::folder_of(program))?.join(file_name(program));
        let home = if program.is_dir() {
            &program
        } else {
            files::folder_of(&program)
        };
        let mut needed = (self.dependencies)(&source)?;
        for file in needed.iter_mut().filter(|file| !file.starts_with(home)) {
            // A source names a file by the link beside it, and not by where that leads.
            let leads_there = |link: &PathBuf| link.canonicalize().is_ok_and(|it| it == *file);
            *file = program_files(home)
                .into_iter()
                .find(leads_there)
                .unwrap_or(file.clone());
        }
        // Paths such as ../lib/check.h keep their meaning below the nearest folder that holds them all.
        let holds_all = |above: &&Path| needed.iter().all(|file| file.starts_with(above));
        let base = files::folder_of(&program)
            .ancestors()
            .find(holds_all)
            .unwrap_or(Path::new("/"));
        let name = |file: &Path| format!("{folder}/{}", relative_name(file, base));
        for file in &needed {
            self.add_file(name(file), file, Use::Judging)?;
        }
        Ok(name(&program))
    }
}
