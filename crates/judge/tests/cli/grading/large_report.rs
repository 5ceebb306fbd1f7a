//! Measures the report of a large class in a browser, for docs/performance.md.

use std::io::Write;

use serde_json::{Value, json};

use super::browser::Browser;
use crate::support::{Desk, has};

const TESTS: usize = 60;
const PROGRAMS: usize = 10;
const REPEATS: usize = 5;

/// Milliseconds of CPU time that the page's main thread has used, which a busy machine changes little.
fn cpu_time(browser: &mut Browser) -> f64 {
    browser.await_frame();
    let reply = browser.call("Performance.getMetrics", json!({}));
    let mut metrics = reply["metrics"].as_array().unwrap().iter();
    let thread = metrics.find(|it| it["name"] == "ThreadTime").unwrap();
    thread["value"].as_f64().unwrap() * 1e3
}

/// What each step costs, up to the frame that shows it.
fn steps(browser: &mut Browser, desk: &Desk, out: &str) -> Vec<(&'static str, f64)> {
    let mut costs = Vec::new();
    let mut step = |name: &'static str, action: &dyn Fn(&mut Browser)| {
        // The count starts again with each page.
        let opens_page = name.starts_with("open");
        let before = if opens_page { 0.0 } else { cpu_time(browser) };
        action(browser);
        costs.push((name, cpu_time(browser) - before));
    };
    step("open the class", &|it| {
        it.open(&desk.path(&format!("{out}/index.html")))
    });
    step("sort by score", &|it| it.click(".headings .score button"));
    step("filter", &|it| it.choose("#outcome", "not-full"));
    step("type a letter in Find", &|it| {
        ["/", "s"].into_iter().for_each(|key| it.press(key))
    });
    step("open a student", &|it| it.leave(|it| it.press("Enter")));
    step("open the next student", &|it| it.leave(|it| it.press("n")));
    costs
}

#[test]
#[ignore = "a measurement"]
fn figures() {
    let desk = Desk::new();
    let Some(browser) = &mut Browser::start(&desk).filter(|_| has(&["c"])) else {
        return;
    };
    browser.call("Performance.enable", json!({}));
    for test in 1..=TESTS {
        for ending in ["in", "ans"] {
            desk.write(
                &format!("echo/data/secret/{test}.{ending}"),
                format!("{test}\n"),
            );
        }
    }
    let mut shown = std::io::stderr();
    for count in [100, 1000] {
        let (class, out) = (format!("class{count}"), format!("out{count}"));
        for student in 0..count {
            let wrong_below = student % PROGRAMS * 3;
            let source = format!(
                "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", n < {wrong_below} ? 0 : n); }}\n"
            );
            desk.write(&format!("{class}/student{student}.c"), source);
        }
        desk.run(
            &[
                "grade",
                &class,
                "-p",
                "echo",
                "--feedback-budget",
                "0",
                "--out",
                &out,
            ],
            0,
        );
        writeln!(shown, "{count} students, {TESTS} tests").unwrap();
        for part in ["index.html", "review"] {
            let files = desk.snapshot(&format!("{out}/{part}"));
            let bytes: usize = files.iter().map(|it| it.1.len()).sum();
            writeln!(shown, "  {part:<24}{:8.2} MB", bytes as f64 / 1e6).unwrap();
        }
        let runs = Vec::from_iter((0..REPEATS).map(|_| steps(browser, &desk, &out)));
        for (step, (name, _)) in runs[0].iter().enumerate() {
            let mut costs = Vec::from_iter(runs.iter().map(|run| run[step].1));
            costs.sort_by(f64::total_cmp);
            assert!(costs[REPEATS / 2] > 0.0, "{name}: {costs:?}");
            writeln!(shown, "  {name:<24}{:8.0} ms", costs[REPEATS / 2]).unwrap();
        }
    }
    assert_eq!(browser.complaints, [] as [Value; 0]);
}
