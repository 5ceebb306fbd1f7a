//! Works out which files a tool needs, so that the sandbox shows those and nothing else of a home
//! folder.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use super::query::query;
use super::search::real;

/// The parts of an installation prefix that hold a toolchain. The rest may be a user's work.
const PARTS: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "share",
    "pyvenv.cfg",
];

/// Whether a folder holds a person's own files as well as tools.
fn is_home_folder(folder: &Path) -> bool {
    let home = env::home_dir().map(|home| real(&home));
    home.is_some_and(|home| home.starts_with(folder) || folder == home.join(".local"))
}

/// The tool, and the toolchain's parts of the prefix whose `bin` holds it.
pub(super) fn installation(tool: &Path) -> Vec<PathBuf> {
    let mut paths = vec![tool.to_owned()];
    for tool in [tool.to_owned(), real(tool)] {
        let bin = tool.parent().filter(|folder| folder.ends_with("bin"));
        if let Some(root) = bin.and_then(Path::parent) {
            paths.extend(prefix(root));
        }
        // Conda keeps a package's shared libraries at the top of its environment.
        let conda = tool
            .ancestors()
            .find(|folder| folder.join("conda-meta").is_dir());
        paths.extend(conda.into_iter().flat_map(prefix));
    }
    paths
}

pub(super) fn prefix(root: &Path) -> Vec<PathBuf> {
    // The sandbox shows the system's own folders in any case.
    if is_home_folder(root) || root == Path::new("/usr") || root == Path::new("/usr/local") {
        return Vec::new();
    }
    let children = fs::read_dir(root).into_iter().flatten().flatten();
    children
        .filter(|child| {
            let name = child.file_name();
            let name = name.to_string_lossy();
            PARTS.contains(&name.as_ref()) || name.contains("-linux-")
        })
        .map(|child| child.path())
        .collect()
}

/// A folder that is all toolchain, with the targets of the links that lead out of it: Debian keeps
/// a JDK's settings in `/etc`, and Go's sources in `/usr/share`.
pub(super) fn whole(folder: &Path) -> Vec<PathBuf> {
    if is_home_folder(folder) {
        return Vec::new();
    }
    let mut paths = prefix(folder);
    if folder != Path::new("/usr") && folder != Path::new("/usr/local") {
        paths = vec![folder.to_owned()];
        links_out(folder, &real(folder), 3, &mut paths);
    }
    paths
}

/// The targets of the links directly in a folder: Debian's `sitecustomize.py` is one into `/etc`.
pub(super) fn linked(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    links_out(folder, &real(folder), 0, &mut paths);
    paths
}

fn links_out(folder: &Path, root: &Path, depth: u32, paths: &mut Vec<PathBuf>) {
    for child in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Ok(kind) = child.file_type() else {
            continue;
        };
        if kind.is_dir() && depth > 0 {
            links_out(&child.path(), root, depth - 1, paths);
        } else if kind.is_symlink()
            && let Ok(target) = child.path().canonicalize()
            && !target.starts_with(root)
            && !target.starts_with("/usr")
            && !is_home_folder(&target)
        {
            // One mount for the settings of a package, rather than one for each file.
            let package: PathBuf = target.components().take(3).collect();
            let name = package.to_string_lossy();
            let is_jdk = name.starts_with("/etc/java");
            paths.push(if is_jdk { package } else { target });
        }
    }
}

/// The shared libraries that a tool loads from outside the system's folders.
pub(super) fn libraries(tool: &Path) -> Vec<PathBuf> {
    if ["/usr", "/bin"]
        .iter()
        .any(|system| real(tool).starts_with(system))
    {
        return Vec::new();
    }
    let listing = query(Path::new("ldd"), &[tool.as_os_str()]).unwrap_or_default();
    let paths = listing
        .split_whitespace()
        .filter(|word| word.starts_with('/'));
    paths
        .map(PathBuf::from)
        .filter(|path| !real(path).starts_with("/usr") && !real(path).starts_with("/lib"))
        .collect()
}

/// Drops what does not exist or lies within another path.
pub(super) fn tidy(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.retain(|path| path.is_absolute() && path.exists());
    paths.sort();
    paths.dedup_by(|later, earlier| {
        later.starts_with(&*earlier) && real(later).starts_with(real(earlier))
    });
    paths
}
