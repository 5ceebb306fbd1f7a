//! How long large inputs take to generate and to validate, and tiny ones to generate.
//!
//! Run with `cargo bench -p judge-generator --bench scale`. It fails if a million values miss their
//! target, or if ten times as many take more than twenty times as long.

use std::hint::black_box;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use judge_generator::{Coverage, Extent, Format};

const TARGET: Duration = Duration::from_millis(200);
/// Twice what linear growth gives, since the larger input fits in no cache.
const MOST_GROWTH: f64 = 20.0;
const TINY_CASES: u32 = 1_000_000;

/// Each has `N` for its size, and says whether the targets apply to it.
const LARGE: [(&str, &str, bool); 6] = [
    ("integers", "n: 1..N; a[n]: -1e9..1e9", true),
    ("tree", "n: 1..N; edges: tree(n)", true),
    (
        "distinct integers",
        "n: 1..N; a[n]: -1e9..1e9 distinct",
        false,
    ),
    ("permutation", "n: 1..N; p[n]: permutation", false),
    (
        "connected graph",
        "n: 1..N/2, m: 0..N; edges: graph(n, m) connected",
        false,
    ),
    (
        "rounds",
        "n: 1..N/2; repeat n { l: 1..1e9, r: l..1e9 }",
        false,
    ),
];

const TINY: [(&str, &str); 2] = [
    (
        "remote",
        "N: 0..500_000; M: 0..10; if M > 0 { broken[M]: 0..9 distinct }",
    ),
    ("array of up to 8", "n: 1..8; a[n]: -1e9..1e9"),
];

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The best of `runs` times to generate and write the uniform largest input, and to validate it.
fn large(template: &str, size: &str, runs: u64) -> Outcome<[Duration; 2]> {
    let format = Format::parse(&template.replace('N', size))?;
    let mut best = [Duration::MAX; 2];
    for seed in 0..runs {
        let start = Instant::now();
        let text = format.write(&format.largest(seed, 0)?);
        let generated = start.elapsed();
        format.validate(&text)?;
        best = [
            best[0].min(generated),
            best[1].min(start.elapsed() - generated),
        ];
    }
    Ok(best)
}

/// The mean time to generate, write and cover one case.
fn tiny(text: &str) -> Outcome<Duration> {
    let format = Format::parse(text)?;
    let mut coverage = Coverage::new(&format);
    let start = Instant::now();
    for index in 0..TINY_CASES {
        if let Some(input) = format.case(1, index.into(), Extent::MAX)? {
            black_box(format.write(&input));
            coverage.add(&input);
        }
    }
    Ok(start.elapsed() / TINY_CASES)
}

fn main() -> Outcome<ExitCode> {
    let mut out = io::stdout().lock();
    let mut is_met = true;
    writeln!(out, "{:28}{:>10}{:>10}{:>8}", "", "1e6", "1e7", "growth")?;
    for (name, template, has_target) in LARGE {
        let (small, big) = (
            large(template, "1e6", 3)?,
            large(template, "1e7", 1 + u64::from(has_target))?,
        );
        for ((step, small), big) in ["generate", "validate"].into_iter().zip(small).zip(big) {
            let growth = big.as_secs_f64() / small.as_secs_f64();
            let misses = has_target && (small > TARGET || growth > MOST_GROWTH);
            let (small, big, note) = (
                small.as_millis(),
                big.as_millis(),
                if misses { "  MISSED" } else { "" },
            );
            writeln!(
                out,
                "{name:19}{step:9}{small:>7} ms{big:>7} ms{growth:>7.1}x{note}"
            )?;
            is_met &= !misses;
        }
    }
    for (name, text) in TINY {
        writeln!(out, "{name:19}a case   {:>7} ns", tiny(text)?.as_nanos())?;
    }
    Ok(if is_met {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
