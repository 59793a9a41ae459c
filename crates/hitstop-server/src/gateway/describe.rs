//! The simulation in the event API's words.

use super::Frames;
use super::request::Movement;
use crate::api::{self, *};
use hitstop_sim::rules::{Chains, Move};
use hitstop_sim::{CharacterId, CharacterView, Event, Mood, Points, Rules, Stick, Vec2};

pub(super) fn number(id: impl Into<Option<CharacterId>>) -> u64 {
    id.into().map_or(0, |id| id.get().into())
}

fn level(direction: Vec2) -> Option<Vec3> {
    Some(Vec3 { x: direction.x, y: 0.0, z: direction.y })
}

fn entity_type(character: &CharacterView) -> i32 {
    character.monster.map_or(EntityType::Player, |_| EntityType::Monster).into()
}

fn state(character: &CharacterView) -> i32 {
    use hitstop_sim::State::*;
    i32::from(match character.state {
        Idle | Land => api::State::Idle,
        Run | RunBack => api::State::Walking,
        Jump => api::State::Jumping,
        Fall => api::State::Falling,
        Crouch => api::State::Crouching,
        Guard | CrouchGuard => api::State::Guarding,
        Dash => api::State::Dashing,
        Slide => api::State::Sliding,
        Dodge => api::State::Dodging,
        Attack => api::State::Attacking,
        HitLight | HitMedium | HitHeavy => api::State::Stunned,
        Down | WakeUp => api::State::Down,
        Dead | Out => api::State::Dead,
    })
}

/// Rounded up, so that nobody lives on 0.
fn health(character: &CharacterView, rules: &Rules) -> (i32, i32) {
    let bar = character.health(rules).map(|(left, whole)| (left.max(Points::ZERO), whole));
    let (left, whole) = bar.unwrap_or((Points::ZERO - character.damage, Points::ZERO));
    (left.get().ceil() as i32, whole.get().ceil() as i32)
}

/// A step of a combo is all the stages that one press plays.
pub(super) fn combo_step(of: &Move, stage: u8) -> u32 {
    1 + of.stages[..stage.into()].iter().filter(|stage| stage.chains == Chains::OnPress).count() as u32
}

pub(super) fn character(it: &CharacterView, rules: &Rules) -> Character {
    let (hp, max_hp) = health(it, rules);
    Character {
        id: number(it.id),
        r#type: entity_type(it),
        colour: it.colour.into(),
        position: Some(it.position.into()),
        velocity: Some(it.velocity.into()),
        facing: level(it.facing),
        state: state(it),
        hp,
        max_hp,
        template_id: it.monster.map_or(0, |_| u32::from(it.kind.0) + 1),
        spawn_point_id: it.monster.map_or(0, |_| it.id.get()),
        character: rules[it.kind].name.clone(),
        team: it.team.into(),
    }
}

pub(super) fn movement(it: &CharacterView, Movement { stick, jump, running }: Movement, out: &mut Frames) {
    let (id, facing, state) = (number(it.id), level(it.facing), state(it));
    let (position, velocity) = (Some(it.position.into()), Some(it.velocity.into()));
    if let Some(monster) = it.monster {
        return out.send(&SMonsterMoveNotify { id, position, velocity, facing, ai_state: monster.mood as i32, state });
    }
    let action = match (jump, stick == Stick::default()) {
        (true, _) => Action::Jump,
        (false, true) => Action::Stop,
        (false, false) => Action::Move,
    };
    let (action, direction) = (action.into(), level(stick.vector()));
    out.send(&SActionNotify { id, action, direction, running, position, velocity, facing, state });
}

pub(super) fn attack(it: &CharacterView, of: &Move, stage: u8, out: &mut Frames) {
    let combo_step = combo_step(of, stage);
    if stage == 0 || combo_step > self::combo_step(of, stage - 1) {
        let (position, facing) = (Some(it.position.into()), level(it.facing));
        out.send(&SAttackNotify { attacker_id: number(it.id), combo_step, position, facing, r#move: of.name.clone() });
    }
}

pub(super) fn monster_attack(it: &CharacterView, target: Option<CharacterId>, event: &Event, out: &mut Frames) {
    let is_ranged = it.monster.is_some_and(|monster| monster.mood == Mood::RangedAttack);
    out.send(&SMonsterAttackNotify {
        monster_id: number(it.id),
        target_id: number(target),
        attack_sequence: event.source.activation,
        attack_type: if is_ranged { AttackType::Ranged } else { AttackType::Melee }.into(),
    });
}

pub(super) fn monster_shot(target: Option<CharacterId>, event: &Event, velocity: hitstop_sim::Vec3, out: &mut Frames) {
    out.send(&SMonsterRangedShotNotify {
        monster_id: number(event.source.owner),
        target_id: number(target),
        attack_sequence: event.source.activation,
        attack_type: AttackType::Ranged.into(),
        origin: Some(event.position.into()),
        velocity: Some(velocity.into()),
    });
}

pub(super) fn health_change(
    before: &CharacterView,
    now: &CharacterView,
    attacker: Option<CharacterId>,
    rules: &Rules,
    out: &mut Frames,
) {
    if (before.damage, before.state.is_alive()) != (now.damage, now.state.is_alive()) {
        let (current_hp, max_hp) = health(now, rules);
        out.send(&SEntityHpChanged {
            entity_type: entity_type(now),
            entity_id: number(now.id),
            current_hp,
            max_hp,
            delta_hp: current_hp - health(before, rules).0,
            dead: !now.state.is_alive(),
            attacker_id: number(attacker),
        });
    }
}
