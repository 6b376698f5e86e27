//! A link or a path in backticks that the tree disproves. Most that do not resolve are examples, built
//! files or paths from some other folder, so it takes evidence to call one dead.

use rustc_hash::FxHashSet;

use super::page::{Block, Form, says};
use super::paths::{NAMESAKES, Presence};
use super::prelude::*;
use super::study::Guide;

pub(super) static CHECK: Check = Check {
    id: "dead-path",
    title: "A guide names a path that does not exist.",
    badge: "dead path",
    find,
    explain,
};

const PLACEHOLDERS: &[&str] = &[
    "foo", "bar", "baz", "my", "your", "example", "xxx", "xx", "yyy", "x", "y", "name", "path", "some",
    "new", "feature", "yyyy", "nnn", "nnnn", "n", "todo", "sample", "thing", "other", "url", "link", "file",
    "filename",
];
#[rustfmt::skip]
const BUILT: &[&str] = &[
    "node_modules", "dist", "build", "target", "out", "coverage", "tmp", "generated", "bin", "obj",
    "vendor",
];
/// Words that show a path to be an example, something to make, something gone, or something elsewhere.
#[rustfmt::skip]
const HEDGES: &[&str] = &[
    "e.g", "example", "например", "such as", " like ", "for instance", "creat", "generat", "if ",
    "optional", "no longer", "removed", "delet", "former", "previous", "legacy", " old ", "renamed",
    "moved", "not ", "n't", "never", " no ", "none", "missing", "absent", "instead", "will ", "would", "planned", "future", "output",
    "write", "written", "save", "upstream", "repo", "ignore", " new ", "→", "->", "avoid", "todo", "while",
    "пример", "созда", "если", " не ", "удал", "генер", "сохран", "例如", "如", "创建", "生成",
];

/// A link is meant to be followed, so less excuses it.
const EXAMPLES: &[&str] = &["e.g", "example:", "for example,", "for example ", "for example:", "например"];
const ON_DEMAND: &[&str] = &["if ", "creat", "generat", "optional", "если", "созда"];
const SPANS_OF_A_BLOCK: usize = 200;

fn find(context: &Context<'_>) -> Vec<Hit> {
    // A path that any guide calls optional, or made on demand, is so wherever it is named.
    let (mut hits, mut hedged) = (Vec::new(), FxHashSet::default());
    for guide in context.guides.iter().filter(|_| context.can_tell_absence) {
        let bases = bases(guide);
        for block in guide.page.blocks.iter().filter(|block| !block.is_code()) {
            let links = block.links.iter().filter_map(|(offset, target)| {
                let verdict = link(context, guide, &bases, target)?;
                let is_quoted = block.text[..*offset].matches('"').count() % 2 == 1;
                (!is_quoted && !says(sentence_at(block, *offset), EXAMPLES)).then_some((*offset, "", verdict))
            });
            let is_label = |offset: usize| block.links.iter().any(|(start, _)| *start + 1 == offset);
            let spans = block.spans().take(SPANS_OF_A_BLOCK).filter(|(offset, _)| !is_label(*offset));
            let spans = spans.filter_map(|(offset, text)| {
                let (severity, cause, meant) = span(context, &bases, text)?;
                let is_hedged = cause != "case" && is_hedged(guide, block, offset);
                hedged.extend(
                    is_hedged.then_some(text).filter(|_| says(sentence_at(block, offset), ON_DEMAND)),
                );
                (!is_hedged).then_some((offset, text, (severity, cause, meant)))
            });
            for (offset, text, (severity, cause, meant)) in links.chain(spans) {
                // An imported README is written for people, and often of another layout.
                let severity =
                    if guide.source.kind == Kind::Import && cause != "link" { Note } else { severity };
                let hit = Hit::new(severity, cause, &guide.source.path, block.line_at(offset));
                let hit = meant.iter().fold(hit, |hit, meant| hit.beside(meant, 1));
                hits.push((text, hit.to(guide.reach.readers.iter().copied())));
            }
        }
    }
    hits.into_iter().filter(|(text, _)| !hedged.contains(text)).map(|(_, hit)| hit).collect()
}

type Verdict = (Severity, &'static str, Option<ProjectPath>);

/// The folders that a path may be written from, the likeliest first.
fn bases(guide: &Guide<'_>) -> Vec<ProjectPath> {
    let mut bases = vec![guide.source.path.parent()];
    let scopes = guide.reach.scope.lineage().into_iter().rev();
    for folder in guide.reach.names.iter().map(ProjectPath::parent).chain(scopes) {
        if !bases.contains(&folder) {
            bases.push(folder);
        }
    }
    bases
}

fn is_literal(written: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    let is_placeholder = |word: &str| PLACEHOLDERS.iter().any(|known| word.eq_ignore_ascii_case(known));
    let is_made_up = |part: &str| {
        ["My", "Your", "Foo", "Xxx"].iter().any(|start| part.starts_with(start))
            || ["my", "your", "new"].iter().any(|start| {
                part.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_uppercase))
            })
            || ["Name", "YYYY", "XX", "NNN"].iter().any(|mark| part.contains(mark))
    };
    !written.is_empty()
        && written.chars().all(is_plain)
        && !written.contains("...")
        && !written.split(['/', '.', '-', '_']).any(is_placeholder)
        && !written.split('/').any(|part| {
            BUILT.contains(&part) || is_made_up(part) || part.starts_with(".env") || part.contains(".local")
        })
}

/// `Err` if it is there, or may be. Otherwise how many of its parts exist, at best.
fn resolve(context: &Context<'_>, bases: &[ProjectPath], written: &str) -> Result<usize, Option<Verdict>> {
    let (mut best, mut misspelt) = (None, None);
    let targets = || bases.iter().filter_map(|base| Some((base, base.join(written)?)));
    for (base, target) in targets() {
        match context.presence(&target) {
            Presence::There | Presence::Unknown => return Err(None),
            Presence::Misspelt(real) => misspelt = Some(real),
            Presence::Missing(depth) => best = best.max(Some(depth.saturating_sub(base.parts().count()))),
        }
    }
    match (misspelt, best) {
        (Some(real), _) => Err(Some((Warning, "case", Some(real)))),
        (None, best) => best.ok_or(None),
    }
}

fn is_ignored(context: &Context<'_>, bases: &[ProjectPath], written: &str) -> bool {
    bases.iter().filter_map(|base| base.join(written)).any(|target| context.is_ignored(&target))
}

fn link(context: &Context<'_>, guide: &Guide<'_>, bases: &[ProjectPath], target: &str) -> Option<Verdict> {
    let written = target.split(['#', '?']).next()?.trim_start_matches("mdc:");
    let is_file = crate::path::split(written).1.contains('.') || written.ends_with('/');
    // A link from `/` may be a site's route, and one that climbs out is into another repository.
    if !is_literal(written)
        || !is_file
        || written.starts_with("www.")
        || guide.source.path.parent().join(written).is_none()
    {
        return None;
    }
    match resolve(context, bases, written) {
        // Git keeps no empty folder, so a missing one may only be waiting for its first file.
        Ok(_) => (!is_ignored(context, bases, written)).then_some((
            Severity::warning_if(!written.ends_with('/')),
            "link",
            None,
        )),
        Err(verdict) => verdict,
    }
}

fn span(context: &Context<'_>, bases: &[ProjectPath], text: &str) -> Option<Verdict> {
    let written = text.split(':').next().filter(|_| text.contains('/') && !text.contains("://"))?;
    let parts: Vec<_> = written.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let (name, is_folder) = (*parts.last()?, written.ends_with('/'));
    let is_file =
        name.rsplit_once('.').is_some_and(|(_, extension)| context.names().has_extension(extension));
    if parts.len() < 2
        || !(is_file || is_folder)
        || written.starts_with(['/', '-'])
        || parts.contains(&"..")
        // `wire.h/.c` is short for two files.
        || (name.starts_with('.') && parts[parts.len() - 2].contains('.'))
        || !is_literal(written)
    {
        return None;
    }
    let anchored = match resolve(context, bases, written) {
        Ok(depth) => depth,
        Err(verdict) => return verdict,
    };
    // It may be written from any folder that the reader is expected to know.
    let mut floating = 0;
    for (count, folder) in context.folders_with(parts[1]).enumerate() {
        if count >= NAMESAKES {
            return None;
        }
        if folder.name() == parts[0] {
            let Presence::Missing(depth) = context.presence(&folder.child(&parts[1..].join("/"))) else {
                return None;
            };
            floating = floating.max(depth + 1 - folder.parts().count());
        }
    }
    if (anchored == 0 && floating < 2) || is_ignored(context, bases, written) || is_agents_own(&parts) {
        return None;
    }
    let mut namesakes = context.folders_with(name);
    let moved = namesakes
        .next()
        .filter(|_| is_file && anchored > 0 && namesakes.next().is_none())
        .map(|folder| folder.child(name));
    // Without a file that it clearly meant, it is too often planned, optional or a warning against itself.
    Some((Severity::warning_if(moved.is_some()), "path", moved))
}

/// Guides tell where an agent's files would go, whether or not there are any.
fn is_agents_own(parts: &[&str]) -> bool {
    parts[0].starts_with('.') && parts.len() == 2 && parts[0] != ".github"
}

fn sentence_at(block: &Block, offset: usize) -> &str {
    let ends = block.text.match_indices(". ").map(|(at, _)| at + 2);
    let ends = ends.filter(|end| block.text[*end..].starts_with(char::is_uppercase));
    let (start, end) =
        (ends.clone().take_while(|end| *end <= offset).last(), ends.into_iter().find(|end| *end > offset));
    &block.text[start.unwrap_or(0)..end.unwrap_or(block.text.len())]
}

fn is_hedged(guide: &Guide<'_>, block: &Block, offset: usize) -> bool {
    const ABOVE: &[&str] = &["example", "e.g", "creat", "generat", "пример", "removed", "upstream", " old "];
    let mut above = block.lead.into_iter().chain(block.heading).map(|at| &guide.page.blocks[at].text);
    says(sentence_at(block, offset), HEDGES)
        || matches!(block.form, Form::Heading(_))
        || above.any(|text| says(text, ABOVE))
}

fn explain(finding: &Finding) -> (String, String) {
    let who = finding.who();
    let (message, fix) = match finding.cause.as_str() {
        "case" => (
            format!(
                "The letter case in {} is not the file's, which misleads {who} on Linux.",
                finding.these("path")
            ),
            "Spell it as the file is spelt.",
        ),
        "link" => (
            format!("There is no file behind {}, which misleads {who}.", finding.these("link")),
            "Point each at the file's new place, or remove it.",
        ),
        _ => (
            format!("There is nothing at {}, which misleads {who}.", finding.these("path")),
            "Write the present path, or remove it.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    fn project(guide: &str) -> [(&str, &str); 5] {
        [
            ("AGENTS.md", guide),
            ("src/pay/tax.ts", ""),
            ("web/src/ui/Menu.ts", ""),
            ("docs/setup.md", ""),
            (".gitignore", "src/gen/"),
        ]
    }

    #[test]
    fn a_dead_link_a_moved_file_and_a_wrong_case() {
        assert_eq!(
            found("dead-path", &project("See [it](docs/api.md) for examples.")),
            ["warning link AGENTS.md:1"]
        );
        assert_eq!(
            found("dead-path", &project("Rates are in `src/tax.ts`.")),
            ["warning path AGENTS.md:1 (src/pay/tax.ts:1)"]
        );
        assert_eq!(
            found("dead-path", &project("Read `docs/SETUP.md`.")),
            ["warning case AGENTS.md:1 (docs/setup.md:1)"]
        );
    }

    #[test]
    fn a_missing_folder_is_a_note() {
        assert_eq!(found("dead-path", &project("Decisions: `docs/adr/`.")), ["note path AGENTS.md:1"]);
        assert_eq!(found("dead-path", &project("Read [tests](./tests/).")), ["note link AGENTS.md:1"]);
    }

    #[test]
    fn examples_built_files_and_other_folders_are_not_dead() {
        for guide in [
            "`ui/Menu.ts`, `src/gen/api.ts`, `dist/a.ts`, `src/foo/a.ts`, `../site/a.md`, `acme/lib.ts`, `src/<area>/a.ts`",
            "Create `src/pay/vat.ts`.",
            "Rates: none found in `src/pay/vat.ts`.",
            "`src/tax.h/.ts` and `src/pay/newRate.ts`",
            "[route](/guide/start), [site](https://a.b/c.md), [next door](../other/a.md)",
        ] {
            quiet("dead-path", &project(guide));
        }
    }
}
