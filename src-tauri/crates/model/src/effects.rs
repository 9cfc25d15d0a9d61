//! What a list of effects changes. All of them read the world as it was before.

use crate::eval::Scope;
use crate::{Arith, Atom, Date, Effect, EffectClause, Evaluator, Expr, Model, Num, ObjectId, Origin, Value, World};

/// One atom that effects wrote. The value may be the one that it had.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub atom: Atom,
    pub before: Value,
    pub after: Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EffectError {
    /// The effect written at this origin reads an unknown value.
    Unknown(Origin),
    /// Two effects give this atom different values.
    Clash(Atom),
    Overflow,
}

enum Write {
    Set(Value),
    Add(Num),
}

type Writes = Vec<(Atom, Write)>;

impl Evaluator<'_> {
    /// What `effects` would do, with one change for each atom that they write, in order of atoms.
    pub fn changes(&mut self, effects: &[EffectClause], args: &[ObjectId]) -> Result<Vec<Change>, EffectError> {
        let mut writes = Writes::new();
        for clause in effects {
            if self.collect(&clause.effect, &mut Scope::from(args), &mut writes).is_none() {
                return Err(if self.overflowed() {
                    EffectError::Overflow
                } else {
                    EffectError::Unknown(clause.origin)
                });
            }
        }
        writes.sort_by(|a, b| a.0.cmp(&b.0));
        writes.chunk_by(|a, b| a.0 == b.0).map(|writes| self.merge(writes)).collect()
    }

    /// `None` if the effect reads an unknown value.
    fn collect(&mut self, effect: &Effect, scope: &mut Scope, writes: &mut Writes) -> Option<()> {
        match effect {
            Effect::Set { fact, args, value } => {
                let atom = Atom { fact: *fact, args: self.args(args, scope)? };
                let result = self.eval(value, scope);
                (result.is_known() || matches!(value, Expr::Const(_))).then(|| writes.push((atom, Write::Set(result))))
            }
            Effect::Add { fact, args, amount } => {
                let atom = Atom { fact: *fact, args: self.args(args, scope)? };
                let amount = self.eval(amount, scope).as_number()?;
                self.world.get(&atom).is_known().then(|| writes.push((atom, Write::Add(amount))))
            }
            Effect::If(condition, effects) => match self.eval(condition, scope).as_bool()? {
                true => effects.iter().try_for_each(|effect| self.collect(effect, scope, writes)),
                false => Some(()),
            },
            Effect::Each(vars, effects) => {
                let wanted = if let [Effect::If(condition, _)] = &effects[..] { Some((condition, true)) } else { None };
                let mut result = Some(());
                self.for_each(vars, wanted, scope, &mut |eval, scope| {
                    result = effects.iter().try_for_each(|effect| eval.collect(effect, scope, writes));
                    result.is_some()
                });
                result
            }
        }
    }

    /// True wins over false and increments add up, as in PDDL.
    fn merge(&self, writes: &[(Atom, Write)]) -> Result<Change, EffectError> {
        let atom = writes[0].0.clone();
        let (mut set, mut added): (Option<&Value>, Option<Num>) = (None, None);
        for (_, write) in writes {
            match (write, set) {
                (Write::Add(amount), _) => {
                    added = Some(added.unwrap_or_default().checked_add(*amount).ok_or(EffectError::Overflow)?);
                }
                (Write::Set(new), None) => set = Some(new),
                (Write::Set(new @ Value::Bool(_)), Some(old @ Value::Bool(_))) => set = Some(new.max(old)),
                (Write::Set(new), Some(old)) if new == old => {}
                (Write::Set(_), Some(_)) => return Err(EffectError::Clash(atom)),
            }
        }
        let before = self.world.get(&atom).clone();
        let after = match (set, added) {
            (Some(value), None) => value.clone(),
            (None, Some(amount)) => Arith::Add.apply(&before, &Value::Number(amount)).ok_or(EffectError::Overflow)?,
            _ => return Err(EffectError::Clash(atom)),
        };
        Ok(Change { atom, before, after })
    }
}

impl World {
    /// Applies effects all at once, outside any step: an edit, a hazard or a surprise.
    pub fn apply(
        &mut self,
        model: &Model,
        effects: &[EffectClause],
        args: &[ObjectId],
        today: Date,
    ) -> Result<Vec<Change>, EffectError> {
        let changes = Evaluator::new(model, self, today).changes(effects, args)?;
        self.commit(&changes);
        Ok(changes)
    }

    pub fn commit(&mut self, changes: &[Change]) {
        for change in changes {
            self.set(change.atom.clone(), change.after.clone());
        }
    }

    pub fn revert(&mut self, changes: &[Change]) {
        for change in changes.iter().rev() {
            self.set(change.atom.clone(), change.before.clone());
        }
    }
}
