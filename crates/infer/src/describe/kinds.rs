//! What kind of value each field holds: integers, decimals, words from a list, or strings.

use std::collections::{BTreeMap, BTreeSet};

use super::Words;
use super::letters::{alphabet, bracket_pairs};
use super::values::{Values, is_string};
use crate::example::{LONG_WORD, integer, is_numeric};
use crate::expr::{Expr, Op};
use crate::model::{FieldId, Kind, Shape};

const MAX_PLACES: usize = 18;
/// The longest list of words, and the longest where no alphabet can stand in for it.
const MAX_WORDS: usize = 56;
const MAX_FOREIGN_WORDS: usize = 400;

/// Settles each field's kind and measures, and a string's length where a count gives it.
pub(super) fn settle(shape: &mut Shape, values: &mut Values, words: Words) {
    let on_lines = shape.root.iter().flat_map(|node| node.fields());
    let parts = (0..shape.fields.len()).filter(|&id| values.sites[id].line.is_empty());
    for id in on_lines.chain(parts).collect::<Vec<_>>() {
        let length = exact_length(shape, values, id);
        if matches!(shape[id].kind, None | Some(Kind::Numeric)) {
            let is_length_given = length.as_ref().is_some_and(|it| it.1 >= 6.0);
            shape[id].kind = Some(kind(shape, values, id, is_length_given, words));
        }
        complete(shape, values, id);
        let site = &mut values.sites[id];
        if let Some((length, _)) =
            length.filter(|_| is_string(shape, id) && !site.has_low && !site.has_high)
        {
            values.counts.extend(length.fields());
            (shape[id].low, shape[id].high) = (Some(length.clone()), Some(length));
            shape[id].notes.push("always of this length".to_owned());
        }
    }
}

fn kind(
    shape: &mut Shape,
    values: &Values,
    id: FieldId,
    is_length_given: bool,
    parting: Words,
) -> Kind {
    let words = &values.columns[id].words;
    let string = Kind::String { alphabet: None };
    let is_counted =
        values.counts.contains(&id) || values.sites[id].has_low || values.sites[id].has_high;
    if words.iter().all(|word| integer(word).is_some()) {
        let is_unsigned = || words.iter().all(|word| word[0] != b'-');
        let are_letters =
            !is_counted && shape[id].padded == 0 && (is_length_given || has_few_digits(words));
        return if are_letters && is_unsigned() {
            string
        } else {
            Kind::Integer
        };
    }
    if words.iter().all(|word| word.iter().all(u8::is_ascii_digit)) {
        let has_zero_first = words.iter().any(|word| matches!(word, [b'0', _, ..]));
        let digits = || words.iter().copied().flatten();
        let lacks_digit =
            digits().count() >= 200 && (b'0'..=b'9').any(|it| !digits().any(|digit| *digit == it));
        return if has_zero_first || lacks_digit || has_few_digits(words) {
            string
        } else {
            Kind::Digits
        };
    }
    if words
        .iter()
        .all(|word| units(word, MAX_PLACES as u32).is_some())
    {
        return Kind::Real { places: None };
    }
    let others: BTreeSet<_> = words
        .iter()
        .filter(|word| integer(word).is_none())
        .take(10_000)
        .collect();
    let numbers = words.iter().filter(|word| integer(word).is_some());
    let numbers: BTreeSet<_> = numbers.take(10_000).collect();
    let is_mark = |word: &&&[u8]| {
        word.iter()
            .all(|it| it.is_ascii_graphic() && !it.is_ascii_digit())
    };
    if parting == Words::Parted
        && others.len() <= 4
        && numbers.len() > others.len()
        && others.iter().all(is_mark)
    {
        let has_few_lengths = numbers.iter().all(|it| it.len() <= 18) && !is_length_given;
        if has_few_lengths
            && !has_few_digits(words)
            && words
                .iter()
                .all(|it| integer(it).is_some() || others.contains(it))
        {
            shape[id].or_words = others
                .iter()
                .map(|it| String::from_utf8_lossy(it).into_owned())
                .collect();
            return Kind::Integer;
        }
    }
    match (
        listed(values, id).filter(|_| !is_length_given),
        bracket_pairs(words),
    ) {
        (Some(list), _) => {
            shape[id].notes.push("the only words seen".to_owned());
            Kind::Words(list)
        }
        (None, Some(pairs)) => Kind::Brackets(pairs),
        (None, None) => string,
    }
}

/// Fills in places and alphabets, and measures the values.
fn complete(shape: &mut Shape, values: &mut Values, id: FieldId) {
    let words = &values.columns[id].words;
    let lengths = || words.iter().map(|word| word.len() as i128).collect();
    values.measures[id] = match &mut shape[id].kind {
        Some(Kind::Real { places }) => {
            let fractions = words
                .iter()
                .filter_map(|word| word.split(|&it| it == b'.').nth(1));
            let most = fractions
                .map(<[u8]>::len)
                .max()
                .unwrap_or(2)
                .min(MAX_PLACES);
            let places = *places.get_or_insert(most as u32);
            words
                .iter()
                .map(|word| units(word, places).unwrap_or(0))
                .collect()
        }
        Some(Kind::String { alphabet: letters }) => {
            letters.get_or_insert_with(|| alphabet(words));
            lengths()
        }
        Some(Kind::Text { alphabet: letters }) => {
            letters.get_or_insert_with(|| [alphabet(words), vec![b' ']].concat());
            lengths()
        }
        Some(Kind::Integer | Kind::Integers(_) | Kind::Permutation { .. }) => {
            // A word among the numbers is measured as the first of them, and so widens no range.
            let first = words.iter().find_map(|word| integer(word)).unwrap_or(0);
            words
                .iter()
                .map(|word| integer(word).unwrap_or(first))
                .collect()
        }
        _ => lengths(),
    };
}

/// A decimal in units of the last of so many places.
fn units(word: &[u8], places: u32) -> Option<i128> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let mut parts = unsigned
        .split(|&it| it == b'.')
        .filter(|_| is_numeric(word));
    let (whole, fraction) = (integer(parts.next()?)?, parts.next().unwrap_or_default());
    let missing = places.checked_sub(fraction.len() as u32)?;
    let digits = fraction.iter().try_fold(whole, |sum, digit| {
        sum.checked_mul(10)?.checked_add((digit - b'0').into())
    })?;
    let size = digits
        .checked_mul(10i128.checked_pow(missing)?)
        .filter(|it| *it < 10i128.pow(36))?;
    Some(if unsigned.len() < word.len() {
        -size
    } else {
        size
    })
}

/// Whether numbers keep to a few digits, as binary strings do, beyond what chance would give.
/// Round numbers and runs of one digit are what authors type, so only a change of digit counts.
fn has_few_digits(words: &[&[u8]]) -> bool {
    let mut seen = [false; 256];
    words
        .iter()
        .copied()
        .flatten()
        .for_each(|&digit| seen[usize::from(digit)] = true);
    let kinds = (b'0'..=b'9')
        .filter(|&digit| seen[usize::from(digit)])
        .count();
    if kinds > 4 {
        return false;
    }
    let distinct: BTreeSet<_> = words.iter().take(1000).collect();
    let changes = |word: &[u8]| {
        word.windows(2)
            .filter(|pair| pair[0] != pair[1])
            .count()
            .saturating_sub(1)
    };
    let changes: usize = distinct.iter().map(|word| changes(word)).sum();
    let is_binary = kinds == 2 && seen[usize::from(b'0')] && seen[usize::from(b'1')];
    // Short numbers show it too, if several mix the same two digits and neither is a zero.
    let is_mixed = |word: &[u8]| word.iter().any(|digit| *digit != word[0]);
    let mixed = distinct.iter().filter(|word| is_mixed(word)).count();
    let is_pair = kinds == 2 && !seen[usize::from(b'0')] && mixed >= 3;
    is_pair || changes >= if is_binary { 3 } else { 4 * kinds * kinds }
}

/// The words, if they seem to come from a list: most were seen again, in another test if there are
/// several, and their letters could spell many more.
fn listed(values: &Values, id: FieldId) -> Option<Vec<String>> {
    let site = &values.sites[id];
    // Fields of one line that share several words, such as two cards, share their list.
    let first_words = |id: FieldId| {
        values.columns[id]
            .words
            .iter()
            .take(200)
            .collect::<BTreeSet<_>>()
    };
    let own = first_words(id);
    let shares = |&other: &FieldId| {
        other == id || first_words(other).intersection(&own).count() >= 2.max(own.len() / 2)
    };
    let members = if site.kin.is_empty() {
        site.line
            .iter()
            .copied()
            .filter(shares)
            .chain([id])
            .collect::<BTreeSet<_>>()
    } else {
        site.kin.iter().copied().collect()
    };
    let is_alike =
        |&it: &FieldId| it == id || !values.columns[it].words.iter().any(|word| is_numeric(word));
    let mut sightings: BTreeMap<&[u8], (usize, usize)> = BTreeMap::new();
    for member in members.into_iter().filter(is_alike) {
        for span in values.by_example(member) {
            let mut here = BTreeSet::new();
            for &word in &values.columns[member].words[span] {
                let (times, tests) = sightings.entry(word).or_default();
                (*times, *tests) = (*times + 1, *tests + usize::from(here.insert(word)));
                if sightings.len() > MAX_FOREIGN_WORDS {
                    return None;
                }
            }
        }
    }
    let list = sightings.keys().map(|word| {
        str::from_utf8(word)
            .ok()
            .filter(|it| !it.contains(char::is_control))
            .map(str::to_owned)
    });
    let list: Vec<_> = list.collect::<Option<_>>()?;
    if list.iter().any(|word| !word.is_ascii()) {
        return Some(list);
    }
    let counts: Vec<_> = sightings
        .values()
        .map(|it| if values.tests >= 4 { it.1 } else { it.0 })
        .collect();
    let (total, once) = (
        counts.iter().sum::<usize>(),
        counts.iter().filter(|&&it| it == 1).count(),
    );
    let letters: BTreeSet<_> = sightings.keys().copied().flatten().collect();
    let longest = list.iter().map(String::len).max()?;
    let is_list = match longest {
        1 => {
            list.len() <= 6
                && (4 * once <= total || !letters.iter().any(|it| it.is_ascii_lowercase()))
        }
        _ => {
            let spellings = (letters.len() as f64).powi(longest.min(20) as i32);
            let are_drawings = letters.len() <= 3 && longest > 2 && list.len() > 1;
            list.len() <= MAX_WORDS
                && longest <= 30
                && total >= 3
                && 4 * once <= total
                && (list.len() <= 2 || spellings > 2.0 * list.len() as f64)
                && !are_drawings
        }
    };
    is_list.then_some(list)
}

/// The expression that every word's length equals, and the evidence for it.
fn exact_length(shape: &Shape, values: &Values, id: FieldId) -> Option<(Expr, f64)> {
    let (column, site) = (&values.columns[id], &values.sites[id]);
    let mut numbers = values.earlier_integers(shape, id);
    numbers.sort_by_key(|it| values.counts.contains(it));
    let mut candidates: Vec<_> = numbers.iter().map(|&it| Expr::Field(it)).collect();
    let strings = site
        .earlier
        .iter()
        .rev()
        .take(3)
        .filter(|&&it| is_string(shape, it));
    candidates.extend(strings.map(|&it| Expr::Len(it)));
    let plain = candidates.len();
    for (at, &number) in numbers.iter().enumerate().take(4) {
        let n = Expr::Field(number);
        let times = |factor: Expr| Expr::binary(Op::Mul, factor, n.clone());
        let double = times(Expr::Number(2));
        candidates.extend([
            n.clone().plus(-1),
            double.clone(),
            n.clone().plus(1),
            double.clone().plus(-1),
            double.plus(1),
        ]);
        candidates.extend([
            times(Expr::Number(3)),
            times(Expr::Number(4)),
            Expr::binary(Op::Pow, Expr::Number(2), n.clone()),
        ]);
        candidates.extend(
            numbers[..=at]
                .iter()
                .map(|&other| times(Expr::Field(other))),
        );
    }
    candidates.extend(site.is_row.then_some(Expr::Round));
    candidates.iter().enumerate().find_map(|(rank, candidate)| {
        let mut join = values.join(id, candidate);
        let (mut lengths, mut long) = (BTreeSet::new(), 0);
        for (at, occurrence) in column.occurrences.iter().enumerate() {
            let wanted = usize::try_from(join.at(at, 0)?).ok()?;
            for word in &column.words[column.span(at)] {
                let may_be_cut = !occurrence.is_whole && word.len() >= LONG_WORD;
                if word.len() > wanted || (word.len() < wanted && !may_be_cut) {
                    return None;
                }
                lengths.insert(wanted);
                long += match wanted {
                    ..2 => 0,
                    2..10 => 1,
                    _ => 3,
                };
            }
        }
        let is_sound = match candidate {
            Expr::Field(_) => lengths.last() > Some(&1),
            _ if rank < plain => lengths.len() > 1,
            _ => lengths.len() > 2 || (lengths.len() == 2 && long >= 2),
        };
        let is_binary = column
            .words
            .iter()
            .take(50)
            .copied()
            .flatten()
            .all(|it| b"01".contains(it));
        let evidence =
            1.5 * lengths.len() as f64 + f64::from(long.min(5)) + if is_binary { 3.0 } else { 0.0 };
        is_sound.then(|| (candidate.clone(), evidence))
    })
}
