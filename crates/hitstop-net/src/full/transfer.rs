//! A whole state, cut into pieces and put together again.

use super::bulletin::Lanes;
use super::messages::{Need, PIECE_BYTES, Piece};
use hitstop_sim::{CharacterId, Tick};
use serde::{Deserialize, Serialize};

/// After sending every missing piece, the host waits this long for the client's answer before it starts over.
const REST_TICKS: u8 = 6;

/// All that a client needs to start following bulletins.
#[derive(Serialize, Deserialize)]
pub(crate) struct WholeState<'a> {
    pub fingerprint: u64,
    /// Whom the client plays.
    pub character: Option<CharacterId>,
    pub lanes: Lanes,
    pub world: &'a [u8],
}

/// The host's end: sends one piece per tick, round after round, until the client has them all.
pub(crate) struct Outgoing {
    pub request: u8,
    tick: Tick,
    bytes: Vec<u8>,
    count: u8,
    next: u8,
    rest_ticks: u8,
}

impl Outgoing {
    /// `None` if the state would take more than 255 pieces.
    pub(crate) fn new(request: u8, tick: Tick, state: &WholeState) -> Option<Self> {
        let bytes = postcard::to_allocvec(state).ok()?;
        let count = bytes.len().div_ceil(PIECE_BYTES).try_into().ok()?;
        Some(Self { request, tick, bytes, count, next: 0, rest_ticks: 0 })
    }

    /// This tick's piece.
    pub(crate) fn poll(&mut self, need: Need) -> Option<Piece<'_>> {
        if self.rest_ticks > 0 {
            self.rest_ticks -= 1;
            return None;
        }
        let Some(index) = (self.next..self.count).find(|&index| !need.has(index)) else {
            (self.next, self.rest_ticks) = (0, REST_TICKS);
            return None;
        };
        self.next = index + 1;
        let bytes = self.bytes.chunks(PIECE_BYTES).nth(index.into())?;
        Some(Piece { request: self.request, tick: self.tick, index, count: self.count, bytes })
    }
}

/// The client's end.
pub(crate) struct Incoming {
    request: u8,
    at: Option<Tick>,
    /// The state's tick, once a piece has come.
    pub tick: Option<Tick>,
    /// Those that have not come are empty.
    pieces: Vec<Vec<u8>>,
}

impl Incoming {
    pub(crate) fn new(request: u8, at: Option<Tick>) -> Self {
        Self { request, at, tick: None, pieces: Vec::new() }
    }

    pub(crate) fn need(&self) -> Need {
        let first_missing = self.pieces.iter().take_while(|piece| !piece.is_empty()).count();
        let later = self.pieces[first_missing..].iter().take(32).enumerate();
        let have = later.fold(0, |have, (bit, piece)| have | u32::from(!piece.is_empty()) << bit);
        Need { request: self.request, at: self.at, first_missing: first_missing as u8, have }
    }

    /// Keeps the piece, if it belongs to this state and is new.
    pub(crate) fn receive(&mut self, piece: &Piece) {
        let count = usize::from(piece.count);
        if piece.request != self.request
            || self.tick.is_some_and(|tick| (tick, self.pieces.len()) != (piece.tick, count))
        {
            return;
        }
        self.tick = Some(piece.tick);
        self.pieces.resize(count, Vec::new());
        let slot = &mut self.pieces[usize::from(piece.index)];
        if slot.is_empty() {
            slot.extend_from_slice(piece.bytes);
        }
    }

    /// The encoded state, once every piece has come.
    pub(crate) fn whole(&self) -> Option<Vec<u8>> {
        (self.tick.is_some() && self.pieces.iter().all(|piece| !piece.is_empty())).then(|| self.pieces.concat())
    }
}
