//! Tests that are cut, malformed or oddly spaced.

use judge_infer::InferError;

use crate::{infer, plain, try_infer};

const CLEAN: [&str; 6] = [
    "1\n70\n",
    "3\n90 20 50\n",
    "5\n10 90 40 40 80\n",
    "2\n30 30\n",
    "4\n50 10 100 20\n",
    "2\n60 10\n",
];

fn with(extra: &str) -> Vec<&str> {
    [&CLEAN[..], &[extra]].concat()
}

#[test]
fn a_malformed_test_is_named_and_changes_nothing() {
    for bad in [
        "4\n10 20\n",
        "2\n10 20 30\n",
        "3\n10 oops 30\n",
        "",
        "3 10 20 30\n",
        "3\n10\n20\n30\n",
        "\u{0}\u{1}",
    ] {
        let inference = infer(&with(bad));
        assert_eq!(inference.format, infer(&CLEAN).format, "{bad:?}");
        assert_eq!(inference.left_out.len(), 1, "{bad:?}");
        assert!(
            inference.warnings[0]
                .message
                .starts_with("6 was left out: "),
            "{bad:?}"
        );
    }
}

#[test]
fn a_cut_test_is_named_and_still_widens_the_ranges() {
    let inference = infer(&with("1000\n10 5000 20 4..."));
    assert_eq!(inference.left_out[0].reason, "it is cut short");
    assert!(
        plain(&inference).starts_with("n: 1..1000; a[n]: "),
        "{}",
        inference.format
    );
    assert!(inference.format.contains("..5000"), "{}", inference.format);
}

#[test]
fn a_cut_test_shows_what_tiny_ones_cannot() {
    let format = plain(&infer(&["1\n5\n", "1\n2\n", "1000\n1 5 3 2 1..."]));
    assert_eq!(format, "n: 1..1000; a[n]: 1..5");
}

#[test]
fn a_grid_that_ends_in_dots_is_not_cut() {
    assert_eq!(
        infer(&["2 4\n#..#\n....\n", "1 3\n...\n", "2 2\n#.\n.#\n"]).left_out,
        []
    );
}

#[test]
fn odd_spacing_is_said_and_costs_nothing() {
    let savings: [fn(&str) -> String; 4] = [
        |text| text.trim_end().to_owned(),
        |text| text.replace('\n', " \r\n"),
        |text| format!("\u{feff}{text}\n\n"),
        |text| text.replace(' ', " \t").replace('\n', "\t\n"),
    ];
    for save in savings {
        let inference = infer(&CLEAN.map(save));
        assert_eq!(
            (inference.format, inference.left_out),
            (infer(&CLEAN).format, Vec::new())
        );
        assert_eq!(inference.warnings[0].kind, "spacing");
    }
}

#[test]
fn with_nothing_whole_there_is_no_format() {
    assert_eq!(try_infer(&[""; 0]), Err(InferError::NoInput));
    assert_eq!(try_infer(&["\n", "9\n1 2 ..."]), Err(InferError::NoInput));
    assert!(matches!(
        try_infer(&[b"\xff\xfe\x01"]),
        Err(InferError::NoFormat(_))
    ));
}
