//! The text of a source file as a compiler should get it: UTF-8 with LF line ends.

use crate::encoding::{Encoding, Guess, decode_in};

/// The text of a source file, and the guess that it rests on, if any.
pub fn decode_source(bytes: &[u8]) -> (String, Option<Guess>) {
    let ascii = String::from_utf8_lossy(bytes);
    let declared = coding_line(&ascii).and_then(|label| ascii[label].parse::<Encoding>().ok());
    // Editors add `coding: utf-8` whatever they save in, and no one can read a coding line in UTF-16.
    let declared = declared.filter(|it| it.0.output_encoding() != encoding_rs::UTF_8);
    let (text, guess) = decode_in(bytes, declared.or(Encoding::assumed()));
    // No compiler wants a NUL, or the Ctrl-Z with which some DOS editors end a file.
    let text = text.replace('\0', "");
    let text = text.strip_suffix('\x1a').unwrap_or(&text);
    let mut text = match text.contains('\n') {
        true => text.replace("\r\n", "\n"),
        false => text.replace('\r', "\n"),
    };
    if guess.is_some_and(|guess| guess.0.0.is_single_byte()) {
        text = text
            .split_inclusive('\n')
            .map(without_stray_backslashes)
            .collect();
    }
    if declared.is_some() && str::from_utf8(bytes).is_err() {
        text = declaring_utf8(text);
    }
    (text, guess)
}

fn declaring_utf8(mut text: String) -> String {
    if let Some(label) = coding_line(&text) {
        text.replace_range(label, "utf-8");
    }
    text
}

/// In Shift JIS, GBK and Big5 a letter can end in the byte of a backslash. A wrong guess must not
/// let that join the next line to a comment, or keep a string open.
fn without_stray_backslashes(line: &str) -> String {
    let follows_letter = |at: usize| line[..at].ends_with(|last: char| !last.is_ascii());
    let ends_strings = line.matches('"').count().is_multiple_of(2)
        && line.match_indices("\\\"").all(|(at, _)| follows_letter(at));
    let is_stray = |at: usize| match &line.as_bytes()[at..] {
        b"\\\n" => follows_letter(at),
        rest => ends_strings && rest.starts_with(b"\\\""),
    };
    let letters = line.char_indices().filter(|&(at, _)| !is_stray(at));
    letters.map(|(_, letter)| letter).collect()
}

/// The bytes that Python should see. It acts on a coding line itself, so that line must be true.
pub(super) fn decode_python(bytes: &[u8]) -> (Vec<u8>, Option<Guess>) {
    let ascii = String::from_utf8_lossy(bytes);
    // Python knows more encodings than we do, but not the wider Windows forms that editors write
    // under a double-byte encoding's name, nor Windows' names for "the system's code page".
    let is_left_to_python = |label: &str| match label.parse::<Encoding>() {
        Ok(encoding) => encoding.0.is_single_byte() && !label.contains("ascii"),
        Err(_) => !["mbcs", "ansi"].contains(&label),
    };
    if encoding_rs::Encoding::for_bom(bytes).is_none()
        && coding_line(&ascii).is_some_and(|label| is_left_to_python(&ascii[label].to_lowercase()))
    {
        return (bytes.to_vec(), None);
    }
    let (text, guess) = decode_source(bytes);
    (declaring_utf8(text).into_bytes(), guess)
}

/// Where the first two lines name an encoding, as in `# -*- coding: cp949 -*-`.
fn coding_line(text: &str) -> Option<std::ops::Range<usize>> {
    let mut start = 0;
    for line in text.split_inclusive('\n').take(2) {
        let marker = ["coding:", "coding="]
            .iter()
            .find_map(|marker| line.find(marker));
        if let Some(marker) = marker.filter(|_| line.trim_start().starts_with('#')) {
            let rest = line[marker + "coding:".len()..].trim_start_matches([' ', '\t']);
            let is_name = |c: &u8| c.is_ascii_alphanumeric() || b"-_.".contains(c);
            let from = start + line.len() - rest.len();
            let length = rest.bytes().take_while(is_name).count();
            return (length > 0).then_some(from..from + length);
        }
        start += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1252};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn legacy_encodings_read_back() {
        for (encoding, text) in [
            (EUC_KR, "puts(\"안녕하세요\"); // 정답을 출력한다\n"),
            (EUC_KR, "puts(\"홀수\");\n"),
            (SHIFT_JIS, "// これは可能\nputs(\"こんにちは\");\n"),
            (GBK, "puts(\"你好，世界\"); // 输出答案\n"),
            (WINDOWS_1252, "puts(\"café\\n\"); // déjà vu, größer\n"),
            (WINDOWS_1252, "puts(\"un \\\"café\\\" déjà bu\");\n"),
        ] {
            let bytes = encoding.encode(text).0;
            let guess = Some(Guess(Encoding(encoding)));
            assert_eq!(decode_source(&bytes), (text.to_owned(), guess));
        }
    }

    #[test]
    fn a_letter_that_ends_in_a_backslash_leaves_the_code_as_it_is_whatever_the_guess() {
        let code = |text: &str| text.replace(|letter: char| !letter.is_ascii(), "");
        for encoding in [SHIFT_JIS, GBK, BIG5] {
            for letter in (0x81..=0xfe).map(|first| [first, b'\\']) {
                if encoding.decode_without_bom_handling(&letter).1 {
                    continue;
                }
                for template in ["// @\r\nx = 1;\r\n", "f(\"@\", \"@\");\n"] {
                    let parts: Vec<&[u8]> = template.split('@').map(str::as_bytes).collect();
                    let (text, _) = decode_source(&parts.join(&letter[..]));
                    assert_eq!(code(&text), template.replace(['@', '\r'], ""));
                }
            }
        }
    }

    #[test]
    fn a_false_coding_line_is_corrected_and_a_true_one_is_kept() {
        let korean = "# coding: cp949\nprint('예')\n";
        let corrected = (korean.replace("cp949", "utf-8").into_bytes(), None);
        assert_eq!(decode_python(korean.as_bytes()), corrected);
        assert_eq!(decode_python(&EUC_KR.encode(korean).0), corrected);
        let latin = b"#!/bin/python\n# -*- coding: latin-1 -*-\nprint('\xe9')\n";
        assert_eq!(decode_python(latin).0, latin);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn unicode_forms_read_back(comment in "[a-z가-힣é表 ]{0,12}", marked: bool, big: bool) {
            const CODE: &str = "int main() { return 0; }\n// ";
            let text = format!("{CODE}{comment}\n");
            let saved = format!("{}{}", if marked { "\u{feff}" } else { "" }, text.replace('\n', "\r\n"));
            let order = if big { u16::to_be_bytes } else { u16::to_le_bytes };
            let wide: Vec<u8> = saved.encode_utf16().flat_map(order).collect();
            prop_assert_eq!(&decode_source(saved.as_bytes()).0, &text);
            let (read, guess) = decode_source(&wide);
            if marked || comment.is_ascii() {
                prop_assert_eq!(&read, &text);
            } else {
                prop_assert!(read.starts_with(CODE) && guess.is_some());
                let named = Encoding(if big { encoding_rs::UTF_16BE } else { encoding_rs::UTF_16LE });
                prop_assert_eq!(decode_in(&wide, Some(named)).0, saved);
            }
        }
    }
}
