//! The table of ground atoms: the model's, and those that stand for the clock, budgets and `once`.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::{Equivalent, IndexMap, IndexSet};
use telos_model::{
    ActionId, Args, DimensionId, Effect, Expr, FactId, Goal, IdVec, Kind, Model, Num, ObjectId, State, Value,
};

use super::{Cond, Problem};

pub type AtomId = u32;

/// A value that is neither a number nor a date. For those, `FALSE` and `TRUE` stand for moving down and up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Val(pub u32);

impl Val {
    pub const FALSE: Val = Val(0);
    pub const TRUE: Val = Val(1);
    pub const UNKNOWN: Val = Val(2);

    pub fn of(object: ObjectId) -> Val {
        Val(3 + object.0)
    }

    /// Only for a value of an object type.
    pub fn object(self) -> Option<ObjectId> {
        self.0.checked_sub(3).map(ObjectId)
    }

    pub fn is_bool(self) -> bool {
        self.0 < 2
    }
}

impl From<bool> for Val {
    fn from(truth: bool) -> Val {
        Val(truth.into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Fact(FactId),
    Clock,
    /// The date of the next waiting effects.
    NextDue,
    /// What a budget has left. For elapsed days, the last day that it allows.
    Left(DimensionId),
    /// Whether a `once` action has been taken.
    Used(ActionId),
    /// Whether the n-th forced step has been taken.
    Forced(u32),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key(pub Source, pub Args);

struct Lookup<'a>(Source, &'a [ObjectId]);

impl Hash for Lookup<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let seed = if let Source::Fact(fact) = self.0 { u64::from(fact.0) } else { u64::MAX };
        hasher.write_u64(self.1.iter().fold(seed, |hash, arg| mix(hash, *arg)));
    }
}

/// Folds one more object into a hash.
#[inline]
pub(super) fn mix(hash: u64, object: ObjectId) -> u64 {
    (hash.rotate_left(23) ^ u64::from(object.0)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Lookup(self.0, &self.1).hash(hasher);
    }
}

impl Equivalent<Key> for Lookup<'_> {
    #[inline]
    fn equivalent(&self, key: &Key) -> bool {
        self.0 == key.0 && self.1.len() == key.1.len() && self.1.iter().zip(&key.1).all(|(a, b)| a == b)
    }
}

pub struct Info {
    pub start: Value,
    pub kind: Kind,
    pub may_be_unknown: bool,
    /// Its nodes for `Val::FALSE` and `Val::TRUE`, or zero before they are made.
    pub(super) nodes: [Cond; 2],
}

impl Info {
    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Date)
    }
}

pub struct Atoms {
    table: IndexMap<Key, Info, FixedState>,
    /// Facts whose atoms may change, or start at more than one value.
    pub fluent: IdVec<FactId, bool>,
    /// Facts that an effect sets to unknown.
    cleared: IdVec<FactId, bool>,
    /// Every text that a fact can hold, numbered after the objects.
    texts: IndexSet<Arc<str>, FixedState>,
    first_text: u32,
    /// False if every condition is either true or false in every state.
    pub three_valued: bool,
}

impl Atoms {
    pub fn new(problem: Problem<'_>) -> Atoms {
        let Problem { model, start, open, .. } = problem;
        let entries: usize = model.facts.ids().map(|fact| start.world.family_size(fact)).sum();
        let mut atoms = Atoms {
            table: IndexMap::with_capacity_and_hasher(entries + model.facts.len(), FixedState::default()),
            fluent: model.written_facts(),
            cleared: model.facts.iter().map(|_| false).collect(),
            texts: IndexSet::default(),
            first_text: 3 + model.objects.len() as u32,
            three_valued: model.rules.iter().any(|rule| rule.kind != Kind::Bool),
        };
        let has_text = model.facts.iter().any(|fact| fact.kind == Kind::Text);
        for clause in model.actions.iter().flat_map(|action| action.all_effects()) {
            clause.effect.walk(&mut |effect| {
                if let Effect::Set { fact, value: Expr::Const(Value::Unknown), .. } = effect {
                    (atoms.cleared[*fact], atoms.three_valued) = (true, true);
                }
            });
            if has_text {
                clause.effect.reads(&mut |expr| atoms.note_texts(expr));
            }
        }
        model.rules.iter().for_each(|rule| atoms.note_texts(&rule.body.expr));
        for (id, fact) in model.facts.entries() {
            atoms.note(&fact.start);
            for (args, value) in start.world.family(id) {
                atoms.note(value);
                atoms.insert(Key(Source::Fact(id), args.clone()), fact.kind, value.clone());
            }
        }
        for (atom, value) in open {
            atoms.note(value);
            atoms.fluent[atom.fact] = true;
            let id = atoms.fact(model, atom.fact, &atom.args);
            atoms.table[id as usize].may_be_unknown |= !value.is_known();
        }
        atoms
    }

    fn note_texts(&mut self, expr: &Expr) {
        expr.walk(&mut |part| {
            if let Expr::Const(text @ Value::Text(_)) = part {
                self.note(text);
            }
        });
    }

    fn note(&mut self, value: &Value) {
        self.three_valued |= value.as_bool().is_none();
        self.val(value);
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn key(&self, atom: AtomId) -> &Key {
        self.table.get_index(atom as usize).expect("ids come from this table").0
    }

    pub fn info(&self, atom: AtomId) -> &Info {
        &self.table[atom as usize]
    }

    pub fn is_fluent(&self, atom: AtomId) -> bool {
        !matches!(self.key(atom).0, Source::Fact(fact) if !self.fluent[fact])
    }

    pub(super) fn info_mut(&mut self, atom: AtomId) -> &mut Info {
        &mut self.table[atom as usize]
    }

    #[inline]
    pub fn find(&self, source: Source, args: &[ObjectId]) -> Option<AtomId> {
        self.table.get_index_of(&Lookup(source, args)).map(|atom| atom as AtomId)
    }

    fn insert(&mut self, key: Key, kind: Kind, start: Value) -> AtomId {
        let may_be_unknown = !start.is_known() || matches!(key.0, Source::Fact(fact) if self.cleared[fact]);
        self.table.insert_full(key, Info { start, kind, may_be_unknown, nodes: [0; 2] }).0 as AtomId
    }

    #[inline]
    pub(super) fn fact(&mut self, model: &Model, fact: FactId, args: &[ObjectId]) -> AtomId {
        self.find(Source::Fact(fact), args).unwrap_or_else(|| {
            let declared = &model.facts[fact];
            self.insert(Key(Source::Fact(fact), Args::from(args)), declared.kind, declared.start.clone())
        })
    }

    /// The value of a fact that nothing changes.
    #[inline]
    pub(super) fn fixed<'a>(&'a self, model: &'a Model, fact: FactId, args: &[ObjectId]) -> &'a Value {
        self.find(Source::Fact(fact), args).map_or(&model.facts[fact].start, |atom| &self.info(atom).start)
    }

    /// An atom that isn't one of the model's facts.
    pub(super) fn extra(&mut self, problem: Problem<'_>, source: Source, args: &[ObjectId]) -> AtomId {
        self.find(source, args).unwrap_or_else(|| {
            let key = Key(source, Args::from(args));
            let start = key.value(problem.model, problem.goal, problem.start);
            let kind = match start {
                Value::Date(_) => Kind::Date,
                Value::Number(_) => Kind::Number,
                _ => Kind::Bool,
            };
            self.insert(key, kind, start)
        })
    }

    pub(super) fn val(&mut self, value: &Value) -> Val {
        if let Value::Text(text) = value {
            self.texts.insert(text.clone());
        }
        self.known_val(value).unwrap_or(Val::UNKNOWN)
    }

    /// `None` for a number, a date, or a text that grounding didn't meet.
    pub fn known_val(&self, value: &Value) -> Option<Val> {
        match value {
            Value::Unknown => Some(Val::UNKNOWN),
            Value::Bool(truth) => Some(Val::from(*truth)),
            Value::Object(object) => Some(Val::of(*object)),
            Value::Text(text) => self.texts.get_index_of(text).map(|index| Val(self.first_text + index as u32)),
            Value::Number(_) | Value::Date(_) => None,
        }
    }

    /// Every value that an atom's type allows.
    pub fn domain(&self, model: &Model, atom: AtomId) -> Vec<Val> {
        let info = self.info(atom);
        let mut values: Vec<Val> = match info.kind {
            Kind::Object(of) => model.types[of].objects().iter().copied().map(Val::of).collect(),
            Kind::Text => (0..self.texts.len() as u32).map(|index| Val(self.first_text + index)).collect(),
            Kind::Bool | Kind::Number | Kind::Date => vec![Val::FALSE, Val::TRUE],
        };
        values.extend(info.may_be_unknown.then_some(Val::UNKNOWN));
        values
    }
}

impl Key {
    /// The atom's value where a plan starts.
    pub fn value(&self, model: &Model, goal: &Goal, start: &State) -> Value {
        match self.0 {
            Source::Fact(fact) => start.world.lookup(fact, &self.1).clone(),
            Source::Clock => Value::Date(start.today),
            Source::NextDue => Value::Date(start.pending.first().map_or(start.today, |next| next.due)),
            Source::Used(action) => Value::Bool(start.used.contains(&(action, self.1.clone()))),
            Source::Forced(_) => Value::FALSE,
            Source::Left(dimension) => {
                let caps = goal.budget.iter().filter(|(capped, _)| *capped == dimension).map(|(_, cap)| *cap);
                let left = caps.min().and_then(|cap| cap.checked_sub(start.spent[dimension.index()]));
                let left = left.unwrap_or_default().max(Num::ZERO);
                match model.elapsed == Some(dimension) {
                    true => Value::Date(start.today.plus(left.floor()).unwrap_or(telos_model::Date::MAX)),
                    false => Value::Number(left),
                }
            }
        }
    }
}
