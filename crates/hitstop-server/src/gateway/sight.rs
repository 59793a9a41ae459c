//! Whom a guest can see. Nothing is sent to it about anybody else.

use super::Gazette;
use hitstop_net::Played;
use hitstop_sim::shape::flat;
use hitstop_sim::{CharacterId, CharacterView, Rules, State};

#[derive(Default)]
pub(super) struct Sight {
    /// In order of id, its own character included.
    pub seen: Vec<CharacterId>,
    /// Those who came into view on this tick, and those who left it.
    pub came: Vec<CharacterId>,
    pub went: Vec<CharacterId>,
    before: Vec<CharacterId>,
    ticks_to_refresh: u16,
}

/// A player's body stays until it respawns, but a monster's does not.
pub(super) fn is_visible(character: &CharacterView) -> bool {
    character.state != State::Out && (character.monster.is_none() || character.state.is_alive())
}

impl Sight {
    pub(super) fn sees(&self, id: CharacterId) -> bool {
        self.seen.binary_search(&id).is_ok()
    }

    pub(super) fn update(&mut self, me: CharacterId, played: Played, rules: &Rules, gazette: &mut Gazette) {
        self.came.clear();
        self.went.clear();
        if self.ticks_to_refresh == 0 {
            self.refresh(me, played, rules, gazette);
            self.ticks_to_refresh = rules.mode.area().map_or(1, |area| area.refresh_ticks);
        }
        self.ticks_to_refresh -= 1;
        for id in gazette.vanished().iter().filter(|id| **id != me) {
            if let Ok(index) = self.seen.binary_search(id) {
                self.went.push(self.seen.remove(index));
            }
        }
    }

    fn refresh(
        &mut self,
        me: CharacterId,
        Played { world, scratch, .. }: Played,
        rules: &Rules,
        gazette: &mut Gazette,
    ) {
        let Self { seen, before, came, went, .. } = self;
        std::mem::swap(seen, before);
        seen.clear();
        let range =
            rules.mode.area().zip(world.character(me, rules)).map(|(area, me)| (me.position, area.view_distance_m));
        match range {
            Some((centre, range_m)) => scratch.each_within(centre, range_m, |index| seen.push(world.id_at(index))),
            None => seen.extend((0..world.population()).map(|index| world.id_at(index))),
        }
        seen.push(me);
        seen.sort_unstable();
        seen.dedup();
        // The grid is from before the tick, in which a character can have respawned far away.
        let is_near = |it: &CharacterView| range.is_none_or(|(at, range_m)| flat(it.position - at).length() <= range_m);
        seen.retain(|&id| {
            gazette.watch(id, world, rules).is_some_and(|it| id == me || (is_visible(it) && is_near(it)))
        });
        came.extend(seen.iter().filter(|id| before.binary_search(id).is_err()));
        went.extend(before.iter().filter(|id| seen.binary_search(id).is_err()));
    }
}
