//! A glob and a path, in every dialect.
#![no_main]

use inforce_core::ProjectPath;
use inforce_core::glob::{Dialect, comma_separated};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (globs, path) = input.split_once('\n').unwrap_or((input, "src/app/main.ts"));
    let Ok(path) = path.parse::<ProjectPath>() else { return };
    for dialect in
        [Dialect::IgnoreFile, Dialect::Anchored, Dialect::Picomatch, Dialect::NameOrPath, Dialect::AnyDepth]
    {
        dialect.matching(&comma_separated(globs), &path);
    }
});
