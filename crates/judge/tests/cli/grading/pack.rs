//! `judge export --to students`.

use std::fs::File;
use std::io::Read;

use serde_json::Value;

use crate::support::{Desk, fixture, has};

fn export<'a>(problem: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [
        &[
            "export", "-p", problem, "--to", "students", "--out", "pack.zip",
        ],
        more,
    ]
    .concat()
}

/// The names and the texts of all that is in the pack.
fn contents(desk: &Desk) -> String {
    let mut zip = zip::ZipArchive::new(File::open(desk.path("pack.zip")).unwrap()).unwrap();
    let mut all = Vec::new();
    for index in 0..zip.len() {
        let mut member = zip.by_index(index).unwrap();
        all.extend(format!("\n{}\n", member.enclosed_name().unwrap().display()).bytes());
        member.read_to_end(&mut all).unwrap();
    }
    String::from_utf8_lossy(&all).into_owned()
}

/// For each program, its verdict on each test, or else `CE`.
fn verdicts(report: &Value) -> Vec<String> {
    let word = |it: &Value| it["verdict"].as_str().unwrap().to_owned();
    let all = |it: &Value| match it["tests"].as_array().filter(|_| it["verdict"] != "CE") {
        Some(tests) => Vec::from_iter(tests.iter().map(word)).join(" "),
        None => word(it),
    };
    report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(all)
        .collect()
}

/// Exports, and holds the verdicts in another folder against `wanted` and against the teacher's.
#[track_caller]
fn assert_verdicts(desk: &Desk, programs: &[&str], wanted: &[&str]) -> Value {
    let report = desk.json(&export("./p", &[]), 0);
    let student = Desk::new();
    for file in programs.iter().chain(&["pack.zip"]) {
        student.copy(desk.path(file), file);
    }
    let code = i32::from(wanted.iter().any(|it| it.split(' ').any(|it| it != "AC")));
    let theirs = student.json(&[&["test", "-p", "pack.zip"], programs].concat(), code);
    assert_eq!(verdicts(&theirs), wanted);
    let mut own = [&["test", "-p", "./p"], programs].concat();
    for test in report["tests"].as_array().unwrap() {
        own.extend(["--only", test.as_str().unwrap()]);
    }
    assert_eq!(verdicts(&desk.json(&own, code)), wanted);
    report
}

#[test]
fn a_pack_has_the_visible_tests_and_nothing_secret() {
    if !has(&["python"]) {
        return;
    }
    let manifest = r#"# SECRET comment
        reference = "SECRET.py"
        check = { ignore_prompts = true }
        forbid = ["sum"]
        [[tests]]
        name = "SECRET name"
        input = "SECRET\n"
        output = "SECRET\n"
        hint = "SECRET hint"
        files = ["SECRET.txt"]
        [[tests]]
        name = "all of it"
        visible = true
        hint = "A hint for all."
        args = ["two words"]
        input = "a \"b\"\n"
        files = ["words/in.bin"]
        writes = ["log.txt"]
        [[tests]]
        visible = true
        input = "x\n"
        exit = "nonzero"
        stderr = "Usage"
        output = ""
    "#;
    let right = "import sys\nif len(sys.argv) < 2: sys.exit('Usage')\n\
        print(input('Text: '), sys.argv[1], open('in.bin', 'rb').read(), open('words/in.bin', 'rb').read())\n\
        open('log.txt', 'w').write('done')\n";
    let desk = Desk::with(&[
        ("p/problem.toml", manifest),
        ("p/SECRET.py", &format!("{right}# SECRET\n")),
        ("p/SECRET.txt", "SECRET"),
        ("p/notes.md", "SECRET"),
        ("p/data/sample/1.in", "\n"),
        ("p/data/sample/1.exit", "1\n"),
        ("p/data/regression/SECRET.in", "SECRET\n"),
        ("p/data/regression/SECRET.ans", "SECRET\n"),
        ("right.py", &right.replace("Text: ", "Your words? ")),
        ("wrong.py", &right.replace("done", "half")),
        ("forbidden.py", &format!("{right}sum([])\n")),
    ]);
    desk.write("p/words/in.bin", b"\xff\0\r\n");
    let programs = ["right.py", "wrong.py", "forbidden.py"];
    assert_verdicts(&desk, &programs, &["AC AC AC", "WA AC AC", "CE"]);
    let all = contents(&desk);
    assert!(
        all.contains("A hint for all.") && !all.contains("SECRET"),
        "{all}"
    );
}

#[test]
fn functions_drivers_and_the_course_s_languages_carry_over() {
    if !has(&["python"]) {
        return;
    }
    let calls = "reference = 'ref.py'\n[[tests]]\ncall = 'SECRET(1)'\noutput = 1\n\
        [[tests]]\ncall = 'twice(\"a\")'\nvisible = true\n\
        [[tests]]\ncall = 'twice([1.5])'\noutput = [1.5, 1.5]\nvisible = true\n";
    let desk = Desk::with(&[
        (
            "judge.toml",
            "# SECRET\n[languages.snake]\nlike = 'python'\nextensions = ['snake']\n",
        ),
        ("p/problem.toml", calls),
        ("p/ref.py", "def twice(x): return x + x\n"),
        ("right.snake", "def twice(x): return x * 2\n"),
        ("wrong.py", "def twice(x): return x\n"),
        (
            "lib/driver.py",
            "from work import twice\nprint(twice(input()))\n",
        ),
    ]);
    assert_verdicts(&desk, &["right.snake", "wrong.py"], &["AC AC", "WA WA"]);
    assert!(!contents(&desk).contains("SECRET"));
    desk.write(
        "p/problem.toml",
        "supplied = ['../lib']\n[[tests]]\ninput = 'a'\noutput = 'aa'\nvisible = true\n",
    );
    let report = assert_verdicts(&desk, &["p/ref.py", "wrong.py"], &["AC", "WA"]);
    assert!(
        report["warnings"]
            .to_string()
            .contains("supplied/lib/driver.py")
    );
    desk.run(
        &export("./p", &["--", "--compare", "contains", "--time-limit", "7"]),
        0,
    );
    assert!(contents(&desk).contains("time = 7.0") && contents(&desk).contains("contains"));
}

#[test]
fn a_package_s_pack_is_a_package() {
    if !has(&["c"]) {
        return;
    }
    for (package, right) in [
        ("modern", "p/submissions/accepted/exact.c"),
        ("polygon", "p/solutions/main.c"),
    ] {
        let desk = Desk::with(&[(
            "wrong.c",
            "#include <stdio.h>\nint main() { puts(\"-77\"); }\n",
        )]);
        desk.copy(fixture(&format!("packages/{package}")), "p");
        let report = assert_verdicts(&desk, &[right, "wrong.c"], &["AC", "WA"]);
        let files = report["files"].to_string();
        for secret in [
            "secret",
            "submissions",
            "solutions",
            "gen.c",
            "val.c",
            "positive",
            "tests/02",
        ] {
            assert!(!files.contains(secret), "{files}");
        }
    }
}

#[test]
fn an_interactor_goes_with_the_pack() {
    if !has(&["python"]) {
        return;
    }
    let interactor = "import sys\nword = open(sys.argv[1]).read().strip()\nprint(word, flush=True)\n\
        sys.exit(0 if input() == word else 1)\n";
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            "interactor = 'talk.py'\n[[tests]]\ninput = 'hi'\nvisible = true\n",
        ),
        ("p/talk.py", interactor),
        ("p/reference.py", "print(input())\n"),
        ("wrong.py", "print(input() * 2)\n"),
    ]);
    assert_verdicts(&desk, &["p/reference.py", "wrong.py"], &["AC", "WA"]);
}

#[test]
fn a_pack_that_would_check_nothing_or_tell_a_secret_is_refused() {
    if !has(&["python"]) {
        return;
    }
    let reference = "import helper\nprint(helper.solve(int(input())))\n";
    let desk = Desk::with(&[
        ("p/reference.py", reference),
        ("p/helper.py", "def solve(n): return n\n"),
        ("p/imports.py", "import helper\n"),
        ("p/in/big.txt", "7\n"),
        ("p/copy/a.txt", &format!("# Mine\n{reference}")),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "1\n"),
    ]);
    desk.run(&export("./p", &[]), 2).says("no test is visible");
    desk.write("p/data/sample/1.in", "2\n");
    desk.write("p/data/sample/1.ans", "2\n");
    for (manifest, cause) in [
        ("supplied = ['data']", "belongs to a secret test"),
        ("supplied = ['reference.py']", "is the reference"),
        ("supplied = ['copy']", "holds a copy of the reference"),
        ("supplied = ['problem.toml']", "describes the secret tests"),
        (
            "[[tests]]\nvisible = true\noutput = ''\nfiles = ['data/secret']",
            "belongs to a secret test",
        ),
        (
            "[[tests]]\nvisible = true\noutput = ''\nfiles = ['in']\n\
            [[tests]]\noutput = ''\nfiles = ['in']\nargs = ['in/big.txt']",
            "belongs to a secret test",
        ),
        (
            "check = { program = 'imports.py' }",
            "is a part of the reference",
        ),
    ] {
        desk.write("p/problem.toml", manifest);
        desk.run(&export("./p", &[]), 2).says(cause);
        assert!(!desk.path("pack.zip").exists());
    }
    desk.run(&export("./p", &["--allow", "p/helper.py"]), 0)
        .says("checker/helper.py");
    let test = "[[tests]]\noutput = ''\nfiles = ['in']\n";
    desk.write("p/problem.toml", format!("{test}{test}visible = true"));
    desk.run(&export("./p", &[]), 0).says("in/big.txt");
}

#[test]
fn a_pack_may_hold_several_problems() {
    if !has(&["python"]) {
        return;
    }
    let tests = |output: u32| {
        format!(
            "aliases = ['ex{output}']\n[[tests]]\noutput = '{output}'\nvisible = true\n\
            [[tests]]\ninput = 'SECRET'\noutput = 'SECRET'\n"
        )
    };
    let desk = Desk::with(&[
        ("one/problem.toml", &tests(1)),
        ("two/problem.toml", &tests(2)),
    ]);
    let report = desk.json(&export("./one", &["-p", "./two"]), 0);
    assert_eq!(report["problems"], serde_json::json!(["one", "two"]));
    assert!(!contents(&desk).contains("SECRET"));
    desk.run(&export("./one", &["-p", "./one"]), 2)
        .says("two problems are named");

    let student = Desk::with(&[("mine.py", "print(1)\n"), ("ex2.py", "print(2)\n")]);
    student.copy(desk.path("pack.zip"), "pack.zip");
    for (file, problem, code, said) in [
        ("mine.py", "pack.zip/one", 0, "one: 1 test"),
        ("mine.py", "pack.zip/two", 1, "two: 1 test"),
        ("ex2.py", "pack.zip", 0, "two: 1 test"),
        (
            "mine.py",
            "pack.zip",
            2,
            "-p pack.zip/one or -p pack.zip/two",
        ),
        ("mine.py", "pack.zip/six", 2, "no problem `pack.zip/six`"),
    ] {
        student.run(&["test", file, "-p", problem], code).says(said);
    }
    let mut zip = zip::ZipArchive::new(File::open(desk.path("pack.zip")).unwrap()).unwrap();
    zip.extract(student.path("pack")).unwrap();
    student.run(&["test", "ex2.py", "-p", "pack"], 0);
    student
        .run(&["test", "mine.py", "-p", "pack"], 2)
        .says("-p pack/one or -p pack/two");
}

#[test]
fn what_a_driver_includes_must_be_supplied_too() {
    if !has(&["c", "python"]) {
        return;
    }
    let test = "[[tests]]\ninput = '2'\noutput = '4'\nvisible = true\n";
    let driver = "#include <stdio.h>\n#include \"twice.h\"\n\
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n";
    let desk = Desk::with(&[
        ("p/main.c", driver),
        ("p/twice.h", "int twice(int n);\n"),
        ("class/ann.c", "int twice(int n) { return 2 * n; }\n"),
        (
            "p/main.py",
            "from work import twice\nprint(twice(int(input())))\n",
        ),
        ("p/work.py", "def twice(n): pass\n"),
        ("p/right.py", "def twice(n): return 2 * n\n"),
    ]);
    let state = |keys: &str| desk.write("p/problem.toml", format!("{keys}\n{test}"));
    state("supplied = ['main.c']");
    desk.run(&export("./p", &[]), 2)
        .says("twice.h, which students' programs do not get");
    let graded = desk.json(&["grade", "class", "-p", "./p", "--out", "out"], 0);
    assert_eq!(graded["warnings"][0]["kind"], "not-supplied");
    let site = ["--to", "gradescope", "--language", "c", "--out", "site.zip"];
    let binary = desk.stand_in();
    desk.run(
        &[&["export", "-p", "./p", "--binary", &binary], &site[..]].concat(),
        0,
    )
    .says("which students' programs do not get");
    state("supplied = ['main.c', 'twice.h']");
    assert_verdicts(&desk, &["class/ann.c"], &["AC"]);
    // The template of the students' module is not needed, and a helper is.
    state("supplied = ['main.py']\nreference = 'right.py'");
    desk.run(&export("./p", &[]), 0);
    desk.write(
        "p/main.py",
        format!("import aid\n{}", desk.read("p/main.py")),
    );
    desk.write("p/aid.py", "LIMIT = 5\n");
    desk.run(&export("./p", &[]), 2).says("aid.py, which");
}

#[test]
fn a_file_that_only_secret_tests_name_or_a_backup_is_kept_out() {
    let desk = Desk::with(&[("p/in/a.txt", "1\n"), ("p/in/big.txt", "7\n")]);
    let manifest = |top: &str, each: &str, visible: &str, secret: &str| {
        let test = format!("[[tests]]\noutput = '1'\n{each}\n");
        let text = format!("{top}\n{test}visible = true\n{visible}\n{test}{secret}\n");
        desk.write("p/problem.toml", text);
    };
    for (top, each) in [("", "files = ['in']"), ("supplied = ['in']", "")] {
        for naming in [
            "args = ['big.txt']",
            "args = ['--file=./big.txt']",
            "input = 'load big.txt'",
        ] {
            manifest(top, each, "input = 'a.txt very-big.txt'", naming);
            desk.run(&export("./p", &[]), 2)
                .says("big.txt, which")
                .says("belongs to a secret test");
        }
        manifest(top, each, "input = 'big.txt'", "args = ['big.txt']");
        desk.run(&export("./p", &[]), 0);
    }
    desk.write("p/in/a.txt~", "2\n");
    desk.run(&export("./p", &[]), 2).says("is a backup");
    desk.run(&export("./p", &["--allow", "p/in/a.txt~"]), 0);
}
