//! The replay file: what is saved comes back, and nothing else ever does.

use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::random::Seed;
use hitlab_sim::replay::file::{ClipError, read};
use hitlab_sim::replay::{Note, Role};
use hitlab_sim::time::ms;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

pub const VERSION_1: &[u8] = include_bytes!("formats/v1.hitreplay");

/// The same file with its length and checksum made right again.
fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    let length = file.len();
    file[10..14].copy_from_slice(&(length as u32).to_le_bytes());
    let checksum = crc32fast::hash(&file[..length - 4]);
    file[length - 4..].copy_from_slice(&checksum.to_le_bytes());
    file
}

/// Each chunk's tag and payload.
pub fn chunks(file: &[u8]) -> Vec<([u8; 4], Vec<u8>)> {
    let (mut rest, mut chunks) = (&file[14..file.len() - 4], Vec::new());
    while let Some((&[tag @ .., a, b, c, d], after)) = rest.split_first_chunk::<8>() {
        let (payload, after) = after.split_at(u32::from_le_bytes([a, b, c, d]) as usize);
        chunks.push((tag, payload.to_vec()));
        rest = after;
    }
    chunks
}

pub fn assembled(chunks: &[([u8; 4], Vec<u8>)]) -> Vec<u8> {
    let body =
        chunks.iter().flat_map(|(tag, payload)| [tag, &(payload.len() as u32).to_le_bytes()[..], payload].concat());
    resealed(VERSION_1[..14].iter().copied().chain(body).chain([0; 4]).collect())
}

#[test]
fn a_version_1_file_opens_whole() {
    assert_eq!(&VERSION_1[..10], b"HITLABRP\x01\x00");
    let clip = read(VERSION_1).unwrap();
    let shot = clip.focused_shot().unwrap();
    let between_samples = clip.start + ms(517);
    let rounded = |values: [f32; 3]| values.map(|value| (value * 1000.0).round() as i32);
    let heads = Role::ALL.map(|role| {
        let view = clip.view(role, between_samples).unwrap();
        rounded(view.aim_point(&view.bodies[0], Zone::Head).into())
    });
    assert_eq!(heads, [[542, 1629, -11955], [-3234, 1643, -45], [-3161, 1627, -44]]);
    let events = &clip.events;
    let counts =
        [events.shots.len(), events.kills.len(), events.round_trips.len(), events.losses.len(), clip.ticks.len()];
    assert_eq!(counts, [5, 1, 42, 4, 235]);
    assert_eq!((clip.title.as_str(), clip.seed), ("Shooter killed Victim", Some(Seed(1))));
    assert_eq!(clip.notes, [Note { at: clip.start + ms(600), text: "The killing shot".to_owned() }]);
    assert_eq!(clip.rules(Some(shot)).unwrap().weapon(shot.id.player, 0).name, "Carbine");
    assert_eq!(clip.scenario.as_ref().unwrap().shooter.link.up.latency_ms, 75.0);
    assert!(clip.error_deg(Role::Killer).unwrap() < 0.001);
    let judged = shot.judged.as_ref().unwrap();
    assert_eq!(
        clip.evidence(shot).unwrap().what_if(judged.compensation).unwrap().verdict(),
        clip.kill.map(|kill| kill.zone)
    );
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    let mut file = VERSION_1.to_vec();
    file[8] = 7;
    let error = read(&resealed(file)).unwrap_err();
    assert_eq!(error, ClipError::Newer(7));
    assert!(error.to_string().contains("format 7"));
}

#[test]
fn unknown_chunks_and_appended_fields_are_passed_over() {
    let mut later = chunks(VERSION_1);
    later.iter_mut().for_each(|(_, payload)| payload.extend([1, 2, 3]));
    later.insert(3, (*b"VOIP", vec![9; 100]));
    assert!(read(&assembled(&later)).unwrap() == read(VERSION_1).unwrap());
}

#[test]
fn a_file_cut_at_any_length_is_refused_as_cut() {
    for length in 1..VERSION_1.len() {
        assert_eq!(read(&VERSION_1[..length]).err(), Some(ClipError::Cut(length)));
    }
    assert_eq!(read(b"").err(), Some(ClipError::NotAReplay));
    assert_eq!(read(b"Weapon(name: \"x\")").err(), Some(ClipError::NotAReplay));
}

#[test]
fn a_count_that_the_data_cannot_back_is_refused() {
    let view = |table: &[u8]| (*b"VIEW", [&[0, table.len() as u8], table].concat());
    // A table of about 2^40 rows, and a list of about 2^56 effects.
    let rows = view(&[0, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff]);
    for chunk in [rows, (*b"EFCT", [&[0xff; 7][..], &[0x7f]].concat())] {
        let file = assembled(&[chunks(VERSION_1), vec![chunk]].concat());
        assert!(matches!(read(&file), Err(ClipError::Chunk { .. })));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn cut_and_flipped_bytes_always_give_an_error(
        flips in prop::collection::vec((any::<Index>(), 1..=255_u8), 0..6),
        cut in prop::option::of((any::<Index>(), 1..2000_usize)),
        in_header: bool,
    ) {
        let mut file = VERSION_1.to_vec();
        for (place, bits) in flips {
            file[place.index(if in_header { 24 } else { VERSION_1.len() })] ^= bits;
        }
        if let Some((place, length)) = cut {
            let start = place.index(file.len());
            file.drain(start..file.len().min(start + length));
        }
        prop_assume!(file != VERSION_1);
        prop_assert!(read(&file).is_err());
    }
}
