//! One line of assembly, as far as instrumenting needs it.

/// These must stay first after a label, since a processor may check that a jump lands on one.
const LANDINGS: [&str; 3] = ["endbr64", "bti", "hint"];

#[derive(Debug, PartialEq)]
pub(super) enum Line<'a> {
    /// The number that locations use for a file, and its normalized path.
    File(u32, String),
    /// The file and the line of the instructions that follow.
    Location(u32, usize),
    /// The declaration that comes before a function's label.
    Function(&'a str),
    Label(&'a str),
    /// Its name and its operands.
    Instruction(&'a str, &'a str),
    /// Its name and its operands.
    Directive(&'a str, &'a str),
    /// Whether the program's own assembly begins or ends.
    InlineAssembly(bool),
    Other,
}

impl<'a> Line<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let trimmed = text.trim();
        let (first, rest) = trimmed.split_once([' ', '\t']).unwrap_or((trimmed, ""));
        let rest = rest.trim_start();
        let special = match first {
            "#APP" | "//APP" => Some(Self::InlineAssembly(true)),
            "#NO_APP" | "//NO_APP" => Some(Self::InlineAssembly(false)),
            ".file" => file(rest),
            ".loc" => location(rest),
            ".type" => rest
                .split_once(',')
                .filter(|(_, kind)| kind.trim_start().get(1..9) == Some("function"))
                .map(|(name, _)| Self::Function(name)),
            _ => first.strip_suffix(':').map(Self::Label),
        };
        special.unwrap_or(match first.bytes().next() {
            Some(b'.') => Self::Directive(first, rest),
            Some(b'a'..=b'z') if !LANDINGS.contains(&first) => Self::Instruction(first, rest),
            _ => Self::Other,
        })
    }

    /// The function that it calls by name.
    pub(super) fn callee(&self) -> Option<&'a str> {
        match self {
            Self::Instruction("call" | "callq" | "bl", target) => target
                .trim_start_matches('*')
                .split(['@', ' ', '\t'])
                .next(),
            _ => None,
        }
    }
}

fn location<'a>(operands: &str) -> Option<Line<'a>> {
    let mut numbers = operands.split_whitespace();
    let file = numbers.next()?.parse().ok()?;
    Some(Line::Location(file, numbers.next()?.parse().ok()?))
}

/// `1 "a.c"`, or `1 "folder" "a.c"`. An absolute folder is the one that the compiler started in.
fn file<'a>(operands: &str) -> Option<Line<'a>> {
    let (number, rest) = operands.split_once([' ', '\t'])?;
    let (first, rest) = quoted(rest)?;
    let path = match quoted(rest) {
        Some((name, _)) if first.starts_with('/') || name.starts_with('/') => name,
        Some((name, _)) => format!("./{first}/{name}"),
        None => first,
    };
    Some(Line::File(number.parse().ok()?, normalized(&path)))
}

/// The string that `text` starts with, and what follows it. Bytes outside ASCII are in octal.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut rest, mut bytes) = (text.trim_start().strip_prefix('"')?, Vec::new());
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        rest = &special[1..];
        if special.starts_with('"') {
            return Some((String::from_utf8_lossy(&bytes).into_owned(), rest));
        }
        let octal = rest.get(..3).and_then(|it| u8::from_str_radix(it, 8).ok());
        bytes.push(octal.or(rest.bytes().next())?);
        rest = rest.get(if octal.is_some() { 3 } else { 1 }..)?;
    }
}

/// A path without `.`, and without each `..` that follows a name.
pub(super) fn normalized(path: &str) -> String {
    let mut parts = Vec::from_iter(path.starts_with('/').then_some(""));
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|it| !["", ".."].contains(it)) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
