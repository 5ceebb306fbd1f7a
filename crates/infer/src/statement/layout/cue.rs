//! The words by which a sentence says which lines it is about.

use super::cases::CASE;
use super::is_generic;
use super::item::count;
use crate::expr::Op;
use crate::statement::language::{Class, Term, Token, Words, parse_term};

const ORDINAL: &str = "first|second|third|fourth|fifth|sixth|seventh|next|last|final|following|only|single|one|a|another|subsequent|sole|th";
/// What has a block of lines to itself, besides a case.
pub(super) const ROUND: &str = "query/queries|test/tests|set/sets|game/games|description/descriptions|block/blocks|request/requests";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cue {
    /// The sentence names no line.
    None,
    /// "The second line".
    Line,
    /// "The next n lines".
    Lines(Option<Term>),
    /// "Each line", "the i-th of them".
    EachLine,
    /// "Then t test cases follow".
    Cases(Term),
}

/// Where each cue of a sentence starts and ends. A sentence with none gets [`Cue::None`].
pub(super) fn cues(tokens: &[Token]) -> Vec<(usize, usize, Cue)> {
    let mut cues: Vec<(usize, usize, Cue)> = Vec::new();
    let (mut at, mut has_content) = (0, false);
    while at < tokens.len() {
        let is_joined = || {
            let before = (0..at).rev().find(|&it| {
                !tokens.is(
                    it,
                    "the|each|of|in|on|there|follow|are|is|exactly|also|another|next|following",
                )
            });
            before.is_none_or(|it| tokens.is(it, "and|then|,|;|by|while"))
        };
        let is_first = cues.is_empty()
            && tokens
                .find(0..at, "—|where|denot*|mean*|represent*")
                .is_none();
        match cue(tokens, at).filter(|_| !has_content || is_first || is_joined()) {
            Some((cue, end)) => {
                cues.push((at, end, cue));
                (at, has_content) = (end, false);
            }
            None => {
                has_content |= tokens.class(at) == Some(Class::Name)
                    || tokens.is(at, "integer*|string*|number*|character*|describ*");
                at = tokens
                    .after_brackets(at)
                    .filter(|_| !tokens.is(at + 1, "n|i"))
                    .unwrap_or(at + 1);
            }
        }
    }
    if cues.is_empty() {
        cues.push((0, 0, Cue::None));
    }
    cues
}

fn cue(tokens: &[Token], at: usize) -> Option<(Cue, usize)> {
    // "Line 1:", "Lines 2..n+1:".
    if let Some((first, end)) = tokens
        .after(at, "line|lines")
        .filter(|_| at == 0)
        .and_then(|at| parse_term(tokens, at))
    {
        let Some((last, end)) = tokens
            .after(end, "…|to|through")
            .and_then(|at| parse_term(tokens, at))
        else {
            let is_any = first
                .variables()
                .iter()
                .any(|it| it.name().is_some_and(|it| is_generic(&it.base)));
            return Some((if is_any { Cue::EachLine } else { Cue::Line }, end));
        };
        let count = Term::binary(Op::Add, Term::binary(Op::Sub, last, first), Term::Number(1));
        return Some((Cue::Lines(Some(count)), end));
    }
    if let Some((count, end)) = count(tokens, at) {
        let noun = tokens.skip(
            end,
            "next|following|subsequent|more|other|further|additional|input|such|nonempty|separate",
        );
        if tokens.is(noun, "lines|rows")
            && !tokens.follows(at, "of")
                | tokens
                    .find(at.saturating_sub(2)..at, "each|th|consists")
                    .is_some()
        {
            let is_one = count == Term::Number(1);
            return Some((
                if is_one {
                    Cue::Line
                } else {
                    Cue::Lines(Some(count))
                },
                noun + 1,
            ));
        }
        let after_noun = tokens
            .after(noun, CASE)
            .or_else(|| tokens.after(noun, ROUND));
        if let Some(end) = after_noun
            .filter(|_| !count.is_constant() && tokens.has("follow*|given|then|next|come"))
        {
            return Some((Cue::Cases(count), end));
        }
        if tokens.key(end) == "th" {
            return None;
        }
    }
    if let Some(end) = tokens.after(
        at,
        "th such/input/following/next? line/row|th of them/which/these/those/such|th one",
    ) {
        let is_any = tokens[at.saturating_sub(14)..at]
            .iter()
            .any(|it| it.class == Class::Name && is_generic(&it.text));
        let is_counted = count(tokens, end).is_some_and(|it| tokens.is(it.1, "lines|rows"));
        return Some((
            if is_any || is_counted {
                Cue::EachLine
            } else {
                Cue::Line
            },
            end,
        ));
    }
    let each = "each/every such/following/subsequent/next/input? line/row|each of them/which/these/those lines?|each containing/contains/consisting/with/having/describing/one|this/that line|these lines";
    if let Some(end) = tokens.after(at, each) {
        return Some((Cue::EachLine, end));
    }
    if let Some(end) = tokens.after(
        at,
        "following/next/subsequent/remaining/several/multiple lines",
    ) {
        return Some((Cue::Lines(None), end));
    }
    let noun = tokens.skip(
        tokens.after(at, ORDINAL)?,
        "and the? only/single|input|single",
    );
    let is_line = tokens.is(noun, "line")
        || (tokens.is(noun, "lines|string|row")
            && tokens.is(noun + 1, "contains|contain|of the? input")
            && at <= 1);
    is_line.then_some((Cue::Line, noun + 1))
}
