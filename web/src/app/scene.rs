//! What is on screen, worked out once for each audit and query.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

use inforce_core::agents::{self, Adapter};
use inforce_core::audit::HostNote;
use inforce_core::chain::{Chain, ProbeNotes, Query};
use inforce_core::findings::Finding;
use inforce_core::order::Order;
use inforce_core::views::overview::Cell;
use inforce_core::views::recheck::Recheck;
use inforce_core::views::verdict::{self, Verdict};
use inforce_core::{Audit, ProjectPath};
use yew::Callback;

use super::Action;

/// Equal only to its own clones, so that props are compared without reading them.
pub struct Shared<T>(Rc<T>);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, PartialEq)]
pub struct Dispatch(pub Callback<Action>);

impl Dispatch {
    pub fn send(&self, action: Action) {
        self.0.emit(action);
    }

    pub fn on<Event: 'static>(&self, action: Action) -> Callback<Event> {
        self.0.reform(move |_| action.clone())
    }
}

/// An open audit.
#[derive(Clone)]
pub struct Session {
    pub audit: Shared<Audit>,
    /// The same project without any what-if.
    pub plain: Shared<Audit>,
    pub agents: Vec<&'static Adapter>,
    pub has_library: bool,
    pub recheck: Option<Shared<Recheck>>,
    /// The other side of a comparison.
    pub other: Option<Shared<Audit>>,
    /// What agents load at launch in the latest start folder. Changing agent or file keeps it.
    launches: Rc<RefCell<Vec<(Query, Cell)>>>,
    probes: Rc<RefCell<ProbeNotes>>,
}

impl Session {
    pub fn new(audit: Audit, plain: Option<Audit>, agents: Vec<&'static Adapter>) -> Self {
        let has_library = !inforce_core::views::library::library(&audit).is_empty();
        let audit = Shared::from(audit);
        let plain = plain.map_or_else(|| audit.clone(), Shared::from);
        Self {
            audit,
            plain,
            agents,
            has_library,
            recheck: None,
            other: None,
            launches: Rc::default(),
            probes: Rc::default(),
        }
    }

    fn launch(&self, adapter: &'static Adapter, at: &Query) -> Cell {
        let query = Query { assume: at.assume.clone(), ..Query::new(adapter.id, &at.cwd) };
        let mut launches = self.launches.borrow_mut();
        launches.retain(|(known, _)| known.cwd == query.cwd && known.assume == query.assume);
        if let Some((_, cell)) = launches.iter().find(|(known, _)| *known == query) {
            return cell.clone();
        }
        let cell = Cell::of(&self.audit.lean_chain(adapter, &query));
        launches.push((query, cell.clone()));
        cell
    }

    pub fn is_provisional(&self) -> bool {
        self.audit.provenance.notes.contains(&HostNote::Provisional)
    }

    pub fn is_stale(&self) -> bool {
        self.recheck.as_ref().is_some_and(|recheck| !recheck.is_current())
    }
}

pub struct Scene {
    session: Session,
    pub adapter: &'static Adapter,
    pub query: Query,
    pub chain: Chain,
    pub verdict: Verdict,
    /// The agents to choose from at a glance, with what each loads here.
    pub costs: Vec<(&'static Adapter, Cell)>,
    pub unsaved: Vec<ProjectPath>,
    pub dispatch: Dispatch,
    /// Positions in the audit's findings, for this agent.
    findings: HashMap<ProjectPath, Vec<usize>>,
}

impl Deref for Scene {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl Scene {
    /// A query that names no known agent gets the first one shown.
    pub fn new(session: Session, query: &Query, unsaved: Vec<ProjectPath>, dispatch: Dispatch) -> Self {
        let audit = &session.audit;
        let adapter =
            agents::get(&query.agent).ok().or(session.agents.first().copied()).unwrap_or(agents::ALL[0]);
        let query = Query { agent: adapter.id.into(), ..query.clone() };
        let chain =
            audit.chain_with(&query, &mut session.probes.borrow_mut()).expect("the agent is in the registry");
        let verdict = verdict::verdict(audit, &chain, session.recheck.as_deref());
        let listed =
            session.agents.iter().copied().chain((!session.agents.contains(&adapter)).then_some(adapter));
        let cost = |other: &'static Adapter| match other == adapter {
            true => (other, Cell::of(&chain)),
            false => (other, session.launch(other, &query)),
        };
        let costs = listed.map(cost).collect();
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        for (position, finding) in audit.findings.iter().enumerate() {
            for location in finding.faults().filter(|_| finding.happens_to(adapter.id)) {
                findings.entry(location.path.clone()).or_default().push(position);
            }
        }
        Self { session, adapter, query, chain, verdict, costs, unsaved, dispatch, findings }
    }

    /// This agent's findings about a name or the file behind it, worst first.
    pub fn findings_at(&self, path: &ProjectPath, real: Option<&ProjectPath>) -> Vec<&Finding> {
        let names = std::iter::once(path).chain(real);
        let mut positions: Vec<_> = names.filter_map(|name| self.findings.get(name)).flatten().collect();
        positions.order();
        positions.dedup();
        positions.into_iter().map(|position| &self.audit.findings[*position]).collect()
    }

    /// Why this name is stale, if it is.
    pub fn staleness(&self, path: &ProjectPath) -> Option<String> {
        let id = self.adapter.id;
        let revised = match &self.recheck {
            Some(recheck) => recheck.revised_agents.iter().any(|agent| agent == id),
            None => self.audit.adapters.get(id).is_some_and(|stamp| stamp.revision != self.adapter.revision),
        };
        let cause = self.recheck.as_ref().and_then(|recheck| recheck.cause(&self.audit, path));
        cause.map(|cause| cause.to_string()).or_else(|| revised.then(|| "adapter revised".into()))
    }
}
