//! Chooses programs whose agreement means something, because none is a copy of another.
//!
//! A program's *outline* is its tokens without comments, spacing, names or the text of strings. Two
//! are *copies* if most runs of a few tokens in their outlines are shared. Taking two independent
//! programs for copies only makes the choice move on, so the test leans that way.

use std::collections::HashSet;
use std::fs;

use judge_problem::files;
use judge_runner::Source;

use crate::{Engine, Result};

/// How many programs must agree on an input.
pub const AGREEING: usize = 3;
/// The length of a run, and the share of runs, in percent, from which two programs are copies.
const RUN: usize = 6;
const COPY_SHARE: usize = 80;
/// The words that an outline keeps.
const KEYWORDS: [&str; 9] = [
    "if", "else", "elif", "for", "while", "do", "switch", "return", "def",
];

impl Engine {
    /// The first `count` of `sources` that are right and are copies neither of each other nor of
    /// `apart_from`, or as many as there are. `is_right` is asked only of those that could be chosen.
    pub fn independent_programs<'a>(
        &self,
        sources: impl IntoIterator<Item = &'a Source>,
        apart_from: Option<&Source>,
        count: usize,
        mut is_right: impl FnMut(&Source) -> Result<bool>,
    ) -> Result<Vec<Source>> {
        let mut known: Vec<_> = apart_from.iter().map(|it| self.runs_of(it)).collect();
        let mut chosen = Vec::new();
        for source in sources {
            if chosen.len() == count {
                break;
            }
            let runs = self.runs_of(source);
            if known.iter().any(|other| are_copies(other, &runs)) {
                tracing::debug!(path = ?source.path, "a program has no say in answers: it is like another");
            } else if is_right(source)? {
                known.push(runs);
                chosen.push(source.clone());
            }
        }
        Ok(chosen)
    }

    /// A file that cannot be read is reported when it is built.
    fn runs_of(&self, source: &Source) -> HashSet<Vec<u8>> {
        let mut paths = vec![source.path.clone()];
        if source.path.is_dir() {
            paths = files::walk(&source.path).unwrap_or_default();
            paths.retain(|path| self.runner.languages().detect(path).is_some());
        }
        let texts = paths.iter().filter_map(|path| fs::read(path).ok());
        runs(
            &texts
                .map(|bytes| judge_runner::decode_source(&bytes).0)
                .collect::<String>(),
        )
    }
}

fn are_copies(one: &HashSet<Vec<u8>>, other: &HashSet<Vec<u8>>) -> bool {
    one.intersection(other).count() * 100 >= one.union(other).count() * COPY_SHARE
}

fn runs(text: &str) -> HashSet<Vec<u8>> {
    let outline = outline(text);
    outline
        .windows(RUN.min(outline.len()).max(1))
        .map(<[u8]>::to_vec)
        .collect()
}

/// A byte for each token. Every language's comments are dropped in all, which costs little.
fn outline(mut text: &str) -> Vec<u8> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let after = |end: &str| text[1..].split_once(end).map_or("", |(_, rest)| rest);
        text = if first == '#' || text.starts_with("//") {
            after("\n")
        } else if text.starts_with("/*") {
            after("*/")
        } else if first == '"' {
            tokens.push(b'"');
            after("\"")
        } else if is_word(first) {
            let (word, rest) = text.split_at(text.find(|it| !is_word(it)).unwrap_or(text.len()));
            let keyword = KEYWORDS.iter().position(|keyword| *keyword == word);
            let other = if first.is_ascii_digit() { b'0' } else { b'a' };
            tokens.push(keyword.map_or(other, |index| b'A' + index as u8));
            rest
        } else {
            tokens.extend(
                (first.is_ascii_punctuation() && !"{}".contains(first)).then_some(first as u8),
            );
            &text[first.len_utf8()..]
        };
    }
    tokens
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn new_names_comments_and_spacing_make_a_copy_and_another_method_does_not() {
        let one = "int main() { int a, b; scanf(\"%d %d\", &a, &b); if (a > b) printf(\"%d\\n\", a); else printf(\"%d\\n\", b); }";
        let copy = "#include <stdio.h>\n/* 내 코드 */ int main()\n{\n int x,y; // mine\n scanf(\"%d%d\",&x,&y);\n if(x>y) { printf(\"%i\\n\",x); } else printf(\"%i\\n\",y);\n}";
        let other = "int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a < b ? b : a); return 0; }";
        assert!(are_copies(&runs(one), &runs(copy)));
        assert!(!are_copies(&runs(one), &runs(other)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_a_copy_of_itself(text in "[a1é€ \n#/*\"{;]{0,30}") {
            prop_assert!(are_copies(&runs(&text), &runs(&text)));
        }
    }
}
