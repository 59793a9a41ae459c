//! Runs experiments: fighters are placed and scripted, and the real `tick` does the rest.

use crate::bout::Bout;
use crate::script;
use crate::venue::{is_fight, rules_at};
use hitstop_pack::scenario::{Act, Setup, Venue};
use hitstop_sim::rules::KindId;
use hitstop_sim::{
    Bot, Buttons, CharacterId, CharacterView, Command, Input, Inputs, Points, Random, Rules, Scratch, Tick,
};
use std::sync::{Arc, OnceLock};

/// A host plays this many commands on one tick.
const COMMANDS_PER_TICK: usize = 8;
const LONGEST_INTRO_S: i32 = 300;

/// The ids of an experiment's fighters, who join one after the other. This is the first's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ids(pub CharacterId);

impl Ids {
    pub(crate) fn of(self, fighter: usize) -> CharacterId {
        (0..fighter).fold(self.0, |id, _| id.next())
    }
}

fn conditions(setup: &Setup, ids: Ids) -> impl Iterator<Item = Command> {
    setup.fighters.iter().enumerate().flat_map(move |(index, fighter)| {
        let id = ids.of(index);
        let damage = (fighter.damage != Points::ZERO).then_some(Command::SetDamage(id, fighter.damage));
        let counters = fighter.counters.iter().map(move |&(counter, value)| Command::SetCounter(id, counter, value));
        damage.into_iter().chain(counters)
    })
}

/// Adds the commands of one tick. The match restarts on tick `-lead_ticks`.
pub(crate) fn add_commands(setup: &Setup, ids: Ids, tick: i32, lead_ticks: i32, commands: &mut Vec<Command>) {
    let fighters = || setup.fighters.iter().enumerate().map(|(index, fighter)| (ids.of(index), fighter));
    match tick {
        _ if tick == -lead_ticks => commands.push(Command::Restart),
        // The earlier ones are for the views that motions, and the input of tick 0, are made from.
        _ if [1 - lead_ticks, -1, 0].contains(&tick) => {
            commands.extend(fighters().map(|(id, fighter)| Command::Place(id, fighter.start)));
        }
        ..=-2 => {
            let later = (-2 - tick) as usize * COMMANDS_PER_TICK;
            commands.extend(conditions(setup, ids).skip(later).take(COMMANDS_PER_TICK));
        }
        _ => {}
    }
    for (id, fighter) in fighters() {
        commands.extend(fighter.actions.iter().filter_map(|action| match action.act {
            Act::Damage(damage) if action.first == tick => Some(Command::SetDamage(id, damage)),
            _ => None,
        }));
    }
}

/// An experiment between two ticks.
#[derive(Clone)]
pub(crate) struct Run {
    pub bout: Bout,
    pub ids: Ids,
    /// The world's tick that is the experiment's tick 0.
    zero: Tick,
}

impl Run {
    /// The experiment's tick that is played next.
    pub(crate) fn tick(&self) -> i32 {
        self.bout.world.tick.since(self.zero)
    }

    pub(crate) fn fighter(&self, index: usize) -> &CharacterView {
        self.bout.view.character(self.ids.of(index)).expect("fighters never leave")
    }
}

/// The rules at one venue, and the memory to run them.
pub(crate) struct Ring {
    pub rules: Arc<Rules>,
    pub venue: Venue,
    /// From a restart to the first tick of the fight; `None` if the phases never get there.
    intro_ticks: Option<i32>,
    /// Its bots all share what this one has worked out.
    first_bot: OnceLock<Bot>,
    scratch: Scratch,
    inputs: Inputs,
}

impl Ring {
    pub(crate) fn new(rules: &Rules, venue: Venue, fighters: usize) -> Self {
        let rules = Arc::new(rules_at(venue, rules, fighters));
        let (scratch, inputs) = (Scratch::new(&rules), Inputs::default());
        let mut ring = Self { rules, venue, intro_ticks: None, first_bot: OnceLock::new(), scratch, inputs };
        ring.intro_ticks = ring.time_intro(fighters);
        ring
    }

    /// Whether the phases lead to one in which fighters can act and be hit.
    pub(crate) fn reaches_fight(&self) -> bool {
        self.intro_ticks.is_some()
    }

    pub(crate) fn ticks_in(&self, seconds: i32) -> i32 {
        seconds * i32::from(self.rules.mode.tick_hz)
    }

    /// How many ticks it takes to get from a restart to the start of `setup`.
    pub(crate) fn lead_ticks(&self, setup: &Setup) -> i32 {
        let early_ticks = setup.fighters.iter().flat_map(|fighter| {
            fighter.actions.iter().map(|it| script::lead_ticks(&it.act, fighter.kind, &self.rules) - it.first)
        });
        let commands = conditions(setup, Ids(CharacterId::FIRST)).count();
        let command_ticks = 1 + commands.div_ceil(COMMANDS_PER_TICK) as i32;
        (2 + early_ticks.fold(command_ticks, i32::max)).max(self.intro_ticks.unwrap_or(0))
    }

    pub(crate) fn bots(&self, setup: &Setup) -> Vec<Option<Bot>> {
        let mut seeds = Random::new(setup.seed);
        let mut bot = |level| {
            let first = self.first_bot.get_or_init(|| Bot::new(&self.rules, level, 0));
            first.another(&self.rules, level, seeds.next_u64())
        };
        setup.fighters.iter().map(|it| it.bot.map(&mut bot)).collect()
    }

    /// The match just before tick 0.
    pub(crate) fn start(&mut self, setup: &Setup) -> Run {
        let mut run = self.join(setup.seed, setup.fighters.iter().map(|fighter| (fighter.kind, fighter.team)));
        let lead_ticks = self.lead_ticks(setup);
        run.zero = run.bout.world.tick + lead_ticks as u32;
        while run.tick() < 0 {
            self.play(setup, &mut [], lead_ticks, &mut run);
        }
        run
    }

    /// Plays one tick, in which fighters without a bot in `bots` follow their actions.
    pub(crate) fn step(&mut self, setup: &Setup, bots: &mut [Option<Bot>], run: &mut Run) {
        self.play(setup, bots, i32::MAX, run);
    }

    fn play(&mut self, setup: &Setup, bots: &mut [Option<Bot>], lead_ticks: i32, run: &mut Run) {
        self.inputs.clear();
        add_commands(setup, run.ids, run.tick(), lead_ticks, &mut self.inputs.commands);
        let mut bots = bots.iter_mut();
        let cue = script::Cue { tick: run.tick(), view: &run.bout.view, rules: &self.rules, ids: run.ids };
        for (index, fighter) in setup.fighters.iter().enumerate() {
            let (id, bot) = (run.ids.of(index), bots.next().and_then(Option::as_mut));
            self.inputs.players.push((id, cue.input(fighter, id, bot)));
        }
        run.bout.step(&self.rules, &mut self.scratch, &self.inputs);
    }

    fn join(&mut self, seed: u64, fighters: impl Iterator<Item = (KindId, Option<u8>)>) -> Run {
        let mut bout = Bout::new(&self.rules, seed);
        let ids = Ids(bout.world.next_id());
        self.inputs.clear();
        let joins = fighters.enumerate().map(|(index, (kind, team))| Command::Join { id: ids.of(index), kind, team });
        self.inputs.commands.extend(joins);
        bout.step(&self.rules, &mut self.scratch, &self.inputs);
        Run { zero: bout.world.tick, bout, ids }
    }

    fn time_intro(&mut self, fighters: usize) -> Option<i32> {
        let Run { mut bout, ids, .. } = self.join(0, std::iter::repeat_n((KindId(0), None), fighters));
        let ready = Input { held: Buttons::READY, ..Input::default() };
        self.inputs.clear();
        self.inputs.players.extend((0..fighters).map(|fighter| (ids.of(fighter), ready)));
        self.inputs.commands.push(Command::Restart);
        (1..self.ticks_in(LONGEST_INTRO_S)).find(|_| {
            bout.step(&self.rules, &mut self.scratch, &self.inputs);
            self.inputs.commands.clear();
            is_fight(&self.rules[bout.view.phase])
        })
    }
}

impl Clone for Ring {
    fn clone(&self) -> Self {
        let (rules, first_bot) = (self.rules.clone(), self.first_bot.clone());
        Self { rules, first_bot, scratch: Scratch::new(&self.rules), inputs: Inputs::default(), ..*self }
    }
}
