//! What can be known of a format before walking it. All of it errs on the side of pruning less.

use super::decisions::Causes;
use crate::syntax::{Block, Expr, Field, Item, NameId, Op, Rounds, Statement, Syntax};

#[derive(Debug)]
pub(crate) struct Analysis {
    /// For each name, itself and whatever its bounds and lengths are computed from.
    names: Vec<Causes>,
    totals: Vec<Causes>,
    /// For each name, a number that none of its values is below.
    least: Vec<Option<i128>>,
    /// For each name, an amount such that an input's size is at least its value plus that.
    floors: Vec<Option<i128>>,
    /// For each total that only rises, the most that a `require` lets it reach.
    ceilings: Vec<Option<i128>>,
    falling: Vec<bool>,
}

impl Analysis {
    pub(crate) fn new(syntax: &Syntax) -> Self {
        let mut analysis = Self {
            names: (0..syntax.names.len()).map(Causes::of).collect(),
            totals: vec![Causes::default(); syntax.totals],
            least: vec![None; syntax.names.len()],
            floors: vec![None; syntax.names.len()],
            ceilings: vec![None; syntax.totals],
            falling: vec![false; syntax.totals],
        };
        analysis.visit(&syntax.root);
        analysis
    }

    pub(crate) fn causes_of_name(&self, name: NameId) -> Causes {
        self.names[name]
    }

    pub(crate) fn causes(&self, expr: &Expr) -> Causes {
        let mut causes = Causes::default();
        expr.walk(&mut |part| {
            causes = match part {
                Expr::Name(name) => causes | self.names[*name],
                Expr::Var(..) | Expr::Entries(_) => Causes::ALL,
                Expr::Total(total) => causes | self.totals[*total],
                _ => part
                    .places()
                    .fold(causes, |causes, place| causes | self.names[place.name]),
            };
        });
        causes
    }

    pub(crate) fn floor(&self, name: NameId) -> Option<i128> {
        self.floors[name]
    }

    pub(crate) fn ceiling(&self, total: usize) -> Option<i128> {
        self.ceilings[total].filter(|_| !self.falling[total])
    }

    /// A size that no run of the block is below.
    pub(crate) fn least_size(&self, block: &Block) -> u64 {
        let sizes = block.statements.iter().map(|statement| match statement {
            Statement::Literal(_) => 1,
            Statement::Require(_) | Statement::Assign(_) => 0,
            Statement::Choice(choice) => choice
                .branches
                .iter()
                .map(|branch| self.least_size(branch))
                .min()
                .unwrap_or(0),
            _ => self
                .factors(statement)
                .iter()
                .fold(self.unit(statement), |size, factor| {
                    size.saturating_mul(self.least_count(factor))
                }),
        });
        sizes.fold(0, u64::saturating_add)
    }

    /// A size that no element of the field is below, where each element has `axes` axes left.
    pub(crate) fn least_element(&self, field: &Field, axes: usize) -> u64 {
        let inner = field.axes[field.axes.len() - axes..]
            .iter()
            .map(|axis| &axis.length);
        let letters = match &field.item {
            Item::Text(text) => Some(&text.length.low.expr),
            _ => None,
        };
        inner.chain(letters).fold(1, |size, factor| {
            size.saturating_mul(self.least_count(factor))
        })
    }

    /// The counts whose product, times [`Self::unit`], the statement's size is not below.
    fn factors<'s>(&self, statement: &'s Statement) -> Vec<&'s Expr> {
        match statement {
            Statement::Field(field) => {
                let own = match &field.item {
                    Item::Number(_) => None,
                    Item::Text(text) => Some(&text.length.low.expr),
                    Item::Graph(graph) => Some(&graph.edges),
                };
                field
                    .axes
                    .iter()
                    .map(|axis| &axis.length)
                    .chain(own)
                    .collect()
            }
            Statement::Repeat(repeat) => match &repeat.rounds {
                Rounds::Counted(axis) => vec![&axis.length],
                Rounds::Until { count, .. } => vec![&count.low.expr],
            },
            _ => Vec::new(),
        }
    }

    fn unit(&self, statement: &Statement) -> u64 {
        match statement {
            Statement::Repeat(repeat) => self.least_size(&repeat.body),
            Statement::Field(field) => field.is_printed().into(),
            _ => 1,
        }
    }

    fn least_count(&self, expr: &Expr) -> u64 {
        self.least(expr)
            .map_or(0, |least| least.clamp(0, u64::MAX.into()) as u64)
    }

    fn least(&self, expr: &Expr) -> Option<i128> {
        let Expr::Binary(op, left, right) = expr else {
            return match expr {
                Expr::Name(name) => self.least[*name],
                Expr::Len(_) | Expr::Count(..) | Expr::Unary(..) => Some(0),
                _ => expr.constant(),
            };
        };
        match (op, self.least(left), self.least(right)) {
            (Op::Max, left, right) => left.max(right),
            (Op::Min, left, right) => left.min(right),
            (Op::Add, left, right) => left?.checked_add(right?),
            (Op::Sub, left, _) => left?.checked_sub(right.constant()?),
            (Op::Mul, Some(left @ 0..), Some(right @ 0..)) => left.checked_mul(right),
            _ => None,
        }
    }

    /// A name and an amount whose sum `expr` is not below, while that name is not negative.
    fn growth(&self, expr: &Expr) -> Option<(NameId, i128)> {
        let (op, left, right) = match expr {
            Expr::Binary(op, left, right) => (op, left, right),
            Expr::Name(name) => return Some((*name, 0)),
            _ => return None,
        };
        let with = |growing: &Expr, other: &Expr| {
            let (name, offset) = self.growth(growing)?;
            match op {
                Op::Max => Some((name, offset)),
                Op::Add => Some((name, offset.checked_add(self.least(other)?)?)),
                Op::Mul if self.least(other)? >= 1 && self.least(growing)? >= 0 => {
                    Some((name, offset))
                }
                _ => None,
            }
        };
        match (op, right.constant()) {
            (Op::Sub, Some(less)) => self
                .growth(left)
                .and_then(|(name, offset)| Some((name, offset.checked_sub(less)?))),
            _ => with(left, right).or_else(|| with(right, left)),
        }
    }

    fn visit(&mut self, block: &Block) {
        let mut own_names = Vec::new();
        for statement in &block.statements {
            match statement {
                Statement::Field(field) => {
                    self.visit_field(field);
                    own_names.push(field.name);
                }
                Statement::Repeat(repeat) => {
                    if let Rounds::Counted(axis) = &repeat.rounds {
                        self.visit_index(axis.index.as_ref());
                    }
                }
                Statement::Require(condition) => self.visit_condition(block, &condition.expr),
                _ => {}
            }
            statement
                .blocks()
                .iter()
                .for_each(|inner| self.visit(inner));
            // Only a statement of the name's own block is sure to be reached.
            let factors = self.factors(statement);
            let empty_ones = factors
                .iter()
                .filter(|factor| self.least_count(factor) == 0)
                .count();
            for factor in factors {
                if let Some((name, offset)) = self.growth(factor)
                    && own_names.contains(&name)
                    && empty_ones == usize::from(self.least_count(factor) == 0)
                    && self.unit(statement) > 0
                {
                    self.floors[name] = self.floors[name].max(Some(offset));
                }
            }
        }
        for (total, term) in &block.addends {
            self.totals[*total] = self.totals[*total] | self.causes(term);
            self.falling[*total] |= self.least(term).is_none_or(|least| least < 0);
        }
    }

    fn visit_field(&mut self, field: &Field) {
        field
            .axes
            .iter()
            .for_each(|axis| self.visit_index(axis.index.as_ref()));
        let ranges = field.item.ranges();
        let lengths = field.axes.iter().map(|axis| &axis.length);
        let read = field.bounds().chain(lengths);
        self.names[field.name] = read.fold(self.names[field.name], |causes, expr| {
            causes | self.causes(expr)
        });
        if let Item::Number(_) = field.item {
            self.least[field.name] = ranges
                .iter()
                .map(|range| self.least(&range.low.expr))
                .min()
                .flatten();
        }
    }

    fn visit_index(&mut self, index: Option<&(NameId, Expr)>) {
        if let Some((index, first)) = index {
            self.names[*index] = self.names[*index] | self.causes(first);
            self.least[*index] = self.least(first);
        }
    }

    fn visit_condition(&mut self, block: &Block, condition: &Expr) {
        match condition {
            Expr::Binary(Op::And, left, right) => {
                self.visit_condition(block, left);
                self.visit_condition(block, right);
            }
            Expr::Binary(Op::Le | Op::Lt | Op::Eq, left, right) => {
                if let (Expr::Total(total), Some(most)) = (&**left, right.constant())
                    && block.resets.contains(total)
                {
                    self.ceilings[*total] = Some(most);
                }
            }
            _ => {}
        }
    }
}
