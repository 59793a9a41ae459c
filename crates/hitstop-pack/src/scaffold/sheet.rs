//! The guesses, written out: as a character's TOML file, and in words.

use super::clips::States;
use super::figure::{Anchor, Figure};
use super::hurtboxes::Hurtbox;
use super::moves::Move;
use super::{Guess, kits, words};
use crate::error::{is_unprintable, quoted};
use glam::DVec3;
use std::collections::BTreeSet;

/// A state's clip is cut to this, to stay within a pack's limits.
const MAX_STATE_SECONDS: f64 = 20.0;
/// The default characters punch at about this height.
const LOW_M: f64 = 1.0;
/// The states that look wrong when another's clip stands in.
const WANTED_STATES: [&str; 5] = ["idle", "run", "jump", "hit_light", "death"];

pub(super) struct Sheet<'a> {
    pub figure: &'a Figure<'a>,
    pub states: &'a States,
    pub hurtboxes: &'a [Hurtbox],
    pub moves: &'a [Move; 6],
}

impl Sheet<'_> {
    pub(crate) fn toml(&self, title: &str, rig_path: &str) -> String {
        let title: String = title.replace('_', " ").chars().filter(|&c| !is_unprintable(c)).take(40).collect();
        let Figure { up, forward, scale, lift_m, bounds, .. } = self.figure;
        let radius = (bounds.size().x.min(bounds.size().z) * 0.3).clamp(0.4, 0.6);
        let mut lines = vec![
            "# `hitstop new` guessed all of this from the rig. Change what you like, then run `hitstop check`.".into(),
            format!("title = {}\ncolour = \"#3fb68b\"", string(&title)),
            format!("radius = {}\nheight = {}", metres(radius), metres(bounds.size().y.max(2.0 * radius + 0.1))),
            format!("\n[rig]\nfile = {}\nscale = {}", string(rig_path), *scale as f32),
            format!("up = \"{}\"\nfacing = \"{}\"\nlift = {}", axis(*up), axis(*forward), metres(*lift_m)),
            "\n[clips]".into(),
        ];
        lines.extend(self.states.iter().map(|(state, &clip)| format!("{state} = {}", self.state_clip(clip))));
        lines.push("\n[hurtboxes]".into());
        lines.extend(self.hurtbox_names().iter().zip(self.hurtboxes).map(|(name, hurtbox)| {
            format!("{name} = {{ {}, radius = {} }}", self.ends(hurtbox.ends).join(", "), metres(hurtbox.radius))
        }));
        lines.push("\n[movement]\njump_speed = 12.5\ndash = { speed = 19, invulnerable = 11 }\n\n[slots]".into());
        lines.extend(self.moves.iter().zip(1..).map(|(planned, slot)| format!("{slot} = \"{}\"", planned.role.name)));
        self.moves.iter().for_each(|planned| self.write_move(planned, &mut lines));
        lines.extend([kits::duel(self.moves), kits::shootout(&self.hurtbox_names())]);
        lines.join("\n") + "\n"
    }

    fn write_move(&self, planned: &Move, lines: &mut Vec<String>) {
        let Move { role, blow, cut: [from, to], active: [first, last], length } = planned;
        lines.push(format!("\n[moves.{}]", role.name));
        lines.extend(
            blow.iter().map(|blow| format!("clip = {{ name = {}, from = {from}, to = {to} }}", self.clip(blow.clip))),
        );
        lines.push(format!("length = {length}\nfaces = \"stick\"\ntracking = 0.4"));
        lines.push((role.keys)(planned.active));
        lines.push(format!("\n[moves.{}.hitboxes]\nframes = \"{first}-{last}\"", role.name));
        if let Some(blow) = blow {
            lines.extend(self.ends(blow.ends));
            lines.push(format!("radius = {}\nlook = \"trail\"", role.radius_m));
        } else {
            let bounds = self.figure.bounds;
            let front = DVec3::new(0.0, (bounds.max.y * 0.6).max(0.5), bounds.max.z.max(0.5));
            lines.push(format!("offset = {}\nradius = {}", point(front), metres(role.radius_m + 0.2)));
        }
        lines.push(format!(
            "damage = {}\n{}",
            role.damage,
            role.effect.map_or_else(|| planned.push(0.4), String::from)
        ));
    }

    fn state_clip(&self, clip: usize) -> String {
        if self.figure.rig.clips()[clip].duration() <= MAX_STATE_SECONDS {
            return self.clip(clip);
        }
        format!("{{ name = {}, to = \"{MAX_STATE_SECONDS}s\" }}", self.clip(clip))
    }

    /// The keys that place a capsule, without those that have their defaults.
    fn ends(&self, [from, to]: [Anchor; 2]) -> Vec<String> {
        let keys = [
            Some(format!("bone = {}", self.bone(from.bone))),
            (from.offset != DVec3::ZERO).then(|| format!("offset = {}", point(from.offset))),
            (to.bone != from.bone).then(|| format!("to_bone = {}", self.bone(to.bone))),
            (to.bone != from.bone || point(to.offset) != point(from.offset))
                .then(|| format!("to_offset = {}", point(to.offset))),
        ];
        keys.into_iter().flatten().collect()
    }

    fn bone_name(&self, bone: usize) -> Option<&str> {
        self.figure.rig.nodes()[bone].name.as_deref()
    }

    fn clip_name(&self, clip: usize) -> Option<&str> {
        self.figure.rig.clips()[clip].name.as_deref()
    }

    /// By its name if that finds it, or else by its index.
    fn bone(&self, bone: usize) -> String {
        reference(self.bone_name(bone).filter(|name| self.figure.rig.find_bone(name).ok() == Some(bone)), bone)
    }

    fn clip(&self, clip: usize) -> String {
        reference(self.clip_name(clip).filter(|name| self.figure.rig.find_clip(name).ok() == Some(clip)), clip)
    }

    fn hurtbox_names(&self) -> Vec<String> {
        let mut taken = BTreeSet::new();
        let name = |&Hurtbox { bone, .. }| {
            let own = self.bone_name(bone).and_then(words::identifier);
            let mut choices = own.into_iter().chain((bone..).map(|number| format!("part_{number}")));
            choices.find(|name| taken.insert(name.clone())).unwrap_or_default()
        };
        self.hurtboxes.iter().map(name).collect()
    }

    pub(crate) fn guesses(&self) -> Vec<Guess> {
        let guess = |about: &str, choice| Guess { about: about.into(), choice };
        let Figure { up, forward, facing_clue, scale, bounds, .. } = self.figure;
        let mut guesses = vec![
            guess("size", format!("{} m tall, at a scale of {}", metres(bounds.size().y), *scale as f32)),
            guess("up", axis(*up)),
            guess("facing", format!("{}, {facing_clue}", axis(*forward))),
            guess("hurtboxes", self.hurtbox_names().join(", ")),
        ];
        guesses
            .extend(self.states.iter().map(|(state, &clip)| guess(state, label(self.clip_name(clip), "clip", clip))));
        for (Move { role, blow, active: [first, last], length, .. }, slot) in self.moves.iter().zip(1..) {
            let how = blow.as_ref().map_or("a lunge".into(), |blow| {
                let (bone, weapon) = (blow.ends[1].bone, if blow.is_weapon { "the weapon on " } else { "" });
                let clip = label(self.clip_name(blow.clip), "clip", blow.clip);
                format!("{clip} with {weapon}{}", label(self.bone_name(bone), "bone", bone))
            });
            guesses.push(guess(
                &format!("slot {slot}"),
                format!("{}: {how}, frames {first}-{last} of {length}", role.name),
            ));
        }
        guesses
    }

    /// What the rig lacks.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let missing: Vec<_> = WANTED_STATES.into_iter().filter(|state| !self.states.contains_key(state)).collect();
        let gaps = [
            (!self.figure.is_measured)
                .then(|| "The rig has no mesh that can be read, so its body is estimated from its joints.".into()),
            (!missing.is_empty()).then(|| {
                format!("No clip was found for {}; another clip or the rest pose stands in.", missing.join(", "))
            }),
            (self.moves.iter().all(|planned| planned.blow.is_none())).then(|| {
                "No attack clip was found, so its moves are lunges. Name one with `attack`, `punch` or `kick`.".into()
            }),
            (self.figure.bounds.max.y < LOW_M).then(|| {
                "It is so low that the default characters' high attacks pass over it. Raise `scale` to change that."
                    .into()
            }),
        ];
        gaps.into_iter().flatten().collect()
    }
}

fn reference(name: Option<&str>, index: usize) -> String {
    name.filter(|name| !name.trim().is_empty() && !name.contains(is_unprintable)).map_or(index.to_string(), string)
}

fn label(name: Option<&str>, kind: &str, index: usize) -> String {
    name.map_or_else(|| format!("{kind} {index}"), quoted)
}

/// TOML reads a JSON string of printable characters as JSON does.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// To the centimetre. Adding zero turns -0 into 0.
fn metres(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

fn point(point: DVec3) -> String {
    format!("[{}, {}, {}]", metres(point.x), metres(point.y), metres(point.z))
}

fn axis(axis: DVec3) -> String {
    format!("{}{}", if axis.element_sum() < 0.0 { '-' } else { '+' }, ['x', 'y', 'z'][axis.abs().max_position()])
}
