//! Turns decisions into buttons: taps, holds and motion inputs.

use super::sight::{Foe, Scene};
use crate::rules::{Binding, Faces, Facing, Guard, MotionStep, Stances};
use crate::shape::raised;
use crate::{Aim, Buttons, Input, Stick};
use glam::{Vec2, Vec3};

/// Online, a press shows in the view only after the input delay. Pressing again sooner would double it.
const SETTLE_FRAMES: u16 = 6;

#[derive(Clone, Debug, Default)]
pub(super) struct Hands {
    input: Input,
    was_held: Buttons,
    /// Until another press may follow the last.
    settle_ticks: u16,
    /// Letting go of jump early would make a short hop.
    jump_ticks: u16,
    motion: Option<Entry>,
}

/// A motion that is being entered.
#[derive(Clone, Copy, Debug)]
struct Entry {
    binding: Binding,
    step: usize,
    held_ticks: u16,
}

impl Hands {
    pub(crate) fn let_go(&mut self) -> Input {
        *self = Self { input: self.input.neutral(), ..Self::default() };
        self.input
    }

    pub(crate) fn start_tick(&mut self, scene: &Scene, foe: Option<&Foe>) {
        self.was_held = self.input.held;
        self.input = self.input.neutral();
        self.settle_ticks = if scene.me.locked_ticks > 0 { 0 } else { self.settle_ticks.saturating_sub(1) };
        self.jump_ticks = self.jump_ticks.saturating_sub(1);
        self.input.held.set(Buttons::JUMP, self.jump_ticks > 1);
        if let Some(foe) = foe {
            self.lock(foe);
            self.look(raised(foe.toward, 0.0));
        }
    }

    pub(crate) fn input(&self) -> Input {
        self.input
    }

    /// Whether the character can start something, and the last press has had time to show.
    pub(crate) fn are_free(&self, scene: &Scene) -> bool {
        self.settle_ticks == 0 && scene.me.locked_ticks == 0 && scene.me.hitstop_ticks == 0
    }

    pub(crate) fn lock(&mut self, foe: &Foe) {
        self.input.target = Some(foe.who.id);
    }

    /// Without a target, a character faces the way that it runs.
    pub(crate) fn unlock(&mut self) {
        self.input.target = None;
    }

    pub(crate) fn look(&mut self, along: Vec3) {
        self.input.aim = Aim::along(along);
    }

    pub(crate) fn push(&mut self, direction: Vec2) {
        self.input.stick = Stick::new(direction);
    }

    pub(crate) fn hold(&mut self, buttons: Buttons) {
        self.input.held |= buttons;
    }

    /// Holds crouch, which is a press too if it was up.
    pub(crate) fn crouch(&mut self) {
        self.hold(Buttons::CROUCH);
        self.input.pressed |= Buttons::CROUCH.difference(self.was_held);
    }

    pub(crate) fn tap(&mut self, scene: &Scene, buttons: Buttons) {
        self.hold(buttons);
        self.input.pressed |= buttons;
        self.settle_ticks = scene.rules.mode.ticks_of_frames(SETTLE_FRAMES);
    }

    /// Makes a full jump, if there is one to make.
    pub(crate) fn jump(&mut self, scene: &Scene) -> bool {
        let can = self.jump_ticks == 0 && scene.me.jumps_left > 0 && self.are_free(scene);
        if can {
            self.tap(scene, Buttons::JUMP);
            self.jump_ticks = scene.kind.movement.short_hop_ticks.max(self.settle_ticks).saturating_add(3);
        }
        can
    }

    /// Guards against what comes from the front, in the way that the mode has.
    pub(crate) fn guard(&mut self, scene: &Scene, low: bool) {
        match scene.rules.mode.combat.guard {
            Some(Guard::HoldBack) => self.push(-scene.me.facing),
            Some(Guard::Button) => self.hold(Buttons::GUARD),
            None => return,
        }
        if low {
            self.crouch();
        }
    }

    /// Starts entering a binding, for a move that is to go `toward`.
    pub(crate) fn perform(&mut self, scene: &Scene, binding: Binding, toward: Vec2) {
        if binding.motion.is_some() {
            self.motion = Some(Entry { binding, step: 0, held_ticks: 0 });
            self.continue_motion(scene);
            return;
        }
        let turns = scene.on_a_line() || scene.rules[binding.starts].faces == Faces::Stick;
        self.push(if turns && scene.rules.mode.facing != Facing::Opponent { toward } else { Vec2::ZERO });
        self.press(scene, binding);
    }

    fn press(&mut self, scene: &Scene, binding: Binding) {
        if scene.me.grounded && !binding.stances.contains(Stances::STANDING) {
            self.hold(Buttons::CROUCH);
        }
        self.tap(scene, binding.slot.map_or(Buttons::empty(), Buttons::slot));
    }

    /// Plays the next tick of a motion, if one is being entered.
    pub(crate) fn continue_motion(&mut self, scene: &Scene) -> bool {
        let Some(mut entry) = self.motion.take().filter(|_| !scene.me.state.is_hitstun()) else { return false };
        let Some(motion) = entry.binding.motion.map(|motion| &scene.rules[motion]) else { return false };
        let step = motion.steps[entry.step];
        self.point(scene, step);
        entry.held_ticks += 1;
        if entry.held_ticks > step.hold_ticks {
            entry = Entry { step: entry.step + 1, held_ticks: 0, ..entry };
        }
        if entry.step == motion.steps.len() {
            self.press(scene, entry.binding);
        } else {
            self.motion = Some(entry);
        }
        true
    }

    /// Holds the plainest direction that a step allows.
    fn point(&mut self, scene: &Scene, step: MotionStep) {
        let allowed = |direction: &u8| step.directions & (1 << direction) != 0;
        let direction = [6, 2, 4, 5, 3, 1, 8, 9, 7].into_iter().find(allowed).unwrap_or(5) - 1;
        self.push(scene.me.facing * (f32::from(direction % 3) - 1.0));
        self.input.held.set(Buttons::CROUCH, direction < 3);
        self.input.held.set(Buttons::JUMP, direction > 5);
    }
}

/// How many ticks entering a binding takes before its press.
pub(super) fn lead_ticks(scene: &Scene, binding: Binding) -> u16 {
    binding.motion.map_or(0, |motion| scene.rules[motion].steps.iter().map(|step| step.hold_ticks + 1).sum::<u16>() - 1)
}
