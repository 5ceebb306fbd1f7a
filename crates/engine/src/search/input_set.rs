//! Inputs that a search must stay away from.

use std::collections::HashSet;

/// A set of inputs, in which spacing and a decimal's trailing zeros do not tell two apart.
#[derive(Debug, Default)]
pub struct InputSet(HashSet<String>);

impl InputSet {
    /// What the set remembers of an input.
    pub fn digest(input: &[u8]) -> String {
        let mut plain = Vec::with_capacity(input.len() + 1);
        for mut token in input
            .split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty())
        {
            if token.contains(&b'.') && token[0] != b'.' {
                while let [rest @ .., b'0'] = token {
                    token = rest;
                }
                token = token
                    .strip_suffix(b".")
                    .filter(|whole| whole.last().is_some_and(u8::is_ascii_digit))
                    .unwrap_or(token);
            }
            plain.extend_from_slice(token);
            plain.push(b' ');
        }
        blake3::hash(&plain).to_string()
    }

    /// Adds an input.
    pub fn insert(&mut self, input: &[u8]) {
        self.0.insert(Self::digest(input));
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it holds this input, however that is spaced.
    pub fn contains(&self, input: &[u8]) -> bool {
        !self.is_empty() && self.has_digest(&Self::digest(input))
    }

    /// Whether it holds the input with this [`InputSet::digest`].
    pub fn has_digest(&self, digest: &str) -> bool {
        self.0.contains(digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_known_however_it_is_written() {
        let mut set = InputSet::default();
        set.insert(b"10  1.5\r\n2 #.\n");
        assert!(set.contains(b"10 1.500 2.00 #."));
        assert!(!set.contains(b"1 1.5 2 #.") && !set.contains(b"10 1.5 2 #"));
    }
}
