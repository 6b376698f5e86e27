//! Turns what the search caught into the inventory and its texts.

use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::redact::Redactor;
use super::search::Catch;
use crate::audit::Texts;
use crate::glob::{Dialect, expand_braces};
use crate::inventory::{
    Gap, Header, HeaderSyntax, ImportTarget, Inventory, Kind, LinkTarget, Omission, Source,
};
use crate::order::Order;
use crate::text::{collate, header};
use crate::{ProjectPath, parallel};

pub(super) struct Stock {
    pub inventory: Inventory,
    pub texts: Texts,
    /// The sources that a summary holds in another form.
    pub redacted: Vec<Source>,
}

/// `crlf_attributes` is the root `.gitattributes` when a Windows checkout is asked for.
pub(super) fn take_stock(
    catch: Catch,
    files: &Files,
    redactor: &Redactor<'_>,
    git: bool,
    local: bool,
    crlf_attributes: Option<&str>,
) -> Stock {
    let Catch { candidates, links, mut scopes, mut omissions, reached } = catch;
    // Settings that say nothing about instructions are no source.
    let matters = |(path, candidate): &(_, super::candidate::Candidate)| {
        let is_unread = !matches!(files.content(path), Ok(Ok(_)));
        is_unread
            || candidate.kind != Kind::Settings
            || candidate.broken_settings
            || !candidate.settings.is_empty()
    };
    let candidates: Vec<_> = candidates.into_iter().filter(matters).collect();
    let measured = parallel::map(&candidates, 8, |(path, candidate)| {
        let bytes = files.content(path).unwrap_or(Err(Gap::Unreadable))?;
        let is_checked_out = || files.tree.node(path).is_some_and(|node| !node.is_local());
        let bytes = match crlf_attributes {
            Some(attributes) if is_checked_out() && gets_crlf(attributes, path, &bytes) => {
                Cow::Owned(bytes.replace("\n", "\r\n"))
            }
            _ => Cow::Borrowed(&*bytes),
        };
        let text: Arc<str> = crate::text::decode(&bytes).into();
        Ok((candidate.source(path, &bytes, &text, files, &reached, redactor), text))
    });
    let (mut sources, mut texts, mut default_names) = (Vec::new(), Texts::new(), Vec::new());
    let mut redacted = Vec::new();
    for ((path, candidate), measured) in candidates.into_iter().zip(measured) {
        let cause = match measured {
            Ok(((source, stored), text)) => {
                redacted.extend(stored);
                omissions
                    .extend(limit_passed(&source, &text).map(|cause| Omission { path: path.clone(), cause }));
                if source.kind == Kind::Settings {
                    scopes.extend(candidate.settings_scope());
                }
                texts.insert(path.clone(), text);
                default_names.extend(candidate.default_name.map(|name| (sources.len(), name)));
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
    rank_by_name(&mut sources, default_names, &texts);
    omissions.extend(links.values().filter_map(|link| match link.target {
        LinkTarget::Broken(cause) => Some(Omission { path: link.path.clone(), cause }),
        LinkTarget::Inside(_) => None,
    }));
    omissions.extend(files.unlisted_folders(local));
    let inventory = Inventory::new(git, scopes, sources, links.into_values().collect(), omissions);
    Stock { inventory, texts, redacted }
}

/// Why a file that was read is not wholly understood.
fn limit_passed(source: &Source, text: &str) -> Option<Gap> {
    let header = source.header.as_ref().filter(|_| source.kind <= Kind::Rule);
    let mut globs = header.into_iter().flat_map(Header::all_globs);
    let is_unparsed = header.is_some_and(|header| header.syntax != HeaderSyntax::Yaml);
    match () {
        () if is_unparsed && header::split(text).0.is_some_and(header::is_past_limit) => {
            Some(Gap::HeaderPastLimit)
        }
        () if globs.any(|(_, glob)| expand_braces(&glob).is_empty()) => Some(Gap::TooManyPatterns),
        () => source
            .imports
            .iter()
            .any(|import| import.target == ImportTarget::OverLimit)
            .then_some(Gap::TooManyImports),
    }
}

/// Git converts text that has no CR yet, unless an attribute pins its line ends.
pub(crate) fn gets_crlf(attributes: &str, path: &ProjectPath, bytes: &[u8]) -> bool {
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

/// A name may not be stored, so its place in the order is. Without names, paths give the order.
fn rank_by_name(sources: &mut [Source], default_names: Vec<(usize, String)>, texts: &Texts) {
    let is_named = |source: &Source| source.header.as_ref().is_some_and(|header| header.name.is_some());
    if !default_names.iter().any(|(position, _)| is_named(&sources[*position])) {
        return;
    }
    let key = |(position, default): (usize, String)| {
        let fields = header::fields(header::split(&texts[&sources[position].path]).0.unwrap_or_default()).1;
        let name = fields.get("name").and_then(|name| name.as_str()).map_or(default, str::to_lowercase);
        (collate::key(&name, None), position)
    };
    let mut keys: Vec<_> = default_names.into_iter().map(key).collect();
    keys.order();
    for (equals, rank) in keys.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        equals.iter().for_each(|(_, position)| sources[*position].rank = Some(rank));
    }
}
