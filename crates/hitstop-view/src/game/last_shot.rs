//! The player's last shot, as their screen had it and as the server judged it.

use crate::colour::{paint, rgb};
use crate::picture::{Figure, Finish};
use crate::scene::Shapes;
use crate::show::Frame;
use crate::ui;
use egui::{Align2, vec2};
use glam::Vec3;
use hitstop_client::{Certainty, Notice};
use hitstop_sim::{CharacterId, CharacterView, EventKind, Rules, Source, Tick, View};

const CLIENT: Vec3 = rgb(0x38b6ff);
const SERVER: Vec3 = rgb(0xff4fd8);
/// A miss is shown against the nearest body within this of its line.
const NEAR_M: f32 = 3.0;

#[derive(Default)]
pub(crate) struct LastShot {
    /// The characters on the screen as the last input was given.
    seen: Vec<CharacterView>,
    /// The tick of a press that may not have been played yet. It keeps the picture that it was made on.
    pressed_on: Option<Tick>,
    shot: Option<Shot>,
}

struct Shot {
    source: Source,
    from: Vec3,
    to: Vec3,
    bodies: Vec<CharacterView>,
    client: Option<Struck>,
    server: Option<Struck>,
    is_judged: bool,
}

#[derive(Clone, Copy)]
struct Struck {
    victim: CharacterId,
    hurtbox: usize,
    point: Vec3,
}

impl LastShot {
    /// Call it as input is given.
    pub(crate) fn look(&mut self, view: &View, presses: bool) {
        if self.pressed_on != Some(view.tick) {
            self.seen.clone_from(&view.characters);
            self.pressed_on = presses.then_some(view.tick);
        }
    }

    pub(crate) fn hear(&mut self, &Notice { event, status, first }: &Notice, me: CharacterId) {
        if event.source.owner != Some(me) || status == Certainty::Cancelled {
            return;
        }
        if let (EventKind::Shot { end: to, .. }, true) = (event.kind, first) {
            let (source, from) = (event.source, event.position);
            let bodies = self.seen.iter().filter(|it| it.id != me && it.state.is_alive()).copied().collect();
            self.shot = Some(Shot { source, from, to, bodies, client: None, server: None, is_judged: false });
        }
        let Some(shot) = self.shot.as_mut().filter(|shot| shot.source == event.source) else { return };
        shot.is_judged |= status == Certainty::Confirmed;
        if let (EventKind::Hit { hurtbox, .. }, Some(victim)) = (event.kind, event.victim) {
            let side = if status == Certainty::Confirmed { &mut shot.server } else { &mut shot.client };
            side.get_or_insert(Struck { victim, hurtbox: hurtbox.into(), point: event.position });
        }
    }

    pub(crate) fn draw(&self, frame: &mut Frame, shapes: &Shapes, rules: &Rules) {
        let Some(shot) = &self.shot else { return };
        frame.picture.beam(Figure::Band, shot.from, shot.to, 0.012, paint(CLIENT, 0.9));
        for body in shot.target(rules).into_iter() {
            for (line, hurtbox) in body.hurtboxes(rules).zip(&rules[body.kind].body.hurtboxes) {
                shapes.capsule(frame.picture, line, hurtbox.radius_m, CLIENT, Finish::Glass { opacity: 0.7 });
            }
        }
        // The server rewinds along the same track to the same moment, so its capsules are those of the screen.
        if let Some((struck, body)) = shot.server.and_then(|struck| Some((struck, shot.body(struck.victim)?))) {
            let parts = body.hurtboxes(rules).zip(&rules[body.kind].body.hurtboxes);
            let point = hitstop_sim::shape::Segment { a: struck.point, b: struck.point };
            let part = parts.skip(struck.hurtbox).take(1).map(|(line, hurtbox)| (line, hurtbox.radius_m));
            for (line, radius_m) in part.chain([(point, 0.04)]) {
                shapes.capsule(frame.picture, line, radius_m, SERVER, Finish::Glass { opacity: 1.0 });
            }
        }
        for (row, (words, tint)) in self.verdicts(rules).into_iter().flatten().zip([CLIENT, SERVER]).enumerate() {
            let at = frame.canvas.screen.center() + vec2(0.0, 150.0 + 20.0 * row as f32);
            frame.canvas.title(at, Align2::CENTER_CENTER, &words, 12.0, ui::colour(tint));
        }
    }

    /// What the screen and the server each made of it.
    pub(crate) fn verdicts(&self, rules: &Rules) -> Option<[String; 2]> {
        let shot = self.shot.as_ref()?;
        let part = |struck: Struck| {
            let hurtbox = shot.body(struck.victim).and_then(|it| rules[it.kind].body.hurtboxes.get(struck.hurtbox));
            hurtbox.map_or("hit", |hurtbox| &hurtbox.name)
        };
        let apart = shot.client.zip(shot.server).map(|(client, server)| client.point.distance(server.point));
        let apart = apart.map_or(String::new(), |apart_m| format!(", {:.0} cm apart", apart_m * 100.0));
        let server = shot.server.map_or(if shot.is_judged { "miss" } else { "..." }, part);
        Some([format!("Screen: {}", shot.client.map_or("miss", part)), format!("Server: {server}{apart}")])
    }
}

impl Shot {
    fn body(&self, id: CharacterId) -> Option<&CharacterView> {
        self.bodies.iter().find(|body| body.id == id)
    }

    /// Whom it hit, or else passed nearest to.
    fn target(&self, rules: &Rules) -> Option<&CharacterView> {
        let way = (self.to - self.from).normalize_or_zero();
        let gap_m = |body: &CharacterView| {
            let offset = body.position + Vec3::Y * rules[body.kind].height_m / 2.0 - self.from;
            offset.distance(way * offset.dot(way).max(0.0))
        };
        let nearest =
            || self.bodies.iter().filter(|it| gap_m(it) < NEAR_M).min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
        self.client.or(self.server).map_or_else(nearest, |struck| self.body(struck.victim))
    }
}
