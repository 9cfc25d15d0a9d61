//! Finds the arguments with which each action might be taken. Every newly reached atom is joined with those
//! reached before it, so each step is found once.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use smallvec::SmallVec;
use telos_model::{ActionId, Binder, FactId, IdVec, Kind, Model, ObjectId, TypeId, Value};

use super::actions::Builder;
use super::atoms::mix;
use super::closure::Watcher;
use super::schemas::{Pattern, Place, Schema, Stage};
use super::{Cond, Ground, Key, Node, Source, Val};
use crate::Limit;

const END: u32 = u32::MAX;

/// The reached atoms of one fact.
#[derive(Default)]
struct Relation {
    fluent: bool,
    width: usize,
    places: Vec<ObjectId>,
    nodes: Vec<Cond>,
    indexes: Vec<Index>,
    /// For a fact that never changes, how many different objects each place holds.
    distinct: Vec<usize>,
    /// The patterns on it.
    users: Vec<(ActionId, usize)>,
}

/// Chains the rows whose bound places hash alike, newest first.
struct Index {
    bound: u64,
    heads: HashMap<u64, u32>,
    next: Vec<u32>,
}

struct Joins<'a> {
    model: &'a Model,
    schemas: IdVec<ActionId, Schema<'a>>,
    /// For each action, how many gates are still shut, plus one until it has had its first full join.
    shut: Vec<u32>,
    /// The nodes of each action's gates.
    gates: crate::lists::Lists<Cond>,
    relations: HashMap<FactId, Relation>,
    plans: HashMap<(ActionId, usize), Vec<Stage<'a>>>,
    members: HashMap<TypeId, FixedBitSet>,
}

pub(super) fn run(builder: &mut Builder<'_>) -> Result<(), Limit> {
    let mut joins = Joins::new(builder)?;
    let (mut next_woken, mut next_reached) = (0, 0);
    loop {
        let closure = &builder.exprs.ground.closure;
        if let Some(action) = closure.woken.get(next_woken).copied() {
            next_woken += 1;
            joins.shut[action.index()] -= 1;
            if joins.shut[action.index()] == 0 {
                joins.join(builder, action, None)?;
            }
        } else if let Some(node) = closure.reached.get(next_reached).copied().filter(|_| !joins.relations.is_empty()) {
            next_reached += 1;
            joins.reach(builder, node)?;
        } else {
            return Ok(());
        }
    }
}

impl<'a> Joins<'a> {
    fn new(builder: &mut Builder<'a>) -> Result<Joins<'a>, Limit> {
        let (model, exprs) = (builder.problem.model, &mut builder.exprs);
        let schemas =
            model.actions.iter().map(|action| Schema::new(model, action, &exprs.ground.atoms.fluent)).collect();
        let (shut, gates, relations, plans, members) = Default::default();
        let mut joins = Joins { model, schemas, shut, gates, relations, plans, members };
        for (id, schema) in joins.schemas.entries() {
            exprs.scope.clear();
            exprs.scope.resize(model.actions[id].params.len(), ObjectId(0));
            let gates: SmallVec<Cond, 8> = schema.gates.iter().map(|gate| exprs.truth(gate, true)).collect();
            joins
                .shut
                .push(1 + gates.iter().filter(|gate| exprs.ground.watch(**gate, Watcher::Action(id))).count() as u32);
            let mut parts: SmallVec<Cond, 8> = SmallVec::new();
            gates.iter().for_each(|gate| exprs.ground.conjuncts(*gate, &mut |part| parts.push(part)));
            joins.gates.push(parts);
            exprs.ground.closure.woken.push(id);
            for (at, pattern) in schema.patterns.iter().enumerate() {
                let relation = joins.relations.entry(pattern.fact).or_default();
                (relation.fluent, relation.width) = (exprs.ground.atoms.fluent[pattern.fact], pattern.places.len());
                relation.users.push((id, at));
            }
            for param in &model.actions[id].params {
                joins
                    .members
                    .entry(param.of)
                    .or_insert_with(|| model.types[param.of].objects().iter().map(|object| object.index()).collect());
            }
        }
        for (fact, declared) in model.facts.entries() {
            let Some(relation) = joins.relations.get_mut(&fact) else { continue };
            let plain = telos_model::Args::new();
            let unlisted = (declared.of.is_empty() && builder.problem.start.world.family_size(fact) == 0)
                .then_some((&plain, &declared.start));
            for (args, value) in builder.problem.start.world.family(fact).chain(unlisted) {
                if relation.fluent {
                    let (atom, value) = (exprs.ground.atoms.fact(model, fact, args), exprs.ground.atoms.val(value));
                    exprs.ground.is(atom, value);
                } else if matches!(value, Value::Bool(true) | Value::Object(_)) {
                    relation.push(args, value.as_object(), Ground::TRUE);
                }
            }
            relation.count_distinct();
        }
        for (atom, value) in builder.problem.open {
            let (atom, value) = (exprs.ground.atoms.fact(model, atom.fact, &atom.args), exprs.ground.atoms.val(value));
            let node = exprs.ground.is(atom, value);
            exprs.ground.make_possible(node);
        }
        exprs.finish().map(|()| joins)
    }

    fn reach(&mut self, builder: &mut Builder<'a>, node: Cond) -> Result<(), Limit> {
        let ground = &builder.exprs.ground;
        let Node::Is(atom, value) = ground.nodes[node as usize] else { return Ok(()) };
        let Key(Source::Fact(fact), ref args) = *ground.atoms.key(atom) else { return Ok(()) };
        let fits = if self.model.facts[fact].kind == Kind::Bool { value == Val::TRUE } else { value != Val::UNKNOWN };
        let Some(relation) = self.relations.get_mut(&fact).filter(|_| fits) else { return Ok(()) };
        relation.push(args, value.object(), node);
        for user in 0..relation.users.len() {
            let (action, pattern) = self.relations[&fact].users[user];
            if self.shut[action.index()] == 0 {
                self.join(builder, action, Some(pattern))?;
            }
        }
        Ok(())
    }

    /// Adds an action's steps: all of them, or those that meet the `first` pattern with its newest atom.
    fn join(&mut self, builder: &mut Builder<'a>, action: ActionId, first: Option<usize>) -> Result<(), Limit> {
        let params = &self.model.actions[action].params;
        builder.exprs.scope.clear();
        if params.is_empty() {
            builder.exprs.proceed();
            return builder.add_step(action, self.gates[action.0].iter().copied(), &self.schemas[action].rest);
        }
        let key = (action, first.unwrap_or(usize::MAX));
        if !self.plans.contains_key(&key) {
            let stages = self.plan(action, first);
            self.plans.insert(key, stages);
        }
        builder.exprs.scope.resize(params.len(), ObjectId(0));
        let schema = &self.schemas[action];
        let relations = schema.patterns.iter().map(|pattern| &self.relations[&pattern.fact]).collect();
        let members = params.iter().map(|param| &self.members[&param.of]).collect();
        let matched = SmallVec::from_elem(Ground::TRUE, schema.patterns.len());
        let mut join =
            Join { action, params, schema, gates: &self.gates[action.0], first, relations, members, matched };
        join.extend(builder, &self.plans[&key])
    }

    fn plan(&mut self, action: ActionId, first: Option<usize>) -> Vec<Stage<'a>> {
        let (params, schema) = (&self.model.actions[action].params, &self.schemas[action]);
        let estimate = |pattern: &Pattern, bound: u64| {
            let relation = &self.relations[&pattern.fact];
            let is_bound = |at: &usize| bound >> at & 1 == 1;
            if (0..relation.width).all(|at| is_bound(&at)) {
                return 0.0;
            }
            if !relation.fluent {
                let keys: f64 =
                    (0..relation.width).filter(is_bound).map(|at| relation.distinct[at].max(1) as f64).product();
                return (relation.nodes.len() as f64 / keys).max(0.5);
            }
            // Its final size isn't known yet; assume that it fills much of what its types allow.
            let choices = |(at, place): (usize, &Place)| match place {
                Place::Param(param) if !is_bound(&at) => {
                    self.model.types[params[*param as usize].of].objects().len() as f64
                }
                _ => 1.0,
            };
            pattern.places.iter().enumerate().map(choices).product::<f64>() / if bound == 0 { 1.0 } else { 4.0 }
        };
        let mut stages = schema.stages(params.len(), first, estimate);
        for stage in stages.iter_mut().skip(first.is_some().into()) {
            if let Stage::Match { pattern, bound, index } = stage
                && let Some(relation) = self.relations.get_mut(&schema.patterns[*pattern].fact)
            {
                *index = relation.index(*bound);
            }
        }
        stages
    }
}

/// One action's join, under way.
struct Join<'j, 'a> {
    action: ActionId,
    params: &'a [Binder],
    schema: &'j Schema<'a>,
    gates: &'j [Cond],
    first: Option<usize>,
    relations: SmallVec<&'j Relation, 12>,
    members: SmallVec<&'j FixedBitSet, 8>,
    matched: SmallVec<Cond, 12>,
}

impl<'a> Join<'_, 'a> {
    fn extend(&mut self, builder: &mut Builder<'a>, stages: &[Stage<'a>]) -> Result<(), Limit> {
        if !builder.exprs.proceed() {
            return builder.exprs.status();
        }
        let Some((stage, later)) = stages.split_first() else {
            let matched = self.matched.iter().chain(self.gates).copied().filter(|node| *node != Ground::TRUE);
            return builder.add_step(self.action, matched, &self.schema.rest);
        };
        match *stage {
            Stage::Filter(filter) if builder.exprs.truth(filter, true) == Ground::FALSE => Ok(()),
            Stage::Filter(_) => self.extend(builder, later),
            Stage::Each(param) => {
                builder.problem.model.types[self.params[param as usize].of].objects().iter().try_for_each(|object| {
                    builder.exprs.scope[param as usize] = *object;
                    self.extend(builder, later)
                })
            }
            Stage::Match { pattern, bound, .. } if self.first == Some(pattern) => {
                self.try_row(builder, pattern, bound, self.relations[pattern].nodes.len() - 1, later)
            }
            Stage::Match { pattern, bound, index } => {
                let (relation, places) = (self.relations[pattern], &self.schema.patterns[pattern].places);
                let index = &relation.indexes[index];
                let objects = places.iter().map(|place| place.object(&builder.exprs.scope));
                let mut row = index.heads.get(&hash(objects, bound)).copied().unwrap_or(END);
                // A step that uses the newest atom twice belongs to the first pattern that does.
                let is_earlier =
                    self.first.is_some_and(|first| pattern < first && std::ptr::eq(relation, self.relations[first]));
                if is_earlier && row as usize + 1 == relation.nodes.len() {
                    row = index.next[row as usize];
                }
                while row != END {
                    self.try_row(builder, pattern, bound, row as usize, later)?;
                    row = index.next[row as usize];
                }
                Ok(())
            }
        }
    }

    #[inline]
    fn try_row(
        &mut self,
        builder: &mut Builder<'a>,
        pattern: usize,
        bound: u64,
        row: usize,
        later: &[Stage<'a>],
    ) -> Result<(), Limit> {
        let (relation, places) = (self.relations[pattern], &self.schema.patterns[pattern].places);
        let (objects, scope) = (relation.row(row), &mut builder.exprs.scope);
        for (at, (place, object)) in places.iter().zip(objects).enumerate() {
            if let (Place::Param(param), 0) = (place, bound >> at & 1) {
                if !self.members[*param as usize].contains(object.index()) {
                    return Ok(());
                }
                scope[*param as usize] = *object;
            }
        }
        // This catches a parameter that is used twice, and rows that only hash alike.
        if places.iter().zip(objects).any(|(place, object)| place.object(scope) != *object) {
            return Ok(());
        }
        self.matched[pattern] = relation.nodes[row];
        self.extend(builder, later)
    }
}

impl Place {
    #[inline]
    fn object(self, scope: &[ObjectId]) -> ObjectId {
        match self {
            Place::Param(param) => scope[param as usize],
            Place::Object(object) => object,
        }
    }
}

impl Relation {
    #[inline]
    fn row(&self, row: usize) -> &[ObjectId] {
        &self.places[row * self.width..][..self.width]
    }

    fn push(&mut self, args: &[ObjectId], value: Option<ObjectId>, node: Cond) {
        let from = self.places.len();
        self.places.extend(args.iter().copied().chain(value));
        self.nodes.push(node);
        self.indexes.iter_mut().for_each(|index| index.push(&self.places[from..]));
    }

    fn index(&mut self, bound: u64) -> usize {
        self.indexes.iter().position(|index| index.bound == bound).unwrap_or_else(|| {
            let mut index = Index { bound, heads: HashMap::default(), next: Vec::new() };
            (0..self.nodes.len()).for_each(|row| index.push(self.row(row)));
            self.indexes.push(index);
            self.indexes.len() - 1
        })
    }

    fn count_distinct(&mut self) {
        let column = |at: usize| self.places.iter().skip(at).step_by(self.width).map(|object| object.index());
        self.distinct = (0..self.width).map(|at| column(at).collect::<FixedBitSet>().count_ones(..)).collect();
    }
}

impl Index {
    fn push(&mut self, row: &[ObjectId]) {
        let previous = self.heads.insert(hash(row.iter().copied(), self.bound), self.next.len() as u32);
        self.next.push(previous.unwrap_or(END));
    }
}

#[inline]
fn hash(objects: impl Iterator<Item = ObjectId>, bound: u64) -> u64 {
    objects.enumerate().filter(|(at, _)| bound >> at & 1 == 1).fold(0, |hash, (_, object)| mix(hash, object))
}
