//! Clients of the event API and of plain UDP, which keep every byte that they are sent.

use crate::support::PATIENCE;
use hitstop_server::Server;
use hitstop_server::api::*;
use std::io::ErrorKind;
use std::net::{TcpStream, UdpSocket};
use std::time::{Duration, Instant};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, Message, WebSocket};

pub(crate) struct Socket<S = TcpStream> {
    pub socket: WebSocket<S>,
    pub frames: Vec<Vec<u8>>,
    /// The server's reason.
    pub closed: Option<String>,
    pub id: u64,
}

pub(crate) fn vec3(x: f32, z: f32) -> Option<Vec3> {
    Some(Vec3 { x, y: 0.0, z })
}

pub(crate) fn frame<M: ToServer>(message: M) -> Vec<u8> {
    [&M::ID.to_le_bytes()[..], &message.encode_to_vec()].concat()
}

pub(crate) fn connect(server: &Server) -> TcpStream {
    let stream = TcpStream::connect(server.address()).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

impl Socket {
    pub(crate) fn open(server: &Server) -> Self {
        Self::over(connect(server), None, |stream| stream).unwrap()
    }

    pub(crate) fn join(server: &Server) -> Self {
        let mut socket = Self::open(server);
        let ack = socket.ask_to_join(CJoinReq::default());
        assert!(ack.success, "{}", ack.message);
        socket
    }
}

impl<S: std::io::Read + std::io::Write> Socket<S> {
    pub(crate) fn over(stream: S, origin: Option<&str>, tcp: impl Fn(&S) -> &TcpStream) -> Result<Self, String> {
        let mut request = "ws://127.0.0.1/ws".into_client_request().unwrap();
        if let Some(origin) = origin {
            request.headers_mut().insert("origin", origin.parse().unwrap());
        }
        let (socket, _) = tungstenite::client(request, stream).map_err(|error| error.to_string())?;
        tcp(socket.get_ref()).set_read_timeout(Some(Duration::from_millis(1))).unwrap();
        Ok(Self { socket, frames: Vec::new(), closed: None, id: 0 })
    }

    pub(crate) fn ask_to_join(&mut self, request: CJoinReq) -> SJoinAck {
        self.send(request);
        let ack = self.wait_for(|_: &SJoinAck| true);
        self.id = ack.you.as_ref().map_or(0, |you| you.id);
        ack
    }

    pub(crate) fn send(&mut self, message: impl ToServer) {
        self.socket.send(frame(message).into()).unwrap();
    }

    pub(crate) fn walk(&mut self, x: f32, z: f32) {
        self.send(CActionReq { direction: vec3(x, z), ..CActionReq::default() });
    }

    pub(crate) fn attack(&mut self, attack_sequence: u32, combo_step: u32, facing: Option<Vec3>) {
        self.send(CAttackReq { attack_sequence, combo_step, client_time_ms: 77, facing, slot: None });
    }

    pub(crate) fn read(&mut self) -> &mut Self {
        while self.closed.is_none() {
            match self.socket.read() {
                Ok(Message::Binary(frame)) => self.frames.push(frame.into()),
                Ok(Message::Close(frame)) => self.closed = Some(frame.unwrap().reason.to_string()),
                Ok(_) => {}
                Err(Error::Io(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => break,
                Err(error) => self.closed = Some(format!("no reason: {error}")),
            }
        }
        self
    }

    pub(crate) fn all<M: ToClient>(&self) -> Vec<M> {
        let bodies = self.frames.iter().filter_map(|frame| frame.strip_prefix(&M::ID.to_le_bytes()));
        bodies.map(|body| M::decode(body).unwrap()).collect()
    }

    /// Where the first such message is among all that it has been sent.
    pub(crate) fn place_of<M: ToClient>(&self) -> usize {
        self.frames.iter().position(|frame| frame.starts_with(&M::ID.to_le_bytes())).unwrap()
    }

    #[track_caller]
    pub(crate) fn wait_for<M: ToClient>(&mut self, is_it: impl Fn(&M) -> bool) -> M {
        let start = Instant::now();
        loop {
            if let Some(message) = self.read().all().into_iter().find(&is_it) {
                return message;
            }
            assert!(start.elapsed() < PATIENCE && self.closed.is_none(), "it never came: {:?}", self.closed);
        }
    }

    #[track_caller]
    pub(crate) fn wait_for_close(&mut self) -> String {
        crate::support::eventually(|| self.read().closed.is_some());
        self.closed.clone().unwrap()
    }
}

pub(crate) struct Plain {
    pub socket: UdpSocket,
    pub entity: u64,
    pub tick: u32,
    pub heard: Vec<Datagram>,
}

#[derive(Debug)]
pub(crate) struct Datagram {
    pub entity: u64,
    pub played: u32,
    pub tick: u32,
    pub position: [f32; 3],
    pub state: u8,
    pub grounded: bool,
    pub ticks_left: u16,
}

impl Plain {
    pub(crate) const LEFT: u8 = 1 << 2;
    pub(crate) const ATTACK: u8 = 1 << 7;

    pub(crate) fn new(server: &Server, entity: u64) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(server.plain_address().unwrap()).unwrap();
        socket.set_nonblocking(true).unwrap();
        Self { socket, entity, tick: u32::MAX - 5, heard: Vec::new() }
    }

    pub(crate) fn join(server: &Server, entity: u64) -> Self {
        let mut plain = Self::new(server, entity);
        crate::support::eventually(|| plain.send(0.0, 0.0, 0).newest(entity).is_some());
        plain
    }

    pub(crate) fn packet(&self, x: f32, z: f32, flags: u8) -> Vec<u8> {
        [&self.entity.to_le_bytes()[..], &self.tick.to_le_bytes(), &x.to_le_bytes(), &z.to_le_bytes(), &[flags, 0]]
            .concat()
    }

    /// Sends a packet, and reads what has come.
    pub(crate) fn send(&mut self, x: f32, z: f32, flags: u8) -> &mut Self {
        self.tick = self.tick.wrapping_add(1);
        self.socket.send(&self.packet(x, z, flags)).unwrap();
        let mut bytes = [0; 100];
        while let Ok(length) = self.socket.recv(&mut bytes) {
            assert_eq!(length, 44);
            let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
            self.heard.push(Datagram {
                entity: u64::from(word(0)) | u64::from(word(4)) << 32,
                played: word(8),
                tick: word(12),
                position: [16, 20, 24].map(|at| f32::from_bits(word(at))),
                state: bytes[40],
                grounded: bytes[41] == 1,
                ticks_left: (word(40) >> 16) as u16,
            });
        }
        self
    }

    pub(crate) fn newest(&self, entity: u64) -> Option<&Datagram> {
        self.heard.iter().rfind(|it| it.entity == entity)
    }
}
