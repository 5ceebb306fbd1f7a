//! Promises about how a string is spelt: it comes before another, keeps to the first `k` letters,
//! or never has the same letter twice running.

use std::collections::BTreeSet;

use super::{EVIDENCE, letter, tally};
use crate::describe::values::Values;
use crate::describe::{Guess, require_each};
use crate::expr::Expr;
use crate::model::{FieldId, Kind, Shape};

/// The letters of one string that are weighed. All of them are checked.
const WEIGHED: usize = 20;
/// The different values of `k` at which a string must reach the `k`th letter.
const REACHED: usize = 3;
const LETTERS: i128 = 26;

pub(super) fn guess(shape: &Shape, values: &Values, guesses: &mut Vec<Guess>) {
    for id in values.seen() {
        let Some(Kind::String {
            alphabet: Some(letters),
        }) = &shape[id].kind
        else {
            continue;
        };
        let mut add = |text: String, fields: Vec<FieldId>, note: &'static str| {
            guesses.push(Box::new(move |shape| {
                require_each(shape, &text, &fields, note)
            }));
        };
        if let Some((other, sign)) = order(shape, values, id) {
            let note = "always in this dictionary order";
            add(format!("{{0}} {sign} {{1}}"), vec![other, id], note);
        }
        if let Some((k, first)) = first_letters(shape, values, id, letters) {
            let first = letter(first);
            let text = format!("all(at in 0..len({{1}})-1, ord({{1}}[at]) < ord({first}) + {{0}})");
            add(text, vec![k, id], "only so many of the first letters");
        }
        for gap in (1..=2).take_while(|&gap| never_repeats(values, id, letters.len(), gap)) {
            let text = format!("all(at in {gap}..len({{0}})-1, {{0}}[at] != {{0}}[at-{gap}])");
            add(text, vec![id], "holds in every example");
        }
    }
}

/// The string before this one, and how it always compares with it. Each different pair is one bit.
fn order(shape: &Shape, values: &Values, id: FieldId) -> Option<(FieldId, &'static str)> {
    let site = &values.sites[id];
    let is_string = |it: &&FieldId| matches!(shape[**it].kind, Some(Kind::String { .. }));
    let other = *site.earlier.iter().rfind(is_string)?;
    if shape[id].count.is_some() || values.sites[other].depth != site.depth {
        return None;
    }
    let (left, right) = (&values.columns[other], &values.columns[id]);
    let mut pairs = BTreeSet::new();
    for (at, here) in right.occurrences.iter().enumerate() {
        let past = left.occurrences.partition_point(|it| it.time <= here.time);
        if here.is_whole {
            let before = left.words[left.span(past.checked_sub(1)?)].first()?;
            pairs.insert((before, right.words[right.span(at)].first()?));
        }
    }
    let less = pairs.iter().filter(|it| it.0 < it.1).count();
    let greater = pairs.iter().filter(|it| it.0 > it.1).count();
    let sign = match (less, greater, less + greater < pairs.len()) {
        (_, 0, false) => "<",
        (_, 0, true) => "<=",
        (0, _, false) => ">",
        (0, _, true) => ">=",
        _ => return None,
    };
    ((less + greater) as f64 >= EVIDENCE * site.doubt()).then_some((other, sign))
}

/// An earlier value that says how many letters of the alphabet may be used, and the first of those.
fn first_letters(
    shape: &Shape,
    values: &Values,
    id: FieldId,
    letters: &[u8],
) -> Option<(FieldId, u8)> {
    let first = [b'a', b'A']
        .into_iter()
        .find(|&first| letters.iter().all(|it| (first..first + 26).contains(it)))?;
    let column = &values.columns[id];
    let limits = |&other: &FieldId| {
        let expr = Expr::Field(other);
        let mut join = values.join(id, &expr);
        let mut reached = BTreeSet::new();
        let holds = (0..column.occurrences.len()).all(|at| {
            let used = column.words[column.span(at)].iter().copied().flatten();
            let last = used
                .clone()
                .max()
                .map_or(0, |&it| i128::from(it) - i128::from(first) + 1);
            // A string of `k` letters that ends at the `k`th is just what authors type.
            let is_telling = used.count() as i128 > last;
            let k = join.at(at, 0);
            reached.extend(k.filter(|&k| k == last && is_telling));
            k.is_some_and(|k| (last..=LETTERS).contains(&k))
        });
        holds && reached.len() >= REACHED
    };
    let numbers = values.earlier_integers(shape, id);
    Some((numbers.into_iter().find(limits)?, first))
}

/// Whether letters that are `gap` apart always differ, beyond what chance would give.
fn never_repeats(values: &Values, id: FieldId, alphabet: usize, gap: usize) -> bool {
    let words = &values.columns[id].words;
    let repeats = |word: &&[u8]| word.windows(gap + 1).any(|it| it[0] == it[gap]);
    if words.iter().any(repeats) {
        return false;
    }
    let weigh = |word: &&[u8]| {
        // A long string may keep to a few of the letters, which then meet more often.
        let own = tally([word]).iter().filter(|&&it| it > 0).count();
        let kinds = if word.len() >= 2 * own { own } else { alphabet };
        let each = -(1.0 - 1.0 / kinds.max(2) as f64).log2();
        (each * word.len().saturating_sub(gap).min(WEIGHED) as f64).min(EVIDENCE / 2.0)
    };
    let distinct: BTreeSet<_> = words.iter().take(1000).collect();
    distinct.into_iter().map(weigh).sum::<f64>() >= 2.0 * EVIDENCE * values.sites[id].doubt()
}
