//! Opens a student's own archives, and sorts their files to the problems.
//!
//! A file is *named* for a problem when its path holds that problem's name. A problem's *own* files
//! are those named or chosen for it, and the *open* files are named for none, so they may help any.
//! Where two programs remain, neither is graded: the teacher chooses.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::Path;

use judge_engine::Result;
use judge_problem::archive::{Content, Listing, UnpackError, Unpacker, archive_stem};
use judge_runner::is_makefile;

use super::ignored::is_ignored;
use super::item::{self, ClassItem};
use super::stage::{NotGradable, ProgramFolder, StagedProgram};
use super::{HandIn, Intake};
use crate::report::SubmissionState;

/// How deep archives may lie in one another, within a student's hand-in.
const MOST_NESTED: usize = 3;
/// Folders that build tools fill, often with sources of their own.
const BUILD_FOLDERS: [&str; 6] = ["build", "target", "venv", "CMakeFiles", "dist", "obj"];
const TEST_FOLDERS: [&str; 3] = ["test", "tests", "__tests__"];
const OTHER_ARCHIVES: [&str; 6] = ["rar", "7z", "alz", "egg", "gz", "zst"];
/// Endings of programs that no built-in language takes. What is graded beside one may be a helper.
const OTHER_SOURCES: [&str; 13] = [
    "cs", "dart", "hs", "jl", "lua", "m", "ml", "pas", "php", "rb", "scala", "swift", "ts",
];
const NAMESAKE: &str = "several people have this name, and Moodle numbers them anew in each download, so work \
    under another number may be theirs: give one person's folders one number, or give a `score`";

/// What a hand-in gives for the problems.
pub(crate) struct SortedHandIn {
    /// For each problem, its program or the reason why there is none.
    pub(crate) programs: Vec<Result<StagedProgram, NotGradable>>,
    pub(crate) notes: Vec<String>,
    /// Whether a Makefile came with a program that is built without it.
    pub(crate) ignores_makefile: bool,
}

impl Intake<'_> {
    /// Finds the programs of the student with this number. `chosen` is the teacher's choice of a
    /// file for each problem.
    pub(crate) fn sort_files(
        &self,
        number: usize,
        hand_in: &HandIn,
        chosen: &[Option<&str>],
    ) -> Result<SortedHandIn> {
        let folder = self.work.join(number.to_string());
        let unpacked = folder.join("unpacked");
        let mut items = self.open_archives(&hand_in.items, &unpacked)?;
        let mut notes = Vec::from_iter(self.drop_tests_and_build_files(&mut items, chosen));
        self.drop_copies(&mut items);
        let named: Vec<Option<usize>> = items
            .iter()
            .map(|item| self.problems.named_in(&item.path))
            .collect();
        // With no file named for any problem, the student's folder may be.
        let by_folder = self
            .problems
            .named_in(&hand_in.student)
            .filter(|_| named.iter().all(Option::is_none));
        let (mut programs, mut ignores_makefile) = (Vec::new(), false);
        for (problem, chosen) in chosen.iter().enumerate() {
            let is_for = |at: usize| match chosen {
                Some(chosen) => is_at(&items[at].path, chosen) || is_at(&items[at].origin, chosen),
                None => named[at].or(by_folder) == Some(problem),
            };
            let is_open =
                |at: usize| named[at].or(by_folder).is_none() || self.problems.count() == 1;
            let own: Vec<&ClassItem> = (0..items.len())
                .filter(|&at| is_for(at))
                .map(|at| &items[at])
                .collect();
            let open: Vec<&ClassItem> = (0..items.len())
                .filter(|&at| !is_for(at) && is_open(at))
                .map(|at| &items[at])
                .collect();
            let stage = ProgramFolder {
                intake: self,
                folder: folder.join(problem.to_string()),
                supplied: &self.problems.supplied[problem],
                functions: &self.problems.functions[problem],
                build: self.problems.builds[problem].as_ref(),
                languages: self.problems.languages[problem].as_ref(),
            };
            let is_make = |item: &&ClassItem| is_makefile(Path::new(item.name()));
            ignores_makefile |= stage.build.is_none() && own.iter().chain(&open).any(is_make);
            programs.push(match chosen {
                Some(chosen) if own.is_empty() => Err(NotGradable::new(
                    SubmissionState::Unreadable,
                    format!("the corrections choose {chosen}, which was not handed in"),
                )),
                _ if self.problems.count() == 1 || own.iter().any(|item| self.is_source(item)) => {
                    stage.program(&own, &open)?
                }
                _ => Err(self.unassigned(
                    &own,
                    &open,
                    named.iter().all(Option::is_none) && by_folder.is_none(),
                )),
            });
        }
        for (program, chosen) in programs.iter().zip(chosen) {
            if let (Ok(staged), None) = (program, chosen)
                && !staged.passed_over.is_empty()
            {
                notes.push(format!(
                    "left out for a program that is named for the problem: {}",
                    staged.passed_over.join(", ")
                ));
            }
        }
        notes.dedup();
        self.discount_helpers(&items, &named, &mut programs);
        for &problem in &hand_in.namesakes_problems {
            if matches!(&programs[problem], Err(it) if it.state == SubmissionState::Missing) {
                programs[problem] = Err(NotGradable::new(
                    SubmissionState::Ambiguous,
                    NAMESAKE.into(),
                ));
            }
        }
        // The staged files are links or copies, and what is left may be large.
        fs::remove_dir_all(unpacked).ok();
        let is_graded = programs.iter().any(Result::is_ok);
        let errors = items
            .iter()
            .filter(|_| is_graded)
            .filter_map(|item| why_unusable(item).or_else(|| self.foreign_source(item)));
        notes.extend(errors.take(5).map(|it| format!("left out: {it}")));
        ignores_makefile &= is_graded;
        notes.extend(ignores_makefile.then(|| "its Makefile was not used".into()));
        Ok(SortedHandIn {
            programs,
            notes,
            ignores_makefile,
        })
    }

    /// The files of a hand-in, with each archive replaced by its members.
    pub(super) fn open_archives(
        &self,
        items: &[ClassItem],
        folder: &Path,
    ) -> Result<Vec<ClassItem>> {
        let mut unpacker = Unpacker::new(folder.to_owned(), item::STUDENT);
        let mut waiting: VecDeque<(ClassItem, usize)> =
            items.iter().map(|item| (item.clone(), 0)).collect();
        let mut files = Vec::new();
        while let Some((mut item, depth)) = waiting.pop_front() {
            if item.is_folder() || item.path.split('/').any(is_ignored) {
                continue;
            }
            let refusal = match &item.content {
                Content::File(_) if archive_stem(item.name()).is_some() && depth == MOST_NESTED => {
                    Some(format!("lies more than {MOST_NESTED} archives deep"))
                }
                Content::File(path) if archive_stem(item.name()).is_some() => match unpacker
                    .unpack(path)
                {
                    Ok(Listing { members, .. }) => {
                        let inner = |(path, content)| ClassItem {
                            path: format!("{}/{path}", item.path),
                            origin: format!("{}/{path}", item.origin),
                            content,
                        };
                        waiting
                            .extend(members.into_iter().map(|member| (inner(member), depth + 1)));
                        continue;
                    }
                    Err(UnpackError::Refused(reason)) => Some(reason),
                    Err(UnpackError::Disk(error)) => return Err(error.into()),
                },
                Content::File(_) if item.ends_in(&OTHER_ARCHIVES) => {
                    Some("is neither a zip nor a tar archive".into())
                }
                _ => None,
            };
            item.content = refusal.map_or(item.content, Content::Refused);
            files.push(item);
        }
        Ok(files)
    }

    pub(super) fn is_source(&self, item: &ClassItem) -> bool {
        self.is_source_name(item.name())
    }

    pub(super) fn is_source_name(&self, name: &str) -> bool {
        let of_problems = self.problems.languages.iter().flatten();
        of_problems
            .chain([self.engine.runner().languages()])
            .any(|languages| languages.detect(Path::new(name)).is_some())
    }

    pub(super) fn foreign_source(&self, item: &ClassItem) -> Option<String> {
        (item.ends_in(&OTHER_SOURCES) && !self.is_source(item))
            .then(|| format!("{} is in no known language", item.name()))
    }

    /// Leaves out what a project holds beside its program, unless that is all there is or the
    /// teacher chose it. A unit test would pass for the program, since it imports that. Returns a
    /// note if a student's own source was left out.
    pub(super) fn drop_tests_and_build_files(
        &self,
        items: &mut Vec<ClassItem>,
        chosen: &[Option<&str>],
    ) -> Option<String> {
        let is_in = |item: &ClassItem, folders: &[&str]| {
            let fits = |part: &str| folders.contains(&part) && self.problems.find(part).is_none();
            item.path.split('/').any(fits)
        };
        let is_built =
            |item: &ClassItem| is_in(item, &BUILD_FOLDERS) || item.path.contains("cmake-build-");
        // Java textbooks call the class with the `main` `AccountTest`, beside `Account`.
        let is_a_main = |item: &ClassItem| item.ends_in(&["java"]) && item.has_main();
        let lacks_a_main = self.problems.are_all_programs()
            && !items
                .iter()
                .any(|it| is_a_main(it) && !is_named_as_a_test(it.name()));
        let is_test = |item: &ClassItem| {
            is_in(item, &TEST_FOLDERS)
                || (is_named_as_a_test(item.name()) && !(lacks_a_main && is_a_main(item)))
        };
        let stays = |item: &ClassItem| {
            let is_chosen = chosen
                .iter()
                .flatten()
                .any(|place| is_at(&item.path, place));
            // A Makefile may well build the tests too.
            let is_needed = self.problems.builds.iter().any(Option::is_some);
            is_chosen || !(is_built(item) || is_test(item) && !is_needed)
        };
        if !items.iter().any(|item| self.is_source(item) && stays(item)) {
            return None;
        }
        let is_own_test =
            |item: &&ClassItem| self.is_source(item) && !stays(item) && !is_built(item);
        let tests: Vec<&ClassItem> = items.iter().filter(is_own_test).collect();
        let note = (!tests.is_empty()).then(|| format!("left out as tests: {}", listed(&tests)));
        items.retain(stays);
        note
    }

    /// A program that was sent both loose and in a zip is one program, not two.
    pub(super) fn drop_copies(&self, items: &mut Vec<ClassItem>) {
        let mut seen = HashSet::new();
        let mut names = HashSet::new();
        let repeated: HashSet<String> = items
            .iter()
            .filter(|item| !names.insert(item.name()))
            .map(|item| item.name().to_owned())
            .collect();
        items.retain(|item| match &item.content {
            Content::File(path) if repeated.contains(item.name()) && self.is_source(item) => {
                let hash = judge_problem::files::hash(path);
                let is_marker = path.metadata().is_ok_and(|file| file.len() == 0);
                is_marker
                    || hash.map_or(true, |hash| {
                        seen.insert((
                            item.name().to_owned(),
                            self.problems.named_in(&item.path),
                            hash,
                        ))
                    })
            }
            _ => true,
        });
    }

    /// Why one of several problems has no program. `none_is_named` says that no file names any problem.
    fn unassigned(
        &self,
        own: &[&ClassItem],
        open: &[&ClassItem],
        none_is_named: bool,
    ) -> NotGradable {
        let sources: Vec<&ClassItem> = open
            .iter()
            .copied()
            .filter(|item| self.is_source(item))
            .collect();
        let is_unopened = |item: &&ClassItem| matches!(item.content, Content::Refused(_));
        if !own.is_empty() {
            NotGradable::no_program(own)
        } else if !sources.is_empty() {
            NotGradable::new(
                SubmissionState::Ambiguous,
                format!(
                    "no file is named for this problem, but {} could be for it",
                    listed(&sources)
                ),
            )
        } else if none_is_named || open.iter().any(is_unopened) {
            NotGradable::no_program(open)
        } else {
            NotGradable::missing()
        }
    }

    /// A nameless file that another problem's program uses is a helper, not an answer to this one.
    fn discount_helpers(
        &self,
        items: &[ClassItem],
        named: &[Option<usize>],
        programs: &mut [Result<StagedProgram, NotGradable>],
    ) {
        let used: HashSet<&str> = programs
            .iter()
            .flatten()
            .flat_map(|staged| &staged.origins)
            .map(String::as_str)
            .collect();
        let mut nameless = items
            .iter()
            .zip(named)
            .filter(|(item, named)| named.is_none() && self.is_source(item));
        if used.is_empty() || !nameless.all(|(item, _)| used.contains(item.origin.as_str())) {
            return;
        }
        for (problem, program) in programs.iter_mut().enumerate() {
            if program
                .as_ref()
                .is_err_and(|refusal| refusal.state == SubmissionState::Ambiguous)
                && !named.contains(&Some(problem))
            {
                *program = Err(NotGradable::missing());
            }
        }
    }
}

/// The names that pytest, JUnit, Jest and Go look for. `test.py` is often the program itself.
fn is_named_as_a_test(name: &str) -> bool {
    const ENDINGS: [&str; 6] = [
        "_test.py",
        "_test.go",
        "Test.java",
        "Tests.java",
        "Test.kt",
        ".test.js",
    ];
    let has_ending = ENDINGS
        .iter()
        .any(|ending| name.ends_with(ending) && name != *ending);
    has_ending || name == "conftest.py" || (name.starts_with("test_") && name.ends_with(".py"))
}

/// Whether `path` is, ends in, or lies below `place`.
fn is_at(path: &str, place: &str) -> bool {
    format!("/{path}/").contains(&format!("/{}/", place.trim_matches('/')))
}

/// Why an item cannot be taken, if it cannot.
pub(super) fn why_unusable(item: &ClassItem) -> Option<String> {
    match &item.content {
        Content::Link(target) => Some(format!(
            "{} is a link to {target}, and links are not followed",
            item.name()
        )),
        Content::Refused(reason) => Some(format!("{} {reason}", item.name())),
        Content::File(_) | Content::Folder => None,
    }
}

/// The first few names.
pub(super) fn listed(items: &[&ClassItem]) -> String {
    const SHOWN: usize = 4;
    let names: Vec<&str> = items.iter().take(SHOWN).map(|item| item.name()).collect();
    match items.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
