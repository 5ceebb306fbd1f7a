//! What a sentence says that a line holds: "two integers n and m", "n numbers a_1, …, a_n",
//! "a string s".

use std::ops::Range;

use super::{bare, is_generic, span};
use crate::statement::language::{Class, Name, Term, Token, Words, parse_term};

/// Up to this many values that are counted in words get a field each.
const MAX_SINGLES: i128 = 12;

/// Words between a count and its noun.
pub(crate) const ADJECTIVE: &str = "spaceseparated|space/blank/whitespace separated/delimited|spaced|separated|positive|nonnegative|non -? negative/empty/zero/decreasing/increasing|negative|nonzero|distinct|different|unique|pairwise|single|more|nonempty|lowercase|uppercase|lower/upper -? case|small|capital|large|big|latin|english|binary|decimal|natural|strictly|increasing|decreasing|nondecreasing|nonincreasing|sorted|even|odd|prime|additional|other|only|long|initial|whole|alphabetic*|alphanumeric|space*";
const DESCRIPTION: &str = "—|-|where|which|that|denot*|indicat*|represent*|describ*|mean*|giving|specifying|showing|such|if|ie";

/// What kind of thing the statement calls a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Noun {
    #[default]
    Unknown,
    Integer,
    /// "Number" or "value", which may have a fraction.
    Number,
    Real,
    String,
    /// Characters, letters or digits, which may be a string or stand apart.
    Letters,
    /// A sequence or an array of numbers.
    List,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Amount {
    #[default]
    One,
    Counted(Term),
    Uncounted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Item {
    pub name: Option<Name>,
    pub noun: Noun,
    pub amount: Amount,
    /// The index of its first element, less 1.
    pub shift: i128,
    /// Where its noun stands in the sentence, or else its name.
    pub at: usize,
}

impl Noun {
    /// The noun at `at`, and where it ends.
    pub(crate) fn at(tokens: &[Token], at: usize) -> Option<(Self, usize)> {
        let nouns = [
            (
                Self::Real,
                "real/floatingpoint/fractional number*/value*|floating -? point number*/value*|real/reals|decimals|floats",
            ),
            (
                Self::String,
                "character/digit/letter string/sequence|string/strings|word/words|name/names|text",
            ),
            (
                Self::List,
                "integer? sequence|integer? array|permutation|list",
            ),
            (
                Self::Integer,
                "integer/integers number/numbers/value/values?",
            ),
            (
                Self::Number,
                "number/numbers|value/values|items|elements|indices",
            ),
            (
                Self::Letters,
                "character/characters|letter/letters|digit/digits|symbol/symbols|chars",
            ),
        ];
        let (noun, end) = nouns
            .iter()
            .find_map(|(noun, pattern)| Some((*noun, tokens.after(at, pattern)?)))?;
        let named = (tokens.key(at) == "items")
            .then(|| Self::at(tokens, tokens.skip(end, ADJECTIVE)))
            .flatten();
        (noun != Self::Number || tokens.key(end) != "of" || tokens.key(at).ends_with('s'))
            .then_some(named.unwrap_or((noun, end)))
    }
}

/// A count of things at `at`: "three", "a pair of", "n - 1".
pub(super) fn count(tokens: &[Token], at: usize) -> Option<(Term, usize)> {
    let pair = tokens.after(at, "a/one? pair of").map(|end| (2, end));
    let triple = tokens
        .after(at, "a/one? triple/triplet of")
        .map(|end| (3, end));
    let article =
        (tokens.class(at) == Some(Class::Word) && tokens.is(at, "a|an")).then_some((1, at + 1));
    let worded = pair
        .or(triple)
        .or(article)
        .or_else(|| Some((tokens.number_word(at)?, at + 1)));
    let written = || {
        parse_term(tokens, at).filter(|(term, end)| {
            !matches!(term, Term::Sequence(..) | Term::Tuple(_)) && tokens.key(*end) != "th"
        })
    };
    let (term, end) = worded
        .map(|(count, end)| (Term::Number(count), end))
        .or_else(written)?;
    // Its range may stand between a count and its noun.
    Some((term, tokens.after_brackets(end).unwrap_or(end)))
}

/// Whether a sentence has `i` and `j` as values of a line. Elsewhere they run over positions.
pub(super) fn lists_i_and_j(tokens: &[Token]) -> bool {
    let is_named = |at: usize, base: &str| {
        let name = tokens.get(at).and_then(Token::name);
        name.is_some_and(|it| it.base == base && it.index.is_empty())
    };
    let is_listed = |first: usize| {
        let second = tokens.skip(first + 1, ",|and");
        let is_announced = tokens.follows(first, "contain*|has|integer*|numbers|indices");
        is_named(first, "i")
            && is_named(second, "j")
            && !tokens.is(second + 1, "th")
            && (is_announced || is_given_next(tokens, second + 1))
    };
    (0..tokens.len()).any(is_listed) && !tokens.iter().any(|it| is_generic(&it.index))
}

/// Korean and Japanese put "are given" after the values.
fn is_given_next(tokens: &[Token], at: usize) -> bool {
    let at = at + usize::from(tokens.class(at) == Some(Class::Foreign));
    tokens.is(at, "given") && tokens[at].text.is_empty()
}

/// The items of part of a sentence. `declared` has the names so far, and gets the new ones.
pub(super) fn items(tokens: &[Token], part: Range<usize>, declared: &mut Vec<Name>) -> Vec<Item> {
    let mut reader = Reader {
        tokens: &tokens[..part.end],
        declared,
        items: Vec::new(),
        is_describing: false,
        has_noun: false,
        open_list: None,
    };
    let mut at = part.start;
    while at < part.end {
        at = reader.step(at);
    }
    reader.items
}

struct Reader<'r> {
    tokens: &'r [Token],
    declared: &'r mut Vec<Name>,
    items: Vec<Item>,
    /// The sentence has gone on to say what the values mean.
    is_describing: bool,
    has_noun: bool,
    /// The noun and its place, while names are listed straight after it.
    open_list: Option<(Noun, usize)>,
}

impl Reader<'_> {
    fn step(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        if let Some(end) = self.quantity(at) {
            return end;
        }
        match parse_term(tokens, at) {
            Some((_, end)) if tokens.key(end) == "th" => return end + 1,
            Some((Term::Sequence(first, last), end)) => {
                self.sequence(&first, &last, at);
                return end;
            }
            Some((Term::Tuple(parts), end))
                if self.items.iter().any(|it| it.name.is_none()) || self.items.is_empty() =>
            {
                parts
                    .iter()
                    .filter_map(Term::name)
                    .for_each(|name| self.name(name, at, end));
                return end;
            }
            _ => {}
        }
        if let Some(end) = tokens.after_brackets(at) {
            return end;
        }
        if let Some(name) = tokens[at].name() {
            self.name(&name, at, at + 1);
        } else if tokens.is(at, DESCRIPTION)
            && !(self.items.is_empty() && tokens.is(at, "that|which"))
        {
            (self.is_describing, self.open_list) = (true, None);
        } else if tokens.is(at, "contain*|followed by|then|:|consist*|given|format|form")
            && self.items.is_empty()
        {
            self.is_describing = false;
        } else if !tokens.is(at, ",|and|:") {
            self.open_list = None;
        }
        at + 1
    }

    fn is_new(&self, name: &Name) -> bool {
        let is_index = name.index.is_empty() && matches!(&*name.base, "i" | "j");
        (!is_index || lists_i_and_j(self.tokens)) && !self.declared.contains(&bare(name))
    }

    /// Reads a noun, with its count and adjectives.
    fn quantity(&mut self, start: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_known = |term: &Term| {
            term.variables()
                .iter()
                .filter_map(|it| it.name())
                .all(|it| !self.is_new(it) || it.base.len() == 2)
        };
        let counted = count(tokens, start);
        let at = tokens.skip(counted.as_ref().map_or(start, |it| it.1), ADJECTIVE);
        let is_plural = |at: usize| {
            tokens.class(at) == Some(Class::Word) && tokens.key(at).ends_with('s') && !tokens.is(at, "is|as|has|lines|rows|columns|denotes|means|contains|follows|represents|describes|indicates|equals|does|consists|times")
        };
        let (noun, end) = Noun::at(tokens, at).or_else(|| {
            let at = at
                + usize::from(
                    !is_plural(at)
                        && tokens.class(at) == Some(Class::Word)
                        && !tokens.is(at, "and|or|of|the|is|in|to"),
                );
            let is_counted = counted
                .as_ref()
                .is_some_and(|it| is_known(&it.0) && it.0 != Term::Number(1));
            (is_counted && is_plural(at) && !self.is_describing && !self.has_noun)
                .then_some((Noun::Unknown, at + 1))
        })?;
        let count = counted.map(|it| it.0);
        if tokens.is(end, "per|on each") && !self.items.is_empty() {
            return Some(end);
        }
        if noun != Noun::Letters && count.as_ref().is_some_and(|it| !is_known(it)) {
            return None;
        }
        let is_named = tokens
            .get(end)
            .and_then(Token::name)
            .is_some_and(|it| self.is_new(&it));
        let is_joined_on = tokens.follows(start, "by|then")
            && tokens
                .find(start.saturating_sub(2)..start, "followed|then")
                .is_some()
            || (tokens.follows(start, "and|,|;")
                && (is_named || (count.is_some() && !self.is_describing)));
        let last = self.items.last_mut();
        match (last, noun, &count) {
            // "A string of n characters", "a sequence of n integers".
            (Some(last), Noun::Letters | Noun::String, _)
                if matches!(last.noun, Noun::String | Noun::Letters)
                    && !(is_joined_on && noun == Noun::String) =>
            {
                self.open_list = last.name.is_none().then_some((last.noun, last.at));
                return Some(end);
            }
            (Some(last), _, _)
                if last.noun == Noun::List && !is_joined_on && !self.is_describing =>
            {
                last.noun = noun;
                last.amount = count.map_or(last.amount.clone(), Amount::Counted);
                return Some(end);
            }
            (Some(_), _, _) if !is_joined_on && (self.has_noun || count.is_none()) => {
                return Some(end);
            }
            (None, _, None) if self.is_describing && !is_named => return Some(end),
            _ => {}
        }
        let is_plural = tokens.key(end - 1).ends_with('s');
        let item = Item {
            noun,
            at,
            ..Item::default()
        };
        let is_listed = tokens.class(tokens.skip(end, ",|:|—")) == Some(Class::Name);
        match (count, noun) {
            (Some(Term::Number(1)) | None, Noun::List) => {
                let length = tokens
                    .find(end..(end + 4).min(tokens.len()), "length|size")
                    .and_then(|at| parse_term(tokens, at + 1));
                let amount = length.map_or(Amount::Uncounted, |it| Amount::Counted(it.0));
                self.items.push(Item { amount, ..item });
            }
            (Some(Term::Number(count @ 0..=MAX_SINGLES)), _)
                if noun != Noun::Letters
                    || count == 1
                    || (is_listed && !tokens.is(end, ",|:|—")) =>
            {
                self.items.extend((0..count).map(|_| item.clone()));
            }
            (Some(count), _) => self.items.push(Item {
                amount: Amount::Counted(count),
                ..item
            }),
            (None, Noun::Letters) if is_plural => self.items.push(Item {
                noun: Noun::String,
                ..item
            }),
            (None, _) if is_plural && !is_listed => self.items.push(Item {
                amount: Amount::Uncounted,
                ..item
            }),
            (None, _) if is_listed => {
                (self.is_describing, self.open_list) = (false, Some((noun, at)));
                return Some(end);
            }
            (None, _) => self.items.push(item),
        }
        (self.has_noun, self.is_describing, self.open_list) = (true, false, Some((noun, at)));
        Some(end)
    }

    fn name(&mut self, name: &Name, at: usize, end: usize) {
        let tokens = self.tokens;
        let is_new = self.is_new(name);
        let has_range = tokens
            .after_brackets(end)
            .is_some_and(|close| tokens[end..close].iter().any(Token::is_comparison));
        let fills_a_place = has_range
            && self.items.iter().any(|it| it.name.is_none())
            && self.items.iter().all(|it| it.name.as_ref() != Some(name));
        let is_declared_here = fills_a_place
            || self.open_list.is_some() && !tokens.follows(at, "of")
            || (is_new
                && !tokens.follows(at, "length|size|as")
                && !(self.is_describing && tokens.follows(at, "of")));
        if !is_declared_here
            || tokens.get(end).is_some_and(Token::is_comparison) && self.open_list.is_none()
        {
            return;
        }
        if let Some(item) = self.items.iter_mut().find(|it| it.name.is_none()) {
            item.name = Some(name.clone());
        } else if self.items.iter().all(|it| it.name.as_ref() != Some(name))
            && ((!self.is_describing && (!self.has_noun || self.open_list.is_some() && is_new))
                || (is_new && is_given_next(tokens, end))
                || (is_new
                    && has_range
                    && (!self.has_noun || tokens.find(at.saturating_sub(6)..at, "and").is_some())))
        {
            let (noun, at) = self.open_list.unwrap_or((Noun::Unknown, at));
            self.items.push(Item {
                name: Some(name.clone()),
                noun,
                at,
                ..Item::default()
            });
        } else {
            return;
        }
        self.declared.push(bare(name));
    }

    fn sequence(&mut self, first: &Name, last: &Name, at: usize) {
        let (_, from, to) = super::cell::axes(&first.index, &last.index);
        let base = if first.base.len() == 2 && is_generic(&first.base[1..]) {
            &first.base[..1]
        } else {
            &first.base
        };
        let name = Name {
            base: base.to_owned(),
            index: "i".to_owned(),
        };
        let amount = span(&from, &to).map_or(Amount::Uncounted, Amount::Counted);
        let is_new = self.is_new(&name);
        let is_it = |item: &Item| {
            item.name
                .as_ref()
                .is_none_or(|it| bare(it).base == name.base || item.noun == Noun::String)
        };
        let place = match self.items.iter().position(is_it) {
            Some(place) => place,
            None if is_new && (!self.is_describing || self.items.is_empty()) => {
                let (noun, at) = self.open_list.unwrap_or((Noun::Unknown, at));
                self.items.push(Item {
                    noun,
                    at,
                    ..Item::default()
                });
                self.items.len() - 1
            }
            None => return,
        };
        let singles = self.items[place + 1..]
            .iter()
            .take_while(|it| it.name.is_none() && it.at == self.items[place].at)
            .count();
        self.items.drain(place + 1..place + 1 + singles);
        let item = &mut self.items[place];
        item.shift = from.parse::<i8>().map_or(0, |it| i128::from(it) - 1);
        if item.noun == Noun::String && item.amount == Amount::One {
            item.noun = Noun::Letters;
        }
        if !matches!(item.amount, Amount::Counted(_)) {
            item.amount = amount;
        }
        item.name.get_or_insert(name.clone());
        self.declared.push(bare(&name));
    }
}
