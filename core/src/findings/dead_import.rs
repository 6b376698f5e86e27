//! An import that loads nothing, or nothing that a teammate has.

use super::prelude::*;
use crate::inventory::{ImportTarget, Syntax};
use crate::text::imports::mentions;

pub(super) static CHECK: Check = Check {
    id: "dead-import",
    title: "An import names a file that is missing, too deep or outside the project.",
    badge: "dead import",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    let is_dead = |target: &ImportTarget| matches!(target, ImportTarget::Missing | ImportTarget::Outside);
    for guide in
        context.guides.iter().filter(|guide| guide.source.imports.iter().any(|it| is_dead(&it.target)))
    {
        let (source, text) = (guide.source, context.text(&guide.source.path));
        let lines: Vec<_> = text.lines().collect();
        for adapter in context.surveys.iter().map(|survey| survey.adapter) {
            let syntax =
                adapter.places().filter_map(|place| place.imports).find(|syntax| *syntax != Syntax::Link);
            let Some(syntax) = syntax.filter(|_| guide.reach.readers.contains(&adapter.id)) else { continue };
            let mentions = mentions(text, &[syntax]);
            let mut dead: Vec<_> = source
                .imports
                .iter()
                .filter(|it| is_dead(&it.target) && it.syntaxes.contains(&syntax))
                .collect();
            dead.dedup_by(|a, b| (a.line, &a.target) == (b.line, &b.target));
            for import in dead {
                let first = mentions.partition_point(|mention| mention.line < import.line);
                let on_the_line = mentions[first..].iter().take_while(|mention| mention.line == import.line);
                let line = lines.get(import.line as usize - 1).copied().unwrap_or_default();
                let hit = match import.target {
                    ImportTarget::Outside => Some(Hit::new(Note, "outside", &source.path, import.line)),
                    _ => on_the_line
                        .into_iter()
                        .find_map(|it| missing(context, source, &it.written, line, it.line)),
                };
                // In a file that was written for someone else, `@path` may be their way to refer to one.
                let is_own = source.kind == Kind::Instructions || adapter.owns(&source.path);
                let hit = hit.map(|hit| {
                    if is_own || hit.severity == Error { hit } else { Hit { severity: Note, ..hit } }
                });
                hits.extend(hit.map(|hit| hit.to([adapter.id])));
            }
        }
    }
    for (adapter, chain, file, reason) in context.skips() {
        if let Reason::ImportTooDeep { by, .. } = reason {
            let line = context.line_with(by, file.path.name()).unwrap_or(1);
            let hit = Hit::new(Warning, "too_deep", by, line).beside(&file.path, 1);
            hits.push(hit.to([adapter.id]).started_in(&chain.cwd));
        }
    }
    hits
}

fn missing(context: &Context<'_>, source: &Source, written: &str, text: &str, line: u32) -> Option<Hit> {
    let target = source.path.parent().join(written)?;
    let is_placeholder = written.contains(['*', '<', '{', '[']) || written.contains("path/to");
    let is_personal = target.name().contains(".local.") || context.is_ignored(&target);
    let is_file = crate::text::imports::is_meant_as_file(written);
    if !context.can_tell_absence
        || !is_file
        || is_placeholder
        || is_personal
        || context.node(&target).is_some()
    {
        return None;
    }
    let stands_alone = text.split_whitespace().filter(|word| word.len() > 2).take(2).count() == 1;
    let severity = if stands_alone { Error } else { Warning };
    Some(match ProjectPath::root().join(written).filter(|path| context.node(path).is_some()) {
        Some(meant) => {
            Hit::new(Severity::warning_if(stands_alone), "from_root", &source.path, line).beside(&meant, 1)
        }
        None => Hit::new(severity, "missing", &source.path, line),
    })
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, these) = (finding.who(), finding.these("import"));
    let (message, fix) = match finding.cause.as_str() {
        "outside" => (
            format!(
                "What reaches {who} through {these} is outside the project, so it differs between machines."
            ),
            "Move what everyone needs into the project.",
        ),
        "too_deep" => (
            format!("Nothing reaches {who} through {these}: imports stop before this depth."),
            "Import the file from one that is nearer the top.",
        ),
        "from_root" => (
            format!(
                "Nothing reaches {who} through {these}: the path is written from the root, and is read from the file's folder."
            ),
            "Write the path relative to the importing file.",
        ),
        _ => (
            format!("Nothing reaches {who} through {these}: there is no such file."),
            "Correct the path, or remove the import.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn a_missing_file_and_a_path_from_the_wrong_folder() {
        assert_eq!(
            found("dead-import", &[("CLAUDE.md", "Hi\n\n@docs/gone.md")]),
            ["error missing CLAUDE.md:3"]
        );
        let files = [(".claude/CLAUDE.md", "@docs/a.md"), ("docs/a.md", "Hi")];
        assert_eq!(found("dead-import", &files), ["warning from_root .claude/CLAUDE.md:1 (docs/a.md:1)"]);
    }

    #[test]
    fn prose_code_and_personal_files_are_not_dead() {
        quiet("dead-import", &[("CLAUDE.md", "Use @acme/ui, @media and `@gone.md`, as in @path/to/x.md")]);
        quiet("dead-import", &[("CLAUDE.md", "@mine.md\n@notes.local.md"), (".gitignore", "mine.md")]);
        quiet("dead-import", &[("AGENTS.md", "@gone.md")]);
    }
}
