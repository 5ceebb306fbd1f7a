//! Trying each candidate on the examples.
//!
//! The statement's own examples are never wrong. Of a problem's tests, one in ten may break a firm
//! claim: then the statement is believed, and those tests are left out.

use judge_generator::Format;

use super::build::build;
use super::kinds::Kinds;
use super::{Candidate, Fact};
use crate::example::Example;
use crate::expr::Expr;
use crate::fit::fits;
use crate::model::{Kind, Node, Rounds, Shape};
use crate::print::print;
use crate::statement::scope::Scope;

/// Each candidate is tried on about this many bytes of examples, the smallest first. The others
/// are read once, at the end.
const TRIED_BYTES: usize = 12_000;
/// How many times a larger example that breaks the result may join them.
const MAX_ROUNDS: usize = 3;
const MAX_CANDIDATES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum CheckOutcome {
    Kept,
    /// The format language cannot say it, or not together with the facts before it.
    Unwritable,
    RefutedBy(String),
}

impl CheckOutcome {
    pub(super) fn refuted_by(&self) -> Option<&str> {
        match self {
            Self::RefutedBy(example) => Some(example),
            _ => None,
        }
    }
}

pub(super) struct Checked {
    pub facts: Vec<Fact>,
    /// One for each candidate.
    pub outcomes: Vec<CheckOutcome>,
}

struct Checker<'c> {
    scope: &'c Scope<'c>,
    kinds: &'c Kinds,
    /// The examples that each candidate is tried on, each with whether it is the statement's.
    tried: Vec<(&'c Example<'c>, bool)>,
}

pub(super) fn check(
    scope: &Scope,
    kinds: &Kinds,
    candidates: &[Candidate],
    examples: &[&Example],
    samples: usize,
) -> Checked {
    let mut checker = Checker {
        scope,
        kinds,
        tried: Vec::new(),
    };
    let bare = checker.format(&[]);
    let usable = examples
        .iter()
        .enumerate()
        .map(|(at, it)| (*it, at < samples));
    let mut others: Vec<_> = usable
        .filter(|it| !it.0.is_cut && fits(&scope.layout.shape, it.0))
        .collect();
    others.sort_by_key(|it| (!it.1, it.0.bytes.len()));
    let is_readable = |example: &Example| {
        bare.as_ref()
            .is_some_and(|it| it.read(example.bytes).is_ok())
    };
    let mut bytes = 0;
    let small = others.iter().take_while(|it| {
        bytes += it.0.bytes.len();
        bytes <= TRIED_BYTES
    });
    checker.tried = others
        .drain(..small.count())
        .filter(|it| is_readable(it.0))
        .collect();
    let mut checked = checker.run(candidates);
    for _ in 0..MAX_ROUNDS {
        let Some(format) = checker.format(&checked.facts) else {
            break;
        };
        let breaks = |it: &(&Example, bool)| format.read(it.0.bytes).is_err() && is_readable(it.0);
        others.retain(breaks);
        if others.len() <= examples.len() / 10 && others.iter().all(|it| !it.1) {
            break;
        }
        // Many tests break it, so the smallest of them counts as much as an example.
        checker.tried.push((others.remove(0).0, true));
        checked = checker.run(candidates);
    }
    checked
}

impl Checker<'_> {
    fn run(&self, candidates: &[Candidate]) -> Checked {
        let (mut facts, mut outcomes) = (Vec::<Fact>::new(), Vec::new());
        let mut firm = 0;
        for (at, candidate) in candidates.iter().enumerate() {
            let mut outcome = CheckOutcome::Unwritable;
            for way in candidate.ways.iter().filter(|_| at < MAX_CANDIDATES) {
                let settled = if candidate.is_firm {
                    &[][..]
                } else {
                    &facts[..firm]
                };
                let new = way
                    .iter()
                    .filter(|it| !facts.contains(it) && !is_settled(it, settled, &facts));
                let tried: Vec<_> = facts.iter().chain(new).cloned().collect();
                let found = if tried.len() == facts.len() {
                    CheckOutcome::Kept
                } else {
                    self.outcome(&tried, candidate.is_firm)
                };
                if found == CheckOutcome::Kept {
                    (facts, outcome) = (tried, found);
                    break;
                }
                if way == &candidate.ways[0] {
                    outcome = found;
                }
            }
            firm = if candidate.is_firm { facts.len() } else { firm };
            outcomes.push(outcome);
        }
        Checked { facts, outcomes }
    }

    fn outcome(&self, facts: &[Fact], is_firm: bool) -> CheckOutcome {
        let Some(format) = self.format(facts) else {
            return CheckOutcome::Unwritable;
        };
        let breaking: Vec<_> = self
            .tried
            .iter()
            .filter(|it| format.read(it.0.bytes).is_err())
            .collect();
        let allowed = if is_firm || !breaking.is_empty() && self.are_out(facts, breaking.len()) {
            self.tried.len() / 10
        } else {
            0
        };
        match breaking
            .iter()
            .find(|it| it.1)
            .or(breaking.first().filter(|_| breaking.len() > allowed))
        {
            Some((example, _)) => CheckOutcome::RefutedBy(example.name.to_owned()),
            None => CheckOutcome::Kept,
        }
    }

    /// Whether as many tests were out already, before the last of the facts.
    fn are_out(&self, facts: &[Fact], count: usize) -> bool {
        let before = self.format(&facts[..facts.len() - 1]);
        before.is_some_and(|format| {
            self.tried
                .iter()
                .filter(|it| format.read(it.0.bytes).is_err())
                .count()
                >= count
        })
    }

    /// The format that has these facts, and allows anything else.
    fn format(&self, facts: &[Fact]) -> Option<Format> {
        let mut shape = build(self.scope, self.kinds, facts)?;
        loosen(&mut shape, self.kinds);
        Format::parse(&print(&shape)).ok()
    }
}

/// Whether a fact is about something that earlier ones have settled: a side of a range that a
/// firm one bounds, or a kind.
fn is_settled(fact: &Fact, firm: &[Fact], all: &[Fact]) -> bool {
    match fact {
        Fact::Bound(bound) => firm.iter().any(|it| matches!(it, Fact::Bound(it) if (it.field, it.side) == (bound.field, bound.side) && !it.is_later && (bound.expr.constant().is_some() || it.expr.constant().is_none()))),
        Fact::Kind(id, _) => all.iter().any(|it| matches!(it, Fact::Kind(other, _) if other == id)),
        _ => false,
    }
}

fn loosen(shape: &mut Shape, kinds: &Kinds) {
    const HUGE: i128 = 10i128.pow(19);
    for (id, field) in shape.fields.iter_mut().enumerate() {
        let kind = field
            .kind
            .take()
            .filter(|it| *it != Kind::Numeric)
            .unwrap_or_else(|| kinds.of(id).clone());
        let (low, high) = match kind {
            Kind::Integer => (-HUGE * HUGE / 100, HUGE * HUGE / 100),
            Kind::Real { .. } => (-HUGE, HUGE),
            _ => (1, 1 << 30),
        };
        field.low.get_or_insert(Expr::Number(low));
        field.high.get_or_insert(Expr::Number(high));
        field.kind = Some(match kind {
            Kind::String { alphabet: None } => Kind::String {
                alphabet: Some((b'!'..=b'~').collect()),
            },
            Kind::Text { alphabet: None } => Kind::Text {
                alphabet: Some((b' '..=b'~').collect()),
            },
            kind => kind,
        });
        if field.count == Some(Expr::Rest) {
            field.lengths = (0, 1 << 20);
        }
    }
    fn rounds(nodes: &mut [Node]) {
        for node in nodes {
            let Node::Repeat(repeat) = node else { continue };
            if let Rounds::Until { low, high, .. } = &mut repeat.rounds {
                low.get_or_insert(Expr::Number(0));
                high.get_or_insert(Expr::Number(1 << 30));
            }
            rounds(&mut repeat.body);
        }
    }
    rounds(&mut shape.root);
}
