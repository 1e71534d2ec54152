//! The mailbox for studies, whose content the hub never reads.

use rusqlite::{OptionalExtension, Row};

use super::{HubStore, person};
use crate::hub::limits::{MAX_LISTED, MAX_STUDIES};
use crate::hub::requests::{HubRefusal, HubReply, PostedStudy, PostedStudyId, StudyRequest};
use crate::hub::text::HubCaption;
use crate::hub::view::AccountId;

fn listed(row: &Row) -> rusqlite::Result<PostedStudy> {
    Ok(PostedStudy {
        owner: person(row)?,
        id: PostedStudyId(row.get(2)?),
        title: HubCaption::from(row.get::<_, String>(3)?),
        results: row.get(4)?,
        is_answered: row.get(5)?,
    })
}

impl HubStore {
    pub(in crate::hub) fn answer_study(&self, me: AccountId, request: StudyRequest) -> Result<HubReply, HubRefusal> {
        match request {
            StudyRequest::Post { title, bytes } => {
                let change = self.change()?;
                if self.value::<u32>("SELECT count(*) FROM studies WHERE owner = ?1", [me.0])? >= MAX_STUDIES {
                    return Err(HubRefusal::ListFull);
                }
                let post = "INSERT INTO studies (owner, title, content) VALUES (?1, ?2, ?3) RETURNING id";
                let id = PostedStudyId(self.value(post, (me.0, title.as_str(), &bytes))?);
                self.commit_upload(change, me, &bytes).map(|()| HubReply::Posted(id))
            }
            StudyRequest::List => {
                let query = "SELECT owner, name, studies.id, title,
                        (SELECT count(*) FROM testers WHERE study = studies.id AND result IS NOT NULL),
                        EXISTS (SELECT 1 FROM testers WHERE study = studies.id AND account = ?1 AND result IS NOT NULL)
                    FROM studies JOIN members ON members.id = studies.owner
                    WHERE studies.owner NOT IN (SELECT other FROM ties WHERE ties.owner = ?1 AND blocks)
                    ORDER BY studies.owner = ?1 DESC, studies.id DESC LIMIT ?2";
                Ok(HubReply::Studies(self.rows(query, [me.0, MAX_LISTED], listed)?))
            }
            StudyRequest::Fetch(study) => {
                self.owner_of(study)?;
                let enroll = "INSERT OR IGNORE INTO testers (study, account, number)
                              SELECT ?1, ?2, count(*) FROM testers WHERE study = ?1";
                self.database.execute(enroll, [study.0, me.0])?;
                Ok(HubReply::Study {
                    tester: self
                        .value("SELECT number FROM testers WHERE study = ?1 AND account = ?2", [study.0, me.0])?,
                    bytes: self.value("SELECT content FROM studies WHERE id = ?1", [study.0])?,
                })
            }
            StudyRequest::Submit(study, bytes) => {
                let change = self.change()?;
                let query = "SELECT result FROM testers WHERE study = ?1 AND account = ?2";
                match self.value::<Option<Vec<u8>>>(query, [study.0, me.0]).optional()? {
                    None => Err(HubRefusal::NoSuchStudy),
                    Some(Some(earlier)) if earlier == bytes => Ok(HubReply::Done),
                    Some(Some(_)) => Err(HubRefusal::AlreadyAnswered),
                    Some(None) => {
                        let submit = "UPDATE testers SET result = ?3 WHERE study = ?1 AND account = ?2";
                        change.execute(submit, (study.0, me.0, &bytes))?;
                        self.commit_upload(change, me, &bytes).map(|()| HubReply::Done)
                    }
                }
            }
            StudyRequest::Testers(study) => {
                self.check_owner(me, study)?;
                let query = "SELECT number FROM testers WHERE study = ?1 AND result IS NOT NULL ORDER BY number";
                Ok(HubReply::Testers(self.rows(query, [study.0], |row| row.get(0))?))
            }
            StudyRequest::ResultOf(study, tester) => {
                self.check_owner(me, study)?;
                let query = "SELECT result FROM testers WHERE study = ?1 AND number = ?2 AND result IS NOT NULL";
                self.value(query, [study.0, tester])
                    .optional()?
                    .map(HubReply::StudyResult)
                    .ok_or(HubRefusal::NoSuchStudy)
            }
            StudyRequest::Withdraw(study) => {
                self.check_owner(me, study)?;
                self.database.execute("DELETE FROM studies WHERE id = ?1", [study.0])?;
                Ok(HubReply::Done)
            }
        }
    }

    fn owner_of(&self, study: PostedStudyId) -> Result<AccountId, HubRefusal> {
        let query = "SELECT owner FROM studies JOIN members ON members.id = owner WHERE studies.id = ?1";
        self.value(query, [study.0]).optional()?.map(AccountId).ok_or(HubRefusal::NoSuchStudy)
    }

    fn check_owner(&self, me: AccountId, study: PostedStudyId) -> Result<(), HubRefusal> {
        if self.owner_of(study)? == me { Ok(()) } else { Err(HubRefusal::NotOwner) }
    }
}
