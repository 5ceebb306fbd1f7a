//! The branches and comparisons of one run.

/// What one run did. Each site occurs at most once, and has the same number in every run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The blocks of code that ran.
    pub branches: Vec<Branch>,
    /// The comparisons that were made. They are numbered apart from the branches.
    pub comparisons: Vec<Comparison>,
}

/// A block of code that ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    /// Which one.
    pub site: u32,
    /// How often.
    pub count: u32,
}

impl Branch {
    /// The count, coarsely: 1, 2 and 3 each have a bucket, and then each power of two has one.
    pub fn bucket(&self) -> u8 {
        match self.count {
            0..=3 => self.count.saturating_sub(1) as u8,
            count => (count.ilog2() + 1).min(31) as u8,
        }
    }
}

/// What one comparison saw over a whole run. Each `case` of a `switch` is a comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// Which one.
    pub site: u32,
    /// How the left operand stood to the right: [`Self::LESS`] and the other two, as bits.
    pub orders: u8,
    /// How often they were equal.
    pub equal_count: u32,
    /// The last pair, if they are integers.
    pub last: Option<[i64; 2]>,
    /// The operands that are worth knowing.
    pub operands: Operands,
}

/// `nearest` is the closest unequal pair, or an equal one if there was no other. `least` and
/// `greatest` leave out an integer that is a constant.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are described above")]
pub enum Operands {
    /// C's unsigned integers are read as signed, and Python's are cut to this range.
    Integers {
        nearest: [i64; 2],
        least: i64,
        greatest: i64,
    },
    /// They are finite.
    Floats {
        nearest: [f64; 2],
        least: f64,
        greatest: f64,
    },
    /// Only their first 32 bytes count. The nearest have the longest common prefix.
    Texts { nearest: [Vec<u8>; 2] },
}

impl Comparison {
    /// The left operand was the smaller.
    pub const LESS: u8 = 1;
    /// They were equal.
    pub const EQUAL: u8 = 2;
    /// The left operand was the larger.
    pub const GREATER: u8 = 4;

    /// How near the operands came to being equal. For texts it is the bytes after the common prefix.
    pub fn distance(&self) -> f64 {
        match &self.operands {
            _ if self.orders & Self::EQUAL != 0 => 0.0,
            Operands::Integers { nearest, .. } => nearest[0].abs_diff(nearest[1]) as f64,
            Operands::Floats { nearest, .. } => (nearest[0] - nearest[1]).abs(),
            Operands::Texts { nearest: [a, b] } => {
                let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
                (a.len().max(b.len()) - common) as f64
            }
        }
    }
}
