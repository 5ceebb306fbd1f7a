//! *Optional* cache entries only save time, as a precompiled header does. A build must give the
//! same result without them. Each costs a few builds' time to make, so it is made once that many
//! have wanted it, or when that many are announced.

use std::path::Path;

use judge_sandbox::Bytes;

use super::compiler::BuildContext;
use crate::RunnerError;
use crate::cache::CacheEntry;
use crate::key::Key;

/// The build that makes the entry, counting from the first that wanted it.
const BUILDS_TO_PAY_OFF: usize = 3;
/// In a smaller cache it would push out everything else.
const LEAST_CACHE: Bytes = Bytes::mib(256);
/// The note for an entry that this toolchain cannot make. Any other note is a count of builds.
pub(super) const REFUSED: &[u8] = b"refused";

pub(super) fn are_many_expected(context: BuildContext<'_>) -> bool {
    context.runner.expected(context.language) > BUILDS_TO_PAY_OFF
}

/// Counts a build that wants a missing entry, and says whether to make it now.
pub(super) fn is_due(context: BuildContext<'_>, key: &Key, more_will_follow: bool) -> bool {
    let cache = context.runner.cache();
    let mut count = cache.read_note(key).unwrap_or_default();
    if count == REFUSED || cache.is_being_filled(key) || !cache.has_room_for(LEAST_CACHE) {
        return false;
    }
    count.push(b'|');
    let is_due = more_will_follow || count.len() >= BUILDS_TO_PAY_OFF;
    if !is_due {
        cache.write_note(key, &count);
    }
    is_due
}

/// The entry, if it is there or worth making now. While one thread makes it, the others go without.
pub(super) fn get<E>(
    context: BuildContext<'_>,
    key: &Key,
    make: impl FnOnce(&Path) -> Result<Result<(), E>, RunnerError>,
) -> Result<Option<CacheEntry>, RunnerError> {
    let cache = context.runner.cache();
    if let Some(entry) = cache.get(key)? {
        return Ok(Some(entry));
    }
    if !is_due(context, key, are_many_expected(context)) {
        return Ok(None);
    }
    tracing::debug!(%key, reason = "enough builds want it", "making an optional entry");
    let made = match cache.get_or_compile(key, make) {
        // It is larger than a build, so the build itself may still fit on this machine.
        Err(RunnerError::Machine(_)) => return Ok(None),
        made => made?.ok(),
    };
    cache.write_note(key, if made.is_some() { b"" } else { REFUSED });
    Ok(made)
}
