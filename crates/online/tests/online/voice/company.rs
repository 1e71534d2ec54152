//! Who is sent what, who is heard, and what a hostile mate can do.

use hitlab_online::transport::PlayerKey;
use hitlab_online::voice::{Mouth, VoiceChat, VoiceChoices, VoiceLevel, VoiceRoute};
use rand::RngExt;

use super::call::{ADA, BEN, BLOCK, CAL, Sent, tap};
use super::speech::{RATE, syllables};
use crate::fuzzer::fuzz;

/// Half a second.
pub fn words() -> Vec<f32> {
    syllables(1, 5)[..RATE / 2].to_vec()
}

fn packets() -> Vec<Vec<u8>> {
    let chat = VoiceChat::default();
    let sent = tap(&chat, VoiceRoute::Team, &[BEN]);
    chat.hold(true);
    Mouth::new(chat).record(&words());
    sent.try_iter().map(|(_, packet)| packet).collect()
}

fn peak(chat: &VoiceChat, route: VoiceRoute, from: PlayerKey, packets: &[Vec<u8>]) -> f32 {
    let mut played = vec![0.0; packets.len() * 2 * BLOCK];
    for (packet, block) in packets.iter().zip(played.chunks_mut(2 * BLOCK)) {
        chat.receive(route, from, packet);
        chat.add_to(block);
    }
    assert!(played.iter().all(|sample| sample.is_finite()));
    played.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn choose(chat: &VoiceChat, change: impl FnOnce(&mut VoiceChoices)) {
    let mut choices = chat.choices();
    change(&mut choices);
    chat.set_choices(choices);
}

#[test]
fn nothing_is_sent_until_the_key_is_held_and_a_stuck_window_lets_it_go() {
    let chat = VoiceChat::default();
    let (sent, mut mouth) = (tap(&chat, VoiceRoute::Team, &[BEN]), Mouth::new(chat.clone()));
    mouth.record(&words());
    assert!(sent.try_iter().count() == 0 && chat.input_level() > 0.0 && !chat.is_talking());
    chat.hold(true);
    mouth.record(&syllables(2, 5));
    assert_eq!((sent.try_iter().count(), chat.is_talking()), (52, false));
}

#[test]
fn an_open_mic_sends_speech_and_not_silence() {
    let chat = VoiceChat::default();
    let (sent, mut mouth) = (tap(&chat, VoiceRoute::Team, &[BEN]), Mouth::new(chat.clone()));
    choose(&chat, |choices| choices.open_mic = true);
    let mut sends = |sound: &[f32]| {
        mouth.record(sound);
        sent.try_iter().count() > 0
    };
    let hum = vec![0.002; RATE];
    assert_eq!([sends(&hum), sends(&words()), sends(&hum), sends(&hum)], [false, true, true, false]);
}

#[test]
fn each_mate_is_sent_to_once_and_the_blocked_never() {
    let chat = VoiceChat::default();
    let routes = [tap(&chat, VoiceRoute::Party, &[BEN]), tap(&chat, VoiceRoute::Team, &[ADA, BEN, CAL])];
    let mut mouth = Mouth::new(chat.clone());
    let mut audience = || {
        chat.hold(true);
        mouth.record(&[0.1; 2 * BLOCK]);
        routes.each_ref().map(|sent: &Sent| sent.try_iter().flat_map(|(to, _)| to).collect::<Vec<_>>())
    };
    assert_eq!(audience(), [vec![BEN], vec![ADA, CAL]]);
    chat.set_blocked([BEN, CAL]);
    assert_eq!(audience(), [vec![], vec![ADA]]);
    chat.set_blocked([]);
    choose(&chat, |choices| choices.party_only = true);
    assert_eq!(audience(), [vec![BEN], vec![]]);
}

#[test]
fn only_a_mate_is_heard_at_their_own_volume_unless_muted_or_blocked() {
    let packets = packets();
    let heard = |route, from, prepare: &dyn Fn(&VoiceChat)| {
        let chat = VoiceChat::default();
        chat.set_mates(VoiceRoute::Team, [ADA]);
        prepare(&chat);
        peak(&chat, route, from, &packets)
    };
    let at = |muted, volume_percent| {
        let level = VoiceLevel { muted, volume_percent };
        heard(VoiceRoute::Team, ADA, &|chat| choose(chat, |choices| choices.set_level(ADA, level)))
    };
    let usual = at(false, 100);
    assert!(usual > 0.1);
    assert_eq!([at(false, 50), at(true, 100)], [usual / 4.0, 0.0]);
    assert_eq!(heard(VoiceRoute::Team, CAL, &|_| ()), 0.0);
    assert_eq!(heard(VoiceRoute::Party, ADA, &|_| ()), 0.0);
    assert_eq!(heard(VoiceRoute::Team, ADA, &|chat| chat.set_blocked([ADA])), 0.0);
}

#[test]
fn fuzz_voice_packets_play_within_bounds_and_the_next_good_ones_are_heard() {
    let (good, chat) = (packets(), VoiceChat::default());
    chat.set_mates(VoiceRoute::Team, [ADA]);
    fuzz(40, |random| {
        let mut damaged = good.clone();
        for packet in &mut damaged {
            let reach = [4, 12, packet.len()][random.random_range(0..3)].min(packet.len());
            let at = random.random_range(0..reach);
            match random.random_range(0..5) {
                0 => packet.truncate(at),
                1 => drop(packet.splice(1..2, [0xff, 0xff, 0xff, 0xff, 0x0f])),
                2 => {}
                _ => packet[at] = random.random(),
            }
        }
        assert!(peak(&chat, VoiceRoute::Team, ADA, &damaged) <= 3.0);
        true
    });
    (0..200).for_each(|_| chat.add_to(&mut [0.0; BLOCK]));
    assert!(!chat.is_speaking(ADA) && peak(&chat, VoiceRoute::Team, ADA, &good) > 0.1);
}
