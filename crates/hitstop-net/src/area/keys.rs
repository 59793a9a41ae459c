//! A keyframe as its difference from another.

use crate::wire::{Reader, Writer};
use hitstop_sim::rules::MoveId;
use hitstop_sim::track::{Defence, Doing, Key, Strike, Vitals};
use hitstop_sim::{BlendSlot, Mood, Points, State};

const POSITION_ORDER: u32 = 2;
const VELOCITY_ORDER: u32 = 4;
const ANGLE_ORDER: u32 = 3;
const DEFENCE_BITS: u32 = Defence::all().bits().ilog2() + 1;
const MOODS: [Mood; 5] = [Mood::Idle, Mood::Chase, Mood::RangedAttack, Mood::Return, Mood::MeleeAttack];

fn changed<T: PartialEq>(from: T, to: T) -> Option<T> {
    (from != to).then_some(to)
}

/// Both keys are of the same tick.
pub(crate) fn write(from: &Key, to: &Key, writer: &mut Writer) {
    let motion = |axis: usize| {
        (to.position[axis].wrapping_sub(from.position[axis]), to.velocity[axis].wrapping_sub(from.velocity[axis]))
    };
    let write_motion = |writer: &mut Writer, (position, velocity): (i32, i16)| {
        writer.signed(position, POSITION_ORDER);
        writer.signed(velocity, VELOCITY_ORDER);
    };
    [0, 2].into_iter().for_each(|axis| writer.option(changed((0, 0), motion(axis)), write_motion));
    writer.option(changed(0, to.yaw.wrapping_sub(from.yaw) as i8), |writer, turn| writer.signed(turn, ANGLE_ORDER));
    let only_walks = Key { position: to.position.with_y(from.position.y), velocity: to.velocity, yaw: to.yaw, ..*from };
    if !writer.flag(only_walks != *to || motion(1) != (0, 0)) {
        return;
    }
    writer.option(changed((0, 0), motion(1)), write_motion);
    writer.option(changed(0, to.pitch.wrapping_sub(from.pitch)), |writer, tilt| writer.signed(tilt, ANGLE_ORDER));
    writer.option(changed(from.doing, to.doing), |writer, doing| {
        writer.bits(doing.state as u8, 5);
        writer.option(changed(from.doing.defence, doing.defence), |writer, it| writer.bits(it.bits(), DEFENCE_BITS));
        writer.flag(doing.falls);
        writer.flag(doing.paused);
        writer.small(doing.teleports.wrapping_sub(from.doing.teleports).into(), 0);
    });
    writer.option(changed(from.strike, to.strike), |writer, strike| writer.option(strike, write_strike));
    writer.option(
        changed((from.animation, from.clip_tick), (to.animation, to.clip_tick)),
        |writer, (animation, tick)| {
            writer.small(tick.into(), 1);
            for slot in animation.slots {
                writer.option(changed(BlendSlot::INACTIVE, slot), |writer, slot| {
                    writer.small(slot.clip.into(), 3);
                    writer.option(changed(0, slot.time), |writer, time| writer.bits(time, 16));
                    writer.bits(slot.weight, 8);
                });
            }
        },
    );
    writer.option(changed(from.vitals, to.vitals), |writer, vitals| {
        writer.signed(vitals.damage.0.wrapping_sub(from.vitals.damage.0), 6);
        [vitals.statuses, vitals.kos, vitals.deaths, vitals.stocks.into()]
            .into_iter()
            .for_each(|it| writer.small(it.into(), 0));
        writer.bits(vitals.mood as u8, 3);
    });
}

fn write_strike(writer: &mut Writer, strike: Strike) {
    writer.small(strike.of.0.into(), 3);
    [strike.stage.into(), strike.age, strike.charge.into()].into_iter().for_each(|it| writer.small(it.into(), 0));
    writer.small(strike.activation, 8);
}

pub(crate) fn read(from: &Key, reader: &mut Reader) -> Option<Key> {
    let mut key = *from;
    let mut read_motion = |reader: &mut Reader, axis: usize| {
        reader.option(|reader| {
            key.position[axis] = key.position[axis].wrapping_add(reader.signed(POSITION_ORDER)?);
            key.velocity[axis] = key.velocity[axis].wrapping_add(reader.signed(VELOCITY_ORDER)?);
            Some(())
        })
    };
    read_motion(reader, 0)?;
    read_motion(reader, 2)?;
    let yaw = from.yaw.wrapping_add_signed(reader.option(|reader| reader.signed(ANGLE_ORDER))?.unwrap_or(0));
    if !reader.flag()? {
        return Some(Key { yaw, ..key });
    }
    read_motion(reader, 1)?;
    let pitch = from.pitch.wrapping_add(reader.option(|reader| reader.signed(ANGLE_ORDER))?.unwrap_or(0));
    let doing = reader.option(|reader| read_doing(from.doing, reader))?.unwrap_or(from.doing);
    let strike = reader.option(|reader| reader.option(read_strike))?.unwrap_or(from.strike);
    if reader.flag()? {
        key.clip_tick = small(reader, 1)?;
        for slot in &mut key.animation.slots {
            *slot = reader.option(read_slot)?.unwrap_or(BlendSlot::INACTIVE);
        }
    }
    let vitals = reader.option(|reader| read_vitals(from.vitals, reader))?.unwrap_or(from.vitals);
    Some(Key { yaw, pitch, doing, strike, vitals, ..key })
}

fn small<T: TryFrom<u32>>(reader: &mut Reader, order: u32) -> Option<T> {
    reader.small(order)?.try_into().ok()
}

fn read_doing(from: Doing, reader: &mut Reader) -> Option<Doing> {
    Some(Doing {
        state: *State::ALL.get(reader.bits::<usize>(5)?)?,
        defence: reader.option(|reader| Defence::from_bits(reader.bits(DEFENCE_BITS)?))?.unwrap_or(from.defence),
        falls: reader.flag()?,
        paused: reader.flag()?,
        teleports: from.teleports.wrapping_add(small(reader, 0)?),
    })
}

fn read_strike(reader: &mut Reader) -> Option<Strike> {
    let (of, stage, age) = (MoveId(small(reader, 3)?), small(reader, 0)?, small(reader, 0)?);
    Some(Strike { of, stage, age, charge: small(reader, 0)?, activation: reader.small(8)? })
}

fn read_slot(reader: &mut Reader) -> Option<BlendSlot> {
    let (clip, time) = (small(reader, 3)?, reader.option(|reader| reader.bits(16))?.unwrap_or(0));
    Some(BlendSlot { clip, time, weight: reader.bits(8)? })
}

fn read_vitals(from: Vitals, reader: &mut Reader) -> Option<Vitals> {
    Some(Vitals {
        damage: Points(from.damage.0.wrapping_add(reader.signed(6)?)),
        statuses: small(reader, 0)?,
        kos: small(reader, 0)?,
        deaths: small(reader, 0)?,
        stocks: small(reader, 0)?,
        mood: *MOODS.get(reader.bits::<usize>(3)?)?,
    })
}
