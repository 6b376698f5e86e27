//! Turns what the search caught into the inventory and its texts.

use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::search::Catch;
use super::tree::Status;
use crate::audit::Texts;
use crate::glob::Dialect;
use crate::inventory::{Gap, Inventory, Kind, LinkTarget, Omission, Source};
use crate::{ProjectPath, parallel};

/// `crlf_attributes` is the root `.gitattributes` when a Windows checkout is asked for.
pub(super) fn take_stock(
    catch: Catch,
    files: &Files,
    git: bool,
    crlf_attributes: Option<&str>,
) -> (Inventory, Texts) {
    let Catch { candidates, links, mut scopes, mut omissions, reached } = catch;
    // Settings that say nothing about instructions are no source.
    let matters = |(_, candidate): &(_, super::candidate::Candidate)| {
        candidate.kind != Kind::Settings || candidate.broken_settings || !candidate.settings.is_empty()
    };
    let candidates: Vec<_> = candidates.into_iter().filter(matters).collect();
    let measured = parallel::map(&candidates, 8, |(path, candidate)| {
        let bytes = files.content(path).unwrap_or(Err(Gap::Unreadable))?;
        let tracked = || files.tree.node(path).is_some_and(|node| node.status == Status::Tracked);
        let bytes = match crlf_attributes {
            Some(attributes) if tracked() && gets_crlf(attributes, path, &bytes) => {
                Cow::Owned(bytes.replace("\n", "\r\n"))
            }
            _ => Cow::Borrowed(&*bytes),
        };
        let text: Arc<str> = String::from_utf8_lossy(&bytes).into();
        Ok((candidate.source(path, &bytes, &text, files, &reached), text))
    });
    let (mut sources, mut texts) = (Vec::new(), Texts::new());
    for ((path, candidate), measured) in candidates.into_iter().zip(measured) {
        let cause = match measured {
            Ok((source, text)) => {
                if source.kind == Kind::Settings {
                    scopes.extend(candidate.settings_scope());
                }
                texts.insert(path.clone(), text);
                sources.push(source);
                match candidate.kind {
                    Kind::Unsupported => Gap::Unsupported,
                    _ if candidate.broken_settings => Gap::UnreadableSettings,
                    _ => continue,
                }
            }
            Err(cause) => cause,
        };
        omissions.push(Omission { path, cause });
    }
    mark_twins(&mut sources, &texts);
    omissions.extend(links.values().filter_map(|link| match link.target {
        LinkTarget::Broken(cause) => Some(Omission { path: link.path.clone(), cause }),
        LinkTarget::Inside(_) => None,
    }));
    omissions.extend(files.tree.omissions.iter().cloned());
    (Inventory::new(git, scopes, sources, links.into_values().collect(), omissions), texts)
}

/// Git converts text that has no CR yet, unless an attribute pins its line ends.
fn gets_crlf(attributes: &str, path: &ProjectPath, bytes: &[u8]) -> bool {
    let pinned = attributes.lines().rev().find_map(|line| {
        let mut words = line.split_whitespace();
        Dialect::NameOrPath.matching(&[words.next()?.trim_start_matches('/').into()], path)?;
        words.find_map(|word| match word {
            "eol=lf" | "-text" | "binary" => Some(true),
            "eol=crlf" => Some(false),
            _ => None,
        })
    });
    pinned != Some(true) && memchr::memchr2(b'\r', 0, bytes).is_none()
}

fn mark_twins(sources: &mut [Source], texts: &Texts) {
    let mut first_with: FxHashMap<&str, usize> = FxHashMap::default();
    let mut groups = 0;
    for position in 0..sources.len() {
        let text = texts[&sources[position].path].trim();
        let first = *first_with.entry(text).or_insert(position);
        if first != position {
            groups += u32::from(sources[first].twin.is_none());
            sources[position].twin = Some(*sources[first].twin.get_or_insert(groups));
        }
    }
}
