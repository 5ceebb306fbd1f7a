//! Finding a problem's own statement.

use std::path::{Path, PathBuf};

use super::unpack::Archive;
use crate::files;
use crate::problem::Problem;

/// Where statements are kept: by us, by ICPC packages of 2025-09 and before, and by Polygon, which
/// has a folder for each language.
const FOLDERS: [&str; 3] = ["", "statement", "problem_statement"];
const LANGUAGE_FOLDERS: [&str; 2] = ["statements", "statements/.html"];
const STEMS: [&str; 3] = ["statement", "problem", "task"];
/// The endings that can be read, the most exact first.
const ENDINGS: [&str; 5] = ["md", "tex", "html", "htm", "txt"];

impl Problem {
    /// Its statement, in English if it has several, unless it has none that is text.
    pub fn statement(&self) -> Option<PathBuf> {
        if let Some((file, _)) = self
            .archive
            .as_ref()
            .filter(|it| Archive::stem(&it.0).is_none())
        {
            return Some(file.clone());
        }
        find(self.folder.as_ref()?)
    }
}

fn find(problem: &Path) -> Option<PathBuf> {
    let list = |folder: PathBuf| files::list(&folder).unwrap_or_default();
    let plain = FOLDERS.iter().map(|it| (problem.join(it), None));
    let languages = LANGUAGE_FOLDERS
        .iter()
        .flat_map(|it| list(problem.join(it)));
    let languages = languages.map(|it| {
        (
            it.clone(),
            it.file_name().map(|it| it.to_string_lossy().into_owned()),
        )
    });
    let files = plain.chain(languages).flat_map(|(folder, language)| {
        let ranked = move |file: PathBuf| Some((rank(&file, language.as_deref())?, file));
        list(folder).into_iter().filter_map(ranked)
    });
    files.min_by_key(|it| it.0).map(|it| it.1)
}

/// The lower the better, if the file is a statement. `language` is that of its folder.
fn rank(file: &Path, language: Option<&str>) -> Option<(bool, usize, usize)> {
    let name = file.file_name()?.to_str()?.to_lowercase();
    let (stem, language, ending) = match name.split('.').collect::<Vec<_>>()[..] {
        [stem, ending] => (stem, language, ending),
        [stem, language, ending] => (stem, Some(language), ending),
        _ => return None,
    };
    let is_foreign =
        language.is_some_and(|it| !matches!(it.split('-').next(), Some("en" | "english")));
    let stem = STEMS.iter().position(|it| *it == stem)?;
    let ending = ENDINGS.iter().position(|it| *it == ending)?;
    file.is_file().then_some((is_foreign, stem, ending))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_english_statement_is_found_in_each_kind_of_problem() {
        let cases: [(&[&str], Option<&str>); 6] = [
            (
                &["problem.toml", "Statement.md", "task.txt"],
                Some("Statement.md"),
            ),
            (
                &["statement/problem.de.md", "statement/problem.en.tex"],
                Some("statement/problem.en.tex"),
            ),
            (
                &[
                    "problem_statement/problem.sv.tex",
                    "problem_statement/problem.tex",
                ],
                Some("problem_statement/problem.tex"),
            ),
            (
                &[
                    "statements/chinese/problem.tex",
                    "statements/.html/english/problem.html",
                ],
                Some("statements/.html/english/problem.html"),
            ),
            (
                &["statements/korean/problem.tex"],
                Some("statements/korean/problem.tex"),
            ),
            (&["problem.yaml", "statement/problem.en.pdf"], None),
        ];
        for (names, expected) in cases {
            let folder = tempfile::tempdir().unwrap();
            for path in names.iter().map(|it| folder.path().join(it)) {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, "").unwrap();
            }
            assert_eq!(
                find(folder.path()),
                expected.map(|it| folder.path().join(it))
            );
        }
    }
}
