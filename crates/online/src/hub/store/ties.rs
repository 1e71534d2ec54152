//! Friends and blocks.

use super::{HubStore, person};
use crate::hub::limits::{MAX_BLOCKED, MAX_FRIENDS, MAX_LISTED};
use crate::hub::requests::{FriendRequest, HubRefusal, HubReply};
use crate::hub::view::{AccountId, HubPerson};
use crate::transport::PlayerKey;

/// One member, with everyone to whom they are tied.
pub struct FriendCircle {
    pub me: HubPerson,
    pub machines: Vec<PlayerKey>,
    pub friends: Vec<HubPerson>,
    pub asking: Vec<HubPerson>,
    pub asked: Vec<HubPerson>,
    pub blocked: Vec<HubPerson>,
    pub blocked_keys: Vec<PlayerKey>,
}

impl HubStore {
    pub(in crate::hub) fn circle(&self, me: HubPerson) -> rusqlite::Result<FriendCircle> {
        let query = "SELECT id, name, (SELECT blocks FROM ties WHERE owner = ?1 AND other = id),
                                      (SELECT blocks FROM ties WHERE owner = id AND other = ?1)
            FROM members WHERE id IN (SELECT other FROM ties WHERE owner = ?1 UNION SELECT owner FROM ties WHERE other = ?1)
            ORDER BY name COLLATE NOCASE, id";
        let ties = self.rows(query, [me.id.0], |row| Ok((person(row)?, row.get(2)?, row.get(3)?)))?;
        let [mut friends, mut asking, mut asked, mut blocked]: [Vec<HubPerson>; 4] = Default::default();
        for (other, i_block, they_block) in ties {
            match (i_block, they_block) {
                (Some(true), _) => blocked.push(other),
                (Some(false), Some(false)) => friends.push(other),
                // Being blocked looks like being ignored.
                (Some(false), _) => asked.push(other),
                (None, Some(false)) if asking.len() < MAX_LISTED as usize => asking.push(other),
                (None, _) => {}
            }
        }
        let blocked_keys = blocked.iter().map(|other| self.machines(other.id)).collect::<Result<Vec<_>, _>>()?.concat();
        Ok(FriendCircle { machines: self.machines(me.id)?, me, friends, asking, asked, blocked, blocked_keys })
    }

    pub(in crate::hub) fn answer_friend(&self, me: AccountId, request: &FriendRequest) -> Result<HubReply, HubRefusal> {
        let end_friendship =
            "DELETE FROM ties WHERE NOT blocks AND (owner = ?1 AND other = ?2 OR owner = ?2 AND other = ?1)";
        match request {
            FriendRequest::Find(text) => {
                let query = "SELECT id, name FROM members WHERE id <> ?1
                    AND (instr(lower(name || ' #' || id), lower(?2)) OR ?2 = '') ORDER BY name COLLATE NOCASE, id LIMIT ?3";
                return Ok(HubReply::People(self.rows(query, (me.0, text.as_str(), MAX_LISTED), person)?));
            }
            FriendRequest::Add(other) => {
                let change = self.change()?;
                let is_blocked = "SELECT count(*) FROM ties WHERE owner = ?1 AND other = ?2 AND blocks";
                if self.value(is_blocked, [me.0, other.0])? {
                    return Err(HubRefusal::Blocked);
                }
                self.tie(me, *other, false, MAX_FRIENDS)?;
                change.commit()?;
            }
            FriendRequest::Block(other) => {
                let change = self.change()?;
                change.execute(end_friendship, [me.0, other.0])?;
                self.tie(me, *other, true, MAX_BLOCKED)?;
                change.commit()?;
            }
            FriendRequest::Remove(other) => _ = self.database.execute(end_friendship, [me.0, other.0])?,
            FriendRequest::Unblock(other) => {
                self.database
                    .execute("DELETE FROM ties WHERE owner = ?1 AND other = ?2 AND blocks", [me.0, other.0])?;
            }
        }
        Ok(HubReply::Done)
    }

    fn tie(&self, me: AccountId, other: AccountId, blocks: bool, most: u32) -> Result<(), HubRefusal> {
        let tie = "INSERT OR REPLACE INTO ties SELECT ?1, id, ?3 FROM members WHERE id = ?2 AND id <> ?1";
        let count = "SELECT count(*) FROM ties JOIN members ON id = other WHERE owner = ?1 AND blocks = ?2";
        if self.database.execute(tie, (me.0, other.0, blocks))? == 0 {
            Err(HubRefusal::NoSuchMember)
        } else if self.value::<u32>(count, (me.0, blocks))? > most {
            Err(HubRefusal::ListFull)
        } else {
            Ok(())
        }
    }
}
