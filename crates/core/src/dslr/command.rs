//! The four commands of the register.

/// The register holds 0 up to this, exclusive.
pub(super) const VALUES: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Double,
    Subtract,
    Left,
    Right,
}

impl Command {
    /// In the order of their discriminants.
    pub(super) const ALL: [Self; 4] = [Self::Double, Self::Subtract, Self::Left, Self::Right];

    pub(super) fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|command| command.letter() == char::from(letter))
    }

    pub(super) fn letter(self) -> char {
        ['D', 'S', 'L', 'R'][self as usize]
    }

    #[inline(always)]
    pub(super) fn apply(self, value: u32) -> u32 {
        // Each wrap is a `min` with a difference that overflows unless it is needed, since a
        // remainder or a branch costs more in the search's inner loop.
        match self {
            Self::Double => (value * 2).min((value * 2).wrapping_sub(VALUES)),
            Self::Subtract => value.wrapping_sub(1).min(VALUES - 1),
            Self::Left => value % 1000 * 10 + value / 1000,
            Self::Right => value % 10 * 1000 + value / 10,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_do_what_the_statement_says() {
        for value in 0..VALUES {
            let digits = format!("{value:04}");
            let rotated = |at| {
                format!("{}{}", &digits[at..], &digits[..at])
                    .parse()
                    .unwrap()
            };
            let expected = [
                value * 2 % 10_000,
                (value + 9999) % 10_000,
                rotated(1),
                rotated(3),
            ];
            assert_eq!(Command::ALL.map(|command| command.apply(value)), expected);
        }
    }
}
