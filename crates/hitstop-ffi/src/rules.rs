//! What stays the same through a match: names, models and the arena.

use crate::boundary::{c_string, index, lend};
use crate::{HitstopAffine, HitstopVec3};
use hitstop_pack::{CharacterLook, Colour, Looks, Model, RigLook};
use hitstop_sim::level::{Block, BlockKind, Toward};
use hitstop_sim::rules::{ClipId, Kind, Plane};
use hitstop_sim::{Mat3, Rules, Vec3};
use std::any::Any;
use std::ffi::c_char;

/// A clip that a blend slot can name. To pose a model, seek its clip to `from_s + progress * (to_s - from_s)`.
#[derive(Debug)]
#[repr(C)]
pub struct HitstopClip {
    /// Its name in the model, or else that of the state or stage that it was made for.
    pub name: *const c_char,
    /// Its index among the model's glTF animations; -1 for the rest pose, or with no model.
    pub animation: i32,
    /// The glTF node whose level travel is to be taken out of the pose, or -1.
    pub root_node: i32,
    /// Where the part that is played starts.
    pub from_s: f32,
    /// Where it ends.
    pub to_s: f32,
    /// Whether it starts again at its end.
    pub looping: bool,
}

/// A kind of character.
#[derive(Debug)]
#[repr(C)]
pub struct HitstopKind {
    /// Its name in the pack.
    pub name: *const c_char,
    /// What players see it called.
    pub title: *const c_char,
    /// The path of its glTF file in the pack. If it is empty, draw its hurtboxes.
    pub model: *const c_char,
    /// From that file's space to the character's own: metres, feet at the origin, facing +Z.
    pub model_to_character: HitstopAffine,
    /// Its own colour, in sRGB, as 0xRRGGBB.
    pub colour: u32,
    /// Half its width against the level and other bodies.
    pub radius_m: f32,
    /// Its height against them.
    pub height_m: f32,
    /// Whether a player may choose it.
    pub playable: bool,
    /// Its clips.
    pub clips: *const HitstopClip,
    /// How many.
    pub clip_count: u32,
    /// The names of the bones that carry a hurtbox, hitbox, cue or prop.
    pub bones: *const *const c_char,
    /// How many.
    pub bone_count: u32,
    /// The names of its hurtboxes.
    pub hurtboxes: *const *const c_char,
    /// How many.
    pub hurtbox_count: u32,
}

/// A move.
#[derive(Debug)]
#[repr(C)]
pub struct HitstopMove {
    /// Its name in the pack.
    pub name: *const c_char,
    /// An index into a character's cooldowns; -1 if it has no cooldown.
    pub cooldown: i32,
    /// How long that cooldown is.
    pub cooldown_ticks: u32,
}

/// A pickup or a hazard.
#[derive(Debug)]
#[repr(C)]
pub struct HitstopFixture {
    /// Its name in the pack.
    pub name: *const c_char,
    /// Where it appears.
    pub position: HitstopVec3,
    /// How to draw it: an index into the rules' cues, or -1.
    pub look: i32,
}

/// What a block is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopBlockKind {
    /// The arena's floor: a solid box.
    Floor,
    /// A solid box.
    Solid,
    /// A solid wedge that rises from the bottom of its box to the top.
    Ramp,
    /// A box whose top can be stood on, and which stops nothing from below or the side.
    Platform,
}

/// One piece of an arena.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HitstopBlock {
    /// What it is.
    pub kind: HitstopBlockKind,
    /// Its box's lowest corner.
    pub min: HitstopVec3,
    /// The highest.
    pub max: HitstopVec3,
    /// The level direction in which a ramp rises.
    pub uphill: HitstopVec3,
    /// In sRGB, as 0xRRGGBB.
    pub colour: u32,
}

/// What the indices in views and events name. It lasts, unchanged, as long as its session.
#[derive(Debug)]
#[repr(C)]
pub struct HitstopRules {
    /// The mode's name.
    pub mode: *const c_char,
    /// The arena's name.
    pub arena: *const c_char,
    /// The path in the pack of the arena's glTF file, whose space is the world's. It is empty if there is none.
    pub level: *const c_char,
    /// The room's name, which others can join by. It is empty offline.
    pub room: *const c_char,
    /// Ticks in a second.
    pub tick_hz: u32,
    /// Whether characters keep to a line along X.
    pub on_a_line: bool,
    /// The kinds of character.
    pub kinds: *const HitstopKind,
    /// How many.
    pub kind_count: u32,
    /// Every kind's moves.
    pub moves: *const HitstopMove,
    /// How many.
    pub move_count: u32,
    /// The names of the match's phases.
    pub phases: *const *const c_char,
    /// How many.
    pub phase_count: u32,
    /// The keys that a game turns into effects and sounds.
    pub cues: *const *const c_char,
    /// How many.
    pub cue_count: u32,
    /// The names of the hitboxes.
    pub hitboxes: *const *const c_char,
    /// How many.
    pub hitbox_count: u32,
    /// The names of the projectiles.
    pub projectiles: *const *const c_char,
    /// How many.
    pub projectile_count: u32,
    /// The names of the statuses.
    pub statuses: *const *const c_char,
    /// How many.
    pub status_count: u32,
    /// The names of the counters.
    pub counters: *const *const c_char,
    /// How many.
    pub counter_count: u32,
    /// The arena's blocks.
    pub blocks: *const HitstopBlock,
    /// How many.
    pub block_count: u32,
    /// The arena's pickups.
    pub pickups: *const HitstopFixture,
    /// How many.
    pub pickup_count: u32,
    /// The arena's hazards.
    pub hazards: *const HitstopFixture,
    /// How many.
    pub hazard_count: u32,
}

/// The rules, and all that they point into.
pub(crate) struct Tables {
    pub rules: HitstopRules,
    _store: Store,
}

impl Tables {
    pub(crate) fn new(rules: &Rules, looks: &Looks, room: Option<&str>) -> Self {
        let mut store = Store::default();
        Self { rules: store.rules(rules, looks, room), _store: store }
    }
}

/// Owns lists, which stay where they are until it is dropped.
#[derive(Default)]
struct Store(Vec<Box<dyn Any>>);

impl Store {
    fn list<S, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = S>,
        mut convert: impl FnMut(&mut Self, S) -> T,
    ) -> (*const T, u32) {
        let list: Vec<T> = items.into_iter().map(|item| convert(self, item)).collect();
        let lent = lend(&list);
        self.0.push(Box::new(list));
        lent
    }

    fn text(&mut self, text: &str) -> *const c_char {
        self.list(c_string(text).into_bytes_with_nul(), |_, byte| byte).0.cast()
    }

    fn names<T>(&mut self, items: &[T], name: impl Fn(&T) -> &str) -> (*const *const c_char, u32) {
        self.list(items, |store, item| store.text(name(item)))
    }

    fn rules(&mut self, rules: &Rules, looks: &Looks, room: Option<&str>) -> HitstopRules {
        let Rules { mode, arena, .. } = rules;
        let (kinds, kind_count) = self.list(rules.kinds.iter().zip(&looks.characters), Self::kind);
        let (moves, move_count) = self.list(&rules.moves, |store, it| HitstopMove {
            name: store.text(&it.name),
            cooldown: index(it.cooldown.map(|cooldown| cooldown.timer)),
            cooldown_ticks: it.cooldown.map_or(0, |cooldown| cooldown.ticks.into()),
        });
        let (phases, phase_count) = self.names(&mode.flow.phases, |it| &it.name);
        let (cues, cue_count) = self.names(&rules.cues, |it| it);
        let (hitboxes, hitbox_count) = self.names(&rules.hitboxes, |it| &it.name);
        let (projectiles, projectile_count) = self.names(&rules.projectiles, |it| &it.name);
        let (statuses, status_count) = self.names(&rules.statuses, |it| &it.name);
        let (counters, counter_count) = self.names(&rules.counters, |it| &it.name);
        let (blocks, block_count) = self.list(arena.level.blocks().iter().zip(&looks.arena.blocks), |_, it| block(it));
        let fixture = |store: &mut Self, name, position: Vec3, look: Option<hitstop_sim::rules::CueId>| {
            HitstopFixture { name: store.text(name), position: position.into(), look: index(look.map(|cue| cue.0)) }
        };
        let (pickups, pickup_count) =
            self.list(&arena.pickups, |store, it| fixture(store, &it.name, it.position, it.look));
        let (hazards, hazard_count) =
            self.list(&arena.hazards, |store, it| fixture(store, &it.name, it.position, rules[it.hitbox].look));
        HitstopRules {
            mode: self.text(&mode.name),
            arena: self.text(&arena.name),
            level: self.text(looks.arena.level.as_ref().map(|level| &level.model).map_or("", Model::path)),
            room: self.text(room.unwrap_or_default()),
            tick_hz: mode.tick_hz.into(),
            on_a_line: mode.plane == Plane::Line,
            kinds,
            kind_count,
            moves,
            move_count,
            phases,
            phase_count,
            cues,
            cue_count,
            hitboxes,
            hitbox_count,
            projectiles,
            projectile_count,
            statuses,
            status_count,
            counters,
            counter_count,
            blocks,
            block_count,
            pickups,
            pickup_count,
            hazards,
            hazard_count,
        }
    }

    fn kind(&mut self, (kind, look): (&Kind, &CharacterLook)) -> HitstopKind {
        let rig = look.rig.as_ref();
        let (clips, clip_count) = self.list(kind.body.clips.iter().zip(0..=u8::MAX), |store, (clip, id)| {
            let cut = rig.and_then(|rig| rig.cut(ClipId(id)));
            HitstopClip {
                name: store.text(&clip.name),
                animation: index(cut.and_then(|cut| cut.clip).map(|clip| clip as i32)),
                root_node: index(cut.and_then(|cut| cut.root).map(|node| node as i32)),
                from_s: cut.map_or(0.0, |cut| cut.from_s as f32),
                to_s: cut.map_or(0.0, |cut| cut.to_s as f32),
                looping: clip.looping,
            }
        });
        let (bones, bone_count) = self.names(&kind.body.bones, |it| it);
        let (hurtboxes, hurtbox_count) = self.names(&kind.body.hurtboxes, |it| &it.name);
        let import = rig.map(RigLook::to_character).map(|it| (it.matrix3.as_mat3(), it.translation.as_vec3()));
        let (axes, origin) = import.unwrap_or((Mat3::IDENTITY, Vec3::ZERO));
        HitstopKind {
            name: self.text(&kind.name),
            title: self.text(&look.title),
            model: self.text(rig.map_or("", |rig| rig.model.path())),
            model_to_character: HitstopAffine::new(axes, origin),
            colour: rgb(look.colour),
            radius_m: kind.radius_m,
            height_m: kind.height_m,
            playable: kind.playable,
            clips,
            clip_count,
            bones,
            bone_count,
            hurtboxes,
            hurtbox_count,
        }
    }
}

fn block((&Block { bounds, kind }, &colour): (&Block, &Colour)) -> HitstopBlock {
    let (kind, uphill) = match kind {
        BlockKind::Floor => (HitstopBlockKind::Floor, Vec3::ZERO),
        BlockKind::Solid => (HitstopBlockKind::Solid, Vec3::ZERO),
        BlockKind::Platform => (HitstopBlockKind::Platform, Vec3::ZERO),
        BlockKind::Ramp(Toward::PlusX) => (HitstopBlockKind::Ramp, Vec3::X),
        BlockKind::Ramp(Toward::MinusX) => (HitstopBlockKind::Ramp, Vec3::NEG_X),
        BlockKind::Ramp(Toward::PlusZ) => (HitstopBlockKind::Ramp, Vec3::Z),
        BlockKind::Ramp(Toward::MinusZ) => (HitstopBlockKind::Ramp, Vec3::NEG_Z),
    };
    HitstopBlock { kind, min: bounds.min.into(), max: bounds.max.into(), uphill: uphill.into(), colour: rgb(colour) }
}

fn rgb(Colour([red, green, blue]): Colour) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}
