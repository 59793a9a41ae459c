//! Each mistake gets its place, its cause and a fix.

use crate::gltf::{figure, figure_swinging_for};
use crate::{BOXER, YARD, pack_with};
use hitstop_pack::Pack;
use hitstop_sim::Random;

const CHARACTER: &str = "characters/a.toml";
const ARENA: &str = "arenas/yard.toml";
const MODE: &str = "modes/m.toml";

#[test]
fn each_mistake_is_refused_at_its_line_with_its_cause_and_a_fix() {
    let boxer = |from: &str, to: &str| BOXER.replace(from, to);
    let rigged = |more: &str| format!("rig.file = 'r.gltf'\n{more}");
    let chain =
        "[projectiles.p]\nexplosion.events.projectile = 'q'\n[projectiles.q]\nexplosion.events.projectile = 'p'";
    let ring = "phases.a.exits = { when = 'any_ko', to = 'b' }\nphases.b.exits = { when = 'any_ko', to = 'a' }";
    let table = [
        (CHARACTER, boxer("length", "lenght"), 3, "did you mean `length`"),
        (CHARACTER, boxer("12", "nan"), 3, "`length` must be"),
        (CHARACTER, boxer("damage = 3", "damage = inf"), 4, "`damage` must be"),
        (CHARACTER, boxer("damage = 3", "damage = 1e39"), 4, "`damage` must be"),
        (CHARACTER, boxer(", damage = 3", ""), 4, "needs `damage`"),
        (CHARACTER, boxer("4-6", "4-15"), 4, "frame 15"),
        (CHARACTER, boxer("'jab'", "'jabb'"), 1, "no move `jabb`"),
        (CHARACTER, boxer("slots.1", "slots.7"), 1, "no slot `7`"),
        (CHARACTER, boxer("= 12", "= = 12"), 3, ""),
        (CHARACTER, format!("{BOXER}cancels = {{ frames = '4-15', into = 'jab' }}"), 5, "frame 15"),
        (CHARACTER, format!("{BOXER}cost.mana = 1"), 5, "no counter `mana`"),
        (CHARACTER, format!("{BOXER}events.projectile = 'p'\n{chain}"), 9, "never"),
        (CHARACTER, "extends = 'a'".into(), 1, "ring"),
        (CHARACTER, "rig.file = 'gone.glb'".into(), 1, "no glTF file"),
        (CHARACTER, "rig.file = '../../r.gltf'".into(), 1, "outside the pack"),
        (CHARACTER, rigged("hurtboxes.head.bone = 'Haed'"), 2, "Head"),
        (CHARACTER, rigged("hurtboxes.head.bone = 'Head'\nclips.idle = 'Nap'"), 3, "Nap"),
        (ARENA, YARD.replace("floor = { size = [30, 30] }", ""), 1, "needs `floor`"),
        (ARENA, "floor = true".into(), 1, "needs `spawns`"),
        (ARENA, YARD.replace("[3, 0, 0]", "[50, 0, 0]"), 2, "ground"),
        (ARENA, format!("{YARD}boxes = {{ centre = [3, 1, 0], size = [2, 4, 2] }}"), 2, "inside the level"),
        (MODE, ring.into(), 1, "no time"),
        (MODE, "extends = 'arena'\nphases.results.next = 'lobby'".into(), 2, "no phase `lobby`"),
        (MODE, "extends = 'arena'\nmax_players = 17".into(), 2, "at most 16"),
        (MODE, "extends = 'arena'\npushing = 'solid'".into(), 2, "needs a line"),
        (MODE, "extends = 'arena'\narena = 'moon'".into(), 2, "no arena `moon`"),
        ("pack.toml", "format = 2".into(), 1, "later Hitstop"),
        ("pack.toml", "title = 'x'".into(), 1, "needs `format`"),
    ];
    let mut wrong = Vec::new();
    for (path, text, line, words) in table {
        let errors = pack_with(&[(path, text.clone()), ("r.gltf", figure(1.0, 1.0))]).err().unwrap_or_default();
        let is_it = |error: &hitstop_pack::Error| {
            (error.file.as_str(), error.line) == (path, line)
                && error.to_string().contains(words)
                && !error.help.is_empty()
        };
        if !errors.iter().any(is_it) {
            wrong.push(format!("wanted {words:?} on line {line} of\n{text}\nbut got\n{errors}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn all_errors_come_at_once() {
    let character = format!("wieght = 3\n{}", BOXER.replace("4-6", "4-60"));
    let errors = pack_with(&[(CHARACTER, character), (ARENA, YARD.replace("30, 30", "30"))]).unwrap_err();
    let places: Vec<_> = errors.iter().map(|error| (error.file.as_str(), error.line)).collect();
    assert_eq!(places, [(ARENA, 1), (CHARACTER, 1), (CHARACTER, 5)], "{errors}");
}

#[test]
fn what_is_missing_is_an_error_and_never_a_default() {
    let errors =
        Pack::from_files([("pack.toml", "format = 1")]).and_then(|pack| pack.compile("arena", None)).unwrap_err();
    assert!(["no arena", "no character"].iter().all(|words| errors.to_string().contains(words)), "{errors}");
    let pack = pack_with(&[(ARENA, YARD)]).unwrap();
    assert!(pack.compile("arena", Some("moon")).is_err() && pack.compile("chess", None).is_err());
}

#[test]
fn small_files_that_would_grow_huge_are_refused() {
    let fan = |n: usize| {
        format!("[projectiles.p{n}]\nexplosion.events = [{}]\n", format!("{{ projectile = 'p{}' }},", n + 1).repeat(9))
    };
    let burst = format!("{BOXER}events.projectile = 'p0'\n{}[projectiles.p20]", (0..20).map(fan).collect::<String>());
    let nested = format!("weight = {}{}", "[".repeat(50_000), "]".repeat(50_000));
    let long_clip = figure_swinging_for(4e9, 1.0, 1.0);
    let rigged = "rig.file = 'r.gltf'\nhurtboxes.head.bone = 'Head'\nclips.idle = 'Swing'".to_owned();
    for (character, words) in
        [(burst, "256"), (nested, "characters/a.toml:1"), (" ".repeat(2 << 20), "1 MiB"), (rigged, "60 s")]
    {
        let errors = pack_with(&[(CHARACTER, &character), ("r.gltf", &long_clip)]).unwrap_err().to_string();
        assert!(errors.contains(words), "{errors}");
    }
}

/// `HITSTOP_FUZZ_RUNS` sets how many packs are tried.
#[test]
fn a_damaged_pack_is_refused_or_plays_without_a_panic() {
    use hitstop_sim::{Bot, Command, Inputs, Scratch, View, World, rules::KindId, tick};
    let runs = std::env::var("HITSTOP_FUZZ_RUNS").map_or(80, |runs| runs.parse::<u64>().unwrap() / 100);
    let (default, mut played) = (Pack::embedded(), 0);
    let values = ["0", "-1", "1", "1e9", "0.0001", "255", "3600", "65536", "false", "[]", "{}", "''", "999"];
    for mut random in (0..runs).map(Random::new) {
        let mut files: Vec<_> = default.files().map(|(path, bytes)| (path, bytes.to_vec())).collect();
        let mut texts: Vec<_> =
            files.iter_mut().filter(|(path, _)| path.contains('/') && path.ends_with(".toml")).collect();
        let pick = random.below(texts.len() as u32) as usize;
        let bytes = &mut texts[pick].1;
        let starts: Vec<_> =
            (2..bytes.len()).filter(|&at| bytes[at - 1] == b' ' && bytes[at].is_ascii_digit()).collect();
        let start = starts[random.below(starts.len() as u32) as usize];
        let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
        bytes.splice(start..start + length, values[random.below(values.len() as u32) as usize].bytes());
        let mode = ["arena", "duel"][random.below(2) as usize];
        let Ok(rules) = Pack::from_files(files).and_then(|pack| pack.compile(mode, None)) else { continue };
        let (mut world, mut scratch, mut view) = (World::new(&rules, 1), Scratch::new(&rules), View::default());
        let mut bots = [world.next_id(), world.next_id().next()].map(|id| (id, Bot::new(&rules, 9, random.next_u64())));
        let mut commands: Vec<_> =
            (0..).zip(&bots).map(|(kind, bot)| Command::Join { id: bot.0, kind: KindId(kind), team: None }).collect();
        for _ in 0..2000 {
            let players = bots.iter_mut().map(|(id, bot)| (*id, bot.input(&view, &rules, *id))).collect();
            tick(
                &mut world,
                &rules,
                &Inputs { players, commands: std::mem::take(&mut commands) },
                &mut scratch,
                &mut Vec::new(),
            );
            view.capture(&world, &rules);
        }
        assert_eq!(World::decode(&world.encode(), &rules).err(), None);
        played += 1;
    }
    assert!(played > runs / 10 && played < runs);
}
