//! One press's worth of a move, and how to perform it on a dummy.

use crate::ring::{Ring, Run};
use crate::script::{bindings, is_open};
use crate::trace::{Moment, can_act};
use hitstop_pack::scenario::{Act, Action, Fighter, Heading, Setup};
use hitstop_sim::rules::{Chains, Counter, CounterId, KindId, MAX_COUNTERS, MoveId, OnLanding, Spawn, Stage, Stances};
use hitstop_sim::{Buttons, CharacterView, EventKind, Points, Rules, Vec2, Vec3};

pub(crate) const ATTACKER: usize = 0;
pub(crate) const DUMMY: usize = 1;
/// How long a run waits for projectiles once both fighters are free.
const LINGER_S: i32 = 5;
/// The longest run, should a move never end.
const LONGEST_S: i32 = 180;

/// A move from its first stage, or from a later one that a further press chains to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strike {
    pub kind: KindId,
    pub of: MoveId,
    pub stage: u8,
    /// How many presses it takes.
    pub presses: u8,
    pub charged: bool,
}

impl Strike {
    /// Every strike of a character, in order of slot.
    pub(crate) fn all(rules: &Rules, kind: KindId) -> Vec<Self> {
        let mut strikes = Vec::new();
        for of in moves(rules, kind) {
            let mut strike = Self { kind, of, stage: 0, presses: 1, charged: false };
            loop {
                let stages = strike.stages(rules);
                strikes.push(strike);
                strikes.extend(stages.iter().any(|it| it.charge.is_some()).then_some(Self { charged: true, ..strike }));
                if stages.last().is_none_or(|last| last.chains != Chains::OnPress) {
                    break;
                }
                strike = Self { stage: strike.stage + stages.len() as u8, presses: strike.presses + 1, ..strike };
            }
        }
        strikes
    }

    /// Its stages, up to the next that needs a press.
    fn stages(self, rules: &Rules) -> &[Stage] {
        let stages = &rules[self.of].stages[self.stage.into()..];
        &stages[..stages.iter().position(|stage| stage.chains == Chains::OnPress).map_or(stages.len(), |last| last + 1)]
    }

    pub(crate) fn name(self, rules: &Rules) -> String {
        let presses = if self.presses > 1 { format!(" {}", self.presses) } else { String::new() };
        format!("{}{presses}{}", rules[self.of].name, if self.charged { " charged" } else { "" })
    }

    pub(crate) fn is_aerial(self, rules: &Rules) -> bool {
        bindings(rules, self.kind, self.of).all(|binding| binding.stances == Stances::AIRBORNE)
    }

    pub(crate) fn needs_landing(self, rules: &Rules) -> bool {
        rules[self.of].stages.iter().any(|stage| stage.on_landing == OnLanding::Next)
    }

    /// The counters that must differ from their start for a press to start it, as a reload needs an empty gun.
    pub(crate) fn counters(self, rules: &Rules) -> Vec<(CounterId, i32)> {
        let ids = || (0..rules.counters.len()).map(|index| CounterId(index as u8));
        let near = |wanted: fn(&Counter) -> i32| {
            let mut values = [0; MAX_COUNTERS];
            for id in ids() {
                let ranges = rules[self.of].requires.iter().filter(|range| range.counter == id);
                values[usize::from(id.0)] =
                    ranges.fold(wanted(&rules[id]), |it, range| it.max(range.min).min(range.max));
            }
            values
        };
        let starts_it = |values: &[i32; MAX_COUNTERS]| {
            bindings(rules, self.kind, self.of).all(|binding| is_open(rules, self.kind, values, binding))
        };
        let choices = [near(|it| it.start), near(|it| it.min), near(|it| it.max)];
        let values = choices.into_iter().find(starts_it).unwrap_or(choices[0]);
        ids().zip(values).filter(|&(id, value)| value != rules[id].start).collect()
    }
}

/// The moves that a character has a press for, in order of slot.
pub(crate) fn moves(rules: &Rules, kind: KindId) -> Vec<MoveId> {
    let mut bindings = rules[kind].bindings.clone();
    bindings.sort_by_key(|it| (it.motion.is_some(), it.slot, it.stances.bits() & 1 == 0, it.stances.bits()));
    let mut moves = Vec::new();
    for binding in bindings {
        if !moves.contains(&binding.starts) {
            moves.push(binding.starts);
        }
    }
    moves
}

/// Where the two stand. The attacker faces +X.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spacing {
    pub attacker_height_m: f32,
    pub victim_height_m: f32,
    /// Between their centres; negative is behind the attacker.
    pub distance_cm: i32,
}

/// What the dummy does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dummy {
    Absent,
    Stands,
    Holds(Buttons),
    /// Once it has been hit, it steers back and spends its jumps.
    Recovers,
}

/// One go at a strike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt {
    pub strike: Strike,
    pub against: KindId,
    pub spacing: Spacing,
    pub dummy: Dummy,
    /// The dummy's damage at the start.
    pub damage: Points,
    /// The ground under the dummy.
    pub spot: Vec3,
}

/// How an attempt went. Running its `setup` again gives the same.
pub(crate) struct Performed {
    pub setup: Setup,
    pub run: Run,
    /// The tick of the strike's first frame, if it started.
    pub started: Option<i32>,
    /// The tick on which it first hit.
    pub landed: Option<i32>,
}

impl Attempt {
    pub(crate) fn setup(&self, rules: &Rules) -> Setup {
        let Spacing { attacker_height_m, victim_height_m, distance_cm } = self.spacing;
        let from = self.spot + Vec3::new(-distance_cm as f32 / 100.0, attacker_height_m, 0.0);
        let mut attacker = Fighter::new("attacker", self.strike.kind, Spawn { position: from, facing: Vec2::X });
        attacker.counters = self.strike.counters(rules);
        attacker.actions.push(self.press(0, 0, Act::Move(self.strike.of)));

        let place = Spawn { position: self.spot + Vec3::Y * victim_height_m, facing: Vec2::NEG_X };
        let mut dummy = Fighter { damage: self.damage, ..Fighter::new("dummy", self.against, place) };
        if rules.mode.teams > 0 {
            (attacker.team, dummy.team) = (Some(1), Some(2));
        }
        if let Dummy::Holds(buttons) = self.dummy {
            dummy.actions.push(Action::from(0, Act::Hold(buttons)));
        }
        Setup { seed: 1, fighters: if self.dummy == Dummy::Absent { vec![attacker] } else { vec![attacker, dummy] } }
    }

    pub(crate) fn lands(&self, ring: &mut Ring) -> bool {
        self.run(ring, |performed| performed.landed.is_none()).landed.is_some()
    }

    /// Runs until all is over, and keeps every tick.
    pub(crate) fn record(&self, ring: &mut Ring) -> (Performed, Vec<Moment>) {
        let mut trace = Vec::new();
        let performed = self.run(ring, |performed| {
            trace.push(Moment::of(&performed.run, performed.setup.fighters.len()));
            true
        });
        (performed, trace)
    }

    /// Runs until all is over, unless told to stop. The later presses depend on when stages start, so they are added
    /// to the setup as it goes.
    pub(crate) fn run(&self, ring: &mut Ring, mut goes_on: impl FnMut(&Performed) -> bool) -> Performed {
        let setup = self.setup(&ring.rules);
        let mut it = Performed { run: ring.start(&setup), setup, started: None, landed: None };
        let (mut quiet_ticks, mut clear_ticks) = (0, 0);
        while it.run.tick() < ring.ticks_in(LONGEST_S) && quiet_ticks < ring.ticks_in(LINGER_S) {
            ring.step(&it.setup, &mut [], &mut it.run);
            self.follow(&mut it, &ring.rules);
            if self.dummy == Dummy::Recovers && it.landed.is_some() {
                self.recover(&mut it);
            }
            let view = &it.run.bout.view;
            let must_land = |me: &CharacterView| self.dummy == Dummy::Recovers && me.id == it.run.ids.of(DUMMY);
            let is_at_rest = |me: &CharacterView| me.grounded && me.velocity.length() < 0.1;
            let is_settled =
                |me: &CharacterView| !me.state.is_alive() || (can_act(me) && (is_at_rest(me) || !must_land(me)));
            quiet_ticks = if view.characters.iter().all(is_settled) { quiet_ticks + 1 } else { 0 };
            // An explosion shows a tick after its projectile has gone.
            clear_ticks = if view.hitboxes.is_empty() { clear_ticks + 1 } else { 0 };
            let is_ko = self.dummy != Dummy::Absent && !it.run.fighter(DUMMY).state.is_alive();
            if !goes_on(&it) || is_ko || quiet_ticks.min(clear_ticks) > 1 {
                break;
            }
        }
        it
    }

    /// The press that starts `stage`. That of a charged strike is held until the charge is full.
    fn press(&self, tick: i32, stage: u8, act: Act) -> Action {
        if self.strike.charged && stage == self.strike.stage { Action::from(tick, act) } else { Action::at(tick, act) }
    }

    /// Notes what the last tick did, and chains or charges toward the strike.
    fn follow(&self, it: &mut Performed, rules: &Rules) {
        let (Strike { of, stage: wanted, .. }, played) = (self.strike, it.run.tick() - 1);
        let actions = &mut it.setup.fighters[ATTACKER].actions;
        let attack = it.run.fighter(ATTACKER).attack.filter(|attack| attack.of == of);
        if attack.is_some_and(|attack| attack.charge >= 1.0) {
            actions.iter_mut().for_each(|press| press.last = press.last.min(played));
        }
        for event in it.run.bout.events.iter().filter(|event| event.source.owner == Some(it.run.ids.of(ATTACKER))) {
            match event.kind {
                // A warp comes between the press and the first stage.
                EventKind::StageStarted { of: started, stage } if (started, stage) == (of, wanted) => {
                    it.started.get_or_insert(if stage == 0 { 0 } else { played });
                }
                EventKind::StageStarted { stage, .. } if stage < wanted => {
                    let waits = |_: &u8| rules[of].stages[usize::from(stage)].chains == Chains::OnPress;
                    let slot = attack.and_then(|attack| attack.slot).filter(waits);
                    actions.extend(slot.map(|slot| self.press(played + 1, stage + 1, Act::Hold(Buttons::slot(slot)))));
                }
                EventKind::Hit { .. } if it.started.is_some() => _ = it.landed.get_or_insert(played),
                _ => {}
            }
        }
    }

    fn recover(&self, it: &mut Performed) {
        let (me, tick) = (it.run.fighter(DUMMY), it.run.tick());
        let actions = &mut it.setup.fighters[DUMMY].actions;
        if !can_act(me) || me.grounded {
            return;
        }
        let home = Act::Stick(Heading::World(if me.position.x > self.spot.x { Vec2::NEG_X } else { Vec2::X }));
        match actions.iter_mut().rfind(|action| matches!(action.act, Act::Stick(_))) {
            Some(steering) if steering.act == home && steering.last == tick - 1 => steering.last = tick,
            _ => actions.push(Action::at(tick, home)),
        }
        if me.jumps_left > 0 && me.velocity.y < 0.0 && me.position.y < self.spot.y + 1.0 {
            // Held for long enough not to be a short hop.
            actions.push(Action { first: tick, last: tick + 30, act: Act::Hold(Buttons::JUMP) });
        }
    }
}
