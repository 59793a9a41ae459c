//! Where everybody was as the tick began, and who is near a place.

use crate::shape::{Aabb, flat};
use crate::world::{Character, index_of};
use crate::{CharacterId, Grid, Mood, Rules, Side, World};
use glam::Vec3;

/// Up to this many characters, looking at each is faster than a grid.
const FEW: usize = 20;

/// A character as the tick began. It has the same index as in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub id: CharacterId,
    pub position: Vec3,
    pub team: u8,
    pub alive: bool,
    /// Whether it spends this tick in hitstop.
    pub frozen: bool,
    /// Whether it is played on this tick.
    pub active: bool,
    /// Whether it is a monster that would notice a player.
    pub idle: bool,
}

impl Spot {
    pub fn side(&self) -> Side {
        Side::of(self.id, self.team)
    }
}

#[derive(Debug)]
pub(super) struct Crowd {
    pub spots: Vec<Spot>,
    /// The indices of the active ones.
    pub active: Vec<u32>,
    pub company: super::monsters::Company,
    /// Working memory for the monsters that notice a player.
    pub noticing: Vec<usize>,
    grid: Grid,
    uses_grid: bool,
    has_puppets: bool,
    /// The furthest that any body or hurtbox reaches from its feet, along the ground.
    girth_m: f32,
    /// The furthest that anybody has moved from its spot, along X or Z.
    pub travel_m: f32,
}

impl Crowd {
    pub fn new(rules: &Rules, capacity: usize) -> Self {
        let girth_m = rules.kinds.iter().map(|kind| kind.radius_m.max(kind.body.bounds.max.x)).fold(0.0, f32::max);
        let (spots, active) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let (company, noticing) = (Default::default(), Vec::with_capacity(rules.arena.monsters.len().min(capacity)));
        Self {
            spots,
            active,
            company,
            noticing,
            grid: Grid::new(4.0, capacity),
            uses_grid: false,
            has_puppets: false,
            girth_m,
            travel_m: 0.0,
        }
    }

    pub fn gather(&mut self, world: &World, is_active: impl Fn(&Character) -> bool) {
        self.travel_m = 0.0;
        self.spots.clear();
        self.spots.extend(world.characters.iter().map(|character| Spot {
            id: character.id,
            position: character.position,
            team: character.team,
            alive: character.is_alive(),
            frozen: character.hitstop_ticks > 0,
            active: is_active(character),
            idle: character.is_monster() && character.mind.mood == Mood::Idle,
        }));
        self.active.clear();
        self.active.extend((0..).zip(&self.spots).filter(|(_, spot)| spot.active).map(|(index, _)| index));
        self.uses_grid = self.spots.len() > FEW && world.focus.is_none();
        if self.uses_grid {
            self.grid.fill((0..).zip(&self.spots).map(|(index, spot)| (index, flat(spot.position))));
        }
        self.has_puppets = world.focus.is_some();
    }

    /// Has these played for the rest of the tick, unless they are puppets.
    pub fn rouse(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices.into_iter().filter(|_| !self.has_puppets) {
            if !std::mem::replace(&mut self.spots[index].active, true) {
                self.active.push(index as u32);
            }
        }
    }

    pub fn each_within(&self, centre: Vec3, distance_m: f32, mut visit: impl FnMut(usize)) {
        let (centre, most) = (flat(centre), distance_m * distance_m);
        let mut visit = |index: u32, at: glam::Vec2| {
            if at.distance_squared(centre) <= most {
                visit(index as usize);
            }
        };
        if self.uses_grid {
            self.grid.each_in(centre - distance_m, centre + distance_m, visit);
        } else {
            (0..).zip(&self.spots).for_each(|(index, spot)| visit(index, flat(spot.position)));
        }
    }

    pub fn index_of(&self, id: CharacterId) -> Option<usize> {
        index_of(&self.spots, id, |spot| spot.id)
    }

    /// Calls `visit` with the index of each living character whose spot is over `area`, and maybe others.
    pub fn each_over(&self, area: Aabb, mut visit: impl FnMut(usize)) {
        if self.uses_grid {
            self.grid.each_in(flat(area.min), flat(area.max), |index, _| {
                if self.spots[index as usize].alive {
                    visit(index as usize);
                }
            });
        } else {
            self.spots.iter().enumerate().filter(|(_, spot)| spot.alive).for_each(|(index, _)| visit(index));
        }
    }

    /// Calls `visit` with the index of each living character that may have touched `area` during this tick.
    pub fn each_near(&self, area: Aabb, visit: impl FnMut(usize)) {
        self.each_over(area.grown(self.girth_m + self.travel_m), visit);
    }
}
