//! What follows a field's colon: ranges, words, strings and graphs.

use super::expr::{rescale, saturating};
use super::{Resolved, Resolver, advice, mistake};
use crate::error::{FormatError, nearest};
use crate::parse::MAX_PLACES;
use crate::parse::ast::{self, Term, TermKind};
use crate::syntax::{
    Bound, Expr, Graph, Item, Notation, Number, Op, Properties, Range, Text, TextKind,
};

/// Each kind of value that is written like a call, with an example.
const KINDS: [(&str, &str); 7] = [
    ("real", "real(0, 100, 6)"),
    ("string", "string(1..n, \"a-z\")"),
    ("text", "text(1..n, \"a-z \")"),
    ("digits", "digits(1..1000)"),
    ("brackets", "brackets(2..100)"),
    ("tree", "tree(n)"),
    ("graph", "graph(n, m)"),
];

impl Resolver<'_> {
    pub(super) fn item(&mut self, options: &[Term]) -> Resolved<Item> {
        if let [only] = options
            && let Some(item) = self.kind(only)?
        {
            return Ok(item);
        }
        let (quoted, others): (Vec<_>, Vec<_>) = options
            .iter()
            .partition(|option| matches!(option.kind, TermKind::Quoted(_)));
        if !quoted.is_empty() {
            if others
                .iter()
                .all(|it| matches!(it.kind, TermKind::Number { .. }))
            {
                return words(options);
            }
            return self.mixed(&quoted, &others);
        }
        if let [
            Term {
                kind: TermKind::Binary(Op::Sub, low, high),
                span,
            },
        ] = options
            && let (TermKind::Number { units: from, .. }, TermKind::Number { units: to, .. }) =
                (&low.kind, &high.kind)
            && from < to
        {
            let help = format!("write `{}..{}`", self.spelling(low), self.spelling(high));
            return Err(
                FormatError::new(span, "this is a subtraction, not a range").with_help(help)
            );
        }
        let ranges = options.iter().map(|option| self.range(option, None));
        Ok(Item::Number(Number::new(
            ranges.collect::<Resolved<_>>()?,
            Notation::Integer,
        )))
    }

    /// Ranges and words. The words take the values just below the lowest number.
    fn mixed(&mut self, quoted: &[&Term], numbers: &[&Term]) -> Resolved<Item> {
        let (words, mut ranges, mut first) =
            (word_list(quoted.iter().copied())?, Vec::new(), i128::MAX);
        for option in numbers {
            if self.kind(option)?.is_some() {
                return advice(
                    &option.span,
                    "only whole numbers can be listed with words",
                    "use `one of { … } or { … }`",
                );
            }
            let range = self.range(option, None)?;
            let Some(start) = range
                .low
                .expr
                .constant()
                .and_then(|low| low.checked_sub(words.len() as i128))
            else {
                return advice(
                    &option.span,
                    "beside words, a range starts at a constant",
                    "state the lower bound in a `require`",
                );
            };
            first = first.min(start);
            ranges.push(range);
        }
        let is_number = |word: &String| word.parse::<i128>().is_ok();
        if let Some(at) = words.iter().position(is_number) {
            return advice(
                &quoted[at].span,
                "beside a range, this word could not be told from a number",
                "drop its quotes",
            );
        }
        ranges.extend(
            (first..)
                .zip(&words)
                .map(|(value, word)| Range::point(value, word.clone())),
        );
        Ok(Item::Number(Number::new(
            ranges,
            Notation::Mixed(first, words),
        )))
    }

    fn kind(&mut self, term: &Term) -> Resolved<Option<Item>> {
        let (name, arguments) = match &term.kind {
            TermKind::Call(name, arguments) => (name.text.as_str(), &arguments[..]),
            TermKind::Name(name, _) if self.find(name).is_none() => (name.as_str(), &[][..]),
            _ => return Ok(None),
        };
        Ok(Some(match (name, arguments) {
            ("real", [low, high, places]) => self.real(low, high, places)?,
            ("string", [length, letters]) => {
                self.text(TextKind::Word, length, alphabet(letters, false)?)?
            }
            ("text", [length, letters]) => {
                self.text(TextKind::Line, length, alphabet(letters, true)?)?
            }
            ("digits", [length]) => self.text(TextKind::Digits, length, (b'0'..=b'9').collect())?,
            ("brackets", [length]) => self.text(TextKind::Brackets, length, b"()".to_vec())?,
            ("brackets", [length, pairs]) => {
                self.text(TextKind::Brackets, length, bracket_pairs(pairs)?)?
            }
            ("tree", [vertices]) => {
                let vertices = self.integer(vertices)?;
                let edges = Expr::binary(Op::Sub, vertices.clone(), Expr::Const(1));
                graph(vertices, edges, true)
            }
            ("graph", [vertices, edges]) => {
                graph(self.integer(vertices)?, self.integer(edges)?, false)
            }
            _ => return unknown_kind(name, term).map_or(Ok(None), Err),
        }))
    }

    fn real(&mut self, low: &Term, high: &Term, places: &Term) -> Resolved<Item> {
        let count = self
            .integer(places)?
            .constant()
            .and_then(|it| u32::try_from(it).ok());
        let Some(count) = count.filter(|&count| count <= MAX_PLACES) else {
            let message = format!("the decimal places must be a number from 0 to {MAX_PLACES}");
            return mistake(&places.span, message);
        };
        let ranges = vec![self.between(low, high, Some(count))?];
        Ok(Item::Number(Number::new(ranges, Notation::Decimal(count))))
    }

    fn text(&mut self, kind: TextKind, written: &Term, alphabet: Vec<u8>) -> Resolved<Item> {
        let length = self.length_range(written)?;
        if let [Some(low), Some(high)] = length.ends().map(Expr::constant) {
            if kind == TextKind::Digits && high == 0 {
                return mistake(&written.span, "a number has at least one digit");
            }
            if kind == TextKind::Brackets && low == high && low % 2 == 1 {
                return mistake(&written.span, "balanced brackets have an even length");
            }
        }
        Ok(Item::Text(Text {
            kind,
            length,
            alphabet,
        }))
    }

    pub(super) fn length_range(&mut self, term: &Term) -> Resolved<Range> {
        let range = self.range(term, None)?;
        if range.low.expr.constant().is_some_and(|low| low < 0) {
            return mistake(&term.span, "a count cannot be negative");
        }
        Ok(range)
    }

    /// `low..high` or one value, of whole numbers or in units of so many decimal places.
    pub(super) fn range(&mut self, term: &Term, places: Option<u32>) -> Resolved<Range> {
        match &term.kind {
            TermKind::Range(low, high) => self.between(low, high, places),
            _ => self.between(term, term, places),
        }
    }

    pub(super) fn between(
        &mut self,
        low: &Term,
        high: &Term,
        places: Option<u32>,
    ) -> Resolved<Range> {
        let range = Range {
            low: self.bound(low, places, true)?,
            high: self.bound(high, places, false)?,
        };
        if range.is_always_empty() {
            let (span, Range { low, high }) = (low.span.start..high.span.end, range);
            let message = format!("no value lies from {} to {}", low.text, high.text);
            return Err(FormatError::new(&span, message).with_help("the lower bound comes first"));
        }
        Ok(range)
    }

    fn bound(&mut self, term: &Term, places: Option<u32>, round_up: bool) -> Resolved<Bound> {
        let text = self.spelling(term);
        let Some(to) = places else {
            let expr = self.integer(term)?;
            let expr = if round_up { expr } else { saturating(expr) };
            return Ok(Bound { expr, text });
        };
        let (expr, from) = self.number(term)?;
        let expr = if from <= to {
            rescale(expr, from, to)
        } else {
            let unit = 10i128.pow(from - to);
            let raised = Expr::binary(
                Op::Add,
                expr,
                Expr::Const(if round_up { unit - 1 } else { 0 }),
            );
            Expr::binary(Op::Div, raised, Expr::Const(unit))
        };
        if matches!(&expr, Expr::Binary(_, left, right) if left.constant().and(right.constant()).is_some())
        {
            return mistake(
                &term.span,
                "with its decimal places, this does not fit in 128 bits",
            );
        }
        Ok(Bound { expr, text })
    }
}

fn graph(vertices: Expr, edges: Expr, connected: bool) -> Item {
    let properties = Properties {
        connected,
        ..Properties::default()
    };
    Item::Graph(Graph {
        vertices,
        edges,
        first: 1,
        has_named_ends: false,
        properties,
    })
}

/// The complaint about something that looks like a kind of value; none if it may be a number.
fn unknown_kind(name: &str, term: &Term) -> Option<FormatError> {
    let mut kinds = KINDS.map(|kind| kind.0).to_vec();
    kinds.push("permutation");
    let meant = match name {
        "float" | "double" | "decimal" => "real",
        "str" | "word" | "char" => "string",
        "int" | "integer" | "long" | "range" | "rand" | "randint" => "int",
        _ => nearest(name, &kinds)?,
    };
    let example = KINDS.iter().find(|kind| kind.0 == meant).map(|kind| kind.1);
    let example = example.unwrap_or(if meant == "int" {
        "1..100"
    } else {
        "p[n]: permutation"
    });
    let message = if meant == name {
        format!("`{name}` is not written like this")
    } else {
        format!("there is no kind of value called `{name}`")
    };
    Some(FormatError::new(&term.span, message).with_help(format!("write `{example}`")))
}

/// The spelling of a word in a list of words.
pub(super) fn word(option: &Term) -> Resolved<String> {
    let word = match &option.kind {
        TermKind::Quoted(quoted) => ast::unescape(quoted),
        TermKind::Number { units, places: 0 } => units.to_string(),
        _ => {
            let error = FormatError::new(&option.span, "expected a word in quotes");
            return Err(error.with_help("to mix words and ranges, use `one of { … } or { … }`"));
        }
    };
    if word.is_empty() || word.bytes().any(|byte| byte <= b' ') {
        let error = FormatError::new(&option.span, "a word cannot be empty or hold a space");
        return Err(error.with_help("for phrases, write `one of { \"go left\" } or { \"stop\" }`"));
    }
    Ok(word)
}

fn word_list<'t>(options: impl Iterator<Item = &'t Term>) -> Resolved<Vec<String>> {
    let mut words = Vec::new();
    for option in options {
        let word = word(option)?;
        if words.contains(&word) {
            return mistake(&option.span, format!("{word:?} is listed twice"));
        }
        words.push(word);
    }
    Ok(words)
}

fn words(options: &[Term]) -> Resolved<Item> {
    let words = word_list(options.iter())?;
    let bound = |position: usize| Bound {
        expr: Expr::Const(position as i128),
        text: words[position].clone(),
    };
    let (low, high) = (bound(0), bound(words.len() - 1));
    Ok(Item::Number(Number::new(
        vec![Range { low, high }],
        Notation::Words(words),
    )))
}

fn quoted_letters(term: &Term) -> Resolved<Vec<(char, bool)>> {
    let TermKind::Quoted(quoted) = &term.kind else {
        let error = FormatError::new(&term.span, "expected an alphabet in quotes");
        return Err(error.with_help("write the letters or their ranges, as in \"a-z0-9\""));
    };
    let letters = ast::letters(quoted);
    if letters.is_empty() {
        return mistake(&term.span, "the alphabet is empty");
    }
    if let Some((odd, _)) = letters.iter().find(|it| !matches!(it.0, ' '..='~' | '\t')) {
        let error = FormatError::new(&term.span, format!("{odd:?} cannot be in an alphabet"));
        return Err(error.with_help("an alphabet holds printable ASCII; a list of words (`\"가\" | \"나\"`) may hold any letter"));
    }
    Ok(letters)
}

fn alphabet(term: &Term, allows_spaces: bool) -> Resolved<Vec<u8>> {
    let letters = quoted_letters(term)?;
    let (mut alphabet, mut rest) = (Vec::new(), &letters[..]);
    while let Some(&(first, _)) = rest.first() {
        let (last, taken) = match rest {
            [_, ('-', false), (last, _), ..] => (*last, 3),
            _ => (first, 1),
        };
        if last < first {
            let message = format!("the range `{first}-{last}` runs backwards");
            let help =
                format!("write `{last}-{first}`, or `{first}\\-{last}` for these three letters");
            return Err(FormatError::new(&term.span, message).with_help(help));
        }
        for letter in first as u8..=last as u8 {
            if !alphabet.contains(&letter) && (letter >= b' ' || letter == b'\t') {
                alphabet.push(letter);
            }
        }
        rest = &rest[taken..];
    }
    if !allows_spaces && alphabet.iter().any(|&letter| letter <= b' ') {
        let error = FormatError::new(
            &term.span,
            "a `string` is one word, and cannot hold a space",
        );
        return Err(error.with_help("use `text(…)` for the rest of a line"));
    }
    Ok(alphabet)
}

fn bracket_pairs(term: &Term) -> Resolved<Vec<u8>> {
    let pairs: Vec<u8> = quoted_letters(term)?.iter().map(|it| it.0 as u8).collect();
    let is_new = |(at, letter): (usize, &u8)| *letter > b' ' && !pairs[..at].contains(letter);
    if pairs.len() % 2 == 1 || !pairs.iter().enumerate().all(is_new) {
        let error = FormatError::new(&term.span, "these are not pairs of brackets");
        return Err(error.with_help("list each opening bracket and then its closing one: \"()[]\""));
    }
    Ok(pairs)
}
