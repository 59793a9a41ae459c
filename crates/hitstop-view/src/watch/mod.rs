//! Watching a replay. All that is drawn comes from the file; a pack only lends its models and colours.

mod camera;
mod panels;
mod scene;

use crate::picture::Picture;
use crate::ui::Canvas;
use crate::{Options, Shown};
use anyhow::{Context, Result};
use camera::Orbit;
use egui::{InputState, Key, Pos2};
use hitstop_replay::Replay;
use scene::Scene;
use std::path::Path;

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const USUAL_SPEED: usize = 3;
const SKIP_S: f64 = 5.0;
/// How long a hit or near miss stays marked.
const MARK_S: f32 = 1.0;
/// How near a click must be to what it picks, in points.
const REACH: f32 = 45.0;
const MAX_MARKS: usize = 200;

pub(crate) struct Watch {
    replay: Replay,
    scene: Scene,
    camera: Orbit,
    /// How many ticks are behind, with the part of the next that has passed.
    elapsed: f64,
    paused: bool,
    speed: usize,
    /// Whether hitboxes and hurtboxes are drawn.
    volumes: bool,
    shows_keys: bool,
    /// The hits and near misses of the last second.
    marks: Vec<Mark>,
    /// Which of this tick's explanations was clicked.
    chosen: Option<usize>,
    /// For each second, whether somebody was hit in it, and whether somebody was knocked out.
    highlights: Vec<[bool; 2]>,
    /// How many ticks it has played, seeking apart.
    pub ticks_shown: u32,
}

#[derive(Clone, Copy)]
struct Mark {
    elapsed: u32,
    /// Its place among its tick's explanations.
    index: usize,
    point: glam::Vec3,
    landed: bool,
}

impl Watch {
    /// Finds what is wrong with the file or the tick.
    pub(crate) fn check(file: &Path, tick: Option<u32>) -> Result<Replay> {
        let opened = Replay::open(file).and_then(|mut replay| {
            replay.seek(tick.unwrap_or(replay.tick_at(0)))?;
            Ok(replay)
        });
        opened.with_context(|| file.display().to_string())
    }

    /// With a tick, it waits there. Adds to `flaws` what cannot be drawn, and why.
    pub(crate) fn open(file: &Path, tick: Option<u32>, options: &Options, flaws: &mut Vec<String>) -> Result<Self> {
        let mut replay = Self::check(file, tick)?;
        let has = |events: &[hitstop_replay::schema::Event], kind| events.iter().any(|event| event.kind == kind);
        let seconds =
            replay.seconds().map(|it| it.map(|(it, _)| ["hit", "knocked_out"].map(|kind| has(&it.events, kind))));
        let mut watch = Self {
            highlights: seconds.collect::<Result<_, _>>()?,
            scene: Scene::new(replay.header(), &options.pack, flaws),
            camera: Orbit::new(replay.header().on_line),
            elapsed: replay.elapsed_at(replay.moment().tick)?.into(),
            replay,
            paused: tick.is_some() && options.ticks.is_none_or(|ticks| ticks == 0),
            speed: USUAL_SPEED,
            volumes: options.overlays,
            shows_keys: true,
            marks: Vec::new(),
            chosen: None,
            ticks_shown: 0,
        };
        watch.go_to(watch.elapsed)?;
        Ok(watch)
    }

    pub(crate) fn tick_s(&self) -> f32 {
        1.0 / self.replay.header().tick_hz as f32
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.elapsed >= self.last()
    }

    pub(crate) fn characters(&self) -> Vec<Shown> {
        let moment = self.replay.moment();
        let shown = moment.characters().map(|it| Shown {
            id: it.id,
            name: moment.label(it.id),
            local: false,
            position: it.position.to_array(),
            damage: it.damage,
        });
        shown.collect()
    }

    /// Plays one frame, and draws it. What is newly explained goes in `said`.
    pub(crate) fn frame(
        &mut self,
        input: &InputState,
        canvas: &Canvas,
        picture: &mut Picture,
        seconds: f32,
        said: &mut Vec<String>,
    ) -> Result<()> {
        let was = (self.paused, self.replay.moment().tick, self.chosen);
        self.read_keys(input)?;
        self.read_pointer(input, canvas, picture)?;
        if !self.paused {
            self.play(seconds * SPEEDS[self.speed])?;
        }
        let moment = self.replay.moment();
        if self.paused && was != (true, moment.tick, self.chosen) {
            said.push(format!("paused on tick {}", moment.tick));
            said.extend(self.explained().map(|it| it.sentence));
        }
        self.camera.advance(moment, input, canvas.screen.aspect_ratio(), seconds);
        picture.clear();
        picture.eye = self.camera.eye();
        self.scene.draw(picture, moment, self.volumes, self.explained());
        self.draw_panels(canvas, &picture.eye);
        Ok(())
    }

    /// While it is paused: the one that was clicked, or else all of this tick's that are near enough to see.
    fn explained(&self) -> impl Iterator<Item = hitstop_replay::Explanation<'_>> {
        let all = self.paused.then(|| self.replay.moment().explanations()).into_iter().flatten().enumerate();
        let wanted =
            all.filter(|(index, it)| self.chosen.map_or(self.camera.is_near(it.point), |chosen| chosen == *index));
        wanted.map(|(_, explanation)| explanation)
    }

    fn last(&self) -> f64 {
        (self.replay.ticks() - 1).into()
    }

    fn read_keys(&mut self, input: &InputState) -> Result<()> {
        let presses = |key| input.num_presses(key) as f64;
        if input.key_pressed(Key::Space) || input.key_pressed(Key::P) {
            self.paused ^= true;
            self.go_to(if self.has_ended() && !self.paused { 0.0 } else { self.elapsed })?;
        }
        let faster = presses(Key::ArrowUp) - presses(Key::ArrowDown);
        self.speed = ((self.speed as f64 + faster) as usize).min(SPEEDS.len() - 1);
        self.shows_keys ^= input.key_pressed(Key::F1);
        self.volumes ^= input.key_pressed(Key::F2);
        let steps = presses(Key::Period) - presses(Key::Comma);
        let skips = presses(Key::ArrowRight) - presses(Key::ArrowLeft);
        self.paused |= steps != 0.0;
        if steps != 0.0 || skips != 0.0 {
            self.go_to(self.elapsed.floor() + steps + (skips * SKIP_S / f64::from(self.tick_s())).round())?;
        }
        for (key, elapsed) in [(Key::Home, 0.0), (Key::End, self.last())] {
            if input.key_pressed(key) {
                self.go_to(elapsed)?;
            }
        }
        for (key, backward) in [(Key::N, false), (Key::B, true)].into_iter().filter(|(key, _)| input.key_pressed(*key))
        {
            for _ in 0..input.num_presses(key) {
                self.find_hit(backward)?;
            }
        }
        Ok(())
    }

    fn find_hit(&mut self, backward: bool) -> Result<()> {
        let (now, who) = (self.replay.moment().tick, self.camera.followed);
        let wanted = |it: &hitstop_replay::schema::Contact| {
            it.landed() && who.is_none_or(|who| it.victim == who || it.attacker == Some(who))
        };
        let Some(tick) = self.replay.find_contact(now, backward, wanted)? else { return Ok(()) };
        if let Some(hit) = self.replay.seek(tick)?.explanations().find(|it| it.landed && who.is_none()) {
            self.camera.reach(hit.point);
        }
        self.paused = true;
        self.go_to(self.replay.elapsed_at(tick)?.into())
    }

    fn read_pointer(&mut self, input: &InputState, canvas: &Canvas, picture: &Picture) -> Result<()> {
        let Some(at) = input.pointer.interact_pos() else { return Ok(()) };
        let bar = panels::timeline(canvas);
        let on_bar = |at: Pos2| bar.expand(12.0).contains(at);
        let drags = input.pointer.primary_down() && input.pointer.press_origin().is_some_and(on_bar);
        if drags || (input.pointer.primary_pressed() && on_bar(at)) {
            return self.go_to(f64::from((at.x - bar.left()) / bar.width()) * self.last());
        }
        if !input.pointer.primary_pressed() {
            return Ok(());
        }
        let distance = |point| canvas.project(&picture.eye, point).map(|on| on.distance(at)).filter(|&it| it < REACH);
        // Of a swing's marks, which lie close together, the hit is the one that is meant.
        let marks =
            self.marks.iter().filter_map(|it| Some((distance(it.point)? / if it.landed { 3.0 } else { 1.0 }, *it)));
        if let Some(mark) = nearest(marks) {
            self.paused = true;
            self.go_to(mark.elapsed.into())?;
            self.chosen = Some(mark.index);
        } else {
            let middles = self.replay.moment().characters().map(|it| (scene::above(&it, 0.5), it.id));
            self.camera.follow(nearest(middles.filter_map(|(middle, id)| Some((distance(middle)?, id)))));
        }
        Ok(())
    }

    fn play(&mut self, seconds: f32) -> Result<()> {
        let from = self.elapsed as u32;
        self.elapsed = (self.elapsed + f64::from(seconds.min(1.0) / self.tick_s())).min(self.last());
        (self.paused, self.chosen) = (self.has_ended(), None);
        self.ticks_shown += self.elapsed as u32 - from;
        self.pass(from + 1)
    }

    fn go_to(&mut self, elapsed: f64) -> Result<()> {
        (self.elapsed, self.chosen) = (elapsed.clamp(0.0, self.last()).floor(), None);
        self.marks.clear();
        self.pass(self.oldest_marked())
    }

    fn oldest_marked(&self) -> u32 {
        (self.elapsed - f64::from(MARK_S / self.tick_s())) as u32
    }

    /// Goes through each tick from `first` to the current one, and marks its contacts.
    fn pass(&mut self, first: u32) -> Result<()> {
        for elapsed in first..=self.elapsed as u32 {
            let explanations = self.replay.seek(self.replay.tick_at(elapsed))?.explanations().enumerate();
            let marked = explanations.filter(|(_, it)| it.verdict != "already_hit" && self.camera.is_near(it.point));
            self.marks.extend(marked.map(|(index, it)| Mark { elapsed, index, point: it.point, landed: it.landed }));
        }
        let old = self.marks.partition_point(|mark| mark.elapsed < self.oldest_marked());
        self.marks.drain(..old.max(self.marks.len().saturating_sub(MAX_MARKS)));
        Ok(())
    }
}

fn nearest<T>(distances: impl Iterator<Item = (f32, T)>) -> Option<T> {
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}
