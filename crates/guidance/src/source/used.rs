//! Leaves out the unused part of a contestant's template, whose numbers and answers mean nothing here.
//!
//! A *definition* is a macro, or a function at the top level of a file. It is *used* if its name occurs
//! outside all definitions, or in one that is used. Methods always count as used, since a library may
//! call one by itself.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Token, code_at};

/// Functions that run although nothing names them.
const ENTRIES: [&str; 3] = ["main", "Main", "init"];
/// Words that stand before a bracket and a block, and are no function's name.
const KEYWORDS: [&str; 6] = ["if", "for", "while", "switch", "catch", "operator"];
/// The most tokens between a function's parameters and its body.
const LONGEST_RESULT_TYPE: usize = 12;

/// The tokens of the code that may run. With `has_caller`, some other code may call any function.
pub fn used_code(tokens: Vec<Token>, has_caller: bool) -> Vec<Token> {
    let tokens = without_skipped_lines(tokens);
    let mut unused: HashMap<&str, Vec<Range<usize>>> = HashMap::new();
    let (mut pending, mut at, mut depth) = (Vec::new(), 0, 0_usize);
    while at < tokens.len() {
        let function = || function_at(&tokens, at).filter(|_| !has_caller);
        match macro_at(&tokens, at).or_else(|| (depth == 0).then(function).flatten()) {
            Some((name, end)) => {
                unused.entry(name).or_default().push(at..end);
                at = end;
            }
            None => {
                match tokens[at].code() {
                    "{" | "(" => depth += 1,
                    "}" | ")" => depth = depth.saturating_sub(1),
                    name => pending.push(name),
                }
                at += 1;
            }
        }
    }
    pending.extend(ENTRIES);
    while let Some(name) = pending.pop() {
        let definitions = unused.remove(name).into_iter().flatten();
        pending.extend(definitions.flatten().map(|at| tokens[at].code()));
    }
    let unused: HashSet<usize> = unused.into_values().flatten().flatten().collect();
    let numbered = tokens.into_iter().enumerate();
    let used = numbered.filter(|(at, _)| !unused.contains(at));
    used.map(|(_, token)| token).collect()
}

/// Without what `#ifdef LOCAL` and its kind keep from the compiler. Any other condition keeps both sides.
fn without_skipped_lines(tokens: Vec<Token>) -> Vec<Token> {
    let mut defined = HashSet::from(["ONLINE_JUDGE"]);
    // For each open condition, whether it holds, if that is known.
    let mut open = Vec::<Option<bool>>::new();
    let mut are_kept = Vec::with_capacity(tokens.len());
    for at in 0..tokens.len() {
        let (mut is_kept, name) = (!open.contains(&Some(false)), code_at(&tokens, at + 2));
        // The compiler's own macros start with an underscore.
        let is_defined = |name: &str| (!name.starts_with('_')).then(|| defined.contains(name));
        match directive_at(&tokens, at) {
            Some("ifdef") => open.push(is_defined(name)),
            Some("ifndef") => open.push(is_defined(name).map(|it| !it)),
            Some("if") => {
                let condition =
                    (at + 2..next(&tokens, at, |it| it.starts_line)).map(|at| code_at(&tokens, at));
                let condition = condition.filter(|it| !matches!(*it, "(" | ")"));
                open.push(match Vec::from_iter(condition)[..] {
                    ["defined", name] => is_defined(name),
                    ["!", "defined", name] => is_defined(name).map(|it| !it),
                    [number] if number.starts_with(|it: char| it.is_ascii_digit()) => {
                        (number == "0").then_some(false)
                    }
                    [name] if name != "true" => is_defined(name).filter(|it| !it),
                    _ => None,
                });
            }
            Some(word @ ("else" | "elif")) => {
                let before = open.pop().flatten();
                open.push(before.filter(|_| word == "else").map(|it| !it));
                is_kept = !open.contains(&Some(false));
            }
            Some("endif") => {
                open.pop();
                is_kept = !open.contains(&Some(false));
            }
            Some("define") if is_kept => drop(defined.insert(name)),
            _ => {}
        }
        are_kept.push(is_kept);
    }
    let kept = tokens.into_iter().zip(are_kept).filter(|(_, it)| *it);
    kept.map(|(token, _)| token).collect()
}

fn directive_at(tokens: &[Token], at: usize) -> Option<&str> {
    (tokens[at].starts_line && tokens[at].code() == "#").then(|| code_at(tokens, at + 1))
}

/// The first token after `at` that `is_wanted`, or the end.
fn next(tokens: &[Token], at: usize, is_wanted: impl Fn(&Token) -> bool) -> usize {
    let found = (at + 1..tokens.len()).find(|&at| is_wanted(&tokens[at]));
    found.unwrap_or(tokens.len())
}

/// The name and the end of a macro that starts at `at`.
fn macro_at(tokens: &[Token], at: usize) -> Option<(&str, usize)> {
    let end = || next(tokens, at, |it| it.starts_line);
    (directive_at(tokens, at)? == "define").then(|| (code_at(tokens, at + 2), end()))
}

/// The name and the end of a function whose `def`, or else whose name, is at `at`.
fn function_at(tokens: &[Token], at: usize) -> Option<(&str, usize)> {
    let code = |at| code_at(tokens, at);
    let is_at_margin = |token: &Token| token.starts_line && !token.is_indented;
    if code(at) == "def" && is_at_margin(&tokens[at]) {
        return Some((code(at + 1), next(tokens, at, is_at_margin)));
    }
    let before = tokens.get(at.checked_sub(1)?)?;
    let has_type = before.is_word() || matches!(before.code(), ">" | "*" | "&");
    let is_name = tokens[at].is_word() && !KEYWORDS.contains(&code(at));
    if !has_type || !is_name || tokens[at].starts_line {
        return None;
    }
    let after = closed(tokens, at + 1, ["(", ")"])?;
    let ends_heading = |&at: &usize| {
        matches!(code(at), "{" | ";" | "=" | "(" | ")")
            || tokens.get(at).is_none_or(|it| it.starts_line)
    };
    let body = (after..after + LONGEST_RESULT_TYPE).find(ends_heading)?;
    Some((code(at), closed(tokens, body, ["{", "}"])?))
}

/// Where the bracket that opens at `at` has ended.
fn closed(tokens: &[Token], at: usize, [opening, closing]: [&str; 2]) -> Option<usize> {
    if code_at(tokens, at) != opening {
        return None;
    }
    let mut depth = 0;
    let last = tokens[at..].iter().position(|token| {
        depth += i32::from(token.code() == opening) - i32::from(token.code() == closing);
        depth == 0
    })?;
    Some(at + last + 1)
}

#[cfg(test)]
mod tests {
    use super::super::{printable_answers, tokens};
    use super::*;

    #[test]
    fn a_template_s_unused_answers_are_left_out() {
        let template = r#"#define yes cout << "YES"
#define no cout << "NO"
void first(bool is) { cout << (is ? "Alice" : "Bob"); }
string text(bool is) { return is ? "true" : "false"; }
void show(bool is) { yes; cerr << text(is); }
struct Point { void say() { puts("Point"); } };
#ifdef LOCAL
#define debug(x) show(x)
#else
#define debug(x)
#endif
"#;
        let python =
            "def yes():\n  print(\"Yes\")\ndef no():\n  print(\"No\")\ndef main():\n  no()\n";
        let main = |body| format!("{template}int main() {{\n{body}\n}}");
        for (source, has_caller, answers) in [
            (main("debug(1); no;"), false, "NO|Point"),
            (main("show(1);"), false, "YES|Point|true|false"),
            (main("#ifndef ONLINE_JUDGE\nno;\n#endif"), false, "Point"),
            (main("#if defined(LOCAL)\nno;\n#endif"), false, "Point"),
            (
                main("#if !defined ONLINE_JUDGE\nno;\n#endif"),
                false,
                "Point",
            ),
            (main("#if LOCAL\nno;\n#endif"), false, "Point"),
            (main("#if LOCAL || 1\nno;\n#endif"), false, "NO|Point"),
            (main("#ifdef __linux__\nno;\n#endif"), false, "NO|Point"),
            (format!("{python}main()"), false, "No"),
            (python.into(), true, "Yes|No"),
            (
                "fn a() -> u8 { print!(\"A\") }\nfn main() { print!(\"B\") }".into(),
                false,
                "B",
            ),
        ] {
            let found = printable_answers(&used_code(tokens(&source), has_caller), false);
            assert_eq!(found.join(&b'|'), answers.as_bytes(), "{source}");
        }
    }
}
