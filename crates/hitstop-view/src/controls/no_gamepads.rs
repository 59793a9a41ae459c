//! Stands in for gamepads in a build without them.

pub enum Gamepads {}

impl Gamepads {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn poll(&mut self, _: &mut super::Controls) {
        match *self {}
    }
}
