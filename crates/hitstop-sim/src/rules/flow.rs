//! A match's phases.

use super::{KindId, PhaseId};

/// How a match runs its course.
#[derive(Clone, Debug)]
pub struct Flow {
    /// At least one. A room starts in the first. At most one change of phase is made per tick.
    pub phases: Vec<Phase>,
    /// Whether timers and conditions wait while any player is in hitstop.
    pub waits_for_hitstop: bool,
}

/// One part of a match. It knows only its successors.
#[derive(Clone, Debug)]
pub struct Phase {
    /// Its name in the pack.
    pub name: String,
    /// Whether everybody's input is neutral, but for the ready button.
    pub ignores_input: bool,
    /// Whether nothing hits, and a fall costs no stock.
    pub harmless: bool,
    /// Whether one who joins during it sits out until the next reset.
    pub joiners_wait: bool,
    /// Whether it waits for a match that can start. It ignores input; but under full sync, a player who is not ready
    /// changes character with slot 1, and team with slot 2.
    pub lobby: bool,
    /// What happens as it starts.
    pub on_enter: Vec<FlowAction>,
    /// What happens as it ends.
    pub on_leave: Vec<FlowAction>,
    /// Conditions that end it, tried in order at the end of each tick, before the timer.
    pub exits: Vec<Exit>,
    /// How many ticks it lasts at most (at least 1), and what follows then.
    pub timer: Option<(u32, PhaseId)>,
}

/// A way out of a phase.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// What must hold.
    pub when: Condition,
    /// The least time in the phase before it is tried.
    pub after_ticks: u32,
    /// What follows.
    pub to: PhaseId,
}

/// Something that can hold of a match. A side is a team, or a player without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The room has at least the mode's least number of players.
    EnoughPlayers,
    /// It has fewer.
    TooFewPlayers,
    /// At most one side has anybody who is not out for good.
    OneSideLeft,
    /// At least one player is knocked out.
    AnyKo,
    /// A side has at least this many KOs.
    Score(u16),
    /// At least this many rounds have been scored.
    Rounds(u8),
    /// One side has won at least this many rounds in a row.
    WinsInARow(u8),
    /// Every player holds the ready button. A lobby also needs enough players, and two teams if the mode has them.
    AllReady,
    /// Every player is out for good.
    NoPlayerLeft,
    /// No monster of this kind is alive; with `None`, no monster at all.
    Defeated(Option<KindId>),
}

/// Something that a phase does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowAction {
    /// Clears scores, rounds and counters, gives back stocks, and does all that `ResetRound` does.
    ResetMatch,
    /// Puts everybody on a spawn point, whole, and clears hitboxes, projectiles and pickups.
    ResetRound,
    /// Gives the round to the side with the largest share of its health left. Equal shares are a draw.
    ScoreRound,
    /// Names the match's winner. Equal standing is a draw.
    EndMatch(Ranking),
}

/// What decides a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// Most stocks left, then least damage.
    Stocks,
    /// Most rounds won.
    Rounds,
    /// Most KOs.
    Score,
    /// As `Stocks` while any player is left; otherwise the monsters win.
    Survival,
}
