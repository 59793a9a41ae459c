//! What must hold for any input, tried with the default pack and seeded noise.

use crate::fight::*;
use hitstop_pack::Pack;
use hitstop_sim::rules::{KindId, PhaseId, Stances};
use hitstop_sim::*;
use std::sync::Arc;

/// The default pack's mode, cut down to a fight that never ends.
fn endless(mode: &str, arena: Option<&str>) -> Arc<Rules> {
    let mut rules = Pack::embedded().compile(mode, arena).unwrap();
    let flow = &mut rules.mode.flow;
    flow.phases.retain(|phase| !phase.harmless);
    (flow.phases[0].exits, flow.phases[0].timer, flow.phases[0].joiners_wait) = (Vec::new(), None, false);
    (rules.mode.lives.stocks, rules.mode.lives.respawn_ticks) = (None, Some(30));
    assert!(PhaseId(0).is_in(&rules));
    Arc::new(rules)
}

fn games() -> [(Arc<Rules>, usize); 5] {
    let games = [
        ("arena", "foundry", 8),
        ("arena", "islands", 3),
        ("duel", "dojo", 2),
        ("world", "wilds", 3),
        ("shootout", "depot", 4),
    ];
    games.map(|(mode, arena, players)| (endless(mode, Some(arena)), players))
}

/// Each tick's inputs from players who are half bot, so that they meet, and half noise.
fn noise(rules: &Arc<Rules>, players: usize, seed: u64, ticks: usize) -> (World, Vec<Inputs>) {
    let kinds: Vec<_> = (0..players).map(|player| KindId((player as u16 + seed as u16) % 2)).collect();
    let (mut fight, mut random) = (Fight::between(rules.clone(), &kinds), Random::new(seed));
    let mut bots: Vec<_> = (0..players).map(|_| Bot::new(rules, 7, random.next_u64())).collect();
    let (start, mut all) = (fight.world.clone(), Vec::new());
    for tick in 0..ticks {
        let input = |(player, bot): (usize, &mut Bot)| {
            let me = fight.players[player].id;
            let sane = bot.input(&fight.view, rules, me);
            (me, if (tick / 40 + player).is_multiple_of(2) { sane } else { wild(&mut random) })
        };
        let players: Vec<_> = bots.iter_mut().enumerate().map(input).collect();
        all.push(Inputs { players: players.clone(), commands: Vec::new() });
        fight.step(players);
    }
    (start, all)
}

fn wild(random: &mut Random) -> Input {
    let mut buttons =
        |rarity| Buttons::from_bits_truncate((0..rarity).fold(!0, |bits, _| bits & random.next_u32() as u16));
    let (held, pressed) = (buttons(2), buttons(4));
    let [x, z, yaw, pitch] = [(); 4].map(|()| random.next_u32());
    let (stick, aim) = (Stick { x: x as i8, z: z as i8 }, Aim { yaw: yaw as u16, pitch: pitch as i16 });
    Input {
        stick,
        aim,
        target: CharacterId::new(random.below(12)),
        held,
        pressed,
        seen: Some(Seen(random.next_u32() as u16)),
    }
}

struct Runner(Arc<Rules>, Scratch, Events);

impl Runner {
    fn new(rules: &Arc<Rules>) -> Self {
        Self(rules.clone(), Scratch::new(rules), Events::with_capacity(256))
    }

    fn play(&mut self, world: &mut World, inputs: &Inputs) -> u64 {
        self.2.clear();
        tick(world, &self.0, inputs, &mut self.1, &mut self.2);
        world.hash()
    }
}

#[test]
fn restoring_and_replaying_at_every_tick_gives_the_same_hashes_and_events() {
    for (rules, players) in games() {
        let ((mut world, inputs), mut runner) = (noise(&rules, players, 1, 2000), Runner::new(&rules));
        let (mut saved, mut ahead) = (world.clone(), world.clone());
        let truth: Vec<_> = inputs.iter().map(|inputs| (runner.play(&mut world, inputs), runner.2.clone())).collect();
        for (first, window) in inputs.windows(8).enumerate() {
            ahead.clone_from(&saved);
            for (inputs, truth) in window.iter().zip(&truth[first..]) {
                assert_eq!((runner.play(&mut ahead, inputs), &runner.2), (truth.0, &truth.1), "from tick {first}");
            }
            runner.play(&mut saved, &window[0]);
            saved = World::decode(&saved.encode(), &rules).unwrap();
        }
    }
}

#[test]
fn two_rooms_run_together_hash_as_they_do_alone() {
    let rules = endless("arena", None);
    let (mut rooms, mut runner) = ([1, 2].map(|seed| noise(&rules, 4, seed, 1000)), Runner::new(&rules));
    let alone = rooms.clone().map(|(mut world, inputs)| {
        let mut runner = Runner::new(&rules);
        inputs.iter().map(|inputs| runner.play(&mut world, inputs)).collect::<Vec<_>>()
    });
    for tick in 0..1000 {
        for ((world, inputs), alone) in rooms.iter_mut().zip(&alone) {
            assert_eq!(runner.play(world, &inputs[tick]), alone[tick]);
        }
    }
}

#[test]
fn from_any_state_neutral_input_leads_back_to_idle() {
    for (rules, players) in games() {
        let ((mut world, inputs), mut runner) = (noise(&rules, players, 2, 3000), Runner::new(&rules));
        let lengths = rules.moves.iter().map(|it| it.stages.iter().map(|stage| stage.ticks).sum::<u16>());
        // A remembered press can start one more move, and a launch can take a while to land.
        let (patience, mut view) = (2 * lengths.max().unwrap() + 120, View::default());
        for inputs in inputs.chunks(if rules.arena.monsters.is_empty() { 7 } else { 70 }) {
            inputs.iter().for_each(|inputs| _ = runner.play(&mut world, inputs));
            let (mut idle, mut rested) = (world.clone(), vec![false; players]);
            for _ in 0..patience {
                runner.play(&mut idle, &Inputs::default());
                view.capture(&idle, &rules);
                let players = view.characters.iter().filter(|it| it.monster.is_none());
                rested.iter_mut().zip(players).for_each(|(rested, it)| *rested |= it.state == State::Idle);
            }
            assert!(rested.iter().all(|&rested| rested), "stuck after tick {}: {:#?}", world.tick, view.characters);
        }
    }
}

#[test]
fn nobody_hits_itself_before_or_after_a_respawn_and_no_event_key_repeats() {
    for (rules, players) in games() {
        let ((mut world, inputs), mut runner) = (noise(&rules, players, 3, 10_000), Runner::new(&rules));
        let (mut keys, mut hits, mut respawns) = (Vec::new(), 0, 0);
        for inputs in &inputs {
            runner.play(&mut world, inputs);
            for event in &runner.2 {
                assert!(!is_hit(event) || event.source.owner != event.victim, "{event:?}");
                assert!(!keys.contains(&event.key()), "{event:?}");
                keys.push(event.key());
                hits += u32::from(is_hit(event));
                respawns += u32::from(event.kind == EventKind::Respawned);
            }
        }
        assert!(hits > 20 && respawns > 0, "{hits} hits, {respawns} respawns");
    }
}

#[test]
fn a_steady_tick_and_a_restore_allocate_nothing() {
    for (rules, players) in games() {
        let ((mut world, inputs), mut runner) = (noise(&rules, players, 4, 3000), Runner::new(&rules));
        let (mut saved, start) = (world.clone(), world.clone());
        // The past of tracks takes as much room as the busiest half second needs.
        for inputs in inputs.iter().filter(|_| rules.mode.area().is_some()) {
            runner.play(&mut world, inputs);
            saved.clone_from(&world);
        }
        world.clone_from(&start);
        let counted = allocation_counter::measure(|| {
            for inputs in &inputs {
                saved.clone_from(&world);
                runner.play(&mut world, inputs);
            }
        });
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn a_damaged_world_is_refused_or_can_be_played() {
    [endless("arena", Some("foundry")), endless("shootout", None), endless("world", None)].into_iter().for_each(damage);
}

fn damage(rules: Arc<Rules>) {
    let ((mut world, inputs), mut runner, mut random) =
        (noise(&rules, 4, 5, 3000), Runner::new(&rules), Random::new(1));
    let (mut refused, mut view) = (0, View::default());
    for window in inputs.windows(5) {
        runner.play(&mut world, &window[0]);
        let mut bytes = world.encode();
        let at = random.below(bytes.len() as u32) as usize;
        bytes[at] = random.next_u32() as u8;
        let Ok(mut damaged) = World::decode(&bytes, &rules).inspect_err(|_| refused += 1) else { continue };
        window.iter().for_each(|inputs| _ = runner.play(&mut damaged, inputs));
        view.capture(&damaged, &rules);
    }
    assert!((300..2700).contains(&refused), "{refused}");
}

/// A script for each move that a kind has.
fn every_move(rules: &Rules, kind: KindId) -> Vec<String> {
    let mut scripts = Vec::new();
    for (index, binding) in rules[kind].bindings.iter().enumerate() {
        let (Some(slot), true) =
            (binding.slot, rules[kind].bindings[..index].iter().all(|it| it.starts != binding.starts))
        else {
            continue;
        };
        let steps = binding.motion.iter().flat_map(|&motion| &rules[motion].steps);
        let motion: String = steps.map(|step| format!(" {}", step.directions.trailing_zeros())).collect();
        let stance = [(Stances::STANDING, " ."), (Stances::CROUCHING, " 2"), (Stances::AIRBORNE, " 8*5")];
        let stance = stance.iter().find(|(stance, _)| binding.stances.contains(*stance)).unwrap().1;
        let lead = if motion.is_empty() { stance.replace("8*5", "8*5 .") } else { motion };
        scripts.push(format!("{}{lead}{}", if lead.contains('8') { "" } else { ".*5" }, char::from(b'a' + slot)));
    }
    scripts
}

#[test]
fn for_every_pair_of_default_moves_swapping_the_players_mirrors_the_result() {
    for mode in ["duel", "arena"] {
        let mut rules = endless(mode, None);
        let flat = rules_of(mode, "", &[("characters/a.toml", "")]).arena;
        let own = Arc::get_mut(&mut rules).unwrap();
        own.arena = flat;
        own.counters.iter_mut().for_each(|counter| counter.start = counter.max);
        let moves: Vec<_> = [KindId(0), KindId(1)]
            .into_iter()
            .flat_map(|kind| every_move(&rules, kind).into_iter().map(move |script| (kind, script)))
            .collect();
        let (mut started, mut with_hits) = (Vec::new(), 0);
        for (a, b) in moves.iter().flat_map(|a| moves.iter().map(move |b| (a, b))) {
            for (apart_m, delay) in [(0.9, 0), (1.5, 0), (1.5, 3), (2.2, 1), (4.0, 0)] {
                let late = format!(".*{delay} {}", b.1);
                let mut one = Fight::between(rules.clone(), &[a.0, b.0]).apart(apart_m);
                let mut other = Fight::between(rules.clone(), &[b.0, a.0]).apart(apart_m);
                one.play(&[&a.1, &late], 70);
                other.play(&[&late, &a.1], 70);
                for player in 0..2 {
                    let outcome = |fight: &Fight, player: usize| {
                        let (it, forward) = (fight[player], fight.players[player].forward);
                        let turned = [it.position, it.velocity].map(|v| v * Vec3::new(forward, 1.0, forward));
                        (fight.players[player].timeline.clone(), turned, it.damage, it.counters)
                    };
                    assert_eq!(
                        outcome(&one, player),
                        outcome(&other, 1 - player),
                        "{mode} {a:?} {b:?} {apart_m} {delay}"
                    );
                }
                with_hits += usize::from(one.events.iter().any(is_hit));
                started.extend(one.events.iter().filter_map(|event| match event.kind {
                    EventKind::StageStarted { of, .. } => Some(of),
                    _ => None,
                }));
            }
        }
        let bound = rules.kinds[..2].iter().flat_map(|kind| &kind.bindings);
        let untried: Vec<_> =
            bound.filter(|it| !started.contains(&it.starts)).map(|it| &rules[it.starts].name).collect();
        assert!(untried.is_empty() && with_hits > moves.len() * moves.len(), "{untried:?}, {with_hits} with hits");
    }
}
