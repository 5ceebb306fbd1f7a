//! Keys: hashes that name something stored by everything that it was made from.
//!
//! A key is written out one value at a time, so it depends on the values and their order alone.
//! Renaming a field or a type never changes it. Each value is hashed with its length, so that no
//! two lists of values run together into the same bytes.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_sandbox::{Bytes, Limits};

/// Raised whenever the same inputs would be built, run or stored in another way.
const STORAGE_VERSION: u32 = 4;

/// A hash of everything that something was made from: 32 hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(String);

impl Key {
    /// Starts a key that stays the same from one release to the next. `kind` says what it names.
    pub fn stable(kind: &str) -> KeyBuilder {
        let mut key = KeyBuilder(blake3::Hasher::new());
        key.add(kind);
        key
    }

    /// Starts the key of something that another release must make again.
    pub fn of(kind: &str) -> KeyBuilder {
        let mut key = Self::stable(kind);
        key.add(env!("CARGO_PKG_VERSION")).add(STORAGE_VERSION);
        key
    }

    /// The digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A key while its values are being added.
#[derive(Clone, Debug)]
pub struct KeyBuilder(blake3::Hasher);

impl KeyBuilder {
    /// Adds a value.
    pub fn add(&mut self, part: impl KeyPart) -> &mut Self {
        part.add_to(self);
        self
    }

    /// Adds raw bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(&(bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// The key of the values so far.
    pub fn finish(&self) -> Key {
        Key(self.0.finalize().to_hex()[..32].to_owned())
    }
}

/// A value that can be part of a key.
pub trait KeyPart {
    /// Adds each field that matters. An enum first adds a fixed word for its variant.
    fn add_to(&self, key: &mut KeyBuilder);
}

macro_rules! key_parts {
    ($($($kind:ty),+ => |$value:ident, $key:ident| $add:expr;)*) => {$($(
        impl KeyPart for $kind {
            fn add_to(&self, $key: &mut KeyBuilder) {
                let $value = self;
                $add;
            }
        }
    )+)*};
}

key_parts! {
    str, String => |text, key| key.bytes(text.as_bytes());
    OsStr, OsString => |text, key| key.bytes(text.as_encoded_bytes());
    Path, PathBuf => |path, key| key.add(path.as_os_str());
    // All of one width, so that a field may change its type.
    bool, u32, u64, usize, i32, i64 => |number, key| key.bytes(&(*number as i128).to_le_bytes());
    f64 => |number, key| key.add(number.to_bits());
    Duration => |time, key| key.add(time.as_secs()).add(time.subsec_nanos());
    Bytes => |size, key| key.add(size.get());
    Limits => |it, key| key.add(it.cpu).add(it.wall).add(it.memory).add(it.output);
    Key => |other, key| key.add(other.as_str());
    blake3::Hash => |hash, key| key.bytes(hash.as_bytes());
}

impl<T: KeyPart + ?Sized> KeyPart for &T {
    fn add_to(&self, key: &mut KeyBuilder) {
        (**self).add_to(key);
    }
}

impl<T: KeyPart> KeyPart for [T] {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(self.len());
        self.iter().for_each(|item| item.add_to(key));
    }
}

impl<T: KeyPart> KeyPart for Vec<T> {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(self.as_slice());
    }
}

impl<T: KeyPart> KeyPart for Option<T> {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(self.as_slice());
    }
}

impl<A: KeyPart, B: KeyPart> KeyPart for (A, B) {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(&self.0).add(&self.1);
    }
}

impl<K: KeyPart, V: KeyPart> KeyPart for BTreeMap<K, V> {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(Vec::from_iter(self));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(part: impl KeyPart) -> Key {
        Key::stable("test").add(part).finish()
    }

    #[test]
    fn a_key_is_the_hash_of_its_values_with_their_lengths() {
        let limits = Limits {
            cpu: Duration::from_millis(1500),
            wall: Duration::from_secs(4),
            memory: Bytes::mib(256),
            output: Bytes::new(7),
        };
        let mut bytes = [&4_u64.to_le_bytes()[..], b"test"].concat();
        for number in [1_i128, 500_000_000, 4, 0, 256 << 20, 7] {
            bytes.extend([&16_u64.to_le_bytes()[..], &number.to_le_bytes()].concat());
        }
        assert_eq!(key(limits).as_str(), &blake3::hash(&bytes).to_hex()[..32]);
    }

    #[test]
    fn values_do_not_run_together() {
        assert_ne!(key(("ab", "c")), key(("a", "bc")));
        assert_ne!(key((vec!["a"], vec![""; 0])), key((vec![""; 0], vec!["a"])));
        assert_ne!(key(Some("")), key(None::<&str>));
    }
}
