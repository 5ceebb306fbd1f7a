//! Runs every format of the cookbook.

use judge_generator::{Coverage, Extent, Format, Sampler};

use crate::support::{check_round_trip, parse, unreached};

fn page() -> String {
    std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/cookbook.md"
    ))
    .unwrap()
}

fn fenced<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

fn recipes() -> Vec<Format> {
    fenced(&page(), "format").into_iter().map(parse).collect()
}

#[test]
fn each_recipe_accepts_its_example() {
    let (page, recipes) = (page(), recipes());
    let examples = fenced(&page, "input");
    assert!(recipes.len() >= 25 && recipes.len() == examples.len());
    for (format, example) in recipes.iter().zip(examples) {
        assert_eq!(format.validate(example.as_bytes()), Ok(()), "{format:?}");
    }
}

#[test]
fn each_recipe_generates_valid_cases() {
    let cap = Extent {
        size: 3000,
        ..Extent::MAX
    };
    for format in recipes() {
        for index in 0..400 {
            let case = format
                .case(1, index, cap)
                .unwrap_or_else(|error| panic!("{format:?}: {error}"));
            case.inspect(|input| check_round_trip(&format, input));
        }
    }
}

#[test]
fn a_group_of_each_recipe_reaches_every_bound() {
    let mut missed = Vec::new();
    for format in recipes() {
        let mut coverage = Coverage::new(&format);
        let mut group = Sampler::V1.group(&format, 1, 10);
        while let Some(text) = group.next_input(&mut |_| true) {
            let text = text.unwrap_or_else(|error| panic!("{format:?}: {error}"));
            let input = format
                .read(&text)
                .unwrap_or_else(|error| panic!("{format:?}: {error}"));
            assert!(format.write(&input) == text, "{format:?}");
            coverage.add(&input);
        }
        missed.extend(
            unreached(&coverage)
                .into_iter()
                .map(|goal| format!("{goal} of {format:?}")),
        );
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}
