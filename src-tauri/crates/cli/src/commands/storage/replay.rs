//! `telos replay`.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};
use telos_control::{Datum, RunId, Seq};
use telos_workbench::history::{
    Comparison, History, Moment, MomentKind, PlanThen, RunSummary, Scene, SceneFact, StepState,
};
use telos_workbench::running;
use telos_workbench::workspace::{clock_time, local_zone};

use super::columns;
use super::events::sentence;
use crate::exit::{Exit, Failure, Outcome};
use crate::options::{Database, SearchOptions, files_and_rest};
use crate::output::Output;

#[derive(Args)]
pub struct Replay {
    /// A library, a PDDL pair or an exported run, and then a run's number (default: the latest)
    #[arg(value_name = "FILES [RUN]", required = true)]
    words: Vec<String>,
    /// List only these kinds of event
    #[arg(long, value_name = "KIND", value_delimiter = ',', group = "view")]
    only: Vec<KindName>,
    /// Show the world and the plan just after this event
    #[arg(long, value_name = "EVENT", group = "view")]
    at: Option<Seq>,
    /// With --at, show the library's text as it was then
    #[arg(long, requires = "at")]
    library: bool,
    /// Simulate on from this event as a new run, and compare the two
    #[arg(long, value_name = "EVENT", group = "view")]
    fork: Option<Seq>,
    /// With --fork, apply this effect first; repeatable
    #[arg(long, value_name = "EFFECT", requires = "fork")]
    set: Vec<String>,
    /// Show this run beside the other
    #[arg(long, value_name = "RUN", group = "view")]
    compare: Option<RunId>,
    /// Find the first point at which today's library would differ; exit with 1 if there is one
    #[arg(long, group = "view")]
    today: bool,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum KindName {
    Steps,
    Edits,
    Plans,
    Approvals,
    Failures,
    Status,
}

impl Replay {
    pub fn run(self, output: &Output) -> Outcome {
        let (files, rest) = files_and_rest(&self.words);
        let workspace = Arc::new(self.database.open(&files)?);
        workspace.catch_up()?;
        let run = match rest {
            [] => running::runs(&workspace)?.last().ok_or_else(|| Failure::usage("there is no run to replay yet"))?.id,
            [run] => run.parse().map_err(|_| Failure::usage(format!("`{run}` is not a run's number")))?,
            _ => return Err(Failure::usage("name one run; --compare takes a second")),
        };
        let history = History::new(&workspace);
        let fork = |at| history.fork(run, at, &self.set, self.search.query());
        if let Some(other) = self.fork.map(fork).transpose()?.or(self.compare) {
            let comparison = history.compare(run, other)?;
            output.print(&comparison, || side_by_side(&comparison))?;
        } else if self.today {
            let found = history.recheck(run, &self.search.query())?;
            output.print(&json!({ "run": run, "same": found.is_none(), "divergence": found }), || match &found {
                Some(found) => {
                    let Moment { event, title, .. } = &found.moment;
                    format!(
                        "Run {run} would differ at event {event} ({title}).\n  then:  {}\n  today: {}",
                        found.then, found.today
                    )
                }
                None => format!("Run {run} would go the same way with today's library."),
            })?;
            return Ok(if found.is_some() { Exit::No } else { Exit::Done });
        } else if self.library {
            let files = history.library_text(&history.scene(run, self.at, "", 0)?.library)?;
            let headed = files.iter().map(|file| format!("==> {} <==\n{}", file.name, file.text));
            let text = if let [only] = &files[..] { only.text.clone() } else { headed.collect::<Vec<_>>().join("\n") };
            output.print(&json!({ "files": files }), || text.replace("\r\n", "\n"))?;
        } else {
            self.show(&history, run, output)?;
        }
        Ok(Exit::Done)
    }

    /// Scripts get the timeline and the scene together. People get the one that they asked for.
    fn show(&self, history: &History, run: RunId, output: &Output) -> Result<(), Failure> {
        let (timeline, scene) = (history.timeline(run, 0)?, history.scene(run, self.at, "", usize::MAX)?);
        let wanted = timeline.events.iter().zip(timeline.kinds).filter(|(event, kind)| {
            **event <= scene.moment.event && (self.only.is_empty() || self.only.contains(&KindName::from(*kind)))
        });
        let moments = history.moments(run, &wanted.map(|(event, _)| *event).collect::<Vec<_>>())?;
        let facts: Map<String, Value> =
            scene.facts.iter().map(|row| (row.fact.to_string(), row.value.plain())).collect();
        let Scene { moment, status, plan, library, .. } = &scene;
        let labels = plan.as_ref().map(|plan| history.step_labels(run, plan.event, 0..usize::MAX)).transpose()?;
        let steps: Vec<(String, StepState)> =
            labels.into_iter().flatten().zip(plan.iter().flat_map(PlanThen::states)).collect();
        let plan = plan.as_ref().map(|PlanThen { event, goal, cost, .. }| {
            let steps: Vec<Value> =
                steps.iter().map(|(label, state)| json!({ "label": label, "state": state })).collect();
            json!({ "event": event, "goal": goal, "cost": cost, "steps": steps })
        });
        let answer = json!({
            "run": run, "event": moment.event, "status": status, "timeline": moments, "plan": plan, "facts": facts, "library": library,
        });
        output.print(&answer, || {
            let zone = local_zone();
            let row =
                |it: &Moment| [it.event.to_string(), clock_time(it.at, &zone), it.actor.name.clone(), sentence(it)];
            if self.at.is_some() {
                describe(&scene, &steps)
            } else {
                format!("Run {run}\n{}", columns(moments.iter().map(row)))
            }
        })
    }
}

impl From<MomentKind> for KindName {
    fn from(kind: MomentKind) -> KindName {
        match kind {
            MomentKind::Step => KindName::Steps,
            MomentKind::Edit => KindName::Edits,
            MomentKind::Plan => KindName::Plans,
            MomentKind::Approval => KindName::Approvals,
            MomentKind::Failure => KindName::Failures,
            MomentKind::Status => KindName::Status,
        }
    }
}

fn describe(scene: &Scene, steps: &[(String, StepState)]) -> String {
    let mut text = format!("After event {}, {}\n", scene.moment.event, sentence(&scene.moment));
    if let Some(plan) = &scene.plan {
        let steps = steps.iter().map(|(label, state)| {
            let state = match state {
                StepState::Ahead => "",
                StepState::Running => "running",
                StepState::Done => "done",
                StepState::Failed => "failed",
            };
            [format!("  {label}"), state.to_owned()]
        });
        text += &format!("\nPlan for {}\n{}\n", plan.goal, columns(steps));
    }
    let row = |SceneFact { fact, value, before }: &SceneFact| {
        [
            format!("  {fact}"),
            value.to_string(),
            before.as_ref().map_or_else(String::new, |before| format!("was {before}")),
        ]
    };
    text + &format!("\nWorld\n{}", columns(scene.facts.iter().map(row)))
}

fn side_by_side(Comparison { left, right, steps, facts }: &Comparison) -> String {
    let both = |name: &str, cell: &dyn Fn(&RunSummary) -> String| [name.to_owned(), cell(left), cell(right)];
    let spent =
        |run: &RunSummary| run.spent.iter().map(|(name, sum)| format!("{name} {sum}")).collect::<Vec<_>>().join(", ");
    let head = [
        both("", &|run| format!("Run {}", run.run)),
        both("status", &|run| format!("{:?}", run.status).to_lowercase()),
        both("spent", &spent),
        both("replans", &|run| run.replans.to_string()),
    ];
    let steps = steps.iter().map(|pair| {
        let [left, right] = [&pair.left, &pair.right].map(|step| step.clone().unwrap_or_else(|| "-".to_owned()));
        [if left == right { "step" } else { "step *" }.to_owned(), left, right]
    });
    let value = |value: &Option<Datum>| value.as_ref().map_or_else(|| "-".to_owned(), Datum::to_string);
    let facts = facts.iter().map(|it| [it.fact.to_string(), value(&it.left), value(&it.right)]);
    columns(head.into_iter().chain(steps).chain(facts))
}
