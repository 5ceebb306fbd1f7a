//! What a piece of output looks like: a request for input, or an answer.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// Words with which programs ask, in the languages that courses most often use.
const ASKS: &str = r"(?:\b(?:enter|input|type|please|give|provide|insert|choose|select|press|how (?:many|much)|introdu[zc]\w*|ingres\w+|digit[ea]|insira|inform[ea]|entrez|saisi\w+|inseris\w+|geben|gib|eingabe|podaj|введите)\b|입력|入力|输入|輸入)";

static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    fixed(&format!(
        r"(?i)[:?>：？]\s*$|^\W*{ASKS}|\b(?:enter|please)\b|입력|入力|输入|輸入"
    ))
});
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r"(?i)\b(?:again|retry|invalid|must|should|only|error|wrong|range|not an?)\b|다시|잘못")
});
static LEADING_REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    fixed(&format!(
        r"(?i)^(?:[^:?>\n]*{ASKS}[^:?>\n]*[:?>]+|[^:?>\n]*\pL\?|>+)[ \t]?"
    ))
});
static LEADING_LABEL: LazyLock<Regex> = LazyLock::new(|| fixed(r"^[^:\n]*\pL[^:\n]*:[ \t]?"));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// Whether it asks by its words or its last mark, as `Enter a number` and `n: ` do.
pub(super) fn is_request(text: &[u8]) -> bool {
    REQUEST.is_match(text)
}

/// Whether it may be what a program says of bad input before it asks again.
pub(super) fn is_complaint(text: &[u8]) -> bool {
    COMPLAINT.is_match(text)
}

/// The length of the request that `text` starts with. With `labels`, any `Name: ` counts.
pub(super) fn leading_request(text: &[u8], labels: bool) -> Option<usize> {
    let label = || LEADING_LABEL.find(text).filter(|_| labels);
    LEADING_REQUEST.find(text).or_else(label).map(|it| it.end())
}

/// Its words in lower case, with `#` for each number, so that `Number 1:` equals `Number 2:`.
pub(super) fn shape(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let shaped = |word: &str| match word.chars().all(|it| it.is_ascii_digit()) {
        true => "#".to_owned(),
        false => word.to_owned(),
    };
    words.filter(|word| !word.is_empty()).map(shaped).collect()
}

/// Whether `text` could be taken for an answer whose lines have the shapes `answer`: it holds only
/// numbers, or it differs from one of those lines in a word at most, or it starts as one does.
pub(super) fn is_candidate(text: &[u8], answer: &[Vec<String>]) -> bool {
    let own = shape(text);
    let is_like = |line: &Vec<String>| {
        let differing = own.iter().zip(line).filter(|(a, b)| a != b).count();
        let same_kind = own.len() > 1 || line.first().is_some_and(|word| word != "#");
        (own.len() == line.len() && differing <= 1 && same_kind)
            || (own.len() > 1 && line.starts_with(&own[..2]))
    };
    let ends_by_asking = text
        .trim_ascii_end()
        .last()
        .is_some_and(|it| b":?>=".contains(it));
    !own.is_empty()
        && !ends_by_asking
        && (own.iter().all(|word| word == "#") || (!is_request(text) && answer.iter().any(is_like)))
}
