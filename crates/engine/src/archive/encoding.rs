//! Names and texts from before UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// Bytes 0x80 to 0xa5 of code page 850, in which Western Windows names the files of a zip.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑ";

/// The encoding of a text that is not UTF-8.
pub(crate) fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    // A few syllables are too little for the detector, which often takes them for Chinese.
    let is_korean = |text: &str| {
        text.chars()
            .all(|letter| letter.is_ascii() || ('가'..='힣').contains(&letter))
    };
    let korean = EUC_KR.decode_without_bom_handling_and_without_replacement(bytes);
    if !is_latin(bytes) && korean.is_some_and(|text| is_korean(&text)) {
        return EUC_KR;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    match detector.guess(None, Utf8Detection::Deny) {
        guess if is_latin(bytes) && (!guess.is_single_byte() || bytes.len() < 1024) => WINDOWS_1252,
        guess => guess,
    }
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
        let japanese = encoding_rs::SHIFT_JIS.encode("やまだ太郎/かだい.c").0;
        assert_eq!(decode_paths(&[&japanese]), ["やまだ太郎/かだい.c"]);
    }
}
