//! Parties: invitations, leaders, and coming and going. They need no game.

use super::{GatheredParty, HubService};
use crate::hub::limits::{INVITATION_LASTS, MAX_PARTY};
use crate::hub::matchmaker::Company;
use crate::hub::requests::{HubRefusal, HubReply, PartyRequest};
use crate::hub::view::{AccountId, HubPartyId};
use crate::transport::PlayerKey;

impl HubService {
    pub(super) fn answer_party(
        &mut self,
        key: PlayerKey,
        me: AccountId,
        request: PartyRequest,
    ) -> Result<HubReply, HubRefusal> {
        match request {
            PartyRequest::Invite(friend) => {
                let is_friend = self.circle(key)?.friends.iter().any(|person| person.id == friend);
                let machines = self.playing_machines(friend);
                if !is_friend || machines.is_empty() {
                    return Err(HubRefusal::NotInvitable);
                } else if self.party_of(key).members.len() >= MAX_PARTY {
                    return Err(HubRefusal::PartyFull);
                }
                self.invitations.insert((friend, me), (key, self.now + INVITATION_LASTS));
                self.stale.extend(machines);
            }
            PartyRequest::Accept(friend) => {
                let (inviter, _) = *self.invitations.get(&(me, friend)).ok_or(HubRefusal::InvitationClosed)?;
                self.join_party(key, inviter)?;
                self.invitations.remove(&(me, friend));
            }
            PartyRequest::Decline(friend) => {
                if let Some((inviter, _)) = self.invitations.remove(&(me, friend)) {
                    self.touch(inviter);
                }
            }
            PartyRequest::Leave => self.go_alone(key),
            PartyRequest::Kick(other) => {
                self.rank_under_leader(key, other)?;
                let kicked = self.attendees[&other].person.id;
                let members = self.party_of(key).members.clone();
                self.invitations.retain(|(invited, _), (inviter, _)| *invited != kicked || !members.contains(inviter));
                self.go_alone(other);
            }
            PartyRequest::Promote(other) => {
                let rank = self.rank_under_leader(key, other)?;
                self.party_of(key).members[..=rank].rotate_right(1);
                self.keep_party(self.attendees[&key].party);
            }
        }
        Ok(HubReply::Done)
    }

    pub(super) fn found_party(&mut self, key: PlayerKey) -> HubPartyId {
        self.last_party = self.last_party.wrapping_add(1);
        let id = HubPartyId(self.last_party);
        self.parties.insert(id, GatheredParty { members: vec![key], search: None });
        id
    }

    pub(super) fn go_alone(&mut self, key: PlayerKey) {
        self.touch(key);
        self.part_from_party(key);
        self.attendee(key).party = self.found_party(key);
    }

    /// The caller gives the machine another party, or forgets it. The longest-standing member leads from then on.
    pub(super) fn part_from_party(&mut self, key: PlayerKey) {
        self.invitations.retain(|_, (inviter, _)| *inviter != key);
        let id = self.attendees[&key].party;
        self.party_of(key).members.retain(|member| *member != key);
        self.keep_party(id);
        if self.parties[&id].members.is_empty() {
            self.parties.remove(&id);
        }
    }

    pub(super) fn stop_waiting(&mut self, key: PlayerKey) {
        self.party_of(key).search = None;
    }

    pub(super) fn company(&mut self, machines: &[PlayerKey]) -> Company {
        let mut company = Company::default();
        for key in machines {
            company.accounts.insert(self.attendees[key].person.id);
            company.blocks.extend(self.circle(*key).into_iter().flat_map(|circle| &circle.blocked).map(|it| it.id));
        }
        company
    }

    fn playing_machines(&self, member: AccountId) -> Vec<PlayerKey> {
        let playing = self.attendees.iter().filter(|(_, it)| it.person.id == member && it.is_present_player());
        playing.map(|(key, _)| *key).collect()
    }

    fn join_party(&mut self, key: PlayerKey, inviter: PlayerKey) -> Result<(), HubRefusal> {
        let (id, members) = (self.attendees[&inviter].party, self.party_of(inviter).members.clone());
        if members.contains(&key) {
            return Ok(());
        } else if members.len() >= MAX_PARTY {
            return Err(HubRefusal::PartyFull);
        } else if !self.company(&members).gets_on_with(&self.company(&[key])) {
            return Err(HubRefusal::InvitationClosed);
        }
        self.part_from_party(key);
        self.attendee(key).party = id;
        self.party_of(key).members.push(key);
        self.keep_party(id);
        Ok(())
    }

    fn rank_under_leader(&mut self, leader: PlayerKey, other: PlayerKey) -> Result<usize, HubRefusal> {
        let members = &self.party_of(leader).members;
        if members[0] != leader {
            return Err(HubRefusal::NotLeader);
        }
        members.iter().position(|member| *member == other).ok_or(HubRefusal::NotInParty)
    }

    /// If this fails the party goes on, and is only lost at a restart.
    fn keep_party(&self, id: HubPartyId) {
        if let Err(error) = self.store.keep_party(id, &self.parties[&id].members) {
            tracing::error!("the hub cannot keep a party: {error}");
        }
    }
}
