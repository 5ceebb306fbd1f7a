//! Blocks, rounds and branches.

use std::collections::HashSet;

use super::{DrawState, Drawn, Priority, Stop, digest, mix};
use crate::domain::Domain;
use crate::input::{Extent, Value};
use crate::lookahead::{Conflict, Interval, RESOURCES, Resource};
use crate::syntax::{Block, Choice, Repeat, Rounds, Statement};
use crate::write::write;

const ROUND_TRIES: u32 = 200;
/// Nearly every possible round may be wanted, and the last few take many tries to hit.
const DISTINCT_ROUND_TRIES: u32 = 5000;
const BRANCH_TRIES: u32 = 12;
/// Half of what the reader allows for rounds that print nothing.
const MAX_EMPTY_STATEMENTS: u64 = 500_000;

/// How the room for a `repeat` is divided between its rounds.
#[derive(Clone, Copy)]
enum Split {
    Even,
    /// Anything up to twice an even share, so that small rounds follow large ones.
    Uneven,
    /// Each takes all that it can.
    Front,
    /// All is saved for the last.
    Back,
}

impl<'f> DrawState<'f, '_> {
    pub(super) fn block(&mut self, block: &'f Block) -> Drawn<'f, Vec<Value>> {
        self.lookahead.open(block);
        let values = self.statements(block);
        self.lookahead.frames.pop();
        if values.is_err() {
            for field in block.statements.iter().filter_map(Statement::field) {
                self.lookahead.env.take(field.name);
            }
        }
        values
    }

    fn statements(&mut self, block: &'f Block) -> Drawn<'f, Vec<Value>> {
        let mut values = Vec::with_capacity(block.statements.len());
        for (at, statement) in block.statements.iter().enumerate() {
            self.lookahead.frame().at = at;
            let mut value = Value::Empty;
            match statement {
                Statement::Field(field) if field.is_printed() => self.field(field)?,
                Statement::Field(field) => {
                    // It takes time and memory like any other, but adds nothing to the input's extent.
                    let (size, cap) = (self.size, std::mem::replace(&mut self.cap, Extent::MAX));
                    let drawn = self.field(field);
                    self.used -= u64::from(drawn.is_ok() && !field.is_hidden);
                    (self.size, self.cap) = (size, cap);
                    drawn?;
                }
                Statement::Assign(assign) => {
                    let assigned = self.lookahead.env.assign(assign);
                    assigned.map_err(|_| Conflict::Condition(&assign.value))?;
                }
                Statement::Literal(_) => (self.size, self.used) = (self.size + 1, self.used + 1),
                Statement::Require(condition) => {
                    let steps_left = self.lookahead.env.steps_left;
                    let holds = self.lookahead.env.holds(&condition.expr);
                    self.lookahead.work += steps_left - self.lookahead.env.steps_left;
                    if holds != Ok(true) {
                        return Err(Conflict::Condition(condition).into());
                    }
                }
                Statement::Repeat(repeat) => {
                    value = self.keeping_allowance(|it| it.repeat(repeat))?
                }
                Statement::Choice(choice) => {
                    value = self.keeping_allowance(|it| it.choice(choice))?
                }
            }
            values.push(value);
        }
        if self.lookahead.env.finish(block, &mut values).is_err() {
            let mut named = block.addends.iter().flat_map(|(_, addend)| addend.names());
            return Err(Conflict::Field(named.next().unwrap_or(0)).into());
        }
        Ok(values)
    }

    /// Runs `draw` with only the room that the statements after the current one can spare.
    fn keeping_allowance<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.allowance;
        let frame = self.lookahead.frame();
        let (block, next) = (frame.block, frame.at + 1);
        for slot in 0..=self.facts.capped.len() {
            if let Some((resource, spent, room)) = self.room(slot) {
                let after = self.lookahead.usage(block, next, resource).low;
                self.allowance[slot] = spent.saturating_add(room).saturating_sub(after);
            }
        }
        let drawn = draw(self);
        self.allowance = outer;
        drawn
    }

    fn repeat(&mut self, repeat: &'f Repeat) -> Drawn<'f, Value> {
        let stuck = Conflict::Rounds(&repeat.origin);
        let count = match &repeat.rounds {
            Rounds::Counted(axis) => self.lookahead.env.length(axis).map_err(|_| stuck)?,
            Rounds::Until { name, count, .. } => {
                let (low, high) = self.lookahead.env.range(count).map_err(|_| stuck)?;
                let count = self.size(*name, &Domain::new(low.max(0), high))?;
                usize::try_from(count).unwrap_or(usize::MAX)
            }
        };
        let least = self
            .lookahead
            .usage(&repeat.body, 0, Resource::Size)
            .low
            .max(1);
        let least = usize::try_from(least)
            .unwrap_or(usize::MAX)
            .saturating_mul(count);
        let used = self.used;
        self.spend(0, least, &repeat.origin)?;
        self.used = used;
        self.lookahead.begin_rounds(&repeat.body);
        let rounds = self.rounds(repeat, count);
        self.lookahead.frame().rounds_left = Interval::ZERO;
        if let Rounds::Counted(axis) = &repeat.rounds
            && let Some((index, _)) = &axis.index
        {
            self.lookahead.env.take(*index);
        }
        rounds.map(Value::Rounds)
    }

    fn rounds(&mut self, repeat: &'f Repeat, count: usize) -> Drawn<'f, Vec<Vec<Value>>> {
        use Split::{Back, Even, Front, Uneven};
        let split = match self.plan.priority {
            Some(Priority::Earlier | Priority::Balanced) => Even,
            Some(Priority::Later) => Front,
            Some(Priority::Mixed) => self.random.pick(&[Even, Front]),
            None => self
                .random
                .pick(&[Even, Even, Uneven, Uneven, Uneven, Front, Back]),
        };
        // Rounds whose usage cannot vary have nothing to share out.
        let mut shared = [None; RESOURCES];
        for (slot, shared) in shared
            .iter_mut()
            .enumerate()
            .take(1 + self.facts.capped.len())
        {
            if let Some((resource, ..)) = self.room(slot) {
                let round = self.lookahead.usage(&repeat.body, 0, resource);
                *shared = (round.low < round.high).then_some((self.allowance[slot], round.low));
            }
        }
        let tries = if repeat.distinct {
            DISTINCT_ROUND_TRIES
        } else {
            ROUND_TRIES
        };
        let mut rounds = Vec::with_capacity(count.min(1 << 16));
        let mut seen = HashSet::new();
        for position in 0..count {
            let left = (count - position) as i128;
            self.lookahead.frame().rounds_left = Interval::point(left - 1);
            if let Rounds::Counted(axis) = &repeat.rounds {
                self.lookahead
                    .env
                    .step(axis, position)
                    .map_err(|_| Conflict::Rounds(&repeat.origin))?;
            }
            for (slot, shared) in shared.iter().enumerate() {
                if let Some((whole, least)) = *shared {
                    let spent = self.spent(slot);
                    let spare = whole
                        .saturating_sub(spent)
                        .saturating_sub(least.saturating_mul(left));
                    let share = self.share(split, spare.max(0), left);
                    self.allowance[slot] = spent.saturating_add(least).saturating_add(share);
                }
            }
            let used = self.used;
            rounds.push(self.retrying(tries, |it| it.round(repeat, &mut seen))?);
            if self.used == used {
                self.empty_statements += 1 + repeat.body.statements.len();
                if self.empty_statements as u64 > MAX_EMPTY_STATEMENTS + 8 * self.size {
                    return Err(Stop::TooLarge(&repeat.origin));
                }
                self.spend(0, 1, &repeat.origin)?;
            }
        }
        Ok(rounds)
    }

    /// How much of `spare` the first of `left` rounds gets.
    fn share(&mut self, split: Split, spare: i128, left: i128) -> i128 {
        match split {
            _ if left == 1 => spare,
            Split::Even => spare / left,
            Split::Uneven => self
                .random
                .between(0, (spare / left).saturating_mul(2).saturating_add(1))
                .min(spare),
            Split::Front => spare,
            Split::Back => (spare / left).min(2),
        }
    }

    fn round(&mut self, repeat: &'f Repeat, seen: &mut HashSet<u64>) -> Drawn<'f, Vec<Value>> {
        let round = self.block(&repeat.body)?;
        if !repeat.distinct && matches!(repeat.rounds, Rounds::Counted(_)) {
            return Ok(round);
        }
        let text = write(&repeat.body, &round, 32, false);
        if let Rounds::Until { sentinel, .. } = &repeat.rounds {
            let rest = sentinel
                .as_ref()
                .and_then(|line| text.strip_prefix(line.as_bytes()));
            if text.is_empty() || rest.is_some_and(|rest| rest.starts_with(b"\n")) {
                return Err(Stop::Misread(&repeat.origin));
            }
        }
        if repeat.distinct && !seen.insert(digest(&text)) {
            return Err(Conflict::Rounds(&repeat.origin).into());
        }
        Ok(round)
    }

    fn choice(&mut self, choice: &'f Choice) -> Drawn<'f, Value> {
        let branch = |state: &mut Self, taken: usize| {
            Ok(Value::Branch(
                taken as u32,
                state.block(&choice.branches[taken])?,
            ))
        };
        let Some(condition) = &choice.condition else {
            return self.retrying(BRANCH_TRIES + 2 * choice.branches.len() as u32, |it| {
                let taken = it.alternative(choice);
                branch(it, taken)
            });
        };
        let holds = self
            .lookahead
            .env
            .holds(&condition.expr)
            .map_err(|_| Conflict::Condition(condition))?;
        // Once is enough: in later rounds the other branches get their turn.
        self.lookahead
            .target_branches
            .retain(|target| target.choice != choice.id || target.branch == usize::from(holds));
        self.retrying(BRANCH_TRIES, |it| branch(it, usize::from(!holds)))
    }

    /// Some inputs use every alternative evenly, some leave a few out, and some favour one.
    fn alternative(&mut self, choice: &Choice) -> usize {
        let target_branches = &mut self.lookahead.target_branches;
        if let Some(at) = target_branches
            .iter()
            .position(|target| target.choice == choice.id)
        {
            return target_branches.remove(at).branch;
        }
        let count = choice.branches.len();
        let style = mix(self.salt ^ choice.id as u64);
        let favourite = (style >> 8) as usize % count;
        let drawn = self.random.index(count);
        match style % 4 {
            _ if self.retries > 0 || style >> 60 >= self.plan.bias_rate => drawn,
            0 if mix(style ^ drawn as u64).is_multiple_of(2) => favourite,
            1 if !self.random.one_in(8) => favourite,
            _ => drawn,
        }
    }
}
