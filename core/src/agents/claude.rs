//! Claude Code.

use super::prelude::*;
use crate::glob::literal_bang;
use crate::order::Order;
use crate::text::settings::ABOVE_ROOT;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "claude",
    name: "Claude Code",
    version: "2.1.358",
    revision: 2,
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
const SKILLS: Place = Place::skills(".claude/skills").in_subfolders();
const COMMANDS: Place = Place::rules(".claude/commands", MD).deep().of(Kind::Command);
const SUBAGENTS: Place = Place::subagents(".claude/agents").deep();
const EXCLUDES: &str = "claudeMdExcludes";
const SKILL_OVERRIDES: &str = "skillOverrides";
const DENIED: &str = "permissions/deny";
const KEYS: &[Key] = &[
    Key::new(EXCLUDES, Role::AbsoluteGlobs),
    Key::new(SKILL_OVERRIDES, Role::Names),
    Key::new(DENIED, Role::Calls(&["Agent", "Task"])),
];
const LOCAL_SETTINGS: Place = Place::settings(".claude/settings.local.json", KEYS).without_comments();
const SETTINGS: [Place; 2] =
    [Place::settings(".claude/settings.json", KEYS).without_comments(), LOCAL_SETTINGS];
/// A file with any other extension is not imported.
const IMPORTABLE: &str = "adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts \
    cxx dart diff edn ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini \
    jade java js json jsx kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm properties \
    proto ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml \
    yml zsh";

const MEMORY: Delivery =
    Delivery { part: Part::Prose, skips_file_read: true, ..Delivery::whole("memory loader") }
        .dropping(Repeats::SameFile)
        .with(Imports {
            real_folder_from: 0,
            absolute: true,
            leaves_root: true,
            ..Imports::new(Syntax::AtProse, 4, ImportRepeats::OncePerChain)
        });
const RULE: Delivery = Delivery { injector: "rule loader", ..MEMORY };
const SKILL: Listing = Listing {
    reads: HeaderSyntax::Tabs,
    honours_manual: true,
    identity: Identity::Path,
    switched_off_by: &[SKILL_OVERRIDES],
    offer: |l, file, folder| {
        let header = file.source().and_then(Source::lenient_header);
        if header.and_then(|header| header.switch("disable-model-invocation")) == Some("yes") {
            return Offer::ManualOnly;
        }
        let globs = file.source().map(paths).unwrap_or_default();
        Offer::scoped_by(globs, |globs| {
            l.file_from(folder).and_then(|path| first_match(globs, path)).is_some()
        })
    },
    ..Listing::ANY_SKILL
};
const SUBAGENT: Listing = Listing {
    reads: SKILL.reads,
    rejects_name: |name| name.has_any(&[Oddity::Colon, Oddity::LeadingHyphen]),
    switched_off_by: &[DENIED],
    ..Listing::SUBAGENTS
};
const LARGEST_FILE: u32 = 4 << 20;
/// About 1% of a 200,000-token window.
const LISTING_CHARACTERS: u64 = 8_000;
const LONGEST_DESCRIPTION: u32 = 1_536;

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let upward = nearest_first(l.ancestors_to_git_top());
    let mut settings: Vec<_> = SETTINGS.iter().filter_map(|place| l.settings(cwd, place)).collect();
    settings.extend(upward.last().and_then(|top| l.settings(top, &LOCAL_SETTINGS)));
    l.switches = settings.clone();
    let session = Session { cwd, project: l.project_name(), approved: l.assume.external_includes, settings };
    let ancestors = l.ancestors();
    let hides_fallbacks = ancestors.iter().find_map(|folder| session.own_file(l, folder));
    for folder in &ancestors {
        session.memory(l, folder, &SHARED);
        session.rules(l, folder, false);
        session.memory(l, folder, &[PERSONAL]);
        session.fallbacks(l, folder, hides_fallbacks.as_ref());
    }
    l.list(&SKILL, &upward, &[SKILLS]);
    l.list(&SKILL, &upward, &[COMMANDS]);
    l.list(&SUBAGENT, &upward, &[SUBAGENTS]);
    l.meter_skill_listing(LISTING_CHARACTERS, LONGEST_DESCRIPTION);

    l.after_read();
    let nested = l.below_start();
    for folder in &nested {
        session.memory(l, folder, &SHARED);
        session.memory(l, folder, &[PERSONAL]);
        l.unordered(|l| [false, true].into_iter().for_each(|scoped| session.rules(l, folder, scoped)));
    }
    if l.file_from(cwd).is_some() {
        ancestors.iter().for_each(|folder| session.rules(l, folder, true));
    }
    for folder in &nested {
        let hidden_by = hides_fallbacks.clone().or_else(|| session.own_file(l, folder));
        session.fallbacks(l, folder, hidden_by.as_ref());
    }
    l.list(&Listing { identity: Identity::Nothing, ..SKILL }, &nested, &[SKILLS]);
    l.drop_over(0, LARGEST_FILE, Unit::Bytes);
}

struct Session<'a> {
    cwd: &'a ProjectPath,
    project: &'a str,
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
        files.order_by_cached_key(|file| {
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
        let extension =
            file.path.name().strip_prefix(file.path.stem()).and_then(|rest| rest.strip_prefix('.'));
        let is_text = || {
            extension.is_none_or(|extension| {
                IMPORTABLE.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
            })
        };
        let unreadable =
            (matches!(why, Why::Imported { .. }) && !is_text()).then_some(Reason::WrongExtension);
        self.exclusion(file)
            .or(unreadable)
            .or(unapproved.map(|(by, line)| Reason::NeedsApproval { by, line }))
    }

    fn is_outside(&self, file: &Found<'_>) -> bool {
        file.leaves_root() || file.real_path().is_some_and(|real| !real.is_within(self.cwd))
    }

    fn is_linked_from_outside(&self, file: &Found<'_>) -> bool {
        self.is_outside(file) && file.real_path() != Some(&file.path)
    }

    /// The patterns are tried on absolute paths, so a relative one never matches. One that matches
    /// a folder covers what is in it.
    fn exclusion(&self, file: &Found<'_>) -> Option<Reason> {
        let excludes = |settings: &&&Source| {
            let globs = settings.setting(EXCLUDES).unwrap_or_default();
            let mut names = std::iter::once(&file.path).chain(file.real_path());
            let (files, folders): (Vec<_>, Vec<_>) =
                globs.iter().cloned().partition(|glob| glob.starts_with('!'));
            let absolute = |path: &ProjectPath| format!("{ABOVE_ROOT}/{}/{path}", self.project);
            let hit = |globs: &[String], path: &ProjectPath| {
                Dialect::Picomatch.matching(globs, &absolute(path)).is_some()
            };
            !globs.is_empty()
                && names.any(|name| {
                    hit(&files, name) || name.lineage()[1..].iter().any(|path| hit(&folders, path))
                })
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
    // It trims the choices in braces.
    let lines: Vec<String> =
        globs.iter().map(|glob| literal_bang(without_tail(glob)).replace(", ", ",")).collect();
    let line = Dialect::IgnoreFile.matching(&lines, path)?;
    globs.iter().zip(&lines).find(|(_, candidate)| *candidate == line).map(|(glob, _)| glob.clone())
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, chain, loads, reasons};

    #[test]
    fn a_local_file_switches_the_fallback_off() {
        let project = audit(&[("AGENTS.md", "a"), ("CLAUDE.local.md", "mine")]);
        assert_eq!(loads(&project, "claude", ".", ""), "CLAUDE.local.md");
        assert_eq!(reasons(&chain(&project, "claude", ".", ""), "AGENTS.md"), ["hidden"]);
    }

    #[test]
    fn a_linked_library_waits_for_approval_in_the_agents_folder() {
        let mut project = audit(&[
            ("rules/common/tone.md", "t"),
            ("writer/.claude/rules/common", "-> ../../../rules/common"),
        ]);
        let rule = "writer/.claude/rules/common/tone.md";
        assert_eq!(reasons(&chain(&project, "claude", "writer", ""), rule), ["needs_approval"]);
        project.config.assume.external_includes = true;
        assert_eq!(loads(&project, "claude", "writer", ""), rule);
    }
}
