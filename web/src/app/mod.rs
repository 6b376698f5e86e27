//! The viewer's state, and every way in which it changes.

mod export;
mod history;
mod inbox;
mod place;
mod project;
mod scene;
mod watch;

use gloo::timers::callback::Timeout;
use inforce_core::ProjectPath;
use inforce_core::audit::Texts;
use inforce_core::chain::Query;
use inforce_core::config::Assumptions;
use inforce_core::discovery::Options;
use inforce_core::stored::gigaloom::Manifest;
use wasm_bindgen::prelude::*;
use yew::html::Scope;
use yew::prelude::*;

pub use export::SharedLink;
use history::History;
use inbox::Inbox;
pub use place::{Place, View};
pub use project::Input;
pub use scene::{Dispatch, Scene, Session, Shared};

use crate::scanner::{Job, Reply, Scanner};
use crate::search::Found;
use crate::viewer::{AnyScanner, MountOptions, notify};

/// What a user can ask for.
#[derive(Clone)]
pub enum Action {
    Show(View),
    Agent(String),
    Beside(String),
    StartIn(ProjectPath),
    WorkOn(Option<ProjectPath>),
    Subagent(Option<ProjectPath>),
    /// Shows a source in the detail pane, at a line.
    Select(ProjectPath, Option<u32>),
    Deselect,
    /// Opens a chain, perhaps with a source selected.
    Jump {
        agent: Option<String>,
        cwd: ProjectPath,
        source: Option<(ProjectPath, u32)>,
    },
    Assume(Assumptions),
    Checkout(Checkout),
    Search(String),
    CheckAgain,
    Cancel,
    Download,
    CopyLink,
    ShareLocal(bool),
    Dismiss,
    Pick(&'static str),
    Paste(String),
    Example(usize),
    OpenInEditor(ProjectPath, u32),
}

pub enum Msg {
    Act(Action),
    Open(Input),
    Replied(u32, Reply),
    /// Takes effect now, and shows at the next [`Msg::Draw`].
    Undrawn(Box<Msg>),
    Draw,
    /// Back or Forward, with the entry's project and place.
    Returned(Option<(f64, Place)>),
    ActiveFile(Option<ProjectPath>),
    Theme(Option<String>),
    FilesChanged(Vec<ProjectPath>),
    FilesSettled,
    Unsaved(Vec<ProjectPath>),
    Copied(bool),
    Error(String),
}

/// The what-ifs that need the files.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Checkout {
    pub clean: bool,
    pub windows: bool,
}

/// Everything that is drawn.
#[derive(Default)]
pub struct State {
    pub scene: Option<Shared<Scene>>,
    pub foreign: Option<Shared<Manifest>>,
    pub place: Place,
    pub checkout: Checkout,
    /// While the scanner works, the paths that it has seen.
    pub progress: Option<usize>,
    /// The last job was cancelled, or failed.
    pub was_interrupted: bool,
    pub error: Option<String>,
    pub found: Found,
    pub share_local: bool,
    pub link: Option<SharedLink>,
    pub theme: Option<String>,
    pub embedded: bool,
    pub can_pick: bool,
    pub can_open_editor: bool,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub options: MountOptions,
    pub root: web_sys::Element,
}

pub struct App {
    state: State,
    session: Option<Session>,
    /// Whether the scene no longer follows from the session.
    outdated: bool,
    scope: Scope<Self>,
    dispatch: Dispatch,
    options: MountOptions,
    history: Option<History>,
    scanner: AnyScanner,
    inbox: Inbox,
    /// Goes up with each cancellation, so that late replies are recognised.
    round: u32,
    /// Whether the scanner holds the project that is shown.
    has_project: bool,
    /// What the audit on screen was made with.
    shown_options: Options,
    arriving_texts: Texts,
    active_file: Option<ProjectPath>,
    unsaved: Vec<ProjectPath>,
    watch: Option<watch::Watch>,
    /// Waits for a burst of changes to end.
    settling: Option<Timeout>,
    /// Changes that the scan now running may have missed.
    changed_meanwhile: Option<Vec<ProjectPath>>,
}

impl Component for App {
    type Message = Msg;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (options, scope) = (context.props().options.clone(), context.link().clone());
        let embedded = options.embedded().unwrap_or(false);
        let (can_pick, can_open_editor) = (options.on_pick().is_some(), options.on_open().is_some());
        Self {
            state: State { embedded, can_pick, can_open_editor, ..State::default() },
            session: None,
            outdated: false,
            dispatch: Dispatch(scope.callback(Msg::Act)),
            history: (!embedded).then(|| History::attach(&scope)),
            scanner: options.scanner().unwrap_or_else(|| JsValue::from(Scanner::new()).unchecked_into()),
            inbox: Inbox::new(scope.clone()),
            scope,
            options,
            round: 0,
            has_project: false,
            shown_options: Options::default(),
            arriving_texts: Texts::new(),
            active_file: None,
            unsaved: Vec::new(),
            watch: None,
            settling: None,
            changed_meanwhile: None,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Msg) -> bool {
        match message {
            Msg::Act(action) => self.act(action),
            Msg::Open(input) => self.open(input),
            Msg::Replied(_, Reply::Panicked(message)) => {
                crate::panic::show(&context.props().root, &message);
                return false;
            }
            Msg::Replied(round, _) if round != self.round => return false,
            Msg::Replied(_, reply) => self.hear(reply),
            Msg::Undrawn(message) => {
                Component::update(self, context, *message);
                return false;
            }
            Msg::Draw => {}
            Msg::Returned(entry) => {
                let is_current =
                    |project| self.history.as_ref().is_some_and(|history| history.is_current(project));
                match entry.filter(|(project, _)| is_current(*project)) {
                    Some((_, place)) => self.arrive(place),
                    None => self.state.place.view = View::Home,
                }
            }
            Msg::ActiveFile(file) => {
                self.active_file.clone_from(&file);
                self.state.place.query.file = file;
            }
            Msg::Theme(theme) => self.state.theme = theme,
            Msg::FilesChanged(paths) => self.notice(paths),
            Msg::FilesSettled => self.look_again(),
            Msg::Unsaved(paths) => (self.unsaved, self.outdated) = (paths, true),
            Msg::Copied(copied) => self.state.link.iter_mut().for_each(|link| link.copied = copied),
            Msg::Error(message) => self.state.error = Some(message),
        }
        self.stage();
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        crate::ui::page(&self.state, &self.dispatch)
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.cancel();
        self.inbox.close();
    }
}

impl App {
    fn act(&mut self, action: Action) {
        let mut place = self.state.place.clone();
        match action {
            Action::Show(view) => place.view = view,
            Action::Agent(id) => (place.query.agent, place.query.subagent) = (id, None),
            Action::Beside(id) => place.beside = Some(id),
            Action::StartIn(folder) => (place.query.cwd, place.query.subagent) = (folder, None),
            Action::WorkOn(file) => place.query.file = file,
            Action::Subagent(path) => (place.query.subagent, place.source) = (path, None),
            Action::Select(path, line) => {
                (place.view, place.source, place.line) = (View::Chain, Some(path), line)
            }
            Action::Deselect => (place.source, place.line) = (None, None),
            Action::Jump { agent, cwd, source } => {
                let agent = agent.unwrap_or(place.query.agent);
                place.query = Query { agent, cwd, subagent: None, ..place.query };
                (place.view, (place.source, place.line)) = (View::Chain, source.unzip());
            }
            Action::Assume(assume) => place.query.assume = assume,
            other => return self.command(other),
        }
        if place != self.state.place {
            self.history.iter().for_each(|history| history.push(&place));
            self.arrive(place);
        }
    }

    /// The actions that do something other than move.
    fn command(&mut self, action: Action) {
        match action {
            Action::Checkout(checkout) => {
                self.state.checkout = checkout;
                self.audit_again();
            }
            Action::Search(typed) if self.has_project && self.state.progress.is_none() => {
                self.ask(&Job::Search(typed), &JsValue::UNDEFINED);
            }
            Action::CheckAgain => self.scan_again(),
            Action::Cancel => self.stop(),
            Action::Download => self.download(),
            Action::CopyLink => self.copy_link(),
            Action::ShareLocal(local) => (self.state.share_local, self.state.link) = (local, None),
            Action::Dismiss => (self.state.error, self.state.link) = (None, None),
            Action::Pick(what) => self.options.on_pick().iter().for_each(|pick| notify(pick, &[what.into()])),
            Action::Paste(text) => self.open(Input::Text(text)),
            Action::Example(position) => self.open_example(&crate::examples::EXAMPLES[position]),
            Action::OpenInEditor(path, line) => {
                self.options
                    .on_open()
                    .iter()
                    .for_each(|open| notify(open, &[path.as_str().into(), line.into()]));
            }
            _ => {}
        }
    }

    fn arrive(&mut self, place: Place) {
        let before = std::mem::replace(&mut self.state.place, place);
        self.state.link = None;
        if before.query.assume != self.state.place.query.assume {
            self.audit_again();
        }
    }

    /// Brings the scene up to date, and tells the embedder.
    fn stage(&mut self) {
        let query = &mut self.state.place.query;
        if std::mem::take(&mut self.outdated)
            || self.state.scene.as_ref().is_some_and(|scene| scene.query != *query)
        {
            let stage =
                |session| Scene::new(session, query, self.unsaved.clone(), self.dispatch.clone()).into();
            self.state.scene = self.session.clone().map(stage);
            if let Some(scene) = &self.state.scene {
                query.clone_from(&scene.query);
                self.options.announce(scene);
            }
        }
    }
}
