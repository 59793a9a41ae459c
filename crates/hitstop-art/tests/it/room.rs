//! A match of the default pack, without any network.

use hitstop_pack::Pack;
use hitstop_sim::rules::Spawn;
use hitstop_sim::{
    Behaviour, CharacterId, CharacterView, Command, Dummy, EventKind, Events, Input, Inputs, Rules, Scratch, Side,
    Vec2, Vec3, View, World, tick,
};

pub(crate) const FIGHTERS: [&str; 2] = ["brawler", "pyro"];

pub(crate) fn rules(mode: &str, arena: Option<&str>) -> Rules {
    Pack::embedded().compile(mode, arena).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The default pack with more files.
pub(crate) fn pack_with(files: &[(&str, &str)]) -> Pack {
    let default = Pack::embedded();
    let more = files.iter().map(|(path, text)| (*path, text.as_bytes()));
    Pack::from_files(default.files().chain(more)).unwrap_or_else(|errors| panic!("{errors}"))
}

pub(crate) struct Room<'a> {
    pub rules: &'a Rules,
    pub view: View,
    /// Those of the last tick.
    pub events: Events,
    pub players: Vec<(CharacterId, Dummy)>,
    pub inputs: Inputs,
    world: World,
    scratch: Scratch,
}

impl<'a> Room<'a> {
    /// A room at the start of its first fight.
    pub(crate) fn new(rules: &'a Rules, players: &[(&str, Behaviour)], seed: u64) -> Self {
        let (world, scratch) = (World::new(rules, seed), Scratch::new(rules));
        let (view, inputs) = (View::default(), Inputs::default());
        let mut room = Self { rules, view, events: Events::new(), players: Vec::new(), inputs, world, scratch };
        let mut id = room.world.next_id();
        for (name, behaviour) in players {
            room.inputs.commands.push(Command::Join { id, kind: rules.kind_named(name).unwrap(), team: None });
            room.players.push((id, Dummy::new(rules, behaviour.clone(), seed * 1000 + u64::from(id.get()))));
            id = id.next();
        }
        room.step();
        while rules[room.view.phase].harmless {
            room.step();
        }
        room
    }

    pub(crate) fn id(&self, player: usize) -> CharacterId {
        self.players[player].0
    }

    pub(crate) fn player(&self, player: usize) -> &CharacterView {
        self.view.character(self.id(player)).unwrap()
    }

    /// Puts a player somewhere on the next tick, facing along X.
    pub(crate) fn place(&mut self, player: usize, position: [f32; 3], facing_x: f32) {
        let spawn = Spawn { position: Vec3::from(position), facing: Vec2::X * facing_x };
        self.inputs.commands.push(Command::Place(self.id(player), spawn));
    }

    pub(crate) fn step(&mut self) {
        self.step_with(None);
    }

    /// Plays a tick, with this input in place of the first player's own.
    pub(crate) fn step_with(&mut self, first: Option<Input>) {
        self.inputs.players.clear();
        for (index, (id, dummy)) in self.players.iter_mut().enumerate() {
            let input = first.filter(|_| index == 0).unwrap_or_else(|| dummy.input(&self.view, self.rules, *id));
            self.inputs.players.push((*id, input));
        }
        self.events.clear();
        tick(&mut self.world, self.rules, &self.inputs, &mut self.scratch, &mut self.events);
        self.inputs.commands.clear();
        self.view.capture(&self.world, self.rules);
    }

    /// Plays for this long, showing `watch` each tick.
    pub(crate) fn run(&mut self, seconds: u32, mut watch: impl FnMut(&Self)) {
        for _ in 0..seconds * u32::from(self.rules.mode.tick_hz) {
            self.step();
            watch(self);
        }
    }

    /// Plays the match to its end, and gives the winner's number; `None` for a draw.
    pub(crate) fn finish(&mut self, mut watch: impl FnMut(&Self)) -> Option<usize> {
        for _ in 0..600 * u32::from(self.rules.mode.tick_hz) {
            self.step();
            watch(self);
            for event in &self.events {
                if let EventKind::MatchEnded(winner) = event.kind {
                    return self.players.iter().position(|(id, _)| winner == Some(Side::Solo(*id)));
                }
            }
        }
        panic!("no result after ten minutes on {}: {:#?}", self.rules.arena.name, self.view.characters);
    }

    pub(crate) fn count(&self, wanted: impl Fn(&EventKind) -> bool) -> usize {
        self.events.iter().filter(|event| wanted(&event.kind)).count()
    }
}

pub(crate) fn is_hit(kind: &EventKind) -> bool {
    matches!(kind, EventKind::Hit { .. })
}
