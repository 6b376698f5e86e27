//! Embeds the page that `INFORCE_VIEWER` names. Building that takes a wasm toolchain, which
//! `cargo install` cannot count on, so without it the page is empty and `inforce view` says so.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=INFORCE_VIEWER");
    let page = match env::var_os("INFORCE_VIEWER") {
        Some(file) => {
            println!("cargo::rerun-if-changed={}", file.display());
            fs::read(file)?
        }
        None => Vec::new(),
    };
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("viewer.html"), page)
}
