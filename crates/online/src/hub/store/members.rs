//! Who may come in: members, the machines that are each of them, and the parties that those are in.

use rusqlite::{OptionalExtension, Row};
use serde::Serialize;

use super::{HubStore, HubStoreError, person};
use crate::hub::invite::{HubSecret, InviteProof};
use crate::hub::limits::{MAX_MACHINES, MAX_MEMBERS};
use crate::hub::requests::HubRefusal;
use crate::hub::view::{AccountId, HubPartyId, HubPerson};
use crate::lobby::PlayerName;
use crate::transport::PlayerKey;

/// A line of the operator's list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MemberRecord {
    #[serde(flatten)]
    pub person: HubPerson,
    pub machines: u32,
    pub stored_bytes: i64,
    pub removed: bool,
}

fn machine(row: &Row, column: usize) -> rusqlite::Result<PlayerKey> {
    row.get(column).map(PlayerKey)
}

impl HubStore {
    /// Whose machine this is. With proof of the invite, a stranger becomes a member.
    pub fn admit(&self, key: PlayerKey, proof: Option<&InviteProof>) -> Result<HubPerson, HubRefusal> {
        let query = "SELECT id, name FROM machines LEFT JOIN members ON id = account WHERE key = ?1";
        let read = |row: &Row| row.get::<_, Option<u32>>(0)?.map(|_| person(row)).transpose();
        if let Some(known) = self.database.query_row(query, [key.0], read).optional()? {
            return known.ok_or(HubRefusal::Removed);
        }
        let change = self.change()?;
        if !self.invite()?.zip(proof).is_some_and(|(secret, proof)| secret.proof_for(key) == *proof) {
            return Err(HubRefusal::NotInvited);
        } else if self.value::<u32>("SELECT count(*) FROM members", [])? >= MAX_MEMBERS {
            return Err(HubRefusal::HubFull);
        }
        let name = PlayerName::default();
        let id = self.value("INSERT INTO accounts (name) VALUES (?1) RETURNING id", [name.as_str()])?;
        change.execute("INSERT INTO machines (key, account) VALUES (?1, ?2)", (key.0, id))?;
        change.commit()?;
        Ok(HubPerson { id: AccountId(id), name })
    }

    pub fn members(&self) -> Result<Vec<MemberRecord>, HubStoreError> {
        let query = "SELECT id, name, (SELECT count(*) FROM machines WHERE machines.account = id), bytes, is_removed
                     FROM accounts JOIN usage ON usage.account = id ORDER BY id";
        Ok(self.rows(query, [], |row| {
            Ok(MemberRecord {
                person: person(row)?,
                machines: row.get(2)?,
                stored_bytes: row.get(3)?,
                removed: row.get(4)?,
            })
        })?)
    }

    /// Bans their machines, and renews the invite, with which they could come back as someone new. What they stored is
    /// kept, so that a mistake can be undone.
    pub fn remove_member(&self, member: AccountId) -> Result<(), HubStoreError> {
        let change = self.change()?;
        change.execute("UPDATE accounts SET is_removed = 1 WHERE id = ?1", [member.0])?;
        change.execute(
            "UPDATE hub SET invite = iif(invite IS NULL, NULL, ?1), orders = orders + 1",
            [HubSecret::random().0],
        )?;
        Ok(change.commit()?)
    }

    pub fn restore_member(&self, member: AccountId) -> Result<(), HubStoreError> {
        let change = self.change()?;
        change.execute("UPDATE accounts SET is_removed = 0 WHERE id = ?1", [member.0])?;
        change.execute("UPDATE hub SET orders = orders + 1", [])?;
        Ok(change.commit()?)
    }

    pub(in crate::hub) fn rename(&self, member: AccountId, name: &PlayerName) -> rusqlite::Result<()> {
        self.database.execute("UPDATE accounts SET name = ?2 WHERE id = ?1", (member.0, name.as_str())).map(drop)
    }

    pub(super) fn machines(&self, member: AccountId) -> rusqlite::Result<Vec<PlayerKey>> {
        self.rows("SELECT key FROM machines WHERE account = ?1 ORDER BY rowid", [member.0], |row| machine(row, 0))
    }

    /// The member `fresh`, who has one machine and nothing to lose, gives it to `member` and is gone.
    pub(in crate::hub) fn link(&self, fresh: AccountId, member: AccountId) -> Result<(), HubRefusal> {
        let change = self.change()?;
        let has_something = "SELECT EXISTS (SELECT 1 FROM saves WHERE owner = ?1)
            OR EXISTS (SELECT 1 FROM ties WHERE owner = ?1) OR EXISTS (SELECT 1 FROM studies WHERE owner = ?1)
            OR EXISTS (SELECT 1 FROM testers WHERE account = ?1)";
        if self.machines(fresh)?.len() > 1 || self.value(has_something, [fresh.0])? {
            return Err(HubRefusal::NotFresh);
        } else if self.machines(member)?.len() >= MAX_MACHINES as usize {
            return Err(HubRefusal::TooManyMachines);
        }
        change.execute("UPDATE machines SET account = ?2 WHERE account = ?1", [fresh.0, member.0])?;
        change.execute("DELETE FROM accounts WHERE id = ?1", [fresh.0])?;
        Ok(change.commit()?)
    }

    pub(in crate::hub) fn unlink(&self, member: AccountId, key: PlayerKey) -> Result<(), HubRefusal> {
        let ban = "UPDATE machines SET account = NULL WHERE key = ?1 AND account = ?2";
        match self.database.execute(ban, (key.0, member.0))? {
            0 => Err(HubRefusal::NotYourMachine),
            _ => Ok(()),
        }
    }

    /// Each party's leader comes first.
    pub(in crate::hub) fn parties(&self) -> rusqlite::Result<Vec<(HubPartyId, PlayerKey, HubPerson)>> {
        let query = "SELECT id, name, party, key FROM machines JOIN members ON id = account
                     WHERE party IS NOT NULL ORDER BY party_rank";
        self.rows(query, [], |row| Ok((HubPartyId(row.get(2)?), machine(row, 3)?, person(row)?)))
    }

    /// A party of one is not kept.
    pub(in crate::hub) fn keep_party(&self, party: HubPartyId, members: &[PlayerKey]) -> rusqlite::Result<()> {
        let change = self.change()?;
        change.execute("UPDATE machines SET party = NULL WHERE party = ?1", [party.0])?;
        for (key, rank) in members.iter().zip(0_u32..).filter(|_| members.len() > 1) {
            let join = "UPDATE machines SET party = ?2, party_rank = ?3 WHERE key = ?1";
            change.execute(join, (key.0, party.0, rank))?;
        }
        change.commit()
    }
}
