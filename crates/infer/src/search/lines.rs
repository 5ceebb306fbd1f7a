//! The ways to describe one line, given its *rows*: the places in the examples where it stands.

use std::collections::{BTreeMap, BTreeSet};

use super::counts::{Count, Scope};
use crate::example::{Line, integer, is_numeric};
use crate::expr::Expr;
use crate::fit::Reader;
use crate::model::{Entry, Field, FieldId, Kind, Node};

const LINE: u32 = 3;
const VALUE: u32 = 2;
/// More values than this on a line are an array.
const MAX_VALUES: usize = 12;
const MAX_TAGS: usize = 12;
const MAX_WIDTHS: usize = 5;

/// A reader that stands before the line, and the line. An empty array's is another's, or none.
#[derive(Clone, Copy)]
pub(super) struct Row<'r, 'e, 'a> {
    pub reader: &'r Reader<'e, 'a>,
    pub round: usize,
    pub line: Line<'a>,
}

/// A description of the line, yet to be tried on every row.
#[derive(Clone)]
pub(super) struct Proposal {
    /// Numbered from the `next` that was given.
    pub fields: Vec<Field>,
    pub node: Node,
    pub cost: u32,
}

/// `next` is the id of the first new field.
pub(super) fn proposals(rows: &[Row], scope: &Scope, next: FieldId) -> Vec<Proposal> {
    let mut found = counted(rows, scope, next);
    if rows.iter().any(|row| row.line.width == 0) {
        return found;
    }
    let fixed = fixed(rows, next);
    let is_fixed = fixed.is_some();
    found.extend(tagged(rows, scope, next, fixed.as_ref()));
    found.extend(fixed);
    if !is_fixed {
        found.extend(uncounted(rows, next));
        found.extend(by_width(rows, next));
        found.extend(text(rows, next));
    }
    found
}

/// A field for these words, and the cost of having both numbers and other words in it.
fn field<'a>(words: impl Iterator<Item = &'a [u8]>, count: Option<Expr>) -> (Field, u32) {
    let (mut numbers, mut others) = (0, 0);
    for word in words {
        *(if is_numeric(word) {
            &mut numbers
        } else {
            &mut others
        }) += 1;
    }
    let mixing = match (numbers, others) {
        (0, _) | (_, 0) => 0,
        // One stray word among many numbers is more likely a malformed test.
        (8.., 1) => 30,
        _ if numbers > others => 8,
        _ => 4,
    };
    let field = Field {
        kind: (others == 0).then_some(Kind::Numeric),
        count,
        ..Field::default()
    };
    (field, mixing)
}

fn value(rows: &[Row], at: impl Fn(usize) -> usize) -> (Field, u32) {
    let (field, mixing) = field(
        rows.iter()
            .filter_map(|row| row.line.words().nth(at(row.line.width))),
        None,
    );
    (field, VALUE + mixing)
}

fn array(rows: &[Row], before: usize, after: usize, count: Expr) -> (Field, u32) {
    let mixed = rows.iter().any(|row| !row.line.is_numeric);
    let rows = rows.iter().filter(|_| mixed);
    let words = rows.flat_map(|row| {
        row.line
            .words()
            .take(row.line.width.saturating_sub(after))
            .skip(before)
    });
    field(words, Some(count))
}

fn line(fields: Vec<(Field, u32)>, next: FieldId, cost: u32) -> Proposal {
    Proposal {
        node: Node::line(next..next + fields.len()),
        cost: LINE + cost + fields.iter().map(|it| it.1).sum::<u32>(),
        fields: fields.into_iter().map(|it| it.0).collect(),
    }
}

/// The same number of values on every row.
fn fixed(rows: &[Row], next: FieldId) -> Option<Proposal> {
    let width = rows.first()?.line.width;
    if rows.iter().any(|row| row.line.width != width) {
        return None;
    }
    if width > MAX_VALUES {
        return Some(line(
            vec![array(rows, 0, 0, Expr::Number(width as i128))],
            next,
            12,
        ));
    }
    let mut proposal = line((0..width).map(|at| value(rows, |_| at)).collect(), next, 0);
    proposal.cost -= VALUE * width.saturating_sub(6) as u32;
    Some(proposal)
}

/// An array with a count, between a few single values.
fn counted(rows: &[Row], scope: &Scope, next: FieldId) -> Vec<Proposal> {
    let mut found = Vec::new();
    let narrowest = rows.iter().map(|row| row.line.width).min().unwrap_or(0);
    let widest = rows.iter().max_by_key(|row| row.line.width);
    let probes: Vec<_> = rows.iter().take(6).chain(widest).collect();
    let mut readers: Vec<_> = probes.iter().map(|row| row.reader.clone()).collect();
    let mut scope = scope.clone();
    // A few values that are always there are never better off as a count and its array.
    let is_short = widest.is_some_and(|row| row.line.width == narrowest && narrowest < 5);
    let room = if is_short { 0 } else { narrowest };
    for before in 0..=room.min(4) {
        if let Some(last) = before.checked_sub(1) {
            scope.numbers.push(next + last);
            for (reader, row) in readers.iter_mut().zip(&probes) {
                reader.assume(next + last, row.line.words().nth(last).unwrap_or_default());
            }
        }
        readers
            .iter_mut()
            .zip(&probes)
            .for_each(|(reader, row)| reader.round = row.round);
        let counts = scope.counts();
        for after in 0..=(room - before).min(2) {
            let beside = before + after;
            let holds = |count: &&Count| {
                let mut values = readers
                    .iter()
                    .map(|reader| count.value(reader))
                    .zip(&probes);
                values.all(|(value, row)| {
                    value == Some(row.line.width - beside) || (value == Some(0) && beside == 0)
                })
            };
            for count in counts.iter().filter(holds).take(3) {
                let expr = count.expr();
                let mut fields: Vec<_> = (0..before).map(|at| value(rows, |_| at)).collect();
                fields.push(array(rows, before, after, expr.clone()));
                fields.extend((0..after).map(|at| value(rows, |width| width - after + at)));
                let sharing = 3 * u32::from(before > 0) + 6 * u32::from(after > 0);
                // Where a row may be another line's, its words say nothing of this array.
                if beside == 0 && rows.iter().any(|row| row.reader.count(&expr) == Ok(0)) {
                    let own = rows.iter().filter(|row| row.reader.count(&expr) != Ok(0));
                    let own: Vec<_> = own.copied().collect();
                    fields = vec![array(&own, 0, 0, expr.clone())];
                    fields[0].1 += if own.is_empty() { 100 } else { 0 };
                }
                // Rows of two or three values agree by chance with a count that is always 2 or 3.
                let is_chance = is_short
                    && rows.iter().any(|row| row.round > 0)
                    && readers.iter().all(|it| count.value(it) == Some(narrowest));
                let chance = if is_chance && expr.fields().iter().all(|it| scope.used.contains(it))
                {
                    4
                } else {
                    u32::from(is_chance)
                };
                // A formula of 0 and 1 gives almost any width, and `1 x` beside `2 l r` only looks counted.
                let is_idle = count.cost > 4
                    && expr.fields().iter().any(|&id| {
                        readers
                            .iter()
                            .all(|it| it.value(&Expr::Field(id)) <= Some(1))
                    });
                let widths: BTreeSet<_> = rows.iter().map(|row| row.line.width).collect();
                let is_tag = expr.fields() == [next]
                    && widths.len() > 1
                    && rows.len() >= 4 * widths.len()
                    && widths.last() <= Some(&4);
                let doubt =
                    chance + 4 * u32::from(is_idle) + 16 * u32::from(is_tag && narrowest > 1);
                found.push(line(fields, next, 1 + count.cost + sharing + doubt));
            }
        }
    }
    found
}

/// An array up to the end of the line, or up to a closing number.
fn uncounted(rows: &[Row], next: FieldId) -> Option<Proposal> {
    let first = rows.first()?.line.words().last()?;
    let is_closed = matches!(first, b"0" | b"-1")
        && rows
            .iter()
            .all(|row| row.line.words().position(|it| it == first) == Some(row.line.width - 1));
    let is_plain = |row: &Row| {
        row.line.is_numeric
            && row
                .line
                .words()
                .all(|it| it.contains(&b'.') || integer(it).is_some())
    };
    let are_letters = rows
        .iter()
        .all(|row| row.line.words().all(|it| it.len() == 1));
    if !are_letters && !rows.iter().all(is_plain) {
        return None;
    }
    let mut proposal = line(vec![array(rows, 0, 0, Expr::Rest)], next, 34);
    if let (true, Node::Line(entries)) = (is_closed, &mut proposal.node) {
        entries.push(Entry::Literal(String::from_utf8_lossy(first).into_owned()));
        proposal.cost -= 14;
    }
    Some(proposal)
}

/// Free text, after any numbers that open every row.
fn text(rows: &[Row], next: FieldId) -> Option<Proposal> {
    let opens = |at: &usize| {
        rows.iter()
            .all(|row| row.line.width > at + 1 && row.line.words().nth(*at).is_some_and(is_numeric))
    };
    let words = || rows.iter().flat_map(|row| row.line.words());
    let is_prose = 5 * words().filter(|it| is_numeric(it)).count() < 2 * words().count();
    let before = if is_prose {
        (0..3).take_while(opens).count()
    } else {
        0
    };
    let mut fields: Vec<_> = (0..before).map(|at| (value(rows, |_| at).0, 0)).collect();
    fields.push((free_text(), 0));
    Some(line(fields, next, if is_prose { 22 } else { 75 }))
}

pub(super) fn free_text() -> Field {
    Field {
        kind: Some(Kind::Text { alphabet: None }),
        ..Field::default()
    }
}

fn one_of(branches: Vec<Proposal>, cost: u32) -> Proposal {
    Proposal {
        cost: cost + branches.iter().map(|it| it.cost - LINE).sum::<u32>(),
        fields: branches.iter().flat_map(|it| it.fields.clone()).collect(),
        node: Node::OneOf(branches.into_iter().map(|it| vec![it.node]).collect()),
    }
}

/// One alternative for each number of words, where no word tells them apart.
fn by_width(rows: &[Row], mut next: FieldId) -> Option<Proposal> {
    let mut groups: BTreeMap<usize, Vec<Row>> = BTreeMap::new();
    rows.iter()
        .for_each(|row| groups.entry(row.line.width).or_default().push(*row));
    if groups.len() > MAX_WIDTHS || rows.iter().all(|row| row.line.is_numeric) {
        return None;
    }
    let mut branches = Vec::new();
    for group in groups.values() {
        let branch = fixed(group, next)?;
        next += branch.fields.len();
        branches.push(branch);
    }
    Some(one_of(branches, 20))
}

/// Alternatives that the first word tells apart. `fixed` describes all the rows without them.
fn tagged(
    rows: &[Row],
    scope: &Scope,
    mut next: FieldId,
    fixed: Option<&Proposal>,
) -> Option<Proposal> {
    let mut groups: BTreeMap<&str, Vec<Row>> = BTreeMap::new();
    for row in rows {
        let tag = row.line.words().next()?;
        let is_tag = if is_numeric(tag) {
            tag.len() == 1
        } else {
            tag.len() <= 20 && tag[0] > b' '
        };
        groups
            .entry(str::from_utf8(tag).ok().filter(|_| is_tag)?)
            .or_default()
            .push(*row);
        if groups.len() > MAX_TAGS {
            return None;
        }
    }
    if groups.len() < 2 || (fixed.is_some() && !differ(&groups)) {
        return None;
    }
    let (mut branches, mut cost) = (Vec::new(), 8);
    for (tag, group) in &groups {
        let mut branch = match self::fixed(group, next) {
            Some(branch) if branch.fields[0].count.is_none() => branch,
            _ => {
                let options = counted(group, scope, next)
                    .into_iter()
                    .chain(text(group, next).filter(|it| it.fields.len() > 1));
                let fits = |it: &Proposal| {
                    it.fields[0].count.is_none()
                        && it.fields.iter().all(|field| {
                            field
                                .count
                                .as_ref()
                                .is_none_or(|it| !it.fields().contains(&next))
                        })
                };
                options.filter(fits).min_by_key(|it| it.cost)?
            }
        };
        if let Node::Line(entries) = &mut branch.node {
            entries[0] = Entry::Literal((*tag).to_owned());
        }
        let is_word = !is_numeric(tag.as_bytes());
        cost += if group.len() == 1 { 3 } else { 0 };
        branch.cost = LINE + (branch.cost - LINE) / if is_word && group.len() > 1 { 3 } else { 1 };
        next += branch.fields.len();
        branches.push(branch);
    }
    let mut proposal = one_of(branches, cost);
    if let Some(fixed) = fixed {
        proposal.cost = proposal.cost.min(fixed.cost - 1);
    }
    Some(proposal)
}

/// Whether rows of one width plainly mean different things under different tags: a column holds
/// words under one and numbers under another, or two columns are in order under only one.
fn differ(groups: &BTreeMap<&str, Vec<Row>>) -> bool {
    const ENOUGH: usize = 12;
    let signature = |rows: &Vec<Row>| {
        let numbers: Vec<Vec<_>> = rows
            .iter()
            .map(|row| row.line.words().skip(1).map(integer).collect())
            .collect();
        let columns = 0..numbers[0].len().min(MAX_VALUES);
        let signs = columns.map(|at| {
            let is_word = numbers.iter().all(|row| row[at].is_none());
            let rises =
                at > 0 && rows.len() >= ENOUGH && numbers.iter().all(|row| row[at - 1] <= row[at]);
            (is_word, rises && !is_word)
        });
        signs.collect::<Vec<_>>()
    };
    let is_numeric = groups.values().flatten().all(|row| row.line.is_numeric);
    let least = if is_numeric { ENOUGH } else { 2 };
    groups.len() <= 4
        && groups.values().all(|rows| rows.len() >= least)
        && groups
            .values()
            .map(signature)
            .collect::<Vec<_>>()
            .windows(2)
            .any(|pair| pair[0] != pair[1])
}
