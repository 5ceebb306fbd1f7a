//! Finds a problem by the start of its name, or by the name of a solution's file.
//!
//! The problems looked at are those in the workspace and those in the current folder, each under
//! its name and its aliases. Letter case does not count. More than one match is always an error.

use std::path::{Path, PathBuf};

use super::folder::ProblemFolder;
use super::locate::{holds_tests, is_described};
use super::unpack::Archive;
use crate::config::Workspace;
use crate::error::{ProblemError, Result};
use crate::files;

/// Each problem's folder or archive, with its names in lower case.
pub(super) struct KnownProblems(Vec<(PathBuf, Vec<String>)>);

impl KnownProblems {
    pub(super) fn list(workspace: &Workspace) -> Result<Self> {
        let mut paths = files::list(&workspace.problems)?;
        paths.retain(|path| is_problem(path) || Archive::stem(path).is_some());
        let here = Path::new(".");
        if here.canonicalize().ok() != workspace.problems.canonicalize().ok() {
            // An archive here is more likely a class than a problem.
            let beside = files::list(here).unwrap_or_default();
            paths.extend(beside.into_iter().filter(|path| is_problem(path)));
        }
        Ok(Self::of(paths, Path::to_owned))
    }

    /// `shown` gives the path by which `-p` knows each.
    pub(super) fn of(paths: Vec<PathBuf>, shown: impl Fn(&Path) -> PathBuf) -> Self {
        let named = |path: PathBuf| {
            let name = match Archive::stem(&path) {
                Some(stem) => stem.to_lowercase(),
                None => lower_case_name(&path),
            };
            // A broken problem is reported if it turns out to be the one that is meant.
            let manifest = ProblemFolder::open(&path)
                .ok()
                .and_then(|it| it.manifest().ok());
            let aliases = manifest.iter().flat_map(|it| &it.aliases);
            let names = aliases.map(|it| it.to_lowercase()).chain([name]).collect();
            (shown(&path), names)
        };
        Self(paths.into_iter().map(named).collect())
    }

    /// The problem called `start`, or else the one with a name whose rest `may_follow` it.
    fn find(&self, start: &str, may_follow: fn(&str) -> bool) -> Result<Option<PathBuf>> {
        for fits in [str::is_empty, may_follow] {
            let is_meant = |name: &String| name.strip_prefix(start).is_some_and(fits);
            let meant = self.0.iter().filter(|it| it.1.iter().any(is_meant));
            match Vec::from_iter(meant.map(|it| &it.0))[..] {
                [] => {}
                [only] => return Ok(Some(only.clone())),
                ref several => {
                    return Err(ProblemError::AmbiguousStart {
                        start: start.to_owned(),
                        problems: several.iter().map(|it| it.display().to_string()).collect(),
                    });
                }
            }
        }
        Ok(None)
    }

    /// The one problem whose name starts with the source's, as `c-sum` does for `c.cpp`. Failing that,
    /// the source's last words are dropped one by one, as in `c_slow.cpp`. What is left must then be
    /// whole words of the problem's name, so that `my_try.cpp` does not mean `mystery`.
    pub(super) fn by_source(&self, source: &Path) -> Result<Option<PathBuf>> {
        let name = match source.is_dir() {
            true => lower_case_name(source),
            false => lower_case_name(&source.with_extension("")),
        };
        let mut found = match name.is_empty() {
            true => None,
            false => self.find(&name, |_| true)?,
        };
        for (end, _) in name.rmatch_indices(is_separator) {
            if found.is_none() && end > 0 {
                found = self.find(&name[..end], |rest| rest.starts_with(is_separator))?;
            }
        }
        Ok(found)
    }
}

fn is_problem(path: &Path) -> bool {
    path.is_dir()
        && !lower_case_name(path).starts_with('.')
        && (is_described(path)
            || holds_tests(path)
            || ["data/sample", "data/secret"]
                .iter()
                .any(|it| path.join(it).is_dir()))
}

fn lower_case_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric()
}

/// The one problem whose name starts like this.
pub(super) fn by_start(workspace: &Workspace, start: &str) -> Result<Option<PathBuf>> {
    KnownProblems::list(workspace)?.find(&start.to_lowercase(), |_| true)
}
