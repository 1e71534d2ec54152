//! How late and how whole speech is, over links of several kinds.

use hitlab_online::voice::VoiceTally;
use hitlab_sim::assets::link::Leg;

use super::call::{ADA, Call, rough};
use super::speech::{Likeness, RATE, compare, syllables};

/// What the sound device is asked to buffer. A call has no device, so the bound leaves room for it.
const DEVICE_MS: f32 = 30.0;

fn steady() -> Leg {
    Leg { latency_ms: 100.0, ..Leg::default() }
}

#[track_caller]
pub fn assert_good_on_the_rough_link(name: &str, said: &[f32], heard: &[f32], tally: VoiceTally) {
    let Likeness { median_delay_ms, long_delay_ms, correlation } = compare(said, heard);
    let [median_ms, long_ms] = [median_delay_ms, long_delay_ms].map(|delay_ms| delay_ms - rough().latency_ms);
    let concealed = tally.concealed_share().unwrap();
    println!(
        "{name}: adds {median_ms:.0} ms (90%: {long_ms:.0}), correlation {correlation:.2}, concealed {concealed:.4} of {tally:?}"
    );
    assert!(median_ms > 20.0 && long_ms + DEVICE_MS < 150.0 && concealed <= 0.03 && correlation > 0.7);
}

fn assert_good_in_a_call(name: &str, said: &[f32], seed: u64) {
    let mut call = Call::over(rough(), seed);
    call.say(said);
    call.rest(1.0);
    let tally = call.ben.tally(ADA);
    assert!(
        call.link.traffic().lost > 0
            && tally.whole + tally.rebuilt + tally.concealed >= (said.len() * 50 / RATE) as u64 - 2
    );
    println!("{name}: {:.0} kbit/s", call.link.traffic().bytes as f32 * 0.008 * RATE as f32 / said.len() as f32);
    assert_good_on_the_rough_link(name, said, &call.heard, tally);
}

#[test]
fn under_loss_and_jitter_speech_comes_out_soon_and_nearly_whole() {
    assert_good_in_a_call("syllables", &syllables(12, 1), 1);
}

#[test]
#[ignore = "needs espeak-ng"]
fn so_does_a_minute_of_synthesized_english() {
    let text =
        "Two of them are behind the blue crate, left of the ramp. I am reloading, so cover the door. ".repeat(11);
    let wave = std::process::Command::new("espeak-ng").args(["--stdout", &text]).output().unwrap().stdout;
    let rate = u32::from_le_bytes(wave[24..28].try_into().unwrap()) as usize;
    let samples: Vec<f32> =
        wave[44..].as_chunks().0.iter().map(|two| f32::from(i16::from_le_bytes(*two)) / 65536.0).collect();
    let between = |at: usize| {
        let (index, share) = (at * rate / RATE, (at * rate % RATE) as f32 / RATE as f32);
        samples.get(index + 1).map_or(0.0, |next| samples[index] + (next - samples[index]) * share)
    };
    let said: Vec<f32> = (0..60 * RATE).map(between).collect();
    (1..=5).for_each(|seed| assert_good_in_a_call("espeak-ng", &said, seed));
}

#[test]
fn short_calls_with_rests_between_are_nearly_whole_too() {
    let mut call = Call::over(rough(), 2);
    for said in syllables(10, 2).chunks(RATE) {
        call.say(said);
        assert!(call.ben.is_speaking(ADA));
        call.rest(2.0);
        assert!(!call.ben.is_speaking(ADA));
    }
    assert!(call.ben.tally(ADA).concealed_share().unwrap() <= 0.03, "{:?}", call.ben.tally(ADA));
}

#[test]
fn on_a_steady_link_the_buffer_shrinks_and_nothing_is_concealed() {
    let (mut call, said) = (Call::over(steady(), 3), syllables(6, 3));
    call.say(&said);
    call.rest(1.0);
    let likeness = compare(&said[3 * RATE..], &call.heard[3 * RATE..]);
    assert!(likeness.median_delay_ms < 155.0 && likeness.correlation > 0.8, "{likeness:?}");
    assert_eq!(call.ben.tally(ADA), VoiceTally { whole: 301, rebuilt: 0, concealed: 0 });
}

#[test]
fn speech_goes_on_after_an_outage_and_on_a_longer_path() {
    let (mut call, said) = (Call::over(steady(), 4), syllables(8, 4));
    call.say(&said[..2 * RATE]);
    call.link.configure(Leg { loss_percent: 100.0, ..steady() }, None);
    call.say(&said[2 * RATE..3 * RATE]);
    assert!(!call.ben.is_speaking(ADA));
    call.link.configure(Leg { latency_ms: 250.0, ..steady() }, None);
    call.say(&said[3 * RATE..]);
    let likeness = compare(&said[4 * RATE..], &call.heard[4 * RATE..]);
    assert!(likeness.correlation > 0.7, "{likeness:?}");
    assert!((48..90).contains(&call.ben.tally(ADA).concealed), "{:?}", call.ben.tally(ADA));
}
