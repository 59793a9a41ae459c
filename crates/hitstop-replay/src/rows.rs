//! The columns of each table, and how the simulation fills them. The numbers are part of the format.

use crate::schema::{millimetres, solid_mm};
use crate::tracks::{ABSENT, Row};
use hitstop_sim::{Aim, CharacterId, CharacterView, HitboxView, Snapshot, Vec3, View};

fn present(columns: &[(usize, &[i32])]) -> Row {
    let mut row = ABSENT;
    row[0] = 1;
    for &(first, values) in columns {
        row[first..][..values.len()].copy_from_slice(values);
    }
    row
}

/// The clip, time and weight of each blend slot; all 0 for one that is inactive.
fn blend(animation: &Snapshot) -> [[i32; 3]; 5] {
    animation.slots.map(|slot| match slot.weight {
        0 => [0; 3],
        weight => [slot.clip.into(), slot.time.into(), weight.into()],
    })
}

/// A row for each character, by its id.
pub(crate) mod character {
    use super::*;

    pub(crate) const KIND: usize = 1;
    pub(crate) const TEAM: usize = 2;
    pub(crate) const COLOUR: usize = 3;
    /// Three columns, in millimetres.
    pub(crate) const POSITION: usize = 4;
    /// The way that it faces, in 65,536ths of a turn.
    pub(crate) const YAW: usize = 7;
    pub(crate) const STATE: usize = 8;
    /// In hundredths.
    pub(crate) const DAMAGE: usize = 9;
    pub(crate) const FLAGS: usize = 10;
    /// From 1; 0 for none.
    pub(crate) const MOVE: usize = 11;
    pub(crate) const TELEPORTS: usize = 12;
    pub(crate) const COMBO_HITS: usize = 13;
    /// Four columns: stocks, KOs, deaths and round wins.
    pub(crate) const SCORE: usize = 14;
    /// Fifteen columns.
    pub(crate) const ANIMATION: usize = 18;
    /// Eight columns.
    pub(crate) const COUNTERS: usize = 33;

    pub(crate) const GROUNDED: i32 = 1;
    pub(crate) const INVULNERABLE: i32 = 2;
    pub(crate) const ARMOURED: i32 = 4;
    pub(crate) const FROZEN: i32 = 8;
    pub(crate) const MONSTER: i32 = 16;

    pub(crate) fn row(it: &CharacterView) -> Row {
        let flags = [
            (it.grounded, GROUNDED),
            (it.invulnerable, INVULNERABLE),
            (it.armoured, ARMOURED),
            (it.hitstop_ticks > 0, FROZEN),
            (it.monster.is_some(), MONSTER),
        ];
        present(&[
            (KIND, &[it.kind.0.into()]),
            (TEAM, &[it.team.into()]),
            (COLOUR, &[it.colour.into()]),
            (POSITION, &millimetres(it.position)),
            (YAW, &[Aim::along(Vec3::new(it.facing.x, 0.0, it.facing.y)).yaw.into()]),
            (STATE, &[it.state as i32]),
            (DAMAGE, &[it.damage.0]),
            (FLAGS, &[flags.iter().map(|&(is_set, flag)| i32::from(is_set) * flag).sum()]),
            (MOVE, &[it.attack.map_or(0, |attack| i32::from(attack.of.0) + 1)]),
            (TELEPORTS, &[it.teleports.into()]),
            (COMBO_HITS, &[it.combo_hits.into()]),
            (SCORE, &[it.stocks.into(), it.kos.into(), it.deaths.into(), it.round_wins.into()]),
            (ANIMATION, blend(&it.animation).as_flattened()),
            (COUNTERS, it.counters.first_chunk::<8>().expect("there are eight counters")),
        ])
    }
}

/// A row for each player who gave an input, by its character's id.
pub(crate) mod input {
    use super::*;
    use hitstop_sim::{Buttons, Input, Seen, Stick};

    /// Two columns: X and Z.
    const STICK: usize = 1;
    /// Two columns: yaw and pitch.
    const AIM: usize = 3;
    /// 0 for none.
    const TARGET: usize = 5;
    const HELD: usize = 6;
    const PRESSED: usize = 7;
    /// From 1; 0 for none.
    const SEEN: usize = 8;

    /// In the order of their bits.
    const BUTTONS: [(Buttons, &str); 12] = [
        (Buttons::SLOT_1, "slot_1"),
        (Buttons::SLOT_2, "slot_2"),
        (Buttons::SLOT_3, "slot_3"),
        (Buttons::SLOT_4, "slot_4"),
        (Buttons::SLOT_5, "slot_5"),
        (Buttons::SLOT_6, "slot_6"),
        (Buttons::JUMP, "jump"),
        (Buttons::DASH, "dash"),
        (Buttons::SPRINT, "sprint"),
        (Buttons::CROUCH, "crouch"),
        (Buttons::GUARD, "guard"),
        (Buttons::READY, "ready"),
    ];
    const _: () = assert!(Buttons::all().bits().count_ones() as usize == BUTTONS.len(), "add the new button last");

    pub(crate) fn names(buttons: Buttons) -> Vec<&'static str> {
        BUTTONS.iter().filter(|(button, _)| buttons.contains(*button)).map(|(_, name)| *name).collect()
    }

    pub(crate) fn row(&Input { stick, aim, target, held, pressed, seen }: &Input) -> Row {
        let bits =
            |buttons: Buttons| (0..).zip(BUTTONS).map(|(bit, it)| i32::from(buttons.contains(it.0)) << bit).sum();
        present(&[
            (STICK, &[stick.x.into(), stick.z.into()]),
            (AIM, &[aim.yaw.into(), aim.pitch.into()]),
            (TARGET, &[target.map_or(0, CharacterId::get) as i32]),
            (HELD, &[bits(held)]),
            (PRESSED, &[bits(pressed)]),
            (SEEN, &[seen.map_or(0, |seen| i32::from(seen.0) + 1)]),
        ])
    }

    pub(crate) fn read(row: &Row) -> Input {
        let buttons = |bits: i32| (0..).zip(BUTTONS).filter(move |(bit, _)| bits >> bit & 1 == 1).map(|(_, it)| it.0);
        Input {
            stick: Stick { x: row[STICK] as i8, z: row[STICK + 1] as i8 },
            aim: Aim { yaw: row[AIM] as u16, pitch: row[AIM + 1] as i16 },
            target: CharacterId::new(row[TARGET] as u32),
            held: buttons(row[HELD]).collect(),
            pressed: buttons(row[PRESSED]).collect(),
            seen: (row[SEEN] > 0).then(|| Seen((row[SEEN] - 1) as u16)),
        }
    }
}

/// A row for each live hitbox. Its id is its owner's id times 2³², plus its place among that owner's.
pub(crate) mod hitbox {
    use super::*;

    pub(crate) const KIND: usize = 1;
    /// Nine columns, as in a contact.
    pub(crate) const PLACE: usize = 2;

    pub(crate) fn row(it: &HitboxView) -> Row {
        let mut row = present(&[(KIND, &[it.def.0.into()])]);
        row[PLACE..].iter_mut().zip(solid_mm(it.solid)).for_each(|(column, value)| *column = value);
        row
    }
}

/// One row, with id 0.
pub(crate) mod progress {
    use super::*;

    pub(crate) const PHASE: usize = 1;
    /// What is left on the phase's timer, from 1; 0 without one.
    pub(crate) const TIMER: usize = 2;

    pub(crate) fn row(view: &View) -> Row {
        let timer = view.phase_ticks_left.map_or(0, |ticks| ticks.wrapping_add(1) as i32);
        present(&[(PHASE, &[view.phase.0.into()]), (TIMER, &[timer])])
    }
}

/// A row for each pickup that is there to collect, by its index in the arena.
pub(crate) fn pickup() -> Row {
    present(&[])
}

/// The encoded state of custom rules, in as many rows as it takes, with ids from 0.
pub(crate) mod custom {
    use super::*;

    const LENGTH: usize = 1;
    /// A column for each byte.
    const BYTES: usize = 2;
    const MOST_BYTES: usize = 32;

    pub(crate) fn rows(state: &[u8]) -> impl Iterator<Item = Row> {
        state.chunks(MOST_BYTES).map(|chunk| {
            let mut row = present(&[(LENGTH, &[chunk.len() as i32])]);
            row[BYTES..].iter_mut().zip(chunk).for_each(|(column, &byte)| *column = byte.into());
            row
        })
    }

    pub(crate) fn read(row: &Row) -> impl Iterator<Item = u8> {
        row[BYTES..][..MOST_BYTES].iter().take(row[LENGTH] as usize).map(|&byte| byte as u8)
    }
}
