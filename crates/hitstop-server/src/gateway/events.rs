//! A guest of the event API: its requests become input, and it hears who comes and goes.

use super::describe::{self, combo_step, number};
use super::request::{Attack, Movement};
use super::sight::is_visible;
use super::{Frames, Scene, debug};
use crate::api::*;
use crate::shared::unix_time;
use hitstop_net::Host;
use hitstop_sim::rules::{Chains, Faces, Plane, Stances};
use hitstop_sim::shape::flat;
use hitstop_sim::{Aim, Buttons, CharacterView, EventKind, Input, Rules, SLOTS, Stick, Vec3};

/// Enough to turn a character, and too little to walk it anywhere or to count in a motion input.
const TURNING_STICK: f32 = 0.3;

#[derive(Default)]
pub(super) struct EventGuest {
    movement: Movement,
    pressed: Buttons,
    aim: Option<Aim>,
    /// The newest attack that was accepted.
    last: Option<Attack>,
    /// While that has not started: for how many more ticks it can, and whether the stick is what turns it.
    waiting: Option<(u16, bool)>,
    /// The attack whose step started last.
    running: Attack,
}

impl EventGuest {
    pub(super) fn act(&mut self, movement: Movement) {
        self.pressed.set(Buttons::JUMP, movement.jump || self.pressed.contains(Buttons::JUMP));
        self.movement = movement;
    }

    /// Answers an attack, and tells whether it was accepted after a gap in the sequence.
    pub(super) fn attack(&mut self, attack: Attack, me: &CharacterView, host: &Host, out: &mut Frames) -> bool {
        let (Attack { sequence, step, client_time_ms, .. }, rules) = (attack, host.rules());
        let verdict = self.check_sequence(sequence).and_then(|()| self.check_step(attack, me, host));
        tracing::debug!(
            character = me.id.get(),
            sequence,
            step,
            client_time_ms,
            refused = verdict.as_ref().err(),
            "attack"
        );
        out.send(&SAttackAck {
            success: verdict.is_ok(),
            message: verdict.clone().err().unwrap_or_default(),
            attack_sequence: sequence,
            combo_step: step,
            server_time_ms: unix_time().as_millis() as u64,
        });
        let Ok(faces) = verdict else { return false };
        self.pressed |= Buttons::slot(attack.slot as u8 - 1);
        self.aim = attack.facing.map(Aim::along).or(self.aim);
        let ticks = me.locked_ticks.saturating_add(u16::from(me.hitstop_ticks) + u16::from(rules.mode.buffer_ticks));
        self.waiting = Some((ticks, faces == Faces::Stick || rules.mode.plane == Plane::Line));
        sequence > self.last.replace(attack).map_or(0, |last| last.sequence).wrapping_add(1).max(1)
    }

    fn check_sequence(&self, sequence: u32) -> Result<(), String> {
        match self.last.map(|last| last.sequence) {
            Some(u32::MAX) if sequence <= 1 => Ok(()),
            Some(last) if sequence <= last => Err(format!("sequence {sequence} is not above the last, {last}")),
            _ => Ok(()),
        }
    }

    /// Whether the rules will remember this press, and how the move then turns.
    fn check_step(&self, Attack { step, slot, .. }: Attack, me: &CharacterView, host: &Host) -> Result<Faces, String> {
        let rules = &**host.rules();
        let slot =
            u8::try_from(slot.wrapping_sub(1)).ok().filter(|slot| *slot < SLOTS).ok_or("a slot is from 1 to 6")?;
        if !me.state.is_alive() || rules[host.world().progress().phase()].ignores_input {
            return Err("the character is dead, or waits for the fight".into());
        }
        if let Some(last) = self.last.filter(|_| self.waiting.is_some()) {
            return Err(format!("combo step {step} is out of order: step {} has not started yet", last.step));
        }
        let stage = me.attack.map(|it| (it, &rules[it.of].stages[usize::from(it.stage)]));
        let chain = stage.filter(|(it, stage)| it.slot == Some(slot) && stage.chains == Chains::OnPress);
        let next = chain.map_or(1, |(it, _)| combo_step(&rules[it.of], it.stage) + 1);
        if step != next {
            return Err(format!("combo step {step} is out of order: the next is {next}"));
        }
        if let Some((it, _)) = chain {
            return Ok(rules[it.of].faces);
        }
        let stance = if me.grounded { Stances::STANDING } else { Stances::AIRBORNE };
        let of = me.move_in_slot(rules, slot, stance).ok_or(format!("slot {} has no move now", slot + 1))?;
        let cancels = stage.into_iter().flat_map(|(it, stage)| {
            stage.cancels.iter().filter(move |to| to.window.contains(it.age) && (it.connected || !to.needs_contact))
        });
        let can_cancel = cancels.flat_map(|cancel| &cancel.moves).any(|to| *to == of);
        match &rules[of] {
            def if def.detonates.is_some() => Ok(def.faces),
            def if me.cooldown_ticks(rules, of) > 0 => Err(format!("`{}` is on cooldown", def.name)),
            def if can_cancel || me.locked_ticks <= rules.mode.buffer_ticks.into() => Ok(def.faces),
            _ => Err("the character cannot act yet".into()),
        }
    }

    /// The input for the next tick.
    pub(super) fn input(&mut self, me: &CharacterView, rules: &Rules) -> Input {
        let Movement { mut stick, jump, running } = self.movement;
        let facing = self.waiting.and(self.last).and_then(|attack| attack.facing);
        if let Some(facing) = facing.filter(|_| me.locked_ticks <= 1 && self.waiting.is_some_and(|(_, turns)| turns)) {
            let way = flat(facing).normalize_or_zero();
            stick = Stick::new(if rules.mode.plane == Plane::Line { way.with_y(0.0) } else { way } * TURNING_STICK);
        } else if facing.is_none() && me.attack.is_none() && stick != Stick::default() {
            self.aim = None;
        }
        let ahead = Some(stick.vector()).filter(|way| way.length() > 0.0).unwrap_or(me.facing);
        let mut held = Buttons::READY;
        held.set(Buttons::JUMP, jump);
        held.set(Buttons::SPRINT, running);
        let aim = self.aim.unwrap_or(Aim::along(Vec3::new(ahead.x, 0.0, ahead.y)));
        Input { stick, aim, held, pressed: std::mem::take(&mut self.pressed), ..Input::default() }
    }

    /// Takes note of a tick that has been played.
    pub(super) fn follow(&mut self, scene: &Scene, debug: bool, out: &mut Frames) {
        if let Some((ticks, turns)) = self.waiting {
            let mut own = scene.played.events.iter().filter(|event| event.source.owner == Some(scene.me));
            let started = own.any(|event| matches!(event.kind, EventKind::StageStarted { .. }));
            self.waiting = ticks.checked_sub(1).filter(|_| !started).map(|ticks| (ticks, turns));
            self.running = self.last.filter(|_| started).unwrap_or(self.running);
        }
        if debug {
            debug::combat(scene, self.running, out);
        }
    }
}

pub(super) fn welcome(&Scene { me, rules, gazette, sight, .. }: &Scene, room: &str, out: &mut Frames) {
    let describe = |id| gazette.character(id).map(|it| describe::character(it, rules));
    let characters = sight.seen.iter().copied().filter(|id| *id != me).filter_map(describe).collect();
    out.send(&SJoinAck { success: true, message: String::new(), you: describe(me), characters, room: room.into() });
}

pub(super) fn tell_comings_and_goings(&Scene { rules, gazette, sight, .. }: &Scene, out: &mut Frames) {
    for &id in &sight.went {
        let reason = i32::from(match gazette.character(id) {
            None => DespawnReason::Disconnected,
            Some(it) if is_visible(it) => DespawnReason::LeftView,
            Some(_) => DespawnReason::Dead,
        });
        if id.get() as usize <= rules.arena.monsters.len() {
            out.send(&SDespawnMonster { id: number(id), reason });
        } else {
            out.send(&SDespawnPlayer { id: number(id), reason });
        }
    }
    for it in sight.came.iter().filter_map(|id| gazette.character(*id)) {
        let character = Some(describe::character(it, rules));
        match it.monster {
            Some(_) => out.send(&SSpawnMonster { monster: character }),
            None => out.send(&SSpawnPlayer { character }),
        }
    }
}
