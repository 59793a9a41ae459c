//! An arena that is made from a level's file.

use super::{RigSource, Scaffold, free_name};
use crate::level::Layout;
use crate::{Error, Errors, Pack};
use glam::Vec3;
use hitstop_sim::level::Level;
use serde::Serialize;

const SPAWNS: usize = 8;
/// How many places along each side are tried for a spawn point.
const TRIES: u8 = 48;
const APART_M: f32 = 3.0;

/// What was made of a level.
#[derive(Clone, Debug, Serialize)]
pub struct NewArena {
    /// The arena's name in the pack.
    pub name: String,
    /// The path of its TOML file in the pack.
    pub file: String,
    /// How many triangles are solid.
    pub triangles: usize,
    /// How many spawn points it has.
    pub spawns: usize,
    /// What was guessed, and what was left out.
    pub notes: Vec<String>,
}

impl Scaffold {
    /// Adds a level, as the first arena. Without spawn nodes, it gets spawn points on open ground near its middle.
    ///
    /// # Errors
    /// If `check` would refuse the level, or it has no open ground.
    pub fn add_level(&mut self, source: &RigSource) -> Result<NewArena, Errors> {
        let layout = Layout::read(source.rig(), &source.rig().rest_pose());
        let layout = layout.map_err(|(cause, help)| source.error(&cause, &help))?;
        let (name, mut notes) = (free_name(source.title(), "arenas", "level", &self.pack), Vec::new());
        let copy = source.copy_into(&format!("levels/{name}"), &mut notes)?;
        let mut toml = format!("order = -1\nlevel = \"{}\"\n", copy.path);
        let guessed = if layout.spawns.is_empty() { open_ground(&layout.level) } else { Vec::new() };
        if !guessed.is_empty() {
            let lines = guessed.iter().map(|at| format!("    [{:.2}, {:.2}, {:.2}],\n", at.x, at.y + 0.01, at.z));
            toml += &format!("spawns = [\n{}]\n", lines.collect::<String>());
            notes.push("No node is named `spawn`, so spawn points were put on open ground near the middle.".into());
        }
        let file = format!("arenas/{name}.toml");
        let added = copy.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_ref()));
        let pack = Pack::from_files(self.pack.files().chain(added).chain([(file.as_str(), toml.as_bytes())]));
        // The files that these errors point into are never written, so they are told as the level's.
        let unfit = |error: Error| source.error(&error.message, &error.help);
        let pack = pack.and_then(|pack| pack.check().map(|()| pack));
        self.pack = pack.map_err(|errors| errors.into_iter().map(unfit).collect::<Errors>())?;
        notes.extend(self.pack.notes());
        let (triangles, spawns) = (layout.level.triangles().len(), layout.spawns.len() + guessed.len());
        Ok(NewArena { name, file, triangles, spawns, notes })
    }
}

/// Places under the open sky with room to stand, at about the commonest height.
fn open_ground(level: &Level) -> Vec<Vec3> {
    let Some(bounds) = level.bounds() else { return Vec::new() };
    let (size, share) = (bounds.max - bounds.min, |step: u8| (f32::from(step) + 0.5) / f32::from(TRIES));
    let above =
        (0..TRIES).flat_map(|x| (0..TRIES).map(move |z| bounds.min + size * Vec3::new(share(x), 1.0, share(z))));
    let mut places: Vec<_> = above.filter_map(|top| level.stand(top + Vec3::Y, 0.7, 2.2, size.y + 2.0)).collect();
    places.retain(|&at| level.ground_below(at + Vec3::Y * 0.01, 0.2).is_some());
    places.sort_by(|a, b| a.y.total_cmp(&b.y));
    let middle = bounds.centre().with_y(places.get(places.len() / 2).map_or(0.0, |at| at.y));
    let remoteness = |at: &Vec3| ((*at - middle) * Vec3::new(1.0, 8.0, 1.0)).length();
    places.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    places.into_iter().fold(Vec::new(), |mut chosen: Vec<Vec3>, at| {
        if chosen.len() < SPAWNS && chosen.iter().all(|other| other.distance(at) >= APART_M) {
            chosen.push(at);
        }
        chosen
    })
}
