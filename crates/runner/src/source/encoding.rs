//! Turns a source file, however an editor saved it, into UTF-8 with LF line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

/// The text of a source file.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, skip) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[skip..]);
    // Some DOS editors end a file with Ctrl-Z.
    let text = text.strip_suffix('\x1a').unwrap_or(&text);
    if text.contains('\n') {
        text.replace("\r\n", "\n")
    } else {
        text.replace('\r', "\n")
    }
}

/// The bytes that Python should see. A coding line that is true is Python's to act on; one that is
/// not is corrected.
pub(super) fn decode_python(bytes: &[u8]) -> Vec<u8> {
    let ascii = String::from_utf8_lossy(bytes);
    if let Some(label) = coding_line(&ascii).filter(|_| Encoding::for_bom(bytes).is_none()) {
        let label = ascii[label].to_lowercase().replace('_', "-");
        let known = match label.as_str() {
            "cp949" | "ms949" | "uhc" | "euckr" => Some(EUC_KR),
            "cp932" => Some(SHIFT_JIS),
            "cp936" => Some(GBK),
            // These mean "the system's code page", and exist only on Windows.
            "mbcs" | "ansi" => Some(UTF_8),
            label => Encoding::for_label(label.as_bytes()),
        };
        // Editors write the wider Windows form of a double-byte encoding under the narrower name.
        match known {
            None => return bytes.to_vec(),
            Some(encoding) if encoding.is_single_byte() && !label.contains("ascii") => {
                return bytes.to_vec();
            }
            Some(encoding) if !encoding.is_single_byte() && std::str::from_utf8(bytes).is_err() => {
                if let Some(text) =
                    encoding.decode_without_bom_handling_and_without_replacement(bytes)
                {
                    return relabel(decode(text.as_bytes()));
                }
            }
            Some(_) => {}
        }
    }
    relabel(decode(bytes))
}

fn relabel(mut text: String) -> Vec<u8> {
    if let Some(label) = coding_line(&text) {
        text.replace_range(label, "utf-8");
    }
    text.into_bytes()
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

fn guess(bytes: &[u8]) -> &'static Encoding {
    if let Some(wide) = unmarked_utf16(bytes) {
        return wide;
    }
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let fits = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        text.is_some()
    };
    // A short comment gives the detector little to go on, and one mistake changes the program: the
    // second byte of a character, taken for a backslash, joins the next line to a comment or keeps
    // a string open.
    let ends_in_backslash = |w: &[u8]| w[0] >= 0x80 && w[1] == b'\\' && b"\r\n\"".contains(&w[2]);
    if bytes.windows(3).any(ends_in_backslash) && ![SHIFT_JIS, GBK, BIG5].contains(&guess) {
        return [SHIFT_JIS, GBK, BIG5]
            .into_iter()
            .find(fits)
            .unwrap_or(guess);
    }
    if guess.is_single_byte() && is_all_hangul(bytes) {
        return EUC_KR;
    }
    guess
}

/// Code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes.len() / 2;
    let zeros = |side: usize| bytes.chunks_exact(2).filter(|pair| pair[side] == 0).count();
    match (zeros(0) * 2 > pairs, zeros(1) * 2 > pairs) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => None,
    }
}

fn is_all_hangul(bytes: &[u8]) -> bool {
    let is_syllable = |pair: &[u8]| matches!(pair, [0xb0..=0xc8, 0xa1..=0xfe]);
    bytes
        .split(u8::is_ascii)
        .all(|run| run.chunks(2).all(is_syllable))
}

#[cfg(test)]
mod tests {
    use encoding_rs::WINDOWS_1252;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn legacy_encodings_read_back() {
        for (encoding, text) in [
            (EUC_KR, "puts(\"안녕하세요\"); // 정답을 출력한다\n"),
            (EUC_KR, "puts(\"홀수\");\n"),
            (EUC_KR, "puts(\"예\");\n"),
            (SHIFT_JIS, "// 表\nx = 1;\n"),
            (SHIFT_JIS, "// これは可能\nputs(\"こんにちは\");\n"),
            (GBK, "puts(\"你好，世界\"); // 输出答案\n"),
            (WINDOWS_1252, "puts(\"café\\n\"); // déjà vu, größer\n"),
        ] {
            assert_eq!(
                decode(&encoding.encode(text).0),
                text,
                "{}",
                encoding.name()
            );
        }
    }

    #[test]
    fn a_false_coding_line_is_corrected_and_a_true_one_is_kept() {
        let korean = "# coding: cp949\nprint('한글')\n";
        let corrected = korean.replace("cp949", "utf-8").into_bytes();
        assert_eq!(decode_python(korean.as_bytes()), corrected);
        assert_eq!(decode_python(&EUC_KR.encode(korean).0), corrected);
        let latin = b"#!/bin/python\n# -*- coding: latin-1 -*-\nprint('\xe9')\n";
        assert_eq!(decode_python(latin), latin);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn unicode_forms_read_back(comment in "[a-z가-힣é表 ]{0,12}", marked: bool, big: bool) {
            let text = format!("int main() {{ return 0; }}\n// {comment}\n");
            let saved = format!("{}{}", if marked { "\u{feff}" } else { "" }, text.replace('\n', "\r\n"));
            let order = if big { u16::to_be_bytes } else { u16::to_le_bytes };
            let wide: Vec<u8> = saved.encode_utf16().flat_map(order).collect();
            prop_assert_eq!(&decode(&wide), &text);
            prop_assert_eq!(&decode(saved.as_bytes()), &text);
        }
    }
}
