//! Building shapes for a sample, a line at a time and cheapest first.
//!
//! A *draft* is the top of a shape, with a reader in each example just after what it explains. It
//! grows by a line, or by a repeat of one line, which is described from all its rows. A repeat of
//! several lines is *opened*, built from its first round in each example, and *closed* by reading
//! all its rounds.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use super::counts::Scope;
use super::lines::{Proposal, Row, free_text, proposals};
use crate::example::{Example, Line};
use crate::expr::Expr;
use crate::fit::Reader;
use crate::model::{Entry, Field, Kind, Node, Rounds, Shape};

const REPEAT: u32 = 2;
const OPENING: u32 = 7;
const CONSTANT: u32 = 7;
const PLAIN_COUNT: u32 = 7;
const SUM_OF_ROWS: u32 = 9;
const UNTIL_CLOSING: u32 = 7;
const UNTIL_END: u32 = 16;
/// Lines of free text up to the end, which explain anything.
const ANYTHING: u32 = 150;
/// Shapes are collected until they cost this much more than the first.
const MARGIN: u32 = 7;
const MAX_SHAPES: usize = 6;
const MAX_DEPTH: usize = 3;
/// Drafts that stand at the same places differ only in what they can count, so a few are enough.
const DRAFTS_AT_A_PLACE: u8 = 3;
/// The lines that a search may read, beyond a few passes over the sample.
const WORK: usize = 400_000;
/// What growing a draft counts as, in lines read.
const WORK_OF_A_DRAFT: usize = 150;
/// A repeat's line is described from at most this many rows of each example.
const ROWS: usize = 300;

#[derive(Clone)]
struct Draft<'e, 'a> {
    fields: Vec<Field>,
    /// Those of the innermost open block.
    nodes: Vec<Node>,
    scope: Scope,
    /// In the examples that reach this block.
    readers: Vec<Reader<'e, 'a>>,
    /// The draft as it was before the innermost open repeat, and that repeat's rounds.
    outer: Option<Rc<(Draft<'e, 'a>, Rounds)>>,
    cost: u32,
}

struct Search<'e, 'a> {
    drafts: Vec<Option<Draft<'e, 'a>>>,
    /// Costs, and positions in `drafts`.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    work: usize,
}

/// The cheapest few shapes that explain every example of the sample, with their costs. None is looked
/// for above `limit`.
pub(super) fn shapes(sample: &[&Example], limit: u32) -> Vec<(Shape, u32)> {
    let mut search = Search {
        drafts: Vec::new(),
        queue: BinaryHeap::new(),
        work: 0,
    };
    search.push(Draft {
        fields: Vec::new(),
        nodes: Vec::new(),
        scope: Scope::default(),
        readers: sample.iter().map(|it| Reader::new(it)).collect(),
        outer: None,
        cost: 0,
    });
    let budget = WORK + 30 * sample.iter().map(|it| it.lines.len()).sum::<usize>();
    let (mut found, mut visits) = (Vec::new(), HashMap::new());
    let mut limit = limit.min(ANYTHING);
    while let Some(Reverse((cost, at))) = search.queue.pop() {
        let Some(draft) = search.drafts[at]
            .take()
            .filter(|_| cost <= limit && found.len() < MAX_SHAPES)
        else {
            break;
        };
        if draft.outer.is_none() && draft.readers.iter().all(|it| it.rest().is_empty()) {
            limit = limit.min(cost + MARGIN);
            let (fields, root) = (draft.fields, draft.nodes);
            found.push((Shape { fields, root }, cost));
        } else if search.work < budget {
            let visits: &mut u8 = visits.entry(draft.place()).or_default();
            if *visits < DRAFTS_AT_A_PLACE {
                *visits += 1;
                search.grow(&draft);
            }
        }
    }
    if found.is_empty() {
        let root = vec![Node::repeat(Rounds::until(None), vec![Node::line([0])])];
        let fields = vec![free_text()];
        found.push((Shape { fields, root }, ANYTHING));
    }
    found
}

impl Draft<'_, '_> {
    fn depth(&self) -> usize {
        self.outer.as_ref().map_or(0, |outer| outer.0.depth() + 1)
    }

    /// Where its readers stand, and which repeats are open since where.
    fn place(&self) -> (Vec<usize>, String) {
        let (mut places, mut open) = self
            .outer
            .as_ref()
            .map(|it| it.0.place())
            .unwrap_or_default();
        places.extend(self.readers.iter().map(|reader| reader.at));
        open.extend(self.outer.iter().map(|outer| format!("{:?}", outer.1)));
        (places, open)
    }
}

impl<'e, 'a> Search<'e, 'a> {
    fn push(&mut self, draft: Draft<'e, 'a>) {
        self.queue.push(Reverse((draft.cost, self.drafts.len())));
        self.drafts.push(Some(draft));
    }

    fn grow(&mut self, draft: &Draft<'e, 'a>) {
        self.work += WORK_OF_A_DRAFT;
        self.close(draft);
        if draft.readers.iter().all(|reader| reader.rest().is_empty()) {
            return;
        }
        let rows = draft.readers.iter().map(|reader| Row {
            reader,
            round: reader.round,
            line: reader.rest().first().copied().unwrap_or(Line::EMPTY),
        });
        for proposal in proposals(&rows.collect::<Vec<_>>(), &draft.scope, draft.fields.len()) {
            self.append(draft, proposal);
        }
        for (rounds, cost, is_sum) in repeats(draft) {
            // Two lists in a row may have ranges of their own, so they are preferred to one of both.
            self.repeat_line(draft, &rounds, cost + if is_sum { SUM_OF_ROWS } else { 0 });
            if draft.depth() < MAX_DEPTH && may_open(draft, &rounds, cost) {
                self.open(draft, rounds, cost);
            }
        }
    }

    /// Queues the draft with one more node, if that fits in every example.
    fn append(&mut self, draft: &Draft<'e, 'a>, proposal: Proposal) -> bool {
        let fields = [&draft.fields[..], &proposal.fields].concat();
        let mut readers = Vec::with_capacity(draft.readers.len());
        for before in &draft.readers {
            let mut reader = before.clone();
            let read = reader.block(&fields, std::slice::from_ref(&proposal.node), None);
            self.work += 1 + reader.at - before.at;
            if read.is_err() {
                return false;
            }
            readers.push(reader);
        }
        if readers
            .iter()
            .zip(&draft.readers)
            .all(|(after, before)| after.at == before.at)
        {
            return false;
        }
        let mut scope = draft.scope.clone();
        if let Node::Line(entries) = &proposal.node {
            for id in entries
                .iter()
                .filter_map(Entry::field)
                .filter(|&id| fields[id].count.is_none())
            {
                match fields[id].kind {
                    Some(Kind::Numeric) => scope.numbers.push(id),
                    _ => scope.strings.push(id),
                }
            }
        }
        scope.used.extend(
            proposal
                .fields
                .iter()
                .flat_map(|it| &it.count)
                .flat_map(Expr::fields),
        );
        if let Node::Repeat(repeat) = &proposal.node
            && let Rounds::Count(count) = &repeat.rounds
        {
            scope.used.extend(count.fields());
        }
        self.push(Draft {
            fields,
            nodes: [&draft.nodes[..], &[proposal.node]].concat(),
            scope,
            readers,
            outer: draft.outer.clone(),
            cost: draft.cost + proposal.cost,
        });
        true
    }

    fn repeat_line(&mut self, draft: &Draft<'e, 'a>, rounds: &Rounds, cost: u32) {
        let mut rows = Vec::new();
        for reader in &draft.readers {
            let count = match rounds {
                Rounds::Count(count) => reader.count(count).unwrap_or(0),
                Rounds::Until { closing, .. } => {
                    let is_closing = |line: &Line| closing.as_ref().is_some_and(|it| line.is(it));
                    reader
                        .rest()
                        .iter()
                        .take(ROWS)
                        .take_while(|line| !is_closing(line))
                        .count()
                }
            };
            let lines = reader.rest().iter().take(count.min(ROWS)).enumerate();
            rows.extend(lines.map(|(round, &line)| Row {
                reader,
                round,
                line,
            }));
        }
        if rows.is_empty() {
            return;
        }
        self.work += rows.len() + WORK_OF_A_DRAFT;
        // Repeating what stands just once explains nothing, though it may be right.
        let idle = if rows.iter().all(|row| row.round == 0) {
            2
        } else {
            0
        };
        let scope = inside(&draft.scope, rounds);
        for mut proposal in proposals(&rows, &scope, draft.fields.len()) {
            proposal.node = Node::repeat(rounds.clone(), vec![proposal.node]);
            proposal.cost += REPEAT + cost + idle;
            self.append(draft, proposal);
        }
    }

    fn open(&mut self, draft: &Draft<'e, 'a>, rounds: Rounds, cost: u32) {
        let is_reached = |reader: &&Reader| match &rounds {
            Rounds::Count(count) => reader.count(count) != Ok(0),
            Rounds::Until { closing, .. } => (reader.rest().first())
                .is_some_and(|line| closing.as_ref().is_none_or(|it| !line.is(it))),
        };
        let mut readers: Vec<_> = draft.readers.iter().filter(is_reached).cloned().collect();
        readers.iter_mut().for_each(|reader| reader.round = 0);
        self.push(Draft {
            fields: draft.fields.clone(),
            nodes: Vec::new(),
            scope: inside(&draft.scope, &rounds),
            readers,
            cost: draft.cost + OPENING + cost + 2 * draft.depth() as u32,
            outer: Some(Rc::new((draft.clone(), rounds))),
        });
    }

    fn close(&mut self, draft: &Draft<'e, 'a>) {
        let Some((outer, rounds)) = draft.outer.as_deref() else {
            return;
        };
        if matches!(&draft.nodes[..], [] | [Node::Line(_) | Node::OneOf(_)]) {
            return;
        }
        let mut proposal = Proposal {
            fields: draft.fields[outer.fields.len()..].to_vec(),
            node: Node::repeat(rounds.clone(), draft.nodes.clone()),
            cost: draft.cost - outer.cost,
        };
        let has_words =
            |reader: &Reader| reader.rest().iter().take(ROWS).any(|line| !line.is_numeric);
        if !self.append(outer, proposal.clone()) && outer.readers.iter().any(has_words) {
            // What looked like numbers in the first round may be words in a later one.
            let numeric = proposal
                .fields
                .iter_mut()
                .filter(|it| it.kind == Some(Kind::Numeric));
            numeric.for_each(|field| field.kind = None);
            proposal.cost += 12;
            self.append(outer, proposal);
        }
    }
}

/// Whether a repeat of several lines is worth trying: its count is plain, and there are lines enough.
fn may_open(draft: &Draft, rounds: &Rounds, cost: u32) -> bool {
    let Rounds::Count(count) = rounds else {
        return true;
    };
    let has_room = |reader: &Reader| {
        reader
            .count(count)
            .is_ok_and(|it| 3 * it <= 2 * reader.rest().len())
    };
    (cost <= PLAIN_COUNT || count.constant().is_some()) && draft.readers.iter().all(has_room)
}

fn inside(scope: &Scope, rounds: &Rounds) -> Scope {
    let mut scope = scope.clone();
    scope.rounds = None;
    if let Rounds::Count(count) = rounds {
        scope.used.extend(count.fields());
        scope.rounds = Some(count.clone());
    }
    scope
}

/// The repeats that could start here, with their costs and whether their counts are sums.
fn repeats(draft: &Draft) -> Vec<(Rounds, u32, bool)> {
    let mut found = Vec::new();
    let mut seen: Vec<Vec<usize>> = Vec::new();
    for count in draft.scope.counts() {
        let fitting = |reader: &Reader| count.value(reader).filter(|&it| it <= reader.rest().len());
        let Some(counts) = draft
            .readers
            .iter()
            .map(fitting)
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        // In an open block, counts that agree in its first rounds may differ in later ones.
        let twins = seen.iter().filter(|it| **it == counts).count();
        if counts.iter().any(|&count| count > 0) && twins < 2 + draft.depth() {
            seen.push(counts);
            found.push((Rounds::Count(count.expr()), count.cost, count.is_sum()));
        }
    }
    let alike = |reader: &Reader| {
        let looks = |line: &Line| (line.width, line.is_numeric);
        let first = reader.rest().first().map(looks);
        reader
            .rest()
            .iter()
            .take(ROWS)
            .take_while(|line| Some(looks(line)) == first)
            .count()
    };
    let run = draft.readers.iter().map(alike).min().unwrap_or(0);
    let left = draft.readers.iter().map(|reader| reader.rest().len());
    let left = left
        .clone()
        .min()
        .filter(|&least| left.max() == Some(least));
    let mut constants = vec![run, run.saturating_sub(1), left.unwrap_or(0)];
    constants.retain(|&count| (3..ROWS).contains(&count));
    constants.sort_unstable();
    constants.dedup();
    for count in constants {
        // One or two examples say little for a number of rows that no value gives.
        let is_numeric = draft.readers[0].rest()[0].is_numeric;
        let doubt = if is_numeric && count > 4 {
            12 / (draft.readers.len() as u32).pow(2)
        } else {
            0
        };
        // A few lines of one number each are more often different things than a list.
        let is_few = is_numeric && count <= 5 && draft.readers[0].rest()[0].width == 1;
        let doubt = if is_few { 4 * count as u32 } else { doubt };
        let rarity = count.ilog2().saturating_sub(2) * 2 + doubt;
        found.push((
            Rounds::Count(Expr::Number(count as i128)),
            CONSTANT + rarity,
            false,
        ));
    }
    for closing in closing_lines(&draft.readers) {
        let cost = UNTIL_CLOSING + 4 * draft.depth() as u32;
        found.push((Rounds::until(Some(closing)), cost, false));
    }
    if draft.outer.is_none() {
        // A count that was read and never used is a sign that this is not how the input ends.
        let unused = draft
            .scope
            .numbers
            .iter()
            .any(|id| !draft.scope.used.contains(id));
        found.push((
            Rounds::until(None),
            UNTIL_END + 8 * u32::from(unused),
            false,
        ));
    }
    found
}

/// Lines that may close a repeat: the last of every example, or the next that looks the part.
fn closing_lines(readers: &[Reader]) -> Vec<String> {
    let text = |line: &Line| {
        Some(
            line.words()
                .map(|it| str::from_utf8(it).ok())
                .collect::<Option<Vec<_>>>()?
                .join(" "),
        )
    };
    let looks_closing = |line: &Line| {
        const WORDS: [&[u8]; 12] = [
            b"0", b"-1", b"end", b"#", b"*", b".", b"$", b"q", b"quit", b"exit", b"stop", b"-999",
        ];
        line.width <= 8
            && line
                .words()
                .all(|word| WORDS.iter().any(|it| word.eq_ignore_ascii_case(it)))
    };
    let Some(first) = readers.iter().max_by_key(|reader| reader.rest().len()) else {
        return Vec::new();
    };
    let last = first
        .rest()
        .last()
        .filter(|line| looks_closing(line) || (readers.len() >= 3 && line.text.len() <= 20));
    let last = last.and_then(text).filter(|text| {
        readers
            .iter()
            .all(|it| it.rest().last().is_some_and(|line| line.is(text)))
    });
    let next = first
        .rest()
        .iter()
        .take(ROWS)
        .skip(1)
        .find(|line| looks_closing(line))
        .and_then(text);
    let next = next.filter(|text| {
        readers
            .iter()
            .all(|it| it.rest().iter().take(10 * ROWS).any(|line| line.is(text)))
    });
    let mut found: Vec<_> = last.into_iter().chain(next).collect();
    found.dedup();
    found
}
