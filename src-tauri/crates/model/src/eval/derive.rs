//! Works out derived facts on demand. A recursive rule takes its least fixed point in the order false < unknown <
//! true, over only the atoms that the question leads to.

use foldhash::HashMap;

use super::{Evaluator, Read, Scope};
use crate::{Args, Kind, RuleId, Value};

#[derive(Default)]
pub(super) struct Table {
    ids: HashMap<(RuleId, Args), usize>,
    entries: Vec<Entry>,
    /// The entry being evaluated, while a recursive stratum is being solved.
    current: Option<usize>,
    queue: Vec<usize>,
}

struct Entry {
    rule: RuleId,
    args: Args,
    value: Value,
    reads: Vec<Read>,
    /// Entries to evaluate again if this one changes.
    waiting: Vec<usize>,
}

impl Table {
    pub(super) fn reads(&self, entry: usize) -> &[Read] {
        &self.entries[entry].reads
    }
}

impl Evaluator<'_> {
    pub(super) fn derive(&mut self, id: RuleId, args: Args) -> Value {
        let (model, table) = (self.model, &mut self.derived);
        let rule = &model.rules[id];
        if !model.fits(&rule.params, &args) {
            return if rule.kind == Kind::Bool { Value::FALSE } else { Value::Unknown };
        }
        let fresh = table.entries.len();
        let entry = *table.ids.entry((id, args.clone())).or_insert(fresh);
        if entry == fresh {
            table.entries.push(Entry { rule: id, args, value: Value::FALSE, reads: Vec::new(), waiting: Vec::new() });
        }
        match table.current.filter(|current| model.rules[table.entries[*current].rule].stratum == rule.stratum) {
            Some(current) => {
                table.entries[entry].waiting.push(current);
                table.queue.extend((entry == fresh).then_some(entry));
            }
            None if entry == fresh => self.solve(entry),
            None => {}
        }
        if self.written.is_some() {
            self.reads.push(Read::Derived(entry));
        }
        self.derived.entries[entry].value.clone()
    }

    fn solve(&mut self, first: usize) {
        let (outer, floor) = (self.derived.current, self.derived.queue.len());
        self.derived.queue.push(first);
        while self.derived.queue.len() > floor
            && let Some(id) = self.derived.queue.pop()
        {
            let entry = &self.derived.entries[id];
            if entry.value == Value::TRUE {
                continue;
            }
            let (rule, mut scope, mark) =
                (&self.model.rules[entry.rule], Scope::from(entry.args.as_slice()), self.reads.len());
            self.derived.current = Some(id);
            let value = self.eval(&rule.body.expr, &mut scope);
            let entry = &mut self.derived.entries[id];
            if value == Value::TRUE {
                entry.reads.clear();
            }
            entry.reads.extend(self.reads.drain(mark..));
            if entry.value != value {
                entry.value = value;
                self.derived.queue.append(&mut entry.waiting);
            }
        }
        self.derived.current = outer;
    }
}
