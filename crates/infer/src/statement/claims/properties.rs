//! Promises in words: distinct, sorted, a permutation, even, prime.

use super::subject::Measure;
use super::{Property, Reader};
use crate::model::Order;
use crate::statement::language::{Relation, Term, Words};
use crate::statement::layout::{ADJECTIVE, Noun};

/// After these words a sentence allows something, and promises nothing.
pub(super) const PERMISSION: &str = "may|might|can|could|necessarily|not guaranteed|possibly|possible that|not have/need to|need not|maybe|arbitrary";
const SAME: &str = "same|equal|identical|coincide*|alike|one point/position/place|share*";

impl Reader<'_> {
    /// Passes over the rest of a clause that allows or supposes something.
    pub(super) fn aside(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_promise = tokens.is(at + 1, "safely? assume|be assumed|only|contain/have/consist only|not|be either/one/between/at/up");
        let is_aside = (tokens.is(at, PERMISSION) && !is_promise)
            || (tokens.is(at, "if|whether|otherwise")
                && !tokens[at].text.is_empty()
                && !tokens.is(at + 1, ",|then|provided"));
        is_aside.then(|| tokens.find(at..tokens.len(), ";|)").unwrap_or(tokens.len()))
    }

    pub(super) fn property(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_negated = tokens.find(at.saturating_sub(2)..at, "not").is_some();
        let rest = at..tokens.len();
        let orders = [
            (
                "nondecreasing|non -? decreasing|nondescending",
                Order::Ascending,
                Some(false),
            ),
            (
                "nonincreasing|non -? increasing|nonascending",
                Order::Descending,
                Some(false),
            ),
            (
                "strictly increasing/ascending",
                Order::Ascending,
                Some(true),
            ),
            (
                "strictly decreasing/descending",
                Order::Descending,
                Some(true),
            ),
            (
                "increasing|ascending|chronological* order",
                Order::Ascending,
                None,
            ),
            ("decreasing|descending", Order::Descending, None),
        ];
        if let Some((end, order, is_strict)) = orders
            .iter()
            .find_map(|it| Some((tokens.after(at, it.0)?, it.1, it.2)))
        {
            self.has(
                at,
                self.or_collection(at),
                Property::Ordered(order, is_strict),
            );
            return Some(end);
        }
        if tokens.is(at, "sorted") && !is_negated && !orders.iter().any(|it| tokens.has(it.0)) {
            self.has(
                at,
                self.or_collection(at),
                Property::Ordered(Order::Ascending, Some(false)),
            );
        } else if tokens.is(at, "distinct|different|unique")
            && !is_negated
            && !tokens.is(at + 1, "from")
        {
            let is_counted = tokens
                .find(at.saturating_sub(3)..at, "number of|most|least|many")
                .is_some();
            let is_of_answer = tokens.has("answer|solution");
            // In "different values stand for different things", nothing is promised.
            let is_said = tokens
                .find(at.saturating_sub(4)..at, "are|is|be|all|pairwise|contain*")
                .is_some()
                || tokens[at].text.is_empty()
                || self.is_in_layout(at);
            if is_said && !is_counted && !is_of_answer {
                self.has(at, self.or_collection(at), Property::Distinct);
            }
        } else if (tokens.is(at, "no two|no pair of") && tokens.find(rest.clone(), SAME).is_some())
            || (tokens.is(at, "no|not|never|none")
                && tokens
                    .find(
                        rest.clone(),
                        "more than once|twice|duplicate*|repeated|repeats",
                    )
                    .is_some())
            || tokens.is(at, "at most once|only once|exactly once")
            || (tokens.key(at) == "same"
                && tokens[at].text.is_empty()
                && tokens.find(rest.clone(), "never").is_some())
        {
            let is_about_edges = tokens.has("edge*|road*|connect*");
            self.is_partial |= tokens.find(at + 1..tokens.len(), ",/and no").is_some();
            if !is_about_edges {
                self.has(at, self.or_collection(at), Property::Distinct);
            }
            return Some(tokens.len());
        } else if tokens.is(at, "permutation*") {
            let named = self.target(at);
            let is_array = |term: &Term| {
                self.scope
                    .mentions(term, self.sentence)
                    .iter()
                    .any(|it| !self.scope.axes(it.field).is_empty())
                    || matches!(term, Term::Tuple(_))
            };
            let subject = if named.iter().any(is_array) || named.len() > 2 {
                named
            } else {
                self.collection()
            };
            self.has(at, subject, Property::Permutation);
            return Some(tokens.find(rest, "(|—|;").unwrap_or(tokens.len()));
        } else if tokens.is(at, "balanced|correct/regular/valid bracket*/parenthes*") && !is_negated
        {
            let subject = self.stringlike(self.target(at));
            self.has(
                at,
                if subject.is_empty() {
                    self.strings(false)
                } else {
                    subject
                },
                Property::Balanced,
            );
        } else if tokens.is(at, "leading zero*") && tokens.find(0..at, "no|not|without").is_some() {
            self.has(at, self.subject.clone(), Property::NoLeadingZero);
        } else if tokens.is(at, "same/equal length*") {
            let strings = if self.subject.len() > 1 {
                self.subject.clone()
            } else {
                self.strings(true)
            };
            if let [first, others @ ..] = &self.measured(&strings, Measure::Length)[..] {
                self.compare(at, others.to_vec(), Relation::Equal, first.clone());
            }
            return Some(at + 2);
        } else {
            return self.arithmetic(at, is_negated);
        }
        Some(at + 1)
    }

    /// Even, odd, prime, coprime, a multiple.
    fn arithmetic(&mut self, at: usize, is_negated: bool) -> Option<usize> {
        let tokens = self.tokens;
        let relation = if is_negated {
            Relation::Unequal
        } else {
            Relation::Equal
        };
        let noun = Noun::at(tokens, tokens.skip(at, ADJECTIVE));
        let is_predicate = tokens.find(at.saturating_sub(3)..at, "is|are|be").is_some()
            && !tokens.is(at + 1, "if|though|when");
        let subject = || match noun {
            _ if tokens.is(at + 1, "length") => self.measured(&self.subject, Measure::Length),
            Some((Noun::String, _)) => Vec::new(),
            Some(_) if self.measure == Measure::Value => self.target(at),
            _ if is_predicate => self.measured(&self.subject, self.measure),
            _ => Vec::new(),
        };
        let remainders = |terms: Vec<Term>, divisor: &Term| {
            terms
                .into_iter()
                .map(|it| Term::Call("%", vec![it, divisor.clone()]))
                .collect()
        };
        let divisor = tokens
            .after(at, "multiple/multiples of|divisible by")
            .and_then(|at| self.operand(at));
        // In Japanese and Korean the divisor comes first.
        let divisor = divisor.or_else(|| {
            self.operand(at)
                .filter(|it| tokens.key(it.1) == "multiple" && tokens[it.1].text.is_empty())
        });
        if let Some((divisor, end)) = divisor {
            self.compare(
                at,
                remainders(self.measured(&self.subject, self.measure), &divisor),
                relation,
                Term::Number(0),
            );
            return Some(end);
        } else if tokens.is(at, "even|odd") {
            let rest = Term::Number(i128::from(tokens.key(at) == "odd"));
            self.compare(at, remainders(subject(), &Term::Number(2)), relation, rest);
        } else if tokens.is(at, "coprime|co - prime|relatively prime") && self.subject.len() == 2 {
            self.compare(
                at,
                vec![Term::Call("gcd", self.subject.clone())],
                relation,
                Term::Number(1),
            );
            return Some(tokens.len());
        } else if tokens.is(at, "prime|primes") && !is_negated {
            self.has(at, subject(), Property::Prime);
        } else {
            return None;
        }
        Some(at + 1)
    }

    /// The target of the word at `at`, or with none the latest values of which there are many.
    fn or_collection(&self, at: usize) -> Vec<Term> {
        let target = self.target(at);
        let is_single = |term: &Term| {
            term.name().is_some()
                && self
                    .scope
                    .mentions(term, self.sentence)
                    .iter()
                    .all(|it| self.scope.sites[it.field].is_count)
        };
        match target.iter().all(is_single)
            && self.role != crate::statement::text::SectionKind::Story
        {
            true => self.collection(),
            false => target,
        }
    }
}
