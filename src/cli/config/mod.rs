//! The configuration. A mistake in it names its file, line and remedy, and never a password.

mod explain;
mod irc;
#[cfg(feature = "matrix")]
mod matrix;
mod networks;
mod shape;
mod source;

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use shape::Shape;
pub use source::{FILE_NAME, SYSTEM_DIR, Source};
use url::Url;

use super::network::{Adapter, Network};
use super::{Mistake, data_dir};
use crate::host::DEFAULT_COMMANDS_PER_SECOND;

pub const DEFAULT_PREFIX: &str = "!";

/// All that the daemon needs, with every password read.
pub struct Config {
    pub data_dir: PathBuf,
    pub prefix: String,
    pub commands_per_second: f64,
    pub networks: Vec<Network>,
    pub links: Vec<Vec<LinkedRoom>>,
    pub web: Option<Web>,
    pub metrics: Option<SocketAddr>,
}

#[derive(PartialEq)]
pub struct LinkedRoom {
    /// An index into [`Config::networks`].
    pub network: usize,
    pub name: String,
}

pub struct Web {
    pub listen: SocketAddr,
    /// Without a final slash.
    pub public_url: String,
}

/// How `run` and `check` are told what to do.
#[derive(clap::Args)]
pub struct ConfigArgs {
    /// The configuration [default: greenroom.toml here, in ~/.config/greenroom or in /etc/greenroom]
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do without a file: join an IRC network, as in 'ircs://nick@irc.example.org:6697/#channel'
    #[arg(long, value_name = "URL", conflicts_with = "config")]
    irc: Option<String>,
    /// Where the games are kept, in place of the configuration's data_dir
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl ConfigArgs {
    pub fn load(self) -> Result<Config, Mistake> {
        if let Some(url) = &self.irc {
            return Config::for_irc(url, self.data_dir);
        }
        let file = File::find(self.config.as_deref())?.ok_or_else(|| {
            Mistake(format!(
                "there is no {FILE_NAME} here, in ~/.config/greenroom or in {SYSTEM_DIR}. Write one \
                 with `greenroom init`, or do without: --irc 'ircs://nick@host/#channel'"
            ))
        })?;
        file.resolve(self.data_dir)
    }
}

impl Config {
    fn for_irc(url: &str, data_dir: Option<PathBuf>) -> Result<Self, Mistake> {
        let settings = greenroom_irc::Settings::from_url(url)
            .and_then(|settings| settings.validate().map(|()| settings))
            .map_err(|why| Mistake(format!("--irc: {why}")))?;
        let adapter = Adapter::Irc(settings);
        let network = Network {
            name: adapter.server(),
            adapter,
            admins: Vec::new(),
            ignore: Vec::new(),
            moved_from: None,
            position: "--irc".into(),
        };
        Ok(Self {
            data_dir: data_dir.map_or_else(data_dir::default, Ok)?,
            prefix: DEFAULT_PREFIX.into(),
            commands_per_second: DEFAULT_COMMANDS_PER_SECOND,
            networks: vec![network],
            links: Vec::new(),
            web: None,
            metrics: None,
        })
    }
}

/// A file whose keys and types are right. Its passwords have not been read, so commands that only
/// look at the games can do without them.
pub struct File {
    source: Source,
    shape: Shape,
}

impl File {
    /// Reads the file that was named, or else the first in the usual places.
    pub fn find(named: Option<&Path>) -> Result<Option<Self>, Mistake> {
        let usual = || source::usual_places().into_iter().find(|path| path.exists());
        let path = named.map(Path::to_owned).or_else(usual);
        path.map(|path| Self::parse(Source::read(&path)?)).transpose()
    }

    pub fn parse(source: Source) -> Result<Self, Mistake> {
        Ok(Self { shape: explain::parse(&source)?, source })
    }

    pub fn data_dir(&self) -> Result<PathBuf, Mistake> {
        let Some(written) = &self.shape.data_dir else {
            return data_dir::default_for(self.source.path());
        };
        self.source.parse("data_dir", written, |dir| match dir {
            "" => Err("name a directory, or remove this line"),
            _ => Ok(self.source.beside(dir)),
        })
    }

    pub fn prefix(&self) -> Result<String, Mistake> {
        let Some(written) = &self.shape.prefix else { return Ok(DEFAULT_PREFIX.into()) };
        self.source.parse("prefix", written, |prefix| {
            let is_mark = |c: char| !c.is_whitespace() && !c.is_control();
            if !(1..=16).contains(&prefix.chars().count()) || !prefix.chars().all(is_mark) {
                Err("write up to 16 characters with no space, such as \"!\"")
            } else if prefix.starts_with('/') {
                Err("chat clients keep / for their own commands; choose another, such as \"!\"")
            } else {
                Ok(prefix.to_owned())
            }
        })
    }

    pub fn resolve(self, data_dir: Option<PathBuf>) -> Result<Config, Mistake> {
        let (source, shape) = (&self.source, &self.shape);
        let data_dir = data_dir.map_or_else(|| self.data_dir(), Ok)?;
        let mut networks = networks::networks(source, shape, &data_dir)?;
        let web = self.web()?;
        Ok(Config {
            data_dir,
            prefix: self.prefix()?,
            commands_per_second: self.commands_per_second()?,
            links: networks::links(source, &shape.link, &mut networks)?,
            networks,
            metrics: self.metrics(web.as_ref())?,
            web,
        })
    }

    fn commands_per_second(&self) -> Result<f64, Mistake> {
        match &self.shape.commands_per_second {
            None => Ok(DEFAULT_COMMANDS_PER_SECOND),
            Some(rate) if (0.01..=1e9).contains(rate.get_ref()) => Ok(*rate.get_ref()),
            Some(rate) => Err(self
                .source
                .mistake(rate.span(), "commands_per_second must be between 0.01 and 1000000000")),
        }
    }

    fn web(&self) -> Result<Option<Web>, Mistake> {
        let Some(web) = &self.shape.web else { return Ok(None) };
        let listen = self.source.parse("listen", &web.listen, socket_address)?;
        let public_url = match &web.public_url {
            Some(url) => self.source.parse("public_url", url, web_address)?.to_string(),
            None if listen.ip().is_unspecified() => {
                let remedy = "add a public_url, such as \"https://stories.example.org\", for links";
                return Err(self.source.mistake(web.listen.span(), remedy));
            }
            None => format!("http://{listen}"),
        };
        Ok(Some(Web { listen, public_url: public_url.trim_end_matches('/').to_owned() }))
    }

    fn metrics(&self, web: Option<&Web>) -> Result<Option<SocketAddr>, Mistake> {
        let Some(metrics) = &self.shape.metrics else { return Ok(None) };
        self.source.parse("listen", &metrics.listen, |written| {
            let address = socket_address(written)?;
            if address.port() != 0 && web.is_some_and(|web| web.listen == address) {
                return Err("[web] listens there; give the metrics a port of their own");
            }
            Ok(Some(address))
        })
    }
}

fn socket_address(written: &str) -> Result<SocketAddr, &'static str> {
    let first = written.to_socket_addrs().ok().and_then(|mut found| found.next());
    first.ok_or("write an address and a port, such as \"127.0.0.1:8080\"")
}

pub fn web_address(written: &str) -> Result<Url, &'static str> {
    let url = Url::parse(written).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("write a URL that starts with https://")?;
    let extras = [url.password(), url.query(), url.fragment()];
    if !url.username().is_empty() || extras.iter().any(Option::is_some) {
        return Err("write only the address, with no user, password, ? or #");
    }
    Ok(url)
}
