//! Finds the programs that give the same rare wrong outputs, however unlike their code is.
//!
//! An output is *rare* if few programs give it on that test: one that many give comes from a mistake
//! that anyone can make, and one that the starter code gives is the teacher's. Two programs must agree
//! on several different ones, and on most of those that either gives.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::report::{Work, WrongOutput};

/// One odd output, on however many tests, may be a constant or a message that both chose.
const FEWEST_OUTPUTS: usize = 3;

/// The outputs of each such pair, by its places among `works`. `members` are those of one problem.
pub(super) fn same_outputs(
    works: &[Work],
    members: &[usize],
    is_starter: impl Fn(usize) -> bool,
) -> BTreeMap<[usize; 2], Vec<WrongOutput>> {
    let key = |output: &'_ WrongOutput| {
        let words = Vec::from_iter(output.printed.split_whitespace()).join(" ");
        (output.test.clone(), words)
    };
    let mut givers: HashMap<_, Vec<usize>> = HashMap::new();
    for &work in members {
        for output in &works[work].wrong_outputs {
            givers.entry(key(output)).or_default().push(work);
        }
    }
    let most = (members.len() / 4).clamp(2, 4);
    givers.retain(|_, givers| givers.len() <= most && !givers.iter().any(|&it| is_starter(it)));
    let mut pairs: BTreeMap<[usize; 2], Vec<WrongOutput>> = BTreeMap::new();
    for &work in members {
        for output in &works[work].wrong_outputs {
            let givers = givers.get(&key(output));
            for &other in givers.into_iter().flatten().filter(|&&it| it > work) {
                pairs.entry([work, other]).or_default().push(output.clone());
            }
        }
    }
    pairs.retain(|pair, outputs| {
        let different: HashSet<_> = outputs.iter().map(|it| &it.unexplained).collect();
        let is_most = |&work: &usize| 2 * outputs.len() > works[work].wrong_outputs.len();
        different.len() >= FEWEST_OUTPUTS && pair.iter().all(is_most)
    });
    pairs
}
