//! Tokens and line ends of an input, under each of the three ways of spacing it.

/// How exactly the spacing must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// One space between values, and `\n` after every line.
    Strict,
    /// Lines as in the format, but any blanks within them, blank lines between, and CRLF.
    Lines,
    /// Any white space between values.
    Free,
}

/// What is wrong, and at which byte.
#[derive(Debug)]
pub(super) struct Mismatch {
    pub at: usize,
    pub message: String,
}

/// Boxed, to keep the results of the inner loops small.
pub(super) type Read<T> = Result<T, Box<Mismatch>>;

#[cold]
pub(super) fn mismatch<T>(at: usize, message: String) -> Read<T> {
    Err(Box::new(Mismatch { at, message }))
}

/// A piece of the input, short and safe to show.
pub(super) fn excerpt(token: &[u8]) -> String {
    const SHOWN: usize = 40;
    let text = String::from_utf8_lossy(&token[..token.len().min(SHOWN)]);
    format!("{text:?}{}", if token.len() > SHOWN { "…" } else { "" })
}

const BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy)]
pub(super) struct Cursor<'b> {
    bytes: &'b [u8],
    pub at: usize,
    pub spacing: Spacing,
    /// Whether nothing has been taken from the current line.
    fresh: bool,
    /// Whether the next value follows without a space.
    pub joined: bool,
}

impl<'b> Cursor<'b> {
    pub(super) fn new(bytes: &'b [u8], spacing: Spacing) -> Self {
        let has_bom = spacing != Spacing::Strict && bytes.starts_with(BOM);
        let at = if has_bom { BOM.len() } else { 0 };
        Self {
            bytes,
            at,
            spacing,
            fresh: true,
            joined: false,
        }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    pub(super) fn remaining(&self) -> usize {
        self.bytes.len() - self.at
    }

    fn skip_blanks(&mut self, across_lines: bool) {
        while let Some(byte) = self.peek() {
            if !byte.is_ascii_whitespace() || (byte == b'\n' && !across_lines) {
                break;
            }
            self.at += 1;
        }
    }

    /// The next token, which ends at [`Self::at`]; `wanted` names it should there be none.
    #[inline]
    pub(super) fn token(&mut self, wanted: impl FnOnce() -> String) -> Read<&'b [u8]> {
        match self.try_token() {
            Some(token) => Ok(token),
            None => self.expected(&wanted()),
        }
    }

    #[inline]
    pub(super) fn try_token(&mut self) -> Option<&'b [u8]> {
        self.try_part(|rest| {
            rest.iter()
                .position(|&byte| byte <= b' ')
                .unwrap_or(rest.len())
        })
    }

    /// The next value, which is as long as `measure` says of the bytes that are left.
    #[inline]
    pub(super) fn try_part(&mut self, measure: impl FnOnce(&[u8]) -> usize) -> Option<&'b [u8]> {
        match self.spacing {
            Spacing::Strict if self.fresh || self.joined => {}
            Spacing::Strict if self.peek() == Some(b' ') => self.at += 1,
            Spacing::Strict => return None,
            spacing => self.skip_blanks(self.fresh || spacing == Spacing::Free && !self.joined),
        }
        let rest = &self.bytes[self.at..];
        let length = measure(rest);
        self.at += length;
        self.joined &= length == 0;
        self.fresh &= length == 0;
        (length > 0).then(|| &rest[..length])
    }

    /// Takes `text` if it stands between the last value and the next.
    pub(super) fn eat_joiner(&mut self, mut text: &str) -> bool {
        if self.spacing != Spacing::Strict {
            self.skip_blanks(false);
            text = text.trim();
        }
        self.joined = self.bytes[self.at..].starts_with(text.as_bytes());
        self.at += if self.joined { text.len() } else { 0 };
        self.joined
    }

    /// Whether the current line has nothing more on it.
    pub(super) fn at_line_end(&self) -> bool {
        let mut ahead = *self;
        if self.spacing != Spacing::Strict {
            ahead.skip_blanks(false);
        }
        matches!(ahead.peek(), None | Some(b'\n'))
    }

    pub(super) fn at_end(&self) -> bool {
        let mut ahead = *self;
        if self.spacing != Spacing::Strict {
            ahead.skip_blanks(true);
        }
        ahead.peek().is_none()
    }

    /// What is left of the line, spaces included, which ends at [`Self::at`].
    pub(super) fn rest_of_line(&mut self, may_be_empty: bool) -> Read<&'b [u8]> {
        let lenient = self.spacing != Spacing::Strict;
        while lenient && !may_be_empty && self.at_line_end() && !self.at_end() {
            self.end_line()?;
        }
        let is_spaced = !self.fresh && !std::mem::take(&mut self.joined);
        let separated = is_spaced && matches!(self.peek(), Some(b' '));
        self.at += usize::from(separated);
        let rest = &self.bytes[self.at..];
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if !lenient && is_spaced && separated == line.is_empty() {
            self.at -= usize::from(separated);
            return self.expected(if separated {
                "the end of the line"
            } else {
                "a space"
            });
        }
        self.at += line.len();
        self.fresh = false;
        Ok(line)
    }

    #[inline]
    pub(super) fn end_line(&mut self) -> Read<()> {
        if self.spacing != Spacing::Strict {
            self.skip_blanks(false);
        }
        match (self.peek(), self.spacing) {
            (Some(b'\n'), _) => self.at += 1,
            (None, Spacing::Strict) if !self.fresh => {
                return mismatch(
                    self.at,
                    "the last line does not end with a line break".to_owned(),
                );
            }
            (None, Spacing::Lines) | (_, Spacing::Free) => {}
            (_, Spacing::Lines) if self.fresh => {}
            _ if self.fresh => return self.expected("an empty line"),
            _ => return self.expected("the end of the line"),
        }
        (self.fresh, self.joined) = (true, false);
        Ok(())
    }

    /// Takes the words of `text` if they come next. If `joins_next`, the last need not end a token.
    pub(super) fn eat_words(&mut self, text: &str, joins_next: bool) -> bool {
        let mut ahead = *self;
        let mut words = text.split_ascii_whitespace().map(str::as_bytes);
        let last = if joins_next { words.next_back() } else { None };
        let seen = words.all(|word| ahead.try_token() == Some(word))
            && last
                .is_none_or(|last| ahead.try_part(|rest| last.len().min(rest.len())) == Some(last));
        ahead.joined |= last.is_some();
        if seen {
            *self = ahead;
        }
        seen
    }

    /// Takes the next line if it is exactly `text`.
    pub(super) fn eat_line(&mut self, text: &str) -> bool {
        let mut ahead = *self;
        let seen = if self.spacing == Spacing::Strict {
            let seen = self.bytes[self.at..].starts_with(text.as_bytes());
            ahead.at += if seen { text.len() } else { 0 };
            ahead.fresh = text.is_empty();
            // Whatever is wrong with the line's end, it is this line that was meant.
            seen && (ahead.peek().is_some() || !ahead.fresh)
                && (ahead.at_line_end() || ahead.peek() == Some(b'\r'))
        } else {
            ahead.eat_words(text, false)
                && (ahead.at_line_end() || (self.spacing == Spacing::Free && !ahead.fresh))
        };
        if seen {
            *self = ahead;
        }
        seen
    }

    pub(super) fn finish(&mut self) -> Read<()> {
        if self.at_end() {
            return Ok(());
        }
        if self.spacing != Spacing::Strict {
            self.skip_blanks(true);
        }
        self.expected("the end of the input")
    }

    /// Complains of the token that comes next.
    #[cold]
    pub(super) fn expected_token<T>(&self, wanted: &str) -> Read<T> {
        let mut ahead = *self;
        ahead.at -= ahead.token(|| wanted.to_owned())?.len();
        ahead.expected(wanted)
    }

    #[cold]
    pub(super) fn expected<T>(&self, wanted: &str) -> Read<T> {
        let rest = &self.bytes[self.at..];
        let word = |from: usize| {
            rest[from..]
                .split(|&byte| byte <= b' ')
                .next()
                .unwrap_or(&[])
        };
        let after_space = !self.fresh && self.at > 0 && self.bytes[self.at - 1] == b' ';
        let found = match rest {
            [] => "the end of the input".to_owned(),
            [b'\n', ..] if self.fresh => "an empty line".to_owned(),
            [b'\n', ..] if after_space => "a space at the end of the line".to_owned(),
            [b'\n', ..] => "the end of the line".to_owned(),
            [b'\r', ..] => "a carriage return (lines must end with LF alone)".to_owned(),
            [b'\t', ..] => "a tab".to_owned(),
            [b' ', next, ..] if !self.fresh && !self.joined && !after_space && *next > b' ' => {
                let message = format!("expected {wanted}, found {}", excerpt(word(1)));
                return mismatch(self.at + 1, message);
            }
            [b' ', ..] => "an extra space".to_owned(),
            [byte @ ..b' ', ..] => format!("the byte {byte:#04x}"),
            _ => excerpt(word(0)),
        };
        mismatch(self.at, format!("expected {wanted}, found {found}"))
    }

    /// The strict reader's first complaint about a file that was saved with a byte order mark.
    pub(super) fn refuse_bom(&self) -> Read<()> {
        if self.at == 0 && self.bytes.starts_with(BOM) {
            return mismatch(0, "the input starts with a byte order mark".to_owned());
        }
        Ok(())
    }
}
