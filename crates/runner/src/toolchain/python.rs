//! Learns where a Python lives, and which modules it has.
//!
//! The user's own programs run in their virtual environment itself. A student's run in the
//! interpreter under it, with the environment's packages on the path. So a student has what the
//! teacher installed in either, but never sees the folder of an editable install, which is the
//! teacher's own work and may hold answers.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::probe::Tool;
use super::query::query;
use super::search::real;
use super::visible;
use crate::cache::FileStamp;

/// Where an interpreter finds modules. Other tools have none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PythonModules {
    builtin: Vec<String>,
    folders: Vec<PathBuf>,
    /// The folders of a virtual environment that the interpreter would not search by itself.
    added: Vec<PathBuf>,
}

impl PythonModules {
    /// Whether a top-level module of this name is installed.
    pub(crate) fn has(&self, name: &str) -> bool {
        let is_module = |child: fs::DirEntry| {
            child.file_name().to_string_lossy().split('.').next() == Some(name)
        };
        let holds = |folder: &PathBuf| {
            fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .any(is_module)
        };
        self.builtin.iter().any(|builtin| builtin == name) || self.folders.iter().any(holds)
    }

    /// The value of `PYTHONPATH`, if one is needed.
    pub(super) fn python_path(&self) -> Option<OsString> {
        env::join_paths(&self.added)
            .ok()
            .filter(|path| !path.is_empty())
    }
}

#[derive(Deserialize)]
struct PythonInfo {
    version: String,
    executable: PathBuf,
    prefix: PathBuf,
    base_prefix: PathBuf,
    path: Vec<PathBuf>,
    builtin_modules: Vec<String>,
}

fn describe(python: &Path) -> Result<PythonInfo, String> {
    let name = python.file_name().unwrap_or_default().to_string_lossy();
    let is_python_2 = name.starts_with("python2") || name.starts_with("pypy2");
    let isolated = if is_python_2 { "-Es" } else { "-I" };
    let answer = query(python, &[isolated, "-c", include_str!("describe.py")])?;
    serde_json::from_str(answer.lines().last().unwrap_or_default())
        .map_err(|_| format!("{} is not Python 3", python.display()))
}

pub(super) fn probe(found: &Path, own: bool) -> Result<Tool, String> {
    let (mut info, mut added) = (describe(found)?, Vec::new());
    if info.prefix != info.base_prefix && !own {
        added = info.path.clone();
        added.retain(|folder| folder.starts_with(&info.prefix));
        if env::join_paths(&added).is_err() {
            let prefix = info.prefix.display();
            return Err(format!(
                "the path of the virtual environment {prefix} holds a colon"
            ));
        }
        let name = info.executable.file_name().unwrap_or_default();
        let linked = Some(real(&info.executable)).filter(|path| !path.starts_with(&info.prefix));
        info = describe(&linked.unwrap_or_else(|| info.base_prefix.join("bin").join(name)))?;
    }
    let mut tool = Tool::new(info.executable, &info.version);
    for prefix in [&info.prefix, &info.base_prefix] {
        tool.visible.extend(visible::prefix(prefix));
    }
    let is_virtual = info.prefix != info.base_prefix;
    let folders = [added.clone(), info.path].concat();
    for folder in &folders {
        let is_installed = folder.starts_with(&info.base_prefix);
        // An editable install puts a folder of the user's own work on the path.
        let is_environments = added.contains(folder) || is_virtual && !is_installed;
        if is_environments {
            tool.visible.extend(visible::whole(folder));
        } else if is_installed {
            tool.visible.extend(visible::linked(folder));
            tool.visible.push(folder.clone());
        }
        // Once a package is installed, the failures that its lack caused must not be kept.
        if is_environments || folder.to_string_lossy().ends_with("-packages") {
            tool.stamps.push(FileStamp::of(folder));
        }
    }
    tool.home = info.prefix;
    tool.modules = PythonModules {
        builtin: info.builtin_modules,
        folders,
        added,
    };
    Ok(tool)
}
