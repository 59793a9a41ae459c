//! Area sync: what a client is told, and what it is not.

use crate::support::*;
use hitstop_net::{Certainty, Client, Conditions, Host, LocalMatch, Trial};
use hitstop_sim::rules::KindId;
use hitstop_sim::track::Moment;
use hitstop_sim::{Buttons, CharacterId, Command, EventKind, Input, Points, Random, State, Stick, Vec2, View};
use std::collections::VecDeque;
use std::time::Duration;

const OPEN: &str = "floor = true\nspawns = [[0, 0, 0]]\n";

fn first() -> CharacterId {
    CharacterId::FIRST
}

fn heading(x: f32, z: f32) -> Input {
    Input { stick: Stick::new(Vec2::new(x, z)), ..Input::default() }
}

#[test]
fn one_who_runs_and_jumps_alone_is_never_corrected_unless_an_input_came_late() {
    for mode in ["world", "sidescroll", "shootout"] {
        let arena = format!(
            "{OPEN}platforms = {{ centre = [3, 1, 0], size = [4, 0.2, 4] }}\nbounds = {{ min = [-9, -1, -9], max = [9, 9, 9] }}"
        );
        let mut game = settled(rules_in(mode, "", &arena), 1, link(150, 0.05).with_jitter(ms(10)));
        let (mut random, mut excused_until, mut counts, mut excused) =
            (Random::new(1), game.now() + ms(1000), (0, 0), 0);
        for _ in 0..1200 {
            let pressed = if random.below(4) == 0 { Buttons::JUMP } else { Buttons::empty() };
            game.client_mut(0).set_input(Input {
                pressed,
                held: pressed,
                ..heading(random.unit() - 0.5, random.unit() - 0.5)
            });
            game.advance(ms(100), |_| {});
            let now = (game.host().stats().late_inputs, game.client(0).stats().rollbacks);
            if now.0 > counts.0 {
                (excused_until, excused) = (game.now() + ms(500), excused + 1);
            }
            assert!(now.1 == counts.1 || game.now() <= excused_until, "{mode}, at {:?}", game.now());
            counts = now;
        }
        assert!(excused < 20, "{mode}: {excused} late");
    }
}

/// Checks that a client shows those near it exactly as the host's tracks have them, and so within the tolerance.
#[track_caller]
fn assert_sees_the_truth(game: &mut LocalMatch, client: usize, history: &VecDeque<View>) -> usize {
    let (me, Some(Moment { tick, part })) = (game.character(client), game.client(client).moment()) else { panic!() };
    let [before, after] = [tick, tick + 1].map(|tick| history.iter().find(|view| view.tick == tick).unwrap());
    let centre = before.character(me.unwrap()).unwrap().position;
    let seen = game.client_mut(client).exact_view();
    for (was, next) in before.characters.iter().zip(&after.characters).filter(|(it, _)| Some(it.id) != me) {
        match seen.character(was.id) {
            Some(shown) if was.teleports == next.teleports => {
                let truth = was.position.lerp(next.position, f32::from(part) / 256.0);
                assert!(shown.position.distance(truth) <= 0.0501, "{} for {truth}", shown.position);
                assert_eq!((shown.state, shown.damage), (was.state, was.damage));
            }
            Some(_) => {}
            None => assert!(was.state == State::Out || was.position.distance(centre) > 18.0, "{was:?}"),
        }
    }
    seen.characters.len()
}

fn run(game: &mut LocalMatch, time: Duration, history: &mut VecDeque<View>) {
    let rules = game.host().rules().clone();
    game.advance(time, |played| {
        let mut view = history.pop_front_if(|oldest| played.world.tick.since(oldest.tick) > 60).unwrap_or_default();
        view.capture(played.world, &rules);
        history.push_back(view);
    });
}

#[test]
fn what_each_client_sees_of_a_fight_converges_on_the_hosts_state() {
    let (mut game, mut history) =
        (settled(default_rules("world"), 6, link(150, 0.05).with_jitter(ms(20))), VecDeque::new());
    for _ in 0..6 {
        (0..6).for_each(|client| game.set_bot(client, Some(6)));
        run(&mut game, ms(10_000), &mut history);
        (0..6).for_each(|client| game.set_conditions(client, link(150, 0.0)));
        run(&mut game, ms(1000), &mut history);
        for client in 0..6 {
            assert!(assert_sees_the_truth(&mut game, client, &history) > 1);
            game.set_conditions(client, link(150, 0.05).with_jitter(ms(20)));
        }
    }
}

#[test]
fn after_crossing_the_edge_many_times_under_loss_a_client_sees_what_a_new_joiner_sees() {
    let monsters =
        "monsters = { character = 'crawler', at = [40, 0, 0], count = 150, spread = [40, 40], patrol = [[3, 0, 1]] }";
    let mut game = settled(rules_in("world", "pushing = false", &format!("{OPEN}{monsters}")), 1, link(150, 0.2));
    for lap in 0..41 {
        game.client_mut(0).set_input(heading(if lap % 2 == 0 { 1.0 } else { -1.0 }, 0.0));
        game.advance(ms(2000), |_| {});
    }
    game.client_mut(0).set_input(Input::default());
    game.set_conditions(0, link(150, 0.0));
    let joiner = game.connect(None, link(150, 0.0)).unwrap();
    let mut history = VecDeque::new();
    run(&mut game, ms(3000), &mut history);
    let count = assert_sees_the_truth(&mut game, 0, &history);
    let [old, new] = [0, joiner]
        .map(|client| game.client_mut(client).exact_view().characters.iter().map(|it| it.id).collect::<Vec<_>>());
    // Their refreshes are on different ticks, so one on the very edge can differ.
    let differing =
        old.iter().filter(|id| !new.contains(id)).count() + new.iter().filter(|id| !old.contains(id)).count();
    assert!(count > 60 && differing <= 2, "{count} in view, {differing} differ");
    assert_eq!(game.client(0).stats().states_received, 1);
}

#[test]
fn idle_gone_and_dead_can_be_told_apart() {
    let mut game = settled(rules_in("world", "pushing = false", OPEN), 5, link(100, 0.05));
    let [_, idle, far, dead, left] = [0, 1, 2, 3, 4].map(|client| game.character(client).unwrap());
    place(&mut game, far, [31.0, 0.0, 0.0]);
    game.host_mut().command(Command::SetDamage(dead, Points::new(100.0))).unwrap();
    game.host_mut().remove_player(left);
    game.advance(ms(1000), |_| {});
    let view = game.client_mut(0).view();
    assert_eq!(
        [idle, far, dead, left].map(|id| view.character(id).map(|it| it.state)),
        [Some(State::Idle), None, Some(State::Dead), None]
    );
}

/// All the bytes that a client at the origin is sent, while one out of its view is played by `script`.
fn bytes_seen(mut script: impl FnMut(&mut Host, CharacterId, u32)) -> Vec<Vec<u8>> {
    let arena = "floor = true\nspawns = [[0, 0, 0], [60, 0, 0]]\npickups.kit = { at = [60, 1, 3], heal = 1, respawn = 30 }
        monsters = [{ character = 'golem', at = [66, 0, 0] }, { character = 'crawler', at = [9, 0, 0], patrol = [[2, 0, 0]] }]";
    let rules = rules_in("world", "health = 9000", arena);
    let (mut host, mut client, mut sent) = (Host::new(rules.clone(), 1), Client::new(rules), Vec::new());
    let [me, other] = [0, 1].map(|kind| host.add_player(KindId(kind), None).unwrap());
    let peer = host.connect(Some(me)).unwrap();
    for tick in 0..120 {
        let now = host.next_tick_at();
        script(&mut host, other, tick);
        client.update(now);
        client.poll_packet().into_iter().for_each(|packet| host.handle_packet(now, peer, packet));
        host.poll_tick(now);
        while let Some((_, packet)) = host.poll_packet() {
            client.handle_packet(now, packet);
            sent.push(packet.to_vec());
        }
    }
    assert!(client.exact_view().characters.len() >= 2);
    sent
}

#[test]
fn the_bytes_that_a_client_gets_do_not_depend_on_one_who_is_out_of_view() {
    let busy = |toward: f32| {
        bytes_seen(move |host, id, tick| {
            let pressed = Buttons::slot((tick / 20 % 6) as u8) | Buttons::JUMP;
            host.set_input(
                id,
                if toward < 0.0 {
                    heading(toward, 0.0)
                } else {
                    Input { stick: heading(toward, 0.3).stick, ..tap(pressed) }
                },
            );
        })
    };
    let still = bytes_seen(|_, _, _| {});
    assert!(still == busy(0.2));
    assert!(still != busy(-1.0), "one who comes into view does change them");
}

#[test]
fn a_victim_learns_only_the_id_of_an_attacker_who_is_out_of_view() {
    let mut game = settled(rules_in("shootout", "area.view_distance = 20", OPEN), 1, link(60, 0.0));
    let sniper = game.host_mut().add_player(KindId(0), None).unwrap();
    place(&mut game, sniper, [-50.0, 0.0, 0.0]);
    game.advance(ms(1500), |_| {});
    game.host_mut().set_input(sniper, tap(Buttons::SLOT_1));
    game.advance(ms(500), |_| {});
    let [notice] = notices(&mut game, 0)[..] else { panic!() };
    assert!(matches!(notice.event.kind, EventKind::Hit { .. }) && notice.event.source.owner == Some(sniper));
    assert!(notice.event.position.length() < 2.0 && game.client_mut(0).view().character(sniper).is_none());
}

#[test]
fn a_clients_own_hit_on_a_moving_monster_is_predicted_and_then_confirmed() {
    let monster = "monsters = { character = 'crawler', at = [1.5, 0, -2], patrol = [[0, 0, 40]] }";
    let mut game = settled(rules_in("world", "", &format!("{OPEN}{monster}")), 1, link(250, 0.0));
    let me = game.character(0).unwrap();
    place(&mut game, me, [0.0, 0.0, 10.0]);
    while game.client_mut(0).view().character(first()).unwrap().position.z < 10.0 {
        game.advance(TICK, |_| {});
    }
    game.client_mut(0).set_input(tap(Buttons::SLOT_1));
    game.advance(ms(1000), |_| {});
    let hits = notices(&mut game, 0).into_iter().filter(|notice| matches!(notice.event.kind, EventKind::Hit { .. }));
    assert_eq!(
        hits.map(|it| (it.status, it.first)).collect::<Vec<_>>(),
        [(Certainty::Predicted, true), (Certainty::Confirmed, false)]
    );
}

#[test]
fn anothers_projectile_is_shown_on_its_path_and_ends() {
    let mut game = settled(rules_in("world", "pushing = false", OPEN), 1, link(100, 0.05));
    let pyro = game.host_mut().add_player(KindId(1), None).unwrap();
    game.advance(ms(500), |_| {});
    game.host_mut().set_input(pyro, tap(Buttons::SLOT_5));
    let (mut history, mut shown) = (VecDeque::new(), 0);
    run(&mut game, ms(300), &mut history);
    for _ in 0..200 {
        run(&mut game, TICK, &mut history);
        let moment = game.client(0).moment().unwrap();
        let truth = history.iter().find(|view| view.tick == moment.tick).and_then(|view| view.projectiles.first());
        if let (Some(seen), Some(truth)) = (game.client_mut(0).view().projectiles.first(), truth) {
            assert!(seen.position.distance(truth.position) <= truth.velocity.length() / 30.0 + 0.05);
            shown += 1;
        }
    }
    assert!(shown > 25 && game.client_mut(0).view().projectiles.is_empty(), "{shown}");
}

#[test]
fn in_a_crush_a_client_stays_within_its_budget_gets_the_nearest_first_and_everybody_in_the_end() {
    let monsters =
        "monsters = { character = 'crawler', at = [0, 0, 0], count = 600, spread = [40, 40], patrol = [[0.5, 0, 0]] }";
    let rules = rules_in("world", "area.budget = 6000\npushing = false", &format!("{OPEN}{monsters}"));
    let mut game = LocalMatch::new(Host::new(rules, 1), 1);
    game.join(KindId(0), None, link(50, 0.0)).unwrap();
    game.advance(ms(600), |_| {});
    let furthest_m = game.client_mut(0).view().characters.iter().map(|it| it.position.length()).fold(0.0, f32::max);
    assert!((1.0..12.0).contains(&furthest_m), "{furthest_m}");
    game.advance(ms(29_400), |_| {});
    assert_eq!(game.client_mut(0).view().characters.len(), 601);
    assert!(game.host().stats().down_bytes / 30 <= 6300, "{} B/s", game.host().stats().down_bytes / 30);
}

#[test]
fn one_whose_keys_do_not_fit_is_held_still_and_not_carried_through_the_floor() {
    let arena = format!("{OPEN}bounds = {{ min = [-9, -1, -9], max = [9, 9, 9] }}");
    let mut game = settled(rules_in("world", "area.budget = 4000\npushing = false", &arena), 1, link(50, 0.0));
    let others: Vec<_> = (0..120).map(|_| game.host_mut().add_player(KindId(0), None).unwrap()).collect();
    let (mut random, mut history, mut lowest_m) = (Random::new(1), VecDeque::new(), 0.0_f32);
    for _ in 0..200 {
        for &id in &others {
            let pressed = if random.below(8) == 0 { Buttons::JUMP } else { Buttons::empty() };
            let input = Input { pressed, held: Buttons::JUMP, ..heading(random.unit() - 0.5, random.unit() - 0.5) };
            game.host_mut().set_input(id, input);
        }
        game.advance(ms(100), |_| {});
        lowest_m = game.client_mut(0).exact_view().characters.iter().map(|it| it.position.y).fold(lowest_m, f32::min);
    }
    // A fifth of a second of falling.
    assert!(lowest_m > -5.0, "{lowest_m}");
    others.iter().for_each(|&id| game.host_mut().set_input(id, Input::default()));
    run(&mut game, ms(8000), &mut history);
    assert_eq!(assert_sees_the_truth(&mut game, 0, &history), 121);
    assert_eq!(game.client(0).stats().states_received, 1);
}

#[test]
fn players_come_and_go_at_any_time_and_a_client_that_was_cut_off_starts_afresh() {
    let (mut game, mut random) = (settled(default_rules("world"), 2, link(80, 0.05)), Random::new(2));
    let (mut bots, mut history) = (Vec::new(), VecDeque::new());
    for step in 0..600 {
        if bots.len() < 12 && random.below(2) == 0 {
            bots.push(game.host_mut().add_bot(KindId(1), None, 5).unwrap());
        } else if !bots.is_empty() {
            let id = bots.remove(random.below(bots.len() as u32) as usize);
            game.host_mut().remove_player(id);
        }
        game.set_conditions(1, link(80, if (200..300).contains(&step) { 1.0 } else { 0.05 }));
        game.advance(ms(random.below(100).into()), |_| {});
    }
    (0..2).for_each(|client| game.set_conditions(client, link(80, 0.0)));
    run(&mut game, ms(1500), &mut history);
    (0..2).for_each(|client| _ = assert_sees_the_truth(&mut game, client, &history));
    assert_eq!([0, 1].map(|client| game.client(client).stats().states_received), [1, 2]);
}

#[test]
fn every_press_is_played_once_on_a_bad_link_in_each_mode() {
    for rules in ["world", "sidescroll", "shootout"].map(default_rules) {
        let conditions =
            Conditions { burst: 3.0, duplication: 0.02, reordering: 0.02, ..link(200, 0.2).with_jitter(ms(20)) };
        let trial = Trial { players: 4, conditions, ticks: 3600, ..Trial::new(&rules) };
        let report = trial.run(rules, |_| {}).unwrap();
        assert!(
            report.hits > 10 && report.presses_played + report.presses_expired == report.presses_sent,
            "{report:?}"
        );
        assert!(report.presses_expired <= 1 && report.disconnects == 0, "{report:?}");
    }
}

#[test]
fn a_lock_on_one_who_is_out_of_view_does_not_turn_a_character() {
    let mut game = settled(rules_in("world", "area.view_distance = 10", OPEN), 2, link(50, 0.0));
    let [me, hidden] = [0, 1].map(|client| game.character(client).unwrap());
    place(&mut game, me, [0.0; 3]);
    place(&mut game, hidden, [0.0, 0.0, 15.0]);
    game.advance(ms(500), |_| {});
    game.client_mut(0).set_input(Input { target: Some(hidden), ..Input::default() });
    game.advance(ms(1000), |_| {});
    assert_eq!(game.client_mut(0).view().character(me).unwrap().facing, Vec2::X);
}
