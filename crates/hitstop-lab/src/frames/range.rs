//! Finds where a dummy must stand to be hit.

use super::strike::{ATTACKER, Attempt, Dummy, Spacing, Strike};
use crate::ring::Ring;
use crate::trace::Moment;
use crate::venue::FLAT_HALF_M;
use hitstop_pack::scenario::{Act, Action, Fighter, Setup};
use hitstop_sim::rules::KindId;
use hitstop_sim::{Buttons, EventKind, Points, Vec3};
use std::iter::StepBy;

/// High enough for a move to end before its character lands.
const SKY_M: f32 = 200.0;
const LEAST_STEP_CM: i32 = 10;
const MOST_STEPS: i32 = 80;

/// The nearest and the furthest that a strike hits from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    /// It hits.
    pub nearest: Attempt,
    pub furthest_cm: i32,
}

impl Attempt {
    /// The strike on nobody: from the ground, or in the air for as long as it wants to be.
    pub(crate) fn whiff(ring: &mut Ring, strike: Strike) -> Self {
        let attacker_height_m = match (strike.is_aerial(&ring.rules), strike.needs_landing(&ring.rules)) {
            (false, _) => 0.0,
            (true, true) => jump_height_m(ring, strike.kind),
            (true, false) => SKY_M,
        };
        let spacing = Spacing { attacker_height_m, victim_height_m: 0.0, distance_cm: 0 };
        Self { strike, against: strike.kind, spacing, dummy: Dummy::Absent, damage: Points::ZERO, spot: Vec3::ZERO }
    }

    pub(crate) fn at(self, distance_cm: i32) -> Self {
        Self { spacing: Spacing { distance_cm, ..self.spacing }, ..self }
    }
}

pub(crate) fn find(ring: &mut Ring, strike: Strike, against: KindId) -> Option<Range> {
    let (nearest, mut further_cm, step_cm) = scan_heights(ring, strike, against)?;
    let sign = nearest.spacing.distance_cm.signum();
    let mut lands = |distance_cm: i32| nearest.at(sign * distance_cm).lands(ring);
    let far_cm = further_cm.rfind(|&distance_cm| lands(distance_cm)).unwrap_or(nearest.spacing.distance_cm.abs());
    Some(Range { nearest, furthest_cm: sign * last_true(far_cm, far_cm + step_cm, lands) })
}

/// The nearest attempt that hits.
pub(crate) fn nearest(ring: &mut Ring, strike: Strike, against: KindId) -> Option<Attempt> {
    scan_heights(ring, strike, against).map(|(nearest, ..)| nearest)
}

/// The nearest attempt that hits, the distances beyond it that are left to try, and their step.
type Scan = (Attempt, StepBy<std::ops::Range<i32>>, i32);

/// Tries a dummy on the ground first, then in the air, and then behind.
fn scan_heights(ring: &mut Ring, strike: Strike, against: KindId) -> Option<Scan> {
    let heights = if strike.is_aerial(&ring.rules) {
        let jump_ins = [1.0, 0.5, 0.25, 2.0].map(|share| (jump_height_m(ring, strike.kind) * share, 0.0));
        [&jump_ins[..], &[0.0, 1.5, -1.5, 3.0, -3.0].map(|above_m| (8.0, 8.0 + above_m))].concat()
    } else {
        [0.0, 1.0, 2.0, 3.0, 4.5].map(|victim_m| (0.0, victim_m)).to_vec()
    };
    let whiff = Attempt { against, ..Attempt::whiff(ring, strike) };
    let mut places = [1, -1].into_iter().flat_map(|sign| heights.iter().map(move |&heights| (sign, heights)));
    places.find_map(|(sign, (attacker_m, victim_height_m))| {
        let attacker_height_m = (attacker_m * 100.0).round() / 100.0;
        scan(ring, Attempt { spacing: Spacing { attacker_height_m, victim_height_m, distance_cm: 0 }, ..whiff }, sign)
    })
}

/// Tries the distances that the whiff's hitboxes come near: ahead if `sign` is 1, and behind if it is -1.
fn scan(ring: &mut Ring, whiff: Attempt, sign: i32) -> Option<Scan> {
    let (behind_m, ahead_m) = extent_m(&whiff.record(ring).1)?;
    let rules = &ring.rules;
    let (attacker, dummy) = (&rules[whiff.strike.kind], &rules[whiff.against]);
    let margin_m = dummy.body.bounds.max.x + rules[whiff.strike.of].warp.map_or(0.0, |warp| warp.range_m) + 0.5;
    let touching_cm = ((attacker.radius_m + dummy.radius_m) * 100.0).round().max(1.0) as i32;
    let far_m = if sign > 0 { ahead_m } else { -behind_m };
    let far_cm = ((far_m + margin_m).min(FLAT_HALF_M / 2.0) * 100.0) as i32;
    let step_cm = LEAST_STEP_CM.max(far_cm / MOST_STEPS);
    let attempt = |distance_cm: i32| Attempt { dummy: Dummy::Stands, ..whiff }.at(sign * distance_cm);
    let mut distances = (touching_cm..far_cm.max(touching_cm) + step_cm).step_by(step_cm as usize);
    let nearest_cm = distances.find(|&distance_cm| attempt(distance_cm).lands(ring))?;
    Some((attempt(nearest_cm), distances, step_cm))
}

/// A value that holds, and whose successor does not, given that `low` holds and `high` does not.
pub(crate) fn last_true(mut low: i32, mut high: i32, mut holds: impl FnMut(i32) -> bool) -> i32 {
    while high - low > 1 {
        let middle = low.midpoint(high);
        if holds(middle) { low = middle } else { high = middle }
    }
    low
}

/// The least and the greatest X that any hitbox or shot reached.
fn extent_m(trace: &[Moment]) -> Option<(f32, f32)> {
    let hitboxes = trace.iter().flat_map(|moment| &moment.hitboxes).map(|hitbox| hitbox.solid.bounds());
    let shots = trace.iter().flat_map(|moment| &moment.events).filter_map(|event| match event.kind {
        EventKind::Shot { end, .. } => Some((end.x, end.x)),
        _ => None,
    });
    hitboxes.map(|it| (it.min.x, it.max.x)).chain(shots).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The top of a full jump, or a metre for one who cannot jump that high.
fn jump_height_m(ring: &mut Ring, kind: KindId) -> f32 {
    let mut jumper = Fighter::new("jumper", kind, ring.rules.arena.spawns[0]);
    jumper.actions.push(Action::from(0, Act::Hold(Buttons::JUMP)));
    let setup = Setup { seed: 1, fighters: vec![jumper] };
    let mut run = ring.start(&setup);
    let heights = (0..ring.ticks_in(5)).map_while(|_| {
        ring.step(&setup, &mut [], &mut run);
        Some(run.fighter(ATTACKER)).filter(|me| me.velocity.y > 0.0).map(|me| me.position.y)
    });
    (heights.fold(1.0, f32::max) * 100.0).round() / 100.0
}
