//! Bounds in words: "between 1 and 100", "does not exceed n", "at most 50 characters", "positive".

use super::subject::Measure;
use super::{Property, Reader, Says};
use crate::statement::language::{Class, Relation, Term, Words, parse_term};
use crate::statement::layout::{ADJECTIVE, CASE, Noun};

/// Phrases that come before their operand. A longer one stands before any that it opens with.
const BEFORE: [(Relation, &str); 7] = [
    (
        Relation::AtMost,
        "≤|at most|up to|no/not/never be? more/greater/larger/longer/bigger/higher than|not/never exceed*|less/smaller/fewer/shorter than? or equal to?|maximum/maximal length? of?|bounded by",
    ),
    (
        Relation::AtLeast,
        "≥|at least|no/not/never be? less/fewer/smaller/shorter/lower than|greater/more/larger than? or equal to?|minimum of",
    ),
    (
        Relation::Below,
        "<|less/smaller/fewer/shorter than|below|under",
    ),
    (Relation::Above, ">|greater/more/larger/bigger/longer than"),
    (Relation::Unequal, "not equal to?|different from"),
    (Relation::Equal, "exactly|precisely"),
    (
        Relation::Equal,
        "is/are both/all? equal to|equals to?|equal to",
    ),
];
const AFTER: [(Relation, &str); 4] = [
    (Relation::AtMost, "or less/fewer/smaller/below"),
    (Relation::AtLeast, "or more/greater/larger/above"),
    (Relation::Below, "orunder"),
    (Relation::Above, "orover"),
];
/// Words after an operand that do not make it a count of something else.
const NO_UNIT: &str = "inclusiv*|exclusiv*|and|or|in|by|over|for|consist*|contain*|where|which|that|each|both|with|but|respectively|is|are|on|across|denot*|repres*|indicat*|describ*|separated|long|given|to|at|no|not|as|if|the|satisfies|never|string";

impl Reader<'_> {
    /// A number, or a term over the input's values.
    pub(super) fn operand(&self, at: usize) -> Option<(Term, usize)> {
        let tokens = self.tokens;
        let worded = || Some((Term::Number(tokens.number_word(at)?), at + 1));
        let (term, end) = parse_term(tokens, at).or_else(worded)?;
        let is_new_length =
            matches!(&term, Term::Name(name) if name.base.len() == 1 && name.index.is_empty());
        let is_known = self.scope.knows(&term, self.sentence) || is_new_length;
        let scale = [
            ("thousand", 1000),
            ("million", 1_000_000),
            ("billion", 1_000_000_000),
        ]
        .into_iter()
        .find(|it| it.0 == tokens.key(end));
        match (term, scale) {
            (Term::Number(number), Some((_, scale))) => {
                Some((Term::Number(number.checked_mul(scale)?), end + 1))
            }
            (Term::Sequence(..) | Term::Tuple(_), _) => None,
            (term, _) => (is_known && tokens.key(end) != "th").then_some((term, end)),
        }
    }

    pub(super) fn bound(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        if let Some((low, high, end)) = self.range(at) {
            let is_open =
                tokens.is(tokens.skip(end, "(|,"), "exclusiv*") || tokens.follows(at, "strictly");
            let high_is_open = is_open || (tokens.key(end - 1) == ")");
            self.bounded(
                at,
                end,
                if is_open {
                    Relation::Above
                } else {
                    Relation::AtLeast
                },
                low,
            );
            self.bounded(
                at,
                end,
                if high_is_open {
                    Relation::Below
                } else {
                    Relation::AtMost
                },
                high,
            );
            return Some(end);
        }
        let before = BEFORE.iter().find_map(|(relation, pattern)| {
            Some((*relation, self.operand(tokens.after(at, pattern)?)?))
        });
        let after = || {
            let (operand, end) = self.operand(at)?;
            AFTER.iter().find_map(|(relation, pattern)| {
                Some((*relation, (operand.clone(), tokens.after(end, pattern)?)))
            })
        };
        if let Some((relation, (operand, end))) = before.or_else(after) {
            // "Is equal to 0 or 1" is a list.
            if relation == Relation::Equal
                && (tokens.is(end, "or|,")
                    || self.measure == Measure::Value
                        && !tokens.is(at, "exactly|precisely")
                        && !self.is_firm())
            {
                return None;
            }
            // "At least 1 and at most 100 characters" has one unit for both.
            let second = tokens.after(end, "and/but").and_then(|at| {
                BEFORE
                    .iter()
                    .find_map(|it| self.operand(tokens.after(at, it.1)?))
            });
            self.bounded(at, second.map_or(end, |it| it.1), relation, operand);
            return Some(end);
        }
        let signs = [
            ("nonnegative|non -? negative", Relation::AtLeast),
            ("positive|natural", Relation::Above),
            ("nonzero|non -? zero", Relation::Unequal),
        ];
        if let Some((end, relation)) = signs
            .iter()
            .find_map(|it| Some((tokens.after(at, it.0)?, it.1)))
        {
            let is_one_of_two = tokens.is(end, "or|and negative") || tokens.follows(at, "or|not");
            let subject = if is_one_of_two {
                Vec::new()
            } else {
                self.target(at)
            };
            self.compare(at, subject, relation, Term::Number(0));
            return Some(end);
        }
        self.count_of_letters(at)
    }

    fn is_firm(&self) -> bool {
        self.role == crate::statement::text::SectionKind::Constraints
            || self.tokens.has(super::PROMISE)
    }

    /// "Between 1 and n", "from 1 to n", "in the range [1, n]".
    fn range(&self, at: usize) -> Option<(Term, Term, usize)> {
        let tokens = self.tokens;
        let opening = "between|from|in/within/into the? inclusive/closed? range/interval from/of/between?|is/are/∈/in/within";
        let start = tokens.after(at, opening)?;
        if tokens.key(start) == "[" {
            let (low, comma) = self.operand(start + 1)?;
            let (high, end) = self.operand(tokens.after(comma, ",|;|…")?)?;
            return tokens.is(end, "]|)").then_some((low, high, end + 1));
        }
        let (low, middle) = self.operand(start)?;
        let joint = if tokens.key(start - 1) == "between" {
            "and|to"
        } else {
            "to|through|up to|till|…"
        };
        let (high, end) = self.operand(tokens.after(middle, joint)?)?;
        let is_about_letters = tokens.follows(
            at,
            "digits|letters|characters|numbered|indexed|labeled|labelled",
        );
        let is_about_elements = low.name().is_some_and(|it| it.index == "1");
        (!is_about_letters && !is_about_elements).then_some((low, high, end))
    }

    /// Claims a bound, on whatever the unit at `end` and the subject say that it is on.
    fn bounded(&mut self, at: usize, end: usize, relation: Relation, operand: Term) {
        let tokens = self.tokens;
        let unit = tokens.skip(end, ADJECTIVE);
        let counted = tokens.skip(
            end,
            "occurrence*|of|the|character*|letter*|symbol*|cell*|square*",
        );
        if let Some(letter) = tokens.get(counted).filter(|it| {
            it.class == Class::Quoted && it.text.len() == 1 && !tokens.is(counted + 1, ",|or|and")
        }) && (relation == Relation::Equal || operand == Term::Number(1))
        {
            let strings = if self.subject.is_empty() {
                self.strings(false)
            } else {
                self.subject.clone()
            };
            let counts = strings
                .into_iter()
                .map(|it| Term::Call("count", vec![it, Term::Text(letter.text.clone())]));
            return self.compare(at, counts.collect(), relation, operand);
        }
        let is_glossed = tokens.get(unit).is_some_and(|it| it.text.is_empty());
        let measure = match Noun::at(tokens, unit) {
            _ if self.measure == Measure::Cases || tokens.is(unit, CASE) => {
                return self.found.push((at, Says::Cases(relation, operand)));
            }
            Some((Noun::Letters, _)) if self.measure == Measure::Sum || tokens.has("in total") => {
                Measure::TotalLength
            }
            Some((Noun::Letters, _)) if self.measure != Measure::TotalLength => Measure::Length,
            _ if tokens.has("absolute|magnitude") && self.measure == Measure::Value => {
                Measure::Absolute
            }
            _ if tokens.is(unit, "in length") => Measure::Length,
            _ if tokens.class(unit) == Some(Class::Word)
                && !tokens.is(unit, NO_UNIT)
                && !is_glossed
                && self.measure == Measure::Value =>
            {
                return;
            }
            _ => self.measure,
        };
        let subject = match is_glossed {
            true => self.target(unit),
            false => self.subject.clone(),
        };
        let subject = if measure == Measure::Length {
            self.stringlike(subject)
        } else {
            subject
        };
        let measured = self.measured(&subject, measure);
        self.compare(at, measured, relation, operand);
    }

    /// "Of n characters", "is 16 letters long", "non-empty".
    fn count_of_letters(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        if let Some(end) = tokens.after(at, "nonempty|non -? empty|not empty") {
            let subject = self.measured(&self.stringlike(self.target(at)), Measure::Length);
            self.compare(at, subject, Relation::AtLeast, Term::Number(1));
            return Some(end);
        }
        let (count, end) = self.operand(at)?;
        let (_, after) =
            Noun::at(tokens, tokens.skip(end, ADJECTIVE)).filter(|it| it.0 == Noun::Letters)?;
        let is_listing = tokens.class(at) == Some(Class::Word) && !tokens.is(after, "long")
            || tokens.follows(at, "the|first|last");
        let is_array = |term: &Term| {
            self.scope
                .mentions(term, self.sentence)
                .iter()
                .any(|it| self.scope.layout.shape[it.field].count.is_some())
        };
        let subject = self.stringlike(self.target(end));
        if !is_listing && !subject.iter().any(is_array) {
            let lengths = self.measured(&subject, Measure::Length);
            self.compare(at, lengths, Relation::Equal, count);
        }
        Some(end)
    }

    /// "With at most 4 digits after the decimal point", "is a real number".
    pub(super) fn places(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let unit = "decimal? digit*/place* after/past/behind/beyond|decimal/fractional digit*/place*|decimals|digits of precision|digits to the right";
        let start = tokens.skip(at, "at most|up to|exactly|no/not more than");
        let before = self
            .operand(start)
            .and_then(|(count, end)| Some((count, tokens.after(end, unit)?)));
        let after = || {
            self.operand(tokens.after(at, "decimal places")?)
                .filter(|_| tokens[at].text.is_empty())
        };
        let Some((Term::Number(places @ 0..=18), end)) = before.or_else(after) else {
            if Noun::at(tokens, at).is_some_and(|it| it.0 == Noun::Real) {
                self.has(at, self.target(at), Property::Real(None));
            }
            return None;
        };
        let scope = self.scope;
        let has_fraction = |id: usize| {
            scope.layout.symbols[id].noun == Noun::Real
                || scope.columns[id].words.iter().any(|it| it.contains(&b'.'))
        };
        let reals = scope
            .order
            .iter()
            .copied()
            .filter(|&id| has_fraction(id))
            .map(Term::Field);
        let is_named = self.subject.iter().any(|it| it.name().is_some());
        let subject = if is_named && reals.clone().count() == 0 {
            self.subject.clone()
        } else {
            reals.collect()
        };
        self.has(at, subject, Property::Real(Some(places as u32)));
        Some(end)
    }
}
