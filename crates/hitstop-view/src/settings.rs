//! What the player has set, kept in a file between runs.

use crate::controls::Bindings;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::io::{ErrorKind, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub(crate) const SENSITIVITY: RangeInclusive<f32> = 0.1..=4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub name: String,
    pub sensitivity: f32,
    pub invert_look: bool,
    pub volume: f32,
    pub shake: f32,
    pub fullscreen: bool,
    pub keys: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            sensitivity: 1.0,
            invert_look: false,
            volume: 0.7,
            shake: 1.0,
            fullscreen: false,
            keys: Bindings::default(),
        }
    }
}

/// The settings' file, and what it holds.
pub(crate) struct Store {
    path: PathBuf,
    saved: Settings,
}

impl Store {
    /// A file that is not there yet holds the defaults. One that is wrong gives no store, so it is never overwritten.
    pub(crate) fn open(path: PathBuf) -> Result<(Self, Settings)> {
        let settings = read(&path).with_context(|| format!("{} is not used", path.display()))?;
        Ok((Self { path, saved: settings.clone() }, settings))
    }

    /// Replaces the file in one step, if the settings have changed.
    pub(crate) fn save(&mut self, settings: &Settings) -> Result<()> {
        if self.saved == *settings {
            return Ok(());
        }
        self.saved = settings.clone();
        write(&self.path, settings).with_context(|| format!("cannot save {}", self.path.display()))
    }
}

fn read(path: &Path) -> Result<Settings> {
    let settings: Settings = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Settings::default(),
        text => toml::from_str(&text?)?,
    };
    ensure!(SENSITIVITY.contains(&settings.sensitivity), "`sensitivity` must be from 0.1 to 4");
    ensure!((0.0..=1.0).contains(&settings.volume), "`volume` must be from 0 to 1");
    ensure!((0.0..=1.0).contains(&settings.shake), "`shake` must be from 0 to 1");
    Ok(settings)
}

fn write(path: &Path, settings: &Settings) -> Result<()> {
    let folder = path.parent().context("it is in no folder")?;
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(toml::to_string(settings)?.as_bytes())?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controls::{Action, Button, Layout, Mouse, Pad};
    use winit::keyboard::KeyCode;

    fn open(text: &str) -> Result<Settings> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("settings.toml"), text)?;
        Ok(Store::open(folder.path().join("settings.toml"))?.1)
    }

    #[test]
    fn rebound_keys_last_between_runs() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        let (mut store, mut settings) = Store::open(path.clone()).unwrap();
        for button in [Button::Key(KeyCode::KeyZ), Button::Mouse(Mouse::Left), Button::Pad(Pad::Left)] {
            settings.keys.bind(Layout::Side, Action::Jump, button);
            store.save(&settings).unwrap();
            assert_eq!(Store::open(path.clone()).unwrap().1, settings);
        }
    }

    #[test]
    fn a_file_typed_by_hand_is_read() {
        let settings = open("\u{feff}volume = 1\r\n[keys.open]\r\nslot1 = [\"KeyJ\"]\r\n").unwrap();
        assert_eq!(settings.volume, 1.0);
        assert_eq!(settings.keys.buttons(Layout::Open, Action::Slot1), [Button::Key(KeyCode::KeyJ)]);
    }

    #[test]
    fn a_wrong_file_is_refused_with_the_cause() {
        for (text, cause) in
            [("volume = nan", "from 0 to 1"), ("volum = 1", "volum"), ("keys.open.jump = ['w']", "KeyW")]
        {
            let error = format!("{:#}", open(text).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
