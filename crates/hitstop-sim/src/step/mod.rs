//! One tick of the rules.

mod actor;
mod commands;
mod contact;
mod crowd;
pub(crate) mod flight;
mod flow;
mod game;
mod hitboxes;
mod items;
mod lives;
mod monsters;
mod separate;
mod spawn;
pub(crate) mod target;
mod trace;

pub use contact::{Claimed, Contact, Hit, Rewind, Verdict};
pub use game::Game;

use crate::{CharacterId, Event, EventKind, Events, Inputs, Rules, Source, Tick, World};
use crowd::Crowd;
use glam::{IVec2, Vec3};

/// Plays one tick, and appends what happened to `events`.
///
/// The result depends only on `world`, `rules` and `inputs`. Once `scratch` and `events` have grown to fit the match,
/// it allocates nothing.
pub fn tick(world: &mut World, rules: &Rules, inputs: &Inputs, scratch: &mut Scratch, events: &mut Events) {
    let first_event = events.len();
    let log = &mut Log { tick: world.tick, events };
    commands::obey(world, rules, inputs, log);
    if let Some(custom) = &rules.custom {
        game::run_hook(custom, (world, rules, scratch), log, first_event, false);
    }
    // Each character sees the others where they were as the tick began, so that none gains by acting later.
    world.place_puppets(rules);
    monsters::gather(world, rules, &mut scratch.crowd);
    actor::drive_characters(world, rules, &mut scratch.crowd, log);
    separate::separate_bodies(world, rules, scratch);
    // All that can change a hit moves before hits are tested.
    items::run_hazards(world, rules);
    items::collect_pickups(world, rules, &scratch.crowd, log);
    hitboxes::move_hitboxes(world, rules, &scratch.crowd, log);
    // Find every contact before applying any, so that trades ignore entity order.
    contact::clash_projectiles(world, rules, &mut scratch.fliers, log);
    contact::weigh_claims(world, rules, &inputs.commands, &mut scratch.claims);
    contact::find(world, rules, scratch);
    contact::judge(world, rules, &mut scratch.contacts);
    contact::end_holds(world, rules, scratch);
    contact::apply(world, rules, &scratch.contacts, log);
    // What is listed only for tools must wake nobody.
    let met = scratch.contacts.iter().filter(|it| !matches!(it.verdict, Verdict::Missed | Verdict::AlreadyHit));
    scratch.crowd.rouse(met.map(|contact| contact.victim_index));
    // KOs come after all damage, so that two can fall on one tick, and before the flow, which ends the round on it.
    lives::settle(world, rules, &scratch.crowd.active, log);
    hitboxes::sweep_up(world, rules);
    flow::advance(world, rules, &mut scratch.crowd, log);
    if let Some(custom) = &rules.custom {
        game::run_hook(custom, (world, rules, scratch), log, first_event, true);
    }
    world.tick = world.tick + 1;
    trace::extend_tracks(world, rules, scratch);
}

/// Working memory for [`tick`]. It is never saved, and nothing in it reaches the next tick.
#[derive(Debug)]
pub struct Scratch {
    crowd: Crowd,
    /// How far each body is pushed by others, in fixed point, so that the sums are the same in any order.
    shoves: Vec<IVec2>,
    /// The indices of those that are pushed at all.
    shoved: Vec<u32>,
    contacts: Vec<Contact>,
    fliers: Vec<contact::Flier>,
    claims: Vec<Claimed>,
    extended: Vec<u32>,
    near_miss_m: Option<f32>,
    fault: Option<crate::custom::Fault>,
}

impl Scratch {
    /// Working memory for matches under `rules`.
    pub fn new(rules: &Rules) -> Self {
        Self::with_room(rules, rules.arena.monsters.len() + usize::from(rules.mode.limits.players))
    }

    pub(crate) fn with_room(rules: &Rules, characters: usize) -> Self {
        Self {
            crowd: Crowd::new(rules, characters),
            shoves: Vec::with_capacity(characters),
            shoved: Vec::with_capacity(characters),
            contacts: Vec::with_capacity(64 + 4 * characters.min(256)),
            fliers: Vec::with_capacity(if rules.mode.combat.projectiles_clash {
                rules.mode.limits.hitboxes as usize
            } else {
                0
            }),
            claims: Vec::with_capacity(characters.min(256)),
            extended: Vec::with_capacity(characters),
            near_miss_m: None,
            fault: None,
        }
    }

    /// With a distance, [`contacts`](Self::contacts) also lists misses within it, and those who were already hit. That
    /// changes no outcome.
    pub fn explain(&mut self, near_miss_m: Option<f32>) {
        self.near_miss_m = near_miss_m;
    }

    /// Each hitbox and character that met on the last tick, with the rule that decided what came of it.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The claims that came with the last tick's shots, and what came of each.
    #[doc(hidden)]
    pub fn claims(&self) -> &[Claimed] {
        &self.claims
    }

    /// The characters that the last tick can have changed: all but the monsters that rest.
    #[doc(hidden)]
    pub fn active(&self) -> impl ExactSizeIterator<Item = CharacterId> {
        self.crowd.active.iter().map(|&index| self.crowd.spots[index as usize].id)
    }

    /// The indices of the tracks that got a key on the last tick.
    #[doc(hidden)]
    pub fn extended(&self) -> &[u32] {
        &self.extended
    }

    /// Where the character at `index` was as the last tick began.
    pub fn place(&self, index: usize) -> Vec3 {
        self.crowd.spots[index].position
    }

    /// Calls `visit` with the index of each character, dead or alive, that was this near along the ground as the last tick
    /// began.
    #[doc(hidden)]
    pub fn each_within(&self, centre: Vec3, distance_m: f32, visit: impl FnMut(usize)) {
        self.crowd.each_within(centre, distance_m, visit);
    }
}

/// Where a tick's events go.
struct Log<'a> {
    tick: Tick,
    events: &'a mut Events,
}

impl Log<'_> {
    fn add(&mut self, source: Source, position: Vec3, kind: EventKind) {
        self.add_against(source, None, position, kind);
    }

    fn add_against(&mut self, source: Source, victim: Option<CharacterId>, position: Vec3, kind: EventKind) {
        self.events.push(Event { tick: self.tick, source, victim, position, kind });
    }
}
