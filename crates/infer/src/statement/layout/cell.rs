//! One line of a pictured layout: `N M`, `K A_1 A_2 … A_K`, `c_{1,1}c_{1,2}…c_{1,W}`.

use crate::example::Example;
use crate::statement::Text;
use crate::statement::language::{Class, Name, Token, Words, tokens};

/// The most lines of a picture, and the most forms of a query.
const MAX_LINES: usize = 60;

/// A line of dots alone, which stands for more lines, has no parts.
pub(super) type Line = Vec<Part>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Literal(String),
    Single(Name),
    Run(Run),
}

/// `A_{i,1} … A_{i,M}` has the row `i`, and goes from `1` to `M`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Run {
    /// More than one where they take turns: `x_1 y_1 … x_n y_n`.
    pub bases: Vec<String>,
    pub row: String,
    pub from: String,
    pub to: String,
    /// No spaces are shown between its values.
    pub is_joined: bool,
}

#[derive(Clone)]
enum Cell {
    Literal(String),
    /// With whether it touches the name before it.
    Name(Name, bool),
    Dots,
}

impl Part {
    pub(super) fn base(&self) -> &str {
        match self {
            Self::Literal(text) | Self::Single(Name { base: text, .. }) => text,
            Self::Run(run) => run.bases.first().map_or("", String::as_str),
        }
    }
}

/// The pictures of the Input section that are no examples.
pub(super) fn pictures(text: &Text, examples: &[&Example]) -> Vec<Vec<Line>> {
    let pictures = text
        .pictures
        .iter()
        .filter(|it| it.len() <= MAX_LINES)
        .filter_map(|lines| {
            let mut bases = Vec::new();
            lines
                .iter()
                .map(|it| line(it, &mut bases, examples))
                .collect::<Option<Vec<_>>>()
        });
    let mut pictures: Vec<_> = pictures.filter(|it| !it.is_empty()).collect();
    pictures
        .iter_mut()
        .for_each(|it| it.dedup_by(|left, right| left.is_empty() && right.is_empty()));
    pictures
}

/// The kinds of query: lines that open with a number or a word of the examples, and are pictured,
/// quoted, or set before a colon.
pub(super) fn forms(text: &Text, examples: &[&Example]) -> Vec<Line> {
    let mut written: Vec<&str> = text.pictures.iter().flatten().map(String::as_str).collect();
    written.extend(text.other_pictures.iter().flatten().map(String::as_str));
    for sentence in &text.sentences {
        let quoted = sentence.tokens.iter().enumerate().filter(|(at, token)| {
            token.class == Class::Quoted
                && (token.text.len() > 2 || *at == 0 || token.text.parse::<u8>().is_ok())
        });
        written.extend(quoted.map(|it| it.1.text.as_str()));
        written.extend(unquoted_forms(&sentence.text));
        let head = sentence.text.split_once([':', '—']).map(|it| it.0.trim());
        written.extend(head.filter(|it| {
            it.split(' ')
                .skip(1)
                .all(|word| word.len() <= 2 || word.contains('_'))
        }));
    }
    let mut forms: Vec<Line> = Vec::new();
    for text in written.into_iter().take(8 * MAX_LINES) {
        let first = text
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .replace('$', "");
        let is_tag = (first.len() == 1 && first.starts_with(|it: char| it.is_ascii_digit()))
            || opens_a_line(&first, examples);
        let rest = text
            .trim_start()
            .split_once(' ')
            .map_or(Some(Vec::new()), |it| line(it.1, &mut Vec::new(), examples));
        let Some(rest) = rest.filter(|it| {
            is_tag
                && it
                    .iter()
                    .all(|part| !matches!(part, Part::Literal(word) if word.parse::<i64>().is_ok()))
        }) else {
            continue;
        };
        let form = [vec![Part::Literal(first)], rest].concat();
        match forms.iter_mut().find(|it| it[0] == form[0]) {
            Some(known) if known.len() < form.len() => *known = form,
            Some(_) => {}
            None => forms.push(form),
        }
    }
    let are_forms = forms.len() > 1
        && forms
            .iter()
            .any(|it| it.len() > 1 || it[0].base().len() > 1);
    forms.truncate(if are_forms { MAX_LINES } else { 0 });
    forms
}

/// A digit and then single letters, as in "either 1 l r x or 2 l r".
fn unquoted_forms(sentence: &str) -> Vec<&str> {
    let is_letter = |word: &&str| {
        word.trim_end_matches([',', '.', ':', ';']).len() == 1
            && word.starts_with(char::is_alphabetic)
    };
    let digits = sentence
        .match_indices(|it: char| it.is_ascii_digit())
        .filter(|it| sentence[..it.0].ends_with(' '));
    let forms = digits.filter_map(|(at, _)| {
        let letters = sentence[at + 1..]
            .strip_prefix(' ')?
            .split(' ')
            .take_while(is_letter)
            .count();
        sentence
            .get(at..at + 1 + 2 * letters)
            .filter(|it| letters > 1 && !it.contains([',', '.']))
    });
    forms.collect()
}

/// Whether a line of the first examples opens with this word, which is no number.
fn opens_a_line(word: &str, examples: &[&Example]) -> bool {
    let mut lines = examples
        .iter()
        .take(8)
        .flat_map(|it| it.lines.iter().take(100));
    lines.any(|line| !line.is_numeric && line.words().next() == Some(word.as_bytes()))
        && word.parse::<f64>().is_err()
}

/// `bases` has those that were seen with a subscript, by which `an` is known for `a_n`.
fn line(text: &str, bases: &mut Vec<String>, examples: &[&Example]) -> Option<Line> {
    let tokens = tokens(&crate::statement::text::plain(
        &text.replace(['$', '`'], ""),
    ));
    let cells = cells(&tokens, bases, examples)?;
    let mut parts = Vec::new();
    let mut rest = &cells[..];
    while let Some(first) = rest.first() {
        let (part, length) = match first {
            Cell::Dots => (None, 1),
            Cell::Literal(text) => (Some(Part::Literal(text.clone())), 1),
            Cell::Name(name, _) => match run(rest) {
                Some((run, length)) => (Some(Part::Run(run)), length),
                None => (Some(Part::Single(name.clone())), 1),
            },
        };
        parts.extend(part);
        rest = &rest[length..];
    }
    Some(parts)
}

fn cells(tokens: &[Token], bases: &mut Vec<String>, examples: &[&Example]) -> Option<Vec<Cell>> {
    let mut cells = Vec::new();
    let mut at = 0;
    let is_dots_only = tokens
        .iter()
        .all(|it| it.class == Class::Dots || matches!(&*it.key, ":" | "." | "・" | "×" | "|"));
    while let Some(token) = tokens.get(at).filter(|_| !is_dots_only) {
        at += 1;
        let mut name = match token.class {
            // A remark may follow the names.
            Class::Foreign => break,
            Class::Symbol
                if matches!(&*token.key, "(" | "←" | "/") && token.follows_space && at > 1 =>
            {
                break;
            }
            Class::Symbol if token.key == "," => continue,
            Class::Dots | Class::Symbol if matches!(&*token.key, "…" | "." | "・" | ":" | "×") =>
            {
                cells.push(Cell::Dots);
                continue;
            }
            Class::Name | Class::Word if !token.text.is_empty() => Name {
                base: token.text.clone(),
                index: token.index.clone(),
            },
            Class::Number | Class::Quoted | Class::Symbol if token.follows_space => {
                cells.push(Cell::Literal(token.text.clone()));
                continue;
            }
            _ => return None,
        };
        if let Some(base) = bases.iter().rfind(|it| {
            name.base.len() > it.len()
                && name.base.len() <= it.len() + 2
                && name.base.starts_with(*it)
        }) {
            let is_lost = !tokens
                .iter()
                .any(|it| it.span.len() > it.text.len() + it.index.len())
                && !bases.contains(&name.base);
            if is_lost
                && (name.index.is_empty()
                    || name.base[base.len()..].starts_with(char::is_uppercase)
                    || cells.len() > 1)
            {
                name.index.insert_str(0, &name.base[base.len()..]);
                name.base.truncate(base.len());
            }
        }
        // A subscript with no braces may go on: `c1,W`, `a_N-1`.
        while !name.index.is_empty()
            && tokens.is(at, ",|-|+")
            && let Some([mark, more]) = tokens.get(at..at + 2)
            && !(mark.follows_space
                || more.follows_space
                || !more.index.is_empty()
                || more.class == Class::Dots)
        {
            name.index.extend([mark.text.as_str(), more.text.as_str()]);
            at += 2;
        }
        if name.index.starts_with(['0', '1', '2']) && !bases.contains(&name.base) {
            bases.push(name.base.clone());
        }
        let is_word = name.index.is_empty()
            && (name.base.len() > 1 || cells.is_empty() && tokens.len() > 2)
            && is_in_every(&name.base, examples);
        cells.push(if is_word {
            Cell::Literal(name.base)
        } else {
            Cell::Name(name, !token.follows_space)
        });
    }
    Some(cells)
}

fn is_in_every(word: &str, examples: &[&Example]) -> bool {
    let has = |example: &&Example| {
        example
            .lines
            .iter()
            .take(20)
            .any(|line| line.words().take(20).any(|it| it == word.as_bytes()))
    };
    !examples.is_empty() && examples.iter().take(8).all(has)
}

/// The run that `cells` opens with, and its length.
fn run(cells: &[Cell]) -> Option<(Run, usize)> {
    let name = |at: usize| match cells.get(at) {
        Some(Cell::Name(name, _)) if !name.index.is_empty() => Some(name),
        _ => None,
    };
    let first = name(0)?;
    let dots = cells.iter().position(|it| matches!(it, Cell::Dots));
    let resumes =
        dots.and_then(|at| (at..cells.len()).find(|&it| !matches!(cells[it], Cell::Dots)));
    let takes_turns = dots.zip(resumes).is_some_and(|(dots, resumes)| {
        name(resumes).is_some_and(|it| it.base == first.base)
            && name(dots - 1).is_some_and(|it| it.base != first.base)
    });
    let mut bases = vec![first.base.clone()];
    if takes_turns {
        bases.extend(
            (1..dots?)
                .map_while(|at| name(at).filter(|it| it.base != first.base))
                .map(|it| it.base.clone()),
        );
    }
    let belongs = |&at: &usize| {
        matches!(cells[at], Cell::Dots) || name(at).is_some_and(|it| bases.contains(&it.base))
    };
    let length = (0..cells.len()).take_while(belongs).count();
    let has_dots = dots.is_some_and(|it| it < length);
    let touches = |at: usize| matches!(cells[at], Cell::Name(_, true));
    let is_joined = (1..length).any(touches)
        && (1..length).all(|at| touches(at) || name(at).is_none() || name(at - 1).is_none());
    if !has_dots && !is_joined {
        return None;
    }
    let (row, from, to) = axes(&first.index, name(length - 1).map_or("", |it| &it.index));
    Some((
        Run {
            bases,
            row,
            from,
            to,
            is_joined,
        },
        length,
    ))
}

/// What two subscripts share, and what is left of each: `N,1` and `N,M`, or `N1` and `NM`.
pub(super) fn axes(first: &str, last: &str) -> (String, String, String) {
    let (firsts, lasts): (Vec<_>, Vec<_>) = (first.split(',').collect(), last.split(',').collect());
    if firsts.len() > 1 {
        let at = (0..firsts.len())
            .rfind(|&at| lasts.get(at) != Some(&firsts[at]))
            .unwrap_or(0);
        let shared = [&firsts[..at], &firsts[at + 1..]].concat().join(",");
        return (
            shared,
            firsts[at].to_owned(),
            lasts.get(at).copied().unwrap_or_default().to_owned(),
        );
    }
    let row = first
        .strip_suffix(['0', '1', '2'])
        .filter(|it| last.len() > it.len() && last.starts_with(it) && !it.ends_with(['+', '-']));
    let shared = row.unwrap_or_default();
    (
        shared.to_owned(),
        first[shared.len()..].to_owned(),
        last[shared.len()..].to_owned(),
    )
}
