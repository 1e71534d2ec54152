//! Cloud saves. Every statement names the owner, so no member reaches another's.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Row};

use super::HubStore;
use crate::hub::limits::MAX_SAVES;
use crate::hub::requests::{CloudSave, HubRefusal, HubReply, SaveRequest};
use crate::hub::text::{SaveHash, SaveName};
use crate::hub::view::AccountId;

const DESCRIPTION: &str = "name, hash, length(content), revision";

impl FromSql for SaveName {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        String::column_result(value)?.try_into().map_err(|error| FromSqlError::Other(Box::new(error)))
    }
}

fn described(row: &Row) -> rusqlite::Result<CloudSave> {
    Ok(CloudSave { name: row.get(0)?, hash: SaveHash(row.get(1)?), bytes: row.get(2)?, revision: row.get(3)? })
}

impl HubStore {
    pub(in crate::hub) fn answer_save(&self, me: AccountId, request: SaveRequest) -> Result<HubReply, HubRefusal> {
        match request {
            SaveRequest::List => {
                let query = format!("SELECT {DESCRIPTION} FROM saves WHERE owner = ?1 ORDER BY name");
                Ok(HubReply::Saves(self.rows(&query, [me.0], described)?))
            }
            SaveRequest::Get(name) => {
                let query = format!("SELECT {DESCRIPTION}, content FROM saves WHERE owner = ?1 AND name = ?2");
                let read = |row: &Row| Ok(HubReply::Save(described(row)?, row.get(4)?));
                self.database.query_row(&query, (me.0, name.as_str()), read).optional()?.ok_or(HubRefusal::NoSuchSave)
            }
            SaveRequest::Put { name, bytes, replaces } => self.put(me, name, &bytes, replaces).map(HubReply::Stored),
            SaveRequest::Delete(name) => {
                match self
                    .database
                    .execute("DELETE FROM saves WHERE owner = ?1 AND name = ?2", (me.0, name.as_str()))?
                {
                    0 => Err(HubRefusal::NoSuchSave),
                    _ => Ok(HubReply::Done),
                }
            }
        }
    }

    fn put(
        &self,
        me: AccountId,
        mut name: SaveName,
        bytes: &[u8],
        mut replaces: Option<SaveHash>,
    ) -> Result<CloudSave, HubRefusal> {
        let (change, hash) = (self.change()?, SaveHash::of(bytes));
        let query = format!("SELECT {DESCRIPTION} FROM saves WHERE owner = ?1 AND name = ?2");
        let mut copy_names = name.conflict_copies(hash);
        while let Some(there) = change.query_row(&query, (me.0, name.as_str()), described).optional()? {
            if there.hash == hash {
                return Ok(there);
            } else if replaces.take() == Some(there.hash) {
                break;
            }
            name = copy_names.next().expect("there are more names than saves");
        }
        let put = format!(
            "INSERT OR REPLACE INTO saves (owner, name, hash, content) VALUES (?1, ?2, ?3, ?4) RETURNING {DESCRIPTION}"
        );
        let stored = change.query_row(&put, (me.0, name.as_str(), hash.0, bytes), described)?;
        if self.value::<u32>("SELECT count(*) FROM saves WHERE owner = ?1", [me.0])? > MAX_SAVES {
            return Err(HubRefusal::ListFull);
        }
        self.commit_upload(change, me, bytes).map(|()| stored)
    }
}
