//! What a sandbox shows to its programs, and how many of them there may be.

use std::path::PathBuf;

use crate::Bytes;

/// Where distributions keep programs and libraries. `/usr` as a whole is left out, because
/// containers keep their projects, answers included, in `/usr/src`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    // OpenSSL's settings hold no secrets, and a program linked with it stops if they are closed.
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/etc/crypto-policies",
    "/lib",
    "/lib64",
    "/nix/store",
    "/sbin",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/sbin",
    "/usr/share",
];

/// The files and limits of a sandbox.
///
/// Paths are absolute and keep their names inside. Links on the way to them are followed and kept.
#[derive(Clone, Debug)]
pub struct SandboxLayout {
    /// Files and folders to read and execute. Those that are missing are skipped.
    pub toolchain: Vec<PathBuf>,
    /// The program's own files and folders, to read and execute. They must exist.
    pub read: Vec<PathBuf>,
    /// Folders to write in. Together they may grow by `scratch` in one run.
    pub write: Vec<PathBuf>,
    /// The most that the scratch folder may hold.
    pub scratch: Bytes,
    /// Threads at one time, in all processes.
    pub threads: u32,
    /// Processes at one time, besides the first.
    pub processes: u32,
}

impl Default for SandboxLayout {
    /// The system's programs and libraries, 64 MiB of scratch, 64 threads and no processes.
    fn default() -> Self {
        Self {
            toolchain: SYSTEM.iter().map(PathBuf::from).collect(),
            read: Vec::new(),
            write: Vec::new(),
            scratch: Bytes::mib(64),
            threads: 64,
            processes: 0,
        }
    }
}
