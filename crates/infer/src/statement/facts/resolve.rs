//! A statement's term as an expression of the format language.
//!
//! `a_i` stands for each value of `a`. How that is written depends on where the expression goes:
//! in the range of a field, or in a condition on blocks or on arrays.

use super::binding::Binding;
use super::{Placed, Requirement, Translator};
use crate::expr::{Expr, Op};
use crate::model::{FieldId, Kind};
use crate::statement::language::{Term, Words};
use crate::statement::layout::{is_generic, shifted};
use crate::statement::scope::Mention;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ResolveMode {
    /// In the range of this field.
    Range(FieldId),
    /// Only to work out its extremes.
    Extremes,
    InBlocks,
    InArrays,
}

pub(super) struct Resolver<'r> {
    translator: &'r Translator<'r>,
    binding: &'r Binding<'r>,
    mode: ResolveMode,
    /// The fields that it has read, and those among them that must be arrays.
    pub fields: Vec<FieldId>,
    pub arrays: Vec<FieldId>,
    /// The indexes that run over arrays, each with its letter in the statement and its count.
    indexes: Vec<(String, Expr)>,
    /// How far subscripts reach before and after their index.
    reach: (i128, i128),
    /// The repeats that it must stand inside.
    depth: usize,
}

pub(super) fn written(text: impl Into<String>, parts: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Written(text.into(), parts.into_iter().collect())
}

impl Translator<'_> {
    pub(super) fn resolver<'r>(
        &'r self,
        binding: &'r Binding<'r>,
        mode: ResolveMode,
    ) -> Resolver<'r> {
        Resolver {
            translator: self,
            binding,
            mode,
            fields: Vec::new(),
            arrays: Vec::new(),
            indexes: Vec::new(),
            reach: (0, 0),
            depth: 0,
        }
    }

    /// A condition whose text has `{0}`, `{1}` and so on for the terms.
    pub(super) fn requirement(
        &self,
        text: &str,
        terms: &[&Term],
        binding: &Binding,
    ) -> Option<Requirement> {
        let mut fields = Vec::new();
        let [in_blocks, in_arrays] = [ResolveMode::InBlocks, ResolveMode::InArrays].map(|mode| {
            let mut resolver = self.resolver(binding, mode);
            let parts: Vec<_> = terms
                .iter()
                .map(|it| resolver.expr(it))
                .collect::<Option<_>>()?;
            fields.clone_from(&resolver.fields);
            let expr = resolver.over_indexes("all", written(text, parts));
            Some(Placed {
                expr,
                depth: resolver.depth,
            })
        });
        let sites = &self.scope.sites;
        let anchor = fields.iter().copied().max_by_key(|&id| sites[id].rank)?;
        let is_seen = |placed: &Placed| {
            placed.depth <= sites[anchor].path.len()
                && fields.iter().all(|&id| {
                    let shared = placed.depth.min(sites[id].path.len());
                    sites[id].path[..shared] == sites[anchor].path[..shared]
                })
        };
        let [in_blocks, in_arrays] = [in_blocks, in_arrays].map(|it| it.filter(is_seen));
        in_blocks.as_ref().or(in_arrays.as_ref())?;
        Some(Requirement {
            anchor,
            is_inequality: text == "{0} != {1}"
                && fields.len() == 2
                && terms.iter().all(|it| it.variables() == [*it])
                && in_blocks.is_some(),
            rows: fields
                .into_iter()
                .filter(|&id| sites[id].rows.is_some())
                .collect(),
            in_blocks,
            in_arrays,
        })
    }

    /// Whether a subscript stands for any position.
    pub(super) fn is_free(&self, subscript: &str) -> bool {
        is_generic(subscript)
            || Term::from_text(subscript)
                .is_some_and(|it| matches!(&it, Term::Name(name) if self.scope.is_index(name)))
    }
}

impl Resolver<'_> {
    pub(super) fn expr(&mut self, term: &Term) -> Option<Expr> {
        let kinds = self.translator.kinds;
        Some(match term {
            Term::Number(number) => Expr::Number(*number),
            Term::Decimal(digits) => written(digits, []),
            Term::Text(text) => written(crate::print::quote(text), []),
            Term::Known(expr) => expr.clone(),
            Term::Binary(op, left, right) => {
                let expr = Expr::binary(*op, self.expr(left)?, self.expr(right)?);
                match expr.constant() {
                    Some(number) => Expr::Number(number),
                    None if matches!(op, Op::Add | Op::Sub) => shifted(expr, 0),
                    None => expr,
                }
            }
            Term::Name(_) | Term::Sequence(..) | Term::Field(_) => self.variable(term)?,
            Term::Bars(inner) | Term::Length(inner) => match self.mention(inner) {
                Some(Mention { field, subscripts })
                    if kinds.is_string(field)
                        || (*kinds.of(field) == Kind::Digits
                            && matches!(term, Term::Length(_))) =>
                {
                    let axes = self.translator.scope.axes(field).len();
                    match self
                        .element(field, &subscripts[subscripts.len().saturating_sub(axes)..])?
                    {
                        Expr::Field(id) => Expr::Len(id),
                        other => written("len({0})", [other]),
                    }
                }
                _ if matches!(term, Term::Bars(_)) => written("abs({0})", [self.expr(inner)?]),
                _ => return None,
            },
            Term::Sum(inner) => self.sum(inner)?,
            Term::Call("%", parts) => {
                let parts: Vec<_> = parts
                    .iter()
                    .map(|it| self.expr(it))
                    .collect::<Option<_>>()?;
                let is_plain = |it: &Expr| !matches!(it, Expr::Binary(..));
                written(
                    if parts.iter().all(is_plain) {
                        "{0} % {1}"
                    } else {
                        "({0}) % ({1})"
                    },
                    parts,
                )
            }
            Term::Call(name, parts) => {
                let is_whole = *name == "count" || matches!(parts[..], [Term::Sequence(..)]);
                let parts = parts.iter().map(|part| match self.mention(part) {
                    Some(mention) if is_whole => self.whole(mention.field),
                    _ => self.expr(part),
                });
                let parts: Vec<_> = parts.collect::<Option<_>>()?;
                let holes: Vec<_> = (0..parts.len()).map(|at| format!("{{{at}}}")).collect();
                written(format!("{name}({})", holes.join(", ")), parts)
            }
            Term::Tuple(_) => return None,
        })
    }

    fn mention(&self, term: &Term) -> Option<Mention> {
        let bound = self
            .binding
            .iter()
            .find(|it| it.0 == term)
            .map(|it| it.1.clone());
        bound.or_else(|| {
            self.translator
                .scope
                .mentions(term, self.translator.sentence)
                .into_iter()
                .next()
        })
    }

    fn variable(&mut self, term: &Term) -> Option<Expr> {
        let (scope, sentence) = (self.translator.scope, self.translator.sentence);
        if let Some(Mention { field, subscripts }) = self.mention(term) {
            return self.element(field, &subscripts);
        }
        if let Some(factors) = scope.factors(term, sentence) {
            let factors: Vec<_> = factors
                .into_iter()
                .map(|it| self.element(it, &[]))
                .collect::<Option<_>>()?;
            return factors
                .into_iter()
                .reduce(|left, right| Expr::binary(Op::Mul, left, right));
        }
        // The i of `i ≤ a_i ≤ n`.
        let name = term.name().filter(|it| scope.is_index(it))?;
        let target = match self.mode {
            ResolveMode::Range(target) => target,
            ResolveMode::Extremes => return None,
            _ => *self.fields.last()?,
        };
        if let Some(at) = self.indexes.iter().position(|it| it.0 == name.base) {
            let symbol = &scope.layout.symbols[target];
            let shift = if scope.layout.shape[target].count.is_some() {
                symbol.position_shift
            } else {
                symbol.row_shift
            };
            return Some(written(
                format!("{}{:+}", self.index_name(at)?, shift + 1).replace("+0", ""),
                [],
            ));
        }
        let subscripts = &self
            .binding
            .iter()
            .find(|it| it.1.field == target)?
            .1
            .subscripts;
        let place = subscripts.iter().rev().position(|it| *it == name.base)?;
        let symbol = &scope.layout.symbols[target];
        match scope.layout.shape[target].count {
            Some(_) if place == 0 => Some(Expr::Position.plus(symbol.position_shift)),
            _ => (!scope.sites[target].path.is_empty()).then(|| Expr::Round.plus(symbol.row_shift)),
        }
    }

    /// A field by its name alone, as `sum(a)` has it.
    fn whole(&mut self, field: FieldId) -> Option<Expr> {
        let site = &self.translator.scope.sites[field];
        if site.rows.is_some() && self.mode == ResolveMode::InBlocks {
            return None;
        }
        self.read(field, site.rows.is_some())
    }

    fn read(&mut self, field: FieldId, as_array: bool) -> Option<Expr> {
        let sites = &self.translator.scope.sites;
        let depth = sites[field].path.len().checked_sub(as_array.into())?;
        if let ResolveMode::Range(target) = self.mode {
            let is_outside = !as_array || sites[field].path != sites[target].path;
            (sites[field].rank < sites[target].rank
                && sites[target].path.starts_with(&sites[field].path[..depth])
                && is_outside)
                .then_some(())?;
        }
        self.depth = self.depth.max(depth);
        self.fields.push(field);
        self.arrays.extend(as_array.then_some(field));
        Some(Expr::Field(field))
    }

    fn element(&mut self, field: FieldId, subscripts: &[String]) -> Option<Expr> {
        let (translator, scope) = (self.translator, self.translator.scope);
        let (site, symbol) = (&scope.sites[field], &scope.layout.symbols[field]);
        let rows = site
            .rows
            .iter()
            .map(|count| (Some(count.clone()), symbol.row_shift));
        let mut axes: Vec<_> = rows
            .chain(
                scope.layout.shape[field]
                    .count
                    .iter()
                    .map(|it| (Some(it.clone()), symbol.position_shift)),
            )
            .collect();
        let mut subscripts = subscripts.to_vec();
        if let [both] = &subscripts[..]
            && both.len() == 2
            && both.is_ascii()
            && axes.len() + usize::from(translator.kinds.is_string(field)) == 2
            && (is_generic(both)
                || !axes.is_empty() && both.bytes().all(|it| it.is_ascii_alphanumeric()))
        {
            subscripts = both.chars().map(String::from).collect();
        }
        if translator.kinds.is_string(field) && subscripts.len() > axes.len() {
            axes.push((None, symbol.position_shift));
        }
        let (outer, subscripts) = subscripts.split_at(subscripts.len().saturating_sub(axes.len()));
        outer
            .iter()
            .all(|it| translator.is_free(it))
            .then_some(())?;
        let missing = ["i", "j"][..axes.len().min(2)]
            .iter()
            .map(|it| it.to_string())
            .take(axes.len() - subscripts.len());
        let subscripts: Vec<_> = missing.chain(subscripts.iter().cloned()).collect();
        let is_each = subscripts.iter().all(|it| translator.is_free(it))
            && axes.iter().all(|it| it.0.is_some());
        let is_in_hand = site.rows.is_some()
            && subscripts.first().is_some_and(|it| translator.is_free(it))
            && match self.mode {
                ResolveMode::Range(target) => scope.sites[target].path == site.path,
                mode => mode == ResolveMode::InBlocks,
            };
        if self.mode == ResolveMode::Extremes {
            return (axes.iter().all(|it| it.0.is_some()) && (is_each || !subscripts.is_empty()))
                .then_some(Expr::Field(field));
        }
        if site.rows.is_some() && !is_in_hand && self.mode == ResolveMode::InBlocks {
            return None;
        }
        let mut expr = self.read(field, site.rows.is_some() && !is_in_hand)?;
        for ((count, shift), subscript) in axes.into_iter().zip(&subscripts).skip(is_in_hand.into())
        {
            let count = count.unwrap_or_else(|| written("len({0})", [expr.clone()]));
            expr = written("{0}[{1}]", [expr, self.subscript(subscript, count, shift)?]);
        }
        Some(expr)
    }

    /// A subscript of the statement as one of the format, which counts from 0.
    fn subscript(&mut self, subscript: &str, count: Expr, shift: i128) -> Option<Expr> {
        let term = Term::from_text(subscript)?;
        let (letter, offset) = if let Term::Binary(op @ (Op::Add | Op::Sub), letter, offset) = &term
            && let Term::Number(offset @ 1..=9) = **offset
        {
            (&**letter, if *op == Op::Add { offset } else { -offset })
        } else {
            (&term, 0)
        };
        let Some(letter) = letter
            .name()
            .map(|it| it.flat())
            .filter(|it| self.translator.is_free(it))
        else {
            return Some(shifted(
                self.expr(&Term::from_text(subscript)?)?,
                -1 - shift,
            ));
        };
        if let ResolveMode::Range(target) = self.mode {
            let scope = self.translator.scope;
            let position = if scope.layout.shape[target].count.is_some() {
                Expr::Position
            } else {
                Expr::Round
            };
            return (offset == 0 && scope.axes(target) == [&count]).then(|| position.plus(-1));
        }
        self.reach = (self.reach.0.min(offset), self.reach.1.max(offset));
        let known = self.indexes.iter().position(|it| it.0 == letter);
        if known.is_none() {
            self.indexes.push((letter, count));
        }
        let at = known.unwrap_or(self.indexes.len() - 1);
        let name = self.index_name(at)?;
        Some(written(
            if offset == 0 {
                name
            } else {
                format!("{name}{offset:+}")
            },
            [],
        ))
    }

    fn index_name(&self, at: usize) -> Option<String> {
        let symbols = &self.translator.scope.layout.symbols;
        let is_free = |letter: &&str| {
            symbols
                .iter()
                .flat_map(|it| &it.names)
                .all(|it| it.flat() != *letter)
        };
        // Two indexes would take too long over anything but a grid, whose cells are that many.
        let is_grid = self.fields.iter().any(|&id| {
            self.translator.scope.axes(id).len() + usize::from(self.translator.kinds.is_string(id))
                > 1
        });
        ["i", "j", "at", "to"]
            .into_iter()
            .filter(is_free)
            .nth(at)
            .filter(|_| at <= usize::from(is_grid))
            .map(str::to_owned)
    }

    /// `all(i in 0..n-1, body)`, over the indexes so far.
    fn over_indexes(&mut self, function: &str, body: Expr) -> Expr {
        if self.indexes.is_empty() {
            return body;
        }
        let (before, after) = std::mem::take(&mut self.reach);
        let names: Vec<_> = (0..self.indexes.len())
            .filter_map(|at| self.index_name(at))
            .collect();
        let ranges: String = names
            .iter()
            .enumerate()
            .map(|(at, name)| format!("{name} in {}..{{{}}}, ", -before, at + 1))
            .collect();
        let lasts = self.indexes.drain(..).map(|it| shifted(it.1, -1 - after));
        written(
            format!("{function}({ranges}{{0}})"),
            [body].into_iter().chain(lasts),
        )
    }

    /// A sum over an array, over the rounds of a repeat, or over both.
    fn sum(&mut self, inner: &Term) -> Option<Expr> {
        let (translator, scope) = (self.translator, self.translator.scope);
        if matches!(self.mode, ResolveMode::Range(_) | ResolveMode::Extremes) {
            return None;
        }
        let mut part = translator.resolver(self.binding, self.mode);
        let whole = self
            .mention(inner)
            .filter(|it| !scope.axes(it.field).is_empty() && !translator.kinds.is_string(it.field));
        let is_over_rows = self.mode == ResolveMode::InBlocks
            && whole
                .as_ref()
                .is_some_and(|it| scope.sites[it.field].rows.is_some());
        let mut expr = match whole.filter(|_| !is_over_rows) {
            Some(mention) => written("sum({0})", [part.whole(mention.field)?]),
            None => {
                let body = part.expr(inner)?;
                part.over_indexes("sum", body)
            }
        };
        let is_summed = matches!(&expr, Expr::Written(text, _) if text.starts_with("sum("));
        let in_row = self.mode == ResolveMode::InBlocks
            && part.fields.iter().any(|&id| scope.sites[id].rows.is_some());
        if part.depth > 0 && (translator.is_over_cases || !is_summed || in_row) {
            expr = written("total({0})", [expr]);
            part.depth = if translator.is_over_cases {
                0
            } else {
                part.depth - 1
            };
        }
        self.depth = self.depth.max(part.depth);
        self.fields.extend(part.fields);
        self.arrays.extend(part.arrays);
        Some(expr)
    }
}

/// Whether a sentence speaks of all the cases of an input together.
pub(super) fn is_over_cases(tokens: &[crate::statement::language::Token]) -> bool {
    tokens.has(
        "all the? test/tests/cases/datasets/queries/testcases|over/across/among all|file|input",
    )
}
