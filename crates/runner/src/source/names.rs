//! Puts the user's own file names back into what compilers and programs print.

use std::path::Path;

use judge_analysis::notebook::Cells;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FileNames {
    /// The name of each file in the copy, and the name that its author gave it.
    pub(super) files: Vec<(String, String)>,
    /// The notebooks among them, whose lines are counted by cell.
    #[serde(default)]
    pub(super) notebooks: Vec<(String, Cells)>,
}

impl FileNames {
    /// Drops the paths of `folders`, where the copy is or was, and undoes renamings.
    pub(crate) fn restore(&self, text: &str, folders: &[&Path]) -> String {
        let mut text = text.to_owned();
        for folder in folders {
            let prefix = format!("{}/", folder.display());
            text = text
                .replace(&format!("file://{prefix}"), "")
                .replace(&prefix, "");
        }
        for (copy, given) in &self.files {
            text = replace_whole(&text, &format!("./{copy}"), copy);
            if copy != given {
                text = replace_whole(&text, copy, given);
            }
        }
        for (name, cells) in &self.notebooks {
            for opening in [format!("{name}\", "), format!("{name}, ")] {
                text = with_cells(&text, &opening, cells);
            }
        }
        text
    }

    /// The file and line that one line of a restored message points at, as in "a.py, line 3".
    pub(crate) fn locate(&self, line: &str) -> Option<String> {
        self.files.iter().find_map(|(_, name)| {
            let at = whole_matches(line, name).next()?;
            // The user's paths are relative by now, so an absolute one is a library's file of the
            // same name.
            let folder = line[..at].rsplit([' ', '\t', '"', '(']).next()?;
            let after = Some(&line[at + name.len()..]).filter(|_| !folder.starts_with('/'))?;
            if let Some(place) = after.strip_prefix("\", cell ") {
                let place = Vec::from_iter(place.trim_end().split(", ").take(2));
                return Some(format!("{name}, cell {}", place.join(", ")));
            }
            let number = [":", "\", line ", " line ", ", line "]
                .iter()
                .find_map(|joint| after.strip_prefix(joint))?;
            let digits = number.bytes().take_while(u8::is_ascii_digit).count();
            (digits > 0).then(|| format!("{name}, line {}", &number[..digits]))
        })
    }
}

/// Turns each `line N` after `opening` into a cell and a line of it.
fn with_cells(text: &str, opening: &str, cells: &Cells) -> String {
    let marker = format!("{opening}line ");
    let mut parts = text.split(&marker);
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (number, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        match number.parse().ok().and_then(|line| cells.place(line)) {
            Some(place) => result.extend([opening, &place, rest]),
            None => result.extend([&marker, part]),
        }
    }
    result
}

/// Where `name` stands in `text`, other than as the end of a longer name.
fn whole_matches<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let continues = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let found = text.match_indices(name).map(|(at, _)| at);
    found.filter(move |&at| !text[..at].ends_with(continues))
}

fn replace_whole(text: &str, name: &str, by: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for at in whole_matches(text, name) {
        result.extend([&text[done..at], by]);
        done = at + name.len();
    }
    result + &text[done..]
}
