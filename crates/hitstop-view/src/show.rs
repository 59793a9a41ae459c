//! All that is seen and heard of a match.

use crate::camera::Camera;
use crate::hud::{Hud, Sheet};
use crate::moment::Moment;
use crate::picture::Picture;
use crate::scene::Scene;
use crate::sound::Sounds;
use crate::ui::Canvas;
use hitstop_pack::Looks;
use hitstop_sim::{Event, Rules};

/// What one frame gives to whatever it shows, and what it takes from it.
pub(crate) struct Frame<'a> {
    pub canvas: &'a Canvas<'a>,
    pub picture: &'a mut Picture,
    pub sounds: &'a mut Sounds,
    /// Since the last frame, on the wall's clock.
    pub seconds: f32,
    /// How much the camera shakes, from 0 to 1.
    pub shake: f32,
}

pub(crate) struct Show {
    pub scene: Scene,
    pub camera: Camera,
    pub hud: Hud,
    /// Whether hitboxes and hurtboxes are drawn.
    pub volumes: bool,
}

impl Show {
    /// Adds to `flaws` what cannot be drawn, and why.
    pub(crate) fn new(rules: &Rules, looks: Looks, flaws: &mut Vec<String>) -> Self {
        Self { scene: Scene::new(rules, looks, flaws), camera: Camera::default(), hud: Hud::default(), volumes: false }
    }

    /// Takes in the events of `played_s` of the match, and fills the frame's picture.
    pub(crate) fn present(&mut self, frame: &mut Frame, moment: &Moment, events: &[Event], played_s: f32) {
        self.scene.advance(moment, played_s);
        self.hud.advance(moment, played_s, frame.sounds);
        for event in events {
            self.scene.effects.react(event, moment.rules, moment.view);
            self.hud.react(event, &Sheet { moment, cast: &self.scene.cast });
            frame.sounds.react(event, moment.rules, &self.camera.eye());
        }
        for (at, strength) in self.scene.effects.jolts.drain(..) {
            self.camera.jolt(at, strength * frame.shake);
        }
        self.camera.advance(moment, frame.canvas.screen.aspect_ratio(), frame.seconds);
        self.scene.clear_sight(moment, &self.camera.steady_eye(), frame.seconds);
        frame.picture.clear();
        frame.picture.eye = self.camera.eye();
        self.scene.draw(frame.picture, moment, self.volumes);
    }

    pub(crate) fn sheet<'a>(&'a self, moment: &'a Moment<'a>) -> Sheet<'a> {
        Sheet { moment, cast: &self.scene.cast }
    }
}
