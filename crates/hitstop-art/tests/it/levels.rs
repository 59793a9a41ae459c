//! Levels from glTF: what `check` says of them, and how monsters and bots get about in them.

use crate::room::*;
use hitstop_art::build_level;
use hitstop_pack::scaffold::{RigSource, Scaffold};
use hitstop_pack::{Errors, Pack};
use hitstop_sim::{Behaviour, Mood, Rules, Vec2, Vec3};

const GROUND: &str = "ground.parts = [{ min = [-30, -1, -30], max = [30, 0, 30] }]\n";
const SPAWN: &str = "spawn.at = [0, 0, 0]\n";

fn glb(nodes: &str) -> Vec<u8> {
    build_level(&format!("[nodes]\n{nodes}")).unwrap()
}

fn pack(nodes: &str, arena: &str) -> Result<Pack, Errors> {
    let (level, arena) = (glb(nodes), format!("level = 'l.glb'\n{arena}"));
    let files = [
        ("pack.toml", "format = 1\ndefault_characters = true".as_bytes()),
        ("arenas/test.toml", arena.as_bytes()),
        ("characters/hound.toml", b"extends = 'golem'\nmonster = { notice = 60, leash = false }"),
        ("characters/giant.toml", b"extends = 'hound'\nscale = 2"),
        ("l.glb", &level),
    ];
    Pack::from_files(files).and_then(|pack| pack.check().map(|()| pack))
}

fn compile(nodes: &str, arena: &str) -> Rules {
    pack(nodes, arena).and_then(|pack| pack.compile("training", None)).unwrap_or_else(|errors| panic!("{errors}"))
}

#[test]
fn named_nodes_give_spawns_platforms_regions_decor_and_colliders() {
    let slab = |name: &str, x: i32| {
        format!("'{name}' = {{ at = [{x}, 2, 0], parts = [{{ min = [-1, 0, -1], max = [1, 1, 1] }}] }}\n")
    };
    let markers = "'Spawn.002' = { at = [1, -0.1, 2], turn = 90 }\n'Spawn.001'.at = [1, 0.1, -2]\n\
        Bounds = { at = [0, 4, 0], scale = [20, 5, 25] }\nBlastZone.parts = [{ min = [-40, -9, -41], max = [40, 30, 41] }]\n";
    let slabs = [slab("Platform.001", 5), slab("decor_bush", 10), slab("Collider", 15), slab("spawner", -5)].concat();
    let pack = pack(&format!("{GROUND}{markers}{slabs}"), "").unwrap();
    let rules = pack.compile("arena", None).unwrap();
    let arena = &rules.arena;
    assert_eq!(arena.spawns.len(), 2);
    for (spawn, (z, facing)) in arena.spawns.iter().zip([(-2.0, Vec2::Y), (2.0, Vec2::X)]) {
        assert!(spawn.position.abs_diff_eq(Vec3::new(1.0, 0.0, z), 2e-3) && spawn.facing.abs_diff_eq(facing, 1e-5));
    }
    assert_eq!(arena.bounds.unwrap().min, Vec3::new(-20.0, -1.0, -25.0));
    assert_eq!(arena.blast_zone.max, Vec3::new(40.0, 30.0, 41.0));
    let stops = |x: f32, from: f32, to: f32| arena.level.ray(Vec3::new(x, from, 0.0), Vec3::new(x, to, 0.0)).is_some();
    let found = [5.0, 10.0, 15.0, -5.0].map(|x| (stops(x, 5.0, 1.0), stops(x, 1.0, 5.0)));
    assert_eq!(found, [(true, false), (false, false), (true, true), (true, true)]);
    let look = pack.looks(&rules).unwrap().arena.level.unwrap();
    let name = |node: &usize| look.model.rig().nodes()[*node].name.as_deref().unwrap();
    assert_eq!(look.nodes.iter().map(name).collect::<Vec<_>>(), ["decor_bush", "ground", "spawner"]);
    assert_eq!(look.platform_nodes.iter().map(name).collect::<Vec<_>>(), ["Platform.001"]);
}

#[test]
fn check_says_what_is_wrong_with_a_level() {
    let hill = "parts = [{ min = [-30, 0, -30], max = [30, 0, 30], hills = 100 }]";
    let too_many: String = (0..26).map(|copy| format!("hill{copy}.{hill}\n")).collect();
    for (nodes, words) in [
        (GROUND.into(), "this level has no spawn point"),
        (format!("{GROUND}spawn_far.at = [35, 0, 0]"), "the node `spawn_far`: this spawn has no ground under it"),
        (
            format!("{GROUND}{SPAWN}w.parts = [{{ min = [0.2, 0, -2], max = [0.3, 3, 2] }}]"),
            "does not fit at this spawn",
        ),
        (format!("{GROUND}ground.scale = [0, 0, 1]\n{SPAWN}"), "none of its triangles has any area"),
        (format!("{}{SPAWN}", GROUND.replace("ground", "decor")), "it has no solid triangles"),
        (format!("{GROUND}ground.scale = [200, 1, 1]\n{SPAWN}"), "`ground` reaches more than 4000 m"),
        (format!("{GROUND}{SPAWN}bounds.scale = [9, 0, 9]"), "`bounds` is flat"),
        (format!("{GROUND}{SPAWN}bounds.scale = [9, 9, 9]\nbounds2.turn = 0"), "`bounds2` is the second of its kind"),
        (format!("{too_many}{SPAWN}"), "more than 500000 solid triangles"),
    ] {
        let errors = pack(&nodes, "").unwrap_err().to_string();
        assert!(errors.contains(words) && errors.contains("arenas/test.toml:1:"), "{words}: {errors}");
    }
    let sheet = "sheet.parts = [{ min = [5, 1, 5], max = [6, 2, 6] }]\nsheet.scale = [1, 0, 1]";
    let notes = pack(&format!("{GROUND}{SPAWN}{sheet}"), "").unwrap().notes();
    assert_eq!(notes, ["l.glb: 8 of its triangles have no area, and are left out."]);
}

#[test]
fn a_new_pack_takes_a_level_with_or_without_spawn_nodes() {
    let tower = "tower.parts = [{ min = [-4, 0, -4], max = [4, 9, 4] }]\n";
    for (nodes, spawns) in [(format!("{GROUND}{SPAWN}"), 1), (format!("{GROUND}{tower}"), 8)] {
        let folder = tempfile::tempdir().unwrap();
        let (file, made) = (folder.path().join("My Level.GLB"), folder.path().join("pack"));
        std::fs::write(&file, glb(&nodes)).unwrap();
        let mut scaffold = Scaffold::plain();
        scaffold.add_level(&RigSource::open(&file).unwrap()).unwrap();
        scaffold.write(&made).unwrap();
        let arena = Pack::open(&made).unwrap().compile("arena", None).unwrap().arena;
        assert_eq!((arena.name.as_str(), arena.spawns.len()), ("my_level", spawns));
        assert!(arena.spawns.iter().all(|spawn| spawn.position.y < 0.1));
    }
}

/// Each stands between the origin and `[0, y, 12]`, with that `y`.
const OBSTACLES: [(&str, f32); 4] = [
    ("{ min = [-12, 0, 6], max = [12, 6, 6.05] }", 0.0),
    // A pocket that opens toward the far end.
    ("{ min = [-6, 0, 8], max = [6, 6, 8.5] }, { min = [6, 0, 8], max = [6.5, 6, 17], pair = true }", 0.0),
    // A terrace whose only stairs are off to one side, and then one with a ramp.
    ("{ min = [-12, 0, 9], max = [12, 4, 16] }, { min = [8, 0, 3], max = [12, 4, 9], steps = 16 }", 4.0),
    ("{ min = [-12, 0, 9], max = [12, 4, 16] }, { min = [8, 0, 2], max = [12, 4, 9], steps = 1 }", 4.0),
];

fn lands_a_hit_within(room: &mut Room, seconds: u32) -> bool {
    let mut hits = 0;
    room.run(seconds, |room| hits += room.count(is_hit));
    hits > 0
}

#[test]
fn monsters_of_any_size_go_round_walls_and_up_stairs() {
    for ((parts, y), name) in OBSTACLES.into_iter().flat_map(|it| [(it, "hound"), (it, "giant")]) {
        let ends = [[0.0, 0.0, 0.0], [0.0, y, 12.0]];
        for (player, monster) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            let arena = format!("spawns = [{player:?}]\nmonsters = {{ character = '{name}', at = {monster:?} }}");
            let rules = compile(&format!("{GROUND}wall.parts = [{parts}]"), &arena);
            let mut room = Room::new(&rules, &[("brawler", Behaviour::Stand)], 1);
            assert!(lands_a_hit_within(&mut room, 22), "{name} at {}: {parts}", room.view.characters[0].position);
        }
    }
}

#[test]
fn bots_go_round_walls_and_up_stairs() {
    for ((parts, y), seed) in OBSTACLES.into_iter().flat_map(|it| [(it, 1), (it, 2)]) {
        let rules = compile(&format!("{GROUND}wall.parts = [{parts}]"), &format!("spawns = [[0, 0, 0], [0, {y}, 12]]"));
        let mut room = Room::new(&rules, &[("brawler", Behaviour::Fight(7)), ("brawler", Behaviour::Stand)], seed);
        assert!(lands_a_hit_within(&mut room, 12), "at {}: {parts}", room.player(0).position);
    }
}

#[test]
fn a_monster_does_not_strike_through_a_wall_and_walks_home_round_it() {
    let wall = format!("{GROUND}wall.parts = [{{ min = [-9, 0, 0.5], max = [9, 6, 0.55] }}]");
    let rules = compile(&wall, "spawns = [[0, 0, 0]]\nmonsters = { character = 'golem', at = [0, 0, 1.2] }");
    let mut room = Room::new(&rules, &[("brawler", Behaviour::Stand)], 1);
    assert!(!lands_a_hit_within(&mut room, 5) && lands_a_hit_within(&mut room, 5));
    let (teleports, mut gave_up) = (room.view.characters[0].teleports, false);
    room.place(0, [0.0, 0.0, -28.0], 1.0);
    room.run(30, |room| gave_up |= room.view.characters[0].monster.unwrap().mood == Mood::Return);
    let golem = room.view.characters[0];
    assert!(gave_up && golem.position.distance(Vec3::Z * 1.2) < 0.02 && golem.teleports == teleports, "{golem:?}");
}

#[test]
fn scale_grows_the_body_the_reach_and_the_picture_alike() {
    let arena = "monsters = [{ character = 'hound', at = [9, 0, 0] }, { character = 'giant', at = [-9, 0, 0] }]";
    let pack = pack(&format!("{GROUND}{SPAWN}"), arena).unwrap();
    let rules = pack.compile("training", None).unwrap();
    let (looks, room) = (pack.looks(&rules).unwrap(), Room::new(&rules, &[("brawler", Behaviour::Stand)], 1));
    let [small, large] = [0, 1].map(|index| {
        let monster = &room.view.characters[index];
        let (kind, rig) = (&rules[monster.kind], looks.characters[usize::from(monster.kind.0)].rig.as_ref().unwrap());
        let attack = kind.brain.as_ref().unwrap().attacks[0];
        let blow = rules[attack.starts].stages[0].timeline.iter().find_map(|(_, effect)| match *effect {
            hitstop_sim::rules::Effect::Hitbox(def) => {
                Some(hitstop_sim::shape::Solid { shape: rules[def].shape, at: rules[def].path[0] })
            }
            _ => None,
        });
        let head = rig.pose(&monster.animation)[rig.model.rig().find_bone("head").unwrap()].translation.y as f32;
        let (hurtbox, reach_m) = (monster.hurtboxes(&rules).next().unwrap(), blow.unwrap().bounds().max.z);
        [kind.radius_m, kind.height_m, kind.body.hurtboxes[0].radius_m, hurtbox.a.y, head, attack.range_m, reach_m]
    });
    assert!(small.iter().zip(large).all(|(small, large)| (large / small - 2.0).abs() < 1e-4), "{small:?} {large:?}");
}
