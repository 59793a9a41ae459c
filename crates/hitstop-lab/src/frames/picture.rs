//! A move seen from the side, as SVG.

use super::strike::ATTACKER;
use crate::trace::Moment;
use hitstop_sim::shape::{Aabb, Placement, Shape, Solid};
use hitstop_sim::{EventKind, Rules, Vec2, Vec3};

/// A picture leaves out what is further than this from the attacker.
const FURTHEST_M: f32 = 7.0;
const MOST_GHOSTS: usize = 24;

/// The body in the middle of its active ticks, its hitboxes then, and faintly those of the other ticks.
pub(super) fn draw(trace: &[Moment], letters: &str, rules: &Rules) -> String {
    let active: Vec<_> = letters.match_indices('A').map(|(tick, _)| tick).collect();
    let shown = &trace[active.get(active.len() / 2).copied().unwrap_or(letters.len() / 2)];
    let me = &shown.fighters[ATTACKER];
    let capsule = |radius_m, a, b| Solid { shape: Shape::Capsule { radius_m }, at: Placement { a, b, up: Vec3::Y } };
    let hurtboxes = me.hurtboxes(rules).zip(&rules[me.kind].body.hurtboxes);
    let body = hurtboxes.map(|(line, hurtbox)| ("hurt", capsule(hurtbox.radius_m, line.a, line.b)));
    let is_near = |solid: &Solid| solid.at.a.distance(me.position) < FURTHEST_M;
    let ghosts: Vec<_> = trace.iter().flat_map(solids).filter(is_near).collect();
    let ghosts = ghosts.iter().step_by(ghosts.len().div_ceil(MOST_GHOSTS).max(1)).map(|&solid| ("ghost", solid));
    let parts: Vec<_> = ghosts.chain(body).chain(solids(shown).map(|solid| ("hit", solid))).collect();

    let least = Aabb { min: me.position - Vec3::new(1.0, 0.1, 0.0), max: me.position + Vec3::new(2.0, 2.2, 0.0) };
    let Aabb { min, max } = parts.iter().fold(least, |all, (_, solid)| all.union(solid.bounds())).grown(0.15);
    let (min, max) = (min.max(me.position - FURTHEST_M) - me.position, max.min(me.position + FURTHEST_M) - me.position);
    let ruler: String = (min.x.ceil() as i32..=max.x as i32).map(|x| format!("M{x} 0v.12")).collect();
    let shapes: String = parts.iter().map(|(class, solid)| shape(class, solid, me.position)).collect();
    let (left, top, size) = (min.x, -max.y, max - min);
    format!(
        "<svg viewBox='{left:.2} {top:.2} {:.2} {:.2}'><path class='ruler' d='M{left:.2} 0H{:.2}{ruler}'/>{shapes}</svg>",
        size.x, size.y, max.x
    )
}

fn solids(moment: &Moment) -> impl Iterator<Item = Solid> {
    let shots = moment.events.iter().filter_map(|event| match event.kind {
        EventKind::Shot { end: b, .. } => Some(Placement { a: event.position, b, up: Vec3::Y }),
        _ => None,
    });
    moment.hitboxes.iter().map(|hitbox| hitbox.solid).chain(shots.map(|at| Solid { shape: Shape::Ray, at }))
}

fn shape(class: &str, solid: &Solid, origin: Vec3) -> String {
    let [a, b] = [solid.at.a, solid.at.b].map(|end| Vec2::new(end.x - origin.x, origin.y - end.y));
    let across = (b - a).normalize_or(Vec2::X).perp();
    let point = |at: Vec2| format!("{:.2} {:.2}", at.x, at.y);
    let corners = |near: Vec2, far: Vec2| [a + near, b + far, b - far, a - near].map(point);
    let outline = match solid.shape {
        Shape::Capsule { radius_m } => {
            let ([p, q, r, s], arc) = (corners(across * radius_m, across * radius_m), radius_m * 0.98);
            format!("{p}L{q}A{arc:.2} {arc:.2} 0 0 0 {r}L{s}A{arc:.2} {arc:.2} 0 0 0 {p}")
        }
        Shape::Box { half_height_m, .. } => corners(across * half_height_m, across * half_height_m).join("L"),
        Shape::Cone { .. } | Shape::Ray => corners(Vec2::ZERO, across * solid.girth_m()).join("L"),
    };
    format!("<path class='{class}' d='M{outline}Z'/>")
}
