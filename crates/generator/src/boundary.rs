//! The boundaries of a format that an input could reach: each end of a range, and each branch.

use crate::domain::{Domain, Pin};
use crate::lookahead::{Facts, Interval, Lookahead, Unknown};
use crate::syntax::{
    Block, Bound, BranchId, Choice, Expr, Item, Layout, NameId, Notation, Place, Quantifier, Range,
    Rounds, Statement, Syntax,
};
use crate::write::spell;

/// The longest chain of conditions that reported boundaries follow.
const MAX_PASSES: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Boundaries {
    pub all: Vec<Boundary>,
    /// For each name, the positions of its boundaries.
    pub of_name: Vec<std::ops::Range<usize>>,
    /// For each branch of each choice, the position of its boundary, unless it cannot be taken.
    pub of_branch: Vec<Vec<Option<usize>>>,
}

#[derive(Debug)]
pub(crate) struct Boundary {
    pub text: String,
    /// None for a branch.
    pub end: Option<End>,
    /// The branches that lead to it, a branch's own included.
    pub branches: Vec<BranchId>,
}

/// Reached when some number of the name, or the length of some string, equals the expression.
#[derive(Debug)]
pub(crate) struct End {
    pub name: NameId,
    pub expr: Expr,
    pub pin: Pin,
}

impl Boundaries {
    /// Part of `Sampler::V1`, which aims at them: these boundaries and their order are frozen.
    pub(crate) fn frozen(syntax: &Syntax, facts: &Facts) -> Self {
        Self::within(syntax, facts, &mut vec![Interval::ANY; syntax.names.len()])
    }

    /// The boundaries that are reported, which may sharpen in any release. What one pass learns of a
    /// name holds in the next, so each follows a chain such as `a < b < c` one link further.
    pub(crate) fn reported(syntax: &Syntax, facts: &Facts) -> Self {
        let mut facts = facts.clone();
        let mut limits: Vec<_> = facts.names.iter().map(|name| name.hull).collect();
        avoid_closing_lines(&syntax.root, &mut limits);
        let mut boundaries = Self::default();
        for _ in 0..MAX_PASSES {
            for (name, limit) in facts.names.iter_mut().zip(&limits) {
                name.hull = *limit;
            }
            boundaries = Self::within(syntax, &facts, &mut limits);
            if facts.names.iter().map(|name| &name.hull).eq(&limits) {
                break;
            }
        }
        boundaries
    }

    /// `limits` holds what each single value is known to lie in, and gains what this pass finds.
    fn within(syntax: &Syntax, facts: &Facts, limits: &mut [Interval]) -> Self {
        let mut collector = Collector {
            syntax,
            facts,
            lookahead: Lookahead::new(syntax, facts),
            limits,
            branches: Vec::new(),
            boundaries: Self {
                all: Vec::new(),
                of_name: vec![0..0; syntax.names.len()],
                of_branch: facts.branches.iter().map(|&it| vec![None; it]).collect(),
            },
        };
        collector.block(&syntax.root);
        collector.boundaries
    }
}

/// A number that is alone on the first line of a round never spells the closing line.
fn avoid_closing_lines(block: &Block, limits: &mut [Interval]) {
    for statement in &block.statements {
        if let Statement::Repeat(repeat) = statement
            && let Rounds::Until {
                sentinel: Some(closing),
                ..
            } = &repeat.rounds
            && let Some(Statement::Field(field)) = repeat.body.statements.first()
            && let Item::Number(number) = &field.item
            && field.axes.is_empty()
            && field.layout == (Layout::Inline { ends_line: true })
            && let Interval { low, high } = &mut limits[field.name]
            && low < high
        {
            *low += i128::from(spell(&number.notation, *low) == *closing);
            *high -= i128::from(spell(&number.notation, *high) == *closing);
        }
        for inner in statement.blocks() {
            avoid_closing_lines(inner, limits);
        }
    }
}

struct Collector<'s> {
    syntax: &'s Syntax,
    facts: &'s Facts,
    lookahead: Lookahead<'s>,
    limits: &'s mut [Interval],
    branches: Vec<BranchId>,
    boundaries: Boundaries,
}

impl<'s> Collector<'s> {
    fn block(&mut self, block: &'s Block) {
        self.lookahead.open(block);
        for (at, statement) in block.statements.iter().enumerate() {
            self.lookahead.frame().at = at;
            match statement {
                Statement::Field(field) => {
                    let lengths = &self.facts.names[field.name].lengths;
                    if !field.is_hidden && lengths.iter().all(|(_, hull)| hull.high > 0) {
                        let is_text = matches!(field.item, Item::Text(_));
                        self.name(field.name, field.item.ranges(), is_text, field.axes.len());
                    }
                }
                Statement::Repeat(repeat) => {
                    if let Rounds::Until { name, count, .. } = &repeat.rounds {
                        self.name(*name, std::slice::from_ref(count), false, 0);
                    }
                    let rounds = self.lookahead.rounds(repeat);
                    if rounds.high > 0 {
                        self.lookahead.begin_rounds(&repeat.body);
                        self.lookahead.frame().rounds_left =
                            Interval::new(rounds.low - 1, rounds.high - 1).at_least(0);
                        self.block(&repeat.body);
                        self.lookahead.frame().rounds_left = Interval::ZERO;
                    }
                }
                Statement::Choice(choice) => self.choice(choice),
                Statement::Literal(_) | Statement::Require(_) | Statement::Assign(_) => {}
            }
        }
        self.lookahead.frames.pop();
    }

    fn choice(&mut self, choice: &'s Choice) {
        let line = choice.origin.line;
        for branch in self.lookahead.open_branches(choice) {
            if self
                .lookahead
                .conflict_in(&choice.branches[branch])
                .is_some()
            {
                continue;
            }
            let text = match (&choice.condition, branch) {
                (Some(condition), 0) => format!("the `if {}` of line {line}", condition.text),
                (Some(_), _) => format!("the else of line {line}"),
                (None, _) => format!("alternative {} of line {line}", branch + 1),
            };
            self.boundaries.of_branch[choice.id][branch] = Some(self.boundaries.all.len());
            self.branches.push(choice.branch(branch));
            self.boundaries.all.push(Boundary {
                text,
                end: None,
                branches: self.branches.clone(),
            });
            self.block(&choice.branches[branch]);
            self.branches.pop();
        }
    }

    fn name(&mut self, name: NameId, ranges: &[Range], is_text: bool, axes: usize) {
        let declared = &self.syntax.names[name];
        let mut subject = format!("{}{}", declared.text, "[…]".repeat(axes));
        if is_text {
            subject = format!("len({subject})");
        }
        let mut names = self.syntax.names.iter().zip(&self.facts.names).enumerate();
        let is_reused = names.any(|(other, (it, facts))| {
            other != name && it.text == declared.text && !facts.is_index
        });
        let suffix = if is_reused {
            format!(" (line {})", declared.origin.line)
        } else {
            String::new()
        };
        let mut ends: Vec<(Expr, Pin, String)> = Vec::new();
        for range in ranges {
            if let (Notation::Words(_), [Some(low), Some(high)]) =
                (&declared.notation, range.ends().map(Expr::constant))
            {
                ends.extend(
                    (low..=high)
                        .map(|it| (Expr::Const(it), Pin::At(it), spell(&declared.notation, it))),
                );
                continue;
            }
            for (Bound { expr, text }, pin) in [(&range.low, Pin::Low), (&range.high, Pin::High)] {
                ends.push(match expr.constant() {
                    Some(value) => {
                        let value = match (axes, ranges.len(), is_text) {
                            (0, 1, _) => self.tightened_single(name, value, pin),
                            (1, 1, false) => self.tightened_element(name, value, pin),
                            _ => value,
                        };
                        (
                            Expr::Const(value),
                            Pin::At(value),
                            spell(&declared.notation, value),
                        )
                    }
                    None => (expr.clone(), pin, text.clone()),
                });
            }
        }
        // An input does not show whether it reached an end that is hidden.
        ends.retain(|end| {
            end.0
                .names()
                .iter()
                .all(|&it| !self.syntax.names[it].is_hidden)
        });
        ends.dedup_by(|left, right| left.0 == right.0);
        let first = self.boundaries.all.len();
        self.boundaries
            .all
            .extend(ends.into_iter().map(|(expr, pin, text)| Boundary {
                text: format!("{subject} = {text}{suffix}"),
                end: Some(End { name, expr, pin }),
                branches: self.branches.clone(),
            }));
        self.boundaries.of_name[name] = first..self.boundaries.all.len();
    }

    /// The value nearest to a declared end that the rest of the format does not rule out: a simple
    /// graph on 100 vertices never has 10,000 edges, whatever its range says.
    fn tightened(&mut self, unknown: Unknown, name: NameId, end: i128, pin: Pin) -> i128 {
        let facts = &self.facts.names[name];
        let domain = Domain::new(facts.hull.low, facts.hull.high);
        if !(facts.is_constrained || facts.may_fail) || !domain.contains(end) {
            return end;
        }
        let other = if pin == Pin::Low {
            domain.high
        } else {
            domain.low
        };
        let nearest = self.lookahead.first_admitted(unknown, &domain, end, other);
        self.lookahead.release();
        nearest.unwrap_or(end)
    }

    /// The same for a single value, whose limits it moves.
    fn tightened_single(&mut self, name: NameId, end: i128, pin: Pin) -> i128 {
        let Interval { low, high } = self.limits[name];
        let end = if pin == Pin::Low {
            end.max(low)
        } else {
            end.min(high)
        };
        let end = self.tightened(Unknown::Name(name), name, end, pin);
        self.limits[name] = match pin {
            Pin::Low => Interval::new(end.min(high), high),
            _ => Interval::new(low, end.max(low)),
        };
        end
    }

    /// The same for an array, by the conditions that `all` puts on each of its elements.
    fn tightened_element(&mut self, name: NameId, mut end: i128, pin: Pin) -> i128 {
        let block = self.lookahead.frame().block;
        for statement in &block.statements {
            if let Statement::Require(condition) = statement
                && let Expr::Over(Quantifier::All, index, parts) = &condition.expr
                && let [Expr::Const(0), _, condition] = &**parts
            {
                let subscripts = vec![Expr::Name(*index)];
                let part = &Expr::Cell(Place { name, subscripts });
                end = self.tightened(Unknown::Part { part, condition }, name, end, pin);
            }
        }
        end
    }
}
