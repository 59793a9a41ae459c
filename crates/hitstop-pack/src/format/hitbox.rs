//! Hitboxes and projectiles.

use super::*;
use hitstop_sim::rules::{Affects, Explodes, Height, MAX_TARGETS, Touches};

tables! {
    /// A volume that hits, during a stage.
    struct Hitbox {
        /// When it is live, as in "4-6".
        frames: Frames,
        /// The bone that it is on.
        bone: Option<Part>,
        /// The bone of its far end.
        to_bone: Option<Part>,
        /// Whether it moves with its owner, or stays where it appeared.
        follows: bool = true,
        /// Whether it outlives its stage.
        persists: bool = false,
        /// Whether it tilts with the player's pitch; by default only a ray does.
        aimed: Flag,
        /// Whether the attacker shares the hitstop and can lose on priority; by default all but a ray.
        melee: Flag,
    } with {
        volume: Volume,
        hit: Hit,
    }

    /// A hitbox's shape, and whom it looks for.
    struct Volume {
        /// Its shape.
        shape: Shape = "capsule",
        /// Where it is, along its bone's axes or else its owner's.
        offset: Point = [0, 0, 0],
        /// A sphere's or capsule's radius.
        radius: Positive<1000> = 0.3,
        /// A box's width, height and depth.
        size: Option<Triple<Length>>,
        /// The whole angle at a cone's tip.
        spread: Positive<170> = 30,
        /// The offset of its far end.
        to_offset: Option<Point>,
        /// The distance to its far end, along `direction`.
        reach: Option<Length>,
        /// The reach at a full charge.
        charged_reach: Option<Length>,
        /// Which way `reach`, or a box's depth, runs in its owner's space.
        direction: Direction = [0, 0, 1],
        /// It is gone after this many victims: by default 16, or 1 for a ray or projectile.
        targets: Option<Whole<1, { MAX_TARGETS as i32 }>>,
        /// Whom it looks for.
        affects: Vec<Affects> = "enemies",
        /// A cue that is drawn while it lives.
        look: Option<Name>,
    }

    /// What a hit does.
    struct Hit {
        /// Negative heals.
        damage: Option<Damage>,
        /// The damage at a full charge.
        charged_damage: Option<Damage>,
        /// Knockback that grows with the victim's damage; the default for a hit that does damage.
        launch: Option<Launch>,
        /// Knockback with set speeds.
        fixed: Option<Fixed>,
        /// Knockback over a set distance.
        push: Option<Push>,
        /// With `false` it neither moves, stuns nor freezes.
        stuns: bool = true,
        /// The freeze; the mode's by default.
        hitstop: Option<Brief>,
        /// The higher wins, in modes with priority.
        priority: Whole<-128, 127> = 0,
        /// Which guard stops it.
        guard: Height = "mid",
        /// The stun of one who guards it.
        blockstun: Duration = 10,
        /// The damage to one who guards it.
        chip: Number<0, 100_000> = 0,
        /// How far one who guards it is pushed.
        pushback: Number<-100, 100> = 0.4,
        /// Makes it a throw, which beats guard and armour.
        throw: Option<Throw>,
        /// Whom it can touch: by default all but "down", and for a throw only "grounded".
        touches: Option<Vec<Touches>>,
        /// Whether the victim falls down, in modes with knockdown.
        knocks_down: bool = false,
        /// Given to the victim, each for a duration.
        statuses: Named<Duration<true>>,
        /// Changes to the attacker's counters.
        attacker: Changes = true,
        /// Changes to the victim's counters.
        victim: Changes = true,
        /// The hit's effect or sound; by default "spark", if it does damage.
        cue: Option<Name>,
    }

    /// Knockback that grows with the victim's damage.
    struct Launch {
        /// The part that is the same at any damage.
        base: Number<0, 1000> = 10,
        /// The part that doubles at 100%.
        growth: Number<0, 1000> = 10,
        /// 0 is away, 90 is up and -90 is down.
        angle: Degrees = 30,
    }

    /// Knockback with set speeds.
    struct Fixed {
        /// Away from the attacker, in m/s.
        outward: Number<-1000, 1000> = 0,
        /// In m/s.
        upward: Number<-1000, 1000> = 0,
        /// The hitstun.
        stun: Duration = 15,
    }

    /// Knockback over a set distance.
    struct Push {
        /// Away from the attacker.
        distance: Number<-100, 100> = 0.5,
        /// How long the push takes.
        length: Duration<true> = 8,
        /// The hitstun.
        stun: Duration = 15,
    }

    /// A throw.
    struct Throw {
        /// How long it holds its victim, who can escape meanwhile.
        escape: Brief = 10,
    }

    /// A hitbox that flies, falls or lies in wait. Without `damage` it only senses.
    struct Projectile {
        /// How it moves.
        flight: Flight = "straight",
        /// In m/s: by default 15 in a straight line, and 3 for a mine.
        speed: Option<Speed>,
        /// Whether a straight one follows the player's pitch.
        aimed: bool = false,
        /// The furthest that an arc lands without any charge.
        range: Distance = 10,
        /// The furthest that an arc lands at a full charge.
        charged_range: Option<Distance>,
        /// How long an arc is in the air.
        airtime: Duration<true> = 45,
        /// For an arc or a mine, in m/s².
        gravity: Acceleration = 35,
        /// How long it lives.
        life: Duration<true> = "3s",
        /// How long until it touches characters.
        arming: Duration = 0,
        /// What sets off its explosion: by default all three, and for a mine only contact.
        explodes: Option<Vec<Explodes>>,
        /// What it leaves when it goes off.
        explosion: Option<Explosion>,
        /// How many one owner can have. Another removes the oldest.
        limit: Option<Whole<1, 255>>,
    } with {
        volume: Volume,
        hit: Hit,
    }

    /// What a projectile leaves when it goes off.
    struct Explosion {
        /// What hits.
        hitboxes: Vec<Blast>,
        /// Cues and further projectiles.
        events: Vec<Emission>,
    }

    /// A hitbox of an explosion.
    struct Blast {
        /// How long it lives.
        length: Duration<true> = 1,
    } with {
        volume: Volume,
        hit: Hit,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Sphere,
    Capsule,
    Box,
    Cone,
    Ray,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flight {
    Straight,
    Arc,
    Mine,
}

keywords! {
    Shape {
        "sphere" => Self::Sphere,
        "capsule" => Self::Capsule,
        "box" => Self::Box,
        "cone" => Self::Cone,
        "ray" => Self::Ray,
    }
    Flight {
        "straight" => Self::Straight,
        "arc" => Self::Arc,
        "mine" => Self::Mine,
    }
    Affects {
        "enemies" => Self::ENEMIES,
        "allies" => Self::ALLIES,
        "owner" => Self::OWNER,
    }
    Touches {
        "grounded" => Self::GROUNDED,
        "airborne" => Self::AIRBORNE,
        "stunned" => Self::STUNNED,
        "down" => Self::DOWN,
    }
    Height {
        "high" => Self::High,
        "mid" => Self::Mid,
        "low" => Self::Low,
        "unguardable" => Self::Unguardable,
    }
    Explodes {
        "on_contact" => Self::ON_CONTACT,
        "on_ground" => Self::ON_GROUND,
        "on_expiry" => Self::ON_EXPIRY,
    }
}
