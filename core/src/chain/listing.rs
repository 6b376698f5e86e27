//! Skills, subagents and commands: a short listing is paid for up front, the body on request.

use super::{Delivery, HeaderFault, Loader, Reason, Sends, When, Why};
use crate::discovery::place::Place;
use crate::glob::wildmatch;
use crate::inventory::{
    Encoding, Fence, Found, Header, HeaderSyntax, Kind, Name, Part, Source, Target, implied_name,
};
use crate::text::tokens;
use crate::{Digest, ProjectPath};

/// The markup around one item, and a first line where it stands in for a description.
const FRAME_TOKENS: u32 = 4;
const FIRST_LINE_TOKENS: u32 = 12;

#[derive(Clone, Copy)]
pub(crate) struct Listing {
    pub injector: &'static str,
    /// The worst header that is still read.
    pub reads: HeaderSyntax,
    /// Whether a worse one drops the file, rather than counting as none.
    pub drops_invalid: bool,
    pub fences: &'static [Fence],
    /// The keys whose value must have the right type.
    pub typed: &'static [&'static str],
    pub needs_body: bool,
    pub needs_header: bool,
    pub needs_name: bool,
    pub needs_description: bool,
    pub rejects_name: fn(&Name) -> bool,
    pub longest_description: Option<u32>,
    pub tolerates_bom: bool,
    /// Whether `disable-model-invocation` keeps it out of the listing.
    pub honours_manual: bool,
    pub shows_description: bool,
    pub identity: Identity,
    /// The keys in the loader's `switches` that switch items off by name.
    pub switched_off_by: &'static [&'static str],
    /// The adapter's own say on a file found from a folder.
    pub offer: for<'a> fn(&mut Loader<'a>, &Found<'a>, &ProjectPath) -> Offer,
}

/// What makes two items the same, so that the first hides the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Identity {
    Nothing,
    /// The header's `name`, else the one that the path implies.
    Name,
    /// The name that the path implies.
    Path,
}

pub(crate) enum Offer {
    Listed,
    /// Listed once the file has been read.
    AfterRead,
    ManualOnly,
    Refused(Reason),
}

impl Listing {
    /// As the Agent Skills specification has it, read leniently.
    pub const SKILLS: Self = Self {
        injector: "skill listing",
        reads: HeaderSyntax::Repairable,
        drops_invalid: true,
        fences: Fence::USUAL,
        typed: &["description"],
        needs_body: false,
        needs_header: true,
        needs_name: true,
        needs_description: true,
        rejects_name: |_| false,
        longest_description: None,
        tolerates_bom: true,
        honours_manual: false,
        shows_description: true,
        identity: Identity::Name,
        switched_off_by: &[],
        offer: |_, _, _| Offer::Listed,
    };
    /// The same, with the specification's rule on names enforced.
    pub const STRICT_SKILLS: Self =
        Self { rejects_name: |name| name.irregular || name.too_long, ..Self::SKILLS };
    /// Any file will do.
    pub const ANY_SKILL: Self = Self {
        drops_invalid: false,
        typed: &[],
        needs_header: false,
        needs_name: false,
        needs_description: false,
        ..Self::SKILLS
    };
    pub const SUBAGENTS: Self = Self { injector: "subagent listing", ..Self::SKILLS };
    pub const UNNAMED_SUBAGENTS: Self = Self { needs_name: false, ..Self::SUBAGENTS };

    fn header<'a>(&self, source: &'a Source) -> Option<&'a Header> {
        source.header_in(self.fences).filter(|header| header.syntax <= self.reads)
    }

    fn faults(&self, source: &Source) -> Vec<HeaderFault> {
        if source.encoding == Encoding::Utf8WithBom && !self.tolerates_bom {
            return vec![HeaderFault::ByteOrderMark];
        }
        let Some(header) = self.header(source) else {
            let invalid =
                source.header_in(self.fences).map(|_| self.drops_invalid.then_some(HeaderFault::Invalid));
            return Vec::from_iter(invalid.unwrap_or(self.needs_header.then_some(HeaderFault::Missing)));
        };
        let length = header.description.map(|(length, _)| length);
        let faults = [
            (header.mistypes(self.typed), HeaderFault::Invalid),
            (self.needs_name && header.name.is_none(), HeaderFault::NoName),
            (header.name.as_ref().is_some_and(self.rejects_name), HeaderFault::BadName),
            (self.needs_description && length.is_none(), HeaderFault::NoDescription),
            (self.longest_description.is_some_and(|most| length > Some(most)), HeaderFault::LongDescription),
        ];
        faults.into_iter().filter_map(|(applies, fault)| applies.then_some(fault)).collect()
    }

    /// A checksum of the name by which the agent knows the item.
    fn name_of(&self, file: &Found<'_>, source: &Source) -> Digest {
        let declared = self.header(source).and_then(|header| header.name.as_ref());
        let declared = declared.filter(|_| self.identity != Identity::Path);
        let implied = || match declared {
            Some(_) => implied_name(&source.path),
            // Commands in subfolders are known by their whole path there.
            None if source.kind == Kind::Command => {
                file.path.rsplit("/commands/").next().unwrap_or_default().trim_end_matches(".md")
            }
            None => implied_name(&file.path),
        };
        declared.and_then(|name| name.alias.clone()).unwrap_or_else(|| Digest::of(implied()).short())
    }
}

impl Offer {
    /// For an item that has `paths`, as a rule may.
    pub fn scoped_by(globs: Vec<String>, matches: impl FnOnce(&[String]) -> bool) -> Self {
        match () {
            () if globs.is_empty() => Self::Listed,
            () if matches(&globs) => Self::AfterRead,
            () => Self::Refused(Reason::AwaitsMatch { globs }),
        }
    }
}

impl<'a> Loader<'a> {
    /// Lists what these places hold in each folder. Earlier folders and places win a name.
    pub fn list(&mut self, listing: &Listing, folders: &[ProjectPath], places: &[Place]) {
        self.unordered(|loader| {
            for folder in folders {
                for place in if loader.in_focus(folder) { places } else { &[] } {
                    for file in loader.files(folder, place) {
                        loader.list_file(listing, &file, folder);
                    }
                }
            }
        });
    }

    pub fn list_file(&mut self, listing: &Listing, file: &Found<'a>, folder: &ProjectPath) {
        let source = match file.target {
            Target::File(source) => source,
            Target::Gap(cause) => {
                let first = self.mark();
                self.push_gap(&Delivery::whole(listing.injector), file, cause, Why::Listed);
                return self.chain.entries[first..].iter_mut().for_each(|entry| entry.sends = Sends::Listing);
            }
        };
        let faults = listing.faults(source);
        if !faults.is_empty() {
            return faults.into_iter().for_each(|fault| self.skip(file, Reason::Header { fault }));
        }
        if listing.needs_body && source.is_blank(Part::Body) {
            return self.skip(file, Reason::Blank);
        }
        let offer = (listing.offer)(self, file, folder);
        if let Offer::Refused(reason) = offer {
            return self.skip(file, reason);
        }
        let name = listing.name_of(file, source);
        if let Some(reason) = self
            .switched_off(listing, file, &name)
            .or_else(|| self.listed_before(listing, file, source, name))
        {
            return self.skip(file, reason);
        }
        let header = listing.header(source);
        let manual =
            listing.honours_manual && header.is_some_and(|header| header.is_on("disable-model-invocation"));
        let manual = manual || matches!(offer, Offer::ManualOnly);
        if !manual {
            let described =
                header.and_then(|header| header.description).map_or(FIRST_LINE_TOKENS, |(_, tokens)| tokens);
            let detail = if listing.shows_description { described } else { 0 };
            let entry = self.push(file, listing.injector, Why::Listed);
            (entry.sends, entry.shows_description) = (Sends::Listing, listing.shows_description);
            entry.when = if matches!(offer, Offer::AfterRead) { When::Touch } else { entry.when };
            entry.tokens = FRAME_TOKENS + tokens::estimate(implied_name(&file.path)) + detail;
        }
        let entry = self.push(file, listing.injector, if manual { Why::UserAsks } else { Why::ModelChooses });
        (entry.when, entry.part) = (When::Request, Part::Body);
        entry.tokens = if source.kind == Kind::Module { 0 } else { source.tokens_of(Part::Body) };
    }

    /// Lists a subagent that is defined in code, so that only its name is known.
    pub fn list_module(&mut self, injector: &'static str, file: &Found<'a>) {
        let entry = self.push(file, injector, Why::Listed);
        (entry.sends, entry.tokens) = (Sends::Listing, FRAME_TOKENS + FIRST_LINE_TOKENS);
    }

    pub fn has_name_clash(&self) -> bool {
        self.chain.skipped.iter().any(|file| matches!(file.reasons[..], [Reason::SameName { .. }]))
    }

    fn switched_off(&self, listing: &Listing, file: &Found<'_>, name: &Digest) -> Option<Reason> {
        let applies = |entry: &&String| {
            let entry = entry.trim_start_matches('!');
            entry == name.as_str() || (entry.contains('*') && wildmatch(entry, implied_name(&file.path)))
        };
        listing.switched_off_by.iter().find_map(|key| {
            let mut settings = self.switches.iter().rev();
            let (by, entry) = settings.find_map(|by| Some((by, by.setting(key)?.iter().rfind(applies)?)))?;
            (!entry.starts_with('!')).then(|| Reason::Excluded { by: by.path.clone() })
        })
    }

    fn listed_before(
        &mut self,
        listing: &Listing,
        file: &Found<'a>,
        source: &'a Source,
        name: Digest,
    ) -> Option<Reason> {
        if let Some(first) = self.listed_files.get(&source.path) {
            return Some(Reason::SameFile { as_path: first.clone() });
        }
        self.listed_files.insert(&source.path, file.path.clone());
        let first = self
            .listed_names
            .entry((source.kind == Kind::Subagent, name))
            .or_insert_with(|| file.path.clone());
        (listing.identity != Identity::Nothing && *first != file.path)
            .then(|| Reason::SameName { as_path: first.clone() })
    }
}
