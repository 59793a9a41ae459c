//! The sync test passes the game, and finds each fault that is planted in it.

use crate::{rules, varied};
use hitstop::sim::custom::{CustomRules, Game, Hit, Setup, Zone};
use hitstop::sim::{CharacterView, Points, Tick, View};
use hitstop_lab::sync_test::{Found, Mismatch, SyncTest};
use king_of_the_hill::{Hill, KingOfTheHill, pack};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

const FINE_CLOCK: u8 = 1;
const COARSE_CLOCK: u8 = 2;
const HIDDEN_COUNT: u8 = 3;
const HIDDEN_IN_A_HIT: u8 = 4;
const PLANTED_ON: Tick = Tick(400);

/// The game, with one fault.
pub struct Planted<const FAULT: u8> {
    game: KingOfTheHill,
    started: Instant,
    hidden: AtomicU32,
}

impl<const FAULT: u8> CustomRules for Planted<FAULT> {
    const NAME: &str = KingOfTheHill::NAME;
    const VERSION: u32 = 2;
    type State = Hill;

    #[allow(clippy::disallowed_methods)]
    fn new(setup: &mut Setup) -> Result<Self, String> {
        Ok(Self { game: KingOfTheHill::new(setup)?, started: Instant::now(), hidden: AtomicU32::new(0) })
    }

    fn before_tick(&self, hill: &mut Hill, game: &mut Game) {
        self.game.before_tick(hill, game);
        let Some((_, ticks)) = hill.reigns[1].as_mut().filter(|_| game.tick() == PLANTED_ON) else { return };
        match FAULT {
            FINE_CLOCK => *ticks = self.started.elapsed().subsec_nanos(),
            COARSE_CLOCK => *ticks = self.started.elapsed().as_secs() as u32,
            HIDDEN_COUNT => hill.spot = self.hidden.fetch_add(1, Relaxed) as u8,
            _ => {}
        }
    }

    fn on_hit(&self, hill: &Hill, hit: &mut Hit) {
        self.game.on_hit(hill, hit);
        if FAULT == HIDDEN_IN_A_HIT {
            hit.damage = hit.damage + Points(self.hidden.fetch_add(1, Relaxed) as i32);
        }
    }

    fn after_tick(&self, hill: &mut Hill, game: &mut Game) {
        self.game.after_tick(hill, game);
    }

    fn bot_goal(&self, hill: &Hill, view: &View, me: &CharacterView) -> Option<Zone> {
        self.game.bot_goal(hill, view, me)
    }
}

fn caught<const FAULT: u8>() -> Mismatch {
    let rules = rules(&pack().with_rules::<Planted<FAULT>>());
    let mismatch = SyncTest { ticks: 900, ..SyncTest::new(&rules) }.run(&rules).unwrap_err();
    println!("{mismatch}");
    mismatch
}

#[test]
fn the_game_passes_the_sync_test() {
    for pack in [pack(), varied("sync = 'area'\nteams = 2")] {
        let rules = rules(&pack);
        let covered = SyncTest { ticks: 3000, pause: Duration::ZERO, ..SyncTest::new(&rules) }.run(&rules).unwrap();
        assert!(covered.replayed_ticks > 8 * 3000 && covered.hits > 10, "{covered:?}");
    }
}

#[test]
fn a_planted_clock_read_is_caught_with_its_tick_and_field() {
    for mismatch in [caught::<FINE_CLOCK>(), caught::<COARSE_CLOCK>()] {
        assert_eq!(mismatch.tick, PLANTED_ON);
        assert!(mismatch.field.starts_with("custom.reigns[1][1]: "), "{mismatch}");
    }
}

#[test]
fn state_that_is_kept_outside_the_block_is_caught() {
    let expected = Mismatch { tick: PLANTED_ON, found: Found::RolledBack, field: "custom.spot: 0 != 1".into() };
    assert_eq!(caught::<HIDDEN_COUNT>(), expected);
    assert!(caught::<HIDDEN_IN_A_HIT>().field.starts_with("characters["));
}

#[test]
fn a_replay_names_the_field_in_which_other_rules_part_from_it() {
    let folder = tempfile::tempdir().unwrap();
    let (pack, record) = (Some(pack()), Some(folder.path().into()));
    let bots = vec![hitstop_client::Player::default()];
    let options = hitstop_client::Offline { pack, record, bots, ..Default::default() };
    let mut session = hitstop_client::Session::offline(options).unwrap();
    (0..500).for_each(|_| session.step(&mut ()));
    let (path, other) = (session.replay_path().unwrap().to_owned(), session.pack().clone());
    drop(session);
    let rules = rules(&other.with_rules::<Planted<FINE_CLOCK>>());
    let difference = hitstop_replay::Replay::open(path).unwrap().verify(&rules).unwrap().difference.unwrap();
    assert!(
        difference.tick == PLANTED_ON.0 && difference.what.contains("custom.reigns[1][1]: 0 != "),
        "{difference:?}"
    );
}
