//! What each machine is told. Presence goes to friends alone.

use super::{GatheredParty, HubCensus, HubService};
use crate::hub::requests::HubRefusal;
use crate::hub::view::{
    AccountId, FriendPresence, HubFriend, HubParty, HubPartyId, HubPerson, HubView, PartyMate, QuickMode, QuickSearch,
};
use crate::transport::PlayerKey;

impl GatheredParty {
    fn waits_for(&self) -> Option<QuickMode> {
        self.search.as_ref().filter(|search| search.is_waiting).map(|search| search.mode)
    }
}

impl HubService {
    /// Counts who is present and who waits. Views show that count until the next.
    pub(super) fn take_census(&self) -> HubCensus {
        let mut census = HubCensus::default();
        for attendee in self.attendees.values().filter(|attendee| attendee.is_present_player()) {
            let mode = self.parties[&attendee.party].waits_for();
            let presence = match (attendee.game, mode) {
                (Some(_), _) => FriendPresence::Playing,
                (None, Some(_)) => FriendPresence::Searching,
                (None, None) => FriendPresence::Online,
            };
            let known = census.presence.entry(attendee.person.id).or_insert(presence);
            *known = presence.max(*known);
            mode.into_iter().for_each(|mode| *census.waiting.entry(mode).or_default() += 1);
        }
        census
    }

    pub fn view(&mut self, key: PlayerKey) -> Result<HubView, HubRefusal> {
        self.circle(key)?;
        let circle = &self.circles[&key];
        let friend = |person: &HubPerson| HubFriend {
            person: person.clone(),
            presence: self.census.presence.get(&person.id).copied().unwrap_or(FriendPresence::Offline),
        };
        let inviting = self.invitations.range((circle.me.id, AccountId(0))..=(circle.me.id, AccountId(u32::MAX)));
        let attendee = self.attendees.get(&key);
        let party = attendee.map(|attendee| &self.parties[&attendee.party]);
        Ok(HubView {
            me: circle.me.clone(),
            machines: circle.machines.clone(),
            friends: circle.friends.iter().map(friend).collect(),
            asking: circle.asking.clone(),
            asked: circle.asked.clone(),
            blocked: circle.blocked.clone(),
            blocked_keys: circle.blocked_keys.clone(),
            party: attendee.and_then(|attendee| self.shown_party(attendee.party)),
            invitations: inviting.map(|(_, (inviter, _))| self.attendees[inviter].person.clone()).collect(),
            search: party.and_then(|party| self.shown_search(party)),
            game: attendee.and_then(|attendee| attendee.game).map(|game| self.games[&game].shown.clone()),
        })
    }

    fn shown_party(&self, id: HubPartyId) -> Option<HubParty> {
        let members = &self.parties[&id].members;
        let mate = |key: &PlayerKey| {
            let attendee = &self.attendees[key];
            PartyMate { key: *key, person: attendee.person.clone(), is_away: attendee.away_since.is_some() }
        };
        let invited: Vec<_> = (self.invitations.iter().filter(|(_, (inviter, _))| members.contains(inviter)))
            .filter_map(|((invited, _), _)| self.attendees.values().find(|it| it.person.id == *invited))
            .map(|attendee| attendee.person.clone())
            .collect();
        let is_shown = members.len() > 1 || !invited.is_empty();
        is_shown.then(|| HubParty { id, members: members.iter().map(mate).collect(), invited })
    }

    fn shown_search(&self, party: &GatheredParty) -> Option<QuickSearch> {
        let mode = party.waits_for()?;
        let waiting = self.census.waiting.get(&mode).copied().unwrap_or(0).max(party.members.len() as u32);
        Some(QuickSearch { mode, waiting, waited_s: (self.now - party.search.as_ref()?.since).secs() as u32 })
    }
}
