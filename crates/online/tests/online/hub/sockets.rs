//! A real hub and its clients on loopback.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hitlab_online::hub::limits::{MAX_UPLOAD_BYTES, REQUESTS_PER_SECOND};
use hitlab_online::hub::{
    FriendRequest, GameRequest, HUB_ALPN, HubClient, HubEvent, HubInvite, HubLink, HubRefusal, HubReply, HubRole,
    HubServer, HubSnapshot, HubStore, HubVisit, PartyRequest, QuickMode, SaveRequest,
};
use hitlab_online::station::{Sockets, Station, Urgency, runtime};
use hitlab_online::transport::Identity;
use hitlab_sim::game::random::Seed;
use iroh::SecretKey;
use iroh::dns::DnsResolver;
use iroh_relay::client::ClientBuilder;
use tempfile::TempDir;
use tokio::time::timeout;

use super::storage::{name, put};
use crate::damage::noise;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Site {
    server: HubServer,
    folder: TempDir,
}

impl Site {
    fn new() -> Self {
        Self::at(tempfile::tempdir().unwrap(), "127.0.0.1:0".parse().unwrap())
    }

    fn at(folder: TempDir, address: SocketAddr) -> Self {
        let store = HubStore::open(&folder.path().join("hub.sqlite")).unwrap();
        Self { server: HubServer::start(store, address).unwrap(), folder }
    }

    fn invite(&self) -> HubInvite {
        self.server.invite_at(self.server.address().to_string()).unwrap()
    }

    fn visit(&self, identity: &Identity, visit: HubVisit) -> HubClient {
        let client = HubClient::connect(identity.clone(), self.invite(), visit, || ());
        client.wait_online().unwrap();
        client
    }

    fn player(&self) -> HubClient {
        self.visit(&Identity::random(), HubVisit::of(HubRole::Player))
    }

    /// From another connection to the database, as the operator's commands do.
    fn order(&self, change: impl FnOnce(&HubStore)) {
        change(&HubStore::open(&self.folder.path().join("hub.sqlite")).unwrap());
        self.server.close_order(self.server.follow_orders().unwrap().unwrap()).unwrap();
    }

    fn relay_admits(&self, secret: &SecretKey, token: Option<String>) -> bool {
        let url: iroh::RelayUrl = format!("http://{}", self.server.address()).parse().unwrap();
        runtime().block_on(async {
            let tls = iroh_relay::tls::CaTlsConfig::default().client_config(iroh_relay::tls::default_provider());
            let resolver = DnsResolver::builder().disable_fallback().build();
            let builder = ClientBuilder::new(url, secret.clone(), resolver).tls_client_config(tls.unwrap());
            token.into_iter().fold(builder, ClientBuilder::auth_token).connect().await.is_ok()
        })
    }
}

#[track_caller]
fn until(client: &HubClient, is_wanted: impl Fn(&HubSnapshot) -> bool) -> HubSnapshot {
    let snapshot = client.wait_for(PATIENCE, &is_wanted);
    assert!(is_wanted(&snapshot), "{snapshot:#?}");
    snapshot
}

fn gather(leader: &HubClient, mate: &HubClient) {
    let [one, other] = [leader, mate].map(|client| client.snapshot().view.me.id);
    leader.call(FriendRequest::Add(other)).unwrap();
    mate.call(FriendRequest::Add(one)).unwrap();
    leader.call(PartyRequest::Invite(other)).unwrap();
    until(mate, |snapshot| !snapshot.view.invitations.is_empty());
    mate.call(PartyRequest::Accept(one)).unwrap();
    assert_eq!(mate.snapshot().view.party.as_ref().unwrap().members[0].key, leader.key());
}

fn dial(from: &HubClient, to: &HubClient) -> (iroh::endpoint::Connection, iroh::endpoint::Connection) {
    let mut callers = to.station().unwrap().listen(b"test");
    runtime().block_on(async {
        let dialed = from.station().unwrap().dial(to.key(), None, b"test", Urgency::Realtime, PATIENCE).await;
        (dialed.unwrap(), callers.recv().await.unwrap())
    })
}

#[test]
fn friends_gather_are_matched_and_reach_each_other_by_key() {
    let site = Site::new();
    let (ada, ben) = (site.player(), site.player());
    gather(&ada, &ben);
    let events = ben.take_events();
    assert!(matches!(events[..], [.., HubEvent::Invited(_)]), "{events:?}");
    ada.take_events();

    ben.send(GameRequest::Search(QuickMode::FreePlay));
    ben.call(GameRequest::List).unwrap();
    assert_eq!(ben.take_events(), [HubEvent::Refused(HubRefusal::NotLeader)]);
    ada.send(GameRequest::Search(QuickMode::FreePlay));
    let [game, _] = [&ada, &ben].map(|client| until(client, |it| it.view.game.is_some()).view.game.clone().unwrap());
    let (host, guest) = if game.host == ada.key() { (&ada, &ben) } else { (&ben, &ada) };
    assert_eq!((host.take_events(), guest.take_events()), (vec![HubEvent::Host(game.clone())], vec![]));
    host.send(game.admitted());
    until(guest, |it| it.view.game.iter().flat_map(|game| &game.seats).all(|seat| seat.is_admitted));
    assert!(matches!(guest.take_events()[..], [HubEvent::Join(_)]));
    dial(guest, host);

    drop(ben);
    until(&ada, |snapshot| snapshot.view.party.is_none());
}

#[test]
fn a_stranger_and_a_revoked_invite_get_neither_hub_nor_relay() {
    let site = Site::new();
    let (old, member, stranger) = (site.invite(), SecretKey::generate(), SecretKey::generate());
    let token = |secret: &SecretKey| old.proof_for(secret.public().into()).map(|proof| proof.token());
    assert!(site.relay_admits(&member, token(&member)));
    assert!(!site.relay_admits(&stranger, None) && !site.relay_admits(&stranger, token(&member)));
    let knock = |invite| HubClient::connect(Identity::random(), invite, HubVisit::of(HubRole::Player), || ());
    let outsider = knock(old.for_members());
    assert_eq!(outsider.wait_online(), Err(HubRefusal::NotInvited));
    assert_eq!(outsider.call(SaveRequest::List), Err(HubRefusal::NotInvited));

    site.order(|store| store.revoke_invite().unwrap());
    assert_eq!(knock(old.clone()).wait_online(), Err(HubRefusal::NotInvited));
    assert!(!site.relay_admits(&stranger, token(&stranger)) && site.relay_admits(&member, None));
    let mut moved = Site::new().invite();
    moved.address = old.address;
    assert_eq!(knock(moved).wait_online(), Err(HubRefusal::OtherHub));
}

#[test]
fn a_member_with_no_udp_gets_in_by_the_relay_and_loses_it_when_removed() {
    let site = Site::new();
    let relayed = HubVisit { sockets: Some(Sockets::RelayOnly), ..HubVisit::of(HubRole::Player) };
    let (identity, ada) = (Identity::random(), site.visit(&Identity::random(), relayed.clone()));
    let ben = site.visit(&identity, relayed);
    let (from_ben, at_ada) = dial(&ben, &ada);
    let arrives = |patience| {
        from_ben.send_datagram(vec![1].into()).unwrap();
        runtime().block_on(async { timeout(patience, at_ada.read_datagram()).await.is_ok_and(|read| read.is_ok()) })
    };
    assert!(arrives(PATIENCE));

    site.order(|store| store.remove_member(ben.snapshot().view.me.id).unwrap());
    let again = HubClient::connect(identity, site.invite(), HubVisit::of(HubRole::Errand), || ());
    assert_eq!(again.wait_online(), Err(HubRefusal::Removed));
    assert!(!arrives(Duration::from_secs(1)));
    ada.call(SaveRequest::List).unwrap();
}

#[test]
fn an_errand_runs_beside_the_editor_and_a_second_editor_replaces_the_first() {
    let (site, identity) = (Site::new(), Identity::random());
    let editor = site.visit(&identity, HubVisit::of(HubRole::Player));
    editor.call(GameRequest::Search(QuickMode::FreePlay)).unwrap();
    let errand = site.visit(&identity, HubVisit::of(HubRole::Errand));
    errand.call(put("aim.ron", "mine", None)).unwrap();
    let too_large = SaveRequest::Put { name: name("a"), bytes: vec![0; MAX_UPLOAD_BYTES + 1], replaces: None };
    assert_eq!(errand.call(too_large), Err(HubRefusal::TooLarge));
    drop(errand);
    assert!(matches!(editor.call(SaveRequest::List), Ok(HubReply::Saves(saves)) if saves.len() == 1));
    assert!(editor.snapshot().view.search.is_some());

    let second = site.visit(&identity, HubVisit::of(HubRole::Player));
    until(&editor, |snapshot| snapshot.link == HubLink::Refused(HubRefusal::Replaced));
    assert_eq!(second.snapshot().view.search, None);
}

#[test]
fn after_a_restart_clients_come_back_by_themselves_to_their_party_and_their_search() {
    let site = Site::new();
    let (invite, address, ada, ben) = (site.invite(), site.server.address(), site.player(), site.player());
    gather(&ada, &ben);
    let cat = site.player();
    cat.call(GameRequest::Search(QuickMode::FreePlay)).unwrap();
    let Site { server, folder } = site;
    drop(server);
    for client in [&ada, &ben, &cat] {
        until(client, |snapshot| snapshot.link != HubLink::Online);
    }

    let site = Site::at(folder, address);
    assert_eq!(site.invite(), invite);
    for client in [&ben, &cat] {
        until(client, |snapshot| snapshot.link == HubLink::Online);
    }
    let is_whole = |party: &hitlab_online::hub::HubParty| party.members.iter().filter(|it| !it.is_away).count() == 2;
    until(&ada, |snapshot| snapshot.link == HubLink::Online && snapshot.view.party.as_ref().is_some_and(is_whole));
    ada.send(GameRequest::Search(QuickMode::FreePlay));
    until(&cat, |snapshot| snapshot.view.game.is_some());
}

#[test]
fn a_member_who_asks_too_fast_is_answered_no_faster_than_the_limit() {
    let (site, started) = (Site::new(), Instant::now());
    let member = site.player();
    let pending = Vec::from_iter((0..2 * REQUESTS_PER_SECOND + 2).map(|_| member.ask(SaveRequest::List)));
    assert!(pending.into_iter().all(|reply| reply.wait().is_ok()));
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[test]
fn noise_and_oversized_frames_end_only_their_own_connection() {
    let (site, mut random) = (Site::new(), Seed(1).stream());
    let (member, invite, address) = (site.player(), site.invite(), site.server.address());
    let identity = Identity::random();
    drop(site.visit(&identity, HubVisit::of(HubRole::Errand)));
    // An errand that is not coming back, with no proof and no name.
    let greeting = [4, 0, 0, 0, 2, 0, 0, 0];
    runtime().block_on(async {
        let station = Station::open(&identity, Sockets::Toward(address), Urgency::Patient).await.unwrap();
        for case in 0..24 {
            let connection =
                station.dial(invite.hub, Some(address), HUB_ALPN, Urgency::Patient, PATIENCE).await.unwrap();
            let (mut stream, _answers) = connection.open_bi().await.unwrap();
            let length = [30, 600, u32::MAX][case % 3];
            let start = if case % 2 == 0 { &greeting[..] } else { &[] };
            stream.write_all(&[start, &length.to_le_bytes(), &noise(&mut random, 700)].concat()).await.unwrap();
            drop(stream);
            timeout(PATIENCE, connection.closed()).await.unwrap();
        }
    });
    assert_eq!(member.call(SaveRequest::List), Ok(HubReply::Saves(Vec::new())));
}
