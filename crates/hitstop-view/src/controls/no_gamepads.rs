//! Stands in for gamepads in a build without them.

pub(crate) enum Gamepads {}

impl Gamepads {
    pub(crate) fn open() -> Option<Self> {
        None
    }

    pub(crate) fn poll(&mut self, _: &mut super::Controls) {
        match *self {}
    }
}
