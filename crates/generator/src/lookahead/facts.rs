//! What holds for every input of a format, worked out once.

use super::dependencies::can_fail;
use super::{Interval, Lookahead, Resource};
use crate::domain::Domain;
use crate::syntax::{
    Axis, Block, BranchId, Distinct, Expr, Field, Item, Layout, NameId, Op, Origin, Quantifier,
    Rounds, Statement, Syntax, TextKind, TotalId,
};

/// How many resources are shared out between rounds: the size, and the first few capped totals.
pub(crate) const RESOURCES: usize = 5;

/// Bounds of more parts than this are not followed by estimates, whose time would multiply.
const MAX_FOLLOWED: usize = 40;

#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub names: Vec<NameFacts>,
    /// The totals that a `require` limits, each with its limit.
    pub capped: Vec<(TotalId, Expr)>,
    /// The numbers written in the format, ascending.
    pub constants: Vec<i128>,
    /// How many branches each choice has.
    pub branches: Vec<usize>,
    /// The least and the greatest size of an input, going by ranges alone.
    pub size: [i128; 2],
    /// The bits of the widest range of numbers.
    pub bits: u32,
    /// The same, among ranges that no size bounds.
    pub free_bits: u32,
    /// For the choices outside any `repeat`, the branches that can hold the most.
    pub largest_branches: Vec<BranchId>,
    /// A `one of`, or a field that is not set apart by spaces, that might be read back differently.
    pub ambiguity: Option<Origin>,
    pub has_vars: bool,
    /// Whether a condition may take more steps than the input has values.
    pub has_loops: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NameFacts {
    /// Holds each of its numbers, or the length of each string, in every input.
    pub hull: Interval,
    /// The ends of its ranges, unless they are constants.
    pub ends: Vec<[Expr; 2]>,
    /// The length of each axis, with its hull.
    pub lengths: Vec<(Expr, Interval)>,
    pub letters: Option<Domain>,
    pub is_index: bool,
    pub is_single: bool,
    pub is_distinct: bool,
    /// Whether earlier values may leave it with none.
    pub may_fail: bool,
    /// Whether its value may rule out something later.
    pub is_constrained: bool,
    /// Whether it bears on the condition of an `if`.
    pub decides_branch: bool,
    pub feeds_total: bool,
    /// Whether a later size may want the same room.
    pub shares_budget: bool,
    /// Conditions such as `n * m <= 1e6` that it shares with other sizes.
    pub caps: Vec<(Expr, i128)>,
    /// The values or letters of it that a `count` looks for.
    pub counted: Vec<i128>,
}

impl Facts {
    pub(crate) fn new(syntax: &Syntax) -> Self {
        let blank = NameFacts {
            hull: Interval::ANY,
            is_index: true,
            is_single: true,
            ..NameFacts::default()
        };
        let mut facts = Self {
            names: vec![blank; syntax.names.len()],
            branches: vec![0; syntax.choices],
            has_vars: syntax.has_vars,
            ..Self::default()
        };
        facts.collect(syntax, &syntax.root);
        facts.trace(syntax, &syntax.root, &mut false);
        facts.constants.sort_unstable();
        facts.constants.dedup();
        facts.capped.truncate(RESOURCES - 1);
        let mut lookahead = Lookahead::new(syntax, &facts);
        lookahead.open(&syntax.root);
        let size = lookahead.usage(&syntax.root, 0, Resource::Size);
        facts.largest_branches = largest_branches(&mut lookahead, &syntax.root);
        facts.size = [size.low, size.high];
        facts
    }

    /// Goes forwards, so that each hull can rest on those before it.
    fn collect(&mut self, syntax: &Syntax, block: &Block) {
        for statement in &block.statements {
            match statement {
                Statement::Field(field) => self.collect_field(syntax, field),
                Statement::Literal(_) => {}
                Statement::Assign(assign) => self.collect_expr(syntax, &assign.value.expr),
                Statement::Require(condition) => {
                    self.collect_expr(syntax, &condition.expr);
                    self.collect_caps(block, &condition.expr);
                    self.has_loops |= condition.expr.has(|it| {
                        matches!(
                            it,
                            Expr::Over(..)
                                | Expr::Count(..)
                                | Expr::Fold(..)
                                | Expr::Occurrences(..)
                        )
                    });
                }
                Statement::Repeat(repeat) => match &repeat.rounds {
                    Rounds::Counted(axis) => self.collect_axis(syntax, axis),
                    Rounds::Until { name, count, .. } => {
                        self.declare(syntax, *name, vec![count.ends().map(Expr::clone)])
                    }
                },
                Statement::Choice(choice) => {
                    self.branches[choice.id] = choice.branches.len();
                    match &choice.condition {
                        Some(condition) => self.collect_expr(syntax, &condition.expr),
                        None if !choice.is_ambiguous() => {}
                        None => self.ambiguity = Some(choice.origin.clone()),
                    }
                }
            }
            for inner in statement.blocks() {
                self.collect(syntax, inner);
            }
        }
        for (_, addend) in &block.addends {
            self.collect_expr(syntax, addend);
        }
    }

    fn declare(&mut self, syntax: &Syntax, name: NameId, ends: Vec<[Expr; 2]>) {
        let bounds = || ends.as_flattened().iter();
        bounds().for_each(|end| self.collect_expr(syntax, end));
        let hull = Lookahead::new(syntax, self).spanned(ends.iter().map(|[low, high]| [low, high]));
        self.names[name].hull = hull.unwrap_or(Interval::ZERO);
        let mut parts = 0;
        bounds().for_each(|end| end.walk(&mut |_| parts += 1));
        if parts <= MAX_FOLLOWED && bounds().any(|end| end.constant().is_none()) {
            self.names[name].ends = ends;
        }
    }

    fn collect_axis(&mut self, syntax: &Syntax, axis: &Axis) {
        self.collect_expr(syntax, &axis.length);
        if let Some((index, first)) = &axis.index {
            let before = Expr::binary(Op::Sub, first.clone(), Expr::Const(1));
            let last = Expr::binary(Op::Add, before, axis.length.clone());
            self.declare(syntax, *index, vec![[first.clone(), last]]);
        }
    }

    fn collect_field(&mut self, syntax: &Syntax, field: &Field) {
        field
            .axes
            .iter()
            .for_each(|axis| self.collect_axis(syntax, axis));
        let ranges = field.item.ranges();
        let ends = ranges.iter().map(|range| range.ends().map(Expr::clone));
        let mut ends: Vec<_> = ends.collect();
        let mut lengths: Vec<_> = field.axes.iter().map(|axis| axis.length.clone()).collect();
        if let Item::Graph(graph) = &field.item {
            lengths.push(graph.edges.clone());
            if graph.has_named_ends {
                // To expressions it is then a grid of vertices, with two in each row.
                lengths.push(Expr::Const(2));
                ends.push([
                    Expr::Const(0),
                    Expr::binary(Op::Sub, graph.vertices.clone(), Expr::Const(1)),
                ]);
            }
        }
        self.declare(syntax, field.name, ends);
        if field.is_joined() || matches!(field.layout, Layout::Length { .. }) {
            self.ambiguity = Some(syntax.names[field.name].origin.clone());
        }
        let mut lookahead = Lookahead::new(syntax, self);
        let lengths = lengths
            .into_iter()
            .map(|length| (lookahead.estimate(&length), length));
        let lengths: Vec<_> = lengths.collect();
        let has_values = ranges.iter().any(|range| {
            let [low, high] = range.ends().map(|end| lookahead.estimate(end));
            low.zip(high)
                .is_some_and(|(low, high)| low.high <= high.low)
                && !range.ends().into_iter().any(can_fail)
        });
        let facts = &mut self.names[field.name];
        facts.may_fail = !has_values
            || field.distinct != Distinct::No
            || matches!(&field.item, Item::Text(text) if text.kind == TextKind::Brackets || facts.hull.low < 0)
            || lengths
                .iter()
                .any(|(hull, length)| hull.is_none_or(|it| it.low < 0) || can_fail(length));
        let counted = |(hull, length): (Option<Interval>, _)| {
            (length, hull.unwrap_or(Interval::ZERO).at_least(0))
        };
        facts.lengths = lengths.into_iter().map(counted).collect();
        facts.is_index = false;
        facts.is_single = field.axes.is_empty() && matches!(field.item, Item::Number(_));
        facts.is_distinct = field.distinct != Distinct::No && field.axes.len() == 1;
        match &field.item {
            Item::Text(text) => {
                let letters = text.alphabet.iter().map(|&it| (it.into(), it.into()));
                facts.letters = Some(Domain::union(letters.collect()));
            }
            Item::Number(number) => {
                let places = number.notation.places();
                let width = facts.hull.high.abs_diff(facts.hull.low) / 10u128.pow(places);
                let bits = 128 - width.leading_zeros();
                self.bits = self.bits.max(bits);
                if facts.ends.is_empty() && !syntax.names[field.name].is_size {
                    self.free_bits = self.free_bits.max(bits + 3 * places);
                }
            }
            Item::Graph(_) => {}
        }
    }

    fn collect_expr(&mut self, syntax: &Syntax, expr: &Expr) {
        expr.walk(&mut |part| match part {
            Expr::Const(value) => self.constants.push(*value),
            Expr::Count(place, wanted) => self.names[place.name].counted.extend(wanted.constant()),
            Expr::Over(_, index, parts) => {
                let ends = [parts[0].clone(), parts[1].clone()];
                let hull = Lookahead::new(syntax, self).spanned(std::iter::once(ends.each_ref()));
                self.names[*index].hull = hull.unwrap_or(Interval::ZERO);
                self.names[*index].ends = vec![ends];
            }
            _ => {}
        });
    }

    fn collect_caps(&mut self, block: &Block, condition: &Expr) {
        let Expr::Binary(op, left, right) = condition else {
            return;
        };
        let (used, limit) = match op {
            Op::And => {
                return [left, right]
                    .iter()
                    .for_each(|side| self.collect_caps(block, side));
            }
            Op::Eq if matches!(**right, Expr::Total(_)) => (right, left),
            Op::Le | Op::Lt | Op::Eq => (left, right),
            Op::Ge | Op::Gt => (right, left),
            _ => return,
        };
        let strictness = Expr::Const(matches!(op, Op::Lt | Op::Gt).into());
        let limit = Expr::binary(Op::Sub, (**limit).clone(), strictness);
        match (&**used, limit.constant()) {
            (Expr::Total(total), _) if block.resets.contains(total) => {
                self.capped.push((*total, limit))
            }
            (_, Some(limit)) if only_grows(used) => {
                let fields = block.statements.iter().filter_map(Statement::field);
                let names = used.names();
                for field in fields.filter(|field| names.contains(&field.name)) {
                    self.names[field.name].caps.push(((**used).clone(), limit));
                }
            }
            _ => {}
        }
    }
}

fn largest_branches(lookahead: &mut Lookahead, block: &Block) -> Vec<BranchId> {
    let mut branches = Vec::new();
    for statement in &block.statements {
        if let Statement::Choice(choice) = statement {
            let open = lookahead.open_branches(choice);
            let mut size = |block| lookahead.usage(block, 0, Resource::Size).high;
            let sizes: Vec<_> = open.map(|it| (size(&choice.branches[it]), it)).collect();
            if let (Some(least), Some(&(most, branch))) = (sizes.iter().min(), sizes.iter().max())
                && least.0 < most / 2
            {
                branches.push(choice.branch(branch));
                branches.extend(largest_branches(lookahead, &choice.branches[branch]));
            }
        }
    }
    branches
}

/// Whether it is built from sizes by adding and multiplying alone.
fn only_grows(expr: &Expr) -> bool {
    match expr {
        Expr::Const(value) => *value >= 0,
        Expr::Name(_) | Expr::Len(_) => true,
        Expr::Over(Quantifier::Sum, _, parts) => only_grows(&parts[2]),
        Expr::Binary(Op::Add | Op::Mul | Op::Pow | Op::Max, left, right) => {
            only_grows(left) && only_grows(right)
        }
        _ => false,
    }
}
