//! Promises about whole arrays: permutations, order, and distinct values or rows.

use std::cmp::Ordering;

use super::values::{Group, Values, is_integer};
use super::{Guess, sums};
use crate::model::{FieldId, Form, Kind, Order, Shape};

/// The evidence that each promise needs.
const PERMUTATION: f64 = 4.0;
const SORTED: f64 = 9.0;
/// The repeats that chance would have given, had they been allowed.
pub(super) const REPEATS: f64 = 3.0;
/// Rows are mostly points or pairs, which are promised to differ more often than numbers are.
const REPEATED_ROWS: f64 = 1.5;

pub(super) fn guess(shape: &Shape, values: &Values, ends: &[FieldId], guesses: &mut Vec<Guess>) {
    let mut distinct = Vec::new();
    for id in values.seen().filter(|id| !ends.contains(id)) {
        let field = &shape[id];
        let is_settled = field.distinct || field.order.is_some() || !field.or_words.is_empty();
        let has_no_promise = matches!(field.kind, Some(Kind::Permutation { .. } | Kind::Joined(_)));
        let Some(groups) = values
            .groups(shape, id)
            .filter(|_| !is_settled && !has_no_promise)
        else {
            continue;
        };
        // Columns cannot stand beside an array, nor can a count be one of them.
        let line = &values.sites[id].line;
        if field.count.is_none()
            && line
                .iter()
                .any(|it| shape[*it].count.is_some() || values.counts.contains(it))
        {
            continue;
        }
        let array = Array {
            shape,
            values,
            id,
            groups,
        };
        if array.promises(guesses) {
            distinct.push(id);
        }
        if is_integer(shape, id) {
            sums::guess(shape, values, id, &array.groups, guesses);
        }
    }
    for id in values
        .seen()
        .filter(|&id| values.sites[id].line[0] == id && !ends.contains(&id))
    {
        if !values.sites[id].line.iter().any(|it| distinct.contains(it)) {
            distinct_rows(shape, values, id, guesses);
        }
    }
}

struct Array<'x, 'a> {
    shape: &'x Shape,
    values: &'x Values<'a>,
    id: FieldId,
    groups: Vec<Group>,
}

/// The bits in the order of so many different things.
fn orders(count: usize) -> f64 {
    (2..=count.min(40)).map(|it| (it as f64).log2()).sum()
}

pub(super) fn are_distinct<T: Ord + Copy>(items: &[T]) -> bool {
    let has_twins = |items: &[T]| {
        let mut items = items.to_vec();
        items.sort_unstable();
        items.windows(2).any(|pair| pair[0] == pair[1])
    };
    !has_twins(&items[..items.len().min(500)]) && (items.len() <= 500 || !has_twins(items))
}

/// The equal pairs that chance gives among so many values from so many possible ones.
pub(super) fn expected_repeats(count: usize, possible: f64) -> f64 {
    // Tests like 1 2 3 are typed whether or not values may repeat, so no one test decides.
    let aimed = if count >= 2 { 0.1 } else { 0.0 };
    (count as f64 * (count as f64 - 1.0) / 2.0 / possible.max(1.0)).min(if count < 30 {
        1.0
    } else {
        2.0
    }) + aimed
}

impl Array<'_, '_> {
    fn is_numeric(&self) -> bool {
        matches!(
            self.shape[self.id].kind,
            Some(Kind::Integer | Kind::Integers(_) | Kind::Real { .. })
        )
    }

    fn numbers(&self, group: &Group) -> &[i128] {
        &self.values.measures[self.id][group.span.clone()]
    }

    fn compare(&self, left: usize, right: usize) -> Ordering {
        let (measures, words) = (
            &self.values.measures[self.id],
            &self.values.columns[self.id].words,
        );
        match self.shape[self.id].kind {
            _ if self.is_numeric() => measures[left].cmp(&measures[right]),
            Some(Kind::Digits) => {
                (measures[left], words[left]).cmp(&(measures[right], words[right]))
            }
            _ => words[left].cmp(words[right]),
        }
    }

    /// Returns whether the values were found to be distinct.
    fn promises(&self, guesses: &mut Vec<Guess>) -> bool {
        let (id, doubt) = (self.id, self.values.sites[self.id].doubt());
        let words = |group: &Group| &self.values.columns[id].words[group.span.clone()];
        let is_distinct = self.groups.iter().all(|it| {
            if self.is_numeric() {
                are_distinct(self.numbers(it))
            } else {
                are_distinct(words(it))
            }
        });
        let order = [Order::Ascending, Order::Descending]
            .into_iter()
            .find(|&it| self.sortedness(it) >= SORTED * doubt);
        let order = order.filter(|_| !matches!(self.shape[id].kind, Some(Kind::Words(_))));
        if let Some(from_zero) = self
            .permutation()
            .filter(|_| is_distinct && order.is_none() && doubt == 1.0)
        {
            guesses.push(Box::new(move |shape| {
                shape[id].kind = Some(Kind::Permutation { from_zero });
                shape[id].notes = vec!["always a permutation".to_owned()];
            }));
            return true;
        }
        let repeats: f64 = self
            .groups
            .iter()
            .map(|it| expected_repeats(it.span.len(), self.possible(it)))
            .sum();
        let needed = if order.is_some() {
            REPEATS / 3.0
        } else {
            REPEATS * doubt
        };
        let distinct = is_distinct && repeats >= needed;
        if distinct || order.is_some() {
            guesses.push(Box::new(move |shape| {
                (shape[id].distinct, shape[id].order) = (distinct, order);
                shape[id]
                    .notes
                    .extend(order.map(|_| "always in order".to_owned()));
                shape[id]
                    .notes
                    .extend(distinct.then(|| "never repeated".to_owned()));
            }));
        }
        distinct
    }

    /// About how many values the group was drawn from.
    fn possible(&self, group: &Group) -> f64 {
        let numbers = self.numbers(group).iter();
        let (least, greatest) = (
            numbers.clone().min().unwrap_or(&0),
            numbers.max().unwrap_or(&0),
        );
        match &self.shape[self.id].kind {
            _ if self.is_numeric() => (greatest - least + 1) as f64,
            Some(Kind::Words(words)) => words.len() as f64,
            Some(Kind::String {
                alphabet: Some(letters),
            }) => (letters.len() as f64).powf(*least as f64),
            _ => f64::INFINITY,
        }
    }

    /// The evidence that every group is in this order; none if one is not.
    fn sortedness(&self, order: Order) -> f64 {
        let wrong = if order == Order::Ascending {
            Ordering::Greater
        } else {
            Ordering::Less
        };
        let mut evidence = 0.0;
        for group in &self.groups {
            let mut steps = 0;
            for at in group.span.clone().skip(1) {
                match self.compare(at - 1, at) {
                    step if step == wrong => return 0.0,
                    step => steps += usize::from(step.is_ne()),
                }
            }
            // People type 1 2 3 4 5 without meaning anything by the order.
            let is_counting = self.possible(group) <= (steps + 1) as f64;
            evidence += orders(steps + 1).min(if is_counting {
                2.0
            } else {
                7.0 + steps as f64 / 10.0
            });
        }
        evidence
    }

    /// Whether they start from zero, if groups that are distinct are permutations.
    fn permutation(&self) -> Option<bool> {
        let first = *self.values.measures[self.id]
            .iter()
            .min()
            .filter(|it| (0..=1).contains(*it))?;
        let mut evidence = 0.0;
        for group in self
            .groups
            .iter()
            .filter(|it| it.is_whole && is_integer(self.shape, self.id))
        {
            let count = group.span.len();
            if self
                .numbers(group)
                .iter()
                .any(|&it| it >= first + count as i128)
            {
                return None;
            }
            let bits = count.min(40) as f64 * (count.clamp(1, 40) as f64).log2() - orders(count);
            evidence += if self.numbers(group).is_sorted() {
                bits.min(1.0)
            } else {
                bits
            };
        }
        (evidence >= PERMUTATION).then_some(first == 0)
    }
}

/// Rows of several single values, of which no two are equal. `id` is the first of the line.
fn distinct_rows(shape: &Shape, values: &Values, id: FieldId, guesses: &mut Vec<Guess>) {
    let line = &values.sites[id].line;
    let is_plain = line.len() > 1 && line.iter().all(|&it| shape[it].count.is_none());
    let Some(groups) = line
        .iter()
        .map(|&it| values.rows(it).filter(|_| is_plain))
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let mut repeats = 0.0;
    // After a cut the last column is the shortest, and it may lack a whole group.
    for last in &groups[groups.len() - 1] {
        let time = values.columns[line[line.len() - 1]].occurrences[last.first].time;
        let start = |&it: &FieldId| {
            values.columns[it]
                .occurrences
                .partition_point(|it| it.time < time)
        };
        let starts: Vec<_> = line.iter().map(start).collect();
        let count = last.span.len();
        let row = |at: usize| {
            line.iter()
                .zip(&starts)
                .map(move |(&it, start)| values.columns[it].words[start + at])
        };
        let mut order: Vec<_> = (0..count).collect();
        order.sort_unstable_by(|&a, &b| row(a).cmp(row(b)));
        if order.windows(2).any(|pair| row(pair[0]).eq(row(pair[1]))) {
            return;
        }
        let spread = |(&it, &start): (&FieldId, &usize)| {
            let measures = values.measures[it][start..start + count].iter();
            let spread = measures
                .clone()
                .max()
                .zip(measures.min())
                .map_or(1, |it| it.0 - it.1 + 1);
            if is_integer(shape, it) {
                spread as f64
            } else {
                count as f64
            }
        };
        repeats += expected_repeats(count, line.iter().zip(&starts).map(spread).product());
    }
    if repeats >= REPEATED_ROWS * values.sites[id].doubt() {
        guesses.push(Box::new(move |shape| {
            if let Some(repeat) = shape
                .repeat_around(id)
                .filter(|it| !it.distinct && it.form == Form::Any)
            {
                repeat.distinct = true;
                repeat.notes.push("no row was repeated".to_owned());
            }
        }));
    }
}
