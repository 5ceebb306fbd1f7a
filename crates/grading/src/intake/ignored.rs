//! The files that systems, tools and editors leave behind, which are nobody's work.

use judge_problem::files::is_backup;

use super::site::SiteName;

/// Whether a file or folder of this name is left out of a student's hand-in.
pub(super) fn is_ignored(name: &str) -> bool {
    is_system_file(name) || is_backup(name)
}

/// Whether an operating system or a tool made it, so that it stands for no student either.
pub(super) fn is_system_file(name: &str) -> bool {
    const NAMES: [&str; 7] = [
        "__macosx",
        "__pycache__",
        "node_modules",
        "site-packages",
        "thumbs.db",
        "desktop.ini",
        "icon\r",
    ];
    const STARTS: [&str; 2] = ["~$", "tempcoderunnerfile."];
    const ENDINGS: [&str; 2] = [".dsym", ":zone.identifier"];
    let lower = name.to_ascii_lowercase();
    is_hidden(name)
        || NAMES.contains(&lower.as_str())
        || STARTS.iter().any(|start| lower.starts_with(start))
        || ENDINGS.iter().any(|ending| lower.ends_with(ending))
        || (name.starts_with('#') && name.ends_with('#'))
}

/// Moodle's names start with a dot for a person who has one name, and Blackboard's for an
/// assignment on `.NET`.
fn is_hidden(name: &str) -> bool {
    let Some(rest) = name.strip_prefix('.') else {
        return false;
    };
    let is_the_sites = matches!(
        SiteName::parse(name),
        Some(SiteName::Moodle { .. } | SiteName::Blackboard { .. })
    );
    !is_the_sites || rest.starts_with(['_', '~', '#']) || is_backup(name)
}
