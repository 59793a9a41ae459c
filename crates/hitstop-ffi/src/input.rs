//! What a player does.

use crate::boundary::{Failure, Result, finite};
use hitstop_sim::{Aim, Buttons, CharacterId, Input, Stick, Vec2};

/// A set of buttons.
pub type HitstopButtons = u32;
/// The first move slot.
pub const HITSTOP_BUTTON_SLOT_1: HitstopButtons = 1;
/// The second move slot.
pub const HITSTOP_BUTTON_SLOT_2: HitstopButtons = 2;
/// The third move slot.
pub const HITSTOP_BUTTON_SLOT_3: HitstopButtons = 4;
/// The fourth move slot.
pub const HITSTOP_BUTTON_SLOT_4: HitstopButtons = 8;
/// The fifth move slot.
pub const HITSTOP_BUTTON_SLOT_5: HitstopButtons = 16;
/// The sixth move slot.
pub const HITSTOP_BUTTON_SLOT_6: HitstopButtons = 32;
/// Jump; with crouch, drop through a one-way platform. In a motion input it is "up".
pub const HITSTOP_BUTTON_JUMP: HitstopButtons = 64;
/// Dash on the ground, dodge in the air.
pub const HITSTOP_BUTTON_DASH: HitstopButtons = 128;
/// Run faster while held.
pub const HITSTOP_BUTTON_SPRINT: HitstopButtons = 256;
/// Crouch, slide when running, fall fast in the air. In a motion input it is "down".
pub const HITSTOP_BUTTON_CROUCH: HitstopButtons = 512;
/// Guard while held, in modes that guard by button.
pub const HITSTOP_BUTTON_GUARD: HitstopButtons = 1024;
/// Held to vote for the next match.
pub const HITSTOP_BUTTON_READY: HitstopButtons = 2048;

/// What a player does on one frame. All zeros is hands off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopInput {
    /// Which way to move, along the world's X. With the Z part it is cut to length 1.
    pub move_x: f32,
    /// Along the world's Z. On a line only X counts.
    pub move_z: f32,
    /// Where to attack and shoot, from +Z toward +X.
    pub yaw_rad: f32,
    /// Upward. A quarter turn either way is the most that counts.
    pub pitch_rad: f32,
    /// The id of the locked target. With 0, each move that tracks picks its own.
    pub target: u32,
    /// The buttons that are down.
    pub held: HitstopButtons,
    /// The buttons that went down since the last input, even if they are up again.
    pub pressed: HitstopButtons,
}

impl HitstopInput {
    pub(crate) fn read(&self) -> Result<Input> {
        Ok(Input {
            stick: Stick::new(Vec2::new(finite(self.move_x, "move_x")?, finite(self.move_z, "move_z")?)),
            aim: Aim::new(finite(self.yaw_rad, "yaw_rad")?, finite(self.pitch_rad, "pitch_rad")?),
            target: CharacterId::new(self.target),
            held: buttons(self.held, "held")?,
            pressed: buttons(self.pressed, "pressed")?,
            seen: None,
        })
    }
}

fn buttons(bits: HitstopButtons, name: &str) -> Result<Buttons> {
    let known = u16::try_from(bits).ok().and_then(Buttons::from_bits);
    known.ok_or_else(|| Failure::argument(format!("`{name}` has a bit that is no button: {bits:#x}")))
}
