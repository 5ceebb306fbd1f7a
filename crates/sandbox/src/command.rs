//! What to run.

use std::ffi::{CString, OsStr, OsString};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use crate::{Blob, Error, Limits};

/// A program, with everything that it is given.
#[derive(Clone, Debug)]
pub struct Command {
    /// The executable's absolute path, which is also its first argument.
    pub program: PathBuf,
    /// The further arguments.
    pub args: Vec<OsString>,
    /// Variables set over the defaults: `PATH`, `LANG`, and the scratch as `HOME` and `TMPDIR`.
    pub env: Vec<(OsString, OsString)>,
    /// The working folder, if not the scratch.
    pub folder: Option<PathBuf>,
    /// Its limits.
    pub limits: Limits,
    /// Standard input.
    pub input: Blob,
    /// Files to read, by their relative names in the scratch. Large ones are not copied.
    /// A name that ends with `/` makes a folder.
    pub files: Vec<(String, Blob)>,
    /// Relative names in the scratch to read back afterwards. Their folders are made beforehand.
    pub collect: Vec<String>,
    /// A folder of the scratch, made beforehand, whose files are read back whatever their names.
    pub collect_folder: Option<String>,
}

/// Descriptors to give a started program in place of the usual ones.
///
/// The program ends up with the only copies, so the other end of a pipe notices when it exits.
#[derive(Debug, Default)]
pub struct Streams {
    /// Replaces [`Command::input`].
    pub stdin: Option<OwnedFd>,
    /// Standard output, which is then neither captured nor held to the output limit.
    pub stdout: Option<OwnedFd>,
    /// Standard error, likewise.
    pub stderr: Option<OwnedFd>,
    /// These become descriptors 3, 4 and so on.
    pub extra: Vec<OwnedFd>,
}

impl Command {
    /// The program with no arguments and an empty input.
    pub fn new(program: impl Into<PathBuf>, limits: Limits) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            env: Vec::new(),
            folder: None,
            limits,
            input: Blob::default(),
            files: Vec::new(),
            collect: Vec::new(),
            collect_folder: None,
        }
    }

    pub(crate) fn arguments(&self) -> Result<Vec<CString>, Error> {
        let rest = self.args.iter().map(OsString::as_os_str);
        std::iter::once(self.program.as_os_str())
            .chain(rest)
            .map(c_string)
            .collect()
    }

    pub(crate) fn environment(&self, scratch: &Path) -> Result<Vec<CString>, Error> {
        let mut variables: Vec<(&OsStr, &OsStr)> = vec![
            ("PATH".as_ref(), "/usr/local/bin:/usr/bin:/bin".as_ref()),
            ("LANG".as_ref(), "C.UTF-8".as_ref()),
            ("HOME".as_ref(), scratch.as_ref()),
            ("TMPDIR".as_ref(), scratch.as_ref()),
        ];
        for (name, value) in &self.env {
            variables.retain(|(earlier, _)| earlier != name);
            variables.push((name, value));
        }
        let entry = |(name, value)| c_string(&[name, value].join(OsStr::new("=")));
        variables.into_iter().map(entry).collect()
    }
}

pub(crate) fn c_string(text: &OsStr) -> Result<CString, Error> {
    CString::new(text.as_bytes()).map_err(|_| {
        Error::Invalid(format!(
            "{text:?} holds a NUL byte, which no program can be given"
        ))
    })
}

/// Gives the name back if it stays inside the scratch folder.
pub(crate) fn scratch_name(name: &str) -> Result<String, Error> {
    let path = Path::new(name);
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if path.components().all(stays) && path.file_name().is_some() && !name.contains('\0') {
        Ok(name.to_owned())
    } else {
        Err(Error::Invalid(format!(
            "{name:?} is not a relative name inside the working folder"
        )))
    }
}
