//! Goes through a suite on all workers, with the result that one worker would get.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Engine, Result};

impl Engine {
    /// Maps `items`, giving each worker tools of its own. Each item is a step of the progress.
    /// The error is that of the first item that fails.
    pub(crate) fn map_in_order<I: Sync, K, T: Send>(
        &self,
        items: &[I],
        tools: impl Fn() -> Result<K> + Sync,
        work: impl Fn(&mut K, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let lanes = self.lanes(items.len(), || -> Result<_> {
            let (mut tools, mut done) = (tools()?, Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else {
                    return Ok(done);
                };
                let result = self.carry_on().and_then(|()| work(&mut tools, item));
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                done.push((index, result));
                self.advance(1);
            }
        });
        let mut done = Vec::new();
        for lane in lanes {
            done.extend(lane?);
        }
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
