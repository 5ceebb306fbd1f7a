//! Finds a tool by name, and sees through links and version managers.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Compiler caches pose as the compiler, and need a home folder of their own.
const WRAPPERS: &[&str] = &["ccache", "sccache", "distcc", "icecc"];

/// Files by which a project's folder chooses among installed versions.
const VERSION_FILES: &[&str] = &[
    ".python-version",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".tool-versions",
    "mise.toml",
    ".mise.toml",
    ".java-version",
    ".node-version",
    ".go-version",
    ".ruby-version",
    ".perl-version",
];

/// Variables by which a shell chooses among installed versions, apart from those that end in
/// `_VERSION`.
const VERSION_VARIABLES: &[&str] = &[
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "JAVA_HOME",
    "KOTLIN_HOME",
    "GOROOT",
];

/// The first program of this name in `first` or on the `PATH`. A name with a slash is a path.
pub(super) fn find(name: &str, first: Option<PathBuf>) -> Option<PathBuf> {
    if name.contains('/') {
        return std::path::absolute(name).ok().filter(|path| is_tool(path));
    }
    let path = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    // A relative entry would find whatever the current folder holds.
    let folders = first.into_iter().chain(env::split_paths(&path));
    folders
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|path| is_tool(path))
}

fn is_tool(path: &Path) -> bool {
    let runnable = fs::metadata(path)
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    runnable && !WRAPPERS.iter().any(|name| real(path).ends_with(name))
}

/// The path without links, or as it is if that fails.
pub(super) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Follows links while they keep the tool's name: `clang++` is a link to `clang`, which acts on the
/// name it is given.
pub(super) fn follow(path: &Path) -> PathBuf {
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let in_real_folder = |path: &Path| real(path.parent().unwrap_or(path)).join(name(path));
    let mut current = in_real_folder(path);
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&current) else {
            break;
        };
        let next = in_real_folder(&current.with_file_name(target));
        if !name(&next).contains(&name(&current)) && !current.starts_with("/etc") {
            break;
        }
        current = next;
    }
    current
}

/// The root of the version manager (pyenv, asdf, rbenv...) that `path` is a shim of.
pub(super) fn manager(path: &Path) -> Option<&Path> {
    let folder = path.parent().filter(|folder| folder.ends_with("shims"))?;
    folder.parent()
}

/// What decides which tool stands behind `path`: some settings, and some files.
pub(super) fn version_selectors(path: &Path) -> (Vec<(OsString, OsString)>, Vec<PathBuf>) {
    let chooses = |name: &OsStr| {
        let name = name.to_string_lossy();
        name.ends_with("ENV_VERSION")
            || name.ends_with("_VERSION")
                && (name.starts_with("ASDF_") || name.starts_with("MISE_"))
            || VERSION_VARIABLES.contains(&name.as_ref())
    };
    let mut settings: Vec<_> = env::vars_os().filter(|(name, _)| chooses(name)).collect();
    settings.sort();

    let here = env::current_dir().unwrap_or_default();
    let home = env::home_dir().unwrap_or_default();
    let mut files = Vec::new();
    if let Some(root) = manager(path) {
        files.extend(["version", "versions", "installs"].map(|name| root.join(name)));
        files.push(home.join(".config/mise/config.toml"));
    } else if path.with_file_name("rustup").exists() {
        let rustup = env::var_os("RUSTUP_HOME").map_or(home.join(".rustup"), PathBuf::from);
        let file = rustup.join("settings.toml");
        // `rustup override` lists folders in that file.
        let listed = fs::read_to_string(&file).unwrap_or_default();
        let overridden = here
            .ancestors()
            .find(|folder| listed.contains(&format!("{folder:?}")));
        settings.extend(overridden.map(|folder| ("override".into(), folder.into())));
        files.push(file);
    } else {
        return (settings, files);
    }
    for folder in here.ancestors().chain([home.as_path()]) {
        let present = VERSION_FILES.iter().map(|name| folder.join(name));
        files.extend(present.filter(|file| file.exists()));
    }
    (settings, files)
}
