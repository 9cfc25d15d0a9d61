//! Saturated cost partitioning over pattern databases (Seipp, Keller and Helmert 2020), admissible on every task.
//!
//! It starts blind and improves while the search runs (Seipp 2021): each round orders the projections for one state,
//! then tries further patterns, smallest first, on the costs that are left (Seipp 2019).

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::Relaxed;
use super::projection::{FAR, Pattern, Projection, number};
use super::queue::Queue;
use crate::Limit;
use crate::lists::Lists;
use crate::meter::Meter;
use crate::study::Pairs;
use crate::task::{Cost, Fact, OpId, Task};

/// How many partitions are kept. One state's distances under all of them fill a cache line, and add up at once.
const LANES: usize = 32;
const DEAD: u16 = u16::MAX;
const MAX_STATES: u64 = 20_000;
const MAX_CANDIDATES: usize = 200_000;
/// Limits on the projections in use: their total size, and their number.
const MAX_SIZE: usize = 12_000_000;
const MAX_PROJECTIONS: usize = 500;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u16; LANES]);

struct Database {
    projection: Projection,
    /// Under the operators' whole costs.
    distances: Vec<u32>,
    /// Each state's share of the estimate under each partition, or `DEAD`. Empty until it has a share.
    shares: Vec<Lanes>,
    saturation: Vec<(OpId, i32)>,
}

#[derive(Default)]
pub struct Patterns {
    costs: Vec<u32>,
    unit: Cost,
    start: Vec<Fact>,
    writers: Lists<OpId>,
    /// For each variable, those that a pattern with it may grow by.
    neighbours: Lists<u32>,
    candidates: IndexSet<Pattern, FixedState>,
    /// How many candidates have been tried, and how many grown.
    tried: usize,
    grown: usize,
    databases: Vec<Database>,
    /// For each operator, what the databases would take of it together.
    demand: Vec<i64>,
    size: usize,
    partitions: usize,
    queue: Queue,
}

impl Patterns {
    /// `start` holds each variable's value.
    pub fn new(task: &Task, banned: &[bool], start: &[Fact]) -> Patterns {
        let var = |fact: &Fact| task.var_of.get(*fact as usize).copied();
        let changes = |op: OpId| task.ops[op as usize].changes().iter();
        let written = |op: OpId| task.sets[op].iter().chain(changes(op).map(|change| &change.fact)).filter_map(var);
        let ops = || task.needs.ids().filter(|op| banned.get(*op as usize) != Some(&true));
        let writers = Lists::grouped(task.vars.len(), || ops().flat_map(|op| written(op).map(move |var| (var, op))));
        let goals: Vec<u32> = task.wants.iter().filter_map(var).collect();
        let mut arcs: IndexSet<(u32, u32), FixedState> = IndexSet::default();
        for (writers, to) in writers.iter().zip(0..) {
            let mut sources: Vec<u32> = writers.iter().flat_map(|op| task.needs[*op].iter().filter_map(var)).collect();
            sources.sort_unstable();
            sources.dedup();
            arcs.extend(sources.iter().map(|from| (to, *from)));
            arcs.extend(sources.iter().filter(|_| goals.contains(&to)).map(|from| (*from, to)));
        }
        let (costs, unit) = Relaxed::units(task.ops.iter().map(|op| op.floor), 1000);
        Patterns {
            costs: costs.collect(),
            unit,
            start: start.to_vec(),
            neighbours: Lists::grouped(task.vars.len(), || arcs.iter().copied()),
            candidates: goals.iter().map(|var| SmallVec::inline([*var])).collect(),
            demand: vec![0; task.ops.len()],
            writers,
            ..Patterns::default()
        }
    }

    pub fn bytes(&self) -> usize {
        24 * self.size + 64 * self.candidates.len()
    }

    /// Roughly the work of one evaluation.
    pub fn work(&self) -> usize {
        3 * self.databases.len()
    }

    /// `values` holds each variable's value. `None` at a dead end.
    #[inline]
    pub fn evaluate(&self, values: &[Fact]) -> Option<Cost> {
        let mut sums = [0_u16; LANES];
        for database in self.databases.iter().filter(|database| !database.shares.is_empty()) {
            let Lanes(shares) = &database.shares[number(&database.projection.digits, values)];
            if shares[0] == DEAD {
                return None;
            }
            sums = std::array::from_fn(|lane| sums[lane].saturating_add(shares[lane]));
        }
        Some(Cost::from(sums.into_iter().fold(0, u16::max)).saturating_mul(self.unit))
    }

    /// Looks for a partition that says more about this state, with about `work` for new patterns, and says whether it
    /// found one.
    pub fn improve(
        &mut self,
        task: &Task,
        pairs: Option<&Pairs>,
        values: &[Fact],
        work: usize,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let Some(before) = self.evaluate(values) else { return Ok(false) };
        let mut left = self.costs.clone();
        let mut shares: Vec<Vec<u32>> =
            self.databases.iter().map(|database| vec![0; database.distances.len()]).collect();
        let order = self.order(values);
        // The first pass takes only what this state's estimate needs, and the second whatever is left.
        for is_first in [true, false] {
            for at in &order {
                let projection = &self.databases[*at].projection;
                let mut distances = projection.distances(&left, &mut self.queue);
                let most = if is_first { distances[number(&projection.digits, values)] } else { FAR };
                distances
                    .iter_mut()
                    .filter(|distance| **distance != FAR)
                    .for_each(|distance| *distance = most.min(*distance));
                take(&mut left, projection, &distances);
                shares[*at].iter_mut().zip(distances).for_each(|(share, more)| *share = share.saturating_add(more));
                meter.spend(2 * projection.size())?;
            }
        }
        let until = meter.work() + work;
        while meter.work() < until
            && let Some(pattern) = self.next_pattern(task)
        {
            let projection = Projection::new(task, &pattern, &self.writers, pairs, &self.start);
            meter.spend(projection.work + projection.size())?;
            let distances = projection.distances(&left, &mut self.queue);
            if distances[number(&projection.digits, values)] > 0 {
                take(&mut left, &projection, &distances);
                shares.push(distances);
                self.add(projection);
            }
        }
        let here = |(database, shares): (&Database, &Vec<u32>)| {
            Cost::from(shares[number(&database.projection.digits, values)])
        };
        let after: Cost = self.databases.iter().zip(&shares).map(here).sum();
        let is_better = after.min(DEAD.into()).saturating_mul(self.unit) > before;
        if is_better {
            self.keep(&shares);
        }
        Ok(is_better)
    }

    /// The databases, by what they say of this state against the costs that they would take from the others.
    fn order(&self, values: &[Fact]) -> Vec<usize> {
        let score = |database: &Database| {
            let stolen = database.saturation.iter().map(|(op, wanted)| {
                let surplus = i64::from(self.costs[*op as usize]) - self.demand[*op as usize] + i64::from(*wanted);
                if surplus >= 0 { (i64::from(*wanted) - surplus).max(0) } else { i64::from(*wanted).max(surplus) }
            });
            f64::from(database.distances[number(&database.projection.digits, values)])
                / stolen.sum::<i64>().max(1) as f64
        };
        let mut scored: Vec<(f64, usize)> = self.databases.iter().map(score).zip(0..).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, at)| at).collect()
    }

    fn next_pattern(&mut self, task: &Task) -> Option<Pattern> {
        while self.tried == self.candidates.len() && self.tried < MAX_CANDIDATES {
            let pattern = self.candidates.get_index(self.grown)?.clone();
            let size = |var: &u32| u64::from(task.vars[*var as usize].size);
            let states: u64 = pattern.iter().map(size).product();
            let more = pattern.iter().flat_map(|var| &self.neighbours[*var]);
            for var in more.filter(|var| !pattern.contains(var) && states * size(var) <= MAX_STATES) {
                let mut wider = pattern.clone();
                wider.insert(pattern.partition_point(|other| other < var), *var);
                self.candidates.insert(wider);
            }
            self.grown += 1;
        }
        let has_room = self.size < MAX_SIZE && self.databases.len() < MAX_PROJECTIONS;
        let pattern = self.candidates.get_index(self.tried).filter(|_| has_room)?.clone();
        self.tried += 1;
        Some(pattern)
    }

    fn add(&mut self, projection: Projection) {
        let distances = projection.distances(&self.costs, &mut self.queue);
        let saturation: Vec<(OpId, i32)> =
            projection.saturation(&distances).filter(|(_, wanted)| *wanted != 0).collect();
        saturation.iter().for_each(|(op, wanted)| self.demand[*op as usize] += i64::from(*wanted));
        self.size += projection.size();
        self.databases.push(Database { projection, distances, shares: Vec::new(), saturation });
    }

    /// Stores a partition, in place of the oldest if the lanes are full.
    fn keep(&mut self, shares: &[Vec<u32>]) {
        let lane = self.partitions % LANES;
        self.partitions += 1;
        for (database, shares) in self.databases.iter_mut().zip(shares) {
            let lanes = |distance: &u32| Lanes([if *distance == FAR { DEAD } else { 0 }; LANES]);
            if database.shares.is_empty() {
                database.shares = database.distances.iter().map(lanes).collect();
            }
            for (Lanes(lanes), share) in database.shares.iter_mut().zip(shares).filter(|(_, share)| **share != FAR) {
                lanes[lane] = (*share).min(u32::from(DEAD) - 1) as u16;
            }
        }
    }
}

/// Takes from `costs` what a projection needs for these distances.
fn take(costs: &mut [u32], projection: &Projection, distances: &[u32]) {
    for (op, needed) in projection.saturation(distances) {
        costs[op as usize] = costs[op as usize].saturating_add_signed(-needed).min(FAR / 4);
    }
}
