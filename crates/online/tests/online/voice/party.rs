//! A party's voice over real connections on loopback, with no game.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::thread::sleep;
use std::time::Duration;

use hitlab_online::station::{PartyVoice, Sockets, Station, Urgency, runtime};
use hitlab_online::transport::{Identity, PlayerKey};
use hitlab_online::voice::{Mouth, VoiceChat};

use super::call::{BLOCK, Call, rough};
use super::company::words;
use super::quality::assert_good_on_the_rough_link;
use super::speech::syllables;

struct Machine {
    voice: PartyVoice,
    station: Station,
    chat: VoiceChat,
}

/// In the order of their keys, so each dials those after it.
fn machines<const N: usize>() -> [Machine; N] {
    let mut all = [(); N].map(|()| {
        let sockets = Sockets::At("127.0.0.1:0".parse().unwrap());
        let station = runtime().block_on(Station::open(&Identity::random(), sockets, Urgency::Realtime)).unwrap();
        let chat = VoiceChat::default();
        Machine { voice: PartyVoice::start(station.clone(), chat.clone()), station, chat }
    });
    all.sort_by_key(|machine| machine.station.key());
    all
}

fn party(members: &[&Machine]) -> BTreeMap<PlayerKey, Option<SocketAddr>> {
    members.iter().map(|member| (member.station.key(), member.station.address())).collect()
}

#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let mut looks = (0..3000).inspect(|_| sleep(Duration::from_millis(10)));
    assert!(looks.any(|_| is_so()), "it never came about");
}

fn connect(one: &mut Machine, other: &mut Machine) {
    let members = party(&[one, other]);
    other.voice.follow(&members);
    one.voice.follow(&members);
    wait_until(|| one.voice.reaches(other.station.key()) && other.voice.reaches(one.station.key()));
}

#[test]
fn a_party_talks_both_ways_a_stranger_is_not_let_in_and_leaving_hangs_up() {
    let [mut stranger, mut ada, mut ben] = machines();
    stranger.voice.follow(&party(&[&ada, &ben]));
    connect(&mut ada, &mut ben);
    let (mut mouths, words) = ([&stranger, &ada, &ben].map(|machine| Mouth::new(machine.chat.clone())), words());
    let mut blocks = words.chunks(BLOCK).cycle();
    let frames = |listener: &Machine, speaker: &Machine| listener.chat.tally(speaker.station.key()).whole;
    wait_until(|| {
        let block = blocks.next().unwrap();
        for (machine, mouth) in [&stranger, &ada, &ben].into_iter().zip(&mut mouths) {
            machine.chat.hold(true);
            mouth.record(block);
            machine.chat.add_to(&mut [0.0; BLOCK]);
        }
        frames(&ada, &ben).min(frames(&ben, &ada)) > 25
    });
    assert_eq!([frames(&ada, &stranger), frames(&stranger, &ada)], [0, 0]);
    assert!(!ada.voice.reaches(stranger.station.key()));

    ben.voice.follow(&BTreeMap::new());
    wait_until(|| !ada.voice.reaches(ben.station.key()));
    connect(&mut ada, &mut ben);
}

#[test]
#[ignore = "takes 30 s of real time"]
fn speech_over_the_rough_link_and_a_real_connection_comes_out_soon_and_nearly_whole() {
    let [mut ada, mut ben] = machines();
    connect(&mut ada, &mut ben);
    let (mut call, said, sender) = (Call::over(rough(), 7), syllables(30, 7), ada.chat.clone());
    (call.ben, call.deliver) = (ben.chat.clone(), Box::new(move |packet: &[u8]| sender.send(packet)));
    for block in said.chunks(BLOCK) {
        call.say(block);
        sleep(Duration::from_millis(10));
    }
    assert_good_on_the_rough_link("loopback", &said, &call.heard, ben.chat.tally(ada.station.key()));
}
