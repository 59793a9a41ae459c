//! What a client is told when the news outgrows its block.

use super::{ARRIVAL_BYTES, Desk, ENTRY_BYTES, INDEX, OWED, Owed, Scene, Viewer, place_of, write_arrival};
use crate::area::block::{WITH_EVENTS, WITH_KEY};
use hitstop_sim::shape::flat;

/// More than twice any distance in view.
const AFTER_ALL_KEYS: f32 = 1100.0;
/// The ranks of the client's own character, and of its victims.
const OWN: f32 = -2.0;
const VICTIM: f32 = -1.0;
/// How long a client carries on with a character whose key did not fit, before it is told to hold that one still.
const HALT_AFTER_S: f32 = 0.2;
const HALT_BYTES: usize = 2;
/// An arrival takes at least this much.
const LEAST_ARRIVAL_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Candidate {
    /// Its place in `known`, and one part of its news, or none if it leaves.
    Pick(u32, u32),
    /// Its index.
    Arrival(u32),
}

impl Viewer {
    /// The client's own character and its victims go first. Then come keys, the nearest and most overdue first, and last
    /// the events of others, which are lost if they do not fit.
    pub(super) fn ration(&mut self, scene: &Scene, key_room: usize, room: usize, desk: &mut Desk) {
        self.rank(scene, key_room / LEAST_ARRIVAL_BYTES, desk);
        self.list_halts(scene, key_room / 4 / HALT_BYTES, &mut desk.halts);
        let (mut ranked, mut bytes) = (std::mem::take(&mut desk.ranked), HALT_BYTES * desk.halts.len());
        for (rank, candidate) in ranked.drain(..) {
            let room = if rank < AFTER_ALL_KEYS / 2.0 { key_room } else { room };
            let fits = |more: usize| bytes + desk.arrivals.len() + more <= room || rank == OWN;
            match candidate {
                Candidate::Arrival(index) if fits(ARRIVAL_BYTES) => write_arrival(index, scene, desk),
                Candidate::Arrival(_) => {}
                Candidate::Pick(at, part) => {
                    let entry = &mut self.known[at as usize];
                    let length = ENTRY_BYTES
                        + if part == 0 { 0 } else { scene.news.item((*entry & INDEX) as usize).range(part).len() };
                    if fits(length) {
                        bytes += length;
                        desk.picks.push((at, part));
                    } else if part == WITH_KEY {
                        self.owed.push(Owed { index: *entry, since: scene.played.world.tick, drifts: true });
                        *entry |= OWED;
                    }
                }
            }
        }
        desk.picks.sort_unstable();
        desk.picks.dedup_by(|later, earlier| (later.0 == earlier.0).then(|| earlier.1 |= later.1).is_some());
        desk.ranked = ranked;
    }

    /// Moves the desk's picks into its ranking, with those that are owed, as many as could fit.
    fn rank(&self, scene: &Scene, most_arrivals: usize, Desk { picks, ranked, .. }: &mut Desk) {
        let (now, patience) = (scene.played.world.tick, f32::from(scene.rules.mode.tick_hz) / 8.0);
        let victims = self.character.map_or(&[][..], |me| scene.news.strikes_by(me));
        let distance_m = |index| flat(scene.played.scratch.place(index) - scene.centre).length();
        let rank = |index: u32, waited: i32| match index as usize {
            index if Some(index) == scene.me => OWN,
            _ if victims.iter().any(|strike| strike.1 == index) => VICTIM,
            index if waited < 0 => distance_m(index) + AFTER_ALL_KEYS / 2.0,
            index => (distance_m(index) + 1.0) / (1.0 + waited as f32 / patience),
        };
        let by_rank = |a: &(f32, _), b: &(f32, _)| a.0.total_cmp(&b.0);
        ranked.extend(self.owed.iter().map(|it| (rank(it.index, now.since(it.since)), Candidate::Arrival(it.index))));
        if ranked.len() > most_arrivals + 1 {
            ranked.select_nth_unstable_by(most_arrivals, by_rank);
            ranked.truncate(most_arrivals + 1);
        }
        for (at, parts) in picks.drain(..) {
            let rank = if parts == 0 { 0.0 } else { rank(self.known[at as usize], 0) };
            ranked.extend((parts != WITH_EVENTS).then_some((rank, Candidate::Pick(at, parts & WITH_KEY))));
            let later = if rank < 0.0 { rank } else { rank + AFTER_ALL_KEYS };
            ranked.extend((parts & WITH_EVENTS != 0).then_some((later, Candidate::Pick(at, WITH_EVENTS))));
        }
        ranked.sort_unstable_by(by_rank);
    }

    /// Lists those whose key has been missing for so long that the client would carry them through walls and floors.
    fn list_halts(&mut self, scene: &Scene, most: usize, halts: &mut Vec<(u32, u32)>) {
        let (now, patience) = (scene.played.world.tick, (HALT_AFTER_S * f32::from(scene.rules.mode.tick_hz)) as i32);
        let overdue = self.owed.iter_mut().filter(|owed| owed.drifts && now.since(owed.since) >= patience);
        for owed in overdue.take(most) {
            owed.drifts = false;
            halts.extend(place_of(owed.index, &self.known).map(|at| (at as u32, now.since(owed.since) as u32)));
        }
        halts.sort_unstable();
    }
}
