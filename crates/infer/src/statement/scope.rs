//! Where each field of a layout stands, what it held in the examples, and which fields a name of
//! the statement means.

use super::language::{Name, Term};
use super::layout::{Layout, Noun, bare, is_generic};
use crate::example::{Example, is_numeric};
use crate::expr::Expr;
use crate::fit::{Column, observe};
use crate::model::{FieldId, Kind, Node, Rounds};

pub(super) struct Scope<'a> {
    pub layout: Layout,
    /// One for each field, as are the columns.
    pub sites: Vec<Site>,
    pub columns: Vec<Column<'a>>,
    /// The fields that are on a line, in the order of the input.
    pub order: Vec<FieldId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Site {
    /// A number for each repeat and alternative around it, the outermost first.
    pub path: Vec<usize>,
    /// Its position in [`Scope::order`].
    pub rank: usize,
    /// The fields of its line.
    pub line: Vec<FieldId>,
    /// The count of its repeat, if that is of one line and can be written as arrays.
    pub rows: Option<Expr>,
    /// Whether a count is worked out from it.
    pub is_count: bool,
}

/// A field as a sentence names it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mention {
    pub field: FieldId,
    /// Those that are not part of its name.
    pub subscripts: Vec<String>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(layout: Layout, examples: &[&Example<'a>]) -> Self {
        let mut scope = Self {
            sites: vec![Site::default(); layout.symbols.len()],
            columns: observe(&layout.shape, examples).columns,
            order: Vec::new(),
            layout,
        };
        scope.place(&scope.layout.shape.root.clone(), &[], None, &mut 0);
        scope
    }

    fn place(&mut self, nodes: &[Node], path: &[usize], rows: Option<&Expr>, blocks: &mut usize) {
        for node in nodes {
            let mut inside = |scope: &mut Self, body: &[Node], rows: Option<&Expr>| {
                *blocks += 1;
                scope.place(body, &[path, &[*blocks]].concat(), rows, blocks);
            };
            match node {
                Node::Line(_) => {
                    let line = node.fields();
                    for &id in &line {
                        let site = &mut self.sites[id];
                        (site.path, site.rank) = (path.to_vec(), self.order.len());
                        (site.line, site.rows) = (line.clone(), rows.cloned());
                        self.order.push(id);
                        let counts = self.layout.shape[id].count.iter().flat_map(Expr::fields);
                        counts.for_each(|it| self.sites[it].is_count = true);
                    }
                }
                Node::Repeat(repeat) => {
                    let count = match &repeat.rounds {
                        Rounds::Count(count) => Some(count),
                        Rounds::Until { .. } => None,
                    };
                    count
                        .iter()
                        .flat_map(|it| it.fields())
                        .for_each(|it| self.sites[it].is_count = true);
                    let is_table = |row: Vec<FieldId>| {
                        row.len() == 1
                            || row.iter().all(|&id| self.layout.shape[id].count.is_none())
                    };
                    let rows = count.filter(|_| repeat.row().is_some_and(is_table));
                    inside(self, &repeat.body, rows);
                }
                Node::OneOf(branches) => branches.iter().for_each(|it| inside(self, it, None)),
                Node::Require(_) => {}
            }
        }
    }

    /// The counts along which a field has many values: its rows, then its line.
    pub(super) fn axes(&self, id: FieldId) -> Vec<&Expr> {
        self.sites[id]
            .rows
            .iter()
            .chain(&self.layout.shape[id].count)
            .collect()
    }

    /// Whether `earlier` has one value in hand where `later` is read.
    pub(super) fn is_in_hand(&self, earlier: FieldId, later: FieldId) -> bool {
        self.sites[later]
            .path
            .starts_with(&self.sites[earlier].path)
            && self.layout.shape[earlier].count.is_none()
    }

    /// Whether it holds words that are no numbers, or the statement calls it a string.
    pub(super) fn is_string(&self, id: FieldId) -> bool {
        let words = &self.columns[id].words;
        let is_padded = |word: &[u8]| matches!(word, [b'0', b'0'..=b'9', ..]);
        matches!(self.layout.symbols[id].noun, Noun::String | Noun::Letters)
            || matches!(self.layout.shape[id].kind, Some(Kind::Text { .. }))
            || words
                .iter()
                .take(10_000)
                .any(|word| !is_numeric(word) || is_padded(word))
    }

    /// Whether it may be a string, if only one of digits.
    pub(super) fn may_be_string(&self, id: FieldId) -> bool {
        let is_called_number = matches!(self.layout.symbols[id].noun, Noun::Integer | Noun::Real);
        let has_sign = || {
            self.columns[id]
                .words
                .iter()
                .take(10_000)
                .any(|it| it.contains(&b'-') || it.contains(&b'.'))
        };
        self.is_string(id) || !(is_called_number || self.sites[id].is_count || has_sign())
    }

    /// The fields that a variable may mean in a sentence. Most mean one.
    pub(super) fn mentions(&self, variable: &Term, sentence: usize) -> Vec<Mention> {
        let mut found = match variable {
            Term::Field(field) => vec![Mention {
                field: *field,
                subscripts: Vec::new(),
            }],
            Term::Name(name) => self.named(name),
            Term::Sequence(first, _) => {
                let whole = Name {
                    base: bare(first).base,
                    index: "i".to_owned(),
                };
                let mut found = self.named(&whole);
                found.iter_mut().for_each(|it| it.subscripts.clear());
                found
            }
            _ => Vec::new(),
        };
        // Of two values with one name, a sentence means the one brought in last.
        let origin = |it: &Mention| {
            self.layout.symbols[it.field]
                .origin
                .map(|it| it.0)
                .filter(|&it| it <= sentence)
        };
        let names = |it: &Mention| &self.layout.symbols[it.field].names;
        let all = found.clone();
        found.retain(|it| {
            all.iter().all(|other| {
                names(other) != names(it)
                    || origin(other) <= origin(it)
                    || origin(it).is_none() && self.layout.symbols[it.field].origin.is_none()
            })
        });
        found
    }

    fn named(&self, name: &Name) -> Vec<Mention> {
        let found = self.spelled(name, |left, right| left == right);
        if !found.is_empty() || self.is_index(name) {
            return found;
        }
        // A subscript that was lost has joined the base: `ai`, `an`, `aij`.
        let splits = (1..name.base.len())
            .rev()
            .filter_map(|at| name.base.split_at_checked(at));
        let mut lost = splits.filter(|it| it.1.len() <= 2).map(|(base, index)| {
            let index = if index == "ij" { "i,j" } else { index };
            let found = self.spelled(
                &Name {
                    base: base.to_owned(),
                    index: format!("{index}{}", name.index),
                },
                |left, right| left == right,
            );
            let is_plausible = |it: &Mention| {
                is_generic(index)
                    || (!self.axes(it.field).is_empty()
                        && self
                            .layout
                            .symbols
                            .iter()
                            .flat_map(|it| &it.names)
                            .any(|it| it.base == index))
            };
            found.into_iter().filter(is_plausible).collect::<Vec<_>>()
        });
        lost.find(|it| !it.is_empty())
            .unwrap_or_else(|| self.spelled(name, str::eq_ignore_ascii_case))
    }

    fn spelled(&self, name: &Name, same: fn(&str, &str) -> bool) -> Vec<Mention> {
        let subscripts: Vec<_> = name
            .index
            .split(',')
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect();
        let is_free = |text: &str| {
            is_generic(text)
                || Term::from_text(text)
                    .is_some_and(|it| it.name().is_some_and(|it| self.is_index(it)))
        };
        let with = |test: &dyn Fn(&Name, FieldId) -> Option<Vec<String>>| -> Vec<Mention> {
            let mention = |&field: &FieldId| {
                let subscripts = self.layout.symbols[field]
                    .names
                    .iter()
                    .find_map(|it| test(it, field))?;
                Some(Mention { field, subscripts })
            };
            self.order.iter().filter_map(mention).collect()
        };
        let exact = with(&|it, _| same(&it.flat(), &name.flat()).then(Vec::new));
        // `a_{1,j}` where the rows `a_1` and `a_2` are pictured apart, or `x_{i,1}` in a table.
        let partly_fixed = with(&|it, _| {
            let (free, fixed): (Vec<_>, Vec<_>) =
                subscripts.iter().cloned().partition(|it| is_free(it));
            let is_it = same(&it.base, &name.base)
                && !it.index.is_empty()
                && (it.index == fixed.join(",") || it.index == name.index.replace(['i', 'j'], ""));
            is_it.then_some(free)
        });
        let indexed = with(&|it, id| {
            let has_parts = !self.axes(id).is_empty()
                || !self.sites[id].path.is_empty()
                || self.may_be_string(id);
            (same(&it.base, &name.base)
                && it.index.is_empty()
                && (has_parts || subscripts.iter().all(|it| is_free(it))))
            .then(|| subscripts.clone())
        });
        let family = with(&|it, _| {
            (same(&it.base, &name.base)
                && !it.index.is_empty()
                && subscripts.iter().all(|it| is_free(it)))
            .then(Vec::new)
        });
        let indexed = if indexed.is_empty() || name.index.is_empty() {
            indexed
        } else {
            [indexed, family.clone()].concat()
        };
        [exact, partly_fixed, indexed, family]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Whether a name is a letter that runs over positions, and no value of the input.
    pub(super) fn is_index(&self, name: &Name) -> bool {
        let is_field = self
            .layout
            .symbols
            .iter()
            .flat_map(|it| &it.names)
            .any(|it| it.base == name.base && it.index.is_empty());
        name.index.is_empty()
            && name.base.len() == 1
            && !is_field
            && !name.base.starts_with(['N', 'M', 'n', 'm'])
    }

    /// Whether the term speaks of the input's values, and of nothing else.
    pub(super) fn knows(&self, term: &Term, sentence: usize) -> bool {
        let variables = term.variables();
        variables.iter().all(|it| {
            !self.mentions(it, sentence).is_empty() || self.factors(it, sentence).is_some()
        })
    }

    /// `NM` as the product of `N` and `M`.
    pub(super) fn factors(&self, variable: &Term, sentence: usize) -> Option<Vec<FieldId>> {
        let name = variable
            .name()
            .filter(|it| (2..=3).contains(&it.base.len()) && it.index.is_empty())?;
        let letter = |base: char| {
            Term::Name(Name {
                base: base.into(),
                index: String::new(),
            })
        };
        name.base
            .chars()
            .map(|it| Some(self.mentions(&letter(it), sentence).first()?.field))
            .collect()
    }

    /// Of the fields that pass the test, those that were brought in last before the sentence.
    pub(super) fn latest(&self, sentence: usize, test: impl Fn(FieldId) -> bool) -> Vec<FieldId> {
        let origin = |id: FieldId| self.layout.symbols[id].origin.map(|it| it.0);
        let fields: Vec<_> = self.order.iter().copied().filter(|&id| test(id)).collect();
        let last = fields
            .iter()
            .filter_map(|&id| origin(id))
            .filter(|&it| it <= sentence)
            .max();
        fields
            .into_iter()
            .filter(|&id| last.is_none() || origin(id) == last)
            .collect()
    }
}
