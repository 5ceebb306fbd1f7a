//! Names and texts from before UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// Bytes 0x80 to 0xa5 of code page 850, in which Western Windows names the files of a zip.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑ";

/// The encoding of a text that is not UTF-8.
pub fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    // A few syllables are too little for the detector, which often takes them for Chinese.
    if is_korean(bytes) {
        return EUC_KR;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    match detector.guess(None, Utf8Detection::Deny) {
        guess if is_latin(bytes) && (!guess.is_single_byte() || bytes.len() < 1024) => WINDOWS_1252,
        guess => guess,
    }
}

/// Much Japanese and Latin text is valid CP949 too, but only as the rare syllables that Windows
/// added to EUC-KR. Korean is mostly made of the common ones.
fn is_korean(bytes: &[u8]) -> bool {
    let Some(text) = EUC_KR.decode_without_bom_handling_and_without_replacement(bytes) else {
        return false;
    };
    let letters = || text.chars().filter(|letter| !letter.is_ascii());
    let is_common = |letter: &char| {
        matches!(
            EUC_KR.encode(&letter.to_string()).0[..],
            [0xb0..=0xc8, 0xa1..=0xfe]
        )
    };
    3 * letters().filter(is_common).count() >= 2 * letters().count()
}

/// Accents stand alone among ASCII letters, while other scripts come in runs of high bytes.
fn is_latin(bytes: &[u8]) -> bool {
    let runs = || bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    2 * runs().filter(|run| run.len() == 1).count() > runs().count()
}

/// Decodes the paths of one folder or archive. They are weighed together, since one name alone
/// says little of its encoding.
pub(crate) fn decode_paths(paths: &[&[u8]]) -> Vec<String> {
    let is_foreign = |part: &&[u8]| str::from_utf8(part).is_err() && !is_latin(part);
    let parts = paths
        .iter()
        .flat_map(|path| path.split(|&byte| byte == b'/'));
    let encoding = legacy_encoding(
        &parts
            .filter(is_foreign)
            .take(1000)
            .collect::<Vec<_>>()
            .join(&b' '),
    );
    let decode = |part: &[u8]| match str::from_utf8(part) {
        Ok(text) => text.nfc().collect(),
        Err(_) if is_latin(part) => part.iter().map(|&byte| latin_letter(byte)).collect(),
        Err(_) => encoding.decode_without_bom_handling(part).0.into_owned(),
    };
    let decode_path = |path: &&[u8]| {
        path.split(|&byte| byte == b'/')
            .map(decode)
            .collect::<Vec<String>>()
            .join("/")
    };
    paths.iter().map(decode_path).collect()
}

/// The letters of code page 850 and of Latin-1 do not overlap, so one table reads both.
fn latin_letter(byte: u8) -> char {
    let dos = byte
        .checked_sub(0x80)
        .and_then(|at| DOS_LETTERS.chars().nth(at.into()));
    dos.unwrap_or(char::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_the_same_in_every_encoding() {
        let korean = EUC_KR.encode("김민수/풀이.py").0;
        let decomposed: String = "김민수/José.py".nfd().collect();
        let paths = [
            &korean[..],
            decomposed.as_bytes(),
            b"M\x81ller.c",
            b"Ren\xe9e.c",
        ];
        assert_eq!(
            decode_paths(&paths),
            ["김민수/풀이.py", "김민수/José.py", "Müller.c", "Renée.c"]
        );
        assert_eq!(decode_paths(&[&EUC_KR.encode("김똠수").0]), ["김똠수"]);
        let japanese = encoding_rs::SHIFT_JIS.encode("やまだ太郎/かだい.c").0;
        assert_eq!(decode_paths(&[&japanese]), ["やまだ太郎/かだい.c"]);
    }
}
