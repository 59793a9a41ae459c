//! The experiments behind one row.

use super::proof::Proofs;
use super::range::{self, last_true};
use super::strike::{ATTACKER, Attempt, DUMMY, Dummy, Performed, Strike};
use super::{Row, picture};
use crate::ring::Ring;
use crate::script::{self, bindings};
use crate::trace::{self, Moment, frames_in};
use crate::venue::OPEN_GROUND;
use crate::{points, rounded};
use hitstop_pack::scenario::{Ground, Venue};
use hitstop_sim::rules::{Binding, Health, KindId, Stances};
use hitstop_sim::{Buttons, EventKind, Impact, Points, Rules, Vec3};

const MOST_PERCENT: i32 = 999;

#[derive(Clone)]
pub(super) struct Bench {
    open: Ring,
    arena: Ring,
}

/// An attempt that hit, and what came of it.
pub(super) struct Contact {
    pub performed: Performed,
    pub damage: Points,
    pub advantage_ticks: Option<i32>,
    all_guarded: bool,
}

impl Bench {
    pub(crate) fn new(rules: &Rules) -> Self {
        let arena = Venue { ground: Ground::Arena { hazards: false }, phases: false };
        Self { open: Ring::new(rules, OPEN_GROUND, 2), arena: Ring::new(rules, arena, 2) }
    }

    pub(crate) fn measure(&mut self, strike: Strike, against: KindId) -> Row {
        let rules = &*self.open.rules.clone();
        let mut row = Row { name: strike.name(rules), input: input(strike, rules), ..Row::default() };
        let mut proofs = Proofs::new(strike, rules);
        let (whiff, trace) = Attempt::whiff(&mut self.open, strike).record(&mut self.open);
        if let Some(started) = whiff.started {
            time(&mut row, &trace::timeline(&trace, ATTACKER, rules)[started as usize..], rules);
            row.picture = picture::draw(&trace[started as usize..], &row.timeline, rules);
            proofs.whiff(&self.open, &whiff, &row);
        }
        if let Some(range) = range::find(&mut self.open, strike, against) {
            self.measure_contact(range.nearest, &mut row, &mut proofs);
            row.reach_m = Some(rounded(range.furthest_cm as f32 / 100.0, 2));
            for (distance_cm, lands) in
                [(range.furthest_cm, true), (range.furthest_cm + range.furthest_cm.signum(), false)]
            {
                let performed = range.nearest.at(distance_cm).run(&mut self.open, |_| true);
                proofs.reach(&self.open, &performed, lands);
            }
            if rules[against].health == Health::Percent {
                row.ko_percent = self.ko_percent(range.nearest, &mut proofs);
            }
        }
        Row { scenarios: proofs.files, ..row }
    }

    fn measure_contact(&mut self, nearest: Attempt, row: &mut Row, proofs: &mut Proofs) {
        let rules = self.open.rules.clone();
        let frames = |contact: &Contact| contact.advantage_ticks.map(|ticks| frames_in(ticks, &rules));
        if let Some(hit) = self.contact(nearest) {
            (row.damage, row.on_hit) = (Some(points(hit.damage)), frames(&hit));
            proofs.contact(&self.open, &hit, "hit", row.on_hit);
        }
        let guards = [Buttons::GUARD, Buttons::GUARD | Buttons::CROUCH].into_iter();
        let mut attempts = guards.filter(|_| rules.mode.combat.guard.is_some()).map(Dummy::Holds);
        let guarded = attempts.find_map(|dummy| self.contact(Attempt { dummy, ..nearest }).filter(|it| it.all_guarded));
        if let Some(guarded) = guarded {
            row.on_guard = frames(&guarded);
            proofs.contact(&self.open, &guarded, "guarded", row.on_guard);
        }
    }

    fn contact(&mut self, attempt: Attempt) -> Option<Contact> {
        let (performed, trace) = attempt.record(&mut self.open);
        let own = &trace[performed.landed? as usize..];
        let (mut damage, mut all_guarded) = (Points::ZERO, true);
        for event in own.iter().flat_map(|moment: &Moment| moment.hits_by(ATTACKER)) {
            if let EventKind::Hit { damage: dealt, impact, .. } = event.kind {
                (damage, all_guarded) = (damage + dealt, all_guarded && impact == Impact::Guarded);
            }
        }
        Some(Contact { advantage_ticks: trace::advantage_ticks(own, ATTACKER), performed, damage, all_guarded })
    }

    /// It takes more damage never to fly less far.
    fn ko_percent(&mut self, nearest: Attempt, proofs: &mut Proofs) -> Option<i32> {
        let attempt = Attempt { dummy: Dummy::Recovers, spot: middle(&self.arena.rules), ..nearest };
        let at = |ring: &mut Ring, percent: i32| {
            Attempt { damage: Points::new(percent as f32), ..attempt }.run(ring, |_| true)
        };
        let is_ko =
            |performed: &Performed| performed.landed.is_some() && !performed.run.fighter(DUMMY).state.is_alive();
        if !is_ko(&at(&mut self.arena, MOST_PERCENT)) {
            return None;
        }
        let survived = last_true(-1, MOST_PERCENT, |percent| !is_ko(&at(&mut self.arena, percent)));
        for percent in survived.max(0)..=survived + 1 {
            let performed = at(&mut self.arena, percent);
            proofs.knock_out(&self.arena, &performed, percent > survived);
        }
        Some(survived + 1)
    }
}

/// The ground in the middle of the spawn points, or else the first of them.
fn middle(rules: &Rules) -> Vec3 {
    let spawns = &rules.arena.spawns;
    let mean = spawns.iter().map(|spawn| spawn.position).sum::<Vec3>() / spawns.len() as f32;
    let ground = rules.arena.level.ground_below(mean + Vec3::Y, 5.0);
    ground.map_or(spawns[0].position, |height_m| mean.with_y(height_m))
}

/// Reads the row's times from the letters of a whiff.
fn time(row: &mut Row, letters: &str, rules: &Rules) {
    row.timeline = letters.chars().take_while(|letter| "scAr".contains(*letter)).collect();
    let frames = |ticks: usize| frames_in(ticks as i32, rules);
    row.total = frames(row.timeline.len());
    if let Some((first, last)) = row.timeline.find('A').zip(row.timeline.rfind('A')) {
        let (start, end) = (frames(first), frames(last + 1).max(frames(first) + 1));
        (row.startup, row.active, row.recovery) = (Some(start), Some(end - start), Some((row.total - end).max(0)));
    }
}

/// Such as `quarter_circle + 1`, or `air 2, 2`.
fn input(strike: Strike, rules: &Rules) -> String {
    let describe = |binding: &Binding| {
        let stance = match binding.stances {
            Stances::AIRBORNE => "air ",
            Stances::CROUCHING => "crouch ",
            _ => "",
        };
        let slot = binding.slot.map(|slot| vec![(slot + 1).to_string(); strike.presses.into()].join(", "));
        let parts: Vec<_> = binding.motion.map(|motion| rules[motion].name.clone()).into_iter().chain(slot).collect();
        format!("{stance}{}", parts.join(" + "))
    };
    let easiest = bindings(rules, strike.kind, strike.of)
        .min_by_key(|it| (script::motion_ticks(rules, it), !it.stances.contains(Stances::STANDING), it.slot));
    easiest.map(describe).unwrap_or_default()
}
