//! One entry of the cache: pinning it, and filling it once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use super::{Cache, ENTRIES, inventory, lock, open_pin_lock};
use crate::error::RunnerError;
use crate::key::Key;

/// A folder in the cache, either whole or absent. No judge evicts it while a clone of this lives.
#[derive(Clone, Debug)]
pub struct CacheEntry(Arc<Pin>);

#[derive(Debug)]
struct Pin {
    cache: Arc<Cache>,
    key: Key,
    path: PathBuf,
}

impl Cache {
    /// The entry with this key, filled or not.
    pub fn entry(self: &Arc<Self>, key: &Key) -> Result<CacheEntry, RunnerError> {
        let mut pins = lock(&self.pins);
        if !pins.contains_key(key) {
            let pinned = open_pin_lock(&self.root).and_then(|pin_lock| {
                pin_lock.lock_shared()?;
                File::create(self.own.path().join(key.as_str()))
            });
            pinned.map_err(|cause| self.failure(cause))?;
        }
        *pins.entry(key.clone()).or_default() += 1;
        Ok(CacheEntry(Arc::new(Pin {
            cache: Arc::clone(self),
            key: key.clone(),
            path: self.root.join(ENTRIES).join(key.as_str()),
        })))
    }

    /// The entry with this key, if it is filled.
    pub(crate) fn get(self: &Arc<Self>, key: &Key) -> Result<Option<CacheEntry>, RunnerError> {
        Ok(Some(self.entry(key)?).filter(CacheEntry::is_filled))
    }

    /// The entry with this key, filled by a compiler if need be. When `compile` gives the inner
    /// error, nothing is stored.
    pub(crate) fn get_or_compile<E>(
        self: &Arc<Self>,
        key: &Key,
        compile: impl FnOnce(&Path) -> Result<Result<(), E>, RunnerError>,
    ) -> Result<Result<CacheEntry, E>, RunnerError> {
        let entry = self.entry(key)?;
        let filled = entry.try_fill(|draft| {
            let compiled = compile(draft)?;
            inventory::take_ownership(draft).map_err(|cause| self.failure(cause))?;
            Ok(compiled)
        })?;
        Ok(filled.map(|()| entry))
    }

    fn filling_lock(&self, key: &Key) -> Arc<Mutex<()>> {
        let mut filling = lock(&self.filling);
        filling.retain(|_, lock| lock.strong_count() > 0);
        let own = filling.get(key).and_then(Weak::upgrade).unwrap_or_default();
        filling.insert(key.clone(), Arc::downgrade(&own));
        own
    }
}

impl CacheEntry {
    /// Where its folder is, or will be.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Its key.
    pub fn key(&self) -> &Key {
        &self.0.key
    }

    /// Whether the folder is there, with every file as it was stored. Asking counts as a use.
    pub fn is_filled(&self) -> bool {
        inventory::check(self.path())
    }

    /// Has `write` fill an empty folder, which then becomes the entry, unless it is filled already.
    /// The name `inventory.json` is the cache's own. Threads wait for the first that fills it, and
    /// of two judges the quicker one's files are kept.
    pub fn fill<E: From<RunnerError>>(
        &self,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<(), E> {
        self.try_fill(|draft| Ok(write(draft)))?
    }

    /// Removes the folder, if it is there.
    pub fn clear(&self) -> Result<(), RunnerError> {
        let (cache, trash) = (&self.0.cache, self.0.cache.draft()?);
        // It is moved away first, so that nobody finds half of it.
        match fs::rename(self.path(), trash.path().join("old")) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cache.failure(cause)),
            _ => Ok(()),
        }
    }

    fn try_fill<E>(
        &self,
        write: impl FnOnce(&Path) -> Result<Result<(), E>, RunnerError>,
    ) -> Result<Result<(), E>, RunnerError> {
        let Pin { cache, key, .. } = &*self.0;
        let filling = cache.filling_lock(key);
        let _filling = lock(&filling);
        if self.is_filled() {
            tracing::debug!(%key, "cache hit");
            return Ok(Ok(()));
        }
        let reason = match self.path().exists() {
            true => "its files have changed since they were stored",
            false => "nothing is stored under this key",
        };
        tracing::debug!(%key, reason, "cache miss");
        let draft = cache.draft()?;
        let written = write(draft.path())?;
        if written.is_ok() {
            self.store(draft.path())
                .map_err(|cause| cache.failure(cause))?;
        }
        Ok(written)
    }

    fn store(&self, draft: &Path) -> io::Result<()> {
        let cache = &self.0.cache;
        let size = inventory::write(draft)?;
        if fs::rename(draft, self.path()).is_err() {
            // Another judge was quicker, or what is there is damaged.
            let trash = cache.temporary()?;
            let _no_pinning = cache.stop_pinning()?;
            if !self.is_filled() {
                let _ = fs::rename(self.path(), trash.path().join("old"));
                fs::rename(draft, self.path())?;
            }
        }
        cache.note_growth(size);
        Ok(())
    }
}

impl Drop for Pin {
    fn drop(&mut self) {
        let mut pins = lock(&self.cache.pins);
        let Some(count) = pins.get_mut(&self.key) else {
            return;
        };
        *count -= 1;
        if *count == 0 {
            pins.remove(&self.key);
            // A pin that stays only keeps its entry until this judge ends.
            let _ = fs::remove_file(self.cache.own.path().join(self.key.as_str()));
        }
    }
}
