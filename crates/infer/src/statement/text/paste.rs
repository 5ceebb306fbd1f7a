//! Undoing what a browser does to formulas that are copied as text.

use unicode_normalization::UnicodeNormalization;

const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// KaTeX puts each superscript on a line of its own, after a line that ends in a space and before
/// one that starts with a space. A subscript is followed by a zero-width space as well.
pub(super) fn join_scripts(lines: &[&str]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        let is_script = (1..=12).contains(&line.chars().count())
            && !line.contains([' ', '≤', ZERO_WIDTH_SPACE]);
        let is_lowered = lines
            .get(at + 1)
            .is_some_and(|it| it.starts_with(ZERO_WIDTH_SPACE));
        let after = at + 1 + usize::from(is_lowered);
        let rest = lines.get(after).copied().unwrap_or(" ");
        let is_raised = rest.starts_with(' ')
            && line
                .chars()
                .all(|it| it.is_alphanumeric() || "−-+".contains(it));
        match joined.last_mut() {
            Some(base)
                if is_script
                    && (is_lowered
                        || (is_raised
                            && base.ends_with(' ')
                            && base.trim_end().ends_with(|it: char| it.is_ascii_digit()))) =>
            {
                base.truncate(base.trim_end().len());
                let mark = if is_lowered { "_{" } else { "^{" };
                base.extend([mark, line, "}", rest.strip_prefix(' ').unwrap_or("")]);
                at = after + usize::from(rest.starts_with(' '));
            }
            _ => {
                joined.push(line.to_owned());
                at += 1;
            }
        }
    }
    joined
}

/// MathJax gives each formula twice, as drawn and as spoken: `1≤n≤1051≤n≤105`.
pub(super) fn is_doubled(line: &str) -> bool {
    let line: String = line.nfkc().collect();
    line.split_whitespace()
        .any(|word| halved(word).is_some_and(|it| it.contains(['≤', '<', '≥'])))
}

pub(super) fn undouble(line: &str) -> String {
    let line: String = line.nfkc().collect();
    let words = line
        .split(' ')
        .map(|word| halved(word).unwrap_or_else(|| word.to_owned()));
    words.collect::<Vec<_>>().join(" ")
}

/// The word with one copy of its formula, if it is one twice over between punctuation.
fn halved(word: &str) -> Option<String> {
    let bare = word.trim_end_matches([',', '.', ';', ':']);
    let ends = [
        bare,
        bare.strip_suffix(')').unwrap_or(bare),
        bare.strip_suffix("-th").unwrap_or(bare),
    ];
    let starts = [0, usize::from(word.starts_with('('))];
    let mut spans = starts
        .into_iter()
        .flat_map(|start| ends.map(|it| (start, it.len())));
    spans.find_map(|(start, end)| {
        let formula = word
            .get(start..end)
            .filter(|it| it.contains(char::is_alphanumeric))?;
        let (first, second) = formula.split_at_checked(formula.len() / 2)?;
        (first == second).then(|| [&word[..start], first, &word[end..]].concat())
    })
}
