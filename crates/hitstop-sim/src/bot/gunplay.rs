//! Fighting with automatic fire: strafing, jumping and crouching while the trigger is held.

use super::Mind;
use super::playbook::Delivery;
use super::sight::{Foe, Scene};
use crate::Buttons;
use crate::rules::{Binding, Stances};
use glam::Vec3;

/// It backs away from one who is nearer than this, and closes on one who is further than the next.
const NEAREST_M: f32 = 5.0;
const FURTHEST_M: f32 = 20.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Footwork {
    /// Which way it strafes, and for how much longer.
    side: f32,
    ticks_left: u16,
    crouches: bool,
    /// For how long the foe has been in sight.
    sighted_ticks: u16,
}

impl Scene<'_> {
    /// The move that fires wherever it is aimed for as long as it is held, from this stance.
    fn gun(&self, stance: Stances) -> Option<Binding> {
        self.kind.bindings.iter().copied().find(|binding| {
            let is_aimed =
                self.facts(binding.starts).zones.first().is_some_and(|it| matches!(it.delivery, Delivery::Aimed));
            binding.stances.contains(stance) && self.rules[binding.starts].repeats && is_aimed
        })
    }
}

impl Mind {
    /// Tells whether the character has a gun, and so fights this way.
    pub(super) fn shoot_it_out(&mut self, scene: &Scene, foe: &Foe) -> bool {
        let crouches = self.footwork.crouches && self.footwork.sighted_ticks > 0;
        let grounded = if crouches { Stances::CROUCHING } else { Stances::STANDING };
        let Some(gun) = scene.gun(if scene.me.grounded { grounded } else { Stances::AIRBORNE }) else { return false };
        let zone = &scene.facts(gun.starts).zones[0];
        let in_sight = foe.range_m < zone.far_m && scene.sees(foe);
        self.footwork.sighted_ticks = if in_sight { self.footwork.sighted_ticks.saturating_add(1) } else { 0 };
        if in_sight {
            self.dodge_about(scene, foe)
        } else {
            self.chase(scene, foe)
        }
        if crouches {
            self.hands.hold(Buttons::CROUCH);
        }
        let fires = self.footwork.sighted_ticks > self.skill.reaction_ticks && scene.can_afford(gun.starts);
        if fires && scene.me.cooldown_ticks(scene.rules, gun.starts) == 0 && self.chance(0.6) {
            // Its shots spread over the body and its edges, at any range.
            let spread = Vec3::new(1.0, 2.0, 1.0) * (0.25 + 6.0 * self.skill.aim_error);
            let off = Vec3::from_array([(); 3].map(|()| 2.0 * self.random.unit() - 1.0)) * spread;
            let muzzle = scene.me.position + Vec3::Y * (0.5 * (zone.low_m + zone.high_m));
            self.hands.look(scene.chest(foe.who, foe.position) + off - muzzle);
            self.hands.hold(gun.slot.map_or(Buttons::empty(), Buttons::slot));
        } else if !scene.can_afford(gun.starts) && self.hands.are_free(scene) {
            let reload = scene.options(scene.me.grounded).find(|it| scene.facts(it.starts).zones.is_empty());
            reload.into_iter().for_each(|reload| self.hands.perform(scene, reload, foe.toward));
        }
        true
    }

    fn dodge_about(&mut self, scene: &Scene, foe: &Foe) {
        if self.footwork.ticks_left == 0 {
            self.footwork.side = if self.chance(0.5) { 1.0 } else { -1.0 };
            self.footwork.ticks_left = self.some_ticks(scene, 15, 50);
            self.footwork.crouches = self.chance(0.25);
            if !self.footwork.crouches && self.chance(0.25) {
                self.hands.jump(scene);
            }
        }
        self.footwork.ticks_left -= 1;
        let onward = f32::from(foe.range_m > FURTHEST_M) - f32::from(foe.range_m < NEAREST_M);
        let aside = if scene.on_a_line() { 0.0 } else { self.footwork.side };
        self.walk(scene, (foe.toward * onward + foe.toward.perp() * aside).normalize_or_zero());
    }
}
