//! The monster's brain, with the default pack's golem and spitter, at 30 ticks a second.

use crate::fight::*;
use hitstop_pack::Pack;
use hitstop_sim::{Command, EventKind, Impact, Input, Mood, Outcome, Side, State, Stick, Vec2, Vec3};

const FAR: [f32; 3] = [-25.0, 0.0, 0.0];

/// One player far from one monster at the origin. `files` are laid over the default pack's.
fn zone_with(monster: &str, mode: &str, files: &[(&str, &str)]) -> Fight {
    let arena = format!("floor = true\nspawns = [{FAR:?}]\n{monster}");
    let player = format!(
        "order = -1\nhealth = 1000\n{}",
        jabber("damage = 10").replace("[0, 1.1, 0.8]", "[0, 1, 0], reach = 9")
    );
    let default = Pack::embedded();
    let kept = default.files().filter(|(path, _)| ["golem", "spitter"].iter().any(|name| path.contains(name)));
    let mode = format!("extends = 'still'\n{mode}");
    let own = [
        ("pack.toml", "format = 1"),
        ("arenas/test.toml", &arena),
        ("characters/a.toml", &player),
        ("modes/still.toml", "extends = 'world'\npushing = false"),
        ("modes/test.toml", &mode),
    ];
    let mut all: Vec<_> = kept.collect();
    all.extend(own.iter().chain(files).map(|(path, text)| (*path, text.as_bytes())));
    let rules = Pack::from_files(all).and_then(|pack| pack.compile("test", None));
    Fight::new(rules.unwrap_or_else(|errors| panic!("{errors}")), 1)
}

fn zone(character: &str) -> Fight {
    zone_with(&format!("monsters = {{ character = '{character}', at = [0, 0, 0] }}"), "", &[])
}

/// A monster whose file is `text` laid over the golem's.
fn custom(text: &str, arena: &str, mode: &str) -> Fight {
    let monsters = format!("monsters = {{ character = 'm', at = [0, 0, 0] }}\n{arena}");
    zone_with(&monsters, mode, &[("characters/m.toml", &format!("extends = 'golem'\n{text}"))])
}

impl Fight {
    /// Puts the player this far from the origin, facing it.
    fn stand(&mut self, distance_m: f32) -> &mut Self {
        self.place(0, [-distance_m, 0.0, 0.0]);
        self
    }

    /// The first monster's mood after each of these ticks, as its number.
    fn moods(&mut self, ticks: usize) -> String {
        (0..ticks).map(|_| char::from(b'0' + self.play(&[], 1).mood() as u8)).collect()
    }

    fn mood(&self) -> Mood {
        self.monster(0).monster.unwrap().mood
    }

    /// How many ticks pass until the first monster is in this mood.
    fn until_mood(&mut self, mood: Mood) -> usize {
        (1..2000).find(|_| self.play(&[], 1).mood() == mood).unwrap()
    }
}

#[test]
fn it_notices_a_player_within_6_m_and_chases_at_2_5() {
    let mut fight = zone("golem");
    assert_eq!(fight.stand(6.01).moods(3), "000");
    assert_eq!(fight.stand(6.0).moods(3), "111");
    assert_near(fight.monster(0).position.x, -3.0 * 2.5 / 30.0);
    assert_eq!(fight.monster(0).health(&fight.rules).unwrap().0.get(), 100.0);
}

#[test]
fn a_melee_attack_starts_within_1_4_m_lasts_38_ticks_and_lands_13_ticks_in() {
    assert_eq!(zone("golem").stand(1.5).moods(3), "114");
    let mut fight = zone("golem");
    assert_eq!(fight.stand(1.4).moods(40), format!("1{}1", "4".repeat(38)));
    assert_eq!((fight.hits_on(0), fight.damage(0)), (vec![2 + 13], 10.0));
}

#[test]
fn a_ranged_attack_starts_within_4_m_lasts_40_ticks_fires_17_ticks_in_and_cools_down_in_45() {
    let mut fight = zone("spitter");
    assert_eq!(fight.stand(3.0).moods(47), format!("1{}111112", "2".repeat(40)));
    assert_eq!(fight.frames(|event| matches!(event.kind, EventKind::Launched(_))), [2 + 17]);
    assert_eq!(fight.damage(0), 10.0);
    assert_eq!(zone("spitter").stand(4.1).moods(3), "112");
}

#[test]
fn with_both_attacks_it_prefers_melee_and_each_waits_for_its_own_cooldown() {
    let both = "monster.attacks = ['smash', { move = 'zap', ranged = true }]
        moves.smash.cooldown = '3s'\nmoves.zap = { length = 20, cooldown = '1.5s' }";
    assert_eq!(custom(both, "", "").stand(1.0).moods(52), format!("1{}1{}11", "4".repeat(38), "2".repeat(10)));
    assert_eq!(custom(both, "", "").stand(3.0).moods(12), format!("1{}1", "2".repeat(10)));
}

#[test]
fn a_hit_wakes_it_pushes_it_0_6_m_in_5_ticks_and_holds_its_attacks_for_a_second() {
    let mut fight = zone("golem");
    fight.stand(8.0).play(&["a"], 3);
    assert_eq!((fight.frames(is_hit), fight.mood()), (vec![3], Mood::Idle));
    assert_eq!(fight.moods(5), "11111");
    assert_near(fight.monster(0).position.x, 0.6);
    assert_eq!(fight.stand(0.0).moods(26), format!("{}4", "1".repeat(25)));
}

#[test]
fn past_its_leash_it_returns_ignoring_players_and_is_idle_again_at_its_spawn() {
    let mut fight = zone("golem");
    fight.stand(5.0).play(&[], 1).stand(40.0);
    // 15 m take 180 ticks, and it turns on the tick after it has passed them.
    assert!((181..=182).contains(&(1 + fight.until_mood(Mood::Return))));
    assert!((180..=183).contains(&fight.stand(7.0).until_mood(Mood::Idle)));
    assert!(fight.monster(0).position.length() <= 0.01 && fight.monster(0).monster.unwrap().target.is_none());
    assert_eq!(fight.damage(0), 0.0);
}

#[test]
fn it_returns_when_its_target_dies_or_leaves() {
    for (dies, moods) in [(true, "13"), (false, "33")] {
        let mut fight = zone("golem");
        fight.stand(5.0).play(&[], 10);
        if dies {
            fight.set_damage(0, 1000.0)
        } else {
            fight.commands.push(Command::Leave(fight.players[0].id))
        }
        assert_eq!(fight.moods(2), moods);
    }
}

#[test]
fn it_slides_along_an_obstacle_and_one_blocked_for_5_s_is_put_home() {
    let mut fight = custom("", "boxes = { min = [-2, 0, -1], max = [-1.5, 3, 1] }", "");
    fight.place(0, [-5.0, 0.0, 2.0]);
    assert!(fight.until_mood(Mood::MeleeAttack) < 150);

    let pen = "boxes = [{ min = [18, 0, -2], max = [18.5, 3, 2] }, { min = [21.5, 0, -2], max = [22, 3, 2] },
        { min = [18, 0, -2], max = [22, 3, -1.5] }, { min = [18, 0, 1.5], max = [22, 3, 2] }]";
    let mut fight = custom("", pen, "");
    fight.stand(5.0).play(&[], 1).stand(25.0);
    let spawn = hitstop_sim::rules::Spawn { position: Vec3::X * 19.0, facing: hitstop_sim::Vec2::X };
    fight.commands.push(Command::Place(id(0), spawn));
    assert_eq!(fight.moods(152), format!("{}0", "3".repeat(151)));
    assert_eq!(fight.monster(0).position, Vec3::ZERO);
}

#[test]
fn a_dead_one_is_removed_and_is_back_after_30_s_whole_and_idle() {
    let mut fight = zone("golem");
    fight
        .stand(5.0)
        .play(&[], 20)
        .stand(25.0)
        .commands
        .push(Command::SetDamage(id(0), hitstop_sim::Points::new(100.0)));
    fight.forget();
    assert_eq!(fight.play(&[], 30).monster(0).state, State::Dead);
    assert_eq!(fight.play(&[], 1).monster(0).state, State::Out);
    assert_eq!(fight.play(&[], 880).frames(|event| event.kind == EventKind::Respawned), [1 + 900]);
    assert_eq!((fight.monster(0).position, fight.monster(0).damage.0, fight.mood()), (Vec3::ZERO, 0, Mood::Idle));
}

#[test]
fn one_that_stands_or_that_nobody_is_near_is_not_played() {
    let patrols = |x: f32| format!("{{ character = 'golem', at = [{x}, 0, 9], patrol = [[0, 0, 4]] }}");
    let monsters =
        format!("monsters = [{}, {}, {{ character = 'golem', at = [0, 0, 0] }}]", patrols(0.0), patrols(200.0));
    let mut fight = zone_with(&monsters, "", &[]);
    assert_eq!(fight.play(&[], 30).scratch.active().collect::<Vec<_>>(), [id(0), id(3)]);
    fight.stand(-180.0).play(&[], 30);
    assert_eq!(fight.scratch.active().collect::<Vec<_>>(), [id(1), id(3)]);
}

#[test]
fn a_row_is_pushed_alike_in_a_small_room_and_among_many_who_rest_or_patrol() {
    let pushed = |others: &str| {
        let row = [0.0, 1.1, 2.2, 3.3].map(|x| format!("{{ character = 'm', at = [{x}, 0, 0] }},")).concat();
        let peaceful = ("characters/m.toml", "extends = 'golem'\nmonster.attacks = []");
        let mut fight = zone_with(&format!("monsters = [{row}{others}]"), "pushing = true", &[peaceful]);
        fight.place(0, [-3.0, 0.0, 0.1]);
        let walk = (fight.players[0].id, Input { stick: Stick::new(Vec2::X * 0.3), ..Input::default() });
        (0..120).for_each(|_| fight.step(vec![walk]));
        [0, 1, 2, 3].map(|number| fight.monster(number).position)
    };
    let (alone, many) = (pushed(""), "character = 'm', at = [0, 0, 18], count = 40, spread = [50, 16]");
    assert!(alone[0].x > 0.1 && alone[1].x > 1.2, "{alone:?}");
    assert_eq!(pushed(&format!("{{ {many} }}")), alone);
    assert_eq!(pushed(&format!("{{ {many}, patrol = [[3, 0, 0]] }}")), alone);
}

#[test]
fn attacks_are_drawn_by_weight_and_change_with_health() {
    let moves = "moves = { a.length = 2, b.length = 2, c.length = 2 }\nmonster.attacks = [
        { move = 'a', weight = 3, health_above = 0.5 }, { move = 'b', weight = 1, health_above = 0.5 }, { move = 'c', health_below = 0.5 }]";
    let mut fight = custom(moves, "", "");
    let counts = |fight: &mut Fight| {
        fight.forget();
        fight.play(&[], 2000);
        ["a", "b", "c"].map(|name| {
            fight
                .frames(|it| matches!(it.kind, EventKind::StageStarted { of, .. } if fight.rules[of].name == name))
                .len()
        })
    };
    let [a, b, c] = counts(fight.stand(1.0));
    assert!((700..800).contains(&a) && a + b == 1000 && c == 0, "{a} {b} {c}");
    fight.commands.push(Command::SetDamage(id(0), hitstop_sim::Points::new(50.0)));
    assert_eq!(counts(&mut fight), [0, 0, 1000]);
}

#[test]
fn with_poise_it_cannot_be_kept_stunned() {
    let mut fight = custom("health = 9000\nmonster = { poise = 25, pushed.distance = 0 }", "", "");
    fight.stand(1.0).play(&["a*900"], 900);
    let impacts =
        fight.events.iter().filter(|event| event.victim == Some(id(0))).filter_map(|event| match event.kind {
            EventKind::Hit { impact, .. } => Some(impact == Impact::Clean),
            _ => None,
        });
    assert_eq!(impacts.take(6).collect::<Vec<_>>(), [false, false, false, true, false, false]);
    assert!(fight.hits_on(0).len() >= 8, "{:?}", fight.hits_on(0));
}

#[test]
fn it_can_turn_to_whoever_hit_it_last() {
    for (rule, player) in [("keep", 0), ("last_attacker", 1)] {
        let mut fight = custom(&format!("monster = {{ retarget = '{rule}', poise = 999 }}"), "", "");
        fight.join(hitstop_sim::rules::KindId(0));
        fight.place(1, [8.0, 0.0, 0.0]);
        fight.stand(1.0).play(&["", ".*9 a"], 41);
        assert_eq!(fight.monster(0).monster.unwrap().target, Some(fight.players[player].id), "{rule}");
    }
}

#[test]
fn a_match_can_end_on_a_monsters_death_or_on_the_players() {
    let mode = "lives = { stocks = 1 }\nphases.over.on_enter = 'end_match_by_survival'
        phases.roam.exits = [{ when = 'defeated', character = 'm', to = 'over' }, { when = 'no_player_left', to = 'over' }]";
    for (victim, winner) in [(0, 1), (1, 255)] {
        let mut fight = custom("", "", mode);
        assert_eq!(fight.play(&[], 9).phase(), "roam");
        fight.commands.push(Command::SetDamage(id(victim), hitstop_sim::Points::new(1000.0)));
        assert_eq!((fight.until("over"), fight.view.match_result), (1, Some(Outcome::Won(Side::Team(winner)))));
    }
}
