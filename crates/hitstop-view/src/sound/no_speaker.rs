//! Stands in for the sound card in a build without sound.

pub(crate) enum Speaker {}

impl Speaker {
    pub(crate) fn open(_: u32, _: impl Iterator<Item = Vec<f32>>) -> Option<Self> {
        None
    }

    pub(crate) fn play(&mut self, _: usize, _: f32, _: f32, _: f32) {
        match *self {}
    }
}
