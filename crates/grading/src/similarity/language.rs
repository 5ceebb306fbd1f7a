//! Which files can be compared, and with which.

use judge_analysis::Dialect;
use judge_analysis::similarity::SourceText;

use crate::report::SourceFile;

/// The languages whose programs are compared with one another. C counts as C++.
pub(super) const FAMILIES: [Dialect; 3] = [Dialect::Cpp, Dialect::Java, Dialect::Python];

/// `language` is the runner's name for that of a file whose ending does not tell.
fn dialect_of(name: &str, language: Option<&str>) -> Option<Dialect> {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    match ending.to_ascii_lowercase().as_str() {
        "c" if ending == "c" => Some(Dialect::C),
        "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" | "hxx" | "ipp" | "tpp" => {
            Some(Dialect::Cpp)
        }
        "java" => Some(Dialect::Java),
        "py" | "py3" | "pyw" | "ipynb" => Some(Dialect::Python),
        _ => Dialect::of(language?),
    }
}

/// The one of [`FAMILIES`] that a file belongs to.
pub(super) fn family_of(name: &str, language: Option<&str>) -> Option<Dialect> {
    dialect_of(name, language).map(|it| if it.is_native() { Dialect::Cpp } else { it })
}

/// The files of one family, as the analysis takes them.
pub(super) fn texts<'a>(
    files: &'a [SourceFile],
    family: Dialect,
    language: Option<&str>,
) -> Vec<SourceText<'a>> {
    let text = |file: &'a SourceFile| {
        let dialect = dialect_of(&file.name, language)?;
        let text = &file.text;
        (family_of(&file.name, language) == Some(family)).then_some(SourceText { dialect, text })
    };
    files.iter().filter_map(text).collect()
}
