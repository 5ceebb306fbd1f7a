//! `[[tests]]`, and the files beside an input that say the same.

use super::{problem, verdict, warning_kinds};
use crate::support::Desk;

const SHIFT: &str = "import sys
if len(sys.argv) != 2:
    print('Usage: shift KEY', file=sys.stderr)
    sys.exit(1)
print(int(input()) + int(sys.argv[1]))
";

const TESTS: &str = r#"
[[tests]]
name = "shifts"
args = ["2"]
input = "50\n"
output = "52\n"
points = 3
visible = true

[[tests]]
name = "refuses"
exit = 1
stderr = "Usage"
hint = "Count the arguments."
"#;

#[test]
fn each_expectation_is_held_and_named() {
    let desk = problem(TESTS);
    assert_eq!(verdict(&desk, "a.py", SHIFT), "AC");
    for (from, to, shown) in [
        (" + ", " - ", "./program 2"),
        (
            "exit(1)",
            "exit(2)",
            "expected exit code 1, got exit code 2",
        ),
        ("exit(1)", "exit(0)", "Count the arguments."),
        (
            ", file=sys.stderr",
            "",
            "which the program prints on standard output",
        ),
    ] {
        desk.write("a.py", SHIFT.replace(from, to));
        desk.run(&["test", "a.py", "-p", "p"], 1)
            .says(shown)
            .says("WA");
    }
}

#[test]
fn an_uncaught_exception_is_no_stated_exit_code() {
    let desk = problem("[[tests]]\nexit = 1\n");
    assert_eq!(verdict(&desk, "a.py", "raise SystemExit(1)"), "AC");
    assert_eq!(verdict(&desk, "a.py", "[][1]"), "RE");
    let desk = problem("exit = \"any\"\n[[tests]]\noutput = 7\n");
    assert_eq!(verdict(&desk, "a.py", "print(7); exit(3)"), "AC");
    assert_eq!(verdict(&desk, "a.py", "print(8); exit(3)"), "WA");
    assert_eq!(verdict(&desk, "a.py", "print(7); [][1]"), "RE");
}

#[test]
fn files_go_in_and_come_out() {
    let copy = "open('out.txt', 'w').write(open('a.txt').read() + open('b.txt').read())";
    let desk = problem(
        r#"reference = "right.py"
[[tests]]
files = { "a.txt" = "1\n", "b.txt" = "2\n" }
writes = { "out.txt" = "1\n2\n" }
[[tests]]
files = ["a.txt", "more/b.txt"]
writes = ["out.txt"]
"#,
    );
    desk.write("p/right.py", copy);
    desk.write("p/a.txt", "3\n");
    desk.write("p/more/b.txt", "4\n");
    assert_eq!(verdict(&desk, "a.py", copy), "AC");
    desk.write("a.py", "open('out.txt', 'w').write('1 2')");
    desk.run(&["test", "a.py", "-p", "p"], 1)
        .says("test 2")
        .says("In the file out.txt:");
    desk.write("a.py", "pass");
    desk.run(&["test", "a.py", "-p", "p"], 1)
        .says("it does not write the file out.txt");
    desk.run(&["verify", "-p", "p"], 0);
}

#[test]
fn files_beside_an_input_mean_the_same() {
    let desk = Desk::with(&[
        ("p/1.in", "5\n"),
        ("p/1.args", "\u{feff}'2'\r\n"),
        ("p/1.ans", "7\n"),
        ("p/2.in", ""),
        ("p/2.exit", "1\r\n"),
        ("p/2.err", "Usage\r\n"),
    ]);
    assert_eq!(verdict(&desk, "a.py", SHIFT), "AC");
    assert_eq!(verdict(&desk, "a.py", "print(7)"), "WA");
    let desk = Desk::with(&[
        ("p/1.in", ""),
        ("p/1.files/x.in", "9\n"),
        ("p/1.ans", "9\n"),
    ]);
    assert_eq!(verdict(&desk, "a.py", "print(open('x.in').read())"), "AC");
}

#[test]
fn a_mistake_points_at_its_line() {
    for (table, line, words) in [
        ("ouput = \"1\"", 3, "output"),
        ("input = \"1\"", 2, "checks nothing"),
        ("exit = 300", 3, "from 0 to 255"),
        ("exit = 0\nargs = \"a b\"", 4, "a list of arguments"),
        ("exit = 0\nfiles = [\"none.txt\"]", 4, "none.txt"),
        (
            "writes = { \"../x\" = \"1\" }",
            3,
            "inside the working folder",
        ),
        (
            "output = \"(\"\ncheck = { compare = \"regex\" }",
            3,
            "not a pattern",
        ),
    ] {
        let desk = problem(&format!("[[tests]]\n{table}\n"));
        desk.write("a.py", "");
        let ran = desk.run(&["test", "a.py", "-p", "p"], 2);
        ran.says(&format!("problem.toml:{line}:")).says(words);
    }
}

#[test]
fn a_counterexample_keeps_the_arguments_of_its_test() {
    let desk = problem(&format!("reference = \"right.py\"\n{TESTS}"));
    desk.write("p/right.py", SHIFT);
    desk.write("p/input.format", "n: 0..100\n");
    desk.write(
        "a.py",
        SHIFT.replace("int(input())", "min(9, int(input()))"),
    );
    let report = desk.json(&["stress", "a.py", "-p", "p", "--seed=1", "--cases=200"], 1);
    assert_eq!(report["failure"]["input"], "10\n");
    assert_eq!(report["failure"]["args"][0], "2");
    assert_eq!(report["failure"]["expected"], "12\n");
    desk.run(&["test", "a.py", "-p", "p", "--shrink"], 1)
        .says("12");
}

#[test]
fn a_student_sees_visible_tests_and_the_hints_of_others() {
    let secret = "[[tests]]\nargs = [\"31337\"]\ninput = \"1\"\noutput = \"31338\"\n";
    let desk = problem(&format!("{TESTS}{secret}"));
    desk.write("class/ann.py", SHIFT);
    desk.write("class/bob.py", "print(0)");
    desk.write("class/cy.py", "print(52)");
    let report = desk.json(&["grade", "class", "-p", "p", "--out", "marks"], 0);
    let rows = report["submissions"].as_array().unwrap();
    let scores = Vec::from_iter(rows.iter().map(|row| row["score"].as_f64().unwrap()));
    assert_eq!(scores, [5.0, 0.0, 3.0]);
    let pages = desk.snapshot("marks/students");
    let page = |name: &str| {
        let (_, bytes) = pages.iter().find(|(path, _)| path.contains(name)).unwrap();
        String::from_utf8_lossy(bytes).into_owned()
    };
    assert!(page("bob").contains("program 2"));
    assert!(page("cy").contains("Count the arguments."));
    assert!(!page("bob").contains("3133") && !page("cy").contains("3133"));
}

#[test]
fn tests_that_a_generated_suite_leaves_out_are_named() {
    let desk = Desk::with(&[
        ("p/1.in", "7\n"),
        ("p/1.ans", "7\n"),
        ("p/scratch.in", "8\n"),
        ("p/input.format", "n: 1..3"),
        ("p/reference.py", "print(input())"),
    ]);
    let test = ["test", "p/reference.py", "-p", "p"];
    let report = desk.json(&["gen", "-p", "p"], 0);
    assert!(report.to_string().contains("and not `1`;"), "{report:#}");
    assert!(warning_kinds(&desk.json(&test, 0)).contains(&"tests-not-used"));
    desk.shell("mkdir p/data/sample; mv p/1.* p/data/sample", 0);
    assert!(!warning_kinds(&desk.json(&test, 0)).contains(&"tests-not-used"));
}

#[test]
fn a_final_newline_is_added_with_a_warning_unless_verbatim() {
    let desk = Desk::with(&[("p/1.in", "ab"), ("p/1.ans", "2")]);
    desk.write("a.py", "import sys; print(len(sys.stdin.read()) - 1)");
    let report = desk.json(&["test", "a.py", "-p", "p"], 0);
    assert!(warning_kinds(&report).contains(&"final-newline"));
    let report = desk.json(&["test", "a.py", "-p", "p", "--verbatim"], 1);
    assert!(!warning_kinds(&report).contains(&"final-newline"));
    desk.write("p/problem.toml", "verbatim = true\n");
    assert_eq!(
        verdict(&desk, "a.py", "import sys; print(len(sys.stdin.read()))"),
        "AC"
    );
}

#[test]
fn a_students_counterexample_has_only_arguments_that_they_may_see() {
    let secret = "[[tests]]\nargs = [\"31337\"]\ninput = \"987\"\n";
    let desk = problem(&format!("reference = \"right.py\"\n{secret}{TESTS}"));
    desk.write("p/right.py", SHIFT);
    desk.write("p/input.format", "n: 0..1000\n");
    let wrong = |input| SHIFT.replace("int(input())", input);
    desk.write("class/ann.py", wrong("min(99, int(input()))"));
    desk.write("class/bob.py", wrong("max(1, int(input()))"));
    let flags = [
        "--out=marks",
        "--audit",
        "--audit-budget=10",
        "--feedback-budget=30",
    ];
    let report = desk.json(&[&["grade", "class", "-p", "p"], &flags[..]].concat(), 0);
    let rows = &report["submissions"];
    assert_eq!(rows[0]["counterexample"]["expected"], "102\n");
    assert_eq!(rows[1]["audit"]["failure"]["expected"], "2\n");
    for (path, page) in desk.snapshot("marks/students") {
        assert!(!String::from_utf8_lossy(&page).contains("3133"), "{path}");
    }
}

#[test]
fn gen_checks_an_example_with_its_arguments() {
    let desk = problem("reference = \"right.py\"\n");
    desk.write("p/right.py", SHIFT);
    for (name, text) in [
        ("1.in", "5\n"),
        ("1.args", "2\n"),
        ("1.ans", "7\n"),
        ("2.in", ""),
        ("2.exit", "1\n"),
    ] {
        desk.write(&format!("p/data/sample/{name}"), text);
    }
    desk.run(&["gen", "-p", "p"], 0);
    desk.write("p/data/sample/1.args", "3\n");
    desk.run(&["gen", "-p", "p"], 1).says("disagrees");
}

#[test]
fn spaces_at_the_ends_of_lines_of_standard_error_do_not_count() {
    let desk = Desk::with(&[("p/1.in", "\n"), ("p/1.err", "Usage:  \r\n shift KEY \r\n")]);
    let printing = |text| format!("import sys; print('{text}', file=sys.stderr)");
    assert_eq!(
        verdict(&desk, "a.py", &printing(r"Usage:\n shift KEY")),
        "AC"
    );
    assert_eq!(verdict(&desk, "a.py", &printing(r"Usage: shift KEY")), "WA");
}
