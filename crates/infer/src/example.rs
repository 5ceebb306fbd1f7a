//! An example input as lines of words, however it is spaced.

/// A word that is cut short is kept from this length on: it is no number, and shows an alphabet.
pub(crate) const LONG_WORD: usize = 40;

pub(crate) struct Example<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// Those that are not blank.
    pub lines: Vec<Line<'a>>,
    /// It ends in `...`, as judges show long tests. Its last line may be partial.
    pub is_cut: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Without its line end.
    pub text: &'a [u8],
    /// The number of words.
    pub width: usize,
    /// Whether every word looks like a number.
    pub is_numeric: bool,
    /// The blank lines just before it.
    pub blanks: u8,
}

impl<'a> Example<'a> {
    /// Takes every byte for part of the input.
    pub(crate) fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self {
            name,
            bytes,
            lines: lines(bytes),
            is_cut: false,
        }
    }

    /// What comes before a closing `...`, if there is one.
    pub(crate) fn before_cut(&self) -> Option<Self> {
        let end = self.bytes.trim_ascii_end();
        let kept = (end.strip_suffix(b"...")).or_else(|| end.strip_suffix("…".as_bytes()))?;
        let last_word = kept.iter().rev().take_while(|byte| **byte > b' ').count();
        let dropped = if last_word < LONG_WORD { last_word } else { 0 };
        Some(Self {
            lines: lines(&kept[..kept.len() - dropped]),
            is_cut: true,
            ..*self
        })
    }
}

impl<'a> Line<'a> {
    pub(crate) const EMPTY: Self = Self {
        text: &[],
        width: 0,
        is_numeric: true,
        blanks: 0,
    };

    pub(crate) fn words(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let words = self.text.split(u8::is_ascii_whitespace);
        words.filter(|word| !word.is_empty())
    }

    /// Whether it has exactly the words of `text`.
    pub(crate) fn is(&self, text: &str) -> bool {
        self.words().eq(text.split(' ').map(str::as_bytes))
    }
}

fn lines(bytes: &[u8]) -> Vec<Line<'_>> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let (mut lines, mut blanks) = (Vec::new(), 0u8);
    for text in bytes.split(|&byte| byte == b'\n') {
        let mut line = Line {
            text: text.strip_suffix(b"\r").unwrap_or(text),
            blanks,
            ..Line::EMPTY
        };
        for word in line.words() {
            line.width += 1;
            line.is_numeric = line.is_numeric && is_numeric(word);
        }
        if line.width == 0 {
            blanks = blanks.saturating_add(1);
        } else {
            lines.push(line);
            blanks = 0;
        }
    }
    lines
}

/// Digits, perhaps after a minus sign and perhaps with one point among them.
pub(crate) fn is_numeric(word: &[u8]) -> bool {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let whole = unsigned.iter().take_while(|it| it.is_ascii_digit()).count();
    match &unsigned[whole..] {
        [] => whole > 0,
        [b'.', rest @ ..] => whole > 0 && !rest.is_empty() && rest.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// The value of an integer as a format writes it: with no plus sign and no leading zero.
pub(crate) fn integer(word: &[u8]) -> Option<i128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    if matches!(digits, [] | [b'0', _, ..]) || word == b"-0" || digits.len() > 36 {
        return None;
    }
    let mut size = 0i128;
    for digit in digits {
        size = size * 10 + i128::from(digit.is_ascii_digit().then(|| digit - b'0')?);
    }
    Some(if digits.len() < word.len() {
        -size
    } else {
        size
    })
}
