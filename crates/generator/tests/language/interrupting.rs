//! Costly conditions: searches keep clear of them, and all work can be interrupted.
//!
//! Left alone, each interrupted call here would take hundreds of millions of steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use judge_generator::{EnumerateError, Extent, Format, Sampler, Trial};

use crate::support::{check_round_trip, numbers, parse};

const PAIRS: &str = "a[n]: 1..1e9; require all(i in 0..n-1, j in 0..i-1, a[i] != a[j] + 1)";

/// The format, interrupted at its tenth look, and the number of looks.
fn interrupted(text: &str) -> (Format, Arc<AtomicU32>) {
    let looks = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&looks);
    let check = move || counter.fetch_add(1, Ordering::Relaxed) >= 9;
    (parse(text).interrupted_by(check), looks)
}

#[test]
fn a_search_holds_sizes_to_where_the_conditions_are_quick() {
    let alone = parse(&format!("n: 1..1e5; {PAIRS}"));
    let n = numbers(&alone.write(&alone.largest(1, 0).unwrap()))[0];
    assert!((1500..2500).contains(&n), "{n}");

    let rounds = parse(&format!("t: 100; repeat t {{ n: 1..1e4; {PAIRS} }}"));
    let input = rounds.largest(1, 0).unwrap();
    assert!((10_000..40_000).contains(&input.extent().size));
    check_round_trip(&rounds, &input);
}

#[test]
fn a_search_says_at_once_when_no_input_can_be_checked() {
    let error = parse(&format!("n: 1e5; {PAIRS}"))
        .case(1, 0, Extent::MAX)
        .unwrap_err();
    assert!(
        !error.is_interrupted() && error.to_string().contains("more than 200000000 steps"),
        "{error}"
    );
}

#[test]
fn drawing_reading_and_enumerating_say_that_they_were_interrupted() {
    let text = format!("n: 19_000; {PAIRS}");
    let (format, looks) = interrupted(&text);
    assert!(Sampler::V1.sample(&format, 1).unwrap_err().is_interrupted());
    assert!(looks.load(Ordering::Relaxed) < 20);

    let format = interrupted(&text).0.narrow("a: 1..99").unwrap();
    let next = Sampler::V1.group(&format, 1, 5).next_input(&mut |_| true);
    assert!(next.unwrap().unwrap_err().is_interrupted());

    let input = format!("19000\n{}\n", ["1"; 19_000].join(" "));
    assert!(
        interrupted(&text)
            .0
            .read(input.as_bytes())
            .unwrap_err()
            .is_interrupted()
    );
    assert_eq!(
        interrupted(&text).0.enumerate().next(),
        Some(Err(EnumerateError::Interrupted))
    );
}

#[test]
fn an_interrupted_shrink_gives_the_best_so_far() {
    let text = format!("n: 1..1e5; {PAIRS}");
    let input = format!("200\n{}\n", ["5"; 200].join(" "));
    let input = parse(&text).read(input.as_bytes()).unwrap();
    let (format, mut runs) = (interrupted(&text).0, 0);
    let best = format.shrink(input, 1, &mut |text| {
        runs += 1;
        if numbers(text)[0] > 50 {
            Trial::Fails
        } else {
            Trial::Passes
        }
    });
    assert!(
        runs < 10 && (52..201).contains(&best.extent().size),
        "{runs} {best:?}"
    );
}
