//! Orders each row for few crossings, by sweeps that sort a row on the mean place of each slot's neighbours.

use crate::layers::Layers;

const SWEEPS: usize = 8;

pub fn order(layers: &mut Layers) {
    improve(layers, false);
    // Only if the best order would swap nodes that were drawn before is it searched again with those held in turn,
    // so the same graph always gives the same picture.
    let mut swapped = false;
    for index in 0..layers.rows.len() {
        swapped |= restore(layers, index);
    }
    if swapped {
        improve(layers, true);
    }
}

fn improve(layers: &mut Layers, hold: bool) {
    let mut places = layers.places();
    let mut best = (if hold { usize::MAX } else { crossings(layers, &places) }, layers.rows.clone());
    let mut keyed: Vec<(f32, usize)> = Vec::new();
    for sweep in 0..SWEEPS {
        if best.0 == 0 {
            break;
        }
        let (forwards, count) = (sweep % 2 == 0, layers.rows.len());
        for index in (0..count).map(|step| if forwards { step } else { count - 1 - step }) {
            let links = if forwards { &layers.before } else { &layers.after };
            let row = &mut layers.rows[index];
            keyed.clear();
            for (slot, others) in row.iter().map(|slot| (*slot, links.of(*slot))).filter(|pair| !pair.1.is_empty()) {
                keyed.push((others.iter().map(|other| places[*other] as f32).sum::<f32>() / others.len() as f32, slot));
            }
            keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A slot with no neighbour on this side keeps its place.
            for (slot, sorted) in row.iter_mut().filter(|slot| !links.of(**slot).is_empty()).zip(&keyed) {
                *slot = sorted.1;
            }
            if hold {
                restore(layers, index);
            }
            layers.rows[index].iter().enumerate().for_each(|(place, slot)| places[*slot] = place);
        }
        let count = crossings(layers, &places);
        if count < best.0 {
            best = (count, layers.rows.clone());
        }
    }
    layers.rows = best.1;
}

/// Puts the nodes of one row that were drawn before back in their old order. Returns whether any moved.
fn restore(layers: &mut Layers, index: usize) -> bool {
    let (slots, row) = (&layers.slots, &mut layers.rows[index]);
    let mut kept: Vec<(f32, usize)> = row.iter().filter_map(|slot| Some((slots[*slot].previous?.1, *slot))).collect();
    if kept.is_sorted_by(|a, b| a.0 <= b.0) {
        return false;
    }
    kept.sort_by(|a, b| a.0.total_cmp(&b.0));
    row.iter_mut().filter(|slot| slots[**slot].previous.is_some()).zip(kept).for_each(|(slot, old)| *slot = old.1);
    true
}

/// Counts with a Fenwick tree, after Barth, Jünger and Mutzel (2002).
fn crossings(layers: &Layers, places: &[usize]) -> usize {
    let mut total = 0;
    let mut tree: Vec<usize> = Vec::new();
    for pair in layers.rows.windows(2) {
        let width = pair[1].len();
        tree.clear();
        tree.resize(width + 1, 0);
        for slot in &pair[0] {
            // Counted from the far end, so that a prefix holds the links that land beyond this one.
            let ends = layers.after.of(*slot).iter().map(|other| width - places[*other]);
            for mut at in ends.clone().map(|end| end - 1) {
                while at > 0 {
                    total += tree[at];
                    at &= at - 1;
                }
            }
            for mut at in ends {
                while at <= width {
                    tree[at] += 1;
                    at += at.isolate_lowest_one();
                }
            }
        }
    }
    total
}
