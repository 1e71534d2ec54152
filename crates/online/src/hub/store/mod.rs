//! What a hub keeps, in SQLite. A call that returns has reached the disk, and each is all or nothing.
//!
//! The operator's commands open the same file while the hub runs, and leave it an order to follow.

mod members;
mod saves;
mod studies;
mod ties;

use std::path::Path;
use std::time::Duration;

pub use members::MemberRecord;
use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};
pub use ties::FriendCircle;

use super::invite::{HubInvite, HubSecret};
use super::limits::{MAX_UPLOAD_BYTES, QUOTA_BYTES};
use super::requests::HubRefusal;
use super::view::{AccountId, HubPerson};
use crate::lobby::PlayerName;
use crate::transport::{Identity, unguessable};

/// "HitH", which tells a hub's database from any other.
const APPLICATION: i32 = 0x4869_7448;
/// Step `n` brings a database from version `n` to the next. A released step is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("version-1.sql")];

pub struct HubStore {
    database: Connection,
}

#[derive(Debug, thiserror::Error)]
pub enum HubStoreError {
    #[error("it is another program's database")]
    Foreign,
    #[error("it has version {0}, from a later release of Hitlab; this one reads up to {latest}", latest = MIGRATIONS.len())]
    Newer(u32),
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
}

/// The cause is the operator's business, not the member's.
impl From<rusqlite::Error> for HubRefusal {
    fn from(error: rusqlite::Error) -> Self {
        tracing::error!("the hub's database: {error}");
        Self::Storage
    }
}

impl HubStore {
    /// A missing or empty file becomes a new hub, with a key and an invite.
    pub fn open(file: &Path) -> Result<Self, HubStoreError> {
        Self::prepare(Connection::open(file)?)
    }

    pub fn in_memory() -> Result<Self, HubStoreError> {
        Self::prepare(Connection::open_in_memory()?)
    }

    fn prepare(database: Connection) -> Result<Self, HubStoreError> {
        database.busy_timeout(Duration::from_secs(10))?;
        database.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")?;
        let store = Self { database };
        let change = store.change()?;
        let (application, version): (i32, u32) =
            (store.value("PRAGMA application_id", [])?, store.value("PRAGMA user_version", [])?);
        if application != APPLICATION && store.value("SELECT count(*) > 0 FROM sqlite_schema", [])? {
            return Err(HubStoreError::Foreign);
        }
        let steps = MIGRATIONS.get(version as usize..).ok_or(HubStoreError::Newer(version))?;
        for (step, reached) in steps.iter().zip(version + 1..) {
            change.execute_batch(step)?;
            change.execute_batch(&format!("PRAGMA user_version = {reached}; PRAGMA application_id = {APPLICATION}"))?;
        }
        if version == 0 {
            change.execute("INSERT INTO hub VALUES (?1, ?2, 0, 0)", (unguessable::<32>(), HubSecret::random().0))?;
        }
        change.commit()?;
        store.value::<String>("PRAGMA journal_mode = WAL", [])?;
        Ok(store)
    }

    pub(super) fn identity(&self) -> rusqlite::Result<Identity> {
        self.value("SELECT secret_key FROM hub", []).map(Identity::from_secret)
    }

    /// `None` while it is revoked.
    fn invite(&self) -> rusqlite::Result<Option<HubSecret>> {
        Ok(self.value::<Option<_>>("SELECT invite FROM hub", [])?.map(HubSecret))
    }

    /// For a hub that others reach at `address`.
    pub fn invite_at(&self, address: String) -> Result<HubInvite, HubStoreError> {
        Ok(HubInvite { address, hub: self.identity()?.key(), secret: self.invite()? })
    }

    /// The old invite admits nobody new. Members stay.
    pub fn renew_invite(&self) -> Result<(), HubStoreError> {
        self.database.execute("UPDATE hub SET invite = ?1, orders = orders + 1", [HubSecret::random().0])?;
        Ok(())
    }

    /// Nobody new comes in until the next renewal. Members stay.
    pub fn revoke_invite(&self) -> Result<(), HubStoreError> {
        self.database.execute("UPDATE hub SET invite = NULL, orders = orders + 1", [])?;
        Ok(())
    }

    /// The number of the operator's last order, if the hub has yet to follow it.
    pub fn open_order(&self) -> Result<Option<i64>, HubStoreError> {
        Ok(self.value("SELECT nullif(orders, orders_followed) FROM hub", [])?)
    }

    pub(super) fn close_order(&self, number: i64) -> rusqlite::Result<()> {
        self.database.execute("UPDATE hub SET orders_followed = ?1", [number]).map(drop)
    }

    /// It takes the write lock at once, so that what it reads stays true. Dropping it undoes it.
    fn change(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.database, TransactionBehavior::Immediate)
    }

    fn value<T: rusqlite::types::FromSql>(&self, query: &str, values: impl Params) -> rusqlite::Result<T> {
        self.database.query_row(query, values, |row| row.get(0))
    }

    fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        self.database.prepare(query)?.query_map(values, read)?.collect()
    }

    /// Ends a change in which `member` has stored `bytes`, unless that passes a limit.
    fn commit_upload(&self, change: Transaction, member: AccountId, bytes: &[u8]) -> Result<(), HubRefusal> {
        if bytes.len() > MAX_UPLOAD_BYTES {
            return Err(HubRefusal::TooLarge);
        }
        if self.value::<i64>("SELECT bytes FROM usage WHERE account = ?1", [member.0])? > QUOTA_BYTES as i64 {
            return Err(HubRefusal::OverQuota);
        }
        Ok(change.commit()?)
    }
}

/// From a row that starts with an account's number and name.
fn person(row: &Row) -> rusqlite::Result<HubPerson> {
    Ok(HubPerson { id: AccountId(row.get(0)?), name: PlayerName::from(row.get::<_, String>(1)?) })
}
