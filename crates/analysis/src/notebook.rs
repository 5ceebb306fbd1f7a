//! A Jupyter notebook as the Python source of its code cells.
//!
//! What only IPython understands is taken out: `%magics`, `!shell` lines, `help?` and cells in other
//! languages. Each line of a cell stays one line, so that an error can be traced back to it.

use serde::{Deserialize, Serialize};

/// Cell magics whose bodies are run as ordinary Python.
const PYTHON_CELLS: &[&str] = &["time", "capture", "prun"];

/// The code of a notebook.
#[derive(Clone, Debug)]
pub struct Notebook {
    /// Its code cells, one after another.
    pub source: String,
    /// Where each of them starts there.
    pub cells: Cells,
}

/// For each code cell, its first line in the source and its position among all cells, both from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells(pub Vec<(usize, usize)>);

impl Cells {
    /// A line of the source as the notebook shows it: "cell 3, line 2".
    pub fn place(&self, line: usize) -> Option<String> {
        let after = self.0.partition_point(|(first, _)| *first <= line);
        let (first, number) = self.0[..after].last()?;
        Some(format!("cell {number}, line {}", line - first + 1))
    }
}

#[derive(Deserialize)]
struct Saved {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<Text>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

impl Notebook {
    /// Reads the JSON of a notebook. An error is the end of a sentence that starts with its name.
    pub fn parse(json: &str) -> Result<Self, String> {
        let saved: Saved = serde_json::from_str(json)
            .map_err(|error| format!("is not a Jupyter notebook of version 4: {error}"))?;
        let pointers = ["/kernelspec/language", "/language_info/name"];
        let language = pointers
            .iter()
            .find_map(|it| saved.metadata.pointer(it)?.as_str());
        if let Some(language) = language.filter(|it| !it.to_lowercase().contains("python")) {
            return Err(format!(
                "is a notebook in {language}, and only Python ones are run"
            ));
        }
        let (mut lines, mut cells) = (Vec::new(), Vec::new());
        for (number, cell) in (1..).zip(saved.cells) {
            let text = match cell.source.filter(|_| cell.cell_type == "code") {
                Some(Text::Whole(text)) => text,
                Some(Text::Lines(lines)) => lines.concat(),
                None => continue,
            };
            cells.push((lines.len() + 1, number));
            lines.extend(python_lines(
                &text.replace("\r\n", "\n").replace('\r', "\n"),
            ));
            // A cell may end in a backslash.
            lines.push(String::new());
        }
        Ok(Self {
            source: lines.join("\n"),
            cells: Cells(cells),
        })
    }
}

fn python_lines(cell: &str) -> Vec<String> {
    let first = cell.lines().find(|line| !line.trim().is_empty());
    let first = first.unwrap_or_default();
    if let Some(magic) = first.trim_start().strip_prefix("%%")
        && !PYTHON_CELLS.contains(&magic.split(' ').next().unwrap_or_default())
    {
        return Vec::new();
    }
    // IPython takes the first line's indentation off the whole cell.
    let margin = &first[..first.len() - first.trim_start().len()];
    let mut open = Unfinished::default();
    let mut is_skipping = false;
    let convert = |line: &str| {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let replacement = match is_skipping {
            true => Some(String::new()),
            false => without_magic(line).filter(|_| open == Unfinished::default()),
        };
        is_skipping = replacement.is_some() && line.ends_with('\\');
        let line = replacement.unwrap_or_else(|| line.to_owned());
        open.read(&line);
        line
    };
    cell.lines().map(convert).collect()
}

/// The Python that stands in for the first line of a statement, if it is none itself.
fn without_magic(line: &str) -> Option<String> {
    let code = line.trim_start();
    let indent = &line[..line.len() - code.len()];
    let is_name = |text: &str| {
        text.chars()
            .all(|c| c.is_alphanumeric() || "_.,* ".contains(c))
    };
    let untimed = |code: &str, otherwise: &str| match code.strip_prefix("%time ") {
        Some(statement) => statement.trim_start().to_owned(),
        None => otherwise.to_owned(),
    };
    let asked = code.trim_end().strip_suffix('?');
    if code.starts_with(['%', '!', '?'])
        || asked.is_some_and(|it| is_name(it.trim_end_matches('?')))
    {
        return Some(format!("{indent}{}", untimed(code, "pass")));
    }
    let (target, value) = code.split_once('=')?;
    let value = value.trim_start();
    (is_name(target) && value.starts_with(['%', '!']))
        .then(|| format!("{indent}{target}= {}", untimed(value, "[]")))
}

/// What the lines so far have left open. A line that continues a statement may start with `%`.
#[derive(Default, PartialEq)]
struct Unfinished {
    brackets: usize,
    quote: Option<&'static str>,
    is_joined: bool,
}

impl Unfinished {
    fn read(&mut self, line: &str) {
        let mut rest = line;
        self.is_joined = false;
        while let Some(letter) = rest.chars().next() {
            let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
            let mut length = letter.len_utf8();
            match (self.quote, letter) {
                (_, '\\') => {
                    self.is_joined = rest.len() == 1;
                    length += rest[1..].chars().next().map_or(0, char::len_utf8);
                }
                (Some(quote), _) if rest.starts_with(quote) => {
                    (self.quote, length) = (None, quote.len())
                }
                (Some(_), _) => {}
                (None, '#') => break,
                (None, '(' | '[' | '{') => self.brackets += 1,
                (None, ')' | ']' | '}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {
                    self.quote = quotes.find(|quote| rest.starts_with(quote));
                    length = self.quote.map_or(length, str::len);
                }
            }
            rest = &rest[length..];
        }
        self.quote = self
            .quote
            .filter(|quote| quote.len() == 3 || self.is_joined);
    }
}
