//! Shares the work among searches. They take equal turns, but a proof that has fallen behind another gets fewer. With
//! several threads, the searches that are next in line run beside the one whose turn it is.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;

use super::{Hunt, Search, Turn};
use crate::study::Study;
use crate::task::{Cost, Task};
use crate::{Limit, Query};

const SHORTEST_TURN: usize = 50_000;
const LONGEST_TURN: usize = 4_000_000;
/// A shorter turn isn't worth a thread.
const SHORTEST_SHARED_TURN: usize = 200_000;
const MAX_HANDICAP: f64 = 40.0;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub struct Lane<'s> {
    search: &'s mut dyn Search,
    /// The work that it is taken to have done at the outset.
    delay: usize,
    spent: usize,
    /// How many times over its work counts.
    handicap: f64,
    is_started: bool,
    is_proof: bool,
    waits_for_study: bool,
    /// Each floor that it has reached, with the work that it took.
    floors: SmallVec<(Cost, usize), 2>,
}

impl<'s> Lane<'s> {
    pub fn new(search: &'s mut dyn Search, delay: usize) -> Lane<'s> {
        let (is_started, is_proof, waits_for_study, floors) = Default::default();
        Lane { search, delay, spent: 0, handicap: 1.0, is_started, is_proof, waits_for_study, floors }
    }

    pub fn slowed(self, times: u8) -> Lane<'s> {
        Lane { handicap: times.into(), ..self }
    }

    pub fn proving(self) -> Lane<'s> {
        Lane { is_proof: true, ..self }
    }

    pub fn after_study(self) -> Lane<'s> {
        Lane { waits_for_study: true, ..self }
    }

    fn run(&mut self, hunt: &mut Hunt<'_>, work: usize) -> Result<Turn, Limit> {
        let before = hunt.meter.work();
        if !std::mem::replace(&mut self.is_started, true) {
            self.search.start(hunt);
        }
        let turn = self.search.run(hunt, work);
        self.spent += hunt.meter.work() - before;
        let floor = self.search.floor();
        if self.floors.last().is_none_or(|(last, _)| floor > *last) {
            self.floors.push((floor, self.spent));
        }
        hunt.floor = hunt.floor.max(floor);
        turn
    }

    fn bytes(&self) -> usize {
        if self.is_started { self.search.bytes() } else { 0 }
    }

    /// The work that it took to get above this floor, if it has.
    fn work_past(&self, floor: Cost) -> Option<usize> {
        self.floors.get(self.floors.partition_point(|(reached, _)| *reached <= floor)).map(|(_, work)| *work)
    }
}

pub struct Race {
    /// The work after which the task is studied, until it has been.
    study_at: Option<usize>,
    threads: usize,
    spent: usize,
}

impl Race {
    pub fn new(task: &Task, query: &Query) -> Race {
        // States number their waiting effects through one view, which threads can't share.
        let has_agenda = task.calendar.as_ref().is_some_and(|calendar| calendar.agenda.is_some());
        Race { study_at: Some(Study::work(task)), threads: if has_agenda { 1 } else { query.limits.threads }, spent: 0 }
    }

    /// Returns true once nothing can beat the hunt's bound, and false at the first plan if `any_plan` will do.
    pub fn run<const N: usize>(
        &mut self,
        hunt: &mut Hunt<'_>,
        lanes: [Option<Lane<'_>>; N],
        any_plan: bool,
    ) -> Result<bool, Limit> {
        let mut lanes: SmallVec<Lane<'_>, 5> = lanes.into_iter().flatten().collect();
        loop {
            if self.study_at.take_if(|due| self.spent >= *due).is_some() && hunt.study()? {
                lanes.iter_mut().for_each(|lane| (lane.is_started, lane.spent, lane.floors) = Default::default());
            }
            self.rank(&mut lanes);
            let work = (self.spent / 8).clamp(SHORTEST_TURN, LONGEST_TURN);
            let ready = lanes.iter().filter(|lane| self.is_ready(lane)).count();
            let abreast = if work < SHORTEST_SHARED_TURN { 1 } else { self.threads.min(*CORES).clamp(1, ready) };
            let before = hunt.meter.work();
            let turns = run_abreast(hunt, &mut lanes, abreast, work)?;
            self.spent += hunt.meter.work() - before;
            if turns.contains(&Turn::Exhausted)
                || hunt.has_plan() && hunt.floor >= hunt.bound && hunt.task.metric.is_none()
            {
                hunt.floor = hunt.bound;
                return Ok(true);
            } else if any_plan && hunt.has_plan() {
                return Ok(false);
            }
            for at in (0..abreast).rev().filter(|at| turns[*at] == Turn::Quit) {
                lanes.remove(at).search.release();
            }
        }
    }

    fn is_ready(&self, lane: &Lane<'_>) -> bool {
        !lane.waits_for_study || self.study_at.is_none()
    }

    /// Puts the lanes in the order of their claims to a turn.
    fn rank(&self, lanes: &mut [Lane<'_>]) {
        for at in 0..lanes.len() {
            let (lane, floor) = (&lanes[at], lanes[at].floors.last().map_or(0, |(floor, _)| *floor));
            if lane.is_proof {
                let least = lanes.iter().filter_map(|other| other.work_past(floor)).min();
                let behind = least.map_or(1.0, |least| lane.spent as f64 / (least + lane.delay).max(1) as f64);
                lanes[at].handicap = behind.clamp(1.0, MAX_HANDICAP);
            }
        }
        lanes.sort_by_key(|lane| (!self.is_ready(lane), ((lane.delay + lane.spent) as f64 * lane.handicap) as u64));
    }
}

/// Gives the first lane a turn, and runs the next few on threads of their own for as long as that takes.
fn run_abreast(
    hunt: &mut Hunt<'_>,
    lanes: &mut [Lane<'_>],
    abreast: usize,
    work: usize,
) -> Result<SmallVec<Turn, 4>, Limit> {
    let total: usize = lanes.iter().map(Lane::bytes).sum();
    let (first, others) = lanes[..abreast].split_first_mut().expect("some search never quits");
    hunt.elsewhere = total - first.bytes();
    if others.is_empty() {
        return Ok([first.run(hunt, work)?].into_iter().collect());
    }
    let is_over = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        let spawn = |lane| {
            let (lane, branch): (&mut Lane<'_>, _) = (lane, hunt.branch());
            scope.spawn(move || {
                branch.run(|hunt| {
                    hunt.elsewhere = total - lane.bytes();
                    loop {
                        let turn = lane.run(hunt, SHORTEST_TURN / 2)?;
                        if turn != Turn::Paused || is_over.load(Ordering::Relaxed) {
                            return Ok(turn);
                        }
                    }
                })
            })
        };
        let threads: Vec<_> = others.iter_mut().map(spawn).collect();
        let turn = first.run(hunt, work);
        is_over.store(true, Ordering::Relaxed);
        let joined =
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        let turns: Vec<Result<Turn, Limit>> = joined.map(|findings| hunt.merge(findings)).collect();
        [turn].into_iter().chain(turns).collect()
    })
}
