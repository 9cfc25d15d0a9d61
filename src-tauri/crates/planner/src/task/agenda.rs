//! The clock, and the list of waiting effects. A state holds the number of its list.
//!
//! Landing is an operator like any other, but for its turn: only the first of the list may land, and no step may
//! start while it is due.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::{Cost, OpId, Task, View};

/// Present where the clock matters and some step moves it.
pub struct Calendar {
    pub clock: u32,
    /// The cost of each day that passes, beyond what operators' own costs cover.
    pub day_cost: Cost,
    /// The word that numbers the list of waiting effects, if there are any such effects.
    pub agenda: Option<usize>,
    /// The slot for the date of the first of them, if an effect reads it.
    pub next_due: Option<u32>,
    /// Whether sooner is never worse, so that a step which only passes time is useless.
    pub hurried: bool,
    pub horizon: Option<Horizon>,
}

/// Beyond the last date that the task names, only the distances between dates matter, and only up to `gap`. Closing
/// longer gaps in the past leaves finitely many states, however long the clock runs.
pub struct Horizon {
    pub last_named: i64,
    pub gap: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entry {
    pub due: i64,
    pub landing: OpId,
}

type Entries = SmallVec<Entry, 6>;

#[derive(Default)]
pub(super) struct Agendas {
    /// Each list, and whether it is part-way through the landings of one day.
    lists: IndexSet<(Entries, bool), FixedState>,
    entries: usize,
}

impl Agendas {
    pub(super) fn clear(&mut self) {
        self.lists.clear();
        self.entries = 0;
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.lists.capacity() * size_of::<(Entries, bool, u64)>() + self.entries * size_of::<Entry>()
    }
}

impl View {
    fn list(&self, task: &Task) -> Option<&(Entries, bool)> {
        Some(&self.agendas.lists[self.state[task.calendar.as_ref()?.agenda?] as usize])
    }

    #[inline]
    pub fn agenda(&self, task: &Task) -> &[Entry] {
        self.list(task).map_or(&[], |(entries, _)| entries)
    }

    pub(super) fn is_midway(&self, task: &Task) -> bool {
        self.list(task).is_some_and(|(_, midway)| *midway)
    }

    pub fn today(&self, task: &Task) -> Option<i64> {
        task.numbers.day(task.calendar.as_ref()?.clock, &self.state)
    }

    #[inline]
    pub fn is_overdue(&self, task: &Task) -> bool {
        self.agenda(task).first().is_some_and(|next| Some(next.due) <= self.today(task))
    }

    pub(super) fn is_its_turn(&mut self, task: &Task, id: OpId) -> bool {
        let (op, Some(next)) = (&task.ops[id as usize], self.agenda(task).first().copied()) else { return true };
        match op.extra.as_ref().and_then(|extra| extra.rare.starts) {
            _ if op.lands() => next.landing == id,
            Some(starts) => self.value(task, starts).as_date().is_some_and(|starts| starts.days() < next.due),
            None => !self.is_overdue(task),
        }
    }

    /// Finishes applying an operator, and returns the cost of the days that passed.
    pub(super) fn pass_time(&mut self, task: &Task, calendar: &Calendar, id: OpId, next: &mut [u64]) -> Option<Cost> {
        let (op, numbers) = (&task.ops[id as usize], &task.numbers);
        let (before, after) = (numbers.day(calendar.clock, &self.state)?, numbers.day(calendar.clock, next)?);
        let (mut entries, mut midway, mut is_news): (Entries, bool, bool) =
            (self.agenda(task).into(), false, op.lands());
        if op.lands() {
            let due = entries.remove(0).due;
            midway = entries.first().is_some_and(|next| next.due == due);
        } else if let Some((due, landing)) = op.extra.as_ref().and_then(|extra| extra.rare.schedules) {
            let entry = Entry { due: self.value(task, due).as_date()?.days(), landing };
            let effects = &task.ops[landing as usize];
            let only_sets =
                effects.changes().is_empty() && effects.updates().iter().all(|update| update.slot == calendar.clock);
            let is_sooner = |other: &Entry| other.landing == landing && other.due <= entry.due;
            is_news = !only_sets || !(self.all_hold(&task.sets[landing]) || entries.iter().any(is_sooner));
            if !(only_sets && entries.contains(&entry)) {
                add(task, &mut entries, entry);
            }
        }
        let clock = numbers.slots[calendar.clock as usize].word;
        if calendar.hurried && !is_news && (0..next.len()).all(|word| word == clock || next[word] == self.state[word]) {
            return None;
        }
        if let Some(horizon) = calendar.horizon.as_ref().filter(|horizon| after > horizon.last_named + horizon.gap) {
            close_gaps(task, calendar, horizon, &mut entries, next);
        }
        self.store_agenda(task, entries, midway, next);
        Some(calendar.day_cost.saturating_mul((after - before) as Cost))
    }

    /// Gives a starting state its waiting effects.
    pub fn start_agenda(&mut self, task: &Task, waiting: impl Iterator<Item = Entry>, state: &mut [u64]) {
        self.store_agenda(task, waiting.collect(), false, state);
    }

    fn store_agenda(&mut self, task: &Task, entries: Entries, midway: bool, state: &mut [u64]) {
        let Some(Calendar { agenda: Some(word), next_due, .. }) = task.calendar else { return };
        if let Some(slot) = next_due {
            task.numbers.set_day(slot, entries.first().map_or(0, |next| next.due), state);
        }
        let spilled = if entries.spilled() { entries.capacity() } else { 0 };
        let (number, is_new) = self.agendas.lists.insert_full((entries, midway));
        self.agendas.entries += if is_new { spilled } else { 0 };
        state[word] = number as u64;
    }
}

/// Keeps the order in which the model lands them.
fn add(task: &Task, entries: &mut Entries, entry: Entry) {
    let key = |entry: &Entry| (entry.due, task.ops[entry.landing as usize].action, &task.args[entry.landing]);
    entries.insert(entries.partition_point(|other| key(other) <= key(&entry)), entry);
}

fn close_gaps(task: &Task, calendar: &Calendar, horizon: &Horizon, entries: &mut Entries, state: &mut [u64]) {
    let numbers = &task.numbers;
    let slots = || {
        (0..numbers.slots.len() as u32)
            .filter(|slot| numbers.slots[*slot as usize].date && Some(*slot) != calendar.next_due)
    };
    let today = numbers.day(calendar.clock, state);
    let days = slots().filter_map(|slot| numbers.day(slot, state)).chain(entries.iter().map(|entry| entry.due));
    let mut past: SmallVec<i64, 16> = days.filter(|day| *day > horizon.last_named && Some(*day) <= today).collect();
    past.push(horizon.last_named);
    past.sort_unstable();
    for pair in past.windows(2).rev() {
        // Whole weeks, so that business days stay as they are.
        let excess = (pair[1] - pair[0] - horizon.gap).max(0) / 7 * 7;
        if excess > 0 {
            for slot in slots() {
                if let Some(day) = numbers.day(slot, state).filter(|day| *day > pair[0]) {
                    numbers.set_day(slot, day - excess, state);
                }
            }
            entries.iter_mut().filter(|entry| entry.due > pair[0]).for_each(|entry| entry.due -= excess);
        }
    }
}
