//! Hosting.

use crate::boundary::{Failure, answer, c_string, free, hand_over, needed};
use crate::{HitstopResult, HitstopServerOptions};
use hitstop_server::{Error, Server};
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

/// A real server in this process, on threads of its own.
pub struct HitstopServer {
    invite: CString,
    local_invite: CString,
    _running: Server,
}

/// Starts a server, which takes joins by the time that this returns. To play on it, join its local invite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_server_start(
    options: Option<&HitstopServerOptions>,
    server: Option<&mut MaybeUninit<*mut HitstopServer>>,
) -> HitstopResult {
    answer(server, "server", || {
        // SAFETY: the caller vouches for the pointers in the options.
        let config = unsafe { needed(options, "options")?.read() }?;
        let running = Server::start(config).map_err(|error| match error {
            Error::Config(why) => Failure::argument(why),
            _ => Failure(HitstopResult::System, error.to_string()),
        })?;
        let [invite, local_invite] = [running.invite(), &running.local_invite()].map(|it| c_string(&it.to_string()));
        Ok(hand_over(HitstopServer { invite, local_invite, _running: running }))
    })
}

/// What to give to other players. It holds the server's secret, and lasts as long as the server.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_server_invite(
    server: Option<&HitstopServer>,
    invite: Option<&mut MaybeUninit<*const c_char>>,
) -> HitstopResult {
    answer(invite, "invite", || Ok(needed(server, "server")?.invite.as_ptr()))
}

/// The same for a player on this machine, who should not go by way of the router.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_server_local_invite(
    server: Option<&HitstopServer>,
    invite: Option<&mut MaybeUninit<*const c_char>>,
) -> HitstopResult {
    answer(invite, "invite", || Ok(needed(server, "server")?.local_invite.as_ptr()))
}

/// Tells the server's clients why, closes its rooms, frees its port, and waits for its threads.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_server_free(server: Option<Box<HitstopServer>>) {
    free(server);
}
