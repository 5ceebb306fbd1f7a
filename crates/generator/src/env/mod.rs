//! The values that are in scope at one point of a walk over a format, and checked evaluation.
//!
//! A walk that builds an input calls [`Env::enter`], [`Env::set`] for each field, and
//! [`Env::finish`], which moves the fields into the tree. A walk over an existing input calls
//! [`Env::enter`], [`Env::lend`] and [`Env::leave`], and copies nothing.

mod exact;
mod part;
mod reachable;
mod vars;

use std::borrow::Cow;

use crate::domain::Domain;
use crate::input::Value;
use crate::interrupt::Interrupt;
use crate::syntax::{
    Axis, Block, EvalError, Expr, Item, MAX_STEPS, NameId, Op, Place, Quantifier, Range, Statement,
    Syntax, TextExpr,
};
use part::{Part, Summary};
use reachable::Search;
use vars::Tables;

pub(crate) use reachable::Grid;

/// How many results of `sum(a)` and its like are kept, so that a loop does not redo them.
const REMEMBERED: usize = 16;
/// The steps between two looks at the interrupt.
const POLL_STEPS: u64 = 1 << 14;

#[derive(Clone, Debug)]
pub(crate) struct Env<'v> {
    slots: Vec<Cow<'v, Value>>,
    /// The running totals, and each `var`: for a table, its initial value.
    pub totals: Vec<i128>,
    tables: Tables,
    /// A bit for each `var`, modulo 64, that is to be taken as unknown.
    pub stale: u64,
    summaries: Vec<(NameId, Summary, i128)>,
    search: Option<Box<Search>>,
    interrupt: Interrupt,
    steps_to_poll: u64,
    pub is_interrupted: bool,
    /// The steps that are left.
    pub steps_left: u64,
}

/// Evaluated subscripts: a grid of strings takes the most, three.
type Path = ([usize; 3], usize);

impl<'v> Env<'v> {
    pub(crate) fn new(syntax: &Syntax) -> Self {
        let empty = || Cow::Owned(Value::Empty);
        Self {
            slots: std::iter::repeat_with(empty)
                .take(syntax.names.len())
                .collect(),
            totals: vec![0; syntax.totals],
            tables: Tables::new(syntax),
            stale: 0,
            summaries: Vec::new(),
            search: None,
            interrupt: syntax.interrupt.clone(),
            steps_to_poll: POLL_STEPS,
            is_interrupted: false,
            steps_left: MAX_STEPS,
        }
    }

    #[inline]
    pub(crate) fn get(&self, name: NameId) -> &Value {
        &self.slots[name]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, name: NameId) -> &mut Value {
        self.forget(name);
        self.slots[name].to_mut()
    }

    #[inline]
    pub(crate) fn set(&mut self, name: NameId, value: Value) {
        self.forget(name);
        self.slots[name] = Cow::Owned(value);
    }

    #[inline]
    pub(crate) fn lend(&mut self, name: NameId, value: &'v Value) {
        self.forget(name);
        self.slots[name] = Cow::Borrowed(value);
    }

    #[inline]
    pub(crate) fn take(&mut self, name: NameId) -> Value {
        self.forget(name);
        std::mem::take(&mut self.slots[name]).into_owned()
    }

    #[inline]
    fn forget(&mut self, name: NameId) {
        if !self.summaries.is_empty() {
            self.summaries.retain(|summary| summary.0 != name);
        }
        self.search.take_if(|search| search.name == name);
    }

    #[inline]
    pub(crate) fn enter(&mut self, block: &Block) {
        for &total in &block.resets {
            self.totals[total] = 0;
        }
    }

    #[inline]
    pub(crate) fn leave(&mut self, block: &Block) -> Result<(), EvalError> {
        for (total, expr) in &block.addends {
            self.totals[*total] = Op::Add.apply(self.eval(expr)?, self.totals[*total])?;
        }
        Ok(())
    }

    /// Leaves the block, and moves its fields into their places among `values`.
    pub(crate) fn finish(&mut self, block: &Block, values: &mut [Value]) -> Result<(), EvalError> {
        self.leave(block)?;
        for (statement, value) in block.statements.iter().zip(values) {
            if let Statement::Field(field) = statement {
                *value = self.take(field.name);
            }
        }
        Ok(())
    }

    /// An axis's length. It may be far more than fits in memory.
    pub(crate) fn length(&mut self, axis: &Axis) -> Result<usize, EvalError> {
        match self.eval(&axis.length)? {
            ..0 => Err(EvalError::NegativeLength),
            length => Ok(usize::try_from(length).unwrap_or(usize::MAX)),
        }
    }

    /// Gives the axis's index, if it has one, the value that it has at `position`.
    #[inline]
    pub(crate) fn step(&mut self, axis: &Axis, position: usize) -> Result<(), EvalError> {
        if let Some((index, first)) = &axis.index {
            let value = Op::Add.apply(self.eval(first)?, position as i128)?;
            self.set(*index, Value::Number(value));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn range(&mut self, range: &Range) -> Result<(i128, i128), EvalError> {
        Ok((self.eval(&range.low.expr)?, self.eval(&range.high.expr)?))
    }

    /// The numbers that an item may hold, the lengths of a string, or a graph's vertices from 0.
    #[inline]
    pub(crate) fn domain(&mut self, item: &Item) -> Result<Domain, EvalError> {
        if let Item::Graph(graph) = item {
            return Ok(Domain::new(
                0,
                self.eval(&graph.vertices)?.saturating_sub(1),
            ));
        }
        if let [range] = item.ranges() {
            let (low, high) = self.range(range)?;
            return Ok(Domain::new(low, high));
        }
        let ranges = item.ranges().iter().map(|range| self.range(range));
        Ok(Domain::union(ranges.collect::<Result<_, _>>()?))
    }

    /// Whether a single number or string is one that the item allows.
    pub(crate) fn allows(&mut self, item: &Item, value: &Value) -> bool {
        self.domain(item).is_ok_and(|domain| match (item, value) {
            (Item::Number(_), Value::Number(number)) => domain.contains(*number),
            (Item::Text(text), Value::Text(letters)) => {
                domain.contains(letters.len() as i128) && text.first_invalid(letters).is_none()
            }
            _ => false,
        })
    }

    pub(crate) fn holds(&mut self, condition: &Expr) -> Result<bool, EvalError> {
        Ok(self.eval(condition)? != 0)
    }

    #[inline]
    pub(crate) fn eval(&mut self, expr: &Expr) -> Result<i128, EvalError> {
        match expr {
            Expr::Const(value) => Ok(*value),
            Expr::Name(name) => match self.get(*name) {
                Value::Number(value) => Ok(*value),
                _ => Err(EvalError::Unknown),
            },
            _ => self.eval_compound(expr),
        }
    }

    fn eval_compound(&mut self, expr: &Expr) -> Result<i128, EvalError> {
        match expr {
            Expr::Const(_) | Expr::Name(_) => self.eval(expr),
            Expr::Total(total) => Ok(self.totals[*total]),
            Expr::Binary(op, left, right) => match (op, self.eval(left)?) {
                (Op::And, 0) => Ok(0),
                (Op::Or, 1) => Ok(1),
                (_, left) => op.apply(left, self.eval(right)?),
            },
            Expr::Unary(function, inner) => function.apply(self.eval(inner)?),
            Expr::Var(var, keys) => self.var(*var, keys),
            Expr::Entries(var) => self
                .var(*var, &[])
                .map(|_| self.entries(*var).len() as i128),
            Expr::Digits(_) | Expr::Exact(_) => self
                .exact(expr)?
                .try_into()
                .map_err(|_| EvalError::Overflow),
            Expr::Reachable(path) => self.reachable(path).map(i128::from),
            Expr::Cell(place) => match self.part(place)? {
                Part::Number(value) => Ok(value),
                _ => Err(EvalError::Unknown),
            },
            Expr::Len(place) => match self.part(place)? {
                Part::Text(text) => Ok(text.len() as i128),
                Part::Many(value) => Ok(value.len() as i128),
                Part::Number(_) => Err(EvalError::Unknown),
            },
            Expr::Fold(fold, place) => self.summarise(place, Summary::Fold(*fold)),
            Expr::Count(place, wanted) => {
                let wanted = self.eval(wanted)?;
                self.summarise(place, Summary::Count(wanted))
            }
            Expr::Occurrences(place, needle) => {
                let (mut found, mut steps) = (0, 0);
                self.part(place)?.each_text(|text| {
                    found += text.windows(needle.len()).filter(|at| at == needle).count();
                    steps += text.len();
                });
                self.spend(steps as u128)?;
                Ok(found as i128)
            }
            Expr::Compare(kind, sides) => {
                let paths = [self.text_path(&sides[0])?, self.text_path(&sides[1])?];
                let left = self.text(&sides[0], paths[0])?;
                let right = self.text(&sides[1], paths[1])?;
                let (order, steps) = (kind.compare(left, right), left.len().min(right.len()));
                self.spend(steps as u128 / 32)?;
                Ok(order as i128)
            }
            Expr::Over(quantifier, index, parts) => self.quantify(*quantifier, *index, parts),
        }
    }

    /// Takes `steps` from what this walk may spend.
    pub(crate) fn spend(&mut self, steps: u128) -> Result<(), EvalError> {
        let left = u128::from(self.steps_left).checked_sub(steps);
        self.steps_left = left.ok_or(EvalError::TooSlow)? as u64;
        self.poll(steps as u64)
    }

    /// Looks at the interrupt every so many steps. Once it is raised, every step is too slow.
    #[inline]
    pub(crate) fn poll(&mut self, steps: u64) -> Result<(), EvalError> {
        self.steps_to_poll = self.steps_to_poll.saturating_sub(steps);
        if self.steps_to_poll == 0 {
            self.is_interrupted = self.is_interrupted || self.interrupt.is_raised();
            if self.is_interrupted {
                return Err(EvalError::TooSlow);
            }
            self.steps_to_poll = POLL_STEPS;
        }
        Ok(())
    }

    fn quantify(
        &mut self,
        quantifier: Quantifier,
        index: NameId,
        [first, last, body]: &[Expr; 3],
    ) -> Result<i128, EvalError> {
        let (first, last) = (self.eval(first)?, self.eval(last)?);
        if first <= last {
            self.spend(last.abs_diff(first).saturating_add(1))?;
        }
        let mut sum = 0;
        for value in first..=last {
            self.poll(1)?;
            self.set(index, Value::Number(value));
            match (quantifier, self.eval(body)?) {
                (Quantifier::All, 0) => return Ok(0),
                (Quantifier::Any, 1) => return Ok(1),
                (_, term) => sum = Op::Add.apply(sum, term)?,
            }
        }
        Ok(match quantifier {
            Quantifier::All => 1,
            _ => sum,
        })
    }

    fn summarise(&mut self, place: &Place, summary: Summary) -> Result<i128, EvalError> {
        let whole = place.subscripts.is_empty();
        let mut known = self.summaries.iter();
        if whole && let Some(known) = known.find(|it| (it.0, it.1) == (place.name, summary)) {
            return Ok(known.2);
        }
        let (value, steps) = self.part(place)?.summarise(summary)?;
        self.spend(steps as u128 / 4)?;
        if whole && steps > REMEMBERED && self.summaries.len() < REMEMBERED {
            self.summaries.push((place.name, summary, value));
        }
        Ok(value)
    }

    fn path(&mut self, place: &Place) -> Result<Path, EvalError> {
        let mut path = [0; 3];
        for (position, subscript) in path.iter_mut().zip(&place.subscripts) {
            *position = usize::try_from(self.eval(subscript)?).map_err(|_| EvalError::Subscript)?;
        }
        Ok((path, place.subscripts.len()))
    }

    fn part(&mut self, place: &Place) -> Result<Part<'_>, EvalError> {
        let path = self.path(place)?;
        self.follow(place.name, path)
    }

    fn follow(&self, name: NameId, (path, depth): Path) -> Result<Part<'_>, EvalError> {
        let whole = match self.get(name) {
            Value::Empty => return Err(EvalError::Unknown),
            Value::Text(text) => Part::Text(text),
            value => Part::Many(value),
        };
        if let (Part::Many(Value::Edges(edges)), 2) = (whole, depth) {
            let edge = edges.get(path[0]).ok_or(EvalError::Subscript)?;
            return Ok(Part::Number(edge[path[1]].into()));
        }
        let mut path = path.into_iter().take(depth);
        path.try_fold(whole, Part::at).ok_or(EvalError::Subscript)
    }

    fn text_path(&mut self, text: &TextExpr) -> Result<Path, EvalError> {
        match text {
            TextExpr::Literal(_) => Ok(Path::default()),
            TextExpr::Place(place) => self.path(place),
        }
    }

    fn text<'t>(&'t self, text: &'t TextExpr, path: Path) -> Result<&'t [u8], EvalError> {
        match text {
            TextExpr::Literal(text) => Ok(text),
            TextExpr::Place(place) => match self.follow(place.name, path)? {
                Part::Text(text) => Ok(text),
                _ => Err(EvalError::Unknown),
            },
        }
    }
}
