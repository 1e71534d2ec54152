//! Who is let in, what the others are told, and where an invite's key does not go.

use hitlab_online::hub::{BadHubInvite, HubInvite};
use hitlab_online::transport::{BadInvite, Identity, Invite, InviteKey, Version};
use hitlab_online::{Admission, Ending, ExpectedPlayer, Farewell, HostOrder, Hosting};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::matches::Team;
use hitlab_sim::game::random::Seed;
use hitlab_sim::replay::file;
use hitlab_sim::time::ms;
use rand::RngExt;

use super::damage::mangled;
use super::fuzzer::fuzz;
use super::wires::{SERVER, Wires, bystander, marksman, player, quick_match, slowed};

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
    let invite = invite(Some(InviteKey::random(SERVER)));
    let text = invite.reveal();
    let broken = format!("{}\r\n{}", &text[..30], &text[30..]);
    for pasted in [text.clone(), format!("\u{feff} {text}\n"), format!("<{text}>."), format!("`{text}`"), broken] {
        assert_eq!(pasted.parse(), Ok(invite.clone()));
    }
    assert_eq!("[::1]:80".parse(), Ok(Invite { address: "[::1]:80".to_owned(), key: None }));
}

#[test]
fn a_kept_invite_reads_and_the_first_releases_is_named_as_old() {
    let text = include_str!("../../../../tests/it/online/formats/invite-2.txt");
    assert_eq!(text.parse::<Invite>().unwrap().reveal(), text.trim());
    let old = include_str!("../../../../tests/it/online/formats/invite-1.txt");
    assert_eq!(old.parse::<Invite>(), Err(BadInvite::Old));
}

#[test]
fn a_kept_identity_reads_and_no_damaged_one_does() {
    let text = include_str!("../../../../tests/it/online/formats/identity-1.key").trim();
    let identity: Identity = text.parse().unwrap();
    assert_eq!((identity.reveal().trim(), identity.key().tag().as_str()), (text, "03a107bf"));
    assert_eq!(format!("{identity:?}"), "Identity(hidden)");
    for place in 0..text.len() {
        let other = if &text[place..=place] == "A" { "B" } else { "A" };
        assert!(text[..place].parse::<Identity>().is_err());
        assert!([&text[..place], other, &text[place + 1..]].concat().parse::<Identity>().is_err());
    }
}

#[test]
fn a_damaged_invite_is_told_from_a_wrong_one() {
    let text = invite(Some(InviteKey::random(SERVER))).reveal();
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
fn an_invite_of_the_other_kind_or_after_other_text_is_refused_as_that() {
    let (game, hub) = (invite(None).reveal(), include_str!("../../../../tests/it/online/formats/hub-invite-1.txt"));
    assert_eq!(hub.parse::<Invite>(), Err(BadInvite::OfAHub));
    assert_eq!(game.parse::<HubInvite>(), Err(BadHubInvite::Other));
    assert_eq!("Join us:\nhitlab://127.0.0.1:4777".parse::<Invite>(), Err(BadInvite::AfterText));
    assert_eq!(format!("Our hub\n{hub}").parse::<HubInvite>(), Err(BadHubInvite::AfterText));
}

#[test]
fn only_the_right_invite_gets_in() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    for (key, why) in [(None, Farewell::NeedsInvite), (Some(InviteKey::random(SERVER)), Farewell::WrongInvite)] {
        wires.key = key;
        let who = wires.join(bystander("Eve"));
        assert_eq!(wires.ending(who), Some(Ending::Farewell(why)));
    }
    assert!(wires.news().is_empty());
}

#[test]
fn removing_a_player_bans_the_key_and_renews_the_invite_for_those_who_stay() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    let [ann, bo, eve] = ["Ann", "Bo", "Eve"].map(|name| wires.join(bystander(name)));
    let (bo_key, eve_key) = (wires.machines[bo].key, wires.machines[eve].key);
    wires.machines[bo].is_dead = true;
    wires.room.order(HostOrder::Remove(wires.member(eve).id));
    wires.run_for(ms(200));
    let renewed = wires.room.invite_key().cloned();
    assert!(renewed != wires.key && wires.guest(ann).invite_key() == renewed.as_ref());
    assert_ne!(wires.guest(eve).invite_key(), renewed.as_ref());

    let (in_disguise, back) = (wires.join(bystander("Eva")), wires.join_as(bo_key, bystander("Bo")));
    wires.key = renewed;
    let (banned, newcomer) = (wires.join_as(eve_key, bystander("Eve")), wires.join(bystander("Cy")));
    let [wrong, removed] = [Farewell::WrongInvite, Farewell::Removed].map(|why| Some(Ending::Farewell(why)));
    assert_eq!([in_disguise, banned].map(|who| wires.ending(who)), [wrong, removed]);
    assert_eq!([ann, back, newcomer].map(|who| wires.ending(who)), [None, None, None]);
}

#[test]
fn a_game_of_the_hub_takes_those_whom_it_names_with_their_parties_and_teams() {
    let mut wires = Wires::new(&quick_match(), Hosting { admission: Admission::ByHub, ..Hosting::open(Seed(1)) });
    let seats = [(0, 7, Team::Red), (1, 8, Team::Red), (2, 7, Team::Red)];
    let expected = seats.map(|(number, party, team)| ExpectedPlayer { key: player(number), party, team: Some(team) });
    wires.room.expect(expected.into());
    let [ann, bo, cy, eve] = [0, 1, 2, 3].map(|number| wires.join_as(player(number), bystander("Guest")));
    let [ann, bo, cy] = [ann, bo, cy].map(|who| wires.member(who));
    assert_eq!([ann.team, bo.team, cy.team], [Team::Red; 3]);
    assert!(ann.party == cy.party && ann.party != bo.party);
    assert_eq!(wires.ending(eve), Some(Ending::Farewell(Farewell::NotExpected)));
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
    assert_eq!(wires.news(), [format!("A player with {ours} could not join: this is Hitlab 9.4.0 (protocol 77)")]);
}

#[test]
fn the_invites_secret_shows_in_no_clip_or_debug_print() {
    let mut wires = Wires::private(&Setup::standard());
    let invite = invite(wires.key.clone());
    let text = invite.reveal();
    let raw = base64::Engine::decode(&base64::engine::general_purpose::URL_SAFE_NO_PAD, token(&text)).unwrap();
    let secrets = [&token(&text).as_bytes()[44..56], &raw[32..40]];

    let victim = wires.join(bystander("Bartholomew"));
    wires.join(marksman("Ann"));
    let clip = file::write(&super::play::kill_cam(&mut wires, victim));
    let printed = format!("{invite:?} {:?} {:?}", wires.room.roster().clone(), wires.guest(victim).presence());
    assert!(printed.contains("Key(hidden)"));
    for place in [&clip, &printed.into_bytes()] {
        assert!(secrets.iter().all(|secret| !holds(place, secret)));
    }
}

#[test]
fn fuzz_invites_and_identities() {
    let samples = [
        include_str!("../../../../tests/it/online/formats/invite-2.txt"),
        include_str!("../../../../tests/it/online/formats/hub-invite-1.txt"),
        include_str!("../../../../tests/it/online/formats/identity-1.key"),
    ];
    fuzz(1000, |random| {
        let sample = samples[random.random_range(0..samples.len())];
        let damaged = mangled(&mut Seed(random.random()).stream(), sample.as_bytes());
        let text = String::from_utf8_lossy(&damaged);
        let game = text.parse::<Invite>().ok().filter(|invite| invite.key.is_some()).map(|invite| invite.reveal());
        let hub = text.parse::<HubInvite>().ok().map(|invite| invite.reveal());
        let read = game.or(hub).or(text.parse::<Identity>().ok().map(|identity| identity.reveal()));
        read.inspect(|read| assert_eq!(token(read), token(sample), "{text}")).is_some()
    });
}
