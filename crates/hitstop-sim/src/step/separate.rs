//! Bodies keep each other out.

use super::Scratch;
use super::crowd::Crowd;
use crate::lists::{fetch_ahead, list_where};
use crate::rules::{Kind, Plane, Pushing};
use crate::shape::flat;
use crate::world::Character;
use crate::{Rules, World};
use glam::{IVec2, Vec2, Vec3};

/// The steps of a fixed-point shove in a metre.
const STEPS_PER_M: f32 = 65_536.0;

pub(super) fn separate_bodies(world: &mut World, rules: &Rules, scratch: &mut Scratch) {
    match rules.mode.pushing {
        Pushing::Off => {}
        Pushing::Soft { share } => ease_apart(&mut world.characters, share, rules, scratch),
        Pushing::Solid { most_apart_m } => keep_apart(&mut world.characters, most_apart_m, rules, &mut scratch.crowd),
    }
}

/// Moves a body along the ground, as far as the level and the bounds allow.
fn shove(character: &mut Character, by: Vec2, rules: &Rules) {
    let mut mover = rules[character.kind].mover(character.position, Vec3::ZERO, character.footing);
    // One who is about to leave the ground is not snapped to it.
    mover.velocity.y = character.velocity.y;
    mover.shove(&rules.arena.level, by);
    character.settle_at(&mover, rules);
}

fn share_height(a: Vec3, a_kind: &Kind, b: Vec3, b_kind: &Kind) -> bool {
    a.y < b.y + b_kind.height_m && b.y < a.y + a_kind.height_m
}

/// The share of an overlap that `own` moves: the lighter moves more.
fn give(own: &Kind, other: &Kind) -> f32 {
    other.weight / (own.weight + other.weight)
}

fn ease_apart(characters: &mut [Character], share: f32, rules: &Rules, scratch: &mut Scratch) {
    let Scratch { crowd, shoves, shoved, .. } = scratch;
    shoves.clear();
    shoves.resize(characters.len(), IVec2::ZERO);
    crowd.each_pair(|[(index, own), (other_index, other)]| {
        let (kind, other_kind) = (&rules[own.kind], &rules[other.kind]);
        let (apart, touching_m) = (flat(own.moved_to - other.moved_to), kind.radius_m + other_kind.radius_m);
        if apart.length_squared() >= touching_m * touching_m
            || !share_height(own.moved_to, kind, other.moved_to, other_kind)
        {
            return;
        }
        // Two on one spot back away from each other.
        let heading = |direction| rules.mode.plane.heading(direction);
        let backward = || heading(characters[other_index].facing - characters[index].facing);
        let away = heading(apart).or_else(backward).unwrap_or(Vec2::ZERO);
        let push = away * ((touching_m - apart.length()) * share * STEPS_PER_M);
        shoves[index] = shoves[index].saturating_add((push * give(kind, other_kind)).as_ivec2());
        shoves[other_index] = shoves[other_index].saturating_sub((push * give(other_kind, kind)).as_ivec2());
    });
    let mut furthest_m: f32 = 0.0;
    list_where(shoves, |steps| *steps != IVec2::ZERO, shoved);
    for (turn, index) in shoved.iter().map(|&index| index as usize).enumerate() {
        fetch_ahead(characters, shoved, turn);
        let character = &mut characters[index];
        crowd.rouse([index]);
        if crowd.spots[index].active && !crowd.spots[index].frozen {
            character.mind.resting = false;
            let by = (shoves[index].as_vec2() / STEPS_PER_M).clamp_length_max(rules[character.kind].radius_m);
            furthest_m = furthest_m.max(by.abs().max_element());
            shove(character, by, rules);
        }
    }
    crowd.travel_m += furthest_m;
}

/// On a line. One pass settles two; a row of more takes a pass for each.
fn keep_apart(characters: &mut [Character], most_apart_m: Option<f32>, rules: &Rules, crowd: &mut Crowd) {
    debug_assert_eq!(rules.mode.plane, Plane::Line);
    for _ in 1..characters.len().min(8) {
        for second in 1..characters.len() {
            for first in (0..second).filter(|&first| crowd.spots[first].alive && crowd.spots[second].alive) {
                let (before, after) = characters.split_at_mut(second);
                let pair =
                    [(&mut before[first], crowd.spots[first].position), (&mut after[0], crowd.spots[second].position)];
                separate_pair(pair, most_apart_m, rules);
            }
        }
    }
    let moved =
        characters.iter().zip(&crowd.spots).map(|(character, spot)| (character.position - spot.position).x.abs());
    crowd.travel_m = moved.fold(crowd.travel_m, f32::max);
}

/// Each body comes with where it was as the tick began. Swapping the two changes nothing.
fn separate_pair(mut pair: [(&mut Character, Vec3); 2], most_apart_m: Option<f32>, rules: &Rules) {
    let [(a, a_was), (b, b_was)] = &pair;
    let (a_kind, b_kind) = (&rules[a.kind], &rules[b.kind]);
    let (solid, touching_m) = (share_height(a.position, a_kind, b.position, b_kind), a_kind.radius_m + b_kind.radius_m);
    // Two who were side by side keep their sides, however fast they met. One who lands on the other's exact spot goes
    // toward the middle.
    let were_apart = solid && (b_was.x - a_was.x).abs() >= 0.5 * touching_m;
    let hints = [
        if were_apart { b_was.x - a_was.x } else { 0.0 },
        b.position.x - a.position.x,
        (a.position.y - b.position.y) * a.position.x,
        a.facing.x - b.facing.x,
        b.velocity.x - a.velocity.x,
    ];
    if hints.into_iter().find(|hint| *hint != 0.0).is_some_and(|hint| hint < 0.0) {
        pair.reverse();
    }
    let [(left, left_was), (right, right_was)] = pair;
    let apart_m = right.position.x - left.position.x;
    if solid && apart_m < touching_m {
        push_out(left, right, touching_m, rules);
    } else if let Some(excess_m) = most_apart_m.map(|most_m| apart_m - most_m).filter(|excess_m| *excess_m > 0.0) {
        // Only those who moved outward on this tick are held back, so neither drags the other.
        let outward = [left_was.x - left.position.x, right.position.x - right_was.x].map(|moved_m| moved_m.max(0.0));
        let held = (excess_m / (outward[0] + outward[1])).min(1.0);
        shove(left, Vec2::X * (outward[0] * held), rules);
        shove(right, Vec2::NEG_X * (outward[1] * held), rules);
    }
}

/// Both give way at once; what a wall refuses of one, the other makes up.
fn push_out(left: &mut Character, right: &mut Character, touching_m: f32, rules: &Rules) {
    let overlap = |left: &Character, right: &Character| touching_m - (right.position.x - left.position.x);
    let (overlap_m, left_kind, right_kind) = (overlap(left, right), &rules[left.kind], &rules[right.kind]);
    let wanted = [overlap_m * give(left_kind, right_kind), overlap_m * give(right_kind, left_kind)];
    let from = [left.position.x, right.position.x];
    shove(left, Vec2::NEG_X * wanted[0], rules);
    shove(right, Vec2::X * wanted[1], rules);
    let refused = [wanted[0] - (from[0] - left.position.x), wanted[1] - (right.position.x - from[1])];
    let rest_m = overlap(left, right);
    if rest_m > 1e-4 && refused[0] > refused[1] {
        shove(right, Vec2::X * rest_m, rules);
    } else if rest_m > 1e-4 && refused[1] > refused[0] {
        shove(left, Vec2::NEG_X * rest_m, rules);
    }
}
