//! A match that an experiment steps by hand.

use hitstop_sim::{CharacterId, Events, Inputs, Rules, Scratch, View, World};

/// The id of an experiment's fighter, counted from 0.
pub(crate) fn id_of(fighter: usize) -> CharacterId {
    CharacterId::new(fighter as u32 + 1).expect("the number is at least 1")
}

/// A match between two ticks.
#[derive(Clone)]
pub(crate) struct Bout {
    pub world: World,
    pub view: View,
    /// Those of the last tick.
    pub events: Events,
}

impl Bout {
    pub(crate) fn new(rules: &Rules, seed: u64) -> Self {
        Self { world: World::new(rules, seed), view: View::default(), events: Events::new() }
    }

    pub(crate) fn step(&mut self, rules: &Rules, scratch: &mut Scratch, inputs: &Inputs) {
        self.events.clear();
        hitstop_sim::tick(&mut self.world, rules, inputs, scratch, &mut self.events);
        self.view.capture(&self.world, rules);
    }
}
