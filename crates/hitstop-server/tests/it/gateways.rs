//! The event API and plain UDP, played beside the native protocol.

use crate::guests::*;
use crate::support::*;
use hitstop_client::{Buttons, Certainty, Crowd, EventKind, Input, Join, Pack, Stick, Tick};
use hitstop_server::api::*;
use hitstop_server::{Config, Server};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

const MONSTERS: [(&str, &str); 2] = [
    (
        "characters/biter.toml",
        "health = 25\nmonster.attacks = { move = 'bite' }\n[moves.bite]\nlength = 40\ncooldown = 60\n\
         hitboxes = { frames = '10-12', offset = [0, 1, 0.8], radius = 0.8, damage = 1, stuns = false }",
    ),
    (
        "characters/archer.toml",
        "monster.attacks = { move = 'shoot', ranged = true }\n[moves.shoot]\nlength = 40\ncooldown = 60\n\
         events = { frame = 10, projectile = 'dart', offset = [0, 1, 0.6] }\n\
         [projectiles.dart]\nspeed = 9\nlife = 50\nradius = 0.25\ndamage = 1",
    ),
];

/// The test pack's boxer under area sync, where all are enemies.
fn zone(arena: &str, change: impl FnOnce(&mut Config)) -> (Server, Pack) {
    let mode = "sync = 'area'\ntick_rate = 30\nmin_players = 1\nmax_players = 8\nhealth = 5000\npushing = false\n\
                combat.hitstop = false\nlives = { stocks = false, respawn = 30, invulnerable = 0 }\n[phases.roam]";
    let (usual, arena) = (pack(), format!("floor.size = [400, 400]\n{arena}"));
    let files = [("modes/zone.toml", mode), ("arenas/field.toml", &arena)].into_iter().chain(MONSTERS);
    let pack = Pack::from_files(usual.files().chain(files.map(|(path, text)| (path, text.as_bytes())))).unwrap();
    let server = server(|config| {
        (config.pack, config.mode, config.arena) = (Some(pack.clone()), Some("zone".into()), Some("field".into()));
        (config.plain_udp, config.first_tick) = (Some(0), Tick(u32::MAX - 30));
        change(config);
    });
    (server, pack)
}

#[test]
fn three_kinds_of_client_see_each_other_move_and_hit() {
    let (server, pack) = zone("spawns = [[0, 0, 0]]", |_| {});
    let mut native = enter(server.invite(), Join { pack: Some(pack), ..join() });
    let (mut socket, mut plain) = (Socket::join(&server), Plain::join(&server, 7));
    let ids = [1, 2, 3];
    assert_eq!((native.character().unwrap().get(), socket.id), (1, 2));
    let (mut native_saw, mut sequence, mut frames) = (BTreeSet::new(), 0, 0);
    let start = Instant::now();
    // Each walks up to the next in turn, and strikes until both others have been hit.
    for striker in ids {
        until([&mut native], |[native]| {
            frames += 1;
            let view = native.view().clone();
            let place = |id| view.characters.iter().find(|it| it.id.get() == id).map(|it| it.position);
            let victim = ids.into_iter().find(|&id| id != striker && !native_saw.contains(&(striker, id)));
            let way = victim.and_then(place).zip(place(striker)).map(|(to, from)| to - from).unwrap_or_default();
            let stick = hitstop_sim::Vec2::new(way.x, way.z).try_normalize().unwrap_or(hitstop_sim::Vec2::X) * 0.3;
            let strikes = frames % 20 == 0 && victim.is_some() && way.length() < 1.3;
            let is_busy = victim.is_some() || place(striker).is_none_or(|at| at.length() == 0.0);
            let of = |id| if id == striker && is_busy { (stick, strikes) } else { Default::default() };
            let pressed = if of(1).1 { Buttons::SLOT_1 } else { Buttons::empty() };
            let aim = hitstop_sim::Aim::along(way);
            native.set_input(Input { stick: Stick::new(of(1).0), aim, pressed, ..Input::default() });
            socket.read().walk(of(2).0.x, of(2).0.y);
            if of(2).1 {
                sequence += 1;
                socket.attack(sequence, 1, None);
            }
            plain.send(of(3).0.x, of(3).0.y, if of(3).1 { Plain::ATTACK } else { 0 });
            while let Some(notice) = native.poll_event() {
                if let (Certainty::Confirmed, EventKind::Hit { .. }) = (notice.status, notice.event.kind) {
                    native_saw.insert((notice.event.source.owner.unwrap().get(), notice.event.victim.unwrap().get()));
                }
            }
            assert!(start.elapsed() < 2 * PATIENCE);
            !is_busy && view.characters.iter().all(|it| it.attack.is_none())
        });
    }
    socket.wait_for(|it: &SEntityHpChanged| (it.attacker_id, it.entity_id) == (3, 1));
    socket.wait_for(|it: &SEntityHpChanged| (it.attacker_id, it.entity_id) == (3, 2));
    let hurts = socket.all::<SEntityHpChanged>().into_iter().filter(|it| it.delta_hp < 0 && it.max_hp == 5000);
    assert_eq!(hurts.map(|it| (it.attacker_id as u32, it.entity_id as u32)).collect::<BTreeSet<_>>(), native_saw);
    for (id, entity) in [(1, 100), (2, 101), (3, 7)] {
        assert!(socket.all::<SActionNotify>().iter().any(|it| it.id == id && it.position != vec3(0.0, 0.0)));
        assert!(socket.all::<SAttackNotify>().iter().any(|it| it.attacker_id == id));
        let heard = || plain.heard.iter().filter(|it| it.entity == entity);
        assert!(heard().any(|it| it.position != [0.0; 3] && it.grounded));
        assert!(heard().any(|it| it.state == 4 && it.ticks_left > 0) && heard().any(|it| it.state == 2), "{entity}");
    }
    let last = plain.newest(7).unwrap();
    assert!((1..=plain.tick).contains(&last.played) && last.tick < 1 << 20, "both counters have wrapped: {last:?}");
}

#[test]
fn nothing_is_sent_about_a_character_out_of_view() {
    let (server, _) = zone("spawns = [[0, 0, 0]]\nmonsters = [{ character = 'archer', at = [-50, 0, 2] }]", |config| {
        config.debug_events = true;
    });
    let (mut socket, mut plain, mut rover) = (Socket::join(&server), Plain::join(&server, 1), Socket::join(&server));
    let id = rover.id;
    rover.walk(-1.0, 0.0);
    eventually(|| {
        rover.read();
        plain.send(0.0, 0.0, 0);
        !socket.read().all::<SDespawnPlayer>().is_empty()
    });
    assert_eq!(socket.all::<SDespawnPlayer>(), [SDespawnPlayer { id, reason: DespawnReason::LeftView.into() }]);
    let frames = socket.frames.len();
    // Out there it jumps, attacks and is shot.
    let mut has_stopped = false;
    eventually(|| {
        plain.send(0.0, 0.0, 0);
        socket.read();
        if !has_stopped && rover.read().all::<SMonsterMoveNotify>().iter().any(|it| it.ai_state() != AiState::Idle) {
            has_stopped = true;
            rover.send(CActionReq { action: Action::Jump.into(), ..CActionReq::default() });
            rover.attack(1, 1, None);
        }
        rover.read().all::<SEntityHpChanged>().iter().any(|it| it.entity_id == id)
    });
    assert_eq!(socket.read().frames[frames..], [[0; 0]; 0]);
    assert!(socket.all::<SSpawnMonster>().is_empty() && socket.all::<SJoinAck>()[0].characters.is_empty());
    // A refresh is 0.2 s, in which it runs 1.8 m.
    assert!(socket.all::<SActionNotify>().iter().all(|it| it.position.unwrap().x > -32.0));
    assert!(plain.heard.iter().all(|it| it.entity != 100 && it.position[0] > -32.0));
    assert!(plain.newest(99 + id).unwrap().position[0] < -28.0);
    let shot = rover.wait_for(|_: &SMonsterRangedShotNotify| true);
    assert!((hitstop_sim::Vec3::from(shot.velocity.unwrap()).length() - 9.0).abs() < 0.1 && shot.target_id == id);

    rover.walk(1.0, 0.0);
    eventually(|| rover.read().closed.is_none() && socket.read().all::<SSpawnPlayer>().len() == 3);
    assert!(socket.all::<SSpawnPlayer>()[2].character.as_ref().unwrap().hp < 5000);
    drop(rover);
    socket.wait_for(|it: &SDespawnPlayer| it.id == id && it.reason() == DespawnReason::Disconnected);
}

#[test]
fn a_combo_kills_a_monster_and_only_debug_events_show_the_sweep() {
    for debug in [false, true] {
        let arena = "spawns = [[0, 0, 0]]\nmonsters = [{ character = 'biter', at = [1, 0, 0] }]";
        let (server, _) = zone(arena, |config| config.debug_events = debug);
        let mut socket = Socket::join(&server);
        let monster = socket.all::<SJoinAck>()[0].characters[0].clone();
        assert_eq!((monster.r#type(), monster.spawn_point_id, monster.max_hp), (EntityType::Monster, 1, 25));
        let bite = socket.wait_for(|_: &SMonsterAttackNotify| true);
        assert_eq!((bite.target_id, bite.attack_type()), (socket.id, AttackType::Melee));
        // A busy machine can miss the moment for the second step, and then strikes again.
        let mut sequence = 0;
        eventually(|| {
            sequence += 1;
            socket.attack(sequence, 1 + sequence % 2, vec3(1.0, 0.0));
            !socket.read().all::<SDespawnMonster>().is_empty()
        });
        let hurts: Vec<_> = socket.all::<SEntityHpChanged>().into_iter().filter(|it| it.entity_id == 1).collect();
        assert_eq!((hurts[0].delta_hp, hurts[0].current_hp, hurts[0].entity_type()), (-10, 15, EntityType::Monster));
        assert!(hurts.last().unwrap().dead && hurts.iter().map(|it| it.delta_hp).sum::<i32>() == -25);
        assert_eq!(socket.all::<SDespawnMonster>()[0].reason(), DespawnReason::Dead);
        assert!(socket.place_of::<SAttackAck>() < socket.place_of::<SAttackNotify>());
        let sweeps = socket.all::<SCombatDebugNotify>();
        assert_eq!((sweeps.is_empty(), socket.all::<SMonsterCombatDebugNotify>().is_empty()), (!debug, !debug));
        let is_first_hit = |it: &SCombatDebugNotify| (&*it.hit_ids, &*it.damage, it.radius) == (&[1], &[10.0], 0.6);
        assert_eq!(sweeps.iter().any(|it| is_first_hit(it) && it.client_time_ms == 77), debug);
    }
}

#[test]
fn an_attack_out_of_sequence_or_order_is_refused_and_does_nothing() {
    let slow = "slots.1 = 'jab'\nmoves.jab.stages = [{ length = '2s', chains = 'on_press' }, { length = 2 }]";
    let usual = pack();
    let files =
        usual.files().map(|(path, bytes)| (path, if path.ends_with("boxer.toml") { slow.as_bytes() } else { bytes }));
    let server = server(|config| config.pack = Some(Pack::from_files(files).unwrap()));
    let mut socket = Socket::join(&server);
    let answer = |socket: &mut Socket, sequence, step| {
        let count = socket.all::<SAttackAck>().len();
        socket.attack(sequence, step, None);
        eventually(|| socket.read().all::<SAttackAck>().len() > count);
        let ack = socket.all::<SAttackAck>().remove(count);
        assert_eq!((ack.attack_sequence, ack.combo_step, ack.success), (sequence, step, ack.message.is_empty()));
        ack.message
    };
    assert_eq!(answer(&mut socket, 5, 2), "combo step 2 is out of order: the next is 1");
    assert_eq!(answer(&mut socket, u32::MAX, 1), "");
    assert_eq!(answer(&mut socket, u32::MAX, 2), "sequence 4294967295 is not above the last, 4294967295");
    assert_eq!(answer(&mut socket, 1, 1), "combo step 1 is out of order: the next is 2");
    assert_eq!(answer(&mut socket, 1, 2), "");
    assert_eq!(answer(&mut socket, 0, 3), "sequence 0 is not above the last, 1");
    assert_eq!(answer(&mut socket, 2, 2), "combo step 2 is out of order: step 2 has not started yet");
    socket.wait_for(|it: &SAttackNotify| it.combo_step == 2);
    assert_eq!(socket.all::<SAttackNotify>().iter().map(|it| it.combo_step).collect::<Vec<_>>(), [1, 2]);
    assert!(get(server.invite(), "/metrics").1.contains("hitstop_attack_gaps_total 1\n"));
}

#[test]
fn a_plain_entity_belongs_to_its_address_until_it_falls_silent() {
    let (server, _) = zone("spawns = [[0, 0, 0]]", |config| config.limits.silence = Duration::from_secs(2));
    let (mut owner, mut other) = (Plain::join(&server, 9), Plain::new(&server, 9));
    eventually(|| {
        other.send(1.0, 0.0, 0);
        owner.send(0.0, 0.0, Plain::LEFT).newest(9).unwrap().position[0] < -2.0
    });
    assert!(other.heard.is_empty() && owner.heard.iter().all(|it| it.position[0] <= 0.0));
    eventually(|| other.send(0.0, 0.0, 0).newest(9).is_some());
    eventually(|| (server.stats().players, server.stats().joins) == (1, 2));
}

#[test]
fn sessions_and_bots_fight_in_each_mode_with_area_sync() {
    let server = Server::start(Config { pack: None, mode: None, bots: 1, ..config() }).unwrap();
    let mut crowds = ["world", "sidescroll", "shootout"].map(|mode| {
        let mut crowd = Crowd::default();
        crowd
            .join(server.invite(), [(); 2].map(|()| as_bot(Join { mode: Some(mode.into()), ..Join::default() })))
            .unwrap();
        crowd
    });
    let start = Instant::now();
    while crowds.iter().any(|crowd| crowd.tally().hits == 0) {
        assert!(start.elapsed() < 2 * PATIENCE, "{:?}", crowds.each_ref().map(Crowd::tally));
        crowds.iter_mut().for_each(|crowd| crowd.run(Duration::from_millis(2), |_, _, _| {}));
    }
    assert!(crowds.iter().all(|crowd| crowd.failure().is_none() && crowd.tally().desyncs == 0));
}
