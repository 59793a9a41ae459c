//! What every call goes through: arguments are checked, and errors and panics become values.

use hitstop_client::{Error, Reason};
use hitstop_sim::{CharacterId, Side};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Goes up whenever a struct, an enum or a function changes in a way that built programs would notice.
pub const HITSTOP_ABI_VERSION: u32 = 1;

/// How a call went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopResult {
    /// It worked.
    #[default]
    Ok,
    /// A pointer that is needed is null.
    NullPointer,
    /// An argument is out of range, not finite or not UTF-8, or names what is not there.
    BadArgument,
    /// The text is no invite.
    BadInvite,
    /// The pack cannot be read, downloaded or compiled.
    BadPack,
    /// No server answers.
    Unreachable,
    /// The server is not the one that the invite describes. No secret was sent to it.
    Untrusted,
    /// The server has another version, or custom rules that this library lacks.
    Incompatible,
    /// The room or the server has no place.
    Full,
    /// The server would not have this player, for another reason.
    Refused,
    /// The server ended the connection.
    Closed,
    /// The connection dropped, and could not be made again in time.
    Lost,
    /// This machine refused a port, a thread or a file.
    System,
    /// A fault in Hitstop or in custom rules. A session that had one can only be freed.
    Panic,
}

/// The `HITSTOP_ABI_VERSION` that the library was built with. If it is not the header's, call nothing else.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_abi_version() -> u32 {
    HITSTOP_ABI_VERSION
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, in words for people. Never null. It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) struct Failure(pub HitstopResult, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub(crate) fn argument(why: impl Into<String>) -> Self {
        Self(HitstopResult::BadArgument, why.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(HitstopResult::of(&error), error.to_string())
    }
}

impl From<hitstop_pack::Errors> for Failure {
    fn from(errors: hitstop_pack::Errors) -> Self {
        Self(HitstopResult::BadPack, errors.to_string())
    }
}

impl HitstopResult {
    pub(crate) fn of(error: &Error) -> Self {
        match error {
            Error::Invite(_) => Self::BadInvite,
            Error::Pack(_) => Self::BadPack,
            Error::Unreachable(_) => Self::Unreachable,
            Error::Untrusted(_) => Self::Untrusted,
            Error::Refused { reason: Reason::BadRequest, .. } => Self::BadArgument,
            Error::Refused { reason: Reason::Version, .. } | Error::Protocol(_) => Self::Incompatible,
            Error::Refused { reason: Reason::RoomFull | Reason::ServerFull, .. } => Self::Full,
            Error::Refused { .. } => Self::Refused,
            Error::Closed(_) => Self::Closed,
            Error::Lost(_) => Self::Lost,
            _ => Self::System,
        }
    }
}

/// Runs a call's body. Nothing unwinds past this.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> HitstopResult {
    // What a panic can leave half changed is behind a mutex, which it poisons.
    let Failure(result, why) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return HitstopResult::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let said = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
            Failure(HitstopResult::Panic, format!("Hitstop panicked: {}", said.unwrap_or("no message")))
        }
    };
    // The thread's storage is gone if the call comes from a destructor as it exits.
    let _ = LAST_ERROR.try_with(|text| text.replace(c_string(&why)));
    result
}

/// Runs the body of a call that has an answer. After a failure the answer is null or zeros.
pub(crate) fn answer<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    name: &str,
    body: impl FnOnce() -> Result<T>,
) -> HitstopResult {
    guard(|| {
        let out = needed(out, name)?.write(T::default());
        *out = body()?;
        Ok(())
    })
}

pub(crate) fn hand_over<T>(handle: T) -> *mut T {
    Box::into_raw(Box::new(handle))
}

pub(crate) fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

pub(crate) fn needed<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Failure(HitstopResult::NullPointer, format!("`{name}` is null")))
}

/// NaN is in no range.
pub(crate) fn within<T: PartialOrd + std::fmt::Display>(value: T, range: RangeInclusive<T>, name: &str) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Failure::argument(format!("`{name}` must be from {} to {}, not {value}", range.start(), range.end())))
}

pub(crate) fn finite(value: f32, name: &str) -> Result<f32> {
    if value.is_finite() { Ok(value) } else { Err(Failure::argument(format!("`{name}` must be finite, not {value}"))) }
}

/// `pointer` must be null or a C string.
pub(crate) unsafe fn text(pointer: *const c_char, name: &str) -> Result<Option<String>> {
    // SAFETY: it is not null, so the caller vouches for it.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str().map(str::to_owned));
    text.transpose().map_err(|_| Failure::argument(format!("`{name}` is not UTF-8")))
}

/// `pointer` must be null, or point at `count` values that outlive the result.
pub(crate) unsafe fn list<'a, T>(pointer: *const T, count: u32, most: u32, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > most {
        return Err(Failure::argument(format!("`{name}` can hold at most {most}, not {count}")));
    }
    needed((!pointer.is_null()).then_some(()), name)?;
    // SAFETY: it is not null, so the caller vouches for it.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count as usize) })
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("each NUL was replaced")
}

/// A list as C takes it.
pub(crate) fn lend<T>(list: &[T]) -> (*const T, u32) {
    (if list.is_empty() { std::ptr::null() } else { list.as_ptr() }, list.len() as u32)
}

/// An index that can be missing, as C takes it.
pub(crate) fn index(index: Option<impl Into<i32>>) -> i32 {
    index.map_or(-1, Into::into)
}

/// A character that can be missing, as C takes it.
pub(crate) fn who(id: Option<CharacterId>) -> u32 {
    id.map_or(0, CharacterId::get)
}

/// A side as C takes it: a character and a team, of which one is 0.
pub(crate) fn side(side: Side) -> (u32, u8) {
    match side {
        Side::Solo(id) => (id.get(), 0),
        Side::Team(team) => (0, team),
    }
}
