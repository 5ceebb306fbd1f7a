//! What a piece of output looks like: a request for input, or an answer.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// Words with which programs ask, in the languages that courses most often use.
const ASKS: &str = r"(?:\b(?:enter|input|type|please|give|provide|insert|choose|select|press|how (?:many|much)|introdu[zc]\w*|ingres\w+|digit[ea]|insira|inform[ea]|escolha|escreva|escrib[ae]|pres+ione|entrez|saisi\w+|inseris\w+|geben|gib|eingabe|podaj|введите)\b|입력|入力|输入|輸入)";

static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    fixed(&format!(
        r"(?i)[:?>：？]\s*$|\w *= *$|\by/n\W*$|^\W*{ASKS}|\b(?:enter|please)\b|입력|누르|入力|输入|輸入"
    ))
});
/// Words that are a guess however they are written.
const GUESSES: &[&str] = &["yes", "no", "true", "false", "impossible", "none"];
const NEGATIONS: &[&str] = &[
    "not", "no", "non", "isn", "não", "nao", "nicht", "kein", "keine", "pas", "не",
];

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    fixed(
        r"(?i)\b(?:again|retry|inv[aá]lid[aoe]?|must|should|only|error?|erreur|wrong|range|not an?|novamente|de n(?:ue|o)vo|ungültig\w*|fehler)\b|다시|잘못",
    )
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

/// What a line looks like apart from its numbers, so that `Number 1:` equals `Number 2:`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// In lower case, with `#` for each number.
    words: Vec<String>,
    /// Its punctuation, but for what a number may hold.
    marks: String,
}

impl Shape {
    pub(super) fn of(line: &[u8]) -> Self {
        let text = String::from_utf8_lossy(line).to_lowercase();
        let shaped = |word: &str| match word.chars().all(|it| it.is_ascii_digit()) {
            true => "#".to_owned(),
            false => word.to_owned(),
        };
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        let is_mark = |it: &char| it.is_ascii_punctuation() && !matches!(it, '-' | '.');
        Self {
            words: words.filter(|word| !word.is_empty()).map(shaped).collect(),
            marks: text.chars().filter(is_mark).collect(),
        }
    }

    /// Whether it has neither letters nor digits.
    pub(super) fn is_blank(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn has_letters(&self) -> bool {
        self.words.iter().any(|word| word != "#")
    }

    /// Whether the two differ in one word at most, as `First value` and `Second value` do.
    fn is_one_word_from(&self, other: &Self) -> bool {
        let differing = self.words.iter().zip(&other.words).filter(|(a, b)| a != b);
        self.words.len() == other.words.len() && differing.count() <= 1
    }

    fn shares_a_word(&self, other: &Self) -> bool {
        let mut pairs = self.words.iter().zip(&other.words);
        pairs.any(|(a, b)| a == b && a != "#")
    }

    /// Whether it is `other` with a negation put in: `not a prime` and `prime`.
    fn negates(&self, other: &Self) -> bool {
        let mut own = self.words.iter();
        let is_added_negation =
            |word: &String| NEGATIONS.contains(&word.as_str()) && !other.words.contains(word);
        other.has_letters()
            && self.words.len() <= other.words.len() + 3
            && self.words.iter().any(is_added_negation)
            && other.words.iter().all(|word| own.any(|it| it == word))
    }

    /// Whether it is worded as the next prompt after `first`.
    pub(super) fn follows(&self, first: &Self) -> bool {
        self.is_one_word_from(first) && self.shares_a_word(first) && self.marks == first.marks
    }
}

/// Whether a line has capital letters, and whether it has small ones.
fn letter_cases(line: &[u8]) -> [bool; 2] {
    [u8::is_ascii_uppercase, u8::is_ascii_lowercase].map(|is| line.iter().any(is))
}

/// The numbers of a line, without their signs.
pub(super) fn numbers(line: &[u8]) -> Vec<u64> {
    let runs = line.split(|byte| !byte.is_ascii_digit());
    runs.filter_map(|run| str::from_utf8(run).ok()?.parse().ok())
        .collect()
}

/// Whether `text` could be taken for one of the lines of `answer`. It can if it holds only numbers,
/// starts as such a line does, says the opposite, or differs in one word. With no
/// word in common it must also be written alike, as `NO` is like `YES` and `Welcome!` is not.
pub(super) fn is_candidate(text: &[u8], answer: &[(Shape, &[u8])]) -> bool {
    let own = Shape::of(text);
    let is_like = |(shape, line): &(Shape, &[u8])| {
        let is_written_alike = own.marks == shape.marks
            && letter_cases(text) == letter_cases(line)
            && text.is_ascii() == line.is_ascii()
            && shape.has_letters();
        (own.is_one_word_from(shape) && (own.shares_a_word(shape) || is_written_alike))
            || (own.words.len() > 1 && shape.words.starts_with(&own.words[..2]))
            || own.negates(shape)
            || shape.negates(&own)
    };
    let is_unfinished = !text.ends_with(b"\n");
    let ends_by_asking = text.trim_ascii_end().last().is_some_and(|it| {
        b":?>=".contains(it) || (is_unfinished && *it == b')' && !text.contains(&b'('))
    });
    let is_guess = matches!(&own.words[..], [word] if GUESSES.contains(&word.as_str()));
    !own.is_blank()
        && !ends_by_asking
        && (!own.has_letters() || is_guess || (!is_request(text) && answer.iter().any(is_like)))
}
