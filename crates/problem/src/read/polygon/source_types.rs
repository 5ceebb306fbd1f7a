//! The `type` of a source, such as `cpp.gcc14-64-msys2-g++23`: its language and its standard.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_runner::Languages;

use super::descriptor::Element;
use crate::package::SourceType;
use crate::submission::PYTHON_2;

const SOURCES: [&str; 6] = [
    "files/executables/executable/source",
    "assets/checker/source",
    "assets/interactor/source",
    "assets/validator/source",
    "assets/validators/validator/source",
    "assets/solutions/solution/source",
];

/// The language that a type names, if it is one of ours.
fn named_by(kind: &str) -> Option<&'static str> {
    let family = kind
        .split(|letter: char| !letter.is_ascii_alphabetic())
        .next()?;
    match kind {
        "python.2" => Some(PYTHON_2),
        _ if kind.starts_with("python.pypy2") => Some(PYTHON_2),
        _ => ["c", "cpp", "java", "kotlin", "python", "rust", "go"]
            .into_iter()
            .find(|name| *name == family),
    }
}

fn standard(kind: &str) -> Option<String> {
    let (_, year) = kind.strip_prefix("cpp.")?.rsplit_once("++")?;
    let year = year.get(..2)?;
    let is_standard = ["98", "03", "11", "14", "17", "20", "23", "26"].contains(&year);
    is_standard.then(|| format!("gnu++{year}"))
}

/// The language of a source, where its ending does not tell.
pub(super) fn language(source: Element<'_>, languages: &Languages) -> Option<&'static str> {
    let by_ending = languages.detect(&source.file().ok()?).map(|it| it.name());
    // `judge.toml` may have given the usual ending to another tool for the same language.
    let is_usual = |name| match name {
        "c" | "cpp" => by_ending.is_some_and(|it| it == name || !["c", "cpp"].contains(&it)),
        _ => name != PYTHON_2 && by_ending.is_some(),
    };
    named_by(source.attribute("type")?).filter(|name| !is_usual(name))
}

/// As [`language`], for a solution. Its time counts, so PyPy is not the same as Python.
pub(super) fn language_of_solution(
    source: Element<'_>,
    languages: &Languages,
) -> Option<&'static str> {
    match source.attribute("type")?.starts_with("python.pypy3") {
        true => Some("pypy"),
        false => language(source, languages),
    }
}

/// What the types add to the endings, by the whole path of each source.
pub(super) fn all(root: Element<'_>, languages: &Languages) -> BTreeMap<PathBuf, SourceType> {
    let typed = |source: Element<'_>| {
        let kind = SourceType {
            language: language(source, languages),
            standard: standard(source.attribute("type")?),
        };
        Some((source.file().ok()?.canonicalize().ok()?, kind))
    };
    let sources = SOURCES.into_iter().flat_map(|path| root.all(path));
    sources.filter_map(typed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_names_a_language_and_perhaps_a_standard() {
        for (kind, language, year) in [
            ("cpp.gcc14-64-msys2-g++23", Some("cpp"), Some("gnu++23")),
            ("cpp.g++11", Some("cpp"), Some("gnu++11")),
            ("cpp.g++", Some("cpp"), None),
            ("cpp.ms2017", Some("cpp"), None),
            ("c.gcc", Some("c"), None),
            ("csharp.mono", None, None),
            ("java21", Some("java"), None),
            ("python.pypy2", Some(PYTHON_2), None),
            ("python.3", Some("python"), None),
        ] {
            assert_eq!(
                (named_by(kind), standard(kind).as_deref()),
                (language, year)
            );
        }
    }
}
