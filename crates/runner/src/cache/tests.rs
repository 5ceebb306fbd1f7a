use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

fn open(folder: &TempDir, cap_kib: u64) -> Arc<Cache> {
    Cache::open(Some(folder.path()), Bytes::kib(cap_kib)).unwrap()
}

fn key(number: u32) -> Key {
    Key::of("test").add(number).finish()
}

fn obtain(cache: &Arc<Cache>, number: u32, make: impl FnOnce(&Path)) -> CacheEntry {
    let made = cache.get_or_compile(&key(number), |draft| {
        make(draft);
        Ok(Ok::<_, Infallible>(()))
    });
    made.unwrap().unwrap()
}

/// Stores an entry of 100 KiB.
fn store(cache: &Arc<Cache>, number: u32) -> CacheEntry {
    let entry = obtain(cache, number, |draft| {
        fs::write(draft.join("data"), vec![7; 100 << 10]).unwrap();
    });
    // A use gives it an exact time. Files that are written within one tick of the kernel have the same.
    assert!(entry.is_filled());
    entry
}

fn holds(cache: &Arc<Cache>, number: u32) -> bool {
    cache.get(&key(number)).unwrap().is_some()
}

#[test]
fn eviction_takes_the_oldest_and_spares_what_another_judge_uses() {
    let folder = TempDir::new().unwrap();
    let (first, second) = (open(&folder, 500), open(&folder, 500));
    let in_use = store(&first, 0);
    for number in 1..20 {
        store(&second, number);
    }
    assert!(in_use.path().join("data").exists());
    assert!(!holds(&second, 1) && holds(&second, 19));
    assert!(fs::read_dir(second.root.join(ENTRIES)).unwrap().count() <= 4);

    let path = in_use.path().to_owned();
    drop(in_use);
    for number in 20..25 {
        store(&second, number);
    }
    assert!(!path.exists());
}

#[test]
fn threads_that_want_one_entry_make_it_once() {
    let folder = TempDir::new().unwrap();
    let cache = open(&folder, 500);
    let made = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| obtain(&cache, 0, |_| _ = made.fetch_add(1, Ordering::Relaxed)));
        }
    });
    assert_eq!(made.into_inner(), 1);
}

#[test]
fn the_slower_of_two_judges_uses_the_entry_of_the_quicker() {
    let folder = TempDir::new().unwrap();
    let (slow, quick) = (open(&folder, 500), open(&folder, 500));
    let entry = obtain(&slow, 0, |draft| {
        fs::write(draft.join("data"), "slow").unwrap();
        store(&quick, 0);
    });
    assert_eq!(fs::read(entry.path().join("data")).unwrap()[0], 7);
}

#[test]
fn a_damaged_entry_is_made_again() {
    let folder = TempDir::new().unwrap();
    let cache = open(&folder, 500);
    let data = store(&cache, 0).path().join("data");
    fs::write(&data, "cut").unwrap();
    assert!(!holds(&cache, 0));
    store(&cache, 0);
    assert_eq!(fs::metadata(data).unwrap().len(), 100 << 10);
}

#[test]
fn links_that_a_compiler_left_are_not_kept() {
    let folder = TempDir::new().unwrap();
    let outside = folder.path().join("outside");
    fs::write(&outside, "kept").unwrap();
    let entry = obtain(&open(&folder, 500), 0, |draft| {
        for name in ["program", "inventory.json"] {
            std::os::unix::fs::symlink(&outside, draft.join(name)).unwrap();
        }
    });
    assert!(!entry.path().join("program").exists());
    assert_eq!(fs::read_to_string(outside).unwrap(), "kept");
}

#[test]
fn a_callers_entry_has_its_path_first_keeps_its_links_and_can_be_cleared() {
    let folder = TempDir::new().unwrap();
    let entry = open(&folder, 500).entry(&key(0)).unwrap();
    let link = entry.path().join("link");
    assert!(entry.fill(|_| Err(RunnerError::Cancelled)).is_err());
    assert!(!entry.is_filled());
    for text in ["first", "second"] {
        let filled = entry.fill(|draft| {
            fs::write(draft.join("data"), text).unwrap();
            std::os::unix::fs::symlink("data", draft.join("link")).unwrap();
            Ok::<_, RunnerError>(())
        });
        filled.unwrap();
        assert_eq!(fs::read_to_string(&link).unwrap(), "first");
    }
    entry.clear().unwrap();
    assert!(!entry.is_filled() && !entry.path().exists());
}

#[test]
fn an_entry_larger_than_the_cap_pushes_out_no_other() {
    let folder = TempDir::new().unwrap();
    let cache = open(&folder, 500);
    store(&cache, 0);
    let huge = obtain(&cache, 1, |draft| {
        fs::write(draft.join("data"), vec![7; 600 << 10]).unwrap();
    });
    assert!(holds(&cache, 0) && huge.is_filled());
    drop(huge);
    store(&cache, 2);
    assert!(holds(&cache, 0) && !holds(&cache, 1));
}
