//! Splitting plain notation into words, names, numbers, quoted text and symbols.

use std::ops::Range;

use super::gloss::gloss;

/// The longest text in quotes or in a subscript, in bytes.
const MAX_ENCLOSED: usize = 80;

/// Short words that are no names, unless they are set as mathematics.
const SHORT_WORDS: &str =
    "am an as at be by do go he if in is it me my no of on or so to up us we th st nd rd";
/// Words that are no names even there.
const OPERATORS: &str =
    "and or min max abs gcd len length sum mod th for all if of is the log sqrt";
/// Words that can follow the name `a`, but not the article.
const AFTER_NAME: &str = "and or is are to denotes means represents consists contains has does will must can of in the which with th satisfies equals given length";

/// A variable as a statement writes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name {
    pub base: String,
    /// Its subscript without braces and spaces, as `i,j` or `N-1`. Empty if it has none.
    pub index: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Word,
    Name,
    Number,
    Quoted,
    Symbol,
    Dots,
    /// Words of another language that have no gloss.
    Foreign,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub class: Class,
    /// A name's base, a number without separators, or what stands between quotes.
    pub text: String,
    /// What patterns are matched against: a word in lower case, or a symbol.
    pub key: String,
    pub index: String,
    pub follows_space: bool,
    pub is_math: bool,
    pub span: Range<usize>,
}

impl Token {
    pub(crate) fn name(&self) -> Option<Name> {
        (self.class == Class::Name).then(|| Name {
            base: self.text.clone(),
            index: self.index.clone(),
        })
    }

    pub(crate) fn is_comparison(&self) -> bool {
        matches!(self.key.as_str(), "≤" | "<" | "≥" | ">" | "=" | "≠")
    }
}

impl Name {
    /// The name as it is with its subscript lost: `x1` for `x_1`.
    pub(crate) fn flat(&self) -> String {
        format!(
            "{}{}",
            self.base,
            self.index.replace([',', '_', '{', '}'], "")
        )
    }
}

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut scanner = Scanner {
        text,
        at: 0,
        follows_space: true,
        is_math: false,
        tokens: Vec::new(),
    };
    while let Some(letter) = scanner.rest().chars().next() {
        scanner.step(letter);
    }
    let mut tokens = scanner.tokens;
    for at in 0..tokens.len() {
        if tokens[at].class == Class::Word && !tokens[at].text.is_empty() && is_name(&tokens, at) {
            tokens[at].class = Class::Name;
            if tokens[at].text.len() > 1 {
                tokens[at].key.clear();
            }
        }
    }
    tokens
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

fn is_name(tokens: &[Token], at: usize) -> bool {
    let (token, next) = (&tokens[at], tokens.get(at + 1));
    let previous = at.checked_sub(1).map(|it| &tokens[it]);
    let is_compared = |at: usize| {
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().flatten();
        neighbours
            .filter_map(|it| tokens.get(it))
            .any(Token::is_comparison)
    };
    let ends_sequence = tokens[at.saturating_sub(2)..at]
        .iter()
        .any(|it| it.class == Class::Dots);
    match token.text.as_str() {
        text if is_listed(OPERATORS, text)
            || (is_listed(OPERATORS, &token.key) && text[1..] == token.key[1..]) =>
        {
            false
        }
        _ if token.is_math || is_compared(at) => true,
        "a" | "A" | "I" => next.is_none_or(|next| match next.class {
            Class::Word => {
                is_listed(AFTER_NAME, &next.key) || (next.text.len() == 1 && !next.is_math)
            }
            Class::Quoted | Class::Number => false,
            _ => !next.is_math,
        }),
        text if text.len() == 1 => true,
        "an" | "am" if ends_sequence => true,
        "NO" | "NOT" => false,
        text if text.len() == 2 => {
            !is_listed(SHORT_WORDS, &token.key) || text.ends_with(char::is_uppercase)
        }
        text if text.len() <= 5 && text.bytes().skip(1).any(|it| it.is_ascii_uppercase()) => {
            token.key != "ascii"
        }
        text if text.len() == 3 && (text.ends_with("ij") || ends_sequence) => true,
        // A longer name is known by the range that follows it: "money (1 ≤ money ≤ 100)".
        text => {
            let is_listed =
                previous.is_some_and(|it| it.key == ",") && next.is_some_and(|it| it.key == ",");
            let later = at + 1..tokens.len().min(at + 24);
            (is_listed
                && tokens[at.saturating_sub(6)..at]
                    .iter()
                    .any(Token::is_comparison)
                && text.len() <= 4)
                || later
                    .into_iter()
                    .any(|it| tokens[it].text == text && is_compared(it))
        }
    }
}

struct Scanner<'t> {
    text: &'t str,
    at: usize,
    follows_space: bool,
    is_math: bool,
    tokens: Vec<Token>,
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Adds a token that takes the next `length` bytes.
    fn push(&mut self, class: Class, text: &str, key: &str, length: usize) {
        self.tokens.push(Token {
            class,
            text: text.to_owned(),
            key: key.to_owned(),
            index: String::new(),
            follows_space: std::mem::take(&mut self.follows_space),
            is_math: self.is_math,
            span: self.at..self.at + length,
        });
        self.at += length;
    }

    fn step(&mut self, letter: char) {
        let rest = self.rest();
        let ordinals = [
            "-th", "^{th}", "^th", "'th", "-st", "-nd", "-rd", "^{st}", "^{nd}", "^{rd}",
        ];
        let ordinal = ordinals.iter().find(|it| {
            rest.strip_prefix(**it)
                .is_some_and(|it| !it.starts_with(char::is_alphabetic))
        });
        if let Some(ordinal) = ordinal {
            return self.push(Class::Word, "", "th", ordinal.len());
        }
        if let Some((inside, length)) = self.quoted(letter) {
            return self.push(Class::Quoted, inside, "", length);
        }
        match letter {
            '$' => (self.is_math, self.at) = (!self.is_math, self.at + 1),
            _ if letter.is_whitespace() => {
                (self.follows_space, self.at) = (true, self.at + letter.len_utf8())
            }

            '…' => self.push(Class::Dots, "…", "…", letter.len_utf8()),
            '.' if rest.starts_with("..") => {
                let length = rest.bytes().take_while(|&it| it == b'.').count();
                self.push(Class::Dots, &rest[..length], "…", length);
            }
            '0'..='9' => self.number(),
            'a'..='z' | 'A'..='Z' => self.word(),
            _ if letter.is_alphabetic() => self.foreign(),
            _ => {
                let symbol = &rest[..letter.len_utf8()];
                self.push(Class::Symbol, symbol, symbol, symbol.len());
            }
        }
    }

    fn quoted(&self, opener: char) -> Option<(&'t str, usize)> {
        let closer = match opener {
            '\'' | '"'
                if self.text[..self.at]
                    .ends_with(|it: char| it.is_ascii_alphanumeric() || it == '$') =>
            {
                return None;
            }
            '`' | '"' | '\'' => opener,
            '“' => '”',
            '‘' => '’',
            '«' => '»',
            '「' => '」',
            _ => return None,
        };
        let rest = &self.rest()[opener.len_utf8()..];
        let mut letters = rest.char_indices().skip(1).take(MAX_ENCLOSED);
        let (end, _) = letters.find(|it| it.1 == closer)?;
        let inside = &rest[..end];
        let bare = inside.trim_matches(['`', '$']);
        let inner = bare
            .strip_prefix(['\'', '"'])
            .and_then(|it| it.strip_suffix(['\'', '"']));
        let text = [inner.unwrap_or(bare), inside]
            .into_iter()
            .find(|it| !it.is_empty())?;
        Some((text, opener.len_utf8() + end + closer.len_utf8()))
    }

    fn number(&mut self) {
        let rest = self.rest();
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let mut length = digits(rest);
        if length <= 3 && !rest.starts_with('0') {
            loop {
                let gap = rest[length..]
                    .bytes()
                    .take(6)
                    .take_while(|it| b", _'$".contains(it))
                    .count();
                let is_list =
                    rest[length..].starts_with(", ") && !rest[length + gap..].starts_with('0');
                let leaves_math = rest[length..length + gap].matches('$').count() % 2 == 1;
                if gap == 0 || is_list || leaves_math || digits(&rest[length + gap..]) != 3 {
                    break;
                }
                length += gap + 3;
            }
        }
        // In `2.10^5` the point is a product.
        if rest[length..].starts_with(".10^") {
            self.push(Class::Number, &rest[..length], &rest[..length], length);
            return self.push(Class::Symbol, "×", "×", 1);
        }
        for mark in [".", "e", "e-", "E"] {
            let more = rest[length..].strip_prefix(mark).map_or(0, digits);
            length += if more > 0 { mark.len() + more } else { 0 };
        }
        let number = rest[..length]
            .replace([',', ' ', '_', '\'', '$'], "")
            .to_lowercase();
        self.push(Class::Number, &number, &number, length);
    }

    fn word(&mut self) {
        let rest = self.rest();
        let letters = |text: &str| text.bytes().take_while(u8::is_ascii_alphabetic).count();
        let mut length = letters(rest);
        let follows_number = self
            .tokens
            .last()
            .is_some_and(|it| it.class == Class::Number);
        if follows_number
            && length == 1
            && rest.starts_with(['x', 'X'])
            && rest[1..].trim_start().starts_with("10")
        {
            return self.push(Class::Symbol, "×", "×", 1);
        }
        if follows_number
            && !self.follows_space
            && matches!(&rest[..length], "st" | "nd" | "rd" | "th")
            || &rest[..length] == "th"
        {
            return self.push(Class::Word, "", "th", length);
        }
        while length > 2 && !self.is_math && rest[length..].strip_prefix('-').map_or(0, letters) > 2
        {
            length += 1 + letters(&rest[length + 1..]);
        }
        let word = &rest[..length];
        let key = word.to_ascii_lowercase().replace('-', "");
        let ending = rest[length..]
            .strip_prefix(['\'', '’'])
            .map(|it| (rest.len() - it.len(), &it[..letters(it)]));
        match ending {
            Some((start, "t")) if length > 2 => {
                self.push(
                    Class::Word,
                    "",
                    key.strip_suffix('n').unwrap_or(&key),
                    start,
                );
                self.push(Class::Word, "", "not", 1);
            }
            Some((start, ending @ ("s" | ""))) if length > 2 => {
                self.push(Class::Word, word, &key, start + ending.len())
            }
            _ => {
                self.push(Class::Word, word, &key, length);
                self.subscript();
            }
        }
    }

    /// Makes a name of the word just read, if a subscript follows it.
    fn subscript(&mut self) {
        let Some(mut token) = self.tokens.pop() else {
            return;
        };
        if self.rest().starts_with('\'')
            && token.text.len() == 1
            && !self.rest()[1..].starts_with(char::is_alphabetic)
        {
            token.text.push('\'');
            self.at += 1;
        }
        let mut parts: Vec<String> = Vec::new();
        while let Some((index, length)) =
            index(self.rest(), parts.is_empty() && token.text.len() <= 3)
        {
            let index = index.replace([' ', '$'], "");
            let index = index
                .strip_prefix('{')
                .and_then(|it| it.strip_suffix('}'))
                .unwrap_or(&index);
            let bare = index
                .strip_prefix('(')
                .and_then(|it| it.strip_suffix(')'))
                .filter(|it| !it.contains('('));
            parts.push(bare.unwrap_or(index).to_owned());
            self.at += length;
        }
        if !parts.is_empty() && !is_listed(OPERATORS, &token.key) || token.text.ends_with('\'') {
            (token.class, token.index, token.key) = (Class::Name, parts.join(","), String::new());
        }
        token.span.end = self.at;
        self.tokens.push(token);
    }

    fn foreign(&mut self) {
        let (words, length) = gloss(self.rest(), self.follows_space);
        let Some(words) = words else {
            return match self
                .tokens
                .last_mut()
                .filter(|it| it.class == Class::Foreign)
            {
                Some(last) => {
                    (last.span.end, self.at, self.follows_space) =
                        (self.at + length, self.at + length, false)
                }
                None => self.push(Class::Foreign, "", "", length),
            };
        };
        let is_math = std::mem::take(&mut self.is_math);
        for word in words.split_whitespace() {
            self.follows_space = true;
            self.push(Class::Word, "", word, length);
            self.at -= length;
        }
        (self.at, self.is_math, self.follows_space) = (self.at + length, is_math, false);
    }
}

/// The subscript that `text` opens with, and the bytes that it takes. Digits alone count as one
/// where `may_be_lost`, since that is what is left of `x_1` in pasted text.
fn index(text: &str, may_be_lost: bool) -> Option<(&str, usize)> {
    let run = |text: &str, test: fn(&u8) -> bool| text.bytes().take_while(test).count();
    let enclosed = |text: &str, open: u8, close: u8| {
        let mut depth = 0;
        let end = text.bytes().take(MAX_ENCLOSED).position(|byte| {
            depth += i32::from(byte == open) - i32::from(byte == close);
            depth == 0
        });
        end.filter(|&it| it > 1)
    };
    if let Some(after) = text.trim_start().strip_prefix('_').map(str::trim_start) {
        let start = text.len() - after.len();
        let length = match after.bytes().next()? {
            b'{' => enclosed(after, b'{', b'}')? + 1,
            b'(' => enclosed(after, b'(', b')')? + 1,
            b'0'..=b'9' => run(after, u8::is_ascii_digit),
            // In `a_ib_i` the second letter starts another name.
            _ => match run(after, u8::is_ascii_alphabetic) {
                2 if after[2..].starts_with('_') => 1,
                length => length,
            },
        };
        return (length > 0).then(|| (&after[..length], start + length));
    }
    if text.starts_with('[') {
        return enclosed(text, b'[', b']').map(|end| (&text[1..end], end + 1));
    }
    let digits = run(text, u8::is_ascii_digit);
    (may_be_lost && (1..=2).contains(&digits)).then(|| (&text[..digits], digits))
}
