//! Learns, for each family of languages, which real tool stands behind a name and what it needs.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::python::PythonModules;
use super::query::query;
use super::search::{self, real};
use super::visible;
use crate::cache::FileStamp;
use crate::key::{KeyBuilder, KeyPart};
use crate::language::Family;

/// One installed compiler or interpreter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tool {
    /// The program itself, with no shim in the way.
    pub(crate) path: PathBuf,
    pub(crate) version: String,
    /// The root of its installation.
    pub(crate) home: PathBuf,
    /// What the sandbox must show, besides the system's folders.
    pub(super) visible: Vec<PathBuf>,
    /// Files that change when it is upgraded.
    pub(super) stamps: Vec<FileStamp>,
    pub(crate) modules: PythonModules,
}

impl Tool {
    pub(super) fn new(path: PathBuf, version: &str) -> Self {
        let real_path = real(&path);
        let version = version
            .lines()
            .find(|line| line.contains(|c: char| c.is_ascii_digit()));
        let mut visible = visible::installation(&path);
        visible.extend(visible::libraries(&path));
        Self {
            version: version.unwrap_or("unknown version").trim().to_owned(),
            home: real_path
                .ancestors()
                .nth(2)
                .unwrap_or(&real_path)
                .to_owned(),
            visible,
            modules: PythonModules::default(),
            stamps: vec![FileStamp::of(&path)],
            path,
        }
    }

    fn with_home(mut self, home: PathBuf, versioned_file: &str) -> Self {
        self.visible.extend(visible::whole(&home));
        self.stamps.push(FileStamp::of(home.join(versioned_file)));
        self.home = home;
        self
    }
}

/// It changes when the tool is upgraded or replaced.
impl KeyPart for Tool {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(&self.path).add(&self.version).add(&self.stamps);
    }
}

/// `own` says whether it is for the user's own programs, or for students'.
pub(super) fn probe(found: &Path, family: Family, own: bool) -> Result<Tool, String> {
    let mut tool = match family {
        Family::C => c_compiler(&behind_shim(found)),
        Family::Java => jdk(&behind_shim(found)),
        Family::Kotlin => kotlin(&behind_shim(found)),
        Family::Python => super::python::probe(found, own),
        Family::Rust => rust(found),
        Family::Go => go(found),
        Family::Node => node(found),
        Family::Plain => {
            let path = behind_shim(found);
            // Not every tool has `--version`.
            let version = query(&path, &["--version"]).unwrap_or_default();
            Ok(Tool::new(path, &version))
        }
    }?;
    tool.visible = visible::tidy(tool.visible);
    Ok(tool)
}

/// Asks a version manager which program its shim would start.
fn behind_shim(found: &Path) -> PathBuf {
    let answer = search::manager(found).and_then(|root| {
        let manager = root.file_name()?.to_str()?.trim_start_matches('.');
        let manager = search::find(manager, Some(root.join("bin")))?;
        query(&manager, &["which".as_ref(), found.file_name()?]).ok()
    });
    search::follow(answer.as_deref().map_or(found, Path::new))
}

fn c_compiler(path: &Path) -> Result<Tool, String> {
    let mut tool = Tool::new(path.to_owned(), &query(path, &["--version"])?);
    // The libraries are upgraded apart from the compiler, and are linked into every program.
    for library in ["libc.a", "libstdc++.a"] {
        let file = query(path, &[format!("-print-file-name={library}")]).map(PathBuf::from);
        tool.stamps.extend(
            file.ok()
                .filter(|file| file.is_absolute())
                .map(FileStamp::of),
        );
    }
    Ok(tool)
}

fn jdk(found: &Path) -> Result<Tool, String> {
    let name = found.file_name().unwrap_or_default();
    let beside = real(found).ancestors().nth(2).map(Path::to_owned);
    let home = match beside.filter(|home| home.join("release").is_file()) {
        Some(home) => home,
        None => {
            let java = found.with_file_name("java");
            let settings = query(&java, &["-XshowSettings:properties", "-version"])?;
            let home = settings
                .lines()
                .find_map(|line| line.trim().strip_prefix("java.home = "));
            let home =
                home.ok_or_else(|| format!("{} does not say where it is", java.display()))?;
            PathBuf::from(home.strip_suffix("/jre").unwrap_or(home))
        }
    };
    let path = home.join("bin").join(name);
    if !path.is_file() {
        return Err(format!("{} is missing", path.display()));
    }
    let release = fs::read_to_string(home.join("release")).unwrap_or_default();
    let version = release
        .lines()
        .find_map(|line| line.strip_prefix("JAVA_VERSION="));
    let version = format!("Java {}", version.unwrap_or_default().trim_matches('"'));
    Ok(Tool::new(path, &version).with_home(home, "lib/modules"))
}

/// `kotlinc` is a script, often behind another; the judge starts the compiler's jar itself.
fn kotlin(found: &Path) -> Result<Tool, String> {
    const COMPILER: &str = "lib/kotlin-compiler.jar";
    let script = real(found);
    let prefix = script.ancestors().nth(2).unwrap_or(&script);
    let homes = ["", "libexec/kotlin", "libexec", "share/kotlin"].map(|inner| prefix.join(inner));
    let elsewhere = [
        env::var_os("KOTLIN_HOME"),
        Some("/snap/kotlin/current".into()),
    ];
    let home = homes
        .into_iter()
        .chain(elsewhere.into_iter().flatten().map(PathBuf::from))
        .find(|home| home.join(COMPILER).is_file())
        .map(|home| real(&home))
        .ok_or_else(|| format!("{} has no {COMPILER}; set KOTLIN_HOME", found.display()))?;
    let version = fs::read_to_string(home.join("build.txt")).ok().or_else(|| {
        let packages = fs::read_dir(prefix.join("conda-meta")).ok()?;
        packages.flatten().find_map(|package| {
            let name = package.file_name().into_string().ok()?;
            Some(name.strip_prefix("kotlin-")?.split('-').next()?.to_owned())
        })
    });
    let version = format!("Kotlin {}", version.unwrap_or_default());
    Ok(Tool::new(home.join("bin/kotlinc"), &version).with_home(home, COMPILER))
}

fn rust(found: &Path) -> Result<Tool, String> {
    let sysroot = PathBuf::from(query(found, &["--print", "sysroot"])?);
    let inner = Some(sysroot.join("bin/rustc")).filter(|path| path.is_file());
    let path = inner.unwrap_or_else(|| search::follow(found));
    let version = query(&path, &["--version"])?;
    let mut tool = Tool::new(path, &version);
    tool.visible.extend(visible::prefix(&sysroot));
    Ok(tool)
}

fn go(found: &Path) -> Result<Tool, String> {
    let root = PathBuf::from(query(found, &["env", "GOROOT"])?);
    let inner = Some(root.join("bin/go")).filter(|path| path.is_file());
    let path = inner.unwrap_or_else(|| search::follow(found));
    let version = query(&path, &["version"])?;
    let version = version.trim_start_matches("go version ");
    Ok(Tool::new(path, version).with_home(root, "VERSION"))
}

fn node(found: &Path) -> Result<Tool, String> {
    let answer = query(found, &["-p", "process.version + ' ' + process.execPath"])?;
    let (version, path) = answer
        .split_once(' ')
        .ok_or_else(|| format!("{} is not Node.js", found.display()))?;
    Ok(Tool::new(path.into(), &format!("Node.js {version}")))
}
