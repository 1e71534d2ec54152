//! A hub with no sockets, and members who are numbered from 1.

use hitlab_online::hub::{
    AccountId, FriendRequest, GameRequest, HubGame, HubPing, HubRefusal, HubReply, HubRequest, HubRole, HubService,
    HubStore, HubView, PartyRequest, QuickMode,
};
use hitlab_online::transport::PlayerKey;
use hitlab_sim::time::{Instant, Span, ms};

pub struct Rig {
    pub hub: HubService,
    pub now: Instant,
}

pub fn key(member: u8) -> PlayerKey {
    PlayerKey([member; 32])
}

pub fn id(member: u8) -> AccountId {
    AccountId(member.into())
}

impl Rig {
    pub fn of(members: u8) -> Self {
        Self::on(HubStore::in_memory().unwrap(), members)
    }

    pub fn on(store: HubStore, members: u8) -> Self {
        let mut rig = Self { hub: HubService::new(store).unwrap(), now: Instant::ZERO };
        (1..=members).for_each(|member| rig.arrive(member, HubRole::Player));
        rig
    }

    pub fn arrive(&mut self, member: u8, role: HubRole) {
        let proof = self.hub.store().invite_at("127.0.0.1:1".to_owned()).unwrap().proof_for(key(member));
        self.hub.store().admit(key(member), proof.as_ref()).unwrap();
        self.hub.connect(self.now, key(member), role, false).unwrap();
    }

    pub fn cut_off(&mut self, member: u8) {
        self.hub.disconnect(self.now, key(member), false);
    }

    pub fn come_back(&mut self, member: u8) {
        self.hub.connect(self.now, key(member), HubRole::Player, true).unwrap();
    }

    pub fn ask(&mut self, member: u8, request: impl Into<HubRequest>) -> Result<HubReply, HubRefusal> {
        self.hub.answer(self.now, key(member), request.into())
    }

    #[track_caller]
    pub fn tell(&mut self, member: u8, request: impl Into<HubRequest>) -> HubReply {
        self.ask(member, request).unwrap()
    }

    pub fn view(&mut self, member: u8) -> HubView {
        self.hub.view(key(member)).unwrap()
    }

    pub fn game(&mut self, member: u8) -> Option<HubGame> {
        self.view(member).game
    }

    pub fn ping(&mut self, member: u8, ms: u16) {
        self.hub.measure(key(member), HubPing { is_relayed: false, ms });
    }

    pub fn wait(&mut self, span: Span) {
        let until = self.now + span;
        while self.now < until {
            self.now += ms(250);
            self.hub.advance(self.now);
        }
    }

    pub fn befriend(&mut self, one: u8, other: u8) {
        self.tell(one, FriendRequest::Add(id(other)));
        self.tell(other, FriendRequest::Add(id(one)));
    }

    /// The first leads.
    pub fn gather(&mut self, members: &[u8]) {
        for member in &members[1..] {
            self.befriend(members[0], *member);
            self.tell(members[0], PartyRequest::Invite(id(*member)));
            self.tell(*member, PartyRequest::Accept(id(members[0])));
        }
    }

    pub fn party(&mut self, member: u8) -> Vec<u8> {
        self.view(member).party.map_or(vec![member], |party| party.members.iter().map(|mate| mate.key.0[0]).collect())
    }

    pub fn search(&mut self, leaders: impl IntoIterator<Item = u8>, mode: QuickMode) {
        leaders.into_iter().for_each(|leader| drop(self.tell(leader, GameRequest::Search(mode))));
    }

    /// As a host's program does.
    pub fn admit(&mut self, host: u8) {
        let game = self.game(host).unwrap();
        self.tell(host, game.admitted());
    }

    pub fn host_of(&mut self, member: u8) -> Option<u8> {
        self.game(member).map(|game| game.host.0[0])
    }
}
