//! From claims to a shape with its ranges and promises.
//!
//! A *fact* is one thing that a format can say. A claim gives *candidates*, each a list of ways to
//! take it, and the first way that the examples keep is taken. What must hold: a fact is in the
//! shape only if the format, with it, still accepts the examples; and a promise that leaves no
//! fact is reported.

mod binding;
mod build;
mod check;
mod compare;
mod conditions;
mod graphs;
mod kinds;
mod positions;
mod powers;
mod properties;
mod ranges;
mod resolve;

use super::claims::{Claim, Claims, Says, Trait};
use super::language::{Relation, Sentence, Term};
use super::scope::Scope;
use crate::Warning;
use crate::example::Example;
use crate::expr::Expr;
use crate::model::{FieldId, Kind, Order, Shape};

pub(super) use powers::constant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Low,
    High,
}

/// A bound on a number, or on a string's length.
#[derive(Clone, Debug, PartialEq)]
struct Bound {
    field: FieldId,
    side: Side,
    expr: Expr,
    /// How many strict comparisons stand between the two.
    gap: i128,
    /// It reads a later value, so only its own extremes can serve.
    is_later: bool,
    /// The fields whose repeats must be written as arrays for it.
    arrays: Vec<FieldId>,
}

/// A condition, and how many repeats and alternatives are around it.
#[derive(Clone, Debug, PartialEq)]
struct Placed {
    expr: Expr,
    depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct Requirement {
    /// The last of its fields, after which it stands.
    anchor: FieldId,
    /// Its fields that stand in repeats of one line.
    rows: Vec<FieldId>,
    /// As it is written if those repeats are blocks, and if they are arrays.
    in_blocks: Option<Placed>,
    in_arrays: Option<Placed>,
    /// It says just that two fields differ.
    is_inequality: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Fact {
    Bound(Bound),
    Also(FieldId, i128),
    Kind(FieldId, Kind),
    Distinct(FieldId),
    /// In a whole grid, and not just in each row.
    DistinctCells(FieldId),
    Ordered(FieldId, Order),
    /// No two rows agree in all these fields.
    DistinctRows(Vec<FieldId>),
    Require(Requirement),
    /// Of the graph whose edges start with this field.
    Graph(graphs::Edges, Trait),
    /// A bound on the rounds of a repeat with no count.
    Rounds(Side, Expr),
    /// A comment on a field.
    Note(FieldId, String),
}

/// The ways to take part of a claim, the likeliest first.
type Ways = Vec<Vec<Fact>>;

struct Candidate {
    /// Its claim's position, unless it comes from the layout.
    claim: Option<usize>,
    is_firm: bool,
    ways: Ways,
}

/// Turns the claims of one sentence into candidates.
struct Translator<'t> {
    scope: &'t Scope<'t>,
    kinds: &'t kinds::Kinds,
    sentence: usize,
    /// Whether `105` is more likely `10^5`.
    has_lost_powers: bool,
    /// Whether a sum is over all the cases of an input.
    is_over_cases: bool,
    found: Vec<Ways>,
    /// Some of the claim could not be put in terms of the fields.
    is_partial: bool,
}

/// The shape with every fact that the examples keep, and the warnings about the rest. The first
/// `samples` examples are the statement's own.
pub(super) fn apply(
    scope: &Scope,
    claims: Claims,
    sentences: &[Sentence],
    examples: &[&Example],
    samples: usize,
) -> (Vec<Shape>, Vec<Warning>) {
    let Claims {
        all: mut claims,
        promises,
    } = claims;
    let lengths = kinds::name_lengths(scope, &mut claims);
    let kinds = kinds::Kinds::new(scope, &claims);
    let has_lost_powers = sentences.iter().all(|it| !it.text.contains('^'));
    let (mut candidates, mut partial) = (Vec::new(), Vec::new());
    let numbered = claims
        .iter()
        .enumerate()
        .map(|(at, claim)| (Some(at), claim));
    for (at, claim) in lengths.iter().map(|it| (None, it)).chain(numbered) {
        let mut translator = Translator {
            scope,
            kinds: &kinds,
            sentence: claim.sentence,
            has_lost_powers,
            is_over_cases: sentences
                .get(claim.sentence)
                .is_some_and(|it| resolve::is_over_cases(&it.tokens)),
            found: Vec::new(),
            is_partial: false,
        };
        translator.claim(claim);
        partial.extend(at.filter(|_| translator.is_partial));
        let ways = translator.found.into_iter();
        candidates.extend(ways.map(|ways| Candidate {
            claim: at,
            is_firm: claim.is_firm,
            ways,
        }));
    }
    properties::join_alphabets(&mut candidates);
    graphs::add(scope, &claims, &mut candidates);
    // A claim that is not firm only fills what the firm ones leave open.
    candidates.sort_by_key(|it| !it.is_firm);
    let checked = check::check(scope, &kinds, &candidates, examples, samples);
    let mut warnings = powers::warnings(&checked.facts);
    let outcomes = |claim: usize| {
        candidates
            .iter()
            .zip(&checked.outcomes)
            .filter(move |it| it.0.claim == Some(claim))
            .map(|it| it.1)
    };
    for (number, sentence) in sentences.iter().enumerate() {
        let mut firm =
            (0..claims.len()).filter(|&at| claims[at].sentence == number && claims[at].is_firm);
        let refuted = firm
            .clone()
            .flat_map(outcomes)
            .find_map(check::CheckOutcome::refuted_by);
        let is_unread = |at: usize| {
            partial.contains(&at) || outcomes(at).any(|it| *it == check::CheckOutcome::Unwritable)
        };
        let is_kept = |&at: &usize| outcomes(at).any(|it| *it == check::CheckOutcome::Kept);
        let promise = promises.iter().find(|it| it.sentence == number);
        let quoted = &sentence.text;
        if let Some(example) = refuted {
            let message = format!(
                "{example} breaks this as it was read, so the format leaves it out: \"{quoted}\""
            );
            warnings.push(Warning {
                kind: "statement-contradicted",
                message,
            });
        } else if promise.is_some_and(|it| it.is_partial || !it.claims.iter().any(is_kept))
            || firm.any(is_unread)
        {
            warnings.push(not_understood(quoted));
        }
    }
    let is_simple = |fact: &&Fact| {
        !matches!(
            fact,
            Fact::Require(_) | Fact::Graph(..) | Fact::DistinctRows(_)
        )
    };
    let simple: Vec<_> = checked.facts.iter().filter(is_simple).cloned().collect();
    let shapes = [&checked.facts, &simple].map(|facts| build::build(scope, &kinds, facts));
    (shapes.into_iter().flatten().collect(), warnings)
}

pub(super) fn not_understood(sentence: &str) -> Warning {
    Warning {
        kind: "promise-not-understood",
        message: format!("this was not fully understood, so inputs may break it: \"{sentence}\""),
    }
}

impl Translator<'_> {
    fn claim(&mut self, claim: &Claim) {
        match &claim.says {
            Says::Chain(chain) => self.chain(chain),
            Says::Either(chains) => self.either(chains),
            Says::Has(subject, property) => self.property(subject, property),
            Says::Cases(relation, count) => self.cases(*relation, count),
            Says::Graph(_) => {}
        }
    }

    fn cases(&mut self, relation: Relation, count: &Term) {
        let Some(count) = constant(count) else { return };
        let (side, count) = match relation {
            Relation::AtMost | Relation::Below => (
                Side::High,
                count.saturating_sub(relation.is_strict().into()),
            ),
            Relation::AtLeast | Relation::Above => {
                (Side::Low, count.saturating_add(relation.is_strict().into()))
            }
            _ => return,
        };
        let first =
            self.scope.order.first().copied().filter(|&id| {
                self.scope.sites[id].path.is_empty() && self.scope.sites[id].is_count
            });
        self.add(match first {
            Some(field) => Fact::Bound(Bound::constant(field, side, count)),
            None => Fact::Rounds(side, Expr::Number(count)),
        });
    }

    fn add(&mut self, fact: Fact) {
        self.found.push(vec![vec![fact]]);
    }
}

impl Bound {
    fn constant(field: FieldId, side: Side, value: i128) -> Self {
        Self {
            field,
            side,
            expr: Expr::Number(value),
            gap: 0,
            is_later: false,
            arrays: Vec::new(),
        }
    }
}
