//! Sending a file's body: which part, whether twice, and with which imports.

use super::{Loader, Reason, Unknown, When, Why};
use crate::discovery::place::Place;
use crate::inventory::{Found, Gap, ImportTarget, Kind, Part, Source, Syntax, Target};
use crate::limits::LIMITS;
use crate::{Digest, ProjectPath};

#[derive(Clone, Copy)]
pub(crate) struct Delivery {
    pub injector: &'static str,
    pub part: Part,
    pub repeats: Repeats,
    pub imports: Option<Imports>,
    /// Whether the agent reads through a link that leaves the repository.
    pub leaves_root: bool,
    /// Whether the file that the agent reads is itself left out.
    pub skips_file_read: bool,
    /// What makes the agent drop a file.
    pub refusal: fn(&Source) -> Option<Reason>,
}

/// Equal for files that are sent as the same text: a twin number, perhaps the exact bytes, and
/// the files that it imports.
pub(super) type TextKey<'a> = (Option<u32>, Option<&'a Digest>, Vec<&'a ProjectPath>);

/// What the agent takes for a repeat, and drops.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Repeats {
    /// Nothing but the very same name.
    Kept,
    SameFile,
    SameBytes,
    /// White space at the ends aside.
    SameText,
}

#[derive(Clone, Copy)]
pub(crate) struct Imports {
    pub syntax: Syntax,
    pub hops: u32,
    pub repeats: ImportRepeats,
    /// From this depth on, paths start from the folder of a linked file's target, not of the link.
    pub real_folder_from: u32,
    /// Whether, outside git, they must stay in the top file's folder or the start folder.
    pub confined: bool,
    /// Whether the last mention is sent first.
    pub reversed: bool,
    pub absolute: bool,
    pub leaves_root: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportRepeats {
    OncePerChain,
    OncePerTopFile,
    /// At every mention, short of a cycle.
    Always,
}

/// An adapter's own say on each file, imports included.
pub(crate) enum Gate {
    Send,
    SendBecause(Why),
    /// Its imports are still followed.
    Withhold(Option<Reason>),
    Stop(Reason),
}

type GateFn<'g, 'a> = &'g dyn Fn(&Found<'a>, &Why) -> Gate;

impl Delivery {
    pub const fn whole(injector: &'static str) -> Self {
        Self {
            injector,
            part: Part::Whole,
            repeats: Repeats::Kept,
            imports: None,
            leaves_root: true,
            skips_file_read: false,
            refusal: |_| None,
        }
    }

    pub const fn body(injector: &'static str) -> Self {
        Self { part: Part::Body, ..Self::whole(injector) }
    }

    pub const fn dropping(self, repeats: Repeats) -> Self {
        Self { repeats, ..self }
    }

    pub const fn with(self, imports: Imports) -> Self {
        Self { imports: Some(imports), ..self }
    }
}

impl Imports {
    pub const fn new(syntax: Syntax, hops: u32, repeats: ImportRepeats) -> Self {
        Self {
            syntax,
            hops,
            repeats,
            real_folder_from: u32::MAX,
            confined: false,
            reversed: false,
            absolute: false,
            leaves_root: false,
        }
    }
}

impl<'a> Loader<'a> {
    pub fn send(&mut self, delivery: &Delivery, file: &Found<'a>, why: Why) {
        self.send_gated(delivery, file, why, &|_, _| Gate::Send);
    }

    /// Sends files that were found by their names.
    pub fn send_named(&mut self, delivery: &Delivery, files: impl IntoIterator<Item = Found<'a>>) {
        files.into_iter().for_each(|file| self.send(delivery, &file, self.named()));
    }

    /// Sends those of `places` that `folder` has.
    pub fn send_all(&mut self, delivery: &Delivery, folder: &ProjectPath, places: &[Place]) {
        let files = self.find_all(folder, places);
        self.send_named(delivery, files);
    }

    /// Sends the first of `places` that `folder` has.
    pub fn send_first(&mut self, delivery: &Delivery, folder: &ProjectPath, places: &[Place]) {
        let first = self.find_first(folder, places);
        self.send_named(delivery, first);
    }

    pub fn named(&self) -> Why {
        if self.when == When::Touch { Why::OnTheWay } else { Why::Named }
    }

    /// Offers a file that loads only when someone asks for it.
    pub fn on_request(&mut self, delivery: &Delivery, file: &Found<'a>, why: Why) {
        let when = std::mem::replace(&mut self.when, When::Request);
        self.send(delivery, file, why);
        self.when = when;
    }

    /// Instruction text that a settings file holds itself.
    pub fn send_inline(
        &mut self,
        injector: &'static str,
        file: &Found<'a>,
        tokens: u32,
        when: When,
        why: Why,
    ) {
        let entry = self.push(file, injector, why);
        (entry.tokens, entry.when, entry.is_inline) = (tokens, when, true);
    }

    pub fn send_gated(&mut self, delivery: &Delivery, file: &Found<'a>, why: Why, gate: GateFn<'_, 'a>) {
        let imports =
            file.source().filter(|_| delivery.imports.is_some()).map_or(0, |source| source.imports.len());
        if !self.thins(&file.path, imports) {
            self.deliver(delivery, file, why, gate, &mut Vec::new(), 0);
        }
    }

    /// `seen` holds the files that may not be imported again under this top file.
    fn deliver(
        &mut self,
        delivery: &Delivery,
        file: &Found<'a>,
        why: Why,
        gate: GateFn<'_, 'a>,
        seen: &mut Vec<&'a ProjectPath>,
        depth: u32,
    ) {
        let is_read = delivery.skips_file_read && self.when == When::Touch && self.file == Some(&file.path);
        let refusal = if is_read {
            Some(Reason::AgentRule { rule: "it is the file that the agent reads" })
        } else {
            file.source().and_then(delivery.refusal)
        };
        let why = match refusal.map_or_else(|| gate(file, &why), Gate::Stop) {
            Gate::Stop(reason) => return self.skip(file, reason),
            Gate::Send => Some(why),
            Gate::SendBecause(why) => Some(why),
            Gate::Withhold(reason) => {
                reason.into_iter().for_each(|reason| self.skip(file, reason));
                None
            }
        };
        let source = match (file.target, why) {
            (Target::File(source), Some(why)) => {
                let counts = depth == 0
                    || delivery.imports.is_some_and(|rule| rule.repeats == ImportRepeats::OncePerChain);
                match counts.then(|| self.repeat(delivery, file, source)).flatten() {
                    Some(reason) => return self.skip(file, reason),
                    None => self.push_body(delivery, file, source, why, depth),
                }
                source
            }
            (Target::File(source), None) => source,
            (Target::Gap(cause), Some(why)) => return self.push_gap(delivery, file, cause, why),
            (Target::Gap(_), None) => return,
        };
        if let Some(rule) = &delivery.imports {
            seen.push(&source.path);
            self.import_all(delivery, rule, file, source, gate, seen, depth);
            if rule.repeats == ImportRepeats::Always {
                seen.pop();
            }
        }
    }

    fn push_body(&mut self, delivery: &Delivery, file: &Found<'a>, source: &Source, why: Why, depth: u32) {
        if source.is_blank(delivery.part) {
            return self.skip(file, Reason::Blank);
        }
        let is_module = source.kind == Kind::Module;
        let entry = self.push(file, delivery.injector, why);
        (entry.part, entry.depth) = (delivery.part, depth);
        entry.tokens = if is_module { 0 } else { source.tokens_of(delivery.part) };
        if is_module {
            self.unknown(Unknown::ModuleText { path: file.path.clone() });
        }
    }

    pub(super) fn push_gap(&mut self, delivery: &Delivery, file: &Found<'a>, cause: Gap, why: Why) {
        match cause {
            Gap::LinkLeavesRoot if !delivery.leaves_root => return self.skip(file, Reason::LinkNotFollowed),
            Gap::LinkLeavesRoot if !self.sent_names.insert(file.path.clone()) => {}
            Gap::LinkLeavesRoot => drop(self.push(file, delivery.injector, why)),
            _ => self.skip(file, Reason::Unread { cause }),
        }
        self.gap(&file.path, cause);
    }

    /// Notes the file as sent, and says so if it was before.
    fn repeat(&mut self, delivery: &Delivery, file: &Found<'a>, source: &'a Source) -> Option<Reason> {
        if !self.sent_names.insert(file.path.clone()) {
            return Some(Reason::SameFile { as_path: file.path.clone() });
        }
        let first = self.sent_files.entry(&source.path).or_insert_with(|| file.path.clone());
        let same_file = (delivery.repeats >= Repeats::SameFile && *first != file.path)
            .then(|| Reason::SameFile { as_path: first.clone() });
        if delivery.repeats < Repeats::SameBytes || (source.twin.is_none() && source.imports.is_empty()) {
            return same_file;
        }
        let syntax = delivery.imports.map(|rule| rule.syntax);
        let imports =
            source.imports.iter().filter(|import| import.syntaxes.iter().any(|of| Some(*of) == syntax));
        let imported = imports.filter_map(|import| match &import.target {
            ImportTarget::Relative(written) => {
                self.inventory.open(&file.path.parent().join(written)?)?.real_path()
            }
            _ => None,
        });
        let bytes = delivery.repeats == Repeats::SameBytes || source.twin.is_none();
        let key = (source.twin, bytes.then_some(&source.sha256), imported.collect());
        let first = self.sent_texts.entry(key).or_insert_with(|| file.path.clone());
        match same_file {
            // Under another name its imports may lead elsewhere, which makes it another text.
            Some(_) if *first == file.path && syntax.is_some() => None,
            None if *first != file.path => Some(Reason::SameText { as_path: first.clone() }),
            same_file => same_file,
        }
    }

    #[expect(clippy::too_many_arguments, reason = "one step of a recursion")]
    fn import_all(
        &mut self,
        delivery: &Delivery,
        rule: &Imports,
        file: &Found<'a>,
        source: &'a Source,
        gate: GateFn<'_, 'a>,
        seen: &mut Vec<&'a ProjectPath>,
        depth: u32,
    ) {
        let folder = if depth >= rule.real_folder_from { source.path.parent() } else { file.path.parent() };
        let mut imports: Vec<_> =
            source.imports.iter().filter(|import| import.syntaxes.contains(&rule.syntax)).collect();
        if rule.reversed {
            imports.reverse();
        }
        let confine = (rule.confined && !self.inventory.git).then(|| seen[0].parent());
        for import in imports {
            self.import_count += 1;
            let over_limit =
                self.import_count > LIMITS.imports_per_chain || depth as usize >= LIMITS.import_depth;
            let targets = match &import.target {
                target if over_limit || *target == ImportTarget::OverLimit => {
                    return self.unknown(Unknown::ImportLimit { path: file.path.clone() });
                }
                // Of all import syntaxes, only one takes globs.
                ImportTarget::Relative(written) if rule.syntax == Syntax::AtSentence => {
                    self.matching(&folder, written)
                }
                ImportTarget::Relative(written) => {
                    folder.join(written).and_then(|path| self.open(&path, false)).into_iter().collect()
                }
                ImportTarget::Absolute(path) if rule.absolute => self.open(path, false).into_iter().collect(),
                ImportTarget::Outside if rule.leaves_root => {
                    self.unknown(Unknown::Outside { path: file.path.clone(), line: Some(import.line) });
                    continue;
                }
                _ => continue,
            };
            for target in targets {
                if confine
                    .as_ref()
                    .is_some_and(|top| !target.path.is_within(top) && !target.path.is_within(self.cwd))
                {
                    self.skip(
                        &target,
                        Reason::AgentRule { rule: "outside git, imports may not leave the start folder" },
                    );
                } else if depth >= rule.hops {
                    self.skip(&target, Reason::ImportTooDeep { by: file.path.clone(), hops: rule.hops });
                } else if !target.real_path().is_some_and(|real| seen.contains(&real)) {
                    let why = Why::Imported { by: file.path.clone(), line: import.line };
                    let delivery = Delivery { leaves_root: rule.leaves_root, ..*delivery };
                    self.deliver(&delivery, &target, why, gate, seen, depth + 1);
                }
            }
        }
    }
}
