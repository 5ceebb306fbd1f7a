//! No text makes the reader panic, and whatever it returns accepts the inputs.
//! `JUDGE_FUZZ_STATEMENTS` raises the number of cases.

use judge_generator::Format;
use judge_infer::{Input, infer};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::markup::SAVED;

const PIECES: &str = "( ) { } [ ] $ $$$ ` ' \" \\ _ ^ | , . … - + * / ≤ < = ≠ ∈ ∑ \n \n\n ``` 0 1 2 105 10^{999} 1e-40 0.5 \
    170141183460469231731687303715884105727 n k i j a a_i a_{i+1} a_1 a_n a_{i,j} s |s| (a_i,k) min( \\frac{ \\verb \\begin{ <pre> </p> <sub> \
    Input Output Constraints line lines next each first the of and or is integers string characters length sum distinct sorted permutation \
    tree connected between at most even test cases followed by 以下 行目 からなる 줄에 개의 보다 é 𝑛 ² \u{200b}";

fn cases() -> u64 {
    std::env::var("JUDGE_FUZZ_STATEMENTS").map_or(60, |it| it.parse().unwrap())
}

fn mutated(random: &mut Pcg64) -> String {
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let text = SAVED.choose(random).unwrap().1;
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n', '$', '>']).collect();
    for _ in 0..random.random_range(1..12) {
        let at = random.random_range(0..words.len());
        match random.random_range(0..4) {
            0 => words[at] = "",
            1 => words[at] = words[random.random_range(0..words.len())],
            _ => {
                let added: Vec<_> = (0..random.random_range(1..6))
                    .flat_map(|_| {
                        [
                            *pieces.choose(random).unwrap(),
                            *["", " ", " "].choose(random).unwrap(),
                        ]
                    })
                    .collect();
                words.splice(at..at, added);
            }
        }
    }
    words.concat()
}

#[test]
fn any_text_gives_a_format_of_the_inputs_or_an_error() {
    let bytes = b"2 1\n4 4\n";
    for seed in 0..cases() {
        let text = mutated(&mut Pcg64::seed_from_u64(seed));
        let Ok(inference) = infer(
            &[Input {
                name: "test",
                bytes,
            }],
            Some(&text),
        ) else {
            continue;
        };
        let is_accepted = Format::parse(&inference.format)
            .unwrap()
            .read(bytes)
            .is_ok();
        assert!(
            is_accepted || inference.left_out.iter().any(|it| it.name == "test"),
            "{text}"
        );
    }
}

#[test]
fn long_runs_of_one_piece_end() {
    for piece in PIECES
        .split(' ')
        .step_by(if cases() > 1000 { 1 } else { 16 })
    {
        let text = format!(
            "Input\nThe first line contains {}\nOutput\nPrint.\nSample Input\n1\n",
            format!("{piece} ").repeat(cases().clamp(300, 20_000) as usize)
        );
        let inference = infer(
            &[Input {
                name: "test",
                bytes: b"1\n",
            }],
            Some(&text),
        )
        .unwrap();
        assert!(
            Format::parse(&inference.format)
                .unwrap()
                .read(b"1\n")
                .is_ok(),
            "{piece}"
        );
    }
}
