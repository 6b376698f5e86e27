//! Amp.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "amp",
    name: "Amp",
    version: "0.0.1790142911",
    evidence: Evidence::Source,
    note: "Also reads the folders above the project, after the project's own files. A cap on its server is not established.",
    looks_for: &[&NAMES, &SKILLS],
    load,
    ..Adapter::BASE
};

const fn guide(path: &'static str) -> Place {
    Place::file(path).importing(Syntax::AtSentence)
}

const NAMES: [Place; 7] = [
    guide("AGENTS.md"),
    guide("Agents.md"),
    guide("agents.md"),
    guide("AGENT.md"),
    guide("Agent.md"),
    guide("agent.md"),
    guide("CLAUDE.md"),
];
const SKILLS: [Place; 2] = [Place::skills(".agents/skills"), Place::skills(".claude/skills")];

const GUIDANCE: Delivery = Delivery::body("guidance files").with(Imports {
    absolute: true,
    leaves_root: true,
    ..Imports::new(Syntax::AtSentence, u32::MAX, ImportRepeats::OncePerChain)
});

fn load(l: &mut Loader<'_>) {
    let folders = l.ancestors_in_git();
    let mut files: Vec<_> = folders.iter().filter_map(|folder| l.find_first(folder, &NAMES)).collect();
    send(l, &files, None);
    l.list(&Listing::SKILLS, &nearest_first(folders), &SKILLS);
    l.after_read();
    files.extend(l.towards_file().iter().filter_map(|folder| l.find_first(folder, &NAMES)));
    if let Some(read) = l.file {
        send(l, &files, Some(read));
    }
}

/// `globs` holds back any file, imported or not, until a matching file is read.
fn send<'a>(l: &mut Loader<'a>, files: &[Found<'a>], read: Option<&ProjectPath>) {
    let cwd = l.cwd;
    for top in files {
        let sent_at_launch = read.is_some() && cwd.is_within(&top.path.parent());
        let gate = |file: &Found<'a>, _: &Why| {
            let header = file.source().and_then(|source| source.header_up_to(HeaderSyntax::Yaml));
            let globs = header.map(|header| header.glob_list("globs")).unwrap_or_default();
            match read.and_then(|read| globs.iter().find(|glob| matches(glob, &file.path, read))) {
                Some(glob) => Gate::SendBecause(Why::Matches { glob: glob.clone() }),
                None if !globs.is_empty() => Gate::Stop(Reason::AwaitsMatch { globs }),
                None if sent_at_launch => Gate::Withhold(None),
                None => Gate::Send,
            }
        };
        l.send_gated(&GUIDANCE, top, l.named(), &gate);
    }
}

fn matches(glob: &str, holder: &ProjectPath, read: &ProjectPath) -> bool {
    match glob.starts_with("./") || glob.starts_with("../") {
        true => holder
            .parent()
            .join(glob)
            .is_some_and(|glob| Dialect::Anchored.matching(&[glob.to_string()], read).is_some()),
        false => Dialect::AnyDepth.matching(&[glob.into()], read).is_some(),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn the_first_name_wins_and_globs_hold_imports_back() {
        let project = audit(&[
            ("AGENT.md", "See @docs/*.md."),
            ("CLAUDE.md", "c"),
            ("docs/all.md", "a"),
            ("docs/ts.md", "---\nglobs: '*.ts'\n---\nt"),
            ("web/agents.md", "w"),
        ]);
        assert_eq!(
            loads(&project, "amp", ".", "web/a.ts"),
            "AGENT.md docs/all.md | docs/ts.md web/agents.md"
        );
    }
}
