//! Rule folders: files whose headers say when they load.

use super::{Delivery, Loader, Reason, Sends, When, Why};
use crate::ProjectPath;
use crate::discovery::place::Place;
use crate::glob::Dialect;
use crate::inventory::{Found, Source};

/// A path and a pattern in a table of rules cost about this much.
const LISTING_TOKENS: u32 = 20;

pub(crate) enum Activation {
    Always,
    Globs(Vec<String>),
    /// The model sees the description and may ask for the body.
    Described,
    Manual,
    Dropped(Reason),
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub delivery: Delivery,
    pub activation: fn(&Source) -> Activation,
    pub dialect: Dialect,
    /// Whether the agent names its scoped rules at launch.
    pub lists_scoped: bool,
    /// Whether globs are also tried on the file's path with links resolved.
    pub tries_real_path: bool,
}

impl Rules {
    pub const fn new(delivery: Delivery, activation: fn(&Source) -> Activation, dialect: Dialect) -> Self {
        Self { delivery, activation, dialect, lists_scoped: false, tries_real_path: false }
    }
}

impl Activation {
    /// Always, unless there are globs.
    pub fn scoped_by(globs: Vec<String>) -> Self {
        if globs.is_empty() { Self::Always } else { Self::Globs(globs) }
    }

    /// By globs, else by description, else by hand.
    pub fn on_demand(globs: Vec<String>, described: bool) -> Self {
        match () {
            () if !globs.is_empty() => Self::Globs(globs),
            () if described => Self::Described,
            () => Self::Manual,
        }
    }
}

impl<'a> Loader<'a> {
    /// Loads a rule folder of `folder`, in path order. Globs start from `folder`.
    pub fn rules(&mut self, rules: &Rules, folder: &ProjectPath, place: &Place) {
        for file in self.rule_files(folder, place, rules.activation) {
            self.rule(rules, &file, folder);
        }
    }

    pub fn rule(&mut self, rules: &Rules, file: &Found<'a>, glob_base: &ProjectPath) {
        let delivery = &rules.delivery;
        match file.source().map_or(Activation::Always, rules.activation) {
            Activation::Always => self.send(delivery, file, Why::Unconditional),
            Activation::Globs(globs) => {
                if rules.lists_scoped && self.when == When::Launch {
                    self.list_rule(delivery, file, None);
                }
                let real = self
                    .file
                    .filter(|_| rules.tries_real_path)
                    .and_then(|file| self.inventory.real(file).ok());
                let hit = self
                    .file
                    .into_iter()
                    .chain(&real)
                    .find_map(|file| rules.dialect.matching(&globs, file.below(glob_base)?));
                match hit.cloned() {
                    Some(glob) => {
                        let when = std::mem::replace(&mut self.when, When::Touch);
                        self.send(delivery, file, Why::Matches { glob });
                        self.when = when;
                    }
                    None => self.skip(file, Reason::AwaitsMatch { globs }),
                }
            }
            Activation::Described => {
                let header =
                    file.source().and_then(|source| source.line_header.as_ref().or(source.header.as_ref()));
                self.list_rule(delivery, file, header.and_then(|header| header.description));
                self.on_request(delivery, file, Why::ModelChooses);
            }
            Activation::Manual => self.on_request(delivery, file, Why::UserAsks),
            Activation::Dropped(reason) => self.skip(file, reason),
        }
    }

    /// Names a file to the model without sending it.
    pub fn list_rule(&mut self, delivery: &Delivery, file: &Found<'a>, description: Option<(u32, u32)>) {
        if file.real_path().is_some_and(|real| self.listed_files.insert(real, file.path.clone()).is_some()) {
            return;
        }
        let entry = self.push(file, delivery.injector, Why::Listed);
        (entry.sends, entry.shows_description) = (Sends::Listing, description.is_some());
        entry.tokens = LISTING_TOKENS + description.map_or(0, |(_, tokens)| tokens);
    }
}
