//! The work that checks share: a survey of each agent in use, and each guide parsed once.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::claims::{self, Claim, Clash};
use super::commands::{self, Command};
use super::likeness::{self, Likeness};
use super::page::Page;
use super::paths::Names;
use super::standing::{self, Standing};
use crate::agents::Adapter;
use crate::audit::HostNote;
use crate::chain::{Chain, Entry, Reason, Sends, Skipped, Stop, When};
use crate::discovery::Tree;
use crate::inventory::{Encoding, Kind, Source};
use crate::limits::LIMITS;
use crate::path::ends_with_any_case;
use crate::{Audit, ProjectPath, parallel};

pub(super) struct Study<'a> {
    pub audit: &'a Audit,
    pub surveys: Vec<Survey>,
    /// Sorted by path.
    pub guides: Vec<Guide<'a>>,
    standings: FxHashMap<ProjectPath, Standing>,
    likenesses: OnceLock<Vec<Likeness>>,
    clashes: OnceLock<Vec<Clash>>,
    pub names: OnceLock<Names>,
}

pub(super) struct Survey {
    pub adapter: &'static Adapter,
    /// The root comes first.
    pub stops: Vec<Stop>,
    /// The scope at which it ran out of room.
    pub ends_before: Option<ProjectPath>,
}

impl Survey {
    /// It keeps every chain, so it stops once they hold `room` files.
    fn new(audit: &Audit, adapter: &'static Adapter, scopes: &[ProjectPath], room: usize) -> Self {
        let mut held = 0;
        let fits = |stop: &Stop| {
            let has_room = held <= room;
            held += stop.chains().map(|chain| chain.entries.len() + chain.skipped.len()).sum::<usize>();
            has_room
        };
        let stops: Vec<_> = audit.survey_of(adapter, scopes).take_while(fits).collect();
        Self { adapter, ends_before: scopes.get(stops.len()).cloned(), stops }
    }
}

/// A file of standing instructions that an agent in use comes across. Skills are not among them.
pub(super) struct Guide<'a> {
    pub source: &'a Source,
    pub page: Page,
    /// Its page is of the start of its text only.
    pub is_partly_checked: bool,
    pub claims: Vec<Claim>,
    pub commands: Vec<Command>,
    pub reach: Reach,
}

#[derive(Default)]
pub(super) struct Reach {
    /// The outermost scope in which it is met.
    pub scope: ProjectPath,
    /// The agents that send it.
    pub readers: Vec<&'static str>,
    /// Every name under which it is met.
    pub names: Vec<ProjectPath>,
    /// For a scoped rule, the files that it is for.
    pub globs: Vec<String>,
    /// Some agent sends it whatever file is read.
    pub is_standing: bool,
}

impl<'a> Study<'a> {
    pub fn new(audit: &'a Audit, tree: &Tree) -> Self {
        let all_scopes = &audit.inventory.scopes;
        let standing_of = |scope: &ProjectPath| match audit.config.excludes(scope) && !scope.is_root() {
            true => Standing::Shipped,
            false => standing::of(scope, tree),
        };
        let standings = all_scopes.iter().map(|scope| (scope.clone(), standing_of(scope))).collect();
        let (surveys, guides, likenesses, clashes, names) = Default::default();
        let mut study = Self { audit, surveys, guides, standings, likenesses, clashes, names };
        let scopes: Vec<_> =
            all_scopes.iter().filter(|scope| study.standings[*scope] != Standing::Shipped).cloned().collect();
        let agents = study.agents();
        let room = LIMITS.surveyed_files / agents.len().max(1);
        study.surveys = parallel::map(&agents, 2, |adapter| Survey::new(audit, adapter, &scopes, room));
        let reaches: Vec<_> = study.reaches().into_iter().collect();
        let share = fair_share(&reaches.iter().map(|(path, _)| study.text(path).len()).collect::<Vec<_>>());
        let pages = parallel::map(&reaches, 4, |(path, _)| {
            let text = study.text(path);
            let page = Page::parse(&text[..text.floor_char_boundary(share)]);
            (claims::read(&page), commands::read(&page), page)
        });
        let guide = |((path, reach), (claims, commands, page)): ((ProjectPath, _), _)| {
            let is_partly_checked = study.text(&path).len() > share;
            Some(Guide {
                source: audit.inventory.source(&path)?,
                page,
                is_partly_checked,
                claims,
                commands,
                reach,
            })
        };
        study.guides = reaches.into_iter().zip(pages).filter_map(guide).collect();
        study
    }

    /// A template for an agent does not show that the project itself uses that agent.
    fn agents(&self) -> Vec<&'static Adapter> {
        let mut agents = self.audit.agents_in_use();
        if self.audit.config.agents.is_empty() && self.standings.values().any(|it| *it != Standing::Own) {
            let names = self.audit.inventory.names().map(|file| file.path);
            let own: Vec<_> = names.filter(|path| self.standing(path) == Standing::Own).collect();
            agents.retain(|adapter| own.iter().any(|path| adapter.owns(path)));
        }
        agents
    }

    fn reaches(&self) -> BTreeMap<ProjectPath, Reach> {
        let mut reaches: BTreeMap<ProjectPath, Reach> = BTreeMap::new();
        for (adapter, chain) in self.chains() {
            let sent = chain.entries.iter().filter(|entry| entry.sends == Sends::Body && !entry.is_inline);
            let sent = sent.map(|entry| (&entry.path, &entry.real_path, None, entry.when != When::Request));
            let skipped =
                chain.skipped.iter().map(|file| (&file.path, &file.real_path, file.reasons.first(), false));
            for (name, real, reason, is_standing) in sent.chain(skipped) {
                let Some(source) = self.source(real).filter(|source| is_guide(source)) else { continue };
                let globs = match reason {
                    None => Some(&[][..]),
                    Some(Reason::AwaitsMatch { globs }) => Some(&globs[..]),
                    Some(Reason::Hidden { .. } | Reason::OverCap { .. }) => None,
                    Some(_) => continue,
                };
                let first = || Reach { scope: chain.cwd.clone(), ..Reach::default() };
                let reach = reaches.entry(source.path.clone()).or_insert_with(first);
                if reach.scope.is_within(&chain.cwd) {
                    reach.scope = chain.cwd.clone();
                }
                reach.is_standing |= is_standing;
                if reach.names.len() < NAMES_OF_A_GUIDE && !reach.names.contains(name) {
                    reach.names.push(name.clone());
                }
                if globs.is_some() && !reach.readers.contains(&adapter.id) {
                    reach.readers.push(adapter.id);
                }
                if reach.globs.is_empty() {
                    reach.globs = globs.unwrap_or_default().to_vec();
                }
            }
        }
        reaches
    }

    /// For each agent in use, its chain when started in each scope.
    pub fn chains(&self) -> impl Iterator<Item = (&'static Adapter, &Chain)> {
        self.stops().map(|(adapter, stop)| (adapter, &stop.started_here))
    }

    pub fn stops(&self) -> impl Iterator<Item = (&'static Adapter, &Stop)> {
        self.surveys.iter().flat_map(|survey| survey.stops.iter().map(|stop| (survey.adapter, stop)))
    }

    /// Each body that is sent, in the chain of the scope that it belongs to.
    pub fn bodies(&self) -> impl Iterator<Item = (&'static Adapter, &Chain, &Entry)> {
        self.chains().flat_map(|(adapter, chain)| {
            let own = |entry: &&Entry| entry.sends == Sends::Body && entry.path.is_within(&chain.cwd);
            chain.entries.iter().filter(own).map(move |entry| (adapter, chain, entry))
        })
    }

    /// Each reason for which a file is skipped, in the chain of the scope that it belongs to.
    pub fn skips(&self) -> impl Iterator<Item = (&'static Adapter, &Chain, &Skipped, &Reason)> {
        self.chains().flat_map(|(adapter, chain)| {
            let own = chain.skipped.iter().filter(|file| file.path.is_within(&chain.cwd));
            own.flat_map(move |file| file.reasons.iter().map(move |reason| (adapter, chain, file, reason)))
        })
    }

    pub fn source(&self, real_path: &Option<ProjectPath>) -> Option<&'a Source> {
        self.audit.inventory.source(real_path.as_ref()?)
    }

    pub fn guide(&self, real_path: &str) -> Option<&Guide<'a>> {
        let position = self.guides.binary_search_by(|guide| guide.source.path.as_str().cmp(real_path));
        Some(&self.guides[position.ok()?])
    }

    pub fn text(&self, real_path: &str) -> &'a str {
        self.audit.texts.get(real_path).map_or("", |text| text)
    }

    /// The first line that has `needle`.
    pub fn line_with(&self, real_path: &str, needle: &str) -> Option<u32> {
        let text = self.text(real_path);
        Some(crate::text::line_at(text, memchr::memmem::find(text.as_bytes(), needle.as_bytes())?))
    }

    /// That of the nearest scope above a file.
    pub fn standing(&self, path: &str) -> Standing {
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        folders.find_map(|folder| self.standings.get(folder)).copied().unwrap_or(Standing::Own)
    }

    /// Whether the file is in this agent's own place, or in one that no agent owns.
    pub fn is_meant_for(&self, adapter: &Adapter, path: &str) -> bool {
        adapter.owns(path) || !self.audit.scanned_adapters().any(|other| other.owns(path))
    }

    /// Whether what seems absent really is. It may be a link that the host hides, or past a limit.
    pub fn sees_everything(&self) -> bool {
        use crate::inventory::Gap::{TooManyPaths, TooManySources};
        let notes = &self.audit.provenance.notes;
        let mut omissions = self.audit.inventory.omissions.iter();
        !notes.iter().any(|note| matches!(note, HostNote::LinksNotVisible | HostNote::Provisional))
            && !omissions.any(|omission| matches!(omission.cause, TooManyPaths | TooManySources))
    }

    pub fn clashes(&self) -> &[Clash] {
        self.clashes.get_or_init(|| claims::clashes(&self.guides))
    }

    pub fn likenesses(&self) -> &[Likeness] {
        self.likenesses.get_or_init(|| likeness::among(&self.guides))
    }
}

const NAMES_OF_A_GUIDE: usize = 8;

/// How much of each text to parse. A page can take thirty times the memory of its text.
fn fair_share(lengths: &[usize]) -> usize {
    let mut share = LIMITS.searched_file_bytes;
    while lengths.iter().map(|length| share.min(*length)).sum::<usize>() > LIMITS.searched_bytes {
        share -= share / 8;
    }
    share
}

fn is_guide(source: &Source) -> bool {
    let is_prose = || [".md", ".mdc", ".mdx", ".txt"].iter().any(|end| ends_with_any_case(&source.path, end));
    source.encoding != Encoding::NotUtf8
        && match source.kind {
            Kind::Instructions | Kind::Rule => true,
            Kind::Import => is_prose(),
            _ => false,
        }
}

impl Guide<'_> {
    /// The agents that can have both in one session.
    pub fn readers_with(&self, other: &Self) -> Vec<&'static str> {
        let (a, b) = (&self.reach, &other.reach);
        let nested = a.scope.is_within(&b.scope) || b.scope.is_within(&a.scope);
        let meet = a.is_standing || b.is_standing || a.globs.iter().any(|glob| b.globs.contains(glob));
        let meet = meet || std::ptr::eq(self, other);
        a.readers.iter().copied().filter(|agent| nested && meet && b.readers.contains(agent)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Survey;
    use crate::testing::{audit, path};

    #[test]
    fn a_survey_without_room_names_the_scope_that_it_did_not_reach() {
        let project = audit(&[("AGENTS.md", "Hi"), ("a/AGENTS.md", "A"), ("b/AGENTS.md", "B")]);
        let codex = crate::agents::get("codex").unwrap();
        let end = |room| Survey::new(&project, codex, &project.inventory.scopes, room).ends_before;
        assert_eq!([end(0), end(1), end(100)], [Some(path("a")), Some(path("b")), None]);
    }
}
