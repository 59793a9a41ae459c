//! Which buttons do what.

use super::{Button, Mouse, Pad};
use hitstop_sim::Buttons;
use hitstop_sim::rules::Plane;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use winit::keyboard::KeyCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Dash,
    Sprint,
    Crouch,
    Guard,
    Slot1,
    Slot2,
    Slot3,
    Slot4,
    Slot5,
    Slot6,
    Lock,
    LookUp,
    LookDown,
    LookLeft,
    LookRight,
    Ready,
}

use Action::*;

impl Action {
    pub(crate) const SLOTS: [Self; 6] = [Slot1, Slot2, Slot3, Slot4, Slot5, Slot6];

    /// The actions that are simply one of an input's buttons.
    pub(crate) fn with_buttons() -> impl Iterator<Item = (Self, Buttons)> {
        let others = [
            (Jump, Buttons::JUMP),
            (Dash, Buttons::DASH),
            (Sprint, Buttons::SPRINT),
            (Crouch, Buttons::CROUCH),
            (Guard, Buttons::GUARD),
        ];
        Self::SLOTS.into_iter().zip((0..).map(Buttons::slot)).chain(others)
    }

    pub(crate) fn label(self) -> String {
        match self {
            Lock => "Lock on".into(),
            _ => format!("{self:?}").replace("Slot", "Slot ").replace("Look", "Look "),
        }
    }
}

/// A set of bindings. The mode's plane picks the first player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layout {
    Open,
    Side,
    Second,
}

impl Layout {
    pub(crate) const ALL: [Self; 3] = [Self::Open, Self::Side, Self::Second];

    pub(crate) fn of(plane: Plane, seat: usize) -> Self {
        match (plane, seat) {
            (Plane::Free, _) => Self::Open,
            (Plane::Line, 0) => Self::Side,
            (Plane::Line, _) => Self::Second,
        }
    }

    pub(crate) fn label(self) -> &'static str {
        ["3D modes", "Side-on modes", "Second player"][self as usize]
    }

    /// Each of its actions, with the buttons that it has until the player changes them.
    pub(crate) fn defaults(self) -> &'static [(Action, &'static [Button])] {
        [OPEN, SIDE, SECOND][self as usize]
    }
}

macro_rules! layout {
    ($($action:ident: $($kind:ident $button:ident),*;)*) => {
        &[$(($action, &[$(layout!(@ $kind $button)),*])),*]
    };
    (@ key $key:ident) => { Button::Key(KeyCode::$key) };
    (@ mouse $button:ident) => { Button::Mouse(Mouse::$button) };
    (@ pad $control:ident) => { Button::Pad(Pad::$control) };
}

const OPEN: &[(Action, &[Button])] = layout! {
    Forward: key KeyW, pad MoveUp;
    Back: key KeyS, pad MoveDown;
    Left: key KeyA, pad MoveLeft;
    Right: key KeyD, pad MoveRight;
    Jump: key Space, pad South;
    Dash: key ShiftLeft, pad East;
    Sprint: key ShiftLeft, pad East;
    Crouch: key KeyC, key ControlLeft, pad LeftThumb;
    Guard: key KeyV, pad Down;
    Slot1: mouse Left, key Digit1, pad RightTrigger;
    Slot2: mouse Right, key Digit2, pad LeftTrigger;
    Slot3: key KeyQ, key Digit3, pad West;
    Slot4: key KeyE, key Digit4, pad North;
    Slot5: key KeyR, key Digit5, pad RightBumper;
    Slot6: key KeyF, key Digit6, pad LeftBumper;
    Lock: key Tab, mouse Middle, pad RightThumb;
    LookUp: key ArrowUp, pad LookUp;
    LookDown: key ArrowDown, pad LookDown;
    LookLeft: key ArrowLeft, pad LookLeft;
    LookRight: key ArrowRight, pad LookRight;
    Ready: key Enter, pad Select;
};

const SIDE: &[(Action, &[Button])] = layout! {
    Left: key KeyA, pad MoveLeft, pad Left;
    Right: key KeyD, pad MoveRight, pad Right;
    Jump: key KeyW, key Space, pad Up, pad MoveUp;
    Crouch: key KeyS, pad Down, pad MoveDown;
    Dash: key ShiftLeft, pad LeftTrigger;
    Sprint: key ShiftLeft, pad LeftTrigger;
    Guard: key KeyV, pad LeftThumb;
    Slot1: key KeyJ, mouse Left, pad West;
    Slot2: key KeyK, mouse Right, pad North;
    Slot3: key KeyL, key KeyQ, pad South;
    Slot4: key KeyU, key KeyE, pad East;
    Slot5: key KeyI, key KeyR, pad RightBumper;
    Slot6: key KeyO, key KeyF, pad RightTrigger;
    Ready: key Enter, pad Select;
};

const SECOND: &[(Action, &[Button])] = layout! {
    Left: key ArrowLeft, pad MoveLeft, pad Left;
    Right: key ArrowRight, pad MoveRight, pad Right;
    Jump: key ArrowUp, pad Up, pad MoveUp;
    Crouch: key ArrowDown, pad Down, pad MoveDown;
    Dash: key ShiftRight, pad LeftTrigger;
    Sprint: key ShiftRight, pad LeftTrigger;
    Guard: key Numpad0, key ControlRight, pad LeftThumb;
    Slot1: key Numpad1, key Delete, pad West;
    Slot2: key Numpad2, key End, pad North;
    Slot3: key Numpad3, key PageDown, pad South;
    Slot4: key Numpad4, key Insert, pad East;
    Slot5: key Numpad5, key Home, pad RightBumper;
    Slot6: key Numpad6, key PageUp, pad RightTrigger;
    Ready: key Enter, key NumpadEnter, pad Select;
};

/// The player's changes to the default bindings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bindings(BTreeMap<Layout, BTreeMap<Action, Vec<Button>>>);

impl Bindings {
    pub(crate) fn buttons(&self, layout: Layout, action: Action) -> &[Button] {
        let changed = self.0.get(&layout).and_then(|actions| actions.get(&action)).map(Vec::as_slice);
        let default = || layout.defaults().iter().find(|&&(listed, _)| listed == action).map(|&(_, buttons)| buttons);
        changed.or_else(default).unwrap_or_default()
    }

    /// Makes `button` the action's only key, or its only gamepad control, and takes it from the layout's other actions.
    /// Dash and sprint can share one: a tap and a hold.
    pub(crate) fn bind(&mut self, layout: Layout, action: Action, button: Button) {
        for &(other, _) in layout.defaults() {
            let mut buttons = self.buttons(layout, other).to_vec();
            if other == action {
                buttons.retain(|old| old.is_pad() != button.is_pad());
                buttons.insert(0, button);
            } else if !matches!((action, other), (Dash, Sprint) | (Sprint, Dash)) {
                buttons.retain(|&old| old != button);
            }
            if buttons != self.buttons(layout, other) {
                self.0.entry(layout).or_default().insert(other, buttons);
            }
        }
    }

    pub(crate) fn reset(&mut self, layout: Layout) {
        self.0.remove(&layout);
    }
}
