//! The animation snapshot, which needs no rig.

use crate::fight::assert_near;
use hitstop_sim::{BlendSlot, Random, Snapshot};

const LOOPING: u8 = 9;

fn of(slots: &[(u8, f32, f32)]) -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot
        .slots
        .iter_mut()
        .zip(slots)
        .for_each(|(slot, &(clip, time, weight))| *slot = BlendSlot::new(clip, time, weight));
    snapshot
}

#[track_caller]
fn assert_delta(a: &[(u8, f32, f32)], b: &[(u8, f32, f32)], delta: f32) {
    assert_near(of(a).delta(&of(b), |clip| clip == LOOPING), delta);
    assert_near(of(b).delta(&of(a), |clip| clip == LOOPING), delta);
}

#[test]
fn a_slot_that_only_one_has_active_counts_half() {
    assert_delta(&[(1, 0.3, 0.2)], &[], 0.5);
    assert_delta(&[(1, 0.3, 0.2)], &[(1, 0.3, 0.0)], 0.5);
}

#[test]
fn a_slot_that_neither_has_active_counts_nothing() {
    assert_delta(&[(1, 0.3, 0.0)], &[(2, 0.9, 0.0)], 0.0);
}

#[test]
fn different_clips_count_one() {
    assert_delta(&[(1, 0.3, 0.2)], &[(2, 0.3, 0.2)], 1.0);
}

#[test]
fn the_same_clip_counts_time_by_the_larger_weight_and_half_the_weights_difference() {
    assert_delta(&[(1, 0.2, 0.8)], &[(1, 0.7, 0.4)], 0.5 * 0.8 + 0.5 * 0.4);
}

#[test]
fn a_looping_clip_measures_time_the_short_way_round() {
    assert_delta(&[(LOOPING, 0.95, 1.0)], &[(LOOPING, 0.05, 1.0)], 0.1);
    assert_delta(&[(1, 0.95, 1.0)], &[(1, 0.05, 1.0)], 0.9);
}

#[test]
fn the_slots_add_up() {
    assert_delta(&[(1, 0.2, 0.6), (2, 0.0, 0.2), (3, 0.0, 0.2)], &[(1, 0.3, 0.6), (4, 0.0, 0.4)], 0.06 + 1.0 + 0.5);
}

#[test]
fn packing_clamps_rounds_to_nearest_and_comes_back() {
    let bytes = of(&[(3, 0.5, 0.5), (4, 1.5, -1.0), (5, 0.25, 0.998)]).to_bytes();
    assert_eq!(bytes, [3, 0, 128, 128, 4, 255, 255, 0, 5, 0, 64, 254, 255, 0, 0, 0, 255, 0, 0, 0]);
    let mut random = Random::new(1);
    for bytes in (0..100).map(|_| [(); 20].map(|()| random.next_u32() as u8)) {
        assert_eq!(Snapshot::from_bytes(bytes).to_bytes(), bytes);
    }
}
