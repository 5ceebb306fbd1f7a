//! The answers that the sources or the examples show to be possible, and that no case has given.

use std::collections::BTreeSet;

use memchr::memmem::Finder;

/// With more different words than this, the answers are strings and not a choice among a few words.
/// That an example's string never came then means nothing.
const FEW_WORDS: usize = 12;
const LONGEST_LINE: usize = 40;
const MOST_FROM_EXAMPLES: usize = 16;

/// Watches outputs for some texts. It costs nothing once all have come.
#[derive(Clone, Debug, Default)]
pub struct UnseenAnswers {
    /// Each text, and whether it is a word that only an example has.
    waiting: Vec<(Finder<'static>, bool)>,
    words: BTreeSet<Vec<u8>>,
}

impl UnseenAnswers {
    /// Waits for each of `printable`, and for each line of the examples' answers that is `-1` or has
    /// words and no digit.
    pub fn new<'a>(printable: &[Vec<u8>], examples: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let lines = examples
            .into_iter()
            .flat_map(|it| it.split(|&byte| byte == b'\n'));
        let is_verdict = |line: &&[u8]| {
            let has_words =
                line.iter().any(u8::is_ascii_alphabetic) && !line.iter().any(u8::is_ascii_digit);
            *line == b"-1" || (has_words && line.len() <= LONGEST_LINE)
        };
        let shown: BTreeSet<_> = lines.map(<[u8]>::trim_ascii).filter(is_verdict).collect();
        let shown = shown
            .into_iter()
            .take(MOST_FROM_EXAMPLES)
            .map(|line| (line, line != b"-1"));
        let mut unseen = Self::default();
        for (text, is_word) in printable.iter().map(|it| (&it[..], false)).chain(shown) {
            if !unseen.texts().any(|known| known == text) {
                unseen
                    .waiting
                    .push((Finder::new(text).into_owned(), is_word));
            }
        }
        unseen
    }

    /// Notes what a program printed.
    pub fn add(&mut self, output: &[u8]) {
        self.waiting.retain(|(finder, _)| !holds(output, finder));
        if self.waiting.iter().any(|(_, is_word)| *is_word) {
            let words = output.split(u8::is_ascii_whitespace);
            for word in words.filter(|it| it.iter().any(u8::is_ascii_alphabetic)) {
                if self.words.len() <= FEW_WORDS && !self.words.contains(word) {
                    self.words
                        .insert(word[..word.len().min(LONGEST_LINE)].to_vec());
                }
            }
            if self.words.len() > FEW_WORDS {
                self.waiting.retain(|(_, is_word)| !is_word);
            }
        }
    }

    /// Keeps what `other` has not seen either.
    pub fn merge(&mut self, other: &Self) {
        self.waiting
            .retain(|(finder, _)| other.texts().any(|text| text == finder.needle()));
    }

    /// The answers that have not come.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.waiting.iter().map(|(finder, _)| finder.needle())
    }
}

/// Whether the text is in the output, and is not only part of a longer word or number there.
fn holds(output: &[u8], finder: &Finder<'_>) -> bool {
    let text = finder.needle();
    let joins = |outer: Option<&u8>, inner: Option<&u8>| {
        outer.zip(inner).is_some_and(|(outer, inner)| {
            (outer.is_ascii_alphabetic() && inner.is_ascii_alphabetic())
                || (outer.is_ascii_digit() && inner.is_ascii_digit())
        })
    };
    finder.find_iter(output).any(|at| {
        !joins(output[..at].last(), text.first())
            && !joins(output.get(at + text.len()), text.last())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(unseen: &UnseenAnswers) -> String {
        String::from_utf8(unseen.texts().collect::<Vec<_>>().join(&b' ')).unwrap()
    }

    #[test]
    fn an_answer_comes_only_as_a_whole_word() {
        let mut unseen =
            UnseenAnswers::new(&[b"NO".into(), b"Case #".into()], [&b"-1\r\nYES\n42\n"[..]]);
        let mut other = unseen.clone();
        unseen.add(b"Case #1: NOT -12\n");
        assert_eq!(left(&unseen), "NO -1 YES");
        other.add(b"3 -1\n");
        unseen.merge(&other);
        assert_eq!(left(&unseen), "NO YES");
    }

    #[test]
    fn an_example_s_string_is_not_missed_among_many() {
        let mut unseen = UnseenAnswers::new(&[b"NONE".into()], [&b"abcba\n"[..]]);
        (b'a'..=b'z').for_each(|letter| unseen.add(&[letter]));
        assert_eq!(left(&unseen), "NONE");
    }
}
