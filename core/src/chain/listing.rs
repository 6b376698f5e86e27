//! Skills, subagents and commands: a short listing is paid for up front, the body on request.

use super::{Delivery, HeaderFault, Loader, Reason, Sends, When, Why};
use crate::discovery::place::Place;
use crate::inventory::{Encoding, Found, HeaderSyntax, Kind, Part, Source, Target, implied_name};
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
    pub needs_header: bool,
    pub needs_name: bool,
    pub needs_description: bool,
    /// Names must follow the Agent Skills rule.
    pub strict_names: bool,
    pub longest_description: Option<u32>,
    pub tolerates_bom: bool,
    /// Whether `disable-model-invocation` keeps it out of the listing.
    pub honours_manual: bool,
    pub shows_description: bool,
    /// Whether the first item with a name hides later ones.
    pub unique_names: bool,
}

impl Listing {
    /// As the Agent Skills specification has it, read leniently.
    pub const SKILLS: Self = Self {
        injector: "skill listing",
        reads: HeaderSyntax::Repairable,
        needs_header: true,
        needs_name: true,
        needs_description: true,
        strict_names: false,
        longest_description: None,
        tolerates_bom: true,
        honours_manual: false,
        shows_description: true,
        unique_names: true,
    };
    /// Any file will do.
    pub const ANY_SKILL: Self =
        Self { needs_header: false, needs_name: false, needs_description: false, ..Self::SKILLS };
    pub const SUBAGENTS: Self = Self { injector: "subagent listing", ..Self::SKILLS };
    pub const UNNAMED_SUBAGENTS: Self = Self { needs_name: false, ..Self::SUBAGENTS };

    fn faults(&self, source: &Source) -> Vec<HeaderFault> {
        if source.encoding == Encoding::Utf8WithBom && !self.tolerates_bom {
            return vec![HeaderFault::ByteOrderMark];
        }
        let Some(header) = source.header_up_to(self.reads) else {
            let fault = if source.header.is_some() { HeaderFault::Invalid } else { HeaderFault::Missing };
            return self.needs_header.then_some(fault).into_iter().collect();
        };
        let length = header.description.map(|(length, _)| length);
        let bad_name = header.name.as_ref().is_some_and(|name| name.irregular || name.too_long);
        let faults = [
            (self.needs_name && header.name.is_none(), HeaderFault::NoName),
            (self.strict_names && bad_name, HeaderFault::BadName),
            (self.needs_description && length.is_none(), HeaderFault::NoDescription),
            (self.longest_description.is_some_and(|most| length > Some(most)), HeaderFault::LongDescription),
        ];
        faults.into_iter().filter_map(|(applies, fault)| applies.then_some(fault)).collect()
    }
}

impl<'a> Loader<'a> {
    /// Lists what these places hold in each folder. Earlier folders and places win a name.
    pub fn list(&mut self, listing: &Listing, folders: &[ProjectPath], places: &[Place]) {
        self.unordered(|loader| {
            for folder in folders {
                for place in if loader.in_focus(folder) { places } else { &[] } {
                    for file in loader.files(folder, place) {
                        loader.list_file(listing, &file);
                    }
                }
            }
        });
    }

    pub fn list_file(&mut self, listing: &Listing, file: &Found<'a>) {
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
        if let Some(reason) = self.listed_before(listing, file, source) {
            return self.skip(file, reason);
        }
        let header = source.header_up_to(listing.reads);
        let manual =
            listing.honours_manual && header.is_some_and(|header| header.is_on("disable-model-invocation"));
        if !manual {
            let described =
                header.and_then(|header| header.description).map_or(FIRST_LINE_TOKENS, |(_, tokens)| tokens);
            let detail = if listing.shows_description { described } else { 0 };
            let entry = self.push(file, listing.injector, Why::Listed);
            (entry.sends, entry.shows_description) = (Sends::Listing, listing.shows_description);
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

    fn listed_before(&mut self, listing: &Listing, file: &Found<'a>, source: &'a Source) -> Option<Reason> {
        if let Some(first) = self.listed_files.get(&source.path) {
            return Some(Reason::SameFile { as_path: first.clone() });
        }
        self.listed_files.insert(&source.path, file.path.clone());
        if !listing.unique_names {
            return None;
        }
        let declared = source.header_up_to(listing.reads).and_then(|header| header.name.as_ref());
        let name = match declared {
            Some(name) => {
                name.alias.clone().unwrap_or_else(|| Digest::of(implied_name(&source.path)).short())
            }
            None => Digest::of(implied_name(&file.path)).short(),
        };
        let first = self
            .listed_names
            .entry((source.kind == Kind::Subagent, name))
            .or_insert_with(|| file.path.clone());
        (*first != file.path).then(|| Reason::SameName { as_path: first.clone() })
    }
}
