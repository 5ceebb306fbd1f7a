//! Text as programs receive it: LF, no BOM and a final newline, however it was saved.
//!
//! A test that is marked as UTF-16 becomes UTF-8. Any other keeps its bytes, which may not be text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use judge_runner::{Blob, BlobWriter, Bytes, Guess, decode};

use crate::files::FileError;

/// The largest input or answer.
pub const LARGEST_TEST: Bytes = Bytes::mib(1024);
/// The largest configuration file, format or lock.
const LARGEST_DOCUMENT: Bytes = Bytes::mib(16);

/// The byte order mark of UTF-8.
pub const BOM: &[u8] = b"\xef\xbb\xbf";
const CHUNK: usize = 64 * 1024;

/// Reads an input or an answer, and normalises it.
pub fn read_test(path: &Path) -> Result<Blob, FileError> {
    open(path, LARGEST_TEST)
        .and_then(read_stream)
        .map_err(FileError::reading(path))
}

/// Reads an input from a stream, and normalises it.
pub fn read_stream(reader: impl Read) -> io::Result<Blob> {
    let mut blob = BlobWriter::new();
    normalise(Capped::new(reader, LARGEST_TEST), &mut blob)?;
    blob.finish()
}

/// Reads a test file byte for byte.
pub fn read_raw(path: &Path) -> Result<Blob, FileError> {
    open(path, LARGEST_TEST)
        .and_then(read_raw_stream)
        .map_err(FileError::reading(path))
}

/// Reads a stream byte for byte.
pub fn read_raw_stream(reader: impl Read) -> io::Result<Blob> {
    let mut blob = BlobWriter::new();
    let mut reader = BufReader::with_capacity(CHUNK, Capped::new(reader, LARGEST_TEST));
    io::copy(&mut reader, &mut blob)?;
    blob.finish()
}

/// Reads a configuration file or a format, and gives the guess that its text rests on, if any.
pub(crate) fn read_document(path: &Path) -> Result<(String, Option<Guess>), FileError> {
    let mut bytes = Vec::new();
    open(path, LARGEST_DOCUMENT)
        .and_then(|file| normalise(Capped::new(file, LARGEST_DOCUMENT), &mut bytes))
        .map_err(FileError::reading(path))?;
    let (text, guess) = decode(&bytes);
    Ok((text.into_owned(), guess))
}

/// Normalises a text that is already in memory. One that needs no change is not copied.
pub fn normalised(text: &Blob) -> io::Result<Blob> {
    let ends_well = text.last().is_none_or(|&last| last == b'\n');
    if ends_well && !text.starts_with(BOM) && memchr::memchr(b'\r', text).is_none() {
        return Ok(text.clone());
    }
    read_stream(&text[..])
}

/// Whether a file ends in the middle of a line, so that [`read_test`] would end that line.
pub fn lacks_final_newline(path: &Path) -> bool {
    let mut last = [b'\n'];
    let read = File::open(path).and_then(|file| {
        let length = file.metadata()?.len();
        file.read_at(&mut last, length.saturating_sub(1))
    });
    // A text in UTF-16 ends in a zero.
    read.is_ok() && !b"\n\r\0".contains(&last[0])
}

/// The parts of a text that white space separates.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// How many words a text has.
pub fn count_tokens(text: &[u8]) -> usize {
    words(text).count()
}

fn open(path: &Path, cap: Bytes) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.len() > cap.get() {
        return Err(too_large(cap));
    }
    Ok(file)
}

fn too_large(cap: Bytes) -> io::Error {
    let message = format!("it is larger than the limit of {cap}");
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// Fails past a limit, for streams whose length is not known ahead.
struct Capped<R> {
    reader: io::Take<R>,
    cap: Bytes,
}

impl<R: Read> Capped<R> {
    fn new(reader: R, cap: Bytes) -> Self {
        let reader = reader.take(cap.get() + 1);
        Self { reader, cap }
    }
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        match self.reader.limit() {
            0 => Err(too_large(self.cap)),
            _ => Ok(length),
        }
    }
}

fn normalise(mut reader: impl Read, out: &mut impl Write) -> io::Result<()> {
    let mut head = Vec::new();
    reader.by_ref().take(CHUNK as u64).read_to_end(&mut head)?;
    match head[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            reader.read_to_end(&mut head)?;
            unify_line_ends(decode(&head).0.as_bytes(), out)
        }
        // A NUL byte marks data that is not text, and that must arrive as it is.
        _ if head.contains(&0) => io::copy(&mut head.chain(reader), out).map(drop),
        _ => {
            let body = head.strip_prefix(BOM).unwrap_or(&head).chain(reader);
            unify_line_ends(BufReader::with_capacity(CHUNK, body), out)
        }
    }
}

/// Carriage returns before a line feed are dropped; any other one ends a line itself.
fn unify_line_ends(mut reader: impl BufRead, out: &mut impl Write) -> io::Result<()> {
    let mut returns = 0;
    let mut last = b'\n';
    let mut pending = Vec::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            let missing = returns.max(usize::from(last != b'\n'));
            return out.write_all(&vec![b'\n'; missing]);
        }
        let mut rest = chunk;
        while let Some(&first) = rest.first() {
            if first == b'\r' {
                returns += 1;
                rest = &rest[1..];
                continue;
            }
            if first != b'\n' {
                pending.resize(pending.len() + returns, b'\n');
            }
            returns = 0;
            let (plain, after) = rest.split_at(memchr::memchr(b'\r', rest).unwrap_or(rest.len()));
            pending.extend_from_slice(plain);
            rest = after;
        }
        let length = chunk.len();
        reader.consume(length);
        last = pending.last().copied().unwrap_or(last);
        out.write_all(&pending)?;
        pending.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normal(bytes: &[u8]) -> Vec<u8> {
        read_stream(bytes).unwrap().to_vec()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let saved: [&[u8]; 7] = [
            b"1 2\n\n3\n",
            b"1 2\r\n\r\n3\r\n",
            b"\xef\xbb\xbf1 2\n\n3",
            b"1 2\r\r3\r",
            b"1 2\r\r\n\r\r\n3",
            b"\xff\xfe1\0 \x002\0\r\0\n\0\n\x003\0",
            b"\xfe\xff\x001\0 \x002\0\n\0\n\x003\0\n",
        ];
        for bytes in saved {
            assert_eq!(normal(bytes), b"1 2\n\n3\n", "{bytes:?}");
        }
    }

    #[test]
    fn empty_and_binary_data_stay_as_they_are() {
        assert_eq!(normal(b""), b"");
        assert_eq!(normal(b"a\0\r\nb"), b"a\0\r\nb");
    }

    #[test]
    fn a_line_end_may_straddle_two_chunks() {
        for length in CHUNK - 2..CHUNK + 2 {
            let line = vec![b'x'; length];
            let saved = [&line[..], b"\r\ny"].concat();
            assert_eq!(normal(&saved), [&line[..], b"\ny\n"].concat());
        }
    }

    #[test]
    fn a_stream_past_its_cap_is_refused() {
        let read = |length| {
            io::copy(
                &mut Capped::new(&b"abcd"[..length], Bytes::new(3)),
                &mut io::sink(),
            )
        };
        assert_eq!(read(3).unwrap(), 3);
        assert_eq!(read(4).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
