//! Lists the files that the binary carries: the bundled problems and the templates.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    // `bundled` is a link to the workspace's testcases/, which `cargo package` follows. A checkout
    // without links has the folder itself.
    let bundled = Some(root.join("bundled")).filter(|link| link.is_dir());
    let bundled = bundled.unwrap_or_else(|| root.join("../../testcases"));
    let mut code = String::from("&[\n");
    for (name, folder) in [("bundled", bundled), ("templates", root.join("templates"))] {
        println!("cargo::rerun-if-changed={}", folder.display());
        list(name, &folder, &mut code)?;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("embedded.rs"), code + "]\n")
}

fn list(name: &str, path: &Path, code: &mut String) -> io::Result<()> {
    if !path.is_dir() {
        return writeln!(code, "({name:?}, include_bytes!({path:?})),").map_err(io::Error::other);
    }
    let mut entries = fs::read_dir(path)?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    for entry in entries.iter().filter_map(|entry| entry.to_str()) {
        if !entry.starts_with('.') && entry != "__pycache__" {
            list(&format!("{name}/{entry}"), &path.join(entry), code)?;
        }
    }
    Ok(())
}
