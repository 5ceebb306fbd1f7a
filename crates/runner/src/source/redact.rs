//! Keeps a driver's text out of what a student is shown.
//!
//! Compilers and runtimes quote the line that they point at, and a driver's lines may be the secret
//! tests. From a line of a message that points into a supplied file, until one that points into the
//! submission, quoted lines are dropped and the driver's own numbers and strings become `…`. What
//! is wrong and where stays. This guards against accidents only: a program runs beside its driver,
//! and one that sets out to can read it.

use std::collections::BTreeSet;

use super::FileNames;
use super::lex::TokenKind;
use super::tree::{Provenance, SourceTree};

/// The supplied code that must not be quoted. By default there is none.
#[derive(Clone, Debug, Default)]
pub(crate) struct SecretCode {
    file_names: Vec<String>,
    lines: BTreeSet<String>,
    /// The lines of all other files.
    open_lines: BTreeSet<String>,
    /// Whether it reads no input, so that any of its values may be a test's.
    holds_tests: bool,
    numbers: BTreeSet<String>,
    strings: BTreeSet<String>,
}

impl SecretCode {
    pub(super) fn of(tree: &SourceTree<'_>) -> Self {
        let (mut secret, mut reads_input) = (Self::default(), false);
        for (place, file) in tree.files.iter().filter(|(place, _)| tree.is_code(place)) {
            let text = String::from_utf8_lossy(&file.bytes);
            if file.provenance != Provenance::Supplied {
                secret.open_lines.extend(text.lines().map(squeeze));
                continue;
            }
            secret.file_names.push(file.name.clone());
            secret.lines.extend(text.lines().map(squeeze));
            reads_input |= tree.code(place).may_read_input();
            for token in tree.code(place).tokens() {
                if token.kind == TokenKind::Text && !token.text.is_empty() {
                    secret.strings.insert(token.text.to_owned());
                } else if token.text.starts_with(|c: char| c.is_ascii_digit()) {
                    secret.numbers.insert(token.text.to_owned());
                }
            }
        }
        secret.holds_tests = !reads_input;
        secret
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.file_names.is_empty()
    }

    /// `text` must have the user's own file names in it.
    pub(crate) fn redact(&self, text: String, names: &FileNames) -> String {
        if self.is_empty() {
            return text;
        }
        let (mut shown, mut is_secret) = (String::new(), false);
        for line in text.split_inclusive('\n') {
            let place = names.locate(line);
            if let Some((name, _)) = place
                .as_ref()
                .and_then(|place| place.rsplit_once(", line "))
            {
                is_secret = self.file_names.iter().any(|secret| secret == name);
            }
            // Rust suggests changes to a line without saying which file it is in.
            let is_numbered = line.trim_start().starts_with(|c: char| c.is_ascii_digit());
            let quoted = after_gutter(line).filter(|_| is_numbered);
            is_secret |= quoted.is_some_and(|text| !self.open_lines.contains(&squeeze(text)));
            let is_own = quoted.is_some() || self.open_lines.contains(&squeeze(line));
            if !is_secret && self.holds_tests && !is_own {
                // A framework names a test by its values before it says where the test is.
                shown += &self.mask(line);
            } else if !is_secret {
                shown += line;
            } else if let Some(label) = after_gutter(line) {
                // Rust explains an error beside the marks under the quoted line.
                let label = label.trim_start_matches(is_mark);
                if line.trim_start().starts_with('|') && label.split_whitespace().count() > 1 {
                    shown += &format!("  {}", self.mask(label));
                }
            } else if place.is_some() || !self.is_quotation(line) {
                shown += &self.mask(line);
            }
        }
        shown
    }

    fn is_quotation(&self, line: &str) -> bool {
        let squeezed = squeeze(line);
        let is_part =
            || squeezed.len() > 5 && self.lines.iter().any(|whole| whole.contains(&squeezed));
        !squeezed.is_empty()
            && (squeezed.chars().all(is_mark) || self.lines.contains(&squeezed) || is_part())
    }

    fn mask(&self, line: &str) -> String {
        let mut line = line.to_owned();
        // The name of a module or a file is what a student needs to hear.
        let names_file = ["import", "module", "No such file"]
            .iter()
            .any(|word| line.contains(word));
        for quote in ['"', '\''].into_iter().filter(|_| !names_file) {
            let is_secret = |part: &&str| {
                self.strings.contains(*part) && !self.file_names.iter().any(|it| it == part)
            };
            let parts = line
                .split(quote)
                .map(|part| Some(part).filter(is_secret).map_or(part, |_| "…"));
            line = Vec::from_iter(parts).join(&quote.to_string());
        }
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (mut masked, mut rest) = (String::new(), line.as_str());
        while let Some(start) = rest.find(is_word) {
            masked += &rest[..start];
            let (word, after) = rest[start..].split_at(
                rest[start..]
                    .find(|c| !is_word(c))
                    .unwrap_or(rest.len() - start),
            );
            let is_line_number = masked.ends_with(':') || masked.ends_with("line ");
            // A lone digit in a sentence counts arguments or the like.
            let is_in_code = word.len() > 1
                || masked
                    .trim_end()
                    .ends_with(['(', ',', '[', '{', '=', '<', '>', '-'])
                || after.trim_start().starts_with(['=', '!']);
            let is_secret = self.numbers.contains(word) && is_in_code && !is_line_number;
            masked += if is_secret { "…" } else { word };
            rest = after;
        }
        masked + rest
    }
}

fn squeeze(line: &str) -> String {
    line.split_whitespace().collect()
}

fn is_mark(c: char) -> bool {
    " ^~-|_/+".contains(c)
}

/// What follows the margin of a quoted line, as in `  12 | text`, or of a suggested change to one.
fn after_gutter(line: &str) -> Option<&str> {
    let unnumbered = line
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = unnumbered.len() < line.trim_start().len();
    let marks: &[char] = if is_numbered {
        &['|', '+', '-', '~']
    } else {
        &['|']
    };
    unnumbered.trim_start().strip_prefix(marks)
}
