//! What a guest can ask for, checked.

use super::Packet;
use crate::api::{self, Action, CActionReq, CAttackReq, CJoinReq, Handler};
use hitstop_join::JoinRequest;
use hitstop_sim::shape::flat;
use hitstop_sim::{Stick, Vec3};

/// A message of the event API.
pub enum Incoming {
    /// It asks for a seat.
    Join(Box<JoinRequest>),
    /// It is for the room.
    Play(Request),
}

/// What a guest asks of its character. All of its numbers are finite.
pub enum Request {
    /// From the event API.
    Action(Movement),
    /// From the event API.
    Attack(Attack),
    /// From plain UDP.
    Plain(Packet),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Movement {
    pub stick: Stick,
    pub jump: bool,
    pub running: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Attack {
    pub sequence: u32,
    pub step: u32,
    pub client_time_ms: u64,
    /// Of length 1.
    pub facing: Option<Vec3>,
    /// From 1, and not yet checked.
    pub slot: u32,
}

impl Incoming {
    /// Reads a WebSocket message.
    ///
    /// # Errors
    /// The reason for refusing it.
    pub fn read(frame: &[u8]) -> Result<Self, String> {
        api::route(frame)
    }
}

impl Handler for Incoming {
    fn join_req(CJoinReq { room, token, character, mode, name }: CJoinReq) -> Result<Self, String> {
        let token = Some(token.trim()).filter(|token| !token.is_empty()).map(Into::into);
        let [room, character, mode, name] = [room, character, mode, name].map(Some);
        Ok(Self::Join(Box::new(JoinRequest { room, token, character, mode, name, ..JoinRequest::default() })))
    }

    fn action_req(CActionReq { action, direction, running }: CActionReq) -> Result<Self, String> {
        let action = Action::try_from(action).map_err(|_| format!("unknown action {action}"))?;
        let direction = finite(direction, "direction")?;
        let stick = if action == Action::Stop { Stick::default() } else { stick(direction) };
        Ok(Self::Play(Request::Action(Movement { stick, jump: action == Action::Jump, running })))
    }

    fn attack_req(request: CAttackReq) -> Result<Self, String> {
        let CAttackReq { attack_sequence: sequence, combo_step: step, client_time_ms, facing, slot } = request;
        let facing = tamed(finite(facing, "facing")?).try_normalize();
        Ok(Self::Play(Request::Attack(Attack { sequence, step, client_time_ms, facing, slot: slot.unwrap_or(1) })))
    }
}

fn finite(vector: Option<api::Vec3>, name: &str) -> Result<Vec3, String> {
    Some(Vec3::from(vector.unwrap_or_default())).filter(|it| it.is_finite()).ok_or(format!("the {name} is not finite"))
}

/// Short enough that its length can be computed.
fn tamed(vector: Vec3) -> Vec3 {
    vector / vector.abs().max_element().max(1.0)
}

pub(super) fn stick(direction: Vec3) -> Stick {
    Stick::new(flat(tamed(direction.with_y(0.0))))
}
