//! The key `build` of `problem.toml`.

use std::path::{Component, PathBuf};

use judge_runner::BuildCommand;
use serde::Deserialize;

use super::folder::ProblemFolder;
use super::manifest::Text;
use crate::diagnostic::Diagnostic;

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { command = \"make\", program = \"speller\" }"
)]
pub(super) struct BuildTable {
    command: Text,
    program: Text,
}

impl ProblemFolder<'_> {
    pub(super) fn build_command(
        &self,
        table: BuildTable,
        has_function: bool,
    ) -> Result<BuildCommand, Diagnostic> {
        let BuildTable { command, program } = table;
        let mistake = |text: &Text, message| Err(self.document.mistake(text.span(), message));
        let path = PathBuf::from(program.get_ref());
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if command.get_ref().trim().is_empty() || command.get_ref().contains('\0') {
            mistake(&command, "expected a command, such as `make`")
        } else if path.file_name().is_none() || !path.components().all(stays_inside) {
            mistake(
                &program,
                "expected the executable's path within the submission's folder, such as `speller`",
            )
        } else if has_function {
            mistake(
                &command,
                "`build` makes a whole program, so it does not go with `function`",
            )
        } else {
            Ok(BuildCommand {
                command: command.into_inner(),
                program: path,
            })
        }
    }
}
