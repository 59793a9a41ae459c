//! What the players' hands are doing.

mod bindings;
mod button;
#[cfg_attr(all(target_os = "linux", not(feature = "gamepad")), path = "no_gamepads.rs")]
mod gamepads;

pub(crate) use bindings::{Action, Bindings, Layout};
pub(crate) use button::{Button, Mouse, Pad};
pub(crate) use gamepads::Gamepads;

use glam::Vec2;
use hitstop_sim::Buttons;
use std::collections::BTreeMap;
use winit::keyboard::KeyCode;

/// A stick or trigger counts as a pressed button from here on.
const PRESSED: f32 = 0.5;
/// Presses past this many between two frames are dropped.
const MAX_WAITING: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Device {
    /// The keyboard and mouse.
    Desk,
    /// A gamepad, by its number.
    #[cfg_attr(all(target_os = "linux", not(feature = "gamepad")), allow(dead_code))]
    Pad(usize),
}

/// Every device's buttons. A press counts on a frame even if it was over before that frame began.
#[derive(Default)]
pub(crate) struct Controls {
    /// How far each is pressed, from 0 to 1.
    held: BTreeMap<(Device, Button), f32>,
    pressed: Vec<(Device, Button)>,
    /// A button that is pressed twice in one frame counts again on the next.
    waiting: Vec<(Device, Button)>,
    /// The gamepads that are plugged in, in the order that they were.
    pub pads: Vec<Device>,
    /// How far the mouse has moved in this frame, in its own counts.
    pub motion: Vec2,
    /// Whether a gamepad was used last, so that hints should name its buttons.
    pub on_pad: bool,
}

impl Controls {
    /// Notes how far a button is pressed now, from 0 to 1.
    pub(crate) fn set(&mut self, device: Device, button: Button, value: f32) {
        let was = self.held.insert((device, button), value).unwrap_or(0.0);
        if was < PRESSED && value >= PRESSED && self.waiting.len() < MAX_WAITING {
            self.on_pad = button.is_pad();
            self.waiting.push((device, button));
        }
    }

    /// Lets go of everything on a device that is gone, or that the window no longer hears.
    pub(crate) fn release(&mut self, gone: Device) {
        self.held.retain(|&(device, _), _| device != gone);
    }

    /// A menu takes its presses `singly`, so that they keep their order however slow the frames are.
    pub(crate) fn begin_frame(&mut self, singly: bool) {
        self.waiting.retain(|press| {
            let waits = self.pressed.contains(press) || (singly && !self.pressed.is_empty());
            self.pressed.extend((!waits).then_some(*press));
            waits
        });
    }

    pub(crate) fn end_frame(&mut self) {
        self.pressed.clear();
        self.motion = Vec2::ZERO;
    }

    /// This frame's presses, on any device.
    pub(crate) fn presses(&self) -> impl Iterator<Item = Button> {
        self.pressed.iter().map(|&(_, button)| button)
    }

    pub(crate) fn key_pressed(&self, key: KeyCode) -> bool {
        self.presses().any(|button| button == Button::Key(key))
    }

    /// The controls of one of `seats` players. With two, the newest gamepad is the second's.
    pub(crate) fn seat<'a>(&'a self, bindings: &'a Bindings, layout: Layout, seat: usize, seats: usize) -> Hands<'a> {
        let (first, second) = self.pads.split_at(self.pads.len().saturating_sub(seats.saturating_sub(1)));
        Hands { controls: self, bindings, layout, pads: if seat == 0 { first } else { second } }
    }
}

/// One player's controls.
#[derive(Clone, Copy)]
pub(crate) struct Hands<'a> {
    controls: &'a Controls,
    bindings: &'a Bindings,
    layout: Layout,
    pads: &'a [Device],
}

impl Hands<'_> {
    fn bound(&self, action: Action) -> impl Iterator<Item = (Device, Button)> {
        self.bindings.buttons(self.layout, action).iter().flat_map(|&button| {
            let devices = if button.is_pad() { self.pads } else { &[Device::Desk] };
            devices.iter().map(move |&device| (device, button))
        })
    }

    pub(crate) fn pressed(&self, action: Action) -> bool {
        self.bound(action).any(|bound| self.controls.pressed.contains(&bound))
    }

    /// From 0 to 1. A tap that is already over counts in full for one frame.
    pub(crate) fn value(&self, action: Action) -> f32 {
        let value = |bound| match self.controls.held.get(&bound).copied().unwrap_or(0.0) {
            value if value < PRESSED && self.controls.pressed.contains(&bound) => 1.0,
            value => value,
        };
        self.bound(action).map(value).fold(0.0, f32::max)
    }

    /// Right and away.
    pub(crate) fn stick(&self) -> Vec2 {
        Vec2::new(self.axis(Action::Left, Action::Right), self.axis(Action::Back, Action::Forward))
    }

    /// Right and down.
    pub(crate) fn look(&self) -> Vec2 {
        Vec2::new(self.axis(Action::LookLeft, Action::LookRight), self.axis(Action::LookUp, Action::LookDown))
    }

    pub(crate) fn axis(&self, less: Action, more: Action) -> f32 {
        self.value(more) - self.value(less)
    }

    /// The buttons that are held, and those that were pressed in this frame.
    pub(crate) fn buttons(&self) -> (Buttons, Buttons) {
        let those = |test: &dyn Fn(Action) -> bool| {
            Action::with_buttons().filter(|&(action, _)| test(action)).map(|(_, button)| button).collect()
        };
        (those(&|action| self.value(action) >= PRESSED), those(&|action| self.pressed(action)))
    }

    /// The name of the action's button, on the kind of device in use.
    pub(crate) fn label(&self, action: Action) -> String {
        let on_pad = self.controls.on_pad && !self.pads.is_empty();
        let button = self.bindings.buttons(self.layout, action).iter().find(|button| button.is_pad() == on_pad);
        button.map_or_else(|| "-".into(), |button| button.label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tap(controls: &mut Controls, device: Device, button: Button) {
        controls.set(device, button, 1.0);
        controls.set(device, button, 0.0);
    }

    fn frame(controls: &mut Controls, bindings: &Bindings, layout: Layout, seat: usize) -> (Buttons, Buttons) {
        controls.end_frame();
        controls.begin_frame(false);
        controls.seat(bindings, layout, seat, 2).buttons()
    }

    #[test]
    fn two_taps_between_frames_are_two_presses() {
        let (mut controls, bindings) = (Controls::default(), Bindings::default());
        (0..2).for_each(|_| tap(&mut controls, Device::Desk, Button::Key(KeyCode::Space)));
        let pressed = [(); 3].map(|()| frame(&mut controls, &bindings, Layout::Open, 0).1);
        assert_eq!(pressed, [Buttons::JUMP, Buttons::JUMP, Buttons::empty()]);
    }

    #[test]
    fn a_key_that_repeats_is_one_press_and_losing_focus_lets_it_go() {
        let (mut controls, bindings) = (Controls::default(), Bindings::default());
        (0..3).for_each(|_| controls.set(Device::Desk, Button::Key(KeyCode::KeyQ), 1.0));
        assert_eq!(frame(&mut controls, &bindings, Layout::Open, 0), (Buttons::SLOT_3, Buttons::SLOT_3));
        assert_eq!(frame(&mut controls, &bindings, Layout::Open, 0), (Buttons::SLOT_3, Buttons::empty()));
        controls.release(Device::Desk);
        assert_eq!(frame(&mut controls, &bindings, Layout::Open, 0).0, Buttons::empty());
    }

    #[test]
    fn the_only_gamepad_is_the_second_players() {
        let (mut controls, bindings) = (Controls::default(), Bindings::default());
        controls.pads.push(Device::Pad(7));
        controls.set(Device::Pad(7), Button::Pad(Pad::West), 1.0);
        assert_eq!(frame(&mut controls, &bindings, Layout::Side, 0).0, Buttons::empty());
        assert_eq!(frame(&mut controls, &bindings, Layout::Second, 1).0, Buttons::SLOT_1);
    }

    #[test]
    fn rebinding_takes_the_key_from_its_old_action_and_keeps_the_gamepad() {
        let (mut bindings, key) = (Bindings::default(), Button::Key(KeyCode::KeyQ));
        bindings.bind(Layout::Open, Action::Jump, key);
        assert_eq!(bindings.buttons(Layout::Open, Action::Jump), [key, Button::Pad(Pad::South)]);
        assert!(!bindings.buttons(Layout::Open, Action::Slot3).contains(&key));
    }
}
