//! The input that a fighter's actions come to on each tick.

use crate::ring::Ids;
use hitstop_pack::scenario::{Act, Action, Fighter, Heading};
use hitstop_sim::rules::{Binding, Facing, KindId, MAX_COUNTERS, MotionStep, MoveId, Stances};
use hitstop_sim::{Aim, Bot, Buttons, CharacterId, CharacterView, Input, Rules, Stick, Vec2, Vec3, View};

/// For how many ticks before its first an action enters a motion.
pub(crate) fn lead_ticks(act: &Act, kind: KindId, rules: &Rules) -> i32 {
    let motion_ticks = match act {
        Act::Move(of) => bindings(rules, kind, *of).map(|binding| motion_ticks(rules, binding)).min().unwrap_or(0),
        Act::Motion(directions) => directions.len(),
        _ => 0,
    };
    motion_ticks.saturating_sub(1) as i32
}

/// The ways in which a kind of character can start a move.
pub(crate) fn bindings(rules: &Rules, kind: KindId, of: MoveId) -> impl Iterator<Item = &Binding> {
    rules[kind].bindings.iter().filter(move |binding| binding.starts == of)
}

/// Whether a binding's press starts its own move with these counters, and not one that goes before it.
pub(crate) fn is_open(rules: &Rules, kind: KindId, counters: &[i32; MAX_COUNTERS], binding: &Binding) -> bool {
    let motions = binding.motion.map_or(0, |motion| 1 << motion.0);
    let started = |stance| rules.bound_move(kind, counters, binding.slot, motions, stance);
    binding.stances.iter().any(|stance| started(stance) == Some(binding.starts))
}

fn steps<'a>(rules: &'a Rules, binding: &Binding) -> &'a [MotionStep] {
    binding.motion.map_or(&[], |motion| &rules[motion].steps)
}

fn step_ticks(step: &MotionStep) -> usize {
    step.hold_ticks.max(1).into()
}

pub(crate) fn motion_ticks(rules: &Rules, binding: &Binding) -> usize {
    steps(rules, binding).iter().map(step_ticks).sum()
}

/// A charge is held crouching, where that counts, so that the fighter does not walk off.
fn step_direction(step: &MotionStep) -> u8 {
    let choices = if step.hold_ticks > 1 { [2, 1, 3, 5, 4, 6, 8, 7, 9] } else { [5, 6, 4, 2, 3, 1, 8, 9, 7] };
    choices.into_iter().find(|direction| step.directions & (1 << direction) != 0).unwrap_or(5)
}

/// What a fighter's next input is made from.
pub(crate) struct Cue<'a> {
    pub tick: i32,
    pub view: &'a View,
    pub rules: &'a Rules,
    pub ids: Ids,
}

impl Cue<'_> {
    /// Before tick 0 a fighter only enters motions, and is ready for phases that wait for that.
    pub(crate) fn input(&self, fighter: &Fighter, id: CharacterId, bot: Option<&mut Bot>) -> Input {
        let mut input = match bot {
            Some(bot) if self.tick >= 0 => bot.input(self.view, self.rules, id),
            _ => self.view.character(id).map_or_else(Input::default, |me| self.scripted(fighter, me)),
        };
        input.held |= if self.tick < 0 { Buttons::READY } else { Buttons::empty() };
        input
    }

    fn scripted(&self, fighter: &Fighter, me: &CharacterView) -> Input {
        let (aim, mode) = (self.aim(fighter, me), &self.rules.mode);
        let forward = if mode.facing == Facing::Opponent { me.facing } else { aim.facing() };
        let mut pad = Pad { input: Input { aim, ..Input::default() }, forward };
        for action in fighter.actions.iter().filter(|action| self.tick <= action.last) {
            let (ahead, starts) = ((action.first - self.tick).max(0) as usize, self.tick == action.first);
            match &action.act {
                Act::Move(of) => pad.perform(*of, ahead, starts, me, self.rules),
                Act::Motion(steps) if ahead > 0 || starts => {
                    steps.iter().nth_back(ahead).into_iter().for_each(|&step| pad.point(step));
                }
                _ if ahead > 0 => {}
                Act::Press(buttons) => pad.hold(*buttons, true),
                Act::Hold(buttons) => pad.hold(*buttons, starts),
                Act::Stick(heading) => pad.push(*heading),
                Act::Lock(target) => pad.input.target = Some(self.ids.of(*target)),
                Act::Motion(_) | Act::Aim(_) | Act::AimAt(_) | Act::Pitch(_) | Act::Damage(_) => {}
            }
        }
        pad.input
    }

    fn aim(&self, fighter: &Fighter, me: &CharacterView) -> Aim {
        let level = |way: Vec2| Vec3::new(way.x, 0.0, way.y);
        let (mut way, mut pitch) = (level(fighter.start.facing), None);
        for Action { act, .. } in fighter.actions.iter().filter(|it| (it.first..=it.last).contains(&self.tick)) {
            match *act {
                Act::Aim(facing) => way = level(facing),
                Act::AimAt(other) => {
                    way = self.view.character(self.ids.of(other)).map_or(way, |other| other.position - me.position);
                }
                Act::Pitch(degrees) => pitch = Some(Aim::new(0.0, degrees.to_radians()).pitch),
                _ => {}
            }
        }
        let aim = Aim::along(way);
        Aim { pitch: pitch.unwrap_or(aim.pitch), ..aim }
    }
}

/// An input that is being put together.
struct Pad {
    input: Input,
    forward: Vec2,
}

impl Pad {
    fn hold(&mut self, buttons: Buttons, presses: bool) {
        self.input.held |= buttons;
        if presses {
            self.input.pressed |= buttons;
        }
    }

    fn push(&mut self, heading: Heading) {
        self.input.stick = Stick::new(match heading {
            Heading::Own(way) => self.forward * way.y - self.forward.perp() * way.x,
            Heading::World(way) => way,
        });
    }

    /// Up is jump held without a press, so it enters a motion and starts no jump.
    fn point(&mut self, numpad: u8) {
        let (row, column) = ((numpad - 1) / 3, (numpad - 1) % 3);
        self.push(Heading::Own(Vec2::Y * (f32::from(column) - 1.0)));
        self.hold([Buttons::CROUCH, Buttons::empty(), Buttons::JUMP][usize::from(row)], false);
    }

    /// Gives the input that a move needs `ahead` ticks before its press, or from then on.
    fn perform(&mut self, of: MoveId, ahead: usize, starts: bool, me: &CharacterView, rules: &Rules) {
        let stances = if me.grounded { Stances::STANDING | Stances::CROUCHING } else { Stances::AIRBORNE };
        let easiest = |binding: &&Binding| {
            (
                !binding.stances.intersects(stances),
                !is_open(rules, me.kind, &me.counters, binding),
                motion_ticks(rules, binding),
            )
        };
        let Some(binding) = bindings(rules, me.kind, of).min_by_key(easiest) else { return };
        if ahead > 0 || starts {
            let mut left = ahead;
            let step = steps(rules, binding)
                .iter()
                .rev()
                .find(|step| left.checked_sub(step_ticks(step)).inspect(|&earlier| left = earlier).is_none());
            step.into_iter().for_each(|step| self.point(step_direction(step)));
        }
        if ahead == 0 {
            let crouches = binding.stances.intersection(stances) == Stances::CROUCHING;
            self.hold(if crouches { Buttons::CROUCH } else { Buttons::empty() }, false);
            self.hold(binding.slot.map_or(Buttons::empty(), Buttons::slot), starts);
        }
    }
}
