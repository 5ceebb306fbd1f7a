//! Inference from inputs alone.

mod flawed;
mod promises;
mod properties;
mod shapes;

use judge_generator::{Extent, Format};
use judge_infer::{InferError, Inference, Input};

/// Inputs are named by their positions, from 0.
fn try_infer(texts: &[impl AsRef<[u8]>]) -> Result<Inference, InferError> {
    let names: Vec<_> = (0..texts.len()).map(|at| at.to_string()).collect();
    let inputs = names.iter().zip(texts).map(|(name, text)| Input {
        name,
        bytes: text.as_ref(),
    });
    judge_infer::infer(&inputs.collect::<Vec<_>>(), None)
}

/// Infers, and checks what every result promises.
#[track_caller]
fn infer(texts: &[impl AsRef<[u8]>]) -> Inference {
    let inference = try_infer(texts).unwrap();
    check(&inference, texts);
    inference
}

#[track_caller]
fn check(inference: &Inference, texts: &[impl AsRef<[u8]>]) {
    let format = Format::parse(&inference.format).unwrap();
    for (at, text) in texts.iter().enumerate() {
        let is_left_out = inference
            .left_out
            .iter()
            .any(|it| it.name == at.to_string());
        assert!(
            is_left_out || format.read(text.as_ref()).is_ok(),
            "input {at} of\n{}",
            inference.format
        );
    }
    draw(&format, 7, 10);
}

/// The format on one line, without its comments.
fn plain(inference: &Inference) -> String {
    let lines = inference
        .format
        .lines()
        .map(|line| line.split("  # ").next().unwrap().trim());
    lines
        .collect::<Vec<_>>()
        .join("; ")
        .replace("{;", "{")
        .replace("; }", " }")
}

/// Up to so many inputs, from tiny to a few hundred values.
#[track_caller]
fn draw(format: &Format, seed: u64, count: u64) -> Vec<Vec<u8>> {
    let cap = Extent {
        size: 600,
        ..Extent::MAX
    };
    let cases = (0..count).filter_map(|at| format.case(seed, at * 240 / count, cap).unwrap());
    cases.map(|input| format.write(&input)).collect()
}
