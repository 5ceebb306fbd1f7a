//! Languages as data: the built-in table, changed and extended by `judge.toml`.

mod allowance;
mod list;
mod settings;
mod template;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_analysis::Dialect;
use judge_sandbox::Bytes;
use serde::Deserialize;

use crate::key::{Key, KeyBuilder, KeyPart};
pub(crate) use allowance::{Allowance, size_heap, widen};
pub use list::{LanguageError, Languages, PYTHON_2};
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
    Node,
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

    /// Whether a file is one of its headers, or a jar.
    pub fn is_header(&self, path: &Path) -> bool {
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
