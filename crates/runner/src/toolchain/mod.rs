//! The installed tools of each language: found once, remembered in the cache, and checked by their
//! files' stamps.

mod probe;
mod python;
mod query;
mod search;
mod visible;

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use judge_sandbox::{Command, Limits, SandboxLayout};

use crate::RunnerError;
use crate::cache::{Cache, FileStamp, lock};
use crate::key::{Key, KeyBuilder, KeyPart};
use crate::language::{Family, Language, Template, Values};
use probe::Tool;

/// Whether one language can be used on this machine.
#[derive(Clone, Debug)]
pub struct ToolchainReport {
    /// The language's name.
    pub language: String,
    /// Its compiler or interpreter, or else what to install.
    pub found: Result<FoundToolchain, String>,
}

/// An installed compiler or interpreter.
#[derive(Clone, Debug)]
pub struct FoundToolchain {
    /// The real program, behind any shim.
    pub path: PathBuf,
    /// Its version, as it words it.
    pub version: String,
}

/// Every tool that the commands of one language start.
#[derive(Debug)]
pub(crate) struct Toolchain {
    pub(crate) tool: Tool,
    /// The JVM, for Java and Kotlin.
    pub(crate) java: Option<Tool>,
    /// The C compiler that links, for Rust.
    pub(crate) cc: Option<Tool>,
    /// Programs that a command names outright.
    named: BTreeMap<OsString, Tool>,
    paths: Vec<PathBuf>,
}

impl Toolchain {
    fn tools(&self) -> impl Iterator<Item = &Tool> {
        let others = self.java.iter().chain(&self.cc).chain(self.named.values());
        std::iter::once(&self.tool).chain(others)
    }

    /// A sandbox's layout that shows these tools.
    pub(crate) fn layout(&self) -> SandboxLayout {
        let mut layout = SandboxLayout::default();
        let wanted = self
            .tools()
            .flat_map(|tool| &tool.visible)
            .chain(&self.paths);
        for path in wanted {
            let is_shown =
                |path: &Path| layout.toolchain.iter().any(|shown| path.starts_with(shown));
            if !(is_shown(path) && is_shown(&search::real(path))) {
                layout.toolchain.push(path.clone());
            }
        }
        layout
    }

    /// The placeholders that name tools.
    pub(crate) fn values(&self) -> Values {
        let mut values = Values::default();
        values.set("tool", &self.tool.path);
        values.set("home", &self.tool.home);
        values.set_all("java", self.java.iter().map(|java| &java.path));
        values.set_all("cc", self.cc.iter().map(|cc| &cc.path));
        values
    }

    /// A command whose first word is the real tool, and whose `PATH` holds that tool's neighbours.
    pub(crate) fn command(&self, words: Vec<OsString>, limits: Limits) -> Command {
        let mut words = words.into_iter();
        let first = words.next().unwrap_or_default();
        let named = self.named.get(&first).map(|tool| tool.path.clone());
        let mut command = Command::new(named.unwrap_or_else(|| first.into()), limits);
        command.args = words.collect();
        let folders = self.tools().filter_map(|tool| tool.path.parent());
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
        if let Ok(path) = env::join_paths(folders.chain(system)) {
            command.env.push(("PATH".into(), path));
        }
        let python_path = self.tool.modules.python_path();
        command
            .env
            .extend(python_path.map(|path| ("PYTHONPATH".into(), path)));
        command
    }
}

impl KeyPart for Toolchain {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(Vec::from_iter(self.tools()));
    }
}

type Slot = Arc<Mutex<Option<Arc<Toolchain>>>>;

/// Finds toolchains, each at most once for a judge.
#[derive(Debug)]
pub(crate) struct Toolchains {
    cache: Arc<Cache>,
    found: Mutex<HashMap<Key, Slot>>,
}

impl Toolchains {
    pub(crate) fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            found: Mutex::default(),
        }
    }

    /// `own` says whether it is for the user's own programs, or for students'.
    pub(crate) fn get(
        &self,
        language: &Language,
        own: bool,
    ) -> Result<Arc<Toolchain>, RunnerError> {
        self.find(language, own)
            .map_err(|advice| RunnerError::ToolchainMissing {
                language: language.name().to_owned(),
                advice,
            })
    }

    pub(crate) fn report(&self, language: &Language) -> ToolchainReport {
        let found = self.find(language, false).map(|toolchain| FoundToolchain {
            path: toolchain.tool.path.clone(),
            version: toolchain.tool.version.clone(),
        });
        ToolchainReport {
            language: language.name().to_owned(),
            found,
        }
    }

    fn find(&self, language: &Language, own: bool) -> Result<Arc<Toolchain>, String> {
        let own = own && language.family == Family::Python;
        // A problem may give a language of the same name other tools.
        let name = Key::of("toolchain").add(language).add(own).finish();
        let slot = Arc::clone(lock(&self.found).entry(name).or_default());
        let mut slot = lock(&slot);
        if let Some(toolchain) = &*slot {
            return Ok(Arc::clone(toolchain));
        }
        let toolchain = self.assemble(language, own).map_err(|problem| {
            let name = language.name();
            match &language.install {
                _ if language
                    .build_tools
                    .iter()
                    .any(|it| problem.starts_with(it)) =>
                {
                    format!("{problem}; install it, or change `build` in problem.toml")
                }
                Some(install) => format!("{problem}; {install}"),
                None => {
                    format!("{problem}; install it, or change [languages.{name}] in judge.toml")
                }
            }
        })?;
        let Tool { path, version, .. } = &toolchain.tool;
        tracing::debug!(
            language = language.name(), tool = %path.display(), version, candidates = ?language.tools,
            reason = "the first candidate that is installed and works", "chose a toolchain"
        );
        Ok(Arc::clone(slot.insert(Arc::new(toolchain))))
    }

    fn assemble(&self, language: &Language, own: bool) -> Result<Toolchain, String> {
        let bin_of = |variable| env::var_os(variable).map(|root| PathBuf::from(root).join("bin"));
        let environment = bin_of("VIRTUAL_ENV").filter(|_| language.family == Family::Python);
        let tool = self.tool(&language.tools, environment, language.family, own)?;
        let uses = |name| language.commands().any(|command| command.has(name));
        let java = if language.family == Family::Java {
            Some(Tool {
                path: tool.home.join("bin/java"),
                ..tool.clone()
            })
        } else if uses("java") {
            // Conda installs Java beside Kotlin.
            let mut beside = tool
                .home
                .ancestors()
                .take(3)
                .map(|root| root.join("lib/jvm/bin"));
            let first = bin_of("JAVA_HOME").or_else(|| beside.find(|bin| bin.is_dir()));
            Some(self.tool(&["java"], first, Family::Java, false)?)
        } else {
            None
        };
        let cc = uses("cc").then(|| self.tool(&["cc", "gcc", "clang"], None, Family::C, false));
        let mut named = BTreeMap::new();
        let others = language.build_tools.iter().copied();
        for name in language
            .commands()
            .filter_map(Template::named_tool)
            .chain(others)
        {
            let found = if language.tools == [name] {
                tool.clone()
            } else {
                self.tool(&[name], None, Family::Plain, false)?
            };
            named.insert(name.into(), found);
        }
        Ok(Toolchain {
            tool,
            java,
            cc: cc.transpose()?,
            named,
            paths: language.paths.clone(),
        })
    }

    /// The first of `names` that is installed and works.
    fn tool(
        &self,
        names: &[impl AsRef<str>],
        first: Option<PathBuf>,
        family: Family,
        own: bool,
    ) -> Result<Tool, String> {
        let mut problem = None;
        for name in names {
            if let Some(found) = search::find(name.as_ref(), first.clone()) {
                match self.cached_or_probe(&found, family, own) {
                    Ok(tool) => return Ok(tool),
                    Err(reason) => {
                        tracing::debug!(tool = %found.display(), reason, "passed over a tool");
                        problem.get_or_insert(reason);
                    }
                }
            }
        }
        let name = names.first().map_or("", AsRef::as_ref);
        Err(problem.unwrap_or_else(|| format!("{name} was not found")))
    }

    fn cached_or_probe(&self, found: &Path, family: Family, own: bool) -> Result<Tool, String> {
        let (settings, files) = search::version_selectors(found);
        let key = Key::of("tool")
            .add(found)
            .add(search::real(found))
            .add(family)
            .add(own)
            .add(env::home_dir())
            .add(settings)
            .add(&files)
            .finish();
        let choice: Vec<FileStamp> = files
            .iter()
            .map(FileStamp::of)
            .chain([FileStamp::of(found)])
            .collect();
        let cached = self.cache.read_note(&key);
        let cached =
            cached.and_then(|note| serde_json::from_slice::<(Vec<FileStamp>, Tool)>(&note).ok());
        if let Some((earlier, tool)) = cached
            && earlier == choice
            && tool.stamps.iter().all(FileStamp::holds)
        {
            return Ok(tool);
        }
        tracing::debug!(tool = %found.display(), reason = "it is new, or has changed", "probing a tool");
        let tool = probe::probe(found, family, own)?;
        if let Ok(note) = serde_json::to_vec(&(choice, &tool)) {
            self.cache.write_note(&key, &note);
        }
        Ok(tool)
    }
}
