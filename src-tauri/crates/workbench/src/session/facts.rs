//! The world as a list of groups and facts, a page at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use specta::Type;
use telos_control::{Datum, FactKey};
use telos_model::{Args, Atom, Evaluator, Expr, FactId, Goal, Kind, Model, Plan, RuleId, State, Stepper, TypeId};

use super::replan::Shown;
use super::{Inputs, Place, Session};
use crate::Result;

/// Past these, a group lists only its first matches and says so. The filter finds the rest.
const MOST_ROWS: usize = 250_000;
const MOST_SCANNED: usize = 4_000_000;
/// What each family gets even when the others have used up the rest.
const FAIR_SHARE: usize = 2_000;
const MOST_CHOICES: usize = 300;
const MOST_IN_A_PAGE: usize = 500;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct FactQuery {
    /// Words that must each be in the fact's name or an argument, in any case.
    pub filter: String,
    pub only_edited: bool,
    /// The ids of the groups whose facts are hidden.
    pub folded: Vec<String>,
    /// Rows keep their order for as long as this stays the same, so that none moves under the pointer.
    pub arrangement: u32,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FactPage {
    pub total: u32,
    pub first: u32,
    pub rows: Vec<WorldRow>,
}

#[derive(Debug, Clone, Serialize, Type)]
#[serde(tag = "kind", content = "row", rename_all = "snake_case")]
pub enum WorldRow {
    Group(FactGroup),
    Fact(FactRow),
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FactGroup {
    pub id: String,
    pub title: String,
    pub count: u32,
    /// Whether it has more facts than it lists.
    pub cut_short: bool,
    pub folded: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FactRow {
    pub fact: FactKey,
    /// `road(depot, shop)`
    pub label: String,
    pub about: String,
    pub control: FactControl,
    pub value: Datum,
    /// What the files say, where that differs.
    pub in_file: Option<String>,
    pub sensed: bool,
    pub place: Option<Place>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
#[serde(tag = "kind", content = "choices", rename_all = "snake_case")]
pub enum FactControl {
    Bool,
    Number,
    Date,
    Text,
    /// No choices means too many to list, so the name is typed.
    Name(Vec<String>),
    /// Worked out by a rule, and so not editable.
    Derived,
}

enum Entry {
    Group(Box<FactGroup>),
    Stored(Atom),
    Derived(RuleId, Args),
}

pub(super) struct Listing {
    model: Arc<Model>,
    query: FactQuery,
    entries: Vec<Entry>,
}

impl Session {
    /// One stored fact, such as `road(depot, shop)`.
    pub fn fact(&self, label: &str) -> Result<FactRow> {
        let inputs = self.inputs();
        Ok(stored_row(&inputs, &inputs.library().atom(label)?))
    }

    /// `played` is how many steps of the plan on show have been played. Only derived facts follow it; the window
    /// has the changes to the others already.
    pub fn facts(&self, query: FactQuery, first: u32, count: u32, played: u32) -> FactPage {
        let mut listing = self.listing.lock();
        let (inputs, shown) = {
            let current = self.shared.lock();
            (Arc::clone(&current.inputs), current.shown.clone())
        };
        let model = &inputs.library().model;
        let shown = shown.filter(|shown| Arc::ptr_eq(&shown.inputs.library().model, model));
        listing.take_if(|old| !Arc::ptr_eq(&old.model, model) || old.query != query);
        let entries = &listing.get_or_insert_with(|| Listing::new(&inputs, shown.as_deref(), query)).entries;
        let later = shown.filter(|_| played > 0).and_then(|shown| shown.state_after(played as usize));
        let state = later.as_ref().unwrap_or(&inputs.state);
        let mut eval = Evaluator::new(model, &state.world, state.today);
        let page = entries.iter().skip(first as usize).take(MOST_IN_A_PAGE.min(count as usize));
        let rows = page.map(|entry| match entry {
            Entry::Group(group) => WorldRow::Group((**group).clone()),
            Entry::Stored(atom) => WorldRow::Fact(stored_row(&inputs, atom)),
            Entry::Derived(rule, args) => WorldRow::Fact(derived_row(&inputs, &mut eval, *rule, args)),
        });
        FactPage { total: entries.len() as u32, first, rows: rows.collect() }
    }
}

impl Shown {
    fn state_after(&self, steps: usize) -> Option<State> {
        let (all, anywhere) = (&self.plan.steps, Goal::default());
        let (goal, waits) = if steps > all.len() { (&self.task.goal, self.plan.waits) } else { (&anywhere, 0) };
        let plan = Plan { steps: all[..steps.min(all.len())].to_vec(), waits };
        Some(Stepper::new(&self.task.model, goal).simulate(&self.task.start, &plan).ok()?.end)
    }

    /// The atoms that the plan reads from the starting world, and the others that it changes.
    fn atoms(&self) -> [BTreeSet<Atom>; 2] {
        let (mut read, mut written) = (BTreeSet::new(), BTreeSet::new());
        let stepper = Stepper::new(&self.task.model, &self.task.goal).tracing();
        let Ok(trace) = stepper.simulate(&self.task.start, &self.plan) else { return [read, written] };
        for step in &trace.steps {
            written.extend(step.landed_before.iter().flat_map(|landing| &landing.changes).map(|one| one.atom.clone()));
            read.extend(step.needs.iter().chain(&step.reads).filter(|atom| !written.contains(*atom)).cloned());
            let later = step.landed_after.iter().flat_map(|landing| &landing.changes);
            written.extend(step.changes.iter().chain(later).map(|change| change.atom.clone()));
        }
        written.extend(trace.landed.iter().flat_map(|landing| &landing.changes).map(|change| change.atom.clone()));
        read.extend(trace.needs.into_iter().filter(|atom| !written.contains(atom)));
        written.retain(|atom| !read.contains(atom));
        [read, written]
    }
}

/// Which of a filter's words each name has, as bits.
struct Matcher {
    words: Vec<String>,
    objects: Vec<u32>,
}

impl Matcher {
    fn new(model: &Model, filter: &str) -> Matcher {
        let words = filter.split(|c: char| c.is_whitespace() || "(),".contains(c)).filter(|word| !word.is_empty());
        let mut matcher = Matcher { words: words.take(31).map(str::to_lowercase).collect(), objects: Vec::new() };
        matcher.objects = model.objects.iter().map(|object| matcher.bits(&object.name)).collect();
        matcher
    }

    fn bits(&self, name: &str) -> u32 {
        let name = if self.words.is_empty() { String::new() } else { name.to_lowercase() };
        self.words.iter().enumerate().map(|(index, word)| u32::from(name.contains(word)) << index).sum()
    }

    fn accepts(&self, name_bits: u32, args: &Args) -> bool {
        args.iter().fold(name_bits, |bits, arg| bits | self.objects[arg.index()]) == (1 << self.words.len()) - 1
    }
}

impl Listing {
    fn new(inputs: &Inputs, shown: Option<&Shown>, query: FactQuery) -> Listing {
        let (model, world) = (&inputs.library().model, &inputs.state.world);
        let matcher = Matcher::new(model, &query.filter);
        let bits: Vec<u32> = model.facts.iter().map(|fact| matcher.bits(&fact.name)).collect();
        let only_edited = query.only_edited;
        let wanted = |atom: &Atom| {
            // Advisories may add facts of their own to the model that is planned.
            bits.get(atom.fact.index()).is_some_and(|bits| matcher.accepts(*bits, &atom.args))
                && (!only_edited || world.get(atom) != inputs.base.get(atom))
        };
        let exact = inputs.library().atom(&query.filter).ok();
        let mut listing = Listing { model: Arc::clone(model), query, entries: Vec::new() };
        let [read, written] = shown.map(Shown::atoms).unwrap_or_default();
        for (id, title, atoms) in
            [("(read)", "The plan depends on", &read), ("(written)", "The plan changes", &written)]
        {
            listing.group(id, title, atoms.iter().filter(|atom| wanted(atom)).cloned().map(Entry::Stored), false);
        }
        let others = |atom: &Atom| wanted(atom) && !read.contains(atom) && !written.contains(atom);
        let (plain, families): (Vec<FactId>, Vec<FactId>) =
            model.facts.ids().partition(|id| model.facts[*id].of.is_empty());
        let title = if listing.entries.is_empty() { "Facts" } else { "Other facts" };
        listing.group("(plain)", title, plain.into_iter().map(Atom::plain).filter(others).map(Entry::Stored), false);
        let mut scanned = 0;
        for fact in families {
            let (name, of) = (&model.facts[fact].name, &model.facts[fact].of);
            // Most of a family is at its starting value, so the atoms that aren't come first.
            let set = world.family(fact).chain(inputs.base.family(fact)).map(|(args, _)| Atom::new(fact, args));
            let first: BTreeSet<Atom> = set.chain(exact.clone().filter(|atom| atom.fact == fact)).collect();
            let (tuples, cut_short) = scan(model, of.iter().copied(), &mut scanned);
            let rest = tuples.map(|args| Atom { fact, args }).filter(|atom| others(atom) && !first.contains(atom));
            let atoms = first.iter().filter(|atom| others(atom)).cloned().chain(rest);
            listing.group(name, name, atoms.map(Entry::Stored), cut_short);
        }
        let (mut derived, mut cut_short) = (Vec::new(), false);
        for (id, rule) in model.rules.entries().filter(|_| !only_edited) {
            let (tuples, cut) = scan(model, rule.params.iter().map(|param| param.of), &mut scanned);
            let bits = matcher.bits(&rule.name);
            let mut found = tuples.filter(|args| matcher.accepts(bits, args)).map(|args| Entry::Derived(id, args));
            derived.extend(found.by_ref().take(FAIR_SHARE));
            cut_short |= cut || found.next().is_some();
        }
        listing.group("(derived)", "Derived", derived.into_iter(), cut_short);
        listing
    }

    fn group(&mut self, id: &str, title: &str, mut members: impl Iterator<Item = Entry>, cut_short: bool) {
        let room = MOST_ROWS.saturating_sub(self.entries.len()).max(FAIR_SHARE);
        let listed: Vec<Entry> = members.by_ref().take(room).collect();
        if listed.is_empty() {
            return;
        }
        let (cut_short, folded) =
            (cut_short || members.next().is_some(), self.query.folded.iter().any(|one| one == id));
        let group =
            FactGroup { id: id.to_owned(), title: title.to_owned(), count: listed.len() as u32, cut_short, folded };
        self.entries.push(Entry::Group(Box::new(group)));
        self.entries.extend(listed.into_iter().filter(|_| !folded));
    }
}

/// As many choices of arguments as are left to scan, and whether there are more.
fn scan(
    model: &Model,
    types: impl Iterator<Item = TypeId> + Clone,
    scanned: &mut usize,
) -> (impl Iterator<Item = Args>, bool) {
    let size = types.clone().fold(1_usize, |size, of| size.saturating_mul(model.types[of].objects().len()));
    let taken = size.min(MOST_SCANNED.saturating_sub(*scanned).max(FAIR_SHARE));
    *scanned += taken;
    (model.tuples(types).take(taken), taken < size)
}

fn stored_row(inputs: &Inputs, atom: &Atom) -> FactRow {
    let model = &inputs.library().model;
    let (fact, value, in_file) = (&model.facts[atom.fact], inputs.state.world.get(atom), inputs.base.get(atom));
    let control = match fact.kind {
        Kind::Bool => FactControl::Bool,
        Kind::Number => FactControl::Number,
        Kind::Date => FactControl::Date,
        Kind::Text => FactControl::Text,
        Kind::Object(of) => {
            let objects = model.types[of].objects();
            FactControl::Name(if objects.len() <= MOST_CHOICES { model.names(objects) } else { Vec::new() })
        }
    };
    FactRow {
        fact: FactKey::of(model, atom),
        label: model.show_atom(atom),
        about: fact.about.clone(),
        control,
        value: Datum::of(model, value),
        in_file: (value != in_file).then(|| model.show_value(in_file)),
        sensed: fact.sensor.is_some(),
        place: Place::of(inputs.library(), fact.origin),
    }
}

fn derived_row(inputs: &Inputs, eval: &mut Evaluator<'_>, id: RuleId, args: &Args) -> FactRow {
    let model = &inputs.library().model;
    let rule = &model.rules[id];
    let fact = FactKey { name: rule.name.clone(), args: model.names(args) };
    let value = eval.value(&Expr::Rule(id, args.iter().copied().map(Expr::object).collect()), &[]);
    FactRow {
        label: fact.to_string(),
        fact,
        about: rule.about.clone(),
        control: FactControl::Derived,
        value: Datum::of(model, &value),
        in_file: None,
        sensed: false,
        place: Place::of(inputs.library(), rule.origin),
    }
}
