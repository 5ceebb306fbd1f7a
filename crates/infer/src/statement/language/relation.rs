//! Chains of comparisons: `1 ≤ l ≤ r ≤ n`, `1 ≤ a, b ≤ 100`, `x_1 < x_2 < … < x_n`.

use super::sentence::Words;
use super::term::{Term, parse_term};
use super::token::{Class, Name, Token};

/// The most terms between commas that are compared at once.
const MAX_LIST: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Above,
}

/// Each relation holds between every term on its left and every term on its right.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chain {
    pub operands: Vec<Vec<Term>>,
    pub relations: Vec<Relation>,
    /// The sequences that were spelled out, each with the relation between its neighbours.
    pub ordered: Vec<(Term, Relation)>,
}

impl Relation {
    fn of(key: &str) -> Option<Self> {
        let all = [
            Self::Below,
            Self::AtMost,
            Self::Equal,
            Self::Unequal,
            Self::AtLeast,
            Self::Above,
        ];
        ["<", "≤", "=", "≠", "≥", ">"]
            .iter()
            .position(|it| *it == key)
            .map(|at| all[at])
    }

    /// The relation with its sides exchanged.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Above => Self::Below,
            other => other,
        }
    }

    pub(crate) fn is_rising(self) -> bool {
        matches!(self, Self::Below | Self::AtMost)
    }

    pub(crate) fn is_strict(self) -> bool {
        matches!(self, Self::Below | Self::Above)
    }

    /// As the format language writes it.
    pub(crate) fn symbol(self) -> &'static str {
        ["<", "<=", "==", "!=", ">=", ">"][self as usize]
    }
}

impl Chain {
    pub(crate) fn pair(left: Vec<Term>, relation: Relation, right: Term) -> Self {
        Self {
            operands: vec![left, vec![right]],
            relations: vec![relation],
            ordered: Vec::new(),
        }
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &Term> {
        self.operands.iter().flatten().flat_map(Term::variables)
    }
}

/// The chain that starts at `at`, and where it ends. `bounded` has the names of earlier chains.
pub(crate) fn chain(tokens: &[Token], at: usize, bounded: &[Name]) -> Option<(Chain, usize)> {
    let (first, mut end) = list(tokens, at)?;
    let mut chain = Chain {
        operands: vec![first.into_iter().map(|it| it.0).collect()],
        ..Chain::default()
    };
    // The n of "for i = 1, …, n, a_i ≤ 9" ends another list.
    if at >= 2 && tokens.is(at - 2, "… ,") {
        return None;
    }
    // In "k, 1 ≤ k", the name before the comma belongs to the sentence.
    if chain.operands[0].len() > 1 && chain.operands[0].iter().any(Term::is_constant) {
        return None;
    }
    while let Some(relation) = Relation::of(tokens.key(end)) {
        if tokens.class(end + 1) == Some(Class::Dots) {
            let start = end + 2 + usize::from(Relation::of(tokens.key(end + 2)).is_some());
            let (last, after) = parse_term(tokens, start)?;
            end = after;
            let mut last = last.name()?.clone();
            // More elements may follow the dots: `… > a_2 > a_1`.
            while let Some(next) = tokens.get(end + 1).and_then(Token::name).filter(|it| {
                it.base == last.base && Relation::of(tokens.key(end)) == Some(relation)
            }) {
                (last, end) = (next, end + 2);
            }
            fold_sequence(&mut chain, &last, relation)?;
            continue;
        }
        let Some((mut terms, after)) = list(tokens, end + 1) else {
            break;
        };
        let next = Relation::of(tokens.key(after));
        if terms.len() > 1 && !is_one_operand(&chain, relation, &terms, next, bounded) {
            terms.truncate(1);
        }
        end = terms.last()?.1;
        chain.relations.push(relation);
        chain
            .operands
            .push(terms.into_iter().map(|it| it.0).collect());
    }
    (!chain.relations.is_empty() || !chain.ordered.is_empty()).then_some((chain, end))
}

/// Terms between commas, each with its end.
fn list(tokens: &[Token], at: usize) -> Option<(Vec<(Term, usize)>, usize)> {
    let mut terms = vec![parse_term(tokens, at)?];
    loop {
        let end = terms.last()?.1;
        match (tokens.key(end) == ",")
            .then(|| parse_term(tokens, end + 1))
            .flatten()
        {
            Some(term) if terms.len() < MAX_LIST => terms.push(term),
            _ => return Some((terms, end)),
        }
    }
}

/// Whether the commas of `terms` list the members of one operand, as in `1 ≤ a, b ≤ 9`, rather
/// than part two chains, as in `a ≤ n, b ≤ m`.
fn is_one_operand(
    chain: &Chain,
    relation: Relation,
    terms: &[(Term, usize)],
    next: Option<Relation>,
    bounded: &[Name],
) -> bool {
    let is_bounded = |term: &Term| term.name().is_some_and(|it| bounded.contains(it));
    let is_in_chain = |term: &Term| chain.variables().any(|it| it == term);
    let opens_with_constant = chain.operands[0].iter().all(Term::is_constant);
    if terms
        .iter()
        .any(|it| it.0.is_constant() || is_in_chain(&it.0))
    {
        return false;
    }
    match next {
        None => chain.relations.is_empty() && opens_with_constant,
        Some(next)
            if next.is_rising() != relation.is_rising()
                || matches!(next, Relation::Equal | Relation::Unequal) =>
        {
            false
        }
        Some(_) if chain.relations.is_empty() && opens_with_constant => true,
        Some(_) => terms
            .iter()
            .all(|it| !is_bounded(&it.0) && it.0.name().is_some()),
    }
}

/// Makes one operand of the elements before the dots and of `last`, which follows them.
fn fold_sequence(chain: &mut Chain, last: &Name, relation: Relation) -> Option<()> {
    let element = |operand: &[Term]| match operand {
        [Term::Name(name)] if last.base.starts_with(&name.base) => Some(name.clone()),
        _ => None,
    };
    let mut first = element(&chain.operands.pop()?)?;
    while let Some(earlier) = chain
        .operands
        .last()
        .and_then(|it| element(it))
        .filter(|it| !it.index.is_empty())
    {
        chain.operands.pop();
        chain.relations.pop();
        first = earlier;
    }
    // `f_n < … < f_1` is written from its end.
    let is_backward = matches!(&*last.index, "0" | "1");
    let sequence = if is_backward {
        Term::Sequence(last.clone(), first)
    } else {
        Term::Sequence(first, last.clone())
    };
    chain.ordered.push((
        sequence.clone(),
        if is_backward {
            relation.reversed()
        } else {
            relation
        },
    ));
    chain.operands.push(vec![sequence]);
    Some(())
}
