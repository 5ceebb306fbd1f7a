//! Sources that were written for another version of their language.

use crate::languages::run;
use crate::support::{Desk, has};

#[test]
fn cpp_that_only_an_older_standard_takes_still_builds() {
    if !has(&["cpp"]) {
        return;
    }
    for text in [
        "#include <string>\nusing namespace std;\nint data = 6;\nint main() { printf(\"%d\", data); }",
        "void six() throw(int) { puts(\"6\"); }\nint main() { six(); }",
        "int main() { char line[9]; puts(gets(line)); }",
    ] {
        let desk = Desk::with(&[("a.cpp", &format!("#include <cstdio>\n{text}"))]);
        run(&desk, &["a.cpp"], "6\n").prints("6");
        run(&desk, &["a.cpp", "--flags=-std=c++17"], "6\n").gets("CE");
    }
}

/// Under GCC 14 this needs a second try, and under an older one it does not.
#[test]
fn c_that_older_compilers_only_warn_of_builds_unless_the_user_is_strict() {
    if has(&["c"]) {
        let desk = Desk::with(&[(
            "a.c",
            "main() { char *six = 6; printf(\"%d\", (int)(long)six); return; }",
        )]);
        run(&desk, &["a.c"], "").has("stdout", "6");
        run(&desk, &["a.c", "--flags=-pedantic-errors"], "").gets("CE");
    }
}

/// From JDK 25 on, both classes could be started.
#[test]
fn a_classic_main_outranks_a_helpers() {
    if has(&["java"]) {
        let classic =
            "class Start { public static void main(String[] a) { System.out.println(6); } }";
        let helper = "public class Main { void main() { System.out.println(0); } }";
        let desk = Desk::with(&[
            ("a.java", &format!("{helper}\n{classic}")),
            ("b/Main.java", helper),
            ("b/Start.java", classic),
        ]);
        run(&desk, &["a.java"], "").prints("6");
        run(&desk, &["b"], "").prints("6");
    }
}

#[test]
fn python_2_in_a_package_runs_where_it_is_installed_and_is_never_called_wrong() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        ("p/problem.yaml", "limits: {time_limit: 20}"),
        ("p/data/secret/1.in", "13\n"),
        ("p/data/secret/1.ans", "6\n"),
        ("p/submissions/accepted/new.py", "print(int(input()) // 2)"),
        ("p/submissions/accepted/statement.py", "print input() / 2"),
        (
            "p/submissions/accepted/name.py",
            "print(int(raw_input()) / 2)",
        ),
    ]);
    let is_installed = desk
        .shell("python2 -V || python2.7 -V || pypy2 -V || echo absent", 0)
        .stdout
        .is_empty();
    let verified = desk.run(&["verify", "-p", "p"], 0);
    let not_run = verified
        .stdout
        .matches("`python2` is not installed")
        .count();
    assert_eq!(not_run, if is_installed { 0 } else { 2 }, "{verified:?}");
}
