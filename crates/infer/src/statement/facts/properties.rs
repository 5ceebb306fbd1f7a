//! Alphabets, lists of values and promises about arrays, as facts.

use super::{Bound, Candidate, Fact, Side, Translator, Ways};
use crate::example::integer;
use crate::model::{FieldId, Kind};
use crate::statement::claims::Property;
use crate::statement::language::{Chain, Name, Relation, Term};
use crate::statement::layout::Noun;
use crate::statement::scope::Mention;

impl Translator<'_> {
    pub(super) fn property(&mut self, subject: &[Term], property: &Property) {
        let mentions = |term: &Term| self.scope.mentions(term, self.sentence);
        let fields: Vec<_> = subject
            .iter()
            .flat_map(Term::variables)
            .flat_map(mentions)
            .map(|it| it.field)
            .collect();
        if matches!(property, Property::Distinct | Property::Permutation)
            && fields.len() > 1
            && self.several(subject, &fields, property)
        {
            return;
        }
        for term in subject {
            let variables = match term {
                Term::Tuple(parts) => parts.iter().collect(),
                term => vec![term],
            };
            let mentions: Vec<_> = variables
                .iter()
                .flat_map(|it| self.scope.mentions(it, self.sentence))
                .collect();
            match property {
                Property::Prime => self.require("prime({0})", &[term]),
                Property::Options(values)
                    if mentions.is_empty() || mentions.iter().any(|it| self.is_element(it)) =>
                {
                    self.one_of(term, values)
                }
                _ => {
                    for mention in mentions {
                        let ways = self.ways(&mention, property);
                        self.is_partial |= ways.is_empty() && !matches!(term, Term::Field(_));
                        self.found.extend((!ways.is_empty()).then_some(ways));
                    }
                }
            }
        }
    }

    /// Whether it means some of a field's values only: `a_1`, `c_{i,i}`.
    fn is_element(&self, mention: &Mention) -> bool {
        let is_diagonal = matches!(&mention.subscripts[..], [first, second] if first == second)
            || mention.subscripts == ["ii"];
        is_diagonal || !mention.subscripts.iter().all(|it| self.is_free(it))
    }

    fn one_of(&mut self, term: &Term, values: &[String]) {
        let is_string = self
            .scope
            .mentions(term, self.sentence)
            .iter()
            .any(|it| self.kinds.is_string(it.field));
        let values: Vec<_> = values
            .iter()
            .map(|it| {
                if is_string {
                    Term::Text(it.clone())
                } else {
                    self.value(it)
                }
            })
            .collect();
        let options: Vec<_> = (1..=values.len())
            .map(|at| format!("{{0}} == {{{at}}}"))
            .collect();
        self.require(
            &options.join(" or "),
            &[term].into_iter().chain(&values).collect::<Vec<_>>(),
        );
    }

    fn value(&self, text: &str) -> Term {
        integer(text.as_bytes()).map_or_else(
            || {
                Term::Name(Name {
                    base: text.to_owned(),
                    index: String::new(),
                })
            },
            Term::Number,
        )
    }

    fn ways(&self, mention: &Mention, property: &Property) -> Ways {
        let (field, scope) = (mention.field, self.scope);
        let (is_string, axes) = (self.kinds.is_string(field), scope.axes(field).len());
        let words = &scope.columns[field].words;
        let kind = |kind: Kind| vec![Fact::Kind(field, kind)];
        let alphabet = |letters: Vec<u8>| match self.kinds.of(field) {
            Kind::Text { .. } => kind(Kind::Text {
                alphabet: Some([letters, vec![b' ']].concat()),
            }),
            _ => kind(Kind::String {
                alphabet: Some(letters.into_iter().filter(|it| *it != b' ').collect()),
            }),
        };
        match property {
            Property::Alphabet(letters) if is_string => vec![alphabet(letters.clone())],
            Property::Alphabet(digits)
                if scope.layout.symbols[field].noun == Noun::Letters
                    && digits.iter().all(u8::is_ascii_digit) =>
            {
                vec![kind(Kind::Integers(
                    digits.iter().map(|it| i128::from(it - b'0')).collect(),
                ))]
            }
            Property::Options(values) if is_string => {
                let are_letters = values.iter().all(|it| it.len() == 1);
                let is_long = scope.layout.symbols[field].length.is_some()
                    || mention.subscripts.len() > axes
                    || words.iter().any(|it| it.len() > 1);
                vec![if are_letters && is_long {
                    alphabet(values.concat().into_bytes())
                } else {
                    kind(Kind::Words(values.clone()))
                }]
            }
            Property::Options(values) => match values
                .iter()
                .map(|it| integer(it.as_bytes()))
                .collect::<Option<Vec<_>>>()
            {
                Some(mut values) => {
                    values.sort_unstable();
                    values.dedup();
                    let range = [
                        (Side::Low, values[0]),
                        (Side::High, values[values.len() - 1]),
                    ];
                    let mut facts = range
                        .map(|it| Fact::Bound(Bound::constant(field, it.0, it.1)))
                        .to_vec();
                    let has_gaps = values.windows(2).any(|it| it[1] - it[0] > 1);
                    facts.extend(has_gaps.then_some(Fact::Kind(field, Kind::Integers(values))));
                    vec![facts]
                }
                None => Vec::new(),
            },
            Property::Also(value) => vec![vec![Fact::Also(field, *value)]],
            Property::Balanced if is_string => ["()", "()[]", "()[]{}"]
                .map(|it| kind(Kind::Brackets(it.to_owned())))
                .to_vec(),
            Property::Distinct if axes > 1 => {
                let is_brought_in = scope.layout.symbols[field]
                    .origin
                    .is_some_and(|it| it.0 == self.sentence);
                let mut ways = [
                    Fact::DistinctCells(field),
                    Fact::Distinct(field),
                    Fact::DistinctRows(vec![field]),
                ]
                .map(|it| vec![it])
                .to_vec();
                ways.drain(..usize::from(is_brought_in));
                ways
            }
            Property::Distinct if axes > 0 => vec![vec![Fact::Distinct(field)]],
            Property::Ordered(order, is_strict) if axes > 0 => {
                let sorted = Fact::Ordered(field, *order);
                let strict = (*is_strict != Some(false))
                    .then(|| vec![sorted.clone(), Fact::Distinct(field)]);
                strict
                    .into_iter()
                    .chain((*is_strict != Some(true)).then(|| vec![sorted]))
                    .collect()
            }
            Property::Permutation if axes > 0 && !is_string => {
                let from_zero = words.is_empty() && scope.layout.symbols[field].position_shift < 0;
                let ways =
                    [from_zero, !from_zero].map(|from_zero| kind(Kind::Permutation { from_zero }));
                ways.into_iter()
                    .chain([vec![Fact::Distinct(field)]])
                    .collect()
            }
            Property::NoLeadingZero if is_string => {
                let letter = scope.layout.symbols[field].names.first().map(|it| {
                    Term::Name(Name {
                        index: "1".to_owned(),
                        ..it.clone()
                    })
                });
                let requirement = letter.filter(|_| axes == 0).and_then(|it| {
                    self.requirement(
                        "{0} != \"0\" or {1} == 1",
                        &[&it, &Term::Length(Box::new(Term::Field(field)))],
                        &Vec::new(),
                    )
                });
                requirement
                    .map(|it| vec![Fact::Require(it)])
                    .into_iter()
                    .collect()
            }
            // The kinds have taken care of these.
            Property::Real(_) | Property::NoLeadingZero => vec![Vec::new()],
            _ => Vec::new(),
        }
    }

    /// Several fields that are distinct: from each other, or as the rows that they make up.
    /// False if it is said of each by itself.
    fn several(&mut self, subject: &[Term], fields: &[FieldId], property: &Property) -> bool {
        let scope = self.scope;
        let is_single = |&id: &FieldId| scope.layout.shape[id].count.is_none();
        let is_row = fields.iter().all(is_single)
            && fields
                .iter()
                .all(|id| scope.sites[fields[0]].line.contains(id))
            && scope.sites[fields[0]].rows.is_some();
        let is_elsewhere = |term: &Term| matches!(term, Term::Field(id) if scope.layout.symbols[*id].origin.is_none_or(|it| it.0 != self.sentence));
        let (is_tuple, is_unnamed) = (
            matches!(subject[0], Term::Tuple(_)),
            subject.iter().all(is_elsewhere),
        );
        if is_row && *property == Property::Distinct && (is_tuple || is_unnamed) {
            let letter = |at: usize| {
                scope.layout.symbols[fields[at]]
                    .names
                    .first()
                    .and_then(|it| it.base.to_lowercase().chars().next())
            };
            let mut columns = fields.to_vec();
            columns.sort_unstable();
            columns.dedup();
            // Of a place and a size, it is the place that differs. Of three columns, a point's two do.
            let is_place = is_unnamed
                && matches!(letter(0), Some('x' | 'p'))
                && !matches!(letter(1), Some('y' | 'q' | 'x'));
            let narrower = (is_unnamed && columns.len() > 2)
                .then(|| vec![Fact::DistinctRows(columns[..2].to_vec())]);
            let first = vec![Fact::Distinct(columns[0])];
            let ways = is_place
                .then(|| first.clone())
                .into_iter()
                .chain(narrower)
                .chain([vec![Fact::DistinctRows(columns)], first]);
            self.found.push(ways.collect());
            return true;
        }
        let are_sequences = subject
            .iter()
            .flat_map(Term::variables)
            .any(|it| matches!(it, Term::Sequence(..)));
        let is_apart = !fields.iter().all(is_single)
            || (fields.iter().any(|&id| scope.sites[id].rows.is_some())
                && (are_sequences || !is_row || *property == Property::Permutation));
        if is_apart {
            self.is_partial |= are_sequences && *property == Property::Distinct;
            return false;
        }
        let are_families = subject.len() > 1
            && fields.len() > subject.len()
            && subject.iter().all(|it| matches!(it, Term::Name(_)));
        let terms: Vec<_> = if are_families {
            subject.to_vec()
        } else {
            fields.iter().copied().map(Term::Field).take(12).collect()
        };
        for (at, term) in terms.iter().enumerate().skip(1) {
            self.chain(&Chain::pair(
                terms[..at].to_vec(),
                Relation::Unequal,
                term.clone(),
            ));
        }
        if *property == Property::Permutation {
            self.chain(&Chain::pair(
                terms.clone(),
                Relation::AtLeast,
                Term::Number(1),
            ));
            self.chain(&Chain::pair(
                terms.clone(),
                Relation::AtMost,
                Term::Number(terms.len() as i128),
            ));
        }
        true
    }
}

/// A field's letters may be named a few to a sentence, so each list that does not suffice gives
/// way to all of them together.
pub(super) fn join_alphabets(candidates: &mut [Candidate]) {
    fn letters(candidate: &Candidate) -> Option<(FieldId, &Vec<u8>)> {
        match candidate.ways.first()?.first()? {
            Fact::Kind(
                id,
                Kind::String {
                    alphabet: Some(letters),
                }
                | Kind::Text {
                    alphabet: Some(letters),
                },
            ) => Some((*id, letters)),
            _ => None,
        }
    }
    let all: Vec<_> = candidates
        .iter()
        .filter_map(letters)
        .map(|it| (it.0, it.1.clone()))
        .collect();
    for candidate in candidates {
        let Some((id, own)) = letters(candidate) else {
            continue;
        };
        let is_alone = own.len() > 1;
        let mut way = candidate.ways[0].clone();
        if let Some(Fact::Kind(_, Kind::String { alphabet } | Kind::Text { alphabet })) =
            way.first_mut()
        {
            *alphabet = Some(
                all.iter()
                    .filter(|it| it.0 == id)
                    .flat_map(|it| it.1.clone())
                    .collect(),
            );
        }
        candidate.ways.insert(is_alone.into(), way);
    }
}
