//! What events sound like.

#[cfg_attr(all(target_os = "linux", not(feature = "sound")), path = "no_speaker.rs")]
mod speaker;
mod synth;

pub(crate) use synth::Sound;

use crate::picture::Eye;
use crate::random::Dice;
use crate::scene::Cue;
use hitstop_sim::{Event, EventKind, Impact, Rules};
use speaker::Speaker;

pub(crate) struct Sounds {
    speaker: Option<Speaker>,
    dice: Dice,
    /// From 0 to 1.
    pub volume: f32,
}

impl Sounds {
    pub(crate) fn new(audible: bool) -> Self {
        let open = || Speaker::open(synth::SAMPLE_RATE, Sound::ALL.into_iter().map(Sound::samples));
        Self { speaker: audible.then(open).flatten(), dice: Dice::new(1), volume: 0.0 }
    }

    /// Plays a sound that comes from nowhere in the world.
    pub(crate) fn announce(&mut self, sound: Sound) {
        self.play(sound, 1.0, 0.0, 1.0);
    }

    /// Plays an event's sound, from where it happened.
    pub(crate) fn react(&mut self, event: &Event, rules: &Rules, eye: &Eye) {
        let Some(sound) = sound_of(event, rules) else { return };
        let offset = event.position - eye.focus;
        let loudness = if sound == Sound::Knockout { 1.0 } else { 1.0 / (1.0 + offset.length_squared() / 90.0) };
        let pitch = self.dice.between(0.92, 1.08);
        self.play(sound, loudness, (offset.dot(eye.axes().0) / 9.0).clamp(-0.8, 0.8), pitch);
    }

    fn play(&mut self, sound: Sound, loudness: f32, pan: f32, pitch: f32) {
        let loudness = loudness * self.volume * self.volume;
        if let Some(speaker) = self.speaker.as_mut().filter(|_| loudness > 0.002) {
            speaker.play(sound as usize, loudness, pan, pitch);
        }
    }
}

fn sound_of(event: &Event, rules: &Rules) -> Option<Sound> {
    Some(match event.kind {
        EventKind::Hit { damage, .. } if damage.0 < 0 => Sound::Heal,
        EventKind::Hit { impact: Impact::Guarded | Impact::Armoured, .. } => Sound::Guard,
        EventKind::Hit { damage, knockback, .. } if damage.get() >= 10.0 || knockback.length() > 14.0 => {
            Sound::HeavyHit
        }
        EventKind::Hit { .. } | EventKind::Grabbed => Sound::Hit,
        EventKind::Clashed(_) | EventKind::ThrowBroken => Sound::Guard,
        EventKind::StageStarted { of, stage } if rules[of].stages[usize::from(stage)].startup_ticks > 0 => Sound::Swing,
        EventKind::Jumped { .. } => Sound::Jump,
        EventKind::Landed { speed } if speed > 4.0 => Sound::Land,
        EventKind::Dashed => Sound::Dash,
        EventKind::Shot { .. } => Sound::Shot,
        EventKind::Collected { .. } => Sound::Heal,
        EventKind::KnockedOut { .. } => Sound::Knockout,
        EventKind::Cue { cue, .. } => match Cue::of(rules, cue) {
            Cue::Explosion | Cue::Shockwave => Sound::Explosion,
            Cue::Flame | Cue::Fireball | Cue::Lava => Sound::Fire,
            Cue::Slash | Cue::Trail => Sound::Swing,
            Cue::Heal => Sound::Heal,
            _ => return None,
        },
        _ => return None,
    })
}
