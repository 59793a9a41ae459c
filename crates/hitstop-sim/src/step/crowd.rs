//! Where everybody was as the tick began, and who is near a place.

use crate::lists::list_where;
use crate::rules::KindId;
use crate::shape::{Aabb, flat};
use crate::world::{Action, Character, index_of};
use crate::{CharacterId, Grid, Mood, Rules, Side, World};
use glam::Vec3;

/// Up to this many characters, looking at each is faster than a grid.
const FEW: usize = 20;

/// A character as the tick began. It has the same index as in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub id: CharacterId,
    pub position: Vec3,
    /// Where its own movement has taken it since.
    pub moved_to: Vec3,
    pub kind: KindId,
    pub team: u8,
    pub alive: bool,
    /// Whether it spends this tick in hitstop.
    pub frozen: bool,
    /// Whether it is played on this tick.
    pub active: bool,
    /// Whether it is a monster that would notice a player.
    pub idle: bool,
    /// Whether a throw holds it.
    pub held: bool,
}

impl Spot {
    pub(crate) fn side(&self) -> Side {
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
    /// Of the spots.
    grid: Grid,
    /// Of where they have moved to.
    moved: Grid,
    uses_grid: bool,
    has_puppets: bool,
    /// The furthest that any body or hurtbox reaches from its feet, along the ground.
    girth_m: f32,
    /// The widest that any body is against others, from its middle.
    radius_m: f32,
    /// The furthest that anybody has moved from its spot, along X or Z.
    pub travel_m: f32,
}

impl Crowd {
    pub(crate) fn new(rules: &Rules, capacity: usize) -> Self {
        let girth_m = rules.kinds.iter().map(|kind| kind.radius_m.max(kind.body.bounds.max.x)).fold(0.0, f32::max);
        let radius_m = rules.kinds.iter().map(|kind| kind.radius_m).fold(0.0, f32::max);
        let (spots, active) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let (company, noticing) = (Default::default(), Vec::with_capacity(rules.arena.monsters.len().min(capacity)));
        Self {
            spots,
            active,
            company,
            noticing,
            grid: Grid::new(4.0, capacity),
            moved: Grid::new(4.0 * radius_m, capacity),
            uses_grid: false,
            has_puppets: false,
            girth_m,
            radius_m,
            travel_m: 0.0,
        }
    }

    pub(crate) fn gather(&mut self, world: &World, is_active: impl Fn(&Character) -> bool) {
        self.travel_m = 0.0;
        self.spots.clear();
        self.spots.extend(world.characters.iter().map(|character| Spot {
            id: character.id,
            position: character.position,
            moved_to: character.position,
            kind: character.kind,
            team: character.team,
            alive: character.is_alive(),
            frozen: character.hitstop_ticks > 0,
            active: is_active(character),
            idle: character.is_monster() & (character.mind.mood == Mood::Idle),
            held: matches!(character.action, Action::Held(_)),
        }));
        list_where(&self.spots, |spot| spot.active, &mut self.active);
        self.uses_grid = self.spots.len() > FEW && world.focus.is_none();
        if self.uses_grid {
            self.grid.fill((0..).zip(&self.spots).map(|(index, spot)| (index, flat(spot.position))));
        }
        self.has_puppets = world.focus.is_some();
    }

    /// Has these played for the rest of the tick, unless they are puppets.
    pub(crate) fn rouse(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices.into_iter().filter(|_| !self.has_puppets) {
            if !std::mem::replace(&mut self.spots[index].active, true) {
                self.active.push(index as u32);
            }
        }
    }

    pub(crate) fn each_within(&self, centre: Vec3, distance_m: f32, mut visit: impl FnMut(usize)) {
        if self.uses_grid {
            return self.grid.each_within(flat(centre), distance_m, |index| visit(index as usize));
        }
        let is_within = |spot: &Spot| flat(spot.position - centre).length_squared() <= distance_m * distance_m;
        self.spots.iter().enumerate().filter(|(_, spot)| is_within(spot)).for_each(|(index, _)| visit(index));
    }

    pub(crate) fn index_of(&self, id: CharacterId) -> Option<usize> {
        index_of(&self.spots, id, |spot| spot.id)
    }

    /// Calls `visit` with the index of each living character whose spot is over `area`, and maybe others.
    pub(crate) fn each_over(&self, area: Aabb, mut visit: impl FnMut(usize)) {
        if self.uses_grid {
            self.grid.each_in(flat(area.min), flat(area.max), |index| {
                if self.spots[index as usize].alive {
                    visit(index as usize);
                }
            });
        } else {
            self.spots.iter().enumerate().filter(|(_, spot)| spot.alive).for_each(|(index, _)| visit(index));
        }
    }

    /// Calls `visit` once for each two living characters whose bodies may overlap, unless neither is active.
    pub(crate) fn each_pair(&mut self, mut visit: impl FnMut([(usize, &Spot); 2])) {
        let (spots, touching_m) = (&self.spots, 2.0 * self.radius_m);
        let spot = |index: u32| &spots[index as usize];
        let placed = |index: u32| spot(index).alive.then(|| (index, flat(spot(index).moved_to)));
        let (living, playing) =
            ((0..spots.len() as u32).filter_map(placed), self.active.iter().copied().filter_map(placed));
        let mut meet = |a: u32, b: u32| {
            if spot(a).active || spot(b).active {
                visit([a, b].map(|index| (index as usize, spot(index))));
            }
        };
        if !self.uses_grid {
            for (index, at) in playing {
                let near = living.clone().filter(|other| at.distance_squared(other.1) < touching_m * touching_m);
                near.filter(|other| other.0 > index || !spot(other.0).active).for_each(|other| meet(index, other.0));
            }
        } else if self.active.len() > spots.len() / 3 {
            self.moved.fill(living);
            self.moved.each_pair(touching_m, meet);
        } else {
            // Most rest, and those are still where the first grid has them.
            self.moved.fill(playing.clone());
            self.moved.each_pair(touching_m, &mut meet);
            for (index, at) in playing {
                self.grid.each_within(at, touching_m, |other| {
                    if spot(other).alive && !spot(other).active {
                        meet(index, other);
                    }
                });
            }
        }
    }

    /// Calls `visit` with the index of each living character that may have touched `area` during this tick.
    pub(crate) fn each_near(&self, area: Aabb, mut visit: impl FnMut(usize)) {
        let area = area.grown(self.girth_m + self.travel_m);
        // Nothing here knows how fast a puppet goes.
        if self.uses_grid || self.has_puppets {
            return self.each_over(area, visit);
        }
        let (min, max) = (flat(area.min), flat(area.max));
        let is_over = |at: Vec3| (min.x <= at.x) & (at.x <= max.x) & (min.y <= at.z) & (at.z <= max.y);
        for (index, spot) in self.spots.iter().enumerate() {
            if (is_over(spot.position) | is_over(spot.moved_to)) && spot.alive {
                visit(index);
            }
        }
    }
}
