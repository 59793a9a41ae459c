//! A camera that follows the fight or one character, or goes where it is told.

use super::scene::is_alive;
use crate::camera::ease;
use crate::picture::Eye;
use egui::{InputState, Key};
use glam::Vec3;
use hitstop_replay::Moment;
use hitstop_sim::Aim;
use hitstop_sim::shape::Aabb;
use std::f32::consts::PI;

const FIELD_OF_VIEW_RAD: f32 = 0.7;
const RAD_PER_POINT: f32 = 0.006;
/// Those within this of the player nearest to the focus are kept in the picture.
const SCUFFLE_M: f32 = 12.0;
/// Further than this from the focus, nothing is labelled or marked.
const NEAR_M: f32 = 40.0;

pub(crate) struct Orbit {
    pub followed: Option<u32>,
    is_free: bool,
    /// `None` before the first frame.
    focus: Option<Vec3>,
    yaw_rad: f32,
    pitch_rad: f32,
    distance_m: f32,
    zoom: f32,
}

impl Orbit {
    pub(crate) fn new(on_line: bool) -> Self {
        let pitch_rad = if on_line { -0.1 } else { -0.4 };
        Self { followed: None, is_free: false, focus: None, yaw_rad: PI, pitch_rad, distance_m: 10.0, zoom: 1.0 }
    }

    /// With `None`, it follows the fight.
    pub(crate) fn follow(&mut self, id: Option<u32>) {
        (self.followed, self.is_free) = (id, false);
    }

    /// Goes at once to a point that is too far away to be marked.
    pub(crate) fn reach(&mut self, point: Vec3) {
        if !self.is_near(point) {
            self.focus = Some(point);
        }
    }

    pub(crate) fn is_near(&self, point: Vec3) -> bool {
        self.focus.is_none_or(|focus| focus.distance(point) < NEAR_M)
    }

    pub(crate) fn eye(&self) -> Eye {
        let (focus, forward) = (self.focus.unwrap_or_default(), Aim::new(self.yaw_rad, self.pitch_rad).direction());
        Eye { position: focus - forward * self.distance_m * self.zoom, focus, field_of_view_rad: FIELD_OF_VIEW_RAD }
    }

    pub(crate) fn advance(&mut self, moment: Moment, input: &InputState, aspect: f32, seconds: f32) {
        self.steer(input, seconds);
        if input.key_pressed(Key::F) {
            let players = moment.characters().filter(|it| !it.monster).map(|it| it.id);
            self.follow(players.into_iter().find(|&id| self.followed.is_none_or(|followed| id > followed)));
        }
        let Some(fight) = self.subject(moment).filter(|_| !self.is_free) else { return };
        let size = fight.max - fight.min;
        let half_height_m = ((size.with_y(0.0).length() / 2.0 + 2.0) / aspect).max(size.y / 2.0 + 2.3 + size.z * 0.25);
        let (share, focus) = (self.focus.map_or(1.0, |_| ease(5.0, seconds)), fight.centre() + Vec3::Y * 0.9);
        self.focus = Some(self.focus.unwrap_or(focus).lerp(focus, share));
        self.distance_m += (half_height_m / (FIELD_OF_VIEW_RAD / 2.0).tan() - self.distance_m) * share;
    }

    fn steer(&mut self, input: &InputState, seconds: f32) {
        if input.pointer.secondary_down() {
            let turn = input.pointer.delta() * RAD_PER_POINT;
            (self.yaw_rad, self.pitch_rad) = (self.yaw_rad - turn.x, (self.pitch_rad - turn.y).clamp(-1.5, 1.5));
        }
        self.zoom = (self.zoom * (-0.004 * input.smooth_scroll_delta.y).exp()).clamp(0.15, 20.0);
        let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let (right, _) = self.eye().axes();
        let way =
            right * axis(Key::A, Key::D) + Vec3::Y.cross(right) * axis(Key::S, Key::W) + Vec3::Y * axis(Key::Q, Key::E);
        if way != Vec3::ZERO {
            (self.is_free, self.followed) = (true, None);
            self.focus = Some(self.focus.unwrap_or_default() + way * self.distance_m * self.zoom * seconds);
        }
    }

    fn subject(&self, moment: Moment) -> Option<Aabb> {
        if let Some(followed) = self.followed.and_then(|id| moment.character(id)) {
            return Some(Aabb::around(followed.position, Vec3::new(3.0, 0.0, 0.0)));
        }
        let players = moment.characters().filter(|it| !it.monster && is_alive(it));
        // At first, it looks at whoever is being hit.
        let focus = self.focus.or_else(|| Some(moment.explanations().next()?.point)).unwrap_or_default();
        let remoteness = |position: Vec3, grounded| position.distance(focus) + if grounded { 0.0 } else { 4.0 };
        let star = super::nearest(players.clone().map(|it| (remoteness(it.position, it.grounded), it.position)))?;
        let near = players.map(|it| it.position).filter(|position| position.distance(star) < SCUFFLE_M);
        near.map(Aabb::point).reduce(Aabb::union)
    }
}
