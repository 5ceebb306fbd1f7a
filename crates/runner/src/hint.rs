//! The text of a hint: the likely cause of a failure.
//!
//! The *cause* is for whoever wrote the program, and names no flag or setting. *Advice* may follow
//! it, for whoever runs the judge; a student is not shown that. Neither ever quotes the input.

const ADVICE: &str = "\nAdvice: ";

/// A hint with both parts.
pub fn with_advice(cause: &str, advice: &str) -> String {
    format!("{cause}{ADVICE}{advice}")
}

/// Removes the advice from a text that ends with a hint.
pub fn remove_advice(text: &mut String) {
    text.truncate(text.rfind(ADVICE).unwrap_or(text.len()));
}
