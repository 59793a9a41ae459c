mod formats;
mod invites;
