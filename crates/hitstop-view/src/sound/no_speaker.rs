//! Stands in for the sound card in a build without sound.

pub enum Speaker {}

impl Speaker {
    pub fn open(_: u32, _: impl Iterator<Item = Vec<f32>>) -> Option<Self> {
        None
    }

    pub fn play(&mut self, _: usize, _: f32, _: f32, _: f32) {
        match *self {}
    }
}
