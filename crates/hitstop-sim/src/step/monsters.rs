//! Which monsters are played on a tick, and whom they notice.

use super::crowd::Crowd;
use crate::shape::{Aabb, flat};
use crate::world::Character;
use crate::{Rules, World};
use glam::Vec3;

/// The side of a cell of [`Company`].
const CELL_M: f32 = 8.0;

/// Fills `crowd`, leaving out of play the puppets, and the monsters that rest with no reason to stir.
pub(super) fn gather(world: &mut World, rules: &Rules, crowd: &mut Crowd) {
    if let Some(me) = world.focus {
        return crowd.gather(world, |character| character.id == me);
    }
    if rules.arena.monsters.is_empty() {
        return crowd.gather(world, |_| true);
    }
    crowd.company.gather(world.players(rules), rules);
    let company = std::mem::take(&mut crowd.company);
    let patrols = |monster: &Character| !rules.arena.monsters[monster.id.get() as usize - 1].route.is_empty();
    crowd.gather(world, |it| !it.mind.resting || (company.reaches(it.position) && patrols(it)));
    crowd.company = company;
    if !rules[world.progress.phase].harmless {
        notice(world, rules, crowd);
    }
}

/// Each idle monster takes the nearest player within its range as its target. Players do the looking, as they are fewer.
fn notice(world: &mut World, rules: &Rules, crowd: &mut Crowd) {
    let hunters = rules.kinds.iter().filter_map(|kind| kind.brain.as_ref()).filter(|brain| !brain.attacks.is_empty());
    let Some(furthest_m) = hunters.map(|brain| brain.notice_m).reduce(f32::max) else { return };
    let mut noticing = std::mem::take(&mut crowd.noticing);
    for player in crowd.spots[world.first_player(rules)..].iter().filter(|spot| spot.alive) {
        crowd.each_over(Aabb::point(player.position).grown(furthest_m), |index| {
            let (spot, distance) = (&crowd.spots[index], |to: Vec3| crowd.spots[index].position.distance(to));
            if !spot.idle || distance(player.position) > furthest_m {
                return;
            }
            let monster = &mut world.characters[index];
            let range_m =
                monster.brain(rules).filter(|brain| !brain.attacks.is_empty()).map_or(-1.0, |brain| brain.notice_m);
            let rival = monster.mind.target.and_then(|id| crowd.index_of(id)).map(|rival| crowd.spots[rival].position);
            if distance(player.position) <= range_m
                && rival.is_none_or(|rival| distance(player.position) < distance(rival))
            {
                (monster.mind.target, monster.mind.resting) = (Some(player.id), false);
                noticing.push(index);
            }
        });
    }
    crowd.rouse(noticing.drain(..));
    crowd.noticing = noticing;
}

/// Where a player could see a monster: a bit for each cell of the ground, which wraps around. Empty means everywhere.
#[derive(Debug, Default)]
pub(super) struct Company(Vec<[u128; 4]>);

impl Company {
    const SIDE: usize = 512;

    fn gather(&mut self, players: &[Character], rules: &Rules) {
        let Some(area) = rules.mode.area() else { return };
        self.0.clear();
        self.0.resize(Self::SIDE, [0; 4]);
        for player in players {
            let corners = [-1.0, 1.0].map(|sign| flat(player.position) + sign * area.view_distance_m);
            let [[left, top], [right, bottom]] = corners.map(|corner| corner.to_array().map(line));
            let mut columns = [0_u128; 4];
            (left..=right).take(Self::SIDE).for_each(|column| columns[column / 128 % 4] |= 1 << (column % 128));
            for row in (top..=bottom).take(Self::SIDE) {
                self.0[row % Self::SIDE].iter_mut().zip(columns).for_each(|(cells, more)| *cells |= more);
            }
        }
    }

    pub(crate) fn reaches(&self, place: Vec3) -> bool {
        let column = line(place.x);
        self.0.get(line(place.z) % Self::SIDE).is_none_or(|row| row[column / 128 % 4] >> (column % 128) & 1 == 1)
    }
}

fn line(coordinate_m: f32) -> usize {
    (coordinate_m / CELL_M + 65_536.0) as u32 as usize
}
