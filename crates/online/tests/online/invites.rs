//! Who is let in, what the others are told, and where an invite's key does not go.

use hitlab_online::transport::{BadInvite, DialError, Invite, InviteKey, Version};
use hitlab_online::{Ending, Hosting};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::replay::file;

use super::wires::{Wires, address, bystander, marksman, slowed};

fn invite(key: Option<InviteKey>) -> Invite {
    Invite { address: "127.0.0.1:4777".to_owned(), key }
}

fn token(invite: &str) -> &str {
    invite.trim().rsplit('/').next().unwrap()
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn an_invite_reads_back_however_it_was_pasted() {
    let invite = invite(Some(InviteKey::random()));
    let text = invite.reveal();
    let broken = format!("{}\r\n{}", &text[..30], &text[30..]);
    for pasted in [text.clone(), format!("\u{feff} {text}\n"), format!("<{text}>."), format!("`{text}`"), broken] {
        assert_eq!(pasted.parse(), Ok(invite.clone()));
    }
    assert_eq!("[::1]:80".parse(), Ok(Invite { address: "[::1]:80".to_owned(), key: None }));
}

#[test]
fn the_first_releases_invite_still_reads() {
    let text = include_str!("../../../../tests/it/online/formats/invite-1.txt");
    assert_eq!(text.parse::<Invite>().unwrap().reveal(), text.trim());
}

#[test]
fn a_damaged_invite_is_told_from_a_wrong_one() {
    let text = invite(Some(InviteKey::random())).reveal();
    let start = text.len() - token(&text).len();
    for cut in start + 1..text.len() {
        assert_eq!(text[..cut].parse::<Invite>(), Err(BadInvite::Key));
        let other = if &text[cut..=cut] == "A" { "B" } else { "A" };
        assert_eq!([&text[..cut], other, &text[cut + 1..]].concat().parse::<Invite>(), Err(BadInvite::Key));
    }
    for nothing in ["", "localhost", "host:0", "host:99999", ":80", token(&text)] {
        assert_eq!(nothing.parse::<Invite>(), Err(BadInvite::Address));
    }
}

#[test]
fn only_the_right_invite_gets_in() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    for (key, fault) in [(None, DialError::NeedsInvite), (Some(InviteKey::random()), DialError::WrongInvite)] {
        wires.key = key;
        let who = wires.join(bystander("Eve"));
        assert_eq!(wires.ending(who), Some(Ending::Fault(fault)));
    }
    assert!(wires.news().is_empty());
}

#[test]
fn a_guest_with_an_invite_never_falls_back_to_no_key() {
    let mut wires = Wires::new(&slowed(Setup::standard()), Hosting::open(Seed(1)));
    wires.key = Some(InviteKey::random());
    let who = wires.join(bystander("Ann"));
    assert_eq!(wires.ending(who), Some(Ending::Fault(DialError::WrongInvite)));
}

#[test]
fn another_protocol_is_refused_by_name() {
    let version = Version { protocol: 77, release: "9.4.0\u{1b}".to_owned() };
    let mut wires = Wires::new(&slowed(Setup::standard()), Hosting { version, ..Hosting::open(Seed(1)) });
    let who = wires.join(bystander("Ann"));
    let (ours, reason) = (Version::current(), wires.ending(who).unwrap().to_string());
    assert!(
        reason.starts_with(&format!("The server runs Hitlab 9.4.0 (protocol 77) and this is Hitlab {}", ours.release)),
        "{reason}"
    );
}

/// Any two releases can name each other only for as long as these bytes stay.
#[test]
fn the_knock_and_its_answer_keep_their_layout() {
    use hitlab_online::transport::Listener;
    let mut listener = Listener::new(Version { protocol: 3, release: "1.2.0".to_owned() }, None, 1);
    let mut knock = b"\xffHITLAB?\x05".to_vec();
    knock.resize(96, 0);
    listener.receive(Default::default(), address(0), &mut knock);
    assert_eq!(listener.poll_send().unwrap().1, b"\xffHITLAB!\x05\x03\x051.2.0\x00\x00");
}

#[test]
fn neither_the_key_nor_what_is_said_shows_in_a_datagram_a_clip_or_a_debug_print() {
    let mut wires = Wires::private(&Setup::standard());
    let invite = invite(wires.key.clone());
    let text = invite.reveal();
    let raw = base64::Engine::decode(&base64::engine::general_purpose::URL_SAFE_NO_PAD, token(&text)).unwrap();
    let secrets = [&token(&text).as_bytes()[..12], &raw[..8]];

    let victim = wires.join(bystander("Bartholomew"));
    let sent: Vec<u8> = wires.tapped.iter().flat_map(|(_, datagram)| datagram.clone()).collect();
    assert!(holds(&sent, b"HITLAB?") && !holds(&sent, b"Bartholomew"));
    wires.join(marksman("Ann"));
    let clip = file::write(&super::play::kill_cam(&mut wires, victim));
    let printed = format!("{invite:?} {:?} {:?}", wires.room.roster().clone(), wires.guest(victim).presence());
    assert!(printed.contains("Key(hidden)"));
    for place in [&sent, &clip, &printed.into_bytes()] {
        assert!(secrets.iter().all(|secret| !holds(place, secret)));
    }
}
