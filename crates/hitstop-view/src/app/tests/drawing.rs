use super::*;
use crate::picture::Finish;

#[test]
fn a_mesh_that_cannot_be_drawn_shows_as_capsules_with_a_message() {
    let rig = r#"{
        "asset": { "version": "2.0" }, "nodes": [{ "name": "Hips", "mesh": 0 }],
        "extensionsUsed": ["KHR_draco_mesh_compression"], "extensionsRequired": ["KHR_draco_mesh_compression"],
        "accessors": [{ "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 2, 1] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 },
            "extensions": { "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } } }] }]
    }"#;
    let ghost = "rig.file = 'ghost.gltf'\nhurtboxes.body = { bone = 'Hips', to_offset = [0, 1, 0] }";
    let pack = Pack::from_files([YARD[0], YARD[2], ("characters/ghost.toml", ghost), ("ghost.gltf", rig)]).unwrap();
    let Player { app, .. } = Player::alone(pack, "training");
    assert!(
        ["capsules", "ghost.gltf", "Draco"].iter().all(|word| app.warnings[0].0.contains(word)),
        "{:?}",
        app.warnings
    );
    assert_eq!(app.picture.items.iter().filter(|item| matches!(item.finish, Finish::Figure { .. })).count(), 2);
}

#[test]
fn the_camera_stays_on_the_players_side_of_a_wall() {
    let walled = format!("{}\nboxes = {{ min = [-3, 0, -6], max = [-2.9, 9, 6] }}", YARD[2].1);
    let mut player = Player::alone(Pack::from_files([YARD[0], YARD[1], (YARD[2].0, &walled)]).unwrap(), "training");
    for frame in 0..300 {
        player.app.controls.motion = glam::Vec2::new(30.0, (frame as f32 * 0.05).cos() * 25.0);
        player.frames(1);
        let eye = player.app.picture.eye.position;
        assert!(eye.x > -2.9 && eye.y > 0.0, "{eye}");
    }
}

#[test]
fn a_platform_turns_see_through_only_while_it_hides_somebody() {
    let opacity = |centre: &str| {
        let roofed = format!("{}\nplatforms = {{ centre = {centre}, size = [3, 0.2, 3] }}", YARD[2].1);
        let mut player = Player::alone(Pack::from_files([YARD[0], YARD[1], (YARD[2].0, &roofed)]).unwrap(), "training");
        player.frames(60);
        let of_level = |finish| if let Finish::Level { opacity } = finish { opacity } else { 1.0 };
        player.app.picture.items.iter().map(|item| of_level(item.finish)).fold(1.0, f32::min)
    };
    assert!(opacity("[-2.5, 2.1, 0]") < 0.3);
    assert_eq!(opacity("[4, 2.1, 0]"), 1.0);
}
