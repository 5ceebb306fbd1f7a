//! The sentences of an Input section as clauses: each says which lines it is about, and what they
//! hold.

use super::cases::{CASE, END};
use super::cue::{Cue, ROUND, cues};
use super::item::{Amount, Item, items, lists_i_and_j};
use super::{bare, is_generic};

use crate::statement::language::{Name, Sentence, Term, Token, Words, chain};
use crate::statement::text::SectionKind;

/// No real statement has more.
const MAX_CLAUSES: usize = 60;

const LATER: &str =
    "next|following|subsequent|more|another|remaining|other|further|additional|then|last|onward";

const KINDS: &str =
    "quer*|operation*|command*|type/types|either|event*|action*|instruction*|request*";

#[derive(Clone, Debug)]
pub(super) struct Clause {
    pub sentence: usize,
    pub cue: Cue,
    pub items: Vec<Item>,
    /// It speaks of "the first line", of the input or of a block.
    pub is_first: bool,
    /// It speaks of "each test case" or the like.
    pub is_of_case: bool,
    /// It has "the number of test cases".
    pub counts_cases: bool,
    /// Its lines are "the next" ones, and not a summary of those described later.
    pub is_later: bool,
    pub is_one_per_line: bool,
    /// It or the sentence before it speaks of queries, or of other lines that have kinds.
    pub has_kinds: bool,
    /// It says that something is in the input, though it may name no line.
    pub gives: bool,
}

pub(super) fn clauses(sentences: &[Sentence]) -> Vec<Clause> {
    let (mut clauses, mut declared) = (Vec::<Clause>::new(), Vec::new());
    for (number, sentence) in sentences
        .iter()
        .enumerate()
        .filter(|it| it.1.role == SectionKind::Input)
    {
        let tokens = &sentence.tokens[..];
        let is_aside = tokens.is(
            0,
            "it is also? guaranteed|note|please|you may/can assume|if|for example",
        );
        if is_aside
            || (tokens.has(END) && !tokens.is(0, "each|the? first"))
            || clauses.len() >= MAX_CLAUSES
        {
            continue;
        }
        let cues = cues(tokens);
        for (at, (start, after, cue)) in cues.iter().enumerate() {
            let (start, end) = (
                if at == 0 { 0 } else { *start },
                cues.get(at + 1).map_or(tokens.len(), |it| it.0),
            );
            let part = &tokens[start..end];
            let is_waiting = clauses
                .iter()
                .rfind(|it| it.cue != Cue::None || !it.items.is_empty())
                .is_none_or(|it| it.items.is_empty());
            let is_of_case = (0..part.len()).any(|at| {
                let after = part.after(at, "each/every/th/a/the/one single? input?");
                after.is_some_and(|at| {
                    (part.is(at, CASE) || part.is(at, ROUND))
                        && !part.key(at).ends_with('s')
                        && !part.is(at, "test cases|description of|set of")
                }) && !part.is(0, "each test contains/consists")
                    && part.find(0..at, "—|where|denot*|integer*|number").is_none()
            });
            let gives = part.has("follow|follows|given") && !part.has("as follows")
                || part.is(
                    0,
                    "the? input contain*/consist*/is/has|then|next|finally|after",
                );
            let mut found = Vec::new();
            // "The i-th of them is w_i" only names the values before it.
            let only_names = matches!(cue, Cue::None | Cue::EachLine)
                && !is_waiting
                && !gives
                && clauses
                    .iter()
                    .rfind(|it| !it.items.is_empty())
                    .is_some_and(|it| it.items.iter().any(|it| it.name.is_none()));
            if (*cue != Cue::None || is_waiting || gives || is_of_case) && !only_names {
                let verb = part.find(
                    0..part.len(),
                    "contain*|consist*|is|are|has|have|given|starts|begins|described",
                );
                let skips_subject = *cue == Cue::None && !gives || part.is(0, "each|the input");
                let from = (*after).max(
                    verb.filter(|_| skips_subject && *cue == Cue::None)
                        .map_or(0, |it| start + it),
                );
                found = items(tokens, from.min(end)..end, &mut declared);
                if found.is_empty() && at == 0 && *cue != Cue::None {
                    found = items(tokens, 0..cues[0].0, &mut declared);
                }
            }
            if found.is_empty() && *cue == Cue::Line {
                let numbers = (*after..end).filter(|&at| tokens.is(at, "the number of"));
                found.extend(numbers.map(|at| Item {
                    noun: super::Noun::Integer,
                    at: at + 1,
                    ..Item::default()
                }));
            }
            let clause = Clause {
                sentence: number,
                cue: cue.clone(),
                items: found,
                is_first: part.has("first input? line|starts/begins with a? single/one? line"),
                is_of_case,
                counts_cases: (0..part.len()).any(|at| {
                    part.after(at, "number/amount of the? input?")
                        .is_some_and(|at| part.is(at, CASE) || part.is(at, "tests"))
                }),
                is_later: part.has(LATER) || part.has("follow|follows") || part.is(0, "lines"),
                is_one_per_line: tokens
                    .has("per line|on a? separate/own line*|its own line|one on each line"),
                has_kinds: sentences[number.saturating_sub(1)..=number]
                    .iter()
                    .any(|it| it.tokens.has(KINDS)),
                gives,
            };
            join(&mut clauses, clause);
        }
    }
    name_the_rest(&mut clauses, sentences, &mut declared);
    clauses
}

/// "The i-th line of the next n lines" is one clause, though it has two cues.
fn join(clauses: &mut Vec<Clause>, mut clause: Clause) {
    let is_opening = |it: &mut Clause| it.sentence == clause.sentence && it.items.is_empty();
    match clauses
        .last_mut()
        .filter(|it| it.sentence == clause.sentence)
        .map(|it| (is_opening(it), it.cue.clone()))
    {
        Some((true, Cue::Line | Cue::EachLine)) if matches!(clause.cue, Cue::Lines(_)) => {
            let opening = clauses.pop();
            clause.is_of_case |= opening.is_some_and(|it| it.is_of_case);
            clause.is_later = true;
        }
        _ => {}
    }
    clauses.push(clause);
}

/// Gives the values that have no name those that the text around them bounds or explains, as in
/// "n integers. The i-th is h_i (0 ≤ h_i ≤ 9)". A line of which nothing else is said holds them.
fn name_the_rest(clauses: &mut [Clause], sentences: &[Sentence], declared: &mut Vec<Name>) {
    for at in 0..clauses.len() {
        let next = clauses[at + 1..]
            .iter()
            .find(|it| !it.items.is_empty() || !matches!(it.cue, Cue::None | Cue::EachLine));
        let is_filled_later = next.is_some_and(|it| {
            matches!(it.cue, Cue::None | Cue::EachLine)
                || it.is_first && clauses[at].cue != Cue::Line
        });
        let end = next
            .map_or(sentences.len(), |it| it.sentence)
            .max(clauses[at].sentence + 1);
        let clause = &mut clauses[at];
        let near = sentences[clause.sentence..end]
            .iter()
            .filter(|it| it.role == SectionKind::Input);
        let mut spare = Vec::new();
        let has_i_and_j = near.clone().any(|it| lists_i_and_j(&it.tokens));
        near.for_each(|it| spare_names(&it.tokens, declared, has_i_and_j, &mut spare));
        if clause.items.is_empty()
            && !is_filled_later
            && matches!(clause.cue, Cue::Line | Cue::Lines(_))
        {
            clause.items = spare.iter().map(|_| Item::default()).collect();
        }
        let far = sentences
            .iter()
            .filter(|it| it.role == SectionKind::Constraints);
        far.for_each(|it| spare_names(&it.tokens, declared, has_i_and_j, &mut spare));
        for item in clause.items.iter_mut().filter(|it| it.name.is_none()) {
            let is_string = matches!(item.noun, super::Noun::String | super::Noun::Letters);
            let suits = |name: &Name| match item.amount {
                _ if is_string => name.base.to_lowercase().starts_with(['s', 't', 'w']),
                Amount::One => true,
                _ => *name != bare(name) || name.base.len() == 1,
            };
            item.name = spare.iter().position(suits).map(|it| spare.remove(it));
            declared.extend(item.name.as_ref().map(bare));
        }
    }
}

/// Adds the names that a sentence bounds or explains, and that no line has.
fn spare_names(tokens: &[Token], declared: &[Name], has_i_and_j: bool, spare: &mut Vec<Name>) {
    let mut at = 0;
    while at < tokens.len() {
        let (names, end) = match chain(tokens, at, &[]) {
            Some((chain, end)) => (
                chain.variables().filter_map(Term::name).cloned().collect(),
                end,
            ),
            None => (
                Vec::from_iter(tokens[at].name().filter(|it| is_generic(&it.index))),
                at + 1,
            ),
        };
        for name in names {
            let is_index = name.index.is_empty() && matches!(&*name.base, "i" | "j");
            let is_product = name
                .base
                .chars()
                .all(|letter| declared.iter().any(|it| it.base == letter.to_string()));
            if (!is_index || has_i_and_j)
                && !is_product
                && !declared.contains(&bare(&name))
                && spare.iter().all(|it| bare(it) != bare(&name))
            {
                spare.push(name);
            }
        }
        at = end;
    }
}
