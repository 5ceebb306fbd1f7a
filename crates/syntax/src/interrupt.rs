//! Lets a caller end long work on a format.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// Work ends once any of the checks gives true.
#[derive(Clone, Default)]
pub struct Interrupt(pub Vec<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>);

impl Interrupt {
    pub fn is_raised(&self) -> bool {
        self.0.iter().any(|check| check())
    }
}

impl std::fmt::Debug for Interrupt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Interrupt({} checks)", self.0.len())
    }
}
