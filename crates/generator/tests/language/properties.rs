//! What holds for any format, and for any bytes offered as a format or an input.

use judge_generator::{Coverage, Extent, Format, Sampler};

use crate::random_format::{Dice, random_format};
use crate::support::{check_round_trip, formats, parse};

#[test]
fn whatever_is_generated_validates_and_reads_back_the_same() {
    let mut barren = Vec::new();
    for seed in 0..formats() {
        let text = random_format(seed);
        let format = parse(&text);
        if let Err(error) = format.largest(seed, seed) {
            barren.push(format!("{text}\n{error}"));
            continue;
        }
        let cases = (0..24).map(|step| {
            format
                .case(seed, step * 17, Extent::MAX)
                .map(Option::unwrap)
        });
        let others = (0..3).flat_map(|index| {
            [
                format.largest(seed, index),
                Sampler::V1.sample(&format, index),
            ]
        });
        for input in cases.chain(others) {
            check_round_trip(
                &format,
                &input.unwrap_or_else(|error| panic!("{text}\n{error}")),
            );
        }
    }
    // Some of the random formats contradict themselves.
    assert!(
        barren.len() as u64 <= formats() / 20,
        "{}",
        barren.join("\n\n")
    );
}

#[test]
fn a_group_is_valid_and_has_no_duplicates() {
    for seed in 0..formats() / 8 {
        let format = parse(&random_format(seed));
        let mut group = Sampler::V1.group(&format, seed, 6);
        let mut texts = Vec::new();
        while let Some(Ok(text)) = group.next_input(&mut |_| true) {
            assert_eq!(format.validate(&text), Ok(()), "{format:?}");
            assert!(!texts.contains(&text), "{format:?}");
            texts.push(text);
        }
        assert!(
            !texts.is_empty() || format.largest(0, 0).is_err(),
            "{format:?}"
        );
    }
}

fn mangle(bytes: &mut Vec<u8>, pieces: &[&str], dice: &mut Dice) {
    for _ in 0..=dice.below(3) {
        let start = dice.below(bytes.len() + 1);
        let end = bytes.len().min(start + dice.pick(&[0, 0, 1, 1, 3, 12]));
        let piece = match dice.below(4) {
            0 => Vec::new(),
            1 => bytes[dice.below(start + 1)..start].to_vec(),
            _ => dice.pick(pieces).into(),
        };
        bytes.splice(start..end, piece);
    }
}

const HUGE: &str = "170141183460469231731687303715884105727";

#[test]
fn a_mangled_format_is_refused_or_works() {
    let pieces = [
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "..",
        ",",
        ";",
        ":",
        "\"",
        "\\",
        "-",
        "^",
        "/0",
        "*",
        "%",
        "|",
        "0",
        "9",
        "e9",
        ".5",
        "é",
        "#",
        "\n",
        " not ",
        " lines ",
        " distinct ",
        " with ",
        "total(",
        "~",
        "!",
        " joined \"\" ",
        "hidden ",
        " prime ",
        "+= 1",
        "<<",
        "&",
        HUGE,
    ];
    let cap = Extent {
        size: 2000,
        ..Extent::MAX
    };
    for seed in 0..formats() * 5 {
        let mut bytes = random_format(seed).into_bytes();
        mangle(&mut bytes, &pieces, &mut Dice::new(!seed));
        let text = String::from_utf8_lossy(&bytes);
        match Format::parse(&text) {
            Err(error) => assert!(text.get(error.span()).is_some(), "{text}"),
            Ok(format) => {
                if let Ok(Some(input)) = format.case(seed, seed % 200, cap) {
                    check_round_trip(&format, &input);
                    Coverage::new(&format).add(&input);
                }
            }
        }
    }
}

#[test]
fn a_mangled_input_is_refused_or_read_as_a_valid_one() {
    let pieces = [
        " ",
        "\n",
        "\r\n",
        "\t",
        "-",
        "0",
        "1",
        "7",
        ".",
        "a",
        ",",
        "+",
        ":",
        "x",
        "(",
        "\0",
        "é",
        "1000000000000000000",
        HUGE,
    ];
    for seed in 0..formats() {
        let (format, mut dice) = (parse(&random_format(seed)), Dice::new(!seed));
        let Ok(original) = Sampler::V1.sample(&format, seed) else {
            continue;
        };
        for _ in 0..30 {
            let mut bytes = format.write(&original);
            mangle(&mut bytes, &pieces, &mut dice);
            match format.read(&bytes) {
                Ok(input) => check_round_trip(&format, &input),
                Err(error) => {
                    assert!(format.validate(&bytes).is_err());
                    assert!(
                        error.line() <= 1 + bytes.iter().filter(|&&byte| byte == b'\n').count()
                    );
                }
            }
        }
    }
}

#[test]
fn an_input_of_another_format_does_no_harm() {
    for seed in 0..formats() {
        let (format, other) = (parse(&random_format(seed)), parse(&random_format(seed + 1)));
        if let Ok(input) = other.largest(seed, 0) {
            let mut coverage = Coverage::new(&format);
            coverage.add(&input);
            coverage.merge(&Coverage::new(&other));
            assert_eq!(coverage.goals().len(), Coverage::new(&format).goals().len());
            assert!(format.write(&input).is_ascii());
        }
    }
}
