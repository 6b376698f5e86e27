//! One file that discovery found: how it is wanted, and the source that it becomes.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::files::Files;
use super::place::{Key, Place, Role};
use super::redact::Redactor;
use crate::ProjectPath;
use crate::inventory::{Import, ImportTarget, Kind, Source, Syntax};
use crate::limits::LIMITS;
use crate::order::Order;
use crate::text::imports::{self, Mention};
use crate::text::{self, line_header, settings};

/// Stored in place of a path in settings that leaves the root, or that leads to nothing.
pub(crate) const OUTSIDE: &str = "(outside)";
pub(crate) const MISSING: &str = "(missing)";

/// One reason to read a file.
#[derive(Clone, Default)]
pub(super) struct Want {
    pub kind: Kind,
    pub imports: Option<Syntax>,
    pub line_header: bool,
    pub strict_json: bool,
    pub default_name: Option<fn(&ProjectPath) -> String>,
    pub keys: &'static [Key],
    /// The folder in which the agent looks.
    pub base: Option<ProjectPath>,
    pub enters_folders: bool,
    /// The path, glob or folder in an import or a setting that this file answers.
    pub named_as: Option<ProjectPath>,
}

impl Want {
    pub fn of(place: &Place, base: &ProjectPath) -> Self {
        let Place { kind, imports, line_header, strict_json, default_name, keys, .. } = *place;
        Self {
            kind,
            imports,
            line_header,
            strict_json,
            default_name,
            keys,
            base: Some(base.clone()),
            ..Self::default()
        }
    }

    pub fn imported(syntax: Syntax) -> Self {
        Self { kind: Kind::Import, imports: Some(syntax), ..Self::default() }
    }

    pub fn configured(imports: Option<Syntax>) -> Self {
        Self { kind: Kind::Import, imports, enters_folders: true, ..Self::default() }
    }

    pub fn scope(&self) -> Option<ProjectPath> {
        self.base.as_ref().filter(|_| self.kind < Kind::Library).map(scope_of)
    }
}

/// Nobody starts an agent inside a dot-folder, so what is there belongs to the folder above.
fn scope_of(base: &ProjectPath) -> ProjectPath {
    base.lineage().into_iter().take_while(|folder| !folder.name().starts_with('.')).last().unwrap_or_default()
}

type Setting = (ProjectPath, &'static Key, Vec<Value>);

#[derive(Default)]
pub(super) struct Candidate {
    pub kind: Kind,
    local: bool,
    line_header: bool,
    strict_json: bool,
    /// Set if an agent sorts it by name.
    pub default_name: Option<String>,
    /// Each syntax in which it is read, with each folder that its imports may start from.
    readers: BTreeSet<(Syntax, ProjectPath)>,
    keys: Vec<(ProjectPath, &'static Key)>,
    mentions: Vec<Mention>,
    pub settings: Vec<Setting>,
    pub broken_settings: bool,
}

pub(super) struct Reading {
    mentions: Vec<Mention>,
    settings: Option<Vec<Setting>>,
}

impl Candidate {
    pub fn new(local: bool) -> Self {
        Self { kind: Kind::Unsupported, local, ..Self::default() }
    }

    /// Whether the file has to be read, or read again, for this want.
    pub fn add(&mut self, want: &Want, name: &ProjectPath, real: &ProjectPath) -> bool {
        let before = (self.kind, self.readers.len(), self.keys.len());
        self.kind = self.kind.min(want.kind);
        self.line_header |= want.line_header;
        self.strict_json |= want.strict_json;
        self.default_name = self.default_name.take().or_else(|| Some(want.default_name?(name)));
        if let Some(syntax) = want.imports {
            self.readers.extend([(syntax, name.parent()), (syntax, real.parent())]);
        }
        for (base, key) in want.base.iter().flat_map(|base| want.keys.iter().map(move |key| (base, key))) {
            if !self.keys.iter().any(|(known_base, known)| known_base == base && std::ptr::eq(*known, key)) {
                self.keys.push((base.clone(), key));
                // `.tool/tool.json` is also a `tool.json`. The outermost folder is stored last, and stays.
                self.keys.order_by_key(|(base, _)| std::cmp::Reverse(base.len()));
            }
        }
        before.0 == Kind::Unsupported || (before.1, before.2) != (self.readers.len(), self.keys.len())
    }

    pub fn read(&self, path: &ProjectPath, bytes: &[u8]) -> Reading {
        if self.readers.is_empty() && self.keys.is_empty() {
            return Reading { mentions: Vec::new(), settings: Some(Vec::new()) };
        }
        let text = text::decode(bytes);
        let mut syntaxes: Vec<_> = self.readers.iter().map(|(syntax, _)| *syntax).collect();
        syntaxes.dedup();
        let document = if self.keys.is_empty() {
            Some(Value::Null)
        } else {
            settings::parse(path.name(), &text, self.strict_json)
        };
        let settings = document.map(|document| {
            let values =
                |key: &Key| Some(settings::values(&document, key.name)?.into_iter().cloned().collect());
            self.keys.iter().filter_map(|(base, key)| Some((base.clone(), *key, values(key)?))).collect()
        });
        Reading { mentions: imports::mentions(&text, &syntaxes), settings }
    }

    /// Returns each import to follow: its starting folder, what was written, and the syntax.
    pub fn absorb(&mut self, reading: Reading) -> Vec<(ProjectPath, String, Syntax)> {
        self.broken_settings = reading.settings.is_none();
        (self.mentions, self.settings) = (reading.mentions, reading.settings.unwrap_or_default());
        let starts = self.mentions.iter().flat_map(|mention| {
            self.folders(mention.syntax)
                .map(|folder| (folder.clone(), mention.written.clone(), mention.syntax))
        });
        starts.collect()
    }

    pub fn settings_scope(&self) -> Option<ProjectPath> {
        self.settings.first().map(|(base, _, _)| scope_of(base))
    }

    fn folders(&self, syntax: Syntax) -> impl Iterator<Item = &ProjectPath> {
        self.readers.iter().filter(move |(reader, _)| *reader == syntax).map(|(_, folder)| folder)
    }

    /// With what a summary holds of it, if that differs.
    pub fn source(
        &self,
        path: &ProjectPath,
        bytes: &[u8],
        text: &str,
        files: &Files,
        reached: &FxHashSet<ProjectPath>,
        redactor: &Redactor<'_>,
    ) -> (Source, Option<Source>) {
        let source = Source {
            kind: self.kind,
            local: self.local,
            padding: if self.kind == Kind::Memory { text::padding(text) } else { 0 },
            line_header: self.line_header.then(|| line_header::read(text)).flatten(),
            imports: self.imports(path, files, reached),
            settings: self.settings_with(files, reached, &str::to_owned),
            ..text::measure(path, bytes, text)
        };
        let [header, loose_header, line_header] = [&source.header, &source.loose_header, &source.line_header]
            .map(|header| Some(redactor.header(header.clone()?)));
        let settings = self.settings_with(files, reached, &|globs| redactor.globs(globs));
        let redacted = Source { header, loose_header, line_header, settings, ..source.clone() };
        let redacted = (redacted != source).then_some(redacted);
        (source, redacted)
    }

    /// What was written is kept only where it is the path of a file in the project.
    fn imports(&self, path: &ProjectPath, files: &Files, reached: &FxHashSet<ProjectPath>) -> Vec<Import> {
        let mut imports: Vec<(usize, Import)> = Vec::new();
        let mut counts = BTreeMap::new();
        for mention in &self.mentions {
            let count: &mut usize = counts.entry(mention.syntax).or_default();
            *count += 1;
            let mut targets = self
                .folders(mention.syntax)
                .filter_map(|folder| Some((folder, files.locate(folder, &mention.written)?)));
            let target = match targets.find(|(_, target)| reached.contains(target)) {
                _ if *count > LIMITS.imports_per_file => ImportTarget::OverLimit,
                Some((_, target)) if mention.written.starts_with('/') => ImportTarget::Absolute(target),
                Some((folder, target)) => ImportTarget::Relative(target.relative_to(folder)),
                None if mention.is_incidental || !imports::is_meant_as_file(&mention.written) => continue,
                None if files.locate(&path.parent(), &mention.written).is_none() => ImportTarget::Outside,
                None => ImportTarget::Missing,
            };
            let mut same_site = imports.iter_mut().rev().take_while(|(offset, _)| *offset == mention.offset);
            match same_site.find(|(_, import)| import.target == target) {
                Some((_, import)) => import.syntaxes.push(mention.syntax),
                None => imports.push((
                    mention.offset,
                    Import { line: mention.line, syntaxes: vec![mention.syntax], target },
                )),
            }
        }
        imports.into_iter().map(|(_, import)| import).collect()
    }

    fn settings_with(
        &self,
        files: &Files,
        reached: &FxHashSet<ProjectPath>,
        globs: &dyn Fn(&str) -> String,
    ) -> BTreeMap<String, Vec<String>> {
        let stored = self.settings.iter().map(|(base, key, values)| {
            let is_folder = |path: &ProjectPath| {
                matches!(key.role, Role::Folders(None)) && files.tree.listing(path).is_some()
            };
            let path = |value: &Value, from: &str| {
                let written = value.as_str()?;
                Some(match files.locate(&base.child(from), written).filter(|_| !written.contains("://")) {
                    Some(target) if reached.contains(&target) || is_folder(&target) => {
                        target.relative_to(base)
                    }
                    Some(_) => MISSING.into(),
                    None => OUTSIDE.into(),
                })
            };
            let values = values.iter().take(LIMITS.imports_per_file).flat_map(|value| {
                Vec::from_iter(match key.role {
                    Role::Names => return settings::names(value, globs),
                    Role::Calls(tools) => value.as_str().and_then(|call| {
                        let (tool, name) = call.strip_suffix(')')?.split_once('(')?;
                        tools.contains(&tool).then(|| settings::checksum(name))
                    }),
                    Role::Files(from) => path(value, from),
                    Role::FilesAnywhere(_) | Role::Folders(_) => path(value, ""),
                    Role::Globs => value.as_str().map(globs),
                    Role::AbsoluteGlobs => {
                        settings::absolute_glob(value, files.absolute_root.as_deref(), globs)
                    }
                    Role::Word(known) => value.as_str().filter(|word| known.contains(word)).map(String::from),
                    Role::Scalar => settings::scalar(value),
                    Role::Text => settings::token_count(value),
                    Role::Present(_) => Some("set".into()),
                })
            });
            (key.name.to_owned(), values.collect())
        });
        stored.collect()
    }
}
