//! The names in a zip that are not UTF-8.
//!
//! The format says that they are in code page 437, which Western Windows follows and no detector
//! knows. Elsewhere Windows writes its region's code page and does not say so. So the format's reading
//! stands where it spells Latin words, and other names are left to the one decoder.

use judge_runner::Encoding;

/// Western Europe's code page 850 has these letters in place of some of 437's symbols.
const IN_850: [(char, char); 5] = [('¢', 'ø'), ('¥', 'Ø'), ('╡', 'Á'), ('╞', 'ã'), ('╓', 'Í')];

/// A name that was read as code page 437, with the letters of 850.
pub(super) fn western(name: &str) -> String {
    let letter = |symbol| IN_850.iter().find(|it| it.0 == symbol).map(|it| it.1);
    name.chars().map(|it| letter(it).unwrap_or(it)).collect()
}

/// Whether these names, as [`western`] gives them, are what their author wrote.
pub(super) fn are_western(names: &[String]) -> bool {
    let is_gap = |letter: char| letter.is_ascii() && !letter.is_alphabetic();
    let words = names.iter().flat_map(|name| name.split(is_gap));
    let words = Vec::from_iter(words.filter(|word| !word.is_ascii()));
    // In the code pages of other scripts, at most half the bytes of a word are ASCII.
    let is_latin = |word: &&&str| {
        word.chars()
            .all(|it| it.is_ascii() || ('À'..='ÿ').contains(&it))
            && 2 * word.chars().filter(char::is_ascii).count() > word.chars().count()
    };
    // The Windows that saves a roster as windows-1252 is the one that zips in 437 or 850.
    Encoding::assumed().is_none_or(|it| it.name() == "windows-1252")
        && 2 * words.iter().filter(is_latin).count() > words.len()
}
