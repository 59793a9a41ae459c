//! Gamepads.

use super::{Button, Controls, Device, Pad};
use gilrs::{Axis, EventType, Gilrs};

pub(crate) struct Gamepads(Gilrs);

impl Gamepads {
    pub(crate) fn open() -> Option<Self> {
        Gilrs::new().ok().map(Self)
    }

    pub(crate) fn poll(&mut self, controls: &mut Controls) {
        while let Some(event) = self.0.next_event() {
            let device = Device::Pad(event.id.into());
            match event.event {
                EventType::ButtonChanged(button, value, _) => {
                    pad_button(button).into_iter().for_each(|pad| controls.set(device, Button::Pad(pad), value));
                }
                EventType::AxisChanged(axis, value, _) => {
                    for (pad, value) in pad_axis(axis).into_iter().flatten().zip([-value, value]) {
                        controls.set(device, Button::Pad(pad), value.max(0.0));
                    }
                }
                EventType::Disconnected => controls.release(device),
                _ => {}
            }
        }
        controls.pads.clear();
        controls.pads.extend(self.0.gamepads().map(|(id, _)| Device::Pad(id.into())));
    }
}

fn pad_button(button: gilrs::Button) -> Option<Pad> {
    use gilrs::Button::*;
    Some(match button {
        South => Pad::South,
        East => Pad::East,
        West => Pad::West,
        North => Pad::North,
        LeftTrigger => Pad::LeftBumper,
        RightTrigger => Pad::RightBumper,
        LeftTrigger2 => Pad::LeftTrigger,
        RightTrigger2 => Pad::RightTrigger,
        LeftThumb => Pad::LeftThumb,
        RightThumb => Pad::RightThumb,
        Select => Pad::Select,
        Start => Pad::Start,
        DPadUp => Pad::Up,
        DPadDown => Pad::Down,
        DPadLeft => Pad::Left,
        DPadRight => Pad::Right,
        C | Z | Mode | Unknown => return None,
    })
}

/// The axis's negative direction, and its positive one.
fn pad_axis(axis: Axis) -> Option<[Pad; 2]> {
    match axis {
        Axis::LeftStickX => Some([Pad::MoveLeft, Pad::MoveRight]),
        Axis::LeftStickY => Some([Pad::MoveDown, Pad::MoveUp]),
        Axis::RightStickX => Some([Pad::LookLeft, Pad::LookRight]),
        Axis::RightStickY => Some([Pad::LookDown, Pad::LookUp]),
        _ => None,
    }
}
