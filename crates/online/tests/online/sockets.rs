//! A room and its guests over QUIC on loopback, by the wall clock.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hitlab_online::station::{RoomAddress, RunningEndpoint, Sockets, Station, Urgency, runtime};
use hitlab_online::transport::{Identity, InviteKey, LONGEST_DATAGRAM, LONGEST_MESSAGE, NetPath, Version};
use hitlab_online::{Admission, Ending, Farewell, Guest, Hosting, Presence, Room};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;

use super::levels::roofed;
use super::wires::{bystander, slowed};

const PATIENCE: Duration = Duration::from_secs(60);

fn station(identity: &Identity, sockets: Sockets) -> Station {
    runtime().block_on(Station::open(identity, sockets, Urgency::Realtime)).unwrap()
}

fn host_at(address: SocketAddr, setup: &Setup, invite_only: bool) -> RunningEndpoint<Room> {
    let identity = if invite_only { Identity::random() } else { Identity::published() };
    let admission = if invite_only { Admission::Invite(InviteKey::random(identity.key())) } else { Admission::Open };
    let room = Room::new(setup, Hosting { admission, ..Hosting::open(Seed(1)) });
    RunningEndpoint::host(station(&identity, Sockets::At(address)), room)
}

fn host(invite_only: bool) -> RunningEndpoint<Room> {
    host_at(([127, 0, 0, 1], 0).into(), &slowed(Setup::standard()), invite_only)
}

fn join(room: &RunningEndpoint<Room>, invite: Option<InviteKey>) -> RunningEndpoint<Guest> {
    let address = room.station().address().unwrap();
    let own = station(&Identity::random(), Sockets::Toward(address));
    assert!(own.address().unwrap().ip().is_loopback());
    RunningEndpoint::join(own, RoomAddress::At(address), Guest::new(invite, bystander("Ann")))
}

fn invite_of(room: &RunningEndpoint<Room>) -> Option<InviteKey> {
    room.with(|room| room.invite_key().cloned())
}

#[track_caller]
fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None => assert!(began.elapsed() < PATIENCE),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn ending(guest: &RunningEndpoint<Guest>) -> Option<Ending> {
    guest.with(|guest| if let Presence::Ended(ending) = guest.presence() { Some(ending.clone()) } else { None })
}

#[track_caller]
fn until_playing(guest: &RunningEndpoint<Guest>) {
    until(|| {
        assert_eq!(ending(guest), None);
        guest.with(|guest| guest.view().map(drop))
    });
}

#[test]
fn a_guest_gets_the_level_and_each_side_hears_the_others_goodbye() {
    let setup = roofed(7000);
    let room = host_at(([127, 0, 0, 1], 0).into(), &setup, true);
    let (ann, bo) = (join(&room, invite_of(&room)), join(&room, invite_of(&room)));
    [&ann, &bo].into_iter().for_each(until_playing);
    assert!(ann.with(|guest| guest.view().unwrap().rules.map == setup.map && guest.path() == NetPath::Direct));
    drop(bo);
    until(|| room.with(|room| room.roster().news.last().filter(|(_, line)| line.ends_with(" left")).map(drop)));

    let address = room.station().address().unwrap();
    drop(room);
    assert_eq!(until(|| ending(&ann)), Ending::Farewell(Farewell::Quit));
    until(|| std::net::UdpSocket::bind(address).ok());
}

#[test]
fn the_hosts_own_player_needs_no_socket() {
    let room = host(false);
    let own = room.join_own(Identity::random().key(), Guest::new(None, bystander("Ann")));
    until_playing(&own);
    assert_eq!(own.with(|guest| guest.path()), NetPath::Host);
}

#[test]
fn a_guest_plays_only_with_the_server_that_its_invite_names() {
    let (open, private, other) = (host(false), host(true), host(true));
    let tries = [join(&private, None), join(&private, invite_of(&other)), join(&open, invite_of(&other))];
    let reasons = [Farewell::NeedsInvite, Farewell::WrongInvite, Farewell::WrongInvite];
    assert_eq!(tries.each_ref().map(|guest| until(|| ending(guest))), reasons.map(Ending::Farewell));
    until_playing(&join(&open, None));
}

#[test]
fn the_longest_datagram_fits_and_a_longer_message_or_another_protocol_gets_its_reason() {
    let room = host(false);
    let address = room.station().address().unwrap();
    let own = station(&Identity::random(), Sockets::Toward(address));
    let answer_to = |bytes: &[u8]| {
        runtime().block_on(async {
            let dialed = own.dial(room.station().key(), Some(address), b"hitlab/room", Urgency::Realtime, PATIENCE);
            let connection = dialed.await.unwrap();
            assert!(connection.max_datagram_size() >= Some(LONGEST_DATAGRAM));
            let mut stream = connection.open_uni().await.unwrap();
            stream.write_all(bytes).await.unwrap();
            match connection.closed().await {
                iroh::endpoint::ConnectionError::ApplicationClosed(close) => {
                    postcard::from_bytes::<Farewell>(&close.reason).unwrap()
                }
                other => panic!("{other}"),
            }
        })
    };
    assert_eq!(answer_to(&(LONGEST_MESSAGE as u32 + 1).to_le_bytes()), Farewell::BadMessage);
    // Any two releases can name each other only for as long as these bytes are understood.
    let guest = Version { protocol: 77, release: "9.4".to_owned() };
    assert_eq!(answer_to(b"\x06\0\0\0\x4d\x039.4\0"), Farewell::OtherVersion { server: Version::current(), guest });
}
