//! What the tests share.

use judge_generator::{Coverage, Format, Input};

use crate::random_format::random_format;

pub(crate) const REMOTE: &str = "N: 0..500_000\nM: 0..10\nif M > 0 { broken[M]: 0..9 distinct }\n";
pub(crate) const DSLR: &str = "T: 1..10_000\nrepeat T { A: 0..9999, B: 0..9999; require A != B }\n";
pub(crate) const DICE: &str = "N: 1..20, M: 1..20, x: 0..N-1, y: 0..M-1, K: 1..1000
map[N][M]: 0..9
moves[K]: 1..4
require map[x][y] == 0
";

/// How many formats each property is tried on; `JUDGE_FUZZ_FORMATS` asks for a longer run.
pub(crate) fn formats() -> u64 {
    std::env::var("JUDGE_FUZZ_FORMATS").map_or(400, |count| count.parse().unwrap())
}

#[track_caller]
pub(crate) fn parse(text: &str) -> Format {
    match Format::parse(text) {
        Ok(format) => format,
        Err(error) => panic!("{text}\n{error} at {:?}", &text[error.span()]),
    }
}

/// The tokens of a text that are whole numbers.
pub(crate) fn numbers(text: &[u8]) -> Vec<i128> {
    let tokens = str::from_utf8(text).unwrap().split_ascii_whitespace();
    tokens.filter_map(|token| token.parse().ok()).collect()
}

/// Checks that an input's text is valid, and reads back as the same input.
#[track_caller]
pub(crate) fn check_round_trip(format: &Format, input: &Input) {
    let text = format.write(input);
    let shown = || {
        format!(
            "{format:?}\n{}",
            String::from_utf8_lossy(&text[..text.len().min(2000)])
        )
    };
    if let Err(error) = format.validate(&text) {
        panic!("{}\nline {}: {error}", shown(), error.line());
    }
    let read = format.read(&text).unwrap();
    // Other hidden values may explain the same text.
    let is_same = if format.fingerprint().contains("hidden") {
        format.write(&read) == text && read.extent() == input.extent()
    } else {
        read == *input
    };
    assert!(is_same, "{}", shown());
}

pub(crate) fn unreached(coverage: &Coverage) -> Vec<String> {
    let goals = coverage.goals().into_iter().filter(|goal| !goal.reached());
    goals.map(|goal| goal.to_string()).collect()
}

/// The numbers on each line, leaving out any other words.
pub(crate) fn number_lines(text: &[u8]) -> Vec<Vec<i128>> {
    let lines = std::str::from_utf8(text).unwrap().lines();
    lines
        .map(|line| {
            line.split(' ')
                .filter_map(|word| word.parse().ok())
                .collect()
        })
        .collect()
}

/// A seed, a random format and a largest input of it, for one format in `every`.
pub(crate) fn random_inputs(every: usize) -> impl Iterator<Item = (u64, Format, Input)> {
    (0..formats()).step_by(every).filter_map(|seed| {
        let format = parse(&random_format(seed));
        let input = format.largest(seed, seed).ok()?;
        Some((seed, format, input))
    })
}

/// Whether nothing but its ranges restricts the format. Beside a wide range, a condition or a closing
/// line can make valid inputs too rare to enumerate.
pub(crate) fn is_dense(format: &Format) -> bool {
    let text = format.fingerprint();
    !["require", "until \"", "prime", "hidden"]
        .iter()
        .any(|word| text.contains(word))
}
