//! Bots: players that read a [`View`] and the frame data, and know no character or mode by name.

mod defence;
mod dummy;
mod goal;
mod gunplay;
mod hands;
mod neutral;
mod offence;
mod playbook;
mod sight;
mod skill;
mod travel;

pub use dummy::{Behaviour, Dummy};

use crate::rules::Condition;
use crate::{Buttons, CharacterId, Input, Random, Rules, View};
use hands::Hands;
use playbook::Playbook;
use sight::{Eyes, Foe, Scene};
use skill::Skill;
use std::sync::Arc;

/// A computer player. The same rules, level, seed and views give the same inputs on every platform.
#[derive(Clone, Debug)]
pub struct Bot {
    playbook: Arc<Playbook>,
    mind: Mind,
}

/// All that a bot remembers from one tick to the next.
#[derive(Clone, Debug)]
struct Mind {
    skill: Skill,
    random: Random,
    eyes: Eyes,
    hands: Hands,
    plan: neutral::Plan,
    follow: offence::FollowThrough,
    wary: defence::Wariness,
    route: travel::Route,
    footwork: gunplay::Footwork,
}

impl Bot {
    /// A bot of `level` 1 to 9, whose reaction takes from 24 f down to none. Other levels count as the nearest.
    pub fn new(rules: &Rules, level: u8, seed: u64) -> Self {
        Self::with(Arc::new(Playbook::new(rules)), rules, level, seed)
    }

    /// The same as [`new`](Self::new) for the rules that this one was made for, without working out their moves again.
    pub fn another(&self, rules: &Rules, level: u8, seed: u64) -> Self {
        Self::with(self.playbook.clone(), rules, level, seed)
    }

    fn with(playbook: Arc<Playbook>, rules: &Rules, level: u8, seed: u64) -> Self {
        let mind = Mind {
            skill: Skill::new(level, rules),
            random: Random::new(seed),
            eyes: Eyes::default(),
            hands: Hands::default(),
            plan: neutral::Plan::default(),
            follow: offence::FollowThrough::default(),
            wary: defence::Wariness::default(),
            route: travel::Route::default(),
            footwork: gunplay::Footwork::default(),
        };
        Self { playbook, mind }
    }

    /// What `me` does on the tick after `view`. Call it once per tick, with the rules that the bot was made for. It
    /// allocates nothing.
    pub fn input(&mut self, view: &View, rules: &Rules, me: CharacterId) -> Input {
        let playing = view.character(me).filter(|me| me.state.is_alive() && !rules[view.phase].ignores_input);
        let mut input = match playing {
            Some(me) => self.mind.play(&Scene { view, rules, me, kind: &rules[me.kind], playbook: &self.playbook }),
            None => self.mind.hands.let_go(),
        };
        input.held |= vote(view, rules);
        input
    }
}

/// The ready button, whenever the phase waits for it.
fn vote(view: &View, rules: &Rules) -> Buttons {
    let asked = rules[view.phase].exits.iter().any(|exit| exit.when == Condition::AllReady);
    if asked { Buttons::READY } else { Buttons::empty() }
}

impl Mind {
    fn play(&mut self, scene: &Scene) -> Input {
        let foe = self.eyes.watch(scene, self.skill.tracking_lag_ticks);
        self.route.note_footing(scene);
        self.hands.start_tick(scene, foe.as_ref());
        self.decide(scene, foe.as_ref());
        self.hands.input()
    }

    /// The most urgent concern comes first.
    fn decide(&mut self, scene: &Scene, foe: Option<&Foe>) {
        if self.hands.continue_motion(scene) {
            return;
        }
        if foe.is_some_and(|foe| self.shoot_it_out(scene, foe)) {
            return;
        }
        if scene.me.attack.is_some() {
            return self.follow_through(scene, foe);
        }
        self.follow.end();
        if scene.me.state.is_hitstun() {
            return self.endure(scene, foe);
        }
        if self.recover(scene) || self.defend(scene, foe) || self.detonate(scene) || self.seek_goal(scene, foe) {
            return;
        }
        match foe {
            Some(foe) if self.punish(scene, foe) => {}
            Some(foe) => self.contend(scene, foe),
            None => self.roam(scene),
        }
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.random.unit() < probability
    }

    /// A time between two numbers of frames, in ticks.
    fn some_ticks(&mut self, scene: &Scene, least_frames: u16, most_frames: u16) -> u16 {
        let extra = self.random.below(u32::from(most_frames - least_frames) + 1) as u16;
        scene.rules.mode.ticks_of_frames(least_frames + extra)
    }

    /// One of `choices`, each as likely as its weight; `None` if none weighs anything.
    fn pick<T>(&mut self, choices: impl IntoIterator<Item = (T, f32)>) -> Option<T> {
        let (mut picked, mut total) = (None, 0.0);
        for (choice, weight) in choices.into_iter().filter(|&(_, weight)| weight > 0.0) {
            total += weight;
            if picked.is_none() || self.chance(weight / total) {
                picked = Some(choice);
            }
        }
        picked
    }
}
