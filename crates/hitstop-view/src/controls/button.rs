//! Keys, mouse buttons and gamepad controls, under one name each.

use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

/// Anything that can be pressed. Keys are known by their place, so WASD is the same shape on every layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a key such as \"KeyW\" or \"Space\", or a button such as \"MouseLeft\" or \"PadSouth\""
)]
pub(crate) enum Button {
    Key(KeyCode),
    Mouse(Mouse),
    Pad(Pad),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Mouse {
    #[serde(rename = "MouseLeft")]
    Left,
    #[serde(rename = "MouseRight")]
    Right,
    #[serde(rename = "MouseMiddle")]
    Middle,
    #[serde(rename = "MouseBack")]
    Back,
    #[serde(rename = "MouseForward")]
    Forward,
}

macro_rules! pad_controls {
    ($($control:ident $name:literal $label:literal,)*) => {
        /// A gamepad's button, or one direction of one of its sticks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub(crate) enum Pad {
            $(#[serde(rename = $name)] $control,)*
        }

        impl Pad {
            fn label(self) -> &'static str {
                match self {
                    $(Self::$control => $label,)*
                }
            }
        }
    };
}

pad_controls! {
    South "PadSouth" "(A)", East "PadEast" "(B)", West "PadWest" "(X)", North "PadNorth" "(Y)",
    LeftBumper "PadLeftBumper" "LB", RightBumper "PadRightBumper" "RB",
    LeftTrigger "PadLeftTrigger" "LT", RightTrigger "PadRightTrigger" "RT",
    LeftThumb "PadLeftThumb" "L3", RightThumb "PadRightThumb" "R3", Select "PadSelect" "Back", Start "PadStart" "Start",
    Up "PadUp" "D-up", Down "PadDown" "D-down", Left "PadLeft" "D-left", Right "PadRight" "D-right",
    MoveUp "LeftStickUp" "L-up", MoveDown "LeftStickDown" "L-down",
    MoveLeft "LeftStickLeft" "L-left", MoveRight "LeftStickRight" "L-right",
    LookUp "RightStickUp" "R-up", LookDown "RightStickDown" "R-down",
    LookLeft "RightStickLeft" "R-left", LookRight "RightStickRight" "R-right",
}

impl Button {
    pub(crate) fn is_pad(self) -> bool {
        matches!(self, Self::Pad(_))
    }

    /// What is printed on it.
    pub(crate) fn label(self) -> String {
        match self {
            Self::Key(KeyCode::ShiftLeft) => "Shift".into(),
            Self::Key(KeyCode::ControlLeft) => "Ctrl".into(),
            Self::Key(KeyCode::ShiftRight) => "R Shift".into(),
            Self::Key(KeyCode::ControlRight) => "R Ctrl".into(),
            Self::Key(KeyCode::Escape) => "Esc".into(),
            Self::Key(code) => {
                let name = format!("{code:?}").replace("Numpad", "Num");
                ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name).into()
            }
            Self::Mouse(button) => ["LMB", "RMB", "MMB", "M4", "M5"][button as usize].into(),
            Self::Pad(control) => control.label().into(),
        }
    }
}

impl Mouse {
    pub(crate) fn of(button: winit::event::MouseButton) -> Option<Self> {
        use winit::event::MouseButton;
        match button {
            MouseButton::Left => Some(Self::Left),
            MouseButton::Right => Some(Self::Right),
            MouseButton::Middle => Some(Self::Middle),
            MouseButton::Back => Some(Self::Back),
            MouseButton::Forward => Some(Self::Forward),
            MouseButton::Other(_) => None,
        }
    }
}
