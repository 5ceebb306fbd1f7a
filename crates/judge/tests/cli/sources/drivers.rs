//! A supplied driver runs whatever the submission is called and whatever else it holds.

use serde_json::Value;

use crate::support::{Desk, has};

/// A problem whose one example is the area of 2 by 3, with these supplied files, and a class.
fn desk(supplied: &[(&str, &str)], class: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(&[
        ("p/data/sample/1.in", "2 3\n"),
        ("p/data/sample/1.ans", "6\n"),
    ]);
    let names = Vec::from_iter(supplied.iter().map(|(name, _)| name));
    desk.write(
        "p/problem.toml",
        format!("supplied = {names:?}\n[limits]\ntime = 20"),
    );
    for (folder, files) in [("p", supplied), ("class", class)] {
        for (name, text) in files {
            desk.write(&format!("{folder}/{name}"), text);
        }
    }
    desk
}

/// Each student's name begins with the verdict that they must get, or with the state.
#[track_caller]
fn grade(desk: &Desk) -> Value {
    let report = desk.json(
        &[
            "grade",
            "class",
            "-p",
            "p",
            "--out",
            "out",
            "--feedback-budget",
            "0",
        ],
        0,
    );
    let rows = report["submissions"].as_array().unwrap();
    assert_eq!(rows.len(), desk.path("class").read_dir().unwrap().count());
    for row in rows {
        let wanted = row["student"].as_str().unwrap().split('-').next().unwrap();
        assert!(
            row["verdict"] == wanted || row["state"] == wanted,
            "{row:#}"
        );
    }
    report
}

const AREA_PY: &str = "def area(a, b):\n    return a * b\n";
const WRONG_PY: &str = "def area(a, b):\n    return 7\n";
const DRIVER_PY: &str =
    "import sys\nfrom shapes import area\nprint(area(*map(int, sys.stdin.read().split())))\n";

#[test]
fn python_functions_are_called_from_a_file_of_any_name_beside_any_main_part() {
    if !has(&["python"]) {
        return;
    }
    let with_main = format!(
        "def main():\n    print(area(int(input()), 1))\nprint('hello')\nmain()\nexit()\n{AREA_PY}"
    );
    let desk = desk(
        &[("driver.py", DRIVER_PY)],
        &[
            ("AC-name.py", AREA_PY),
            ("AC-main.py", &with_main),
            ("AC-driver/driver.py", AREA_PY),
            (
                "AC-nested/src/Shapes (1).py",
                "from times import times\ndef area(a, b): return times(a, b)",
            ),
            ("AC-nested/src/times.py", "def times(a, b): return a * b"),
            ("AC-two/mine.py", &format!("import unittest\n{AREA_PY}")),
            ("AC-two/one.py", "print(1)"),
            ("AC-two/two.py", "print(2)"),
            ("WA-prints.py", &format!("{WRONG_PY}print(6)")),
            ("RE-whole.py", "print(6)"),
            ("ambiguous-versions/a.py", &format!("{AREA_PY}print(1)")),
            ("ambiguous-versions/b.py", &format!("{WRONG_PY}print(2)")),
        ],
    );
    grade(&desk);
    // The problem's own solution lies beside the driver, and must not be taken for the module.
    desk.write("p/shapes.py", AREA_PY);
    desk.run(&["test", "class/WA-prints.py", "-p", "p"], 1);
}

#[test]
fn a_module_may_have_the_name_of_a_library_or_be_loaded_by_name() {
    if !has(&["python"]) {
        return;
    }
    let mean = |value| format!("def mean(numbers): return {value}\nprint('mine')");
    grade(&desk(
        &[(
            "driver.py",
            "import statistics\nprint(statistics.mean([6]))",
        )],
        &[("AC-a.py", &mean(6)), ("WA-b.py", &mean(7))],
    ));
    grade(&desk(
        &[(
            "driver.py",
            "import importlib\nprint(importlib.import_module('shapes').area(2, 3))",
        )],
        &[("AC-a.py", AREA_PY), ("WA-b.py", WRONG_PY)],
    ));
}

#[test]
fn a_reference_may_be_a_whole_program_and_a_package_that_the_driver_lacks_fails_no_student() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("driver.py", DRIVER_PY)], &[("a.py", AREA_PY)]);
    desk.write("whole.py", "a, b = map(int, input().split())\nprint(a * b)");
    let stress = ["stress", "class/a.py", "-p", "p", "--reference", "whole.py"];
    desk.run(
        &[
            &stress[..],
            &["--format", "a: 1..9, b: 1..9", "--cases", "9"],
        ]
        .concat(),
        0,
    );
    desk.write(
        "p/driver.py",
        format!("import gradescope_utils\n{DRIVER_PY}"),
    );
    desk.run(&["grade", "class", "-p", "p", "--out", "out"], 3)
        .says("imports gradescope_utils, which is not installed");
}

#[test]
fn a_supplied_library_with_a_main_of_its_own_is_no_driver() {
    if !has(&["python", "java"]) {
        return;
    }
    grade(&desk(
        &[
            (
                "reader.py",
                "try:\n    import absent\nexcept ImportError:\n    pass\ndef six(): return 6\nif __name__ == '__main__':\n    print('demo')",
            ),
            (
                "Six.java",
                "public class Six { public static void main(String[] a) { System.out.println(0); } }",
            ),
        ],
        &[
            ("AC-uses.py", "import reader\nprint(reader.six())"),
            ("AC-ignores.py", "print(6)"),
            (
                "AC-java.java",
                "class A { public static void main(String[] a) { System.out.println(6); } }",
            ),
        ],
    ));
}

#[test]
fn unit_tests_run_however_they_are_started_and_nothing_passes_without_them() {
    if !has(&["python", "c"]) {
        return;
    }
    let case = "import unittest\nfrom shapes import area\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(area(2, 3), 6)\n";
    for tests in [
        format!("{case}if __name__ == '__main__':\n    unittest.main()"),
        format!("{case}unittest.main(exit=False)"),
        case.to_owned(),
        "from shapes import *\ndef test_area():\n    assert area(2, 3) == 6".to_owned(),
    ] {
        let desk = desk(
            &[("test_shapes.py", &tests)],
            &[
                ("AC-right.py", AREA_PY),
                ("RE-wrong.py", WRONG_PY),
                ("RE-exits.py", &format!("{WRONG_PY}import sys\nsys.exit(0)")),
                ("RE-other.c", "int main(void) {}"),
            ],
        );
        desk.write("p/data/sample/1.ans", "");
        grade(&desk);
        assert!(
            desk.read("out/students/RE-other.html")
                .contains("only a submission in python")
        );
    }
}

#[test]
fn a_whole_program_in_another_language_may_do_the_work_of_a_driver_that_reads_input() {
    if has(&["python", "c"]) {
        let desk = desk(
            &[("driver.py", DRIVER_PY)],
            &[
                (
                    "AC-whole.c",
                    "int puts(const char *); int main(void) { puts(\"6\"); }",
                ),
                ("CE-part.c", "int area;"),
            ],
        );
        grade(&desk);
        assert!(
            desk.read("out/students/CE-part.html")
                .contains("only a submission in python")
        );
    }
}

#[test]
fn c_functions_are_linked_or_included_beside_their_own_main() {
    if !has(&["c"]) {
        return;
    }
    let area = "int area(int a, int b) { return a * b; }\n";
    let main = "int area(int, int);\nint main(void) { area(1, 1); }\n";
    let both = format!("{area}{main}");
    for start in ["int area(int, int);", "#include \"shapes.c\""] {
        let driver = format!(
            "#include <stdio.h>\n{start}\nint main(void) {{ printf(\"%d\", area(2, 3)); }}"
        );
        let desk = desk(
            &[("main.c", &driver)],
            &[
                ("AC-own.c", &both),
                ("AC-same/main.c", &both),
                ("AC-same/notes.h", ""),
                ("AC-split/area.c", area),
                ("AC-split/one.c", main),
                ("AC-split/two.c", &format!("// another\n{main}")),
                (
                    "WA-prints.c",
                    "#include <stdio.h>\nint area(int a, int b) { return 7; }\nint main(void) { puts(\"6\"); }",
                ),
            ],
        );
        desk.write("judge.toml", "languages.c.flags = '-Wall -Werror'");
        grade(&desk);
    }
}

#[test]
fn java_classes_are_found_in_any_package_beside_their_own_main() {
    if !has(&["java"]) {
        return;
    }
    let shapes = "class Shapes { public static int area(int a, int b) { return a * b; } }";
    let own = "public class Main { public static void main(String[] a) { System.out.println(Shapes.area(1, 1)); } }";
    let driver = "public class Main { public static void main(String[] a) { System.out.println(Shapes.area(2, 3)); } }";
    grade(&desk(
        &[("Main.java", driver)],
        &[
            ("AC-own.java", &format!("package a.b;\n{shapes}\n{own}")),
            (
                "AC-split/src/lab/Shapes.java",
                &format!("package lab;\npublic {shapes}"),
            ),
            (
                "AC-split/src/app/Main.java",
                &format!("package app;\nimport lab.Shapes;\n{own}"),
            ),
        ],
    ));
    grade(&desk(
        &[("Main.java", &format!("import lab.Shapes;\n{driver}"))],
        &[
            ("AC-none.java", &format!("public {shapes}")),
            ("AC-same.java", &format!("package lab; public {shapes}")),
        ],
    ));
}

#[test]
fn the_other_languages_take_any_name_and_an_own_main_too() {
    for (language, driver, submission) in [
        (
            "node",
            (
                "driver.js",
                "const { area } = require('./shapes');\nconst n = require('fs').readFileSync(0, 'utf8').split(' ');\nconsole.log(area(+n[0], +n[1]));",
            ),
            (
                "AC-a.js",
                "function area(a, b) { return a * b; }\nconsole.log(require('fs').readFileSync(0, 'utf8'), area(1, 1));\nmodule.exports = { area };",
            ),
        ),
        (
            "rust",
            (
                "driver.rs",
                "mod shapes;\nfn main() { println!(\"{}\", shapes::area(2, 3)); }",
            ),
            (
                "AC-a.rs",
                "pub fn area(a: i32, b: i32) -> i32 { a * b }\nfn main() {}",
            ),
        ),
        (
            "go",
            (
                "driver.go",
                "package main\nimport \"fmt\"\nfunc main() { fmt.Println(area(2, 3)) }",
            ),
            (
                "AC-a.go",
                "package shapes\nfunc area(a, b int) int { return a * b }\nfunc main() {}",
            ),
        ),
        (
            "kotlin",
            ("driver.kt", "fun main() { println(area(2, 3)) }"),
            (
                "AC-a.kt",
                "package lab\nfun area(a: Int, b: Int) = a * b\nfun main() {}",
            ),
        ),
    ] {
        if has(&[language]) {
            grade(&desk(&[driver], &[submission]));
        }
    }
}

#[test]
fn no_error_quotes_the_driver_to_a_student() {
    for (language, driver, submission, said) in [
        (
            "cpp",
            (
                "driver.cpp",
                "#include \"a.cpp\"\nint main() { return area(4217, 3) != 12651; }",
            ),
            ("CE-a.cpp", "int area();"),
            "too many arguments",
        ),
        (
            "c",
            (
                "driver.c",
                "#include <assert.h>\nint area(int, int);\nint main(void) { assert(area(4217, 3) == 12651); }",
            ),
            ("RE-a.c", "int area(int a, int b) { return 0; }"),
            "driver.c, line 3",
        ),
        (
            "java",
            (
                "D.java",
                "class D { public static void main(String[] a) { Shapes.area(4217, 3); } }",
            ),
            ("CE-a.java", "class Shapes {}"),
            "area(int,int)",
        ),
        (
            "rust",
            (
                "driver.rs",
                "mod shapes;\nfn main() { shapes::area(4217, 3); }",
            ),
            ("CE-a.rs", "pub fn area() {}"),
            "takes 0 arguments",
        ),
        (
            "python",
            (
                "driver.py",
                "import shapes\nassert shapes.area(4217, 3) == 12651",
            ),
            ("RE-a.py", "def area(a, b): return a / 0"),
            "RE-a.py, line 1",
        ),
        (
            "python",
            (
                "test_a.py",
                "import unittest, shapes\nclass T(unittest.TestCase):\n    def test(self):\n        with self.subTest(a=4217):\n            self.assertEqual(shapes.area(4217, 3), 12651)",
            ),
            ("RE-a.py", WRONG_PY),
            "AssertionError: 7 !=",
        ),
        (
            "node",
            (
                "driver.js",
                "const s = require('./shapes');\nconsole.log(s.area(4217, 3));",
            ),
            ("RE-a.js", "exports.other = 1;"),
            "is not a function",
        ),
    ] {
        if has(&[language]) {
            let desk = desk(&[driver], &[submission]);
            grade(&desk);
            let page = desk.read(&format!("out/students/{}.html", &submission.0[..4]));
            assert!(
                page.contains(said) && !page.contains("4217") && !page.contains("12651"),
                "{page}"
            );
        }
    }
}

#[test]
fn a_supplied_data_file_is_in_the_working_folder_of_cold_and_warm_runs() {
    if !has(&["python"]) {
        return;
    }
    let count = "print(len(open('words.txt').read().split()))";
    let desk = desk(&[("words.txt", "a b c d e f")], &[("AC-a.py", count)]);
    grade(&desk);
    desk.write("six.py", "print(6)");
    let stress = [
        "stress",
        "class/AC-a.py",
        "-p",
        "p",
        "--reference",
        "six.py",
        "--format",
        "a: 1..99, b: 1..9",
        "--cases",
        "50",
    ];
    let report = desk.json(&stress, 0);
    assert_eq!(report["modes"]["solution"], "reset", "{report:#}");
}

#[test]
fn students_have_the_packages_of_the_teachers_virtual_environment_but_not_its_editable_folders() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(
        &[],
        &[
            ("AC-a.py", "import course\nprint(course.SIX)"),
            ("RE-b.py", "import answers\nprint(6)"),
        ],
    );
    desk.write("work/answers.py", "");
    desk.shell(
        "python3 -m venv --without-pip env && cd env/lib/*/site-packages && echo 'SIX = 6' > course.py && echo $OLDPWD/work > work.pth",
        0,
    );
    desk.shell("VIRTUAL_ENV=$PWD/env judge grade class -p p --out active --feedback-budget 0 && grep AC-a.*,AC, active/grades.csv", 0);
    desk.write(
        "judge.toml",
        format!("languages.python.tool = {:?}", desk.path("env/bin/python")),
    );
    grade(&desk);
}

#[test]
fn a_driver_that_reports_by_its_exit_code_passes_only_if_its_assertions_ran_and_held() {
    if !has(&["c", "java", "node", "python"]) {
        return;
    }
    let unittest = "import unittest\nfrom shapes import area\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(area(2, 3), 6)\nprint(end='')\nunittest.main(exit=False)\n";
    let python = "import sys\ndef area(a, b):\n    BODY\n";
    let cases = [
        ("t.py", unittest, python, "return a * b", "return 7"),
        (
            "t.py",
            "'\\n>>> shapes.area(2, 3)\\n6\\n'\nimport doctest, shapes\nassert not doctest.testmod().failed\n",
            "def area(a, b):\n    return BODY\nprint(area(int(input()), 1))\n",
            "a * b",
            "7",
        ),
        (
            "t.py",
            "from shapes import area\nassert area(2, 3) == 6\n",
            python,
            "return a * b",
            "raise SystemExit",
        ),
        (
            "t.py",
            "from shapes import area\nassert area(2, 3) == 6\n",
            python,
            "return a * b",
            "sys.exit()",
        ),
        (
            "t.js",
            "const area = require('./shapes')\nconsole.assert(area(2, 3) === 6)\n",
            "module.exports = (a, b) => BODY;\n",
            "a * b",
            "7",
        ),
        (
            "T.java",
            "class T { public static void main(String[] args) { assert Shapes.area(2, 3) == 6; } }",
            "class Shapes { static int area(int a, int b) { return BODY; } }",
            "a * b",
            "7",
        ),
        (
            "t.c",
            "#include <assert.h>\nint area(int, int);\nint main(void) { assert(area(2, 3) == 6); }\n",
            "#include <stdlib.h>\nint area(int a, int b) { BODY; }\n",
            "return a * b",
            "exit(0)",
        ),
    ];
    for (name, driver, program, right, wrong) in cases {
        let desk = desk(&[(name, driver)], &[]);
        desk.write("p/data/sample/1.ans", "");
        for (verdict, body) in [("AC", right), ("RE", wrong)] {
            let path = format!("class/{verdict}{}", &name[1..]);
            desk.write(&path, program.replace("BODY", body));
        }
        grade(&desk);
    }
}
