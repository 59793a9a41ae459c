//! Frame data, against scenarios and against what packs declare.

use crate::{BOXER, assert_pass, run_written, yard};
use hitstop_lab::frames::{FrameData, Options, measure};
use hitstop_pack::Pack;
use hitstop_sim::rules::{Chains, OnLanding};

fn of(pack: &Pack, mode: &str) -> FrameData {
    measure(&pack.compile(mode, None).unwrap(), &Options::default())
}

#[test]
fn a_jabs_figures_follow_from_its_file() {
    let data = of(&yard(&[]), "duel");
    let jab = &data.characters[0].moves[0];
    assert_eq!((jab.startup, jab.active, jab.recovery, jab.total), (Some(3), Some(2), Some(7), 12));
    // Eight of its frames are left after the hit, against 11 of hitstun and 6 of blockstun.
    assert_eq!((jab.damage, jab.on_hit, jab.on_guard, jab.ko_percent), (Some(3.0), Some(3), Some(-2), None));
    let longer = of(&yard(&[("characters/boxer.toml", &BOXER.replace("0.8]", "1.3]"))]), "duel");
    let gain_m = longer.characters[0].moves[0].reach_m.unwrap() - jab.reach_m.unwrap();
    assert!((gain_m - 0.5).abs() < 0.011, "{gain_m}");
}

#[test]
fn frames_agree_with_scenarios_for_every_default_move() {
    let pack = Pack::embedded();
    for mode in pack.modes() {
        let rules = pack.compile(&mode.name, None).unwrap();
        let data = measure(&rules, &Options::default());
        for character in &data.characters {
            for binding in &rules[rules.kind_named(&character.name).unwrap()].bindings {
                let declared = &rules[binding.starts];
                let row = character.moves.iter().find(|row| row.name == declared.name).unwrap();
                let (first, frames) = (&declared.stages[0], |ticks: u16| f32::from(ticks) * rules.mode.tick_s() * 60.0);
                assert!(row.startup.is_none_or(|it| it == frames(first.startup_ticks).round() as i32), "{row:?}");
                if matches!(first.chains, Chains::Never | Chains::OnPress) && first.on_landing != OnLanding::Next {
                    assert_eq!(row.total, frames(first.ticks).round() as i32, "{row:?}");
                }
                assert!(row.total > 0, "{row:?}");
                assert_eq!(row.startup.is_some(), row.reach_m.is_some(), "{row:?}");
            }
        }
        let rows = data.characters.iter().flat_map(|character| &character.moves);
        assert_pass(&run_written(&pack, rows.flat_map(|row| &row.scenarios)));
    }
}

#[test]
fn the_scenarios_fail_once_a_figure_changes() {
    let launcher =
        BOXER.replace("push = { distance = 0.5, length = 5, stun = 11 }", "launch = { base = 20, growth = 60 }");
    let cliff = ("arenas/yard.toml", "floor.size = [16, 16]\nspawns = [[-3, 0, 0], [3, 0, 0]]");
    for (mode, boxer, from, to, failing) in [
        ("duel", BOXER, "length = 12", "length = 13", "guarded hit whiff"),
        ("duel", BOXER, "stun = 11", "stun = 10", "hit"),
        ("duel", BOXER, "blockstun = 6", "blockstun = 7", "guarded"),
        ("duel", BOXER, "radius = 0.3", "radius = 0.32", "miss"),
        ("duel", BOXER, "radius = 0.3", "radius = 0.28", "reach"),
        ("arena", &launcher, "growth = 60", "growth = 55", "hit ko"),
        ("arena", &launcher, "growth = 60", "growth = 65", "hit survived"),
    ] {
        let pack = |boxer: &str| yard(&[("characters/boxer.toml", boxer), cliff]);
        let data = of(&pack(boxer), mode);
        let outcomes = run_written(&pack(&boxer.replace(from, to)), data.characters[0].moves[0].scenarios.iter());
        let failed =
            outcomes.iter().filter(|it| !it.passed).filter_map(|it| it.file.strip_suffix(".toml")?.rsplit('-').next());
        assert_eq!(failed.collect::<Vec<_>>().join(" "), failing, "{to}");
    }
}

#[test]
fn the_page_needs_nothing_else_and_keeps_names_as_text() {
    let mut data = of(&yard(&[]), "duel");
    let name = "<script>'&\"";
    (data.characters[0].name, data.characters[0].moves[0].name) = (name.into(), name.into());
    let page = data.html(name);
    assert!(page.contains("&lt;script&gt;&#39;&amp;&quot;") && page.contains("class='hit'"));
    assert!(["<script", "src=", "url(", "http:", "https:"].iter().all(|it| !page.contains(it)));
}
