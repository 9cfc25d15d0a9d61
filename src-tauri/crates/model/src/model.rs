//! What a library or a PDDL task declares.

use crate::{
    ActionId, Advisory, Atom, Binder, Clause, Correction, Critic, Date, DimensionId, EffectClause, Evaluator,
    Execution, FactId, GoalId, Hazard, IdVec, Kind, Num, ObjectId, Origin, RuleId, Sensor, State, Test, TypeId, Value,
    World,
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Model {
    pub name: String,
    pub about: String,
    pub types: IdVec<TypeId, Type>,
    /// Each name once, whatever types it belongs to.
    pub objects: IdVec<ObjectId, Object>,
    pub facts: IdVec<FactId, Fact>,
    /// Call [`Model::stratify`] after changing these.
    pub rules: IdVec<RuleId, Rule>,
    pub actions: IdVec<ActionId, Action>,
    pub goals: IdVec<GoalId, Goal>,
    pub dimensions: IdVec<DimensionId, Dimension>,
    /// The dimension that counts days from start to goal, if anything asks for it.
    pub elapsed: Option<DimensionId>,
    /// What every plan costs before its first step: the starting value of a PDDL metric.
    pub base_cost: Num,
    pub metric: Option<Metric>,
    /// The one named `default` is used unless another is asked for.
    pub worlds: Vec<NamedWorld>,
    pub holidays: Vec<Date>,
    pub triggers: Triggers,
    pub advisories: Vec<Advisory>,
    pub critics: Vec<Critic>,
    pub corrections: Vec<Correction>,
    pub hazards: Vec<Hazard>,
    pub tests: Vec<Test>,
}

/// A set of objects. Subtypes, `either` and lists of names are all spelt out as sets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Type {
    pub name: String,
    pub origin: Origin,
    objects: Vec<ObjectId>,
    sorted: Vec<ObjectId>,
}

impl Type {
    /// `objects` are distinct, and in the order to show them.
    pub fn new(name: String, objects: Vec<ObjectId>, origin: Origin) -> Type {
        let mut sorted = objects.clone();
        sorted.sort_unstable();
        Type { name, origin, objects, sorted }
    }

    pub fn objects(&self) -> &[ObjectId] {
        &self.objects
    }

    pub fn contains(&self, object: ObjectId) -> bool {
        self.sorted.binary_search(&object).is_ok()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Object {
    pub name: String,
    pub origin: Origin,
}

/// A plain fact, or a family of them with one [`Atom`] for each choice of arguments.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fact {
    pub name: String,
    pub about: String,
    pub of: Vec<TypeId>,
    pub kind: Kind,
    /// The value of every atom that a world doesn't set.
    pub start: Value,
    pub phrases: Vec<String>,
    /// Left out of exports unless asked for.
    pub private: bool,
    pub sensor: Option<Box<Sensor>>,
    pub origin: Origin,
}

/// A derived fact. A condition is false of arguments outside its parameters' types.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Rule {
    pub name: String,
    pub about: String,
    pub params: Vec<Binder>,
    pub kind: Kind,
    pub body: Clause,
    /// Set by [`Model::stratify`]. A rule reads only rules of its own stratum or a lower one.
    pub stratum: u32,
    /// Set by [`Model::stratify`]: whether the rule depends on itself.
    pub recursive: bool,
    pub origin: Origin,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Action {
    pub name: String,
    pub about: String,
    pub source: String,
    pub params: Vec<Binder>,
    pub trigger: Vec<Clause>,
    pub needs: Vec<Clause>,
    pub effects: Vec<EffectClause>,
    /// Dimensions that aren't listed cost nothing, so an empty list is a free action.
    pub cost: Vec<(DimensionId, Clause)>,
    pub once: bool,
    pub after: Option<Box<Clause>>,
    /// Rounded up to whole days.
    pub days: Option<Box<Clause>>,
    pub by: Option<Box<Clause>>,
    pub later: Option<Box<Later>>,
    /// Absent where the library has none of the keys for running.
    pub execution: Option<Box<Execution>>,
    pub origin: Origin,
}

/// Effects that land `wait` days after their step ends, and read the world as it is then.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Later {
    pub wait: Clause,
    pub effects: Vec<EffectClause>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Goal {
    pub name: String,
    pub about: String,
    pub wants: Vec<Clause>,
    /// Must hold after every step, and whenever waiting effects have landed.
    pub keeps: Vec<Clause>,
    pub prefers: Vec<Preference>,
    pub budget: Vec<(DimensionId, Num)>,
    pub when: Vec<Clause>,
    pub priority: Option<Clause>,
    pub phrases: Vec<String>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Preference {
    pub want: Clause,
    /// Added to the cost of a plan that ends without `want` holding.
    pub worth: Num,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dimension {
    pub name: String,
    /// Zero or more.
    pub weight: Num,
    pub origin: Origin,
}

/// A PDDL metric that can't be written as costs of steps. A plan's cost is then its value in the last world, and
/// the costs of actions only guide the search.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Metric {
    pub value: Clause,
    pub maximize: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NamedWorld {
    pub name: String,
    pub about: String,
    /// Applied in order over the facts' starting values.
    pub set: Vec<Assignment>,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assignment {
    pub atom: Atom,
    pub value: Value,
    pub origin: Origin,
}

/// When a plan checks its steps' triggers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Triggers {
    /// At the point where each step would fire.
    #[default]
    Ahead,
    /// Once, in the world where the plan starts.
    Now,
}

impl Action {
    /// The immediate effects, then those that land later.
    pub fn all_effects(&self) -> impl Iterator<Item = &EffectClause> {
        self.effects.iter().chain(self.later.iter().flat_map(|later| &later.effects))
    }

    pub fn uses_calendar(&self) -> bool {
        self.after.is_some() || self.days.is_some() || self.by.is_some() || self.later.is_some()
    }
}

impl Model {
    /// The world of that name, or `None` if there is none.
    pub fn world(&self, name: &str) -> Option<World> {
        let named = self.worlds.iter().find(|world| world.name == name)?;
        Some(World::with(self, named.set.iter().map(|set| (set.atom.clone(), set.value.clone()))))
    }

    /// The facts' starting values, under the world named `default` if there is one.
    pub fn default_world(&self) -> World {
        self.world("default").unwrap_or_else(|| World::new(self))
    }

    /// For each fact, whether any action can write it.
    pub fn written_facts(&self) -> IdVec<FactId, bool> {
        let mut written: IdVec<FactId, bool> = self.facts.iter().map(|_| false).collect();
        for clause in self.actions.iter().flat_map(Action::all_effects) {
            clause.effect.walk(&mut |effect| effect.target().into_iter().for_each(|fact| written[fact] = true));
        }
        written
    }

    /// Whether a fact of this kind can have this value.
    pub fn admits(&self, kind: Kind, value: &Value) -> bool {
        match (kind, value) {
            (Kind::Object(of), Value::Object(object)) => self.types[of].contains(*object),
            (_, Value::Unknown)
            | (Kind::Bool, Value::Bool(_))
            | (Kind::Number, Value::Number(_))
            | (Kind::Date, Value::Date(_))
            | (Kind::Text, Value::Text(_)) => true,
            _ => false,
        }
    }

    /// Whether `args` are one object of the right type for each parameter.
    pub fn fits(&self, params: &[Binder], args: &[ObjectId]) -> bool {
        params.len() == args.len() && params.iter().zip(args).all(|(param, arg)| self.types[param.of].contains(*arg))
    }

    /// Every choice of one object from each type, with the last changing fastest.
    pub fn tuples(&self, types: impl IntoIterator<Item = TypeId>) -> impl Iterator<Item = crate::Args> {
        let domains: Vec<&[ObjectId]> = types.into_iter().map(|of| self.types[of].objects()).collect();
        let count = domains.iter().fold(1_usize, |count, domain| count.saturating_mul(domain.len()));
        (0..count).map(move |mut index| {
            let mut args = crate::Args::from_elem(ObjectId(0), domains.len());
            for (arg, domain) in args.iter_mut().zip(&domains).rev() {
                *arg = domain[index % domain.len()];
                index /= domain.len();
            }
            args
        })
    }

    /// The competing goals to try, in order: those that are unmet and whose `when` holds, highest priority first.
    /// A priority that is absent or unknown counts as zero, and ties keep the library's order.
    pub fn open_goals(&self, state: &State) -> Vec<GoalId> {
        let mut eval = Evaluator::new(self, &state.world, state.today);
        let mut open: Vec<(GoalId, Num)> = Vec::new();
        for (id, goal) in self.goals.entries() {
            if eval.all_hold(&goal.when, &[]) && !eval.all_hold(&goal.wants, &[]) {
                let priority = goal.priority.as_ref().and_then(|priority| eval.value(&priority.expr, &[]).as_number());
                open.push((id, priority.unwrap_or_default()));
            }
        }
        open.sort_by_key(|(_, priority)| std::cmp::Reverse(*priority));
        open.into_iter().map(|(id, _)| id).collect()
    }
}
