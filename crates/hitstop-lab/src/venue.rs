//! The rules that an experiment runs under: a pack's own, on plainer ground and with no end to the match.

use hitstop_pack::scenario::{Ground, Venue};
use hitstop_sim::level::{Block, BlockKind, Level};
use hitstop_sim::rules::{Arena, FlowAction, Phase, Spawn};
use hitstop_sim::shape::Aabb;
use hitstop_sim::{Rules, Vec2, Vec3};

/// Half the width of the flat ground, which no move crosses.
pub(crate) const FLAT_HALF_M: f32 = 1000.0;
const BLAST_MARGIN_M: f32 = 15.0;

pub(crate) const OPEN_GROUND: Venue = Venue { ground: Ground::Flat { walls_m: None }, phases: false };

/// `rules` at a venue, with room for `fighters` of any kind.
pub(crate) fn rules_at(venue: Venue, rules: &Rules, fighters: usize) -> Rules {
    let mut rules = rules.clone();
    make_room(&mut rules, fighters);
    match venue.ground {
        Ground::Flat { walls_m } => rules.arena = flat_arena(FLAT_HALF_M.max(walls_m.unwrap_or(0.0)), walls_m),
        Ground::Arena { hazards: false } => {
            let Arena { name, level, spawns, bounds, blast_zone, .. } = rules.arena;
            rules.arena = Arena { name, level, spawns, bounds, blast_zone, ..flat_arena(1.0, None) };
        }
        Ground::Arena { hazards: true } => {}
    }
    if !venue.phases {
        rules.mode.flow.phases = vec![endless_fight()];
    }
    rules
}

pub(crate) fn make_room(rules: &mut Rules, fighters: usize) {
    let limits = &mut rules.mode.limits;
    let fighters = u16::try_from(fighters).unwrap_or(u16::MAX);
    limits.hitboxes = limits.hitboxes.saturating_mul(fighters.div_ceil(limits.players).into());
    limits.players = limits.players.max(fighters);
    limits.min_players = limits.min_players.min(fighters);
    rules.kinds.iter_mut().for_each(|kind| kind.playable = true);
}

/// A square floor that reaches `half_m` each way from the origin.
pub(crate) fn flat_arena(half_m: f32, walls_m: Option<f32>) -> Arena {
    let square = |half_m: f32, bottom, top| Aabb {
        min: Vec3::new(-half_m, bottom, -half_m),
        max: Vec3::new(half_m, top, half_m),
    };
    Arena {
        name: "flat".into(),
        level: Level::new(vec![Block { bounds: square(half_m, -2.0, 0.0), kind: BlockKind::Floor }]),
        spawns: [-1.0, 1.0].map(|x| Spawn { position: Vec3::X * x * 1.5, facing: Vec2::X * -x }).to_vec(),
        bounds: walls_m.map(|walls_m| square(walls_m, -BLAST_MARGIN_M, half_m)),
        blast_zone: square(half_m + BLAST_MARGIN_M, -BLAST_MARGIN_M, half_m + BLAST_MARGIN_M),
        monsters: Vec::new(),
        pickups: Vec::new(),
        hazards: Vec::new(),
    }
}

pub(crate) fn endless_fight() -> Phase {
    Phase {
        name: "fight".into(),
        ignores_input: false,
        harmless: false,
        lobby: false,
        joiners_wait: false,
        on_enter: vec![FlowAction::ResetMatch],
        on_leave: Vec::new(),
        exits: Vec::new(),
        timer: None,
    }
}

/// Whether fighters can act and be hit in this phase.
pub(crate) fn is_fight(phase: &Phase) -> bool {
    !phase.ignores_input && !phase.harmless
}
