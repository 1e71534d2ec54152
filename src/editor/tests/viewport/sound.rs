//! Sound, up to the device.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use glam::Vec3;
use hitlab_schema::Asset;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::assets::weapon::Silhouette;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::view::Camera;
use hitlab_sim::time::ms;

use super::stage::duel;
use crate::platform::sound::{Ears, Mixer, SAMPLE_RATE, Silence, Sound, SoundCue, Speaker};

const RIFLE: Sound = Sound::Shot { silhouette: Silhouette::Rifle, suppressed: false };

/// The energy in the left and in the right channel.
fn mixed(cues: impl IntoIterator<Item = SoundCue>) -> [f32; 2] {
    let (mut mixer, mut pairs) = (Mixer::default(), vec![[0.0; 2]; SAMPLE_RATE as usize]);
    cues.into_iter().for_each(|cue| mixer.play(cue));
    mixer.fill(&mut pairs);
    assert!(pairs.as_flattened().iter().all(|sample| sample.abs() <= 1.0) && mixer.voices() == 0);
    [0, 1].map(|side| pairs.iter().map(|pair| pair[side] * pair[side]).sum())
}

#[test]
fn a_shot_comes_from_its_side_and_is_quieter_far_away_behind_a_wall_or_suppressed() {
    let camera = Camera::default();
    let at =
        |sound, meters: f32, walled| mixed([SoundCue::placed(sound, camera.eye + Vec3::X * meters, &camera, walled)]);
    let [left, right] = at(RIFLE, 5.0, false);
    let suppressed = Sound::Shot { silhouette: Silhouette::Rifle, suppressed: true };
    assert!(right > left * 10.0 && left > 0.0);
    assert!(
        [at(RIFLE, 30.0, false), at(RIFLE, 5.0, true), at(suppressed, 5.0, false)].iter().all(|it| it[1] < right / 2.0)
    );
    assert!(mixed([SoundCue::own(RIFLE); 100])[0] > right);
}

#[test]
fn each_effect_is_heard_once_and_a_hit_sounds_when_its_marker_shows() {
    for (name, expected) in
        [("default", [vec![RIFLE, Sound::Hit], vec![]]), ("confirmed", [vec![RIFLE], vec![Sound::Hit]])]
    {
        let (mut view, mut listener, hud) = (duel("carbine", 10.0), Ears::default(), Hud::built_in(name).unwrap());
        let marker = |state| EffectKind::Marker { shot: 1, zone: Zone::Chest, state, damage: 30.0 };
        view.effects.add(view.time, EffectKind::Muzzle { player: VICTIM });
        assert_eq!(listener.hear(&view, &hud), []);
        let frames = [
            vec![EffectKind::Muzzle { player: SHOOTER }, marker(MarkerState::Predicted)],
            vec![marker(MarkerState::Confirmed)],
        ];
        for (effects, sounds) in frames.into_iter().zip(expected) {
            view.time += ms(50);
            effects.into_iter().for_each(|effect| view.effects.add(view.time, effect));
            assert_eq!(listener.hear(&view, &hud).iter().map(|cue| cue.sound).collect::<Vec<_>>(), sounds, "{name}");
            assert_eq!(listener.hear(&view, &hud), []);
        }
    }
}

#[test]
fn a_device_that_fails_says_why_and_is_left_alone_until_it_is_tried_again() {
    let mut speaker = Speaker::on(|_| Err(Silence("it is unplugged".to_owned())), Duration::MAX);
    speaker.play(vec![SoundCue::own(Sound::Beep)]);
    while speaker.silence().is_none() {
        std::thread::yield_now();
    }
    speaker.play(Vec::new());
    assert!(!speaker.is_open());
    assert_eq!(speaker.silence().unwrap().to_string(), "There is no sound: it is unplugged.");
    speaker.try_again();
    speaker.play(Vec::new());
    assert!(speaker.is_open());
}

#[test]
fn a_device_that_went_away_is_opened_again_while_play_goes_on() {
    static OPENED: AtomicU32 = AtomicU32::new(0);
    let device = |_| match OPENED.fetch_add(1, Ordering::SeqCst) {
        0 => Err(Silence("it is unplugged".to_owned())),
        _ => Ok(()),
    };
    let mut speaker = Speaker::on(device, Duration::ZERO);
    speaker.play(Vec::new());
    while speaker.silence().is_none() {
        std::thread::yield_now();
    }
    speaker.play(Vec::new());
    assert!(speaker.is_open() && speaker.silence().is_none());
}
