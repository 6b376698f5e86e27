//! GitHub Copilot CLI.

use super::prelude::*;
use crate::glob::comma_separated;
use crate::inventory::{Globs, implied_name};
use crate::order::Order;
use crate::text::header::describe_name;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "copilot",
    name: "Copilot CLI",
    version: "1.0.102",
    revision: 2,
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

const fn skills(path: &'static str) -> Place {
    Place::skills(path).deep().without_hidden()
}

const REPOSITORY: Place = guide(".github/copilot-instructions.md");
const NAMES: [Place; 3] = [guide("AGENTS.md"), guide("CLAUDE.md"), Place::file("GEMINI.md").in_any_case()];
const NESTED_CLAUDE: Place = guide(".claude/CLAUDE.md");
pub(super) const PATH_RULES: Place = Place::rules(".github/instructions", &[".instructions.md"]).deep();
const INSTRUCTIONS: Place = PATH_RULES.in_any_case().without_hidden().following(Follow::Files);
const CLAUDE_RULES: Place =
    Place::rules(".claude/rules", MD).deep().in_any_case().without_hidden().following(Follow::Files);
pub(super) const SKILLS: [Place; 3] =
    [skills(".github/skills"), skills(".agents/skills"), skills(".claude/skills")];
const COMMANDS: Place = Place::rules(".claude/commands", MD).of(Kind::Command);
pub(super) const SUBAGENTS: [Place; 2] =
    [Place::subagents(".github/agents").deep(), Place::subagents(".claude/agents").deep()];

/// What it looks for in a folder that is neither the root nor the start folder.
const NESTED: [Place; 5] = [REPOSITORY, NAMES[0], NAMES[1], NESTED_CLAUDE, NAMES[2]];

const GUIDE: Delivery = Delivery::whole("custom instructions").dropping(Repeats::SameBytes);
const IMPORTS: Imports = Imports {
    real_folder_from: 1,
    confined: true,
    ..Imports::new(Syntax::AtFile, 8, ImportRepeats::OncePerTopFile)
};
const RULE: Rules = Rules::new(
    Delivery::whole("path-specific instructions").dropping(Repeats::SameFile),
    activation,
    Dialect::NameOrPath,
);
const SKILL: Listing = Listing {
    reads: HeaderSyntax::Yaml,
    typed: &["name", "description", "argument-hint", "disable-model-invocation", "user-invocable"],
    needs_name: false,
    needs_description: false,
    rejects_name: |name| name.too_long || name.has_any(&[Oddity::Symbol, Oddity::NotAscii, Oddity::OddStart]),
    longest_description: Some(1_024),
    honours_manual: true,
    offer,
    ..Listing::SKILLS
};
const SUBAGENT: Listing = Listing {
    reads: HeaderSyntax::Yaml,
    honours_manual: true,
    identity: Identity::Path,
    offer: |_, file, _| match file.source().and_then(Source::lenient_header) {
        // The older key counts only without the newer.
        Some(header)
            if header.switch("infer") == Some("false")
                && header.switch("disable-model-invocation").is_none() =>
        {
            Offer::ManualOnly
        }
        _ => Offer::Listed,
    },
    ..Listing::UNNAMED_SUBAGENTS
};

fn load(l: &mut Loader<'_>) {
    // The root and the start folder, then the folders between them, innermost first.
    let mut folders = l.ancestors_in_git();
    folders[1..].reverse();
    let (ends, between) = folders.split_at(folders.len().min(2));
    let root = &ends[0];
    ends.iter().for_each(|folder| guides(l, folder, &[REPOSITORY], GUIDE, IMPORTS));
    ends.iter().for_each(|folder| guides(l, folder, &NAMES, GUIDE, IMPORTS));
    between.iter().for_each(|folder| guides(l, folder, &NESTED, GUIDE, IMPORTS));
    ends.iter().for_each(|folder| rules(l, folder, root));
    // The kind of folder counts before nearness when two items share a name.
    let upward = nearest_first(l.ancestors_to_git_top());
    l.unordered(|l| {
        SKILLS.iter().for_each(|place| l.list(&SKILL, &upward, from_ref(place)));
        l.list(&Listing { needs_header: false, ..SKILL }, &upward, &[COMMANDS]);
        SUBAGENTS.iter().for_each(|place| l.list(&SUBAGENT, &upward, from_ref(place)));
    });

    l.after_read();
    l.resolve_links_to_file();
    for folder in nearest_first(l.towards_file()) {
        guides(
            l,
            &folder,
            &NESTED,
            GUIDE.dropping(Repeats::SameFile),
            Imports { real_folder_from: 0, ..IMPORTS },
        );
        rules(l, &folder, root);
    }
}

fn guides(l: &mut Loader<'_>, folder: &ProjectPath, places: &[Place], plain: Delivery, imports: Imports) {
    for place in places {
        l.send_all(&Delivery { imports: place.imports.map(|_| imports), ..plain }, folder, from_ref(place));
    }
}

fn rules(l: &mut Loader<'_>, folder: &ProjectPath, root: &ProjectPath) {
    let rules = Rules { lists_scoped: folder == root, ..RULE };
    for place in [INSTRUCTIONS, CLAUDE_RULES] {
        let mut files = l.rule_files(folder, &place, activation);
        files.order_by(|a, b| a.path.parts().cmp(b.path.parts()));
        files.iter().for_each(|file| l.rule(&rules, file, root));
    }
}

/// Both keys work in both folders. A header that is not YAML is read line by line.
fn activation(source: &Source) -> Activation {
    let Some(header) = &source.header else { return Activation::Always };
    let globs = ["applyTo", "paths"].into_iter().find_map(|key| match header.globs.get(key) {
        _ if header.syntax != HeaderSyntax::Yaml => Some(comma_separated(header.line_globs.get(key)?)),
        Some(Globs::List(list)) => Some(list.clone()),
        text => text.map(|_| header.comma_globs(key)),
    });
    match globs.unwrap_or_default() {
        _ if excludes(header, &["coding-agent", "cloud-agent"]) => {
            Activation::Dropped(Reason::Header { fault: HeaderFault::SwitchedOff })
        }
        globs if matches!(&globs[..], [only] if ["*", "**", "**/*"].contains(&only.as_str())) => {
            Activation::Always
        }
        globs => Activation::scoped_by(globs),
    }
}

/// Its search stops at the first `SKILL.md` on the way down.
fn offer<'a>(l: &mut Loader<'a>, file: &Found<'a>, folder: &ProjectPath) -> Offer {
    let header = file.source().filter(|source| source.kind == Kind::Skill).and_then(Source::lenient_header);
    let is_named = header.is_some_and(|header| header.name.is_some());
    if !is_named && (SKILL.rejects_name)(&describe_name(implied_name(&file.path), &file.path)) {
        return Offer::Refused(Reason::AgentRule {
            rule: "the agent takes only names of ASCII letters and digits, with spaces or `._:-` after the first",
        });
    }
    let mut above = file.path.parent().parent().lineage().into_iter().skip(folder.parts().count() + 2);
    match above.find_map(|outer| l.inventory.open(&outer.child("SKILL.md"))) {
        Some(outer) => Offer::Refused(Reason::Hidden { by: outer.path }),
        None => Offer::Listed,
    }
}

pub(super) fn excludes(header: &Header, surfaces: &[&str]) -> bool {
    header.switch("excludeAgent").is_some_and(|named| named.split(',').any(|name| surfaces.contains(&name)))
}
