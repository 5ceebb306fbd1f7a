//! The reference: a breadth-first search from both ends.
//!
//! While the ball of radius i around A and the ball of radius j around B are disjoint, every route
//! has more than i + j commands. So the first value that joins one ball and already lies in the
//! other is on a shortest route, and it is on that other ball's frontier. A query visits a few hundred
//! values instead of thousands, and its inner loop has no branch that is hard to predict.

use super::command::{Command, VALUES};
use super::{Input, Query};

/// The most commands that any query needs.
const DIAMETER: usize = 14;
/// A value fits in this many bits.
const VALUE_BITS: u32 = 14;
/// An even value has two halves, so up to five values lead to one.
const MOST_NEIGHBOURS: usize = 5;

/// A line with a shortest command string for each query.
///
/// A query visits about √10,000 values from each end, and never more than 10,000. Memory is
/// allocated for the whole input, not for each query.
pub fn solve(input: &Input) -> String {
    let mut output = String::with_capacity(input.queries.len() * (DIAMETER + 1));
    let mut search = Search::new();
    for &query in &input.queries {
        output.extend(search.shortest(query).commands().map(Command::letter));
        output.push('\n');
    }
    output
}

/// A command string, two bits a command, the first command lowest.
#[derive(Clone, Copy)]
pub(super) struct Route {
    bits: u64,
    length: usize,
}

impl Route {
    pub(super) fn length(self) -> usize {
        self.length
    }

    fn commands(self) -> impl Iterator<Item = Command> {
        (0..self.length).map(move |index| Command::ALL[(self.bits >> (2 * index)) as usize % 4])
    }
}

/// A value, and above it the commands that join it to its end of the query, in [`Route`]'s order.
#[derive(Clone, Copy, Default)]
struct Visit(u64);

impl Visit {
    fn new(value: u32, commands: u64) -> Self {
        Self(commands << VALUE_BITS | u64::from(value))
    }

    fn value(self) -> u32 {
        self.0 as u32 % (1 << VALUE_BITS)
    }

    fn commands(self) -> u64 {
        self.0 >> VALUE_BITS
    }
}

/// For each value, the stamp of the last ball that held it. Stale stamps need no clearing.
type Stamps = [u8; 1 << VALUE_BITS];

/// The values within `radius` commands of one end of the query.
#[derive(Default)]
struct Ball {
    /// The first `frontier_size` entries are the values at exactly `radius`; the rest is spare room.
    frontier: Vec<Visit>,
    frontier_size: usize,
    next_frontier: Vec<Visit>,
    radius: usize,
    stamp: u8,
}

impl Ball {
    fn restart(&mut self, centre: u32, stamp: u8, stamps: &mut Stamps) {
        make_room(&mut self.frontier, 1);
        self.frontier[0] = Visit::new(centre, 0);
        (self.frontier_size, self.radius, self.stamp) = (1, 0, stamp);
        stamps[centre as usize] = stamp;
    }

    /// Widens the ball by one command. On touching `other` it stops, and gives the commands of the
    /// shared value in this ball and in that one.
    #[inline(always)]
    fn grow<const N: usize>(
        &mut self,
        other: &Self,
        stamps: &mut Stamps,
        neighbours: impl Fn(Visit) -> [Visit; N],
    ) -> Option<(u64, u64)> {
        self.radius += 1;
        make_room(
            &mut self.next_frontier,
            self.frontier_size * MOST_NEIGHBOURS,
        );
        let (next_frontier, own, foreign) = (&mut self.next_frontier[..], self.stamp, other.stamp);
        let mut size = 0;
        for &visit in &self.frontier[..self.frontier_size] {
            for neighbour in neighbours(visit) {
                let seen_by = std::mem::replace(&mut stamps[neighbour.value() as usize], own);
                if seen_by == foreign {
                    return Some((neighbour.commands(), other.commands_to(neighbour.value())));
                }
                // Writing always and advancing sometimes is cheaper than a mispredicted branch.
                next_frontier[size] = neighbour;
                size += usize::from(seen_by != own);
            }
        }
        std::mem::swap(&mut self.frontier, &mut self.next_frontier);
        self.frontier_size = size;
        None
    }

    fn commands_to(&self, value: u32) -> u64 {
        let found = self.frontier[..self.frontier_size]
            .iter()
            .find(|visit| visit.value() == value);
        found
            .expect("two balls first touch on their rims")
            .commands()
    }
}

fn make_room(visits: &mut Vec<Visit>, size: usize) {
    /// Enough for most queries, so that a lone query does not reallocate at every radius.
    const LEAST: usize = 256;
    if visits.len() < size {
        visits.resize(size.max(LEAST), Visit::default());
    }
}

/// The memory of the search, reused from one query to the next.
pub(super) struct Search {
    stamps: Stamps,
    forward: Ball,
    backward: Ball,
}

impl Search {
    pub(super) fn new() -> Self {
        Self {
            stamps: [0; _],
            forward: Ball::default(),
            backward: Ball::default(),
        }
    }

    pub(super) fn shortest(&mut self, query: Query) -> Route {
        let Self {
            stamps,
            forward,
            backward,
        } = self;
        if backward.stamp > u8::MAX - 2 {
            stamps.fill(0);
            backward.stamp = 0;
        }
        forward.restart(query.from, backward.stamp + 1, stamps);
        backward.restart(query.to, backward.stamp + 2, stamps);
        // `S` alone leads everywhere, so the balls do meet.
        let (head, tail) = loop {
            let meeting = if forward.frontier_size <= backward.frontier_size {
                let radius = forward.radius;
                forward.grow(backward, stamps, |visit| successors(visit, radius))
            } else {
                backward
                    .grow(forward, stamps, predecessors)
                    .map(|(tail, head)| (head, tail))
            };
            if let Some(halves) = meeting {
                break halves;
            }
        };
        Route {
            bits: head | tail << (2 * forward.radius),
            length: forward.radius + backward.radius,
        }
    }
}

#[inline(always)]
fn successors(visit: Visit, radius: usize) -> [Visit; 4] {
    let after = |command: Command| {
        let commands = visit.commands() | (command as u64) << (2 * radius);
        Visit::new(command.apply(visit.value()), commands)
    };
    [
        after(Command::Double),
        after(Command::Subtract),
        after(Command::Left),
        after(Command::Right),
    ]
}

#[inline(always)]
fn predecessors(visit: Visit) -> [Visit; MOST_NEIGHBOURS] {
    let value = visit.value();
    let before =
        |value, command: Command| Visit::new(value, visit.commands() << 2 | command as u64);
    // Nothing doubles to an odd value. It stands in for its own halves, and is skipped as seen.
    let half = |half| std::hint::select_unpredictable(value.is_multiple_of(2), half, value);
    [
        before(half(value / 2), Command::Double),
        before(half(value / 2 + VALUES / 2), Command::Double),
        before(
            if value + 1 == VALUES { 0 } else { value + 1 },
            Command::Subtract,
        ),
        before(Command::Right.apply(value), Command::Left),
        before(Command::Left.apply(value), Command::Right),
    ]
}

#[cfg(test)]
mod tests {
    use super::super::solve_plain;
    use super::*;

    fn assert_route(search: &mut Search, query: Query, length: usize) {
        let route = search.shortest(query);
        let end = route
            .commands()
            .fold(query.from, |value, command| command.apply(value));
        assert_eq!((end, route.length()), (query.to, length), "{query:?}");
    }

    #[test]
    fn agrees_with_the_plain_version() {
        let edges = [0, 1, 2, 10, 999, 1000, 1111, 4999, 5000, 5001, 9998, 9999];
        let corners = edges
            .into_iter()
            .flat_map(|from| edges.map(|to| Query { from, to }));
        let scattered = (0..3000).map(|step| Query {
            from: step * 7919 % VALUES,
            to: step * step % 9973,
        });
        let queries = corners
            .chain(scattered)
            .filter(|query| query.from != query.to);
        let input = Input {
            queries: queries.collect(),
        };
        let mut search = Search::new();
        for (&query, line) in input.queries.iter().zip(solve_plain(&input).lines()) {
            assert_route(&mut search, query, line.len());
        }
    }

    /// The pairs that `commands` commands cannot join, searching 64 targets at a time.
    fn pairs_further_than(commands: usize) -> Vec<Query> {
        let edges: Vec<_> = (0..VALUES)
            .map(|value| Command::ALL.map(|command| command.apply(value) as usize))
            .collect();
        let mut pairs = Vec::new();
        for first in (0..VALUES).step_by(64) {
            let targets = first..VALUES.min(first + 64);
            let mut reaches = vec![0u64; edges.len()];
            targets
                .clone()
                .for_each(|to| reaches[to as usize] = 1 << (to - first));
            let all = reaches.iter().sum::<u64>();
            for _ in 0..commands {
                let widen = |(own, next): (&u64, &[usize; 4])| {
                    next.iter().fold(*own, |set, &value| set | reaches[value])
                };
                reaches = reaches.iter().zip(&edges).map(widen).collect();
            }
            for (from, set) in (0..).zip(reaches).filter(|&(_, set)| set != all) {
                let missed = targets.clone().filter(|to| set >> (to - first) & 1 == 0);
                pairs.extend(missed.map(|to| Query { from, to }));
            }
        }
        pairs
    }

    #[test]
    fn solves_the_97_deepest_pairs() {
        let deepest = pairs_further_than(DIAMETER - 1);
        assert_eq!(deepest.len(), 97);
        let mut search = Search::new();
        for query in deepest {
            assert_route(&mut search, query, DIAMETER);
        }
    }
}
