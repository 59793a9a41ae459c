//! Lists the files under `default/` for `include_bytes!`, so that a new one needs no Rust.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=default");
    let mut paths = Vec::new();
    list(Path::new("default"), &mut paths)?;
    paths.sort();
    let entry = |path: &String| {
        let name = &path["default/".len()..];
        format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("default.rs"), format!("&[\n{}]", paths.iter().map(entry).collect::<String>()))
}

fn list(folder: &Path, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.path().is_dir() {
            list(&entry.path(), paths)?;
        } else {
            paths.push(entry.path().to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(())
}
