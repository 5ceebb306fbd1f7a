//! Reference solvers and checkers for the problems bundled with judge.
//!
//! Each problem is a module with a typed `Input`, a `solve_plain` that is obviously right, and a
//! fast `solve` that is the reference. [`solvers`] and [`checkers`] offer them by name, from bytes
//! to bytes. Nothing here touches a file or a process, and no input makes it panic.
//!
//! ```
//! let solvers = judge_core::solvers();
//! let remote = solvers.iter().find(|solver| solver.name() == "remote").unwrap();
//! assert_eq!(remote.solve(b"5457\n3\n6 7 8\n")?, b"6\n");
//! assert_eq!(remote.solve(b"5457\n11\n").unwrap_err().line(), 2);
//! # Ok::<(), judge_core::InputError>(())
//! ```

mod checker;
pub mod dice;
pub mod dslr;
mod judgement;
pub mod remote;
mod scanner;
mod solver;

pub use checker::{Checker, checkers};
pub use judgement::{CheckError, Judgement, Rejection};
pub use scanner::InputError;
pub use solver::{Solver, solvers};
