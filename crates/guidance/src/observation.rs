//! What is known of the runs on one input.

/// What the programs did with a valid input.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    /// The right answer, or its start, if there is one.
    pub answer: Option<Vec<u8>>,
    /// One for each program, always in the same order. That of a program that was not traced is empty.
    pub traces: Vec<Trace>,
}

/// The inside of one run. A *site* is a place in the program, and is listed at most once.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The site of each branch that was taken, and how often it was.
    pub branches: Vec<(u32, u32)>,
    /// The comparisons that were made.
    pub comparisons: Vec<Comparison>,
}

/// All that one site compared in a run.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Its site.
    pub site: u32,
    /// How left stood to right, as a set of [`Self::LESS`], [`Self::EQUAL`] and [`Self::GREATER`].
    pub orders: u8,
    /// The closest pair that was not equal, or an equal one if all were.
    pub nearest: Operands,
    /// The least and the greatest number that was compared, leaving out constants.
    pub extremes: Option<[f64; 2]>,
}

/// The left and the right side of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub enum Operands {
    /// Integers or characters.
    Integers([i64; 2]),
    /// Floating-point numbers.
    Floats([f64; 2]),
    /// The starts of two strings.
    Texts([Vec<u8>; 2]),
}

impl Comparison {
    /// Left was less than right.
    pub const LESS: u8 = 1;
    /// The two were equal.
    pub const EQUAL: u8 = 2;
    /// Left was greater.
    pub const GREATER: u8 = 4;
}
