//! Groups of atoms of which at most one is ever true.
//!
//! Candidates are guessed over facts and refined as in Helmert 2009, but proved on the ground operators: one that
//! makes an atom of a group true must make false another that it needs.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use telos_model::{Args, FactId, ObjectId, Value};

use crate::Limit;
use crate::ground::{AtomId, Change, Cond, Effect, Ground, Key, Node, Source, Val};
use crate::lists::Lists;
use crate::meter::Meter;
use crate::task::NONE;

#[derive(Default)]
pub struct Mutexes {
    pub groups: Lists<AtomId>,
    /// The groups that each atom is in.
    pub of_atom: Lists<u32>,
}

/// A fact, and the places of its arguments that name the group. At most one place is left over.
type Part = (FactId, SmallVec<u8, 4>);

struct Prover<'a> {
    ground: &'a Ground,
    /// For each fact, its atoms that can be true, and the operators that make one true.
    atoms: Lists<AtomId>,
    adders: Lists<u32>,
    /// The candidate's group of each atom.
    group: Vec<u32>,
    work: usize,
}

impl Mutexes {
    pub fn new(ground: &Ground, ops: &[u32], meter: &mut Meter) -> Result<Mutexes, Limit> {
        let mut prover = Prover::new(ground, ops);
        let mut queue: Vec<Vec<Part>> = prover.seeds();
        let mut seen: HashSet<Vec<Part>> = HashSet::default();
        let (mut groups, mut next): (Lists<AtomId>, usize) = Default::default();
        // Groups only make the task smaller, so the search for them stops at about what grounding cost.
        let allowance = 20_000 + 12 * (ops.len() + ground.atoms.len());
        while let Some(candidate) = queue.get(next).cloned().filter(|_| prover.work < allowance) {
            next += 1;
            let before = prover.work;
            match prover.prove(&candidate) {
                Ok(found) => found
                    .iter()
                    .filter(|group| group.len() > 1 && starts_with_one(ground, group))
                    .for_each(|group| groups.push(group.iter().copied())),
                Err(parts) => {
                    let wider =
                        parts.into_iter().map(|part| canonical(candidate.iter().cloned().chain([part]).collect()));
                    queue.extend(wider.filter(|candidate| seen.insert(candidate.clone())));
                }
            }
            meter.spend(prover.work - before)?;
        }
        Ok(Mutexes { of_atom: groups.inverted(ground.atoms.len()), groups })
    }

    /// Whether two different atoms are never true together.
    #[inline]
    pub fn exclude(&self, a: AtomId, b: AtomId) -> bool {
        a != b && self.of_atom[a].iter().any(|group| self.of_atom[b].contains(group))
    }
}

fn starts_with_one(ground: &Ground, group: &[AtomId]) -> bool {
    group.iter().filter(|atom| ground.atoms.info(**atom).start == Value::TRUE).count() <= 1
}

/// Orders the parts by fact, and the places by those of the first, so that equal candidates look alike.
fn canonical(mut parts: Vec<Part>) -> Vec<Part> {
    parts.sort_unstable();
    let mut order: Vec<usize> = (0..parts[0].1.len()).collect();
    order.sort_unstable_by_key(|at| parts[0].1[*at]);
    parts.iter().map(|(fact, places)| (*fact, order.iter().map(|at| places[*at]).collect())).collect()
}

impl Ground {
    /// The atom that a node says is true, or false.
    #[inline]
    pub(super) fn atom_with(&self, node: Cond, truth: bool) -> Option<AtomId> {
        if let Node::Is(atom, value) = self.nodes[node as usize] {
            (value == Val::from(truth)).then_some(atom)
        } else {
            None
        }
    }

    #[inline]
    pub(super) fn atom_made(&self, effect: &Effect, truth: bool) -> Option<AtomId> {
        if let Change::To(node) = effect.change { self.atom_with(node, truth) } else { None }
    }

    /// Whether an atom is sure to be true when this effect of this operator happens.
    pub(super) fn is_required(&self, op: u32, effect: &Effect, atom: AtomId) -> bool {
        let node = self.find_is(atom, Val::TRUE);
        let mut required = self.needs[op].contains(&node);
        if !required && effect.when != Ground::TRUE {
            self.conjuncts(effect.when, &mut |part| required |= part == node);
        }
        required
    }

    fn fact_of(&self, atom: AtomId) -> Option<(FactId, &Args)> {
        if let Key(Source::Fact(fact), args) = self.atoms.key(atom) { Some((*fact, args)) } else { None }
    }
}

impl<'a> Prover<'a> {
    fn new(ground: &'a Ground, ops: &[u32]) -> Prover<'a> {
        let facts = ground.atoms.fluent.len();
        let fact_of: Vec<u32> = (0..ground.atoms.len() as AtomId)
            .map(|atom| ground.fact_of(atom).map_or(NONE, |(fact, _)| fact.0))
            .collect();
        let can_be_true = |atom: &AtomId| {
            !ground.atoms.info(*atom).is_numeric() && ground.is_possible(ground.find_is(*atom, Val::TRUE))
        };
        let of_facts = |(fact, _): &(u32, u32)| *fact != NONE;
        let atoms = Lists::grouped(facts, || {
            (0..fact_of.len() as AtomId).filter(can_be_true).map(|atom| (fact_of[atom as usize], atom)).filter(of_facts)
        });
        let added = |op: u32| ground.effects[op].iter().filter_map(|effect| ground.atom_made(effect, true));
        let adders = Lists::grouped(facts, || {
            ops.iter().flat_map(|op| added(*op).map(|atom| (fact_of[atom as usize], *op))).filter(of_facts)
        });
        Prover { ground, atoms, adders, group: vec![NONE; ground.atoms.len()], work: 0 }
    }

    /// One-part candidates, for the facts whose first adder uses something up.
    fn seeds(&self) -> Vec<Vec<Part>> {
        let ground = self.ground;
        let consumes = |op: &u32| {
            ground.effects[*op]
                .iter()
                .any(|effect| ground.atom_made(effect, false).is_some_and(|atom| ground.is_required(*op, effect, atom)))
        };
        let mut seeds: Vec<Vec<Part>> = Vec::new();
        for fact in self.atoms.ids().filter(|fact| self.adders[*fact].first().is_some_and(consumes)) {
            let arity = self.atoms[fact].first().map_or(0, |atom| ground.atoms.key(*atom).1.len()).min(200) as u8;
            seeds.extend(
                (0..=arity).map(|spare| vec![(FactId(fact), (0..arity).filter(|place| *place != spare).collect())]),
            );
        }
        seeds
    }

    /// The candidate's groups, or else the parts that might mend it.
    fn prove(&mut self, candidate: &[Part]) -> Result<Lists<AtomId>, Vec<Part>> {
        let mut names: HashMap<Args, u32> = HashMap::default();
        let members = |part: &Part| self.atoms[part.0.0].iter().copied();
        for part in candidate {
            for atom in members(part) {
                let fresh = names.len() as u32;
                self.group[atom as usize] = *names.entry(self.name(atom, part)).or_insert(fresh);
                self.work += 4;
            }
        }
        let mut checked = 0;
        // Parts with few adders go first, since they fail cheaply.
        let mut parts: Vec<&Part> = candidate.iter().collect();
        parts.sort_by_key(|part| self.adders[part.0.0].len());
        let verdict = parts.iter().try_for_each(|part| {
            self.adders[part.0.0].chunk_by(|a, b| a == b).try_for_each(|op| {
                checked += 1;
                self.check(candidate, part, op[0])
            })
        });
        let groups = verdict.map(|()| {
            Lists::grouped(names.len(), || {
                candidate.iter().flat_map(members).map(|atom| (self.group[atom as usize], atom))
            })
        });
        candidate.iter().flat_map(members).for_each(|atom| self.group[atom as usize] = NONE);
        self.work += checked;
        groups
    }

    fn name(&self, atom: AtomId, part: &Part) -> Args {
        part.1.iter().map(|place| self.ground.atoms.key(atom).1[*place as usize]).collect()
    }

    fn check(&self, candidate: &[Part], part: &Part, op: u32) -> Result<(), Vec<Part>> {
        let (ground, effects) = (self.ground, &self.ground.effects[op]);
        for effect in effects {
            let in_part =
                |atom: &AtomId| self.group[*atom as usize] != NONE && ground.atoms.key(*atom).0 == Source::Fact(part.0);
            let Some(atom) = ground.atom_made(effect, true).filter(in_part) else { continue };
            let is_fellow = |other: &AtomId| self.group[*other as usize] == self.group[atom as usize];
            let mut needed = ground.needs[op].iter().filter_map(|need| ground.atom_with(*need, true)).filter(is_fellow);
            if needed.next().is_some_and(|first| needed.any(|second| second != first)) {
                continue;
            }
            if effects
                .iter()
                .filter_map(|other| ground.atom_made(other, true))
                .any(|other| other != atom && is_fellow(&other))
            {
                return Err(Vec::new());
            }
            let together = effects.iter().filter(|other| other.when == Ground::TRUE || other.when == effect.when);
            let used_up = together
                .filter_map(|other| ground.atom_made(other, false))
                .filter(|other| ground.is_required(op, effect, *other));
            if !used_up.clone().any(|other| is_fellow(&other)) && !ground.is_required(op, effect, atom) {
                let name = self.name(atom, part);
                return Err(used_up
                    .filter_map(|other| self.part_for(other, &name))
                    .filter(|new| candidate.iter().all(|old| old.0 != new.0))
                    .collect());
            }
        }
        Ok(())
    }

    /// The part that would put `atom` in the group of this name.
    fn part_for(&self, atom: AtomId, name: &[ObjectId]) -> Option<Part> {
        let (fact, args) = self.ground.fact_of(atom).filter(|(_, args)| args.len() <= name.len() + 1)?;
        let mut places: SmallVec<u8, 4> = SmallVec::new();
        for object in name {
            places
                .push((0..args.len() as u8).find(|place| args[*place as usize] == *object && !places.contains(place))?);
        }
        Some((fact, places))
    }
}
