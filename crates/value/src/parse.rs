//! Reads JSON and Python literals, which may be mixed.

use crate::value::Value;

/// Every walk over a value is recursive, here and in each language's caller.
const MAX_DEPTH: usize = 100;
const MAX_VALUES: usize = 10_000_000;

/// A text is not the literal of a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct LiteralError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// What is wrong there.
    pub problem: String,
}

pub(crate) type Parsed<T> = Result<T, LiteralError>;

impl Value {
    /// Reads one literal. As in Python, values with commas between them are a tuple.
    pub fn parse(text: &str) -> Parsed<Self> {
        Parser::new(text).whole()
    }

    /// Reads what a function returned, in which `<name>` stands for a value of another type.
    pub fn parse_result(text: &str) -> Parsed<Self> {
        let mut parser = Parser::new(text);
        parser.takes_others = true;
        parser.whole()
    }

    /// Reads an expected result. Words that do not start as a literal does are a string.
    pub fn parse_answer(text: &str) -> Parsed<Self> {
        let words = text.trim_start_matches('\u{feff}').trim();
        let is_bare = !words.is_empty() && !words.starts_with(['[', '(', '{', '"', '\'', '<']);
        Self::parse(text).or_else(|error| is_bare.then(|| Self::Text(words.into())).ok_or(error))
    }
}

#[derive(Clone)]
pub(crate) struct Parser<'a> {
    text: &'a str,
    pub(crate) at: usize,
    values: usize,
    takes_others: bool,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text: text.strip_prefix('\u{feff}').unwrap_or(text),
            at: 0,
            values: 0,
            takes_others: false,
        }
    }

    fn whole(&mut self) -> Parsed<Value> {
        let mut items = vec![self.value(0)?];
        let mut is_tuple = false;
        while self.take(",") {
            is_tuple = true;
            if !self.is_done() {
                items.push(self.value(0)?);
            }
        }
        match (self.is_done(), is_tuple) {
            (false, _) => Err(self.mistake("expected one value, but more follows")),
            (true, true) => Ok(Value::Tuple(items)),
            (true, false) => Ok(items.remove(0)),
        }
    }

    pub(crate) fn mistake(&self, problem: impl Into<String>) -> LiteralError {
        let before = &self.text[..self.at];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        LiteralError {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            problem: problem.into(),
        }
    }

    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|letter| !wanted(letter)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Skips spacing and comments, and says whether a line ended among them.
    pub(crate) fn skip_spacing(&mut self) -> bool {
        let mut ended = false;
        loop {
            ended |= self.take_while(char::is_whitespace).contains('\n');
            if !self.rest().starts_with('#') {
                return ended;
            }
            self.take_while(|letter| letter != '\n');
        }
    }

    pub(crate) fn is_done(&mut self) -> bool {
        self.skip_spacing();
        self.rest().is_empty()
    }

    pub(crate) fn take(&mut self, mark: &str) -> bool {
        self.skip_spacing();
        let found = self.rest().starts_with(mark);
        self.at += if found { mark.len() } else { 0 };
        found
    }

    /// A name, with any dots in it. It is empty if there is none.
    pub(crate) fn name(&mut self) -> &'a str {
        self.skip_spacing();
        match self.rest().starts_with(char::is_numeric) {
            true => "",
            false => self.take_while(|c| c.is_alphanumeric() || "_$.".contains(c)),
        }
    }

    pub(crate) fn value(&mut self, depth: usize) -> Parsed<Value> {
        self.skip_spacing();
        self.values += 1;
        if depth > MAX_DEPTH {
            return Err(self.mistake(format!("values may be nested {MAX_DEPTH} deep at most")));
        }
        if self.values > MAX_VALUES {
            return Err(self.mistake(format!("there are more than {MAX_VALUES} values")));
        }
        let Some(first) = self.rest().chars().next() else {
            return Err(self.mistake("expected a value"));
        };
        match first {
            '0'..='9' | '.' | '-' | '+' => self.number(depth + 1),
            '"' | '\'' => self.string(false),
            '[' | '(' | '{' => {
                self.at += 1;
                self.collection(first, depth + 1)
            }
            '<' if self.takes_others => {
                self.at += 1;
                let name = self.take_while(|letter| letter != '>' && !letter.is_control());
                match self.take(">") {
                    true => Ok(Value::Other(name.into())),
                    false => Err(self.mistake("expected `>`")),
                }
            }
            _ => self.named(depth + 1),
        }
    }

    fn collection(&mut self, opening: char, depth: usize) -> Parsed<Value> {
        let closing = match opening {
            '[' => "]",
            '(' => ")",
            _ => "}",
        };
        let (mut items, mut values, mut has_comma) = (Vec::new(), Vec::new(), false);
        while !self.take(closing) {
            items.push(self.value(depth)?);
            if opening == '{' && values.len() + 1 == items.len() && self.take(":") {
                values.push(self.value(depth)?);
            } else if !values.is_empty() {
                return Err(self.mistake("expected `:` and the key's value"));
            }
            if self.take(",") {
                has_comma = true;
            } else if !self.rest().starts_with(closing) {
                return Err(self.mistake(format!("expected `,` or `{closing}`")));
            }
        }
        Ok(match opening {
            '[' => Value::List(items),
            '(' if items.len() == 1 && !has_comma => items.remove(0),
            '(' => Value::Tuple(items),
            _ if items.len() == values.len() => {
                Value::Dictionary(items.into_iter().zip(values).collect())
            }
            _ => Value::set(items),
        })
    }

    /// A word such as `null`, a string with a prefix, or one of the calls that Python itself
    /// prints for a value with no literal.
    fn named(&mut self, depth: usize) -> Parsed<Value> {
        let start = self.at;
        let name = self.name();
        let value = match name {
            "None" | "null" | "undefined" => Some(Value::None),
            "True" | "true" => Some(Value::Boolean(true)),
            "False" | "false" => Some(Value::Boolean(false)),
            "inf" | "Infinity" | "math.inf" => Some(Value::Decimal(f64::INFINITY)),
            "nan" | "NaN" | "math.nan" => Some(Value::Decimal(f64::NAN)),
            "r" | "u" if self.rest().starts_with(['"', '\'']) => Some(self.string(name == "r")?),
            "set" | "frozenset" | "float" if self.take("(") => {
                match (name, self.collection('(', depth)?) {
                    ("float", Value::Text(text)) => text.parse().ok().map(Value::Decimal),
                    ("float", number) => number.approximately().map(Value::Decimal),
                    (_, members) => members.items().map(|items| Value::set(items.to_vec())),
                }
            }
            _ => None,
        };
        value.ok_or_else(|| {
            self.at = start;
            self.mistake(match name {
                "" => "expected a value".into(),
                _ => format!("`{name:.40}` is not a literal; a string needs quotes"),
            })
        })
    }

    fn number(&mut self, depth: usize) -> Parsed<Value> {
        let start = self.at;
        let is_negative = self.rest().starts_with('-');
        self.at += usize::from(self.rest().starts_with(['-', '+']));
        if self.rest().starts_with(char::is_alphabetic) {
            if let Value::Decimal(number) = self.named(depth)? {
                return Ok(Value::Decimal(if is_negative { -number } else { number }));
            }
        } else {
            let is_part = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
            if self.take_while(is_part).ends_with(['e', 'E']) && self.rest().starts_with(['-', '+'])
            {
                self.at += 1;
                self.take_while(is_part);
            }
            if let Some(number) = number_of(&self.text[start..self.at]) {
                return Ok(number);
            }
        }
        self.at = start;
        Err(self.mistake("expected a number"))
    }

    fn string(&mut self, is_raw: bool) -> Parsed<Value> {
        let start = self.at;
        let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
        let quote = quotes.find(|quote| self.take(quote)).unwrap_or_default();
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|letter| !"\"'\\\n".contains(letter)));
            if self.rest().starts_with(quote) {
                self.at += quote.len();
                return Ok(Value::Text(text));
            }
            match self.next_letter() {
                Some('\\') if is_raw => text.extend(['\\'].into_iter().chain(self.next_letter())),
                Some('\\') => self.escape(quote, &mut text)?,
                Some(letter) if letter != '\n' || quote.len() == 3 => text.push(letter),
                _ => {
                    self.at = start;
                    return Err(self.mistake("this string has no closing quote"));
                }
            }
        }
    }

    fn next_letter(&mut self) -> Option<char> {
        let letter = self.rest().chars().next()?;
        self.at += letter.len_utf8();
        Some(letter)
    }

    /// Reads what follows a backslash.
    fn escape(&mut self, quote: &str, text: &mut String) -> Parsed<()> {
        let code = match self.next_letter() {
            None | Some('\n') => return Ok(()),
            Some('a') => 7,
            Some('b') => 8,
            Some('t') => 9,
            Some('n') => 10,
            Some('v') => 11,
            Some('f') => 12,
            Some('r') => 13,
            Some('x') => self.code(2, 16)?,
            Some('U') => self.code(8, 16)?,
            Some('u') => self.utf16_code()?,
            Some('0'..='7') => {
                self.at -= 1;
                let digits = self.rest().chars().take(3);
                self.code(digits.take_while(|digit| digit.is_digit(8)).count(), 8)?
            }
            Some(letter @ ('\\' | '"' | '\'')) => letter.into(),
            Some('/') if quote == "\"" => '/'.into(),
            // Python keeps the backslash of an escape that it does not know.
            Some(letter) => {
                text.push('\\');
                letter.into()
            }
        };
        text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        Ok(())
    }

    /// JSON writes a character past U+FFFF as two escapes.
    fn utf16_code(&mut self) -> Parsed<u32> {
        let high = self.code(4, 16)?;
        if (0xd800..0xdc00).contains(&high) && self.rest().starts_with("\\u") {
            self.at += 2;
            match self.code(4, 16)? {
                low @ 0xdc00..0xe000 => return Ok(0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff)),
                _ => self.at -= 6,
            }
        }
        Ok(high)
    }

    fn code(&mut self, length: usize, radix: u32) -> Parsed<u32> {
        let digits = self.rest().get(..length).filter(|it| !it.starts_with('+'));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
        let code = code.ok_or_else(|| self.mistake(format!("expected {length} hex digits")))?;
        self.at += length;
        Ok(code)
    }
}

fn number_of(token: &str) -> Option<Value> {
    let sign = if token.starts_with('-') { "-" } else { "" };
    let digits = token.strip_prefix(['-', '+']).unwrap_or(token);
    if digits.contains('_') {
        let joined = digits.replace('_', "");
        return number_of(&format!("{sign}{joined}")).filter(|_| !digits.starts_with('_'));
    }
    let radix = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        [first, rest @ ..] if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
            // Neither language allows `007`, which is more likely a string without its quotes.
            return (*first != b'0' || rest.is_empty())
                .then(|| Value::integer(token.trim_start_matches('+')));
        }
        _ => return token.parse().ok().map(Value::Decimal),
    };
    let magnitude = u128::from_str_radix(&digits[2..], radix).ok()?;
    Some(Value::integer(&format!("{sign}{magnitude}")))
}
