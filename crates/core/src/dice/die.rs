//! A die, and the four ways to roll it.

/// Where a move leads. North is the row above.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    East,
    West,
    North,
    South,
}

impl Direction {
    /// In the order of the input's codes, 1 to 4.
    pub(super) const ALL: [Self; 4] = [Self::East, Self::West, Self::North, Self::South];

    /// The change of row and of column.
    pub(super) fn offset(self) -> (isize, isize) {
        match self {
            Self::East => (0, 1),
            Self::West => (0, -1),
            Self::North => (-1, 0),
            Self::South => (1, 0),
        }
    }
}

/// The number on each face, named for where the face looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Die {
    pub(super) top: u8,
    pub(super) bottom: u8,
    east: u8,
    west: u8,
    north: u8,
    south: u8,
}

impl Die {
    /// The die after tipping over one edge: its top then looks toward `direction`.
    pub(super) fn rolled(self, direction: Direction) -> Self {
        let Self {
            top,
            bottom,
            east,
            west,
            north,
            south,
        } = self;
        match direction {
            Direction::East => Self {
                east: top,
                bottom: east,
                west: bottom,
                top: west,
                ..self
            },
            Direction::West => Self {
                west: top,
                bottom: west,
                east: bottom,
                top: east,
                ..self
            },
            Direction::North => Self {
                north: top,
                bottom: north,
                south: bottom,
                top: south,
                ..self
            },
            Direction::South => Self {
                south: top,
                bottom: south,
                north: bottom,
                top: north,
                ..self
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Direction::{East, North, South, West};
    use super::*;

    fn any_die() -> impl Strategy<Value = Die> {
        any::<[u8; 6]>().prop_map(|[top, bottom, east, west, north, south]| Die {
            top,
            bottom,
            east,
            west,
            north,
            south,
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn opposite_rolls_cancel(die in any_die()) {
            for (there, back) in [(East, West), (West, East), (North, South), (South, North)] {
                prop_assert_eq!(die.rolled(there).rolled(back), die);
            }
        }

        #[test]
        fn four_equal_rolls_change_nothing(die in any_die()) {
            for direction in Direction::ALL {
                prop_assert_eq!([direction; 4].into_iter().fold(die, Die::rolled), die);
            }
        }
    }
}
