//! Alphabets, and lists of the values that something may have.

use super::subject::Measure;
use super::{Property, Reader};
use crate::statement::language::{Class, Name, Relation, Term, Token, Words};

const CONSISTS: &str = "consist*|compos*|compris*|contain*|made|formed";
const LETTERS: &str = "lowercase|uppercase|lower/upper -? case|small/capital/large/big latin/english? letter*/and/or|letter/letters|digit/digits|numerals|character/characters|symbol/symbols|binary|alphanumeric|alphabetic*";
/// Words between a verb or a noun and the list that it brings in.
const BEFORE_LIST: &str = "of|only|solely|entirely|just|up|the|either|one of|following|from|set|two|three|four|five|six|kinds|types|each|both|all|equal|to|character*|letter*|symbol*|digit*|number*|integer*|string*|word*|values|:|{|be";

/// The values that are listed at `at`, and where the list ends. Dots, "to" and "-" between two
/// single letters stand for all those between.
pub(super) fn literals(tokens: &[Token], mut at: usize) -> (Vec<String>, usize) {
    let (mut values, mut end, mut fills) = (Vec::<String>::new(), at, false);
    while let Some((value, after)) = literal(tokens, at) {
        if let ([first], [last]) = (
            values.last().map_or(&[][..], |it| it.as_bytes()),
            value.as_bytes(),
        ) && fills
        {
            let between: Vec<_> = (first.saturating_add(1)..*last)
                .map(|it| char::from(it).to_string())
                .collect();
            values.extend(between);
        } else if fills {
            return (Vec::new(), end);
        }
        values.push(value);
        // A remark may follow each: "0 (nail), 1 (screw)".
        end = tokens
            .after_brackets(after)
            .filter(|&close| tokens.class(after + 1) == Some(Class::Word) && close > after + 2)
            .unwrap_or(after);
        let filler = tokens
            .after(end, ",? … ,?|to|through")
            .filter(|&it| literal(tokens, it).is_some());
        let dash = tokens.after(end, "-").filter(|&it| {
            literal(tokens, it).is_some()
                && values
                    .last()
                    .is_some_and(|it| it.starts_with(char::is_alphanumeric))
        });
        fills = filler.or(dash).is_some();
        let Some(next) = filler
            .or(dash)
            .or_else(|| tokens.after(end, ",? and/or|,|/"))
        else {
            break;
        };
        // "c = W or c = B", "either equals 0 or equals 1".
        let next = tokens.skip(next, "equal*|to|is|the|character*|letter*|digit*|symbol*");
        at = if tokens.key(next + 1) == "=" {
            next + 2
        } else {
            next
        };
    }
    (values, end)
}

fn literal(tokens: &[Token], at: usize) -> Option<(String, usize)> {
    let token = tokens.get(at)?;
    let is_listed = tokens.is(at + 1, ",|and|or") || at + 1 == tokens.len();
    let is_operand = tokens
        .get(at + 1)
        .is_some_and(|it| it.is_comparison() || matches!(&*it.key, "^" | "×" | "*" | "+" | "th"));
    match token.class {
        Class::Quoted => Some((token.text.clone(), at + 1)),
        Class::Number if !is_operand => Some((token.text.clone(), at + 1)),
        Class::Name if token.index.is_empty() && !is_operand => Some((token.text.clone(), at + 1)),
        Class::Word if is_listed && token.text.starts_with(char::is_uppercase) => {
            Some((token.text.clone(), at + 1))
        }
        Class::Symbol if tokens.is(at, "-|+") && tokens.class(at + 1) == Some(Class::Number) => {
            Some((
                format!("{}{}", token.text.replace('+', ""), tokens[at + 1].text),
                at + 2,
            ))
        }
        Class::Symbol
            if token.key != "," && (is_listed || tokens.is(at + 1, "(") && token.key != "(") =>
        {
            Some((token.text.clone(), at + 1))
        }
        // A point that ends a list runs into the full stop.
        Class::Dots if token.text == ".." && at + 1 == tokens.len() => {
            Some((".".to_owned(), at + 1))
        }
        _ => None,
    }
}

impl Reader<'_> {
    /// Those of the terms that may be strings.
    pub(super) fn stringlike(&self, mut terms: Vec<Term>) -> Vec<Term> {
        let may_be = |term: &Term| {
            self.scope
                .mentions(term, self.sentence)
                .iter()
                .any(|it| self.scope.may_be_string(it.field))
        };
        terms.retain(may_be);
        terms
    }

    /// Reads the letters that the rest of the sentence names, if it starts to name them at `at`.
    pub(super) fn alphabet(&mut self, at: usize) {
        let tokens = self.tokens;
        let is_quoted = tokens.class(at) == Some(Class::Quoted)
            && tokens[at].text.len() == 1
            && !tokens.follows(at, "is|=|one|are|either");
        let is_counted = tokens
            .find(at.saturating_sub(2)..at, "number of|decimal")
            .is_some()
            || tokens.is(at + 1, "after|past");
        if self.has_alphabet
            || is_counted
            || !(tokens.is(at, CONSISTS) || tokens.is(at, LETTERS) || is_quoted)
            || tokens.follows(at, "not|no")
        {
            return;
        }
        let lists_at_once = !literals(tokens, tokens.skip(at + 1, BEFORE_LIST))
            .0
            .is_empty();
        // "The line contains a string of letters" has its subject still to come.
        if tokens.is(at, CONSISTS)
            && (!lists_at_once || self.stringlike(self.subject.clone()).is_empty())
        {
            return;
        }
        if tokens.is(at, "character*|letter*|symbol*")
            && tokens.is(at + 1, "of|in")
            && tokens.follows(at, "each|every|all|th|the")
        {
            return;
        }
        self.has_alphabet = true;
        let letters = letters(&tokens[at..]);
        let named = self.stringlike(self.target(at));
        let subject =
            match named.is_empty() && self.role != crate::statement::text::SectionKind::Story {
                true => self.strings(tokens.has("all|each|both|strings|words|names")),
                false => named,
            };
        if matches!(self.measure, Measure::Part | Measure::First | Measure::Last) {
            self.is_partial = true;
        } else if !letters.is_empty() {
            self.has(at, subject, Property::Alphabet(letters));
        }
    }

    /// "Is 0 or 1", "is one of +, - and *", "is N".
    pub(super) fn options(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let verb = tokens.after(at, "is|are|=|∈|be|equals|either|one of|takes")?;
        let start = tokens.skip(verb, BEFORE_LIST);
        let (values, end) = literals(tokens, start);
        if matches!(
            self.measure,
            Measure::Length | Measure::Sum | Measure::TotalLength
        ) {
            let (operand, end) = self
                .operand(start)
                .filter(|it| !tokens.is(it.1, "or|to|orunder|orover"))?;
            let measured = self.measured(&self.subject, self.measure);
            self.compare(at, measured, Relation::Equal, operand);
            return Some(end);
        }
        let subject = if self.subject.is_empty() && tokens.is(0, "each") {
            self.collection()
        } else {
            self.subject.clone()
        };
        let is_bound = tokens.is(end, "or less/more/fewer/greater|orunder|orover");
        let is_explained = tokens.is(tokens.skip(end, ","), "if|when|for");
        match (&values[..], self.measure) {
            ([], _) => return None,
            _ if is_bound => return None,
            (_, Measure::Letters) if is_explained || values.len() == 1 => {
                self.alphabet_from(at, start, subject);
                return None;
            }
            (_, Measure::Letters) => self.has(
                at,
                subject,
                Property::Alphabet(values.concat().into_bytes()),
            ),
            ([value], Measure::Value) if tokens.is(end, "or") && value.parse::<i64>().is_ok() => {
                self.has(at, subject, Property::Also(value.parse().ok()?));
            }
            ([_], Measure::Value) if is_explained => {
                let is_value = |&at: &usize| {
                    tokens.class(at) == Some(Class::Quoted) && !tokens.follows(at, "the")
                        || tokens.class(at) == Some(Class::Number)
                            && tokens.is(tokens.skip(at + 1, ","), "if|when|for|otherwise")
                };
                let values: Vec<_> = (start..tokens.len())
                    .filter(is_value)
                    .filter_map(|at| literal(tokens, at - usize::from(tokens.follows(at, "-"))))
                    .map(|it| it.0)
                    .collect();
                if values.len() > 1 {
                    self.has(at, subject, Property::Options(values));
                }
            }
            ([_], Measure::Value)
                if self.role != crate::statement::text::SectionKind::Constraints
                    || tokens.class(end) == Some(Class::Word)
                    || subject.iter().any(|it| it.name().is_none()) =>
            {
                return None;
            }
            (_, Measure::Value) => self.has(at, subject, Property::Options(values)),
            (_, Measure::First | Measure::Last) => {
                let letter = |term: &Term| {
                    let base = term.name().filter(|it| it.index.is_empty())?.base.clone();
                    let index = if self.measure == Measure::First {
                        "1".to_owned()
                    } else {
                        format!("|{base}|")
                    };
                    Some(Term::Name(Name { base, index }))
                };
                self.has(
                    at,
                    subject.iter().filter_map(letter).collect(),
                    Property::Options(values),
                );
            }
            _ => self.is_partial = true,
        }
        Some(end)
    }

    fn alphabet_from(&mut self, at: usize, start: usize, subject: Vec<Term>) {
        let letters = letters(&self.tokens[start..]);
        if !letters.is_empty() {
            self.has(at, subject, Property::Alphabet(letters));
        }
    }
}

/// The letters that some words name, by class or one by one.
fn letters(tokens: &[Token]) -> Vec<u8> {
    let mut listed = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let opens = tokens.follows(at, CONSISTS)
            || tokens.follows(at, LETTERS)
            || tokens.follows(at, "is|are|alphabet")
            || tokens.class(at) == Some(Class::Quoted)
            || at == 0;
        let start = tokens.skip(at, BEFORE_LIST);
        let start =
            start + usize::from(tokens.key(start) == "(" && !tokens.is(start + 1, "and|or|,"));
        let (values, end) = literals(tokens, tokens.skip(start, "from|between"));
        let is_count = values.len() == 1
            && tokens.class(start) != Some(Class::Quoted)
            && (tokens.class(start) != Some(Class::Symbol));
        let is_length = tokens.find(at.saturating_sub(2)..at, "length*").is_some()
            || values
                .iter()
                .any(|it| it.len() > 1 && it.parse::<u64>().is_ok())
            || (tokens.is(end, "character*|letter*|symbol*|digit*")
                && tokens.class(start) != Some(Class::Quoted));
        if opens && !values.is_empty() && !is_count && !is_length {
            let is_between = tokens.key(start) == "between" && values.len() == 2;
            let singles: Vec<_> = values
                .iter()
                .filter(|it| it.len() == 1)
                .map(|it| it.as_bytes()[0])
                .collect();
            listed.extend(if let (true, [first, last]) = (is_between, &singles[..]) {
                (*first..=*last).collect()
            } else {
                singles
            });
            at = end;
        } else {
            at += 1;
        }
    }
    let has = |pattern: &str| {
        (0..tokens.len()).any(|at| {
            tokens.is(at, pattern)
                && !tokens.follows(at, "no|without|by|not|of") | tokens.follows(at, "of")
                && !tokens.is(at + 1, "after|separated|-")
        })
    };
    let lower = has("lowercase|lower|small|little");
    let upper = has("uppercase|upper|capital|large/big latin/english/letter*/and/or");
    let any_case = !lower && !upper && has("letter/letters|alphabetic*|alphabet|alphanumeric");
    let classes = [
        (lower || any_case, b'a'..=b'z'),
        (upper || any_case, b'A'..=b'Z'),
        (
            has("digit/digits|numerals|alphanumeric") && !has("binary"),
            b'0'..=b'9',
        ),
        (has("binary|zeros/zeroes and ones"), b'0'..=b'1'),
        (
            has("and/or/, spaces/space/blanks") && !has("separated|without"),
            b' '..=b' ',
        ),
        (has("underscore*"), b'_'..=b'_'),
        (has("hyphen*|dash/dashes"), b'-'..=b'-'),
        (has("period/periods|dot/dots"), b'.'..=b'.'),
        (has("comma/commas"), b','..=b','),
        (has("question mark*"), b'?'..=b'?'),
        (has("asterisk*"), b'*'..=b'*'),
        (has("parenthes*"), b'('..=b')'),
    ];
    // "The letters A and B" names a class only to list part of it.
    let is_listed = |class: &std::ops::RangeInclusive<u8>| {
        listed.iter().any(|it| {
            class.contains(it)
                || any_case && it.is_ascii_alphabetic() && class.start().is_ascii_alphabetic()
        })
    };
    let named: Vec<_> = classes
        .into_iter()
        .filter(|it| it.0 && !is_listed(&it.1))
        .flat_map(|it| it.1)
        .collect();
    let mut letters = [listed, named].concat();
    letters.retain(|it| (b' '..=b'~').contains(it));
    letters.sort_unstable();
    letters.dedup();
    letters
}
