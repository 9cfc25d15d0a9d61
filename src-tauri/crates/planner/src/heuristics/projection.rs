//! A task seen through a few of its variables, as an explicit graph (Edelkamp 2001). Conditions on anything else are
//! taken to hold, and conditional effects to be optional.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::queue::Queue;
use crate::lists::Lists;
use crate::study::Pairs;
use crate::task::{Fact, NONE, OpId, Task};

pub const FAR: u32 = u32::MAX;

/// Variables, in order.
pub type Pattern = SmallVec<u32, 6>;

/// What an operator needs of one variable and may leave it as; `NONE` for anything, and for what it was.
type Move = (Fact, SmallVec<Fact, 2>);

pub struct Projection {
    /// Each variable with its first fact and its weight in a state's number.
    pub digits: SmallVec<(u32, Fact, u32), 6>,
    goals: Vec<u32>,
    /// For each state, the states that lead to it, and by which label.
    incoming: Lists<(u32, u32)>,
    /// The operators that look alike here, and whether they can leave a state as it is.
    labels: Lists<OpId>,
    loops: Vec<bool>,
    /// Roughly the work of building it.
    pub work: usize,
}

/// The number of a state in a projection.
#[inline]
pub fn number(digits: &[(u32, Fact, u32)], values: &[Fact]) -> usize {
    digits.iter().map(|(var, first, weight)| (values[*var as usize] - first) * weight).sum::<u32>() as usize
}

impl Projection {
    /// `writers` has the operators that may change each variable. Only what `start` can reach is kept.
    pub fn new(
        task: &Task,
        pattern: &[u32],
        writers: &Lists<OpId>,
        pairs: Option<&Pairs>,
        start: &[Fact],
    ) -> Projection {
        let vars = || pattern.iter().map(|var| &task.vars[*var as usize]);
        let mut states = 1;
        let digit = |(id, var): (&u32, &crate::task::Var)| {
            states *= var.size;
            (*id, var.first, states / var.size)
        };
        let digits: SmallVec<(u32, Fact, u32), 6> = pattern.iter().zip(vars()).map(digit).collect();
        let values = |state: u32| vars().zip(&digits).map(move |(var, digit)| var.first + state / digit.2 % var.size);
        let is_possible = |state: u32| {
            let values: Pattern = values(state).collect();
            pairs.is_none_or(|pairs| values.iter().all(|a| values.iter().all(|b| pairs.allows(*a, *b))))
        };
        let possible: Vec<bool> = (0..states).map(is_possible).collect();

        let mut ops: Vec<OpId> = pattern.iter().flat_map(|var| &writers[*var]).copied().collect();
        ops.sort_unstable();
        ops.dedup();
        let mut kinds: IndexMap<SmallVec<Move, 4>, (), FixedState> = IndexMap::default();
        let label_of: Vec<u32> =
            ops.iter().map(|op| kinds.insert_full(moves(task, *op, pattern), ()).0 as u32).collect();
        let labels = Lists::grouped(kinds.len(), || label_of.iter().copied().zip(ops.iter().copied()));

        let mut loops: Vec<bool> = vec![false; kinds.len()];
        let mut arcs: Vec<(u32, u32, u32)> = Vec::new();
        let [mut ends, mut longer]: [Vec<(u32, u32)>; 2] = Default::default();
        for (kind, label) in kinds.keys().zip(0..) {
            ends.clear();
            ends.push((0, 0));
            for (((need, gives), var), (_, first, weight)) in kind.iter().zip(vars()).zip(&digits) {
                for before in if *need == NONE { var.facts() } else { *need..*need + 1 } {
                    for after in gives.iter().map(|fact| if *fact == NONE { before } else { *fact }) {
                        let more = ((before - first) * weight, (after - first) * weight);
                        longer.extend(ends.iter().map(|(from, to)| (from + more.0, to + more.1)));
                    }
                }
                std::mem::swap(&mut ends, &mut longer);
                longer.clear();
            }
            for (from, to) in ends.iter().filter(|(from, to)| possible[*from as usize] && possible[*to as usize]) {
                match from == to {
                    true => loops[label as usize] = true,
                    false => arcs.push((*from, *to, label)),
                }
            }
        }

        let outgoing = Lists::grouped(states as usize, || arcs.iter().map(|(from, to, _)| (*from, *to)));
        let (mut is_reached, mut stack): (Vec<bool>, Vec<u32>) =
            (vec![false; states as usize], vec![number(&digits, start) as u32]);
        while let Some(state) = stack.pop() {
            if !std::mem::replace(&mut is_reached[state as usize], true) {
                stack.extend(outgoing[state].iter().filter(|to| !is_reached[**to as usize]));
            }
        }
        let live = || {
            arcs.iter().filter(|(from, ..)| is_reached[*from as usize]).map(|(from, to, label)| (*to, (*from, *label)))
        };
        let wanted: Pattern = vars().map(|var| var.among(&task.wants)).collect();
        let is_goal = |state: &u32| values(*state).zip(&wanted).all(|(value, want)| [value, NONE].contains(want));
        Projection {
            goals: (0..states).filter(|state| is_reached[*state as usize]).filter(is_goal).collect(),
            incoming: Lists::grouped(states as usize, live),
            work: 200 + 20 * pattern.len() * (ops.len() + states as usize) + 8 * arcs.len(),
            digits,
            labels,
            loops,
        }
    }

    /// Roughly the work of finding its distances and taking their costs; an eighth of its memory.
    pub fn size(&self) -> usize {
        self.incoming.items().len() + self.labels.items().len() + 4 * self.incoming.len()
    }

    /// Each state's distance to a goal under these costs of operators, or `FAR`.
    pub fn distances(&self, costs: &[u32], queue: &mut Queue) -> Vec<u32> {
        let cheapest = |ops: &[OpId]| ops.iter().fold(FAR / 4, |least, op| least.min(costs[*op as usize]));
        let costs: Vec<u32> = self.labels.iter().map(cheapest).collect();
        let mut distances: Vec<u32> = vec![FAR; self.incoming.len()];
        queue.clear();
        for goal in &self.goals {
            distances[*goal as usize] = 0;
            queue.push(0, *goal);
        }
        while let Some((distance, state)) = queue.pop() {
            for (from, label) in if distance == distances[state as usize] { &self.incoming[state] } else { &[] } {
                let further = (distance + costs[*label as usize]).min(FAR / 4);
                if further < distances[*from as usize] {
                    distances[*from as usize] = further;
                    queue.push(further, *from);
                }
            }
        }
        distances
    }

    /// The least that each operator here must cost for these distances to hold. It may be below zero.
    pub fn saturation(&self, distances: &[u32]) -> impl Iterator<Item = (OpId, i32)> {
        let mut needed: Vec<i32> = self.loops.iter().map(|loops| if *loops { 0 } else { i32::MIN }).collect();
        for (incoming, after) in self.incoming.iter().zip(distances).filter(|(_, after)| **after != FAR) {
            for (from, label) in incoming {
                let need = &mut needed[*label as usize];
                *need = (*need).max(distances[*from as usize] as i32 - *after as i32);
            }
        }
        let of_label =
            |(ops, need): (_, i32)| <[OpId]>::iter(ops).map(move |op| (*op, if need == i32::MIN { 0 } else { need }));
        self.labels.iter().zip(needed).flat_map(of_label)
    }
}

fn moves(task: &Task, op: OpId, pattern: &[u32]) -> SmallVec<Move, 4> {
    let of_var = |var: &u32| {
        let var = &task.vars[*var as usize];
        let maybe =
            task.ops[op as usize].changes().iter().map(|change| change.fact).filter(|fact| var.facts().contains(fact));
        let mut gives: SmallVec<Fact, 2> = maybe.chain([var.among(&task.sets[op])]).collect();
        gives.dedup();
        (var.among(&task.needs[op]), gives)
    };
    pattern.iter().map(of_var).collect()
}
