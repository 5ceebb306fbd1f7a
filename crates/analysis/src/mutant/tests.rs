use super::*;

/// Each mutant's line, as it reads after the change.
fn lines(dialect: Dialect, text: &str, mistake: Mistake) -> Vec<String> {
    let all = Mutations::of(dialect, text.to_owned());
    let chosen = (0..all.mutants.len()).filter(|&index| all.mutants[index].mistake == mistake);
    chosen
        .map(|index| all.diff(index))
        .map(|diff| diff.before + &diff.added + &diff.after)
        .collect()
}

fn c(body: &str, mistake: Mistake) -> Vec<String> {
    lines(
        Dialect::Cpp,
        &format!("int main() {{\n{body}\n}}\n"),
        mistake,
    )
}

#[test]
fn an_edge_moves_both_ways() {
    let head = "for (int i = 0; i < n; i++) {}";
    assert_eq!(
        c(head, Mistake::Comparison),
        ["for (int i = 0; i <= n; i++) {}"]
    );
    assert_eq!(
        c(head, Mistake::Bound),
        ["for (int i = 0; i < n - 1; i++) {}"]
    );
    let ranges = lines(Dialect::Python, "for i in range(n): pass\n", Mistake::Bound);
    assert_eq!(
        ranges,
        ["for i in range(n + 1): pass", "for i in range(n - 1): pass"]
    );
}

#[test]
fn constants_keep_their_suffix_and_arrays_only_shrink() {
    assert_eq!(
        c("x = 1'000LL;", Mistake::Constant),
        ["x = 1001LL;", "x = 999LL;", "x = 500LL;"]
    );
    assert_eq!(c("int a[20];", Mistake::Constant), ["int a[19];"]);
    assert_eq!(
        lines(Dialect::C, "#define N 7 // days\n", Mistake::Constant),
        ["#define N 8 // days", "#define N 6 // days"]
    );
    assert!(c("while (true) {} while (1) {} return 0;", Mistake::Constant).is_empty());
}

#[test]
fn operators_change_but_streams_and_strings_do_not() {
    assert_eq!(
        c("if (a && b) {}", Mistake::Operator),
        ["if (a) {}", "if (b) {}", "if (a || b) {}"]
    );
    assert_eq!(
        c("x = std::min(a, b);", Mistake::Operator),
        ["x = std::max(a, b);"]
    );
    assert!(c("cin >> a; cout << a << 1;", Mistake::Operator).is_empty());
    assert!(
        lines(
            Dialect::Java,
            r#"class A { void f() { g("n" + a + b); } }"#,
            Mistake::Operator
        )
        .is_empty()
    );
}

#[test]
fn resets_are_dropped_but_not_a_first_value() {
    assert_eq!(
        c(
            "while (t) {\nint sum = 0;\nv.clear();\n}",
            Mistake::DroppedReset
        ),
        ["static int sum = 0;", ";"]
    );
    let python = "total = 0\nfor row in rows:\n    total = 0\n";
    let all = Mutations::of(Dialect::Python, python.to_owned());
    let dropped: Vec<_> = (0..all.mutants.len())
        .filter(|&index| all.mutants[index].mistake == Mistake::DroppedReset)
        .collect();
    assert_eq!(
        dropped
            .iter()
            .map(|&index| all.source(index))
            .collect::<Vec<_>>(),
        ["total = 0\nfor row in rows:\n    pass\n"]
    );
}

#[test]
fn twins_are_swapped() {
    assert_eq!(
        c("int n, m, a[9];\nf(n, a);", Mistake::SwappedVariable),
        ["f(m, a);"]
    );
    let nested = "for i in x:\n    for j in y:\n        f(j)\n";
    assert_eq!(
        lines(Dialect::Python, nested, Mistake::SwappedVariable),
        ["f(i)"]
    );
}

#[test]
fn wide_types_are_narrowed() {
    let narrowed = c("long long sum = 0;\nsum += 1LL * a;", Mistake::NarrowerType);
    assert_eq!(
        narrowed,
        [
            "int sum = 0;",
            "sum = (int) (sum + (1LL * a));",
            "sum += 1 * a;"
        ]
    );
    assert!(c("long long n;\nscanf(\"%lld\", &n);", Mistake::NarrowerType).is_empty());
    assert_eq!(c("long double x;", Mistake::NarrowerType), ["double x;"]);
    let java = "class A { void f() {\nlong area = (long) w * h;\n} }";
    assert_eq!(
        lines(Dialect::Java, java, Mistake::NarrowerType),
        [
            "long area = (int) ((long) w * h);",
            "long area = (int) w * h;"
        ]
    );
}

#[test]
fn what_runs_before_main_needs_its_own_build() {
    let text = "int sieve() { return 5; }\nint primes = sieve();\nint late() { return 7; }\nint main() { late(); }\n";
    let all = Mutations::of(Dialect::Cpp, text.to_owned());
    for index in 0..all.mutants.len() {
        assert_eq!(
            all.is_switchable(index),
            all.diff(index).line > 2,
            "{:?}",
            all.diff(index)
        );
    }
}

#[test]
fn a_compile_error_is_traced_to_its_mutant() {
    let all = Mutations::of(Dialect::C, "int main() { p = p + q; }".to_owned());
    let schema = all.schema(&(0..all.mutants.len()).collect::<Vec<_>>());
    let line = schema
        .text
        .lines()
        .position(|line| line.contains("p - q"))
        .unwrap()
        + 1;
    let blame = schema.blame(
        "a.c",
        &format!("a.c:1:1: warning: x\na.c:{line}:9: error: invalid operands"),
    );
    assert_eq!(
        blame
            .broken
            .iter()
            .map(|&index| all.source(index))
            .collect::<Vec<_>>(),
        ["int main() { p = p - q; }"]
    );
    assert!(blame.suspect.is_empty());
}

/// The lines that have any mutant.
fn mutated_lines(dialect: Dialect, text: &str) -> Vec<usize> {
    let all = Mutations::of(dialect, text.to_owned());
    let mut lines: Vec<_> = (0..all.mutants.len())
        .map(|index| all.diff(index).line)
        .collect();
    lines.dedup();
    lines
}

#[test]
fn a_change_never_runs_into_its_neighbours() {
    assert_eq!(
        c("x = a+-b;", Mistake::Operator),
        ["x = a- -b;", "x = a+b;"]
    );
    let terse = "def f(x):return-x\nif(a)and b:f(1)\n";
    assert_eq!(
        lines(Dialect::Python, terse, Mistake::Operator),
        [
            "def f(x):return x",
            "if(a):f(1)",
            "if b:f(1)",
            "if(a)or b:f(1)"
        ]
    );
}

#[test]
fn a_shift_is_told_from_a_stream() {
    assert_eq!(c("x = mask >> i;", Mistake::Operator), ["x = mask << i;"]);
    let streams = "std::cout << -1; file >> a, line << 2; while (std::cin >> a) {}";
    assert!(c(streams, Mistake::Operator).is_empty());
}

#[test]
fn a_loop_that_is_a_macro_has_bounds_and_a_counter() {
    let text = "#define F(i, a, b) \\\n for (int i = a; i < b; i++)\n#define rep(i, n) F(i, 0, n)\n\
        int main() {\nrep(i, n) {\nF(j, 0, 9) f(j);\n}\n}\n";
    for dialect in [Dialect::C, Dialect::Cpp] {
        let changed = |mistake| lines(dialect, text, mistake);
        assert_eq!(
            changed(Mistake::Bound),
            ["rep(i, n + 1) {", "rep(i, n - 1) {"]
        );
        assert_eq!(changed(Mistake::SwappedVariable), ["F(j, 0, 9) f(i);"]);
        let all = Mutations::of(dialect, text.to_owned());
        assert!((0..all.mutants.len()).all(|index| all.is_switchable(index)));
    }
}

#[test]
fn set_up_and_debugging_are_left_alone_but_an_early_exit_is_not() {
    let cpp = "int main() {\nios::sync_with_stdio(0), cin.tie(0);\ncerr << n + 1;\nif (n) exit(0);\nexit(0);\n}";
    assert_eq!(mutated_lines(Dialect::Cpp, cpp), [4]);
    let python = "sys.setrecursionlimit(10**6)\nprint(n + 1, file=sys.stderr)\nprint(n)\n";
    assert_eq!(mutated_lines(Dialect::Python, python), [3]);
    let java = "class A { Thread t = new Thread(null, job, \"\", 1 << 26); }";
    assert!(mutated_lines(Dialect::Java, java).is_empty());
}

#[test]
fn the_unused_part_of_a_template_is_left_alone() {
    let library = "#define MOD 7\nint power(int e) { return e ? power(e - 1) % MOD : 1; }\nint one() { return 1; }\n";
    let program = format!("{library}int main() {{ return one(); }}\n");
    assert_eq!(mutated_lines(Dialect::Cpp, &program), [3]);
    assert_eq!(mutated_lines(Dialect::Cpp, library), [1, 2, 3]);
    let python = "INF = 99\nN = 5\ndef spare(): return INF + 1\nif N: pass\n";
    assert_eq!(mutated_lines(Dialect::Python, python), [2]);
    let java = "class A {\nint spare() { return 1; }\npublic int hashCode() { return 1; }\nvoid main() {} }";
    assert_eq!(mutated_lines(Dialect::Java, java), [3]);
}

#[test]
fn no_text_makes_it_panic() {
    let sample = "#define r(i) for(;i;)\nint main() { r(é)r (a, r(b)) for (int é = 0; é < 10; é++) if (a[é] && !b) x += 1LL << é; }\ndef f(a, b):\n  return a // b\n";
    let deep = format!(
        "int main() {{ x = {}1{}; }}",
        "(".repeat(20_000),
        ")".repeat(20_000)
    );
    let cuts = sample
        .char_indices()
        .flat_map(|(at, _)| [&sample[..at], &sample[at..]]);
    for text in cuts.chain([deep.as_str()]) {
        for dialect in [Dialect::C, Dialect::Cpp, Dialect::Java, Dialect::Python] {
            let all = Mutations::of(dialect, text.to_owned());
            let every: Vec<usize> = (0..all.mutants.len()).collect();
            assert!(
                every
                    .iter()
                    .all(|&index| all.source(index) != text && all.diff(index).line > 0)
            );
            assert!(all.schema(&every).mutants.len() <= every.len());
        }
    }
}
