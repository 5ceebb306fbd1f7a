//! Programs of several files.

use crate::languages::run;
use crate::support::{Desk, has};

fn folder(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (name, text) in files {
        desk.write(&format!("program/{name}"), text);
    }
    desk.write("program/__MACOSX/._main.c", "junk");
    desk.write("program/notes.pdf", "junk");
    desk
}

#[test]
fn a_folder_is_one_program() {
    let cases: [(&str, &[(&str, &str)]); 6] = [
        (
            "cpp",
            &[
                (
                    "src/start.cpp",
                    "#include <cstdio>\n#include \"math.h\"\n#include \"part.cpp\"\nint main() { std::printf(\"%d\", one() + two() + four()); }",
                ),
                (
                    "src/part.cpp",
                    "int four() { return\n#include \"four.inc\"\n; }",
                ),
                ("src/four.inc", "4"),
                ("src/one.cpp", "// int main() {}\nint one() { return 1; }"),
                ("other/one.c", "int two() { return 2; }"),
                ("include/math.h", "int one(); int two();"),
            ],
        ),
        (
            "java",
            &[
                (
                    "src/app/Start.java",
                    "package app; import lib.Heap; public class Start { public static void main(String[] a) { System.out.println(Heap.top()); } }",
                ),
                (
                    "src/lib/heap v2.java",
                    "package lib; public class Heap { public static int top() { return 7; } public static void main(String[] a) {} }",
                ),
                ("src/module-info.java", "module app {}"),
                (
                    "test/StartTest.java",
                    "import org.junit.Test; class StartTest {}",
                ),
            ],
        ),
        (
            "python",
            &[
                ("solve.py", "from pack.inner import value\nprint(value)"),
                (
                    "pack/inner.py",
                    "from . import base\nvalue = base.SIX + 1\nif __name__ == '__main__': print('no')",
                ),
                ("pack/base.py", "SIX = 6"),
                ("test_solve.py", "import unittest, solve"),
                ("unused.py", "def broken(:"),
            ],
        ),
        (
            "rust",
            &[
                (
                    "src/main.rs",
                    "mod a; fn main() { println!(\"{}\", a::b::SEVEN.trim()); }",
                ),
                ("src/a.rs", "pub mod b;"),
                (
                    "src/a/b.rs",
                    "pub const SEVEN: &str = include_str!(\"../../seven.txt\");",
                ),
                ("seven.txt", "7\n"),
            ],
        ),
        (
            "go",
            &[
                ("a.go", "package main\nfunc seven() int { return 7 }"),
                (
                    "b.go",
                    "package main\nimport \"fmt\"\nfunc main() { fmt.Println(seven()) }",
                ),
            ],
        ),
        (
            "node",
            &[
                ("a.js", "console.log(require('./lib/b'))"),
                ("lib/b.js", "module.exports = require('../seven.json')"),
                ("seven.json", "7"),
            ],
        ),
    ];
    for (language, files) in cases.into_iter().filter(|(language, _)| has(&[language])) {
        run(&folder(files), &["program"], "")
            .prints("7")
            .has("language", language);
    }
}

#[test]
fn a_folder_with_two_programs_or_none_is_refused() {
    let java = |name| format!("class {name} {{ public static void main(String[] a) {{}} }}");
    let (first, second) = (java("Main"), java("Old"));
    let cases: [&[(&str, &str)]; 4] = [
        &[("a.cpp", "int main() {}"), ("b.cpp", "int main() {}")],
        &[("a.cpp", "int main() {}"), ("b.py", "print(1)")],
        &[("main.py", "print(1)"), ("brute.py", "print(1)")],
        &[
            ("Main.java", &first),
            ("Old.java", &second),
            ("Help.java", "class Help { Main main; }"),
        ],
    ];
    for files in cases {
        run(&folder(files), &["program"], "")
            .has("error", "more than one program")
            .has("error", files[1].0);
    }
    run(&folder(&[]), &["program"], "").has("error", "no source file");
}

#[test]
fn a_problems_supplied_files_are_built_with_each_submission() {
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            "supplied = ['main.c', 'twice.h', 'grader.py', 'Grader.java']\n",
        ),
        ("p/data/sample/1.in", "4\n"),
        ("p/data/sample/1.ans", "8\n"),
        ("p/twice.h", "int twice(int);"),
        (
            "p/main.c",
            "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }",
        ),
        (
            "p/grader.py",
            "import twice\nprint(twice.twice(int(input())))",
        ),
        (
            "p/Grader.java",
            "public class Grader { public static void main(String[] a) { System.out.println(Twice.of(4)); } }",
        ),
        (
            "main.c",
            "#include <twice.h>\nint twice(int n) { return 2 * n; }",
        ),
        ("twice.py", "def twice(n): return 2 * n"),
        (
            "1.java",
            "public class Twice { static int of(int n) { return 2 * n; } public static void main(String[] a) {} }",
        ),
    ]);
    for (language, file) in [("c", "main.c"), ("python", "twice.py"), ("java", "1.java")] {
        if has(&[language]) {
            desk.run(&["test", file, "-p", "p"], 0);
        }
    }
}
