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
use super::repeats::{ROWS, repeats};
use crate::example::{Example, Line};
use crate::expr::Expr;
use crate::fit::Reader;
use crate::model::{Entry, Field, Kind, Node, Rounds, Shape};

const REPEAT: u32 = 2;
const OPENING: u32 = 7;
const PLAIN_COUNT: u32 = 7;
const SUM_OF_ROWS: u32 = 9;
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
        for (rounds, cost, is_sum) in repeats(&draft.readers, &draft.scope, draft.depth()) {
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
