//! Hitstop's C library, with this game's rules in it.

#[unsafe(no_mangle)]
pub extern "C" fn hill_pack() -> *mut hitstop_ffi::HitstopPack {
    hitstop_ffi::HitstopPack::hand_over(king_of_the_hill::pack())
}
