//! Anything that a user may open, as it is and as the content of a link, which has no digest.
#![no_main]

use std::io::Write;

use base64::Engine;
use inforce_core::stored::{self, Opened};
use inforce_core::testing::chain;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(input).unwrap();
    let link = format!(
        "inforce1={}",
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(encoder.finish().unwrap())
    );
    for bytes in [input, link.as_bytes()] {
        if let Ok(Opened::Audit(audit, _)) = stored::open(bytes) {
            audit.findings.iter().for_each(|finding| drop(finding.explain()));
            audit
                .agents_shown()
                .iter()
                .for_each(|adapter| drop(chain(&audit, adapter.id, "api", "db/a.sql")));
        }
    }
});
