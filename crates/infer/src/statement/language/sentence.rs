//! Sentences, and matching patterns of words in them.

use std::ops::Range;

use super::token::{Class, Token, tokens};
use crate::statement::text::SectionKind;

/// A sentence is ended after this many tokens, so that no grammar takes long over one.
const MAX_TOKENS: usize = 250;

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub role: SectionKind,
    /// As it is quoted to the user.
    pub text: String,
    pub tokens: Vec<Token>,
}

pub(crate) fn sentences(paragraph: &str, role: SectionKind) -> Vec<Sentence> {
    let all = tokens(paragraph);
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, token) in all.iter().enumerate() {
        let next = all.get(at + 1);
        let goes_on = next.is_some_and(|next| {
            let is_foreign = next.text.is_empty();
            !is_foreign
                && (!next.follows_space
                    || next.class == Class::Word && next.text.starts_with(char::is_lowercase))
        });
        // A point after a space is a letter of an alphabet: "consists of . and #".
        let is_stop = token.key == "。"
            || (token.key == "."
                && !goes_on
                && (!token.follows_space || next.is_none() || all.key(at.wrapping_sub(1)) == ")"));
        if is_stop || next.is_none() || at - start >= MAX_TOKENS {
            let text = paragraph[all[start].span.start..token.span.end].replace('$', "");
            let end = at + usize::from(!is_stop);
            if start < end {
                sentences.push(Sentence {
                    role,
                    text: text.split_whitespace().collect::<Vec<_>>().join(" "),
                    tokens: all[start..end].to_vec(),
                });
            }
            start = at + 1;
        }
    }
    sentences
}

/// Patterns over tokens.
///
/// A pattern is phrases between `|`. A phrase is words between spaces. A word may have spellings
/// between `/`, may end in `*` to stand for any ending, and is optional if it ends in `?`.
pub(crate) trait Words {
    /// The key of a token, or nothing past either end.
    fn key(&self, at: usize) -> &str;

    fn class(&self, at: usize) -> Option<Class>;

    /// Where the first phrase that matches at `at` ends.
    fn after(&self, at: usize, pattern: &str) -> Option<usize>;

    fn is(&self, at: usize, pattern: &str) -> bool {
        self.after(at, pattern).is_some()
    }

    /// Whether the word before `at` is one of the pattern's.
    fn follows(&self, at: usize, pattern: &str) -> bool {
        at > 0 && self.is(at - 1, pattern)
    }

    /// The first place after as many matches as there are at `at`.
    fn skip(&self, mut at: usize, pattern: &str) -> usize {
        while let Some(end) = self.after(at, pattern).filter(|&end| end > at) {
            at = end;
        }
        at
    }

    fn find(&self, mut within: Range<usize>, pattern: &str) -> Option<usize> {
        within.find(|&at| self.is(at, pattern))
    }

    fn has(&self, pattern: &str) -> bool;

    /// Where the brackets that open at `at` end, if they are closed.
    fn after_brackets(&self, at: usize) -> Option<usize>;

    /// The value of "one" to "twelve".
    fn number_word(&self, at: usize) -> Option<i128> {
        let words = "zero one two three four five six seven eight nine ten eleven twelve";
        words
            .split(' ')
            .position(|it| it == self.key(at))
            .map(|it| it as i128)
    }
}

impl Words for [Token] {
    fn key(&self, at: usize) -> &str {
        self.get(at).map_or("", |it| &it.key)
    }

    fn class(&self, at: usize) -> Option<Class> {
        self.get(at).map(|it| it.class)
    }

    fn after(&self, at: usize, pattern: &str) -> Option<usize> {
        let first = self.key(at).chars().next()?;
        if !pattern.contains(first) {
            return None;
        }
        pattern.split('|').find_map(|phrase| {
            phrase.split(' ').try_fold(at, |at, word| {
                let optional = word.strip_suffix('?').filter(|it| !it.is_empty());
                let key = self.key(at);
                let is_met = optional.unwrap_or(word).split('/').any(|spelling| {
                    match spelling.strip_suffix('*') {
                        Some(stem) if !stem.is_empty() => key.starts_with(stem),
                        _ => key == spelling,
                    }
                });
                (is_met || optional.is_some()).then_some(at + usize::from(is_met))
            })
        })
    }

    fn has(&self, pattern: &str) -> bool {
        self.find(0..self.len(), pattern).is_some()
    }

    fn after_brackets(&self, at: usize) -> Option<usize> {
        if self.key(at) != "(" {
            return None;
        }
        let mut depth = 0;
        let length = self[at..].iter().position(|token| {
            depth += i32::from(token.key == "(") - i32::from(token.key == ")");
            depth == 0
        })?;
        Some(at + length + 1)
    }
}
