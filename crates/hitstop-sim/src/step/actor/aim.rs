//! Which way a character faces, and at whom.

use super::Actor;
use crate::rules::{Faces, Facing, Plane};
use crate::shape::{Aabb, flat, turned};
use crate::step::crowd::Spot;
use crate::step::target::Choice;
use crate::world::Action;
use crate::{Buttons, CharacterId};
use glam::{Vec2, Vec3};

impl Actor<'_, '_> {
    /// Turns a free character.
    pub(super) fn turn(&mut self) {
        if self.me.action != Action::Free {
            return;
        }
        let locked = self.me.input.target.and_then(|id| self.opponent(id));
        self.me.target = locked.map(|spot| spot.id);
        match if self.me.is_monster() { Facing::Movement } else { self.rules.mode.facing } {
            Facing::Aim => self.turn_as(Faces::Aim),
            Facing::Movement => match locked.filter(|_| !self.me.holds(Buttons::SPRINT)) {
                Some(spot) => self.me.face(flat(spot.position - self.me.position), self.rules),
                None => self.turn_as(Faces::Stick),
            },
            Facing::Opponent if self.me.is_grounded() => {
                let (me, side) = (self.me.position, self.me.side());
                let others = self.crowd.spots.iter().filter(|spot| spot.alive && spot.side() != side);
                let ways = others.map(|spot| flat(spot.position - me));
                // Between two who are as near, it keeps the one in front.
                let rank = |way: &Vec2| (way.length_squared(), -way.dot(self.me.facing));
                let nearest = ways.reduce(|best, way| if rank(&way) < rank(&best) { way } else { best });
                self.me.face(nearest.unwrap_or(Vec2::ZERO), self.rules);
            }
            Facing::Opponent => {}
        }
    }

    pub(super) fn turn_as(&mut self, faces: Faces) {
        let mode = &self.rules.mode;
        match faces {
            Faces::Same => {}
            Faces::Aim | Faces::AimThroughout if mode.plane == Plane::Free => {
                self.me.facing = self.me.input.aim.facing()
            }
            // Where characters face their opponent, holding back is a guard, and never turns a move around.
            _ if mode.facing == Facing::Opponent => {}
            _ => self.me.face(self.me.input.stick.vector(), self.rules),
        }
    }

    /// Another character, where this one sees it.
    fn seen(&self, index: usize) -> Option<Spot> {
        let spot = self.crowd.spots[index];
        let Some((tracks, moment)) = self.past else { return Some(spot) };
        Some(Spot { position: tracks.position(index, moment, self.rules)?, ..spot })
    }

    /// The opponent with this id, if it can be targeted.
    fn opponent(&self, id: CharacterId) -> Option<Spot> {
        let spot = self.seen(self.crowd.index_of(id)?)?;
        let range_m = self.rules.mode.target_lock.range_m;
        let near = spot.position.distance_squared(self.me.position) <= range_m * range_m;
        (spot.alive && near && spot.side() != self.me.side()).then_some(spot)
    }

    /// Takes the player's locked target, or else the best one ahead.
    pub(super) fn pick_target(&mut self) {
        let locked = self.me.input.target.filter(|&id| self.opponent(id).is_some());
        self.me.target = locked.or_else(|| {
            let (lock, me) = (self.rules.mode.target_lock, &*self.me);
            let mut choice = Choice::new(lock, me.position, me.facing, me.target);
            let stray_m =
                self.past.map_or(0.0, |(tracks, moment)| tracks.stray_m(-moment.since(self.log.tick), self.rules));
            self.crowd.each_over(Aabb::point(me.position).grown(lock.range_m + stray_m), |index| {
                if self.crowd.spots[index].side() != me.side()
                    && let Some(spot) = self.seen(index)
                {
                    choice.consider(spot.id, spot.position);
                }
            });
            choice.best()
        });
    }

    /// The way to its target.
    pub(super) fn to_target(&self) -> Option<Vec3> {
        Some(self.opponent(self.me.target?)?.position - self.me.position)
    }

    /// Makes `share` of the turn toward its target.
    pub(super) fn track(&mut self, share: f32) {
        let Some(way) = self.to_target().map(flat) else { return };
        let facing = self.me.facing;
        if share >= 1.0 || self.rules.mode.plane == Plane::Line {
            self.me.face(way, self.rules);
        } else if way != Vec2::ZERO {
            let angle_rad = libm::atan2f(facing.perp_dot(way) + 0.0, facing.dot(way));
            self.me.face(turned(facing, angle_rad * share), self.rules);
        }
    }
}
