//! A character's `scale`, applied once to all that was compiled for it.

use crate::CharacterLook;
use glam::{DAffine3, DVec3};
use hitstop_sim::rules::{Body, Effect, HitboxDef, Kind, Move};
use hitstop_sim::shape::Shape;
use std::sync::Arc;

pub(super) fn kind(kind: &mut Kind, look: &mut CharacterLook, scale: f32) {
    kind.radius_m *= scale;
    kind.height_m *= scale;
    kind.movement.step_m *= scale;
    body(Arc::make_mut(&mut kind.body), scale);
    for attack in kind.brain.iter_mut().flat_map(|brain| &mut brain.attacks) {
        attack.range_m *= scale;
        attack.least_range_m *= scale;
    }
    let grown = DAffine3::from_scale(DVec3::splat(scale.into()));
    look.rig.iter_mut().for_each(|rig| rig.scale = scale.into());
    look.props.iter_mut().for_each(|prop| prop.on_bone = grown * prop.on_bone);
}

fn body(body: &mut Body, scale: f32) {
    body.hurtboxes.iter_mut().for_each(|hurtbox| hurtbox.radius_m *= scale);
    for clip in &mut body.clips {
        Arc::make_mut(&mut clip.hurtboxes)
            .iter_mut()
            .for_each(|line| (line.a, line.b) = (line.a * scale, line.b * scale));
        Arc::make_mut(&mut clip.bones).iter_mut().for_each(|bone| bone.position *= scale);
    }
    body.bounds = Body::measure(&body.hurtboxes, &body.clips);
}

pub(super) fn hitbox(hitbox: &mut HitboxDef, scale: f32) {
    hitbox.path.iter_mut().for_each(|at| (at.a, at.b) = (at.a * scale, at.b * scale));
    match &mut hitbox.shape {
        Shape::Capsule { radius_m } => *radius_m *= scale,
        Shape::Box { half_width_m, half_height_m } => {
            *half_width_m *= scale;
            *half_height_m *= scale;
        }
        Shape::Cone { .. } | Shape::Ray => {}
    }
}

pub(super) fn stages(of: &mut Move, scale: f32) {
    for stage in &mut of.stages {
        stage.lunge.iter_mut().flat_map(|lunge| &mut lunge.velocities).for_each(|velocity| *velocity *= scale);
        for (_, effect) in &mut stage.timeline {
            if let Effect::Projectile { offset, .. } | Effect::Cue { offset, .. } = effect {
                *offset *= scale;
            }
        }
    }
}
