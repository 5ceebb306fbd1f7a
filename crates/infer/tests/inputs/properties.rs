//! What holds for any inputs. `JUDGE_FUZZ_INPUTS` raises the number of cases.

use judge_generator::Format;

use crate::{check, draw, infer, try_infer};

const COOKBOOK: &str = include_str!("../../../../docs/cookbook.md");

fn cases() -> u64 {
    std::env::var("JUDGE_FUZZ_INPUTS").map_or(40, |count| count.parse().unwrap())
}

fn recipes() -> Vec<Format> {
    let blocks = COOKBOOK.split("```format\n").skip(1);
    blocks
        .map(|block| Format::parse(block.split("```").next().unwrap()).unwrap())
        .collect()
}

/// A seeded stream of numbers below a bound.
fn random(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    }
}

#[test]
fn the_inputs_of_every_recipe_get_a_format_whatever_their_order() {
    for seed in 0..cases() / 40 {
        let mut whole = 0;
        for recipe in recipes() {
            let mut inputs = draw(&recipe, seed, 12);
            let inference = infer(&inputs);
            whole += usize::from(inference.left_out.is_empty());
            inputs.reverse();
            assert_eq!(try_infer(&inputs).unwrap().format, inference.format);
        }
        assert!(
            10 * whole >= 9 * recipes().len(),
            "only {whole} recipes kept all their inputs"
        );
    }
}

#[test]
fn damaged_inputs_give_a_sound_format_or_an_error() {
    const PIECES: [&[u8]; 20] = [
        b" ",
        b"\n",
        b"\r\n",
        b"0",
        b"-",
        b"-1",
        b".",
        b"...",
        b":",
        b",",
        b"\"",
        b"\\",
        b"#",
        b"{0}",
        b"x",
        b"\xff",
        b"\0",
        b"\xea\xb0\x80",
        b"999999999999999999999999999999999999",
        b"0.000000000000000001",
    ];
    let recipes = recipes();
    for seed in 0..cases() {
        let mut below = random(seed);
        let mut inputs = draw(&recipes[below(recipes.len())], seed, 6);
        inputs.truncate(1 + below(6));
        for input in &mut inputs {
            for _ in 0..below(3) {
                let start = below(input.len() + 1);
                let end = input.len().min(start + below(3));
                input.splice(start..end, PIECES[below(PIECES.len())].iter().copied());
            }
        }
        if let Ok(inference) = try_infer(&inputs) {
            check(&inference, &inputs);
        }
    }
}
