//! The frozen sampler: its groups, and the vectors that hold it still.

use std::collections::HashSet;

use judge_generator::{Coverage, Format, Sampler};

use crate::random_format::random_format;
use crate::support::{DICE, DSLR, REMOTE, number_lines, parse, unreached};

fn group(format: &Format, seed: u64, count: usize) -> Vec<Vec<u8>> {
    let mut group = Sampler::V1.group(format, seed, count);
    std::iter::from_fn(|| group.next_input(&mut |_| true))
        .map(Result::unwrap)
        .collect()
}

/// FNV-1a.
fn checksum(texts: &[Vec<u8>]) -> u64 {
    let bytes = texts.iter().flatten();
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// Stored suites are regenerated from their seeds. If this fails, undo the change, or make it part
/// of a new version of the sampler: never edit the vectors.
#[test]
fn the_first_version_never_changes() {
    let vectors = include_str!("sampler_v1.txt")
        .lines()
        .map(|line| line.split_once(' ').unwrap());
    let changed = vectors.filter_map(|(expected, text)| {
        let format = parse(text);
        let mut texts = group(&format, 1, 7);
        texts.extend((0..24).map(|seed| format.write(&Sampler::V1.sample(&format, seed).unwrap())));
        let found = format!("{:016x}", checksum(&texts));
        (found != expected).then(|| format!("{found} {text}"))
    });
    let changed: Vec<_> = changed.collect();
    assert!(changed.is_empty(), "\n{}", changed.join("\n"));
}

#[test]
fn comments_and_spacing_change_no_input() {
    for seed in 0..40 {
        let text = random_format(seed);
        let spaced = format!(
            "# a note\r\n\r\n{}",
            text.replace('\n', "  # why\r\n").replace("; ", "\n\n")
        );
        let [plain, spaced] = [text, spaced].map(|text| parse(&text));
        assert_eq!(plain.fingerprint(), spaced.fingerprint());
        assert_eq!(
            Sampler::V1.sample(&plain, seed).ok(),
            Sampler::V1.sample(&spaced, seed).ok()
        );
    }
}

#[test]
fn a_group_reaches_every_bound_and_branch() {
    let branchy = "k: 1..1e6; if k % 1000 == 7 { n: 1..500; if n > 400 { a[n]: 1..9 } } else { one of { 1, s: string(1..700, \"ab\") } or { 2, m: 1..300; b[m]: 0..1 } }";
    let boxed =
        "a: 1..900, b: 1..900, c: 1..900; require a * b * c <= 900; repeat a { g[b][c]: 0..1 }";
    for text in [REMOTE, DSLR, DICE, branchy, boxed] {
        for seed in 0..4 {
            let format = parse(text);
            let (texts, mut coverage) = (group(&format, seed, 14), Coverage::new(&format));
            texts
                .iter()
                .for_each(|text| coverage.add(&format.read(text).unwrap()));
            assert_eq!(unreached(&coverage), [""; 0], "{text}, seed {seed}");
            assert_eq!(texts.iter().collect::<HashSet<_>>().len(), 14);
        }
    }
}

#[test]
fn a_group_reaches_the_pairs_of_its_bounds() {
    let texts = group(&parse("a: 1..1e9, b: 1..1e9, c: -5..5e5"), 1, 16);
    let rows: Vec<_> = texts
        .iter()
        .map(|text| number_lines(text).remove(0))
        .collect();
    let ends = [
        (0, 1),
        (0, 1_000_000_000),
        (1, 1),
        (1, 1_000_000_000),
        (2, -5),
        (2, 500_000),
    ];
    for (one, other) in ends
        .iter()
        .flat_map(|one| ends.iter().map(move |other| (one, other)))
    {
        let both = |row: &Vec<i128>| row[one.0] == one.1 && row[other.0] == other.1;
        assert!(
            one.0 == other.0 || rows.iter().any(both),
            "{one:?} {other:?}"
        );
    }
}

#[test]
fn a_group_goes_from_tiny_to_maximal_with_few_large_inputs() {
    let rounds: Vec<_> = group(&parse(DSLR), 1, 36)
        .iter()
        .map(|text| number_lines(text)[0][0])
        .collect();
    assert_eq!((rounds[0], rounds[35]), (1, 10_000));
    assert!(rounds.iter().sum::<i128>() < 45_000, "{rounds:?}");
}

#[test]
fn a_group_holds_the_input_that_overflows() {
    let texts = group(&parse("n: 1..3000; a[n]: -1e9..1e9"), 1, 10);
    assert!(
        texts
            .iter()
            .any(|text| number_lines(text)[1] == [1_000_000_000; 3000])
    );
}

#[test]
fn a_group_ends_when_the_format_has_no_more_inputs() {
    assert_eq!(group(&parse("n: 1..3; a[n]: 0..1"), 1, 100).len(), 14);
}

#[test]
fn refused_draws_are_redrawn_a_bounded_number_of_times() {
    let format = parse("n: 1..1000; a[n]: 1..99");
    let is_short = |text: &[u8]| text.len() < 60;
    let mut picky = Sampler::V1.group(&format, 1, 8);
    let texts: Vec<_> =
        std::iter::from_fn(|| picky.next_input(&mut |text| is_short(text))).collect();
    assert!(texts.len() == 8 && texts.iter().all(|text| is_short(text.as_ref().unwrap())));

    let mut hopeless = Sampler::V1.group(&format, 1, 8);
    let error = hopeless.next_input(&mut |_| false).unwrap().unwrap_err();
    assert!(error.to_string().contains("in a row were refused"));
    assert!(hopeless.next_input(&mut |_| true).is_none());
}

#[test]
fn samples_vary_and_are_mostly_modest() {
    let format = parse("n: 1..2e4; a[n]: 0..9");
    let mut sizes: Vec<_> = (0..200)
        .map(|seed| Sampler::V1.sample(&format, seed).unwrap().extent().size)
        .collect();
    sizes.sort_unstable();
    assert!(
        sizes[0] <= 3 && sizes[140] < 100 && sizes[199] > 2000,
        "{sizes:?}"
    );
}

#[test]
fn a_version_number_gives_its_sampler() {
    assert_eq!(
        Sampler::from_version(Sampler::LATEST.version()),
        Some(Sampler::LATEST)
    );
    assert_eq!(Sampler::from_version(0), None);
}
