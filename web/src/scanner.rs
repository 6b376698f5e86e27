//! Does the slow work, one job at a time. Jobs and replies are JSON, so it can live in a worker.

use std::cell::RefCell;
use std::rc::Rc;

use futures::future::{AbortHandle, abortable};
use futures::lock::Mutex;
use inforce_core::audit::Texts;
use inforce_core::chain::Query;
use inforce_core::discovery::{self, Options, Scan};
use inforce_core::host::{MemoryHost, TreeManifest, ZipHost};
use inforce_core::stored::{Summary, link};
use inforce_core::views::recheck::{self, Recheck};
use inforce_core::{Audit, words};
use js_sys::{Function, Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::any_host::AnyHost;
use crate::examples::EXAMPLES;
use crate::js_host::JsHost;
use crate::panic;
use crate::search::{self, Found};

/// Texts travel in pieces of about this size, so that reading one never holds the page up.
const TEXT_BYTES_PER_REPLY: usize = 1 << 18;

/// A project. A folder's files and a zip's bytes travel beside the job.
#[derive(Serialize, Deserialize)]
pub enum Origin {
    Folder,
    Zip { name: String },
    Tree(TreeManifest),
}

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Without an origin, it scans the last project again.
    Scan(Option<Origin>, Options),
    /// Audits the last scan in another way.
    Audit(Options),
    Verify(Option<Origin>, Box<Audit>),
    /// Audits a project only to compare with it.
    Other(Origin, Options),
    Store(Options, Export),
    Search(String),
    Cancel,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Export {
    Summary,
    Link(Query),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Progress(usize),
    /// Of the audit that follows.
    Texts(Texts),
    Audited(Box<Audited>),
    Verified(Recheck),
    Other(Box<Audit>),
    Stored {
        export: Export,
        text: String,
        /// From the project's config, which no audit carries between threads.
        viewer: Option<String>,
    },
    Found(Found),
    Failed(String),
    Panicked(String),
}

#[derive(Serialize, Deserialize)]
pub struct Audited {
    pub audit: Audit,
    /// The agents to show. Finding them takes a survey.
    pub agents: Vec<String>,
    /// The same project without any what-if, if there is one.
    pub plain: Option<Audit>,
    pub options: Options,
}

impl Export {
    pub fn of(&self, audit: &Audit) -> String {
        match self {
            Self::Summary => Summary::of(audit).to_json(),
            Self::Link(query) => link::encode(audit, Some(query)),
        }
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Scanner {
    project: Rc<Mutex<Project>>,
    jobs: RefCell<Vec<AbortHandle>>,
}

#[wasm_bindgen]
impl Scanner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Browsers compile each function at its first call. An idle worker can get that over with.
    pub fn rehearse() -> Promise {
        wasm_bindgen_futures::future_to_promise(async {
            let job = Job::Scan(
                Some(Origin::Tree(EXAMPLES[0].tree())),
                Options { findings: false, ..Options::default() },
            );
            let say =
                |reply| drop(serde_json::to_string(&reply).map(|json| serde_json::from_str::<Reply>(&json)));
            Ok(Project::default().run(job, JsValue::UNDEFINED, &say).await.is_ok().into())
        })
    }

    /// Settles after the job's last reply.
    pub fn run(&self, job: &str, input: JsValue, reply: Function) -> Promise {
        let say = move |message: Reply| {
            let json = serde_json::to_string(&message).expect("a reply is plain data");
            // Nobody else could be told that the listener failed.
            reply.call1(&JsValue::NULL, &json.into()).ok();
        };
        let job = serde_json::from_str(job).map_err(|error| error.to_string());
        if let Ok(Job::Cancel) = job {
            self.jobs.take().iter().for_each(AbortHandle::abort);
        }
        let project = self.project.clone();
        let (work, handle) = abortable(async move {
            let on_panic = say.clone();
            let _witness = panic::witness(move |message| on_panic(Reply::Panicked(message.into())));
            let outcome = async { project.lock().await.run(job?, input, &say).await };
            outcome.await.unwrap_or_else(|message| say(Reply::Failed(message)));
        });
        self.jobs.borrow_mut().push(handle);
        wasm_bindgen_futures::future_to_promise(async { Ok(work.await.is_ok().into()) })
    }
}

#[derive(Default)]
struct Project {
    host: Option<AnyHost>,
    /// The last scan that ran to its end.
    scan: Option<Scan>,
}

impl Project {
    async fn run(&mut self, job: Job, input: JsValue, say: &dyn Fn(Reply)) -> Result<(), String> {
        match job {
            Job::Scan(origin, options) => {
                let first_paint = origin.is_some().then_some(&options);
                self.rescan(origin, input, first_paint, say).await?;
                self.audit(&options, say).await?;
            }
            Job::Audit(options) => self.audit(&options, say).await?,
            Job::Verify(origin, old) => {
                self.rescan(origin, input, None, say).await?;
                let (host, scan) = self.scanned()?;
                say(Reply::Verified(recheck::verify(&old, scan, host, true).await));
            }
            Job::Other(origin, options) => {
                let audit = discovery::audit(&AnyHost::new(origin, input)?, &options).await;
                say(Reply::Other(Box::new(Audit { texts: Texts::new(), ..audit.map_err(text)? })));
            }
            Job::Store(options, export) => {
                let (host, scan) = self.scanned()?;
                let audit = scan.audit_to_store(host, &options).await;
                say(Reply::Stored { text: export.of(&audit), export, viewer: audit.config.viewer });
            }
            Job::Search(typed) => {
                let Some(tree) = self.scan.as_ref().map(Scan::tree) else { return Ok(()) };
                say(Reply::Found(Found {
                    files: search::best(&typed, tree.files().map(|(folder, node)| folder.child(&node.name))),
                    folders: search::best(&typed, tree.folders().map(|(folder, _)| folder.clone())),
                }));
            }
            Job::Cancel => {}
        }
        Ok(())
    }

    /// With `first_paint`, it replies with an audit of the git index before it lists any folder.
    async fn rescan(
        &mut self,
        origin: Option<Origin>,
        input: JsValue,
        first_paint: Option<&Options>,
        say: &dyn Fn(Reply),
    ) -> Result<(), String> {
        if let Some(origin) = origin {
            *self = Self::default();
            self.host = Some(AnyHost::new(origin, input)?);
        }
        let host = self.host.as_ref().ok_or("no project is open")?;
        if let AnyHost::Folder(folder) = host {
            folder.forget();
        }
        let mut scan = Scan::open(host).await.map_err(text)?;
        if let Some(options) = first_paint.filter(|_| scan.has_index()) {
            let options = Options { findings: false, dirty_flag: false, ..options.clone() };
            if let Some(audit) = scan.glance(host, &options).await {
                report(audit, None, &options, say);
            }
            report(scan.audit(host, &options).await, None, &options, say);
        }
        scan.walk(host, |paths| say(Reply::Progress(paths))).await;
        self.scan = Some(scan);
        Ok(())
    }

    async fn audit(&mut self, options: &Options, say: &dyn Fn(Reply)) -> Result<(), String> {
        let (host, scan) = self.scanned()?;
        let mut plain = None;
        if *options != Options::default() {
            let audit = scan.audit(host, &Options { findings: false, ..Options::default() }).await;
            plain = Some(Audit { texts: Texts::new(), ..audit });
        }
        report(scan.audit(host, options).await, plain, options, say);
        Ok(())
    }

    fn scanned(&mut self) -> Result<(&AnyHost, &mut Scan), String> {
        self.host.as_ref().zip(self.scan.as_mut()).ok_or_else(|| "the scan did not finish: scan again".into())
    }
}

fn report(mut audit: Audit, plain: Option<Audit>, options: &Options, say: &dyn Fn(Reply)) {
    let agents = audit.agents_shown().iter().map(|adapter| adapter.id.into()).collect();
    let (mut piece, mut bytes) = (Texts::new(), 0);
    for (path, text) in std::mem::take(&mut audit.texts) {
        bytes += text.len();
        piece.insert(path, text);
        if bytes > TEXT_BYTES_PER_REPLY {
            say(Reply::Texts(std::mem::take(&mut piece)));
            bytes = 0;
        }
    }
    say(Reply::Texts(piece));
    say(Reply::Audited(Box::new(Audited { audit, agents, plain, options: options.clone() })));
}

fn text(error: impl std::error::Error) -> String {
    words::visible(&error.to_string()).into()
}

impl AnyHost {
    fn new(origin: Origin, input: JsValue) -> Result<Self, String> {
        Ok(match origin {
            Origin::Folder => Self::Folder(JsHost::new(input.unchecked_into())),
            Origin::Zip { name } => {
                Self::Zip(ZipHost::new(&name, input.unchecked_into::<Uint8Array>().to_vec()).map_err(text)?)
            }
            Origin::Tree(manifest) => Self::Tree(MemoryHost::new(manifest)),
        })
    }
}
