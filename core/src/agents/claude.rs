//! Claude Code.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "claude",
    name: "Claude Code",
    version: "2.1.358",
    evidence: Evidence::Observed,
    note: "Also reads the folders above the project and your home folder, which inforce does not see. \
           AGENTS.md loads from 2.1.277 on. A scoped rule arrives after a matching file is read, not written.",
    prominent: true,
    own: &["CLAUDE.md", "CLAUDE.local.md", ".claude/"],
    looks_for: &[&SHARED, &FALLBACKS, &SETTINGS, &[PERSONAL, RULES, SKILLS, COMMANDS, SUBAGENTS]],
    load,
    ..Adapter::BASE
};

const fn memory(path: &'static str) -> Place {
    Place::file(path).importing(Syntax::AtProse)
}

const SHARED: [Place; 2] = [memory("CLAUDE.md"), memory(".claude/CLAUDE.md")];
const PERSONAL: Place = memory("CLAUDE.local.md");
const FALLBACKS: [Place; 2] = [memory("AGENTS.md"), memory(".claude/AGENTS.md")];
const RULES: Place = Place::rules(".claude/rules", MD).deep().importing(Syntax::AtProse);
const SKILLS: Place = Place::skills(".claude/skills");
const COMMANDS: Place = Place::rules(".claude/commands", MD).deep().of(Kind::Command);
const SUBAGENTS: Place = Place::subagents(".claude/agents").deep();
const EXCLUDES: &[Key] = &[Key::new("claudeMdExcludes", Role::Globs)];
const SETTINGS: [Place; 2] = [
    Place::settings(".claude/settings.json", EXCLUDES),
    Place::settings(".claude/settings.local.json", EXCLUDES),
];

const MEMORY: Delivery = Delivery { part: Part::Prose, ..Delivery::whole("memory loader") }
    .dropping(Repeats::SameFile)
    .with(Imports {
        from_real_folder: true,
        absolute: true,
        leaves_root: true,
        ..Imports::new(Syntax::AtProse, 4, ImportRepeats::OncePerChain)
    });
const RULE: Delivery = Delivery { injector: "rule loader", ..MEMORY };
const SKILL: Listing = Listing { honours_manual: true, unique_names: false, ..Listing::ANY_SKILL };
const LARGEST_FILE: u32 = 4 << 20;
/// About 1% of a 200,000-token window.
const LISTING_CHARACTERS: u64 = 8_000;
const LONGEST_DESCRIPTION: u32 = 1_536;

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let settings = SETTINGS.iter().filter_map(|place| l.settings(cwd, place)).collect();
    let session = Session { cwd, approved: l.assume.external_includes, settings };
    let ancestors = l.ancestors();
    let hides_fallbacks = ancestors.iter().find_map(|folder| session.own_file(l, folder));
    for folder in &ancestors {
        session.memory(l, folder, &SHARED);
        session.rules(l, folder, false);
        session.memory(l, folder, &[PERSONAL]);
        session.fallbacks(l, folder, hides_fallbacks.as_ref());
    }
    let upward = nearest_first(ancestors.clone());
    l.list(&SKILL, &upward, &[SKILLS, COMMANDS]);
    l.list(&Listing::SUBAGENTS, &upward, &[SUBAGENTS]);
    l.meter_skill_listing(LISTING_CHARACTERS, LONGEST_DESCRIPTION);

    l.after_read();
    let nested = l.below_start();
    for folder in &nested {
        session.memory(l, folder, &SHARED);
        session.memory(l, folder, &[PERSONAL]);
        session.rules(l, folder, false);
        session.rules(l, folder, true);
        let hidden_by = hides_fallbacks.clone().or_else(|| session.own_file(l, folder));
        session.fallbacks(l, folder, hidden_by.as_ref());
    }
    if l.file_from(cwd).is_some() {
        ancestors.iter().for_each(|folder| session.rules(l, folder, true));
    }
    l.list(&SKILL, &nested, &[SKILLS]);
    l.drop_over(0, LARGEST_FILE, Unit::Bytes);
}

struct Session<'a> {
    cwd: &'a ProjectPath,
    approved: bool,
    settings: Vec<&'a Source>,
}

impl<'a> Session<'a> {
    /// A CLAUDE file that loads. One is enough to switch `AGENTS.md` off.
    fn own_file(&self, l: &mut Loader<'a>, folder: &ProjectPath) -> Option<ProjectPath> {
        let loads = |file: &Found<'_>| {
            self.exclusion(file).is_none()
                && !file.source().is_some_and(|source| source.is_blank(Part::Prose))
        };
        l.find_all(folder, &[SHARED[0], SHARED[1], PERSONAL]).into_iter().find(loads).map(|file| file.path)
    }

    fn memory(&self, l: &mut Loader<'a>, folder: &ProjectPath, places: &[Place]) {
        for file in l.find_all(folder, places) {
            self.send(l, &file, l.named());
        }
    }

    fn fallbacks(&self, l: &mut Loader<'a>, folder: &ProjectPath, hidden_by: Option<&ProjectPath>) {
        let files = l.find_all(folder, &FALLBACKS);
        match hidden_by {
            Some(by) => l.hide(files, by),
            None => files.iter().for_each(|file| self.send(l, file, Why::Fallback)),
        }
    }

    fn send(&self, l: &mut Loader<'a>, file: &Found<'a>, why: Why) {
        l.send_gated(&MEMORY, file, why, &|file, why| self.refusal(file, why).map_or(Gate::Send, Gate::Stop));
    }

    /// Each file, imports included, is scoped by its own header alone.
    fn rules(&self, l: &mut Loader<'a>, folder: &ProjectPath, scoped: bool) {
        let read = l.file_from(folder);
        let gate = |file: &Found<'a>, why: &Why| {
            let globs = file.source().map(paths).unwrap_or_default();
            match (self.refusal(file, why), scoped, globs.is_empty()) {
                (Some(reason), _, _) => Gate::Stop(reason),
                (_, _, false) if self.is_linked_from_outside(file) && *why == Why::Unconditional => {
                    Gate::Stop(Reason::AgentRule {
                        rule: "a rule that is linked from outside the start folder loads only without `paths`",
                    })
                }
                (_, false, true) => Gate::Send,
                (_, false, false) => Gate::Withhold(Some(Reason::AwaitsMatch { globs })),
                (_, true, _) => match read.and_then(|path| first_match(&globs, path)) {
                    Some(glob) => Gate::SendBecause(Why::Matches { glob }),
                    None => Gate::Withhold(None),
                },
            }
        };
        let mut files = l.rule_files(folder, &RULES, |source| Activation::scoped_by(paths(source)));
        files.sort_by_cached_key(|file| {
            file.source().is_some_and(|source| paths(source).is_empty() == scoped)
        });
        l.unordered(|l| files.iter().for_each(|file| l.send_gated(&RULE, file, Why::Unconditional, &gate)));
    }

    fn refusal(&self, file: &Found<'_>, why: &Why) -> Option<Reason> {
        let unapproved = match why {
            _ if self.approved => None,
            Why::Imported { by, line } if self.is_outside(file) => Some((Some(by.clone()), Some(*line))),
            Why::Unconditional if self.is_linked_from_outside(file) => Some((None, None)),
            _ => None,
        };
        self.exclusion(file).or(unapproved.map(|(by, line)| Reason::NeedsApproval { by, line }))
    }

    fn is_outside(&self, file: &Found<'_>) -> bool {
        file.leaves_root() || file.real_path().is_some_and(|real| !real.is_within(self.cwd))
    }

    fn is_linked_from_outside(&self, file: &Found<'_>) -> bool {
        self.is_outside(file) && file.real_path() != Some(&file.path)
    }

    /// The patterns are tried on absolute paths, so a relative one never matches.
    fn exclusion(&self, file: &Found<'_>) -> Option<Reason> {
        let excludes = |settings: &&&Source| {
            let globs = settings.setting(EXCLUDES[0].name).unwrap_or_default();
            let mut names = std::iter::once(&file.path).chain(file.real_path());
            names.any(|name| Dialect::Anchored.matching(globs, &format!("/?/?/{name}")).is_some())
        };
        self.settings.iter().find(excludes).map(|settings| Reason::Excluded { by: settings.path.clone() })
    }
}

/// Empty for a rule that always loads.
pub(super) fn paths(source: &Source) -> Vec<String> {
    let globs = source.lenient_header().map(|header| header.comma_globs("paths")).unwrap_or_default();
    if globs.iter().all(|glob| without_tail(glob) == "**") { Vec::new() } else { globs }
}

/// `src/**` becomes `src`, which as an ignore line matches a folder of that name at any depth.
fn without_tail(glob: &str) -> &str {
    glob.strip_suffix("/**").unwrap_or(glob)
}

fn first_match(globs: &[String], path: &str) -> Option<String> {
    let lines: Vec<String> = globs.iter().map(|glob| without_tail(glob).into()).collect();
    let line = Dialect::IgnoreFile.matching(&lines, path)?;
    globs.iter().find(|glob| without_tail(glob) == line).cloned()
}
