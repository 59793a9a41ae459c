//! Loads a gateway of a `world` server with clients that hunt monsters, and prints what they saw as JSON.
//!
//! Usage: `guests websocket|plain ADDRESS COUNT SECONDS`

use hitstop_server::api::{self, *};
use hitstop_sim::Vec3;
use prost::Message;
use prost::bytes::{Buf, BufMut};
use std::collections::HashMap;
use std::io::ErrorKind::WouldBlock;
use std::net::{TcpStream, UdpSocket};
use std::time::{Duration, Instant};
use tungstenite::WebSocket;
use tungstenite::protocol::WebSocketConfig;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const READ_EVERY: Duration = Duration::from_millis(33);
const READS_PER_THOUGHT: usize = 3;
const JOINS_PER_READ: usize = 8;
const REACH_M: f32 = 1.8;

/// What a client knows.
#[derive(Default)]
struct Hunter {
    id: u64,
    /// Where each was last said to be.
    me: Vec3,
    monsters: HashMap<u64, Vec3>,
    thoughts: u32,
    is_attacking: bool,
    has_hit: bool,
    messages: usize,
    bytes: usize,
}

enum Line {
    WebSocket(Box<WebSocket<TcpStream>>),
    Plain(UdpSocket),
}

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().collect();
    let [_, way, address, count, seconds] = &words[..] else { return Err("give WAY ADDRESS COUNT SECONDS".into()) };
    let (count, length): (usize, _) = (count.parse()?, Duration::from_secs(seconds.parse()?));
    let (mut clients, mut all_in, mut round, mut client_s) = (Vec::new(), Instant::now(), 0, 0.0);
    while all_in.elapsed() < length {
        let start = Instant::now();
        for index in (clients.len()..count).take(JOINS_PER_READ) {
            let line = if way == "plain" { Line::plain(address) } else { Line::web_socket(address) };
            clients.push((line?, Hunter { id: index as u64 + 1, ..Hunter::default() }));
            all_in = Instant::now();
        }
        for (index, (line, hunter)) in clients.iter_mut().enumerate() {
            line.read(hunter)?;
            if (index + round) % READS_PER_THOUGHT == 0 {
                line.act(hunter)?;
            }
        }
        std::thread::sleep(READ_EVERY.saturating_sub(start.elapsed()));
        (round, client_s) = (round + 1, client_s + start.elapsed().as_secs_f64() * clients.len() as f64);
    }
    let sum = |of: fn(&Hunter) -> usize| clients.iter().map(|(_, hunter)| of(hunter)).sum::<usize>();
    let tally = serde_json::json!({
        "clients_that_hit": sum(|it| it.has_hit.into()),
        "messages_per_client_s": (sum(|it| it.messages) as f64 / client_s).round(),
        "down_bytes_per_client_s": (sum(|it| it.bytes) as f64 / client_s).round(),
    });
    println!("{tally}");
    Ok(())
}

impl Line {
    fn web_socket(address: &str) -> Result<Self> {
        let (stream, config) = (TcpStream::connect(address)?, WebSocketConfig::default().read_buffer_size(8 << 10));
        stream.set_nodelay(true)?;
        let (mut socket, _) =
            tungstenite::client::client_with_config(format!("ws://{address}/ws"), stream, Some(config))?;
        socket.send(frame(&CJoinReq::default()))?;
        socket.get_ref().set_nonblocking(true)?;
        Ok(Self::WebSocket(Box::new(socket)))
    }

    fn plain(address: &str) -> Result<Self> {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        socket.connect(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self::Plain(socket))
    }

    fn read(&mut self, hunter: &mut Hunter) -> Result<()> {
        let mut datagram = [0; 64];
        loop {
            match self {
                Self::WebSocket(socket) => match socket.read() {
                    Ok(tungstenite::Message::Binary(frame)) => hunter.hear(&frame)?,
                    Ok(tungstenite::Message::Close(why)) => return Err(format!("dropped: {why:?}").into()),
                    Ok(_) => {}
                    Err(tungstenite::Error::Io(error)) if error.kind() == WouldBlock => return Ok(()),
                    Err(error) => return Err(error.into()),
                },
                Self::Plain(socket) => match socket.recv(&mut datagram) {
                    Ok(44) => hunter.hear_plain(&datagram[..44]),
                    Ok(length) => return Err(format!("a datagram of {length} bytes").into()),
                    Err(error) if error.kind() == WouldBlock => return Ok(()),
                    Err(error) => return Err(error.into()),
                },
            }
        }
    }

    /// Walks at the nearest monster, and swings when it is in reach.
    fn act(&mut self, hunter: &mut Hunter) -> Result<()> {
        let ways = hunter.monsters.values().map(|at| (*at - hunter.me).with_y(0.0));
        let way = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(Vec3::X * 2.0 * REACH_M);
        let is_near = way.length() <= REACH_M;
        hunter.thoughts += 1;
        match self {
            Self::WebSocket(socket) if hunter.messages > 0 => {
                let (action, direction) = (if is_near { Action::Stop } else { Action::Move }, Some(way.into()));
                socket.write(frame(&CActionReq { action: action.into(), direction, running: false }))?;
                if is_near && !hunter.is_attacking {
                    let (attack_sequence, facing) = (hunter.thoughts, direction);
                    socket.write(frame(&CAttackReq {
                        attack_sequence,
                        combo_step: 1,
                        facing,
                        ..Default::default()
                    }))?;
                }
                socket.flush()?;
            }
            Self::WebSocket(_) => {}
            Self::Plain(socket) => {
                let (mut packet, stick) = (Vec::new(), way.normalize_or_zero() * if is_near { 0.3 } else { 1.0 });
                packet.put_u64_le(hunter.id);
                packet.put_u32_le(hunter.thoughts);
                [stick.x, stick.z].into_iter().for_each(|number| packet.put_f32_le(number));
                packet.put_slice(&[0, u8::from(is_near && hunter.thoughts.is_multiple_of(2))]);
                socket.send(&packet)?;
                // Nothing says that one has gone, and those that have not are told again on each tick.
                hunter.monsters.clear();
            }
        }
        Ok(())
    }
}

fn frame<M: ToServer>(message: &M) -> tungstenite::Message {
    [&M::ID.to_le_bytes()[..], &message.encode_to_vec()].concat().into()
}

fn place(position: Option<api::Vec3>) -> Vec3 {
    position.unwrap_or_default().into()
}

impl Hunter {
    fn hear(&mut self, mut frame: &[u8]) -> Result<()> {
        (self.messages, self.bytes) = (self.messages + 1, self.bytes + frame.len());
        match frame.try_get_u16_le()? {
            SJoinAck::ID => {
                let ack = SJoinAck::decode(frame)?;
                let you = ack.you.ok_or(ack.message)?;
                (self.id, self.me) = (you.id, place(you.position));
                ack.characters.into_iter().for_each(|it| self.meet(it));
            }
            SSpawnMonster::ID => self.meet(SSpawnMonster::decode(frame)?.monster.unwrap_or_default()),
            SDespawnMonster::ID => {
                self.monsters.remove(&SDespawnMonster::decode(frame)?.id).ok_or("an unknown monster left")?;
            }
            SMonsterMoveNotify::ID => {
                let it = SMonsterMoveNotify::decode(frame)?;
                self.monsters.insert(it.id, place(it.position)).ok_or("an unknown monster moved")?;
            }
            SActionNotify::ID => {
                if let Some(it) = Some(SActionNotify::decode(frame)?).filter(|it| it.id == self.id) {
                    (self.me, self.is_attacking) = (place(it.position), it.state() == State::Attacking);
                }
            }
            SEntityHpChanged::ID => self.has_hit |= SEntityHpChanged::decode(frame)?.attacker_id == self.id,
            SRefused::ID => return Err(SRefused::decode(frame)?.message.into()),
            _ => {}
        }
        Ok(())
    }

    fn meet(&mut self, it: Character) {
        if it.r#type() == EntityType::Monster {
            self.monsters.insert(it.id, place(it.position));
        }
    }

    /// Plain UDP tells of no hits, so a swing counts as one if a monster within reach is stunned during it.
    fn hear_plain(&mut self, datagram: &[u8]) {
        (self.messages, self.bytes) = (self.messages + 1, self.bytes + datagram.len());
        let (entity, mut numbers, state) = ((&datagram[..]).get_u64_le(), &datagram[16..], datagram[40]);
        let at = Vec3::from_array(std::array::from_fn(|_| numbers.get_f32_le()));
        if entity == self.id {
            (self.me, self.is_attacking) = (at, state == 4);
        } else if entity >= 100 {
            self.monsters.insert(entity, at);
            self.has_hit |= self.is_attacking && state == 2 && at.distance(self.me) <= REACH_M + 1.0;
        }
    }
}
