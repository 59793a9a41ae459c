//! One stage of a move, and its timeline.

use super::hitbox::{self, Traits};
use super::moves::Moves;
use super::{Context, Timeline};
use crate::format::{self, Frames, Shape};
use glam::Vec3;
use hitstop_sim::rules::{Cancel, Chains, Charge, ClipId, Effect, Lunge, MAX_ENTRIES, OnLanding, Stage};

/// Where a stage stands in its move.
pub(super) struct Setting<'a> {
    pub name: &'a str,
    pub is_last: bool,
    pub crouches: bool,
}

pub(super) fn compile(spec: &format::Stage, setting: &Setting, moves: &mut Moves, cx: &mut Context) -> Stage {
    check_successor(spec, setting, cx);
    if spec.keeps_pose {
        cx.report.forbid(&spec.source, &["clip", "poses"], "the stage keeps the character's pose");
    }
    let timeline = Timeline::new(setting.name, spec, cx);
    let clip = moves.body.stage_clip(setting.name, spec, setting.crouches, cx);
    let entries = entries(spec, &timeline, clip, moves, cx);
    let strike = entries.iter().find(|(_, effect)| matches!(effect, Effect::Hitbox(_) | Effect::Projectile { .. }));
    let mut windows =
        |all: &[Frames], does| all.iter().map(|&frames| timeline.window(frames, does, cx.report)).collect();
    Stage {
        invulnerable: windows(&spec.invulnerable, "is invulnerable"),
        armoured: windows(&spec.armoured, "is armoured"),
        ticks: timeline.ticks,
        clip,
        keeps_pose: spec.keeps_pose,
        startup_ticks: strike.map_or(0, |(tick, _)| *tick),
        lunge: forced_movement(spec, &timeline, clip, moves, cx),
        steering: spec.steering,
        gravity_factor: spec.gravity_factor,
        chains: if setting.is_last { Chains::Never } else { spec.chains },
        on_landing: spec.on_landing,
        charge: spec.charge.as_ref().map(|charge| Charge {
            at: timeline.tick(charge.frame, "charges", cx.report),
            longest_ticks: cx.ticks(charge.longest),
            releases: charge.releases,
        }),
        cancels: spec.cancels.iter().map(|spec| cancel(spec, &timeline, moves, cx)).collect(),
        timeline: entries,
    }
}

fn check_successor(spec: &format::Stage, setting: &Setting, cx: &mut Context) {
    let leads_on = [
        ("on_landing", spec.on_landing == OnLanding::Next),
        ("chains", spec.source.gives("chains") && spec.chains != Chains::Never),
    ];
    for (key, _) in leads_on.into_iter().filter(|(_, leads_on)| *leads_on && setting.is_last) {
        let message = format!("this is the last stage of `{}`, so nothing can follow it", setting.name);
        cx.report.add(spec.source.place_of(key), message, format!("add a stage, or remove `{key}`"));
    }
}

fn forced_movement(
    spec: &format::Stage,
    timeline: &Timeline,
    clip: ClipId,
    moves: &mut Moves,
    cx: &mut Context,
) -> Option<Lunge> {
    if let Some(velocities) = moves.body.root_motion(spec, clip, cx) {
        cx.report.forbid(&spec.source, &["lunge"], "the clip's root motion moves the body");
        return Some(Lunge { start: 0, velocities });
    }
    let lunge = spec.lunge.as_ref()?;
    cx.report.at_most_one(&lunge.source, &["speed", "distance", "velocity"]);
    if !lunge.source.gives("distance") && !lunge.source.gives("velocity") {
        cx.report.lacks(&lunge.source, "speed", "give it a `speed`, a `distance` or a `velocity`");
    }
    let window = timeline.window(lunge.frames, "lunges", cx.report);
    let ticks = window.end - window.start;
    cx.spend_poses(ticks.into(), lunge.source.place)?;
    let speed = lunge.speed.or(lunge.distance.map(|distance_m| distance_m * f32::from(cx.tick_hz) / f32::from(ticks)));
    let velocity = lunge.velocity.or(speed.map(|speed| Vec3::new(0.0, 0.0, speed)))?;
    Some(Lunge { start: window.start, velocities: vec![velocity; ticks.into()] })
}

fn cancel(spec: &format::Cancel, timeline: &Timeline, moves: &Moves, cx: &mut Context) -> Cancel {
    if !spec.jump && !spec.dash {
        cx.report.lacks(&spec.source, "into", "say what can start, with `into`, `jump` or `dash`");
    }
    Cancel {
        window: timeline.window(spec.frames, "can be cancelled", cx.report),
        needs_contact: spec.on_contact,
        moves: moves.matching(&spec.into, "move or tag", cx),
        jump: spec.jump,
        dash: spec.dash,
    }
}

fn entries(
    spec: &format::Stage,
    timeline: &Timeline,
    clip: ClipId,
    moves: &mut Moves,
    cx: &mut Context,
) -> Vec<(u16, Effect)> {
    let mut entries = Vec::new();
    for event in &spec.events {
        let tick = timeline.tick(event.frame, "has an event", cx.report);
        entries
            .extend(effects(event, clip, timeline.progress(tick), moves, cx).into_iter().map(|effect| (tick, effect)));
    }
    entries.extend(spec.hitboxes.iter().map(|hitbox| strike(hitbox, timeline, clip, moves, cx)));
    entries.sort_by_key(|(tick, _)| *tick);
    entries
}

/// Checked apart, as a move's cost adds entries too.
pub(super) fn check_size(stage: &Stage, spec: &format::Stage, cx: &mut Context) {
    if stage.timeline.len().max(stage.cancels.len()).max(stage.invulnerable.len()).max(stage.armoured.len())
        > MAX_ENTRIES
    {
        let message =
            format!("a stage can have at most {MAX_ENTRIES} hitboxes and events, and as many of each kind of window");
        cx.report.add(spec.source.place, message, "split it into stages");
    }
}

fn effects(spec: &format::Event, clip: ClipId, progress: f64, moves: &mut Moves, cx: &mut Context) -> Vec<Effect> {
    let source = &spec.source;
    cx.report.at_most_one(source, &["impulse", "velocity"]);
    if !source.gives("projectile") && !source.gives("cue") {
        cx.report.forbid(source, &["bone", "offset"], "only a `projectile` or a `cue` has a place");
    }
    if source.entries().iter().all(|entry| &*entry.key == "frame") {
        let help = "give it a `projectile`, `cue`, `impulse`, `velocity`, `statuses`, `add` or `set`";
        cx.report.add(source.place, "this event does nothing", help);
    }
    let anchor = moves.body.anchor(spec.bone.as_ref(), spec.emission.offset, cx.report);
    let [offset] = moves.body.points([anchor], clip, progress, cx);
    let mut effects: Vec<_> = moves.projectiles.emit(&spec.emission, offset, cx).collect();
    effects.extend(
        spec.impulse.or(spec.velocity).map(|velocity| Effect::Impulse { velocity, adds: spec.impulse.is_some() }),
    );
    effects.extend(cx.inflicts(&spec.statuses).into_iter().map(Effect::Status));
    effects.extend(cx.changes(&spec.changes).into_iter().map(Effect::Counter));
    effects
}

fn strike(
    spec: &format::Hitbox,
    timeline: &Timeline,
    clip: ClipId,
    moves: &mut Moves,
    cx: &mut Context,
) -> (u16, Effect) {
    let fit = if spec.persists { Timeline::outlasting } else { Timeline::window };
    let (window, volume) = (fit(timeline, spec.frames, "has a hitbox", cx.report), &spec.volume);
    let near = moves.body.anchor(spec.bone.as_ref(), volume.offset, cx.report);
    let far = moves.body.far_anchor(near, spec.to_bone.as_ref(), volume.to_offset, cx.report).unwrap_or(near);
    let swings = spec.follows && (near.node.is_some() || far.node.is_some());
    let last = if swings { (window.end - 1).min(timeline.ticks) } else { window.start };
    let place = |tick| {
        let [near, far] = moves.body.points([near, far], clip, timeline.progress(tick), cx);
        hitbox::placement(volume, near, far)
    };
    let path = (window.start..=last).map(place).collect();
    let is_ray = volume.shape == Shape::Ray;
    let traits = Traits {
        ticks: window.end - window.start,
        follows: spec.follows,
        persists: spec.persists,
        aimed: spec.aimed.unwrap_or(is_ray),
        melee: spec.melee.unwrap_or(!is_ray),
        is_projectile: false,
    };
    (window.start, Effect::Hitbox(hitbox::add(timeline.name, volume, &spec.hit, path, traits, cx)))
}
