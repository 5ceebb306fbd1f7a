//! Tells Python 2 from Python 3 where a package does not say which a file is.
//!
//! A source is taken for Python 2 if it has syntax that Python 3 refuses, or uses a name that only
//! Python 2 has without defining it or testing the version. So a program that works in Python 3
//! must never be taken for Python 2. One that reads the same in both is Python 3.

use super::lex::{SourceToken, TokenKind, begins, lex, tails};
use crate::language::Family;

const OLD_NAMES: &[&str] = &[
    "raw_input",
    "xrange",
    "unichr",
    "basestring",
    "long",
    "cmp",
    "reduce",
    "iteritems",
    "itervalues",
    "iterkeys",
    "has_key",
    "maxint",
    "izip",
    "imap",
    "ifilter",
];
const OLD_MODULES: &[&str] = &["Queue", "cStringIO", "StringIO", "cPickle", "sets"];
/// What a program that suits both versions asks or imports.
const PORTABLE: &[&str] = &[
    "NameError",
    "ImportError",
    "version_info",
    "version",
    "six",
    "builtins",
];

/// Whether this text can only be meant for Python 2.
pub fn reads_as_python_2(text: &str) -> bool {
    let tokens = lex(text, Family::Python);
    let mut lines = tokens.split(|token| token.is("\n"));
    let has = |word: &str| tokens.iter().any(|token| token.is(word));
    // F-strings are of Python 3 alone, and may hold anything.
    let is_f_string = |tail: &[SourceToken<'_>]| {
        tail[0].is("f") && tail.get(1).is_some_and(|it| it.kind == TokenKind::Text)
    };
    if tails(&tokens).any(is_f_string) {
        return false;
    }
    let is_portable = PORTABLE.iter().any(|word| has(word));
    lines.any(|line| has_old_syntax(line) || !is_portable && imports_old_module(line))
        || !is_portable
            && OLD_NAMES
                .iter()
                .any(|name| is_used_undefined(&tokens, name))
}

fn has_old_syntax(line: &[SourceToken<'_>]) -> bool {
    let is_operator = |word: &str| {
        [
            "if", "else", "in", "is", "and", "or", "not", "for", "as", "import",
        ]
        .contains(&word)
    };
    let is_statement = |tail: &[SourceToken<'_>]| match tail {
        [keyword, next, ..] if keyword.is("print") || keyword.is("exec") => match next.kind {
            TokenKind::Word => !is_operator(next.text),
            TokenKind::Text => true,
            TokenKind::Punctuation => begins(&tail[1..], &[">", ">"]) || next.is("-"),
        },
        _ => false,
    };
    tails(line).any(|tail| is_statement(tail) || begins(tail, &["<", ">"]) || tail[0].is("`"))
}

fn imports_old_module(line: &[SourceToken<'_>]) -> bool {
    let modules = match line {
        [first, rest @ ..] if first.is("import") => rest,
        [first, module, ..] if first.is("from") => std::slice::from_ref(module),
        _ => &[],
    };
    let items = modules.split(|token| token.is(","));
    items
        .filter_map(<[_]>::first)
        .any(|module| OLD_MODULES.contains(&module.text))
}

/// Whether the name is only ever called, or read as `sys.maxint` and `input = raw_input` read it.
/// Any other mention may define it, as may `from functools import *`.
fn is_used_undefined(tokens: &[SourceToken<'_>], name: &str) -> bool {
    let mut mentions = (0..tokens.len())
        .filter(|&at| tokens[at].is(name))
        .peekable();
    let is_use = |at: usize| {
        let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
        let is_called = tokens.get(at + 1).is_some_and(|next| next.is("("));
        match before {
            "def" | "class" => false,
            "." => name.starts_with("iter") || ["has_key", "maxint"].contains(&name),
            _ => is_called || before == "=",
        }
    };
    let imports_all = tails(tokens).any(|tail| begins(tail, &["functools", "import", "*"]));
    mentions.peek().is_some() && mentions.all(is_use) && !(imports_all && name == "reduce")
}

#[cfg(test)]
mod tests {
    use super::reads_as_python_2;

    #[test]
    fn only_what_python_3_cannot_run_is_python_2() {
        for old in [
            "print 1",
            "if x: print 'a',",
            "print -1",
            "print >>sys.stderr, x",
            "print(int(raw_input()))",
            "for i in xrange(3): pass",
            "input = raw_input",
            "x = sys.maxint",
            "for k, v in d.iteritems(): pass",
            "import sys, Queue",
            "from Queue import Queue",
            "if a <> b: pass",
            "print(reduce(f, a))",
        ] {
            assert!(reads_as_python_2(old), "{old}");
        }
        for new in [
            "print(1)",
            "print (input())",
            "# print 1\n'print 2'",
            "p = print if x else len",
            "xrange = range\nxrange(3)",
            "try: input = raw_input\nexcept NameError: pass",
            "from functools import reduce\nreduce(f, a)",
            "import functools\nfunctools.reduce(f, a)",
            "from functools import *\nreduce(f, a)",
            "def cmp(a, b): pass\ncmp(1, 2)",
            "def f(long): return long(1)",
            "from queue import Queue",
            "from io import StringIO",
            "import queue as Queue",
            "",
        ] {
            assert!(!reads_as_python_2(new), "{new}");
        }
    }
}
