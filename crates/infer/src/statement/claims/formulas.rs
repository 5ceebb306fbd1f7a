//! The comparisons of a sentence, and which of them are claims. In "if t > 0 you are paid", the
//! comparison is only a condition.

use super::letters::literals;
use super::{PROMISE, Says, Trait};
use crate::statement::language::{
    Chain, Class, Name, Relation, Sentence, Term, Token, Words, chain,
};
use crate::statement::scope::Scope;
use crate::statement::text::SectionKind;

const CONDITION: &str =
    "if|when|whenever|unless|otherwise|exist*|there is/are no|at least one such?|for some|never|no";
const STATING: &str = "where|with|satisf*|hold*|constraint*|such that|that is|range|and|condition*";

#[derive(Default)]
pub(super) struct Formulas {
    /// Each with its place in the sentence, and whether it is firm.
    pub found: Vec<(usize, Says, bool)>,
    /// The other tokens, and their places.
    pub rest: Vec<Token>,
    pub places: Vec<usize>,
    pub is_conditional: bool,
    /// A formula that may be a promise was passed over.
    pub is_partial: bool,
}

/// `bounded` has the names of earlier formulas, and gets those of this sentence.
pub(super) fn read(
    sentence: &Sentence,
    number: usize,
    scope: &Scope,
    bounded: &mut Vec<Name>,
) -> Formulas {
    let tokens = &sentence.tokens[..];
    let is_about_indexes = |chain: &Chain| {
        let is_index = |term: &Term| matches!(term, Term::Name(name) if scope.is_index(name) && ("ij".contains(&name.base) || (name.base == "k" && chain.variables().count() > 1)));
        let is_element = |term: &Term| {
            term.name().is_some_and(|it| !it.index.is_empty())
                && chain.operands.iter().flatten().any(|it| it == term)
        };
        let is_place = |term: &Term| {
            term.name().is_some_and(|it| {
                scope.is_index(&Name {
                    index: String::new(),
                    ..it.clone()
                })
            }) && !scope.knows(term, number)
        };
        let are_places =
            matches!(chain.operands[0][..], [Term::Tuple(_)]) && chain.variables().all(is_place);
        are_places
            || chain.operands.iter().flatten().any(is_index)
                && !chain.variables().any(|it| {
                    is_element(it)
                        || it
                            .name()
                            .is_some_and(|it| it.base.len() == 2 && it.base.ends_with('i'))
                })
    };
    let condition = (0..tokens.len()).find(|&at| {
        let is_idle = tokens.is(at, "if provided/any/given|at least one of")
            || chain(tokens, at + 1, &[]).is_some_and(|it| is_about_indexes(&it.0));
        let is_glossed_after = tokens[at].text.is_empty() && tokens.follows(at, "j");
        tokens.is(at, CONDITION) && !is_idle && !is_glossed_after
    });
    let words = tokens.iter().filter(|it| it.class == Class::Word).count();
    let is_stating = sentence.role == SectionKind::Constraints
        || words <= 4
        || tokens.has(PROMISE)
        || tokens.has(STATING);
    let mut formulas = Formulas {
        is_conditional: condition.is_some_and(|at| tokens.is(at, "if|when|unless")),
        ..Formulas::default()
    };
    let (mut at, mut brackets_end) = (0, 0);
    while at < tokens.len() {
        let Some((chains, end)) = alternatives(tokens, at, number, scope, bounded) else {
            // Brackets that hold formulas would part a subject from what is said of it.
            let end = tokens
                .after_brackets(at)
                .filter(|&end| tokens[at..end].iter().any(Token::is_comparison));
            brackets_end = brackets_end.max(end.unwrap_or(0));
            if at >= brackets_end || !tokens.is(at, "(|)|,|;|and") {
                formulas.rest.push(tokens[at].clone());
                formulas.places.push(at);
            }
            at += 1;
            continue;
        };
        let start = std::mem::replace(&mut at, end);
        if chains.iter().all(is_about_indexes) {
            continue;
        }
        bounded.extend(
            chains
                .iter()
                .flat_map(Chain::variables)
                .filter_map(Term::name)
                .cloned(),
        );
        let is_range = chains[0].relations.len() >= 2
            && chains[0]
                .relations
                .iter()
                .all(|it| !matches!(it, Relation::Equal | Relation::Unequal));
        let in_brackets = start < brackets_end;
        let is_free =
            condition.is_none_or(|it| start < it && (in_brackets || !formulas.is_conditional));
        // In "where x = 0 is the left edge", an equation explains and does not promise.
        let is_equation = chains[0].relations == [Relation::Equal]
            && sentence.role == SectionKind::Input
            && words > 4
            && !tokens.has(PROMISE);
        let is_stating = is_stating && !is_equation;
        let is_firm = sentence.role != SectionKind::Story
            && ((is_free && (in_brackets || is_stating || is_range)) || (is_range && in_brackets));
        if is_firm
            || is_range
            || (sentence.role == SectionKind::Story
                && is_free
                && (in_brackets || tokens.has(PROMISE)))
        {
            let says = match <[Chain; 1]>::try_from(chains) {
                Ok([chain]) if is_reversed_edge(&chain) => {
                    formulas
                        .found
                        .push((start, Says::Graph(Trait::Undirected), is_firm));
                    Says::Graph(Trait::Simple)
                }
                Ok([chain]) => Says::Chain(chain),
                Err(chains) => Says::Either(chains),
            };
            formulas.found.push((start, says, is_firm));
        }
        formulas.is_partial |= !is_firm
            && sentence.role != SectionKind::Story
            && (sentence.role == SectionKind::Constraints || tokens.has(PROMISE));
    }
    formulas
}

/// `(u_i, v_i) ≠ (v_j, u_j)`.
fn is_reversed_edge(chain: &Chain) -> bool {
    let bases: Vec<_> = chain
        .variables()
        .filter_map(Term::name)
        .map(|it| &it.base)
        .collect();
    chain.relations == [Relation::Unequal]
        && matches!(bases[..], [a, b, c, d] if a == d && b == c && a != b)
        && matches!(chain.operands[0][..], [Term::Tuple(_)])
}

/// A chain, or several with "or" between them. A list of values after `=` is left to be read with
/// the words.
fn alternatives(
    tokens: &[Token],
    at: usize,
    sentence: usize,
    scope: &Scope,
    bounded: &[Name],
) -> Option<(Vec<Chain>, usize)> {
    let (first, mut end) = chain(tokens, at, bounded)?;
    if first.relations == [Relation::Equal] {
        let (values, _) = literals(tokens, tokens.find(at..end, "=")? + 1);
        let is_string = |term: &Term| {
            term.name().is_some()
                && scope
                    .mentions(term, sentence)
                    .iter()
                    .any(|it| scope.is_string(it.field))
        };
        let is_same = |term: &Term| {
            first.operands[0]
                .iter()
                .any(|it| it.name().map(|it| &it.base) == term.name().map(|it| &it.base))
                && term.name().is_some_and(|it| !it.index.is_empty())
        };
        let are_numbers = values.len() > 1 && values.iter().all(|it| it.parse::<i64>().is_ok());
        if are_numbers
            || (first.operands[0].iter().all(is_string)
                && !first.operands[1].iter().any(|it| {
                    is_same(it)
                        || (is_string(it)
                            && first.operands[0]
                                .iter()
                                .all(|it| it.name().is_some_and(|it| it.index.is_empty())))
                }))
        {
            return None;
        }
    }
    let joint = if tokens.follows(at, "of") && tokens.has("at least one of") {
        ",? and/or"
    } else {
        ",? or"
    };
    let mut chains = vec![first];
    while let Some((next, after)) = tokens
        .after(end, joint)
        .and_then(|at| chain(tokens, at, bounded))
    {
        chains.push(next);
        end = after;
    }
    Some((chains, end))
}
