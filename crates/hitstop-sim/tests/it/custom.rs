//! Rules in Rust: what each hook can do, and what becomes of their state.

use crate::fight::*;
use hitstop_pack::Pack;
use hitstop_sim::custom::{CustomRules, Fault, Game, Hit, Recipe, Setup};
use hitstop_sim::rules::{CounterId, CueId, PhaseId, Spawn, StatusId};
use hitstop_sim::*;
use serde::{Deserialize, Serialize};

/// Rules with a number for their state, and the hooks given.
macro_rules! custom {
    (type $state:ty; $($hooks:item)*) => {{
        struct Own;
        impl CustomRules for Own {
            const NAME: &str = "own";
            const VERSION: u32 = 1;
            type State = $state;
            fn new(setup: &mut Setup) -> Result<Self, String> {
                assert_eq!((setup.counter("RAGE")?, setup.status("slow")?), (RAGE, SLOW));
                setup.cue("bell").map(|_| Self)
            }
            $($hooks)*
        }
        pack().with_rules::<Own>().compile("test", None).unwrap()
    }};
    ($($hooks:item)*) => { custom!(type u32; $($hooks)*) };
}

const RAGE: CounterId = CounterId(0);
const SLOW: StatusId = StatusId(0);
const RESULTS: PhaseId = PhaseId(1);

fn pack() -> Pack {
    let mode = format!(
        "{NO_HITSTOP}custom_rules = 'Own'\ncounters = 'rage'\nstatuses = 'slow'\nhealth = 50\ncombat.priority = true
        phases.fight = {{ on_enter = 'reset_match', length = '100s', next = 'results' }}
        phases.results = {{ on_enter = 'end_match_by_score', length = 5, next = 'fight' }}"
    );
    let moves = [
        "slots.2 = 'heavy'\nslots.3 = 'throw'\n".into(),
        jabber(JAB),
        strike("heavy", "damage = 9, priority = 5"),
        strike("throw", "damage = 12, throw.escape = 5, fixed = { outward = 1, stun = 4 }"),
    ]
    .concat();
    let shared = "format = 1\ncounters.rage.max = 9\nstatuses.slow.speed_factor = 0.5";
    let files =
        [("pack.toml", shared), ("arenas/test.toml", FLAT), ("modes/test.toml", &mode), ("characters/a.toml", &moves)];
    Pack::from_files(files).unwrap_or_else(|errors| panic!("{errors}"))
}

fn fight(rules: Rules) -> Fight {
    Fight::new(rules, 2).apart(1.2)
}

fn bell(rules: &Rules) -> CueId {
    CueId(rules.cues.iter().position(|cue| cue == "bell").unwrap() as u16)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    ticks: u32,
    hits: [u8; 2],
    luck: u32,
}

struct Counts;

impl CustomRules for Counts {
    const NAME: &str = "own";
    const VERSION: u32 = 2;
    type State = Tally;

    fn new(setup: &mut Setup) -> Result<Self, String> {
        setup.cue("bell").map(|_| Self)
    }

    fn before_tick(&self, tally: &mut Tally, game: &mut Game) {
        (tally.ticks, tally.luck) = (tally.ticks + 1, game.random().next_u32());
    }

    fn after_tick(&self, tally: &mut Tally, game: &mut Game) {
        game.each_event(|game, event| {
            if let Some(victim) = event.victim.filter(|_| is_hit(&event)) {
                tally.hits[victim.get() as usize - 1] += 1;
                game.cue(bell(game.rules()), event.position, Some(victim));
            }
        });
    }
}

fn counted() -> Fight {
    fight(pack().with_rules::<Counts>().compile("test", None).unwrap())
}

#[test]
fn the_state_is_saved_restored_encoded_and_shown_and_a_new_match_clears_it() {
    let mut fight = counted();
    let start = fight.world.clone();
    fight.play(&["a"], 20);
    let tally = fight.view.state::<Counts>(&fight.rules).unwrap();
    assert_eq!((tally.ticks, tally.hits), (22, [0, 1]));
    let (end, bytes) = (fight.world.clone(), fight.world.encode());
    assert_eq!(World::decode(&bytes, &fight.rules), Ok(end.clone()));
    assert!((1..40).all(|cut| World::decode(&bytes[..bytes.len() - cut], &fight.rules).is_err()));
    fight.world.clone_from(&start);
    assert_eq!(fight.play(&["a"], 20).world.hash(), end.hash());
    fight.commands.push(Command::Restart);
    fight.play(&[], 1);
    assert_eq!(fight.view.state::<Counts>(&fight.rules).map(|it| (it.ticks, it.hits)), Some((1, [0, 0])));
    assert_eq!(fight.view.state::<Counts>(&custom!()), None);
}

#[test]
fn worlds_that_differ_only_in_the_state_hash_apart_and_the_field_is_named() {
    let rules = custom!(
        type Tally;
        fn after_tick(&self, tally: &mut Tally, game: &mut Game) {
            tally.hits[1] += u8::from(game.input(id(0)).is_some_and(|input| input.held.contains(Buttons::SPRINT)));
        }
    );
    let [ours, theirs] = ["s", ""].map(|script| fight(rules.clone()).play(&[script], 2).world.clone());
    assert_eq!(ours.first_difference(&theirs).unwrap(), "custom.hits[1]: 1 != 0");
    assert_ne!(ours.hash(), theirs.hash());
    assert!(ours.encode().len() == theirs.encode().len() && ours != theirs);
}

#[test]
fn a_hit_can_be_changed() {
    let changed = custom!(
        fn on_hit(&self, _: &u32, hit: &mut Hit) {
            assert_eq!((hit.attacker.unwrap().id, hit.impact), (id(0), Some(Impact::Clean)));
            (hit.damage, hit.knockback_factor) = (hit.damage + Points::new(4.0), 3.0);
        }
    );
    for (rules, damage, distance_m) in [(custom!(), 3.0, 0.2), (changed, 7.0, 0.6)] {
        let mut fight = fight(rules);
        assert_eq!(fight.play(&["a"], 30).damage(1), damage);
        assert_near(fight[1].position.x - 0.6, distance_m);
    }
}

#[test]
fn a_refused_hit_does_nothing_and_wins_no_trade_whoever_throws_it() {
    let rules = custom!(
        fn on_hit(&self, _: &u32, hit: &mut Hit) {
            hit.refused = hit.damage > Points::new(5.0);
        }
    );
    for (scripts, damages) in [(["a", "b"], [0.0, 3.0]), (["b", "a"], [3.0, 0.0])] {
        let mut fight = fight(rules.clone());
        assert!(fight.play(&scripts, 4).verdicts().contains(&Verdict::Refused));
        assert_eq!([0, 1].map(|player| fight.play(&[], 9).damage(player)), damages);
    }
    assert_eq!(fight(custom!()).play(&["a", "b"], 20).damage(0), 9.0);
}

#[test]
fn a_throw_can_be_refused_as_it_takes_hold_and_changed_as_it_lands() {
    let early = custom!(
        fn on_hit(&self, _: &u32, hit: &mut Hit) {
            hit.refused = hit.impact.is_none()
        }
    );
    let late = custom!(
        fn on_hit(&self, _: &u32, hit: &mut Hit) {
            (hit.refused, hit.damage) = (hit.impact.is_some(), Points(100))
        }
    );
    for (rules, grabs, damage) in [(custom!(), 1, 12.0), (early, 0, 0.0), (late, 1, 1.0)] {
        let mut fight = fight(rules);
        assert_eq!(fight.play(&["c"], 40).frames(|event| event.kind == EventKind::Grabbed).len(), grabs);
        assert_eq!((fight.damage(1), fight[1].state), (damage, State::Idle));
    }
}

#[test]
fn each_hit_has_a_random_number_of_its_own_which_a_rollback_does_not_change() {
    let rules = custom!(
        fn on_hit(&self, _: &u32, hit: &mut Hit) {
            hit.damage = Points(hit.random.below(2000) as i32)
        }
    );
    let mut early = fight(rules.clone());
    let first = early.play(&["a"], 20).damage(1);
    assert_eq!(fight(rules).play(&["5*7 a"], 30).damage(1), first);
    let both = early.play(&["a"], 20).damage(1);
    assert!(both > first && both != 2.0 * first);
}

#[test]
fn both_hits_of_a_trade_are_shown_the_same_moment() {
    let rules = custom!(
        fn on_hit(&self, _: &u32, hit: &mut Hit) {
            hit.damage = hit.damage + hit.attacker.unwrap().damage + hit.victim.damage;
        }
    );
    let mut fight = fight(rules);
    fight.play(&["a", "a"], 20);
    assert_eq!([fight.damage(0), fight.damage(1)], [3.0, 3.0]);
}

#[test]
fn a_hook_changes_health_counters_statuses_scores_and_places() {
    let mut fight = fight(custom!(
        fn before_tick(&self, _: &mut u32, game: &mut Game) {
            game.each_player(|game, player| match game.input(player.id).unwrap().pressed {
                Buttons::SPRINT => {
                    game.hurt(player.id, Points::new(30.0));
                    game.add_to_counter(player.id, RAGE, 100);
                    game.inflict(player.id, SLOW, 600);
                    game.add_score(player.id, 4);
                    game.set_stocks(player.id, 7);
                    game.place(player.id, Spawn { position: Vec3::X * 9.0, facing: Vec2::X });
                }
                Buttons::GUARD => {
                    game.cure(player.id, SLOW);
                    game.set_counter(player.id, RAGE, 2);
                }
                _ => {}
            });
        }
    ));
    let facts =
        |it: &CharacterView| (it.damage.get(), it.counters[0], it.statuses.len(), it.kos, it.stocks, it.position.x);
    assert_eq!(facts(&fight.play(&["s"], 2)[0]), (30.0, 9, 1, 4, 7, 9.0));
    assert_eq!(facts(&fight.play(&["g"], 2)[0]), (30.0, 2, 0, 4, 7, 9.0));
    assert_eq!(fight.play(&["s"], 1)[0].state, State::Dead);
    assert_eq!(facts(&fight[1]), (0.0, 0, 0, 0, 3, 0.6));
}

#[test]
fn the_winner_that_a_hook_names_stands_and_is_announced_once() {
    let mut fight = fight(custom!(
        fn after_tick(&self, _: &mut u32, game: &mut Game) {
            if game.events().iter().any(is_hit) {
                game.add_score(id(0), 1);
                game.end_match(Some(Side::Solo(id(1))));
                game.end_match(None);
                game.go_to(RESULTS);
            }
        }
    ));
    assert_eq!(fight.play(&["a"], 4).phase(), "results");
    assert_eq!(fight.view.match_result, Some(Outcome::Won(Side::Solo(id(1)))));
    assert_eq!(fight.frames(|event| matches!(event.kind, EventKind::MatchEnded(_))), [4]);
    assert_eq!((fight.until("fight"), fight.view.match_result), (5, None));
}

#[test]
fn a_cue_keeps_its_key_when_a_rollback_moves_it() {
    let keys = |script| {
        let mut fight = counted();
        let cues = fight.play(&[script], 60).events.iter().filter(|it| matches!(it.kind, EventKind::Cue { .. }));
        cues.map(Event::key).collect::<Vec<_>>()
    };
    let early = keys("a 5*20 a");
    assert!(early.len() == 2 && early[0] != early[1]);
    assert_eq!(keys("5*3 a 5*25 a"), early);
}

#[test]
fn what_is_not_there_is_ignored_and_the_world_stays_sound() {
    let wild = custom!(
        fn on_hit(&self, _: &u32, hit: &mut Hit) {
            (hit.damage, hit.knockback_factor) = (Points(i32::MIN), f32::NAN);
        }
        fn after_tick(&self, _: &mut u32, game: &mut Game) {
            game.hurt(id(9), Points(1));
            game.set_counter(id(0), CounterId(200), 1);
            game.inflict(id(0), StatusId(200), 1);
            game.place(id(0), Spawn { position: Vec3::NAN, facing: Vec2::X });
            game.cue(CueId(999), Vec3::ZERO, None);
            game.cue(bell(game.rules()), Vec3::INFINITY, None);
            game.go_to(PhaseId(200));
        }
    );
    let mut fight = fight(wild);
    assert_eq!(fight.play(&["a"], 30).hits_on(1), [4]);
    assert!(World::decode(&fight.world.encode(), &fight.rules).is_ok());
    assert!(fight.frames(|event| matches!(event.kind, EventKind::Cue { .. } | EventKind::PhaseStarted(_))).is_empty());
}

#[test]
fn a_state_that_cannot_be_kept_is_dropped_and_reported() {
    let large =
        custom!(type [u64; 32]; fn after_tick(&self, state: &mut [u64; 32], _: &mut Game) { *state = [u64::MAX; 32] });
    let nan = custom!(
        type f32;
        fn before_tick(&self, state: &mut f32, _: &mut Game) {
            *state = f32::NAN
        }
    );
    let wide = custom!(
        type Option<f64>;
        fn after_tick(&self, state: &mut Option<f64>, _: &mut Game) {
            *state = Some(1.0)
        }
    );
    for (rules, fault) in [(large, Fault::TooLarge), (nan, Fault::NotANumber), (wide, Fault::NotPlain)] {
        let fight = fight(rules);
        assert_eq!(fight.scratch.custom_fault(), Some(fault));
        assert_eq!(fight.world.custom_state(), World::new(&fight.rules, 0).custom_state());
    }
    assert_eq!(counted().scratch.custom_fault(), None);
}

#[test]
fn a_mode_needs_the_rules_that_it_names_and_their_version_is_in_its_fingerprint() {
    let lacking = pack().compile("test", None).unwrap_err().to_string();
    assert!(lacking.contains("`test` needs the custom rules `own`, which this program lacks"), "{lacking}");
    assert!(pack().check().is_ok() && pack().notes()[0].contains("custom rules"));
    assert_ne!(custom!().fingerprint, counted().rules.fingerprint);
    assert!(pack().with_rules::<Counts>().compile("arena", None).unwrap().custom.is_none());
    assert_eq!(Recipe::of::<Counts>().to_string(), "own v2");

    struct Fussy;
    impl CustomRules for Fussy {
        const NAME: &str = "own";
        const VERSION: u32 = 1;
        type State = ();
        fn new(setup: &mut Setup) -> Result<Self, String> {
            setup.counter("mana").map(|_| Self)
        }
    }
    let refused = pack().with_rules::<Fussy>().check().unwrap_err().to_string();
    assert!(refused.contains("`own v1` cannot play `test` in `test`: `mana` is not among"), "{refused}");
}

#[test]
fn a_tick_a_restore_and_a_view_with_custom_rules_allocate_nothing() {
    let mut fight = counted();
    let (saved, inputs) = (fight.play(&["a"], 1).world.clone(), Inputs::default());
    let Fight { rules, world, view, events, scratch, .. } = &mut fight;
    let mut play = || {
        world.clone_from(&saved);
        events.clear();
        for _ in 0..20 {
            tick(world, rules, &inputs, scratch, events);
            view.capture(world, rules);
        }
        assert_eq!(view.state::<Counts>(rules).unwrap().hits, [0, 1]);
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}
