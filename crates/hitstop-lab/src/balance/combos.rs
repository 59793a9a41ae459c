//! A beam search for true combos: after each hit, every way to hit again before the victim can act.

use super::{Combo, LOOP_S};
use crate::frames::nearest;
use crate::frames::strike::{ATTACKER, Attempt, DUMMY, Strike, moves};
use crate::points;
use crate::ring::{Ring, Run};
use crate::scenario::Draft;
use crate::script::lead_ticks;
use crate::trace::can_act;
use crate::venue::OPEN_GROUND;
use hitstop_pack::scenario::{Act, Action, Ground, Heading, Setup, Venue};
use hitstop_sim::level::{Block, BlockKind};
use hitstop_sim::rules::{Chains, Health, HitboxId, KindId, MoveId};
use hitstop_sim::{Buttons, EventKind, Points, Rules, State, Vec2, Vec3};
use std::collections::BTreeMap;

const WALLS_M: f32 = 50.0;
/// Where damage is a percent, combos are tried from each of these.
const PERCENTS: [f32; 3] = [0.0, 40.0, 80.0];
const SHORT_HITS: u32 = 4;
const COMBOS_SHOWN: usize = 5;
/// What a metre between the two costs a combo, in frames of advantage.
const FRAMES_PER_M: f32 = 10.0;

/// What the attacker does between a hit and its next press.
#[derive(Clone, Copy, PartialEq)]
enum Approach {
    Stand,
    Walk,
    Dash,
    Jump,
}

/// One attacker, victim and starting point.
pub(super) struct Search {
    pub kinds: [KindId; 2],
    at_wall: bool,
    damage: Points,
}

#[derive(Default)]
pub(super) struct Found {
    /// The most damaging from each first move.
    combos: Vec<Combo>,
    endless: Option<Combo>,
}

/// A combo, just after a hit.
#[derive(Clone)]
struct Link {
    setup: Setup,
    run: Run,
    steps: Vec<String>,
    first_hit_tick: i32,
    last_hit: HitboxId,
    hits: u32,
    damage: Points,
}

/// There are none where players cannot hit each other.
pub(super) fn searches(rules: &Rules, pairs: &[[KindId; 2]]) -> Vec<Search> {
    if rules.mode.teams == 1 && !rules.mode.friendly_fire {
        return Vec::new();
    }
    let is_wall = |block: &Block| block.kind == BlockKind::Solid;
    let has_walls = rules.arena.bounds.is_some() || rules.arena.level.blocks().iter().any(is_wall);
    let mut searches = Vec::new();
    for &kinds in pairs {
        let percents = if rules[kinds[1]].health == Health::Percent { &PERCENTS[..] } else { &[0.0] };
        for at_wall in [false, true].into_iter().filter(|&at_wall| has_walls || !at_wall) {
            searches.extend(percents.iter().map(|&percent| Search { kinds, at_wall, damage: Points::new(percent) }));
        }
    }
    searches
}

pub(super) fn loops(found: &[Found]) -> Vec<Combo> {
    let mut loops: Vec<_> = found.iter().filter_map(|found| found.endless.clone()).collect();
    loops.dedup_by(|a, b| (&a.character, &a.against) == (&b.character, &b.against));
    loops
}

/// Of one character's searches.
pub(super) fn best(found: &[Found]) -> Vec<Combo> {
    let mut all: Vec<_> = found.iter().flat_map(|it| &it.combos).collect();
    all.sort_by(|a, b| b.damage.total_cmp(&a.damage));
    let mut best: Vec<Combo> = Vec::new();
    for combo in all {
        if best.len() < COMBOS_SHOWN && best.iter().all(|better| better.steps[0] != combo.steps[0]) {
            best.push(combo.clone());
        }
    }
    best
}

/// Where searches run. Each is a copy of the rules, so it is made once for many.
pub(super) struct Grounds {
    open: Ring,
    walled: Ring,
}

impl Grounds {
    pub(crate) fn new(rules: &Rules) -> Self {
        let walled = Venue { ground: Ground::Flat { walls_m: Some(WALLS_M) }, phases: false };
        Self { open: Ring::new(rules, OPEN_GROUND, 2), walled: Ring::new(rules, walled, 2) }
    }
}

impl Search {
    pub(crate) fn run(&self, rules: &Rules, Grounds { open, walled }: &mut Grounds) -> Found {
        let ring = if self.at_wall { walled } else { &mut open.clone() };
        let (moves, mut best) = (moves(rules, self.kinds[0]), BTreeMap::<String, Link>::new());
        let mut links = self.openers(ring, open);
        while !links.is_empty() {
            if let Some(link) = links.iter().find(|it| it.run.tick() - it.first_hit_tick >= ring.ticks_in(LOOP_S)) {
                return Found { combos: Vec::new(), endless: Some(self.combo(ring, link, "loop")) };
            }
            let mut next = Vec::new();
            links.iter_mut().for_each(|link| link.extend(ring, &moves, &mut next));
            for link in next.iter().filter(|link| link.steps.len() > 1) {
                let kept = best.entry(link.steps[0].clone()).or_insert_with(|| link.clone());
                if link.damage > kept.damage {
                    *kept = link.clone();
                }
            }
            links = most_promising(next, rules);
        }
        let combos = best.iter().map(|(first, link)| self.combo(ring, link, &format!("{first} combo"))).collect();
        Found { combos, endless: None }
    }

    /// Each move's first hit, from as close as it lands.
    fn openers(&self, ring: &mut Ring, open: &mut Ring) -> Vec<Link> {
        let spot = if self.at_wall { Vec3::X * WALLS_M } else { Vec3::ZERO };
        let strikes = Strike::all(&ring.rules, self.kinds[0]).into_iter().filter(|strike| strike.presses == 1);
        let opener = |strike: Strike| {
            let attempt = Attempt { spot, damage: self.damage, ..nearest(open, strike, self.kinds[1])? };
            let performed = attempt.run(ring, |performed| performed.landed.is_none());
            let mut link = Link {
                first_hit_tick: performed.landed?,
                setup: performed.setup,
                run: performed.run,
                steps: vec![strike.name(&ring.rules)],
                last_hit: HitboxId(0),
                hits: 0,
                damage: Points::ZERO,
            };
            link.count_hits();
            Some(link)
        };
        strikes.filter_map(opener).collect()
    }

    fn combo(&self, ring: &Ring, link: &Link, title: &str) -> Combo {
        let [character, against] = self.kinds.map(|kind| ring.rules[kind].name.clone());
        let (last, hits) = (link.run.tick() - 1, link.hits);
        let draft = Draft::new(ring, &link.setup, last + 1)
            .expect(format!("event = \"hit\", by = \"attacker\", count = {hits}"))
            .expect_in(link.first_hit_tick, last, "who = \"dummy\", can_act = false");
        let description = format!("{character} lands {hits} hits, and {against} cannot act between them");
        Combo {
            scenario: draft.finish(&format!("{character} {title} on {against}"), &description),
            character,
            against,
            steps: link.steps.clone(),
            hits,
            damage: points(link.damage),
            from_damage: points(self.damage),
            at_wall: self.at_wall,
        }
    }
}

/// For each hitbox that hit last, the link that leaves the attacker best placed. Short ones are kept for each opener.
fn most_promising(links: Vec<Link>, rules: &Rules) -> Vec<Link> {
    let promise = |link: &Link| {
        let [attacker, dummy] = [ATTACKER, DUMMY].map(|index| link.run.fighter(index));
        let ahead_ticks = f32::from(dummy.locked_ticks) - f32::from(attacker.locked_ticks);
        ahead_ticks * rules.mode.tick_s() * 60.0 - FRAMES_PER_M * attacker.position.distance(dummy.position)
    };
    let mut kept = BTreeMap::<(HitboxId, Option<String>), Link>::new();
    for link in links {
        let key = (link.last_hit, (link.hits <= SHORT_HITS).then(|| link.steps[0].clone()));
        if kept.get(&key).is_none_or(|rival| promise(&link) > promise(rival)) {
            kept.insert(key, link);
        }
    }
    kept.into_values().collect()
}

impl Link {
    fn act(&mut self, action: Action) {
        self.setup.fighters[ATTACKER].actions.push(action);
    }

    /// Counts the last tick's hits, and says whether there were any.
    fn count_hits(&mut self) -> bool {
        let (before, dummy) = (self.hits, Some(self.run.ids.of(DUMMY)));
        for event in self.run.bout.events.iter().filter(|event| event.victim == dummy) {
            if let EventKind::Hit { hitbox, damage, .. } = event.kind {
                (self.last_hit, self.hits, self.damage) = (hitbox, self.hits + 1, self.damage + damage);
            }
        }
        self.hits > before
    }

    /// Whether the victim is still caught. A stun of a loop's whole length counts as let go, so that every search ends.
    fn holds(&self, ring: &Ring, since_tick: i32) -> bool {
        let dummy = self.run.fighter(DUMMY);
        dummy.state.is_alive() && !can_act(dummy) && self.run.tick() - since_tick < ring.ticks_in(LOOP_S)
    }

    /// Adds each next hit: for each approach and move, that of the earliest press which lands.
    fn extend(&mut self, ring: &mut Ring, moves: &[MoveId], next: &mut Vec<Link>) {
        self.keep_alive(&ring.rules);
        for approach in [Approach::Stand, Approach::Walk, Approach::Dash, Approach::Jump] {
            let (mut waiting, mut untried, mut has_begun) = (self.clone(), moves.to_vec(), approach == Approach::Stand);
            while waiting.holds(ring, self.run.tick()) {
                if has_begun {
                    untried.retain(|&of| waiting.try_move(ring, of).map(|link| next.push(link)).is_none());
                }
                has_begun = waiting.approach(approach, has_begun, &ring.rules);
                ring.step(&waiting.setup, &mut [], &mut waiting.run);
                if waiting.count_hits() {
                    next.extend((approach == Approach::Stand).then_some(waiting));
                    break;
                }
            }
        }
    }

    /// Tops a bar up to half, so that a KO does not hide a loop.
    fn keep_alive(&mut self, rules: &Rules) {
        if let Some((left, whole)) = self.run.fighter(DUMMY).health(rules).filter(|(left, whole)| left.0 < whole.0 / 2)
        {
            let healed = Action::at(self.run.tick(), Act::Damage(Points(whole.0 / 2).min(whole - left)));
            self.setup.fighters[DUMMY].actions.push(healed);
        }
    }

    /// Gives the next tick's input of an approach, and says whether it has begun.
    fn approach(&mut self, approach: Approach, has_begun: bool, rules: &Rules) -> bool {
        let (me, tick) = (self.run.fighter(ATTACKER), self.run.tick());
        let cancels = me.attack.iter().flat_map(|attack| {
            rules[attack.of].stages[usize::from(attack.stage)]
                .cancels
                .iter()
                .filter(|it| it.window.contains(attack.age + 1))
        });
        let (word, button, can_cancel) = match approach {
            Approach::Stand => return true,
            Approach::Walk => ("walk", None, false),
            Approach::Dash => ("dash", Some(Buttons::DASH), cancels.clone().any(|it| it.dash)),
            Approach::Jump => ("jump", Some(Buttons::JUMP), cancels.clone().any(|it| it.jump)),
        };
        let begins = !has_begun && (can_act(me) || (can_cancel && me.hitstop_ticks == 0));
        if begins {
            let toward = Vec2::X * (self.run.fighter(DUMMY).position.x - me.position.x).signum();
            self.steps.push(format!("({word})"));
            self.act(Action::at(tick, Act::Stick(Heading::World(toward))));
            button.into_iter().for_each(|button| self.act(Action::at(tick, Act::Hold(button))));
        } else if has_begun {
            let actions = self.setup.fighters[ATTACKER].actions.iter_mut().rev();
            actions.take(1 + usize::from(button.is_some())).for_each(|action| action.last = tick);
        }
        has_begun || begins
    }

    /// The link that comes of entering a move from the next tick on, if it hits.
    fn try_move(&self, ring: &mut Ring, of: MoveId) -> Option<Link> {
        let (me, rules) = (self.run.fighter(ATTACKER), &ring.rules.clone());
        let lead_ticks = lead_ticks(&Act::Move(of), me.kind, rules);
        let stage = me.attack.map(|attack| (attack.of, &rules[attack.of].stages[usize::from(attack.stage)]));
        let chains = stage.is_some_and(|(running, stage)| running == of && stage.chains == Chains::OnPress);
        let cancels = stage.is_some_and(|(_, stage)| stage.cancels.iter().any(|cancel| cancel.moves.contains(&of)));
        let busy_ticks = i32::from(me.hitstop_ticks) + if cancels { 0 } else { i32::from(me.locked_ticks) };
        // Only saves time: such a press could start nothing.
        if !chains && busy_ticks > lead_ticks {
            return None;
        }
        let (mut link, press_tick, mut started) = (self.clone(), self.run.tick() + lead_ticks, false);
        link.act(Action::at(press_tick, Act::Move(of)));
        while link.holds(ring, self.run.tick()) && (started || chains || link.run.tick() <= press_tick) {
            ring.step(&link.setup, &mut [], &mut link.run);
            started |= link.starts(of, rules);
            if link.count_hits() {
                link.steps.push(rules[of].name.clone());
                return started.then_some(link);
            }
        }
        None
    }

    /// Whether the last tick began a stage of a move, or the warp before it.
    fn starts(&self, wanted: MoveId, rules: &Rules) -> bool {
        let me = self.run.fighter(ATTACKER);
        let is_stage = |kind| matches!(kind, EventKind::StageStarted { of, .. } if of == wanted);
        self.run.bout.events.iter().any(|event| event.source.owner == Some(me.id) && is_stage(event.kind))
            || (me.state == State::Dash && rules[wanted].warp.is_some())
    }
}
