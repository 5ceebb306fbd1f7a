//! One notation for the many ways in which statements write mathematics.

use unicode_normalization::UnicodeNormalization;

/// The longest code in backquotes, in bytes.
const MAX_CODE: usize = 120;

/// TeX's commands, by what each is written as.
const COMMANDS: &[(&str, &str)] = &[
    ("≤", "le leq leqq leqslant"),
    ("≥", "ge geq geqq geqslant"),
    ("≠", "ne neq"),
    ("<", "lt textless"),
    (">", "gt textgreater"),
    ("×", "times cdot ast"),
    ("/", "div"),
    ("…", "dots ldots cdots vdots ddots dotsc dotsb hdots"),
    ("|", "vert lvert rvert mid |"),
    ("∑", "sum Sigma"),
    ("∈", "in"),
    ("±", "pm"),
    ("⌊", "lfloor"),
    ("⌋", "rfloor"),
    ("⌈", "lceil"),
    ("⌉", "rceil"),
    ("{", "lbrace"),
    ("}", "rbrace"),
    ("l", "ell"),
    ("'", "prime"),
    ("$", "( ) [ ]"),
    ("¤", "$"),
    (" mod ", "bmod mod pmod"),
    (" or ", "lor vee"),
    (" and ", "land wedge"),
    (" ", ", ; : quad qquad enspace thinspace space \\"),
    (
        "",
        "! left right big Big bigl bigr displaystyle limits rm it bf em sf text textrm textit textbf textsf textnormal emph mathrm mathit mathbf mathsf mathcal operatorname mbox underline num numprint noindent boldsymbol",
    ),
];

/// Rewrites TeX, Unicode and Markdown's emphasis. What is left has `≤ ≥ ≠ × …`, braces only
/// around scripts and sets, `$` around mathematics and backquotes around code.
pub(crate) fn plain(text: &str) -> String {
    let text = unicode(text);
    let mut out = String::new();
    // What to write at each closing brace to come.
    let mut closers: Vec<&str> = Vec::new();
    let mut rest = text.as_str();
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '`' => {
                let end = rest.bytes().take(MAX_CODE).position(|it| it == b'`');
                let length = end.filter(|&it| it > 0).map_or(0, |end| end + 1);
                out.extend(["`", &rest[..length]]);
                rest = &rest[length..];
            }
            '\\' => command(&mut rest, &mut out, &mut closers),
            '$' => {
                // Codeforces writes three, and a displayed formula has two.
                let more = rest.len() - rest.trim_start_matches('$').len();
                let is_seam = more == 1
                    && out.matches('$').count() % 2 == 1
                    && rest[1..].starts_with(|it: char| it.is_alphabetic() || "\\.".contains(it));
                rest = &rest[more..];
                out += if is_seam { "$$" } else { "$" };
            }
            '{' if rest.starts_with("\\tt") && !rest[3..].starts_with(char::is_alphabetic) => {
                rest = rest[3..].trim_start();
                out.push('`');
                closers.push("`");
            }
            '{' if out.trim_end().ends_with(['_', '^']) || is_quoted(&out, rest) => {
                out.push('{');
                closers.push("}");
            }
            '{' => closers.push(""),
            '}' => match closers.pop().unwrap_or("}") {
                "/" => {
                    rest = rest.trim_start().strip_prefix('{').unwrap_or(rest);
                    out += ")/(";
                    closers.push("))");
                }
                closer => out += closer,
            },
            '*' => star(&mut rest, &mut out),
            '~' if !is_quoted(&out, rest) => out.push(' '),
            _ => out.push(letter),
        }
    }
    let spellings = [
        ("<=", "≤"),
        (">=", "≥"),
        ("!=", "≠"),
        ("=<", "≤"),
        ("==", "="),
        ("¬=", "≠"),
        ("¬ =", "≠"),
        (". . .", "…"),
        ("It's ", "It is "),
        ("i.e.", "that is"),
        ("i. e.", "that is"),
        ("e.g.", "for example"),
        (" --- ", " — "),
        (" -- ", " — "),
    ];
    spellings
        .iter()
        .fold(out, |text, (from, to)| text.replace(from, to))
}

fn is_quoted(before: &str, after: &str) -> bool {
    before.ends_with(['\'', '"']) && after.starts_with(['\'', '"'])
}

/// A star is a product between two operands, and otherwise Markdown's emphasis.
fn star(rest: &mut &str, out: &mut String) {
    let is_double = rest.starts_with('*');
    *rest = rest.trim_start_matches('*');
    let ends_operand = out.ends_with(|it: char| it.is_alphanumeric() || ")}|".contains(it));
    let starts_operand =
        rest.starts_with(|it: char| it.is_ascii_alphanumeric() || "(|".contains(it));
    let is_emphasis = ends_operand != starts_operand && !is_quoted(out, rest);
    match (is_double, is_emphasis) {
        (true, _) if ends_operand && rest.starts_with(|it: char| it.is_ascii_digit()) => {
            out.push('^')
        }
        (false, false) => out.push('*'),
        _ => {}
    }
}

/// Reads what follows a backslash.
fn command(rest: &mut &str, out: &mut String, closers: &mut Vec<&str>) {
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let length = if letters > 0 {
        letters
    } else {
        rest.chars().next().map_or(0, char::len_utf8)
    };
    let written = |name: &str| {
        COMMANDS
            .iter()
            .find(|it| it.1.split(' ').any(|it| it == name))
            .map(|it| it.0)
    };
    // Where tags kept a command from the name after it, the two have run together: `\ldotsa_N`.
    let run_together = ["ldots", "cdots", "dots", "leq", "times"]
        .into_iter()
        .find(|it| rest.starts_with(it));
    let length = match run_together {
        Some(name) if written(&rest[..length]).is_none() => name.len(),
        _ => length,
    };
    let (name, after) = rest.split_at(length);
    *rest = after;
    let argument = after.trim_start().strip_prefix('{');
    match (name, argument) {
        ("frac" | "dfrac" | "tfrac" | "cfrac", Some(inside)) => {
            *rest = inside;
            *out += "((";
            closers.push("/");
        }
        ("texttt" | "mathtt" | "t" | "tt" | "code", Some(inside)) => {
            *rest = inside;
            out.push('`');
            closers.push("`");
        }
        ("hspace" | "vspace" | "phantom", Some(inside)) => {
            *rest = inside.split_once('}').map_or("", |it| it.1);
            out.push(' ');
        }
        ("not", _) => out.push('¬'),
        _ => *out += written(name).unwrap_or(name),
    }
}

fn unicode(text: &str) -> String {
    let script = |letter: char| match letter {
        '⁰' | '¹' | '²' | '³' | '⁴'..='⁻' | 'ⁿ' => Some("^{"),
        '₀'..='₋' | 'ₐ'..='ₜ' | 'ᵢ' | 'ⱼ' => Some("_{"),
        _ => None,
    };
    let (mut marked, mut open) = (String::new(), None);
    for letter in text.chars() {
        if script(letter) != open {
            marked.extend(open.map(|_| "}").into_iter().chain(script(letter)));
            open = script(letter);
        }
        marked.push(letter);
    }
    marked.extend(open.map(|_| '}'));
    let marked = marked
        .replace("・・・", "…")
        .replace("···", "…")
        .replace("⋅⋅⋅", "…")
        .replace(" – ", " — ");
    let letters = marked.nfkc().filter_map(|letter| match letter {
        '≦' | '⩽' => Some('≤'),
        '≧' | '⩾' => Some('≥'),
        '·' | '⋅' | '∙' | '∗' | '✕' => Some('×'),
        '⋯' | '⋮' | '︙' | '⋱' => Some('…'),
        '−' | '–' | '‐' | '‑' => Some('-'),
        '∣' => Some('|'),
        'Σ' => Some('∑'),
        '、' => Some(','),
        '\t' => Some(' '),
        '\u{200b}'..='\u{200d}' | '\u{2061}'..='\u{2063}' | '\u{feff}' | '\u{ad}' => None,
        // KaTeX draws "not equal" as a stroke of its own before an equals sign.
        '\u{e020}' | '\u{338}' => Some('¬'),
        _ => Some(letter),
    });
    letters.collect()
}
