//! A scripted match that reads like frame data.

use hitstop_pack::Pack;
use hitstop_sim::rules::{KindId, Spawn};
use hitstop_sim::*;
use std::sync::Arc;

/// Starts in a fight that never ends.
pub(crate) const ENDLESS: &str = "first_phase = 'test'\nphases.test.on_enter = 'reset_match'\n";
pub(crate) const NO_HITSTOP: &str = "combat.hitstop = false\n";
pub(crate) const FLAT: &str = "floor = { size = [200, 200] }\nspawns = [[-3, 0, 0], [3, 0, 0]]\n";

/// A move of 12 frames with a hitbox on frames 4 and 5. `hit` gives that hitbox's other keys.
pub(crate) fn strike(name: &str, hit: &str) -> String {
    format!("[moves.{name}]\nlength = 12\nhitboxes = {{ frames = '4-5', offset = [0, 1.1, 0.8], {hit} }}\n")
}

/// A character whose first slot is a [`strike`].
pub(crate) fn jabber(hit: &str) -> String {
    format!("slots.1 = 'jab'\n{}", strike("jab", hit))
}

pub(crate) const JAB: &str =
    "damage = 3, push = { distance = 0.2, length = 4, stun = 11 }, blockstun = 6, pushback = 0.1";

/// The rules of a pack with these files, and with `mode` laid over the built-in mode `base`.
pub(crate) fn rules_of(base: &str, mode: &str, files: &[(&str, &str)]) -> Rules {
    let mode = format!("extends = '{base}'\n{mode}");
    let usual = [("pack.toml", "format = 1"), ("arenas/test.toml", FLAT), ("modes/test.toml", &mode)];
    let usual = usual.into_iter().filter(|(path, _)| files.iter().all(|(given, _)| given != path));
    let pack = Pack::from_files(usual.chain(files.iter().copied())).unwrap_or_else(|errors| panic!("{errors}"));
    pack.compile("test", Some("test")).unwrap_or_else(|errors| panic!("{errors}"))
}

pub(crate) fn id(player: usize) -> CharacterId {
    CharacterId::new(player as u32 + 1).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() < 2e-3, "{found} is not {wanted}");
}

pub(crate) struct Fight {
    pub rules: Arc<Rules>,
    pub world: World,
    pub view: View,
    /// All since the fight began.
    pub events: Events,
    pub commands: Vec<Command>,
    pub players: Vec<Player>,
    pub scratch: Scratch,
    /// The tick of frame 1.
    start: Tick,
}

pub(crate) struct Player {
    pub id: CharacterId,
    /// The way along X that its script's 6 points, and that it aims.
    pub forward: f32,
    pub pitch_rad: f32,
    pub target: Option<CharacterId>,
    /// How many ticks before the end of each tick it sees the others.
    pub hindsight: Option<f32>,
    /// A letter for each frame: `s` startup, `A` active, `r` recovery, `X` struck, `G` guarded, `f` frozen, `h` hitstun,
    /// `b` blockstun, `D` dashing, `d` down, `w` getting up, `K` knocked out, `.` free.
    pub timeline: String,
    held: Buttons,
}

impl Fight {
    /// Two of `character`, 1.2 m apart, under the arena's rules without hitstop.
    pub(crate) fn arena(character: &str) -> Self {
        Self::under("arena", NO_HITSTOP, character)
    }

    /// The same under the duel's.
    pub(crate) fn duel(character: &str) -> Self {
        Self::under("duel", NO_HITSTOP, character)
    }

    pub(crate) fn under(base: &str, mode: &str, character: &str) -> Self {
        Self::new(rules_of(base, &format!("{ENDLESS}{mode}"), &[("characters/a.toml", character)]), 2).apart(1.2)
    }

    /// Players of the first kind who have just joined.
    pub(crate) fn new(rules: impl Into<Arc<Rules>>, players: usize) -> Self {
        Self::between(rules, &vec![KindId(0); players])
    }

    pub(crate) fn between(rules: impl Into<Arc<Rules>>, kinds: &[KindId]) -> Self {
        let rules = rules.into();
        let (world, scratch, view) = (World::new(&rules, 1), Scratch::new(&rules), View::default());
        let (events, commands, players) = Default::default();
        let mut fight = Self { rules, world, view, events, commands, players, scratch, start: Tick(0) };
        kinds.iter().for_each(|&kind| fight.join(kind));
        fight.play(&[], 1);
        fight.forget();
        fight
    }

    pub(crate) fn join(&mut self, kind: KindId) {
        let id = self.players.last().map_or(self.world.next_id(), |last| last.id.next());
        self.commands.push(Command::Join { id, kind, team: None });
        let forward = if self.players.is_empty() { 1.0 } else { -1.0 };
        let (timeline, held) = Default::default();
        self.players.push(Player { id, forward, pitch_rad: 0.0, target: None, hindsight: None, timeline, held });
    }

    /// With the first two facing each other across the origin.
    pub(crate) fn apart(self, distance_m: f32) -> Self {
        self.at(&[[-distance_m / 2.0, 0.0, 0.0], [distance_m / 2.0, 0.0, 0.0]])
    }

    pub(crate) fn at(mut self, places: &[[f32; 3]]) -> Self {
        places.iter().enumerate().for_each(|(player, &place)| self.place(player, place));
        self.play(&[], 1);
        self.forget();
        self
    }

    /// Puts a player somewhere on the next tick.
    pub(crate) fn place(&mut self, player: usize, position: [f32; 3]) {
        let Player { id, forward, .. } = self.players[player];
        self.commands.push(Command::Place(id, Spawn { position: position.into(), facing: Vec2::X * forward }));
    }

    pub(crate) fn set_damage(&mut self, player: usize, damage: f32) {
        self.commands.push(Command::SetDamage(self.players[player].id, Points::new(damage)));
    }

    /// Makes the next tick frame 1.
    pub(crate) fn forget(&mut self) {
        self.events.clear();
        self.players.iter_mut().for_each(|player| player.timeline.clear());
        self.start = self.world.tick;
    }

    /// Plays each player's script, then neutral input, for `ticks` in all.
    ///
    /// A word is one tick, or `N` ticks if it ends in `*N`. A digit is a direction on the number pad, and `z` is along Z.
    /// `a` to `f` are the slots, `j` is jump, `x` dash, `s` sprint and `g` guard. A small letter is a tap, and a capital
    /// is held.
    pub(crate) fn play(&mut self, scripts: &[&str], ticks: usize) -> &mut Self {
        let mut scripts: Vec<_> = scripts.iter().map(|script| words(script)).collect();
        for _ in 0..ticks {
            let now = self.world.tick;
            let mut words = scripts.iter_mut().map(|script| script.next().unwrap_or_default());
            let input = |player: &mut Player| (player.id, player.input(words.next().unwrap_or_default(), now));
            let players = self.players.iter_mut().map(input).collect();
            self.step(players);
        }
        self
    }

    pub(crate) fn step(&mut self, players: Vec<(CharacterId, Input)>) {
        let (inputs, earlier) = (Inputs { players, commands: std::mem::take(&mut self.commands) }, self.events.len());
        let frozen: Vec<_> = self.view.characters.iter().filter(|it| it.hitstop_ticks > 0).map(|it| it.id).collect();
        tick(&mut self.world, &self.rules, &inputs, &mut self.scratch, &mut self.events);
        self.view.capture(&self.world, &self.rules);
        for player in &mut self.players {
            let seen = self.view.character(player.id);
            let letter =
                seen.map(|it| letter(it, frozen.contains(&it.id), &self.events[earlier..], &self.view, &self.rules));
            player.timeline.extend(letter);
        }
    }

    /// Plays neutral input until the phase is this one, and tells how many ticks that took.
    pub(crate) fn until(&mut self, phase: &str) -> usize {
        (1..20_000).find(|_| self.play(&[], 1).phase() == phase).unwrap_or_else(|| panic!("no phase {phase}"))
    }

    pub(crate) fn phase(&self) -> &str {
        &self.rules[self.view.phase].name
    }

    #[track_caller]
    pub(crate) fn expect(&mut self, player: usize, timeline: &str) -> &mut Self {
        assert_eq!(self.players[player].timeline, timeline, "player {player}");
        self
    }

    /// The frames on which such events happened.
    pub(crate) fn frames(&self, wanted: impl Fn(&Event) -> bool) -> Vec<i32> {
        self.events.iter().filter(|event| wanted(event)).map(|event| event.tick.since(self.start) + 1).collect()
    }

    /// The frames on which a player was hit.
    pub(crate) fn hits_on(&self, player: usize) -> Vec<i32> {
        self.frames(|event| is_hit(event) && event.victim == Some(self.players[player].id))
    }

    /// The frame, move and stage of each start of a stage, such as `13 jab/1`.
    pub(crate) fn starts(&self, player: usize) -> Vec<String> {
        let own = self.events.iter().filter(|event| event.source.owner == Some(self.players[player].id));
        let describe = |event: &Event| match event.kind {
            EventKind::StageStarted { of, stage } => {
                Some(format!("{} {}/{stage}", event.tick.since(self.start) + 1, self.rules[of].name))
            }
            _ => None,
        };
        own.filter_map(describe).collect()
    }

    pub(crate) fn damage(&self, player: usize) -> f32 {
        self[player].damage.get()
    }

    /// The monster of the arena's spawn point with this number, from 0.
    pub(crate) fn monster(&self, number: usize) -> &CharacterView {
        self.view.character(id(number)).unwrap()
    }

    pub(crate) fn verdicts(&self) -> Vec<Verdict> {
        self.scratch.contacts().iter().map(|contact| contact.verdict).collect()
    }
}

impl std::ops::Index<usize> for Fight {
    type Output = CharacterView;
    fn index(&self, player: usize) -> &CharacterView {
        self.view.character(self.players[player].id).unwrap()
    }
}

pub(crate) fn is_hit(event: &Event) -> bool {
    matches!(event.kind, EventKind::Hit { .. })
}

pub(crate) fn words(script: &str) -> impl Iterator<Item = &str> {
    script.split_whitespace().flat_map(|word| {
        let (word, count) = word.split_once('*').unwrap_or((word, "1"));
        std::iter::repeat_n(word, count.parse().unwrap())
    })
}

impl Player {
    fn input(&mut self, word: &str, now: Tick) -> Input {
        let (mut stick, mut tapped, mut held) = (Vec2::ZERO, Buttons::empty(), Buttons::empty());
        for letter in word.bytes() {
            let button = match letter.to_ascii_lowercase() {
                digit @ b'1'..=b'9' => {
                    stick.x = (f32::from((digit - b'1') % 3) - 1.0) * self.forward;
                    [Buttons::CROUCH, Buttons::empty(), Buttons::JUMP][usize::from(digit - b'1') / 3]
                }
                slot @ b'a'..=b'f' => Buttons::slot(slot - b'a'),
                b'j' => Buttons::JUMP,
                b'x' => Buttons::DASH,
                b's' => Buttons::SPRINT,
                b'g' => Buttons::GUARD,
                b'r' => Buttons::READY,
                other => {
                    stick.y = f32::from(other == b'z');
                    Buttons::empty()
                }
            };
            *if letter.is_ascii_lowercase() { &mut tapped } else { &mut held } |= button;
        }
        let pressed = tapped | (held - std::mem::replace(&mut self.held, held));
        let seen = self.hindsight.map(|ticks| track::Moment::of(now + 1).plus((-256.0 * ticks) as i32).seen());
        let aim = Aim::new(self.forward * std::f32::consts::FRAC_PI_2, self.pitch_rad);
        Input { stick: Stick::new(stick), aim, target: self.target, held, pressed, seen }
    }
}

fn letter(me: &CharacterView, frozen: bool, events: &[Event], view: &View, rules: &Rules) -> char {
    let struck = events.iter().filter(|event| event.victim == Some(me.id)).find_map(|event| match event.kind {
        EventKind::Hit { impact, .. } => Some(if impact == Impact::Guarded { 'G' } else { 'X' }),
        _ => None,
    });
    let is_active = view.hitboxes.iter().any(|hitbox| hitbox.source.owner == Some(me.id));
    let is_early = |attack: AttackView| attack.age < rules[attack.of].stages[usize::from(attack.stage)].startup_ticks;
    struck.unwrap_or(match me.state {
        State::Dead | State::Out => 'K',
        _ if frozen => 'f',
        State::Attack if me.attack.is_some_and(is_early) => 's',
        State::Attack if is_active => 'A',
        State::Attack => 'r',
        state if state.is_hitstun() => 'h',
        State::Guard | State::CrouchGuard => 'b',
        State::Dash | State::Dodge | State::Slide => 'D',
        State::Down => 'd',
        State::WakeUp => 'w',
        _ => '.',
    })
}
