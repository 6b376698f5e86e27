//! Paths inside a project. One can never name anything above the root.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A normalised, `/`-separated path relative to the root. The root is empty, and is written `.`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct ProjectPath(Arc<str>);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a path inside the project")]
pub struct OutsideRoot(pub String);

impl ProjectPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// For text that is already normalised, such as a part of another path.
    pub(crate) fn trusted(text: &str) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a host had to replace bytes in it that are not UTF-8.
    pub(crate) fn is_garbled(&self) -> bool {
        self.0.contains(char::REPLACEMENT_CHARACTER)
    }

    /// Appends names that hold no `.` or `..` part.
    pub fn child(&self, names: &str) -> Self {
        match (self.is_root(), names.is_empty()) {
            (_, true) => self.clone(),
            (true, _) => Self::trusted(names),
            _ => {
                let mut path = String::with_capacity(self.0.len() + 1 + names.len());
                path.extend([&*self.0, "/", names]);
                Self::trusted(&path)
            }
        }
    }

    /// Follows a path that someone wrote. `None` if it is absolute or climbs out of the root.
    pub fn join(&self, written: &str) -> Option<Self> {
        if is_absolute(written) {
            return None;
        }
        let mut parts: Vec<&str> = self.parts().collect();
        for part in written.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                name => parts.push(name),
            }
        }
        Some(Self(parts.join("/").into()))
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('/').filter(|part| !part.is_empty())
    }

    /// The folder that holds this path. The root is its own parent.
    pub fn parent(&self) -> Self {
        Self::trusted(split(&self.0).0)
    }

    pub fn name(&self) -> &str {
        split(&self.0).1
    }

    /// The name without its last extension.
    pub fn stem(&self) -> &str {
        let name = self.name();
        name.rfind('.').filter(|dot| *dot > 0).map_or(name, |dot| &name[..dot])
    }

    /// What is left of this path below `folder`; empty for the folder itself.
    pub fn below(&self, folder: &str) -> Option<&str> {
        let rest = self.0.strip_prefix(folder)?;
        if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    pub fn is_within(&self, folder: &str) -> bool {
        self.below(folder).is_some()
    }

    /// The root, every folder on the way, and this path itself.
    pub fn lineage(&self) -> Vec<Self> {
        let between = self.0.match_indices('/').map(|(end, _)| Self::trusted(&self.0[..end]));
        let own = (!self.is_root()).then(|| self.clone());
        std::iter::once(Self::root()).chain(between).chain(own).collect()
    }

    /// This path as it would be written in `folder`.
    pub fn relative_to(&self, folder: &Self) -> String {
        let shared = self.parts().zip(folder.parts()).take_while(|(a, b)| a == b).count();
        let up = folder.parts().skip(shared).map(|_| "..");
        up.chain(self.parts().skip(shared)).collect::<Vec<_>>().join("/")
    }
}

/// A path's folder and name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    // By bytes, since a search for a `char` is slow in a build for size.
    path.bytes().rposition(|byte| byte == b'/').map_or(("", path), |at| (&path[..at], &path[at + 1..]))
}

/// Whether a written path starts at a drive, the file system's root or a home folder.
pub(crate) fn is_absolute(written: &str) -> bool {
    matches!(written.as_bytes(), [b'/' | b'\\', ..] | [b'~'] | [b'~', b'/', ..] | [_, b':', b'/' | b'\\', ..])
}

pub(crate) fn ends_with_any_case(text: &str, suffix: &str) -> bool {
    let start = text.len().checked_sub(suffix.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

impl FromStr for ProjectPath {
    type Err = OutsideRoot;

    fn from_str(text: &str) -> Result<Self, OutsideRoot> {
        Self::root().join(text).ok_or_else(|| OutsideRoot(text.into()))
    }
}

impl TryFrom<String> for ProjectPath {
    type Error = OutsideRoot;

    /// Stored paths may have a folder that is really called `~` or `C:`, so only `/` is absolute.
    fn try_from(text: String) -> Result<Self, OutsideRoot> {
        let inside = !text.starts_with('/');
        let path = inside.then(|| Self::root().join(&format!("./{text}"))).flatten();
        path.ok_or(OutsideRoot(text))
    }
}

impl From<ProjectPath> for String {
    fn from(path: ProjectPath) -> Self {
        path.to_string()
    }
}

impl Deref for ProjectPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ProjectPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_root() { "." } else { &self.0 })
    }
}

impl fmt::Debug for ProjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_stays_inside_the_root() {
        let folder: ProjectPath = "./a//b/".parse().unwrap();
        assert_eq!(folder.join("../c.md").unwrap().as_str(), "a/c.md");
        for outside in ["../../../x", "/etc/x", "~/x", "C:\\x"] {
            assert_eq!(folder.join(outside), None, "{outside}");
        }
    }

    #[test]
    fn a_name_that_only_starts_alike_is_not_within() {
        let path: ProjectPath = "ab/c".parse().unwrap();
        assert!(path.is_within("ab") && path.is_within("") && !path.is_within("a"));
        assert_eq!(path.relative_to(&"x/y".parse().unwrap()), "../../ab/c");
    }
}
