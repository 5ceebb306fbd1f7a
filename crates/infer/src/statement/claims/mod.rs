//! What the sentences of a statement claim about the input's values.
//!
//! A *claim* is in the statement's own terms, and may be a misreading: the examples check it later.
//! A claim is *firm* if it is a formula, or stands among the constraints. Any other only fills what
//! no firm one states, since a sentence that explains a value can look like one that bounds it.

mod bounds;
mod formulas;
mod graphs;
mod letters;
mod properties;
mod subject;

use super::language::{Chain, Relation, Sentence, Term, Token, Words};
use super::scope::Scope;
use super::text::SectionKind;
use crate::model::Order;
use subject::Measure;

/// Words that mark a promise, in the sections about the input and in the story.
const PROMISE: &str = "guarantee*|may/can/shall safely? assume|promise*|it is known that|ensure*";
const QUIET_PROMISE: &str = "always|never|no two|are/is/be all? pairwise? distinct/unique/different|at least one|exactly one|at most one|there is/are/will no/not|there exist*|will not|form/forms a|valid|precisely";
/// Limits that hold for some of the tests only.
const PARTIAL: &str = "subtask*|subproblem*|pretests|partial score*/credit|test set*/group*";
/// Constraints that need no rule in a format.
const HARMLESS: &str = "all|each|every|the|a|an|and|of|in|is|are|be|will|given|input*|value*|number*|integer*|integral|,|(|)|as|that|it|guaranteed|both|.|:|following|constraints|conditions|satisf*|format|hold*";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Says {
    Chain(Chain),
    /// At least one of them holds.
    Either(Vec<Chain>),
    Has(Vec<Term>, Property),
    Graph(Trait),
    /// A bound on the number of cases, where no value counts them.
    Cases(Relation, Term),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Property {
    Alphabet(Vec<u8>),
    /// The values, or the letters, that it may have.
    Options(Vec<String>),
    /// A value that it may have outside its range.
    Also(i128),
    /// It is a decimal, perhaps with so many places.
    Real(Option<u32>),
    Distinct,
    /// With whether neighbours surely differ, if the words tell.
    Ordered(Order, Option<bool>),
    Permutation,
    Prime,
    Balanced,
    NoLeadingZero,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Trait {
    Tree,
    Connected,
    StronglyConnected,
    Simple,
    Acyclic,
    Bipartite,
    Directed,
    Undirected,
    Rooted,
    MayLoop,
    MayRepeat,
    Reaches(Term, Term),
}

#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub sentence: usize,
    pub says: Says,
    pub is_firm: bool,
}

#[derive(Default)]
pub(super) struct Claims {
    pub all: Vec<Claim>,
    /// The sentences that sound like a promise, and so must yield a fact or be reported.
    pub promises: Vec<Promise>,
}

pub(super) struct Promise {
    pub sentence: usize,
    /// The claims that came of its promising part, as positions in [`Claims::all`].
    pub claims: Vec<usize>,
    /// Some of it is known to have been passed over.
    pub is_partial: bool,
}

pub(super) fn claims(sentences: &[Sentence], scope: &Scope) -> Claims {
    let mut claims = Claims::default();
    let (mut bounded, mut subject, mut is_partial_list) = (Vec::new(), Vec::new(), None);
    for (number, sentence) in sentences.iter().enumerate() {
        let tokens = &sentence.tokens[..];
        let is_partial = tokens.has(PARTIAL)
            || (1..tokens.len()).any(|at| {
                tokens.is(at, "% of|points")
                    && tokens.key(at - 1).parse::<u8>().is_ok_and(|it| it >= 5)
                    && tokens.has("for|in|tests")
            });
        if is_partial && tokens.key(tokens.len() - 1) == ":" {
            is_partial_list = Some(sentence.role);
        }
        let formulas = formulas::read(sentence, number, scope, &mut bounded);
        if (is_partial && !tokens.has("line")) || is_partial_list == Some(sentence.role) {
            // A subtask's range serves where the whole problem has none.
            let ranges = formulas.found.into_iter().filter(|it| matches!(&it.1, Says::Chain(chain) if chain.variables().count() == 1 && chain.relations.iter().all(|it| it.is_rising())));
            claims.all.extend(ranges.map(|it| Claim {
                sentence: number,
                says: it.1,
                is_firm: false,
            }));
            continue;
        }
        let mut reader = Reader {
            scope,
            sentences,
            sentence: number,
            role: sentence.role,
            tokens: &formulas.rest,
            places: &formulas.places,
            found: Vec::new(),
            earlier_subject: std::mem::take(&mut subject),
            subject: Vec::new(),
            measure: Measure::Value,
            awaits_subject: false,
            has_alphabet: false,
            is_partial: formulas.is_partial,
        };
        reader.read();
        let is_firm = sentence.role == SectionKind::Constraints && !formulas.is_conditional;
        let worded = reader
            .found
            .iter()
            .map(|(at, says)| (formulas.places[*at], says.clone(), is_firm));
        let found: Vec<_> = formulas.found.iter().cloned().chain(worded).collect();
        if let Some(start) = promise_start(sentence, &formulas.rest, formulas.is_partial) {
            let positions = (claims.all.len()..)
                .zip(&found)
                .filter(|it| it.1.0 + 1 >= start);
            claims.promises.push(Promise {
                sentence: number,
                claims: positions.map(|it| it.0).collect(),
                is_partial: reader.is_partial,
            });
        }
        let found = found.into_iter().map(|(_, says, is_firm)| Claim {
            sentence: number,
            says,
            is_firm,
        });
        claims.all.extend(found);
        subject = if reader.subject.is_empty() {
            reader.earlier_subject
        } else {
            reader.subject
        };
    }
    claims
}

/// Where a sentence starts to promise something. `rest` is its words without its formulas.
fn promise_start(sentence: &Sentence, rest: &[Token], has_unread_formula: bool) -> Option<usize> {
    let tokens = &sentence.tokens[..];
    let is_harmless = (0..rest.len())
        .all(|at| rest.is(at, HARMLESS) || rest[at].name().is_some() || rest.key(at) == "…")
        || (rest.len() > 2 && rest.is(rest.len() - 2, "are/all/an integer*"));
    let is_remark =
        tokens.after_brackets(0) == Some(tokens.len()) || tokens.key(tokens.len() - 1) == ":";
    let is_permission =
        rest.has(properties::PERMISSION) && !rest.has(PROMISE) && !rest.has("any|every|reach*");
    let find = |pattern| tokens.find(0..tokens.len(), pattern);
    match sentence.role {
        SectionKind::Story => find("it is guaranteed|may/can assume that? the? input/given/there"),
        _ if is_remark && !tokens.has(PROMISE) => None,
        _ if has_unread_formula => Some(0),
        _ if (is_harmless && rest.len() == tokens.len()) || is_permission => None,
        SectionKind::Constraints
            if rest.is(0, "note|that is|in other words|here") || is_harmless =>
        {
            None
        }
        SectionKind::Constraints => Some(0),
        SectionKind::Input => find(PROMISE).or_else(|| find(QUIET_PROMISE)).map(|at| {
            if tokens.is(at, PROMISE) && tokens.is(at + 1, "that") {
                at
            } else {
                at.saturating_sub(6)
            }
        }),
    }
}

/// Reads the words of one sentence from left to right, keeping in mind what it is speaking of.
struct Reader<'r> {
    scope: &'r Scope<'r>,
    sentences: &'r [Sentence],
    sentence: usize,
    role: SectionKind,
    /// The sentence without its formulas, and where each token stood in the whole.
    tokens: &'r [Token],
    places: &'r [usize],
    /// Each with the token at which it was read.
    found: Vec<(usize, Says)>,
    earlier_subject: Vec<Term>,
    subject: Vec<Term>,
    measure: Measure,
    /// After "the length of", whose subject is still to come.
    awaits_subject: bool,
    has_alphabet: bool,
    is_partial: bool,
}

impl Reader<'_> {
    fn read(&mut self) {
        let tokens = self.tokens;
        self.graph();
        // A story has too many words that are not about the input.
        let is_about_input = self.role != SectionKind::Story
            || tokens.has("given|guaranteed|consist*|assume|permutation");
        let mut at = 0;
        while at < tokens.len() && is_about_input && !tokens.has("maybe") {
            self.alphabet(at);
            let readers = [
                Self::aside,
                Self::places,
                Self::bound,
                Self::measure,
                Self::property,
                Self::options,
                Self::mention,
            ];
            at = readers
                .iter()
                .find_map(|read| read(self, at))
                .unwrap_or(at)
                .max(at + 1);
        }
    }

    fn has(&mut self, at: usize, subject: Vec<Term>, property: Property) {
        if !subject.is_empty() {
            self.found.push((at, Says::Has(subject, property)));
        }
    }

    fn compare(&mut self, at: usize, left: Vec<Term>, relation: Relation, right: Term) {
        if !left.is_empty() {
            self.found
                .push((at, Says::Chain(Chain::pair(left, relation, right))));
        }
    }
}
