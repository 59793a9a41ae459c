//! The sound card.

use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::{AudioManager, AudioManagerSettings, Frame};

pub(crate) struct Speaker {
    manager: AudioManager,
    sounds: Vec<StaticSoundData>,
}

impl Speaker {
    /// `None` on a machine that has none.
    pub(crate) fn open(sample_rate: u32, sounds: impl Iterator<Item = Vec<f32>>) -> Option<Self> {
        let manager = AudioManager::new(AudioManagerSettings::default()).ok()?;
        let data = |samples: Vec<f32>| {
            let frames = samples.into_iter().map(Frame::from_mono).collect();
            StaticSoundData { sample_rate, frames, settings: StaticSoundSettings::default(), slice: None }
        };
        Some(Self { manager, sounds: sounds.map(data).collect() })
    }

    /// `pan` runs from -1, the left, to 1; `loudness` and `pitch` are factors.
    pub(crate) fn play(&mut self, sound: usize, loudness: f32, pan: f32, pitch: f32) {
        let sound = self.sounds[sound].volume(20.0 * loudness.log10()).panning(pan).playback_rate(f64::from(pitch));
        // With every voice in use, one more would not be missed.
        let _ = self.manager.play(sound);
    }
}
