//! Alphabets, and promises about the letters of strings and grids.

mod spelling;

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::values::Values;
use super::{Guess, require_each, require_whole};
use crate::expr::Expr;
use crate::fit::Occurrence;
use crate::model::{FieldId, Kind, Shape};
use crate::print::quote;

/// The evidence that a promise about letters needs.
pub(super) const EVIDENCE: f64 = 8.0;
/// Letters are counted one by one only in alphabets up to this size.
const SMALL_ALPHABET: usize = 8;

pub(super) fn tally<'w>(words: impl IntoIterator<Item = &'w &'w [u8]>) -> [usize; 256] {
    let mut counts = [0; 256];
    words
        .into_iter()
        .copied()
        .flatten()
        .for_each(|&letter| counts[usize::from(letter)] += 1);
    counts
}

/// The letters seen, with the rest of `a-z`, `A-Z` or `0-9` where new ones were still turning up.
pub(super) fn alphabet(words: &[&[u8]]) -> Vec<u8> {
    let counts = tally(words);
    let count = |letter: u8| counts[usize::from(letter)];
    let is_open = |class: RangeInclusive<u8>, least: usize| {
        let seen: Vec<_> = class.clone().map(count).filter(|&it| it > 0).collect();
        let (total, rare) = (
            seen.iter().sum::<usize>(),
            seen.iter().filter(|&&it| it <= 2).count(),
        );
        let is_first_few = class
            .clone()
            .take(seen.len())
            .all(|letter| count(letter) > 0)
            && (total >= 3 * seen.len() || seen.len() >= 6);
        // With `A-G`, `I` and `J`, the letters after `J` are not missing by chance.
        let reach = class.clone().rposition(|letter| count(letter) > 0);
        let share = reach.map_or(1.0, |at| (at + 1) as f64 / class.len() as f64);
        let is_first_few = is_first_few || -share.log2() * seen.len() as f64 >= EVIDENCE;
        let is_most = 4 * seen.len() >= 3 * class.len() && total < 12 * class.len();
        (seen.len() >= least && !is_first_few && (total < 3 * seen.len() || 5 * rare >= seen.len()))
            || is_most
    };
    let mut letters: Vec<_> = (b'!'..=b'~')
        .chain([b'\t'])
        .filter(|&letter| count(letter) > 0)
        .collect();
    let has_small = is_open(b'a'..=b'z', 5) || letters.is_empty();
    // Capitals among small letters are mostly those that start names.
    for (class, is_open) in [
        (b'a'..=b'z', has_small),
        (
            b'A'..=b'Z',
            is_open(b'A'..=b'Z', if has_small { 3 } else { 6 }),
        ),
        (
            b'0'..=b'9',
            is_open(b'0'..=b'9', 4)
                && (count(b'0') > 0 || counts[49..58].iter().sum::<usize>() < 20),
        ),
    ] {
        letters.extend(class.filter(|_| is_open));
    }
    letters.sort_unstable();
    letters.dedup();
    letters
}

/// The pairs of brackets, if every word is a balanced sequence of them and that is no accident.
pub(super) fn bracket_pairs(words: &[&[u8]]) -> Option<String> {
    const PAIRS: &[u8] = b"()[]{}<>";
    for word in words {
        let mut open = Vec::new();
        for letter in *word {
            match PAIRS.iter().position(|it| it == letter)? {
                at if at % 2 == 0 => open.push(at + 1),
                at => drop(open.pop().filter(|&it| it == at)?),
            }
        }
        open.is_empty().then_some(())?;
    }
    let counts = tally(words);
    let pairs = PAIRS
        .chunks(2)
        .filter(|pair| counts[usize::from(pair[0])] > 0);
    let is_enough = words.len() >= 3 || counts.iter().sum::<usize>() >= 16;
    is_enough.then(|| pairs.flatten().map(|&it| char::from(it)).collect())
}

pub(super) fn guess(shape: &Shape, values: &Values, guesses: &mut Vec<Guess>) {
    spelling::guess(shape, values, guesses);
    for id in values.seen() {
        let mut each = |text: String, note: &'static str| {
            guesses.push(Box::new(move |shape| {
                require_each(shape, &text, &[id], note)
            }));
        };
        let words = &values.columns[id].words;
        match &shape[id].kind {
            Some(Kind::Text { .. })
                if shape[id].low.as_ref().and_then(Expr::constant) != Some(0) =>
            {
                let is_tidy =
                    |word: &&[u8]| word[0] != b' ' && !word.windows(2).any(|pair| pair == b"  ");
                if words.iter().all(is_tidy) {
                    let text =
                        r#"count({0}, "  ") == 0 and {0}[0] != " " and {0}[len({0})-1] != " ""#;
                    each(text.to_owned(), "spaces were single, and between words");
                }
            }
            Some(Kind::String {
                alphabet: Some(letters),
            }) => {
                let is_grid = values.sites[id].is_row
                    && values.sites[id].line.len() == 1
                    && shape[id].count.is_none();
                let doubt = values.sites[id].doubt();
                for text in ends(words, &values.columns[id].occurrences, letters, doubt) {
                    each(text, "holds in every example");
                }
                if letters.len() <= SMALL_ALPHABET && shape[id].count.is_none() {
                    counts(values, id, letters, is_grid, guesses);
                }
                if !is_grid && shape[id].count.is_none() {
                    kinds_of_letters(shape, values, id, guesses);
                }
            }
            _ => {}
        }
    }
}

pub(super) fn letter(letter: u8) -> String {
    quote(&char::from(letter).to_string())
}

/// A first or last letter that is always the same, and numbers that never start with zero.
fn ends(words: &[&[u8]], occurrences: &[Occurrence], letters: &[u8], doubt: f64) -> Vec<String> {
    let counts = tally(words);
    let share =
        |letter: u8| counts[usize::from(letter)] as f64 / counts.iter().sum::<usize>() as f64;
    let enough = |share: f64| -share.log2() * words.len().min(100) as f64 >= EVIDENCE * doubt;
    let mut texts = Vec::new();
    let (first, last) = (words[0][0], words[0][words[0].len() - 1]);
    if words.iter().all(|word| word[0] == first) && enough(share(first)) {
        texts.push(format!("{{0}}[0] == {}", letter(first)));
    } else if letters.iter().all(u8::is_ascii_digit)
        && enough((1.0 - share(b'0')).powi(2))
        && words.iter().all(|word| !matches!(word, [b'0', _, ..]))
    {
        let has_zero = words.contains(&&b"0"[..]);
        texts.push(format!(
            "{{0}}[0] != \"0\"{}",
            if has_zero { " or len({0}) == 1" } else { "" }
        ));
    }
    let is_cut = |at: usize| occurrences.len() == words.len() && !occurrences[at].is_whole;
    if words
        .iter()
        .enumerate()
        .all(|(at, word)| word.ends_with(&[last]) || is_cut(at))
        && enough(share(last))
    {
        texts.push(format!("{{0}}[len({{0}})-1] == {}", letter(last)));
    }
    texts
}

/// A letter that stands the same number of times in every string or grid, or is never missing.
fn counts(values: &Values, id: FieldId, letters: &[u8], is_grid: bool, guesses: &mut Vec<Guess>) {
    let column = &values.columns[id];
    let spans: Vec<Range<usize>> = match values.rows(id).filter(|_| is_grid) {
        Some(grids) => grids
            .into_iter()
            .filter(|it| it.is_whole)
            .map(|it| it.span)
            .collect(),
        None => (0..column.words.len())
            .filter(|&at| column.occurrences[at].is_whole)
            .map(|at| at..at + 1)
            .collect(),
    };
    for &sought in letters.iter().filter(|_| letters.len() > 1) {
        let tally = |span: &Range<usize>| {
            let letters = column.words[span.clone()].iter().copied().flatten();
            (
                letters.clone().filter(|&&it| it == sought).count(),
                letters.count(),
            )
        };
        let tallies: Vec<_> = spans.iter().map(tally).collect();
        let Some(&(first, _)) = tallies
            .first()
            .filter(|_| tallies.iter().all(|it| it.0 > 0))
        else {
            continue;
        };
        let is_rare = |it: &&(usize, usize)| it.1 > 3 * first;
        let each = if first == 1 { 4.0 } else { 2.0 };
        let doubt = values.sites[id].doubt();
        let short = tallies
            .iter()
            .filter(|it| it.1 <= 4 * letters.len())
            .count();
        let (text, note) = if tallies.iter().all(|it| it.0 == first) {
            if each * (tallies.iter().filter(is_rare).count() as f64) < EVIDENCE * doubt {
                continue;
            }
            (format!("== {first}"), "as many in every example")
        } else if 0.5 * short as f64
            + if is_grid { 0.25 } else { 0.15 } * tallies.len().min(40) as f64
            >= EVIDENCE * doubt
        {
            (">= 1".to_owned(), "in every example")
        } else {
            continue;
        };
        let expr = Expr::written(format!("count({{0}}, {}) {text}", letter(sought)), &[id]);
        guesses.push(Box::new(move |shape| match &expr {
            Expr::Written(text, _) if !is_grid => require_each(shape, text, &[id], note),
            _ => require_whole(shape, id, true, expr.clone(), note),
        }));
    }
}

/// An earlier value that is the number of different letters in a string.
fn kinds_of_letters(shape: &Shape, values: &Values, id: FieldId, guesses: &mut Vec<Guess>) {
    let column = &values.columns[id];
    let counts_kinds = |&other: &FieldId| {
        let expr = Expr::Field(other);
        let mut join = values.join(id, &expr);
        let mut whole = (0..column.words.len()).filter(|&at| column.occurrences[at].is_whole);
        let mut seen = BTreeSet::new();
        let holds = whole.all(|at| {
            let kinds = tally([&column.words[at]])
                .iter()
                .filter(|&&it| it > 0)
                .count();
            seen.extend((kinds < column.words[at].len()).then_some(kinds));
            join.at(at, 0) == Some(kinds as i128)
        });
        holds && seen.len() >= 3
    };
    if let Some(other) = values
        .earlier_integers(shape, id)
        .into_iter()
        .find(counts_kinds)
    {
        let text = "count_distinct({1}) == {0}";
        guesses.push(Box::new(move |shape| {
            require_each(shape, text, &[other, id], "holds in every example")
        }));
    }
}
