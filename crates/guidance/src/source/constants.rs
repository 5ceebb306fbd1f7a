//! The numbers and strings of the sources, as values to try.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::fold::ConstantFolder;
use super::{Token, code_at};

/// How many of each kind are taken from one source. A table of primes would crowd out the rest.
const MOST_PER_SOURCE: usize = 400;
const LONGEST_TEXT: usize = 80;
/// A name that gets a smaller value than this is more likely a variable than a constant.
const LEAST_NAMED: u128 = 16;

/// The constants of some programs, each once, in the order of the text.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    numbers: Vec<i128>,
    decimals: Vec<f64>,
    texts: Vec<Vec<u8>>,
}

impl Constants {
    /// Reads the tokens of each source.
    pub fn of(sources: &[Vec<Token>]) -> Self {
        let (mut numbers, mut texts) = (IndexSet::new(), IndexSet::new());
        let mut decimals = Vec::new();
        for tokens in sources {
            let folder = fold_all(tokens);
            numbers.extend(
                IndexSet::<i128>::from_iter(folder.integers)
                    .into_iter()
                    .take(MOST_PER_SOURCE),
            );
            decimals.extend(folder.decimals.into_iter().take(MOST_PER_SOURCE));
            texts.extend(texts_of(tokens).into_iter().take(MOST_PER_SOURCE));
        }
        // A number may be compared as it was read: `if token == "1000"`.
        numbers.extend(
            texts
                .iter()
                .filter_map(|text| str::from_utf8(text).ok()?.parse::<i128>().ok()),
        );
        Self {
            numbers: numbers.into_iter().collect(),
            decimals,
            texts: texts.into_iter().collect(),
        }
    }

    /// The integers, with the value of each constant expression and of its parts.
    pub fn numbers(&self) -> &[i128] {
        &self.numbers
    }

    /// The numbers that have a fraction, without their signs.
    pub fn decimals(&self) -> &[f64] {
        &self.decimals
    }

    /// The strings and characters, and the words of those that have several.
    pub fn texts(&self) -> &[Vec<u8>] {
        &self.texts
    }
}

fn fold_all(tokens: &[Token]) -> ConstantFolder<'_> {
    let mut folder = ConstantFolder {
        tokens,
        names: HashMap::new(),
        integers: Vec::new(),
        decimals: Vec::new(),
    };
    let (mut at, mut is_in_memset) = (0, false);
    while at < tokens.len() {
        let before = |back: usize| code_at(tokens, at.wrapping_sub(back));
        let follows_operand = at > 0
            && (tokens[at - 1].is_word() && before(1) != "return"
                || matches!(before(1), ")" | "]"));
        let is_defined = before(2) == "define";
        is_in_memset = before(0) == "memset" || (is_in_memset && before(0) != ";");
        let is_subtraction = before(0) == "-" && follows_operand && !is_defined;
        let Some((value, end)) = (!is_subtraction).then(|| folder.fold(at)).flatten() else {
            at += 1;
            continue;
        };
        if value.unsigned_abs() >= LEAST_NAMED {
            if is_defined {
                folder.names.insert(before(1), value);
            } else if before(1) == "=" && at >= 2 && tokens[at - 2].is_word() {
                folder.names.insert(before(2), value);
            }
        }
        // An array that is filled with the byte 0x3f holds 0x3f3f3f3f.
        if is_in_memset && (1..128).contains(&value) && code_at(tokens, end) == "," {
            folder
                .integers
                .extend([value * 0x0101_0101, value * 0x0101_0101_0101_0101]);
        }
        at = end;
    }
    folder
}

fn texts_of(tokens: &[Token]) -> IndexSet<Vec<u8>> {
    let mut texts = IndexSet::new();
    for (at, token) in tokens.iter().enumerate().filter(|(_, it)| it.is_quoted) {
        if matches!(code_at(tokens, at.wrapping_sub(1)), "include" | "import") {
            continue;
        }
        let text = token.unescaped();
        let is_placeholder = |part: &[u8]| part.len() > 1 && part[0] == b'%';
        let words = text.split(|byte| byte.is_ascii_whitespace() || *byte == b',');
        let parts = text.split(|&byte| byte == b'\n').chain(words);
        texts.extend(
            parts
                .filter(|part| (1..=LONGEST_TEXT).contains(&part.len()) && !is_placeholder(part))
                .map(<[u8]>::to_vec),
        );
    }
    texts
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    #[test]
    fn constants_are_folded_as_each_language_writes_them() {
        for (source, value) in [
            ("const int M = 1e9+7;", 1_000_000_007),
            ("M = 10**9 + 7", 1_000_000_007),
            ("x == (int)(2.5e3) + 1", 2501),
            ("a[(1<<20) - 1]", (1 << 20) - 1),
            ("1LL << 40", 1 << 40),
            ("1 shl 17", 1 << 17),
            ("0x3f3f3f3fLL", 0x3f3f_3f3f),
            ("memset(d, 0x3f, sizeof d);", 0x3f3f_3f3f),
            ("998_244_353i64", 998_244_353),
            ("1'000'003", 1_000_003),
            ("best = -987654;", -987_654),
            ("#define N 1000\nint a[2 * N + 5];", 2005),
            ("LIMIT = 500\nif n > LIMIT * LIMIT:", 250_000),
            ("Integer.MAX_VALUE / 2", (1 << 30) - 1),
            ("Math.pow(3, 4)", 81),
            ("for i in 0..77", 77),
            ("1e23", 10i128.pow(23)),
            ("s == \"4040\"", 4040),
        ] {
            let constants = Constants::of(&[tokens(source)]);
            assert!(
                constants.numbers().contains(&value),
                "{source}: {constants:?}"
            );
        }
    }

    #[test]
    fn fractions_and_words_are_kept_apart() {
        let source = "#include \"a.h\"\nx - 3.25 < 1e-3; scanf(\"%d\"); s == \"a b\\n\"";
        let constants = Constants::of(&[tokens(source)]);
        assert_eq!(constants.decimals(), [3.25, 0.001]);
        assert!(!constants.numbers().contains(&25));
        assert_eq!(constants.texts(), [&b"a b"[..], b"a", b"b"]);
    }
}
