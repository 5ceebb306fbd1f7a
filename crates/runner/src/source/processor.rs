//! Makes C and C++ mean on AArch64 what they mean on x86-64, which online judges and course sites run.

/// Flags that come before the language's own. On AArch64 a plain `char` is unsigned, so `getchar()`
/// stored in one never equals `EOF`; and `a * b + c` is rounded once, which changes the last digits.
pub(crate) const C_FLAGS: &[&str] = match cfg!(target_arch = "aarch64") {
    true => &["-fsigned-char", "-ffp-contract=off"],
    false => &[],
};

/// A C or C++ file as this processor's compiler should get it.
pub(super) fn portable(text: &[u8]) -> Vec<u8> {
    match cfg!(target_arch = "aarch64") {
        true => without_x86_pragmas(text),
        false => text.to_vec(),
    }
}

/// `#pragma GCC target("avx2")` only makes a program faster, and is an error on another processor.
/// Its line becomes a comment, so every line keeps its number.
fn without_x86_pragmas(text: &[u8]) -> Vec<u8> {
    let mut portable = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line.trim_ascii_start().starts_with(b"#") {
            let words = String::from_utf8_lossy(line).replace([' ', '\t'], "");
            let features = words.strip_prefix("#pragmaGCCtarget").unwrap_or_default();
            let features = features.split('"').nth(1);
            if features.is_some_and(|it| !it.contains('+') && !it.contains("armv")) {
                tracing::debug!(pragma = words.trim(), "left out: it is for x86-64");
                portable.extend(b"//");
            }
        }
        portable.extend(line);
    }
    portable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pragmas_for_x86_become_comments() {
        for (line, is_x86) in [
            ("#pragma GCC target(\"avx2,bmi,popcnt\")\n", true),
            ("  # pragma GCC target (\"sse4.2\") // for c++\n", true),
            ("#pragma GCC target \"tune=native\"", true),
            ("#pragma GCC target(\"+sve\")\n", false),
            ("#pragma GCC optimize(\"O3\")\n", false),
        ] {
            let expected = format!("int a;\n{}{line}", if is_x86 { "//" } else { "" });
            let given = format!("int a;\n{line}");
            assert_eq!(without_x86_pragmas(given.as_bytes()), expected.as_bytes());
        }
    }
}
