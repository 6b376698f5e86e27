//! How an adapter declares what it looks for. Discovery looks for each place in every folder,
//! since any folder can be the start folder.

use crate::ProjectPath;
use crate::inventory::{Kind, Syntax};
use crate::path::ends_with_any_case;

const ANY_DEPTH: usize = 32;
const TEXT_EXTENSIONS: &[&str] = &[".md", ".mdc", ".mdx", ".markdown", ".txt"];
/// At the start of a place, stands for the data folder that the user states.
pub(crate) const DATA_FOLDER: &str = "data";

#[derive(Clone, Copy)]
pub struct Place {
    /// Relative to the folder in which the agent looks.
    pub path: &'static str,
    pub kind: Kind,
    pub(crate) shape: Shape,
    pub(crate) imports: Option<Syntax>,
    pub(crate) any_case: bool,
    pub(crate) links: Follow,
    pub(crate) line_header: bool,
    /// Names that start with a dot are passed over.
    pub(crate) skips_hidden: bool,
    /// A skill needs a folder of its own.
    pub(crate) needs_subfolder: bool,
    /// Its JSON may have no comments.
    pub(crate) strict_json: bool,
    /// The agent sorts by a header's `name`, and by this where there is none.
    pub(crate) default_name: Option<fn(&ProjectPath) -> String>,
    /// Each folder directly inside is a start folder of its own.
    pub(crate) holds_scopes: bool,
    /// It counts only in a folder that also has one of these.
    pub(crate) beside: &'static [&'static str],
    /// The keys that matter, if the files here are settings.
    pub(crate) keys: &'static [Key],
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    File,
    Folder {
        suffixes: &'static [&'static str],
        depth: usize,
    },
    /// A folder whose layout only the adapter knows.
    Picked(fn(&str) -> Option<Kind>),
}

/// Which links inside a folder the agent follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Follow {
    All,
    Files,
    Folders,
    None,
}

pub(crate) struct Key {
    pub name: &'static str,
    pub role: Role,
}

pub(crate) enum Role {
    /// Paths or globs of more files, looked for in every folder.
    FilesAnywhere(Option<Syntax>),
    /// Paths of more files, from this subfolder of the folder that the settings belong to.
    Files(&'static str),
    /// Paths of folders, each of which may be a place of this kind.
    Folders(Option<&'static Place>),
    Globs,
    /// Globs that are tried on absolute paths.
    AbsoluteGlobs,
    /// Names of skills or subagents that are switched off. Only checksums and patterns are kept.
    Names,
    /// The same, written as `Tool(name)` for one of these tools.
    Calls(&'static [&'static str]),
    /// One of these words.
    Word(&'static [&'static str]),
    /// A number or a switch.
    Scalar,
    /// Instruction text. Only its token count is kept.
    Text,
    /// Only that it is there matters. It makes these places count.
    Present(&'static [Place]),
}

/// Why a file in the right folder is not one that the agent takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    LetterCase,
    Extension,
    Depth,
    Hidden,
}

impl Place {
    const fn new(path: &'static str, kind: Kind, shape: Shape) -> Self {
        let links = Follow::All;
        Self {
            path,
            kind,
            shape,
            imports: None,
            any_case: false,
            links,
            line_header: false,
            holds_scopes: false,
            skips_hidden: false,
            needs_subfolder: false,
            strict_json: false,
            default_name: None,
            beside: &[],
            keys: &[],
        }
    }

    pub(crate) const fn file(path: &'static str) -> Self {
        Self::new(path, Kind::Instructions, Shape::File)
    }

    pub(crate) const fn settings(path: &'static str, keys: &'static [Key]) -> Self {
        Self::new(path, Kind::Settings, Shape::File).with_keys(keys)
    }

    pub(crate) const fn rules(path: &'static str, suffixes: &'static [&'static str]) -> Self {
        Self::new(path, Kind::Rule, Shape::Folder { suffixes, depth: 1 })
    }

    pub(crate) const fn skills(path: &'static str) -> Self {
        Self::new(path, Kind::Skill, Shape::Folder { suffixes: &["/SKILL.md"], depth: 2 })
    }

    pub(crate) const fn subagents(path: &'static str) -> Self {
        Self::rules(path, &[".md"]).of(Kind::Subagent)
    }

    pub(crate) const fn picked(path: &'static str, pick: fn(&str) -> Option<Kind>) -> Self {
        Self::new(path, Kind::Instructions, Shape::Picked(pick))
    }

    pub(crate) const fn of(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Subfolders count too.
    pub(crate) const fn deep(self) -> Self {
        self.down_to(ANY_DEPTH)
    }

    /// A file may be this many names below the folder.
    pub(crate) const fn down_to(mut self, names: usize) -> Self {
        if let Shape::Folder { depth, .. } = &mut self.shape {
            *depth = names;
        }
        self
    }

    pub(crate) const fn without_hidden(self) -> Self {
        Self { skips_hidden: true, ..self }
    }

    pub(crate) const fn in_subfolders(self) -> Self {
        Self { needs_subfolder: true, ..self }
    }

    pub(crate) const fn without_comments(self) -> Self {
        Self { strict_json: true, ..self }
    }

    pub(crate) const fn sorted_by_name(self, default_name: fn(&ProjectPath) -> String) -> Self {
        Self { default_name: Some(default_name), ..self }
    }

    pub(crate) const fn importing(self, syntax: Syntax) -> Self {
        Self { imports: Some(syntax), ..self }
    }

    pub(crate) const fn in_any_case(self) -> Self {
        Self { any_case: true, ..self }
    }

    pub(crate) const fn following(self, links: Follow) -> Self {
        Self { links, ..self }
    }

    pub(crate) const fn with_line_header(self) -> Self {
        Self { line_header: true, ..self }
    }

    pub(crate) const fn with_scope_for_each_folder(self) -> Self {
        Self { holds_scopes: true, ..self }
    }

    pub(crate) const fn only_beside(self, beside: &'static [&'static str]) -> Self {
        Self { beside, ..self }
    }

    pub(crate) const fn with_keys(self, keys: &'static [Key]) -> Self {
        Self { keys, ..self }
    }

    /// Where this place is for an agent that looks in `folder`.
    pub(crate) fn at(&self, folder: &ProjectPath, data_folder: Option<&ProjectPath>) -> ProjectPath {
        match (self.path.split_once('/'), data_folder) {
            (Some((DATA_FOLDER, rest)), Some(data)) => data.child(rest),
            _ => folder.child(self.path),
        }
    }

    /// What discovery takes from this folder: the files that fit, and the near misses.
    pub(crate) fn gathers(&self, inner: &str) -> Option<Kind> {
        let ends = |suffixes: &[&str]| {
            suffixes.iter().any(|suffix| ends_with_any_case(inner, whole_or_end(inner, suffix)))
        };
        match self.shape {
            Shape::File => None,
            Shape::Picked(pick) => pick(inner),
            Shape::Folder { suffixes, .. } => {
                let near = self.kind == Kind::Rule && ends(TEXT_EXTENSIONS);
                (ends(suffixes) || near).then_some(self.kind)
            }
        }
    }

    /// For a file that this folder gathers.
    pub(crate) fn misfits(&self, inner: &str) -> Vec<Misfit> {
        let Shape::Folder { suffixes, depth } = self.shape else { return Vec::new() };
        let name = match () {
            () if suffixes.iter().any(|suffix| inner.ends_with(whole_or_end(inner, suffix))) => None,
            () if !suffixes.iter().any(|suffix| ends_with_any_case(inner, whole_or_end(inner, suffix))) => {
                Some(Misfit::Extension)
            }
            () => (!self.any_case).then_some(Misfit::LetterCase),
        };
        let names = inner.split('/').count();
        let misplaced = names > depth || (self.needs_subfolder && names == 1);
        let hidden = self.skips_hidden && inner.split('/').any(|name| name.starts_with('.'));
        [name, misplaced.then_some(Misfit::Depth), hidden.then_some(Misfit::Hidden)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The folder from which an agent would find `path` in this place, and what stands in the way.
    pub(crate) fn locate<'a>(&self, path: &'a str) -> Option<(&'a str, Vec<Misfit>)> {
        let folder_before =
            |start: usize| if start == 0 { Some("") } else { path[..start].strip_suffix('/') };
        if let Shape::File = self.shape {
            let folder =
                folder_before(ends_with_any_case(path, self.path).then(|| path.len() - self.path.len())?)?;
            let wrong_case = !self.any_case && !path.ends_with(self.path);
            return Some((folder, wrong_case.then_some(Misfit::LetterCase).into_iter().collect()));
        }
        path.match_indices(self.path).find_map(|(start, name)| {
            let inner = path[start + name.len()..].strip_prefix('/')?;
            self.gathers(inner)?;
            Some((folder_before(start)?, self.misfits(inner)))
        })
    }
}

/// A suffix that starts with `/` is a whole name, which may stand directly in the folder.
fn whole_or_end<'a>(inner: &str, suffix: &'a str) -> &'a str {
    suffix.strip_prefix('/').filter(|name| name.len() == inner.len()).unwrap_or(suffix)
}

impl Key {
    pub(crate) const fn new(name: &'static str, role: Role) -> Self {
        Self { name, role }
    }
}
