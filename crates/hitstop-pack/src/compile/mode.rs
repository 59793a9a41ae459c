//! A mode's mechanisms.

use super::{Context, SUITING_HELP, flow};
use crate::format::{self, Format, PushingKind, SyncKind};
use crate::library::Item;
use hitstop_sim::rules::*;

const MAX_FULL_SYNC_PLAYERS: i32 = 16;
const BUILTIN_KITS: [&str; 4] = ["duel", "world", "sidescroll", "shootout"];
/// A position's own rounding takes up to 7 mm.
const LEAST_TOLERANCE_M: f32 = 0.01;

/// Its own counters come first, whatever uses others.
pub(super) fn declare_counters(mode: &Item<format::Mode>, cx: &mut Context) {
    mode.spec.counters.iter().for_each(|name| _ = cx.counter(name));
    mode.spec.statuses.iter().for_each(|name| _ = cx.status(name));
}

pub(super) fn compile(mode: &Item<format::Mode>, kinds: &[Kind], cx: &mut Context) -> Mode {
    let spec = &mode.spec;
    check_references(mode, cx);
    Mode {
        name: mode.name.clone(),
        tick_hz: cx.tick_hz,
        plane: spec.plane,
        facing: spec.facing,
        sync: sync(spec, cx),
        limits: limits(spec, cx),
        teams: spec.teams as u8,
        random_colours: spec.random_colours,
        friendly_fire: spec.friendly_fire,
        buffer_ticks: cx.ticks(spec.buffer) as u8,
        target_lock: TargetLock { range_m: lock_range_m(spec), switch_margin: spec.target_lock.switch_margin },
        pushing: pushing(spec, cx),
        lives: Lives {
            stocks: spec.lives.stocks.map(|stocks| stocks as u8),
            respawn_ticks: spec.lives.respawn.map(|time| cx.ticks(time)),
            invulnerable_ticks: cx.ticks(spec.lives.invulnerable),
            credit_ticks: cx.ticks(spec.lives.credit),
        },
        combat: combat(&spec.combat, cx),
        flow: flow::compile(spec, kinds, cx),
    }
}

fn check_references(mode: &Item<format::Mode>, cx: &mut Context) {
    let (spec, library) = (&mode.spec, cx.library);
    format::Movement::read(&spec.movement, cx.report);
    if let Some(name) = &spec.arena {
        if library.arenas.find("arena", name, cx.report).is_some_and(|arena| !arena.spec.suits(mode)) {
            cx.report.add(name.place, format!("the arena `{}` does not suit `{}`", name.text, mode.name), SUITING_HELP);
        }
    } else if !mode.is_builtin && library.arenas.is_whole() && library.arenas_for(mode).is_empty() {
        cx.report.add(spec.source.place, format!("no arena suits `{}`", mode.name), SUITING_HELP);
    }
    // The built-in modes name kits that a pack need not have.
    let kits = || library.characters.sound.iter().flat_map(|character| character.spec.kits.names()).chain(BUILTIN_KITS);
    if let Some(kit) =
        spec.kit.as_ref().filter(|kit| library.characters.is_whole() && kits().all(|name| name != kit.text))
    {
        cx.report.unknown(kit.place, "kit", &kit.text, kits());
    }
}

/// A lock on one who is out of view would turn a character toward it, and so give its place away.
fn lock_range_m(spec: &format::Mode) -> f32 {
    let range_m = spec.target_lock.range;
    if spec.sync == SyncKind::Area { range_m.min(spec.area.view_distance) } else { range_m }
}

fn sync(spec: &format::Mode, cx: &mut Context) -> SyncStyle {
    let area = &spec.area;
    if spec.sync == SyncKind::Full {
        return SyncStyle::Full;
    }
    if area.tolerance < LEAST_TOLERANCE_M {
        cx.report.add(area.source.place_of("tolerance"), "tracks are not that fine", "use at least 0.01");
    }
    SyncStyle::Area(Area {
        view_distance_m: area.view_distance,
        refresh_ticks: cx.ticks(area.refresh),
        tolerance_m: area.tolerance,
        budget_bytes_s: area.budget as u32,
        rewind_ticks: cx.ticks(area.rewind),
        claim_threshold: area.claim_threshold,
    })
}

fn limits(spec: &format::Mode, cx: &mut Context) -> Limits {
    let (least, most) = (spec.min_players, spec.max_players);
    if least > most {
        let message = format!("`min_players` ({least}) is more than `max_players` ({most})");
        cx.report.add(
            spec.source.place_of("min_players").max(spec.source.place_of("max_players")),
            message,
            "change one of them",
        );
    }
    if spec.sync == SyncKind::Full && most > MAX_FULL_SYNC_PLAYERS {
        let message = format!("full sync holds at most {MAX_FULL_SYNC_PLAYERS} players");
        cx.report.add(spec.source.place_of("max_players"), message, "lower `max_players`");
    }
    Limits { min_players: least as u16, players: most as u16, hitboxes: spec.max_hitboxes as u32 }
}

fn pushing(spec: &format::Mode, cx: &mut Context) -> Pushing {
    let Some(pushing) = &spec.pushing else { return Pushing::Off };
    match pushing.kind {
        PushingKind::Soft => Pushing::Soft { share: pushing.share },
        PushingKind::Solid => {
            if spec.plane != Plane::Line {
                let help = "set `plane = \"line\"`, or `pushing = \"soft\"`";
                cx.report.add(
                    pushing.source.place.max(spec.source.place_of("plane")),
                    "solid pushing needs a line",
                    help,
                );
            }
            if spec.sync == SyncKind::Area {
                let place = pushing.source.place.max(spec.source.place_of("sync"));
                cx.report.add(place, "solid pushing needs full sync", "set `pushing = \"soft\"`");
            }
            Pushing::Solid { most_apart_m: pushing.most_apart }
        }
    }
}

fn combat(spec: &format::Combat, cx: &Context) -> Combat {
    let (launch, escape) = (&spec.launch, &spec.throw_escape);
    Combat {
        launch: Launch { speed: launch.speed, stun_frames: launch.stun, bend_rad: launch.bend.to_radians() },
        hitstop: spec.hitstop.as_ref().map(|hitstop| Hitstop {
            base_frames: hitstop.base.frames as f32,
            damage_per_frame: hitstop.damage_per_frame,
            most_frames: hitstop.most.ticks(60) as u8,
        }),
        guard: spec.guard,
        priority: spec.priority,
        one_hit_per_tick: spec.one_hit_per_tick,
        projectiles_clash: spec.projectiles_clash,
        counter_hit: spec.counter_hit.as_ref().map(|reward| CounterHit {
            damage_factor: reward.damage_factor,
            extra_stun_ticks: cx.ticks(reward.extra_stun),
        }),
        scaling: spec.scaling.as_ref().map(|scaling| Scaling { step: scaling.step, least: scaling.least }),
        juggle_limit: spec.juggle_limit.map(|hits| hits as u8),
        knockdown: spec.knockdown.as_ref().map(|knockdown| Knockdown {
            down_ticks: cx.ticks(knockdown.down),
            wake_up_ticks: cx.ticks(knockdown.wake_up),
        }),
        throw_escape: ThrowEscape {
            buttons: escape.buttons.iter().copied().collect(),
            pushback_m: escape.pushback,
            stun_ticks: cx.ticks(escape.stun),
        },
    }
}
