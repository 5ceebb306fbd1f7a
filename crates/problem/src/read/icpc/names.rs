//! The names that the format allows. A package is read as if no other file or folder were there.

use std::path::{Component, Path};

use crate::files::{self, relative_name};
use crate::read::package_folder::PackageFolder;

/// The folders of programs, each with how many levels below it one program's own files begin.
pub(super) const PROGRAM_FOLDERS: [(&str, usize); 6] = [
    ("submissions", 2),
    ("include", 1),
    ("input_validators", 1),
    ("input_format_validators", 1),
    ("output_validator", 0),
    ("output_validators", 1),
];

/// How many folders deep in `base` the first ignored name of `path` lies, if it has one.
pub(super) fn ignored_at(path: &Path, base: &Path) -> Option<usize> {
    let is_ignored = |part: Component<'_>| {
        let name = part.as_os_str().as_encoded_bytes();
        let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
        matches!(name, [b'.' | b'-', ..]) || !name.iter().all(is_allowed)
    };
    path.strip_prefix(base)
        .ok()?
        .components()
        .position(is_ignored)
}

pub(super) fn is_allowed(path: &Path, base: &Path) -> bool {
    ignored_at(path, base).is_none()
}

/// A warning of the ignored files that look like tests or programs, if there are any.
pub(super) fn warning(origin: &PackageFolder<'_>) -> Option<String> {
    const NAMED: usize = 5;
    let folders = PROGRAM_FOLDERS.map(|(folder, _)| folder);
    // A folder that cannot be walked is reported by whoever reads it.
    let walk = |folder| files::walk(&origin.folder.join(folder)).unwrap_or_default();
    let mut meant = walk("data");
    meant.retain(|file| file.extension().is_some_and(|ending| ending == "in"));
    let programs = folders.into_iter().flat_map(walk);
    meant.extend(programs.filter(|file| origin.workspace.languages.detect(file).is_some()));
    meant.retain(|file| !is_allowed(file, origin.folder));
    let names = meant
        .iter()
        .take(NAMED)
        .map(|file| relative_name(file, origin.folder));
    let mut names: Vec<String> = names.collect();
    names.extend((meant.len() > NAMED).then(|| format!("and {} more", meant.len() - NAMED)));
    (!names.is_empty()).then(|| {
        format!(
            "these are ignored, since a name may hold only ASCII letters, digits, `_`, `.` and `-`, \
             and may not begin with `-`: {}",
            names.join(", ")
        )
    })
}
