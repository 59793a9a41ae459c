//! Whole matches between two bots.

use super::share::{Z_95, Z_99_9};
use super::{MoveUse, NoFight, Options, Share};
use crate::frames::strike::moves;
use crate::ring::{Ring, Run};
use crate::{parallel, rounded};
use hitstop_pack::scenario::{Fighter, Ground, Setup, Venue};
use hitstop_sim::rules::{FlowAction, KindId, MoveId};
use hitstop_sim::{EventKind, Impact, Random, Rules};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// How many matches are played, and the seconds after which one is stopped.
const WITH_AN_END: (u32, i32) = (1000, 600);
/// The same in a mode whose matches have no winner, where they only show which moves are used.
const ENDLESS: (u32, i32) = (20, 60);

/// The move of each stage that a side has started, by activation. Its hits and projectiles carry the same number.
type Stages = BTreeMap<(usize, u32), MoveId>;

pub(super) struct Fixture {
    kinds: [KindId; 2],
    seed: u64,
}

pub(super) struct League {
    ring: Ring,
    level: u8,
    longest_ticks: i32,
    pub fixtures: Vec<Fixture>,
}

struct Played {
    kinds: [KindId; 2],
    /// 0 or 1.
    winner: Option<usize>,
    ticks: i32,
}

#[derive(Clone, Copy, Default)]
struct Use {
    uses: u64,
    hits: u64,
    hundredths: i64,
}

pub(super) struct Tally {
    played: Vec<Played>,
    /// By move.
    uses: Vec<Use>,
}

impl League {
    pub(crate) fn new(rules: &Rules, pairs: &[[KindId; 2]], options: Options) -> Result<Self, NoFight> {
        let ring = Ring::new(rules, Venue { ground: Ground::Arena { hazards: true }, phases: true }, 2);
        if !ring.reaches_fight() || pairs.is_empty() {
            return Err(NoFight);
        }
        let mut actions = rules.mode.flow.phases.iter().flat_map(|phase| phase.on_enter.iter().chain(&phase.on_leave));
        // Custom rules can end a match, and then have another phase to go to.
        let has_end = actions.any(|action| matches!(action, FlowAction::EndMatch(_)))
            || (rules.custom.is_some() && rules.mode.flow.phases.len() > 1);
        let (usual, longest_s) = if has_end { WITH_AN_END } else { ENDLESS };
        let count = (options.matches.unwrap_or(usual) as usize).next_multiple_of(pairs.len());
        let mut seeds = Random::new(options.seed.into());
        let fixtures =
            pairs.iter().cycle().take(count).map(|&kinds| Fixture { kinds, seed: seeds.next_u64() }).collect();
        Ok(Self { longest_ticks: ring.ticks_in(longest_s), ring, level: options.level, fixtures })
    }

    pub(crate) fn play(&self, on_each: impl Fn() + Sync) -> Tally {
        let no_uses = || vec![Use::default(); self.ring.rules.moves.len()];
        let all_uses = Mutex::new(no_uses());
        let play = |ring: &mut Ring, fixture: &Fixture| {
            let mut uses = no_uses();
            let played = self.play_one(ring, fixture, &mut uses);
            for (all, own) in all_uses.lock().expect("adding cannot panic").iter_mut().zip(uses) {
                *all = Use {
                    uses: all.uses + own.uses,
                    hits: all.hits + own.hits,
                    hundredths: all.hundredths + own.hundredths,
                };
            }
            on_each();
            played
        };
        let played = parallel::map(&self.fixtures, || self.ring.clone(), play);
        Tally { played, uses: all_uses.into_inner().expect("adding cannot panic") }
    }

    fn play_one(&self, ring: &mut Ring, &Fixture { kinds, seed }: &Fixture, uses: &mut [Use]) -> Played {
        let spawns = &ring.rules.arena.spawns;
        let fighter = |side: usize| Fighter {
            bot: Some(self.level),
            ..Fighter::new("bot", kinds[side], spawns[side % spawns.len()])
        };
        let setup = Setup { seed, fighters: vec![fighter(0), fighter(1)] };
        let (mut run, mut bots) = (ring.start(&setup), ring.bots(&setup));
        let (mut winner, mut stages) = (None, Stages::new());
        while winner.is_none() && run.tick() < self.longest_ticks {
            ring.step(&setup, &mut bots, &mut run);
            winner = follow(&run, &mut stages, uses);
        }
        Played { kinds, winner: winner.flatten(), ticks: run.tick() }
    }
}

/// Counts a tick's events. Once the match has ended, it gives the winner, if there is one.
fn follow(run: &Run, stages: &mut Stages, uses: &mut [Use]) -> Option<Option<usize>> {
    let mut result = None;
    for event in &run.bout.events {
        let side = (0..2).find(|&side| Some(run.ids.of(side)) == event.source.owner);
        match (event.kind, side.map(|side| (side, event.source.activation))) {
            (EventKind::StageStarted { of, stage }, Some(activation)) => {
                stages.insert(activation, of);
                uses[usize::from(of.0)].uses += u64::from(stage == 0);
            }
            (EventKind::Hit { impact, damage, .. }, Some(activation)) => {
                if let Some(of) = stages.get(&activation) {
                    uses[usize::from(of.0)].hits += u64::from(impact != Impact::Guarded);
                    uses[usize::from(of.0)].hundredths += i64::from(damage.0);
                }
            }
            (EventKind::MatchEnded(winner), _) => {
                let won = [0, 1].map(|side| Some(run.fighter(side).side()) == winner);
                result = Some((won[0] != won[1]).then_some(usize::from(won[1])));
            }
            _ => {}
        }
    }
    result
}

impl Tally {
    fn decided(&self) -> impl Iterator<Item = ([KindId; 2], usize)> {
        self.played.iter().filter_map(|played| Some((played.kinds, played.winner?)))
    }

    pub(crate) fn undecided(&self) -> u32 {
        (self.played.len() - self.decided().count()) as u32
    }

    pub(crate) fn mean_seconds(&self, rules: &Rules) -> f64 {
        let ticks: f32 = self.played.iter().map(|played| played.ticks as f32).sum();
        rounded(ticks * rules.mode.tick_s() / self.played.len().max(1) as f32, 1)
    }

    pub(crate) fn first_side(&self) -> Option<Share> {
        let won = self.decided().filter(|&(_, winner)| winner == 0).count();
        Share::new(won as u32, self.decided().count() as u32, Z_99_9)
    }

    pub(crate) fn wins(&self, kind: KindId, against: impl Fn(KindId) -> bool) -> Option<Share> {
        let results = self.decided().map(|(kinds, winner)| (kinds[winner], kinds[1 - winner]));
        let (won, lost) = results.fold((0, 0), |(won, lost), (winner, loser)| {
            (won + u32::from(winner == kind && against(loser)), lost + u32::from(loser == kind && against(winner)))
        });
        Share::new(won, won + lost, Z_95)
    }

    pub(crate) fn moves(&self, kind: KindId, rules: &Rules) -> Vec<MoveUse> {
        let of_move = |of: MoveId| {
            let Use { uses, hits, hundredths } = self.uses[usize::from(of.0)];
            MoveUse { name: rules[of].name.clone(), uses, hits, damage: hundredths as f64 / 100.0 }
        };
        moves(rules, kind).into_iter().map(of_move).collect()
    }
}
