//! The keys of `problem.toml`, as written.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use judge_runner::LanguageSettings;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use super::build::BuildTable;
use super::function::FunctionNames;
use crate::check::{Objective, Protocol, Tolerance, Unit};
use crate::config::LimitSettings;
use crate::score::Scoring;
use crate::test::Exit;

pub(super) type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProblemToml {
    #[serde(rename = "version")]
    _version: Option<IgnoredAny>,
    pub(super) title: Option<String>,
    #[serde(rename = "url")]
    _url: Option<String>,
    #[serde(default)]
    pub(super) aliases: Vec<String>,
    pub(super) reference: Option<Spanned<PathOr<ReferenceTable>>>,
    #[serde(default)]
    pub(super) limits: LimitSettings,
    pub(super) check: Option<Spanned<CheckTable>>,
    pub(super) validator: Option<Spanned<PathOr<ProgramTable>>>,
    pub(super) interactor: Option<Spanned<PathOr<ProgramTable>>>,
    #[serde(default)]
    pub(super) interactive: bool,
    pub(super) input_file: Option<Text>,
    pub(super) output_file: Option<Text>,
    #[serde(default)]
    pub(super) output_file_optional: bool,
    pub(super) generator: Option<Text>,
    pub(super) function: Option<Spanned<FunctionNames>>,
    #[serde(default)]
    pub(super) forbid: Vec<Text>,
    #[serde(default)]
    pub(super) forbid_leaks: bool,
    pub(super) build: Option<BuildTable>,
    #[serde(default)]
    pub(super) languages: BTreeMap<Text, LanguageSettings>,
    #[serde(default)]
    pub(super) supplied: Vec<Text>,
    #[serde(default)]
    pub(super) groups: Vec<GroupTable>,
    #[serde(default)]
    pub(super) tests: Vec<Spanned<TestTable>>,
    pub(super) exit: Option<Exit>,
    #[serde(default)]
    pub(super) verbatim: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReferenceTable {
    pub(super) builtin: Option<Text>,
    pub(super) program: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProgramTable {
    pub(super) program: Text,
    #[serde(default)]
    pub(super) protocol: Protocol,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { compare = \"tokens\" }"
)]
pub(super) struct CheckTable {
    pub(super) compare: Option<Unit>,
    pub(super) ignore_case: Option<bool>,
    pub(super) ignore_prompts: Option<bool>,
    pub(super) tolerance: Option<Tolerance>,
    pub(super) objective: Option<Objective>,
    pub(super) builtin: Option<Text>,
    pub(super) program: Option<Text>,
    pub(super) protocol: Option<Protocol>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[groups]] table")]
pub(super) struct GroupTable {
    pub(super) name: Text,
    pub(super) points: Option<Spanned<f64>>,
    #[serde(default)]
    pub(super) scoring: Scoring,
    pub(super) count: Option<Spanned<u32>>,
    pub(super) narrow: Option<Text>,
    #[serde(default)]
    pub(super) include: Vec<Text>,
    #[serde(default)]
    pub(super) depends: Vec<Text>,
    #[serde(default)]
    pub(super) inputs: Vec<Text>,
    pub(super) generator: Option<Text>,
    pub(super) args: Option<Spanned<Vec<String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[tests]] table")]
pub(super) struct TestTable {
    pub(super) name: Option<Text>,
    pub(super) points: Option<Spanned<f64>>,
    pub(super) hint: Option<String>,
    #[serde(default)]
    pub(super) visible: bool,
    pub(super) args: Option<Spanned<Value>>,
    pub(super) input: Option<Text>,
    pub(super) files: Option<Spanned<Value>>,
    pub(super) call: Option<Text>,
    pub(super) output: Option<Spanned<Value>>,
    pub(super) check: Option<Spanned<CheckTable>>,
    pub(super) exit: Option<Exit>,
    pub(super) stderr: Option<Text>,
    pub(super) writes: Option<Spanned<Value>>,
}

/// A path, or a table that says more. Serde's untagged enums would lose the table's own errors.
pub(super) enum PathOr<T> {
    Path(String),
    Table(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for PathOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = PathOr<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a source file's path, or a table")
            }

            fn visit_str<E: de::Error>(self, path: &str) -> Result<Self::Value, E> {
                Ok(PathOr::Path(path.to_owned()))
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Self::Value, M::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(PathOr::Table)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}
