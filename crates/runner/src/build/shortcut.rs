//! Entries that only save time, such as a precompiled header. Each costs a few builds' time to
//! make, so it is made once that many have wanted it, or when that many are announced.

use std::path::Path;

use judge_sandbox::Bytes;

use super::workshop::Tools;
use crate::RunnerError;
use crate::cache::CacheEntry;
use crate::key::Key;

/// The build that makes the entry, counting from the first that wanted it.
const WORTHWHILE: usize = 3;
/// In a smaller cache it would push out everything else.
const LEAST_CACHE: Bytes = Bytes::mib(256);
/// The note for an entry that this toolchain cannot make. Any other note is a tally of builds.
const REFUSED: &[u8] = b"refused";

/// The entry, if it is there or worth making now. While one thread makes it, the others go without.
pub(super) fn obtain<E>(
    tools: Tools<'_>,
    key: &Key,
    make: impl FnOnce(&Path) -> Result<Result<(), E>, RunnerError>,
) -> Result<Option<CacheEntry>, RunnerError> {
    let cache = tools.runner.cache();
    if let Some(entry) = cache.get(key)? {
        return Ok(Some(entry));
    }
    let mut tally = cache.read_note(key).unwrap_or_default();
    if tally == REFUSED || cache.is_being_filled(key) || !cache.has_room_for(LEAST_CACHE) {
        return Ok(None);
    }
    tally.push(b'|');
    if tally.len() < WORTHWHILE && tools.runner.expected(tools.language) <= WORTHWHILE {
        cache.write_note(key, &tally);
        return Ok(None);
    }
    let made = cache.get_or_compile(key, make)?.ok();
    cache.write_note(key, if made.is_some() { b"" } else { REFUSED });
    Ok(made)
}
