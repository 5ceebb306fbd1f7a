//! Paths within the copy of a submission. They are worked out from their spelling alone.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

const MAX_NAME: usize = 230;

/// Resolves `.` and `..`, and replaces what a compiler or a terminal would stumble on.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = place.pop(),
            other => {
                let name = escape(other.as_os_str());
                // The end is kept, for the extension; the rest leaves room for a prefix.
                place.push(&name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME))..]);
            }
        }
    }
    place
}

/// Each awkward byte is spelled out. With one stand-in for all, two names in a legacy encoding would
/// become the same, and one file would replace the other.
fn escape(name: &OsStr) -> String {
    let mut escaped = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        for letter in chunk.valid().chars() {
            if letter.is_control() || letter == '\\' {
                escaped += &format!("_{:02x}", u32::from(letter));
            } else {
                escaped.push(letter);
            }
        }
        escaped.extend(chunk.invalid().iter().map(|byte| format!("_{byte:02x}")));
    }
    escaped
}

pub(super) fn folder(place: &Path) -> &Path {
    place.parent().unwrap_or(place)
}

pub(super) fn name(place: &Path) -> String {
    place
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub(super) fn stem(place: &Path) -> String {
    place
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The relative path from a folder to a place. It starts with a dot, so no compiler takes it for an
/// option.
pub(super) fn relative(from: &Path, to: &Path) -> String {
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    let ups = from.components().count() - shared;
    let mut path: PathBuf = std::iter::repeat_n("..", ups).collect();
    if ups == 0 {
        path.push(".");
    }
    path.extend(to.components().skip(shared));
    path.to_string_lossy().into_owned()
}
