//! All that lasts from tick to tick is rows of whole numbers, of which only the changes are stored.

use crate::schema::{self, Column, Key, Track};
use std::collections::BTreeMap;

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
        let mut tables = Self::default();
        for schema::Row { table, id, values } in &key.rows {
            if let Some(rows) = tables.0.get_mut(*table as usize) {
                rows.insert(*id, std::array::from_fn(|index| values.get(index).copied().unwrap_or(0)));
            }
        }
        tables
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
    table: Table,
    /// Boxed, so that a search among many stays within the cache.
    rows: BTreeMap<u64, Box<Followed>>,
    /// The rows that have changed in this second.
    changed: Vec<u64>,
}

struct Followed {
    row: Row,
    steps: Vec<Step>,
    was_set: bool,
}

struct Step {
    column: u16,
    tick: u16,
    by: i32,
}

/// All that changed in one row during a second, in order of tick.
pub(crate) struct Changes {
    table: Table,
    id: u64,
    steps: Vec<Step>,
}

impl Tracker {
    pub(crate) fn new(table: Table) -> Self {
        Self { table, rows: BTreeMap::new(), changed: Vec::new() }
    }

    /// Notes a row as it is after `tick` of this second. A row changes at most once in a tick.
    pub(crate) fn set(&mut self, tick: u16, id: u64, row: &Row) {
        let new = || Box::new(Followed { row: ABSENT, steps: Vec::new(), was_set: false });
        let followed = self.rows.entry(id).or_insert_with(new);
        followed.was_set = true;
        if followed.row != *row {
            self.changed.extend(followed.steps.is_empty().then_some(id));
            followed.change(tick, row);
        }
    }

    /// Notes the whole table: a row that is not given has gone.
    pub(crate) fn set_all(&mut self, tick: u16, rows: impl Iterator<Item = (u64, Row)>) {
        self.rows.values_mut().for_each(|followed| followed.was_set = false);
        rows.for_each(|(id, row)| self.set(tick, id, &row));
        for (&id, followed) in self.rows.iter_mut().filter(|(_, it)| !it.was_set && it.row[0] != 0) {
            self.changed.extend(followed.steps.is_empty().then_some(id));
            followed.change(tick, &ABSENT);
        }
    }

    /// Ends the second.
    pub(crate) fn finish(&mut self, changes: &mut Vec<Changes>) {
        for id in self.changed.drain(..) {
            let followed = self.rows.get_mut(&id).expect("a row stays until its second ends");
            changes.push(Changes { table: self.table, id, steps: std::mem::take(&mut followed.steps) });
            if followed.row[0] == 0 {
                self.rows.remove(&id);
            }
        }
    }
}

impl Followed {
    fn change(&mut self, tick: u16, row: &Row) {
        for (column, (now, was)) in (0..).zip(row.iter().zip(&self.row)).filter(|(_, (now, was))| now != was) {
            self.steps.push(Step { column, tick, by: now.wrapping_sub(*was) });
        }
        self.row = *row;
    }
}

impl Changes {
    pub(crate) fn into_track(mut self) -> Track {
        self.steps.sort_by_key(|step| step.column);
        let columns = self.steps.chunk_by(|a, b| a.column == b.column);
        let columns = columns.map(|steps| Column { index: steps[0].column.into(), runs: runs(steps) });
        Track { table: self.table as u32, id: self.id, columns: columns.collect() }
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
