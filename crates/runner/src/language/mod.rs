//! Languages as data: the built-in table, changed and extended by `judge.toml`.

mod allowance;
mod settings;
mod template;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use judge_analysis::Dialect;
use judge_sandbox::Bytes;
use serde::Deserialize;

use crate::key::{Key, KeyBuilder, KeyPart};
pub(crate) use allowance::{Allowance, size_heap, widen};
pub use settings::LanguageSettings;
use template::TemplateWord;
pub(crate) use template::{Template, Values};

/// What the judge knows of a language beyond its commands: how its sources refer to each other,
/// where its toolchain lives, and how its failures read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    C,
    Java,
    Kotlin,
    Python,
    Rust,
    Go,
    Node,
    Plain,
}

impl Family {
    pub(crate) fn is_jvm(self) -> bool {
        matches!(self, Self::Java | Self::Kotlin)
    }

    pub(crate) fn is_interpreted(self) -> bool {
        matches!(self, Self::Python | Self::Node)
    }
}

impl KeyPart for Family {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(match self {
            Self::C => "c",
            Self::Java => "java",
            Self::Kotlin => "kotlin",
            Self::Python => "python",
            Self::Rust => "rust",
            Self::Go => "go",
            Self::Node => "node",
            Self::Plain => "plain",
        });
    }
}

/// The kind of warm host that can stand in for a language's cold runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WarmHost {
    None,
    Native,
    Rust,
    Jvm,
    Python,
    Pypy,
}

/// Flags for another try at compiling, and the words in an error that make it worthwhile.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retry {
    pub(crate) flags: Vec<String>,
    pub(crate) signs: Vec<String>,
}

/// How to build and run the programs of one language.
#[derive(Clone, Debug)]
pub struct Language {
    name: String,
    aliases: Vec<String>,
    pub(crate) family: Family,
    pub(crate) extensions: Vec<String>,
    pub(crate) headers: Vec<String>,
    /// Names for the compiler or interpreter; the first that is installed is used.
    pub(crate) tools: Vec<String>,
    pub(crate) install: Option<String>,
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) flags: Vec<String>,
    /// Whether `flags` came from the user, so that its level of optimisation stands.
    pub(crate) own_flags: bool,
    /// The tools that a problem's build command starts.
    pub(crate) build_tools: Vec<&'static str>,
    pub(crate) fallback_flags: Vec<String>,
    /// Words in a compile error that make the fallback worth trying; any error does when there are
    /// none.
    pub(crate) fallback_signs: Vec<String>,
    /// Further tries, after the fallback.
    pub(crate) retries: Vec<Retry>,
    pub(crate) static_flags: Vec<String>,
    pub(crate) run_flags: Vec<String>,
    pub(crate) compile: Option<Template>,
    /// Whether `compile` came from the user, so that nothing else may be run in its place.
    pub(crate) own_compile: bool,
    /// Whether the user changed how its programs start, so that nothing may be added to that.
    pub(crate) own_start: bool,
    pub(crate) link: Option<Template>,
    pub(crate) run: Option<Template>,
    pub(crate) env: BTreeMap<String, TemplateWord>,
    pub(crate) time: Allowance,
    pub(crate) memory: Allowance,
    pub(crate) overhead: Bytes,
    pub(crate) compile_time: Duration,
    pub(crate) compile_memory: Bytes,
    pub(crate) processes: bool,
    pub(crate) warm: WarmHost,
    pub(crate) sample: Option<String>,
}

impl Language {
    fn blank() -> Self {
        Self {
            name: String::new(),
            aliases: Vec::new(),
            family: Family::Plain,
            extensions: Vec::new(),
            headers: Vec::new(),
            tools: Vec::new(),
            install: None,
            paths: Vec::new(),
            flags: Vec::new(),
            own_flags: false,
            build_tools: Vec::new(),
            fallback_flags: Vec::new(),
            fallback_signs: Vec::new(),
            retries: Vec::new(),
            static_flags: Vec::new(),
            run_flags: Vec::new(),
            compile: None,
            own_compile: false,
            own_start: false,
            link: None,
            run: None,
            env: BTreeMap::new(),
            time: Allowance::NONE,
            memory: Allowance::NONE,
            overhead: Bytes::mib(32),
            compile_time: Duration::from_secs(30),
            compile_memory: Bytes::mib(2048),
            processes: false,
            warm: WarmHost::None,
            sample: None,
        }
    }

    /// The name of its table, such as `cpp`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The endings of its source files, in lower case and without the dot.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    pub(crate) fn with_tools(&self, tools: impl Iterator<Item = &'static str>) -> Self {
        Self {
            build_tools: tools.collect(),
            ..self.clone()
        }
    }

    /// The paths that it shows to programs, and the tools that it names outside the system's folders.
    fn places(&self) -> impl Iterator<Item = &Path> {
        let named = self.commands().filter_map(Template::named_tool);
        let tools = self.tools.iter().map(String::as_str).chain(named);
        let is_system = |tool: &str| {
            !tool.contains("..") && ["/usr/", "/bin/"].iter().any(|it| tool.starts_with(it))
        };
        let tools = tools.filter(move |tool| tool.contains('/') && !is_system(tool));
        tools
            .map(Path::new)
            .chain(self.paths.iter().map(PathBuf::as_path))
    }

    pub(crate) fn is_source(&self, path: &Path) -> bool {
        extension(path).is_some_and(|ending| self.extensions.contains(&ending))
            || self.family == Family::Python && is_notebook(path)
    }

    /// The grammar of its sources, if there is one.
    pub(crate) fn dialect(&self) -> Option<Dialect> {
        match self.family {
            Family::C if self.is_source(Path::new("a.c")) => Some(Dialect::C),
            Family::C => Some(Dialect::Cpp),
            Family::Java => Some(Dialect::Java),
            Family::Python => Some(Dialect::Python),
            Family::Node => Some(Dialect::JavaScript),
            _ => None,
        }
    }

    pub(crate) fn is_header(&self, path: &Path) -> bool {
        extension(path).is_some_and(|ending| self.headers.contains(&ending))
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = &Template> {
        [&self.compile, &self.link, &self.run].into_iter().flatten()
    }

    /// The key of everything here that can change what a build makes or how it behaves.
    pub(crate) fn build_key(&self) -> Key {
        let mut key = Key::stable("language");
        key.add(&self.name).add(self.family);
        key.add(&self.flags)
            .add(&self.static_flags)
            .add(&self.run_flags);
        key.add(&self.fallback_flags).add(&self.fallback_signs);
        for retry in &self.retries {
            key.add(&retry.flags).add(&retry.signs);
        }
        key.add(&self.compile).add(&self.link).add(&self.run);
        key.add(&self.env).add(&self.paths).add(self.processes);
        key.add(self.overhead).add(self.compile_memory).finish()
    }

    fn answers_to(&self, name: &str) -> bool {
        let mut names = std::iter::once(&self.name).chain(&self.aliases);
        names.any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// Everything that can change a verdict. Advice, aliases and the warm host cannot.
impl KeyPart for Language {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(self.build_key()).add(&self.tools);
        key.add(&self.extensions).add(&self.headers);
        key.add(self.time.factor).add(self.time.extra);
        key.add(self.memory.factor).add(self.memory.extra);
        key.add(self.compile_time).add(&self.build_tools);
    }
}

pub(crate) fn is_notebook(path: &Path) -> bool {
    extension(path).is_some_and(|ending| ending == "ipynb")
}

/// The ending of a file's name, in lower case.
pub(crate) fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_lowercase())
}

/// A `[languages.NAME]` table does not describe a language.
#[derive(Clone, Debug, thiserror::Error)]
#[error("[languages.{language}]: {problem}")]
pub struct LanguageError {
    language: String,
    problem: String,
}

impl LanguageError {
    /// The name of the table at fault.
    pub fn language(&self) -> &str {
        &self.language
    }
}

/// The languages that the judge knows. Of two that share an extension, the earlier one takes the
/// file.
#[derive(Clone, Debug)]
pub struct Languages(Arc<[Language]>);

/// The name of Python 2, which old packages still use.
pub const PYTHON_2: &str = "python2";

/// The built-in languages, and Python 2 apart from them.
static BUILTIN: LazyLock<(Languages, Language)> = LazyLock::new(|| {
    let tables = toml::from_str(include_str!("builtin.toml")).expect("the built-in table is TOML");
    let mut languages = merge(Vec::new(), tables).expect("the built-in table is sound");
    for language in &mut languages {
        (language.own_compile, language.own_start, language.own_flags) = (false, false, false);
    }
    let python_2 = languages.remove(position(&languages, PYTHON_2).expect("it is in the table"));
    (Languages(languages.into()), python_2)
});

/// A version manager's shim may be there with no Python 2 behind it, so each name is tried.
static HAS_PYTHON_2: LazyLock<bool> = LazyLock::new(|| {
    let works = |tool| {
        Command::new(tool)
            .arg("-V")
            .output()
            .is_ok_and(|it| it.status.success())
    };
    BUILTIN.1.tools.iter().any(works)
});

impl Languages {
    /// The languages that need no settings.
    pub fn builtin() -> Self {
        BUILTIN.0.clone()
    }

    /// The built-in languages, changed and extended by the tables of `judge.toml`.
    pub fn with(tables: BTreeMap<String, LanguageSettings>) -> Result<Self, LanguageError> {
        BUILTIN.0.changed_by(tables)
    }

    /// These languages, changed and extended by the tables of a `problem.toml`. A course that states
    /// its flags means those alone, so no retry adds to them. A problem may come from anywhere, so it
    /// cannot reach further into the machine than `judge.toml` does.
    pub fn for_problem(
        &self,
        mut tables: BTreeMap<String, LanguageSettings>,
    ) -> Result<Self, LanguageError> {
        tables.values_mut().for_each(LanguageSettings::drop_retries);
        let changed = self.changed_by(tables)?;
        let known = Vec::from_iter(self.iter().flat_map(Language::places));
        for language in changed.iter() {
            if let Some(place) = language.places().find(|place| !known.contains(place)) {
                return Err(LanguageError {
                    language: language.name.clone(),
                    problem: format!(
                        "only judge.toml may name {}, which is outside the sandbox; a problem names a tool as the PATH has it",
                        place.display()
                    ),
                });
            }
        }
        Ok(changed)
    }

    fn changed_by(
        &self,
        tables: BTreeMap<String, LanguageSettings>,
    ) -> Result<Self, LanguageError> {
        let claims: Vec<String> = tables
            .iter()
            .filter(|(_, table)| table.extensions.is_some())
            .map(|(name, _)| name.clone())
            .collect();
        let mut languages = merge(self.0.to_vec(), tables)?;
        // A table that lists extensions takes them from the built-in languages.
        languages.sort_by_key(|language| !claims.iter().any(|name| language.answers_to(name)));
        Ok(Self(languages.into()))
    }

    /// The language of a source file, by the ending of its name in either case.
    pub fn detect(&self, path: &Path) -> Option<&Language> {
        self.iter().find(|language| language.is_source(path))
    }

    /// The language with this name or alias. Python 2 is found where it is installed, although it
    /// is not listed.
    pub fn find(&self, name: &str) -> Option<&Language> {
        let listed = position(&self.0, name).map(|index| &self.0[index]);
        listed.or_else(|| (name == PYTHON_2 && *HAS_PYTHON_2).then(|| &BUILTIN.1))
    }

    /// Every language.
    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }
}

fn position(languages: &[Language], name: &str) -> Option<usize> {
    let named = languages.iter().position(|known| known.name == name);
    named.or_else(|| languages.iter().position(|known| known.answers_to(name)))
}

fn merge(
    mut languages: Vec<Language>,
    tables: BTreeMap<String, LanguageSettings>,
) -> Result<Vec<Language>, LanguageError> {
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(_, table)| table.like.is_some());
    while !tables.is_empty() {
        // A copy is made after its model is final, and comes after it in the list.
        let is_pending = |like: &String| tables.iter().any(|(name, _)| name == like);
        let next = tables
            .iter()
            .position(|(_, table)| !table.like.as_ref().is_some_and(is_pending));
        let (name, table) = tables.remove(next.unwrap_or(0));
        let fault = |problem| LanguageError {
            language: name.clone(),
            problem,
        };
        let model = table.like.as_deref().map(|like| {
            let model = position(&languages, like).map(|index| languages[index].clone());
            model.ok_or_else(|| fault(format!("`like`: there is no language {like:?}")))
        });
        let index = match (position(&languages, &name), model.transpose()?) {
            (Some(index), None) => index,
            (Some(_), Some(_)) => {
                return Err(fault(
                    "`like` starts a new language; give the table a new name".into(),
                ));
            }
            (None, model) => {
                languages.push(Language {
                    name: name.clone(),
                    aliases: Vec::new(),
                    ..model.unwrap_or_else(Language::blank)
                });
                languages.len() - 1
            }
        };
        table.apply(&mut languages[index]).map_err(fault)?;
    }
    Ok(languages)
}
