//! Lays one program's files out in a folder of their own, under the student's own names for them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use judge_engine::Result;
use judge_problem::Fault;
use judge_problem::archive::Content;
use judge_problem::files::FileError;
use judge_runner::{
    BuildCommand, Bytes, Languages, RunnerError, Source, SourceError, decode_source, notebook_code,
};

use super::Intake;
use super::files::{listed, why_unusable};
use super::item::{self, ClassItem};
use crate::report::{SourceFile, SubmissionState};

/// How much of a program's text the report keeps.
const SHOWN: Bytes = Bytes::kib(48);

/// A program that the runner can take.
#[derive(Debug)]
pub(crate) struct StagedProgram {
    pub(crate) source: Source,
    /// The places in the class of the files that it is built from.
    pub(crate) origins: Vec<String>,
    pub(crate) files: Vec<SourceFile>,
    /// The other programs, which lost to it by their names alone.
    pub(super) passed_over: Vec<String>,
}

/// Why there is no program to grade.
#[derive(Clone, Debug)]
pub(crate) struct NotGradable {
    pub(crate) state: SubmissionState,
    pub(crate) reason: String,
    /// The programs to choose from.
    pub(crate) files: Vec<SourceFile>,
}

impl NotGradable {
    pub(crate) fn new(state: SubmissionState, reason: String) -> Self {
        Self {
            state,
            reason,
            files: Vec::new(),
        }
    }

    pub(super) fn missing() -> Self {
        let reason = "nothing was handed in for this problem";
        Self::new(SubmissionState::Missing, reason.into())
    }

    pub(super) fn no_program(items: &[&ClassItem]) -> Self {
        let reason = match items.iter().find_map(|item| why_unusable(item)) {
            Some(why_unusable) => why_unusable,
            None if items.is_empty() => {
                "it is empty, or holds only hidden files and backups".into()
            }
            None => format!(
                "there is no source file in a known language, only {}",
                listed(items)
            ),
        };
        Self::new(SubmissionState::Unreadable, reason)
    }
}

pub(super) struct ProgramFolder<'a> {
    pub(super) intake: &'a Intake<'a>,
    pub(super) folder: PathBuf,
    pub(super) supplied: &'a [PathBuf],
    pub(super) functions: &'a [String],
    pub(super) build: Option<&'a BuildCommand>,
    pub(super) languages: Option<&'a Languages>,
}

/// A file that has been laid out, with its path below the stage.
type Placed<'a> = (&'a ClassItem, &'a str);

impl ProgramFolder<'_> {
    /// The program among these files. Those in `own` are named for the problem, and win over a
    /// program in `open`.
    pub(super) fn program(
        &self,
        own: &[&ClassItem],
        open: &[&ClassItem],
    ) -> Result<Result<StagedProgram, NotGradable>> {
        let all = [own, open].concat();
        let is_unreadable = |item: &&&ClassItem| {
            matches!(item.content, Content::Refused(_)) && self.intake.is_source(item)
        };
        if let Some(lost) = all.iter().find(is_unreadable) {
            return Ok(Err(NotGradable::no_program(&[lost])));
        }
        let files: Vec<&ClassItem> = all
            .iter()
            .copied()
            .filter(|item| matches!(item.content, Content::File(_)))
            .collect();
        let language_is_given =
            self.intake.build.language.is_some() && matches!(files[..], [only] if is_text(only));
        if !language_is_given && !files.iter().any(|item| self.intake.is_source(item)) {
            return Ok(Err(NotGradable::no_program(&all)));
        }
        let top = shared_folder(files.iter().map(|item| item.path.as_str())).len();
        let mut placed: Vec<Placed> = files
            .iter()
            .map(|item| (*item, &item.path[top..]))
            .collect();
        for &(item, name) in &placed {
            if let Err(refusal) = self.place(item, name)? {
                return Ok(Err(refusal));
            }
        }
        let mut passed_over = Vec::new();
        loop {
            let path = match placed[..] {
                [(_, name)] => self.folder.join(name),
                _ => self.folder.clone(),
            };
            let source = Source {
                path,
                own: false,
                functions: self.functions.to_vec(),
                build: self.build.cloned(),
                languages: self.languages.cloned(),
                ..self.intake.build.clone()
            };
            let runner = self.intake.engine.runner();
            // A driver may use a file that no `main` does, and lets several files have a `main`.
            let with_supplied = || {
                let supplied = Some(self.supplied.to_vec()).filter(|files| !files.is_empty())?;
                runner
                    .dependencies(&Source {
                        supplied,
                        ..source.clone()
                    })
                    .ok()
            };
            let candidates = match runner.dependencies(&source) {
                Ok(used) => {
                    let used = [used, with_supplied().unwrap_or_default()].concat();
                    return Ok(Ok(self.staged(source, &placed, &used, passed_over)));
                }
                Err(RunnerError::Source(SourceError::Ambiguous { candidates, .. })) => candidates,
                Err(RunnerError::Source(SourceError::NoProgram { .. })) => {
                    return Ok(Err(NotGradable::no_program(&all)));
                }
                Err(RunnerError::Source(error)) => {
                    return Ok(Err(NotGradable::new(
                        SubmissionState::Unreadable,
                        self.without_stage(&error.to_string()),
                    )));
                }
                Err(error) => return Err(error.into()),
            };
            let programs_found: Vec<Placed> = placed
                .iter()
                .copied()
                .filter(|(_, name)| candidates.iter().any(|path| path == Path::new(name)))
                .collect();
            if let Some(copy) = self.spare_copy(&programs_found) {
                self.remove(copy, &mut placed)?;
                continue;
            }
            let (named, others): (Vec<Placed>, Vec<Placed>) = programs_found
                .iter()
                .partition(|(item, _)| own.iter().any(|own| own.path == item.path));
            if named.is_empty() || others.is_empty() {
                if let Some(used) = with_supplied() {
                    return Ok(Ok(self.staged(source, &placed, &used, passed_over)));
                }
                let names: Vec<_> = candidates
                    .iter()
                    .take(6)
                    .map(|path| path.to_string_lossy())
                    .collect();
                let reason = format!("there is more than one program: {}", names.join(", "));
                return Ok(Err(NotGradable {
                    files: self.texts(&programs_found),
                    ..NotGradable::new(SubmissionState::Ambiguous, reason)
                }));
            }
            for (_, name) in others {
                passed_over.push(name.to_owned());
                self.remove(name, &mut placed)?;
            }
        }
    }

    /// One that has the bytes and the ending of another with a shorter name, as `main (1).py` does.
    fn spare_copy<'a>(&self, programs_found: &[Placed<'a>]) -> Option<&'a str> {
        let mut names: Vec<&str> = programs_found.iter().map(|&(_, name)| name).collect();
        names.sort_by_key(|name| name.len());
        let mut seen = HashSet::new();
        names.into_iter().find(|&name| {
            let hash = judge_problem::files::hash(&self.folder.join(name));
            hash.is_ok_and(|hash| !seen.insert((Path::new(name).extension(), hash)))
        })
    }

    fn remove(&self, name: &str, placed: &mut Vec<Placed>) -> Result<()> {
        let path = self.folder.join(name);
        fs::remove_file(&path).map_err(FileError::writing(&path))?;
        placed.retain(|&(_, other)| other != name);
        Ok(())
    }

    /// Links or copies one file. A file that is no source may fail to, and is then left out.
    fn place(&self, item: &ClassItem, name: &str) -> Result<Result<(), NotGradable>> {
        let Content::File(from) = &item.content else {
            return Ok(Ok(()));
        };
        let to = self.folder.join(name);
        let place = || {
            let largest = item::largest(name);
            if from.metadata()?.len() > largest.get() {
                return Err(io::Error::new(
                    io::ErrorKind::FileTooLarge,
                    format!("it is larger than {largest}"),
                ));
            }
            fs::create_dir_all(to.parent().unwrap_or(&self.folder))?;
            fs::hard_link(from, &to).or_else(|_| {
                io::copy(&mut File::open(from)?, &mut File::create_new(&to)?).map(drop)
            })
        };
        let Err(cause) = place() else {
            return Ok(Ok(()));
        };
        let refusal = match cause.kind() {
            io::ErrorKind::AlreadyExists => NotGradable::new(
                SubmissionState::Ambiguous,
                format!("there are two different files called {name}"),
            ),
            _ => NotGradable::new(
                SubmissionState::Unreadable,
                format!("{name} cannot be taken: {cause}"),
            ),
        };
        let is_the_name = cause.kind() == io::ErrorKind::InvalidInput;
        match FileError::writing(&to)(cause) {
            error if error.fault() == Fault::Judge && !is_the_name => Err(error.into()),
            _ if self.intake.is_source(item) => Ok(Err(refusal)),
            _ => Ok(Ok(())),
        }
    }

    fn staged(
        &self,
        mut source: Source,
        placed: &[Placed],
        used: &[PathBuf],
        passed_over: Vec<String>,
    ) -> StagedProgram {
        let used: HashSet<&Path> = used
            .iter()
            .filter_map(|path| path.strip_prefix(&self.folder).ok())
            .collect();
        let used: Vec<Placed> = placed
            .iter()
            .copied()
            .filter(|(_, name)| used.contains(Path::new(name)))
            .collect();
        if let [(_, name)] = used[..] {
            // A file's name tells the runner ahead which builds are to come.
            source.path = self.folder.join(name);
        }
        StagedProgram {
            source,
            origins: used.iter().map(|(item, _)| item.origin.clone()).collect(),
            files: self.texts(&used),
            passed_over,
        }
    }

    /// The files' texts, as far as there is room.
    fn texts(&self, files: &[Placed]) -> Vec<SourceFile> {
        let mut room = SHOWN.get();
        let text = |&(item, name): &Placed| {
            let notebook = item
                .ends_in(&["ipynb"])
                .then(|| notebook_code(&item.head(item::largest(name))?));
            let mut bytes = match notebook.flatten() {
                Some(code) => code.bytes().take(room as usize + 1).collect(),
                None => item.head(Bytes::new(room + 1))?,
            };
            let truncated = bytes.len() as u64 > room;
            if truncated {
                // Cutting at a line's end keeps the last letter whole.
                bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(room as usize));
            }
            room -= bytes.len() as u64;
            (self.intake.is_source(item) || is_text(item)).then(|| SourceFile {
                name: name.to_owned(),
                text: decode_source(&bytes).0,
                truncated,
            })
        };
        files.iter().take(100).filter_map(text).collect()
    }

    fn without_stage(&self, message: &str) -> String {
        let folder = self.folder.display().to_string();
        message
            .replace(&format!("{folder}/"), "")
            .replace(&folder, "the submission")
    }
}

pub(super) fn is_text(item: &ClassItem) -> bool {
    let head = item.head(Bytes::kib(4));
    head.is_some_and(|head| !head.contains(&0) && !head.starts_with(b"%PDF"))
}

/// The deepest folder that holds all these paths, with its slash; nothing for the top.
pub(crate) fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let above = |path: &'a str| {
        &path[..path
            .trim_end_matches('/')
            .rfind('/')
            .map_or(0, |slash| slash + 1)]
    };
    let mut shared = paths.next().map_or("", above);
    for path in paths {
        while !path.starts_with(shared) {
            shared = above(shared);
        }
    }
    shared
}
