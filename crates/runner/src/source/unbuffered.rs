//! C and C++ hold back what they print to a file, so nothing would tell a prompt from the answer
//! that follows it. One more unit turns that off before `main`.

use super::Bundle;
use crate::language::{Family, Language};

/// Valid under every standard of both languages, with any warning as an error.
pub(crate) const UNBUFFER_STDIO: &str = "#include <stdio.h>
static void judge_unbuffer(void) __attribute__((constructor));
static void judge_unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
";
/// For a `cout` that no longer writes through `stdout`. Its header is slow to compile.
const IOSTREAM: &str = "#include <iostream>
namespace { struct JudgeUnitbuf { JudgeUnitbuf() { std::cout << std::unitbuf; } } judge_unitbuf; }
";

pub(super) fn add_unit(bundle: &mut Bundle, language: &Language) {
    if language.family != Family::C {
        return;
    }
    if bundle.build.is_some() {
        bundle.preloads_unbuffer = true;
        return;
    }
    let extension = &language.extensions[0];
    let has_own_buffer = extension != "c" && bundle.mentions(b"sync_with_stdio");
    let text = [UNBUFFER_STDIO, if has_own_buffer { IOSTREAM } else { "" }].concat();
    bundle.add_unit(&format!("judge_unbuffered.{extension}"), text);
}
