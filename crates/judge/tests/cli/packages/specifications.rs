//! Details of the package formats that a verdict can turn on.

use serde_json::json;

use super::{column, desk, edit, judge};
use crate::support::{Desk, has};

fn icpc(keys: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    let yaml = format!("problem_format_version: 2025-09\nlimits: {{time_limit: 20}}\n{keys}");
    desk.write("p/problem.yaml", yaml);
    desk
}

#[test]
fn numbers_and_booleans_keep_their_spelling() {
    let spelled = "2.0 1e-6 007 True 100000000000000000000001 1.50";
    let source = "import sys\nprint('{{a}} {{b.tex}} {{c}} {{d}} {{e}}', *sys.argv[1:])";
    let desk = icpc(
        "constants: {a: 2.0, b: {value: 1, tex: 1e-6}, c: 007, d: True, e: 100000000000000000000001}",
        &[
            ("p/data/secret/1.in", ""),
            ("p/data/secret/1.ans", spelled),
            (
                "p/data/secret/1.yaml",
                "args: 1.50\noutput_validator_args: [case_sensitive]",
            ),
            ("p/submissions/accepted/a.py", source),
        ],
    );
    judge(&desk, "submissions/accepted/a.py", 0);
}

#[test]
fn names_that_the_format_does_not_allow_are_ignored_and_said() {
    let desk = icpc(
        "",
        &[
            ("p/data/secret/1.in", ""),
            ("p/data/secret/1.ans", "1"),
            ("p/data/secret/1 (copy).in", ""),
            ("p/data/secret/old tests/2.in", ""),
            ("p/output_validator/check.py", "exit(42)"),
            ("p/output_validator/check (copy).py", "exit(43)"),
            ("p/output_validator/check.py~", "exit(43)"),
            ("p/submissions/accepted/a.py", "print(1)"),
            ("p/submissions/accepted/-b.py", "print(1 / 0)"),
        ],
    );
    let report = desk.json(&["test", "p/submissions/accepted/a.py", "-p", "p"], 0);
    let tests = &report["submissions"][0]["tests"];
    assert_eq!(column(tests, "name"), json!(["secret/1"]));
    let warnings = report["warnings"].to_string();
    for name in ["1 (copy).in", "old tests/2.in", "check (copy).py", "-b.py"] {
        assert!(warnings.contains(name), "{warnings}");
    }
    assert!(!warnings.contains('~'));
}

#[test]
fn the_feedback_folder_keeps_its_subfolders_between_passes() {
    let validator = "import os, sys\nos.chdir(sys.argv[3])\n\
        if os.path.exists('state/deep/one'): exit(42 if os.path.isdir('empty') and input() == open('state/deep/one').read() else 43)\n\
        os.makedirs('state/deep'); os.mkdir('empty')\n\
        for name in 'state/deep/one', 'nextpass.in':\n  with open(name, 'w') as file: file.write('7')\n\
        exit(42)";
    let desk = icpc(
        "type: multi-pass",
        &[
            ("p/data/secret/1.in", "1"),
            ("p/data/secret/1.ans", ""),
            ("p/output_validator/check.py", validator),
            ("p/submissions/accepted/a.py", "print(input())"),
        ],
    );
    judge(&desk, "submissions/accepted/a.py", 0);
}

#[test]
fn a_polygon_checker_is_told_the_group_only_if_it_asks() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    let start = "int got, wanted;";
    edit(
        &desk,
        "p/files/check.c",
        start,
        &format!("if (argc != 4) return 3; {start}"),
    );
    judge(&desk, "solutions/main.c", 0);
    let asking = r#"if (argc != 8 || __builtin_strcmp(argv[5], "tests") || __builtin_strcmp(argv[6], "--group")) return 3;
        if (argv[7][0] == 'l') return 1;"#;
    edit(&desk, "p/files/check.c", "if (argc != 4) return 3;", asking);
    assert_eq!(judge(&desk, "solutions/main.c", 1)["score"], 40.0);
}

#[test]
fn a_polygon_source_is_built_as_its_type_says() {
    if !has(&["c", "cpp"]) {
        return;
    }
    let desk = desk("polygon");
    // Both keep their `.c` endings. One is a solution, and one a program of the problem's own.
    for (file, kind, version) in [
        ("solutions/main.c", "cpp.g++11", "201103"),
        ("files/check.c", "cpp.gcc13-64-winlibs-g++20", "202002"),
    ] {
        let typed = |kind| format!("{file}\" type=\"{kind}");
        edit(&desk, "p/problem.xml", &typed("c.gcc"), &typed(kind));
        let guard = format!("#if __cplusplus != {version}\n#error\n#endif\n#include");
        edit(&desk, &format!("p/{file}"), "#include", &guard);
    }
    judge(&desk, "solutions/main.c", 0);
}
