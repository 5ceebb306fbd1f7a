//! The one place where a user's bytes become text.
//!
//! A byte-order mark decides, and UTF-8 is taken as it is. Other text is in the encoding that the
//! user named, or else in the one that `chardetng` guesses, given the region of the locale.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};
use std::{env, fmt};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use serde::Deserialize;

/// The user's choice. Like the locale, it holds for the whole process.
static NAMED: OnceLock<Encoding> = OnceLock::new();

static REGION: LazyLock<Option<String>> = LazyLock::new(|| {
    let variables = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter();
    region(&variables.flat_map(env::var).find(|it| !it.is_empty())?)
});

/// A character encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Encoding {
    /// Reads all later text that is neither UTF-8 nor marked in this encoding. The first one named holds.
    pub fn assume(named: Option<Self>) {
        if let Some(named) = named {
            NAMED.get_or_init(|| named);
        }
    }

    /// The encoding that is assumed, if there is one.
    pub fn assumed() -> Option<Self> {
        NAMED.get().copied()
    }

    /// Its name in the Encoding Standard.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for Encoding {
    type Err = String;

    /// Takes the names of the Encoding Standard, and those that Windows and Python use.
    fn from_str(name: &str) -> Result<Self, String> {
        let plain = name.to_lowercase().replace('_', "-");
        let label = match plain.as_str() {
            "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
            "cp932" => "shift-jis",
            "cp936" => "gbk",
            "cp950" => "big5",
            "cp874" => "windows-874",
            "latin-1" => "latin1",
            label => label,
        };
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        find(label).or_else(|| find(name)).map(Self).ok_or_else(|| {
            format!("there is no encoding `{name}`: try cp949, shift_jis, gbk, big5, windows-1252 or utf-16le")
        })
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

/// An encoding that nobody stated. It is shown as words that follow the name of what was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess(pub(crate) Encoding);

impl fmt::Display for Guess {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.0.name();
        write!(
            out,
            "was read as {name}, which is a guess; if it is wrong, give --encoding"
        )
    }
}

/// The text of `bytes`, and the guess that it rests on, if any.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<Guess>) {
    decode_in(bytes, Encoding::assumed())
}

/// As [`decode`], with `named` in place of the user's choice.
pub(crate) fn decode_in(bytes: &[u8], named: Option<Encoding>) -> (Cow<'_, str>, Option<Guess>) {
    // Text holds no NUL, and UTF-16 with no mark is often valid UTF-8 that does.
    let is_utf8 = !bytes.contains(&0) && str::from_utf8(bytes).is_ok();
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let known = marked
        .or(is_utf8.then_some(encoding_rs::UTF_8))
        .or(named.map(|it| it.0));
    let encoding = known.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let guess = detector.guess(REGION.as_deref().map(str::as_bytes), Utf8Detection::Allow);
        tracing::debug!(guess = guess.name(), region = ?*REGION, "text is not UTF-8");
        guess
    });
    let guess = known.is_none().then_some(Guess(Encoding(encoding)));
    (encoding.decode(bytes).0, guess)
}

/// `kr` for `ko_KR.UTF-8`. Machines everywhere are set to English, so that says nothing.
fn region(locale: &str) -> Option<String> {
    let (language, rest) = locale.split_once('_')?;
    let country = rest
        .get(..2)
        .filter(|it| it.is_ascii() && !it.contains('.'))?;
    (language != "en").then(|| country.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_encoding_holds_only_for_text_that_is_neither_utf_8_nor_marked() {
        let read = |bytes, name: &str| decode_in(bytes, Some(name.parse().unwrap()));
        let name = (Cow::from("李明"), None);
        assert_eq!(read(b"\xc0\xee\xc3\xf7", "CP936"), name);
        assert_eq!(read(b"\xff\xfe\x4e\x67\x0e\x66", "gbk"), name);
        assert_eq!(read("李明".as_bytes(), "gbk"), name);
        assert_eq!(read(b"\x34\x04\x30\x04\n\0", "utf_16le").0, "да\n");
        assert!("klingon".parse::<Encoding>().is_err());
    }

    #[test]
    fn a_locale_gives_a_region_that_the_detector_accepts() {
        assert_eq!(region("ko_KR.UTF-8").as_deref(), Some("kr"));
        for silent in ["C", "C.UTF-8", "en_US.UTF-8", "x_é", "x_.a", "x_"] {
            assert_eq!(region(silent), None, "{silent}");
        }
    }
}
