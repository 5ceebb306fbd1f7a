//! The tree of `data/`: its tests in order, and what its YAML files say of them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::constants::Constants;
use super::names::is_allowed;
use super::yaml::{Yaml, YamlValue, words};
use crate::check::Comparison;
use crate::error::Result;
use crate::files::{self, relative_name};
use crate::read::package_folder::PackageFolder;
use crate::test::{Test, TestSettings, ValidatorArgs};

const LEGACY_FILE: &str = "testdata.yaml";
const MODERN_FILE: &str = "test_group.yaml";
const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score \
    reject_score range scoring max_score score_aggregation require_pass static_validation_score args \
    input_validator_args output_validator_args static_validator_args input_visualizer_args output_visualizer_args \
    full_feedback hint description";
/// It also ends a cycle of symbolic links.
const DEEPEST: usize = 12;

/// The keys of a group's or a test's YAML file, of either generation.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct GroupKeys {
    pub(super) on_reject: Option<String>,
    pub(super) grading: Option<String>,
    pub(super) grader_flags: Option<YamlValue>,
    pub(super) accept_score: Option<f64>,
    pub(super) reject_score: Option<f64>,
    pub(super) range: Option<YamlValue>,
    pub(super) max_score: Option<YamlValue>,
    pub(super) score_aggregation: Option<String>,
    pub(super) require_pass: Option<YamlValue>,
    /// How the drafts wrote the three keys above.
    pub(super) scoring: Option<DraftScoring>,
    args: Option<YamlValue>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<YamlValue>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<YamlValue>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DraftScoring {
    #[serde(alias = "max_score")]
    score: Option<YamlValue>,
    aggregation: Option<String>,
    #[serde(alias = "require-pass")]
    require_pass: Option<YamlValue>,
}

impl GroupKeys {
    /// These keys, with the gaps filled from the group above where the format hands them down.
    fn below(self, above: &Self) -> Self {
        let (above, draft) = (above.clone(), self.scoring.clone());
        let (score, aggregation, require_pass) = draft.map_or((None, None, None), |draft| {
            (draft.score, draft.aggregation, draft.require_pass)
        });
        Self {
            on_reject: self.on_reject.or(above.on_reject),
            grading: self.grading.or(above.grading),
            grader_flags: self.grader_flags.or(above.grader_flags),
            accept_score: self.accept_score.or(above.accept_score),
            reject_score: self.reject_score.or(above.reject_score),
            range: self.range.or(above.range),
            max_score: self.max_score.or(score),
            score_aggregation: self.score_aggregation.or(aggregation),
            require_pass: self.require_pass.or(require_pass),
            scoring: self.scoring,
            args: self.args.or(above.args),
            input_validator_args: self.input_validator_args.or(above.input_validator_args),
            output_validator_args: self.output_validator_args.or(above.output_validator_args),
        }
    }

    fn validator_args(&self) -> ValidatorArgs {
        let Some(YamlValue::Map(map)) = &self.input_validator_args else {
            return ValidatorArgs::ForAll(words(self.input_validator_args.as_ref()));
        };
        ValidatorArgs::ByName(match (map.get("name"), map.get("flags")) {
            (Some(YamlValue::Text(name)), Some(flags)) => [(name.clone(), flags.words())].into(),
            _ => map
                .iter()
                .map(|(name, args)| (name.clone(), args.words()))
                .collect(),
        })
    }
}

/// A folder of `data/`.
pub(super) struct DataFolder {
    /// Its path below `data`.
    pub(super) name: String,
    pub(super) yaml: Yaml,
    /// Whether it has a YAML file of its own.
    pub(super) described: bool,
    pub(super) keys: GroupKeys,
    pub(super) entries: Vec<DataEntry>,
}

pub(super) enum DataEntry {
    /// An index into [`DataReader::tests`].
    Test(usize),
    DataFolder(Box<DataFolder>),
}

impl DataFolder {
    pub(super) fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            DataEntry::DataFolder(folder) => Some(&**folder),
            DataEntry::Test(_) => None,
        })
    }

    /// Every test below it.
    pub(super) fn tests(&self) -> Vec<usize> {
        let of = |entry: &DataEntry| match entry {
            DataEntry::Test(test) => vec![*test],
            DataEntry::DataFolder(folder) => folder.tests(),
        };
        self.entries.iter().flat_map(of).collect()
    }

    /// Whether this holds of it or of any folder below it.
    pub(super) fn anywhere(&self, holds: &dyn Fn(&GroupKeys) -> bool) -> bool {
        holds(&self.keys) || self.folders().any(|folder| folder.anywhere(holds))
    }
}

pub(super) struct DataReader<'a> {
    pub(super) origin: &'a PackageFolder<'a>,
    pub(super) constants: &'a Constants,
    /// The flags of `problem.yaml`, which go before each test's own.
    pub(super) validator_flags: &'a [String],
    /// Whether the flags are for the default validator.
    pub(super) compares: bool,
    pub(super) tests: Vec<Test>,
    pub(super) warnings: &'a mut Vec<String>,
}

impl DataReader<'_> {
    /// Reads `data/` with only these folders of it.
    pub(super) fn root(&mut self, parts: &[&str]) -> Result<DataFolder> {
        let data = self.origin.folder.join("data");
        self.folder(
            &data,
            &GroupKeys::default(),
            parts.iter().map(|part| data.join(part)).collect(),
            0,
        )
    }

    fn name_of(&self, path: &Path) -> String {
        relative_name(path, &self.origin.folder.join("data"))
    }

    fn folder(
        &mut self,
        path: &Path,
        above: &GroupKeys,
        contents: Vec<PathBuf>,
        depth: usize,
    ) -> Result<DataFolder> {
        if depth > DEEPEST {
            return Err(self.origin.malformed(format!(
                "the folders of data/ are nested more than {DEEPEST} deep"
            )));
        }
        let file = [MODERN_FILE, LEGACY_FILE]
            .map(|file| path.join(file))
            .into_iter()
            .find(|file| file.is_file());
        let described = file.is_some();
        let (yaml, keys) = self.keys(&file.unwrap_or_else(|| path.join(MODERN_FILE)), above)?;
        let mut entries = Vec::new();
        for path in contents {
            let ending = path.extension().and_then(|ending| ending.to_str());
            if path.is_dir() && ending != Some("files") {
                let below = self.folder(&path, &keys, in_lexicographic_order(&path)?, depth + 1)?;
                entries.extend(
                    (!below.entries.is_empty()).then(|| DataEntry::DataFolder(Box::new(below))),
                );
            } else if ending == Some("in") {
                entries.push(DataEntry::Test(self.tests.len()));
                let test = self.test(path, &yaml, &keys)?;
                self.tests.push(test);
            }
        }
        Ok(DataFolder {
            name: self.name_of(path),
            yaml,
            described,
            keys,
            entries,
        })
    }

    fn keys(&mut self, file: &Path, above: &GroupKeys) -> Result<(Yaml, GroupKeys)> {
        let yaml = Yaml::read(file)?.edited(|text| {
            String::from_utf8_lossy(&self.constants.fill_in(text.as_bytes())).into_owned()
        });
        let name = self.name_of(file);
        let unknown = yaml.unknown_keys(KEYS)?.into_iter();
        self.warnings.extend(
            unknown.map(|key| format!("the key `{key}` of data/{name} is unknown, and ignored")),
        );
        let mut keys = yaml.parse::<GroupKeys>()?;
        for (names, value) in [
            ("args", &mut keys.args),
            ("require_pass", &mut keys.require_pass),
            (
                "input_validator_args input_validator_flags",
                &mut keys.input_validator_args,
            ),
            (
                "output_validator_args output_validator_flags",
                &mut keys.output_validator_args,
            ),
        ] {
            yaml.restore_spelling(names, value);
        }
        Ok((yaml, keys.below(above)))
    }

    fn test(&mut self, input: PathBuf, group_yaml: &Yaml, group: &GroupKeys) -> Result<Test> {
        let file = input.with_extension("yaml");
        let own = file
            .is_file()
            .then(|| self.keys(&file, group))
            .transpose()?;
        let (yaml, keys) = own
            .as_ref()
            .map_or((group_yaml, group), |(yaml, keys)| (yaml, keys));
        let checker_args = [
            self.validator_flags,
            &words(keys.output_validator_args.as_ref()),
        ]
        .concat();
        let comparison = self
            .compares
            .then(|| Comparison::icpc(&checker_args))
            .transpose();
        let beside = input.with_extension("files");
        let files = files::walk(&beside)?
            .into_iter()
            .filter(|file| is_allowed(file, &beside))
            .map(|file| (relative_name(&file, &beside), file));
        let settings = TestSettings {
            args: words(keys.args.as_ref()),
            files: files.collect(),
            comparison: comparison.map_err(|fault| yaml.mistake("output_validator_", fault))?,
            checker_args: (!self.compares).then_some(checker_args),
            validator_args: Some(keys.validator_args()),
            worth: None,
            ..TestSettings::default()
        };
        let (name, answer) = (
            self.name_of(&input.with_extension("")),
            input.with_extension("ans"),
        );
        Ok(Test {
            as_listed: Default::default(),
            settings,
            ..Test::new(name, input, answer)
        })
    }
}

/// A folder's entries, by the bytes of their names as tests or groups.
fn in_lexicographic_order(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::list(folder)?;
    paths.retain(|path| is_allowed(path, folder));
    paths.sort_by_cached_key(|path| {
        if path.is_dir() {
            path.clone()
        } else {
            path.with_extension("")
        }
    });
    Ok(paths)
}
