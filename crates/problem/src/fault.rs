//! Whose fault an error is.

/// Whose fault an error is. The exit code follows from this alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An input is invalid, or a suite is unsound.
    Unsound,
    /// A mistake in the arguments or in a file that configures the run.
    User,
    /// The judge could not decide.
    Judge,
    /// The user asked to stop.
    Interrupted,
}
