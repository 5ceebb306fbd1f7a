//! Finds the class to start among those that a compiler wrote.

use std::fs;
use std::path::Path;

use crate::source::Bundle;

const PRIVATE: usize = 0x0002;
const PUBLIC_STATIC: usize = 0x0009;
/// From Java 25 on, `main` need not be public or static, or take arguments.
const RELAXED_MAIN_VERSION: usize = 69;

#[derive(Debug)]
struct MainClass {
    name: String,
    source_file: String,
    /// Whether its `main` is public and static and takes arguments, as every JDK requires before
    /// 25.
    is_classic: bool,
}

/// Of several classes with a `main`, prefers one from the main file, with a classic `main`, at its
/// top level, and likeliest by its name. So a newer JDK starts the class that an older one does.
pub(crate) fn main_class(classes: &Path, bundle: &Bundle) -> Option<String> {
    let mut found = Vec::new();
    let mut folders = vec![classes.to_owned()];
    while let Some(folder) = folders.pop() {
        for child in fs::read_dir(folder).ok()?.flatten() {
            let kind = child.file_type().ok()?;
            if kind.is_dir() {
                folders.push(child.path());
            } else if kind.is_file() {
                found.extend(fs::read(child.path()).ok().and_then(|bytes| parse(&bytes)));
            }
        }
    }
    let best = found.into_iter().min_by_key(|class| {
        let simple = class.name.rsplit('.').next().unwrap_or_default();
        let outermost = simple.split('$').next().unwrap_or_default();
        // Kotlin puts a top-level `main` into a class that the source does not declare, which ranks
        // first.
        let rank = bundle
            .classes
            .iter()
            .position(|declared| declared == outermost);
        let elsewhere = !Path::new(&bundle.main).ends_with(&class.source_file);
        (
            elsewhere,
            !class.is_classic,
            simple.matches('$').count(),
            rank,
            class.name.clone(),
        )
    });
    best.map(|class| class.name)
}

struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        Some(
            self.take(width)?
                .iter()
                .fold(0, |number, &byte| number << 8 | usize::from(byte)),
        )
    }

    /// A table of attributes, as the index of each one's name and its contents.
    fn attributes(&mut self) -> Option<Vec<(usize, &'a [u8])>> {
        (0..self.number(2)?)
            .map(|_| {
                let (name, length) = (self.number(2)?, self.number(4)?);
                Some((name, self.take(length)?))
            })
            .collect()
    }

    /// The contents of each constant, by its index.
    fn constants(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        let mut pool: Vec<&[u8]> = vec![&[]];
        while pool.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | 9..=12 | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return None,
            };
            pool.push(self.take(length)?);
            if matches!(tag, 5 | 6) {
                // A long or a double takes two places.
                pool.push(&[]);
            }
        }
        Some(pool)
    }
}

/// The class in this file, if the JVM could start it.
fn parse(bytes: &[u8]) -> Option<MainClass> {
    let mut reader = ClassReader(bytes.strip_prefix(b"\xca\xfe\xba\xbe")?);
    reader.take(2)?;
    let relaxed = reader.number(2)? >= RELAXED_MAIN_VERSION;
    let pool = reader.constants()?;
    let text = |index: usize| pool.get(index).map(|bytes| String::from_utf8_lossy(bytes));
    reader.take(2)?;
    let name = text(ClassReader(pool.get(reader.number(2)?)?).number(2)?)?;
    reader.take(2)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    let (mut has_main, mut has_classic_main) = (false, false);
    // Fields and methods are laid out alike, and only a method's type has brackets.
    for _ in ["fields", "methods"] {
        for _ in 0..reader.number(2)? {
            let access = reader.number(2)?;
            let (name, signature) = (text(reader.number(2)?)?, text(reader.number(2)?)?);
            reader.attributes()?;
            let takes_arguments = signature == "([Ljava/lang/String;)V";
            let is_classic = takes_arguments && access & PUBLIC_STATIC == PUBLIC_STATIC;
            has_classic_main |= name == "main" && is_classic;
            has_main |= name == "main"
                && (is_classic
                    || relaxed && access & PRIVATE == 0 && (takes_arguments || signature == "()V"));
        }
    }
    let attributes = reader.attributes()?;
    let source = attributes
        .iter()
        .find(|(name, _)| text(*name).is_some_and(|name| name == "SourceFile"));
    let source = source.and_then(|(_, index)| text(ClassReader(index).number(2)?));
    has_main.then(|| MainClass {
        name: name.replace('/', "."),
        is_classic: has_classic_main,
        source_file: source.unwrap_or_default().into_owned(),
    })
}
