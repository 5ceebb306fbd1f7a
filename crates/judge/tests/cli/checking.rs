//! Comparisons and checkers, through `judge test`.

use serde_json::Value;

use crate::support::{Desk, bundled, has};

/// Prints its input, so that a test's input is the output to be checked.
const CAT: &str = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF; ) putchar(c == '^' ? '\\r' : c); }";

fn desk(pairs: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(&[("cat.c", CAT)]);
    for (index, (output, answer)) in pairs.iter().enumerate() {
        desk.write(&format!("t/{index}.in"), output);
        desk.write(&format!("t/{index}.ans"), answer);
    }
    desk
}

fn verdicts(report: &Value) -> String {
    let tests = report["submissions"][0]["tests"].as_array().unwrap();
    tests
        .iter()
        .map(|test| test["verdict"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_flag_forgives_its_own_differences_only() {
    let desk = desk(&[
        ("1 2 ^\n\n", "1 2\n"),
        ("1\n2\n", "1 2\n"),
        ("yes\n", "YES\n"),
        ("0.3333334\n", "0.333333\n"),
        ("nan\n", "0.5\n"),
        ("1000000008\n", "1000000007\n"),
    ]);
    let table: [(&[&str], &str); 5] = [
        (&[], "AC AC WA WA WA WA"),
        (&["--compare", "lines"], "AC WA WA WA WA WA"),
        (&["--compare", "exact"], "WA WA WA WA WA WA"),
        (&["--ignore-case"], "AC AC AC WA WA WA"),
        (&["--tolerance", "1e-6"], "AC AC WA AC WA WA"),
    ];
    for (flags, expected) in table {
        assert_eq!(
            verdicts(&desk.json(&[&["test", "cat.c", "-p", "t"], flags].concat(), 1)),
            expected,
            "{flags:?}"
        );
    }
    desk.write(
        "t/problem.toml",
        "check = { compare = 'lines', ignore_case = true, tolerance = 1e-6 }",
    );
    assert_eq!(
        verdicts(&desk.json(&["test", "cat.c", "-p", "t"], 1)),
        "AC WA AC AC WA WA"
    );
}

/// Accepts an output that is larger than the answer.
fn checker(output: &str, answer: &str, say: &str, codes: (i32, i32)) -> String {
    format!(
        "#include <stdio.h>\nint main(int argc, char **argv) {{ int got, wanted; char path[99];\n\
         if (argc != 4 || !fopen(argv[1], \"r\") || fscanf({output}, \"%d\", &got) != 1 || fscanf({answer}, \"%d\", &wanted) != 1) return 3;\n\
         if (got > wanted) return {};\n snprintf(path, 99, \"%sjudgemessage.txt\", argv[3]); fprintf({say}, \"%d is too small\\n\", got); return {}; }}",
        codes.0, codes.1
    )
}

#[test]
fn checkers_speak_the_protocol_that_is_named_and_no_other() {
    let desk = desk(&[("5\n", "4\n"), ("3\n", "4\n")]);
    desk.write(
        "testlib.c",
        checker(
            "fopen(argv[2], \"r\")",
            "fopen(argv[3], \"r\")",
            "stderr",
            (0, 1),
        ),
    );
    desk.write(
        "icpc.c",
        checker(
            "stdin",
            "fopen(argv[2], \"r\")",
            "fopen(path, \"w\")",
            (42, 43),
        ),
    );
    desk.write("zero.c", "int main(void) { return 0; }");
    desk.write("answer.c", "int main(void) { return 42; }");
    let test = |flags: &[&str], code| {
        desk.json(
            &[&["test", "cat.c", "-p", "t", "--checker"], flags].concat(),
            code,
        )
    };
    for flags in [
        &["testlib.c"][..],
        &["icpc.c", "--checker-protocol", "icpc"],
    ] {
        let report = test(flags, 1);
        assert_eq!(verdicts(&report), "AC WA");
        assert_eq!(report["submissions"][0]["reason"], "3 is too small");
    }
    assert_eq!(
        verdicts(&test(&["zero.c", "--checker-protocol", "icpc"], 3)),
        "JE JE"
    );
    assert_eq!(verdicts(&test(&["answer.c"], 3)), "JE JE");
}

#[test]
fn a_checker_that_fails_is_never_the_submissions_fault() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("1\n", "2\n"), ("oops\n", "2\n")]);
    desk.write(
        "check.py",
        "import sys\nsys.exit(int(open(sys.argv[2]).read()) != 2)\n",
    );
    desk.write("broken.c", "int main(void) { nonsense }");
    let report = desk.json(&["test", "cat.c", "-p", "t", "--checker", "check.py"], 3);
    assert_eq!(verdicts(&report), "WA JE");
    assert_eq!(
        (
            &report["submissions"][0]["verdict"],
            &report["submissions"][0]["score"]
        ),
        (&"JE".into(), &Value::Null)
    );
    desk.run(&["test", "cat.c", "-p", "t", "--checker", "broken.c"], 3)
        .says("the checker broken.c does not build");
}

#[test]
fn the_dslr_checker_takes_any_shortest_string_and_names_the_wrong_line() {
    let desk = Desk::new();
    let table = [
        ("RR\\nL\\nDDDD", 0, "AC"),
        ("LL\\nRRR\\nDDDD", 1, "line 2"),
        ("LL\\nL\\nDDDX", 1, "line 3"),
    ];
    for (output, code, said) in table {
        desk.write(
            "fixed.c",
            format!("#include <stdio.h>\nint main(void) {{ puts(\"{output}\"); }}"),
        );
        desk.run(
            &[
                "test",
                "fixed.c",
                "-p",
                &bundled("dslr"),
                "--only",
                "sample/1",
            ],
            code,
        )
        .says(said);
    }
}
