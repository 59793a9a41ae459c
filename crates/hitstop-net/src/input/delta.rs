//! An input as its difference from the one before.

use crate::wire::{Reader, Writer};
use hitstop_sim::rules::{Plane, SyncStyle};
use hitstop_sim::{Aim, Buttons, CharacterId, Input, Rules, Seen, Stick};

const BUTTON_BITS: u32 = Buttons::all().bits().ilog2() + 1;
const STICK_ORDER: u32 = 2;
const YAW_ORDER: u32 = 3;
const PITCH_ORDER: u32 = 1;
const SEEN_ORDER: u32 = 3;

/// How much of an input a mode sends.
#[derive(Clone, Copy)]
pub(crate) struct Precision {
    /// How many low bits of each aim angle are dropped.
    aim_shift: u32,
    plane: Plane,
    looks_back: bool,
}

impl Precision {
    pub(crate) fn of(rules: &Rules) -> Self {
        let aim_shift = match rules.mode.sync {
            // Everybody's aim goes to everybody. A step is 0.09°, or 1.5 cm at 10 m.
            SyncStyle::Full => 4,
            SyncStyle::Area(_) => 0,
        };
        Self { aim_shift, plane: rules.mode.plane, looks_back: rules.mode.area().is_some() }
    }

    /// The nearest input that can be sent. Both ends play this one.
    pub(crate) fn round(self, mut input: Input) -> Input {
        let step = 1_u16 << self.aim_shift;
        let round = |angle: u16| angle.wrapping_add(step / 2) & !(step - 1);
        let pitch = input.aim.pitch.clamp(-16_384, 16_384);
        input.aim = Aim { yaw: round(input.aim.yaw), pitch: round(pitch as u16) as i16 };
        input.held &= Buttons::all();
        input.pressed &= Buttons::all();
        input.seen = input.seen.filter(|_| self.looks_back);
        if self.plane == Plane::Line {
            (input.stick.z, input.aim) = (0, Aim::default());
        }
        input
    }
}

/// What changed between two rounded inputs. It can be read without knowing either.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Delta {
    stick: Option<(i8, i8)>,
    aim: Option<(i16, i16)>,
    held: Option<Buttons>,
    pressed: Option<Buttons>,
    target: Option<Option<CharacterId>>,
    /// How much more than a tick later the moment is.
    seen: Option<i16>,
}

fn next_seen(input: Input) -> u16 {
    input.seen.map_or(0, |seen| seen.0.wrapping_add(256))
}

impl Delta {
    pub(crate) fn between(from: Input, to: Input, precision: Precision) -> Self {
        let turn = |from: u16, to: u16| to.wrapping_sub(from) as i16 >> precision.aim_shift;
        let aim = (turn(from.aim.yaw, to.aim.yaw), turn(from.aim.pitch as u16, to.aim.pitch as u16));
        let stick = (to.stick.x.wrapping_sub(from.stick.x), to.stick.z.wrapping_sub(from.stick.z));
        Self {
            stick: (stick != (0, 0)).then_some(stick),
            aim: (aim != (0, 0)).then_some(aim),
            held: (to.held != from.held).then_some(to.held),
            pressed: (!to.pressed.is_empty()).then_some(to.pressed),
            target: (to.target != from.target).then_some(to.target),
            seen: to.seen.map(|seen| seen.0.wrapping_sub(next_seen(from)) as i16),
        }
    }

    pub(crate) fn apply(self, from: Input, precision: Precision) -> Input {
        let ((x, z), (yaw, pitch)) = (self.stick.unwrap_or_default(), self.aim.unwrap_or_default());
        Input {
            stick: Stick { x: from.stick.x.wrapping_add(x), z: from.stick.z.wrapping_add(z) },
            aim: Aim {
                yaw: from.aim.yaw.wrapping_add_signed(yaw << precision.aim_shift),
                pitch: from.aim.pitch.wrapping_add(pitch << precision.aim_shift),
            },
            target: self.target.unwrap_or(from.target),
            held: self.held.unwrap_or(from.held),
            pressed: self.pressed.unwrap_or_default(),
            seen: self.seen.map(|later| Seen(next_seen(from).wrapping_add_signed(later))),
        }
    }

    pub(crate) fn write(self, writer: &mut Writer) {
        writer.option(self.stick, |writer, (x, z)| {
            writer.signed(x, STICK_ORDER);
            writer.signed(z, STICK_ORDER);
        });
        writer.option(self.aim, |writer, (yaw, pitch)| {
            writer.signed(yaw, YAW_ORDER);
            writer.signed(pitch, PITCH_ORDER);
        });
        if writer.flag(self.held.is_some() || self.pressed.is_some() || self.target.is_some() || self.seen.is_some()) {
            for buttons in [self.held, self.pressed] {
                writer.option(buttons, |writer, buttons| writer.bits(buttons.bits(), BUTTON_BITS));
            }
            writer.option(self.target, |writer, target| writer.small(target.map_or(0, CharacterId::get), 2));
            writer.option(self.seen, |writer, later| writer.signed(later, SEEN_ORDER));
        }
    }

    pub(crate) fn read(reader: &mut Reader) -> Option<Self> {
        let mut delta = Self {
            stick: reader.option(|reader| Some((reader.signed(STICK_ORDER)?, reader.signed(STICK_ORDER)?)))?,
            aim: reader.option(|reader| Some((reader.signed(YAW_ORDER)?, reader.signed(PITCH_ORDER)?)))?,
            ..Self::default()
        };
        if reader.flag()? {
            for buttons in [&mut delta.held, &mut delta.pressed] {
                *buttons = reader.option(|reader| Buttons::from_bits(reader.bits(BUTTON_BITS)?))?;
            }
            delta.target = reader.option(|reader| reader.small(2).map(CharacterId::new))?;
            delta.seen = reader.option(|reader| reader.signed(SEEN_ORDER))?;
        }
        Some(delta)
    }
}
