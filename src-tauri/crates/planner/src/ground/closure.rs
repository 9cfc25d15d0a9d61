//! Which conditions, operators and effects are possible if no step undoes another. It grows as they are added.

use smallvec::SmallVec;
use telos_model::{ActionId, Value};

use super::{AtomId, Change, Cond, Effect, Ground, Node, Source, Val};
use crate::terms::{Influence, TermId, Valuation};

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum Watcher {
    Node(Cond),
    Op(u32),
    Effect(u32),
    Action(ActionId),
}

#[derive(Clone, Copy)]
struct Entry {
    /// How many more parts must become possible; zero once it is.
    missing: u32,
    first_watcher: u32,
}

#[derive(Default)]
pub(super) struct Closure {
    nodes: Vec<Entry>,
    ops: Vec<u32>,
    watchers: Vec<(Watcher, u32)>,
    queue: Vec<Watcher>,
    /// Each `Node::Is` of a fact, in the order in which they became possible.
    pub(super) reached: Vec<Cond>,
    /// An action, each time that a node which it watches becomes possible.
    pub(super) woken: Vec<ActionId>,
}

impl Ground {
    #[inline]
    pub fn is_possible(&self, cond: Cond) -> bool {
        self.closure.nodes[cond as usize].missing == 0
    }

    pub fn is_reached(&self, op: u32) -> bool {
        self.closure.ops[op as usize] == 0
    }

    /// Whether a step can change a number or a date.
    pub fn moves(&self, atom: AtomId) -> bool {
        [Val::FALSE, Val::TRUE].into_iter().any(|way| self.is_possible(self.find_is(atom, way)))
    }

    /// Tells `watcher` when `cond` becomes possible. Returns false, and doesn't, if it already is.
    #[inline]
    pub(super) fn watch(&mut self, cond: Cond, watcher: Watcher) -> bool {
        let entry = &mut self.closure.nodes[cond as usize];
        if entry.missing > 0 {
            self.closure.watchers.push((watcher, entry.first_watcher));
            entry.first_watcher = self.closure.watchers.len() as u32 - 1;
        }
        entry.missing > 0
    }

    /// Adds the newest node.
    pub(super) fn enrol(&mut self, id: Cond) {
        self.closure.nodes.push(Entry { missing: 1, first_watcher: END });
        let (mut all, mut parts): (bool, SmallVec<Cond, 8>) = (false, SmallVec::new());
        match self.nodes[id as usize] {
            Node::Is(atom, value) => {
                all = self.atoms.known_val(&self.atoms.info(atom).start) == Some(value)
                    && !self.atoms.info(atom).is_numeric()
            }
            Node::And(ref inner) => (all, parts) = (true, inner[..].into()),
            Node::Or(ref inner) => parts = inner[..].into(),
            Node::Not(_) => all = true,
            Node::Derived(_) | Node::Pending(_) => {}
            Node::Test { left, right, .. } => {
                all = self.start_or_movers(id, &[(left, Some(true)), (right, Some(false))], &mut parts)
            }
            Node::Known(term) => all = self.start_or_movers(id, &[(term, None)], &mut parts),
        }
        let waiting = parts.iter().filter(|part| self.watch(**part, Watcher::Node(id))).count();
        if if all { waiting == 0 } else { waiting < parts.len() } {
            self.make_possible(id);
        } else if all {
            self.closure.nodes[id as usize].missing = waiting as u32;
        }
    }

    /// True if a test may hold at the start. Otherwise fills `movers` with the changes that could make it hold.
    fn start_or_movers(&mut self, id: Cond, sides: &[(TermId, Option<bool>)], movers: &mut SmallVec<Cond, 8>) -> bool {
        if self.at_start(id) != Some(false) {
            return true;
        }
        let mut moves: Vec<Influence> = Vec::new();
        for (term, up) in sides {
            self.terms.influences(*term, up.filter(|_| self.pinned), &mut |influence| moves.push(influence));
        }
        for influence in moves {
            if let Influence::Slot(atom, up) = influence {
                movers.push(self.is(atom, up.into()));
            }
        }
        false
    }

    /// Whether a test holds at the start; `None` where that takes more than the numbers to tell.
    pub fn at_start(&self, test: Cond) -> Option<bool> {
        let eval = |term: TermId| if self.terms.shape(term).has_cases { None } else { self.terms.eval(term, self) };
        match self.nodes[test as usize] {
            Node::Test { left, right, strict } => {
                let (left, right) = (eval(left)?, eval(right)?);
                Some(left.is_known() && right.is_known() && (left > right || !strict && left == right))
            }
            Node::Known(term) => Some(eval(term)?.is_known()),
            _ => None,
        }
    }

    pub(super) fn define(&mut self, derived: Cond, definition: Cond) {
        self.nodes[derived as usize] = Node::Derived(definition);
        if !self.watch(definition, Watcher::Node(derived)) {
            self.make_possible(derived);
        }
    }

    /// Adds the newest operator.
    pub(super) fn enrol_op(&mut self) {
        let op = self.ops.len() as u32 - 1;
        let waiting =
            self.needs.range(op).filter(|need| self.watch(self.needs.items()[*need], Watcher::Op(op))).count();
        self.closure.ops.push(waiting as u32 + 1);
        self.closure.queue.push(Watcher::Op(op));
    }

    #[inline]
    pub(super) fn make_possible(&mut self, cond: Cond) {
        let entry = &mut self.closure.nodes[cond as usize];
        if std::mem::take(&mut entry.missing) == 0 {
            return;
        }
        let mut next = entry.first_watcher;
        while let Some((watcher, after)) = self.closure.watchers.get(next as usize) {
            self.closure.queue.push(*watcher);
            next = *after;
        }
        if let Node::Is(..) = self.nodes[cond as usize] {
            self.closure.reached.push(cond);
        }
    }

    /// Follows up everything that has become possible.
    pub fn settle(&mut self) {
        while let Some(watcher) = self.closure.queue.pop() {
            match watcher {
                Watcher::Node(cond) => match &mut self.closure.nodes[cond as usize].missing {
                    0 | 1 => self.make_possible(cond),
                    missing => *missing -= 1,
                },
                Watcher::Op(op) => {
                    self.closure.ops[op as usize] -= 1;
                    if self.is_reached(op) {
                        self.reach(op);
                    }
                }
                Watcher::Effect(effect) => self.fire(effect as usize),
                Watcher::Action(action) => self.closure.woken.push(action),
            }
        }
    }

    fn reach(&mut self, op: u32) {
        for effect in self.effects.range(op) {
            if !self.watch(self.effects.items()[effect].when, Watcher::Effect(effect as u32)) {
                self.fire(effect);
            }
        }
        if let Some(landing) = self.ops[op as usize].landing() {
            let pending = self.node(Node::Pending(landing));
            self.make_possible(pending);
        }
    }

    fn fire(&mut self, effect: usize) {
        let effect = self.effects.items()[effect];
        match effect.change {
            Change::To(value) => self.make_possible(value),
            _ => {
                for up in self.ways(&effect) {
                    let moves = self.is(effect.atom, up.into());
                    self.make_possible(moves);
                }
            }
        }
    }

    /// The ways that an effect may move a number or a date: up is true.
    pub fn ways(&self, effect: &Effect) -> impl Iterator<Item = bool> + use<> {
        let only = match effect.change {
            _ if self.atoms.key(effect.atom).0 == Source::Clock => Some(true),
            _ if matches!(self.atoms.key(effect.atom).0, Source::Left(_)) => Some(false),
            Change::Add(amount) => self.terms.number(amount).map(|amount| !amount.is_negative()),
            _ => None,
        };
        [false, true].into_iter().filter(move |up| only != Some(!up))
    }
}

/// The start, for terms without cases.
impl Valuation for Ground {
    fn slot(&self, atom: u32) -> Value {
        self.atoms.info(atom).start.clone()
    }

    fn holds(&self, _: u32) -> bool {
        false
    }
}
