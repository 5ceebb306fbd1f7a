//! Adds up the weights of the fingerprints that each pair of programs has in common.

use std::collections::HashMap;

use super::fingerprint::Fingerprint;

/// Several sums that are made at once. They are whole numbers, so their order does not matter.
pub(super) type Weights = [u32; 4];

/// A fingerprint, and the place of a program that has it.
pub(super) type Held = (Fingerprint, u32);

/// All the fingerprints that just these programs have. Near copies have few such sets between them.
struct Shared {
    holders: Vec<u32>,
    weights: Weights,
}

pub(super) struct Overlaps {
    shared: Vec<Shared>,
    /// For each program, its places in `shared`.
    shared_by: Vec<Vec<u32>>,
    /// For each program, the weight of all that it has.
    pub(super) totals: Vec<Weights>,
}

impl Overlaps {
    /// `held` is in order. `weigh` is given all the holders of each fingerprint, and may leave it out.
    pub(super) fn new(
        programs: usize,
        held: &[Held],
        mut weigh: impl FnMut(Fingerprint, &[u32]) -> Option<Weights>,
    ) -> Self {
        let mut totals = vec![Weights::default(); programs];
        let mut by_holders: HashMap<Vec<u32>, Weights> = HashMap::new();
        for run in held.chunk_by(|one, next| one.0 == next.0) {
            let holders = Vec::from_iter(run.iter().map(|it| it.1));
            let Some(weights) = weigh(run[0].0, &holders) else {
                continue;
            };
            for &holder in &holders {
                add(&mut totals[holder as usize], weights);
            }
            if holders.len() > 1 {
                add(by_holders.entry(holders).or_default(), weights);
            }
        }
        let mut shared_by = vec![Vec::new(); programs];
        let mut shared = Vec::new();
        for (number, (holders, weights)) in (0..).zip(by_holders) {
            for &holder in &holders {
                shared_by[holder as usize].push(number);
            }
            shared.push(Shared { holders, weights });
        }
        Self {
            shared,
            shared_by,
            totals,
        }
    }

    /// What this program shares with each one before it.
    pub(super) fn with_earlier(&self, one: usize) -> Vec<Weights> {
        let mut sums = vec![Weights::default(); one];
        for &shared in &self.shared_by[one] {
            let shared = &self.shared[shared as usize];
            for &other in &shared.holders {
                let Some(sum) = sums.get_mut(other as usize) else {
                    break;
                };
                add(sum, shared.weights);
            }
        }
        sums
    }

    /// The share of two programs' weight at this place that `shared` is, if they have any.
    pub(super) fn share(&self, pair: [usize; 2], shared: Weights, at: usize) -> Option<f64> {
        let [ours, theirs] = pair.map(|it| f64::from(self.totals[it][at]));
        // Mostly the smaller, so that padding a copy hides little, but a scrap is not the twin of
        // every program that holds it.
        let whole = (ours.min(theirs) * (ours * theirs).sqrt()).sqrt();
        (ours + theirs > 0.0).then(|| f64::from(shared[at]) / whole.max(1.0))
    }
}

fn add(sum: &mut Weights, more: Weights) {
    *sum = [
        sum[0] + more[0],
        sum[1] + more[1],
        sum[2] + more[2],
        sum[3] + more[3],
    ];
}
