//! The world of a match, as a [`Picture`].

mod cast;
mod cue;
mod effects;
mod model;
pub(crate) mod overlay;
mod particles;
mod platforms;
mod shapes;
mod sprays;
pub(crate) mod stage;
mod things;
mod trails;
pub(crate) mod zones;

pub(crate) use cast::Cast;
pub(crate) use cue::Cue;
pub(crate) use shapes::Shapes;

use crate::colour::{self, linear, paint};
use crate::mesh::Mesh;
use crate::moment::Moment;
use crate::picture::{Eye, Finish, Picture, SOLID_LEVEL, Sky};
use effects::Effects;
use glam::{Affine3A, Vec3, Vec4};
use hitstop_pack::{ArenaLook, Looks};
use hitstop_sim::level::BlockKind;
use hitstop_sim::rules::Plane;
use hitstop_sim::{CharacterView, Rules, State};
use platforms::Platform;
use std::sync::Arc;

pub(crate) struct Scene {
    pub cast: Cast,
    pub effects: Effects,
    pub shapes: Shapes,
    /// Its blocks, and what its file shows.
    level: Vec<Arc<Mesh>>,
    platforms: Vec<Platform>,
    scenery: Arc<Mesh>,
    sky: Sky,
    seconds: f32,
}

impl Scene {
    /// Adds to `flaws` what cannot be drawn, and why.
    pub(crate) fn new(rules: &Rules, looks: Looks, flaws: &mut Vec<String>) -> Self {
        let light = |colour| linear(colour::of_pack(colour));
        let (look, plane) = (&looks.arena, rules.mode.plane);
        let sky = sky(look, plane);
        let accent = accent(&sky);
        let stone = look.blocks.first().map_or(Vec3::splat(0.3), |&floor| light(floor));
        let blocks = rules.arena.level.blocks().iter().zip(look.blocks.iter().map(|&block| light(block)));
        let (platforms, solids): (Vec<_>, _) = blocks.partition(|(block, _)| block.kind == BlockKind::Platform);
        let mut platforms: Vec<_> =
            platforms.into_iter().map(|(block, colour)| Platform::new(block, colour, accent)).collect();
        let mut level = vec![stage::level(solids, accent)];
        if let Some(file) = &look.level {
            let (solid, one_way) = stage::of_file(file, &rules.arena.level, flaws);
            level.push(solid);
            platforms.extend((!one_way.indices.is_empty()).then(|| Platform::of_mesh(one_way, &file.platforms)));
        }
        Self {
            level: level.into_iter().filter(|mesh| !mesh.indices.is_empty()).map(Arc::new).collect(),
            platforms,
            scenery: Arc::new(stage::scenery(&rules.arena, plane, stone, accent)),
            cast: Cast::new(looks.characters, flaws),
            effects: Effects::new(),
            shapes: Shapes::new(),
            sky,
            seconds: 0.0,
        }
    }

    pub(crate) fn advance(&mut self, moment: &Moment, seconds: f32) {
        self.seconds += seconds;
        self.effects.advance(seconds);
        self.effects.sustain(moment.rules, moment.view, seconds);
    }

    /// Fades what is in the eye's way. `seconds` are the wall clock's, since the camera turns during a pause.
    pub(crate) fn clear_sight(&mut self, moment: &Moment, eye: &Eye, seconds: f32) {
        self.platforms.iter_mut().for_each(|platform| platform.advance(moment, eye, seconds));
    }

    /// Fills a picture that has its eye. With `volumes`, it also shows what the rules see.
    pub(crate) fn draw(&self, picture: &mut Picture, moment: &Moment, volumes: bool) {
        let Moment { rules, view, .. } = *moment;
        (picture.sky, picture.seconds) = (self.sky, self.seconds);
        self.level.iter().for_each(|mesh| picture.add(mesh, [Affine3A::IDENTITY], Vec3::ONE, SOLID_LEVEL));
        self.platforms.iter().for_each(|platform| platform.draw(picture));
        picture.add(&self.scenery, [Affine3A::IDENTITY], Vec3::ONE, Finish::Scenery);
        for character in view.characters.iter().filter(|character| character.state != State::Out) {
            self.draw_character(picture, rules, character, volumes);
        }
        let member = |side| view.characters.iter().find(|it| it.side() == side);
        zones::draw(picture, &view.board(rules), |side| Some(colour::of_character(rules, member(side)?)));
        things::draw_arena_things(picture, &self.shapes, rules, view);
        things::draw_projectiles(picture, &self.shapes, rules, view);
        self.effects.trails.draw(picture);
        self.effects.particles.draw(picture);
        moment.local_characters().for_each(|player| overlay::draw_aim(picture, &self.shapes, rules, player));
        if volumes {
            overlay::draw_hitboxes(picture, &self.shapes, view);
        }
    }

    fn draw_character(&self, picture: &mut Picture, rules: &Rules, character: &CharacterView, volumes: bool) {
        let kind = &rules[character.kind];
        // The margin is for its shadow, and for what it holds.
        if !picture.eye.may_see(character.position, 3.0 * kind.height_m.max(kind.radius_m)) {
            return;
        }
        let tint = colour::of_character(rules, character);
        let shimmer = 0.2 + 0.14 * (self.seconds * 24.0).sin();
        let glow = match character {
            CharacterView { invulnerable: true, .. } => Vec4::new(0.8, 0.95, 1.0, shimmer),
            // A boss's poise is armour nearly all the time.
            CharacterView { armoured: true, monster: None, .. } => Vec4::new(1.0, 0.6, 0.05, shimmer),
            _ => Vec4::ZERO,
        };
        let flash = self.effects.flash(character.id).unwrap_or(glow);
        self.cast.draw(picture, &self.shapes, rules, character, tint, Finish::Figure { flash });
        if !character.state.is_alive() {
            return;
        }
        if rules.mode.plane == Plane::Free {
            things::mark_ground(picture, rules, character.position, kind.radius_m * 1.6, paint(tint, 0.85));
        }
        // The overlay shows through walls, so where aim matters it must not give away one who hides.
        let head = character.position + Vec3::Y * kind.height_m * 0.9;
        if volumes && !(crate::camera::aims(rules) && rules.arena.level.ray(picture.eye.position, head).is_some()) {
            overlay::draw_hurtboxes(picture, &self.shapes, rules, character);
        }
    }
}

pub(crate) fn sky(look: &ArenaLook, plane: Plane) -> Sky {
    let [zenith, horizon, sun] = [look.sky, look.horizon, look.sun].map(|it| linear(colour::of_pack(it)));
    let toward_sun = if plane == Plane::Line { Vec3::new(-0.45, 0.7, 0.55) } else { Vec3::new(0.55, 0.62, 0.4) };
    Sky { zenith, horizon, sun, toward_sun: toward_sun.normalize() }
}

/// The colour of what glows on the level.
pub(crate) fn accent(sky: &Sky) -> Vec3 {
    sky.horizon / sky.horizon.max_element().max(0.01)
}
