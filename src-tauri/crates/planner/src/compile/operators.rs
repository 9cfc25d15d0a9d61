//! Restates the relevant operators over variables and slots.

use telos_model::{Num, ObjectId};

use super::conditions::Conditions;
use super::mutexes::Mutexes;
use super::relevance::Relevance;
use crate::Limit;
use crate::ground::{Change, Effect, Ground, Node, Rare};
use crate::lists::Lists;
use crate::meter::Meter;
use crate::task::{Conditional, Cost, Extra, Fact, NONE, Numbers, Op, Update, Write, scaled};
use crate::terms::TermId;

#[derive(Default)]
pub struct Operators {
    pub ops: Vec<Op>,
    pub args: Lists<ObjectId>,
    pub needs: Lists<Fact>,
    pub sets: Lists<Fact>,
    pub writes: Lists<Write>,
    /// The fixed cost of each, before scaling.
    pub costs: Vec<Num>,
    /// The number of each ground operator, or `NONE`.
    pub renumbered: Vec<u32>,
}

/// The operator being restated.
#[derive(Default)]
struct Draft {
    needs: Vec<Fact>,
    when: Vec<Fact>,
    /// By variable, and within one, weakest first: none of several, false, true.
    changes: Vec<(u32, bool, Conditional)>,
    sets: Vec<Fact>,
    writes: Vec<Write>,
    extra: Extra,
}

impl Operators {
    pub fn new(
        relevance: &Relevance,
        mutexes: &Mutexes,
        conditions: &mut Conditions<'_>,
        meter: &mut Meter,
    ) -> Result<Operators, Limit> {
        let ground = conditions.ground;
        let mut ops = Operators { renumbered: vec![NONE; ground.ops.len()], ..Operators::default() };
        let mut draft = Draft::default();
        for id in relevance.ops.iter().copied() {
            meter.spend(32)?;
            let op = &ground.ops[id as usize];
            if !conditions.all_into(&ground.needs[id], &mut draft.needs) || mutexes.contradict(ground, id) {
                if !op.lands() {
                    continue;
                }
                // It still has to hold up the effects behind it.
                draft.needs = vec![conditions.never()];
            }
            for effect in ground.effects[id].iter().filter(|effect| relevance.matters(effect.atom)) {
                if !mutexes.is_already_false(ground, id, effect) {
                    draft.add_effect(conditions, effect);
                }
            }
            draft.settle(conditions);
            let mut extra = std::mem::take(&mut draft.extra);
            if let Some(rare) = &op.rare {
                let has_agenda = !ground.landings.is_empty();
                extra.rare = Rare {
                    amounts: rare.amounts.iter().map(|(term, weight)| (conditions.term(*term), *weight)).collect(),
                    starts: rare.starts.filter(|_| has_agenda).map(|starts| conditions.term(starts)),
                    // A landing is made before any step that schedules it.
                    schedules: rare
                        .schedules
                        .map(|(due, landing)| (conditions.term(due), ops.renumbered[landing as usize])),
                    ..**rare
                };
            }
            let mut cost = op.cost;
            extra.rare.amounts.retain(|(term, weight)| {
                let fixed = conditions.slots.numbers.terms.number(*term).filter(|amount| !amount.is_negative());
                fixed
                    .and_then(|amount| cost.checked_add(amount.checked_mul(*weight)?))
                    .map(|total| cost = total)
                    .is_none()
            });
            let is_plain = extra.changes.is_empty()
                && extra.updates.is_empty()
                && extra.rare == Rare { days: extra.rare.days, ..Rare::default() };
            if is_plain && draft.sets.is_empty() {
                continue;
            }
            ops.renumbered[id as usize] = ops.ops.len() as u32;
            ops.ops.push(Op { action: op.action, cost: 0, floor: 0, extra: (!is_plain).then(|| Box::new(extra)) });
            ops.costs.push(cost);
            ops.args.push(ground.args[id].iter().copied());
            ops.needs.push(draft.needs.iter().copied());
            ops.sets.push(draft.sets.iter().copied());
            ops.writes.push(draft.writes.iter().copied());
        }
        Ok(ops)
    }

    /// The denominator of each cost that depends on the state, where it can be told.
    pub fn denominators<'a>(&'a self, numbers: &'a Numbers) -> impl Iterator<Item = Option<i64>> + 'a {
        let amounts = self.ops.iter().flat_map(|op| &op.extra).flat_map(|extra| &extra.rare.amounts);
        amounts.filter(|(_, weight)| !weight.is_zero()).map(|(term, weight)| {
            let of_slot = |slot: u32| (!numbers.slots[slot as usize].exact).then_some(numbers.scale);
            numbers.terms.denominator(*term, &of_slot)?.checked_mul(weight.denominator())
        })
    }

    pub fn set_costs(&mut self, numbers: &Numbers, scale: i64, day_cost: Cost, price: &mut impl FnMut(Num) -> Cost) {
        let least =
            |(term, weight): &(TermId, Num)| Some(scaled(numbers.terms.floor(*term)?.checked_mul(*weight)?, scale).0);
        for (op, cost) in self.ops.iter_mut().zip(&self.costs) {
            op.cost = price(*cost);
            op.floor = op.extra.as_ref().map_or(op.cost, |extra| {
                let days = day_cost.saturating_mul(extra.rare.days as Cost);
                extra.rare.amounts.iter().filter_map(least).fold(op.cost.saturating_add(days), Cost::saturating_add)
            });
        }
    }
}

impl Mutexes {
    /// Whether an operator needs two atoms that exclude each other.
    fn contradict(&self, ground: &Ground, op: u32) -> bool {
        let needed = ground.needs[op].iter().filter_map(|need| ground.atom_with(*need, true));
        let mut groups: smallvec::SmallVec<(u32, u32), 16> =
            needed.flat_map(|atom| self.of_atom[atom].iter().map(move |group| (*group, atom))).collect();
        groups.sort_unstable();
        groups.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
    }
}

impl Draft {
    fn add_effect(&mut self, conditions: &mut Conditions<'_>, effect: &Effect) {
        let (ground, variables) = (conditions.ground, conditions.variables);
        let var = |fact: &Fact| variables.var_of.get(*fact as usize);
        self.when.clear();
        if effect.when != Ground::TRUE {
            let clashes = |fact: &Fact| {
                var(fact).is_some() && self.needs.iter().any(|need| need != fact && var(need) == var(fact))
            };
            if !conditions.all_into(&[effect.when], &mut self.when) || self.when.iter().any(clashes) {
                return;
            }
            self.when.retain(|fact| !self.needs.contains(fact));
        }
        match effect.change {
            Change::To(node) => {
                let Node::Is(_, value) = ground.nodes[node as usize] else { return };
                let (fact, is_none) = match variables.shared[effect.atom as usize] {
                    // Every delete of a shared atom needs it to be true.
                    shared if shared != NONE && variables.facts[node as usize] == NONE => {
                        (variables.vars[shared as usize].facts().end - 1, true)
                    }
                    _ => (variables.facts[node as usize], false),
                };
                if let Some(var) = var(&fact) {
                    self.changes.push((
                        *var,
                        !is_none,
                        Conditional { when: self.when[..].into(), fact, exclusive: !value.is_bool() },
                    ));
                }
            }
            Change::Set(term) | Change::Add(term) => {
                let Some(slot) = conditions.slots.of(effect.atom) else { return };
                let (term, adds) = (conditions.term(term), matches!(effect.change, Change::Add(_)));
                let numbers = &conditions.slots.numbers;
                let (held, amount) = (numbers.slots[slot as usize], numbers.terms.number(term).filter(|_| adds));
                let whole_days = |amount: Num| if held.date { Num::whole(amount.ceil()) } else { amount };
                let step = amount.filter(|_| !held.exact).and_then(|amount| numbers.stored(whole_days(amount)));
                let mut ways = ground.ways(effect);
                let up = amount.map(|amount| !amount.is_negative()).or(ways.next().filter(|_| ways.next().is_none()));
                self.extra.updates.push(Update { when: self.when[..].into(), slot, adds, term, step, up });
            }
        }
    }

    /// Splits the changes into those that always happen and the rest.
    fn settle(&mut self, conditions: &Conditions<'_>) {
        self.sets.clear();
        self.writes.clear();
        self.extra.updates.sort_by_key(|update| update.slot);
        self.changes.sort_unstable_by(|a, b| (a.0, a.1, a.2.fact, &a.2.when).cmp(&(b.0, b.1, b.2.fact, &b.2.when)));
        self.changes.dedup();
        for changes in self.changes.chunk_by(|a, b| a.0 == b.0) {
            let (var, _, last) = &changes[changes.len() - 1];
            let may_clash = changes.iter().any(|(_, _, change)| change.exclusive)
                && changes.iter().any(|(_, _, change)| change.fact != last.fact);
            let always = changes.iter().any(|(_, _, change)| change.fact == last.fact && change.when.is_empty());
            if may_clash || !always {
                self.extra.changes.extend(changes.iter().map(|(_, _, change)| change.clone()));
            } else if !self.needs.contains(&last.fact) {
                self.sets.push(last.fact);
                let write = conditions.variables.vars[*var as usize].write(last.fact);
                match self.writes.iter_mut().find(|other| other.word == write.word) {
                    Some(other) => (other.keep, other.bits) = (other.keep & write.keep, other.bits | write.bits),
                    None => self.writes.push(write),
                }
            }
        }
        self.changes.clear();
    }
}
