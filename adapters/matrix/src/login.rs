//! Logging in once, and being the same device after every restart.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use matrix_sdk::authentication::matrix::MatrixSession;
use matrix_sdk::config::RequestConfig;
use matrix_sdk::cross_process_lock::CrossProcessLockConfig;
use matrix_sdk::ruma::api::client::keys::get_keys;
use matrix_sdk::ruma::api::client::session::{login, logout};
use matrix_sdk::ruma::api::client::uiaa::UserIdentifier;
use matrix_sdk::ruma::{DeviceId, DeviceKeyAlgorithm, DeviceKeyId, OwnedDeviceId, UserId, assign};
use matrix_sdk::store::StoreConfig;
use matrix_sdk::{
    Client, ClientBuilder, SessionMeta, SessionTokens, SqliteCryptoStore, SqliteStateStore,
    SqliteStoreConfig,
};
use secrecy::{ExposeSecret, SecretString};
use tracing::{error, info, warn};

use crate::account::Account;
use crate::failure::Failure;
use crate::vault::Device;
use crate::{Credential, Settings};

pub const NEW_TOKEN: &str =
    "configure a password, or the access token of a new login that no other client has used";

/// A client with its session and stores, and whether those know the state of its rooms.
pub struct Opened {
    pub client: Client,
    pub knows_rooms: bool,
}

pub async fn open(account: &Account) -> Result<Opened> {
    let Account { settings, bot, .. } = account;
    let vault = account.vault();
    loop {
        let mut device = choose_device(account).await?;
        let opened = match restore(settings, &device, &vault.store(&device)).await {
            Ok(opened) => Some(opened),
            Err(error) if is_damage(&error) && device.ed25519.is_some() => None,
            Err(error) => return Err(error.context("cannot open the encryption store")),
        };
        if let Some(opened) = opened {
            // Given an empty store, the SDK makes new keys for the old device without a word, and
            // from then on nothing decrypts.
            let key = opened.client.encryption().ed25519_key().await;
            if device.ed25519.is_none() {
                device.ed25519.clone_from(&key);
                vault.save_device(&device)?;
            }
            if device.ed25519 == key {
                return Ok(opened);
            }
        }
        if vault.is_restored() {
            info!("device {} is from a backup, and must be replaced", device.id);
        } else {
            warn!("device {} has lost its encryption store, and must be replaced", device.id);
        }
        if let (Credential::Password(_), Some(token)) = (&settings.credential, &device.access_token)
        {
            // So that players' clients stop encrypting for it.
            let ended = borrow(settings, bot, token).await?.send(logout::v3::Request::new()).await;
            if let Err(error) = ended.map_err(anyhow::Error::from)
                && Failure::of(&error).passes()
            {
                return Err(error);
            }
        }
        vault.forget_device()?;
    }
}

/// Reports a void token, and sees to it that the next session does without it.
pub fn note_logout(account: &Account, soft: bool) {
    if let Credential::AccessToken(_) = account.settings.credential {
        return error!("the server no longer accepts the access token: {NEW_TOKEN}");
    }
    warn!("the server has logged the bot out; logging in again");
    let vault = account.vault();
    let noted = vault.device().and_then(|device| match device {
        Some(device) if soft => vault.save_device(&Device { access_token: None, ..device }),
        _ => vault.forget_device(),
    });
    if let Err(error) = noted {
        error!("{error:#}");
    }
}

/// The saved device if it will do, else a new one.
async fn choose_device(account: &Account) -> Result<Device> {
    let Account { settings, bot, .. } = account;
    let vault = account.vault();
    let saved = vault.device()?.filter(|device| device.user == *bot);
    let saved_token = saved.as_ref().and_then(|device| device.access_token.as_deref());
    let saved_id = saved.as_ref().map(|device| &*device.id);
    let (id, token) = match (&settings.credential, &saved) {
        (Credential::Password(_), Some(device)) if saved_token.is_some() => {
            return Ok(device.clone());
        }
        (Credential::AccessToken(token), Some(device))
            if saved_token == Some(token.expose_secret()) =>
        {
            return Ok(device.clone());
        }
        (Credential::Password(password), _) => log_in(settings, bot, password, saved_id).await?,
        (Credential::AccessToken(token), _) => {
            let token = token.expose_secret();
            let client = borrow(settings, bot, token).await?;
            (device_of_token(&client, bot, saved_id).await?, token.to_owned())
        }
    };
    let access_token = Some(token);
    if let Some(saved) = saved.filter(|device| device.id == id) {
        let device = Device { access_token, ..saved };
        vault.save_device(&device)?;
        return Ok(device);
    }
    let device =
        Device { user: bot.clone(), id, access_token, ed25519: None, store: rand::random() };
    vault.replace_device(&device)?;
    info!("logged in as the new device {}", device.id);
    Ok(device)
}

/// Returns the device and its access token.
pub async fn log_in(
    settings: &Settings,
    bot: &UserId,
    password: &SecretString,
    device: Option<&DeviceId>,
) -> Result<(OwnedDeviceId, String)> {
    let password = login::v3::Password::new(identifier(bot), password.expose_secret().to_owned());
    let request = assign!(login::v3::Request::new(login::v3::LoginInfo::Password(password)), {
        device_id: device.map(ToOwned::to_owned),
        initial_device_display_name: Some("greenroom".into()),
    });
    let client = connect(builder(settings, bot), settings).await?;
    let answer = client.send(request).await.map_err(|error| {
        let error = anyhow::Error::from(error);
        match Failure::of(&error) {
            Failure::Forbidden => error.context("the server refuses this user and password"),
            Failure::Refused => error.context(
                "the server takes no password here: check `homeserver`, or use `access_token`",
            ),
            _ => error,
        }
    })?;
    if answer.user_id != bot {
        bail!("the server calls this account {}: set `user` to that", answer.user_id);
    }
    Ok((answer.device_id, answer.access_token))
}

pub fn identifier(bot: &UserId) -> UserIdentifier {
    UserIdentifier::from(bot.to_owned())
}

/// The device that `client` acts for, provided that it is `ours` or has no encryption keys yet.
pub async fn device_of_token(
    client: &Client,
    bot: &UserId,
    ours: Option<&DeviceId>,
) -> Result<OwnedDeviceId> {
    let me = client.whoami().await?;
    if me.user_id != bot {
        bail!("the access token is {}'s: set `user` to that, or {NEW_TOKEN}", me.user_id);
    }
    let id = me.device_id.ok_or_else(|| anyhow!("the access token has no device: {NEW_TOKEN}"))?;
    if ours != Some(&id) && published_key(&published_keys(client, bot).await?, bot, &id).is_some() {
        bail!("the access token's device has encryption keys that are not here: {NEW_TOKEN}");
    }
    Ok(id)
}

/// The account's keys as other people see them, whatever the store believes.
pub async fn published_keys(client: &Client, bot: &UserId) -> Result<get_keys::v3::Response> {
    let device_keys = [(bot.to_owned(), Vec::new())].into();
    Ok(client.send(assign!(get_keys::v3::Request::new(), { device_keys })).await?)
}

fn published_key(keys: &get_keys::v3::Response, bot: &UserId, id: &DeviceId) -> Option<String> {
    let mut device = keys.device_keys.get(bot)?.get(id)?.deserialize().ok()?;
    device.keys.remove(&DeviceKeyId::from_parts(DeviceKeyAlgorithm::Ed25519, id))
}

/// A client for plain requests with `token`. It must never sync, which would publish its keys.
pub async fn borrow(settings: &Settings, bot: &UserId, token: &str) -> Result<Client> {
    let client = connect(builder(settings, bot), settings).await?;
    client.restore_session(session(bot, "UNPUBLISHED".into(), token)).await?;
    Ok(client)
}

async fn restore(settings: &Settings, device: &Device, store: &Path) -> Result<Opened> {
    let config =
        SqliteStoreConfig::with_low_memory_config(store).pool_max_size(2).cache_size(128_000);
    let stores = StoreConfig::new(CrossProcessLockConfig::SingleProcess)
        .state_store(SqliteStateStore::open_with_config(&config).await?)
        .crypto_store(SqliteCryptoStore::open_with_config(&config).await?);
    let client = connect(builder(settings, &device.user).store_config(stores), settings).await?;

    // The SDK saves its token before we see the events, and drops an answer that ends at the token
    // that it has saved. After a crash, that would be the very answer that we need again.
    let key = matrix_sdk::store::StateStoreDataKey::SyncToken;
    let knows_rooms = client.state_store().get_kv_data(key).await?.is_some();
    client.state_store().remove_kv_data(key).await?;

    let token = device.access_token.as_deref().unwrap_or_default();
    client.restore_session(session(&device.user, device.id.clone(), token)).await?;
    Ok(Opened { client, knows_rooms })
}

/// Tells a ruined file from a full disk or a lack of rights, which must not cost the device.
fn is_damage(error: &anyhow::Error) -> bool {
    // The SDK's wrappers hide SQLite's error code, but pass on its text.
    let text = format!("{error:#}");
    text.contains("file is not a database") || text.contains("disk image is malformed")
}

fn session(bot: &UserId, device_id: OwnedDeviceId, token: &str) -> MatrixSession {
    MatrixSession {
        meta: SessionMeta { user_id: bot.to_owned(), device_id },
        tokens: SessionTokens { access_token: token.to_owned(), refresh_token: None },
    }
}

fn builder(settings: &Settings, bot: &UserId) -> ClientBuilder {
    let builder = Client::builder()
        .user_agent(concat!("greenroom/", env!("CARGO_PKG_VERSION")))
        // The SDK's own retries hide a rate limit for minutes, and reorder sends.
        .request_config(RequestConfig::new().disable_retry().timeout(Duration::from_secs(30)))
        .cross_process_store_config(CrossProcessLockConfig::SingleProcess)
        .with_enable_share_history_on_invite(false);
    match &settings.homeserver {
        Some(url) => builder.homeserver_url(url),
        None => builder.server_name_or_homeserver_url(bot.server_name()),
    }
}

async fn connect(builder: ClientBuilder, settings: &Settings) -> Result<Client> {
    let client = builder.build().await;
    client.with_context(|| format!("cannot find the server of {}: set `homeserver`", settings.user))
}
