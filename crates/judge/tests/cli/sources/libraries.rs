//! The user's own programs may use files around them.

use crate::languages::run;
use crate::support::{Desk, has};

#[test]
fn includes_are_followed_and_an_edit_to_any_of_them_is_seen() {
    let desk = Desk::with(&[
        ("lib/x.hpp", "#include \"deep/y.hpp\"\n"),
        ("lib/deep/y.hpp", "#define Y 1\n"),
    ]);
    desk.write("mine/ac/z", "#define Z 20\n");
    desk.write("far/w.h", "#define W 300\n");
    let absolute = desk.path("far/w.h");
    let includes = format!("#include \"../lib/x.hpp\"\n#include <ac/z>\n#include {absolute:?}\n");
    desk.write(
        "round/a.cpp",
        includes + "int main() { __builtin_printf(\"%d\", Y + Z + W + V); }",
    );
    let args = ["round/a.cpp", "--include", "mine", "--flags", "-DV=4000"];

    run(&desk, &args, "").prints("4321");
    desk.write("lib/deep/y.hpp", "#define Y 2\n");
    desk.write("mine/ac/z", "#define Z 30\n");
    run(&desk, &args, "").prints("4332");
    run(&desk, &["round/a.cpp", "--flags", "-I mine -DV=0"], "").prints("332");
    run(&desk, &["round/a.cpp"], "")
        .gets("CE")
        .has("hint", "--include");
}

#[test]
fn sibling_modules_and_library_folders_are_found() {
    let python = "import sys, os\nsys.path.append(os.path.join(os.path.dirname(__file__), '../up'))\n\
                  import near, above\nfrom far import inner\nprint(near.N + above.N + inner.N)";
    let java = "import util.Far; public class Main { public static void main(String[] a) { int[] B = {1}; \
                System.out.println(Near.N + Far.N + B[0]); } }";
    let desk = Desk::with(&[
        ("here/a.py", python),
        ("here/near.py", "N = 1"),
        ("up/above.py", "N = 2"),
        ("lib/far/inner.py", "N = 4"),
        ("here/a.java", java),
        ("here/Near.java", "class Near { static int N = 2; }"),
        ("here/Unrelated.java", "class Main { broken"),
        (
            "lib/util/Far.java",
            "package util; public class Far { public static int N = 4; }",
        ),
        (
            "here/a.rs",
            "mod near; #[path = \"../up/x.rs\"] mod x; fn main() { print!(\"{}\", near::N + x::N); }",
        ),
        ("here/near.rs", "pub const N: u8 = 3;"),
        ("up/x.rs", "pub const N: u8 = 4;"),
        ("here/a.js", "console.log(require('../up/x'))"),
        ("up/x.js", "module.exports = 7"),
    ]);
    for (language, ending) in [
        ("python", "py"),
        ("java", "java"),
        ("rust", "rs"),
        ("node", "js"),
    ] {
        if has(&[language]) {
            run(
                &desk,
                &[&format!("here/a.{ending}"), "--include", "lib"],
                "",
            )
            .prints("7");
        }
    }
}

#[test]
fn a_neighbour_that_only_shares_a_name_is_not_compiled() {
    let source =
        "class Main { public static void main(String[] a) { int B = 7; System.out.println(B); } }";
    if has(&["java"]) {
        run(
            &Desk::with(&[("A.java", source), ("B.java", "class Main { broken")]),
            &["A.java"],
            "",
        )
        .prints("7");
    }
}
