//! The answers that a source spells out, such as `YES` and `-1`.
//!
//! A literal counts if it is a *whole value*, and no part of a calculation: in a statement that prints,
//! or given to a name that is printed, or returned. Saying that an answer never came when the program
//! cannot give it is worse than missing one, so what is in doubt is left out.

use indexmap::IndexSet;

use super::{Token, code_at};

const PRINTERS: &[&str] = &[
    "print",
    "println",
    "printf",
    "puts",
    "cout",
    "write",
    "writeln",
    "log",
    "Print",
    "Println",
    "Printf",
    "Fprintln",
    "WriteLine",
];
/// Words that send a statement's text elsewhere than to the answer.
const ELSEWHERE: &[&str] = &["stderr", "cerr", "err", "Stderr", "Math", "math"];
const LONGEST_ANSWER: usize = 60;
const MOST_ANSWERS: usize = 32;
/// The most tokens of one statement that are read.
const LONGEST_STATEMENT: usize = 120;

/// The texts that the program seems able to print. The result of a function is its answer too.
pub fn printable_answers(tokens: &[Token], is_function: bool) -> Vec<Vec<u8>> {
    let (mut answers, mut printed_names) = (IndexSet::new(), IndexSet::new());
    for at in (0..tokens.len()).filter(|&at| PRINTERS.contains(&tokens[at].code())) {
        for value in whole_values(tokens, at) {
            match value {
                [name] if literal(value).is_none() => drop(printed_names.insert(name.code())),
                _ => answers.extend(literal(value)),
            }
        }
    }
    for (at, token) in tokens.iter().enumerate() {
        let is_assigned = token.code() == "="
            && code_at(tokens, at + 1) != "="
            && at > 0
            && tokens[at - 1].is_word()
            && printed_names.contains(tokens[at - 1].code());
        if is_assigned || token.code() == "return" {
            // Here a number may be a start for a sum or an exit code, and a character may be anything.
            let is_answer = |value: &&[Token]| match value {
                [text] => text.is_quoted && text.text.len() > 1,
                _ => (is_assigned || is_function) && code_at(value, 1) == "1",
            };
            answers.extend(
                whole_values(tokens, at)
                    .into_iter()
                    .filter(is_answer)
                    .filter_map(literal),
            );
        }
    }
    answers.into_iter().take(MOST_ANSWERS).collect()
}

/// The whole values, of one token or a negative number, in the statement that goes on after `start`.
fn whole_values(tokens: &[Token], start: usize) -> Vec<&[Token]> {
    let code = |at: usize| code_at(tokens, at);
    let is_call = tokens[start].is_word() && !matches!(code(start), "cout" | "return");
    let first = start + 1 + usize::from(is_call && code(start + 1) == "!");
    if is_call && code(first) != "(" || ELSEWHERE.contains(&code(start.wrapping_sub(2))) {
        return Vec::new();
    }
    // For each open bracket, whether it is an index or another call.
    let (mut open, mut values) = (Vec::<bool>::new(), Vec::new());
    for at in first..tokens.len().min(first + LONGEST_STATEMENT) {
        let goes_on = !tokens[at].starts_line || matches!(code(at), "<" | "?" | ":");
        match code(at) {
            _ if open.is_empty() && (!goes_on || (is_call && at > first)) => break,
            ";" => break,
            "," if open.is_empty() => break,
            word if ELSEWHERE[..4].contains(&word) => return Vec::new(),
            "(" | "[" => open.push(
                at > first && (tokens[at - 1].is_word() || matches!(code(at - 1), ")" | "]")),
            ),
            "{" => open.push(false),
            ")" | "]" | "}" if open.pop().is_none() => break,
            _ if open.contains(&true) => {}
            word => {
                let end = at + 1 + usize::from(word == "-");
                let is_stream =
                    |at: usize| open.is_empty() && code(start) == "cout" && code(at) == "<";
                let begins = at == first
                    || is_stream(at - 1)
                    || matches!(code(at - 1), "(" | "[" | "{" | "," | "?" | ":" | "else");
                let ends = is_stream(end)
                    || tokens
                        .get(end)
                        .is_none_or(|next| next.starts_line && open.is_empty())
                    || matches!(code(end), ")" | "]" | "}" | "," | ";" | ":" | "if");
                if begins && ends {
                    values.extend(tokens.get(at..end));
                }
            }
        }
    }
    values
}

/// The text that a value prints as, if it is a literal with something to read and no placeholder.
fn literal(value: &[Token]) -> Option<Vec<u8>> {
    let is_number = |token: &Token| token.code().parse::<u64>().is_ok();
    let text = match value {
        [text] if text.is_quoted => text.unescaped().trim_ascii().to_vec(),
        [number] if is_number(number) => number.text.clone().into_bytes(),
        [_, number] if is_number(number) => format!("-{}", number.text).into_bytes(),
        _ => return None,
    };
    let is_plain = !text.iter().any(|byte| b"%{$\n".contains(byte));
    (is_plain
        && text.len() <= LONGEST_ANSWER
        && text
            .iter()
            .any(|it| it.is_ascii_alphanumeric() || !it.is_ascii()))
    .then_some(text)
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    #[test]
    fn only_what_is_printed_whole_is_an_answer() {
        for (source, answers) in [
            (r#"puts(a * b == 7 ? "YES" : "NO"); return 0;"#, "YES|NO"),
            (r#"printf("%d\n", ok ? best + 1 : -1);"#, "-1"),
            (
                r#"cout << setprecision(9) << (1 << 20) << " " << a[0] << 0 << "\n";"#,
                "0",
            ),
            ("cout << x\n<< \"No way\\n\";", "No way"),
            (r#"print("Yes" if s == "key" else "No", end="x")"#, "Yes|No"),
            (
                r#"print(["even", "odd"][n % 2], max(0, n), n - 1)"#,
                "even|odd",
            ),
            (r#"println!("{}", if ok { "A1" } else { "B2" });"#, "A1|B2"),
            (
                r#"print("debug", file=sys.stderr); System.err.println("x1"); Math.log(2)"#,
                "",
            ),
            ("ans = -1\nsum = 0\nother = \"zz\"\nprint(ans, sum)", "-1"),
            ("def f():\nreturn \"Draw\"\nreturn -1", "Draw"),
        ] {
            let found = printable_answers(&tokens(source), false).join(&b'|');
            assert_eq!(String::from_utf8(found).unwrap(), answers, "{source}");
        }
        assert_eq!(printable_answers(&tokens("return -1"), true), [b"-1"]);
    }
}
