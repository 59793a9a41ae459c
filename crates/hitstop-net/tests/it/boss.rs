//! `examples/boss`, over a bad link.

use crate::support::*;
use hitstop_net::Trial;
use hitstop_pack::Pack;
use hitstop_sim::rules::MONSTER_TEAM;
use hitstop_sim::{CharacterId, EventKind, Side};
use std::collections::BTreeSet;
use std::sync::Arc;

#[test]
fn bots_beat_the_boss_at_150_ms_and_5_percent_loss_and_cannot_keep_it_stunned() {
    let pack = Pack::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/boss")).unwrap();
    pack.check().unwrap();
    let (rules, boss) = (Arc::new(pack.compile("boss", None).unwrap()), CharacterId::new(1));
    for level in [5, 9] {
        let (mut winners, mut moves, mut stuns, mut has_attacked) = (Vec::new(), BTreeSet::new(), 0, true);
        let trial = Trial { players: 4, level, conditions: link(150, 0.05), ticks: 60 * 150, ..Trial::new(&rules) };
        let report = trial.run(rules.clone(), |played| {
            let mut stunned = false;
            for event in played.events {
                match event.kind {
                    EventKind::StageStarted { of, .. } if event.source.owner == boss => {
                        moves.insert(rules[of].name.as_str());
                        has_attacked = true;
                    }
                    EventKind::Hit { stun_ticks: 1.., .. } => stunned |= event.victim == boss,
                    EventKind::MatchEnded(winner) => (winners.push(winner), has_attacked = true).0,
                    _ => {}
                }
            }
            assert!(!stunned || std::mem::take(&mut has_attacked), "it was stunned twice with no attack between");
            stuns += u32::from(stunned);
        });
        let report = report.unwrap();
        println!("level {level}: {winners:?}, {stuns} stuns, {} hits, {} KOs", report.hits, report.kos);
        assert!(report.desyncs.is_empty() && report.disconnects == 0 && stuns > 3);
        assert!(winners.contains(&Some(Side::Team(1))) && !winners.contains(&Some(Side::Team(MONSTER_TEAM))));
        assert_eq!(Vec::from_iter(moves), ["hurl", "quake", "smash", "stamp"]);
    }
}
