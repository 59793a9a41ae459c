//! Questions that games and bots ask of a view.

use super::{AimPreview, CharacterView, View};
use crate::rules::{BonePose, Effect, Flight, Health, MoveId, Stances};
use crate::shape::{Frame, Segment};
use crate::step::{flight, target};
use crate::{Aim, CharacterId, Points, Rules, Side};

impl View {
    /// The character with this id.
    pub fn character(&self, id: CharacterId) -> Option<&CharacterView> {
        self.characters.binary_search_by_key(&id, |character| character.id).ok().map(|index| &self.characters[index])
    }

    /// The opponent that `me` should lock while looking along `aim`, given the one that is locked now.
    pub fn pick_target(
        &self,
        rules: &Rules,
        me: CharacterId,
        aim: Aim,
        current: Option<CharacterId>,
    ) -> Option<CharacterId> {
        let me = self.character(me)?;
        let mut choice = target::Choice::new(rules.mode.target_lock, me.position, aim.facing(), current);
        for other in self.characters.iter().filter(|other| other.state.is_alive() && other.side() != me.side()) {
            choice.consider(other.id, other.position);
        }
        choice.best()
    }

    /// Moves everything back toward where it was in `earlier`, for drawing between two ticks. With `progress` 0 the
    /// places and poses are `earlier`'s, and with 1 they stay as they are.
    #[doc(hidden)]
    pub fn interpolate_from(&mut self, earlier: &View, rules: &Rules, progress: f32) {
        for now in &mut self.characters {
            let Some(was) = earlier.character(now.id).filter(|was| was.teleports == now.teleports) else { continue };
            now.position = was.position.lerp(now.position, progress);
            now.facing = was.facing.lerp(now.facing, progress).normalize_or(now.facing);
            now.animation = now.animation.interpolated_from(&was.animation, &rules[now.kind].body, progress);
        }
        // Both lists keep the order of creation, so each search starts where the last one ended.
        let mut rest = earlier.projectiles.as_slice();
        for now in &mut self.projectiles {
            if let Some(was) = seek(&mut rest, |was| was.source == now.source) {
                now.position = was.position.lerp(now.position, progress);
            }
        }
        let mut rest = earlier.hitboxes.as_slice();
        for now in &mut self.hitboxes {
            if let Some(was) = seek(&mut rest, |was| was.source == now.source) {
                now.solid.at = was.solid.at.lerp(now.solid.at, progress);
            }
        }
    }
}

fn seek<'a, T>(rest: &mut &'a [T], wanted: impl Fn(&T) -> bool) -> Option<&'a T> {
    let (found, after) = rest[rest.iter().position(wanted)?..].split_first()?;
    *rest = after;
    Some(found)
}

impl CharacterView {
    /// Its team, or itself.
    pub fn side(&self) -> Side {
        Side::of(self.id, self.team)
    }

    /// Its own space: feet at the origin, facing +Z.
    pub fn frame(&self) -> Frame {
        Frame { origin: self.position, facing: self.facing }
    }

    /// What is left of its bar, and the whole bar; `None` with damage percent.
    pub fn health(&self, rules: &Rules) -> Option<(Points, Points)> {
        match rules[self.kind].health {
            Health::Bar(whole) => Some((whole - self.damage, whole)),
            Health::Percent => None,
        }
    }

    /// The line of each hurtbox in the world, in the order of the body's hurtboxes, which have the radii.
    pub fn hurtboxes(&self, rules: &Rules) -> impl Iterator<Item = Segment> + use<> {
        let frame = self.frame();
        let pose = rules[self.kind].body.pose(&self.animation);
        pose.into_iter().map(move |line| Segment { a: frame.point(line.a), b: frame.point(line.b) })
    }

    /// Each of the body's bones in the world, in the order of their names.
    pub fn bones<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = BonePose> + 'a {
        let (body, frame) = (&rules[self.kind].body, self.frame());
        (0..body.bones.len()).map(move |bone| {
            let local = body.bone(&self.animation, bone);
            BonePose { position: frame.point(local.position), axes: frame.axes() * local.axes }
        })
    }

    /// The move that a plain press of `slot` (from 0) would start from `stance`, cooldown apart.
    pub fn move_in_slot(&self, rules: &Rules, slot: u8, stance: Stances) -> Option<MoveId> {
        rules.bound_move(self.kind, &self.counters, Some(slot), 0, stance)
    }

    /// Until `of` is off cooldown.
    pub fn cooldown_ticks(&self, rules: &Rules, of: MoveId) -> u16 {
        rules[of].cooldown.map_or(0, |cooldown| self.cooldowns[usize::from(cooldown.timer)])
    }

    /// Where the move that it is charging would go.
    pub fn aim_preview(&self, rules: &Rules) -> Option<AimPreview> {
        let attack = self.attack.filter(|attack| attack.charging)?;
        let stages = &rules[attack.of].stages[usize::from(attack.stage)..];
        let pitch_rad = flight::pitch_rad(rules, self.aim);
        stages.iter().flat_map(|stage| &stage.timeline).find_map(|(_, effect)| match *effect {
            Effect::Hitbox(def) => {
                Some(AimPreview::Volume(rules[def].solid(0, self.frame(), pitch_rad, attack.charge)))
            }
            Effect::Projectile { projectile, offset, direction } => {
                let path @ Flight::Arc { ticks, gravity, .. } = rules[projectile].flight else { return None };
                let velocity = flight::launch_velocity(rules, path, offset, direction, pitch_rad, attack.charge);
                let (from, velocity) = (self.frame().point(offset), self.frame().vector(velocity));
                Some(AimPreview::Arc { from, velocity, gravity, seconds: f32::from(ticks) * rules.mode.tick_s() })
            }
            _ => None,
        })
    }
}
