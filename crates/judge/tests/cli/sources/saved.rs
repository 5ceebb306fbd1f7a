//! File names, encodings, and Java's classes.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::languages::run;
use crate::support::{Desk, Ran, has};

const C: &str =
    "int puts(const char *); int main(void) { char *new = \"ok\"; return puts(new) < 0; }";

#[test]
fn any_file_name_will_do() {
    let java = "class X { public static void main(String[] a) { System.out.println(\"ok\"); } }";
    for (language, name, source) in [
        ("c", "-o [1107] 리모컨 #2 (최종).c", C),
        ("c", "@'$(a)' \"b\".C", C),
        (
            "cpp",
            "A.C",
            "#include <cstdio>\nint main() { std::puts(\"ok\"); }",
        ),
        ("java", "-1107 리모컨 #[2].JAVA", java),
        ("python", "-c #1 리모컨.PY", "print('ok')"),
        (
            "python",
            "random.py",
            "import random\nprint(random.choice(['ok']))",
        ),
        (
            "rust",
            "-1107 리모컨.v2.RS",
            "fn main() { println!(\"ok\"); }",
        ),
        (
            "node",
            "-e #1 리모컨?.mjs",
            "import fs from 'fs'; fs.writeSync(1, 'ok');",
        ),
    ] {
        if has(&[language]) {
            run(&Desk::with(&[(name, source)]), &["--", name], "")
                .prints("ok")
                .has("language", language);
        }
    }
}

#[test]
fn a_name_that_is_not_unicode_will_do() {
    let desk = Desk::new();
    let name = OsStr::from_bytes(b"\xb8\xae\xb8\xf0\xc4\xc1.c");
    std::fs::write(desk.path("").join(name), C).unwrap();
    Ran::of(desk.command(&["run"]).arg(name).spawn().unwrap())
        .exits(0)
        .says("ok");
}

#[test]
fn two_names_that_are_not_unicode_stay_two_files() {
    let desk = Desk::with(&[("program/notes.txt", "")]);
    for name in [b"\xb0\xa1.c", b"\xb3\xaa.c"] {
        std::fs::write(desk.path("program").join(OsStr::from_bytes(name)), C).unwrap();
    }
    run(&desk, &["program"], "").has("error", "more than one program");
}

/// A word in some encodings, and as it should be printed.
const WORDS: [(&[u8], &str); 4] = [
    (b"\xc1\xa4\xb4\xe4\xc0\xd4\xb4\xcf\xb4\xd9", "정답입니다"),
    // The last byte of this Shift-JIS word is a backslash in ASCII.
    (b"\x82\xb1\x82\xea\x82\xcd\x89\xc2\x94\x5c", "これは可能"),
    (
        b"\xca\xe4\xb3\xf6\xd5\xfd\xc8\xb7\xb4\xf0\xb0\xb8",
        "输出正确答案",
    ),
    (b"d\xe9j\xe0 r\xe9solu", "déjà résolu"),
];

/// Each way to save a template in which `@` stands for a word, with what it should print.
fn savings(template: &str) -> Vec<(Vec<u8>, &'static str)> {
    let template = template.replace('\n', "\r\n");
    let parts: Vec<&[u8]> = template.split('@').map(str::as_bytes).collect();
    let mut all: Vec<_> = WORDS
        .iter()
        .map(|(bytes, word)| (parts.join(*bytes), *word))
        .collect();
    let marked = format!("\u{feff}{}", template.replace('@', "한é"));
    all.push((
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "한é",
    ));
    all.push((marked.into_bytes(), "한é"));
    all
}

#[test]
fn any_encoding_will_do() {
    let java =
        "class A { public static void main(String[] a) { // @\nSystem.out.println(\"@\");\n} }\n";
    for (language, name, template, step) in [
        (
            "c",
            "a.c",
            "#include <stdio.h>\nint main(void) { // @\nputs(\"@\");\n}\n",
            1,
        ),
        ("python", "a.py", "# @\nprint('@')\n", 1),
        ("java", "A.java", java, 4),
    ] {
        for (bytes, word) in savings(template)
            .into_iter()
            .step_by(step)
            .filter(|_| has(&[language]))
        {
            let desk = Desk::new();
            desk.write(name, bytes);
            run(&desk, &[name], "").prints(word);
        }
    }
}

#[test]
fn a_python_coding_line_is_believed_only_when_it_is_true() {
    let desk = Desk::new();
    for (source, word) in [
        (&b"# -*- coding: cp1251 -*-\nprint('\xe4\xe0')"[..], "да"),
        (b"# coding: utf-8\nprint('\xc1\xa4\xb4\xe4')", "정답"),
        ("\u{feff}# coding: cp949\nprint('정답')".as_bytes(), "정답"),
    ] {
        desk.write("a.py", source);
        run(&desk, &["a.py"], "").prints(word);
    }
}

#[test]
fn the_main_class_is_found_whatever_it_is_called() {
    if !has(&["java"]) {
        return;
    }
    let main = |word| {
        format!("public static void main(String... a) {{ System.out.println(\"{word}\"); }}")
    };
    let (right, wrong) = (main("right"), main("wrong"));
    for source in [
        format!(
            "package 백준.gold; // public class Other\npublic final class 리모컨_1107 {{ {right} }}"
        ),
        format!(
            "class A {{ {wrong} }} public class Solution {{ {right} static class B {{ {wrong} }} }}"
        ),
        format!("class Heap {{ {wrong} }} class Main {{ {right} }}"),
        format!("public class Outer {{ static class Inner {{ {right} }} }}"),
    ] {
        run(&Desk::with(&[("Main.java", &source)]), &["Main.java"], "").prints("right");
    }
}

#[test]
fn a_source_past_the_size_limit_is_refused() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("a.c"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    run(&desk, &["a.c"], "").has("error", "larger than 8 MiB");
}
