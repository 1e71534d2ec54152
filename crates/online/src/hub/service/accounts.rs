//! A member's name, machines and friends, and what a change of those does to parties.

use super::HubService;
use crate::hub::limits::LINK_CODE_LASTS;
use crate::hub::requests::{AccountRequest, FriendRequest, HubRefusal, HubReply};
use crate::hub::store::FriendCircle;
use crate::hub::text::MachineCode;
use crate::hub::view::AccountId;
use crate::transport::PlayerKey;

impl HubService {
    pub(super) fn answer_account(
        &mut self,
        key: PlayerKey,
        me: AccountId,
        request: AccountRequest,
    ) -> Result<HubReply, HubRefusal> {
        match request {
            AccountRequest::Rename(name) if self.circle(key)?.me.name == name => return Ok(HubReply::Done),
            AccountRequest::Rename(name) => self.store.rename(me, &name)?,
            AccountRequest::NewCode => {
                let code = MachineCode::random();
                self.codes.retain(|_, (owner, _)| *owner != me);
                self.codes.insert(code.clone(), (me, self.now + LINK_CODE_LASTS));
                return Ok(HubReply::Code(code));
            }
            AccountRequest::Link(code) => {
                let open = self.codes.get(&code).filter(|(_, lapses)| *lapses > self.now);
                let owner = open.ok_or(HubRefusal::WrongCode)?.0;
                if owner != me {
                    self.store.link(me, owner)?;
                    self.codes.retain(|_, (maker, _)| ![me, owner].contains(maker));
                    self.reread_member(owner);
                }
            }
            AccountRequest::Unlink(other) if other == key => return Err(HubRefusal::NotYourMachine),
            AccountRequest::Unlink(other) => {
                self.store.unlink(me, other)?;
                // The lost machine may have made one.
                self.codes.retain(|_, (owner, _)| *owner != me);
                self.banned.push(other);
                if self.attendees.contains_key(&other) {
                    self.forget(other);
                }
            }
        }
        self.reread_member(me);
        let person = self.circle(key)?.me.clone();
        let own = self.attendees.values_mut().map(|attendee| &mut attendee.person).filter(|it| it.id == me);
        let seated = self.games.values_mut().flat_map(|game| &mut game.shown.seats).map(|seat| &mut seat.person);
        own.chain(seated.filter(|it| it.id == me)).for_each(|shown| shown.clone_from(&person));
        Ok(HubReply::Done)
    }

    pub(super) fn answer_friend(&mut self, me: AccountId, request: &FriendRequest) -> Result<HubReply, HubRefusal> {
        let reply = self.store.answer_friend(me, request)?;
        let other = match *request {
            FriendRequest::Find(_) => return Ok(reply),
            FriendRequest::Add(other) | FriendRequest::Unblock(other) => other,
            FriendRequest::Remove(other) | FriendRequest::Block(other) => {
                self.invitations.retain(|pair, _| ![(me, other), (other, me)].contains(pair));
                other
            }
        };
        self.reread_where(|circle| [me, other].contains(&circle.me.id));
        if matches!(request, FriendRequest::Block(_)) {
            self.part_company(me, other);
        }
        Ok(reply)
    }

    /// For the member's own machines, and everyone who is shown their name.
    fn reread_member(&mut self, member: AccountId) {
        self.reread_where(|circle| {
            let others = [&circle.friends, &circle.asking, &circle.asked, &circle.blocked].into_iter().flatten();
            others.chain([&circle.me]).any(|person| person.id == member)
        });
    }

    fn reread_where(&mut self, has_changed: impl Fn(&FriendCircle) -> bool) {
        self.stale.extend(self.circles.extract_if(.., |_, circle| has_changed(circle)).map(|(key, _)| key));
    }

    /// Where the two share a party, a leader who blocks puts the other out, and anyone else leaves.
    fn part_company(&mut self, blocker: AccountId, blocked: AccountId) {
        let is = |key: &PlayerKey, member| self.attendees[key].person.id == member;
        let mut leaving = Vec::new();
        for members in self.parties.values().map(|party| &party.members) {
            if [blocker, blocked].iter().all(|member| members.iter().any(|key| is(key, *member))) {
                let who = if is(&members[0], blocker) { blocked } else { blocker };
                leaving.extend(members.iter().copied().filter(|key| is(key, who)));
            }
        }
        leaving.into_iter().for_each(|key| self.go_alone(key));
    }
}
