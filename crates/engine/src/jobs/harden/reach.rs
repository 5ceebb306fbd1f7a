//! How large an input the reference can answer. It may be a brute force, and each input that is too
//! much for it costs twice the time limit.

use judge_generator::Extent;

pub(super) struct Reach {
    /// The largest input that is still worth drawing.
    pub(super) cap: Extent,
    /// The greatest size and the greatest magnitude that have had an answer.
    answered: Extent,
}

impl Default for Reach {
    fn default() -> Self {
        Self {
            cap: Extent::MAX,
            answered: Extent::default(),
        }
    }
}

impl Reach {
    pub(super) fn allows(&self, extent: Extent) -> bool {
        extent.size <= self.cap.size && extent.magnitude <= self.cap.magnitude
    }

    pub(super) fn answered(&mut self, extent: Extent) {
        self.answered.size = self.answered.size.max(extent.size);
        self.answered.magnitude = self.answered.magnitude.max(extent.magnitude);
    }

    /// Lowers a cap that a slow input came near, since one such input takes the time of thousands.
    pub(super) fn laboured(&mut self, extent: Extent) {
        if self.cap.magnitude < u128::MAX && extent.magnitude > self.cap.magnitude / 16 {
            self.cap.magnitude = (extent.magnitude / 4).max(1);
        }
        if extent.size > (self.cap.size / 2).max(1) {
            self.cap.size = extent.size * 3 / 4;
        }
    }

    /// Lowers the cap on whichever measure lies further beyond what has been answered.
    pub(super) fn outgrown(&mut self, extent: Extent) {
        let excess = |value: f64, known: f64| (value + 2.0).ln() / (known + 2.0).ln();
        let size = excess(extent.size as f64, self.answered.size as f64);
        let magnitude = excess(extent.magnitude as f64, self.answered.magnitude as f64);
        if size < magnitude {
            let midway = extent.magnitude.isqrt() * self.answered.magnitude.max(1).isqrt();
            self.cap.magnitude = midway.min(extent.magnitude / 4).max(1);
        } else if extent.size > 1 {
            self.cap.size = extent.size * 3 / 4;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_measure_that_is_new_takes_the_blame() {
        let extent = |size, magnitude| Extent { size, magnitude };
        let after = |answered, outgrown| {
            let mut reach = Reach::default();
            reach.answered(answered);
            reach.outgrown(outgrown);
            reach.cap
        };
        assert_eq!(
            after(extent(2, 1 << 10), extent(2, 1 << 30)),
            extent(u64::MAX, 1 << 20)
        );
        assert_eq!(
            after(extent(20, 1 << 30), extent(40, 1 << 30)),
            extent(30, u128::MAX)
        );
    }
}
