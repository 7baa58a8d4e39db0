//! `greenroom run`: the daemon.
//!
//! The main thread has the signals and every IRC network. The host, each Matrix account, the web
//! page and the metrics have a thread each, so that none of them can hold up another. IRC least of
//! all may wait for a commit: a Secret must leave the moment that the server has named its reader.

use std::collections::HashMap;
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use greenroom_port::{Batch, Inbox, NetworkId, Port};
use sd_notify::NotifyState;
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, watch};
use tokio::task::{JoinError, JoinSet, LocalSet};
use tokio::time::{sleep, timeout};
use tracing::{Instrument, error_span, info, warn};

use super::config::{Config, ConfigArgs, LinkedRoom};
use super::data_dir::{self, DATABASE, Lock, RESTORING};
use super::metrics::{self, Requests};
use super::network::Network;
use super::{Mistake, log, recognise};
use crate::host::{self, Host};
use crate::store::Store;
use crate::web;

/// Adapters wait once the host is this many batches behind.
const WAITING_BATCHES: usize = 64;
/// After a signal: how long adapters have to say goodbye, and how long everything has.
const FAREWELL: Duration = Duration::from_millis(3500);
const LAST_CALL: Duration = Duration::from_millis(4500);
/// The Matrix library's futures are deep. Pages that are never touched cost nothing.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    config: ConfigArgs,
    /// Seed the dice, for tests. Anyone who knows the seed can foresee the rolls
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(args: RunArgs) -> Result<()> {
    log::start();
    let config = args.config.load()?;
    let _lock = Lock::take(&config.data_dir.join(DATABASE))?;
    let runtime = runtime()?;
    let ended = LocalSet::new().block_on(&runtime, serve(config, args.seed));
    // All that was answered is on disk, so a thread that is stuck need not be waited for.
    runtime.shutdown_background();
    ended
}

pub fn runtime() -> Result<Runtime> {
    Ok(Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?)
}

async fn serve(config: Config, seed: Option<u64>) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let (stop, stopping) = watch::channel(false);
    let mut parts = Parts { running: JoinSet::new(), stopping: Stopping(stopping) };
    parts.start(config, seed)?;
    notify(NotifyState::Ready);

    let ended = tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
        Some(part) = parts.running.join_next() => {
            outcome(part).and_then(|()| bail!("a part of the daemon stopped by itself"))
        }
    };
    info!("stopping");
    notify(NotifyState::Stopping);
    stop.send_replace(true);
    match timeout(LAST_CALL, parts.finish()).await {
        Ok(finished) => ended.and(finished).inspect(|()| info!("stopped")),
        Err(_) => ended.inspect(|()| warn!("stopped without waiting; every answered move is kept")),
    }
}

/// Everything that runs. None of it ends before it is told to, so if a part does, the daemon stops
/// and leaves a clean start to its service manager.
struct Parts {
    running: JoinSet<Result<()>>,
    stopping: Stopping,
}

#[derive(Clone)]
struct Stopping(watch::Receiver<bool>);

impl Stopping {
    async fn begun(mut self) {
        let _ = self.0.wait_for(|&stopping| stopping).await;
    }
}

impl Parts {
    fn start(&mut self, config: Config, seed: Option<u64>) -> Result<()> {
        let database = config.data_dir.join(DATABASE);
        let pages = config.web.as_ref().map(|web| listen("web", web.listen)).transpose()?;
        let monitor = config.metrics.map(|address| listen("metrics", address)).transpose()?;
        let (batches, received) = mpsc::channel(WAITING_BATCHES);
        let (host, ports) =
            open(&config, seed, batches).map_err(|error| match error.downcast() {
                Ok(error) => data_dir::explain(&database, error),
                Err(other) => other,
            })?;
        info!("greenroom {}, with its games in {}", env!("CARGO_PKG_VERSION"), database.display());

        let mut names = HashMap::new();
        for (network, (id, port)) in config.networks.into_iter().zip(ports) {
            names.insert(id, network.name.clone());
            self.connect(network, port);
        }
        let (router, requests) = metrics::router(names);
        self.host(host, received, requests);
        if let Some(listener) = pages {
            self.serve_http(listener, async move |listener, stopping| {
                web::serve(listener, &database, &config.prefix, stopping.begun()).await
            });
        }
        if let Some(listener) = monitor {
            self.serve_http(listener, async move |listener, stopping| {
                tokio::select! {
                    () = web::accept(listener, router) => Ok(()),
                    () = stopping.begun() => Ok(()),
                }
            });
        }
        Ok(())
    }

    fn host(&mut self, host: Host, batches: mpsc::Receiver<Batch>, mut requests: Requests) {
        let stopping = self.stopping.clone();
        let is_watched = std::env::var_os("WATCHDOG_USEC").is_some();
        let each_second = move |host: &Host| {
            requests.answer(host);
            if is_watched {
                notify(NotifyState::Watchdog);
            }
        };
        self.running.spawn_blocking(move || {
            let ended = host.run(batches, stopping.begun(), each_second);
            ended.context("the database cannot be written; every answered move is kept")
        });
    }

    fn connect(&mut self, network: Network, port: Port) {
        let Network { name, adapter, .. } = network;
        let span = error_span!(target: log::NETWORK_SPAN, "network", message = %name);
        let (is_light, stopping) = (adapter.is_light(), self.stopping.clone());
        let serve = async move || {
            let overdue = async {
                stopping.begun().await;
                sleep(FAREWELL).await;
            };
            tokio::select! {
                ended = adapter.run(port).instrument(span) => ended.context(name),
                () = overdue => Ok(()),
            }
        };
        if is_light {
            self.running.spawn_local(serve());
        } else {
            self.running.spawn_blocking(move || run_alone(serve()));
        }
    }

    fn serve_http(
        &mut self,
        listener: TcpListener,
        serve: impl AsyncFnOnce(tokio::net::TcpListener, Stopping) -> Result<()> + Send + 'static,
    ) {
        let stopping = self.stopping.clone();
        let serve = async || serve(tokio::net::TcpListener::from_std(listener)?, stopping).await;
        self.running.spawn_blocking(move || run_alone(serve()));
    }

    async fn finish(mut self) -> Result<()> {
        let mut first_failure = Ok(());
        while let Some(part) = self.running.join_next().await {
            first_failure = first_failure.and(outcome(part));
        }
        first_failure
    }
}

/// The host, with an id and a port for each of the configuration's networks.
fn open(
    config: &Config,
    seed: Option<u64>,
    batches: mpsc::Sender<Batch>,
) -> Result<(Host, Vec<(NetworkId, Port)>)> {
    if config.data_dir.join(RESTORING).exists() {
        let dir = config.data_dir.display();
        bail!(Mistake(format!("a restore into {dir} was cut short; run it again")));
    }
    let store = Store::open(&config.data_dir.join(DATABASE))?;
    let ids = recognise::settle(&store, &config.networks)?;
    let by_id = |room: &LinkedRoom| (ids[room.network], room.name.clone());
    let settings = host::Settings {
        prefix: config.prefix.clone(),
        seed,
        commands_per_second: config.commands_per_second,
        public_url: config.web.as_ref().map(|web| web.public_url.clone()),
        links: config.links.iter().map(|link| link.iter().map(by_id).collect()).collect(),
    };
    let mut host = Host::new(store, settings)?;
    let mut ports = Vec::new();
    for (network, id) in config.networks.iter().zip(ids) {
        let (orders, remembered) = host.add_network(host::Network {
            id,
            medium: network.adapter.medium(),
            admins: network.admins.clone(),
            ignore: network.ignore.clone(),
        })?;
        ports.push((id, Port { inbox: Inbox::new(id, batches.clone()), orders, remembered }));
    }
    Ok((host, ports))
}

/// On a runtime of its own.
fn run_alone(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = runtime()?;
    let ended = runtime.block_on(work);
    runtime.shutdown_background();
    ended
}

/// A `JoinError` would show the panic's message, which may quote players' text.
fn outcome(part: Result<Result<()>, JoinError>) -> Result<()> {
    part.map_err(|_| anyhow!("stopped by a fault in the program; every answered move is kept"))?
}

fn listen(section: &str, address: SocketAddr) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).map_err(|error| {
        anyhow!("cannot listen on {address}: {error}. Free it, or change listen in [{section}]")
    })?;
    listener.set_nonblocking(true)?;
    info!("[{section}] listens on http://{}", listener.local_addr()?);
    Ok(listener)
}

/// Tells systemd, if that is what started us.
fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(false, &[state]) {
        tracing::debug!("cannot notify systemd: {error}");
    }
}
