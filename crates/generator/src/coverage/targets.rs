//! The boundaries of a format that an input could reach.

use crate::domain::Domain;
use crate::draw::forecast::{Facts, Forecast, Interval, Unknown};
use crate::draw::{Pin, Turn};
use crate::syntax::{
    Block, Bound, Choice, Expr, Item, Layout, NameId, Notation, Place, Quantifier, Range, Rounds,
    Statement, Syntax,
};
use crate::write::spell;

/// The longest chain of conditions that reported targets follow.
const MAX_SURVEYS: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Targets {
    pub all: Vec<Target>,
    /// For each name, the positions of its targets.
    pub of_name: Vec<std::ops::Range<usize>>,
    /// For each branch of each choice, the position of its target, unless it cannot be taken.
    pub of_branch: Vec<Vec<Option<usize>>>,
}

#[derive(Debug)]
pub(crate) struct Target {
    pub text: String,
    /// None for a branch.
    pub end: Option<End>,
    /// The branches that lead to it, a branch's own included.
    pub way: Vec<Turn>,
}

/// Reached when some number of the name, or the length of some string, equals the expression.
#[derive(Debug)]
pub(crate) struct End {
    pub name: NameId,
    pub expr: Expr,
    pub pin: Pin,
}

impl Targets {
    /// Part of `Sampler::V1`, which steers by them: these targets and their order are frozen.
    pub(crate) fn steering(syntax: &Syntax, facts: &Facts) -> Self {
        Self::within(syntax, facts, &mut vec![Interval::ANY; syntax.names.len()])
    }

    /// The targets that are reported, which may sharpen in any release. What one survey learns of a
    /// name holds in the next, so each follows a chain such as `a < b < c` one link further.
    pub(crate) fn reported(syntax: &Syntax, facts: &Facts) -> Self {
        let mut facts = facts.clone();
        let mut limits: Vec<_> = facts.names.iter().map(|name| name.hull).collect();
        avoid_closing_lines(&syntax.root, &mut limits);
        let mut targets = Self::default();
        for _ in 0..MAX_SURVEYS {
            for (name, limit) in facts.names.iter_mut().zip(&limits) {
                name.hull = *limit;
            }
            targets = Self::within(syntax, &facts, &mut limits);
            if facts.names.iter().map(|name| &name.hull).eq(&limits) {
                break;
            }
        }
        targets
    }

    /// `limits` holds what each single value is known to lie in, and gains what the survey finds.
    fn within(syntax: &Syntax, facts: &Facts, limits: &mut [Interval]) -> Self {
        let mut survey = Survey {
            syntax,
            facts,
            forecast: Forecast::new(syntax, facts),
            limits,
            way: Vec::new(),
            targets: Self {
                all: Vec::new(),
                of_name: vec![0..0; syntax.names.len()],
                of_branch: facts
                    .branches
                    .iter()
                    .map(|&count| vec![None; count])
                    .collect(),
            },
        };
        survey.block(&syntax.root);
        survey.targets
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

struct Survey<'s> {
    syntax: &'s Syntax,
    facts: &'s Facts,
    forecast: Forecast<'s>,
    limits: &'s mut [Interval],
    way: Vec<Turn>,
    targets: Targets,
}

impl<'s> Survey<'s> {
    fn block(&mut self, block: &'s Block) {
        self.forecast.open(block);
        for (at, statement) in block.statements.iter().enumerate() {
            self.forecast.frame().at = at;
            match statement {
                Statement::Field(field) => {
                    let lengths = &self.facts.names[field.name].lengths;
                    if lengths.iter().all(|(_, hull)| hull.high > 0) {
                        let is_text = matches!(field.item, Item::Text(_));
                        self.name(field.name, field.item.ranges(), is_text, field.axes.len());
                    }
                }
                Statement::Repeat(repeat) => {
                    if let Rounds::Until { name, count, .. } = &repeat.rounds {
                        self.name(*name, std::slice::from_ref(count), false, 0);
                    }
                    let rounds = self.forecast.rounds(repeat);
                    if rounds.high > 0 {
                        self.forecast.begin_rounds(&repeat.body);
                        self.forecast.frame().rounds_left =
                            Interval::new(rounds.low - 1, rounds.high - 1).at_least(0);
                        self.block(&repeat.body);
                        self.forecast.frame().rounds_left = Interval::ZERO;
                    }
                }
                Statement::Choice(choice) => self.choice(choice),
                Statement::Literal(_) | Statement::Require(_) => {}
            }
        }
        self.forecast.frames.pop();
    }

    fn choice(&mut self, choice: &'s Choice) {
        let line = choice.origin.line;
        for branch in self.forecast.open_branches(choice) {
            if self
                .forecast
                .obstacle_in(&choice.branches[branch])
                .is_some()
            {
                continue;
            }
            let text = match (&choice.condition, branch) {
                (Some(condition), 0) => format!("the `if {}` of line {line}", condition.text),
                (Some(_), _) => format!("the else of line {line}"),
                (None, _) => format!("alternative {} of line {line}", branch + 1),
            };
            self.targets.of_branch[choice.id][branch] = Some(self.targets.all.len());
            self.way.push(Turn {
                choice: choice.id,
                branch,
            });
            self.targets.all.push(Target {
                text,
                end: None,
                way: self.way.clone(),
            });
            self.block(&choice.branches[branch]);
            self.way.pop();
        }
    }

    fn name(&mut self, name: NameId, ranges: &[Range], is_text: bool, axes: usize) {
        let declared = &self.syntax.names[name];
        let mut subject = format!("{}{}", declared.text, "[…]".repeat(axes));
        if is_text {
            subject = format!("len({subject})");
        }
        let mut names = self.syntax.names.iter().zip(&self.facts.names).enumerate();
        let has_twin = names.any(|(other, (it, facts))| {
            other != name && it.text == declared.text && !facts.is_index
        });
        let suffix = if has_twin {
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
        ends.dedup_by(|left, right| left.0 == right.0);
        let first = self.targets.all.len();
        self.targets
            .all
            .extend(ends.into_iter().map(|(expr, pin, text)| Target {
                text: format!("{subject} = {text}{suffix}"),
                end: Some(End { name, expr, pin }),
                way: self.way.clone(),
            }));
        self.targets.of_name[name] = first..self.targets.all.len();
    }

    /// The value nearest to a declared end that the rest of the format does not rule out: a simple
    /// graph on 100 vertices never has 10,000 edges, whatever its range says.
    fn tightened(&mut self, unknown: Unknown, name: NameId, end: i128, pin: Pin) -> i128 {
        let facts = &self.facts.names[name];
        let domain = Domain::new(facts.hull.low, facts.hull.high);
        if !(facts.is_watched || facts.may_fail) || !domain.contains(end) {
            return end;
        }
        let other = if pin == Pin::Low {
            domain.high
        } else {
            domain.low
        };
        let nearest = self.forecast.first_admitted(unknown, &domain, end, other);
        self.forecast.release();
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
        let block = self.forecast.frame().block;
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
