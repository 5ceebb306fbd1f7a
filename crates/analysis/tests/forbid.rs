//! What counts as a use of a forbidden name.

use judge_analysis::Dialect::{self, C, Cpp, Java, JavaScript, Python};
use judge_analysis::forbid::{File, offences};

fn lines(dialect: Dialect, rule: &str, files: &[(&str, &str)]) -> Vec<usize> {
    let files = Vec::from_iter(files.iter().map(|&(stem, text)| File { stem, text }));
    let found = offences(dialect, &files, &[rule.to_owned()]);
    found.iter().map(|offence| offence.line).collect()
}

/// Each row has a rule, a source, and the line of its offence or 0.
fn check(dialect: Dialect, table: &[(&str, &str, usize)]) {
    let is_wrong = |(rule, text, line): &&(&str, &str, usize)| {
        lines(dialect, rule, &[("a", text)]).first().unwrap_or(&0) != line
    };
    assert_eq!(
        Vec::from_iter(table.iter().filter(is_wrong)),
        [&("", "", 0); 0]
    );
}

#[test]
fn python() {
    check(
        Python,
        &[
            (
                "sorted",
                "# sorted(a)\nx = 'sorted(a)'\n\"\"\"sorted\"\"\"",
                0,
            ),
            (
                "sorted",
                "def f(a):\n sorted = []\n sorted.append(1)\n return sorted",
                0,
            ),
            (
                "sorted",
                "def f(a):\n return sorted(a)\ndef sorted(a):\n return a",
                0,
            ),
            (
                "sorted",
                "def f(a):\n sorted = 1\ndef g(a):\n return sorted(a)",
                4,
            ),
            (
                "sorted",
                "class A:\n def sorted(self, a):\n  return sorted(a)",
                3,
            ),
            (
                "sorted",
                "x = f(sorted=True)\nx.sorted = 1\nprint(x.sorted)",
                0,
            ),
            ("sorted", "a = 1\nsorted = sorted(a)", 2),
            ("sorted", "order = sorted", 1),
            ("sorted", "print(f'{sorted(a)}')", 1),
            ("sorted", "from builtins import sorted as s", 1),
            ("sorted()", "import builtins as b\nb.sorted(a)", 2),
            (
                "sum",
                "sum = 0\nfor x in a:\n sum = sum + x\n sum += x\nprint(sum)",
                0,
            ),
            (
                "max",
                "def f(max, *, min=0):\n return [max for min in a]",
                0,
            ),
            ("max", "for i, max in a:\n print(max)", 0),
            ("list", "def f(a: list[int]) -> list:\n return a", 0),
            ("sort", "def sort(a):\n a.sort()", 2),
            ("sort", "class S:\n def sort(self, a):\n  a.sort()", 3),
            (
                "sort",
                "class S:\n def sort(self, a):\n  self.sort(a)\ns = S()\ns.sort([])",
                0,
            ),
            ("list.sort", "def f(a):\n a[0].sort()", 2),
            ("itertools", "x = 1\nimport os, itertools as it", 2),
            ("itertools", "from itertools import *", 1),
            ("itertools", "it = __import__('itertools')", 1),
            ("itertools", "def f(a):\n return permutations(a)", 2),
            ("itertools", "itertools = 1\ncount = itertools", 0),
            ("math.sqrt", "import math as m\nm.floor(1)\nm.sqrt(2)", 3),
            ("math.sqrt", "from math import sqrt as root", 1),
            ("math.sqrt", "from math import *\nsqrt(2)", 2),
            ("math.sqrt", "import cmath\ncmath.sqrt(2)", 0),
            ("while", "x = 'while'\nwhile_ = 1\nwhile x: pass", 3),
            ("for", "a = [x for x in b]", 1),
            ("**", "x = 2 ** 3", 1),
        ],
    );
}

#[test]
fn c_and_cpp() {
    check(
        C,
        &[
            (
                "qsort",
                "/* qsort(a) */ char *s = \"qsort\";\nint f(int qsort) { return qsort; }",
                0,
            ),
            ("qsort", "void qsort(int *a) {}\nvoid f() { qsort(0); }", 0),
            ("qsort", "void qsort();\nvoid f() { qsort(0); }", 1),
            ("qsort", "#define SORT qsort\nvoid f() { SORT(0); }", 1),
            (
                "qsort",
                "#define SORT qsort\n#define NAME \"qsort\"\nchar *s = NAME;",
                0,
            ),
            ("string.h", "#include <stdio.h>\n#include <string.h>", 2),
            ("math", "#include <math.h>", 1),
            ("goto", "void f() {\nend: goto end; }", 2),
            (
                "while",
                "#define rep(i, n) for (int i = 0; i < n; i++)\nvoid f() { rep(i, 3) g(); }",
                0,
            ),
            (
                "for",
                "#define rep(i, n) for (int i = 0; i < n; i++)\nvoid f() { rep(i, 3) g(); }",
                1,
            ),
            ("char", "int x;\nchar c;", 2),
        ],
    );
    check(
        Cpp,
        &[
            (
                "sort",
                "void sort(V &a) {\nstd::sort(a.begin(), a.end()); }",
                2,
            ),
            ("sort", "void sort(V &a) {\nsort(a.begin(), a.end()); }", 2),
            (
                "sort",
                "struct S { void sort(V &a) { sort(a); } };\nvoid f() { S s; s.sort(a); }",
                0,
            ),
            ("sort", "void f(list<int> &a) {\na.sort(); }", 2),
            ("std::sort", "void f() {\nsort(a, a + n); }", 2),
            ("sort", "void f() {\nstd::ranges::sort(a); }", 2),
            (
                "sort",
                "void f() { auto sort = [](int a) {};\nsort(1); }",
                0,
            ),
            ("map", "void f() {\nstd::map<int, int> m; }", 2),
            ("map", "void f() { vector<int> map(n);\nmap[0] = 1; }", 0),
            ("max", "int f() {\nreturn max<int>(1, 2); }", 2),
            ("math.h", "#include <cmath>", 1),
            ("<algorithm>", "#include <algorithm>", 1),
            ("string", "#include <string.h>", 0),
        ],
    );
}

#[test]
fn java() {
    check(
        Java,
        &[
            (
                "sort",
                "class A { void sort(int[] a) {\nArrays.sort(a); } }",
                2,
            ),
            (
                "sort",
                "class A { void sort(int[] a) { sort(a); new A().sort(a); A.sort(a); } }",
                0,
            ),
            (
                "sort",
                "class A { void sort(List<Integer> a) {\na.sort(null); } }",
                2,
            ),
            (
                "sorted",
                "class A { int f() { int sorted = 0; return sorted; } }",
                0,
            ),
            ("Arrays.sort", "import static java.util.Arrays.sort;", 1),
            (
                "Arrays.sort",
                "class A { void f() { Collections.sort(a);\nf(Arrays::sort); } }",
                2,
            ),
            (
                "Arrays.sort",
                "class A { void f() {\njava.util.Arrays.sort(a); } }",
                2,
            ),
            (
                "java.util.HashMap",
                "import java.util.*;\nclass A { Object m = new HashMap<>(); }",
                2,
            ),
            ("java.util.stream", "import java.util.stream.*;", 1),
            (
                "Stack",
                "class Stack {}\nclass A { Stack s = new Stack(); }",
                0,
            ),
            (
                "Math.max",
                "import static java.lang.Math.*;\nclass A { int max = max(1, 2); }",
                2,
            ),
        ],
    );
}

#[test]
fn javascript() {
    check(
        JavaScript,
        &[
            (
                "sort",
                "// a.sort()\nconst sort = (a) => a, s = 'sort';\nsort([]);",
                0,
            ),
            ("sort", "function sort(a) {\nreturn [...a].sort(); }", 2),
            ("Array.prototype.sort", "function f(a) {\na.sort(); }", 2),
            ("Math.max", "let max = 0;\nMath.max(max, 1);", 2),
            ("fs", "const files = require('node:fs');", 1),
            (
                "lodash.sortBy",
                "import { sortBy as order } from 'lodash';",
                1,
            ),
            (
                "lodash.sortBy",
                "const _ = require('lodash');\n_.sortBy(a);",
                2,
            ),
            ("Set", "const s = `Set ${1}`;\nnew Set();", 2),
        ],
    );
}

#[test]
fn a_function_in_another_file_is_the_submissions_own() {
    let python = [
        ("a", "from b import sorted\nsorted([])"),
        ("b", "def sorted(a): pass"),
    ];
    assert_eq!(lines(Python, "sorted", &python), [0; 0]);
    let c = [
        ("a", "int f() { return strlen(0); }"),
        ("b", "int strlen(char *s) { return 0; }"),
    ];
    assert_eq!(lines(C, "strlen", &c), [0; 0]);
}

#[test]
fn code_too_deep_to_check_is_not_passed() {
    let text = format!("x = {}sorted(a){}", "(".repeat(2000), ")".repeat(2000));
    assert_eq!(lines(Python, "sorted", &[("a", &text)]), [1]);
}
