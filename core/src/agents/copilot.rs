//! GitHub Copilot CLI.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "copilot",
    name: "Copilot CLI",
    version: "1.0.102",
    evidence: Evidence::Observed,
    note: "Refuses to start when the instructions alone exceed the model's context.",
    prominent: true,
    own: &[".github/copilot-instructions.md", ".github/instructions/", ".github/agents/", ".github/skills/"],
    looks_for: &[
        &NAMES,
        &SKILLS,
        &SUBAGENTS,
        &[REPOSITORY, NESTED_CLAUDE, INSTRUCTIONS, CLAUDE_RULES, COMMANDS],
    ],
    load,
    ..Adapter::BASE
};

const fn guide(path: &'static str) -> Place {
    Place::file(path).in_any_case().importing(Syntax::AtFile)
}

const REPOSITORY: Place = guide(".github/copilot-instructions.md");
const NAMES: [Place; 3] = [guide("AGENTS.md"), guide("CLAUDE.md"), Place::file("GEMINI.md").in_any_case()];
const NESTED_CLAUDE: Place = guide(".claude/CLAUDE.md");
pub(super) const PATH_RULES: Place = Place::rules(".github/instructions", &[".instructions.md"]).deep();
const INSTRUCTIONS: Place = PATH_RULES.in_any_case().following(Follow::Files);
const CLAUDE_RULES: Place = Place::rules(".claude/rules", MD).deep().in_any_case().following(Follow::Files);
pub(super) const SKILLS: [Place; 3] = [
    Place::skills(".github/skills").deep(),
    Place::skills(".agents/skills").deep(),
    Place::skills(".claude/skills").deep(),
];
const COMMANDS: Place = Place::rules(".claude/commands", MD).of(Kind::Command);
pub(super) const SUBAGENTS: [Place; 2] =
    [Place::subagents(".github/agents").deep(), Place::subagents(".claude/agents").deep()];

const PLAIN: Delivery = Delivery::whole("custom instructions").dropping(Repeats::SameText);
const IMPORTS: Imports = Imports::new(Syntax::AtFile, 8, ImportRepeats::OncePerTopFile);
const RULE: Delivery = Delivery::body("path-specific instructions").dropping(Repeats::SameText);
const SKILL: Listing = Listing { needs_header: true, honours_manual: true, ..Listing::ANY_SKILL };

fn load(l: &mut Loader<'_>) {
    let mut folders = l.ancestors_in_git();
    // The root, the start folder, then the folders between.
    folders[1..].reverse();
    folders.iter().for_each(|folder| guides(l, folder, &[REPOSITORY], PLAIN));
    folders.iter().for_each(|folder| guides(l, folder, &NAMES, PLAIN));
    let root = folders[0].clone();
    folders.iter().take(2).for_each(|folder| rules(l, folder, &root));
    let upward = nearest_first(l.ancestors_in_git());
    l.list(&SKILL, &upward, &SKILLS);
    l.list(&Listing { needs_header: false, ..SKILL }, &upward, &[COMMANDS]);
    l.list(&Listing::UNNAMED_SUBAGENTS, &upward, &SUBAGENTS);

    l.after_read();
    for folder in nearest_first(l.towards_file()) {
        let places = [REPOSITORY, NAMES[0], NAMES[1], NESTED_CLAUDE, NAMES[2]];
        guides(l, &folder, &places, PLAIN.dropping(Repeats::SameFile));
        rules(l, &folder, &root);
    }
}

fn guides(l: &mut Loader<'_>, folder: &ProjectPath, places: &[Place], plain: Delivery) {
    for place in places {
        l.send_all(
            &if place.imports.is_some() { plain.with(IMPORTS) } else { plain },
            folder,
            from_ref(place),
        );
    }
}

fn rules(l: &mut Loader<'_>, folder: &ProjectPath, root: &ProjectPath) {
    let by_apply_to: fn(&Source) -> Activation = |source| scoped(source, "applyTo");
    for (place, activation) in [(INSTRUCTIONS, by_apply_to), (CLAUDE_RULES, |source| scoped(source, "paths"))]
    {
        let rules = Rules { lists_scoped: true, ..Rules::new(RULE, activation, Dialect::NameOrPath) };
        for file in l.rule_files(folder, &place, activation) {
            l.rule(&rules, &file, root);
        }
    }
}

fn scoped(source: &Source, key: &str) -> Activation {
    let Some(header) = source.lenient_header() else { return Activation::Always };
    let globs = header.comma_globs(key);
    match () {
        () if excludes(header, &["coding-agent"]) => {
            Activation::Dropped(Reason::Header { fault: HeaderFault::SwitchedOff })
        }
        () if globs.iter().any(|glob| glob == "**" || glob == "**/*") => Activation::Always,
        () => Activation::scoped_by(globs),
    }
}

pub(super) fn excludes(header: &Header, surfaces: &[&str]) -> bool {
    header.switch("excludeAgent").is_some_and(|named| named.split(',').any(|name| surfaces.contains(&name)))
}
