//! Reference solvers and checkers for the problems bundled with judge.
