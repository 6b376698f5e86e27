//! A summary and a selection in a URL's fragment, which no server is sent.
//!
//! The fragment is `inforce1=` and the base64url of zlib-compressed JSON. That JSON is the summary
//! without what can be derived, with shortened checksums, and with its long lists as columns,
//! which compress better.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::summary::{Summary, VERSION, value_of};
use super::{OpenError, damaged};
use crate::chain::Query;
use crate::limits::LIMITS;
use crate::{Audit, words};

const MARK: &str = "inforce";
const TABLES: [&str; 3] = ["sources", "links", "findings"];

/// What goes after the `#`.
pub fn encode(audit: &Audit, selection: Option<&Query>) -> String {
    let mut summary = Summary::undigested(audit);
    summary.sources.retain(|row| row.real_path.is_none());
    for row in &mut summary.sources {
        (row.freshness, row.conflicts, row.agents) = Default::default();
        row.source.sha256 = row.source.sha256.short();
        row.source.lf_sha256 = row.source.lf_sha256.as_ref().map(crate::Digest::short);
    }
    let Value::Object(mut fields) = value_of(&summary) else { unreachable!("a summary is an object") };
    fields.retain(|key, _| !["digest", "counts", "limits"].contains(&key.as_str()));
    fields.extend(selection.map(|query| ("selection".into(), value_of(query))));
    for table in TABLES {
        fields[table] = columns(fields[table].take());
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let written = encoder.write_all(Value::Object(fields).to_string().as_bytes());
    let compressed = written.and_then(|()| encoder.finish()).expect("writing to memory cannot fail");
    format!("{MARK}{VERSION}={}", URL_SAFE_NO_PAD.encode(compressed))
}

/// Whether a URL or a bare fragment is one of these links, whole or not.
pub fn is_link(text: &str) -> bool {
    parts(text).is_some()
}

/// The format version and the payload. Anything after a `&` belongs to the viewer.
fn parts(text: &str) -> Option<(u64, &str)> {
    let text = Some(text.trim()).filter(|text| !text.starts_with(['{', '[']))?;
    let fragment = text.split_once('#').map_or(text, |(_, fragment)| fragment);
    let (version, payload) = fragment.strip_prefix(MARK)?.split_once('=')?;
    Some((version.parse().ok()?, payload.split('&').next()?))
}

/// Takes a whole URL or its fragment.
pub fn decode(text: &str) -> Result<(Audit, Option<Query>), OpenError> {
    let mut value = inflate(text)?;
    for table in TABLES {
        value.get_mut(table).into_iter().for_each(|table| *table = rows(table.take()));
    }
    let selection = Option::<Query>::deserialize(&value["selection"]).map_err(damaged("link"))?;
    Ok((Summary::deserialize(&value).map_err(damaged("link"))?.into_audit(), selection))
}

/// Everything that a link holds.
pub fn inflate(text: &str) -> Result<Value, OpenError> {
    let (version, payload) = parts(text).ok_or(OpenError::CutOff)?;
    if version > VERSION {
        return Err(OpenError::Newer(version));
    }
    // Mail programs fold long lines.
    let payload: String = payload.split_whitespace().collect();
    let compressed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| OpenError::CutOff)?;
    let mut json = Vec::new();
    ZlibDecoder::new(&compressed[..])
        .take(LIMITS.link_bytes + 1)
        .read_to_end(&mut json)
        .map_err(|_| OpenError::CutOff)?;
    if json.len() as u64 > LIMITS.link_bytes {
        return Err(OpenError::Inflates);
    }
    serde_json::from_slice(&json).map_err(|_| OpenError::CutOff)
}

/// A list of objects as an object of lists, with null where a key is absent.
fn columns(rows: Value) -> Value {
    let mut columns: std::collections::BTreeMap<String, Vec<Value>> = Default::default();
    let Value::Array(rows) = rows else { return rows };
    for (position, row) in rows.into_iter().enumerate() {
        let Value::Object(fields) = row else { continue };
        for (key, value) in fields {
            let column = columns.entry(key).or_default();
            column.resize(position, Value::Null);
            column.push(value);
        }
    }
    columns.into_iter().collect()
}

fn rows(columns: Value) -> Value {
    let Value::Object(columns) = columns else { return columns };
    let mut rows: Vec<Map<String, Value>> = Vec::new();
    for (key, column) in columns {
        let Value::Array(values) = column else { continue };
        // No audit has more rows, and each costs far more memory than its few bytes in the link.
        let values = values.into_iter().take(LIMITS.sources * 4);
        rows.resize_with(rows.len().max(values.len()), Map::new);
        for (row, value) in rows.iter_mut().zip(values).filter(|(_, value)| !value.is_null()) {
            row.insert(key.clone(), value);
        }
    }
    rows.into()
}

/// A viewer's address without its fragment, if it is a web address. A config is somebody else's
/// text, and must not put a script's address on the clipboard.
pub fn viewer_address(written: &str) -> Option<&str> {
    let address = written.split('#').next()?;
    let is_web = ["https://", "http://", "file://"].iter().any(|scheme| address.starts_with(scheme));
    (is_web && !address.contains(char::is_whitespace) && words::visible(address) == address)
        .then_some(address)
}
