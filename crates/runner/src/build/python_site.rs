//! Whether a Python program can start without the `site` module.
//!
//! `site` finds the installed packages and runs their start-up hooks, which may take several times
//! as long as the interpreter's own start. It also defines `exit` and a few other names. The text is
//! read word by word, comments and strings included, so a doubt always keeps `site`.

use unicode_normalization::UnicodeNormalization;

use crate::source::{Bundle, PYTHON_SOURCE};

/// Standard modules that neither use what `site` provides nor run code given as text.
const MODULES: &str = "__future__ abc array bisect cmath collections copy datetime \
    decimal enum fractions functools heapq io itertools math operator os queue random re \
    statistics string sys threading time typing";
/// What `site` defines, and the ways to reach a name or a module without writing it.
const WORDS: &str = "exit quit help copyright credits license eval exec compile getattr globals \
    vars modules flags __builtins__ __import__ __dict__ __loader__ __spec__";

pub(super) fn is_needless(bundle: &Bundle) -> bool {
    // The caller of a function needs nothing of `site`.
    let main = if bundle.callable.is_some() {
        PYTHON_SOURCE
    } else {
        &bundle.main
    };
    let text = Some(bundle.text(main)).filter(|text| !text.is_empty() || bundle.callable.is_none());
    bundle.origins.len() == 1
        && text.is_some_and(|text| str::from_utf8(text).is_ok_and(needs_no_site))
}

fn needs_no_site(source: &str) -> bool {
    // Python compares names in this form.
    let source: String = source.nfkc().collect();
    source.split(['\n', ';']).all(|statement| {
        let names = || words(statement).filter(|word| *word != "sys.exit");
        let mut parts = names().flat_map(|name| name.split('.'));
        // `import array` may be the second line of `from numpy \`.
        let may_import = |name: &str| {
            name.contains("import") || (name.starts_with("from") && statement.contains('\\'))
        };
        !parts.any(|part| is_among(WORDS, part))
            && (!names().any(may_import) || is_standard_import(statement))
    })
}

/// Names, each with the dots within it.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.'))
        .filter(|word| !word.is_empty())
}

fn is_standard_import(statement: &str) -> bool {
    let code = statement.split('#').next().unwrap_or_default().trim();
    let is_standard = |item: &str| {
        let module = words(item).next().and_then(|name| name.split('.').next());
        module.is_some_and(|module| is_among(MODULES, module))
    };
    match code.split_once(' ') {
        _ if code.contains(['\\', '\r']) => false,
        Some(("import", items)) => items.split(',').all(is_standard),
        Some(("from", rest)) => is_standard(rest),
        _ => false,
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::needs_no_site;

    #[test]
    fn only_a_plain_use_of_the_standard_library_goes_without() {
        for source in [
            "print(int(input()) * 2)",
            "import sys, heapq as h  # 힙\nfrom collections import (deque,\n Counter)\nsys.exit(0)",
            "def f():\n    import os.path; exits = 1",
        ] {
            assert!(needs_no_site(source), "{source}");
        }
        for source in [
            "exit()",
            "print(f'{quit()}')",
            "ｅxit()",
            "import sys, numpy",
            "import sys \\\n, numpy",
            "import sys; import numpy",
            "try: import numpy\nexcept: pass",
            "from numpy \\\n import array",
            "if x: from \\\n numpy \\\n import array",
            "from . import math",
            "__import__('numpy')",
            "print(eval(input()))",
            "import sys\nsys.modules['os']",
        ] {
            assert!(!needs_no_site(source), "{source}");
        }
    }
}
