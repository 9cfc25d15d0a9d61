//! Sorts an action's needs by how grounding uses them, and orders its joins.

use telos_model::{Action, Compare, Expr, FactId, IdVec, Kind, Model, ObjectId, Triggers, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Param(u32),
    Object(ObjectId),
}

/// A need that only a reached atom can meet. For a fact whose value is an object, that is the last place.
pub(super) struct Pattern {
    pub(super) fact: FactId,
    pub(super) places: smallvec::SmallVec<Place, 4>,
}

#[derive(Default)]
pub(super) struct Schema<'a> {
    /// Needs without parameters. The action is left alone until all are possible.
    pub(super) gates: smallvec::SmallVec<&'a Expr, 4>,
    pub(super) patterns: Vec<Pattern>,
    /// Needs that are the same in every state, with the parameters that they read.
    filters: Vec<(&'a Expr, Vec<u32>)>,
    pub(super) rest: Vec<&'a Expr>,
}

pub(super) enum Stage<'a> {
    /// Finds the atoms that fit a pattern, by the places that are already bound.
    Match {
        pattern: usize,
        bound: u64,
        index: usize,
    },
    /// Tries every object for a parameter that no pattern binds.
    Each(u32),
    Filter(&'a Expr),
}

impl<'a> Schema<'a> {
    pub(super) fn new(model: &'a Model, action: &'a Action, fluent: &IdVec<FactId, bool>) -> Schema<'a> {
        let mut schema = Schema::default();
        let triggers = action.trigger.iter().filter(|_| model.triggers == Triggers::Ahead);
        for clause in triggers.chain(&action.needs) {
            clause.expr.conjuncts(&mut |need| {
                let (mut params, mut changes, mut timed): (Vec<u32>, bool, bool) = Default::default();
                need.walk(&mut |part| match part {
                    Expr::Var(var) if (*var as usize) < action.params.len() => params.push(*var),
                    Expr::Fact(fact, _) => changes |= fluent[*fact],
                    Expr::Rule(..) | Expr::Today => (changes, timed) = (true, action.after.is_some()),
                    _ => {}
                });
                if params.is_empty() && !timed {
                    schema.gates.push(need);
                } else if let Some(pattern) = Pattern::new(model, need) {
                    schema.patterns.push(pattern);
                } else if changes {
                    schema.rest.push(need);
                } else {
                    schema.filters.push((need, params));
                }
            });
        }
        schema
    }

    /// Orders the joins greedily, after `first` if given. `estimate` says how many atoms a pattern will find with
    /// those places bound, and `index` gives the index that finds them.
    pub(super) fn stages(
        &self,
        params: usize,
        first: Option<usize>,
        estimate: impl Fn(&Pattern, u64) -> f64,
    ) -> Vec<Stage<'a>> {
        let mut bound: Vec<bool> = vec![false; params];
        let mut patterns: Vec<usize> = (0..self.patterns.len()).collect();
        let mut filters: Vec<&(&Expr, Vec<u32>)> = self.filters.iter().collect();
        let mut stages: Vec<Stage<'a>> = Vec::new();
        loop {
            let places = |pattern: usize| self.patterns[pattern].bound(&bound);
            let guesses =
                patterns.iter().map(|pattern| (estimate(&self.patterns[*pattern], places(*pattern)), *pattern));
            let best = || guesses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pattern)| pattern);
            if let Some(pattern) = first.filter(|_| stages.is_empty()).or_else(best) {
                stages.push(Stage::Match { pattern, bound: places(pattern), index: 0 });
                patterns.retain(|other| *other != pattern);
                for place in &self.patterns[pattern].places {
                    if let Place::Param(param) = place {
                        bound[*param as usize] = true;
                    }
                }
            } else {
                // Parameters that a filter reads come first, so that it can cut the rest short.
                let filtered = filters.iter().flat_map(|(_, reads)| reads.iter().copied());
                let Some(param) = filtered.chain(0..params as u32).find(|param| !bound[*param as usize]) else {
                    return stages;
                };
                bound[param as usize] = true;
                stages.push(Stage::Each(param));
            }
            let ready = filters.extract_if(.., |(_, reads)| reads.iter().all(|param| bound[*param as usize]));
            stages.extend(ready.map(|(filter, _)| Stage::Filter(filter)));
        }
    }
}

impl Pattern {
    fn new(model: &Model, need: &Expr) -> Option<Pattern> {
        let place = |expr: &Expr| match expr {
            Expr::Var(var) => Some(Place::Param(*var)),
            Expr::Const(Value::Object(object)) => Some(Place::Object(*object)),
            _ => None,
        };
        let (atom, value) = match need {
            Expr::Compare(Compare::Eq, sides) if place(&sides[0]).is_some() => (&sides[1], Some(&sides[0])),
            Expr::Compare(Compare::Eq, sides) => (&sides[0], Some(&sides[1])),
            _ => (need, None),
        };
        let Expr::Fact(fact, args) = atom else { return None };
        // Only atoms that a world lists can be joined, so the value that the rest have must not meet the need.
        let declared = &model.facts[*fact];
        let listed = match declared.kind {
            Kind::Bool => value.is_none() && declared.start != Value::TRUE,
            Kind::Object(_) => args.is_empty() || !declared.start.is_known(),
            _ => false,
        };
        let places = args.iter().chain(value).map(place).collect::<Option<_>>()?;
        (listed && args.len() < 64).then_some(Pattern { fact: *fact, places })
    }

    /// A bit for each place whose object is settled.
    fn bound(&self, params: &[bool]) -> u64 {
        let settled = |place: &Place| !matches!(place, Place::Param(param) if !params[*param as usize]);
        self.places.iter().enumerate().map(|(at, place)| u64::from(settled(place)) << at).sum()
    }
}
