//! `problem.yaml`, in either generation.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_runner::Bytes;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::domjudge;
use super::yaml::{Yaml, YamlValue, words};
use crate::config::{LimitSettings, Mebibytes, Seconds};
use crate::error::Result;
use crate::package::TimeRule;
use crate::read::package_folder::PackageFolder;

pub(super) const FILE: &str = "problem.yaml";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until embargo-until limits validation validator_flags grading scoring keywords languages \
    allow_file_writing constants";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_resolution time_safety_margin memory \
    output code compilation_time compilation_memory validation_time validation_memory validation_output \
    validation_passes";
/// The memory that the specification calls typical.
const USUAL_MEMORY: Bytes = Bytes::mib(2048);
const MOST_PASSES: usize = 10_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemKeys {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Option<YamlValue>,
    name: Option<YamlValue>,
    limits: Option<LimitKeys>,
    validation: Option<YamlValue>,
    validator_flags: Option<YamlValue>,
    #[serde(alias = "scoring")]
    grading: Option<GradingKeys>,
    languages: Option<YamlValue>,
    constants: Option<BTreeMap<String, YamlValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LimitKeys {
    time_limit: Option<Seconds>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<MultiplierKeys>,
    time_resolution: Option<Seconds>,
    memory: Option<Mebibytes>,
    output: Option<Mebibytes>,
    code: Option<u32>,
    compilation_time: Option<f64>,
    compilation_memory: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_passes: Option<usize>,
}

#[derive(Deserialize)]
struct MultiplierKeys {
    ac_to_time_limit: Option<f64>,
}

#[derive(Deserialize)]
struct GradingKeys {
    objective: Option<String>,
}

#[derive(Default, Deserialize)]
struct LimitNames {
    limits: Option<BTreeMap<String, IgnoredAny>>,
}

/// Which specification a package follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SpecVersion {
    Legacy,
    /// The drafts of 2025-09. Tools read them with parts of either generation.
    Draft,
    Modern,
}

/// What `problem.yaml` says, checked.
pub(super) struct ProblemYaml {
    pub(super) version: SpecVersion,
    pub(super) title: Option<String>,
    pub(super) limits: LimitSettings,
    pub(super) timing: TimeRule,
    pub(super) largest_source: Option<Bytes>,
    pub(super) languages: Option<Vec<String>>,
    pub(super) constants: BTreeMap<String, YamlValue>,
    pub(super) validator_flags: Vec<String>,
    pub(super) scoring: bool,
    /// Whether the output validator must give every accepted output a score.
    pub(super) validator_scores: bool,
    /// Whether it asks for an output validator of its own.
    pub(super) custom: bool,
    pub(super) interactive: bool,
    pub(super) passes: usize,
}

impl ProblemYaml {
    pub(super) fn read(origin: &PackageFolder<'_>, warnings: &mut Vec<String>) -> Result<Self> {
        let yaml = Yaml::read(&origin.folder.join(FILE))?;
        let mut keys: ProblemKeys = yaml.parse()?;
        let mut constants = keys.constants.map(YamlValue::Map);
        yaml.restore_spelling("constants", &mut constants);
        yaml.restore_spelling("name", &mut keys.name);
        yaml.restore_spelling("validator_flags", &mut keys.validator_flags);
        let version = match keys.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => SpecVersion::Legacy,
            Some("2023-07" | "2023-07-draft" | "2025-09-draft" | "draft") => SpecVersion::Draft,
            Some("2025-09") => SpecVersion::Modern,
            Some(other) => {
                return Err(origin.unsupported(format!("version `{other}` of the package format")));
            }
        };
        let mut modes = words(keys.kind.as_ref());
        match &keys.validation {
            Some(YamlValue::Map(switches)) => {
                modes.extend(
                    switches
                        .iter()
                        .filter(|(_, on)| on.words() == ["true"])
                        .map(|(mode, _)| mode.clone()),
                );
            }
            listed => modes.extend(words(listed.as_ref())),
        }
        let known = [
            "pass-fail",
            "scoring",
            "interactive",
            "multi-pass",
            "default",
            "custom",
            "score",
        ];
        if let Some(mode) = modes.iter().find(|mode| !known.contains(&mode.as_str())) {
            return Err(origin.unsupported(format!("problems of the type `{mode}`")));
        }
        let is = |mode: &str| modes.iter().any(|stated| stated == mode);
        let limits = keys.limits.unwrap_or_default();
        warn_of_unused_keys(&yaml, &limits, warnings)?;
        if keys
            .grading
            .and_then(|grading| grading.objective)
            .is_some_and(|objective| objective == "min")
        {
            warnings.push(
                "its objective is `min`, but scores are shown and added up as if more were better"
                    .into(),
            );
        }
        let multiplier = limits
            .time_multipliers
            .and_then(|all| all.ac_to_time_limit)
            .or(limits.time_multiplier);
        let multiplier = multiplier.unwrap_or(if version == SpecVersion::Legacy {
            5.0
        } else {
            2.0
        });
        if !(1.0..=1000.0).contains(&multiplier) {
            return Err(yaml
                .mistake("time_multiplier", "expected a multiplier from 1 to 1000")
                .into());
        }
        let passes = if is("multi-pass") {
            limits.validation_passes.unwrap_or(2)
        } else {
            1
        };
        if is("multi-pass") && !(2..=MOST_PASSES).contains(&passes) {
            return Err(yaml
                .mistake(
                    "validation_passes",
                    format!("expected from 2 to {MOST_PASSES} passes"),
                )
                .into());
        }
        Ok(Self {
            version,
            title: keys.name.and_then(title),
            limits: LimitSettings {
                time: limits
                    .time_limit
                    .map_or_else(|| domjudge::time_limit(origin), |time| Ok(Some(time)))?,
                memory: limits.memory.or(Some(Mebibytes(USUAL_MEMORY))),
                output: limits.output,
            },
            timing: TimeRule {
                multiplier,
                resolution: limits
                    .time_resolution
                    .map_or(Duration::from_secs(1), |step| step.0),
            },
            largest_source: limits.code.map(|kib| Bytes::kib(kib.into())),
            languages: keys
                .languages
                .map(|codes| codes.words())
                .filter(|codes| *codes != ["all"] && !codes.is_empty()),
            constants: match constants {
                Some(YamlValue::Map(constants)) => constants,
                _ => BTreeMap::new(),
            },
            validator_flags: words(keys.validator_flags.as_ref()),
            scoring: is("scoring") || is("score"),
            validator_scores: is("score"),
            custom: is("custom") || is("interactive") || is("multi-pass"),
            interactive: is("interactive"),
            passes,
        })
    }
}

fn warn_of_unused_keys(yaml: &Yaml, limits: &LimitKeys, warnings: &mut Vec<String>) -> Result<()> {
    let stated = yaml
        .parse::<LimitNames>()?
        .limits
        .unwrap_or_default()
        .into_keys();
    let unknown = stated.filter(|key| !LIMIT_KEYS.split_whitespace().any(|known| known == key));
    let unknown = yaml
        .unknown_keys(KEYS)?
        .into_iter()
        .chain(unknown.map(|key| format!("limits.{key}")));
    warnings
        .extend(unknown.map(|key| format!("the key `{key}` of {FILE} is unknown, and ignored")));
    let guarantees = [
        ("compilation_time", limits.compilation_time, 30.0),
        ("compilation_memory", limits.compilation_memory, 2048.0),
        ("validation_time", limits.validation_time, 60.0),
        ("validation_memory", limits.validation_memory, 2048.0),
    ];
    for (key, asked, given) in guarantees {
        warnings.extend(
            asked
                .filter(|&asked| asked > given)
                .map(|asked| format!("`{key}` is {asked}, but judge gives {given}")),
        );
    }
    Ok(())
}

fn title(name: YamlValue) -> Option<String> {
    match name {
        YamlValue::Text(text) => Some(text),
        YamlValue::List(_) => None,
        YamlValue::Map(mut names) => names
            .remove("en")
            .or_else(|| names.into_values().next())
            .and_then(title),
    }
}
