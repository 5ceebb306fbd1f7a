//! Comparisons that no range can hold, as conditions.

use super::powers::literal;
use super::{Fact, Translator};
use crate::statement::claims::Property;
use crate::statement::language::{Chain, Relation, Term};

impl Translator<'_> {
    /// Chains of which at least one holds.
    pub(super) fn either(&mut self, chains: &[Chain]) {
        let twins = chains
            .iter()
            .map(|chain| match (&chain.operands[..], &chain.relations[..]) {
                ([left, right], [Relation::Unequal]) => self.twins(&left[0], &right[0]),
                _ => None,
            });
        if let Some(columns) = twins.collect::<Option<Vec<_>>>() {
            return self.property(&[Term::Tuple(columns)], &Property::Distinct);
        }
        // "1 ≤ x ≤ n or x = -1".
        let (singles, ranges): (Vec<_>, Vec<_>) = chains
            .iter()
            .partition(|it| it.relations.iter().all(|it| *it == Relation::Equal));
        let values: Option<Vec<_>> = singles
            .iter()
            .map(|it| literal(it.operands.last()?.first()?))
            .collect();
        if let ([range], Some(values)) = (&ranges[..], values) {
            let subject: Vec<_> = range.operands.get(1).cloned().unwrap_or_default();
            values
                .into_iter()
                .for_each(|value| self.property(&subject, &Property::Also(value)));
            self.chain(range);
            if subject.len() == 1 {
                return;
            }
        }
        let (mut options, mut terms) = (Vec::new(), Vec::new());
        for chain in chains {
            let mut parts = Vec::new();
            for (pair, relation) in chain.operands.windows(2).zip(&chain.relations) {
                for (left, right) in pair[0]
                    .iter()
                    .flat_map(|left| pair[1].iter().map(move |right| (left, right)))
                {
                    let Some((text, more)) = condition(left, *relation, right, terms.len()) else {
                        return self.is_partial = true;
                    };
                    parts.push(text);
                    terms.extend(more);
                }
            }
            options.push(parts.join(" and "));
        }
        self.require(&options.join(" or "), &terms);
    }

    /// Adds a condition whose text has `{0}`, `{1}` and so on for the terms.
    pub(super) fn require(&mut self, text: &str, terms: &[&Term]) {
        let requirements: Vec<_> = self
            .bindings(terms)
            .iter()
            .filter_map(|it| self.requirement(text, terms, it))
            .collect();
        self.is_partial |= requirements.is_empty();
        requirements
            .into_iter()
            .for_each(|it| self.add(Fact::Require(it)));
    }
}

/// A comparison as text, with its terms numbered from `first`. Tuples are compared part by part.
pub(super) fn condition<'t>(
    left: &'t Term,
    relation: Relation,
    right: &'t Term,
    first: usize,
) -> Option<(String, Vec<&'t Term>)> {
    let (pairs, joint): (Vec<_>, _) = match (left, right, relation) {
        (Term::Tuple(lefts), Term::Tuple(rights), Relation::Unequal)
            if lefts.len() == rights.len() =>
        {
            (lefts.iter().zip(rights).collect(), " or ")
        }
        (Term::Tuple(lefts), Term::Tuple(rights), Relation::Equal)
            if lefts.len() == rights.len() =>
        {
            (lefts.iter().zip(rights).collect(), " and ")
        }
        (Term::Tuple(_), ..) | (_, Term::Tuple(_), _) => return None,
        _ => (vec![(left, right)], ""),
    };
    let texts: Vec<_> = (first..)
        .step_by(2)
        .take(pairs.len())
        .map(|at| format!("{{{at}}} {} {{{}}}", relation.symbol(), at + 1))
        .collect();
    Some((
        texts.join(joint),
        pairs.into_iter().flat_map(|it| [it.0, it.1]).collect(),
    ))
}
