//! Why there is no plan, in words.

use telos_explain::{Cause, Diagnosis, Inquiry, Task};
use telos_model::{Expr, Failure, Step};
use telos_planner::Limits;

use super::describe::{failure_text, present_values, show_pattern};
use super::{Blocker, BlockerKind, Closest, Decision, Fix, NoPlan, OutlineStep, Question, Solver, Status};

impl Solver {
    /// Blockers, conflicts and the closest plan. Empty unless the goal is proved to have no plan.
    pub fn why_no_plan(&mut self, Decision { task, answer, .. }: &Decision, limits: &Limits) -> NoPlan {
        if answer.status != Status::Unsolvable {
            let unproven = answer.limit.iter().map(|limit| format!("Not proved whether there is a plan: {limit}."));
            return NoPlan { unproven: unproven.collect(), ..NoPlan::default() };
        }
        let mut inquiry = Inquiry::new(&mut self.explainer, limits);
        let Diagnosis { conflicts, blockers } = inquiry.diagnose(task);
        let model = &*task.library;
        let show = |set: &[usize]| set.iter().map(|part| model.show_expr(&conflicts.parts[*part].expr, &[])).collect();
        let unknown =
            blockers.iter().filter_map(|it| if let Cause::Unknown(atom) = &it.cause { Some(atom) } else { None });
        let mut asks: Vec<Question> = unknown.map(|atom| Question::new(model, atom)).collect();
        asks.sort_by(|a, b| a.fact.cmp(&b.fact));
        asks.dedup();
        NoPlan {
            blockers: Blocker::list(task, &blockers),
            conflicts: conflicts.sets.iter().filter(|set| !set.is_empty()).map(|set| show(set)).collect(),
            closest: conflicts.closest.as_ref().map(|(solution, unmet)| Closest {
                steps: OutlineStep::list(model, &solution.plan),
                cost: solution.trace.cost.to_f64(),
                unmet: show(unmet),
            }),
            asks,
            fixes: Vec::new(),
            unproven: inquiry.unproven(),
        }
    }

    pub fn add_fixes(&mut self, Decision { task, answer, .. }: &Decision, limits: &Limits, no_plan: &mut NoPlan) {
        if answer.status != Status::Unsolvable {
            return;
        }
        let mut inquiry = Inquiry::new(&mut self.explainer, limits);
        let fixes = inquiry.fixes(task).into_iter().map(|fix| Fix {
            set: fix.set.iter().map(|(atom, value)| task.library.show_assignment(atom, value)).collect(),
            cost: fix.cost.to_f64(),
            asserts_goal: fix.asserts_goal,
        });
        no_plan.fixes = fixes.collect();
        no_plan.unproven.extend(inquiry.unproven());
    }
}

impl Blocker {
    pub(super) fn list(task: &Task, blockers: &[telos_explain::Blocker]) -> Vec<Blocker> {
        let view = |blocker: &telos_explain::Blocker| {
            let (kind, label, detail) = describe(task, &blocker.cause);
            let causes = blocker.beneath.iter().map(|index| *index as u32).collect();
            Blocker { kind, label, detail, causes, origin: blocker.origin.0 }
        };
        blockers.iter().map(view).collect()
    }
}

fn describe(task: &Task, cause: &Cause) -> (BlockerKind, String, String) {
    let model = &*task.model;
    let condition = |kind: BlockerKind, expr: &Expr, detail: &str| {
        // For a plain fact, the value goes without saying.
        let plain =
            matches!(expr, Expr::Fact(..)) || matches!(expr, Expr::Not(inner) if matches!(**inner, Expr::Fact(..)));
        let values = if plain { String::new() } else { present_values(model, &task.start.world, expr) };
        let detail = if values.is_empty() { detail.to_owned() } else { format!("{values}, and {detail}") };
        (kind, model.show_expr(expr, &[]), detail)
    };
    let fixed = |kind: BlockerKind, label: String, detail: &str| (kind, label, detail.to_owned());
    match cause {
        Cause::Goal => fixed(BlockerKind::Goal, task.goal.name.clone(), "has no plan"),
        Cause::Condition(expr) => fixed(BlockerKind::Condition, model.show_expr(expr, &[]), "can't be reached"),
        Cause::Step(step) => fixed(BlockerKind::Step, model.show_step(step), "can't be taken"),
        Cause::NothingSets(expr) => condition(BlockerKind::NothingSets, expr, "no action brings it about"),
        Cause::OutOfRange(expr) => condition(BlockerKind::Ineffective, expr, "no sequence of steps gets it there"),
        Cause::Unknown(atom) => {
            fixed(BlockerKind::Unknown, model.show_atom(atom), "it is unknown, and no action finds it out")
        }
        Cause::Cycle(expr) => {
            fixed(BlockerKind::Cycle, model.show_expr(expr, &[]), "a cycle: it is needed on the way to itself")
        }
        Cause::Conflict(parts) => {
            fixed(BlockerKind::Conflict, model.show_expr(&Expr::And(parts.clone()), &[]), "these exclude each other")
        }
        Cause::Ban(step) => fixed(BlockerKind::Ban, show_pattern(model, step), "it is banned"),
        Cause::Force(step) => fixed(BlockerKind::Force, show_pattern(model, step), "it is forced"),
        Cause::Fails(step, failure) => constraint(task, step.as_ref(), failure),
    }
}

fn constraint(task: &Task, step: Option<&Step>, failure: &Failure) -> (BlockerKind, String, String) {
    let model = &*task.model;
    if let Some(advisory) = task.advisory_behind(step.map(|step| step.action), failure) {
        let advisory = &model.advisories[advisory];
        let source = if advisory.source.is_empty() { String::new() } else { format!(" ({})", advisory.source) };
        return (BlockerKind::Advisory, advisory.name.clone(), format!("refused: {}{source}", advisory.reason));
    }
    let today = task.start.today;
    match (failure, step) {
        (Failure::Deadline { by, .. }, _) => {
            let how = if *by < today { "it has passed" } else { "it can't be met" };
            (BlockerKind::Deadline, format!("deadline {by}"), format!("{how}; today is {today}"))
        }
        (Failure::Budget { dimension, spent, cap }, _) => {
            let label = format!("budget of {cap} {}", model.dimensions[*dimension].name);
            (BlockerKind::Budget, label, format!("spending would reach {spent}"))
        }
        (Failure::Keep(index), _) => {
            let label = model.show_expr(&task.goal.keeps[*index].expr, &[]);
            (BlockerKind::Keep, label, "the goal keeps this, and it would be broken".to_owned())
        }
        (Failure::AlreadyTaken, _) => {
            (BlockerKind::Once, "once".to_owned(), "it would have to be taken again".to_owned())
        }
        (Failure::Trigger(index), Some(step)) => {
            let label = model.show_expr(&model.actions[step.action].trigger[*index].expr, &model.names(&step.args));
            let why = "doesn't hold now; with `triggers = \"now\"` the planner doesn't look ahead";
            (BlockerKind::Trigger, label, format!("is the trigger of {}, and {why}", model.show_step(step)))
        }
        _ => {
            let label = step.map_or_else(|| "waiting".to_owned(), |step| model.show_step(step));
            (BlockerKind::Ineffective, label, failure_text(model, &task.goal, &task.start, step, failure))
        }
    }
}
