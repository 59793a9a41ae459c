//! The characters: their models, posed by the same blend slots as their hurtboxes.

use super::model::Model;
use super::shapes::Shapes;
use crate::colour::linear;
use crate::mesh::Mesh;
use crate::picture::{Finish, Picture};
use glam::{Affine3A, DAffine3, Vec3};
use hitstop_pack::{CharacterLook, RigLook};
use hitstop_sim::rules::{Body, ClipId};
use hitstop_sim::{BlendSlot, CharacterView, Rules, Snapshot};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A model that is ready to draw.
struct Drawable {
    mesh: Arc<Mesh>,
    joints: Vec<(usize, Affine3A)>,
    /// Its nodes at rest, which is how a prop is drawn.
    rest: Vec<DAffine3>,
}

impl Drawable {
    fn draw(&self, picture: &mut Picture, place: Affine3A, pose: &[DAffine3], tint: Vec3, finish: Finish) {
        let joints = self.joints.iter().map(|&(node, bind)| place * pose[node].as_affine3a() * bind);
        picture.add(&self.mesh, joints, linear(tint), finish);
    }
}

pub(crate) struct Cast {
    /// By kind. A kind without a look is drawn as its capsules.
    looks: Vec<CharacterLook>,
    /// By path and hidden nodes. One that cannot be drawn is `None`.
    models: BTreeMap<(String, Vec<usize>), Option<Drawable>>,
}

impl Cast {
    /// Adds to `flaws` what cannot be drawn, and why.
    pub(crate) fn new(looks: Vec<CharacterLook>, flaws: &mut Vec<String>) -> Self {
        let mut models = BTreeMap::new();
        for look in &looks {
            let body = look
                .rig
                .iter()
                .map(|rig| (&rig.model, &rig.hidden[..], format!("{} is shown as capsules", look.title)));
            let props =
                look.props.iter().map(|prop| (&prop.model, &[][..], format!("The prop {} is left out", prop.name)));
            for (model, hidden, outcome) in body.chain(props) {
                models
                    .entry((model.path().to_owned(), hidden.to_vec()))
                    .or_insert_with(|| load(model, hidden, &outcome, flaws));
            }
        }
        Self { looks, models }
    }

    pub(crate) fn look(&self, character: &CharacterView) -> Option<&CharacterLook> {
        self.looks.get(usize::from(character.kind.0))
    }

    fn drawable(&self, model: &hitstop_pack::Model, hidden: &[usize]) -> Option<&Drawable> {
        self.models.iter().find(|(key, _)| key.0 == model.path() && key.1 == hidden)?.1.as_ref()
    }

    /// `tint` is sRGB.
    pub(crate) fn draw(
        &self,
        picture: &mut Picture,
        shapes: &Shapes,
        rules: &Rules,
        character: &CharacterView,
        tint: Vec3,
        finish: Finish,
    ) {
        if !self.draw_models(picture, rules, character, tint, finish) {
            for (line, hurtbox) in character.hurtboxes(rules).zip(&rules[character.kind].body.hurtboxes) {
                shapes.capsule(picture, line, hurtbox.radius_m, tint, finish);
            }
        }
    }

    /// Says whether its body was drawn.
    fn draw_models(
        &self,
        picture: &mut Picture,
        rules: &Rules,
        character: &CharacterView,
        tint: Vec3,
        finish: Finish,
    ) -> bool {
        let Some((look, rig)) = self.look(character).and_then(|look| Some((look, look.rig.as_ref()?))) else {
            return false;
        };
        let place = Affine3A::from_mat3_translation(character.frame().axes(), character.position);
        let pose = pose(rig, &rules[character.kind].body, &character.animation);
        let body =
            self.drawable(&rig.model, &rig.hidden).inspect(|body| body.draw(picture, place, &pose, tint, finish));
        for prop in look.props.iter().filter(|prop| prop.shows(character)) {
            if let Some(model) = self.drawable(&prop.model, &[]) {
                model.draw(picture, place * prop.matrix(&pose).as_affine3a(), &model.rest, tint, finish);
            }
        }
        body.is_some()
    }
}

/// Hurtboxes go straight from one baked sample to the next. So do the bones, or a fast swing would curve away from them.
fn pose(rig: &RigLook, body: &Body, animation: &Snapshot) -> Vec<DAffine3> {
    let mut playing = animation.blend();
    let (Some((slot, _)), None) = (playing.next(), playing.next()) else { return rig.pose(animation) };
    let clip = body.clip(ClipId(slot.clip));
    let [(mut pose, _), (later, share)] = clip.samples_at(slot).map(|(sample, share)| {
        let mut alone = Snapshot::default();
        alone.slots[0] =
            BlendSlot { time: (sample * usize::from(u16::MAX) / (clip.samples - 1).max(1)) as u16, ..slot };
        (rig.pose(&alone), f64::from(share))
    });
    for (node, later) in pose.iter_mut().zip(later) {
        node.matrix3 += (later.matrix3 - node.matrix3) * share;
        node.translation = node.translation.lerp(later.translation, share);
    }
    pose
}

fn load(source: &hitstop_pack::Model, hidden: &[usize], outcome: &str, flaws: &mut Vec<String>) -> Option<Drawable> {
    let path = source.path();
    let model = Model::load(source, hidden).map_err(|why| flaws.push(format!("{outcome}: {path}: {why:#}"))).ok()?;
    flaws.extend(model.flaws.iter().map(|flaw| format!("{path}: {flaw}")));
    Some(Drawable { mesh: Arc::new(model.mesh), joints: model.joints, rest: source.rig().rest_pose().world })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every clip of every default character, at moments between its samples too.
    #[test]
    fn drawn_bones_and_hurtboxes_agree_within_a_centimetre() {
        let pack = hitstop_pack::Pack::embedded();
        let rules = pack.compile("arena", None).unwrap();
        let cast = Cast::new(pack.looks(&rules).unwrap().characters, &mut Vec::new());
        let (mut worst_m, mut compared) = (0.0f32, 0);
        for (kind, look) in cast.looks.iter().enumerate() {
            let (body, model) = (&rules.kinds[kind].body, &look.rig.as_ref().unwrap().model);
            let joints = &cast.drawable(model, &[]).unwrap().joints;
            for (clip, time) in
                (0..body.clips.len() as u8).flat_map(|clip| (0..=u16::MAX).step_by(1777).map(move |time| (clip, time)))
            {
                let (position, facing) = (Vec3::new(3.0, 1.0, -2.0), glam::Vec2::from_angle(f32::from(time)));
                let mut character = CharacterView {
                    kind: hitstop_sim::rules::KindId(kind as u16),
                    position,
                    facing,
                    ..Default::default()
                };
                character.animation.slots[0] = BlendSlot { clip, time, weight: 255 };
                let mut picture = Picture::default();
                assert!(cast.draw_models(&mut picture, &rules, &character, Vec3::ONE, Finish::Scenery));
                let drawn = |name: &str| {
                    let joint = joints
                        .iter()
                        .position(|&(node, _)| Ok(node) == model.rig().find_bone(name).map_err(drop))
                        .unwrap();
                    Vec3::from((picture.matrices[joint] * joints[joint].1.inverse()).translation)
                };
                let bones =
                    body.bones.iter().map(String::as_str).zip(character.bones(&rules).map(|bone| bone.position));
                // These hurtboxes start at a bone's origin.
                let limbs = body.hurtboxes.iter().zip(character.hurtboxes(&rules)).filter_map(|(hurtbox, line)| {
                    let on = [("left_hand", "forearm_l"), ("right_foot", "shin_r")]
                        .into_iter()
                        .find(|on| on.0 == hurtbox.name)?;
                    compared += 1;
                    Some((on.1, line.a))
                });
                worst_m = bones.chain(limbs).map(|(name, at)| drawn(name).distance(at)).fold(worst_m, f32::max);
            }
        }
        println!("worst: {worst_m} m");
        assert!(compared > 1000 && worst_m < 0.01, "{worst_m} m in {compared}");
    }
}
