//! The crosshair, its hit markers, and where hits on the player come from.

use crate::camera::aims;
use crate::moment::Moment;
use crate::picture::Eye;
use crate::ui::{Canvas, GOLD, INK, RED, WHITE};
use egui::{Color32, Stroke, Vec2};
use glam::Vec3;
use hitstop_sim::{Event, EventKind};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// Each number fades from 1 to 0.
#[derive(Default)]
pub(crate) struct Crosshair {
    recoil: f32,
    marker: (f32, Color32),
    /// The place of whoever last hit the player.
    threat: (f32, Vec3),
}

impl Crosshair {
    pub(crate) fn advance(&mut self, seconds: f32) {
        for (left, rate) in [(&mut self.recoil, 8.0), (&mut self.marker.0, 3.0), (&mut self.threat.0, 1.0)] {
            *left = (*left - rate * seconds).max(0.0);
        }
    }

    pub(crate) fn react(&mut self, event: &Event, moment: &Moment) {
        let Some(me) = moment.players.first().copied() else { return };
        let character = |id: Option<_>| moment.view.character(id?);
        let is_mine = event.source.owner == Some(me);
        match event.kind {
            EventKind::Shot { .. } if is_mine => self.recoil = 1.0,
            EventKind::Hit { hurtbox, .. } if is_mine => {
                let part = character(event.victim)
                    .and_then(|victim| moment.rules[victim.kind].body.hurtboxes.get(usize::from(hurtbox)));
                self.marker = (1.0, if part.is_some_and(|part| part.damage_factor > 1.0) { GOLD } else { WHITE });
            }
            EventKind::Hit { .. } if event.victim == Some(me) => {
                self.threat = character(event.source.owner).map_or(self.threat, |attacker| (1.0, attacker.position));
            }
            EventKind::KnockedOut { by, .. } if by == Some(me) => self.marker = (1.6, RED),
            _ => {}
        }
    }

    pub(crate) fn draw(&self, canvas: &Canvas, moment: &Moment, eye: &Eye) {
        let Some(me) = moment.me().filter(|me| me.state.is_alive() && aims(moment.rules)) else { return };
        let centre = canvas.screen.center();
        let spokes = |canvas: &Canvas, turn_rad: f32, [from, to]: [f32; 2], colour: Color32| {
            for way in (0..4).map(|spoke| Vec2::angled(turn_rad + FRAC_PI_2 * spoke as f32)) {
                canvas
                    .painter
                    .line_segment([centre + way * (from - 1.0), centre + way * (to + 1.0)], Stroke::new(4.0, INK));
                canvas.painter.line_segment([centre + way * from, centre + way * to], Stroke::new(2.0, colour));
            }
        };
        spokes(canvas, 0.0, [5.0, 12.0].map(|reach| reach + 5.0 * self.recoil), WHITE);
        spokes(&canvas.faded(self.marker.0 * 2.0), FRAC_PI_4, [11.0, 19.0 + 5.0 * self.marker.0], self.marker.1);
        let (toward, right) = (self.threat.1 - me.position, eye.axes().0);
        let angle_rad = toward.dot(right.cross(Vec3::Y)).atan2(toward.dot(right));
        let arc = (-4..=4).map(|step| centre + Vec2::angled(angle_rad + 0.07 * step as f32) * 130.0);
        canvas.faded(self.threat.0).painter.line(arc.collect(), Stroke::new(7.0, RED));
    }
}
