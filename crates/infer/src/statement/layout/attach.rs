//! Laying the statement's names on a shape that was found from the examples alone.
//!
//! Names go to fields in the order in which the statement first has them, those with a subscript
//! to fields of many values. A name never goes to a field that breaks its stated range.

use super::{Layout, Symbol, bare};
use crate::example::{Example, integer};
use crate::fit::observe;
use crate::model::{FieldId, Node, Shape};
use crate::statement::Text;
use crate::statement::facts::constant;
use crate::statement::language::{Name, Term, Token, chain, tokens};
use crate::statement::text::SectionKind;

/// The most names and fields that are matched.
const MAX_NAMES: usize = 64;

struct Stated {
    name: Name,
    is_indexed: bool,
    /// It has a range of values, and not of lengths.
    is_number: bool,
    is_bounded: bool,
    low: i128,
    high: i128,
}

pub(crate) fn attach(text: &Text, shape: Shape, examples: &[&Example]) -> Layout {
    let columns = observe(&shape, examples).columns;
    let mut stated = stated(text);
    stated.retain(|it| it.is_bounded);
    stated.truncate(MAX_NAMES);
    let mut symbols = vec![Symbol::default(); shape.fields.len()];
    let singles: Vec<_> = shape
        .root
        .iter()
        .filter(|it| matches!(it, Node::Line(_)))
        .flat_map(Node::fields)
        .filter(|&id| shape[id].count.is_none())
        .collect();
    let fields: Vec<_> = shape
        .root
        .iter()
        .flat_map(Node::fields)
        .take(MAX_NAMES)
        .collect();
    let seen = |id: FieldId| {
        let values = || columns[id].words.iter().map(|word| integer(word));
        Some((values().min()??, values().max()??))
    };
    let seen: Vec<_> = (0..symbols.len()).map(seen).collect();
    let suits = |name: &Stated, id: FieldId| match seen[id] {
        Some((least, greatest)) if name.is_number => name.low <= least && greatest <= name.high,
        Some(_) => columns[id].words.iter().any(|it| it.len() > 3),
        None => {
            !name.is_number
                || columns[id]
                    .words
                    .iter()
                    .all(|it| crate::example::is_numeric(it))
        }
    };
    for is_indexed in [true, false] {
        let names: Vec<_> = stated
            .iter()
            .filter(|it| it.is_indexed == is_indexed)
            .collect();
        let is_free =
            |id: &FieldId| symbols[*id].names.is_empty() && !(is_indexed && singles.contains(id));
        let free: Vec<_> = fields.iter().copied().filter(is_free).collect();
        for (name, field) in align(names.len(), free.len(), |name, field| {
            suits(names[name], free[field])
        }) {
            symbols[free[field]].names.push(names[name].name.clone());
        }
    }
    Layout { shape, symbols }
}

/// The most pairs that suit each other and keep both orders, the earliest first.
fn align(names: usize, fields: usize, suits: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let mut most = vec![vec![0; fields + 1]; names + 1];
    for name in (0..names).rev() {
        for field in (0..fields).rev() {
            let paired = if suits(name, field) {
                most[name + 1][field + 1] + 1
            } else {
                0
            };
            most[name][field] = most[name + 1][field].max(most[name][field + 1]).max(paired);
        }
    }
    let (mut pairs, mut name, mut field) = (Vec::new(), 0, 0);
    while name < names && field < fields {
        if suits(name, field) && most[name][field] == most[name + 1][field + 1] + 1 {
            pairs.push((name, field));
            (name, field) = (name + 1, field + 1);
        } else if most[name][field] == most[name][field + 1] {
            field += 1;
        } else {
            name += 1;
        }
    }
    pairs
}

/// The names of the Input section and of the constraints, with their constant ranges.
fn stated(text: &Text) -> Vec<Stated> {
    let pictured: Vec<_> = text
        .pictures
        .iter()
        .flatten()
        .map(|line| tokens(line))
        .collect();
    let of = |role: SectionKind| {
        text.sentences
            .iter()
            .filter(move |it| it.role == role)
            .map(|it| &it.tokens)
    };
    let mut stated: Vec<Stated> = Vec::new();
    let mut order: Vec<Name> = Vec::new();
    for tokens in pictured
        .iter()
        .chain(of(SectionKind::Input))
        .chain(of(SectionKind::Constraints))
    {
        order.extend(tokens.iter().filter_map(Token::name));
        let mut at = 0;
        while at < tokens.len() {
            let Some((chain, end)) = chain(tokens, at, &[]) else {
                at += 1;
                continue;
            };
            at = end;
            let is_rising = chain.relations.iter().all(|it| it.is_rising());
            let ends = [chain.operands.first(), chain.operands.last()]
                .map(|it| constant(it?.first()?).filter(|_| is_rising));
            for term in chain.operands.iter().flatten() {
                let (inner, is_number) = match term {
                    Term::Bars(inner) => (&**inner, ends[0].is_none()),
                    term => (term, true),
                };
                let Some(written) = inner.name().filter(|it| !matches!(&*it.flat(), "i" | "j"))
                else {
                    continue;
                };
                let is_indexed = matches!(inner, Term::Sequence(..)) || bare(written) != *written;
                let name = Name {
                    index: if is_indexed {
                        String::new()
                    } else {
                        written.index.clone()
                    },
                    ..bare(written)
                };
                if stated.iter().all(|it| it.name != name) {
                    let (low, high) = (ends[0].unwrap_or(i128::MIN), ends[1].unwrap_or(i128::MAX));
                    stated.push(Stated {
                        name,
                        is_indexed,
                        is_number,
                        is_bounded: is_rising,
                        low,
                        high,
                    });
                }
            }
        }
    }
    let place = |it: &Stated| {
        order
            .iter()
            .position(|name| *name == it.name || (it.is_indexed && bare(name).base == it.name.base))
    };
    stated.sort_by_cached_key(place);
    stated
}
