//! `judge compare`. The fixtures burn a known CPU time, so a busy machine measures the same.

use crate::setting::{problem, program};
use crate::support::{Desk, has};

fn spinning(millis: &str) -> String {
    format!(
        "#define MILLIS {millis}\n{}",
        std::fs::read_to_string(program("spins.c")).unwrap()
    )
}

#[test]
fn growth_ratios_and_the_limit_are_measured() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("linear.c", &spinning("n")),
        ("<square>.c", &spinning("n * n / 8")),
    ]);
    let args = [
        "compare",
        "linear.c",
        "<square>.c",
        "--format",
        "n: 1..60, m: 0..1",
        "--time-limit",
        "0.2",
        "--budget",
        "0.1",
        "--svg",
        "plot.svg",
    ];
    let report = desk.json(&args, 0);
    let (linear, square) = (&report["solutions"][0], &report["solutions"][1]);
    assert_eq!(
        (&report["size"], &report["fastest"]),
        (&"n".into(), &"linear.c".into())
    );
    for (solution, exponent, fits) in [(linear, 1.0, true), (square, 2.0, false)] {
        assert!(
            (solution["exponent"].as_f64().unwrap() - exponent).abs() < 0.4,
            "{solution:#}"
        );
        assert_eq!(solution["largest_fits"], fits);
    }
    assert!(
        square["ratio"]["times"].as_f64() > Some(2.0) && square["ratio"]["within_noise"] == false,
        "{square:#}"
    );
    assert!(square["net_ratio"]["times"].as_f64() > square["ratio"]["times"].as_f64());
    assert!(
        desk.read("plot.svg")
            .contains("&lt;square&gt;.c grows as n^")
    );
}

#[test]
fn twins_are_within_the_noise() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("a.c", &spinning("40")),
        ("b.c", &spinning("40")),
        ("p/1.in", "1\n"),
        ("p/1.ans", "1\n"),
    ]);
    desk.run(&["compare", "a.c", "b.c", "-p", "p", "--runs", "5"], 0)
        .says("within the noise");
}

#[test]
fn solutions_that_disagree_are_not_timed() {
    if !has(&["c"]) {
        return;
    }
    let (desk, right, wrong) = (problem("", &[]), program("sum.c"), program("overflows.c"));
    let format = "n: 1..50; a[n]: 1e9..1e9";
    let report = desk.json(&["compare", &right, &wrong, "--format", format], 1);
    assert_eq!(
        (&report["failure"]["path"], &report["failure"]["against"]),
        (&wrong.as_str().into(), &right.as_str().into())
    );
    desk.run(&["compare", &right, "-p", "p", "--size", "m"], 2)
        .says("no range named `m`");
    desk.write("broken.c", "int main( {");
    assert_eq!(
        desk.json(&["compare", &right, "broken.c", "-p", "p"], 1)["failure"]["verdict"],
        "CE"
    );
}

#[test]
fn the_reference_says_who_is_wrong_whatever_the_order() {
    if !has(&["c"]) {
        return;
    }
    let (desk, right, wrong) = (problem("", &[]), program("sum.c"), program("overflows.c"));
    let args = [
        "compare",
        &wrong,
        &right,
        "-p",
        "p",
        "--narrow",
        "a: 1e9..1e9",
    ];
    let failure = &desk.json(&args, 1)["failure"];
    assert!(
        failure["path"] == wrong && failure["against"].is_null(),
        "{failure:#}"
    );
    desk.write("short.in", "3\n1 2\n");
    desk.run(&["compare", &right, "-p", "p", "--input", "short.in"], 2)
        .says("short.in");
}

#[test]
fn the_number_of_cases_is_held_but_its_largest_is_tried_too() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[("a.c", &spinning("n * 5"))]);
    let format = "t: 1..64; repeat t { n: 1..128; a[n]: 1..9 }; require total(n) <= 128";
    let args = [
        "compare",
        "a.c",
        "--format",
        format,
        "--size",
        "n",
        "--time-limit",
        "0.2",
        "--budget",
        "0.1",
        "--runs",
        "3",
    ];
    let report = desk.json(&args, 0);
    let solution = &report["solutions"][0];
    assert_eq!(report["held"]["t"], 1.0);
    assert_eq!(
        solution["points"].as_array().unwrap().last().unwrap()["size"],
        128.0
    );
    assert_eq!(solution["largest_fits"], false);
}

#[test]
fn no_input_in_common_is_no_agreement() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("a.c", &spinning("n")),
        ("p/1.in", "200\n"),
        ("p/1.ans", "200\n"),
    ]);
    desk.run(&["compare", "a.c", "-p", "p", "--time-limit", "0.05"], 1)
        .says("nothing was compared");
}
