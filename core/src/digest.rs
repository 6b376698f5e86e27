//! SHA-256 checksums, whole or shortened for a link.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// Hex digits that a shortened checksum keeps.
const SHORT: usize = 8;
const DIGITS: &[u8; 16] = b"0123456789abcdef";

/// Lower-case hex: all 64 digits, or a prefix.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Digest(String);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        let mut hex = String::with_capacity(64);
        for byte in Sha256::digest(bytes) {
            hex.push(DIGITS[usize::from(byte >> 4)].into());
            hex.push(DIGITS[usize::from(byte & 15)].into());
        }
        Self(hex)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self) -> Self {
        Self(self.0.chars().take(SHORT).collect())
    }

    /// Equality that allows for either side being shortened.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.0.len().min(other.0.len()) >= SHORT
            && (self.0.starts_with(&other.0) || other.0.starts_with(&self.0))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
