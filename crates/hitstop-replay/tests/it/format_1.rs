//! The files in `tests/format-1` stay as they are for good. If a test here fails, change the code.

use crate::support::{read_through, record, trial};
use hitstop_pack::Pack;
use hitstop_replay::Replay;
use hitstop_sim::Points;
use std::sync::Arc;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");

#[test]
fn a_replay_of_format_1_still_plays_and_explains() {
    let mut replay = Replay::open(format!("{FOLDER}/skirmish.replay")).unwrap();
    assert_eq!((replay.format(), replay.ticks(), replay.is_closed()), (1, 165, true));
    let mut lines = read_through(&mut replay).unwrap();
    for tick in [164, 100, 20] {
        let moment = replay.seek(tick).unwrap();
        for it in moment.characters() {
            let (line, radius_m) = it.hurtboxes().last().unwrap();
            let (who, doing) = (moment.label(it.id), it.attack.unwrap_or(it.state));
            lines.push(format!("tick {tick}: {who}, {doing}, {} damage, {radius_m} m at {:.2}", it.damage, line.b));
        }
        lines.extend(
            moment.inputs().map(|it| format!("tick {tick}: input {:?}", (it.id, it.stick, it.aim, it.held, it.seen))),
        );
        lines.extend(moment.events().iter().map(|it| format!("tick {tick}: {} {:?}", it.kind, (it.owner, &it.name))));
        lines.extend(moment.hitboxes().map(|it| format!("tick {tick}: {} at {:.2}", it.name, it.solid.at.b)));
    }
    assert_eq!(lines, std::fs::read_to_string(format!("{FOLDER}/skirmish.txt")).unwrap().lines().collect::<Vec<_>>());
}

#[test]
fn a_pack_of_format_1_still_compiles_and_plays() {
    let pack = Pack::open(format!("{FOLDER}/pack")).unwrap();
    pack.check().unwrap();
    let rules = Arc::new(pack.compile("skirmish", Some("cellar")).unwrap());
    let jab = rules.moves.iter().find(|it| it.name == "jab").unwrap();
    let hitbox = rules.hitboxes.iter().find(|it| it.name == "jab").unwrap();
    assert_eq!((rules.mode.tick_hz, rules.arena.monsters.len(), jab.stages[0].ticks), (30, 1, 9));
    assert_eq!(hitbox.hit.as_ref().unwrap().damage, Points::new(4.0));
    assert!(record(trial(&rules, 600), &rules, |_| ()).1.hits > 0);
}
