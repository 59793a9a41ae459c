//! King of the hill, online and in the lab.

mod online;
mod planted;

use hitstop::Pack;
use hitstop::sim::rules::{KindId, Spawn};
use hitstop::sim::{Command, EventKind, Outcome, Rules, Side, Vec2, Vec3};
use hitstop_net::{Host, LocalMatch};
use king_of_the_hill::{GOAL, KingOfTheHill, pack};
use std::sync::Arc;

fn rules(pack: &Pack) -> Arc<Rules> {
    Arc::new(pack.compile("hill", None).unwrap_or_else(|errors| panic!("{errors}")))
}

/// The game, with these lines at the top of its mode.
fn varied(lines: &str) -> Pack {
    let own = pack();
    let mode = [lines.as_bytes(), b"\n", own.file("modes/hill.toml").unwrap()].concat();
    let files = own.files().map(|(path, bytes)| (path, if path == "modes/hill.toml" { &mode } else { bytes }));
    Pack::from_files(files).unwrap().with_rules_of(&own)
}

/// Two who stand still, of whom the first `followers` are put on the hill for `seconds` of the fight. Gives how long the
/// fight took, and how it ended.
fn stand(followers: usize, seconds: u32) -> (u32, Outcome, Side) {
    let rules = rules(&pack());
    let mut game = LocalMatch::new(Host::new(rules.clone(), 1), 1);
    let ids = [(); 2].map(|()| game.host_mut().add_player(KindId(0), None).unwrap());
    let mut fought_ticks = 0;
    while game.host_mut().view().match_result.is_none() {
        let view = game.host_mut().view();
        let centre = view.state::<KingOfTheHill>(&rules).unwrap().zone().centre;
        fought_ticks += u32::from(rules[view.phase].name == "fight");
        for (index, &id) in ids.iter().enumerate() {
            let is_on = index < followers && fought_ticks <= 60 * seconds;
            let position = if is_on { centre } else { Vec3::X * 11.0 } + Vec3::Z * index as f32;
            game.host_mut().command(Command::Place(id, Spawn { position, facing: Vec2::X })).unwrap();
        }
        game.step(|_| {});
    }
    (fought_ticks / 60, game.host_mut().view().match_result.unwrap(), Side::Solo(ids[0]))
}

#[test]
fn only_one_who_is_alone_on_the_hill_scores_and_the_goal_or_the_clock_ends_the_match() {
    let (seconds, outcome, first) = stand(1, 180);
    assert_eq!((seconds, outcome), (GOAL.into(), Outcome::Won(first)));
    assert_eq!(stand(1, 3), (180, Outcome::Won(first), first));
    assert_eq!(stand(2, 180), (180, Outcome::Draw, first));
}

#[test]
fn bots_contest_the_hill() {
    let rules = rules(&pack());
    let mut game = LocalMatch::new(Host::new(rules.clone(), 1), 1);
    for kind in [0, 1, 0] {
        let id = game.host_mut().add_player(KindId(kind), None).unwrap();
        game.host_mut().set_bot(id, Some(6)).unwrap();
    }
    let (mut ticks, mut manned_ticks, mut hits) = (0, 0, 0);
    while game.host_mut().view().match_result.is_none() {
        game.step(|played| hits += played.events.iter().filter(|it| matches!(it.kind, EventKind::Hit { .. })).count());
        let view = game.host_mut().view();
        let hill = view.board(&rules).zones()[0];
        ticks += 1;
        manned_ticks += u32::from(view.characters.iter().any(|it| hill.contains(it.position)));
    }
    let points: Vec<_> = game.host_mut().view().board(&rules).scores().map(|score| score.points).collect();
    println!("{ticks} ticks, {manned_ticks} with somebody on the hill, {hits} hits, points {points:?}");
    assert!(2 * manned_ticks > ticks && hits > 20);
    assert!(points[0] == i32::from(GOAL) && points[2] > 0);
}

#[test]
fn the_code_in_the_manual_is_the_examples() {
    let manual = include_str!("../../../../docs/rules.md");
    let sources = [include_str!("../../src/lib.rs"), include_str!("../../examples/hill.rs"), include_str!("online.rs")];
    let blocks: Vec<_> = manual.split("```rust").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.len() >= 3);
    for line in blocks.iter().flat_map(|block| block.lines()).map(str::trim).filter(|line| !line.is_empty()) {
        assert!(sources.iter().flat_map(|source| source.lines()).any(|own| own.trim() == line), "{line}");
    }
}
