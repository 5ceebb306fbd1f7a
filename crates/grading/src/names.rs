//! People's names, however they were composed or typed.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of a name: lower case, without accents, and split where letters meet digits.
pub(super) fn words(name: &str) -> Vec<String> {
    let bare = name.nfkd().filter(|&letter| !is_accent(letter)).nfc();
    let letters: Vec<char> = bare.flat_map(char::to_lowercase).collect();
    let kind = |letter: char| {
        (
            letter.is_alphanumeric() || is_combining_mark(letter),
            letter.is_ascii_digit(),
        )
    };
    let runs = letters.chunk_by(|&one, &next| kind(one) == kind(next));
    let word = |run: &[char]| {
        let zeros = run[..run.len() - 1]
            .iter()
            .take_while(|&&digit| digit == '0')
            .count();
        run[zeros..].iter().collect()
    };
    runs.filter(|run| kind(run[0]).0).map(word).collect()
}

/// Other marks, such as the vowels of Indic scripts, tell names apart.
fn is_accent(letter: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&letter)
}

/// What is left of a name when case, accents, spaces, punctuation and leading zeros do not count.
pub(super) fn fold(name: &str) -> String {
    words(name).concat()
}

/// Whether two names can be one person's: the same words in any order, even run together as Canvas
/// writes them, or with some left out of one that still has two.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    let (one, other) = (words(one), words(other));
    let fits = |parts: &[String], whole: &[String]| {
        let joined = whole.concat();
        let is_all =
            parts.concat().len() == joined.len() && parts.iter().all(|it| joined.contains(it));
        is_all || (parts.len() > 1 && parts.iter().all(|part| whole.contains(part)))
    };
    fits(&one, &other) || fits(&other, &one)
}

/// Whether the words of `part` stand together among those of `whole`.
pub(super) fn mentions(whole: &[String], part: &[String]) -> bool {
    !part.is_empty() && whole.windows(part.len()).any(|run| run == part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_what_typists_and_spreadsheets_change() {
        assert_eq!(fold(" García-LÓPEZ, José "), "garcialopezjose");
        assert_eq!(fold("00123"), fold("123"));
        assert_eq!(words("BOJ1107_v2"), ["boj", "1107", "v", "2"]);
        assert_ne!(fold("김민수"), fold("김민서"));
        assert_eq!(fold("000"), "0");
    }

    #[test]
    fn a_name_is_the_same_in_any_order_and_without_a_middle_one() {
        for same in [
            "leeannmarie",
            "Lee, Ann Marie",
            "Ann Lee",
            "alee Ann Marie Lee",
        ] {
            assert!(is_same_name("Ann Marie Lee", same), "{same}");
        }
        for other in ["Lee", "A", "Bob Lee", "Team 3", "leeannemarie"] {
            assert!(!is_same_name("Ann Marie Lee", other), "{other}");
        }
    }
}
