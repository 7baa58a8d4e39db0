//! The socket, plain or with TLS.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore};

use crate::Settings;
use crate::line::Lines;

enum Stream {
    Plain(TcpStream),
    Tls(Box<TlsStream<TcpStream>>),
}

pub struct Link {
    stream: Stream,
    pub lines: Lines,
    owes_acknowledgement: bool,
}

impl Link {
    pub async fn open(settings: &Settings) -> anyhow::Result<Self> {
        let server = &settings.server;
        // Read at each connection, so that a renewed certificate needs no restart.
        let tls = tls_config(settings)?;
        let socket = TcpStream::connect((server.host.as_str(), server.port))
            .await
            .with_context(|| format!("cannot reach {server}"))?;
        socket.set_nodelay(true)?;
        let stream = match tls {
            None => Stream::Plain(socket),
            Some(config) => {
                let name = ServerName::try_from(server.host.clone())?;
                let secured = TlsConnector::from(Arc::new(config)).connect(name, socket).await;
                Stream::Tls(Box::new(secured.map_err(explain_handshake)?))
            }
        };
        Ok(Self { stream, lines: Lines::default(), owes_acknowledgement: false })
    }

    /// Adds what has come to [`Self::lines`]. Nothing is lost if it is cancelled.
    pub async fn read(&mut self) -> anyhow::Result<()> {
        // Not until now, so that what was read last has gone on its way first.
        if std::mem::take(&mut self.owes_acknowledgement) {
            self.acknowledge();
        }
        let count = match &mut self.stream {
            Stream::Plain(socket) => socket.read(self.lines.space()).await,
            Stream::Tls(secured) => secured.read(self.lines.space()).await,
        }?;
        ensure!(count > 0, "the server closed the connection");
        self.lines.filled(count);
        self.owes_acknowledgement = true;
        Ok(())
    }

    /// A server holds back its next line until our kernel acknowledges the last, which can take
    /// 40 ms when we have nothing to answer. Linux forgets this option, so it is set after each read.
    fn acknowledge(&self) {
        #[cfg(target_os = "linux")]
        match &self.stream {
            Stream::Plain(socket) => socket.set_quickack(true).ok(),
            Stream::Tls(secured) => secured.get_ref().0.set_quickack(true).ok(),
        };
    }

    pub async fn write(&mut self, lines: &str) -> io::Result<()> {
        match &mut self.stream {
            Stream::Plain(socket) => socket.write_all(lines.as_bytes()).await,
            Stream::Tls(secured) => {
                secured.write_all(lines.as_bytes()).await?;
                secured.flush().await
            }
        }
    }
}

pub fn tls_config(settings: &Settings) -> anyhow::Result<Option<ClientConfig>> {
    if !settings.server.tls {
        return Ok(None);
    }
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(match &settings.ca_file {
        Some(file) => certificates("ca_file", file)?,
        None => rustls_native_certs::load_native_certs().certs,
    });
    ensure!(!roots.is_empty(), "no certificate to trust: install ca-certificates, or set ca_file");
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots);
    let Some(file) = &settings.client_cert_file else {
        return Ok(Some(config.with_no_client_auth()));
    };
    let chain = certificates("client_cert_file", file)?;
    // The parser's own error may quote the key.
    let key = PrivateKeyDer::from_pem_file(file).ok().with_context(|| {
        format!("client_cert_file {} needs the private key too, unencrypted", file.display())
    })?;
    Ok(Some(config.with_client_auth_cert(chain, key).context("client_cert_file cannot be used")?))
}

fn certificates(key: &str, file: &Path) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let pem =
        std::fs::read(file).with_context(|| format!("{key} {} cannot be read", file.display()))?;
    let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem);
    let found: Vec<_> = CertificateDer::pem_slice_iter(pem).map_while(Result::ok).collect();
    ensure!(!found.is_empty(), "{key} {} holds no certificate in PEM form", file.display());
    Ok(found)
}

fn explain_handshake(error: io::Error) -> anyhow::Error {
    let remedy = match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(_)) => {
            "check the url's host, and for a private CA set ca_file"
        }
        _ => "check that the url's port is the server's TLS port, usually 6697",
    };
    anyhow!("TLS failed ({error}); {remedy}")
}
