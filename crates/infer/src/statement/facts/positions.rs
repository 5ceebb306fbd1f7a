//! Comparisons between the values of one array at different positions.

use super::Translator;
use super::compare::Pair;
use crate::model::Order;
use crate::statement::claims::Property;
use crate::statement::language::{Relation, Term};

impl Translator<'_> {
    /// `x_i ≠ x_j`, `(x_i, y_i) ≠ (x_j, y_j)`, `x_i < x_{i+1}`.
    pub(super) fn across_positions(&mut self, pair: &Pair) -> bool {
        if pair.relation == Relation::Unequal
            && let Some(subject) = self.twins(pair.left, pair.right)
        {
            self.property(&[subject], &Property::Distinct);
            return true;
        }
        let (Term::Name(left), Term::Name(right)) = (pair.left, pair.right) else {
            return false;
        };
        let is_next = |first: &str, second: &str| {
            (self.is_free(first) && second == format!("{first}+1"))
                || (self.is_free(second) && first == format!("{second}-1"))
                || (first, second) == ("i", "j")
        };
        if left.base != right.base || !pair.relation.is_rising() {
            return false;
        }
        let relation = match (
            is_next(&left.index, &right.index),
            is_next(&right.index, &left.index),
        ) {
            (true, _) => pair.relation,
            (_, true) => pair.relation.reversed(),
            _ => return false,
        };
        self.neighbours(&Term::Sequence(left.clone(), right.clone()), relation);
        true
    }

    /// The first term, if the second is the same at another position.
    pub(super) fn twins(&self, left: &Term, right: &Term) -> Option<Term> {
        let are_twins = |left: &Term, right: &Term| {
            let [left, right] =
                [left, right].map(|it| self.scope.mentions(it, self.sentence).pop());
            left.zip(right).is_some_and(|(left, right)| {
                let is_any = |it: &[String]| {
                    !it.is_empty()
                        && it
                            .iter()
                            .all(|it| self.is_free(it.split('_').next().unwrap_or_default()))
                };
                left.field == right.field
                    && is_any(&left.subscripts)
                    && is_any(&right.subscripts)
                    && left
                        .subscripts
                        .iter()
                        .all(|it| !right.subscripts.contains(it))
            })
        };
        let are_twins = match (left, right) {
            (Term::Tuple(lefts), Term::Tuple(rights)) => {
                lefts.len() == rights.len()
                    && lefts.iter().zip(rights).all(|it| are_twins(it.0, it.1))
            }
            _ => are_twins(left, right),
        };
        are_twins.then(|| left.clone())
    }

    pub(super) fn neighbours(&mut self, sequence: &Term, relation: Relation) {
        let order = match relation {
            Relation::Below | Relation::AtMost => Order::Ascending,
            Relation::Above | Relation::AtLeast => Order::Descending,
            _ => return self.is_partial = true,
        };
        self.property(
            std::slice::from_ref(sequence),
            &Property::Ordered(order, Some(relation.is_strict())),
        );
    }
}
