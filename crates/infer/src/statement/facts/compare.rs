//! Comparisons as facts: a bound where one side is a field and the other is known before it is
//! read, and otherwise a condition.

use super::binding::Binding;
use super::conditions::condition;
use super::powers::{self, literal};
use super::resolve::ResolveMode;
use super::{Bound, Fact, Side, Translator, kinds};
use crate::example::integer;
use crate::expr::{Expr, Op};
use crate::model::{FieldId, Kind};
use crate::statement::claims::Property;
use crate::statement::language::{Chain, Relation, Term};

/// Two terms of a chain, turned so that the left is not the greater.
pub(super) struct Pair<'p> {
    pub left: &'p Term,
    pub right: &'p Term,
    pub relation: Relation,
    /// The strict comparisons from one to the other.
    gap: i128,
    /// The operands between them.
    between: &'p [Vec<Term>],
}

impl Translator<'_> {
    pub(super) fn chain(&mut self, chain: &Chain) {
        for (sequence, relation) in &chain.ordered {
            self.neighbours(sequence, *relation);
        }
        if self.digit_range(chain) {
            return;
        }
        for (first, lefts) in chain.operands.iter().enumerate() {
            for (last, rights) in chain.operands.iter().enumerate().skip(first + 1).take(6) {
                let Some((relation, gap)) = joined(&chain.relations[first..last]) else {
                    break;
                };
                for (left, right) in lefts
                    .iter()
                    .flat_map(|left| rights.iter().map(move |right| (left, right)))
                    .take(40)
                {
                    let is_falling = matches!(relation, Relation::AtLeast | Relation::Above);
                    let (left, right, relation) = if is_falling {
                        (right, left, relation.reversed())
                    } else {
                        (left, right, relation)
                    };
                    let between = &chain.operands[first + 1..last];
                    let mirrored = chain
                        .operands
                        .iter()
                        .flatten()
                        .any(|it| matches!(it, Term::Binary(Op::Pow, ..)));
                    self.pair(
                        &Pair {
                            left,
                            right,
                            relation,
                            gap,
                            between,
                        },
                        mirrored,
                    );
                }
            }
        }
    }

    /// `0 ≤ c_{i,j} ≤ 9`, of digits that are written with no spaces.
    fn digit_range(&mut self, chain: &Chain) -> bool {
        let [low, letters, high] = &chain.operands[..] else {
            return false;
        };
        let is_string = |term: &Term| {
            self.scope
                .mentions(term, self.sentence)
                .iter()
                .any(|it| self.kinds.is_string(it.field))
        };
        let (Some(low @ 0..=9), Some(high @ 0..=10)) = (literal(&low[0]), literal(&high[0])) else {
            return false;
        };
        if !letters.iter().all(is_string) {
            return false;
        }
        let digits = low + i128::from(chain.relations[0].is_strict())
            ..=(high - i128::from(chain.relations[1].is_strict())).min(9);
        self.property(
            letters,
            &Property::Alphabet(digits.map(|it| b'0' + it as u8).collect()),
        );
        true
    }

    /// `is_mirrored` says that the chain has a power, which a lost one at its other end mirrors.
    fn pair(&mut self, pair: &Pair, is_mirrored: bool) {
        if pair.left == pair.right
            || (pair.left.is_constant() && pair.right.is_constant())
            || self.across_positions(pair)
        {
            return;
        }
        if let Some(inner) = self
            .absolute(pair.left)
            .filter(|_| pair.relation.is_rising())
        {
            self.pair(
                &Pair {
                    left: inner,
                    ..*pair
                },
                is_mirrored,
            );
            return self.pair(
                &Pair {
                    left: &pair.right.clone().negated(),
                    right: inner,
                    between: &[],
                    ..*pair
                },
                is_mirrored,
            );
        }
        let is_eager =
            self.has_lost_powers || (is_mirrored && matches!(pair.left, Term::Number(..0)));
        let readings = [
            [pair.left, pair.right].map(|it| {
                powers::restored(
                    it,
                    is_eager
                        && (it == pair.right || matches!(it, Term::Number(..0)))
                        && pair.relation != Relation::Equal,
                )
            }),
            [pair.left, pair.right].map(powers::largest),
        ];
        let mut is_read = false;
        for binding in self.bindings(&[pair.left, pair.right]) {
            let mut ways = Vec::new();
            for [left, right] in &readings {
                let Some(mut facts) = self.facts(
                    &Pair {
                        left,
                        right,
                        ..*pair
                    },
                    &binding,
                ) else {
                    continue;
                };
                let note =
                    powers::note(pair.right, right).or_else(|| powers::note(pair.left, left));
                if let (Some(note), Some(Fact::Bound(bound))) = (note, facts.first()) {
                    facts.push(Fact::Note(bound.field, note));
                }
                if !ways.contains(&facts) {
                    ways.push(facts);
                }
            }
            // A -1 that stands for "none" is often left out of the range.
            if let Some(
                [
                    bound @ Fact::Bound(Bound {
                        field,
                        side: Side::Low,
                        ..
                    }),
                ],
            ) = ways.first().map(Vec::as_slice)
                && self.scope.columns[*field]
                    .words
                    .iter()
                    .any(|it| integer(it) == Some(-1))
            {
                ways.push(vec![bound.clone(), Fact::Also(*field, -1)]);
            }
            is_read |= !ways.is_empty();
            self.found.extend((!ways.is_empty()).then_some(ways));
        }
        self.is_partial |= !is_read && pair.between.is_empty();
    }

    /// The number inside `|x|`.
    fn absolute<'t>(&self, term: &'t Term) -> Option<&'t Term> {
        let inner = match term {
            Term::Bars(inner) => &**inner,
            Term::Call("abs", parts) => parts.first()?,
            _ => return None,
        };
        let mentions = self.scope.mentions(inner, self.sentence);
        (!mentions.is_empty() && mentions.iter().all(|it| !self.kinds.is_string(it.field)))
            .then_some(inner)
    }

    fn facts(&self, pair: &Pair, binding: &Binding) -> Option<Vec<Fact>> {
        let mut facts = Vec::new();
        let mut is_said = !pair.between.is_empty();
        let sides: &[_] = match pair.relation {
            Relation::Unequal => &[],
            Relation::Equal => &[
                (true, Side::High),
                (true, Side::Low),
                (false, Side::High),
                (false, Side::Low),
            ],
            _ => &[(true, Side::High), (false, Side::Low)],
        };
        for &(is_left, side) in sides {
            let (own, other) = if is_left {
                (pair.left, pair.right)
            } else {
                (pair.right, pair.left)
            };
            let Some((field, offset)) = self.plain(own, binding) else {
                facts.extend(self.implied(own, other, side, binding));
                continue;
            };
            if *self.kinds.of(field) == Kind::Digits && !matches!(own, Term::Length(_)) {
                let digits = kinds::digits(other).filter(|_| side == Side::High);
                is_said |= digits.is_some()
                    || (side == Side::Low && literal(other) == Some(0) && pair.gap == 0);
                facts.extend(digits.map(|it| Fact::Bound(Bound::constant(field, side, it))));
                continue;
            }
            let known = |term: &Term| {
                let mut resolver = self.resolver(binding, ResolveMode::Range(field));
                Some((resolver.expr(term)?, resolver.arrays))
            };
            // A nearer bound that is known says more.
            if pair
                .between
                .iter()
                .flatten()
                .any(|it| !it.is_constant() && known(it).is_some())
                && !other.is_constant()
            {
                continue;
            }
            // Through an array, which may be empty, a constant bounds only what has no other bound.
            let is_deeper = |term: &Term| {
                self.scope
                    .mentions(term, self.sentence)
                    .iter()
                    .any(|it| self.scope.axes(it.field).len() > self.scope.axes(field).len())
            };
            let direct = known(other)
                .filter(|_| !(other.is_constant() && pair.between.iter().flatten().any(is_deeper)));
            let is_later = direct.is_none();
            is_said |= !is_later;
            let bound = direct.or_else(|| {
                Some((
                    self.resolver(binding, ResolveMode::Extremes).expr(other)?,
                    Vec::new(),
                ))
            });
            facts.extend(bound.map(|(expr, arrays)| {
                let expr = crate::statement::layout::shifted(expr, offset.saturating_neg());
                Fact::Bound(Bound {
                    field,
                    side,
                    expr,
                    gap: pair.gap,
                    is_later,
                    arrays,
                })
            }));
        }
        let fields = [pair.left, pair.right].map(|it| self.plain(it, binding));
        if !is_said && (fields[0].is_none() || fields[0] != fields[1]) {
            let (left, right, relation) = match pair.left.is_constant() {
                true => (pair.right, pair.left, pair.relation.reversed()),
                false => (pair.left, pair.right, pair.relation),
            };
            let (text, terms) = condition(left, relation, right, 0)?;
            facts.push(Fact::Require(self.requirement(&text, &terms, binding)?));
        }
        Some(facts)
    }

    /// The field that a term is, or whose length it is, and a constant that is added to it.
    fn plain(&self, term: &Term, binding: &Binding) -> Option<(FieldId, i128)> {
        let (inner, is_length) = match term {
            Term::Binary(op @ (Op::Add | Op::Sub), left, right) => {
                let ((field, offset), more) = (self.plain(left, binding)?, literal(right)?);
                return Some((
                    field,
                    if *op == Op::Add {
                        offset.checked_add(more)?
                    } else {
                        offset.checked_sub(more)?
                    },
                ));
            }
            Term::Bars(inner) | Term::Length(inner) => (&**inner, true),
            term => (term, false),
        };
        let mention = &binding.iter().find(|it| it.0 == inner)?.1;
        let mut letters = mention.subscripts.clone();
        letters.dedup();
        let is_each =
            letters.len() == mention.subscripts.len() && letters.iter().all(|it| self.is_free(it));
        let has_length = self.kinds.is_string(mention.field)
            || (matches!(term, Term::Length(_)) && *self.kinds.of(mention.field) == Kind::Digits);
        (is_each && is_length == has_length).then_some((mention.field, 0))
    }

    /// What a bound on a sum, a product or some elements suggests for each of their fields.
    fn implied(&self, own: &Term, other: &Term, side: Side, binding: &Binding) -> Vec<Fact> {
        let parts: Vec<&Term> = match own {
            Term::Sum(inner) if side == Side::High => vec![inner],
            Term::Binary(Op::Add | Op::Mul, left, right) if side == Side::High => vec![left, right],
            _ => return Vec::new(),
        };
        let implied = parts.into_iter().flat_map(|part| {
            let Some((field, _)) = self.plain(part, binding) else {
                return self.implied(part, other, side, binding);
            };
            let Some(expr) = self.resolver(binding, ResolveMode::Extremes).expr(other) else {
                return Vec::new();
            };
            // Strings are not empty, so their total length bounds how many they are.
            let counts = self
                .scope
                .axes(field)
                .into_iter()
                .flat_map(Expr::fields)
                .filter(|_| self.kinds.is_string(field) && matches!(own, Term::Sum(_)));
            let bound = |field| {
                Fact::Bound(Bound {
                    expr: expr.clone(),
                    is_later: true,
                    ..Bound::constant(field, side, 0)
                })
            };
            [field].into_iter().chain(counts).map(bound).collect()
        });
        implied.collect()
    }
}

/// The relation from one end of these to the other, and how many of them are strict.
fn joined(relations: &[Relation]) -> Option<(Relation, i128)> {
    let gap = relations.iter().filter(|it| it.is_strict()).count() as i128;
    let mut directed = relations
        .iter()
        .copied()
        .filter(|it| *it != Relation::Equal);
    let Some(first) = directed.next() else {
        return Some((Relation::Equal, 0));
    };
    let agrees = directed.all(|it| it != Relation::Unequal && it.is_rising() == first.is_rising());
    (relations.len() == 1 || (agrees && first != Relation::Unequal)).then_some((first, gap))
}
