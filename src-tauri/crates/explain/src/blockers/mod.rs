//! The chain from a goal without a plan down to its root causes.

mod constraints;
mod steps;

use foldhash::HashMap;
use telos_model::{Atom, Clause, Expr, Failure, Origin, Step, StepPattern};
use telos_planner::Reach;

use crate::footprint::{Footprint, atom_expr, conjuncts, disjuncts, unfold};
use crate::inquiry::minimal;
use crate::writers::Writers;
use crate::{Conflicts, Inquiry, Task};

/// Past this many blockers, each condition is followed along one route only.
const CROWDED: usize = 150;
/// The most routes that are shown for one condition.
const ROUTES: usize = 6;
const MAX_DEPTH: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Goal,
    Condition(Expr),
    Step(Step),
    NothingSets(Expr),
    /// Steps write what it reads, but none gets it there.
    OutOfRange(Expr),
    Unknown(Atom),
    /// The condition is needed on the way to itself.
    Cycle(Expr),
    Conflict(Vec<Expr>),
    /// A deadline, a budget, a kept condition, an advisory, `once` or a trigger stops the step, or the final wait.
    Fails(Option<Step>, Failure),
    Ban(StepPattern),
    Force(StepPattern),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blocker {
    pub cause: Cause,
    /// Indexes of the blockers beneath it, each greater than its own.
    pub beneath: Vec<usize>,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnosis {
    pub conflicts: Conflicts,
    /// The first is the goal. Root causes come in reverse: the last is that of the first condition, by its nearest route.
    pub blockers: Vec<Blocker>,
}

impl Inquiry<'_> {
    /// For a task that is proved to have no plan.
    pub fn diagnose(&mut self, task: &Task) -> Diagnosis {
        self.about("these are all the causes");
        let mut reach = self.reach(task);
        let writers = Writers::new(&task.model);
        let conflicts = self.conflicts(task, reach.as_mut());
        self.about("these are all the causes");
        let (nodes, conditions) = Default::default();
        let mut descent =
            Descent { inquiry: self, task: task.clone(), writers: &writers, reach, nodes, conditions, depth: 0 };
        let mut beneath: Vec<usize> = Vec::new();
        for set in &conflicts.sets {
            let set: Vec<Clause> = set.iter().map(|index| conflicts.parts[*index].clone()).collect();
            beneath.extend(if set.is_empty() { descent.forced() } else { vec![descent.unmet(&set)] });
        }
        let root = descent.add(Cause::Goal, beneath, task.goal.origin);
        Diagnosis { conflicts, blockers: from_the_top(descent.nodes, root) }
    }
}

/// Nodes are made after those beneath them. This reverses them, and drops any that the root doesn't lead to.
fn from_the_top(mut nodes: Vec<Blocker>, root: usize) -> Vec<Blocker> {
    let mut places: Vec<Option<usize>> = vec![None; nodes.len()];
    let mut order: Vec<usize> = Vec::new();
    places[root] = Some(0);
    for index in (0..=root).rev() {
        if places[index].is_some() {
            places[index] = Some(order.len());
            order.push(index);
            nodes[index].beneath.iter().for_each(|child| places[*child] = Some(0));
        }
    }
    nodes.iter_mut().for_each(|node| node.beneath = node.beneath.iter().filter_map(|child| places[*child]).collect());
    order.into_iter().map(|index| nodes[index].clone()).collect()
}

struct Descent<'a, 'p> {
    inquiry: &'a mut Inquiry<'p>,
    task: Task,
    writers: &'a Writers<'a>,
    reach: Option<Reach>,
    nodes: Vec<Blocker>,
    /// `None` while the condition is being explained.
    conditions: HashMap<Expr, Option<usize>>,
    depth: usize,
}

impl Descent<'_, '_> {
    fn add(&mut self, cause: Cause, all: Vec<usize>, origin: Origin) -> usize {
        let mut beneath: Vec<usize> = Vec::new();
        for child in all {
            if beneath.iter().all(|other| self.nodes[*other].cause != self.nodes[child].cause) {
                beneath.push(child);
            }
        }
        let node = Blocker { cause, beneath, origin };
        self.nodes.iter().position(|other| *other == node).unwrap_or_else(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    fn may_hold(&mut self, condition: &Expr) -> bool {
        self.reach.as_mut().is_none_or(|reach| reach.may_hold(condition, &[]))
    }

    fn routes(&self) -> usize {
        if self.nodes.len() + self.depth < CROWDED { ROUTES } else { 1 }
    }

    /// A minimal set of conditions that no plan meets.
    fn unmet(&mut self, set: &[Clause]) -> usize {
        if let [only] = set {
            return self.condition(only);
        }
        let conditions: Vec<Expr> = set.iter().map(|clause| clause.expr.clone()).collect();
        let beneath = self.constraints(&conditions);
        self.add(Cause::Conflict(conditions), beneath, set[0].origin)
    }

    /// Why no plan meets all of these; empty if one does.
    fn all_of(&mut self, parts: &[Clause]) -> Vec<usize> {
        let shut: Vec<&Clause> = parts.iter().filter(|part| !self.may_hold(&part.expr)).collect();
        if !shut.is_empty() {
            return shut.into_iter().take(self.routes()).map(|part| self.condition(part)).collect();
        }
        let mut impossible = |some: &[Clause]| {
            !some.is_empty() && self.inquiry.is_impossible(&self.task.wanting(some.iter().map(|it| it.expr.clone())))
        };
        if !impossible(parts) {
            return Vec::new();
        }
        let set = minimal(parts, &mut impossible);
        vec![self.unmet(&set)]
    }

    /// One condition that no plan meets.
    fn condition(&mut self, Clause { expr, origin }: &Clause) -> usize {
        match self.conditions.get(expr) {
            Some(Some(node)) => return *node,
            Some(None) => return self.add(Cause::Cycle(expr.clone()), Vec::new(), *origin),
            None if self.depth > MAX_DEPTH => {
                self.inquiry.give_up("the chain is too long to show");
                return self.add(Cause::Condition(expr.clone()), Vec::new(), *origin);
            }
            None => {}
        }
        self.conditions.insert(expr.clone(), None);
        self.depth += 1;
        let (cause, beneath) = self.compound(expr, *origin).unwrap_or_else(|| self.simple(expr));
        self.depth -= 1;
        let node = self.add(cause, beneath, *origin);
        self.conditions.insert(expr.clone(), Some(node));
        node
    }

    /// A rule, or a choice of conditions.
    fn compound(&mut self, expr: &Expr, origin: Origin) -> Option<(Cause, Vec<usize>)> {
        let model = self.task.model.clone();
        let (body, origin) = match unfold(&model, expr) {
            Some((rule, body)) => (body, model.rules[rule].body.origin),
            None => (expr.clone(), origin),
        };
        let clauses =
            |option: &Expr| conjuncts(&model, option).into_iter().map(|expr| Clause { expr, origin }).collect();
        let mut options: Vec<Vec<Clause>> = disjuncts(&model, &body).iter().map(clauses).collect();
        if matches!(&options[..], [only] if only.len() == 1 && only[0].expr == *expr) {
            return None;
        }
        options.sort_by_cached_key(|parts| self.distance(parts.iter().map(|part| &part.expr)));
        options.truncate(self.routes());
        let beneath: Vec<usize> = options.iter().flat_map(|parts| self.all_of(parts)).collect();
        Some((
            if options.is_empty() { Cause::NothingSets(expr.clone()) } else { Cause::Condition(expr.clone()) },
            beneath,
        ))
    }

    /// A fact or a comparison.
    fn simple(&mut self, expr: &Expr) -> (Cause, Vec<usize>) {
        let footprint = Footprint::of(&self.task.model, expr);
        let unknown = self.unknown(&footprint);
        let (blocked, open) = self.achievers(&footprint);
        if let ([only], []) = (&unknown[..], &blocked[..]) {
            return (Cause::Unknown(only.clone()), Vec::new());
        }
        let mut beneath: Vec<usize> = unknown.iter().map(|atom| self.unknown_node(atom)).collect();
        beneath.extend(blocked);
        let by_time = footprint.today && self.may_hold(expr);
        if unknown.is_empty() && (!open.is_empty() || by_time) {
            let mut found = self.constraints(std::slice::from_ref(expr));
            if found.is_empty() {
                found.extend(open.iter().take(self.routes()).filter_map(|attempt| self.deeper(attempt)));
            }
            if found.is_empty() {
                return (Cause::OutOfRange(expr.clone()), beneath);
            }
            beneath.extend(found);
        }
        (if beneath.is_empty() { Cause::NothingSets(expr.clone()) } else { Cause::Condition(expr.clone()) }, beneath)
    }

    /// The atoms that are unknown and will stay so.
    fn unknown(&mut self, footprint: &Footprint) -> Vec<Atom> {
        let model = self.task.model.clone();
        let whole = footprint.reads.iter().filter(|read| read.args.iter().all(Option::is_some));
        let mut atoms: Vec<Atom> = whole.flat_map(|read| read.atoms(&model)).collect();
        atoms.retain(|atom| {
            !self.task.start.world.get(atom).is_known() && !self.may_hold(&Expr::Known(Box::new(atom_expr(atom))))
        });
        atoms.dedup();
        atoms
    }

    fn unknown_node(&mut self, atom: &Atom) -> usize {
        self.add(Cause::Unknown(atom.clone()), Vec::new(), self.task.model.facts[atom.fact].origin)
    }
}
