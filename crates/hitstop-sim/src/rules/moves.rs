//! Moves: stages, and the timeline of each.

use super::{ClipId, CounterChange, CounterRange, CueId, HitboxId, Inflict, MoveId, ProjectileId, Window};
use glam::Vec3;

/// How many separate cooldowns one character can have.
pub const MAX_COOLDOWNS: usize = 16;
/// The most stages in a move, and the most entries in a timeline or an explosion.
pub const MAX_ENTRIES: usize = 255;

/// A list of stages that a press starts.
#[derive(Clone, Debug)]
pub struct Move {
    /// Its name in the pack.
    pub name: String,
    /// At least one.
    pub stages: Vec<Stage>,
    /// It starts with the move.
    pub cooldown: Option<Cooldown>,
    /// What the character's counters must be for it to start.
    pub requires: Vec<CounterRange>,
    /// Which way the character turns as each stage starts. On a line, `Aim` acts as `Stick`.
    pub faces: Faces,
    /// The share of the turn toward the target that is made on each tick before a stage strikes, from 0 to 1.
    pub tracking: f32,
    /// A run to the target before the first stage.
    pub warp: Option<Warp>,
    /// Whether it can start only once between landings. Being hit gives it back.
    pub once_per_air: bool,
    /// Whether holding its slot starts it again, as automatic fire does.
    pub repeats: bool,
    /// While the character has such a projectile out, the press sets that off and starts no move.
    pub detonates: Option<ProjectileId>,
}

impl Move {
    /// Whether a character with these counters can start it.
    pub fn allows(&self, counters: &[i32]) -> bool {
        self.requires.iter().all(|range| (range.min..=range.max).contains(&counters[usize::from(range.counter.0)]))
    }
}

/// A wait between two uses of a move.
#[derive(Clone, Copy, Debug)]
pub struct Cooldown {
    /// Which of the character's timers it uses, below [`MAX_COOLDOWNS`]. Moves can share one.
    pub timer: u8,
    /// From the start of one use to the earliest start of the next.
    pub ticks: u16,
}

/// Which way a move turns its character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faces {
    /// It does not turn.
    Same,
    /// The way that the stick points, if it points anywhere.
    Stick,
    /// The way that the player aims, as each stage starts.
    Aim,
    /// The way that the player aims, on every tick.
    AimThroughout,
}

/// A run at the target. A target outside `range_m`, or none, means no run.
#[derive(Clone, Copy, Debug)]
pub struct Warp {
    /// The furthest that it starts from.
    pub range_m: f32,
    /// The distance at which the run ends and the first stage starts.
    pub attack_range_m: f32,
    /// In m/s.
    pub speed: f32,
    /// The longest that it runs, should the target flee or a wall be in the way.
    pub longest_ticks: u16,
}

/// One part of a move. Its tick 0 is the tick of the press.
#[derive(Clone, Debug)]
pub struct Stage {
    /// At least 1.
    pub ticks: u16,
    /// It is stretched to the stage: tick `n` shows the moment `n / ticks` of the way through.
    pub clip: ClipId,
    /// Whether the character goes on standing, running or falling as if it were free, and `clip` is not played.
    pub keeps_pose: bool,
    /// The first tick with a hitbox or projectile, or 0 if it has none. Earlier ticks are startup.
    pub startup_ticks: u16,
    /// Movement that the stage forces.
    pub lunge: Option<Lunge>,
    /// How much of its speed the character can steer with, from 0 to 1.
    pub steering: f32,
    /// Multiplies gravity.
    pub gravity_factor: f32,
    /// When the next stage follows. The last stage has `Never`.
    pub chains: Chains,
    /// What touching down does.
    pub on_landing: OnLanding,
    /// Holding the slot here aims and charges.
    pub charge: Option<Charge>,
    /// When it can be cut short, and by what.
    pub cancels: Vec<Cancel>,
    /// When nothing can hit the character.
    pub invulnerable: Vec<Window>,
    /// When strikes do damage, but neither stun nor move the character.
    pub armoured: Vec<Window>,
    /// What happens on which tick, in order of tick.
    pub timeline: Vec<(u16, Effect)>,
}

/// Forced movement: a designer's lunge, or a clip's root motion.
#[derive(Clone, Debug)]
pub struct Lunge {
    /// The stage's tick on which it starts.
    pub start: u16,
    /// The velocity on each tick from then on, in the character's own space. A Y of 0 leaves falling alone.
    pub velocities: Vec<Vec3>,
}

/// When a stage leads to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chains {
    /// The move ends with this stage, unless landing leads on.
    Never,
    /// If the move's slot was pressed again.
    OnPress,
    /// If one of the stage's hitboxes hit or was guarded.
    OnContact,
    /// Always.
    Always,
}

/// What touching down does to a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnLanding {
    /// Nothing.
    Continue,
    /// It ends the move.
    End,
    /// It starts the next stage, which must exist.
    Next,
}

/// A pause in a stage for as long as the slot is held.
#[derive(Clone, Copy, Debug)]
pub struct Charge {
    /// The stage waits on this tick, after its timeline entries have fired.
    pub at: u16,
    /// The hold that gives a full charge; at least 1.
    pub longest_ticks: u16,
    /// Whether a full charge lets go by itself.
    pub releases: bool,
}

/// A window in which something else can start.
#[derive(Clone, Debug)]
pub struct Cancel {
    /// When.
    pub window: Window,
    /// Whether the stage must have hit, or been guarded.
    pub needs_contact: bool,
    /// The moves that can start.
    pub moves: Vec<MoveId>,
    /// Whether a jump can.
    pub jump: bool,
    /// Whether a dash or dodge can.
    pub dash: bool,
}

/// An entry of a timeline or an explosion. Offsets are in the character's own space, or the projectile's.
#[derive(Clone, Debug)]
pub enum Effect {
    /// Makes a hitbox. A shot is a hitbox whose shape is a ray.
    Hitbox(HitboxId),
    /// Launches a projectile.
    Projectile {
        /// Which.
        projectile: ProjectileId,
        /// Where it starts.
        offset: Vec3,
        /// A unit vector, +Z for straight ahead.
        direction: Vec3,
    },
    /// Changes the character's velocity. An explosion has none.
    Impulse {
        /// In m/s.
        velocity: Vec3,
        /// Whether it is added, or replaces the velocity.
        adds: bool,
    },
    /// Gives the character a status. An explosion has none.
    Status(Inflict),
    /// Changes one of the character's counters. An explosion has none.
    Counter(CounterChange),
    /// Tells the game to play an effect or sound.
    Cue {
        /// Its key.
        cue: CueId,
        /// Where.
        offset: Vec3,
    },
}
