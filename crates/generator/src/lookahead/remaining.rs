//! The statements still to be drawn: whether they can be valid, and how much they will use.

use super::{Interval, Lookahead};
use crate::graph::MAX_VERTICES;
use crate::syntax::{
    Axis, Block, Choice, Condition, Distinct, Expr, Field, Graph, Item, Layout, NameId, Origin,
    Repeat, Rounds, Statement, Text, TextKind, TotalId,
};

/// Vertices cost a program time though they take no room in the input, up to about this many.
const COSTLY_VERTICES: i128 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    /// Values, letters, and rows or rounds that have neither.
    Size,
    Total(TotalId),
}

/// A statement that cannot be satisfied.
#[derive(Clone, Copy)]
pub(crate) enum Conflict<'f> {
    Field(NameId),
    Rounds(&'f Origin),
    Condition(&'f Condition),
}

impl<'f> Lookahead<'f> {
    /// What a block will use from statement `from` on.
    pub(crate) fn usage(&mut self, block: &Block, from: usize, resource: Resource) -> Interval {
        let mut sum = Interval::ZERO;
        for statement in &block.statements[from..] {
            sum = sum.plus(match (statement, resource) {
                (Statement::Field(field), Resource::Size)
                    if !matches!(field.layout, Layout::Length { .. }) =>
                {
                    self.field_size(field)
                }
                (Statement::Literal(_), Resource::Size) => Interval::ONE,
                (Statement::Repeat(repeat), Resource::Size) => {
                    let round = |it: &mut Self| it.usage(&repeat.body, 0, resource).at_least(1);
                    let round = match &repeat.rounds {
                        Rounds::Counted(axis) => self.at_middle(axis, round),
                        Rounds::Until { .. } => round(self),
                    };
                    self.rounds(repeat).times(round)
                }
                (Statement::Repeat(repeat), _) => match self.usage(&repeat.body, 0, resource) {
                    Interval::ZERO => continue,
                    round => self.rounds(repeat).times(round),
                },
                (Statement::Choice(choice), _) => {
                    let open = self.open_branches(choice);
                    let usages = choice.branches[open]
                        .iter()
                        .map(|it| self.usage(it, 0, resource));
                    usages.reduce(Interval::hull).unwrap_or(Interval::ZERO)
                }
                _ => continue,
            });
        }
        for (total, addend) in &block.addends {
            if resource == Resource::Total(*total) {
                sum = sum.plus(self.estimate(addend).unwrap_or(Interval::ZERO));
            }
        }
        sum
    }

    pub(crate) fn rounds(&mut self, repeat: &Repeat) -> Interval {
        match &repeat.rounds {
            Rounds::Counted(axis) => self.count(&axis.length),
            Rounds::Until { name, .. } => self.count(&Expr::Name(*name)),
        }
    }

    /// The branches that the choice's condition still allows.
    pub(crate) fn open_branches(&mut self, choice: &Choice) -> std::ops::Range<usize> {
        match choice.condition.as_ref().map(|it| self.estimate(&it.expr)) {
            None => 0..choice.branches.len(),
            Some(None) => 0..0,
            Some(Some(truth)) => usize::from(truth.high == 0)..1 + usize::from(truth.low == 0),
        }
    }

    /// Looks at the middle of an axis whose ends are known: rows that grow with their index are
    /// on average as long as that one.
    fn at_middle(&mut self, axis: &Axis, look: impl FnOnce(&mut Self) -> Interval) -> Interval {
        let Some((index, _)) = &axis.index else {
            return look(self);
        };
        let before = self.env.take(*index);
        let length = self.count(&axis.length);
        if let (true, Ok(middle)) = (length.low == length.high, usize::try_from(length.low / 2)) {
            // An index that cannot be worked out stays unknown.
            self.env.step(axis, middle).unwrap_or_default();
        }
        let seen = look(self);
        self.env.set(*index, before);
        seen
    }

    fn field_size(&mut self, field: &Field) -> Interval {
        let Some((outer, inner)) = field.axes.split_first() else {
            return self.item_size(field);
        };
        let each = self.at_middle(outer, |it| {
            let columns = inner
                .first()
                .map_or(Interval::ONE, |axis| it.count(&axis.length));
            columns.times(it.item_size(field)).at_least(1)
        });
        self.count(&outer.length).times(each)
    }

    fn item_size(&mut self, field: &Field) -> Interval {
        match &field.item {
            Item::Number(_) => Interval::ONE,
            Item::Text(_) => self.declared(field.name).at_least(1),
            Item::Graph(graph) => {
                let (vertices, edges) = (self.count(&graph.vertices), self.count(&graph.edges));
                let [fewest, _] = graph.properties.edge_limits(vertices.low);
                let [_, most] = graph.properties.edge_limits(vertices.high);
                let edges =
                    Interval::new(edges.low.min(most), edges.high.min(most)).at_least(fewest);
                let cost = |edges: i128, vertices: i128| {
                    edges.saturating_mul(2).max(vertices.min(COSTLY_VERTICES))
                };
                Interval::new(
                    cost(edges.low, vertices.low),
                    cost(edges.high, vertices.high),
                )
            }
        }
    }

    /// The first statement that the values so far rule out, from the current one on.
    /// Only a total can carry a value's effect out of its block, so `outward` says to look there.
    pub(crate) fn conflict(&mut self, outward: bool) -> Option<Conflict<'f>> {
        let innermost = self.frames.len() - 1;
        let outermost = if outward { 0 } else { innermost };
        (outermost..=innermost).rev().find_map(|level| {
            let (frame, stale) = (&self.frames[level], self.env.stale);
            self.env.stale |= if level < innermost { u64::MAX } else { 0 };
            let conflict =
                self.conflict_from(frame.block, frame.at + usize::from(level < innermost));
            self.env.stale = stale;
            conflict
        })
    }

    /// What rules out every input of a format, before anything has been drawn.
    pub(crate) fn first_conflict(mut self, root: &'f Block) -> Option<Conflict<'f>> {
        self.open(root);
        self.conflict(false)
    }

    /// Like [`Self::conflict`], for a block that has not been opened.
    pub(crate) fn conflict_in(&mut self, block: &'f Block) -> Option<Conflict<'f>> {
        if block.resets.is_empty() {
            return self.conflict_from(block, 0);
        }
        self.open(block);
        self.frame().ahead = true;
        let conflict = self.conflict_from(block, 0);
        self.frames.pop();
        conflict
    }

    fn conflict_from(&mut self, block: &'f Block, from: usize) -> Option<Conflict<'f>> {
        self.work += 1;
        let (stale, assigned) = (self.env.stale, self.assigned.len());
        let conflict = block.statements[from..]
            .iter()
            .find_map(|statement| self.conflict_at(statement));
        self.env.stale = stale;
        self.assigned.truncate(assigned);
        conflict
    }

    fn conflict_at(&mut self, statement: &'f Statement) -> Option<Conflict<'f>> {
        match statement {
            Statement::Field(field) => {
                let ruled_out = self.facts.names[field.name].may_fail && !self.field_may_fit(field);
                ruled_out.then_some(Conflict::Field(field.name))
            }
            Statement::Literal(_) => None,
            Statement::Require(condition) => {
                (!self.may_hold(&condition.expr)).then_some(Conflict::Condition(condition))
            }
            Statement::Assign(assign) => {
                let value = self
                    .estimate(&assign.value.expr)
                    .filter(|_| assign.keys.is_empty());
                self.pass_assignment(assign.var, value.unwrap_or(Interval::ANY));
                None
            }
            Statement::Repeat(repeat) => {
                self.pass_assignments(statement);
                self.repeat_conflict(repeat)
            }
            Statement::Choice(choice) => {
                let conflict = self.choice_conflict(choice);
                self.pass_assignments(statement);
                conflict
            }
        }
    }

    fn pass_assignment(&mut self, var: TotalId, value: Interval) {
        self.env.stale |= 1 << (var % 64);
        self.assigned.push((var, value));
    }

    fn pass_assignments(&mut self, statement: &Statement) {
        if self.facts.has_vars {
            statement
                .assigned()
                .into_iter()
                .for_each(|var| self.pass_assignment(var, Interval::ANY));
        }
    }

    fn choice_conflict(&mut self, choice: &'f Choice) -> Option<Conflict<'f>> {
        let mut conflict = choice.condition.as_ref().map(Conflict::Condition);
        for branch in self.open_branches(choice) {
            let mut targets = self.target_branches.iter();
            if !targets.any(|it| it.choice == choice.id && it.branch != branch) {
                conflict = Some(self.conflict_in(&choice.branches[branch])?);
            }
        }
        conflict
    }

    fn repeat_conflict(&mut self, repeat: &'f Repeat) -> Option<Conflict<'f>> {
        let counted = match &repeat.rounds {
            Rounds::Counted(axis) => self.estimate(&axis.length),
            Rounds::Until { count, .. } => self.spanned(std::iter::once(count.ends())),
        };
        let rounds = self.rounds(repeat);
        if counted.is_none_or(|it| it.high < 0)
            || (repeat.distinct && rounds.low > self.count_values(&repeat.body))
        {
            return Some(Conflict::Rounds(&repeat.origin));
        }
        if rounds.low > 0 {
            self.conflict_in(&repeat.body)
        } else {
            None
        }
    }

    /// At most how many different rounds a block has.
    fn count_values(&mut self, block: &Block) -> i128 {
        block.statements.iter().fold(1, |product, statement| {
            product.saturating_mul(match statement {
                Statement::Field(field) if field.axes.is_empty() => self.count_items(field),
                Statement::Literal(_) | Statement::Require(_) | Statement::Assign(_) => 1,
                _ => i128::MAX,
            })
        })
    }

    /// At most how many different values one element of a field can take.
    fn count_items(&mut self, field: &Field) -> i128 {
        if let Item::Graph(_) = field.item {
            return i128::MAX;
        }
        let mut count_values = 0i128;
        for range in field.item.ranges() {
            if let Some(span) = self.spanned(std::iter::once(range.ends())) {
                count_values = count_values.saturating_add(match &field.item {
                    Item::Text(text) => count_texts(text, span.at_least(0)),
                    _ => span.high.saturating_sub(span.low).saturating_add(1),
                });
            }
        }
        count_values
    }

    fn field_may_fit(&mut self, field: &Field) -> bool {
        let mut lengths = [1; 2];
        for (length, axis) in lengths.iter_mut().zip(&field.axes) {
            match self.estimate(&axis.length) {
                Some(Interval { low: 1.., .. }) => *length = self.count(&axis.length).low,
                Some(Interval { high: 0.., .. }) => return true,
                _ => return false,
            }
        }
        let needed = match (&field.item, field.distinct) {
            (Item::Graph(graph), _) => return self.graph_may_fit(graph),
            (_, Distinct::No) => 1,
            (_, Distinct::All) => lengths[0].saturating_mul(lengths[1]),
            (_, Distinct::Rows) => lengths[1],
        };
        self.count_items(field) >= needed && self.ends_may_fit(field)
    }

    /// Whether a range that moves with the position has values at the first and the last.
    fn ends_may_fit(&mut self, field: &Field) -> bool {
        let ([axis], true) = (&field.axes[..], field.positional) else {
            return true;
        };
        let (Some((index, _)), Ok(length)) = (&axis.index, self.env.length(axis)) else {
            return true;
        };
        let fits = [0, length.saturating_sub(1)]
            .into_iter()
            .all(|position| self.env.step(axis, position).is_err() || self.count_items(field) > 0);
        self.env.take(*index);
        fits
    }

    fn graph_may_fit(&mut self, graph: &Graph) -> bool {
        let (Some(vertices), Some(edges)) =
            (self.estimate(&graph.vertices), self.estimate(&graph.edges))
        else {
            return false;
        };
        vertices.high >= 0
            && vertices.low <= MAX_VERTICES
            && edges.high >= graph.properties.edge_limits(vertices.low)[0]
            && edges.low <= graph.properties.edge_limits(vertices.high)[1]
    }
}

fn count_texts(text: &Text, lengths: Interval) -> i128 {
    let letters = text.alphabet.len() as i128;
    if text.kind == TextKind::Brackets && lengths.low == lengths.high && lengths.low % 2 == 1 {
        return 0;
    }
    if letters == 1 {
        return (lengths.high - lengths.low).saturating_add(1);
    }
    if lengths.high > 127 {
        return i128::MAX;
    }
    (lengths.low..=lengths.high).fold(0, |sum: i128, length| {
        let all = letters.saturating_pow(length as u32);
        sum.saturating_add(if text.kind == TextKind::Digits && length > 1 {
            all / 10 * 9
        } else {
            all
        })
    })
}
