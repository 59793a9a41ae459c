//! The dummies, and the recording that they can repeat.

use crate::ui::Rows;
use glam::Vec2;
use hitstop_client::{Director, Host, Played, Session};
use hitstop_sim::rules::KindId;
use hitstop_sim::{Aim, Behaviour, CharacterId, Dummy, Input, Stick};

pub(crate) const MAX_DUMMIES: usize = 5;
const MAX_RECORDING_TICKS: usize = 3600;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    Stand,
    Guard,
    Jump,
    Fight,
    Repeat,
}

/// What the player did, from their first action on, and the way that they faced as it began.
#[derive(Clone, Default)]
struct Recording {
    inputs: Vec<Input>,
    facing: Vec2,
}

impl Recording {
    /// The same actions for one who faces another way.
    fn turned(&self, facing: Vec2) -> Vec<Input> {
        let turn = Vec2::new(self.facing.dot(facing), self.facing.perp_dot(facing));
        let turned = |input: &Input| {
            let aim = Aim::new(input.aim.yaw_rad() - turn.to_angle(), input.aim.pitch_rad());
            Input { stick: Stick::new(turn.rotate(input.stick.vector())), aim, target: None, ..*input }
        };
        self.inputs.iter().map(turned).collect()
    }
}

pub(crate) struct Dummies {
    player: Option<CharacterId>,
    /// One that has yet to be given its orders has `None`.
    dummies: Vec<(CharacterId, Option<Dummy>)>,
    order: Order,
    level: usize,
    recording: Recording,
    is_recording: bool,
}

impl Dummies {
    pub(crate) fn new(session: &mut Session, seats: usize, level: u8) -> Self {
        let players: Vec<_> = (0..seats).filter_map(|seat| session.player_character(seat)).collect();
        let rules = session.rules().clone();
        let all = session.host_mut().map(|host| host.view().characters.iter()).unwrap_or_default();
        let others = all.filter(|other| rules[other.kind].playable && !players.contains(&other.id));
        Self {
            player: players.first().copied(),
            dummies: others.map(|other| (other.id, None)).collect(),
            order: Order::Stand,
            level: level.into(),
            recording: Recording::default(),
            is_recording: false,
        }
    }

    pub(crate) fn inherit(&mut self, old: &Self, session: &mut Session) {
        (self.order, self.level, self.recording) = (old.order, old.level, old.recording.clone());
        self.resize(old.dummies.len(), session);
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.is_recording
    }

    pub(crate) fn toggle_recording(&mut self) {
        self.is_recording ^= true;
        if self.is_recording {
            self.recording.inputs.clear();
        }
        self.command(if self.is_recording { Order::Stand } else { Order::Repeat });
    }

    fn command(&mut self, order: Order) {
        self.order = order;
        self.dummies.iter_mut().for_each(|(_, dummy)| *dummy = None);
    }

    /// Adds as many as the room holds, or takes some away.
    fn resize(&mut self, count: usize, session: &mut Session) {
        let Some(host) = session.host_mut() else { return };
        self.dummies.drain(count.min(self.dummies.len())..).for_each(|(id, _)| host.remove_player(id));
        let rules = host.rules().clone();
        let kinds = (0..rules.kinds.len() as u16).map(KindId).filter(|&kind| rules[kind].playable).cycle();
        let added =
            kinds.take(count + 1).skip(self.dummies.len() + 1).map_while(|kind| host.add_player(kind, None).ok());
        self.dummies.extend(added.map(|id| (id, None)));
    }

    pub(crate) fn menu(&mut self, rows: &mut Rows, session: &mut Session) {
        let mut count = self.dummies.len();
        if rows.number("Dummies", &mut count, 0..=MAX_DUMMIES) {
            self.resize(count, session);
        }
        let mut orders = vec![Order::Stand, Order::Guard, Order::Jump, Order::Fight, Order::Repeat];
        orders.retain(|&order| order != Order::Guard || session.rules().mode.combat.guard.is_some());
        let mut index = orders.iter().position(|&order| order == self.order).unwrap_or(0);
        if rows.choice("They", &mut index, orders.len(), |index| format!("{:?}", orders[index]))
            | rows.number("Fight at level", &mut self.level, 1..=9)
        {
            self.command(orders[index]);
        }
    }
}

impl Director for Dummies {
    fn before_tick(&mut self, host: &mut Host) {
        let rules = host.rules().clone();
        if self.is_recording && self.recording.inputs.is_empty() {
            self.recording.facing =
                self.player.and_then(|id| host.view().character(id)).map_or(Vec2::X, |me| me.facing);
        }
        for (id, dummy) in &mut self.dummies {
            let Some(facing) = host.view().character(*id).map(|character| character.facing) else { continue };
            let behaviour = || match self.order {
                Order::Stand => Behaviour::Stand,
                Order::Guard => Behaviour::Guard,
                Order::Jump => Behaviour::Jump,
                Order::Fight => Behaviour::Fight(self.level as u8),
                Order::Repeat => Behaviour::Repeat(self.recording.turned(facing)),
            };
            let dummy = dummy.get_or_insert_with(|| Dummy::new(&rules, behaviour(), id.get().into()));
            let input = dummy.input(host.view(), &rules, *id);
            host.set_input(*id, input);
        }
    }

    fn after_tick(&mut self, played: Played) {
        let mine = played.inputs.players.iter().find(|&&(id, _)| self.is_recording && Some(id) == self.player);
        let Some(&(_, input)) = mine else { return };
        if !self.recording.inputs.is_empty() || input != input.neutral() {
            self.recording.inputs.push(input);
        }
        if self.recording.inputs.len() == MAX_RECORDING_TICKS {
            self.toggle_recording();
        }
    }
}
