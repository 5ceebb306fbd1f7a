//! `forbid_leaks`: lost memory fails a run, and nothing else does.

use crate::support::{Desk, fixture, has};

const KEPT: [&str; 4] = ["kept", "exit", "thread", "many"];
const LOST: [(&str, &str); 4] = [
    (
        "call",
        "33 bytes in 1 block never freed, allocated at ways.c, line 14 (called from ways.c, line 48)",
    ),
    (
        "library",
        "8 bytes in 1 block never freed, allocated at ways.c, line 51",
    ),
    (
        "cycle",
        "24 bytes in 1 block never freed, allocated at ways.c, line 54",
    ),
    ("abrupt", "allocated at ways.c, line 14"),
];

fn problem(rules: &str, ways: &[&str]) -> String {
    let test = |way| format!("[[tests]]\ninput = \"{way}\"\noutput = \"ok\"\n");
    format!("{rules}\n{}", String::from_iter(ways.iter().map(test)))
}

fn tells_lost_from_kept(flags: &[&str]) {
    let desk = Desk::new();
    desk.copy(fixture("leaks/ways.c"), "ways.c");
    let test = [&["test", "ways.c", "-p", "p"], flags].concat();
    desk.write("p/problem.toml", problem("forbid_leaks = true", &KEPT));
    desk.run(&test, 0);
    for (way, reason) in LOST {
        desk.write("p/problem.toml", problem("forbid_leaks = true", &[way]));
        desk.run(&test, 1).says("RE").says(reason);
    }
}

#[test]
fn lost_memory_is_told_from_kept_at_each_level_of_the_sandbox() {
    for level in ["auto", "basic"].into_iter().filter(|_| has(&["c"])) {
        tells_lost_from_kept(&["--sandbox", level]);
    }
}

#[test]
fn leaks_are_found_beside_the_sanitizers() {
    if has(&["c"]) {
        tells_lost_from_kept(&["--sanitize"]);
    }
}

#[test]
fn the_flag_finds_a_missing_delete_and_forgives_containers() {
    if !has(&["cpp", "python"]) {
        return;
    }
    let code = "#include <cstdio>\n#include <vector>\nstd::vector<int> all(9);\nint main() {\n    auto *some = new std::vector<int>(9);\n    std::puts(\"ok\");\n    END\n}\n";
    let desk = Desk::with(&[
        ("p/problem.toml", &problem("", &["x"])),
        ("tidy.cpp", &code.replace("END", "delete some;")),
        ("leaky.cpp", &code.replace("END", "")),
        ("other.py", "print('ok')"),
    ]);
    desk.run(&["test", "leaky.cpp", "-p", "p"], 0);
    let test = |file, code| desk.run(&["test", file, "-p", "p", "--forbid-leaks"], code);
    test("tidy.cpp", 0);
    test("leaky.cpp", 1).says("60 bytes in 2 blocks never freed, allocated at leaky.cpp, line 5");
    test("other.py", 0).says("not checked for leaks");
}

#[test]
fn a_leak_in_a_file_that_a_driver_includes_is_put_in_that_file() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            "supplied = [\"driver.c\"]\nforbid_leaks = true\n[[tests]]\nexit = 0\n",
        ),
        (
            "p/driver.c",
            "#include \"list.c\"\nint main(void) { make(); }\n",
        ),
        (
            "ann.c",
            "#include <stdlib.h>\n\nvoid *make(void) { return malloc(4); }\n",
        ),
    ]);
    desk.run(&["test", "ann.c", "-p", "p"], 1)
        .says("at ann.c, line 3 (called from driver.c, line 2)");
}

#[test]
fn what_a_function_returns_is_no_leak() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            "forbid_leaks = true\n[[tests]]\ncall = 'copy(\"ab\")'\noutput = '\"ab\"'\n",
        ),
        (
            "once.c",
            "#include <string.h>\nchar *copy(const char *s) { return strdup(s); }\n",
        ),
        (
            "twice.c",
            "#include <string.h>\nchar *copy(const char *s) { return strdup(strdup(s)); }\n",
        ),
    ]);
    desk.run(&["test", "once.c", "-p", "p"], 0);
    desk.run(&["test", "twice.c", "-p", "p"], 1)
        .says("allocated at twice.c, line 2");
}

#[test]
fn a_leak_fails_a_test_that_expects_an_error_and_a_regrade_sees_the_new_rule() {
    if !has(&["c"]) {
        return;
    }
    let tests = "[[tests]]\nexit = 1\n";
    let desk = Desk::with(&[
        ("p/problem.toml", tests),
        (
            "class/ann.c",
            "#include <stdlib.h>\nint main(void) { return malloc(4) != 0; }\n",
        ),
    ]);
    let grade = [
        "grade",
        "class",
        "-p",
        "p",
        "--out",
        "marks",
        "--feedback-budget",
        "0",
    ];
    desk.run(&grade, 0);
    assert!(desk.read("marks/grades.csv").contains(",AC,"));
    desk.write("p/problem.toml", format!("forbid_leaks = true\n{tests}"));
    desk.run(&grade, 0);
    assert!(desk.read("marks/grades.csv").contains(",RE,"));
}
