//! A game's own characters, arenas and modes.

use crate::HitstopResult;
use crate::boundary::{answer, free, hand_over, list, needed, text};
use hitstop_pack::Pack;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Far more than a pack may hold: these stop a count that is garbage, and the pack's own limits come after.
const MAX_FILES: u32 = 1 << 16;
const MAX_FILE_BYTES: u32 = 1 << 30;

/// A game's characters, moves, arenas and modes. It never changes. What is started from it keeps its own share.
pub struct HitstopPack(Pack);

impl HitstopPack {
    /// A handle for C to use and free. A game's own library gives out its pack this way, with its custom rules.
    pub fn hand_over(pack: Pack) -> *mut Self {
        hand_over(Self(pack))
    }

    /// The pack behind a handle.
    pub fn get(&self) -> &Pack {
        &self.0
    }
}

/// One of a pack's files.
#[derive(Debug)]
#[repr(C)]
pub struct HitstopFile {
    /// Its path in the pack, with `/` between its parts.
    pub path: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// How many.
    pub byte_count: u32,
}

/// Reads the pack in a folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_pack_open(
    folder: *const c_char,
    pack: Option<&mut MaybeUninit<*mut HitstopPack>>,
) -> HitstopResult {
    answer(pack, "pack", || {
        // SAFETY: the caller gives null or a C string.
        let folder = needed(unsafe { text(folder, "folder") }?, "folder")?;
        Ok(hand_over(HitstopPack(Pack::open(folder)?)))
    })
}

/// Makes a pack of files in memory, for a game whose assets are in an archive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_pack_from_files(
    files: *const HitstopFile,
    file_count: u32,
    pack: Option<&mut MaybeUninit<*mut HitstopPack>>,
) -> HitstopResult {
    answer(pack, "pack", || {
        let mut read = Vec::new();
        // SAFETY: the caller gives as many files as it says, each with a C string and as many bytes as it says.
        unsafe {
            for file in list(files, file_count, MAX_FILES, "files")? {
                let path = needed(text(file.path, "path")?, "path")?;
                read.push((path, list(file.bytes, file.byte_count, MAX_FILE_BYTES, "bytes")?));
            }
        }
        Ok(hand_over(HitstopPack(Pack::from_files(read)?)))
    })
}

/// Frees a pack. What was started from it goes on.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_pack_free(pack: Option<Box<HitstopPack>>) {
    free(pack);
}
