//! A file in `characters/`.

use super::*;
use crate::Colour;
use glam::DVec3;
use hitstop_sim::Points;
use hitstop_sim::rules::Health;

tables! {
    /// A character and its moves.
    struct Character {
        /// Its colour in menus.
        colour: Option<Colour>,
        /// Half its width against the level and other bodies.
        radius: Positive<100> = 0.4,
        /// Its height against the level and other bodies; the rig's `height`, or 1.8, by default.
        height: Option<Positive<100>>,
        /// Multiplies its size, and with it its hurtboxes, hitboxes, lunges, props and attack ranges.
        scale: Positive<20> = 1,
        /// Its skeleton and clips.
        rig: Option<Short<Rig, Path>>,
        /// Makes it a monster's template.
        monster: Option<Brain>,
        /// Overrides for the modes with each `kit`.
        kits: Named<Later<Kit>>,
    } with {
        header: Header,
        kit: Kit,
    }

    /// What a kit can change.
    struct Kit {
        /// Whether players can choose it; by default, unless it is a monster.
        playable: Flag,
        /// "percent", or a number for a bar; the mode's by default.
        health: Option<Health>,
        /// The heavier are launched and pushed less.
        weight: Positive<100_000> = 100,
        /// The clip of each state.
        clips: Named<Short<Clip, Part>>,
        /// Where it can be hit.
        hurtboxes: Named<Hurtbox>,
        /// Without a rig: where the hurtboxes are in each state.
        poses: Named<Named<Pose>>,
        /// Models that hang on its bones.
        props: Named<Prop>,
        /// How it gets about.
        movement: Later<Movement>,
        /// The moves of the slots `1` to `6`, and `alone` for those that a motion starts with no button.
        slots: Named<Vec<Short<Slot, Name>>>,
        /// Its own moves.
        moves: Named<Later<Move>>,
        /// Its own projectiles.
        projectiles: Named<Later<Projectile>>,
    }

    /// The moves that a press can start.
    struct Slot {
        /// The move for every stance.
        r#move: Option<Name>,
        /// The move on the ground, standing or crouching.
        ground: Option<Name>,
        /// The move in the air.
        air: Option<Name>,
        /// The move while crouching.
        crouch: Option<Name>,
        /// A motion that must lead up to the press: its name, or steps such as "236".
        motion: Option<Name>,
    }

    /// Speeds are in m/s, and accelerations in m/s².
    struct Movement {
        /// On the ground.
        speed: Speed = 9,
        /// With sprint held; 4/3 of `speed` by default.
        sprint_speed: Option<Speed>,
        /// The share of its speed that it has going backward.
        backward_factor: Number<0, 10> = 1,
        /// While crouching; a third of `speed` by default.
        crouch_speed: Option<Speed>,
        /// How fast it reaches its speed on the ground, and stops.
        acceleration: Positive<10_000> = 90,
        /// The most that it can steer to in the air.
        air_speed: Speed = 9,
        /// How fast it steers in the air. With 0, a jump keeps its arc.
        air_acceleration: Acceleration = 40,
        /// Jumps between landings.
        jumps: Whole<0, 255> = 2,
        /// The upward speed that a jump sets.
        jump_speed: Speed = 10,
        /// The upward speed left when jump is let go early; half of `jump_speed` by default.
        short_hop_speed: Option<Speed>,
        /// For how long after a jump letting go counts as early. 0 is off.
        short_hop_window: Duration = 5,
        /// Downward acceleration.
        gravity: Acceleration = 35,
        /// The fastest that gravity makes it fall.
        fall_speed: Speed = 45,
        /// The least downward speed with crouch held past the top of a jump. 0 is off.
        fast_fall_speed: Speed = 22,
        /// How fast a launch slows along the ground.
        stunned_friction: Acceleration = 30,
        /// How fast a launch slows, level with the ground, in the air.
        stunned_drag: Acceleration = 6,
        /// The highest ledge that it walks up.
        step: Number<0, 100> = 0.35,
        /// The dash button on the ground.
        dash: Option<Burst> = true,
        /// The dash button in the air, once per airtime.
        dodge: Option<Burst> = true,
        /// Crouch while running.
        slide: Option<Burst> = true,
    }

    /// A dash, dodge or slide.
    struct Burst {
        /// By default 30 for a dash, and 14 for a dodge or slide.
        speed: Option<Speed>,
        /// By default 15 for a dash, 18 for a dodge and 30 for a slide.
        length: Option<Duration<true>>,
        /// For how long nothing can hit: by default 15 for a dash, 12 for a dodge and 0 for a slide.
        invulnerable: Option<Duration>,
        /// From one start to the next: by default 60 for a dash, 0 for a dodge and 45 for a slide.
        cooldown: Option<Duration>,
    }

    /// A glTF skeleton, and how it is turned and scaled on import.
    struct Rig {
        /// A .glb or .gltf file, from the pack's folder.
        file: Path,
        /// The height of the rest pose, in metres.
        height: Option<Positive<100>>,
        /// Multiplies the file's units; 1 by default.
        scale: Option<Positive<10_000>>,
        /// The file's axis that the character faces, or degrees from +Z toward +X.
        facing: Heading = "+z",
        /// The file's axis that is up.
        up: Axis = "+y",
        /// Raises it above where its lowest point is on the ground.
        lift: Number<-100, 100> = 0,
        /// The bone that carries root motion; found by default.
        root: Option<Part>,
        /// Nodes whose meshes are not drawn.
        hide: Vec<Part>,
        /// How long a cross-fade takes.
        fade: Brief = 6,
    }

    /// A clip, or a part of one.
    struct Clip {
        /// The clip's name or index.
        name: Part,
        /// Where to start, from the clip's start.
        from: Long = 0,
        /// Where to end, from the clip's start.
        to: Option<Long>,
        /// What becomes of the root's level travel.
        root_motion: RootMotion = "drop",
        /// States only: whether it repeats.
        r#loop: Flag,
        /// States only: how long it takes.
        length: Option<Duration<true>>,
    }

    /// A sphere that can be hit, or a capsule if it has a second end.
    struct Hurtbox {
        /// The bone that it is on.
        bone: Option<Part>,
        /// Where it is, along the bone's axes or else the character's.
        offset: Point = [0, 0, 0],
        /// The bone of the second end.
        to_bone: Option<Part>,
        /// The offset of the second end.
        to_offset: Option<Point>,
        /// By default 0.25 for a head, 0.14 for a hand or arm, 0.18 for a foot or leg, 0.35 for a torso, else 0.3.
        radius: Option<Positive<100>>,
        /// Multiplies the damage of a hit on it.
        damage_factor: Factor = 1,
    }

    /// Where a hurtbox of a character without a rig goes.
    struct Pose {
        /// Its first end. Alone, it moves the whole hurtbox.
        offset: Option<Point>,
        /// Its second end.
        to_offset: Option<Point>,
    }

    /// A model that hangs on a bone.
    struct Prop {
        /// A .glb or .gltf file, from the pack's folder.
        file: Path,
        /// The bone that it hangs on.
        bone: Part,
        /// Along the bone's axes, in metres.
        offset: Point = [0, 0, 0],
        /// Degrees about X, then Y, then Z.
        rotation: Triple<Degrees> = [0, 0, 0],
        /// Multiplies the file's units.
        scale: Positive<10_000> = 1,
        /// The states, moves and tags in which it is drawn; always by default.
        show: Option<Vec<Name>>,
    }
}

impl Character {
    pub(crate) fn is_playable(&self, kit: Option<&Name>) -> bool {
        let in_kit = kit.and_then(|kit| self.kits.get(&kit.text)?.get("playable"));
        in_kit.map_or(self.kit.playable.unwrap_or(self.monster.is_none()), |playable| !playable.is_off())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RootMotion {
    Drop,
    Move,
    Keep,
}

#[derive(Clone, Copy)]
pub(crate) struct Axis(pub DVec3);

keywords! {
    RootMotion {
        "drop" => Self::Drop,
        "move" => Self::Move,
        "keep" => Self::Keep,
    }
    Axis {
        "+x" => Self(DVec3::X),
        "-x" => Self(DVec3::NEG_X),
        "+y" => Self(DVec3::Y),
        "-y" => Self(DVec3::NEG_Y),
        "+z" => Self(DVec3::Z),
        "-z" => Self(DVec3::NEG_Z),
        "x" => Self(DVec3::X),
        "y" => Self(DVec3::Y),
        "z" => Self(DVec3::Z),
    }
}

/// The sine and cosine of an angle, exact at every quarter turn so that mirror images stay exact.
pub(crate) fn sin_cos(degrees: f32) -> (f64, f64) {
    let quarters = libm::round(f64::from(degrees) / 90.0);
    let (sin, cos) = libm::sincos((f64::from(degrees) - quarters * 90.0).to_radians());
    let (sin, cos) = [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][(quarters as i32).rem_euclid(4) as usize];
    (sin + 0.0, cos + 0.0)
}

/// An axis, or degrees from +Z toward +X.
pub(crate) struct Heading;

impl Format for Heading {
    type Value = DVec3;

    fn read(node: &Node, report: &mut Report) -> Option<DVec3> {
        if node.number().is_none() {
            return Axis::read(node, report).map(|axis| axis.0);
        }
        let (sin, cos) = sin_cos(Degrees::read(node, report)?);
        Some(DVec3::new(sin, 0.0, cos))
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Axis::schema(definitions), Degrees::schema(definitions)] })
    }
}

type Bar = Number<1, 1_000_000>;

impl Format for Health {
    type Value = Health;

    fn read(node: &Node, report: &mut Report) -> Option<Health> {
        match node.word() {
            _ if node.number().is_some() => Some(Health::Bar(Points::new(Bar::read(node, report)?))),
            Some(word) if word == "percent" => Some(Health::Percent),
            _ => report.expected(
                node,
                "\"percent\" or a number",
                "a number, with no quotes, is the size of a health bar",
            ),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [{ "const": "percent" }, Bar::schema(definitions)] })
    }
}
