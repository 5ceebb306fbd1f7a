//! From a format's text to its tokens.

use crate::error::FormatError;
use crate::syntax::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    /// `units` × 10^-`places`, with as few places as will do.
    Number {
        units: i128,
        places: u32,
    },
    Quoted,
    Symbol(&'static str),
    /// A new line or a `;`.
    Break,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// The most decimal places that a number may have.
pub(crate) const MAX_PLACES: u32 = 18;

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 31] = [
    "..", "==", "!=", "<=", ">=", "&&", "||", "**", "<<", ">>", "&", "~", "+", "-", "*", "/", "%",
    "^", "<", ">", "!", "|", ":", ",", "(", ")", "[", "]", "{", "}", "=",
];

pub(super) fn tokens(text: &str) -> Result<Vec<Token>, FormatError> {
    let mut tokens = Vec::new();
    let (mut at, mut open) = (0, 0usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (kind, length) = match first {
            // A long condition may be folded inside its parentheses.
            '\n' if open > 0 => (None, 1),
            '\n' | ';' => (Some(TokenKind::Break), 1),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
            '"' | '\'' => (Some(TokenKind::Quoted), quoted_length(rest, at)?),
            '0'..='9' => number(rest, at).map(|(kind, length)| (Some(kind), length))?,
            _ if first.is_alphabetic() || first == '_' => {
                (Some(TokenKind::Word), word_length(rest))
            }
            _ => {
                let mut symbols = SYMBOLS.into_iter();
                let symbol = symbols.find(|symbol| rest.starts_with(symbol));
                let symbol = symbol.ok_or_else(|| stray(first, at))?;
                match symbol {
                    "(" => open += 1,
                    ")" => open = open.saturating_sub(1),
                    _ => {}
                }
                (Some(TokenKind::Symbol(symbol)), symbol.len())
            }
        };
        let span = at..at + length;
        tokens.extend(kind.map(|kind| Token { kind, span }));
        at += length;
    }
    let end = tokens.iter().rfind(|token| token.kind != TokenKind::Break);
    let end = end.map_or(0, |token| token.span.end);
    tokens.push(Token {
        kind: TokenKind::End,
        span: end..end,
    });
    Ok(tokens)
}

fn word_length(rest: &str) -> usize {
    let end = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    end.unwrap_or(rest.len())
}

fn stray(letter: char, at: usize) -> FormatError {
    let message = format!("`{}` has no meaning in a format", letter.escape_debug());
    let error = FormatError::new(&(at..at + letter.len_utf8()), message);
    error.with_help(match letter {
        '.' | '…' => "a range is written with two dots, as in `1..100`, and a half as `0.5`",
        '≤' | '≥' | '≠' => "write `<=`, `>=` or `!=`",
        '−' | '–' => "write a minus sign as `-`",
        '×' | '·' | '⋅' => "write a product with `*`",
        '“' | '”' | '‘' | '’' => "use straight quotes: \"a-z\"",
        _ => "remove it, or put it in quotes if it is text",
    })
}

fn quoted_length(rest: &str, at: usize) -> Result<usize, FormatError> {
    let bytes = rest.as_bytes();
    let mut end = 1;
    while let Some(&byte) = bytes.get(end).filter(|&&byte| byte != b'\n') {
        if byte == bytes[0] {
            return Ok(end + 1);
        }
        end += 1 + usize::from(byte == b'\\' && bytes.get(end + 1) != Some(&b'\n'));
    }
    let error = FormatError::new(&(at..at + 1), "this quote is never closed");
    Err(error.with_help("close it on the same line; write `\\\"` for a quote inside quotes"))
}

fn number(rest: &str, at: usize) -> Result<(TokenKind, usize), FormatError> {
    let bytes = rest.as_bytes();
    let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let run = |from: usize| {
        let digits = bytes[from..].iter();
        from + (digits.take_while(|&&it| it.is_ascii_digit() || it == b'_')).count()
    };
    let whole = run(0);
    let has_point = bytes.get(whole) == Some(&b'.') && digit_at(whole + 1);
    let mantissa = if has_point { run(whole + 1) } else { whole };
    let mut end = mantissa;
    let mut exponent = Some(0i64);
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let digits = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if digit_at(digits) {
            end = run(digits);
            exponent = rest[mantissa + 1..end].parse::<i16>().ok().map(i64::from);
        }
    }
    let glued = word_length(&rest[end..]);
    if glued > 0 {
        let message = format!("`{}` is not a number", &rest[..end + glued]);
        let help = format!(
            "write a product as `{}*{}`",
            &rest[..end],
            &rest[end..][..glued]
        );
        return Err(FormatError::new(&(at..at + end + glued), message).with_help(help));
    }
    let decimals = bytes[whole..mantissa]
        .iter()
        .filter(|it| it.is_ascii_digit());
    let exponent = exponent.map(|exponent| exponent - decimals.count() as i64);
    let kind = exponent.and_then(|exponent| scaled(&bytes[..mantissa], exponent));
    kind.map(|kind| (kind, end)).ok_or_else(|| {
        let help = format!("numbers stay below 1.7e38, with at most {MAX_PLACES} decimal places; for a longer one use `digits(1..100)`");
        FormatError::new(&(at..at + end), "this number has too many digits").with_help(help)
    })
}

fn scaled(mantissa: &[u8], mut exponent: i64) -> Option<TokenKind> {
    let mut digits = mantissa.iter().filter(|digit| digit.is_ascii_digit());
    let mut units = digits.try_fold(0i128, |units, digit| {
        units.checked_mul(10)?.checked_add((digit - b'0').into())
    })?;
    while exponent < 0 && units % 10 == 0 {
        (units, exponent) = (units / 10, exponent + 1);
    }
    let units = units.checked_mul(10i128.checked_pow(exponent.max(0) as u32)?)?;
    let places = (-exponent).max(0) as u32;
    (places <= MAX_PLACES).then_some(TokenKind::Number { units, places })
}

/// The tokens as one line, free of comments, spacing and the spelling of numbers.
///
/// Locks hash this text, so it must never change for a format that parses today.
pub(super) fn canonical(text: &str, tokens: &[Token]) -> String {
    let mut words: Vec<String> = Vec::new();
    let mut broken = false;
    for token in tokens {
        let word = match token.kind {
            TokenKind::Break | TokenKind::End => {
                broken = true;
                continue;
            }
            TokenKind::Number { units, places: 0 } => units.to_string(),
            TokenKind::Number { units, places } => format!("{units}e-{places}"),
            _ => text[token.span.clone()].to_owned(),
        };
        let is_brace = |word: &str| word == "{" || word == "}";
        if broken && !is_brace(&word) && words.last().is_some_and(|last| !is_brace(last)) {
            words.push(";".to_owned());
        }
        broken = false;
        words.push(word);
    }
    words.join(" ")
}
