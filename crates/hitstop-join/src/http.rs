//! One blocking HTTP request to the address in an invite, over TLS where the invite calls for it.

use crate::{Invite, Secret, tls};
use rustls::pki_types::ServerName;
use rustls::{CertificateError, ClientConnection, StreamOwned};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: u64 = 16 << 10;

/// What to ask.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// `GET`, `POST` and so on.
    pub method: &'a str,
    /// From the first `/`.
    pub path: &'a str,
    /// Sent as `Authorization: Bearer`.
    pub bearer: Option<&'a Secret>,
    /// JSON, or nothing.
    pub body: &'a [u8],
}

/// An answer whose body is still to be read.
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The address that answered.
    pub peer: SocketAddr,
    /// It ends where the body does. Bound what you read.
    pub body: Box<dyn Read + Send>,
}

/// Why there was no answer, in words for a player.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The name did not resolve, nothing listens there, or the connection broke.
    #[error("{0}")]
    Unreachable(String),
    /// The certificate is not the expected one. Nothing was sent.
    #[error("{0}")]
    Untrusted(String),
    /// What answered is something else than the invite describes.
    #[error("{0}")]
    Unexpected(String),
}

impl Request<'_> {
    /// Sends the request, and reads the head of the answer.
    ///
    /// # Errors
    /// If no trusted HTTP server answers in time.
    pub fn send(self, to: &Invite) -> Result<Response, Error> {
        let address = to.address();
        let found = (to.host.as_str(), to.port).to_socket_addrs();
        let found = found.map_err(|_| Error::Unreachable(format!("cannot find a host called {}", to.host)))?;
        // Plain HTTP carries keys, so it stays on loopback whatever `localhost` resolves to.
        let allowed = found.filter(|found| to.uses_tls() || found.ip().to_canonical().is_loopback());
        connect(allowed).and_then(|stream| self.over(stream, to)).map_err(|error| explain(&error, &address))
    }

    fn over(self, stream: TcpStream, to: &Invite) -> io::Result<Response> {
        let peer = stream.peer_addr()?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(SILENCE_TIMEOUT))?;
        stream.set_write_timeout(Some(SILENCE_TIMEOUT))?;
        if !to.uses_tls() {
            return self.exchange(stream, to, peer);
        }
        let config = tls::client_config(to.cert).map_err(io::Error::other)?;
        let name = ServerName::try_from(to.host.clone()).map_err(io::Error::other)?;
        let connection = ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?;
        self.exchange(StreamOwned::new(connection, stream), to, peer)
    }

    /// HTTP/1.0, so that the body comes unchunked and ends with the connection.
    fn exchange(
        self,
        mut stream: impl Read + Write + Send + 'static,
        to: &Invite,
        peer: SocketAddr,
    ) -> io::Result<Response> {
        let Self { method, path, bearer, body } = self;
        let bearer = bearer.map(|secret| format!("Authorization: Bearer {}\r\n", secret.expose())).unwrap_or_default();
        let (host, length) = (to.address(), body.len());
        let head = format!(
            "{method} {path} HTTP/1.0\r\nHost: {host}\r\n{bearer}Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(&[head.as_bytes(), body].concat())?;
        stream.flush()?;
        let mut reader = BufReader::new(stream);
        let (status, length) = read_head(&mut reader)?;
        Ok(Response { status, peer, body: Box::new(reader.take(length.unwrap_or(u64::MAX))) })
    }
}

fn connect(addresses: impl Iterator<Item = SocketAddr>) -> io::Result<TcpStream> {
    let mut last = Err(ErrorKind::AddrNotAvailable.into());
    for address in addresses {
        last = last.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    }
    last
}

/// The status code and the body's length.
fn read_head(reader: &mut impl BufRead) -> io::Result<(u16, Option<u64>)> {
    let (mut reader, mut head) = (reader.take(MAX_HEAD_BYTES), Vec::new());
    while reader.read_until(b'\n', &mut head)? > 0 {
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut response = httparse::Response::new(&mut headers);
        if response.parse(&head).map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?.is_complete() {
            let length = response.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
            let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
            return Ok((response.code.unwrap_or_default(), length));
        }
    }
    Err(ErrorKind::UnexpectedEof.into())
}

fn explain(error: &io::Error, address: &str) -> Error {
    use rustls::Error::InvalidCertificate;
    match (error.get_ref().and_then(|inner| inner.downcast_ref()), error.kind()) {
        (Some(InvalidCertificate(CertificateError::ApplicationVerificationFailure)), _) => Error::Untrusted(format!(
            "the certificate of {address} does not match the invite's fingerprint; if the server has restarted, ask for a new invite"
        )),
        (Some(InvalidCertificate(why)), _) => Error::Untrusted(format!(
            "the certificate of {address} is not publicly trusted ({why}); use the whole invite, with its cert= part"
        )),
        (Some(_), _) => Error::Unexpected(format!("{address} does not speak TLS; ask for a new invite")),
        (None, ErrorKind::InvalidData) => Error::Unexpected(format!(
            "{address} does not speak plain HTTP; if it is a Hitstop server, use the whole invite, with its cert= part"
        )),
        (None, ErrorKind::ConnectionRefused) => Error::Unreachable(format!("no server is listening at {address}")),
        (None, ErrorKind::TimedOut | ErrorKind::WouldBlock) => Error::Unreachable(format!(
            "{address} does not answer; is its TCP port open in the firewall and the router?"
        )),
        (None, _) => Error::Unreachable(format!("cannot reach {address}: {error}")),
    }
}
