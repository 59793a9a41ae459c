//! The server's certificate.

use crate::{Error, Tls};
use hitstop_join::Fingerprint;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use std::path::Path;
use std::sync::Arc;
use tokio_rustls::TlsAcceptor;

type Identity = (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>);

pub(crate) fn acceptor(tls: &Tls, host: &str) -> Result<(TlsAcceptor, Fingerprint), Error> {
    let (chain, key) = match tls {
        Tls::Auto | Tls::SelfSigned => self_signed(host)?,
        Tls::Files { cert, key } => (read_chain(cert)?, read_key(key)?),
    };
    let fingerprint = Fingerprint::of(&chain[0]);
    let config = ServerConfig::builder_with_provider(hitstop_join::crypto_provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| Error::Config(format!("the certificate and its key cannot be used together: {error}")))?;
    Ok((Arc::new(config).into(), fingerprint))
}

fn self_signed(host: &str) -> Result<Identity, Error> {
    let made = rcgen::generate_simple_self_signed([host.to_owned()])
        .map_err(|error| Error::Config(format!("cannot make a certificate for {host}: {error}")))?;
    Ok((vec![made.cert.into()], made.signing_key.into()))
}

fn read_chain(path: &Path) -> Result<Vec<CertificateDer<'static>>, Error> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(read_pem(path)?.as_bytes()).collect();
    chain.ok().filter(|chain| !chain.is_empty()).ok_or_else(|| Error::file(path, "it holds no PEM certificate"))
}

/// The parser's own message is left out: it can quote the key.
fn read_key(path: &Path) -> Result<PrivateKeyDer<'static>, Error> {
    PrivateKeyDer::from_pem_slice(read_pem(path)?.as_bytes())
        .map_err(|_| Error::file(path, "it holds no unencrypted PEM private key"))
}

fn read_pem(path: &Path) -> Result<String, Error> {
    let text = std::fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
