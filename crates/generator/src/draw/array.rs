//! Arrays and grids of numbers.

use std::collections::HashSet;

use super::distribution::Distribution;
use super::field::{element_count, rows_of};
use super::{Biases, DrawState, Drawn};
use crate::domain::Domain;
use crate::input::Value;
use crate::lookahead::Conflict;
use crate::prime::move_to_primes;
use crate::syntax::{Distinct, Field, Item, NameId, Notation, Order};

/// Up to this many distinct values are drawn one by one, each checked against the others.
const FEW: usize = 24;
/// Beyond this many elements, a costly distribution fills a pool and the rest are drawn from that.
const POOL: usize = 4096;

impl<'f> DrawState<'f, '_> {
    /// All the field's numbers, with its rows end to end.
    pub(super) fn numbers(&mut self, field: &'f Field, lengths: &[usize]) -> Drawn<'f, Value> {
        let (name, count) = (field.name, element_count(lengths));
        if count == 0 {
            return Ok(Value::Numbers(Vec::new()));
        }
        let declared = &self.syntax.names[name];
        let is_costly = declared.is_size || self.facts.names[name].feeds_total;
        // The lookahead counts this field itself, so it must be asked before the field is counted.
        let domain = if field.positional {
            None
        } else {
            Some(self.domain(field)?)
        };
        let within_budget = domain
            .as_ref()
            .filter(|_| is_costly)
            .map(|it| self.within_budget(name, it));
        self.spend(count, count, &declared.origin)?;
        // Rounds that differ in kind show what one leaves behind for the next.
        let distribution = if self.random.one_in(2) {
            self.distribution(name)
        } else {
            self.new_distribution()
        };
        let Some(domain) = domain else {
            return self
                .positional(field, distribution, lengths)
                .map(Value::Numbers);
        };
        let needed = match field.distinct {
            Distinct::No => 1,
            Distinct::All => count,
            Distinct::Rows => lengths.iter().copied().max().unwrap_or(0),
        };
        if domain.len() < needed as u128 {
            return Err(Conflict::Field(name).into());
        }
        let within_budget = within_budget.filter(|it| it.len() >= needed as u128);
        let window = self.window(name, within_budget.as_ref().unwrap_or(&domain), needed);
        let mut numbers = match field.distinct {
            Distinct::No => self.free(name, distribution, &window, count),
            Distinct::All => self.distinct(name, distribution, &window, count),
            Distinct::Rows => lengths
                .iter()
                .flat_map(|&it| self.distinct(name, distribution, &window, it))
                .collect(),
        };
        match (&field.item, field.distinct) {
            (Item::Number(number), Distinct::Rows) if number.is_prime => {
                rows_of(&mut numbers, lengths).for_each(|row| move_to_primes(row, &domain, true))
            }
            (Item::Number(number), distinct) if number.is_prime => {
                move_to_primes(&mut numbers, &domain, distinct == Distinct::All)
            }
            (_, Distinct::No) if matches!(declared.notation, Notation::Mixed(..)) => numbers
                .iter_mut()
                .for_each(|it| *it = self.or_word(name, &domain, *it)),
            _ => {}
        }
        if let Some(pin) = self.take_pin(name) {
            let value = domain.at(pin);
            if field.distinct == Distinct::No || !numbers.contains(&value) {
                numbers[self.random.index(count)] = value;
            }
        }
        let is_arranged = field.order == Order::Any && self.applies(Biases::ORDER);
        let may_repeat = field.distinct == Distinct::No && self.plan.pins.is_empty();
        if is_arranged && field.distinct != Distinct::Rows && self.random.one_in(2) {
            self.arrange(&mut numbers, may_repeat);
        } else {
            for row in rows_of(&mut numbers, lengths) {
                match field.order {
                    Order::Any if is_arranged => self.arrange(row, may_repeat),
                    order => order.sort(row),
                }
            }
        }
        let kept = self.random_position(count);
        self.remember(numbers[kept]);
        Ok(Value::Numbers(numbers))
    }

    /// Any position, with the first and the last favoured.
    pub(super) fn random_position(&mut self, count: usize) -> usize {
        let anywhere = self.random.index(count);
        self.random.pick(&[0, count - 1, anywhere, anywhere])
    }

    fn free(
        &mut self,
        name: NameId,
        distribution: Distribution,
        window: &Domain,
        count: usize,
    ) -> Vec<i128> {
        let mut numbers = Vec::with_capacity(count);
        let own = match distribution {
            Distribution::Uniform => 0,
            Distribution::Walk(_) | Distribution::Scaled => count,
            _ => count.min(POOL),
        };
        numbers.extend((0..own).map(|_| self.number(name, distribution, window)));
        let most = window.rank(window.high);
        for _ in own..count {
            numbers.push(match distribution {
                Distribution::Uniform => window.nth(self.random.up_to(most)),
                Distribution::Special(odds) | Distribution::Related(odds)
                    if !self.random.one_in(odds.into()) =>
                {
                    window.nth(self.random.up_to(most))
                }
                _ => numbers[self.random.index(own)],
            });
        }
        if distribution != Distribution::Uniform && !self.is_extreme() && self.random.one_in(4) {
            // One odd value among its like.
            let outlier = self.special(window);
            numbers[self.random_position(count)] = outlier;
        }
        numbers
    }

    /// Different members of a window that has enough of them, in any order.
    fn distinct(
        &mut self,
        name: NameId,
        distribution: Distribution,
        window: &Domain,
        count: usize,
    ) -> Vec<i128> {
        let (most, wanted) = (window.rank(window.high), count as u128);
        let run =
            |first: u128, length: u128| (0..length).map(|rank| window.nth(first + rank)).collect();
        let slack = most - wanted.saturating_sub(1);
        let mut numbers: Vec<i128> = match distribution {
            Distribution::Low | Distribution::NearLow => run(0, wanted),
            Distribution::High | Distribution::NearHigh => run(slack, wanted),
            Distribution::Few(_) | Distribution::Walk(_) => run(self.random.up_to(slack), wanted),
            _ if most < 3 * wanted => run(0, most + 1),
            _ if count <= FEW => {
                let mut numbers = Vec::with_capacity(count);
                let mut current = distribution;
                while numbers.len() < count {
                    let number = self.number(name, current, window);
                    let is_new = !numbers.contains(&number);
                    current = if is_new {
                        distribution
                    } else {
                        Distribution::Uniform
                    };
                    numbers.extend(is_new.then_some(number));
                }
                return numbers;
            }
            _ => {
                let mut ranks = self.random.ascending(count, most);
                if distribution != Distribution::Uniform {
                    (ranks[0], ranks[count - 1]) = (0, most);
                }
                ranks.into_iter().map(|rank| window.nth(rank)).collect()
            }
        };
        self.random.shuffle_front(&mut numbers, count);
        numbers.truncate(count);
        numbers
    }

    /// Puts a sequence in an order that programs find special; `may_repeat` lets it copy elements.
    pub(super) fn arrange<T: Ord + Clone>(&mut self, items: &mut [T], may_repeat: bool) {
        let count = items.len();
        if count < 2 {
            return;
        }
        let pattern = self.random.below(if may_repeat { 11 } else { 9 });
        if pattern < 9 {
            items.sort_unstable();
        }
        match pattern {
            0 | 1 => {}
            2 | 3 => items.reverse(),
            4 | 5 => {
                for _ in 0..=self.random.below(3) {
                    let from = self.random_position(count);
                    let far = self.random.index(count);
                    items.swap(from, self.random.pick(&[far, from.saturating_sub(1)]));
                }
                if self.random.one_in(3) {
                    items.reverse();
                }
            }
            6 => items.rotate_left(self.random_position(count)),
            7 => items[count / 2..].reverse(),
            8 => (1..count / 2)
                .step_by(2)
                .for_each(|at| items.swap(at, (count - at) & !1)),
            9 => (0..count / 2).for_each(|at| items[count - 1 - at] = items[at].clone()),
            _ => {
                let period = 1 + self.random.scaled(count as u128 / 2) as usize;
                (period..count).for_each(|at| items[at] = items[at - period].clone());
            }
        }
    }

    /// Numbers whose ranges move with their positions.
    fn positional(
        &mut self,
        field: &'f Field,
        distribution: Distribution,
        lengths: &[usize],
    ) -> Drawn<'f, Vec<i128>> {
        let name = field.name;
        let mut numbers = Vec::with_capacity(element_count(lengths));
        let mut seen = HashSet::new();
        let pin = self
            .take_pin(name)
            .map(|pin| (pin, self.random.index(element_count(lengths))));
        for (row, &length) in lengths.iter().enumerate() {
            let start = numbers.len();
            if field.distinct == Distinct::Rows {
                seen.clear();
            }
            for position in 0..length {
                let domain = self.domain_at(field, row, position)?;
                let window = self.window(name, &domain, 1);
                let mut number = match pin {
                    Some((pin, at)) if at == numbers.len() => domain.at(pin),
                    _ => {
                        let number = self.number(name, distribution, &window);
                        self.or_word(name, &domain, number)
                    }
                };
                if field.distinct != Distinct::No && field.order == Order::Any {
                    number = self
                        .unseen(&domain, number, &seen)
                        .ok_or(Conflict::Field(name))?;
                    seen.insert(number);
                }
                numbers.push(number);
            }
            if field.order != Order::Any {
                self.order_within_ranges(field, row, &mut numbers[start..])?;
            }
        }
        if field.order != Order::Any
            && field.distinct == Distinct::All
            && !numbers.iter().all(|&it| seen.insert(it))
        {
            return Err(Conflict::Field(name).into());
        }
        Ok(numbers)
    }

    fn unseen(&mut self, domain: &Domain, wanted: i128, seen: &HashSet<i128>) -> Option<i128> {
        let most = domain.rank(domain.high);
        let drawn = [wanted, self.uniform(domain), self.uniform(domain)];
        let from_the_ends =
            (0..=most.min(64)).flat_map(|rank| [domain.nth(most - rank), domain.nth(rank)]);
        drawn
            .into_iter()
            .chain(from_the_ends)
            .find(|number| !seen.contains(number))
    }

    /// Sorts a row, then moves each number just enough to fit its range and its neighbours.
    fn order_within_ranges(
        &mut self,
        field: &'f Field,
        row: usize,
        numbers: &mut [i128],
    ) -> Drawn<'f, ()> {
        let gap = i128::from(field.distinct != Distinct::No);
        let count = numbers.len();
        let position = |rank: usize| {
            if field.order == Order::Ascending {
                rank
            } else {
                count - 1 - rank
            }
        };
        field.order.sort(numbers);
        let mut max_budget = i128::MAX;
        for at in (0..count).rev().map(position) {
            let domain = self.domain_at(field, row, at)?;
            numbers[at] = numbers[at].min(domain.high).min(max_budget);
            max_budget = numbers[at].saturating_sub(gap);
        }
        let mut floor = Some(i128::MIN);
        for at in (0..count).map(position) {
            let domain = self.domain_at(field, row, at)?;
            let left = floor
                .map(|floor| domain.within(floor, i128::MAX))
                .filter(|it| !it.is_empty());
            numbers[at] = left
                .ok_or(Conflict::Field(field.name))?
                .nearest(numbers[at]);
            floor = numbers[at].checked_add(gap);
        }
        Ok(())
    }
}
