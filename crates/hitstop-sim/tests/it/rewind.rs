//! Shots and melee are tested against what their player saw.

use crate::fight::*;
use hitstop_pack::Pack;
use hitstop_sim::track::Moment;
use hitstop_sim::{Command, EventKind, Snapshot, Verdict};

/// One ball 1.4 m up, which a taunt of 100 frames lifts out of the line of fire after its 50th.
const GUNNER: &str = "slots = { 1 = 'shoot', 2 = 'taunt', 3 = 'jab' }
movement = { acceleration = 9000, dash = { speed = 0, length = 5, invulnerable = 5 } }
hurtboxes.ball = { offset = [0, 1.4, 0], radius = 0.2 }
moves.shoot = { length = 1, hitboxes = { frames = 1, shape = 'ray', offset = [0, 1.4, 0], reach = 50, damage = 1, stuns = false } }
moves.taunt = { length = 100, poses = { frames = '51-100', ball = { offset = [0, 3, 0] } } }
moves.jab = { length = 9, hitboxes = { frames = '1-2', offset = [0, 1.4, 0], reach = 12, radius = 0.01, damage = 1 } }";

fn range(mode: &str, arena: &str) -> Fight {
    let arena = format!("{FLAT}{arena}");
    Fight::new(rules_of("shootout", mode, &[("characters/a.toml", GUNNER), ("arenas/test.toml", &arena)]), 2)
        .apart(10.0)
}

impl Fight {
    /// The first player attacks, seeing the other as it was this many ticks before the tick's end. Tells whether it hits.
    fn fire(&mut self, script: &str, hindsight: f32) -> bool {
        self.players[0].hindsight = Some(hindsight);
        self.forget();
        !self.play(&[script], 1).hits_on(1).is_empty()
    }
}

/// The other starts 1 m aside, and crosses the line of fire at 0.1 m a tick: it was on it 11 ticks before the shot's end.
fn crossed(mode: &str) -> Fight {
    let mut fight = range(mode, "").at(&[[-5.0, 0.0, 0.0], [5.0, 0.0, -1.0]]);
    fight.play(&["", "z*20"], 20);
    fight
}

#[test]
fn a_shot_or_a_strike_meets_its_target_where_it_was_between_two_ticks() {
    for (script, edge_ticks) in [("a", 2.0), ("c", 2.1)] {
        for (off_ticks, hits) in
            [(-edge_ticks - 0.1, false), (-edge_ticks + 0.1, true), (edge_ticks - 0.1, true), (edge_ticks + 0.1, false)]
        {
            assert_eq!(crossed("").fire(script, 11.0 + off_ticks), hits, "{script} {off_ticks}");
        }
    }
    assert!(!crossed("area.rewind = 0").fire("a", 11.0));
}

#[test]
fn a_moment_in_the_future_or_past_the_cap_is_clamped() {
    for (hindsight, tested) in [(-20.0, 1.0), (29.5, 29.5), (100.0, 30.0)] {
        let mut fight = range("", "");
        assert!(fight.play(&[], 120).fire("a", hindsight));
        assert_eq!(fight.scratch.contacts()[0].rewind.unwrap().ticks, tested);
    }
    assert!(!crossed("area.rewind = 8").fire("a", 11.0));
}

#[test]
fn the_pose_and_the_defence_are_rewound_with_the_place() {
    for (hindsight, hits) in [(5.0, false), (20.0, true)] {
        assert_eq!(range("", "").play(&["", "b"], 60).fire("a", hindsight), hits);
    }
    let mut fight = range("", "");
    fight.play(&["", "x"], 10).fire("a", 8.0);
    assert_eq!(fight.verdicts(), [Verdict::Invulnerable]);
}

#[test]
fn nobody_is_hit_through_a_wall() {
    for script in ["a", "c"] {
        assert!(!range("", "boxes = { centre = [0, 2, 0], size = [0.01, 4, 4] }").play(&[], 9).fire(script, 5.0));
    }
}

#[test]
fn rewind_never_crosses_a_respawn_or_a_teleport() {
    let mut fight = range("lives = { respawn = 2, invulnerable = 0 }", "");
    assert!(fight.play(&[], 20).fire("a", 15.0));
    fight.set_damage(1, 100.0);
    assert_eq!(fight.play(&[], 5).frames(|event| event.kind == EventKind::Respawned).len(), 1);
    assert!(!fight.fire("a", 15.0) && fight.fire("a", 2.0));
    fight.place(1, [9.0, 0.0, 0.0]);
    assert!(!fight.play(&[], 3).fire("a", 6.0));
}

/// Shoots at one who is 5.5% of its taunt past the line of fire, with a claim made of the true pose.
fn claim(make: impl Fn(Snapshot) -> Snapshot, target: usize) -> (bool, Fight) {
    let mut fight = range("", "");
    fight.play(&["", "b"], 56);
    let snapshot = make(fight[1].animation);
    fight.commands.push(Command::Claim { by: id(0), target: id(target), snapshot });
    (fight.fire("a", 1.0), fight)
}

fn earlier(share: f32) -> impl Fn(Snapshot) -> Snapshot {
    move |mut snapshot| {
        snapshot.slots[0].time -= (share * 65_535.0) as u16;
        snapshot
    }
}

#[test]
fn a_claim_just_under_the_threshold_is_used_and_one_just_over_is_refused() {
    for (share, used) in [(0.0999, true), (0.1001, false)] {
        let (hits, mut fight) = claim(earlier(share), 1);
        let [claimed] = fight.scratch.claims() else { panic!() };
        assert_eq!((hits, claimed.used), (used, used));
        assert!(!fight.fire("a", 1.0), "a claim lives for one shot");
    }
}

#[test]
fn a_claim_for_an_unknown_target_is_ignored_and_a_made_up_pose_gains_nothing() {
    let (hits, fight) = claim(earlier(0.09), 77);
    assert!(!hits && fight.scratch.claims().is_empty());
    for bytes in [[0; 20], [255; 20], [200; 20]] {
        assert!(!claim(|_| Snapshot::from_bytes(bytes), 1).0);
    }
}

#[test]
fn a_track_is_within_its_tolerance_at_every_tick_and_grows_only_on_a_change() {
    let rules = Pack::embedded().compile("world", None).unwrap();
    let (mut fight, mut keys) = (Fight::new(rules, 4), 0);
    let mut bots: Vec<_> = (0..4).map(|seed| hitstop_sim::Bot::new(&fight.rules, 7, seed)).collect();
    for _ in 0..3000 {
        let inputs =
            bots.iter_mut().zip(&fight.players).map(|(bot, it)| (it.id, bot.input(&fight.view, &fight.rules, it.id)));
        let inputs = inputs.collect();
        fight.step(inputs);
        keys += fight.scratch.extended().len();
        for (index, character) in fight.view.characters.iter().enumerate() {
            let tracked = fight.world.tracks().position(index, Moment::of(fight.world.tick), &fight.rules).unwrap();
            assert!(tracked.distance(character.position) <= 0.05, "{tracked} for {character:?}");
        }
    }
    assert!(keys < 3000 * fight.view.characters.len() / 15, "{keys} keys");
}

#[test]
fn one_melee_move_gives_the_same_damage_and_stun_in_the_arena_world_and_shootout() {
    let default = Pack::embedded();
    let outcomes = [("arena", "a"), ("world", "2a"), ("shootout", "b")].map(|(mode, script)| {
        let mode = format!("extends = '{mode}'\nteams = 0\n{ENDLESS}");
        let own = [("arenas/test.toml", FLAT.as_bytes()), ("modes/test.toml", mode.as_bytes())];
        let rules = Pack::from_files(default.files().chain(own)).unwrap().compile("test", Some("test")).unwrap();
        let mut fight = Fight::new(rules, 2).apart(1.2);
        let hit = fight.play(&[script], 20).events.iter().find(|event| is_hit(event)).map(|event| event.kind);
        let Some(EventKind::Hit { hitbox, damage, stun_ticks, .. }) = hit else { panic!("{mode}") };
        (fight.rules[hitbox].name.clone(), damage, f32::from(stun_ticks) * fight.rules.mode.tick_s())
    });
    for (name, damage, stun_s) in &outcomes {
        assert!(
            (name, damage) == (&outcomes[0].0, &outcomes[0].1) && (stun_s - outcomes[0].2).abs() < 0.02,
            "{outcomes:?}"
        );
    }
}
