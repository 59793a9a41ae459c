//! A replay holds what happened.

use crate::support::{boxers, default_rules, open, read_through, record, trial};
use hitstop_net::{Host, Played, Trial};
use hitstop_pack::Pack;
use hitstop_replay::{Moment, NEAR_MISS_M, Recorder, Replay, Setting};
use hitstop_sim::rules::{CounterId, KindId};
use hitstop_sim::{CharacterId, Command, EventKind, Points, Random, Rules, Tick, View};
use std::sync::Arc;

fn modes() -> Vec<String> {
    Pack::embedded().modes().iter().map(|mode| mode.name.clone()).collect()
}

#[test]
fn in_each_mode_a_replay_recorded_under_loss_verifies_and_explains_every_hit() {
    for mode in modes() {
        let rules = default_rules(&mode);
        // It ends within a second, and its ticks wrap.
        let trial = Trial { first_tick: Tick(u32::MAX - 500), ..trial(&rules, 1817) };
        let (bytes, report) = record(trial, &rules, |_| ());
        assert_eq!(report, trial.run(rules.clone(), |_| ()).unwrap(), "{mode}: recording changed the match");
        let mut replay = open(&bytes).unwrap();
        let found = replay.verify(&rules).unwrap();
        assert!(found.is_exact() && found.same_pack && replay.is_closed(), "{mode}: {found:?}");
        assert_eq!((found.hash, replay.ticks()), (report.hash, 1817), "{mode}");
        let mut explained = 0;
        for elapsed in 0..replay.ticks() {
            for it in replay.seek(replay.tick_at(elapsed)).unwrap().explanations() {
                explained += u64::from(it.damage.is_some());
                assert_eq!(it.verdict == "missed", it.gap_m > 0.0, "{mode}: {it:?}");
                assert!(it.gap_m <= NEAR_MISS_M, "{mode}: {it:?}");
            }
        }
        assert!(explained > 0 && explained == report.hits, "{mode}: {explained} of {}", report.hits);
    }
}

#[test]
fn a_seek_in_any_order_shows_the_match_within_two_millimetres() {
    for mode in modes() {
        let (rules, mut views) = (default_rules(&mode), Vec::new());
        let (bytes, _) = record(trial(&rules, 2400), &rules, |played| {
            let mut view = View::default();
            view.capture(played.world, &rules);
            views.push(view);
        });
        let (mut replay, mut random, mut tick) = (open(&bytes).unwrap(), Random::new(1), 0);
        for _ in 0..300 {
            let reach = [3, 100, views.len()][random.next_u64() as usize % 3];
            tick = (tick + views.len() + random.next_u64() as usize % reach - reach / 2) % views.len();
            assert_shows(replay.seek(tick as u32).unwrap(), &views[tick], &rules);
        }
    }
}

fn assert_shows(moment: Moment, view: &View, rules: &Rules) {
    assert_eq!((moment.phase(), moment.phase_ticks_left()), (&*rules[view.phase].name, view.phase_ticks_left));
    assert_eq!(moment.characters().count(), view.characters.len());
    assert_eq!(moment.pickups().count(), view.pickups.iter().filter(|&&wait| wait == 0).count());
    for (shown, real) in moment.characters().zip(&view.characters) {
        assert_eq!((shown.id, shown.state, shown.damage), (real.id.get(), real.state.name(), real.damage.get()));
        assert_eq!((shown.kos, shown.stocks, shown.grounded), (real.kos.into(), real.stocks.into(), real.grounded));
        assert_eq!(shown.counters, &real.counters[..rules.counters.len()]);
        assert_eq!(shown.hurtboxes().count(), real.hurtboxes(rules).count());
        for ((shown, _), real) in shown.hurtboxes().zip(real.hurtboxes(rules)) {
            assert!(shown.a.distance(real.a).max(shown.b.distance(real.b)) < 0.002, "{shown:?}, {real:?}");
        }
    }
    assert_eq!(moment.hitboxes().count(), view.hitboxes.len());
    for real in view.hitboxes.iter().map(|hitbox| hitbox.solid) {
        assert!(moment.hitboxes().any(|it| it.solid.shape == real.shape && it.solid.at.b.distance(real.at.b) < 0.002));
    }
}

#[test]
fn under_another_damage_value_verify_names_the_first_hit() {
    let (rules, mut first_hit) = (boxers(4), None);
    let (bytes, _) = record(trial(&rules, 900), &rules, |played| {
        let hit = played.events.iter().find(|it| matches!(it.kind, EventKind::Hit { damage, .. } if damage.0 > 0));
        first_hit = first_hit.or(hit.map(|hit| hit.tick.0));
    });
    let mut replay = open(&bytes).unwrap();
    let found = replay.verify(&boxers(5)).unwrap();
    let difference = found.difference.unwrap();
    assert!(!found.same_pack && found.wrong_hash_at.is_some());
    assert_eq!(Some(difference.tick), first_hit);
    let plain_or_counter = ["damage was 4, and is now 5", "damage was 4.8, and is now 6"];
    assert!(plain_or_counter.iter().any(|words| difference.what.ends_with(words)), "{difference:?}");
    assert!(read_through(&mut replay).unwrap().iter().any(|it| it.ends_with("for 4 damage.")));
}

#[test]
fn under_another_rule_with_the_same_pack_verify_fails_too() {
    let rules = boxers(4);
    let mut replay = open(&record(trial(&rules, 900), &rules, |_| ()).0).unwrap();
    let mut patched = Rules::clone(&rules);
    patched.mode.combat.hitstop = None;
    let found = replay.verify(&patched).unwrap();
    assert!(found.same_pack && found.difference.is_some() && !found.is_exact(), "{found:?}");
}

#[test]
fn verify_names_a_monster_that_woke_then_or_now_but_not_both() {
    let field = |notice_m: u32| {
        let rat = format!("monster = {{ attacks = 'bite', notice = {notice_m} }}\nmoves.bite.length = 20");
        let yard = "floor.size = [400, 400]\nspawns = [[0, 0, 0]]
            monsters = [{ character = 'rat', at = [9, 0, 0] }, { character = 'rat', at = [150, 0, 0] }]";
        let files = [("characters/a.toml", ""), ("characters/rat.toml", &rat), ("arenas/yard.toml", yard)];
        let pack = Pack::from_files(files.into_iter().chain([("pack.toml", "format = 1")]));
        Arc::new(pack.unwrap().compile("world", None).unwrap())
    };
    for (then, now) in [(field(1), field(12)), (field(12), field(1))] {
        let mut replay = open(&record(Trial { players: 1, ..trial(&then, 150) }, &then, |_| ()).0).unwrap();
        assert!(replay.verify(&then).unwrap().is_exact());
        let difference = replay.verify(&now).unwrap().difference.unwrap();
        assert!(difference.what.starts_with("Rat 1's"), "{difference:?}");
    }
}

#[test]
fn ten_minutes_of_a_duel_take_under_a_megabyte() {
    let rules = default_rules("duel");
    let (bytes, report) = record(trial(&rules, 36_000), &rules, |_| ());
    assert!(report.hits > 300 && bytes.len() < 1_000_000, "{} bytes, {} hits", bytes.len(), report.hits);
}

#[test]
fn a_shot_is_explained_with_its_rewind_and_claim() {
    let (rules, mut real) = (default_rules("shootout"), Vec::new());
    let (bytes, _) = record(Trial { players: 6, ..trial(&rules, 1200) }, &rules, |played| {
        let claimed = played.scratch.contacts().iter().filter_map(|it| Some((*it, it.rewind?, it.rewind?.claim?)));
        real.extend(claimed.map(|it| (played.world.tick - 1, it)));
    });
    let mut replay = open(&bytes).unwrap();
    assert!(replay.verify(&rules).unwrap().is_exact() && real.len() > 10, "{} claims", real.len());
    for (tick, (contact, rewind, claim)) in real {
        let mut explanations = replay.seek(tick.0).unwrap().explanations();
        let it =
            explanations.find(|it| (it.attacker, it.victim) == (Some(claim.by.get()), claim.target.get())).unwrap();
        let stored = it.rewind.unwrap();
        assert_eq!(
            (stored.ticks, stored.claim_delta, stored.claim_used),
            (rewind.ticks, Some(claim.delta), claim.used)
        );
        assert!(it.hurtbox_shape.at.a.distance(contact.line.a) < 0.001);
        let ago = format!("{:.0} ms earlier", rewind.ticks * 1000.0 / 60.0);
        assert!(it.sentence.contains(&ago) && it.sentence.contains("and was used") == claim.used, "{}", it.sentence);
    }
}

#[test]
fn every_command_is_recorded_even_on_a_monster_that_rests() {
    let rules = default_rules("world");
    let (file, mut host) = (tempfile::NamedTempFile::new().unwrap(), Host::new(rules.clone(), 1));
    let out = file.reopen();
    let mut recorder = Recorder::start(&mut host, Setting { waits: true, ..Setting::default() }, || out).unwrap();
    let (monster, player) = (CharacterId::FIRST, host.add_player(KindId(0), None).unwrap());
    for tick in 0..200 {
        match tick {
            40 => host.command(Command::SetDamage(monster, Points::new(1.0))).unwrap(),
            70 => host.command(Command::Place(monster, rules.arena.spawns[0])).unwrap(),
            100 => host.command(Command::SetCounter(player, CounterId(0), 1)).unwrap(),
            130 => host.command(Command::Restart).unwrap(),
            160 => host.remove_player(player),
            _ => {}
        }
        recorder.record(host.poll_tick(host.next_tick_at()).unwrap(), |_| None).unwrap();
    }
    recorder.close().unwrap().unwrap().wait(std::time::Duration::MAX).unwrap();
    let mut replay = Replay::open(file.path()).unwrap();
    let found = replay.verify(&rules).unwrap();
    assert!(found.is_exact() && found.hash == host.world().hash(), "{found:?}");
    let hurt = replay.seek(45).unwrap().character(1).unwrap();
    assert!(hurt.monster && hurt.damage == 1.0, "{hurt:?}");
    assert_eq!(replay.seek(160).unwrap().changes().1, [player.get()]);
}

/// A near miss must not so much as wake a monster.
#[test]
fn looking_for_near_misses_changes_nothing_in_any_mode() {
    for mode in modes() {
        let rules = default_rules(&mode);
        let trial = Trial { players: rules.mode.limits.players.min(6).into(), ..trial(&rules, 1200) };
        let (mut host, mut hashes) = (trial.host(rules.clone()), Vec::new());
        host.explain(Some(10.0));
        trial.run_on(host, |played| hashes.push(played.world.hash())).unwrap();
        let mut hashes = hashes.into_iter();
        let compare = |played: Played| assert_eq!(Some(played.world.hash()), hashes.next(), "{mode}");
        trial.run(rules, compare).unwrap();
    }
}
