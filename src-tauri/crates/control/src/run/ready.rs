//! The steps that could fire now, for the strategies that don't plan.

use telos_model::{Action, Args, Binder, Evaluator, Expr, Model, ObjectId, State, Step};

/// The conditions of each of a model's actions, in the order in which its parameters let them be checked.
pub struct Readiness(Vec<Vec<Vec<Expr>>>);

impl Readiness {
    pub fn new(model: &Model) -> Readiness {
        Readiness(model.actions.iter().map(checks_by_depth).collect())
    }

    /// Every step whose trigger and needs hold, in declared order. An action with `after` reads its needs on a later
    /// day, so only its trigger is checked.
    pub fn steps(&self, model: &Model, state: &State) -> Vec<Step> {
        let mut eval = Evaluator::new(model, &state.world, state.today);
        let mut steps: Vec<Step> = Vec::new();
        for ((id, action), checks) in model.actions.entries().zip(&self.0) {
            let mut search = Search { eval: &mut eval, model, params: &action.params, checks };
            // Parameters that aren't chosen yet hold a stand-in, which no condition at that depth reads.
            let firsts = action.params.iter().map(|param| search.domain(param).first().copied());
            if let Some(mut args) = firsts.collect::<Option<Args>>() {
                search.extend(&mut args, 0, &mut |args| steps.push(Step::new(id, args)));
            }
        }
        steps
    }
}

/// For each number of chosen parameters, the conditions that can first be checked then.
fn checks_by_depth(action: &Action) -> Vec<Vec<Expr>> {
    let mut checks: Vec<Vec<Expr>> = vec![Vec::new(); action.params.len() + 1];
    let needs = if action.after.is_some() { &[][..] } else { &action.needs };
    for clause in action.trigger.iter().chain(needs) {
        clause.expr.conjuncts(&mut |part| {
            let mut depth = 0;
            part.walk(&mut |expr| match expr {
                Expr::Var(var) if (*var as usize) < action.params.len() => depth = depth.max(*var as usize + 1),
                _ => {}
            });
            checks[depth].push(part.clone());
        });
    }
    checks
}

struct Search<'a, 'm> {
    eval: &'a mut Evaluator<'m>,
    model: &'a Model,
    params: &'a [Binder],
    checks: &'a [Vec<Expr>],
}

impl<'a> Search<'a, '_> {
    fn domain(&self, param: &Binder) -> &'a [ObjectId] {
        self.model.types[param.of].objects()
    }

    fn extend(&mut self, args: &mut Args, depth: usize, found: &mut impl FnMut(&Args)) {
        if !self.checks[depth].iter().all(|check| self.eval.holds(check, args)) {
            return;
        }
        let Some(param) = self.params.get(depth) else { return found(args) };
        for object in self.domain(param) {
            args[depth] = *object;
            self.extend(args, depth + 1, found);
        }
    }
}
