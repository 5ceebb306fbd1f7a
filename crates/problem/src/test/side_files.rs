//! The files beside an `x.in` that give its test arguments, files, an exit code or standard error.

use std::path::Path;

use super::{NO_ANSWER, Test};
use crate::diagnostic::Document;
use crate::error::Result;
use crate::files::{self, relative_name};

/// Whether a path lies in the `x.files` of some `x.in`, and so is no test itself.
pub(super) fn is_side_file(path: &Path) -> bool {
    let mut folders = path.ancestors().skip(1);
    folders.any(|it| {
        it.extension().is_some_and(|it| it == "files") && it.with_extension("in").is_file()
    })
}

impl Test {
    /// Takes in its `x.args`, `x.exit`, `x.err` and `x.files`.
    pub fn read_side_files(&mut self) -> Result<()> {
        let read = |ending| {
            let path = self.input.with_extension(ending);
            let is_own = path.is_file() && path != self.input && path != self.answer;
            is_own.then(|| Document::read(&path)).transpose()
        };
        let whole = |document: &Document| 0..document.text.len();
        let (args, exit, stderr) = (read("args")?, read("exit")?, read("err")?);
        let settings = &mut self.settings;
        if let Some(args) = args {
            let words = shlex::split(&args.text).filter(|_| !args.text.contains('\0'));
            settings.args = words.ok_or_else(|| {
                args.mistake(
                    whole(&args),
                    "expected arguments as a shell takes them, with every quote closed",
                )
            })?;
        }
        if let Some(exit) = exit {
            let code = exit.text.trim().parse();
            settings.expected.exit = Some(code.map_err(|fault| exit.mistake(whole(&exit), fault))?);
        }
        settings.expected.stderr = stderr
            .map(|it| it.text.trim().to_owned())
            .filter(|text| !text.is_empty());
        let folder = self.input.with_extension("files");
        if folder.is_dir() {
            let named = |file: std::path::PathBuf| (relative_name(&file, &folder), file);
            settings.files = files::walk(&folder)?.into_iter().map(named).collect();
        }
        let expected = &mut settings.expected;
        if !self.answer.is_file() && (expected.exit.is_some() || expected.stderr.is_some()) {
            (self.answer, expected.any_output) = (NO_ANSWER.into(), true);
        }
        Ok(())
    }
}
