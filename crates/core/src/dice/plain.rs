//! The die as a solid: each face has a direction in space, which a roll turns by a right angle.
//! It needs no table of faces, which is where solutions go wrong.

use std::collections::BTreeMap;

use super::Input;

/// Steps south, east and up.
type Vector = (isize, isize, isize);

const UP: Vector = (0, 0, 1);
const DOWN: Vector = (0, 0, -1);

/// The top face after each move that stays on the map, in O(N·M + K) time and memory.
pub fn solve_plain(input: &Input) -> Vec<u8> {
    let mut map: Vec<Vec<u8>> = input.map.chunks(input.columns).map(Vec::from).collect();
    // A face that is not listed holds 0.
    let mut faces: BTreeMap<Vector, u8> = BTreeMap::new();
    let mut cell = input.start;
    let mut tops = Vec::new();
    for &direction in &input.moves {
        if let Some(next) = input.step(cell, direction) {
            cell = next;
            let turn = |(face, number)| (tip(face, direction.offset()), number);
            faces = faces.into_iter().map(turn).collect();
            let bottom = faces.entry(DOWN).or_default();
            if map[cell.0][cell.1] == 0 {
                map[cell.0][cell.1] = *bottom;
            } else {
                *bottom = map[cell.0][cell.1];
                map[cell.0][cell.1] = 0;
            }
            tops.push(*faces.entry(UP).or_default());
        }
    }
    tops
}

/// Turns up into forward and forward into down, and leaves sideways alone.
fn tip((south, east, up): Vector, forward: (isize, isize)) -> Vector {
    let ahead = south * forward.0 + east * forward.1;
    (
        south + (up - ahead) * forward.0,
        east + (up - ahead) * forward.1,
        -ahead,
    )
}
