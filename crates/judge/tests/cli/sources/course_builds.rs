//! A problem's own `build` command, and its own `[languages]`.

use crate::support::{Desk, has};

const BUILD: &str = "build = { command = \"make\", program = \"app\" }\n";
const TEST: &str = "[[tests]]\ninput = \"3\"\noutput = \"9\"\n";
const MAKEFILE: &str = "app: main.c\n\tcc -DCODE=0 main.c -o app\n";
const SQUARE: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n); return CODE; }\n";
const GRADE: [&str; 8] = [
    "grade",
    "class",
    "-p",
    "p",
    "--out",
    "marks",
    "--feedback-budget",
    "0",
];

fn verdict(desk: &Desk, student: &str) -> String {
    let table = desk.read("marks/grades.csv");
    let rows = Vec::from_iter(table.lines().map(|row| Vec::from_iter(row.split(','))));
    let column = rows[0].iter().position(|name| *name == "verdict").unwrap();
    rows.iter().find(|row| row[0] == student).unwrap()[column].to_owned()
}

#[test]
fn a_makefile_is_mentioned_until_it_is_asked_for() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("p/problem.toml", TEST),
        ("class/ann/Makefile", MAKEFILE),
        ("class/ann/main.c", SQUARE),
        ("class/bob/Makefile", "this is no makefile\n"),
        ("class/bob/main.c", &SQUARE.replace("CODE", "0")),
        ("class/cy/notes.txt", "The project is in its own folder.\n"),
        ("class/cy/work/Makefile", MAKEFILE),
        ("class/cy/work/main.c", SQUARE),
        ("class/cy/work/try.c", "int main(void) { return 1; }\n"),
        ("class/cy/work/app", "a stale program\n"),
    ]);
    desk.run(&GRADE, 0)
        .says("the Makefile in 2 of the hand-ins is not used");
    assert_eq!([verdict(&desk, "ann"), verdict(&desk, "bob")], ["CE", "AC"]);
    desk.run(&["test", "class/ann", "-p", "p"], 1)
        .says("its Makefile was not used");
    desk.run(&["test", "class/bob", "-p", "p"], 0)
        .says("Makefile of class/bob is not used");
    desk.write("p/problem.toml", format!("{BUILD}{TEST}"));
    desk.run(&GRADE, 0);
    assert_eq!(
        ["ann", "bob", "cy"].map(|it| verdict(&desk, it)),
        ["AC", "CE", "AC"]
    );
    desk.run(&["test", "class/ann", "-p", "p", "--sandbox", "basic"], 0);
}

#[test]
fn a_supplied_makefile_builds_a_file_of_any_name_with_prompts_and_leaks_checked() {
    if !has(&["c"]) {
        return;
    }
    let rules = "supplied = [\"Makefile\", \"main.c\"]\nreference = \"right.c\"\nforbid_leaks = true\ncheck = { ignore_prompts = true }\n";
    let desk = Desk::with(&[
        ("p/problem.toml", &format!("{BUILD}{rules}{TEST}")),
        (
            "p/Makefile",
            "app: main.c square.c\n\tcc -g main.c square.c -o app\n",
        ),
        (
            "p/main.c",
            "#include <stdio.h>\nint square(int);\nint main(void) { int n; printf(\"7 up \"); scanf(\"%d\", &n); printf(\"%d\\n\", square(n)); }\n",
        ),
        ("p/right.c", "int square(int n) { return n * n; }\n"),
        ("ann.c", "int square(int x) { return x * x; }\n"),
        (
            "bob.c",
            "#include <stdlib.h>\nint square(int n) { int *p = malloc(4); return *p = n * n; }\n",
        ),
    ]);
    desk.run(&["test", "ann.c", "-p", "p"], 0);
    desk.run(&["test", "bob.c", "-p", "p"], 1)
        .says("allocated at bob.c, line 2");
    desk.run(&["verify", "-p", "p"], 0);
    let export = format!(
        "judge export -p p --to gradescope --out a.zip --binary {} && python3 -m zipfile -e a.zip a",
        desk.stand_in()
    );
    desk.shell(&export, 0);
    assert!(desk.read("a/settings.sh").contains("['make']='make'"));
    assert!(desk.path("a/problems/p/Makefile").is_file());
}

#[test]
fn a_build_must_leave_an_executable_of_its_own_that_can_be_checked() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            &format!("{BUILD}forbid_leaks = true\n{TEST}"),
        ),
        ("work/main.c", SQUARE),
    ]);
    let outside = desk.path("outside");
    desk.shell("cc -DCODE=0 work/main.c -o outside", 0);
    for (recipe, told) in [
        ("true".to_owned(), "made no executable called app"),
        (
            format!("ln -s {} app", outside.display()),
            "made no executable called app",
        ),
        (
            "cc -static -DCODE=0 main.c -o app".to_owned(),
            "could not be checked for leaks",
        ),
    ] {
        desk.write("work/Makefile", format!("all:\n\t{recipe}\n"));
        desk.run(&["test", "work", "-p", "p"], 1).says(told);
    }
}

#[test]
fn a_courses_flags_replace_ours_for_its_problem_alone() {
    if !has(&["c"]) {
        return;
    }
    let code = "#include <stdio.h>\nint main(void) {\n#ifdef __OPTIMIZE__\nputs(\"fast\");\n#else\nputs(\"9\");\n#endif\nreturn 0; }\n";
    let flags = "[languages.c]\nflags = \"-Wall -Werror -ansi -pedantic\"\n";
    let desk = Desk::with(&[
        ("plain/problem.toml", TEST),
        ("strict/problem.toml", &format!("{flags}{TEST}")),
        ("a.c", code),
        ("b.c", &format!("// a comment of C99\n{code}")),
    ]);
    desk.run(&["test", "a.c", "-p", "plain"], 1).says("fast");
    desk.run(&["test", "a.c", "-p", "strict"], 0);
    desk.run(&["test", "b.c", "-p", "strict"], 1).says("C90");
    desk.write(
        "strict/problem.toml",
        format!("{flags}[[tests]]\ncall = \"twice(2)\"\noutput = 4\n"),
    );
    desk.write("f.c", "int twice(int n) { return 2 * n; }\n");
    desk.run(&["test", "f.c", "-p", "strict"], 0);
}

#[test]
fn a_problem_may_add_a_language() {
    let language = "[languages.shell]\nextensions = [\"sh\"]\nrun = \"bash {main}\"\n";
    let desk = Desk::with(&[
        ("p/problem.toml", &format!("{language}{TEST}")),
        ("class/ann.sh", "read n; echo $((n * n))\n"),
        ("class/bob.sh", "echo 8\n"),
    ]);
    desk.run(&GRADE, 0);
    assert_eq!([verdict(&desk, "ann"), verdict(&desk, "bob")], ["AC", "WA"]);
}

#[test]
fn a_mistake_in_these_keys_points_at_its_line() {
    let desk = Desk::with(&[("a.c", SQUARE)]);
    for (keys, told) in [
        ("build = \"make\"", "a table such as"),
        ("build = { command = \"make\" }", "missing key `program`"),
        (
            "build = { command = \" \", program = \"a\" }",
            "expected a command",
        ),
        (
            "build = { command = \"make\", program = \"../a\" }",
            "within the submission's folder",
        ),
        ("languages.c.flag = \"-g\"", "unknown key `flag`"),
        (
            "languages.c.tool = \"./gcc\"",
            "only judge.toml may name ./gcc",
        ),
        (
            "languages.c.paths = [\"/opt/course\"]",
            "only judge.toml may name /opt/course",
        ),
    ] {
        desk.write("p/problem.toml", format!("version = 1\n{keys}\n{TEST}"));
        desk.run(&["test", "a.c", "-p", "p"], 2)
            .says(told)
            .says("problem.toml:2");
    }
}

#[test]
fn each_kind_of_new_assignment_passes_verify() {
    for kind in ["prompts", "arguments"]
        .into_iter()
        .filter(|_| has(&["python", "cpp"]))
    {
        for language in ["python", "cpp"] {
            let desk = Desk::new();
            desk.run(&["new", "lab", "--kind", kind, "--language", language], 0);
            let shown = desk.run(&["verify", "-p", "lab"], 0).stdout;
            assert!(!shown.to_lowercase().contains("warn"), "{shown}");
        }
    }
}
