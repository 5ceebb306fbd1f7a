//! Keeps users' text from acting on a terminal, and shows what would not be seen.

use std::fmt::Write;
use std::path::Path;

/// Text for one line: line ends are escaped too.
pub(crate) fn inline(text: impl AsRef<[u8]>) -> String {
    escape(text.as_ref(), |_| false)
}

/// A path, whose name may be any bytes.
pub(crate) fn inline_path(path: &Path) -> String {
    inline(path.as_os_str().as_encoded_bytes())
}

/// Text of several lines.
pub(crate) fn block(text: impl AsRef<[u8]>) -> String {
    escape(text.as_ref(), |letter| matches!(letter, '\n' | '\t'))
}

/// Text for HTML or XML.
pub(crate) fn markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in block(text).chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(letter),
        }
    }
    escaped
}

fn escape(bytes: &[u8], keep: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            // Persian and Indic names, and emoji, are spelt with joiners.
            let joins = matches!(letter, '\u{200c}' | '\u{200d}')
                && shown.ends_with(|last: char| !last.is_ascii() && !is_unseen(last));
            let _ = match letter {
                _ if keep(letter) || joins || !is_unseen(letter) => shown.write_char(letter),
                '\n' | '\r' | '\t' => write!(shown, "{}", letter.escape_default()),
                '\0'..='\x7f' => write!(shown, "\\x{:02x}", u32::from(letter)),
                _ => write!(shown, "{}", letter.escape_unicode()),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Control codes, spaces that pass for a plain one, and the marks that have no width or that
/// reorder the text around them.
fn is_unseen(letter: char) -> bool {
    letter.is_control()
        || (letter.is_whitespace() && letter != ' ')
        || matches!(letter, '\u{ad}' | '\u{61c}' | '\u{feff}')
        || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_acts_or_hides_gets_through() {
        let text = [
            b"\x1b[2J\xff\0 \r\n".as_slice(),
            "한\u{a0}\u{9b}\u{202e}".as_bytes(),
        ]
        .concat();
        assert_eq!(inline(&text), r"\x1b[2J\xff\x00 \r\n한\u{a0}\u{9b}\u{202e}");
        assert_eq!(block("a\tb\n\x07"), "a\tb\n\\x07");
        assert_eq!(inline("علی\u{200c}رضا"), "علی\u{200c}رضا");
        assert_eq!(inline("1\u{200c}2"), r"1\u{200c}2");
    }
}
