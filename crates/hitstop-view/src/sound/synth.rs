//! Every sound, made from a falling tone and filtered noise.

use crate::random::Dice;
use std::f32::consts::TAU;

pub(crate) const SAMPLE_RATE: u32 = 44_100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sound {
    Hit,
    HeavyHit,
    Guard,
    Swing,
    Jump,
    Land,
    Dash,
    Fire,
    Explosion,
    Shot,
    Heal,
    Knockout,
    Count,
    Go,
    Click,
}

/// One voice. Each pair is a pitch in hertz at its start and at its end.
#[derive(Clone, Copy)]
struct Voice {
    start_s: f32,
    attack_s: f32,
    seconds: f32,
    tone: (f32, [f32; 2]),
    noise: (f32, [f32; 2]),
}

const fn tone(level: f32, hertz: [f32; 2], seconds: f32) -> Voice {
    Voice { start_s: 0.0, attack_s: 0.002, seconds, tone: (level, hertz), noise: (0.0, [1.0; 2]) }
}

const fn noise(level: f32, hertz: [f32; 2], seconds: f32) -> Voice {
    Voice { noise: (level, hertz), ..tone(0.0, [1.0; 2], seconds) }
}

impl Sound {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 15] = {
        use Sound::*;
        [Hit, HeavyHit, Guard, Swing, Jump, Land, Dash, Fire, Explosion, Shot, Heal, Knockout, Count, Go, Click]
    };

    fn voices(self) -> Vec<Voice> {
        let swell = |attack_s, voice| Voice { attack_s, ..voice };
        let note = |start_s, hertz| Voice { start_s, ..tone(0.3, [hertz; 2], 0.3) };
        match self {
            Self::Hit => vec![tone(1.2, [260.0, 60.0], 0.14), noise(1.3, [5000.0, 700.0], 0.1)],
            Self::HeavyHit => vec![tone(2.0, [190.0, 34.0], 0.34), noise(1.8, [6000.0, 250.0], 0.26)],
            Self::Guard => {
                vec![tone(0.4, [1250.0, 1150.0], 0.12), tone(0.3, [1870.0; 2], 0.09), noise(0.7, [7000.0; 2], 0.04)]
            }
            Self::Swing => vec![swell(0.06, noise(0.6, [500.0, 3200.0], 0.2))],
            Self::Jump => vec![tone(0.18, [170.0, 420.0], 0.13), noise(0.25, [900.0, 2000.0], 0.1)],
            Self::Land => vec![tone(0.5, [110.0, 45.0], 0.1), noise(0.6, [700.0, 200.0], 0.1)],
            Self::Dash => vec![swell(0.03, noise(0.8, [3500.0, 400.0], 0.3))],
            Self::Fire => {
                vec![swell(0.05, noise(1.6, [1500.0, 300.0], 0.6)), swell(0.05, tone(0.25, [90.0, 55.0], 0.5))]
            }
            Self::Explosion => vec![tone(1.8, [110.0, 26.0], 0.7), noise(3.5, [2600.0, 60.0], 1.0)],
            Self::Shot => vec![tone(0.9, [420.0, 70.0], 0.08), noise(1.3, [9000.0, 600.0], 0.16)],
            Self::Heal => vec![note(0.0, 523.3), note(0.07, 659.3), note(0.14, 784.0), note(0.21, 1046.5)],
            Self::Knockout => {
                vec![tone(0.5, [1400.0, 90.0], 0.8), tone(1.6, [90.0, 28.0], 0.9), noise(2.2, [7000.0, 120.0], 1.1)]
            }
            Self::Count => vec![tone(0.4, [440.0; 2], 0.25)],
            Self::Go => vec![tone(0.4, [880.0; 2], 0.7), tone(0.25, [659.3; 2], 0.7)],
            Self::Click => vec![tone(0.2, [900.0, 1300.0], 0.04)],
        }
    }

    /// Its samples, from -1 to 1.
    pub(crate) fn samples(self) -> Vec<f32> {
        let (mut samples, mut dice, rate) = (Vec::new(), Dice::new(self as u64), SAMPLE_RATE as f32);
        for voice in self.voices() {
            let (first, count) = ((voice.start_s * rate) as usize, (voice.seconds * rate) as usize);
            samples.resize(samples.len().max(first + count), 0.0);
            let (mut phase, mut filtered) = (0.0f32, 0.0);
            for (index, sample) in samples[first..][..count].iter_mut().enumerate() {
                let progress = index as f32 / count as f32;
                let step = |[from, to]: [f32; 2]| TAU * from * (to / from).powf(progress) / rate;
                phase += step(voice.tone.1);
                filtered += (dice.between(-1.0, 1.0) - filtered) * (1.0 - (-step(voice.noise.1)).exp());
                let envelope = (index as f32 / rate / voice.attack_s).min(1.0) * (1.0 - progress).powi(3);
                *sample += (voice.tone.0 * phase.sin() + voice.noise.0 * filtered) * envelope;
            }
        }
        samples.into_iter().map(|sample: f32| 0.8 * sample.tanh()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_audible_and_neither_clips_nor_clicks() {
        for (index, sound) in Sound::ALL.into_iter().enumerate() {
            let samples = sound.samples();
            let peak = samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max);
            assert_eq!(sound as usize, index);
            assert!((0.05..1.0).contains(&peak), "{sound:?} peaks at {peak}");
            assert!(samples[0].abs() < 0.01 && samples[samples.len() - 1].abs() < 0.01, "{sound:?}");
        }
    }
}
