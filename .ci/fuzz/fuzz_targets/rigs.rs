//! A glTF file. What loads must give finite poses.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(rig) = hitstop_rig::Rig::load(bytes, |_| Err("no such file".into())) else { return };
    let mut pose = rig.rest_pose();
    for clip in 0..rig.clips().len() {
        for time in [-1.0, 0.3, 1e30] {
            rig.sample(clip, time, &mut pose);
            assert!(pose.world.iter().all(|world| world.is_finite()));
        }
    }
    assert!(rig.bounds().is_none_or(|bounds| bounds.min.is_finite() && bounds.max.is_finite()));
});
