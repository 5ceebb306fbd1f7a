//! Which vertices the paths from one vertex reach.

use super::Edge;

/// How a path may cross an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Forward,
    Backward,
    Both,
}

/// For each of so many vertices, whether a path from `root` reaches it.
pub(crate) fn reached(edges: &[Edge], vertices: usize, root: usize, way: Way) -> Vec<bool> {
    let forward = edges.iter().copied().filter(|_| way != Way::Backward);
    let backward = edges.iter().map(|&[from, to]| [to, from]);
    let mut arcs: Vec<_> = forward
        .chain(backward.filter(|_| way != Way::Forward))
        .collect();
    arcs.sort_unstable();
    flood(vertices, root, |vertex| {
        let own = arcs[arcs.partition_point(|arc| (arc[0] as usize) < vertex)..].iter();
        own.take_while(move |arc| arc[0] as usize == vertex)
            .map(|arc| arc[1] as usize)
    })
}

/// The same, in any graph whose neighbours can be listed.
pub(crate) fn flood<N: Iterator<Item = usize>>(
    vertices: usize,
    root: usize,
    neighbours: impl Fn(usize) -> N,
) -> Vec<bool> {
    let (mut seen, mut stack) = (vec![false; vertices], vec![root]);
    while let Some(vertex) = stack.pop() {
        if seen.get(vertex) == Some(&false) {
            seen[vertex] = true;
            stack.extend(neighbours(vertex));
        }
    }
    seen
}
