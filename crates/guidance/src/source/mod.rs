//! What the text of a program tells, in any language. All of it is guessed from tokens.

mod constants;
mod fold;
mod printable;
mod used;

pub use constants::Constants;
pub use printable::printable_answers;
pub use used::used_code;

/// A piece of source code that is no comment.
#[derive(Clone, Debug)]
pub struct Token {
    /// A word, a number up to any point or sign, a mark, or what stands between a string's quotes.
    pub text: String,
    /// Whether it is a string or a character, whose escapes are as they were written.
    pub is_quoted: bool,
    /// Whether it is the first of its line.
    pub starts_line: bool,
    /// Whether anything, such as white space, stands before it on its line.
    pub is_indented: bool,
}

impl Token {
    /// Its text, or nothing if it is a string.
    fn code(&self) -> &str {
        if self.is_quoted { "" } else { &self.text }
    }

    fn is_word(&self) -> bool {
        self.code()
            .starts_with(|it: char| it.is_alphanumeric() || it == '_')
    }

    /// The bytes of a string, with the common escapes undone.
    fn unescaped(&self) -> Vec<u8> {
        let (mut bytes, mut plain) = (self.text.bytes(), Vec::new());
        while let Some(byte) = bytes.next() {
            plain.push(match byte {
                b'\\' => match bytes.next() {
                    Some(b'n' | b'r') => b'\n',
                    Some(b't') => b'\t',
                    other => other.unwrap_or(byte),
                },
                _ => byte,
            });
        }
        plain
    }
}

/// The code of the token at `at`; nothing for a string, or past either end.
fn code_at(tokens: &[Token], at: usize) -> &str {
    tokens.get(at).map_or("", Token::code)
}

/// Tokens for tests, split as the runner splits them. Strings are in double quotes.
#[cfg(test)]
pub(crate) fn tokens(source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for line in source.lines() {
        let (mut rest, first) = (line.trim(), tokens.len());
        while let Some(letter) = rest.chars().next() {
            let is_word = |it: char| it.is_alphanumeric() || "_'".contains(it);
            let (text, after) = match letter {
                '"' => rest[1..].split_once('"').unwrap_or((&rest[1..], "")),
                _ if is_word(letter) => {
                    rest.split_at(rest.find(|it| !is_word(it)).unwrap_or(rest.len()))
                }
                _ => rest.split_at(letter.len_utf8()),
            };
            tokens.push(Token {
                text: text.into(),
                is_quoted: letter == '"',
                starts_line: tokens.len() == first,
                is_indented: tokens.len() > first || line.starts_with(' '),
            });
            rest = after.trim_start();
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn any_tokens_can_be_read() {
        let pieces: Vec<_> = "( ) ( [ ] { } < < * * / % + - - ~ ^ . , ; ? : = # define ifdef endif def N N pow shl print cout return if else \
            0 1 63 127 1e 1e38 9e99 0x 0xfL 170141183460469231731687303715884105727 é \"\\\\\" \"no\" \n"
            .split(' ')
            .collect();
        let cases = std::env::var("JUDGE_FUZZ_SOURCES").map_or(3000, |it| it.parse().unwrap());
        let mut random = crate::Random::seed_from_u64(1);
        for _ in 0..cases {
            let length = random.random_range(0..24);
            let source: Vec<_> = (0..length)
                .map(|_| *pieces.choose(&mut random).unwrap())
                .collect();
            let tokens = tokens(&source.join(" "));
            assert!(
                Constants::of(std::slice::from_ref(&tokens)).numbers().len() <= 3 * tokens.len()
            );
            assert!(
                printable_answers(&tokens, true)
                    .iter()
                    .all(|it| !it.is_empty())
            );
            let count = tokens.len();
            assert!(used_code(tokens, false).len() <= count);
        }
        let deep = tokens(&"(-".repeat(50_000));
        assert!(Constants::of(&[deep]).numbers().is_empty());
    }
}
