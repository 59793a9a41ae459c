//! How hitboxes, projectiles, pickups and moving bodies look for as long as they last.

use super::cue::Cue;
use super::effects::Effects;
use super::particles::Spray;
use super::shapes::{Shapes, point_in};
use super::sprays::*;
use super::trails::Maker;
use crate::colour::{self, light, linear, paint, rgb};
use crate::picture::{Figure, Finish, Picture};
use glam::{Affine3A, Quat, Vec3, Vec4};
use hitstop_sim::shape::{Segment, Shape, Solid};
use hitstop_sim::{CharacterView, HitboxView, ProjectileView, Rules, Source, State, View};

const LIT: Finish = Finish::Figure { flash: Vec4::ZERO };

/// Hurtboxes up to this radius are limbs, which leave trails when they swing.
const LIMB_RADIUS_M: f32 = 0.2;

fn owner_colour(rules: &Rules, view: &View, source: Source) -> Vec3 {
    source.owner.and_then(|id| view.character(id)).map_or(DANGER_RED, |owner| colour::of_character(rules, owner))
}

impl Effects {
    /// Leaves the particles and trails of `seconds` of what is going on.
    pub(crate) fn sustain(&mut self, rules: &Rules, view: &View, seconds: f32) {
        for character in view.characters.iter().filter(|character| character.state.is_alive()) {
            self.sustain_body(rules, character, seconds);
            self.trail_limbs(rules, character);
        }
        for hitbox in view.hitboxes.iter().filter(|hitbox| !is_carried(view, hitbox)) {
            self.sustain_hitbox(rules, hitbox, owner_colour(rules, view, hitbox.source), seconds);
        }
        for projectile in &view.projectiles {
            let (at, behind) = (projectile.position, -projectile.velocity.normalize_or(Vec3::NEG_Y));
            match look_of(rules, projectile) {
                Cue::Fireball | Cue::Flame | Cue::Lava => {
                    self.particles.emit(Spray { count: 110.0, ..FIRE }.over(seconds), at, behind)
                }
                Cue::Bomb => self.particles.emit(
                    Spray { count: 70.0, ..FIRE }.scaled(0.4).over(seconds),
                    at + Vec3::Y * 0.3,
                    Vec3::Y,
                ),
                Cue::Mine => {}
                _ => self.trails.extend(
                    Maker::Attack(projectile.source),
                    at,
                    0.3,
                    owner_colour(rules, view, projectile.source),
                ),
            }
        }
    }

    fn sustain_body(&mut self, rules: &Rules, character: &CharacterView, seconds: f32) {
        let (feet, speed) = (character.position, character.velocity.length());
        let (middle, behind) =
            (feet + Vec3::Y * rules[character.kind].height_m * 0.5, -character.velocity.normalize_or_zero());
        let mut around = |spray: Spray, direction: Vec3| {
            let place = |offset: Vec3| middle + offset * Vec3::new(0.35, 0.7, 0.35);
            self.particles.emit_from(spray.over(seconds), |dice| (place(dice.direction()), direction));
        };
        for status in character.statuses.iter().map(|active| &rules[active.status]) {
            match status.damage.0 {
                1.. => around(Spray { count: 26.0, ..FIRE }.scaled(0.6), Vec3::Y),
                _ if status.taken_factor > 1.0 => around(MOTES.scaled(0.6).tinted(DANGER_RED), Vec3::Y),
                _ => around(MOTES.scaled(0.6).tinted(GUARD_BLUE), Vec3::Y),
            }
        }
        if let Some(attack) = character.attack.filter(|attack| attack.charging) {
            around(Spray { count: 12.0 + 40.0 * attack.charge, ..MOTES }.scaled(0.6).tinted(FIRE_ORANGE), Vec3::Y);
        }
        match character.state {
            _ if character.hitstop_ticks > 0 => {}
            State::Dash | State::Dodge => {
                let streaks = Spray { count: 110.0, speed: 14.0, scatter: 0.0, seconds: 0.25, ..SHARDS };
                around(streaks.tinted(colour::of_character(rules, character).lerp(Vec3::ONE, 0.4)), behind);
            }
            state if state.is_hitstun() && speed > 11.0 => {
                let smoke = Spray { count: 60.0, speed: 0.0, seconds: 0.7, ..DUST }.scaled(1.4).over(seconds);
                let travelled = behind * speed * seconds;
                self.particles.emit_from(smoke, |dice| (middle + travelled * dice.between(0.0, 1.0), behind));
            }
            _ if character.grounded && speed > 6.0 => {
                self.particles.emit(
                    Spray { count: speed, ..DUST }.scaled(0.6).over(seconds),
                    feet + Vec3::Y * 0.1,
                    behind,
                );
            }
            _ => {}
        }
    }

    /// From just before a stage strikes until just after, the limb nearest to its hitbox leaves a trail.
    fn trail_limbs(&mut self, rules: &Rules, character: &CharacterView) {
        let Some(attack) = character.attack else { return };
        let body = &rules[character.kind].body;
        for (start, effect) in &rules[attack.of].stages[usize::from(attack.stage)].timeline {
            let &hitstop_sim::rules::Effect::Hitbox(def) = effect else { continue };
            let (def, age) = (&rules[def], attack.age);
            if !def.melee || age.saturating_add(4) < *start || age > start.saturating_add(def.ticks).saturating_add(1) {
                continue;
            }
            let strike =
                character.frame().point(def.path[usize::from(age.saturating_sub(*start)).min(def.path.len() - 1)].b);
            let limbs =
                character.hurtboxes(rules).enumerate().filter(|&(at, _)| body.hurtboxes[at].radius_m <= LIMB_RADIUS_M);
            let nearest = limbs.min_by(|(_, a), (_, b)| a.b.distance(strike).total_cmp(&b.b.distance(strike)));
            if let Some((limb, line)) = nearest {
                self.trails.extend(
                    Maker::Limb(character.id, limb),
                    line.b,
                    0.26,
                    colour::of_character(rules, character),
                );
            }
        }
    }

    fn sustain_hitbox(&mut self, rules: &Rules, hitbox: &HitboxView, tint: Vec3, seconds: f32) {
        let solid = hitbox.solid;
        let (line, girth_m) = (solid.at.b - solid.at.a, solid.girth_m());
        let mut fill = |spray: Spray, direction: Vec3| {
            self.particles.emit_from(spray.over(seconds), |dice| {
                (point_in(solid, dice.between(0.0, 1.0), dice.direction() * 0.8), direction)
            });
        };
        match hitbox.look.map(|cue| Cue::of(rules, cue)) {
            Some(Cue::Flame | Cue::Fireball) => self.blaze(solid, seconds),
            Some(Cue::Lava) => {
                fill(Spray { count: (12.0 * girth_m * line.length().max(girth_m)).min(120.0), ..FIRE }, Vec3::Y)
            }
            Some(Cue::Explosion) => fill(Spray { count: 90.0, ..FIRE }.scaled(girth_m.min(2.0)), Vec3::Y),
            Some(Cue::Heal) => fill(MOTES.tinted(HEAL_GREEN), Vec3::Y),
            Some(Cue::Smoke) => fill(SMOKE, Vec3::Y),
            Some(Cue::Dust | Cue::Shockwave) => fill(Spray { count: 60.0, ..DUST }, Vec3::Y),
            Some(Cue::Slash | Cue::Trail) => {
                self.trails.extend(Maker::Attack(hitbox.source), solid.at.b, girth_m.min(0.45), tint)
            }
            Some(_) => fill(Spray { count: 50.0, ..SPARKS }.scaled(0.5), Vec3::Y),
            None => {}
        }
    }

    /// Fire that rushes along a volume and fills it.
    fn blaze(&mut self, solid: Solid, seconds: f32) {
        let (line, girth_m) = (solid.at.b - solid.at.a, solid.girth_m());
        let narrows = matches!(solid.shape, Shape::Cone { .. });
        for along in [0.02, 0.12, 0.25, 0.4, 0.55, 0.7] {
            let width_m = if narrows { girth_m * (along + 0.12) } else { girth_m };
            let radius_m = [0.1 + width_m * 0.2, 0.14 + width_m * 0.34];
            let fire = Spray { count: 110.0, speed: line.length() * 1.6, seconds: 0.26, radius_m, ..FIRE };
            self.particles.emit_from(fire.over(seconds), |dice| {
                let at = point_in(solid, along + dice.between(0.0, 0.12), dice.direction() * 0.7);
                (at, (at - solid.at.a).normalize_or(Vec3::Y))
            });
        }
    }
}

/// Whether a projectile carries this hitbox, and so is drawn in its place.
fn is_carried(view: &View, hitbox: &HitboxView) -> bool {
    view.projectiles.iter().any(|projectile| projectile.source == hitbox.source)
}

fn look_of(rules: &Rules, projectile: &ProjectileView) -> Cue {
    rules[projectile.def].look.map_or(Cue::Spark, |cue| Cue::of(rules, cue))
}

pub(crate) fn draw_projectiles(picture: &mut Picture, shapes: &Shapes, rules: &Rules, view: &View) {
    for projectile in &view.projectiles {
        let (at, tint) = (projectile.position, owner_colour(rules, view, projectile.source));
        let radius_m =
            if let Shape::Capsule { radius_m } = rules[rules[projectile.def].hitbox].shape { radius_m } else { 0.3 };
        match look_of(rules, projectile) {
            Cue::Bomb => {
                shapes.capsule(picture, Segment { a: at, b: at }, radius_m.min(0.3), rgb(0x33364a), LIT);
                mark_ground(picture, rules, at, 0.5, paint(tint, 0.8));
            }
            Cue::Mine => {
                let blink = if projectile.armed { 0.55 + 0.45 * (picture.seconds * 9.0).sin() } else { 0.15 };
                let place = Affine3A::from_scale_rotation_translation(Vec3::splat(0.34), Quat::IDENTITY, at);
                picture.add(&shapes.mine, [place], linear(tint) * (0.5 + blink), LIT);
                mark_ground(picture, rules, at, radius_m, paint(tint, blink * 0.7));
            }
            look => {
                let halo = if matches!(look, Cue::Fireball | Cue::Flame | Cue::Lava) { FIRE_ORANGE } else { tint };
                picture.billboard(Figure::Glow, at, radius_m * 4.0, light(halo, 1.0));
                picture.billboard(Figure::Puff, at, radius_m * 1.15, paint(halo, 1.0));
                picture.billboard(Figure::Puff, at, radius_m * 0.8, paint(rgb(0xfffbe0), 1.0));
            }
        }
    }
}

/// A ring on the ground under `at`, if there is any near.
pub(crate) fn mark_ground(picture: &mut Picture, rules: &Rules, at: Vec3, radius_m: f32, colour: Vec4) {
    if let Some(height) = rules.arena.level.ground_below(at + Vec3::Y * 0.3, 30.0) {
        picture.sprites.flat(Figure::Ring, at.with_y(height), radius_m, colour);
    }
}

/// Pickups, and hazards with the warning before each appears.
pub(crate) fn draw_arena_things(picture: &mut Picture, shapes: &Shapes, rules: &Rules, view: &View) {
    let seconds = picture.seconds;
    for (pickup, _) in rules.arena.pickups.iter().zip(&view.pickups).filter(|&(_, &wait)| wait == 0) {
        let tint = if pickup.heal.0 > 0 { HEAL_GREEN } else { GUARD_BLUE };
        let at = pickup.position + Vec3::Y * 0.1 * (seconds * 3.0).sin();
        let size = Vec3::splat(pickup.radius_m * 0.6);
        let place = Affine3A::from_scale_rotation_translation(size, Quat::from_rotation_y(seconds * 2.0), at);
        picture.add(&shapes.cross, [place], linear(tint), LIT);
        picture.billboard(Figure::Glow, at, pickup.radius_m * 2.0, light(tint, 0.6));
        mark_ground(picture, rules, at, pickup.radius_m, paint(tint, 0.7));
    }
    for (hazard, &wait) in rules.arena.hazards.iter().zip(&view.hazards) {
        let def = &rules[hazard.hitbox];
        let near = 1.0 - wait as f32 * rules.mode.tick_s() / 1.5;
        let start = Solid { shape: def.shape, at: def.path[0] };
        let at =
            hazard.position + if start.at.a.y < start.at.b.y { start.at.a } else { start.at.a.midpoint(start.at.b) };
        let pulse = near.max(0.0) * (0.4 + 0.3 * (seconds * 16.0).sin());
        if u32::from(def.ticks) < hazard.period_ticks {
            mark_ground(picture, rules, at, start.girth_m(), paint(FIRE_ORANGE, 0.3 + pulse));
        }
    }
    for hitbox in view.hitboxes.iter().filter(|hitbox| hitbox.source.owner.is_none()) {
        let glow = match hitbox.look.map(|cue| Cue::of(rules, cue)) {
            Some(Cue::Flame | Cue::Fireball | Cue::Heal | Cue::Smoke) => continue,
            Some(Cue::Lava) => FIRE_ORANGE,
            _ => DANGER_RED,
        };
        let flash = linear(glow).extend(0.7 + 0.15 * (seconds * 5.0).sin());
        shapes.solid(picture, hitbox.solid, glow, Finish::Figure { flash });
    }
}
