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
}
