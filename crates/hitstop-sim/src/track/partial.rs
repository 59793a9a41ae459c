//! The part of a world that a client has under area sync.

use super::{Badge, Defence, Doing, Key, Moment, Own, Progress, Sighting, Thing, Track, Tracks};
use crate::rules::{Effect, Inflict, MONSTER_TEAM, StatusId};
use crate::shape::Frame;
use crate::world::{Action, Character};
use crate::{
    AttackView, CharacterId, CharacterView, Events, Input, Inputs, MonsterView, Rules, Scratch, Snapshot, State,
    Statuses, Tick, View, World,
};

/// A client's own character, and the tracks of those near it. The same [`tick`](crate::tick) plays it: the others are
/// puppets, which are tested against but never moved or damaged.
pub struct Partial {
    world: World,
    scratch: Scratch,
    inputs: Inputs,
}

impl Partial {
    /// It knows of nobody yet. A spectator has no character.
    pub fn new(rules: &Rules, me: Option<CharacterId>) -> Self {
        let nobody = CharacterId::new(u32::MAX);
        let world = World { focus: me.or(nobody), ..World::empty(rules, 0) };
        Self { world, scratch: Scratch::with_room(rules, 0), inputs: Inputs::default() }
    }

    /// The tick that is played next.
    pub fn tick(&self) -> Tick {
        self.world.tick
    }

    /// How far the match has come by then.
    pub fn progress(&self) -> Progress {
        self.world.progress
    }

    /// Those that it knows of.
    pub fn tracks(&self) -> &Tracks {
        &self.world.tracks
    }

    /// Adds a character, or a key to one that it knows. `None` if that does not fit the rules or what it knows.
    pub fn meet(&mut self, badge: Badge, key: Key, rules: &Rules) -> Option<()> {
        match self.world.tracks.binary_search_by_key(&badge.id, |track| track.badge.id) {
            Ok(index) if self.world.tracks[index].badge == badge => self.extend(index, key, rules),
            Err(index) if badge.kind.is_in(rules) && key.fits(&rules[badge.kind], rules) => {
                self.world.tracks.insert(index, badge, key);
                self.world.characters.insert(index, self.world.tracks[index].puppet());
                Some(())
            }
            _ => None,
        }
    }

    /// Adds a key to the track at `index`. `None` if it does not fit.
    pub fn extend(&mut self, index: usize, key: Key, rules: &Rules) -> Option<()> {
        let track = self.world.tracks.get(index).filter(|track| key.fits(&rules[track.badge.kind], rules))?;
        if key.tick.since(track.key.tick) > 0 {
            self.world.tracks.extend(index, key);
        } else {
            // The key that ends a halt can be older than the halt.
            self.world.tracks.replace(index, key);
        }
        self.world.restore_puppet(index);
        Some(())
    }

    /// From `now`, holds the character at `index` where its track had it at `last_known`. `None` if there is none.
    pub fn halt(&mut self, index: usize, last_known: Tick, now: Tick, rules: &Rules) -> Option<()> {
        let Track { badge, key, .. } = self.world.tracks.get(index)?;
        let position = key.carried_to(last_known, &rules[badge.kind], rules).position;
        let key = key.carried_to(now, &rules[badge.kind], rules);
        self.extend(index, Key { position, velocity: [0; 3], doing: Doing { falls: false, ..key.doing }, ..key }, rules)
    }

    /// Forgets the character at `index`.
    pub fn forget(&mut self, index: usize) {
        self.world.dismiss(index);
    }

    /// Forgets the keys that ended more than `kept_ticks` before `now`.
    pub fn forget_keys(&mut self, now: Tick, kept_ticks: u16) {
        self.world.tracks.age(now, kept_ticks, 0.0);
    }

    /// Goes to `tick`, with the match and its own character as they were then. `None` if `own` is not that character.
    pub fn restore(&mut self, tick: Tick, progress: Progress, own: Option<&Own>, rules: &Rules) -> Option<()> {
        (self.world.tick, self.world.progress) = (tick, progress);
        let Some(own) = own else { return Some(()) };
        let index = self.own_index()?;
        let badge = self.world.tracks[index].badge;
        ((badge.id, badge.kind) == (own.character.id, own.character.kind)).then_some(())?;
        self.world.characters[index] = own.character;
        self.world.hitboxes.clear();
        self.world.hitboxes.extend(own.hitboxes(rules));
        Some(())
    }

    /// The state of the custom rules, as it was last set.
    pub fn custom_state(&self) -> &[u8] {
        self.world.custom_state()
    }

    /// Takes the host's state of the custom rules. `None` if it is not one of theirs.
    pub fn set_custom_state(&mut self, state: &[u8], rules: &Rules) -> Option<()> {
        rules.custom.as_ref().filter(|custom| custom.hooks.accepts(state))?;
        self.world.custom.as_mut()?.state = state.try_into().ok()?;
        Some(())
    }

    /// Saves its own character.
    pub fn save(&self, own: &mut Own) {
        if let Some(index) = self.own_index() {
            own.capture(&self.world, index, 0..self.world.hitboxes.len());
        }
    }

    fn own_index(&self) -> Option<usize> {
        self.world.index_of(self.world.focus?)
    }

    /// Plays a tick of its own character, and appends what happened to `events`.
    pub fn play(&mut self, input: Input, rules: &Rules, events: &mut Events) {
        self.inputs.clear();
        self.inputs.players.extend(self.world.focus.map(|me| (me, input)));
        crate::tick(&mut self.world, rules, &self.inputs, &mut self.scratch, events);
    }

    /// The contacts of the last tick.
    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// How a character is posed at `moment`.
    pub fn animation(&self, id: CharacterId, moment: Moment, rules: &Rules) -> Option<Snapshot> {
        Some(self.world.tracks.sighting(self.world.index_of(id)?, moment, rules)?.animation)
    }

    /// Fills `view` with its own character as it is, and the others as they were at `moment`.
    pub fn capture(&self, moment: Moment, view: &mut View, rules: &Rules) {
        let world = &self.world;
        view.capture_match(world, rules);
        world.hitboxes.iter().for_each(|hitbox| view.add_hitbox(hitbox, rules));
        for (index, track) in world.tracks.iter().enumerate() {
            if world.focus == Some(track.badge.id) {
                view.characters.push(world.characters[index].view(rules));
            } else if let Some(seen) =
                world.tracks.sighting(index, moment, rules).filter(|it| it.key.doing.state != State::Out)
            {
                view.characters.push(seen.view(track.badge, moment, rules));
                seen.show_hitboxes(track.badge, moment, view, rules);
            }
        }
    }
}

impl Track {
    /// What stands for its character in a client's world.
    fn puppet(&self) -> Character {
        let (Badge { id, kind, team, colour }, Key { doing, animation, vitals, .. }) = (self.badge, self.key);
        let (facing, teleports, damage) = (self.key.facing(), doing.teleports, vitals.damage);
        let statuses = self.key.statuses();
        Character { id, kind, team, colour, facing, teleports, animation, damage, statuses, ..Character::default() }
    }
}

impl World {
    /// Puts a puppet back as its track has it.
    pub(crate) fn restore_puppet(&mut self, index: usize) {
        if self.focus.is_some_and(|me| me != self.characters[index].id) {
            self.characters[index] = self.tracks[index].puppet();
        }
    }

    /// Puts the puppets where the one who is played sees them.
    pub(crate) fn place_puppets(&mut self, rules: &Rules) {
        let Some(me) = self.focus.and_then(|me| self.index_of(me)) else { return };
        let moment = self.moment_seen_by(me, rules).unwrap_or(Moment::of(self.tick));
        for (index, puppet) in self.characters.iter_mut().enumerate().filter(|(index, _)| *index != me) {
            let is_alive = self.tracks.keys(index, moment).is_some_and(|(key, _)| key.doing.state.is_alive());
            puppet.position = self.tracks.position(index, moment, rules).unwrap_or_default();
            puppet.action = if is_alive { Action::Free } else { Action::Out };
        }
    }

    /// The moment at which the character at `index` meets the others; `None` for the present.
    pub(crate) fn moment_seen_by(&self, index: usize, rules: &Rules) -> Option<Moment> {
        let moment = Moment::near(self.characters[index].input.seen?, self.tick);
        let most_ticks = rules.mode.area()?.rewind_ticks;
        match self.focus {
            Some(_) => Some(moment),
            None => (most_ticks > 0).then(|| moment.within(self.tick + 1 - u32::from(most_ticks), self.tick)),
        }
    }
}

impl Key {
    fn statuses(&self) -> Statuses {
        let mut statuses = Statuses::default();
        let on =
            (0..u16::BITS - self.vitals.statuses.leading_zeros()).filter(|bit| self.vitals.statuses >> bit & 1 == 1);
        on.for_each(|bit| statuses.inflict(Inflict { status: StatusId(bit as u8), ticks: 1 }));
        statuses
    }
}

impl Sighting<'_> {
    fn view(&self, badge: Badge, moment: Moment, rules: &Rules) -> CharacterView {
        let (Badge { id, kind, team, colour }, Key { doing, vitals, .. }) = (badge, *self.key);
        let strike = self.key.strike_at(moment.tick, rules);
        let attack = strike.map(|it| {
            let charging =
                doing.paused && rules[it.of].stages[usize::from(it.stage)].charge.is_some_and(|at| at.at == it.age);
            AttackView {
                of: it.of,
                slot: None,
                stage: it.stage,
                age: it.age,
                connected: false,
                charging,
                charge: it.charge(),
            }
        });
        CharacterView {
            id,
            kind,
            team,
            colour,
            position: self.position,
            velocity: self.key.carried_velocity(moment.tick, &rules[kind], rules),
            facing: self.facing,
            aim: self.key.aim(),
            grounded: !doing.defence.contains(Defence::AIRBORNE),
            teleports: doing.teleports,
            state: doing.state,
            locked_ticks: strike.map_or(0, |it| rules[it.of].stages[usize::from(it.stage)].ticks - 1 - it.age),
            hitstop_ticks: u8::from(doing.paused && !attack.is_some_and(|attack| attack.charging)),
            invulnerable: doing.defence.contains(Defence::INVULNERABLE),
            armoured: doing.defence.intersects(Defence::ARMOURED | Defence::POISED),
            attack,
            animation: self.animation,
            damage: vitals.damage,
            stocks: vitals.stocks,
            kos: vitals.kos,
            deaths: vitals.deaths,
            statuses: self.key.statuses(),
            monster: (team == MONSTER_TEAM).then_some(MonsterView { mood: vitals.mood, target: None }),
            ..CharacterView::default()
        }
    }

    /// Adds the hitboxes that its stage has out, as far as the timeline tells.
    fn show_hitboxes(&self, badge: Badge, moment: Moment, view: &mut View, rules: &Rules) {
        let Some(strike) = self.key.strike_at(moment.tick, rules) else { return };
        let frame = Frame { origin: self.position, facing: self.facing };
        for (index, (start, effect)) in (0..).zip(&rules[strike.of].stages[usize::from(strike.stage)].timeline) {
            if let (&Effect::Hitbox(def), Some(age)) = (effect, strike.age.checked_sub(*start))
                && !rules[def].persists
                && rules[def].shape != crate::shape::Shape::Ray
            {
                let (source, pitch_rad) = (strike.source(badge.id, index), self.key.aim().pitch_rad());
                Thing { source, def, age, frame, pitch_rad, charge: strike.charge(), flying: None }
                    .show(0.0, view, rules);
            }
        }
    }
}
