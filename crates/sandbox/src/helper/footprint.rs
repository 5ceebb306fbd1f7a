//! Keeping the helper small. A program starts out in the helper's memory, so the kernel makes the
//! helper's peak the floor of the program's.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;

pub(super) struct Footprint {
    /// Without it the floor is only a megabyte or two higher.
    clear_refs: Option<File>,
}

impl Footprint {
    /// Must be called while /proc is still writable.
    pub(super) fn new() -> Self {
        Self {
            clear_refs: File::options()
                .write(true)
                .open("/proc/self/clear_refs")
                .ok(),
        }
    }

    /// Drops the code that has been paged in, and resets the peak.
    pub(super) fn shrink(&mut self) {
        if let Some(clear_refs) = &mut self.clear_refs {
            // SAFETY: the callback uses no data pointer and does not unwind.
            unsafe { libc::dl_iterate_phdr(Some(drop_pages), std::ptr::null_mut()) };
            let _ = clear_refs.write_all(b"5");
        }
    }
}

extern "C" fn drop_pages(object: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid description with that many headers.
    let (base, headers) = unsafe {
        (
            (*object).dlpi_addr,
            std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()),
        )
    };
    let page = rustix::param::page_size() as u64;
    for segment in headers
        .iter()
        .filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0)
    {
        let start = (base + segment.p_vaddr).next_multiple_of(page);
        let len = (base + segment.p_vaddr + segment.p_memsz).saturating_sub(start) / page * page;
        // SAFETY: the pages were never writable, so they come back from their file unchanged.
        unsafe { libc::madvise(start as *mut c_void, len as usize, libc::MADV_DONTNEED) };
    }
    0
}
