//! Worlds, and the state of a plan part-way through.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use crate::{ActionId, Date, DimensionId, FactId, IdVec, Model, Num, ObjectId, Value};

pub type Args = SmallVec<ObjectId, 4>;

/// One fact with its arguments, such as `road(depot, shop)`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom {
    pub fact: FactId,
    pub args: Args,
}

impl Atom {
    pub fn new(fact: FactId, args: &[ObjectId]) -> Atom {
        Atom { fact, args: Args::from(args) }
    }

    pub fn plain(fact: FactId) -> Atom {
        Atom { fact, args: Args::new() }
    }
}

/// A value for every atom of one model. Only those that differ from their fact's `start` are stored, and a copy
/// shares each family of atoms until it writes to it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct World {
    families: Vec<Family>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Family {
    start: Value,
    /// Never an empty map, so that equal worlds compare equal.
    set: Option<Arc<BTreeMap<Args, Value>>>,
}

impl World {
    /// Every fact at its starting value.
    pub fn new(model: &Model) -> World {
        World { families: model.facts.iter().map(|fact| Family { start: fact.start.clone(), set: None }).collect() }
    }

    /// The starting values with these set over them, in order.
    pub fn with(model: &Model, values: impl IntoIterator<Item = (Atom, Value)>) -> World {
        let mut world = World::new(model);
        for (atom, value) in values {
            world.set(atom, value);
        }
        world
    }

    /// Gives starting values to the facts that `model` has gained at the end of its list.
    pub fn widen(&mut self, model: &Model) {
        let added = model.facts.iter().skip(self.families.len());
        self.families.extend(added.map(|fact| Family { start: fact.start.clone(), set: None }));
    }

    pub fn get(&self, atom: &Atom) -> &Value {
        self.lookup(atom.fact, &atom.args)
    }

    pub fn lookup(&self, fact: FactId, args: &[ObjectId]) -> &Value {
        let family = &self.families[fact.index()];
        family.set.as_ref().and_then(|set| set.get(args)).unwrap_or(&family.start)
    }

    /// Returns the value that it replaced.
    pub fn set(&mut self, atom: Atom, value: Value) -> Value {
        let family = &mut self.families[atom.fact.index()];
        if value == family.start && family.set.is_none() {
            return value;
        }
        let set = Arc::make_mut(family.set.get_or_insert_default());
        let old = if value == family.start { set.remove(&atom.args) } else { set.insert(atom.args, value) };
        if set.is_empty() {
            family.set = None;
        }
        old.unwrap_or_else(|| family.start.clone())
    }

    /// The atoms of one fact that differ from its starting value, in order of their arguments.
    pub fn family(&self, fact: FactId) -> impl Iterator<Item = (&Args, &Value)> {
        self.families[fact.index()].set.iter().flat_map(|set| set.iter())
    }

    /// How many atoms [`World::family`] yields.
    pub fn family_size(&self, fact: FactId) -> usize {
        self.families[fact.index()].set.as_ref().map_or(0, |set| set.len())
    }

    /// Every atom that differs from its fact's starting value.
    pub fn entries(&self) -> impl Iterator<Item = (Atom, &Value)> {
        let facts = (0..self.families.len() as u32).map(FactId);
        facts.flat_map(|fact| self.family(fact).map(move |(args, value)| (Atom::new(fact, args), value)))
    }

    /// The atoms whose value differs in another world of the same model.
    pub fn differences(&self, other: &World) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = Vec::new();
        for (index, (mine, theirs)) in self.families.iter().zip(&other.families).enumerate() {
            if mine.set != theirs.set {
                let fact = FactId(index as u32);
                let changed = self.family(fact).filter(|(args, value)| other.lookup(fact, args) != *value);
                let added = other.family(fact).filter(|(args, _)| *self.lookup(fact, args) == mine.start);
                atoms.extend(changed.chain(added).map(|(args, _)| Atom::new(fact, args)));
            }
        }
        atoms.sort_unstable();
        atoms
    }
}

impl Hash for World {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.families.iter().for_each(|family| family.set.hash(hasher));
    }
}

/// A step's `later` effects, on their way.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pending {
    pub due: Date,
    pub action: ActionId,
    pub args: Args,
}

/// A world, and what a plan or a run has used up on the way to it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub world: World,
    pub today: Date,
    /// Sorted, which is the order in which they land.
    pub pending: Vec<Pending>,
    /// Unweighted. Budgets are checked against this, so it carries across replans.
    pub spent: Vec<Num>,
    /// The `once` actions that have been taken, with their arguments.
    pub used: BTreeSet<(ActionId, Args)>,
}

impl State {
    /// The state before any step.
    pub fn new(model: &Model, world: World, today: Date) -> State {
        State {
            world,
            today,
            pending: Vec::new(),
            spent: vec![Num::ZERO; model.dimensions.len()],
            used: BTreeSet::new(),
        }
    }

    /// What was spent in each dimension since an earlier state.
    pub fn spent_since(&self, earlier: &State) -> Option<IdVec<DimensionId, Num>> {
        self.spent.iter().zip(&earlier.spent).map(|(now, then)| now.checked_sub(*then)).collect()
    }
}
