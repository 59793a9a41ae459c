//! All that lasts from tick to tick is rows of whole numbers, of which only the changes are stored.

use crate::schema::{self, Column, Key, Track};
use std::collections::BTreeMap;
use std::ops::Range;

/// Columns from here on belong to later releases, and are skipped.
const WIDTH: usize = 48;
const TABLES: usize = 6;

/// Its first column is 1. A row that is all 0 is not there.
pub(crate) type Row = [i32; WIDTH];
pub(crate) const ABSENT: Row = [0; WIDTH];

#[derive(Clone, Copy)]
pub(crate) enum Table {
    Characters = 0,
    Inputs = 1,
    Hitboxes = 2,
    Match = 3,
    Pickups = 4,
    Custom = 5,
}

/// Every row at one moment.
#[derive(Default)]
pub(crate) struct Tables([BTreeMap<u64, Row>; TABLES]);

impl Tables {
    pub(crate) fn rows(&self, table: Table) -> &BTreeMap<u64, Row> {
        &self.0[table as usize]
    }

    /// Moves from `from` ticks into the tracks' second to `to` ticks into it, either way.
    pub(crate) fn shift(&mut self, tracks: &[Track], from: u16, to: u16) {
        for track in tracks.iter().filter(|_| from != to) {
            let Some(rows) = self.0.get_mut(track.table as usize) else { continue };
            let row = rows.entry(track.id).or_insert(ABSENT);
            for column in &track.columns {
                let Some(value) = row.get_mut(column.index as usize) else { continue };
                *value = value.wrapping_add(change(&column.runs, from.into(), to.into()));
            }
            if row[0] == 0 {
                rows.remove(&track.id);
            }
        }
    }

    pub(crate) fn key(&self) -> Key {
        let rows = (0..).zip(&self.0).flat_map(|(table, rows)| {
            rows.iter().map(move |(&id, row)| {
                let used = row.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1);
                schema::Row { table, id, values: row[..used].to_vec() }
            })
        });
        Key { rows: rows.collect() }
    }

    pub(crate) fn of_key(key: &Key) -> Self {
        let row = |values: &[i32]| {
            let (mut row, used) = (ABSENT, values.len().min(WIDTH));
            row[..used].copy_from_slice(&values[..used]);
            row
        };
        Self(std::array::from_fn(|table| {
            key.rows.iter().filter(|it| it.table as usize == table).map(|it| (it.id, row(&it.values))).collect()
        }))
    }
}

/// Whether the row changed on the last of its second's first `ticks`.
pub(crate) fn changes_on(track: &Track, ticks: u16) -> bool {
    track.columns.iter().any(|column| change(&column.runs, i32::from(ticks) - 1, ticks.into()) != 0)
}

fn change(runs: &[i32], from: i32, to: i32) -> i32 {
    let (mut start, mut sum) = (0i32, 0i32);
    for &[ticks, step] in runs.as_chunks().0 {
        if start >= from.max(to) {
            break;
        }
        let end = start.saturating_add(ticks.max(0));
        sum = sum.wrapping_add(step.wrapping_mul(to.clamp(start, end) - from.clamp(start, end)));
        start = end;
    }
    sum
}

/// Follows one table from tick to tick. It runs in the match's turn, so it only lists what changed.
pub(crate) struct Tracker {
    /// The rows that were given on the last tick. Most will be again, so they lie in order and need no search.
    recent: Vec<(u64, Row)>,
    spare: Vec<(u64, Row)>,
    resting: BTreeMap<u64, Box<Row>>,
    changes: Changes,
}

/// What a tick means by leaving a row out.
#[derive(Clone, Copy)]
pub(crate) enum Others {
    Gone,
    Unchanged,
}

#[derive(Clone, Copy)]
struct Step {
    column: u16,
    tick: u16,
    by: i32,
}

/// All that changed in one table during a second, in order of tick.
pub(crate) struct Changes {
    table: Table,
    /// For each change of a row, its id and its part of `steps`.
    rows: Vec<(u64, Range<u32>)>,
    steps: Vec<Step>,
}

impl Tracker {
    pub(crate) fn new(table: Table) -> Self {
        let (recent, spare, resting) = Default::default();
        Self { recent, spare, resting, changes: Changes { table, rows: Vec::new(), steps: Vec::new() } }
    }

    /// Notes rows as they are after `tick` of this second. They must come in order of id, and each only once.
    pub(crate) fn set(&mut self, tick: u16, rows: impl IntoIterator<Item = (u64, Row)>, others: Others) {
        let Self { recent, spare, resting, changes } = self;
        std::mem::swap(recent, spare);
        recent.clear();
        let (mut before, mut rows) = (spare.iter().peekable(), rows.into_iter());
        loop {
            let next = rows.next();
            while let Some((id, was)) = before.next_if(|it| next.as_ref().is_none_or(|(id, _)| it.0 < *id)) {
                match others {
                    Others::Gone => changes.add(tick, *id, was, &ABSENT),
                    Others::Unchanged => resting.extend((was[0] != 0).then(|| (*id, Box::new(*was)))),
                }
            }
            let Some((id, row)) = &next else { return };
            match before.next_if(|it| it.0 == *id) {
                Some((_, was)) => changes.add(tick, *id, was, row),
                None => changes.add(tick, *id, resting.remove(id).as_deref().unwrap_or(&ABSENT), row),
            }
            recent.push((*id, *row));
        }
    }

    /// Ends the second. The next is likely to need as much room.
    pub(crate) fn finish(&mut self) -> Changes {
        let Changes { table, rows, steps } = &self.changes;
        let (rows, steps) = (Vec::with_capacity(rows.len() * 9 / 8), Vec::with_capacity(steps.len() * 9 / 8));
        let next = Changes { table: *table, rows, steps };
        std::mem::replace(&mut self.changes, next)
    }
}

impl Changes {
    fn add(&mut self, tick: u16, id: u64, was: &Row, now: &Row) {
        // A bit for each column that differs: this compiles to vector instructions, where a branch on each would not.
        let mut differing = (0..WIDTH).fold(0u64, |bits, at| bits | u64::from(was[at] != now[at]) << at);
        let start = self.steps.len() as u32;
        self.rows.extend((differing != 0).then_some((id, start..start + differing.count_ones())));
        while differing != 0 {
            let at = differing.trailing_zeros() as usize;
            self.steps.push(Step { column: at as u16, tick, by: now[at].wrapping_sub(was[at]) });
            differing &= differing - 1;
        }
    }

    /// Adds a track for each row that changed.
    pub(crate) fn add_tracks(mut self, tracks: &mut Vec<Track>) {
        self.rows.sort_by_key(|(id, _)| *id);
        let mut by_column: [Vec<Step>; WIDTH] = std::array::from_fn(|_| Vec::new());
        for changes in self.rows.chunk_by(|a, b| a.0 == b.0) {
            for (_, Range { start, end }) in changes {
                self.steps[*start as usize..*end as usize]
                    .iter()
                    .for_each(|it| by_column[usize::from(it.column)].push(*it));
            }
            let used = (0..).zip(&by_column).filter(|(_, steps)| !steps.is_empty());
            let columns = used.map(|(index, steps)| Column { index, runs: runs(steps) }).collect();
            tracks.push(Track { table: self.table as u32, id: changes[0].0, columns });
            by_column.iter_mut().for_each(Vec::clear);
        }
    }
}

fn runs(steps: &[Step]) -> Vec<i32> {
    let (mut runs, mut covered) = (Vec::new(), 0);
    for run in steps.chunk_by(|a, b| a.tick + 1 == b.tick && a.by == b.by) {
        let (first, ticks) = (i32::from(run[0].tick), run.len() as i32);
        if covered < first {
            runs.extend([first - covered, 0]);
        }
        runs.extend([ticks, run[0].by]);
        covered = first + ticks;
    }
    runs
}
