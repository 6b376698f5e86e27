//! Opening things, and keeping an audit honest while its files change.

use gloo::timers::callback::Timeout;
use inforce_core::audit::Texts;
use inforce_core::chain::Query;
use inforce_core::discovery::Options;
use inforce_core::stored::{self, Opened};
use inforce_core::views::recheck::{self, Recheck};
use inforce_core::{Audit, ProjectPath, agents};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::watch::Watch;
use super::{App, Checkout, Msg, Place, Session, View};
use crate::examples::Example;
use crate::js_host::Files;
use crate::scanner::{Audited, Job, Origin, Reply};
use crate::viewer::notify;

/// A save or a checkout is a burst of changes.
const SETTLE_MILLISECONDS: u32 = 400;

pub enum Input {
    Files(Files),
    /// A file's name and content.
    Bytes(String, Uint8Array),
    Text(String),
    /// The link in the page's own address.
    Address(String),
}

impl App {
    pub(super) fn open(&mut self, input: Input) {
        self.state.error = None;
        match input {
            Input::Files(files) => self.open_project(Origin::Folder, &files),
            Input::Bytes(name, bytes) if bytes.subarray(0, 2).to_vec() == b"PK" => {
                self.open_project(Origin::Zip { name }, &bytes);
            }
            Input::Bytes(_, bytes) => self.open_stored(&bytes.to_vec(), "", false),
            Input::Text(text) => self.open_stored(text.as_bytes(), &text, false),
            Input::Address(link) => self.open_stored(link.as_bytes(), &link, true),
        }
    }

    pub(super) fn open_example(&mut self, example: &Example) {
        let [agent, cwd, source] = example.start;
        let query = Query::new(agent, &cwd.parse().unwrap_or_default());
        self.begin(Place { query, source: source.parse().ok(), ..Place::default() }, false);
        self.scan(Some(Origin::Tree(example.tree())), &JsValue::UNDEFINED);
    }

    fn open_stored(&mut self, bytes: &[u8], link: &str, from_address: bool) {
        match stored::open(bytes) {
            Ok(Opened::Tree(manifest)) => self.open_project(Origin::Tree(manifest), &JsValue::UNDEFINED),
            Ok(Opened::Audit(other, _)) if self.is_comparing() && !from_address => {
                self.hear(Reply::Other(other))
            }
            Ok(Opened::Audit(audit, query)) => {
                self.begin(Place::from_link(link, query), from_address);
                let agents = audit.agents_shown();
                self.session = Some(Session::new(*audit, None, agents));
            }
            Ok(Opened::Foreign(manifest)) => {
                self.begin(Place::default(), false);
                self.state.foreign = Some((*manifest).into());
            }
            Err(error) => self.fail(error.to_string()),
        }
    }

    /// A project is the other side of an open comparison, the check of an open summary, or a new start.
    fn open_project(&mut self, origin: Origin, input: &JsValue) {
        match self.session.as_ref().filter(|_| self.state.place.view != View::Home) {
            Some(session) if self.is_comparing() => {
                let options = Options { local: session.audit.local, findings: false, ..self.audit_options() };
                self.work(&Job::Other(origin, options), input);
            }
            Some(session) if !session.audit.has_files && !self.state.embedded => {
                let job = Job::Verify(Some(origin), without_texts(&session.plain));
                self.session.iter_mut().for_each(|session| session.recheck = None);
                self.outdated = true;
                self.cancel();
                (self.has_project, self.watch) = (true, Watch::start(input, &self.scope));
                self.work(&job, input);
            }
            _ => {
                let query = Query { file: self.active_file.clone(), ..Query::default() };
                self.begin(Place { query, ..Place::default() }, false);
                self.watch = Watch::start(input, &self.scope);
                self.scan(Some(origin), input);
            }
        }
    }

    /// An embedder's files are always its own project.
    fn is_comparing(&self) -> bool {
        self.session.is_some() && self.state.place.view == View::Compare && !self.state.embedded
    }

    /// Closes what is open.
    fn begin(&mut self, place: Place, from_address: bool) {
        self.cancel();
        self.history.iter_mut().for_each(|history| history.begin(&place, from_address));
        (self.session, self.outdated, self.has_project) = (None, true, false);
        (self.watch, self.settling, self.changed_meanwhile) = (None, None, None);
        let state = &mut self.state;
        (state.place, state.checkout, state.found) = (place, Checkout::default(), Default::default());
        (state.foreign, state.error, state.link, state.share_local) = (None, None, None, false);
    }

    pub(super) fn audit_options(&self) -> Options {
        let Checkout { clean, windows } = self.state.checkout;
        Options {
            local: !clean,
            windows,
            assume: self.state.place.query.assume.clone(),
            ..Options::default()
        }
    }

    fn scan(&mut self, origin: Option<Origin>, input: &JsValue) {
        self.has_project = true;
        self.work(&Job::Scan(origin, self.audit_options()), input);
    }

    pub(super) fn scan_again(&mut self) {
        self.cancel();
        (self.settling, self.changed_meanwhile) = (None, None);
        self.scan(None, &JsValue::UNDEFINED);
    }

    /// After a what-if. A summary has no files to audit, and answers from its query alone.
    pub(super) fn audit_again(&mut self) {
        match &self.session {
            Some(session) if !session.audit.has_files => {}
            Some(session) if session.is_stale() || session.is_provisional() => self.scan_again(),
            Some(_) => self.work(&Job::Audit(self.audit_options()), &JsValue::UNDEFINED),
            None => {}
        }
    }

    /// Greys the named sources at once. Only a fresh scan can say what really changed.
    pub(super) fn notice(&mut self, mut paths: Vec<ProjectPath>) {
        if !self.has_project {
            return;
        }
        if let Some(session) = &mut self.session {
            let were_named = !paths.is_empty();
            paths.retain(|path| recheck::may_matter(&session.plain, path));
            if were_named && paths.is_empty() {
                return;
            }
            let mut suspected = session.recheck.as_deref().cloned().unwrap_or_default();
            suspected.suspect(&session.plain, &paths);
            if session.audit.has_files || session.recheck.is_some() {
                (session.recheck, self.outdated) = (Some(suspected.into()), true);
            }
        }
        if self.state.progress.is_some() {
            self.changed_meanwhile.get_or_insert_default().append(&mut paths);
        } else {
            let scope = self.scope.clone();
            self.settling =
                Some(Timeout::new(SETTLE_MILLISECONDS, move || scope.send_message(Msg::FilesSettled)));
        }
    }

    pub(super) fn look_again(&mut self) {
        match &self.session {
            Some(session) if self.state.embedded && session.audit.has_files => self.scan_again(),
            // In the background, since most often nothing has changed.
            Some(session) if !session.is_provisional() => {
                self.ask(&Job::Verify(None, without_texts(&session.plain)), &JsValue::UNDEFINED);
            }
            Some(_) => {}
            None => self.scan_again(),
        }
    }

    /// At the user's wish. A what-if that was not worked out is switched off again.
    pub(super) fn stop(&mut self) {
        self.cancel();
        self.state.was_interrupted = true;
        if self.session.as_ref().is_some_and(|session| session.audit.has_files) {
            let Options { local, windows, assume, .. } = self.shown_options.clone();
            (self.state.checkout, self.state.place.query.assume) =
                (Checkout { clean: !local, windows }, assume);
        }
    }

    /// Shows an error, and tells the embedder.
    pub(super) fn fail(&mut self, message: String) {
        self.options.on_error().iter().for_each(|listener| notify(listener, &[message.as_str().into()]));
        self.state.error = Some(message);
    }

    pub(super) fn hear(&mut self, reply: Reply) {
        match reply {
            Reply::Progress(paths) => return self.state.progress = self.state.progress.and(Some(paths)),
            Reply::Texts(mut texts) => return self.arriving_texts.append(&mut texts),
            Reply::Found(found) => return self.state.found = found,
            Reply::Audited(audited) => {
                self.adopt(*audited);
                if self.session.as_ref().is_some_and(Session::is_provisional) {
                    return;
                }
            }
            Reply::Verified(recheck) => {
                self.state.was_interrupted = false;
                self.amend(Some(recheck), None);
            }
            Reply::Other(audit) => self.amend(None, Some(*audit)),
            Reply::Stored { export, text, viewer } => self.deliver(&export, text, viewer.as_deref()),
            Reply::Failed(message) | Reply::Panicked(message) => {
                self.state.was_interrupted = true;
                self.fail(message);
            }
        }
        self.state.progress = None;
        if let Some(paths) = self.changed_meanwhile.take() {
            self.notice(paths);
        }
    }

    fn adopt(&mut self, Audited { mut audit, agents, plain, options }: Audited) {
        (self.shown_options, self.state.error) = (options, None);
        audit.texts = std::mem::take(&mut self.arriving_texts);
        let agents = agents.iter().filter_map(|id| agents::get(id).ok()).collect();
        // What went stale is worth comparing with.
        let other =
            self.session.take().and_then(|old| if old.is_stale() { Some(old.plain) } else { old.other });
        self.session.insert(Session::new(audit, plain, agents)).other = other;
        self.outdated = true;
    }

    fn amend(&mut self, recheck: Option<Recheck>, other: Option<Audit>) {
        if let Some(session) = &mut self.session {
            session.recheck = recheck.map(Into::into).or(session.recheck.take());
            session.other = other.map(Into::into).or(session.other.take());
            self.outdated = true;
        }
    }

    pub(super) fn cancel(&mut self) {
        self.round += 1;
        (self.state.progress, self.arriving_texts) = (None, Texts::new());
        self.ask(&Job::Cancel, &JsValue::UNDEFINED);
    }

    /// Starts a job whose progress is shown.
    pub(super) fn work(&mut self, job: &Job, input: &JsValue) {
        (self.state.progress, self.state.was_interrupted) = (Some(0), false);
        self.ask(job, input);
    }

    pub(super) fn ask(&self, job: &Job, input: &JsValue) {
        let (inbox, round) = (self.inbox.clone(), self.round);
        let reply = Closure::<dyn Fn(String)>::new(move |json| inbox.post(round, json));
        self.scanner.run(
            &serde_json::to_string(job).expect("a job is plain data"),
            input,
            &reply.into_js_value(),
        );
    }
}

fn without_texts(audit: &Audit) -> Box<Audit> {
    Box::new(Audit { texts: Texts::new(), ..audit.clone() })
}
