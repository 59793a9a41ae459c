//! One character's own part of a tick: all that needs no more of the others than where they were.

mod aim;
mod animate;
mod attack;
mod brain;
mod motion;
mod movement;
mod press;

use super::Log;
use super::crowd::Crowd;
use crate::lists::fetch_ahead;
use crate::rules::{Kind, Trigger};
use crate::shape::flat;
use crate::track::{Moment, Tracks};
use crate::world::{Action, Character, Combo, Hitbox, Progress};
use crate::{EventKind, Points, Rules, World};

pub(super) fn drive_characters(world: &mut World, rules: &Rules, crowd: &mut Crowd, log: &mut Log) {
    let (mut travel_m, seed): (f32, _) = (0.0, world.random.seed());
    for turn in 0..crowd.active.len() {
        let index = crowd.active[turn];
        fetch_ahead(&world.characters, &crowd.active, turn);
        let moment = world.moment_seen_by(index as usize, rules);
        let World { characters, hitboxes, progress, tracks, .. } = world;
        let me = &mut characters[index as usize];
        if matches!(me.action, Action::Out) {
            continue;
        }
        let (kind, from, teleports, past) =
            (&rules[me.kind], me.position, me.teleports, moment.map(|it| (&*tracks, it)));
        let (steps, began, jumped) = Default::default();
        Actor { me, kind, rules, crowd, hitboxes, past, seed, log, steps, began, jumped }.drive(progress);
        crowd.spots[index as usize].moved_to = me.position;
        if me.teleports == teleports {
            travel_m = travel_m.max(flat(me.position - from).abs().max_element());
        }
    }
    crowd.travel_m = travel_m;
}

struct Actor<'a, 'log> {
    me: &'a mut Character,
    kind: &'a Kind,
    rules: &'a Rules,
    crowd: &'a Crowd,
    hitboxes: &'a mut Vec<Hitbox>,
    /// When it sees the others, if not at present.
    past: Option<(&'a Tracks, Moment)>,
    seed: u64,
    log: &'a mut Log<'log>,
    /// Whether its stage has reached a new tick.
    steps: bool,
    /// Whether a stage or burst began on this tick.
    began: bool,
    jumped: bool,
}

impl Actor<'_, '_> {
    fn drive(&mut self, progress: &Progress) {
        self.remember_presses();
        if self.me.hitstop_ticks > 0 {
            self.me.hitstop_ticks -= 1;
            return;
        }
        // A lock ends first, so that a remembered press acts on the first free tick.
        self.advance_action();
        let brain = self.me.brain(self.rules);
        if let Some(brain) = brain {
            self.think(brain, self.rules[progress.phase].ignores_input);
        }
        self.turn();
        self.start_action();
        self.play_stage();
        self.move_body();
        self.animate();
        self.age_presses();
        self.run_timers(progress.phase_ticks);
        self.me.mind.resting = brain.is_some() && self.can_rest();
    }

    fn advance_action(&mut self) {
        let knockdown = self.rules.mode.combat.knockdown;
        let landed = self.me.is_grounded() && self.me.velocity.y <= 0.0;
        match &mut self.me.action {
            Action::Free | Action::Held(_) | Action::Out => {}
            Action::Burst { .. } => self.advance_burst(),
            Action::Warp { .. } => self.advance_warp(),
            Action::Attack(_) => self.advance_attack(),
            Action::Stun(stun) if stun.falls => {
                if landed && stun.push_ticks.is_none_or(|ticks| ticks == 0) {
                    self.me.action = Action::Down { ticks_left: knockdown.map_or(0, |rule| rule.down_ticks - 1) };
                }
            }
            Action::Down { ticks_left: 0 } => {
                self.me.action = Action::WakeUp { ticks_left: knockdown.map_or(0, |rule| rule.wake_up_ticks - 1) };
            }
            Action::WakeUp { ticks_left: 0 } => self.recover(),
            Action::Stun(stun) if stun.ticks_left == 0 => {
                if stun.push_ticks.is_some() {
                    self.stop();
                }
                self.recover();
            }
            Action::Stun(stun) => stun.ticks_left -= 1,
            Action::Down { ticks_left } | Action::WakeUp { ticks_left } => *ticks_left -= 1,
            Action::Dead { ticks_left } => *ticks_left = ticks_left.map(|ticks| ticks.saturating_sub(1)),
        }
    }

    fn recover(&mut self) {
        (self.me.action, self.me.combo) = (Action::Free, Combo::default());
    }

    fn run_timers(&mut self, phase_ticks: u32) {
        let (me, rules) = (&mut *self.me, self.rules);
        me.cooldowns = me.cooldowns.map(|ticks| ticks.saturating_sub(1));
        me.burst_cooldowns = me.burst_cooldowns.map(|ticks| ticks.saturating_sub(1));
        me.invulnerable_ticks = me.invulnerable_ticks.saturating_sub(1);
        me.last_attacker = me.last_attacker.and_then(|(id, ticks)| Some((id, ticks.checked_sub(1)?)));
        let ends = |ticks: u16| phase_ticks % u32::from(ticks) == u32::from(ticks - 1);
        me.gain(rules, |trigger| matches!(trigger, Trigger::Every(ticks) if ends(ticks)));
        if !me.statuses.is_empty() {
            self.wear_statuses();
        }
    }

    fn wear_statuses(&mut self) {
        let (me, rules) = (&mut *self.me, self.rules);
        let mut statuses = me.statuses;
        statuses.wear(rules, |status| {
            if rules[status].damage != Points::ZERO {
                let damage = me.take(rules[status].damage, rules);
                me.tally.status_pulses = me.tally.status_pulses.wrapping_add(1);
                self.log.add(
                    me.source(me.tally.status_pulses),
                    me.position,
                    EventKind::StatusDamage { status, damage },
                );
            }
        });
        me.statuses = statuses;
    }
}
