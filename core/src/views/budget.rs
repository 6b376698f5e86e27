//! What a pipeline of agents and subagents costs. It counts instructions only.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::agents::{self, Adapter, UnknownAgent};
use crate::chain::{Chain, Entry, Query, Tally, Totals, When};
use crate::config::Budgets;
use crate::inventory::{Kind, implied_name};
use crate::text::header;
use crate::{Audit, ProjectPath};

/// One step of a pipeline: an agent folder or a subagent, with the skills that it is sure to use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub query: Query,
    pub skills: Vec<String>,
}

/// In tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Cost {
    /// Instructions and rules, which are always paid for.
    pub rules: u64,
    /// Skill and subagent listings, likewise.
    pub listings: u64,
    /// The bodies of the stage's named skills.
    pub skills_used: u64,
    /// The three together.
    pub least: u64,
    /// With every scoped rule and everything on request.
    pub most: u64,
}

/// From the least to the most, in percent.
pub type Share = (f64, f64);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Budget {
    pub stages: Vec<StageCost>,
    pub total: Cost,
    /// Of one run of the whole pipeline.
    pub share_of_daily_limit: Option<Share>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StageCost {
    pub stage: Stage,
    pub cost: Cost,
    /// Each stage has a window of its own.
    pub share_of_window: Option<Share>,
    /// Texts that inforce cannot see, and so does not count.
    pub uncounted: usize,
    /// The tokens that approving external includes would add.
    pub with_approval: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum BudgetError {
    #[error(transparent)]
    Agent(#[from] UnknownAgent),
    #[error("`{name}` is neither a subagent nor an agent folder; there are: {known}")]
    NoStage { name: String, known: String },
    #[error("`{stage}` has no skill `{skill}`")]
    NoSkill { stage: String, skill: String },
}

/// Every context that this agent can have: its start folders, and its subagents.
pub fn contexts(audit: &Audit, adapter: &'static Adapter) -> Vec<Stage> {
    let (mut stages, mut seen) = (Vec::new(), FxHashSet::default());
    for stop in audit.survey(adapter) {
        let query = Query::new(adapter.id, &stop.scope);
        let entries = &stop.started_here.entries;
        let mut paths = entries
            .iter()
            .map(|entry| &entry.path)
            .chain(stop.started_here.skipped.iter().map(|file| &file.path));
        if stop.scope.is_root() || paths.any(|path| path.is_within(&stop.scope)) {
            stages.push(Stage { name: stop.scope.to_string(), query: query.clone(), skills: Vec::new() });
        }
        for entry in
            entries.iter().filter(|entry| entry.kind == Kind::Subagent && seen.insert(entry.path.clone()))
        {
            let query = Query { subagent: Some(entry.path.clone()), ..query.clone() };
            stages.push(Stage {
                name: declared_name(audit, entry).unwrap_or_else(|| subagent_name(&entry.path).into()),
                query,
                skills: Vec::new(),
            });
        }
    }
    stages
}

/// Only the files have it.
fn declared_name(audit: &Audit, entry: &Entry) -> Option<String> {
    let front = header::split(audit.texts.get(entry.real_path.as_ref()?)?).0?;
    Some(header::fields(front).1.get("name")?.as_str()?.into())
}

fn subagent_name(path: &ProjectPath) -> &str {
    let in_own_folder = path.stem().eq_ignore_ascii_case("agent");
    path.parts().rev().nth(1).filter(|_| in_own_folder).unwrap_or(implied_name(path))
}

/// Reads `NAME` or `NAME+SKILL+SKILL`, where the name is a subagent, a folder or a folder's last part.
pub fn stage(contexts: &[Stage], written: &str) -> Result<Stage, BudgetError> {
    let mut parts = written.split('+').map(str::trim);
    let name = parts.next().unwrap_or_default().trim_end_matches('/');
    let by_name =
        contexts.iter().find(|stage| stage.name == name || stage.query.subagent.as_deref() == Some(name));
    let found = by_name.or_else(|| {
        contexts
            .iter()
            .find(|stage| stage.query.subagent.as_ref().map_or(stage.query.cwd.name(), subagent_name) == name)
    });
    let known = || contexts.iter().take(40).map(|stage| stage.name.as_str()).collect::<Vec<_>>().join(", ");
    let found = found.ok_or_else(|| BudgetError::NoStage { name: name.into(), known: known() })?;
    Ok(Stage { skills: parts.map(String::from).collect(), ..found.clone() })
}

/// The file of the subagent that a session in `query`'s start folder knows by this name or path.
pub fn subagent(audit: &Audit, query: &Query, name: &str) -> Result<Option<ProjectPath>, BudgetError> {
    let mut subagents = contexts(audit, agents::get(&query.agent)?);
    subagents.retain(|stage| stage.query.subagent.is_some() && query.cwd.is_within(&stage.query.cwd));
    Ok(stage(&subagents, name)?.query.subagent)
}

/// The skills that a stage can name.
pub fn skills(chain: &Chain) -> impl Iterator<Item = (&str, u64)> {
    let bodies = chain.at(When::Request).filter(|entry| matches!(entry.kind, Kind::Skill | Kind::Command));
    bodies.map(|entry| (implied_name(&entry.path), entry.tokens.into()))
}

pub fn budget(audit: &Audit, stages: &[Stage], limits: &Budgets) -> Result<Budget, BudgetError> {
    let share = |cost: Cost, of: Option<u64>| {
        let percent = |tokens: u64| Some(tokens as f64 * 100.0 / of.filter(|of| *of > 0)? as f64);
        percent(cost.least).zip(percent(cost.most))
    };
    let (mut costs, mut total) = (Vec::new(), Cost::default());
    let mut tallies = FxHashMap::default();
    for stage in stages {
        let adapter = agents::get(&stage.query.agent)?;
        let (chain, totals) =
            if stage.skills.is_empty() && stage.query == Query::new(adapter.id, &stage.query.cwd) {
                tallies.entry(adapter.id).or_insert_with(|| Tally::new(audit, adapter)).at(&stage.query.cwd)
            } else {
                let chain = audit.lean_chain(adapter, &stage.query);
                let totals = Totals::of(audit, &chain);
                (chain, totals)
            };
        let cost = cost(&chain, totals, stage)?;
        total = Cost {
            rules: total.rules + cost.rules,
            listings: total.listings + cost.listings,
            skills_used: total.skills_used + cost.skills_used,
            least: total.least + cost.least,
            most: total.most + cost.most,
        };
        let uncounted = chain
            .unknowns
            .iter()
            .filter(|unknown| !matches!(unknown, crate::chain::Unknown::NotEstablished { .. }))
            .count();
        let with_approval =
            super::diff::gained_by_approval(audit, &stage.query, &chain).map_or(0, |(_, tokens)| tokens);
        costs.push(StageCost {
            stage: stage.clone(),
            cost,
            share_of_window: share(cost, limits.context_window),
            uncounted,
            with_approval,
        });
    }
    Ok(Budget { stages: costs, total, share_of_daily_limit: share(total, limits.daily_limit) })
}

fn cost(chain: &Chain, totals: Totals, stage: &Stage) -> Result<Cost, BudgetError> {
    let mut named = FxHashSet::default();
    let used = stage.skills.iter().filter(|skill| named.insert(*skill)).map(|skill| {
        let tokens = skills(chain).find(|(name, _)| name == skill).map(|(_, tokens)| tokens);
        tokens.ok_or_else(|| BudgetError::NoSkill { stage: stage.name.clone(), skill: skill.clone() })
    });
    let (always, skills_used) = (totals.launch(), used.sum::<Result<u64, _>>()?);
    Ok(Cost {
        rules: totals.bodies,
        listings: totals.listings,
        skills_used,
        least: always + skills_used,
        most: always + totals.optional,
    })
}
