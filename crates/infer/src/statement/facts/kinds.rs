//! Whether each field is an integer, a decimal, a big number or a string. That decides what `|x|`
//! and a subscript mean, so it is settled before any claim is translated.

use super::powers::literal;
use crate::example::{integer, is_numeric};
use crate::expr::Op;
use crate::model::{FieldId, Kind};
use crate::statement::claims::{Claim, Property, Says};
use crate::statement::language::{Chain, Name, Relation, Term};
use crate::statement::layout::Noun;
use crate::statement::scope::Scope;

/// The places of a decimal that no example and no sentence gives any.
const PLACES: u32 = 2;

/// One for each field.
pub(super) struct Kinds(Vec<Kind>);

#[derive(Clone, Copy, Default)]
struct Hints {
    has_range: bool,
    has_letters: bool,
    is_real: bool,
    is_big: bool,
    places: Option<u32>,
    bound_places: u32,
}

impl Kinds {
    pub(super) fn new(scope: &Scope, claims: &[Claim]) -> Self {
        let mut hints = vec![Hints::default(); scope.sites.len()];
        for claim in claims {
            let mut hint = |term: &Term, set: &dyn Fn(&mut Hints, bool)| {
                for mention in scope.mentions(term, claim.sentence) {
                    let is_letter = mention.subscripts.len()
                        > scope.sites[mention.field].path.len()
                            + usize::from(scope.layout.shape[mention.field].count.is_some());
                    set(&mut hints[mention.field], is_letter);
                }
            };
            match &claim.says {
                Says::Has(subject, property) => subject.iter().for_each(|term| {
                    hint(term, &|it, is_letter| match property {
                        Property::Alphabet(_) | Property::Balanced => it.has_letters = true,
                        Property::Options(_) => it.has_letters |= is_letter,
                        Property::Real(places) => {
                            (it.is_real, it.places) = (true, places.or(it.places))
                        }
                        _ => {}
                    });
                }),
                Says::Chain(chain) => hint_chain(chain, claim.is_firm, &mut hint),
                Says::Either(chains) => chains
                    .iter()
                    .for_each(|it| hint_chain(it, claim.is_firm, &mut hint)),
                _ => {}
            }
        }
        Self(
            (0..hints.len())
                .map(|id| kind(scope, id, hints[id]))
                .collect(),
        )
    }

    pub(super) fn of(&self, id: FieldId) -> &Kind {
        &self.0[id]
    }

    pub(super) fn is_string(&self, id: FieldId) -> bool {
        matches!(self.0[id], Kind::String { .. } | Kind::Text { .. })
    }
}

/// Sets hints on the fields that a term means, told whether it means one letter of each.
type Hint<'h> = dyn FnMut(&Term, &dyn Fn(&mut Hints, bool)) + 'h;

fn hint_chain(chain: &Chain, is_firm: bool, hint: &mut Hint) {
    let terms = || chain.operands.iter().flatten();
    let is_big = terms().any(|it| digits(it).is_some());
    let places = terms().filter_map(|term| match term {
        Term::Decimal(digits) => Some(digits.split_once('.')?.1.len() as u32),
        _ => None,
    });
    let places = places.max().unwrap_or(0);
    for (at, operand) in chain.operands.iter().enumerate() {
        for term in operand {
            match term {
                Term::Length(inner) => hint(inner, &|it, _| it.has_letters = true),
                Term::Bars(inner)
                    if at > 0 || chain.relations.first() == Some(&Relation::Equal) =>
                {
                    hint(inner, &|it, _| it.has_letters = true)
                }
                _ if is_firm || is_big || !terms().any(|it| *it == Term::Number(0)) => {
                    hint(term, &|it, is_letter| {
                        it.has_range |= !is_letter;
                        it.has_letters |= is_letter;
                        it.is_big |= is_big;
                        it.bound_places = it.bound_places.max(places);
                    })
                }
                _ => {}
            }
        }
    }
}

/// The digits of the numbers below a power that is too large for arithmetic.
pub(super) fn digits(term: &Term) -> Option<i128> {
    match term {
        Term::Binary(Op::Pow, base, exponent) => {
            let digits =
                (literal(exponent)? as f64 * (literal(base)? as f64).log10() + 1e-9) as i128;
            (digits > 36).then_some(digits)
        }
        Term::Binary(Op::Sub, left, _) => digits(left),
        _ => None,
    }
}

fn kind(scope: &Scope, id: FieldId, hints: Hints) -> Kind {
    let (words, noun) = (&scope.columns[id].words, scope.layout.symbols[id].noun);
    let are_integers = words.iter().all(|word| integer(word).is_some());
    let are_digits = words.iter().all(|word| word.iter().all(u8::is_ascii_digit));
    let fractions = words
        .iter()
        .filter_map(|word| word.split(|&it| it == b'.').nth(1));
    let seen_places = fractions
        .map(|it| it.len() as u32)
        .max()
        .filter(|_| words.iter().all(|it| is_numeric(it)));
    let are_digits_apart = noun == Noun::Letters && are_integers && !words.is_empty();
    match &scope.layout.shape[id].kind {
        Some(text @ Kind::Text { .. }) => text.clone(),
        _ if hints.is_big && are_digits => Kind::Digits,
        _ if scope.is_string(id) && !are_digits_apart => Kind::String { alphabet: None },
        _ if hints.has_letters
            && !hints.has_range
            && !are_digits_apart
            && scope.may_be_string(id) =>
        {
            Kind::String { alphabet: None }
        }
        _ if seen_places.is_some()
            || (!scope.sites[id].is_count
                && noun != Noun::Integer
                && (hints.is_real || noun == Noun::Real || hints.bound_places > 0)) =>
        {
            let seen = seen_places.unwrap_or(0);
            let places = hints.places.unwrap_or(if seen > 0 {
                hints.bound_places
            } else {
                PLACES.max(hints.bound_places)
            });
            Kind::Real {
                places: Some(places.max(seen).min(18)),
            }
        }
        _ if are_integers => Kind::Integer,
        _ if are_digits => Kind::Digits,
        _ => Kind::String { alphabet: None },
    }
}

/// Claims for the lengths that the layout gives. A name that is no value of the input but is a
/// string's length, as the n of `s_1 s_2 … s_n` may be, becomes that length in all the claims.
pub(super) fn name_lengths(scope: &Scope, claims: &mut [Claim]) -> Vec<Claim> {
    let lengths = scope
        .layout
        .symbols
        .iter()
        .enumerate()
        .filter_map(|(id, symbol)| {
            let length = Term::Length(Box::new(Term::Field(id)));
            Some(Claim {
                sentence: symbol.origin.map_or(0, |it| it.0),
                says: Says::Chain(Chain::pair(
                    vec![length],
                    Relation::Equal,
                    simplified(symbol.length.as_ref()?),
                )),
                is_firm: true,
            })
        });
    let mut lengths: Vec<_> = lengths.collect();
    let is_unknown = |term: &Term, sentence: usize| matches!(term, Term::Name(name) if name.index.is_empty() && !"ij".contains(&name.base) && !scope.knows(term, sentence));
    let mut aliases: Vec<(Term, Term)> = Vec::new();
    let mut bounded = Vec::new();
    for claim in lengths.iter().chain(&*claims) {
        let Says::Chain(chain) = &claim.says else {
            continue;
        };
        let terms = || chain.operands.iter().flatten();
        let length = terms().find(|it| matches!(it, Term::Length(_) | Term::Bars(_)));
        let unknown = terms().find(|it| is_unknown(it, claim.sentence));
        // `P = 998244353` names a constant.
        for (pair, _) in chain
            .operands
            .windows(2)
            .zip(&chain.relations)
            .filter(|it| *it.1 == Relation::Equal)
        {
            if let ([name], [value]) = (&pair[0][..], &pair[1][..])
                && is_unknown(name, claim.sentence)
                && value.is_constant()
            {
                aliases.push((name.clone(), value.clone()));
            }
        }
        match (unknown, length) {
            (Some(name), Some(length))
                if chain.relations.iter().all(|it| *it == Relation::Equal) =>
            {
                aliases.push((name.clone(), length.clone()))
            }
            (Some(name), None) if claim.is_firm => bounded.push(name.clone()),
            _ => {}
        }
    }
    // A lone string and a lone N that is in no line belong together.
    if let ([only], [name, ..]) = (&scope.order[..], &bounded[..])
        && scope.is_string(*only)
        && name
            .name()
            .is_some_and(|it: &Name| it.base.eq_ignore_ascii_case("n"))
    {
        aliases.push((name.clone(), Term::Length(Box::new(Term::Field(*only)))));
    }
    aliases.sort_by_key(|it| it.1.is_constant());
    for claim in lengths.iter_mut().chain(claims) {
        if let Says::Chain(chain) = &mut claim.says {
            for term in chain.operands.iter_mut().flatten() {
                *term = term.replaced(&mut |part| {
                    aliases
                        .iter()
                        .find(|it| it.0 == *part)
                        .map(|it| it.1.clone())
                });
            }
        }
    }
    lengths
}

/// `n - 1 + 1` as `n`.
fn simplified(term: &Term) -> Term {
    if let Term::Binary(Op::Add, left, one) = term
        && let Term::Binary(Op::Sub, last, first) = &**left
        && first == one
    {
        return (**last).clone();
    }
    term.clone()
}
