//! Opens what a command was pointed at: a folder, a zip, a manifest, a summary or a link.

use std::cell::Cell;
use std::io::{IsTerminal, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use inforce_core::chain::Query;
use inforce_core::discovery::{Options, Scan};
use inforce_core::host::{Answer, Host, HostInfo, MemoryHost, Request, ZipHost};
use inforce_core::limits::LIMITS;
use inforce_core::stored::{self, Opened, gigaloom};
use inforce_core::{Audit, ProjectPath, config, words};
use pollster::block_on;

use crate::args::{Input, Position};
use crate::disk::{Disk, slashed};

const QUIET_FOR: Duration = Duration::from_millis(400);

pub enum Files {
    Disk(Disk),
    Zip(ZipHost),
    Memory(MemoryHost),
}

pub enum Subject {
    Live(&'static Files, &'static mut Scan),
    Stored(Box<Audit>),
    Foreign(Box<gigaloom::Manifest>),
}

pub struct Project {
    pub subject: Subject,
    /// Where the user stands, or the selection in a link.
    pub selection: Query,
}

impl Project {
    pub fn open(input: &Input) -> anyhow::Result<Self> {
        match (&input.from, input.dir.as_deref()) {
            (Some(file), _) => Self::from_file(file),
            (None, Some(file)) if is_zip(file) && file.is_file() => Self::from_file(file),
            (None, folder) => Self::from_folder(folder.unwrap_or(Path::new("."))),
        }
    }

    pub fn from_folder(folder: &Path) -> anyhow::Result<Self> {
        let (disk, cwd) = Disk::around(folder)?;
        let subject = Subject::scan(Files::Disk(disk)).with_context(|| folder.display().to_string())?;
        Ok(Self { subject, selection: Query { cwd, ..Query::default() } })
    }

    /// `file` may also be `-`, or a link itself.
    pub fn from_file(file: &Path) -> anyhow::Result<Self> {
        let name = file.to_string_lossy();
        let opened = match () {
            () if stored::link::is_link(&name) => stored::open(name.as_bytes())?,
            () if is_zip(file) => {
                let bytes = std::fs::read(file).with_context(|| format!("cannot read {name}"))?;
                let zip = ZipHost::new(&file.file_name().unwrap_or_default().to_string_lossy(), bytes)?;
                return Ok(Self { subject: Subject::scan(Files::Zip(zip))?, selection: Query::default() });
            }
            () => stored::open(&read(file).with_context(|| format!("cannot read {name}"))?)
                .with_context(|| name.to_string())?,
        };
        let (subject, selection) = match opened {
            Opened::Audit(audit, selection) => (Subject::Stored(audit), selection),
            Opened::Tree(manifest) => (Subject::scan(Files::Memory(MemoryHost::new(manifest)))?, None),
            Opened::Foreign(manifest) => (Subject::Foreign(manifest), None),
        };
        Ok(Self { subject, selection: selection.unwrap_or_default() })
    }

    pub fn audit(&mut self, options: &Options) -> anyhow::Result<Audit> {
        self.audit_as(options, false)
    }

    /// The audit that a summary or link is made of.
    pub fn audit_to_store(&mut self, options: &Options) -> anyhow::Result<Audit> {
        self.audit_as(options, true)
    }

    fn audit_as(&mut self, options: &Options, to_store: bool) -> anyhow::Result<Audit> {
        let audit = match &mut self.subject {
            Subject::Live(files, scan) if to_store => block_on(scan.audit_to_store(*files, options)),
            Subject::Live(files, scan) => block_on(scan.audit(*files, options)),
            Subject::Stored(audit) => stored::with_options(Audit::clone(audit), options)?,
            Subject::Foreign(manifest) => {
                bail!("this is a {}, which only `inforce --from` and `verify` can read", manifest.title)
            }
        };
        audit.config_error.clone().map_or(Ok(audit), |error| Err(anyhow!(error)))
    }

    /// The start folder and file that were asked for. The scan is made to look there, even if ignored.
    pub fn query(&mut self, position: &Position) -> anyhow::Result<Query> {
        let mut query = self.selection.clone();
        if let Some(cwd) = &position.cwd {
            query.cwd = self.inside(cwd).context("--cwd")?;
        }
        if let Some(file) = &position.file {
            query.file = Some(self.inside(file).context("--file")?);
        }
        if let Subject::Live(files, scan) = &mut self.subject {
            block_on(scan.aim(*files, &mut query))?;
        }
        Ok(query)
    }

    /// Whether there is such a file or folder. Without the files, any path may be typed.
    pub fn has(&self, path: &ProjectPath) -> bool {
        match &self.subject {
            Subject::Live(_, scan) => scan.tree().node(path).is_some(),
            _ => true,
        }
    }

    /// Makes the scan look in this folder even if it is ignored. Returns where it really is.
    pub fn enter(&mut self, folder: &ProjectPath) -> Option<ProjectPath> {
        match &mut self.subject {
            Subject::Live(files, scan) => block_on(scan.enter(*files, folder)),
            _ => Some(folder.clone()),
        }
    }

    /// The one way in which inforce writes a file.
    pub fn save(&self, audit: &Audit, file: &Path, content: &str) -> anyhow::Result<()> {
        let replaced = file.canonicalize().ok().and_then(|file| self.inside(&file).ok());
        let is_read = |path: &ProjectPath| {
            audit.inventory.source(path).is_some() || path.eq_ignore_ascii_case(config::FILE_NAME)
        };
        if let Some(source) = replaced.filter(is_read) {
            bail!("{source} is one of the project's sources, which inforce never overwrites");
        }
        std::fs::write(file, content).with_context(|| format!("cannot write {}", file.display()))
    }

    /// A path from the root, or an absolute one that is inside it.
    pub fn inside(&self, path: &Path) -> anyhow::Result<ProjectPath> {
        match &self.subject {
            Subject::Live(Files::Disk(disk), _) if let Some(inside) = disk.relative(path) => Ok(inside),
            _ if self.has(&slashed(path).parse()?) => Ok(slashed(path).parse()?),
            _ => Ok(slashed(path).replace('\\', "/").parse()?),
        }
    }
}

impl Subject {
    fn scan(files: Files) -> anyhow::Result<Self> {
        let scan = scan(&files)?;
        Ok(Self::Live(Box::leak(files.into()), scan))
    }
}

/// Long scans count their paths on a terminal. None is freed: the process is short, and freeing a
/// large tree takes a while.
pub fn scan(host: &impl Host) -> anyhow::Result<&'static mut Scan> {
    let (started, shown) = (Instant::now(), Cell::new(false));
    let scan = block_on(Scan::new(host, |paths| {
        if started.elapsed() > QUIET_FOR && std::io::stderr().is_terminal() {
            shown.set(true);
            eprint!("\rListing: {}", words::count(paths, "path"));
        }
    }));
    if shown.get() {
        eprint!("\r{:40}\r", "");
    }
    Ok(Box::leak(scan?.into()))
}

fn is_zip(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// `-` is standard input. It stops a byte past the limit.
pub fn read(file: &Path) -> std::io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if file == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(file)?) };
    let mut bytes = Vec::new();
    source.take(LIMITS.summary_bytes + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Host for Files {
    fn info(&self) -> HostInfo {
        match self {
            Self::Disk(host) => host.info(),
            Self::Zip(host) => host.info(),
            Self::Memory(host) => host.info(),
        }
    }

    fn expect_folders(&self, tracked: &dyn Fn() -> Vec<ProjectPath>) {
        if let Self::Disk(host) = self {
            host.expect_folders(tracked);
        }
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        match self {
            Self::Disk(host) => host.answer(requests).await,
            Self::Zip(host) => host.answer(requests).await,
            Self::Memory(host) => host.answer(requests).await,
        }
    }
}
