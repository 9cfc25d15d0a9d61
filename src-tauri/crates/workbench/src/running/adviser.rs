//! Critiques and plans for a run, on the same path as every other plan.

use std::time::Duration;

use telos_control::run::{Advice, Route};
use telos_lang::Library;
use telos_model::State;
use telos_planner::{Limits, Mode, Query};

use crate::planning::{Aim, Decision, NoPlan, Remark, Solver, Status, Verdict};

/// The longest that a run spends on saying why it has no plan.
const EXPLAINING: Duration = Duration::from_secs(2);
const CAUSES_NAMED: usize = 6;

/// A strategy that doesn't plan wants only the choice of goal and its critique.
pub(super) fn advise(
    solver: &mut Solver,
    library: &Library,
    state: &State,
    aim: &Aim,
    query: Query,
    plans: bool,
) -> Advice {
    let query = if plans { query } else { Query { mode: Mode::Fast, ..query } };
    let decision = solver.decide(library, state, aim, &query, &mut |_, _| {});
    let Decision { answer, task, solution } = &decision;
    let route = match (answer.status, solution) {
        (Status::Refused, _) => {
            let refusals = answer.critique.iter().filter(|remark| remark.verdict == Verdict::Refuse);
            Route::Refused(refusals.map(sentence).collect::<Vec<_>>().join(" "))
        }
        _ if !plans => Route::None(String::new()),
        (status, Some(found)) => {
            Route::Found { plan: found.plan.clone(), cost: found.trace.cost, optimal: status == Status::Optimal }
        }
        (Status::Limit, None) => Route::Limit(answer.limit.clone().unwrap_or_default()),
        (_, None) => {
            let limits = Limits { time: query.limits.time.min(EXPLAINING), ..query.limits };
            Route::None(causes(&answer.goal, &solver.why_no_plan(&decision, &limits)))
        }
    };
    let critique = answer.critique.iter().map(sentence).collect();
    Advice { model: task.model.clone(), goal: task.goal.clone(), critique, route }
}

fn sentence(remark: &Remark) -> String {
    let verdict = match remark.verdict {
        Verdict::Avoid => "rules out",
        Verdict::Warn => "warns of",
        Verdict::Refuse => "refuses",
    };
    let subject = if remark.subject.is_empty() { "the goal" } else { &remark.subject };
    let mut text = format!("{} {verdict} {subject}: {}", remark.name, remark.reason);
    if !remark.source.is_empty() {
        text += &format!(" ({})", remark.source);
    }
    text.extend(remark.instead.iter().map(|better| format!(" A better goal: {}.", better.goal)));
    text.extend(remark.overridden.iter().map(|reason| format!(" Overridden: {reason}")));
    text
}

fn causes(goal: &str, no_plan: &NoPlan) -> String {
    let roots = no_plan.blockers.iter().skip(1).rev().filter(|blocker| blocker.causes.is_empty());
    let mut causes: Vec<String> =
        roots.map(|root| format!("{} ({})", root.label, root.detail.trim_end_matches('.'))).collect();
    if causes.len() > CAUSES_NAMED {
        let more = causes.split_off(CAUSES_NAMED).len();
        causes.push(format!("and {more} more"));
    }
    let verdict = format!("no plan reaches {goal}");
    if causes.is_empty() { verdict } else { format!("{verdict}, because of {}", causes.join("; ")) }
}
