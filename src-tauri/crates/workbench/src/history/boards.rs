//! The board after any event of a tape, without going back to the store.

use telos_control::{Board, Event};

/// How many events and changes lie between two marks, at least.
const LEAST_GAP: usize = 256;

#[derive(Clone)]
pub(super) struct Boards {
    /// Boards along the way, each with the number of events that it has taken in. The first has taken none.
    marks: Vec<(usize, Board)>,
    /// The events and changes since the last mark.
    backlog: usize,
}

impl Boards {
    pub fn new(base: Board) -> Boards {
        Boards { marks: vec![(0, base)], backlog: 0 }
    }

    pub fn base(&self) -> &Board {
        &self.marks[0].1
    }

    /// Notes the last of `events`. Large boards are marked less often, so that marks take room in proportion to the run.
    pub fn extend(&mut self, events: &[Event]) {
        self.backlog += events.last().map_or(0, |event| 1 + event.changes.len());
        if self.backlog >= LEAST_GAP.max(self.marks.last().map_or(0, |(_, board)| board.written.len())) {
            self.marks.push((events.len(), self.after(events)));
            self.backlog = 0;
        }
    }

    /// `events` are the tape's, from its first.
    pub fn after(&self, events: &[Event]) -> Board {
        let last = self.marks.partition_point(|(taken, _)| *taken <= events.len()) - 1;
        let (taken, mut board) = self.marks[last].clone();
        events[taken..].iter().for_each(|event| board.apply(event));
        board
    }
}
