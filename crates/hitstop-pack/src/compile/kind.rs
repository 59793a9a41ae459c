//! A character, as one kit and mode play it.

use super::moves::Moves;
use super::{Context, monster, scale};
use crate::bake::state_named;
use crate::format::{self, Format, Name, Table, Time, check_keys, sin_cos};
use crate::library::Item;
use crate::{CharacterLook, Model, PropLook};
use glam::{DAffine3, DMat3, DVec3, Vec3};
use hitstop_sim::rules::{Binding, Burst, Health, Kind, Movement, Stances};
use hitstop_sim::{Points, SLOTS};
use std::cmp::Reverse;
use std::sync::Arc;

pub(crate) const USUAL_HEIGHT_M: f32 = 1.8;
const MONSTER_SPEED: f32 = 2.5;
const MONSTER_HEALTH: Health = Health::Bar(Points(10_000));
const MAX_BINDINGS: usize = 1024;

/// Without a mode, what no slot uses is compiled too, to check it.
pub(super) fn compile(
    character: &Item<format::Character>,
    kit: Option<&str>,
    mode: Option<&format::Mode>,
    cx: &mut Context,
) -> Option<(Kind, CharacterLook)> {
    let unmerged = &character.spec;
    let kit = kit
        .and_then(|kit| unmerged.kits.get(kit))
        .filter(|kit| check_keys(kit, format::Kit::keys(), cx.report).is_some());
    let merged = kit.filter(|kit| kit.is_table()).and_then(|kit| {
        let overrides = kit.filtered(|key| format::Kit::keys().iter().any(|known| known.name == key));
        format::Character::read(&unmerged.source.with(overrides.value).over(&unmerged.source), cx.report)
    });
    let spec = merged.as_ref().unwrap_or(unmerged);
    let (first_move, first_hitbox) = (cx.moves.len(), cx.hitboxes.len());
    let mut moves = Moves::new(spec, unmerged, cx);
    let bindings = bindings(&spec.kit, &mut moves, cx);
    let brain = spec.monster.as_ref().map(|spec| monster::brain(spec, &mut moves, cx));
    if mode.is_none() {
        spec.kit.moves.iter().for_each(|(name, _)| _ = moves.id(name, Stances::empty(), cx));
        spec.kit.projectiles.iter().for_each(|(name, _)| _ = moves.projectiles.id(name, cx));
    }
    moves.compile(cx);
    let props = spec.kit.props.iter().filter_map(|(name, spec)| prop(name, spec, &mut moves, cx)).collect();
    let (body, mut rig) = moves.body.finish(cx);
    if let Some((look, spec)) = rig.as_mut().zip(spec.rig.as_ref()) {
        look.hidden = hidden(&look.model, &spec.hide, cx);
    }
    // A monster's defaults are its own, and not those of the mode's players.
    let defaults = mode.filter(|_| brain.is_none());
    let written = defaults.map_or(spec.kit.movement.clone(), |mode| spec.kit.movement.over(&mode.movement));
    let mut walk = format::Movement::read(&written, cx.report)?;
    if brain.is_some() && !written.gives("speed") {
        walk.speed = MONSTER_SPEED;
    }
    let usual_health = if brain.is_some() { MONSTER_HEALTH } else { Health::Percent };
    let mut kind = Kind {
        name: character.name.clone(),
        playable: spec.kit.playable.unwrap_or(brain.is_none()),
        health: spec.kit.health.or(defaults.map(|mode| mode.health)).unwrap_or(usual_health),
        weight: spec.kit.weight,
        radius_m: spec.radius,
        height_m: spec.height.or(spec.rig.as_ref().and_then(|rig| rig.height)).unwrap_or(USUAL_HEIGHT_M),
        movement: movement(&walk, cx),
        body: Arc::new(body),
        bindings,
        brain,
    };
    let mut look = CharacterLook { title: character.menu.title.clone(), colour: character.menu.colour, rig, props };
    if spec.scale != 1.0 {
        scale::kind(&mut kind, &mut look, spec.scale);
        cx.moves[first_move..].iter_mut().for_each(|of| scale::stages(of, spec.scale));
        cx.hitboxes[first_hitbox..].iter_mut().for_each(|hitbox| scale::hitbox(hitbox, spec.scale));
    }
    Some((kind, look))
}

fn hidden(model: &Model, parts: &[format::Part], cx: &mut Context) -> Vec<usize> {
    let (rig, shown) = (model.rig(), model.rig().shown_meshes());
    let meshes = || shown.iter().map(|&(node, _)| (node, rig.nodes()[node].name.as_deref().unwrap_or_default()));
    let mut hidden = Vec::new();
    for part in parts {
        let is_it = |&(node, name): &(usize, &str)| part.name.as_ref().map_or(node == part.index, |it| it == name);
        let before = hidden.len();
        hidden.extend(meshes().filter(is_it).map(|(node, _)| node));
        if hidden.len() == before {
            let name = part.name.clone().unwrap_or_else(|| part.index.to_string());
            cx.report.unknown(part.place, "node with a mesh", &name, meshes().map(|(_, name)| name));
        }
    }
    hidden
}

fn bindings(kit: &format::Kit, moves: &mut Moves, cx: &mut Context) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for (name, entries) in kit.slots.iter() {
        let slot = (0..SLOTS).find(|slot| name.text == (slot + 1).to_string());
        if slot.is_none() && name.text != "alone" {
            cx.report.add(
                name.place,
                format!("there is no slot `{}`", name.text),
                format!("use 1 to {SLOTS}, or `alone`"),
            );
        }
        for entry in entries {
            if name.text == "alone" {
                cx.report.lacks(&entry.source, "motion", "a move with no button starts from a motion");
            }
            bindings.extend(slot_bindings(slot, entry, moves, cx));
        }
    }
    if bindings.len() > MAX_BINDINGS {
        cx.report.add(
            kit.source.place_of("slots"),
            format!("the slots can hold at most {MAX_BINDINGS} moves"),
            "remove some",
        );
    }
    bindings.sort_by_key(|&(steps, binding)| (Reverse(steps), binding.stances.bits().count_ones()));
    bindings.into_iter().map(|(_, binding)| binding).collect()
}

/// Each with the number of steps in its motion.
fn slot_bindings(slot: Option<u8>, entry: &format::Slot, moves: &mut Moves, cx: &mut Context) -> Vec<(usize, Binding)> {
    if !["ground", "air", "crouch"].iter().any(|key| entry.source.gives(key)) {
        cx.report.lacks(&entry.source, "move", "name a move, with `move`, `ground`, `air` or `crouch`");
    }
    let (motion, steps) = entry.motion.as_ref().and_then(|name| cx.motion(name)).unzip();
    let by_stance = [
        (&entry.ground, Stances::STANDING | Stances::CROUCHING),
        (&entry.air, Stances::AIRBORNE),
        (&entry.crouch, Stances::CROUCHING),
        (&entry.r#move, Stances::all()),
    ];
    let bind = |(name, stances): (&Option<Name>, Stances)| {
        Some((steps.unwrap_or(0), Binding { slot, stances, motion, starts: moves.id(name.as_ref()?, stances, cx)? }))
    };
    by_stance.into_iter().filter_map(bind).collect()
}

fn movement(spec: &format::Movement, cx: &Context) -> Movement {
    let burst = |spec: &Option<format::Burst>, speed: f32, [length, invulnerable, cooldown]: [f64; 3]| {
        let ticks = |written: Option<Time>, frames| cx.ticks(written.unwrap_or(Time { frames }));
        spec.as_ref().map(|spec| Burst {
            speed: spec.speed.unwrap_or(speed),
            ticks: ticks(spec.length, length),
            invulnerable_ticks: ticks(spec.invulnerable, invulnerable),
            cooldown_ticks: ticks(spec.cooldown, cooldown),
        })
    };
    Movement {
        speed: spec.speed,
        sprint_speed: spec.sprint_speed.unwrap_or(spec.speed * 4.0 / 3.0),
        backward_factor: spec.backward_factor,
        crouch_speed: spec.crouch_speed.unwrap_or(spec.speed / 3.0),
        acceleration: spec.acceleration,
        air_speed: spec.air_speed,
        air_acceleration: spec.air_acceleration,
        jumps: spec.jumps as u8,
        jump_speed: spec.jump_speed,
        short_hop_speed: spec.short_hop_speed.unwrap_or(spec.jump_speed / 2.0),
        short_hop_ticks: cx.ticks(spec.short_hop_window),
        gravity: spec.gravity,
        fall_speed: spec.fall_speed,
        fast_fall_speed: spec.fast_fall_speed,
        stunned_friction: spec.stunned_friction,
        stunned_drag: spec.stunned_drag,
        step_m: spec.step,
        dash: burst(&spec.dash, 30.0, [15.0, 15.0, 60.0]),
        dodge: burst(&spec.dodge, 14.0, [18.0, 12.0, 0.0]),
        slide: burst(&spec.slide, 14.0, [30.0, 0.0, 45.0]),
    }
}

fn prop(name: &Name, spec: &format::Prop, moves: &mut Moves, cx: &mut Context) -> Option<PropLook> {
    let shown_in = spec.show.as_ref().map(|names| {
        let move_names: Vec<_> =
            names.iter().filter(|name| state_named(name).is_none() || moves.knows(name)).cloned().collect();
        (names.iter().filter_map(state_named).collect(), moves.matching(&move_names, "state, move or tag", cx))
    });
    let (model, anchor) =
        (Model::load(cx.files, &spec.file, cx.report), moves.body.anchor(Some(&spec.bone), spec.offset, cx.report));
    let on_bone =
        DAffine3::from_mat3_translation(rotation(spec.rotation) * f64::from(spec.scale), spec.offset.as_dvec3());
    Some(PropLook { name: name.text.clone(), model: model?, node: anchor.node?, on_bone, shown_in })
}

/// About X, then Y, then Z.
fn rotation(degrees: Vec3) -> DMat3 {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.to_array().map(sin_cos);
    let x = DMat3::from_cols(DVec3::X, DVec3::new(0.0, cx, sx), DVec3::new(0.0, -sx, cx));
    let y = DMat3::from_cols(DVec3::new(cy, 0.0, -sy), DVec3::Y, DVec3::new(sy, 0.0, cy));
    let z = DMat3::from_cols(DVec3::new(cz, sz, 0.0), DVec3::new(-sz, cz, 0.0), DVec3::Z);
    z * y * x
}
