//! From what `-p` says, or from the current folder, to a problem.

use std::env;
use std::path::{Path, PathBuf};

use super::abbreviation::KnownProblems;
use super::folder::{FORMAT, MANIFEST, ProblemFolder};
use super::unpack::Archive;
use super::{abbreviation, package};
use crate::config::Workspace;
use crate::diagnostic::suggest;
use crate::error::{ProblemError, Result};
use crate::files::{self, relative_name};
use crate::problem::Problem;
use crate::test::Test;
use crate::test::pairs::{is_numbered, is_role_folder, pair};

impl Problem {
    /// The problem with this name, alias or folder, or else the only one that starts so; with no
    /// name, the one that we are inside.
    pub fn locate(workspace: &Workspace, name: Option<&Path>) -> Result<Self> {
        let folder = match name {
            Some(name) => find(workspace, name)?,
            None => enclosing().ok_or(ProblemError::Unnamed)?,
        };
        let inner = problems_in(&folder);
        if inner.len() > 1 {
            return Err(ProblemError::Several {
                path: folder,
                choices: flags_for(&inner),
            });
        }
        Self::read(workspace, &folder)
    }

    /// The folder of the problem that a solution lies in or else is named for, unless we are inside
    /// a problem.
    pub fn named_by(workspace: &Workspace, source: &Path) -> Result<Option<PathBuf>> {
        match (enclosing(), holding(source)) {
            (Some(_), _) => Ok(None),
            (None, Some(folder)) => Ok(Some(folder.to_owned())),
            (None, None) => KnownProblems::list(workspace)?.by_source(source),
        }
    }

    /// The path of the problem that a solution is named for, in an archive or a folder of several.
    pub fn named_within(
        workspace: &Workspace,
        file: &Path,
        source: &Path,
    ) -> Result<Option<PathBuf>> {
        if file.is_dir() {
            return KnownProblems::of(problems_in(file), Path::to_owned).by_source(source);
        }
        let archive = Archive::unpack(workspace, file)?;
        KnownProblems::of(archive.folders()?, |it| archive.path_of(it)).by_source(source)
    }

    /// The problem that we are inside, if any.
    pub fn enclosing(workspace: &Workspace) -> Result<Option<Self>> {
        enclosing()
            .map(|folder| Self::read(workspace, &folder))
            .transpose()
    }

    /// As [`Problem::locate`], except that no name outside a problem means every problem.
    pub fn locate_all(workspace: &Workspace, name: Option<&Path>) -> Result<Vec<Self>> {
        if name.is_some() || enclosing().is_some() {
            return Ok(vec![Self::locate(workspace, name)?]);
        }
        let folders = files::list(&workspace.problems)?;
        let problems = folders.iter().filter(|folder| is_described(folder));
        let problems: Vec<Self> = problems
            .map(|folder| Self::read(workspace, folder))
            .collect::<Result<_>>()?;
        if problems.is_empty() {
            return Err(ProblemError::Unnamed);
        }
        Ok(problems)
    }
}

/// Whether a folder says that it is a problem, rather than just holding tests.
pub(crate) fn is_described(folder: &Path) -> bool {
    [MANIFEST, FORMAT]
        .iter()
        .any(|file| folder.join(file).is_file())
        || package::is_package(folder)
}

/// The problems in a folder that is none itself.
fn problems_in(folder: &Path) -> Vec<PathBuf> {
    if is_described(folder) || folder.join("data").is_dir() || holds_tests(folder) {
        return Vec::new();
    }
    let mut inner = files::list(folder).unwrap_or_default();
    inner.retain(|it| is_described(it));
    inner
}

/// The flags that choose each of these problems.
pub(super) fn flags_for(problems: &[PathBuf]) -> String {
    const SHOWN: usize = 12;
    let flags = problems.iter().map(|it| format!("-p {}", it.display()));
    let more = (problems.len() > SHOWN).then(|| "the like".to_owned());
    Vec::from_iter(flags.take(SHOWN).chain(more)).join(" or ")
}

pub(super) fn holds_tests(folder: &Path) -> bool {
    let is_input = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "in");
    let is_answered = |path: &PathBuf| {
        ["ans", "out"]
            .iter()
            .any(|ending| path.with_extension(ending).is_file())
    };
    let mut paths = files::list(folder).unwrap_or_default();
    if paths.iter().any(|path| is_input(path) && is_answered(path)) {
        return true;
    }
    for inner in paths.clone().iter().filter(|path| is_role_folder(path)) {
        paths.extend(files::list(inner).unwrap_or_default());
    }
    let is_test = |test: &Test| is_numbered(test) && test.input.is_file() && test.answer.is_file();
    pair(&paths, folder).iter().any(is_test)
}

fn enclosing() -> Option<PathBuf> {
    let here = Path::new(".");
    let mut folder = here.to_owned();
    for (depth, above) in env::current_dir().ok()?.ancestors().enumerate() {
        if is_described(above) {
            return Some(folder);
        }
        folder = if depth == 0 {
            "..".into()
        } else {
            folder.join("..")
        };
    }
    holds_tests(here).then(|| here.to_owned())
}

/// The problem that we would be inside in the source's own folder, as far as its path tells.
fn holding(source: &Path) -> Option<&Path> {
    // What a path names before a `..` does not hold the source.
    let above = source.ancestors().skip(1);
    let mut above = above.take_while(|it| it.file_name().is_some());
    let described = above.find(|it| is_described(it));
    described.or_else(|| Some(files::folder_of(source)).filter(|it| holds_tests(it)))
}

fn find(workspace: &Workspace, name: &Path) -> Result<PathBuf> {
    if name.is_file()
        && [MANIFEST, "problem.yaml", "problem.xml"]
            .iter()
            .any(|file| name.ends_with(file))
    {
        return Ok(name
            .parent()
            .filter(|parent| parent.is_dir())
            .unwrap_or(Path::new("."))
            .to_owned());
    }
    // A folder here wins if it is plainly a problem. One that only shares the name, such as a
    // folder of the user's own solutions, yields to the workspace.
    let is_archived = Archive::stem(name).is_some() || Archive::split(name).is_some();
    if is_described(name) || holds_tests(name) || is_archived {
        return Ok(name.to_owned());
    }
    let wanted = name.to_string_lossy();
    let mut folders = files::list(&workspace.problems)?;
    let archive = folders
        .iter()
        .find(|file| Archive::stem(file).is_some_and(|stem| stem == wanted))
        .cloned();
    folders.retain(|folder| folder.is_dir());
    if let Some(folder) = folders
        .iter()
        .find(|folder| folder.file_name() == Some(name.as_os_str()))
    {
        return Ok(folder.clone());
    }
    let mut known: Vec<String> = folders
        .iter()
        .map(|folder| relative_name(folder, &workspace.problems))
        .collect();
    let mut found: Option<PathBuf> = None;
    let mut unreadable = None;
    for folder in folders {
        let aliases = match ProblemFolder::open(&folder).and_then(|opened| Ok(opened.manifest()?)) {
            Ok(manifest) => manifest.aliases,
            // A broken problem matters only if it may be the one that was asked for.
            Err(error) => {
                unreadable.get_or_insert(error);
                continue;
            }
        };
        if aliases.iter().any(|alias| *alias == wanted) {
            if let Some(first) = found {
                let (first, second) = (first.display().to_string(), folder.display().to_string());
                return Err(ProblemError::Ambiguous(wanted.into_owned(), first, second));
            }
            found = Some(folder);
        }
        known.extend(aliases);
    }
    let exact = found.or(archive);
    if let Some(exact) = exact.or_else(|| name.exists().then(|| name.to_owned())) {
        return Ok(exact);
    }
    abbreviation::by_start(workspace, &wanted)?.ok_or_else(|| {
        unreadable.unwrap_or_else(|| {
            let help = suggest(&wanted, known.iter().map(String::as_str)).unwrap_or_else(|| {
                format!(
                    "it is no folder, and not in {}",
                    workspace.problems.display()
                )
            });
            ProblemError::Unknown {
                name: wanted.into_owned(),
                help,
            }
        })
    })
}
