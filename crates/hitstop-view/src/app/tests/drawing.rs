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

#[test]
fn a_level_from_gltf_is_drawn_and_the_camera_stays_inside_its_walls() {
    let pack = Pack::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/boss")).unwrap();
    let mut options = options(pack, Start::Alone, "boss");
    options.setup.autoplay = Some(7);
    let mut player = Player::new(options);
    player.frame_s = 0.1;
    for _ in 0..400 {
        player.frames(1);
        let (eye, me) = (player.app.game.show.camera.steady_eye().position, player.character(1));
        let wall = player.app.game.rules().arena.level.ray(me.position + glam::Vec3::Y * 1.75, eye);
        assert!(!me.state.is_alive() || wall.is_none_or(|it| it.one_way || it.share < 0.5), "{eye}: {wall:?}");
    }
    let level = player.app.picture.items.iter().filter(|item| matches!(item.finish, Finish::Level { .. }));
    let drawn: usize = level.map(|item| item.mesh.indices.len() / 3).sum();
    // The twelve boxes of decor are drawn too.
    assert_eq!(drawn, player.app.game.rules().arena.level.triangles().len() + 12 * 12);
    assert!(player.app.warnings.is_empty());
}

#[test]
fn a_hidden_mesh_is_not_drawn() {
    let rig = r#"{
        "asset": { "version": "2.0" }, "nodes": [{ "name": "Hips", "mesh": 0 }, { "name": "Sword", "mesh": 0 }],
        "buffers": [{ "byteLength": 36, "uri": "m.bin" }], "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }]
    }"#;
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes);
    let pack = |hide: &str| {
        let knight = format!("rig = {{ file = 'm.gltf', hide = {hide} }}\nhurtboxes.body.bone = 'Hips'");
        let texts = [YARD[0], YARD[2], ("characters/knight.toml", &knight), ("m.gltf", rig)];
        let files = texts.map(|(path, text)| (path, text.as_bytes()));
        Pack::from_files(files.into_iter().chain([("m.bin", corners.as_flattened())])).unwrap()
    };
    for (hide, triangles) in [("[]", 2), ("'Sword'", 1)] {
        let Player { app, .. } = Player::alone(pack(hide), "training");
        let figure = app.picture.items.iter().find(|item| matches!(item.finish, Finish::Figure { .. })).unwrap();
        assert_eq!(figure.mesh.indices.len(), 3 * triangles);
    }
    assert!(pack("'Swords'").check().unwrap_err().to_string().contains("did you mean `Sword`?"));
}

#[test]
fn the_overlay_gives_both_verdicts_on_the_last_shot() {
    let mut options = options(Pack::embedded(), Start::Alone, "shootout");
    (options.setup.autoplay, options.overlays) = (Some(9), true);
    let mut player = Player::new(options);
    let verdicts = |player: &Player| player.app.game.last_shot.verdicts(player.app.game.rules());
    player.until(|player| verdicts(player).is_some_and(|[_, server]| server.ends_with("cm apart")));
    let [screen, server] = verdicts(&player).unwrap();
    assert_eq!(server, format!("{}, 0 cm apart", screen.replace("Screen", "Server")));
    assert!(player.app.picture.items.iter().any(|item| item.finish == Finish::Glass { opacity: 1.0 }));
}
