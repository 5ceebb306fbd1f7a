//! The pages on paper and on a phone, where a long or a wide thing is easily lost.

use std::path::Path;

use serde_json::Value;

use super::browser::Browser;
use super::{RIGHT, SMALL_ONLY, desk, grade};
use crate::support::{Desk, has};

const TESTS: usize = 60;
const ABSENT: usize = 70;
const LONG_NAME: &str = "Maria Fernandez de la Torre y Villanueva Quintanilla";

/// A class with two problems, whose grid is wider and longer than a sheet of paper. Only bob's
/// program runs on the problem with many tests, and it fails the last.
fn large_class() -> Option<(Browser, Desk)> {
    let comments: String = (1..=150).map(|it| format!("# line{it}.\n")).collect();
    let long_line: String = (1..=80).map(|it| format!("word{it};")).collect();
    let absent: String = (1..=ABSENT).map(|it| format!("absent{it}x\n")).collect();
    let roster = format!("name\nbob\n{LONG_NAME}\n김민준\n{absent}");
    let source = format!("{SMALL_ONLY}{comments}# {long_line}\n");
    let desk = desk(&[
        ("class/bob/add.py", &source),
        (
            "class/bob/many.c",
            "#include <stdio.h>\nint main() { puts(\"0\"); }\n",
        ),
        (&format!("class/{LONG_NAME}/add.py"), RIGHT),
        ("class/김민준/add.py", "print(\n"),
        ("roster.csv", &roster),
    ]);
    for number in 1..=TESTS {
        let name = format!("many/data/secret/t{number}z");
        desk.write(&format!("{name}.in"), format!("{number} {long_line}\n"));
        desk.write(&format!("{name}.ans"), format!("{}\n", number / TESTS));
    }
    let browser = Browser::start(&desk).filter(|_| has(&["python", "c"]))?;
    grade(&desk, "class", &["-p", "many", "--roster", "roster.csv"]);
    Some((browser, desk))
}

/// A wrapped line goes on after a line end and some indentation.
fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// From the count of the students to the grid's legend.
fn grid_of<'a>(printed: &'a str, count: &str) -> &'a str {
    let start = printed.find(count).unwrap_or_else(|| panic!("{printed}"));
    &printed[start..printed.find("blank: not run").unwrap()]
}

#[test]
fn printing_loses_nothing_and_every_page_fits_a_phone() {
    let Some((browser, desk)) = &mut large_class() else {
        return;
    };
    for page in ["students/bob.html", "review/bob.html"] {
        browser.open(&desk.path(&format!("out/{page}")));
        browser.eval("document.querySelectorAll('details').forEach((it) => { it.open = false })");
        let printed = without_spaces(&browser.printed_text());
        let lines = (1..=150).map(|it| format!("line{it}."));
        for part in lines.chain((1..=80).map(|it| format!("word{it};"))) {
            assert!(printed.contains(&part), "{page} has no {part}: {printed}");
        }
        assert!(printed.matches("MiB").count() > TESTS, "{page}: {printed}");
        assert!(!printed.contains("Previous"), "{page}");
        browser.await_truth("document.querySelector('details[open]') === null");
    }

    browser.open(&desk.path("out/index.html"));
    let printed = browser.printed_text();
    let grid = grid_of(&printed, "73 of 73");
    let groups = &printed[..printed.find("73 of 73").unwrap()];
    assert_eq!(groups.matches("bob").count(), 2, "{groups}");
    // There is a table for `add`, and three for `many`.
    for name in (1..=ABSENT).map(|it| format!("absent{it}x")) {
        assert_eq!(grid.matches(&name).count(), 4, "{name}: {grid}");
    }
    assert_eq!(grid.matches("Quintanilla").count(), 4, "{grid}");
    for test in (1..=TESTS).map(|it| format!("t{it}z")) {
        assert!(grid.contains(&test), "{test}: {grid}");
    }
    let rows = grid.lines().filter(|line| line.contains("bob"));
    let cells: String = rows
        .flat_map(|row| row.split_whitespace().filter(|it| ["·", "W"].contains(it)))
        .collect();
    assert_eq!(cells, format!("···W{}W", "·".repeat(TESTS - 1)));

    browser.press("/");
    browser.type_text("absent1");
    let printed = browser.printed_text();
    let grid = grid_of(&printed, "11 of 73");
    assert!(grid.contains("matching “absent1”"), "{grid}");
    assert_eq!(grid.matches("missing").count(), 4 * 11, "{grid}");

    browser.resize(390, 844);
    for page in [
        "index.html",
        "review/bob.html?show=not-full&sort=test:many/secret/t60z",
        "review/김민준.html",
        "students/bob.html",
    ] {
        browser.open(&desk.path(&format!("out/{page}")));
        assert_eq!(browser.overflow(), [] as [&str; 0], "{page}");
        if let Some(folder) = std::env::var_os("JUDGE_TEST_SCREENSHOTS") {
            let name = page.split('.').next().unwrap().replace('/', "-");
            browser.screenshot(&Path::new(&folder).join(name + ".png"));
        }
    }
    assert_eq!(browser.complaints, [] as [Value; 0]);
}
