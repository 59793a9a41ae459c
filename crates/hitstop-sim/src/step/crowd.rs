//! Where everybody was as the tick began, and who is near a place.

use crate::shape::{Aabb, flat};
use crate::world::index_of;
use crate::{CharacterId, Grid, Rules, Side, World};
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
}

impl Spot {
    pub fn side(&self) -> Side {
        Side::of(self.id, self.team)
    }
}

#[derive(Debug)]
pub(super) struct Crowd {
    pub spots: Vec<Spot>,
    grid: Grid,
    /// The furthest that any body or hurtbox reaches from its feet, along the ground.
    girth_m: f32,
    /// The furthest that anybody has moved from its spot, along X or Z.
    pub travel_m: f32,
}

impl Crowd {
    pub fn new(rules: &Rules, capacity: usize) -> Self {
        let girth_m = rules.kinds.iter().map(|kind| kind.radius_m.max(kind.body.bounds.max.x)).fold(0.0, f32::max);
        Self { spots: Vec::with_capacity(capacity), grid: Grid::new(4.0, capacity), girth_m, travel_m: 0.0 }
    }

    pub fn gather(&mut self, world: &World) {
        self.travel_m = 0.0;
        self.spots.clear();
        self.spots.extend(world.characters.iter().map(|character| Spot {
            id: character.id,
            position: character.position,
            team: character.team,
            alive: character.is_alive(),
            frozen: character.hitstop_ticks > 0,
        }));
        if self.spots.len() > FEW {
            let living = (0..).zip(&self.spots).filter(|(_, spot)| spot.alive);
            self.grid.fill(living.map(|(index, spot)| (index, flat(spot.position))));
        }
    }

    pub fn index_of(&self, id: CharacterId) -> Option<usize> {
        index_of(&self.spots, id, |spot| spot.id)
    }

    /// Calls `visit` with the index of each living character whose spot is over `area`, and maybe others.
    pub fn each_over(&self, area: Aabb, mut visit: impl FnMut(usize)) {
        if self.spots.len() > FEW {
            self.grid.each_in(flat(area.min), flat(area.max), |index, _| visit(index as usize));
        } else {
            self.spots.iter().enumerate().filter(|(_, spot)| spot.alive).for_each(|(index, _)| visit(index));
        }
    }

    /// Calls `visit` with the index of each living character that may have touched `area` during this tick.
    pub fn each_near(&self, area: Aabb, visit: impl FnMut(usize)) {
        self.each_over(area.grown(self.girth_m + self.travel_m), visit);
    }
}
