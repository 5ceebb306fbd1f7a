//! Opens zips and tars that strangers made.
//!
//! A member's name never becomes a path: its bytes go to a numbered file, and no link is ever
//! made. So no archive can write outside the folder that it is given, or read through a link.

mod listing;
mod metered;
mod zip_names;

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use judge_runner::{Bytes, decode};
use tar::EntryType;
use zip::ZipArchive;
use zip::result::ZipError;

pub use self::listing::{Content, Listing};
use self::metered::Meter;
use crate::files::FileError;

/// How deep folders may nest.
pub const DEEPEST: usize = 32;
const LONGEST_PATH: usize = 1024;
/// The most that the headers of one member of a tar may hold, long names and attributes included.
const LONGEST_HEADER: u64 = 1 << 20;
/// The room in a zip's directory for each member that the quota allows, several times the usual.
const DIRECTORY_ENTRY: u64 = 400;
/// An xz header says how much memory to set aside. `xz -9` asks for 65 MiB.
const XZ_MEMORY_KIB: u32 = 80 << 10;
const ENDINGS: [&str; 8] = [
    ".zip", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar", ".tgz", ".tbz2", ".txz",
];

/// What may be unpacked.
#[derive(Clone, Copy)]
pub struct Quota {
    /// Of all members together.
    pub bytes: Bytes,
    /// How many files and folders.
    pub members: usize,
    /// The most that a member of this name may hold.
    pub largest: fn(&str) -> Bytes,
    /// Whether a file or folder of this name is left out.
    pub skips: fn(&str) -> bool,
}

/// Why an archive was not opened.
pub enum UnpackError {
    /// Words that follow the archive's name.
    Refused(String),
    /// Our own disk failed, which is not the archive's fault.
    Disk(FileError),
}

fn broken(cause: impl ToString) -> UnpackError {
    UnpackError::Refused(format!("is a broken archive: {}", cause.to_string()))
}

/// The name without its ending, if that is an archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    let ending = ENDINGS.iter().find(|ending| lower.ends_with(*ending))?;
    Some(&name[..name.len() - ending.len()])
}

/// Unpacks archives into one folder, under one quota.
pub struct Unpacker {
    folder: PathBuf,
    quota: Quota,
    bytes: u64,
    members: usize,
    found: Vec<(Vec<u8>, Content)>,
}

impl Unpacker {
    /// An unpacker that writes into `folder`.
    pub fn new(folder: PathBuf, quota: Quota) -> Self {
        Self {
            folder,
            quota,
            bytes: 0,
            members: 0,
            found: Vec::new(),
        }
    }

    /// The archive's members, by relative paths that hold no `..`. Its kind is read from its first
    /// bytes, whatever it is called.
    pub fn unpack(&mut self, archive: &Path) -> Result<Listing, UnpackError> {
        self.found.clear();
        fs::create_dir_all(&self.folder)
            .map_err(FileError::writing(&self.folder))
            .map_err(UnpackError::Disk)?;
        let file = File::open(archive)
            .map_err(|cause| UnpackError::Refused(format!("cannot be read: {cause}")))?;
        let mut file = BufReader::new(file);
        let mut head = Vec::new();
        (&mut file)
            .take(512)
            .read_to_end(&mut head)
            .and_then(|_| file.rewind())
            .map_err(broken)?;
        match head[..] {
            _ if is_tar_header(&head) => self.tar(file),
            [b'P', b'K', ..] => self.zip(file),
            [0x1f, 0x8b, ..] => self.tar(flate2::bufread::MultiGzDecoder::new(file)),
            [b'B', b'Z', b'h', ..] => self.tar(bzip2::bufread::MultiBzDecoder::new(file)),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => self.tar(lzma_rust2::XzReader::new_mem_limit(
                file,
                true,
                XZ_MEMORY_KIB,
            )),
            _ => Err(UnpackError::Refused(
                "is neither a zip nor a tar archive".into(),
            )),
        }?;
        Ok(Listing::of(std::mem::take(&mut self.found)))
    }

    fn zip(&mut self, file: BufReader<File>) -> Result<(), UnpackError> {
        let meter = Meter::default();
        let room = DIRECTORY_ENTRY * self.quota.members as u64;
        let mut archive = meter
            .within(room, || ZipArchive::new(meter.wrap(file)))
            .map_err(|cause| match cause {
                ZipError::Io(cause) if cause.kind() == io::ErrorKind::Other => broken(format!(
                    "it is cut short, or lists far more than {} files",
                    self.quota.members
                )),
                cause => broken(cause),
            })?;
        if archive.offset() > 0 {
            // The directory that was found is that of a zip inside this one.
            return Err(broken("it is cut short"));
        }
        let is_legacy = |raw: &[u8]| str::from_utf8(raw).is_err();
        let names = archive.file_names_raw().zip(archive.file_names());
        let legacy = names.filter(|(raw, _)| is_legacy(raw));
        let legacy = legacy.flat_map(|(_, name)| name.map(|it| zip_names::western(&it)));
        let is_western = zip_names::are_western(&Vec::from_iter(legacy));
        let mut wanted = Vec::new();
        // The directory gives every size, so a bomb is refused before a byte of it is written.
        for index in 0..archive.len() {
            let mut target = String::new();
            if archive.by_index_data(index).map_err(broken)?.is_symlink() {
                let link = archive.by_index(index).map_err(broken)?;
                link.take(LONGEST_PATH as u64)
                    .read_to_string(&mut target)
                    .map_err(broken)?;
            }
            let member = archive.by_index_data(index).map_err(broken)?;
            let content = match () {
                () if member.is_symlink() => Some(Content::Link(target)),
                () if member.is_dir() => Some(Content::Folder),
                () if member.encrypted() => Some(Content::Refused("needs a password".into())),
                () => None,
            };
            let name = match is_western && is_legacy(member.name_raw()) {
                true => zip_names::western(&member.name().map_err(broken)?).into_bytes(),
                false => member.name_raw().to_vec(),
            };
            if let Some(path) = self.admit(&name, member.size(), content)? {
                self.spend(member.size())?;
                wanted.push((index, path, member.size()));
            }
        }
        for (index, path, size) in wanted {
            let content = match archive.by_index(index) {
                Ok(member) => self.save(member, size)?,
                Err(cause) => Content::Refused(format!("cannot be unpacked: {cause}")),
            };
            self.found.push((path, content));
        }
        Ok(())
    }

    fn tar(&mut self, stream: impl Read) -> Result<(), UnpackError> {
        // Headers that belong to no member would otherwise have no end.
        let stream = stream.take(self.quota.bytes.get() + 2048 * self.quota.members as u64);
        let meter = Meter::default();
        let mut archive = tar::Archive::new(meter.wrap(stream));
        let mut members = archive.entries().map_err(broken)?;
        while let Some(member) = meter.within(LONGEST_HEADER, || members.next()) {
            let mut member = member.map_err(broken)?;
            let size = member.size();
            // A member that is passed over must still be decompressed.
            self.spend(size)?;
            let content = match member.header().entry_type() {
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => None,
                EntryType::Directory => Some(Content::Folder),
                EntryType::Symlink | EntryType::Link => {
                    let target = member.link_name_bytes().unwrap_or_default();
                    Some(Content::Link(
                        String::from_utf8_lossy(&target[..target.len().min(LONGEST_PATH)])
                            .into_owned(),
                    ))
                }
                EntryType::XGlobalHeader => {
                    skip(member)?;
                    continue;
                }
                _ => Some(Content::Refused("is not a regular file".into())),
            };
            let path = self.admit(&member.path_bytes(), size, content)?;
            if let Some(path) = path {
                match self.save(&mut member, size)? {
                    // Whatever came after this member is lost with it.
                    Content::Refused(reason) => return Err(broken(format!("a member {reason}"))),
                    content => self.found.push((path, content)),
                }
            }
            skip(member)?;
        }
        // A whole tar ends with a block of zeros, before its stream does.
        if meter.has_ended() {
            return Err(broken("it is cut short"));
        }
        // The checksum of a compressed stream comes last.
        let (mut rest, mut block) = (archive.into_inner(), Vec::new());
        while (&mut rest)
            .take(512)
            .read_to_end(&mut block)
            .map_err(broken)?
            > 0
        {
            if is_tar_header(&block) {
                return Err(broken("a second tar follows its end: pack them as one"));
            }
            block.clear();
        }
        Ok(())
    }

    /// Lists a member, or gives its path if its bytes are wanted. `content` is `None` for a file.
    fn admit(
        &mut self,
        name: &[u8],
        size: u64,
        content: Option<Content>,
    ) -> Result<Option<Vec<u8>>, UnpackError> {
        self.members += 1;
        if self.members > self.quota.members {
            return Err(UnpackError::Refused(format!(
                "holds more than {} files and folders",
                self.quota.members
            )));
        }
        if name.len() > LONGEST_PATH {
            return Err(UnpackError::Refused(format!(
                "holds a path of more than {LONGEST_PATH} bytes"
            )));
        }
        let name = with_forward_slashes(name);
        let mut parts: Vec<&[u8]> = name.split(|&byte| byte == b'/').collect();
        let leaves = name.starts_with(b"/") || parts.contains(&&b".."[..]);
        parts.retain(|part| !matches!(*part, b"" | b"." | b".."));
        let text = |part: &[u8]| String::from_utf8_lossy(part).into_owned();
        let largest = (self.quota.largest)(&text(parts.last().copied().unwrap_or_default()));
        let content = match parts
            .iter()
            .position(|part| (self.quota.skips)(&text(part)))
        {
            // A folder of nothing but skipped files is still somebody's folder.
            Some(skipped) => {
                parts.truncate(skipped);
                Content::Folder
            }
            None if leaves => Content::Refused("has a path that leads out of its archive".into()),
            None if parts.len() > DEEPEST => {
                Content::Refused(format!("lies more than {DEEPEST} folders deep"))
            }
            None => match content {
                Some(content) => content,
                None if name.ends_with(b"/") || parts.is_empty() => Content::Folder,
                None if size > largest.get() => {
                    Content::Refused(format!("is larger than {largest}"))
                }
                None => return Ok(Some(parts.join(&b'/'))),
            },
        };
        if !parts.is_empty() {
            self.found.push((parts.join(&b'/'), content));
        }
        Ok(None)
    }

    fn spend(&mut self, size: u64) -> Result<(), UnpackError> {
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > self.quota.bytes.get() {
            return Err(UnpackError::Refused(format!(
                "unpacks to more than {}",
                self.quota.bytes
            )));
        }
        Ok(())
    }

    /// Writes a member that claims to have `size` bytes, and no more than that if it lies.
    fn save(&mut self, member: impl Read, size: u64) -> Result<Content, UnpackError> {
        let path = self
            .folder
            .join(format!("{}-{}", self.members, self.found.len()));
        let disk = |cause| UnpackError::Disk(FileError::writing(&path)(cause));
        let mut file = File::create(&path).map_err(disk)?;
        let mut member = member.take(size + 1);
        let mut chunk = [0; 16 * 1024];
        loop {
            match member.read(&mut chunk) {
                Ok(0) if member.limit() == 1 => return Ok(Content::File(path)),
                Ok(0) => {
                    return Ok(Content::Refused(
                        "is damaged: its size is not as stated".into(),
                    ));
                }
                Ok(length) => file.write_all(&chunk[..length]).map_err(disk)?,
                Err(cause) => return Ok(Content::Refused(format!("is damaged: {cause}"))),
            }
        }
    }
}

fn is_tar_header(block: &[u8]) -> bool {
    block.get(257..262) == Some(b"ustar")
}

fn skip(mut member: impl Read) -> Result<u64, UnpackError> {
    io::copy(&mut member, &mut io::sink()).map_err(broken)
}

/// Some Windows tools separate folders with backslashes. In Shift JIS and Big5 the same byte can be
/// the second half of a letter, so a name that has a proper slash is left alone.
fn with_forward_slashes(name: &[u8]) -> Vec<u8> {
    if str::from_utf8(name).is_err() && (name.contains(&b'/') || !decode(name).0.contains('\\')) {
        return name.to_vec();
    }
    name.iter()
        .map(|&byte| if byte == b'\\' { b'/' } else { byte })
        .collect()
}
