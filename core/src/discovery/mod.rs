//! From a host's answers to an audit. Written once, as a future that only ever waits for a host.

mod candidate;
mod files;
pub(crate) mod place;
mod redact;
mod search;
mod stock;
mod tree;
mod walk;

use serde::{Deserialize, Serialize};

pub(crate) use candidate::{MISSING, OUTSIDE};
use files::{End, Files, View};
pub use redact::Redactions;
pub(crate) use redact::hidden_globs;
pub(crate) use stock::gets_crlf;
pub use tree::{Node, NodeKind, Status, Tree};

use crate::agents::{self, Adapter};
use crate::audit::{Audit, HostNote, Provenance, Texts};
use crate::chain::Query;
use crate::config::{self, Assumptions, Config};
use crate::git::GitDir;
use crate::host::{Host, HostInfo, LinkView, Request, ask};
use crate::inventory::{Inventory, Kind};
use crate::{ProjectPath, findings};

const LARGE_PROJECT_PATHS: usize = 5_000;

/// Which audit to make of a scanned project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// This working copy with its local files, or else a clean clone.
    pub local: bool,
    /// As git checks it out on Windows: links flattened to text, and CRLF.
    pub windows: bool,
    pub findings: bool,
    /// Whether to hash the sources as git does, to tell whether they differ from it.
    pub dirty_flag: bool,
    /// The adapters to scan for. All, if `None`.
    pub agents: Option<Vec<String>>,
    /// Added to what the project's config states.
    pub assume: Assumptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            local: true,
            windows: false,
            findings: true,
            dirty_flag: true,
            agents: None,
            assume: Assumptions::default(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the folder cannot be listed")]
pub struct ScanError;

#[derive(Debug, thiserror::Error)]
pub enum BadQuery {
    #[error("the project has no folder `{0}` to start in")]
    NoFolder(ProjectPath),
    #[error("`{0}` is a folder; name a file in it")]
    FileIsFolder(ProjectPath),
}

/// A project's paths, and the files read so far. Further audits of it read nothing twice.
pub struct Scan {
    info: HostInfo,
    files: Files,
    is_repository: bool,
    links_are_flattened: bool,
    excludes: Vec<u8>,
    notes: Vec<HostNote>,
    walked: bool,
}

impl Scan {
    /// Lists the whole project.
    pub async fn new(host: &impl Host, progress: impl Fn(usize)) -> Result<Self, ScanError> {
        let mut scan = Self::open(host).await?;
        scan.walk(host, progress).await;
        Ok(scan)
    }

    /// Reads the git index only. Audits are provisional until [`Scan::walk`] has run.
    pub async fn open(host: &impl Host) -> Result<Self, ScanError> {
        let mut info = host.info();
        let top = ask(host, Request::List(ProjectPath::root())).await.entries().ok_or(ScanError)?;
        let has_git = top.iter().any(|entry| entry.name == ".git");
        let (mut files, mut notes, mut excludes) = (Files::default(), Vec::new(), Vec::new());
        let mut links_are_flattened = false;
        if has_git {
            let git = GitDir::open(host).await;
            match git.index().await {
                Ok(index) => files.index = index,
                Err(_) => notes.push(HostNote::DamagedIndex),
            }
            excludes = git.file("info/exclude").await.unwrap_or_default();
            info.revision = git.reference("HEAD").await.map(|id| id.to_string());
            links_are_flattened = git.flattens_links;
        }
        if info.links != LinkView::Marked {
            notes.push(if files.index.is_some() {
                HostNote::UntrackedLinksNotVisible
            } else {
                HostNote::LinksNotVisible
            });
        }
        notes.extend(info.has_outside_names.then_some(HostNote::OutsideNamesLeftOut));
        files.absolute_root = info.absolute_root.clone();
        let is_repository = has_git || info.is_checkout;
        Ok(Self { info, files, is_repository, links_are_flattened, excludes, notes, walked: false })
    }

    /// Whether a provisional audit is worth making.
    pub fn has_index(&self) -> bool {
        self.files.index.is_some()
    }

    /// Before the walk of a large project: an audit of the root's own sources, which are few to read.
    pub async fn glance(&mut self, host: &impl Host, options: &Options) -> Option<Audit> {
        self.files.index.as_ref().filter(|_| !self.walked)?.entries().nth(LARGE_PROJECT_PATHS).map(drop)?;
        self.files.root_only = true;
        let audit = self.audit(host, options).await;
        self.files.root_only = false;
        (!audit.inventory.sources.is_empty()).then_some(audit)
    }

    /// Lists every folder that is not ignored. `progress` hears the number of paths so far.
    pub async fn walk(&mut self, host: &impl Host, progress: impl Fn(usize)) {
        let mut tree = Tree::default();
        tree.add_ignore_rules(&ProjectPath::root(), &self.excludes);
        self.files.tree = self.walker().walk(host, tree, &progress).await;
        self.walked = true;
    }

    fn walker(&self) -> walk::Walker<'_> {
        walk::Walker::new(&self.info, self.files.index.as_ref(), self.links_are_flattened)
    }

    /// Makes later audits look on the way to `folder`, even where that is ignored or linked.
    /// Returns where the folder really is, if it is one.
    pub async fn enter(&mut self, host: &impl Host, folder: &ProjectPath) -> Option<ProjectPath> {
        let view = View { local: true, flatten_links: false };
        // Asking for a name inside the folder gets it listed.
        let inside = folder.child("-");
        let resolved = self
            .files
            .settle(host, |files| files.resolve(&inside, view).and(files.resolve(folder, view)))
            .await;
        match resolved.end {
            End::Folder(real) => {
                self.files.entered.extend([folder.clone(), real.clone()]);
                Some(real)
            }
            _ => None,
        }
    }

    /// Makes later audits look where the query points, and puts its start folder where it really is.
    pub async fn aim(&mut self, host: &impl Host, query: &mut Query) -> Result<(), BadQuery> {
        // A process that starts in a linked folder stands in the real one.
        let real = self.enter(host, &query.cwd).await;
        query.cwd = real.ok_or_else(|| BadQuery::NoFolder(query.cwd.clone()))?;
        let Some(file) = &query.file else { return Ok(()) };
        self.enter(host, &file.parent()).await;
        self.enter(host, file).await.map_or(Ok(()), |_| Err(BadQuery::FileIsFolder(file.clone())))
    }

    pub fn tree(&self) -> &Tree {
        &self.files.tree
    }

    pub async fn audit(&mut self, host: &impl Host, options: &Options) -> Audit {
        if !self.walked && self.files.tree.folders.is_empty() {
            self.files.tree = self.walker().index_only();
        }
        let view = View { local: options.local, flatten_links: options.windows };
        let (mut config, config_error) = match self.config(host, view).await {
            Ok(config) => (config, None),
            Err(error) => (Config::default(), Some(error)),
        };
        config.assume = config.assume.and(&options.assume);
        config.stated = options.assume.clone();
        let chosen = |adapter: &&Adapter| {
            options.agents.as_ref().is_none_or(|ids| ids.iter().any(|id| id == adapter.id))
        };
        let adapters: Vec<_> = agents::ALL.iter().copied().filter(chosen).collect();
        let places: Vec<_> =
            adapters.iter().flat_map(|adapter| adapter.places()).chain(agents::UNREAD_PLACES).collect();
        let search = search::Search::new(view, config.assume.data_folder.as_ref());
        let catch = search.run(host, &mut self.files, &places).await;
        let attributes = match options.windows {
            true => Some(
                self.files.text(host, ".gitattributes", view).await.and_then(Result::ok).unwrap_or_default(),
            ),
            false => None,
        };
        let redactor = redact::Redactor::new(self.tree());
        let stock::Stock { inventory, texts, redacted } = stock::take_stock(
            catch,
            &self.files,
            &redactor,
            self.is_repository,
            options.local,
            attributes.as_deref(),
        );
        let exclude = config.exclude.iter().map(|glob| redactor.globs(glob)).collect();
        let mut audit = Audit {
            provenance: self.provenance(options.dirty_flag && self.is_dirty(&inventory)),
            local: options.local,
            adapters: adapters.iter().map(|adapter| (adapter.id.into(), adapter.stamp())).collect(),
            config,
            config_error,
            inventory,
            findings: Vec::new(),
            texts,
            redactions: Redactions { sources: redacted, exclude },
            has_files: true,
        };
        if options.findings {
            let (mut inquiry, mut read) = (findings::Inquiry::new(&audit, self.tree()), Texts::new());
            while let Some(wanted) = inquiry.advance(self.tree(), read) {
                read = self.read_all(host, wanted).await;
            }
            audit.findings = inquiry.findings();
        }
        audit
    }

    async fn config(&mut self, host: &impl Host, view: View) -> Result<Config, String> {
        let mut names = self.tree().listing("").unwrap_or_default().iter().map(|node| node.name.as_str());
        // Lower case sorts last, so the exact name wins.
        let name = names
            .rfind(|name| name.eq_ignore_ascii_case(config::FILE_NAME))
            .unwrap_or(config::FILE_NAME)
            .to_owned();
        match self.files.text(host, &name, View { flatten_links: false, ..view }).await {
            None => Ok(Config::default()),
            Some(Ok(text)) => Config::parse(&text).map_err(|error| error.to_string()),
            Some(Err(gap)) => Err(format!("{name}: {gap}")),
        }
    }

    /// The audit that a summary or link is made of. A clean one says when it leaves local files out.
    pub async fn audit_to_store(&mut self, host: &impl Host, options: &Options) -> Audit {
        let mut audit = self.audit(host, options).await;
        if !options.local && self.tree().has_local() {
            let working =
                self.audit(host, &Options { local: true, findings: false, ..options.clone() }).await;
            audit
                .provenance
                .notes
                .extend(working.inventory.has_local().then_some(HostNote::LocalFilesLeftOut));
        }
        audit
    }

    /// The texts of regular files and the targets of links, for checks that hold instructions against them.
    async fn read_all(&mut self, host: &impl Host, mut paths: Vec<ProjectPath>) -> Texts {
        let is_readable = |node: &Node| matches!(node.kind, NodeKind::File | NodeKind::Link);
        paths.retain(|path| self.tree().node(path).is_some_and(is_readable));
        let requests = paths.iter().filter_map(|path| self.files.content(path).err()).collect();
        self.files.fetch(host, requests).await;
        let text = |path: ProjectPath| {
            let bytes = self.files.content(&path).ok()?.ok()?;
            Some((path, crate::text::decode(&bytes).into()))
        };
        paths.into_iter().filter_map(text).collect()
    }

    fn provenance(&self, dirty: bool) -> Provenance {
        let mut notes = self.notes.clone();
        let mut skipped = self.files.index.iter().flat_map(|index| index.skipped());
        let is_sparse = skipped.any(|path| self.tree().node(&String::from_utf8_lossy(path)).is_none());
        notes.extend(is_sparse.then_some(HostNote::SparseCheckout));
        notes.extend(self.tree().lacks_ignore_rules.then_some(HostNote::UnreadableIgnoreFile));
        notes.extend((!self.walked).then_some(HostNote::Provisional));
        Provenance {
            name: self.info.name.rsplit(['/', '\\']).next().unwrap_or_default().into(),
            revision: self.info.revision.clone(),
            dirty,
            paths: self.tree().path_count,
            notes,
        }
    }

    /// Whether changes are staged, or a source that belongs in git differs from the index.
    fn is_dirty(&self, inventory: &Inventory) -> bool {
        let Some(index) = &self.files.index else { return false };
        let shared: Vec<_> = inventory
            .sources
            .iter()
            .filter(|source| !source.local && source.kind != Kind::Unsupported)
            .collect();
        let differs = |source: &&crate::inventory::Source| {
            let Ok(Ok(bytes)) = self.files.content(&source.path) else { return false };
            !index.holds(&source.path, &bytes)
                && !index.holds(&source.path, &bstr::ByteSlice::replace(&*bytes, "\r\n", "\n"))
        };
        index.has_staged_changes() || crate::parallel::map(&shared, 8, differs).contains(&true)
    }
}

/// Scans and audits in one step.
pub async fn audit(host: &impl Host, options: &Options) -> Result<Audit, ScanError> {
    Ok(Scan::new(host, |_| {}).await?.audit(host, options).await)
}
