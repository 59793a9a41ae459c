//! A replay's moment, as a picture.

use crate::colour::{self, linear, rgb};
use crate::mesh::{Mesh, Paint};
use crate::picture::{Finish, Picture, SOLID_LEVEL, Sky};
use crate::scene::{self, Cast, Shapes, overlay, stage};
use glam::{Affine3A, Vec3, Vec4};
use hitstop_pack::{ArenaLook, Colour, Looks, Pack};
use hitstop_replay::schema::{self, Header};
use hitstop_replay::{Character, Explanation, Moment};
use hitstop_sim::custom::Board;
use hitstop_sim::rules::{KindId, MoveId, Plane};
use hitstop_sim::shape::Segment;
use hitstop_sim::{AttackView, CharacterId, CharacterView, Rules, Side, State};
use std::sync::Arc;

const STONE: Colour = Colour([0x8a, 0x8f, 0xa3]);

pub(crate) struct Scene {
    shapes: Shapes,
    level: Arc<Mesh>,
    sky: Sky,
    /// What the pack lends, if it has the replay's mode and arena.
    wardrobe: Option<Wardrobe>,
    /// Those that it was recorded with.
    custom_rules: String,
}

struct Wardrobe {
    rules: Rules,
    cast: Cast,
    scenery: Arc<Mesh>,
    /// The pack's kinds that have the same clips as the replay's of that name.
    kinds: Vec<KindId>,
}

impl Scene {
    pub(crate) fn new(header: &Header, pack: &Pack, flaws: &mut Vec<String>) -> Self {
        let arena = header.arena.clone().unwrap_or_default();
        let lent = pack.compile_to_draw(&header.mode, Some(&arena.name)).ok().map(|(rules, looks)| (looks, rules));
        let look = lent.as_ref().map_or_else(plain_look, |(looks, _)| looks.arena.clone());
        let sky = scene::sky(&look, if header.on_line { Plane::Line } else { Plane::Free });
        let (accent, shade) = (scene::accent(&sky), |colour| linear(colour::of_pack(colour)));
        let colours = look.blocks.iter().copied().chain(std::iter::repeat(STONE)).map(shade);
        let blocks: Vec<_> = arena.blocks.iter().map(schema::Block::block).collect();
        let mut level = stage::level(blocks.iter().zip(colours), accent);
        for corners in arena.triangles.as_chunks::<9>().0 {
            let [a, b, c] = [0, 3, 6].map(|at| Vec3::from_slice(&corners[at..]));
            level.face(&[a, b, c], a - (b - a).cross(c - a), Paint::plain(shade(STONE)));
        }
        let wardrobe = lent.map(|(Looks { characters, .. }, rules)| {
            let stone = shade(look.blocks.first().copied().unwrap_or(STONE));
            let scenery = Arc::new(stage::scenery(&rules.arena, rules.mode.plane, stone, accent));
            Wardrobe { kinds: alike(header, &rules), cast: Cast::new(characters, flaws), scenery, rules }
        });
        if wardrobe.as_ref().is_none_or(|wardrobe| wardrobe.kinds.len() < header.kinds.len()) {
            flaws.push("To see models in place of capsules, give the replay's pack with --pack.".into());
        }
        Self { shapes: Shapes::new(), level: Arc::new(level), sky, wardrobe, custom_rules: header.custom_rules.clone() }
    }

    /// Fills a picture that has its eye.
    pub(crate) fn draw<'a>(
        &self,
        picture: &mut Picture,
        moment: Moment,
        volumes: bool,
        explained: impl Iterator<Item = Explanation<'a>>,
    ) {
        picture.sky = self.sky;
        picture.add(&self.level, [Affine3A::IDENTITY], Vec3::ONE, SOLID_LEVEL);
        if let Some(wardrobe) = &self.wardrobe {
            picture.add(&wardrobe.scenery, [Affine3A::IDENTITY], Vec3::ONE, Finish::Scenery);
        }
        let eye = picture.eye;
        let sight_m = 60.0 + 2.0 * eye.position.distance(eye.focus);
        let is_seen = |at: Vec3| at.distance(eye.position) < sight_m && eye.may_see(at, 6.0);
        for character in moment.characters().filter(|it| it.state != "out" && is_seen(it.position)) {
            self.draw_character(picture, &character, volumes);
        }
        if let Some(board) = self.board(moment) {
            scene::zones::draw(picture, &board, |side| side_tint(moment, side));
        }
        for pickup in moment.pickups() {
            let at = Segment { a: pickup.centre(), b: pickup.centre() };
            let finish = Finish::Figure { flash: Vec4::ZERO };
            self.shapes.capsule(picture, at, pickup.radius_m * 0.5, rgb(0x45e68c), finish);
        }
        // Without effects, its hitbox is all that shows a projectile.
        let finish = Finish::Glass { opacity: if volumes { 0.95 } else { 0.4 } };
        for hitbox in moment.hitboxes().filter(|it| is_seen(it.solid.at.a) || is_seen(it.solid.at.b)) {
            self.shapes.solid(picture, hitbox.solid, overlay::HITBOX, finish);
        }
        for explanation in explained {
            self.shapes.solid(picture, explanation.hitbox_shape, overlay::HITBOX, Finish::Glass { opacity: 1.0 });
            self.shapes.solid(picture, explanation.hurtbox_shape, rgb(0xffe14d), Finish::Glass { opacity: 1.0 });
        }
    }

    /// What the custom rules show, if this program has those that the replay was recorded with.
    pub(crate) fn board(&self, moment: Moment) -> Option<Board> {
        let custom = self.wardrobe.as_ref()?.rules.custom.as_ref()?;
        (custom.to_string() == self.custom_rules).then(|| custom.board(&moment.custom_state()))
    }

    fn draw_character(&self, picture: &mut Picture, character: &Character, volumes: bool) {
        let is_struck = character.frozen && character.state.starts_with("hit");
        let finish = Finish::Figure { flash: Vec4::ONE.with_w(if is_struck { 0.35 } else { 0.0 }) };
        let dressed = self.wardrobe.as_ref().and_then(|wardrobe| Some((wardrobe, wardrobe.view(character)?)));
        if let Some((Wardrobe { cast, rules, .. }, view)) = dressed {
            cast.draw(picture, &self.shapes, rules, &view, tint(character), finish);
        } else {
            let capsules = character.hurtboxes();
            capsules.for_each(|(line, radius_m)| self.shapes.capsule(picture, line, radius_m, tint(character), finish));
        }
        if volumes && is_alive(character) {
            let tint = overlay::hurtbox_tint(character.invulnerable, character.armoured);
            for (line, radius_m) in character.hurtboxes() {
                self.shapes.capsule(picture, line, radius_m, tint, Finish::Glass { opacity: 0.5 });
            }
        }
    }
}

impl Wardrobe {
    /// As much of a character as its model and props need; `None` if the pack has no model that fits.
    fn view(&self, character: &Character) -> Option<CharacterView> {
        let kind = *self.kinds.iter().find(|&&kind| self.rules[kind].name == character.kind)?;
        let clips = self.rules[kind].body.clips.len();
        let mut own_moves = self.rules[kind].bindings.iter().map(|binding| binding.starts);
        let attack = |of: MoveId| AttackView {
            of,
            slot: None,
            stage: 0,
            age: 0,
            connected: false,
            charging: false,
            charge: 0.0,
        };
        character.animation.blend().all(|(slot, _)| usize::from(slot.clip) < clips).then(|| CharacterView {
            kind,
            position: character.position,
            facing: character.facing,
            animation: character.animation,
            state: State::ALL.into_iter().find(|state| state.name() == character.state).unwrap_or_default(),
            attack: own_moves.find(|&of| Some(self.rules[of].name.as_str()) == character.attack).map(attack),
            ..CharacterView::default()
        })
    }
}

fn alike(header: &Header, rules: &Rules) -> Vec<KindId> {
    let is_recorded = |kind: &hitstop_sim::rules::Kind| {
        let clips = || kind.body.clips.iter().map(|clip| (&clip.name, clip.samples));
        let mut namesakes = header.kinds.iter().filter(|it| it.name == kind.name);
        namesakes.any(|it| it.clips.iter().map(|clip| (&clip.name, clip.samples as usize)).eq(clips()))
    };
    (0..).map(KindId).zip(&rules.kinds).filter(|(_, kind)| is_recorded(kind)).map(|(id, _)| id).collect()
}

fn plain_look() -> ArenaLook {
    let [sky, horizon, sun] = [[0x2f, 0x4f, 0x8f], [0xb8, 0xc8, 0xe0], [0xff, 0xf4, 0xe0]].map(Colour);
    ArenaLook { title: String::new(), sky, horizon, sun, blocks: Vec::new(), level: None }
}

pub(crate) fn tint(character: &Character) -> Vec3 {
    colour::of_player(&CharacterView { team: character.team, colour: character.colour, ..CharacterView::default() })
}

pub(crate) fn side_tint(moment: Moment, side: Side) -> Option<Vec3> {
    let is_on = |it: &Character| CharacterId::new(it.id).is_some_and(|id| Side::of(id, it.team) == side);
    Some(tint(&moment.characters().find(is_on)?))
}

pub(crate) fn is_alive(character: &Character) -> bool {
    !matches!(character.state, "death" | "out")
}

/// The point that is `share` of its height above its feet.
pub(crate) fn above(character: &Character, share: f32) -> Vec3 {
    character.position + Vec3::Y * character.body.map_or(0.0, |body| body.height_m) * share
}
