//! eve, in its nested, workspace and flat layouts.

use super::prelude::*;
use crate::order::Order;
use crate::path::{ends_with_any_case, split};
use crate::text::collate;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "eve",
    name: "eve",
    version: "1.9.0",
    evidence: Evidence::Observed,
    note: "A module that runs for each session or turn comes after the static block, whatever its name. \
           In a workspace, start in an agent's folder. A nearer package.json without eve, which would stop it, is not seen.",
    own: &["package.json"],
    looks_for: &[&[PACKAGE]],
    deprecated: &[Deprecated {
        path: "agent/system.md",
        key: None,
        effect: "it is used only while there is no other instructions source",
        fix: "Rename it to `instructions.md`.",
    }],
    load,
    ..Adapter::BASE
};

pub(super) const DEPENDENCY: &str = "dependencies/eve";
const LAYOUTS: &[Place] = &[
    Place::picked("agent", slot),
    Place::picked("agents", |inner| slot(inner.split_once('/')?.1.trim_start_matches("agent/")))
        .with_scope_for_each_folder(),
    Place::picked("instructions", |inner| slot(&format!("instructions/{inner}"))),
    Place::picked("skills", |inner| slot(&format!("skills/{inner}"))),
    Place::picked("subagents", |inner| slot(&format!("subagents/{inner}"))),
    Place::file("instructions.md"),
    Place::file("system.md"),
    module("instructions.ts"),
    module("instructions.cts"),
    module("instructions.mts"),
    module("instructions.js"),
    module("instructions.cjs"),
    module("instructions.mjs"),
];
pub(super) const PACKAGE: Place =
    Place::settings("package.json", &[Key::new(DEPENDENCY, Role::Present(LAYOUTS))]).only_beside(&[
        "agent",
        "agents",
        "instructions",
        "instructions.md",
        "instructions.ts",
        "instructions.js",
        "instructions.mjs",
        "instructions.cjs",
        "instructions.mts",
        "instructions.cts",
        "system.md",
    ]);
const MODULES: &[&str] = &[".ts", ".cts", ".mts", ".js", ".cjs", ".mjs"];

const STATIC: Delivery = Delivery::whole("static block");
const SKILL: Listing = Listing {
    identity: Identity::Path,
    offer: |_, file, _| {
        let name = crate::inventory::implied_name(&file.path);
        let is_valid = name.len() <= 64
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        if is_valid { Offer::Listed } else { Offer::Refused(Reason::Header { fault: HeaderFault::BadName }) }
    },
    ..Listing::ANY_SKILL
};

const fn module(path: &'static str) -> Place {
    Place::file(path).of(Kind::Module)
}

/// The role of a path inside an agent's folder.
fn slot(inner: &str) -> Option<Kind> {
    let name = split(inner).1;
    let is_module = MODULES.iter().any(|extension| name.ends_with(extension));
    if is_module && [".d.", ".test.", ".spec."].iter().any(|part| name.contains(part)) {
        return None;
    }
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_markdown = ends_with_any_case(name, ".md");
    let text = if is_module { Some(Kind::Module) } else { is_markdown.then_some(Kind::Instructions) };
    match inner.split_once('/') {
        None => text.filter(|_| stem.eq_ignore_ascii_case("instructions") || name == "system.md"),
        Some(("instructions", _)) => text.or(name.ends_with(".txt").then_some(Kind::Instructions)),
        Some(("skills", skill)) if skill == name && is_module => text,
        Some(("skills", skill)) => (is_markdown
            && (skill == name || split(skill).0 == skill.split('/').next()? && name == "SKILL.md"))
            .then_some(Kind::Skill),
        Some(("subagents", rest)) => match rest.split_once('/') {
            None => is_module.then_some(Kind::Subagent),
            Some((_, inner)) if inner == name && stem == "agent" && is_module => Some(Kind::Subagent),
            Some((_, inner)) => slot(inner),
        },
        Some(_) => None,
    }
}

fn load(l: &mut Loader<'_>) {
    if let Some((_, folder)) = locate(l) {
        static_block(l, &folder);
        listings(l, &folder);
    }
}

/// The project, and the folder of the agent or subagent in question.
pub(super) fn locate(l: &mut Loader<'_>) -> Option<(ProjectPath, ProjectPath)> {
    let is_project = |l: &mut Loader<'_>, folder: &ProjectPath| {
        l.settings(folder, &PACKAGE).is_some_and(|package| package.setting(DEPENDENCY).is_some())
    };
    let project = l.ancestors().into_iter().rfind(|folder| is_project(l, folder))?;
    let has_files = |folder: &ProjectPath| !l.inventory.files_below(folder).is_empty();
    let member = l.cwd.below(&project.child("agents")).and_then(|inner| inner.split('/').next());
    let member = member
        .filter(|name| !name.is_empty() && !name.starts_with('.'))
        .map(|name| project.child("agents").child(name));
    // `agent/` wins over a workspace, and a workspace's member may have one of its own.
    let nested = std::iter::once(&project).chain(&member).map(|folder| folder.child("agent")).find(has_files);
    let folder = nested.or(member).unwrap_or_else(|| project.clone());
    // A subagent inherits nothing.
    Some(match l.take_subagent() {
        Some(module) if module.stem() == "agent" => (project, module.parent()),
        Some(module) => {
            l.unknown(Unknown::ModuleText { path: module.clone() });
            return None;
        }
        None => (project, folder),
    })
}

pub(super) fn static_block(l: &mut Loader<'_>, folder: &ProjectPath) {
    let (mut first, mut rest, mut legacy) = (Vec::new(), Vec::new(), Vec::new());
    for file in l.inventory.files_below(folder) {
        let inner = file.path.below(folder).unwrap_or_default();
        let is_slot =
            slot(inner).is_some() || (file.source().is_none() && inner.starts_with("instructions/"));
        match inner.strip_prefix("instructions/") {
            _ if !is_slot => {}
            None if inner.contains('/') => {}
            _ if l.inventory.link(&file.path).is_some() => l.skip(&file, Reason::LinkNotFollowed),
            None if inner == "system.md" => legacy.push(file),
            None => first.push(file),
            Some(name) if name.contains('/') => l.skip(&file, Reason::TooDeep),
            Some(name) if name.ends_with(".txt") => l.skip(&file, Reason::WrongExtension),
            Some(_) => rest.push(file),
        }
    }
    rest.order_by_cached_key(|file| collate::key(file.path.stem(), l.assume.locale.as_deref()));
    match first.iter().chain(&rest).next() {
        Some(source) => l.hide(legacy, &source.path),
        None => first = legacy,
    }
    for same_stem in std::iter::once(&first[..]).chain(rest.chunk_by(|a, b| a.path.stem() == b.path.stem())) {
        for file in same_stem {
            match same_stem.len() {
                1 => l.send(&STATIC, file, Why::Named),
                _ => l.skip(file, Reason::AgentRule { rule: "two sources with one name stop its build" }),
            }
        }
    }
}

pub(super) fn listings(l: &mut Loader<'_>, folder: &ProjectPath) {
    l.unordered(|l| {
        for file in l.inventory.files_below(folder) {
            let inner = file.path.below(folder).unwrap_or_default();
            match (slot(inner), inner.split('/').count()) {
                (Some(_), _) if inner.starts_with("skills/") => l.list_file(&SKILL, &file, folder),
                (Some(Kind::Subagent), 2 | 3) => l.list_module("subagent listing", &file),
                (Some(_), _) if inner.starts_with("subagents/") => {
                    l.skip(
                        &file,
                        Reason::AgentRule {
                            rule: "it belongs to a subagent, which has a context of its own",
                        },
                    );
                }
                _ => {}
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::chain::{Query, When};
    use crate::testing::bodies;
    use crate::testing::{audit, chain, loads, path, reasons};

    const PACKAGE: (&str, &str) = ("package.json", r#"{"dependencies": {"eve": "1"}}"#);

    #[test]
    fn the_order_is_that_of_the_real_eve() {
        let recorded: serde_json::Value =
            serde_json::from_str(include_str!("../../../tests/recordings/eve-order.json")).unwrap();
        for (locale, order) in recorded["orders"].as_object().unwrap() {
            let names: Vec<_> = order
                .as_array()
                .unwrap()
                .iter()
                .map(|name| format!("agent/instructions/{}", name.as_str().unwrap()))
                .collect();
            let mut project =
                audit(&names.iter().map(|name| (name.as_str(), "x")).chain([PACKAGE]).collect::<Vec<_>>());
            project.config.assume.locale = Some(locale.clone());
            assert_eq!(bodies(&chain(&project, "eve", ".", ""), When::Launch), names);
        }
    }

    #[test]
    fn modules_keep_their_place_and_links_and_subfolders_are_dropped() {
        let project = audit(&[
            PACKAGE,
            ("agent/instructions.md", "i"),
            ("agent/instructions/a.ts", "code"),
            ("agent/instructions/a.test.ts", "t"),
            ("agent/instructions/b.md", "b"),
            ("agent/instructions/l.md", "-> b.md"),
            ("agent/instructions/sub/c.md", "c"),
            ("agent/skills/ship.md", "s"),
        ]);
        assert_eq!(
            loads(&project, "eve", ".", ""),
            "agent/instructions.md agent/instructions/a.ts agent/instructions/b.md | | agent/skills/ship.md"
        );
        let root = chain(&project, "eve", ".", "");
        assert_eq!((root.entries[1].tokens, root.unknowns.len()), (0, 1));
        assert_eq!(reasons(&root, "agent/instructions/l.md"), ["link_not_followed"]);
        assert_eq!(reasons(&root, "agent/instructions/sub/c.md"), ["too_deep"]);
    }

    #[test]
    fn flat_and_workspace_layouts_need_the_dependency() {
        assert_eq!(loads(&audit(&[PACKAGE, ("instructions.md", "i")]), "eve", ".", ""), "instructions.md");
        assert_eq!(loads(&audit(&[("package.json", "{}"), ("instructions.md", "i")]), "eve", ".", ""), "");
        let workspace =
            audit(&[PACKAGE, ("agents/a/instructions.md", "a"), ("agents/b/agent/instructions.md", "b")]);
        assert_eq!(loads(&workspace, "eve", "agents/a", ""), "agents/a/instructions.md");
        assert_eq!(loads(&workspace, "eve", "agents/b", ""), "agents/b/agent/instructions.md");
    }

    #[test]
    fn a_subagent_inherits_nothing() {
        let module = "agent/subagents/critic/agent.ts";
        let project = audit(&[
            PACKAGE,
            ("agent/instructions.md", "i"),
            (module, "code"),
            ("agent/subagents/critic/instructions.md", "c"),
        ]);
        let own =
            project.chain(&Query { subagent: Some(path(module)), ..Query::new("eve", &path(".")) }).unwrap();
        assert_eq!(bodies(&own, When::Launch), ["agent/subagents/critic/instructions.md"]);
        assert_eq!(loads(&project, "eve", ".", ""), "agent/instructions.md");
    }
}
