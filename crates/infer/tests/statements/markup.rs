//! One statement, as it is saved and pasted in many ways.

use crate::{compact, read, warnings};

pub(crate) const SAVED: [(&str, &str); 8] = [
    ("text", include_str!("fixtures/lamps.txt")),
    ("Markdown", include_str!("fixtures/lamps.md")),
    ("TeX", include_str!("fixtures/lamps.tex")),
    ("HTML", include_str!("fixtures/lamps.html")),
    (
        "a page drawn by KaTeX",
        include_str!("fixtures/lamps-drawn.html"),
    ),
    (
        "pasted from KaTeX",
        include_str!("fixtures/lamps-katex.txt"),
    ),
    (
        "pasted from MathJax",
        include_str!("fixtures/lamps-mathjax.txt"),
    ),
    (
        "pasted twice over",
        include_str!("fixtures/lamps-doubled.txt"),
    ),
];

#[test]
fn every_way_gives_the_same_format_and_example() {
    for (way, text) in SAVED {
        for text in [
            text.to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            assert_eq!(
                compact(&read(&text, &[])),
                "n: 1..2e5, k: 1..n; a[n]: -1e9..1e9",
                "{way}"
            );
            let samples = judge_infer::samples(&text);
            let samples: Vec<_> = samples
                .iter()
                .map(|it| (it.input.as_str(), it.output.as_deref()))
                .collect();
            assert_eq!(samples, [("3 2\n5 -1 5\n", Some("10\n"))], "{way}");
        }
    }
}

#[test]
fn every_spelling_of_a_number() {
    let spellings = [
        "200000",
        "200,000",
        "200 000",
        "200\\,000",
        "2{}00{,}000",
        "2e5",
        "2*10^5",
        "2·10⁵",
        "2 × 10^{5}",
        "2 x 10^5",
        "2.10^5",
        "2 \\cdot 10^5",
        "0.2 \\times 10^6",
        "2*10**5",
        "2⋅105",
        "２０００００",
    ];
    for spelling in spellings {
        for range in [
            format!("1 <= n <= {spelling}"),
            format!("$$$1 \\leqslant n \\le {spelling}$$$"),
        ] {
            let inference = read(
                &format!("The only line contains an integer n ({range})."),
                &["4\n"],
            );
            assert_eq!(compact(&inference), "n: 1..2e5", "{range}");
        }
    }
}

#[test]
fn a_lost_superscript_is_restored_and_said() {
    let lost = read(
        "The only line contains integers n and x (1 ≤ n ≤ 105, 0 ≤ x ≤ 231 - 1).",
        &["4 4\n"],
    );
    assert_eq!(compact(&lost), "n: 1..1e5, x: 0..2^31-1");
    assert_eq!(warnings(&lost), ["lost-superscript"]);

    // Where other powers are whole, the smaller reading stands until an example is beyond it.
    let mixed = "The only line contains integers n and x (1 ≤ n ≤ 105, 0 ≤ x ≤ 10^9).";
    assert_eq!(compact(&read(mixed, &["4 4\n"])), "n: 1..105, x: 0..1e9");
    assert_eq!(compact(&read(mixed, &["400 4\n"])), "n: 1..1e5, x: 0..1e9");
}
