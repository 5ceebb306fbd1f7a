//! What a sentence is speaking of: values that it names, or that a noun or a pronoun stands for.

use super::Reader;
use crate::model::FieldId;
use crate::statement::language::{Class, Relation, Sentence, Term, Words, parse_term};
use crate::statement::layout::{ADJECTIVE, CASE, Noun};
use crate::statement::text::SectionKind;

/// After these words, a sentence says what its subject means.
const DESCRIPTION: &str = "—|-|denot*|indicat*|represent*|describ*|mean*|giving|specifying|showing|number/amount of|numbered|count";

/// Which quantity of the subject is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Value,
    Absolute,
    Length,
    Sum,
    TotalLength,
    /// "Each character of S".
    Letters,
    /// "The first character of S", "the last character of S".
    First,
    Last,
    /// Any other part of a string or an array.
    Part,
    /// "The number of test cases", which needs no subject.
    Cases,
}

fn fields(ids: Vec<FieldId>) -> Vec<Term> {
    ids.into_iter().map(Term::Field).collect()
}

impl Reader<'_> {
    /// The subject's quantities that a bound is on.
    pub(super) fn measured(&self, subject: &[Term], measure: Measure) -> Vec<Term> {
        let subject = match subject {
            [] if matches!(measure, Measure::Length | Measure::TotalLength) => self.strings(true),
            _ => subject.to_vec(),
        };
        let each =
            |wrap: &dyn Fn(Term) -> Term| subject.iter().cloned().map(wrap).collect::<Vec<_>>();
        let total = |terms: Vec<Term>| {
            let is_joint =
                terms.len() > 1 && !self.tokens.has(CASE) && !self.tokens.has("each|respectively");
            let sums = terms.into_iter().map(|it| Term::Sum(Box::new(it)));
            match is_joint {
                true => Vec::from_iter(
                    sums.reduce(|left, right| Term::binary(crate::expr::Op::Add, left, right)),
                ),
                false => sums.collect(),
            }
        };
        match measure {
            Measure::Value => subject,
            Measure::Absolute => each(&|it| Term::Call("abs", vec![it])),
            Measure::Length => each(&|it| Term::Length(Box::new(it))),
            Measure::Sum => total(subject),
            Measure::TotalLength => total(each(&|it| Term::Length(Box::new(it)))),
            Measure::Letters | Measure::First | Measure::Last | Measure::Part | Measure::Cases => {
                Vec::new()
            }
        }
    }

    /// "The length of", "the sum of", "each character of".
    pub(super) fn measure(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let measures = [
            (
                Measure::TotalLength,
                "total/combined/summary/overall length*|sum of the? lengths|total number of characters/letters|length sum",
            ),
            (Measure::Sum, "sum|total of"),
            (
                Measure::Length,
                "length/lengths|number of characters/letters/digits in/of",
            ),
            (Measure::Absolute, "absolute value*?|magnitude"),
            (
                Measure::Part,
                "first/second and last/second/subsequent character*/letter*",
            ),
            (
                Measure::First,
                "first/initial character*/letter*/digit*/symbol*",
            ),
            (
                Measure::Last,
                "last/final character*/letter*/digit*/symbol*",
            ),
            (
                Measure::Part,
                "first/last/second/initial/final/other/remaining/subsequent/half the? character*/letter*/digit*/symbol*/element*",
            ),
            (
                Measure::Letters,
                "each/every/all/th of? the? such? character*/letter*/symbol*",
            ),
        ];
        let counts_cases = tokens
            .after(at, "number of the?")
            .and_then(|it| tokens.after(it, CASE));
        let (measure, end) = counts_cases.map(|end| (Measure::Cases, end)).or_else(|| {
            measures
                .iter()
                .find_map(|it| Some((it.0, tokens.after(at, it.1)?)))
        })?;
        let is_attribute = tokens.follows(at, "of|has|have|with|having")
            || tokens[at].text.is_empty()
            || tokens.key(end) != "of" && !tokens.follows(at, "the");
        if measure == Measure::Length && is_attribute {
            let start = tokens.skip(end, "of|exactly");
            if let Some((length, after)) = self
                .operand(start)
                .filter(|it| !tokens.is(it.1, "or|to|orunder|orover|between"))
            {
                let subject = self.measured(&self.target(after), Measure::Length);
                self.compare(at, subject, Relation::Equal, length);
                return Some(after);
            }
        }
        // "n, the length of the string".
        let is_explaining = at > 1
            && tokens.is(at - 2, "—/-/,/is/denoting the")
            && tokens.is(end, "of the? string/word");
        if let ([number], [string]) = (
            if self.subject.is_empty() {
                &self.earlier_subject[..]
            } else {
                &self.subject[..]
            },
            &self.all_strings()[..],
        ) && measure == Measure::Length
            && is_explaining
            && number != string
        {
            self.compare(
                at,
                vec![Term::Length(Box::new(string.clone()))],
                Relation::Equal,
                number.clone(),
            );
        }
        self.measure = measure;
        let link = tokens
            .after(end, "of|in")
            .filter(|_| !tokens.follows(at, "of|has|have|with"))
            .or_else(|| tokens.follows(end, "of|in").then_some(end));
        if link.is_some() {
            self.subject.clear();
        }
        self.awaits_subject = link.is_some();
        if measure == Measure::Letters && self.subject.is_empty() && link.is_none() {
            self.subject = self.strings(false);
            self.awaits_subject = tokens.class(end) == Some(Class::Name);
        }
        Some(link.unwrap_or(end))
    }

    /// Takes a new subject, or lets go of the old one.
    pub(super) fn mention(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        if let Some((names, end)) = self.names(at) {
            // In "a permutation of 1 to N", and in "the sum of n over all t cases", the last name is no subject.
            let is_object = tokens.follows(at, "to|through|than|from|by|over|for")
                || (!self.subject.is_empty()
                    && (tokens.follows(at, "of|in")
                        || at > 1 && tokens.is(at - 2, "over/for all"))
                    && !self.awaits_subject);
            if !is_object {
                self.take(names);
            }
            return Some(end);
        }
        if let Some((_, end)) = parse_term(tokens, at).filter(|it| tokens.key(it.1) == "th") {
            return Some(end);
        }
        let brought_in = self.brought_in(at);
        let is_subject = self.subject.is_empty()
            || tokens.follows(at, "each|every|all|both")
                && self.measure != Measure::TotalLength
                && self.measure != Measure::Sum;
        if !brought_in.is_empty() {
            self.take(brought_in);
        } else if tokens.is(at, DESCRIPTION) {
            self.earlier_subject = if self.subject.is_empty() { self.earlier_subject.clone() } else { std::mem::take(&mut self.subject) };
            self.measure = Measure::Value;
        } else if self.subject.is_empty() && tokens.is(at, "it is/has/contains/consists/will/does|its|they|their|each of them/which|all of them/which|each is/between/from/at/in/not/no/either") && !tokens.is(at, "it is guaranteed/known/possible/also") {
            let latest = || fields(self.scope.latest(self.sentence, |_| true));
            self.subject = if self.earlier_subject.is_empty() || self.tokens.is(at, "they|all|each") { latest() } else { self.earlier_subject.clone() };
        } else if is_subject && self.role != SectionKind::Story && (self.awaits_subject || tokens.find(0..at, DESCRIPTION).is_none() || tokens.follows(at, "each|every|all")) {
            let meant = self.meant(at);
            if !meant.is_empty() {
                self.take(meant);
                self.awaits_subject = tokens.class(at + 1) == Some(Class::Name);
            }
        }
        None
    }

    fn take(&mut self, subject: Vec<Term>) {
        self.subject = subject;
        if !std::mem::take(&mut self.awaits_subject) {
            self.measure = Measure::Value;
        }
    }

    /// Names of the input's values, or terms over them, between commas and "and".
    fn names(&self, at: usize) -> Option<(Vec<Term>, usize)> {
        let tokens = self.tokens;
        let one = |at: usize| {
            parse_term(tokens, at).filter(|(term, end)| {
                !term.is_constant()
                    && self.scope.knows(term, self.sentence)
                    && tokens.key(*end) != "th"
            })
        };
        let counts = |end: usize| {
            Noun::at(tokens, tokens.skip(end, ADJECTIVE)).is_some() && !tokens[end].text.is_empty()
                || tokens.is(end, "lines|rows|items")
        };
        let (first, mut end) = one(at).filter(|it| !counts(it.1))?;
        let mut names = vec![first];
        while let Some((next, after)) = tokens
            .after(end, ", and? each?|and each?|nor")
            .and_then(one)
        {
            names.push(next);
            end = after;
        }
        let names = names.into_iter().map(|it| match it {
            Term::Tuple(mut parts) if parts.len() == 1 => parts.remove(0),
            other => other,
        });
        Some((names.collect(), end))
    }

    /// The fields that the layout took from the noun at `at`.
    fn brought_in(&self, at: usize) -> Vec<Term> {
        let origin = self
            .places
            .get(at)
            .map(|&place| (self.sentence, place))
            .filter(|it| it.1 > 0);
        let is_it =
            |id: &FieldId| origin.is_some() && self.scope.layout.symbols[*id].origin == origin;
        fields(self.scope.order.iter().copied().filter(is_it).collect())
    }

    /// Whether the adjective at `at` is of a noun that the layout took.
    pub(super) fn is_in_layout(&self, at: usize) -> bool {
        !self.brought_in(self.tokens.skip(at, ADJECTIVE)).is_empty()
    }

    /// What a word at `at` describes: the noun after it if it is an adjective, or else the subject.
    pub(super) fn target(&self, at: usize) -> Vec<Term> {
        let noun = self.tokens.skip(at, ADJECTIVE);
        let brought_in = self.brought_in(noun);
        let named = Noun::at(self.tokens, noun).and_then(|it| self.names(it.1));
        match named {
            _ if !brought_in.is_empty() => brought_in,
            Some((names, _)) => names,
            None if self.subject.is_empty()
                && self.role != SectionKind::Story
                && self.tokens.find(0..at, DESCRIPTION).is_none() =>
            {
                self.meant(noun)
            }
            None => self.subject.clone(),
        }
    }

    /// The fields that a noun without a name stands for: "each word", "all the numbers".
    fn meant(&self, at: usize) -> Vec<Term> {
        let (tokens, scope) = (self.tokens, self.scope);
        let is_general = tokens.key(at).ends_with('s')
            || tokens
                .find(at.saturating_sub(3)..at, "each|every|all|both")
                .is_some();
        match Noun::at(tokens, at).map(|it| it.0) {
            // "The numbers printed" are none of the input's.
            _ if tokens.key(at + 1).ends_with("ed") && !tokens.is(at + 1, "listed|provided") => {
                Vec::new()
            }
            Some(Noun::String) => self.strings(is_general),
            Some(Noun::Letters) if self.measure != Measure::Value => self.strings(is_general),
            None if tokens.is(at, "line|lines|row|rows")
                && (self.awaits_subject || tokens.has("character*|letter*|symbol*")) =>
            {
                self.strings(false)
            }
            Some(Noun::Letters) => Vec::new(),
            None if !tokens.is(at, "coordinate*|element*|entry|entries") => Vec::new(),
            _ => {
                let is_all = tokens.has("all|every")
                    && (tokens.has("input")
                        || self.role == SectionKind::Constraints
                        || tokens.has("all the? numbers/values/integers/coordinates"));
                let is_number = |id: FieldId| !scope.is_string(id) && !scope.sites[id].is_count;
                match is_all && !tokens.has("distinct|different|unique") {
                    true => fields(
                        scope
                            .order
                            .iter()
                            .copied()
                            .filter(|&id| is_number(id))
                            .collect(),
                    ),
                    false => fields(scope.latest(self.sentence, is_number)),
                }
            }
        }
    }

    fn all_strings(&self) -> Vec<Term> {
        fields(
            self.scope
                .order
                .iter()
                .copied()
                .filter(|&id| self.scope.is_string(id))
                .collect(),
        )
    }

    /// All the strings so far, or the latest.
    pub(super) fn strings(&self, all: bool) -> Vec<Term> {
        let scope = self.scope;
        let is_in_place = self
            .places
            .iter()
            .enumerate()
            .any(|(at, _)| !self.brought_in(at).is_empty());
        let is_known = |id: FieldId| {
            scope.is_string(id)
                && scope.layout.symbols[id]
                    .origin
                    .is_none_or(|it| it.0 <= self.sentence)
        };
        match all && !is_in_place {
            true => fields(
                scope
                    .order
                    .iter()
                    .copied()
                    .filter(|&id| is_known(id))
                    .collect(),
            ),
            false => fields(scope.latest(self.sentence, is_known)),
        }
    }

    /// The latest fields that have many values, for "no two points" and the like.
    pub(super) fn collection(&self) -> Vec<Term> {
        let scope = self.scope;
        // "No two drops" means the lines that describe the droplets.
        let noun = self
            .tokens
            .find(0..self.tokens.len(), "no two")
            .and_then(|at| self.tokens.key(at + 2).get(..4));
        let is_named = |id: FieldId| {
            let origin = scope.layout.symbols[id]
                .origin
                .map(|it| &self.sentences[it.0.saturating_sub(1)..=it.0]);
            let is_lines = |it: &&Sentence| it.tokens.has("lines|each");
            origin.zip(noun).is_some_and(|(near, noun)| {
                near.iter()
                    .filter(is_lines)
                    .flat_map(|it| &it.tokens)
                    .any(|it| it.key.starts_with(noun))
            })
        };
        let mut found = scope.latest(self.sentence, |id| {
            !scope.axes(id).is_empty() && is_named(id)
        });
        if found.is_empty() {
            found = scope.latest(self.sentence, |id| !scope.axes(id).is_empty());
        }
        if let Some(&first) = found.first() {
            found.retain(|id| scope.sites[first].line.contains(id));
        }
        fields(found)
    }
}
