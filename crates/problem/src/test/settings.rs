//! What a problem may say of one test, beyond its input and its answer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_runner::{Blob, Key};

use super::Expected;
use crate::check::{Comparison, Worth};
use crate::error::Result;
use crate::text;

/// One test's own arguments and files. By default it has none, and the problem's hold.
#[derive(Clone, Debug, Default)]
pub struct TestSettings {
    /// The solution's arguments.
    pub args: Vec<String>,
    /// Files in the solution's working folder, by their names there.
    pub files: Vec<(String, PathBuf)>,
    /// The arguments of the checker or the interactor.
    pub checker_args: Option<Vec<String>>,
    /// The arguments of the input validators.
    pub validator_args: Option<ValidatorArgs>,
    /// How to compare, in place of the problem's comparison.
    pub comparison: Option<Comparison>,
    /// What a checker's points mean here.
    pub worth: Option<Worth>,
    /// Its exit code, standard error and written files.
    pub expected: Expected,
    /// In place of the problem's setting.
    pub ignore_prompts: Option<bool>,
    /// Whether its input and answer are used byte for byte.
    pub verbatim: bool,
}

/// The arguments of the input validators.
#[derive(Clone, Debug)]
pub enum ValidatorArgs {
    /// The same for each validator.
    ForAll(Vec<String>),
    /// By the validator's name. The others get none.
    ByName(BTreeMap<String, Vec<String>>),
}

impl Default for ValidatorArgs {
    fn default() -> Self {
        Self::ForAll(Vec::new())
    }
}

impl ValidatorArgs {
    /// The arguments of this one.
    pub fn of(&self, validator: &Path) -> &[String] {
        match self {
            Self::ForAll(args) => args,
            Self::ByName(named) => {
                let mut names = [validator.file_name(), validator.file_stem()]
                    .into_iter()
                    .flatten();
                names
                    .find_map(|name| named.get(name.to_str()?))
                    .map_or(&[], Vec::as_slice)
            }
        }
    }
}

impl TestSettings {
    /// These settings, with any points ignored.
    pub fn unscored(&self) -> Self {
        Self {
            worth: Some(Worth::Ignored),
            ..self.clone()
        }
    }

    /// Whether the solution is given more than the input.
    pub fn has_side_inputs(&self) -> bool {
        !self.args.is_empty() || !self.files.is_empty()
    }

    /// A hash of all that could change a result.
    pub fn fingerprint(&self) -> Result<String> {
        let Self {
            args,
            files,
            checker_args,
            validator_args: _,
            comparison,
            worth,
            expected:
                Expected {
                    exit,
                    stderr,
                    writes,
                    any_output,
                },
            ignore_prompts,
            verbatim,
        } = self;
        let mut key = Key::stable("test settings");
        key.add(args).add(checker_args).add(comparison).add(worth);
        key.add(exit.map(|it| it.to_string()))
            .add(stderr)
            .add(any_output)
            .add(ignore_prompts)
            .add(verbatim);
        for (name, text) in writes {
            key.add(name)
                .add(text.as_deref().map(crate::files::hash).transpose()?);
        }
        for (name, bytes) in read_files(files)? {
            key.add(name).bytes(&bytes);
        }
        Ok(key.finish().to_string())
    }
}

/// Each file's name with its bytes.
pub fn read_files(files: &[(String, PathBuf)]) -> Result<Vec<(String, Blob)>> {
    files
        .iter()
        .map(|(name, path)| Ok((name.clone(), text::read_raw(path)?)))
        .collect()
}
