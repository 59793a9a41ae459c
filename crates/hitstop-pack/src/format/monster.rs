//! A character's `monster` table, and an arena's `monsters`.

use super::*;
use hitstop_sim::rules::Retarget;

tables! {
    /// What makes a character a monster's template.
    struct Brain {
        /// It gives chase to a player who comes this near.
        notice: Number<0, 200> = 6,
        /// It gives up this far from its spawn point.
        leash: Option<Length> = 15,
        /// What it can do to its target. With none, it never chases.
        attacks: Vec<Short<MonsterAttack, Name>>,
        /// Whom it turns to when an attack ends.
        retarget: Retarget = "keep",
        /// Replaces the knockback of any hit.
        pushed: Option<Pushed> = true,
        /// For how long after being stunned it starts no attack.
        flinch: Duration = "1s",
        /// How much damage it shrugs off before a hit stuns it.
        poise: Option<Number<0, 100_000>>,
        /// How long it stands at each point of a patrol.
        patrol_wait: Duration<true> = "2s",
        /// The share of its speed that it patrols at.
        patrol_pace: Share = 0.6,
        /// How long it can be blocked on its way home before it is put there.
        blocked: Duration<true> = "5s",
        /// How long its body lies.
        corpse: Duration = "1s",
        /// From its death until it is back.
        respawn: Option<Duration<true>> = "30s",
    }

    /// One of a monster's moves.
    struct MonsterAttack {
        /// The move.
        r#move: Name,
        /// The furthest that its target can be; 1.4, or 4 for a ranged one, by default.
        range: Option<Length>,
        /// The nearest that its target can be.
        least_range: Distance = 0,
        /// Whether it counts as a ranged attack.
        ranged: bool = false,
        /// Its odds against the others that have one. One without is taken first.
        weight: Option<Whole<1, 10_000>>,
        /// It is used while the share of health that is left is above this.
        health_above: Share = 0,
        /// It is used while the share of health that is left is at most this.
        health_below: Share = 1,
    }

    /// How a monster reels from a hit.
    struct Pushed {
        /// How far.
        distance: Number<0, 100> = 0.6,
        /// Over how long.
        length: Duration<true> = "0.18s",
    }

    /// Where monsters live.
    struct Monsters {
        /// A character with a `monster` table.
        character: Name,
        /// Where its feet go.
        at: Point,
        /// Degrees from +Z toward +X.
        facing: Degrees = 0,
        /// The points that it walks to in turn and then back, as offsets from where it starts.
        patrol: Vec<Point>,
        /// How many there are.
        count: Whole<1, 200_000> = 1,
        /// The size, along X and Z, of the ground around `at` that they are scattered over.
        spread: Option<Pair<Number<0, 8000>>>,
    }
}

keywords! {
    Retarget {
        "keep" => Self::Keep,
        "nearest" => Self::Nearest,
        "last_attacker" => Self::LastAttacker,
        "random" => Self::Random,
    }
}
