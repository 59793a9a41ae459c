//! A file in `arenas/`.

use super::*;
use crate::Colour;
use crate::library::Item;
use hitstop_sim::level::Toward;
use hitstop_sim::rules::Plane;

type Extent = Positive<8000>;

tables! {
    /// Where a match is played.
    struct Arena {
        /// A .glb or .gltf file, whose triangles are solid and whose named nodes give spawn points and regions.
        level: Option<Path>,
        /// The ground, or `false` for none.
        floor: Option<Floor>,
        /// Where characters start.
        spawns: Vec<Short<Spawn, Point>>,
        /// The modes that it suits.
        plane: Suits = "any",
        /// Narrows that to these modes, and those that extend them.
        modes: Option<Vec<Name>>,
        /// Solid boxes.
        boxes: Vec<Block>,
        /// Solid wedges.
        ramps: Vec<Ramp>,
        /// One-way platforms.
        platforms: Vec<Block>,
        /// Invisible walls.
        bounds: Option<Region>,
        /// Leaving this box is a KO. By default it is 15 m beside and below the level, and 30 m above.
        blast_zone: Option<Region>,
        /// Its colours.
        palette: Palette = true,
        /// Where monsters live.
        monsters: Vec<Monsters>,
        /// Things to collect.
        pickups: Named<Pickup>,
        /// Hitboxes without an owner.
        hazards: Named<Hazard>,
    } with {
        header: Header,
    }

    /// An arena's ground.
    struct Floor {
        /// The height of its top.
        height: Coordinate = 0,
        /// Along X and Z; endless by default.
        size: Option<Pair<Extent>>,
        /// Along X and Z.
        centre: Pair<Coordinate> = [0, 0],
        /// How far down it goes.
        thickness: Length = 2,
        /// The palette's by default.
        colour: Option<Colour>,
    }

    /// A place to start.
    struct Spawn {
        /// Where the feet go.
        at: Point,
        /// Degrees from +Z toward +X; toward the centre of all spawns by default.
        facing: Option<Degrees>,
    }

    /// A box, given by `centre` and `size` or by `min` and `max`.
    struct Region {
        /// Its middle.
        centre: Option<Point>,
        /// Its width, height and depth.
        size: Option<Triple<Extent>>,
        /// Its lowest corner.
        min: Option<Point>,
        /// Its highest corner.
        max: Option<Point>,
    }

    /// A box or a platform.
    struct Block {
        /// The palette's by default.
        colour: Option<Colour>,
    } with {
        region: Region,
    }

    /// A wedge.
    struct Ramp {
        /// The side that it rises toward, such as "+x".
        rises: Toward,
    } with {
        block: Block,
    }

    /// An arena's colours.
    struct Palette {
        /// Overhead.
        sky: Colour = "#3d6fb4",
        /// Where the sky meets the ground.
        horizon: Colour = "#c9dcec",
        /// The light.
        sun: Colour = "#fff4e0",
        /// The floor.
        floor: Colour = "#7b8494",
        /// Boxes without their own.
        boxes: Colour = "#9a8f82",
        /// Ramps without their own.
        ramps: Colour = "#8a94a6",
        /// Platforms without their own.
        platforms: Colour = "#d9b44a",
    }

    /// Something that the nearest character to touch it collects.
    struct Pickup {
        /// Where its centre is.
        at: Point,
        /// Its size.
        radius: Positive<100> = 0.6,
        /// How much damage it takes away.
        heal: Number<0, 100_000> = 0,
        /// Given to who collects it, each for a duration.
        statuses: Named<Duration<true>>,
        /// From the start of a round until it first appears.
        first: Long = 0,
        /// From being collected until it is back.
        respawn: Long<true> = "20s",
        /// The cue that is drawn for it.
        look: Option<Name> = "heal",
    } with {
        changes: Changes,
    }

    /// A hitbox without an owner, which hits each victim once per period.
    struct Hazard {
        /// Where it is.
        at: Point,
        /// How long each appearance lasts.
        length: Duration<true> = 60,
        /// From one appearance to the next; its length by default.
        period: Option<Long<true>>,
        /// From the start of a round until it first appears.
        first: Long = 0,
        /// Offsets that it travels along at an even speed.
        path: Vec<Point>,
    } with {
        volume: Volume,
        hit: Hit,
    }
}

/// With `None`, any plane.
#[derive(Clone, Copy)]
pub(crate) struct Suits(pub Option<Plane>);

keywords! {
    Suits {
        "any" => Self(None),
        "free" => Self(Some(Plane::Free)),
        "line" => Self(Some(Plane::Line)),
    }
    Toward {
        "+x" => Self::PlusX,
        "-x" => Self::MinusX,
        "+z" => Self::PlusZ,
        "-z" => Self::MinusZ,
    }
}

impl Arena {
    pub(crate) fn suits(&self, mode: &Item<Mode>) -> bool {
        let is_on_a_line = || self.level.is_none() && self.spawns.iter().all(|spawn| spawn.at.z == 0.0);
        let fits_any = || mode.spec.plane == Plane::Free || is_on_a_line();
        let is_listed = |modes: &Vec<Name>| modes.iter().any(|name| mode.lineage.contains(&name.text));
        self.plane.0.map_or_else(fits_any, |plane| plane == mode.spec.plane)
            && self.modes.as_ref().is_none_or(is_listed)
    }
}
