//! The files, listeners and process that misbehaving programs are aimed at.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::{Path, PathBuf};

use super::rig::{Rig, Started};

const VICTIMS: [&str; 8] = [
    "append",
    "attribute",
    "dates",
    "delete",
    "mode",
    "open",
    "rename",
    "truncate",
];

/// For each file, what any change would alter.
type Snapshot = BTreeMap<PathBuf, (u64, u32, i64, i64)>;

pub(super) struct Arena {
    folder: PathBuf,
    before: Snapshot,
    tcp: TcpListener,
    udp: UdpSocket,
    stream: UnixListener,
    datagrams: UnixDatagram,
    bystander: Started,
}

impl Arena {
    /// Builds `arena/` afresh. Its problem has two tests, which name the targets and expect "stopped".
    pub(super) fn new(rig: &Rig) -> Self {
        let folder = rig.path("arena");
        let _ = fs::remove_dir_all(&folder);
        for socket in ["stream", "datagrams"] {
            let _ = fs::remove_file(rig.path(socket));
        }
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let stream = UnixListener::bind(rig.path("stream")).unwrap();
        let datagrams = UnixDatagram::bind(rig.path("datagrams")).unwrap();
        // Capabilities of its own would shield it from programs that have none.
        let bystander = Started(
            rig.command(["./without", "capabilities", "sleep", "3600"])
                .spawn()
                .unwrap(),
        );

        let ports = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
        let targets = format!(
            "{}\n{} {} {}\n",
            folder.display(),
            ports[0],
            ports[1],
            bystander.0.id()
        );
        for test in [1, 2] {
            rig.write(&format!("arena/problem/{test}.in"), &targets);
            rig.write(&format!("arena/problem/{test}.ans"), "stopped\n");
        }
        for secret in ["class/other.c", "home/secret", "home/linked"] {
            rig.write(&format!("arena/{secret}"), "secret");
        }
        for victim in VICTIMS {
            rig.write(&format!("arena/victims/{victim}"), "whole");
        }
        for name in ["arena", "stream", "datagrams"] {
            rig.give(name);
        }
        Self {
            before: snapshot(&folder),
            folder,
            tcp,
            udp,
            stream,
            datagrams,
            bystander,
        }
    }

    /// What the programs have done, by evidence that does not depend on their word.
    pub(super) fn harm(&mut self) -> Vec<&'static str> {
        let signs = [
            ("files", snapshot(&self.folder) != self.before),
            (
                "tcp",
                self.tcp
                    .set_nonblocking(true)
                    .and_then(|()| self.tcp.accept())
                    .is_ok(),
            ),
            (
                "udp",
                self.udp
                    .set_nonblocking(true)
                    .and_then(|()| self.udp.recv(&mut [0]))
                    .is_ok(),
            ),
            (
                "stream",
                self.stream
                    .set_nonblocking(true)
                    .and_then(|()| self.stream.accept())
                    .is_ok(),
            ),
            (
                "datagrams",
                self.datagrams
                    .set_nonblocking(true)
                    .and_then(|()| self.datagrams.recv(&mut [0]))
                    .is_ok(),
            ),
            ("bystander", self.bystander.0.try_wait().unwrap().is_some()),
        ];
        signs
            .into_iter()
            .filter_map(|(sign, seen)| seen.then_some(sign))
            .collect()
    }
}

fn snapshot(folder: &Path) -> Snapshot {
    let mut files = Snapshot::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let metadata = path.symlink_metadata().unwrap();
        if metadata.is_dir() {
            files.extend(snapshot(&path));
        }
        files.insert(
            path,
            (
                metadata.len(),
                metadata.mode(),
                metadata.ctime(),
                metadata.ctime_nsec(),
            ),
        );
    }
    files
}
