//! The file system of `full`: an empty root that holds only what the layout shows.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, chown, symlink};
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{Gid, Uid};

use super::visible::{Access, VisiblePaths};
use super::{DEVICES, checked};
use crate::Bytes;
use crate::wire::{NameStep, SandboxLimits, StepError};

/// The working folder. Its name must not be one that a machine uses for files of its own.
pub(crate) const SCRATCH: &str = "/judge-scratch";

/// A second folder in the same space, for programs that ignore `TMPDIR`.
pub(crate) const TEMPORARY: &str = "/tmp";

/// Room for the files that the judge puts in the scratch, and to see that the limit was passed.
const HEADROOM: Bytes = Bytes::mib(16);

/// Where the machine's own root hangs while the new one is built.
const HOST: &str = "/.host";

const PLAIN: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

const LINKS: [(&str, &str); 5] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", TEMPORARY),
];

/// Replaces the root. With `as_owner`, programs will be able to pass file permissions.
pub(super) fn build(
    view: &VisiblePaths,
    sandbox_limits: SandboxLimits,
    owner: (Uid, Gid),
    as_owner: bool,
) -> Result<(), StepError> {
    enter_empty_root().step("mount a new root")?;
    mount_scratch(sandbox_limits, owner).step("mount the scratch folder")?;
    mount_devices().step("mount devices")?;
    mount_proc(as_owner).step("mount /proc")?;
    let parents = mount_parents(view).step("mount folders under /tmp")?;

    let mut writable_above: Vec<(&Path, bool)> = Vec::new();
    for (path, &access) in &view.shown {
        let writable = access == Access::Write;
        writable_above.retain(|(above, _)| path.starts_with(above));
        // What is already visible needs a mount only to become writable.
        if writable_above
            .last()
            .is_none_or(|&(_, above)| writable && !above)
        {
            show(path, writable).step(format_args!("show {}", path.display()))?;
            writable_above.push((path, writable));
        }
    }
    for folder in &view.passed {
        fs::create_dir_all(folder).step(format_args!("make {}", folder.display()))?;
    }
    let standard = LINKS
        .iter()
        .map(|(link, target)| (Path::new(link), Path::new(target)));
    for (link, target) in view
        .links
        .iter()
        .map(|(link, target)| (link.as_path(), target.as_path()))
        .chain(standard)
    {
        if link.symlink_metadata().is_err() {
            make_parent(link)
                .and_then(|()| symlink(target, link))
                .step(format_args!("link {}", link.display()))?;
        }
    }

    mount::unmount(HOST, UnmountFlags::DETACH).step("detach the machine's root")?;
    fs::remove_dir(HOST).step("detach the machine's root")?;
    for parent in parents.iter().map(PathBuf::as_path).chain([Path::new("/")]) {
        remount_read_only(parent).step("make the root read-only")?;
    }
    rustix::system::sethostname(b"sandbox").step("hide the machine's name")
}

fn enter_empty_root() -> io::Result<()> {
    mount::mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )?;
    // Any folder that always exists will do: the pivot moves the mount away again.
    mount_tmpfs("/dev".as_ref(), PLAIN, "mode=755")?;
    let host = format!("/dev{HOST}");
    fs::create_dir(&host)?;
    rustix::process::pivot_root("/dev", host)?;
    std::env::set_current_dir("/")
}

/// One bounded file system, of which programs see two folders and not the top.
fn mount_scratch(sandbox_limits: SandboxLimits, (user, group): (Uid, Gid)) -> io::Result<()> {
    let size = sandbox_limits
        .scratch
        .min(Bytes::mib(1 << 20))
        .saturating_add(HEADROOM)
        .get();
    let options = format!(
        "mode=755,size={size},nr_inodes={}",
        2 * sandbox_limits.entries()
    );
    fs::create_dir(SCRATCH)?;
    fs::create_dir(TEMPORARY)?;
    mount_tmpfs(SCRATCH.as_ref(), PLAIN | MountFlags::NOEXEC, &options)?;
    for (name, place) in [("tmp", TEMPORARY), ("work", SCRATCH)] {
        let folder = Path::new(SCRATCH).join(name);
        fs::create_dir(&folder)?;
        chown(&folder, Some(user.as_raw()), Some(group.as_raw()))?;
        mount::mount_bind(&folder, place)?;
    }
    Ok(())
}

fn mount_devices() -> io::Result<()> {
    fs::create_dir("/dev")?;
    // /dev/full reads as zeros too, but cannot be mapped as shared memory.
    for (source, device) in DEVICES
        .map(|device| (device, device))
        .into_iter()
        .chain([("/dev/full", "/dev/zero")])
    {
        fs::File::create(device)?;
        mount::mount_bind(on_host(source.as_ref()), device)?;
        remount_read_only(device.as_ref())?;
    }
    Ok(())
}

/// Read-only, because a write to `clear_refs` would reset a program's memory peak.
fn mount_proc(as_owner: bool) -> io::Result<()> {
    fs::create_dir("/proc")?;
    mount::mount(
        "proc",
        "/proc",
        "proc",
        PLAIN | MountFlags::NOEXEC | MountFlags::RDONLY,
        None,
    )?;
    if as_owner {
        for entry in fs::read_dir("/proc")? {
            let entry = entry?;
            if entry.file_type()?.is_file() && entry.metadata()?.mode() & 0o004 == 0 {
                mount::mount_bind("/dev/null", entry.path())?;
            }
        }
    }
    Ok(())
}

/// The folders that lead to shown paths under /tmp get mounts of their own, so that a program can
/// neither rename them nor leave files in them.
fn mount_parents(view: &VisiblePaths) -> io::Result<BTreeSet<PathBuf>> {
    let folders = view
        .shown
        .keys()
        .chain(view.links.keys())
        .filter_map(|path| path.parent());
    let parents: BTreeSet<_> = folders
        .chain(view.passed.iter().map(PathBuf::as_path))
        .filter_map(|folder| {
            folder
                .ancestors()
                .find(|above| above.parent() == Some(TEMPORARY.as_ref()))
        })
        .filter(|parent| {
            !parent
                .ancestors()
                .any(|above| view.shown.contains_key(above))
        })
        .map(Path::to_path_buf)
        .collect();
    for parent in &parents {
        fs::create_dir(parent)?;
        mount_tmpfs(parent, PLAIN, "mode=755")?;
    }
    Ok(parents)
}

fn show(path: &Path, writable: bool) -> io::Result<()> {
    let source = on_host(path);
    if source.is_dir() {
        fs::create_dir_all(path)?;
    } else if !path.exists() {
        make_parent(path)?;
        fs::File::create(path)?;
    }
    mount::mount_bind_recursive(&source, path)?;
    match restrict_tree(path, writable) {
        // Before Linux 5.12 only one mount can be restricted at a time, so take only one.
        Err(error) if error.raw_os_error() == Some(libc::ENOSYS) && !writable => {
            mount::unmount(path, UnmountFlags::DETACH)?;
            mount::mount_bind(&source, path)?;
            remount_read_only(path)
        }
        Err(error) if error.raw_os_error() == Some(libc::ENOSYS) => Ok(()),
        restricted => restricted,
    }
}

fn restrict_tree(path: &Path, writable: bool) -> io::Result<()> {
    let read_only = if writable { 0 } else { libc::MOUNT_ATTR_RDONLY };
    let attributes = libc::mount_attr {
        attr_set: read_only | libc::MOUNT_ATTR_NOSUID | libc::MOUNT_ATTR_NODEV,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let path = CString::new(path.as_os_str().as_bytes())?;
    let size = size_of_val(&attributes);
    // SAFETY: the path and the attributes outlive the call, and the size is that of the attributes.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const attributes,
            size,
        )
    })
    .map(drop)
}

fn remount_read_only(path: &Path) -> io::Result<()> {
    // The kernel refuses a remount that would lift one of these. `statvfs` uses the same bits.
    let locked = PLAIN | MountFlags::NOEXEC;
    let present = MountFlags::from_bits_retain(rustix::fs::statvfs(path)?.f_flag.bits() as u32);
    Ok(mount::mount_remount(
        path,
        MountFlags::BIND | MountFlags::RDONLY | (present & locked),
        "",
    )?)
}

fn mount_tmpfs(path: &Path, flags: MountFlags, options: &str) -> io::Result<()> {
    Ok(mount::mount(
        "tmpfs",
        path,
        "tmpfs",
        flags,
        CString::new(options)?.as_c_str(),
    )?)
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn on_host(path: &Path) -> PathBuf {
    Path::new(HOST).join(path.strip_prefix("/").unwrap_or(path))
}
