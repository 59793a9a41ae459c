//! A file in `modes/`.

use super::*;
use hitstop_sim::Buttons;
use hitstop_sim::rules::{Facing, FlowAction, Guard, Health, Plane, Ranking};

tables! {
    /// A way to play: which mechanisms are on, and the match's phases.
    struct Mode {
        /// Ticks per second.
        tick_rate: Whole<20, 128> = 60,
        /// Where characters can move.
        plane: Plane = "free",
        /// Which way a character faces when no move turns it.
        facing: Facing = "movement",
        /// How clients learn what happens.
        sync: SyncKind = "full",
        /// The numbers of area sync.
        area: Area = true,
        /// The kit that characters use, if they have it.
        kit: Option<Name>,
        /// The default arena; the first that suits by default.
        arena: Option<Name>,
        /// The default for characters: "percent", or a number for a bar.
        health: Health = "percent",
        /// The defaults for characters.
        movement: Later<Movement>,
        /// Counters that exist even if nothing uses them.
        counters: Vec<Name>,
        /// Statuses that exist even if nothing uses them.
        statuses: Vec<Name>,
        /// The name of rules in Rust, which the program must have.
        custom_rules: Option<Name>,
        /// How many players a match needs.
        min_players: Whole<1, 10_000> = 2,
        /// How many players can join.
        max_players: Whole<1, 10_000> = 8,
        /// How many hitboxes and projectiles can be live together.
        max_hitboxes: Whole<1, 65_535> = 256,
        /// How many teams players are dealt into; 0 for none.
        teams: Whole<0, 254> = 0,
        /// Whether each player gets a colour by chance.
        random_colours: bool = false,
        /// Whether attacks hit the attacker's team.
        friendly_fire: bool = false,
        /// How long before the end of a lock a press is remembered.
        buffer: Brief = 6,
        /// How targets are picked.
        target_lock: TargetLock = true,
        /// How bodies keep each other out.
        pushing: Option<Short<Pushing, PushingKind>> = true,
        /// What a KO leads to.
        lives: Lives = true,
        /// How hits are judged.
        combat: Combat = true,
        /// The phase that a room starts in; the first written by default.
        first_phase: Option<Name>,
        /// The parts of a match.
        phases: Named<Phase>,
        /// Whether phases wait while any player is frozen.
        waits_for_hitstop: bool = false,
    } with {
        header: Header,
    }

    /// The numbers of area sync.
    struct Area {
        /// How far a client sees.
        view_distance: Number<1, 500> = 30,
        /// How often it is worked out whom a client sees.
        refresh: Brief<true> = "0.2s",
        /// How far a client's idea of another character's place can be off.
        tolerance: Positive<10> = 0.05,
        /// The most bytes that one client is sent in a second.
        budget: Whole<4000, 150_000> = 48_000,
        /// How far back a player's melee and shots can be tested; 0 turns rewind off.
        rewind: Span<59, false> = "0.5s",
        /// The largest delta at which a shot's claimed pose is used.
        claim_threshold: Number<0, 10> = 0.1,
    }

    /// How targets are picked.
    struct TargetLock {
        /// The furthest that a target can be.
        range: Distance = 20,
        /// How much better another must be to take over: 0.3 is 30%.
        switch_margin: Number<0, 10> = 0.3,
    }

    /// How bodies keep each other out.
    struct Pushing {
        /// "soft" eases them apart; "solid", on a line, never lets them overlap.
        kind: PushingKind = "soft",
        /// Soft: the share of an overlap that is undone on each tick.
        share: Share = 0.25,
        /// Solid: how far apart two can get.
        most_apart: Option<Length> = 9,
    }

    /// What a KO leads to.
    struct Lives {
        /// How many KOs put a player out; with `false`, nobody is eliminated.
        stocks: Option<Whole<1, 255>> = 3,
        /// From a KO to the respawn; with `false`, only a phase brings a player back.
        respawn: Option<Duration> = 90,
        /// How long nothing can hit one who respawns.
        invulnerable: Duration = 60,
        /// For how long after a hit a KO goes to the attacker.
        credit: Duration = 180,
    }

    /// How hits are judged.
    struct Combat {
        /// Turns a launch's magnitude into motion.
        launch: LaunchRule = true,
        /// The freeze on a hit.
        hitstop: Option<Hitstop> = true,
        /// How characters guard.
        guard: Option<Guard>,
        /// Whether, when two hit each other on one tick, only the higher priority lands.
        priority: bool = false,
        /// Whether at most one attack lands on a character per tick.
        one_hit_per_tick: bool = false,
        /// Whether opposing projectiles cancel each other.
        projectiles_clash: bool = false,
        /// The reward for a hit during startup.
        counter_hit: Option<CounterHit>,
        /// How a combo's later hits weaken.
        scaling: Option<Scaling>,
        /// Hits per combo on a victim in the air.
        juggle_limit: Option<Whole<0, 255>>,
        /// Falling down and getting up.
        knockdown: Option<Knockdown>,
        /// How throws are escaped.
        throw_escape: ThrowEscape = true,
    }

    /// Turns a launch's magnitude M into motion.
    struct LaunchRule {
        /// In m/s per unit of M.
        speed: Number<0, 10> = 0.17,
        /// Frames of hitstun per unit of M.
        stun: Number<0, 10> = 0.45,
        /// The most degrees that the stick bends the heading.
        bend: Number<0, 90> = 18,
    }

    /// A hit freezes for `base + damage / damage_per_frame` frames, rounded down.
    struct Hitstop {
        /// The freeze of a hit that does no damage.
        base: Brief = 6,
        /// The damage that adds a frame.
        damage_per_frame: Positive<100_000> = 3,
        /// The longest freeze.
        most: Brief = 12,
    }

    /// The reward for a hit during startup.
    struct CounterHit {
        /// Multiplies the damage.
        damage_factor: Factor = 1.2,
        /// Added to the hitstun.
        extra_stun: Duration = 4,
    }

    /// How a combo's later hits weaken.
    struct Scaling {
        /// The share of the damage that is lost for each earlier hit.
        step: Share = 0.1,
        /// The least share that is left.
        least: Share = 0.3,
    }

    /// Falling down and getting up.
    struct Knockdown {
        /// How long the victim lies.
        down: Duration<true> = 30,
        /// How long it takes to get up, during which nothing can hit it.
        wake_up: Duration<true> = 20,
    }

    /// How throws are escaped.
    struct ThrowEscape {
        /// Pressing any of these escapes.
        buttons: Vec<Buttons> = ["1", "2", "3", "4", "5", "6"],
        /// How far both are pushed.
        pushback: Number<0, 100> = 1,
        /// How long both are stunned.
        stun: Duration<true> = 15,
    }

    /// One part of a match.
    struct Phase {
        /// Its timer.
        length: Option<Long<true>>,
        /// The phase that follows its timer.
        next: Option<Name>,
        /// Conditions that end it, tried in order on each tick.
        exits: Vec<Exit>,
        /// Whether everybody's input is neutral.
        ignores_input: bool = false,
        /// Whether nothing hits.
        harmless: bool = false,
        /// Whether one who joins sits out until the next reset.
        joiners_wait: bool = false,
        /// Whether players choose their character and team in it. It is harmless, and ignores other input.
        lobby: bool = false,
        /// What happens as it starts.
        on_enter: Vec<FlowAction>,
        /// What happens as it ends.
        on_leave: Vec<FlowAction>,
    }

    /// A way out of a phase.
    struct Exit {
        /// The condition that must hold.
        when: When,
        /// The phase that follows.
        to: Name,
        /// For "score", "rounds" and "wins_in_a_row": how many.
        count: Option<Whole<1, 65_535>>,
        /// For "defeated": which monsters; all by default.
        character: Option<Name>,
        /// The least time in the phase.
        after: Long = 0,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SyncKind {
    Full,
    Area,
}

#[derive(Clone, Copy)]
pub(crate) enum PushingKind {
    Soft,
    Solid,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum When {
    EnoughPlayers,
    TooFewPlayers,
    OneSideLeft,
    AnyKo,
    AllReady,
    Score,
    Rounds,
    WinsInARow,
    NoPlayerLeft,
    Defeated,
}

keywords! {
    Plane {
        "free" => Self::Free,
        "line" => Self::Line,
    }
    Facing {
        "movement" => Self::Movement,
        "aim" => Self::Aim,
        "opponent" => Self::Opponent,
    }
    SyncKind {
        "full" => Self::Full,
        "area" => Self::Area,
    }
    PushingKind {
        "soft" => Self::Soft,
        "solid" => Self::Solid,
    }
    Guard {
        "button" => Self::Button,
        "hold_back" => Self::HoldBack,
    }
    Buttons {
        "1" => Self::SLOT_1,
        "2" => Self::SLOT_2,
        "3" => Self::SLOT_3,
        "4" => Self::SLOT_4,
        "5" => Self::SLOT_5,
        "6" => Self::SLOT_6,
        "jump" => Self::JUMP,
        "dash" => Self::DASH,
        "guard" => Self::GUARD,
    }
    FlowAction {
        "reset_match" => Self::ResetMatch,
        "reset_round" => Self::ResetRound,
        "score_round" => Self::ScoreRound,
        "end_match_by_stocks" => Self::EndMatch(Ranking::Stocks),
        "end_match_by_rounds" => Self::EndMatch(Ranking::Rounds),
        "end_match_by_score" => Self::EndMatch(Ranking::Score),
        "end_match_by_survival" => Self::EndMatch(Ranking::Survival),
    }
    When {
        "enough_players" => Self::EnoughPlayers,
        "too_few_players" => Self::TooFewPlayers,
        "one_side_left" => Self::OneSideLeft,
        "any_ko" => Self::AnyKo,
        "all_ready" => Self::AllReady,
        "score" => Self::Score,
        "rounds" => Self::Rounds,
        "wins_in_a_row" => Self::WinsInARow,
        "no_player_left" => Self::NoPlayerLeft,
        "defeated" => Self::Defeated,
    }
}
