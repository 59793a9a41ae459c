//! The side-scroller, with the default pack's characters.

use crate::fight::*;
use hitstop_pack::Pack;
use hitstop_sim::{Command, Points, State, Vec2};

fn level(players: usize) -> Fight {
    let crawler = |x| format!("{{ character = 'crawler', at = [{x}, 0, 0], patrol = [[4, 0, 0]] }}");
    let arena = format!("floor = true\nspawns = [[-20, 0, 0]]\nmonsters = [{}, {}]", crawler(0), crawler(-10));
    let default = Pack::embedded();
    let pack = Pack::from_files(default.files().chain([("arenas/test.toml", arena.as_bytes())])).unwrap();
    Fight::new(pack.compile("sidescroll", Some("test")).unwrap(), players)
}

#[test]
fn players_get_a_random_colour_face_left_or_right_and_walk_run_and_jump() {
    let mut fight = level(6);
    assert!(
        (0..6).any(|player| fight[player].colour > 6) && (1..6).any(|player| fight[player].colour != fight[0].colour)
    );
    let walker = fight.play(&["4z*20"], 20)[0];
    assert_eq!((walker.facing, walker.position.z), (Vec2::NEG_X, 0.0));
    let speed = walker.velocity.x;
    assert!(fight.play(&["4S*20"], 20)[0].velocity.x < speed && speed < 0.0);
    assert_eq!(fight.play(&["J*5"], 5)[0].state, State::Jump);
}

#[test]
fn an_enemy_patrols_right_waits_goes_left_and_waits() {
    let mut fight = level(1);
    let mut legs: Vec<(i32, usize)> = Vec::new();
    for _ in 0..480 {
        let way = (fight.play(&[], 1).monster(0).velocity.x * 1e3).clamp(-1.0, 1.0) as i32;
        match legs.last_mut().filter(|leg| leg.0 == way) {
            Some(leg) => leg.1 += 1,
            None => legs.push((way, 1)),
        }
    }
    // 4 m at 2 m/s, and a second's wait.
    assert_eq!(legs.iter().map(|leg| leg.0).collect::<Vec<_>>(), [1, 0, -1, 0, 1]);
    assert!(legs[2].1.abs_diff(120) <= 2 && legs[1].1.abs_diff(60) <= 1 && legs[3].1 == legs[1].1, "{legs:?}");
}

#[test]
fn the_attack_stays_for_a_second_and_hits_an_enemy_who_walks_into_it_once_for_1() {
    let mut fight = level(1).at(&[[0.5, 0.0, 0.0]]);
    fight.place(0, [1.2, 0.0, 0.0]);
    let mut lives = 0;
    for tick in 0..90 {
        fight.play(&[["a", "", "", "", "", "", "4"][tick.min(6)]], 1);
        lives += fight
            .view
            .hitboxes
            .iter()
            .filter(|hitbox| (hitbox.solid.at.a.x + hitbox.solid.at.b.x - 5.0).abs() < 0.01)
            .count();
    }
    let hits = fight.frames(is_hit);
    assert!(lives == 60 && hits.len() == 1 && hits[0] > 20, "{lives} ticks, {hits:?}");
    assert_eq!(fight.monster(0).health(&fight.rules), Some((Points::new(4.0), Points::new(5.0))));
}

#[test]
fn a_dead_enemy_stops_at_once_and_the_others_go_on() {
    let mut fight = level(1);
    fight.play(&[], 20).commands.push(Command::SetDamage(id(0), Points::new(5.0)));
    let places = |fight: &Fight| [0, 1].map(|number| fight.monster(number).position.x);
    let [dead, alive] = places(fight.play(&[], 1));
    let later = places(fight.play(&[], 20));
    assert!(later[0] == dead && later[1] > alive + 0.5);
}
