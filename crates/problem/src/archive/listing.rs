//! What a folder or an archive holds, with its names as text.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use judge_runner::{Guess, decode};
use unicode_normalization::UnicodeNormalization;

use crate::files::natural_order;

/// What stands at a path.
#[derive(Clone, Debug)]
pub enum Content {
    /// The bytes lie at this path.
    File(PathBuf),
    /// A folder, which may be empty.
    Folder,
    /// A link with this target, which nothing has followed.
    Link(String),
    /// It cannot be taken, and this is why: words that follow its name.
    Refused(String),
}

/// The members of a folder or an archive, in the order in which people count.
pub struct Listing {
    /// Each one's path, with what stands there.
    pub members: Vec<(String, Content)>,
    /// The encoding of the names, if that was guessed.
    pub guess: Option<Guess>,
}

impl Listing {
    /// The names that are not UTF-8 are decoded together, since one alone says little of its encoding.
    pub fn of(raw: Vec<(Vec<u8>, Content)>) -> Self {
        let is_slash = |byte: &u8| *byte == b'/';
        let names = raw.iter().flat_map(|(path, _)| path.split(is_slash));
        // The empty name comes first, so that no other can pass for a byte-order mark.
        let legacy = names
            .filter(|name| str::from_utf8(name).is_err())
            .chain([&b""[..]]);
        let legacy = Vec::from_iter(BTreeSet::from_iter(legacy));
        let joined = legacy.join(&b'/');
        let (text, guess) = decode(&joined);
        let decoded: HashMap<&[u8], &str> = legacy.into_iter().zip(text.split('/')).collect();
        let name = |name: &[u8]| match decoded
            .get(name)
            .filter(|it| !it.trim_matches('.').is_empty())
        {
            Some(&name) => name.to_owned(),
            None => String::from_utf8_lossy(name).nfc().collect(),
        };
        let member = |(path, content): &(Vec<u8>, Content)| {
            let names: Vec<String> = path.split(is_slash).map(name).collect();
            (names.join("/"), content.clone())
        };
        let mut members: Vec<_> = raw.iter().map(member).collect();
        members.sort_by(|left, right| natural_order(left.0.as_bytes(), right.0.as_bytes()));
        Self { members, guess }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(paths: &[&[u8]]) -> Vec<String> {
        let raw = paths.iter().map(|path| (path.to_vec(), Content::Folder));
        let members = Listing::of(raw.collect()).members.into_iter();
        members.map(|(path, _)| path).collect()
    }

    #[test]
    fn names_read_the_same_in_every_encoding() {
        let decomposed: String = "김민수/José.py".nfd().collect();
        assert_eq!(
            names(&[
                b"\xb1\xe8\xb9\xce\xbc\xf6/\xc7\xae\xc0\xcc.py",
                decomposed.as_bytes()
            ]),
            ["김민수/José.py", "김민수/풀이.py"]
        );
        assert_eq!(
            names(&[b"M\xfcller.c", b"Ren\xe9e.c"]),
            ["Müller.c", "Renée.c"]
        );
        let japanese = b"\x82\xe2\x82\xdc\x82\xbe\x91\xbe\x98\x59/\x82\xa9\x82\xbe\x82\xa2.c";
        assert_eq!(names(&[japanese]), ["やまだ太郎/かだい.c"]);
        assert!(names(&[b"\xff\xfea.c", b"ann.c"]).contains(&"ann.c".to_owned()));
    }
}
