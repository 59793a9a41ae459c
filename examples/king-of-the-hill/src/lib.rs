//! King of the hill: each second alone on the hill is a point. The hill moves, and its king flies further when hit.

use hitstop::Pack;
use hitstop::sim::custom::{Board, CustomRules, Game, Hit, Setup, Zone};
use hitstop::sim::rules::{CueId, PhaseId};
use hitstop::sim::{CharacterView, Side, Vec3, View};
use serde::{Deserialize, Serialize};

/// The points that win.
pub const GOAL: u8 = 20;
const MOST_SIDES: usize = 8;
const MOVES_EVERY_S: u32 = 15;
/// Where the hill can be.
const SPOTS: [[f32; 3]; 5] = [[0.0, 0.0, 0.0], [-6.0, 0.0, -5.0], [6.0, 0.0, -5.0], [-6.0, 0.0, 5.0], [6.0, 0.0, 5.0]];

/// The game's files, with its rules.
pub fn pack() -> Pack {
    let files = [
        ("pack.toml", include_str!("../pack/pack.toml")),
        ("modes/hill.toml", include_str!("../pack/modes/hill.toml")),
        ("arenas/mesa.toml", include_str!("../pack/arenas/mesa.toml")),
    ];
    Pack::from_files(files).expect("the pack is tested").with_rules::<KingOfTheHill>()
}

/// What never changes.
pub struct KingOfTheHill {
    results: PhaseId,
    crowned: CueId,
    moved: CueId,
}

/// What does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hill {
    /// An index into the spots.
    pub spot: u8,
    /// The one side that is on it.
    pub king: Option<Side>,
    /// For how many ticks each side has been king.
    pub reigns: [Option<(Side, u32)>; MOST_SIDES],
    /// Ticks to a point.
    pub point_ticks: u32,
}

impl CustomRules for KingOfTheHill {
    const NAME: &str = "king-of-the-hill";
    const VERSION: u32 = 1;
    type State = Hill;

    fn new(setup: &mut Setup) -> Result<Self, String> {
        let mode = &setup.rules().mode;
        if mode.teams == 0 && usize::from(mode.limits.players) > MOST_SIDES || usize::from(mode.teams) > MOST_SIDES {
            return Err(format!("the hill keeps the scores of {MOST_SIDES} sides"));
        }
        Ok(Self { results: setup.phase("results")?, crowned: setup.cue("heal")?, moved: setup.cue("shockwave")? })
    }

    fn before_tick(&self, hill: &mut Hill, game: &mut Game) {
        hill.point_ticks = game.rules().mode.tick_hz.into();
        let ticks = game.phase_ticks();
        if game.is_fight() && ticks > 0 && ticks.is_multiple_of(MOVES_EVERY_S * hill.point_ticks) {
            let others = SPOTS.len() as u32 - 1;
            hill.spot = ((u32::from(hill.spot) + 1 + game.random().below(others)) % (others + 1)) as u8;
            game.cue(self.moved, hill.zone().centre, None);
        }
    }

    fn on_hit(&self, hill: &Hill, hit: &mut Hit) {
        if hill.king == Some(hit.victim.side()) {
            hit.knockback_factor = 1.5;
        }
    }

    fn after_tick(&self, hill: &mut Hill, game: &mut Game) {
        hill.follow_sides(game);
        let king = hill.lone_side(game).filter(|_| game.is_fight());
        if king.is_some() && king != hill.king {
            game.cue(self.crowned, hill.zone().centre, None);
        }
        hill.king = king;
        for (_, ticks) in hill.reigns.iter_mut().flatten().filter(|(side, _)| Some(*side) == king) {
            *ticks += 1;
        }
        if game.is_fight() && hill.points().any(|(_, points)| points >= GOAL.into()) {
            game.end_match(hill.leader());
            game.go_to(self.results);
        } else if game.phase() == self.results && !game.is_fight() {
            // The time is up, unless the match is decided already.
            game.end_match(hill.leader());
        }
    }

    fn show(&self, hill: &Hill, board: &mut Board) {
        (board.title, board.goal) = ("Hill", Some(GOAL.into()));
        board.add_zone(hill.zone());
        hill.points().for_each(|(side, points)| board.add_score(side, points));
    }

    fn bot_goal(&self, hill: &Hill, _: &View, _: &CharacterView) -> Option<Zone> {
        Some(hill.zone())
    }
}

impl Hill {
    /// Where it is, and whose.
    pub fn zone(&self) -> Zone {
        let centre = Vec3::from(SPOTS[usize::from(self.spot) % SPOTS.len()]);
        Zone { centre, radius_m: 2.5, height_m: 2.0, holder: self.king }
    }

    /// Each side's.
    pub fn points(&self) -> impl Iterator<Item = (Side, i32)> {
        self.reigns.iter().flatten().map(|&(side, ticks)| (side, (ticks / self.point_ticks.max(1)) as i32))
    }

    /// The side with the most points, unless there is a tie.
    fn leader(&self) -> Option<Side> {
        let (leader, most) = self.points().max_by_key(|&(_, points)| points)?;
        self.points().all(|(side, points)| side == leader || points < most).then_some(leader)
    }

    fn lone_side(&self, game: &Game) -> Option<Side> {
        let zone = self.zone();
        let mut sides =
            game.players().filter(|it| it.state.is_alive() && zone.contains(it.position)).map(|it| it.side());
        sides.next().filter(|&first| sides.all(|side| side == first))
    }

    /// Gives each side that has joined a line, and frees those of the sides that have left.
    fn follow_sides(&mut self, game: &Game) {
        let mut lines = [None; MOST_SIDES];
        for side in game.players().map(|player| player.side()) {
            let line = lines.iter_mut().find(|line| line.is_none_or(|(listed, _)| listed == side));
            let reign = self.reigns.iter().flatten().find(|(known, _)| *known == side);
            line.into_iter().for_each(|line| *line = Some(reign.copied().unwrap_or((side, 0))));
        }
        self.reigns = lines;
    }
}
