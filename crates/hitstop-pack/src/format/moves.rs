//! Moves and their stages.

use super::*;
use crate::node::spelling;
use hitstop_sim::rules::{Chains, Faces, OnLanding};

tables! {
    /// A move that any character can use by name.
    struct MoveFile {
        /// Projectiles that any character can launch.
        projectiles: Named<Later<Projectile>>,
    } with {
        r#move: Move,
    }

    /// A move: a list of stages, or the keys of its only stage.
    struct Move {
        /// Its parts, in order.
        stages: Vec<Stage>,
    } with {
        start: Start,
        only_stage: Stage,
    }

    /// How a move starts.
    struct Start {
        /// Starts from another move.
        extends: Option<Name>,
        /// Names for `cancels` and `show`.
        tags: Vec<Name>,
        /// From one start to the next.
        cooldown: Duration = 0,
        /// Moves with the same group share a timer.
        cooldown_group: Option<Name>,
        /// What counters must be: the least, or `[least, most]`.
        requires: Named<Range>,
        /// Counters that it requires, and spends on frame 1.
        cost: Named<Whole<0, 1_000_000>>,
        /// How the character turns as each stage starts.
        faces: Faces = "aim",
        /// The share of the turn toward the target that is made on each frame of startup.
        tracking: Share = 0,
        /// A run at the target first.
        warp: Option<Warp>,
        /// Only once between landings.
        once_per_air: bool = false,
        /// Holding the slot starts it again.
        repeats: bool = false,
        /// While this projectile is out, the press sets it off instead.
        detonates: Option<Name>,
    }

    /// A run at the target.
    struct Warp {
        /// The furthest that it starts from.
        range: Length = 8,
        /// Where the run ends and the move starts.
        attack_range: Length = 1.5,
        /// In m/s.
        speed: Positive<1000> = 25,
        /// The longest that it runs.
        longest: Duration<true> = 30,
    }

    /// One part of a move.
    struct Stage {
        /// How long the stage lasts, in frames.
        length: Span<3600, true>,
        /// The clip, which is stretched to the stage.
        clip: Option<Short<Clip, Part>>,
        /// When the next stage follows.
        chains: Chains = "on_press",
        /// What touching down does.
        on_landing: OnLanding = "continue",
        /// Movement that the stage forces.
        lunge: Option<Lunge>,
        /// Whether the character goes on standing, running or falling, and plays no clip for this.
        keeps_pose: bool = false,
        /// The share of its speed that the character can steer with.
        steering: Share = 0,
        /// Multiplies gravity.
        gravity_factor: Number<-10, 10> = 1,
        /// Holding the slot pauses the stage, and charges it.
        charge: Option<Charge>,
        /// When nothing can hit the character.
        invulnerable: Vec<Frames>,
        /// When strikes neither stun nor move the character.
        armoured: Vec<Frames>,
        /// When it can be cut short, and by what.
        cancels: Vec<Cancel>,
        /// What hits.
        hitboxes: Vec<Hitbox>,
        /// What else happens.
        events: Vec<Event>,
        /// Without a rig: where the hurtboxes are.
        poses: Vec<TimedPose>,
    }

    /// Forced movement.
    struct Lunge {
        /// When.
        frames: Frames = "all",
        /// Forward, in m/s.
        speed: Option<Number<-1000, 1000>>,
        /// Forward, over all of its frames.
        distance: Option<Number<-100, 100>>,
        /// In the character's own space.
        velocity: Option<Velocity>,
    }

    /// A pause for as long as the slot is held.
    struct Charge {
        /// The frame that it waits on.
        frame: Moment = 1,
        /// The hold that gives a full charge.
        longest: Duration<true> = 60,
        /// Whether a full charge lets go by itself.
        releases: bool = false,
    }

    /// A window in which something else can start.
    struct Cancel {
        /// When.
        frames: Frames = "all",
        /// The moves and tags that can start.
        into: Vec<Name>,
        /// Whether a jump can.
        jump: bool = false,
        /// Whether a dash or dodge can.
        dash: bool = false,
        /// Whether the stage must have hit, or been guarded.
        on_contact: bool = false,
    }

    /// Something that happens on one frame.
    struct Event {
        /// When.
        frame: Moment = 1,
        /// The bone that a projectile or cue starts from.
        bone: Option<Part>,
        /// Added to the character's velocity.
        impulse: Option<Velocity>,
        /// Replaces the character's velocity.
        velocity: Option<Velocity>,
        /// Given to the character, each for a duration.
        statuses: Named<Duration<true>>,
    } with {
        emission: Emission,
        changes: Changes,
    }

    /// A projectile or a cue.
    struct Emission {
        /// The projectile to launch.
        projectile: Option<Name>,
        /// The effect or sound to play.
        cue: Option<Name>,
        /// Where it starts.
        offset: Point = [0, 0, 0],
        /// Which way a projectile goes.
        direction: Direction = [0, 0, 1],
    }
}

keywords! {
    Faces {
        "same" => Self::Same,
        "stick" => Self::Stick,
        "aim" => Self::Aim,
        "aim_throughout" => Self::AimThroughout,
    }
    Chains {
        "on_press" => Self::OnPress,
        "on_contact" => Self::OnContact,
        "always" => Self::Always,
        "never" => Self::Never,
    }
    OnLanding {
        "continue" => Self::Continue,
        "end" => Self::End,
        "next" => Self::Next,
    }
}

pub(crate) fn is_stage_key(key: &str) -> bool {
    Stage::keys().iter().any(|known| known.name == spelling(key))
}

impl Move {
    /// Reads either form of a move. Stages that are wrong are `None`.
    pub(crate) fn read_parts(node: &Node, report: &mut Report) -> Option<(Start, Vec<Option<Stage>>)> {
        check_keys(node, Self::keys(), report)?;
        let stages = match node.get("stages") {
            None => vec![Stage::read_keys(node, report)],
            Some(stages) => {
                for entry in node.entries().iter().filter(|entry| is_stage_key(&entry.key)) {
                    let message = format!("{} belongs to a stage, and this move has `stages`", entry.label());
                    report.add(entry.key_place, message, "put it in one of the stages");
                }
                stages.items().iter().map(|stage| Stage::read(stage, report)).collect()
            }
        };
        Some((Start::read_keys(node, report)?, stages))
    }
}

/// The least that a counter must be, or `[least, most]`.
pub(crate) struct Range;

impl Format for Range {
    type Value = [i32; 2];

    fn read(node: &Node, report: &mut Report) -> Option<[i32; 2]> {
        if node.number().is_some() {
            return Some([Count::read(node, report)?, i32::MAX]);
        }
        numbers::<Count, 2>(node, "[least, most], or as the least alone", report)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Count::schema(definitions), numbers_schema(Count::schema(definitions), 2)] })
    }
}

/// `frames`, and beside it a pose for each hurtbox that moves.
pub(crate) struct TimedPose {
    /// With `None`, all of them.
    pub frames: Option<Frames>,
    pub hurtboxes: ByName<Pose>,
}

impl Format for TimedPose {
    type Value = Self;

    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        if !node.is_table() {
            return report.expected(
                node,
                "a table",
                "write it as in `{ frames = \"4-6\", head = { offset = [0, 1, 0] } }`",
            );
        }
        let frames = node.get("frames").and_then(|frames| Frames::read(frames, report));
        Some(Self { frames, hurtboxes: Named::<Pose>::read(&node.filtered(|key| key != "frames"), report)? })
    }

    fn schema(definitions: &mut Definitions) -> Json {
        let (frames, pose) = (Frames::schema(definitions), Pose::schema(definitions));
        json!({ "type": "object", "properties": { "frames": frames }, "additionalProperties": pose })
    }
}
