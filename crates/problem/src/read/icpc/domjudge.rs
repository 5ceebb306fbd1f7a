//! The files that DOMjudge adds to a package.

use crate::config::Seconds;
use crate::diagnostic::Document;
use crate::error::Result;
use crate::read::package_folder::PackageFolder;

pub(super) const FILE: &str = "domjudge-problem.ini";
/// The file of an ICPC package that holds its time limit, in seconds.
pub const TIME_LIMIT_FILE: &str = ".timelimit";

pub(super) fn time_limit(origin: &PackageFolder<'_>) -> Result<Option<Seconds>> {
    let seconds = |document: &Document, value: &str| {
        let start = document.text.find(value).unwrap_or(0);
        let limit = value
            .parse()
            .map_err(|fault| document.mistake(start..start + value.len(), fault));
        Ok(Some(limit?))
    };
    if let Some(own) = read(origin, TIME_LIMIT_FILE)? {
        seconds(&own, unquoted(&own.text))
    } else if let Some(settings) = read(origin, FILE)?
        && let Some(value) = setting(&settings, "timelimit")
    {
        seconds(&settings, value)
    } else {
        Ok(None)
    }
}

/// A package with no output validator may name one that only its DOMjudge server holds.
pub(super) fn refuse_server_programs(origin: &PackageFolder<'_>) -> Result<()> {
    let Some(settings) = read(origin, FILE)? else {
        return Ok(());
    };
    // `compare` and `run` are the names of DOMjudge's defaults.
    for (key, usual) in [("special_compare", "compare"), ("special_run", "run")] {
        if let Some(name) = setting(&settings, key).filter(|name| !["", usual].contains(name)) {
            let feature = format!("the programs of a DOMjudge server (`{key}` is `{name}`)");
            return Err(origin.unsupported(feature));
        }
    }
    Ok(())
}

fn read(origin: &PackageFolder<'_>, file: &str) -> Result<Option<Document>> {
    let path = origin.folder.join(file);
    Ok(path.is_file().then(|| Document::read(&path)).transpose()?)
}

fn setting<'a>(settings: &'a Document, key: &str) -> Option<&'a str> {
    let mut pairs = settings
        .text
        .lines()
        .filter_map(|line| line.split_once('='));
    let (_, value) = pairs.find(|(name, _)| name.trim() == key)?;
    Some(unquoted(value))
}

fn unquoted(value: &str) -> &str {
    value.trim().trim_matches(['\'', '"'])
}
