//! The *preamble* of a C++ file: its opening directives, up to an `#include` of the standard library.
//!
//! Compiling the [`seed`](Preamble::seed), the [`replay`](Preamble::replay) and then the
//! [`rest`](Preamble::rest) of the file must mean what the file means. So a preamble ends before
//! anything whose meaning depends on the file that it stands in, and before anything doubtful.

use std::fmt::Write;

const EVERYTHING: &str = "#include <bits/stdc++.h>";
/// The headers of C that contest programs name. Other `.h` files may be anybody's.
const C_HEADERS: &str =
    "assert ctype float inttypes limits math memory stdint stdio stdlib string time unistd";
/// What `#pragma GCC optimize` may define. Up to GCC 13 it does so after a C++ file has been
/// preprocessed, when that changes nothing, but a precompiled header would keep the definitions.
const OPTION_MACROS: &str = "__ASSOCIATIVE_MATH__ __FAST_MATH__ __FINITE_MATH_ONLY__ __NO_INLINE__ \
    __NO_MATH_ERRNO__ __NO_SIGNED_ZEROS__ __NO_TRAPPING_MATH__ __OPTIMIZE__ __OPTIMIZE_SIZE__ \
    __RECIPROCAL_MATH__ __ROUNDING_MATH__ __SUPPORT_SNAN__";

#[derive(Debug)]
enum Directive<'a> {
    Include(&'a str),
    /// A pragma that sets the compiler's options, which a precompiled header does not keep.
    Options(&'a str),
    Other(&'a str),
}

#[derive(Debug)]
pub(super) struct Preamble<'a> {
    source: &'a str,
    directives: Vec<Directive<'a>>,
    /// In bytes of the source.
    length: usize,
}

impl<'a> Preamble<'a> {
    /// `None` if the file has none that is worth compiling beforehand.
    pub(super) fn of(source: &'a str) -> Option<Self> {
        let mut rest = source.strip_prefix('\u{feff}').unwrap_or(source);
        let (mut directives, mut depth, mut end) = (Vec::new(), 0_usize, None);
        while let Some((directive, nesting)) = take_line(&mut rest).and_then(classify) {
            depth = depth.checked_add_signed(nesting)?;
            let header = match directive {
                Directive::Include(name) if depth == 0 => Some(name),
                _ => None,
            };
            directives.push(directive);
            if header.is_some() {
                end = Some((directives.len(), source.len() - rest.len()));
            }
            // What follows it adds little, and would keep programs from sharing a header.
            if header == Some("bits/stdc++.h") {
                break;
            }
        }
        let (count, length) = end?;
        directives.truncate(count);
        let preamble = Self {
            source,
            directives,
            length,
        };
        let is_large =
            |name: &str| name.contains('/') || !(name.starts_with('c') || name.ends_with(".h"));
        let is_worthwhile = preamble.headers().any(is_large);
        (is_worthwhile && has_plain_line_ends(&source[..length])).then_some(preamble)
    }

    pub(super) fn headers(&self) -> impl Iterator<Item = &'a str> {
        self.directives.iter().filter_map(|it| match it {
            Directive::Include(name) => Some(*name),
            _ => None,
        })
    }

    /// Whether it is `bits/stdc++.h` alone, which a whole class may share.
    pub(super) fn is_common(&self) -> bool {
        self.seed().trim_end() == EVERYTHING
    }

    /// The text to precompile. It leaves the options as the command line has them.
    pub(super) fn seed(&self) -> String {
        let mut text = String::new();
        for (index, directive) in self.directives.iter().enumerate() {
            let _ = match directive {
                Directive::Include(name) => writeln!(text, "#include <{name}>"),
                Directive::Options(line) => {
                    writeln!(text, "{line}\n#define __judge_pragma_{index}")
                }
                Directive::Other(line) => writeln!(text, "{line}"),
            };
        }
        if !self.sets_options() {
            return text;
        }
        let saving = for_option_macros("push_macro");
        format!("#pragma GCC push_options\n{text}#pragma GCC pop_options\n{saving}")
    }

    /// Sets the options again, by the pragmas that no condition left out of the seed.
    pub(super) fn replay(&self) -> String {
        let mut text = String::new();
        if self.sets_options() {
            text = for_option_macros("pop_macro");
        }
        for (index, directive) in self.directives.iter().enumerate() {
            if let Directive::Options(line) = directive {
                let _ = writeln!(text, "#ifdef __judge_pragma_{index}\n{line}\n#endif");
            }
        }
        text
    }

    /// The file with empty lines in place of its preamble.
    pub(super) fn rest(&self) -> String {
        let (preamble, rest) = self.source.split_at(self.length);
        String::from_iter(preamble.matches('\n')) + rest
    }

    fn sets_options(&self) -> bool {
        let mut directives = self.directives.iter();
        directives.any(|it| matches!(it, Directive::Options(_)))
    }
}

fn for_option_macros(pragma: &str) -> String {
    let names = OPTION_MACROS.split(' ');
    String::from_iter(names.map(|name| format!("#pragma {pragma}(\"{name}\")\n")))
}

/// False if a line may end, or a comment close, where [`take_line`] does not see it.
fn has_plain_line_ends(text: &str) -> bool {
    let splits_a_mark = |line: &str| {
        let line = line.trim_end();
        let has_lone_slash = line
            .strip_prefix('/')
            .is_some_and(|it| !it.starts_with(['/', '*']));
        has_lone_slash || line.ends_with("/\\")
    };
    !(text.contains("??/")
        || text
            .lines()
            .any(|it| it.contains('\r') || splits_a_mark(it)))
}

/// Takes the next line that is not a comment, with the lines that backslashes join to it.
fn take_line<'a>(rest: &mut &'a str) -> Option<&'a str> {
    loop {
        *rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        if let Some(comment) = rest.strip_prefix("/*") {
            *rest = comment.split_once("*/")?.1;
            continue;
        }
        let mut length = 0;
        for line in rest.split_inclusive('\n') {
            length += line.len();
            if !line.trim_end().ends_with('\\') {
                break;
            }
        }
        let (line, after) = rest.split_at(length);
        *rest = after;
        if !line.starts_with("//") {
            // The empty line after a backslash would be lost from the seed.
            return Some(line.trim_end()).filter(|it| !it.ends_with('\\'));
        }
    }
}

/// The directive, and how it changes the depth of conditions. `None` for a line that ends a preamble.
fn classify(line: &str) -> Option<(Directive<'_>, isize)> {
    let opens_comment = line
        .rsplit_once("/*")
        .is_some_and(|(_, after)| !after.contains("*/"));
    let doubts = ["R\"", "__has_include", "__INCLUDE_LEVEL__"];
    if opens_comment || doubts.iter().any(|it| line.contains(it)) {
        return None;
    }
    let (name, operand) = split_word(line.strip_prefix('#')?);
    let nesting = match name {
        "include" => {
            let (header, after) = operand.strip_prefix('<')?.split_once('>')?;
            let after = after.trim_start();
            let is_whole = after.is_empty() || after.starts_with("//");
            return (is_whole && is_standard(header)).then_some((Directive::Include(header), 0));
        }
        "pragma" => match split_word(operand) {
            ("GCC", rest) if matches!(split_word(rest).0, "optimize" | "target") => {
                return Some((Directive::Options(line), 0));
            }
            // These are for other compilers, or misspelt, and GCC passes over them.
            ("GCC", rest) if split_word(rest).0 == "optimization" => 0,
            ("comment" | "warning" | "region" | "endregion", _) => 0,
            _ => return None,
        },
        "if" | "elif" if operand.contains("__LINE__") => return None,
        "if" | "ifdef" | "ifndef" => 1,
        "endif" => -1,
        "define" | "undef" | "elif" | "else" => 0,
        _ => return None,
    };
    Some((Directive::Other(line), nesting))
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find(|it: char| !(it.is_alphanumeric() || it == '_'));
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn is_standard(header: &str) -> bool {
    let is_word = |text: &str| split_word(text).0 == text && !text.is_empty();
    let is_c = |stem| C_HEADERS.split(' ').any(|it| it == stem);
    let is_gnu = ["bits/", "ext/"].iter().any(|it| header.starts_with(it));
    is_word(header)
        || header.strip_suffix(".h").is_some_and(is_c)
        || is_gnu && !header.contains("..")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn comments_and_spacing_do_not_make_another_header() {
        let source = "\u{feff}/* a\n b */ // c \\\n int d;\r\n# include<bits/stdc++.h> // e\n#include <set>\nint f;";
        let preamble = Preamble::of(source).unwrap();
        assert!(preamble.is_common());
        assert_eq!(preamble.rest(), "\n\n\n\n#include <set>\nint f;");
    }

    #[test]
    fn it_ends_at_the_last_standard_header_outside_any_condition() {
        let start = "#ifdef A\n#define B \\\n 1\n#endif\n#include <vector>\n";
        for rest in [
            "#define int long\n",
            "#include \"a.h\"\n#include <set>\n",
            "#include <atcoder/all>\n#include <set>\n",
            "#if 1\n#include <set>\nint a;\n#endif\n",
            "#pragma pack(1)\n#include <set>\n",
            "#define A /* a\n#include <set>\n*/\n",
            "#if __has_include(\"a.h\")\n#endif\n#include <set>\n",
        ] {
            let source = format!("{start}{rest}");
            let preamble = Preamble::of(&source).unwrap();
            assert_eq!(preamble.seed(), start);
            assert_eq!(preamble.rest(), format!("\n\n\n\n\n{rest}"));
        }
        for source in [
            "int a;\n#include <set>",
            "#include <cstdio>",
            "// a\rint a;\n#include <set>",
            "/* *\\\n/ int a; /* */\n#include <set>",
        ] {
            assert!(Preamble::of(source).is_none(), "{source}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_line_keeps_its_number(source in "(#include <set>|#if 1|#endif|#define é|/\\*|\\*/|//|\\\\|\n|\n| |int a;){0,14}") {
            if let Some(preamble) = Preamble::of(&source) {
                let rest = preamble.rest();
                prop_assert_eq!(rest.matches('\n').count(), source.matches('\n').count());
                prop_assert!(source.ends_with(rest.trim_start_matches('\n')));
            }
        }
    }
}
