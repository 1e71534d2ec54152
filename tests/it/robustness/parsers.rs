//! Every reader under the fuzzer. What a reader accepts is then used, as the editor and the commands would use it.

use std::sync::Arc;

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::export::CurveFormat;
use hitlab_import::curves::import;
use hitlab_import::curves::import::FoundCurves;
use hitlab_import::motion::MotionRecording;
use hitlab_import::pings::{self, RecordingAnswers, RecordingQuestion};
use hitlab_import::shot_log::ShotLog;
use hitlab_import::text::preview;
use hitlab_import::weapon_table::{Binding, FolderWeapons, GuessedMapping, Resolutions, Sheet, TableMapping};
use hitlab_lab::calibration::Measurements;
use hitlab_lab::harness::{Comparison, NamedRun, Run, report};
use hitlab_lab::registry;
use hitlab_lab::shots::Review;
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::matches::{Armory, Mode};
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::random::Seed;
use hitlab_sim::replay::{Clip, Role, file, json};
use hitlab_sim::sim::clips::Clips;
use hitlab_sim::sim::{Direction, Sim};
use hitlab_sim::time::ms;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::fuzzer::fuzz;
use super::mutation::{change_value, damage_bytes, damaged_text, pick};
use crate::recordings::{PING, TWO_HOSTS};
use crate::replay::file::{VERSION_1, assembled, chunks};

/// At few frames a second, so that a case is quick.
fn quick_duel() -> Setup {
    let mut setup = Setup::standard();
    (setup.scenario.shooter.fps, setup.scenario.victim.fps) = (30.0, 30.0);
    setup
}

fn play(clip: &Clip) {
    for role in Role::ALL {
        (0..=3).for_each(|step| drop(clip.view(role, clip.start + clip.duration() * step / 3)));
        clip.error_deg(role);
    }
    for shot in clip.events.shots.iter().take(4) {
        shot.sentence();
        shot.judged.as_ref().and_then(|judged| clip.evidence(shot)?.what_if(judged.compensation));
    }
}

/// As a faulty tool would write them: wrong inside, with a checksum that holds.
#[test]
fn fuzz_clips() {
    let mut clips = Clips::new(&quick_duel());
    Sim::new(&quick_duel(), Seed(1)).run_for(ms(2500), &mut clips);
    let samples = [chunks(VERSION_1), chunks(&file::write(&clips.clip_recent().unwrap()))];
    fuzz(300, |random| {
        let mut all = pick(&samples, random);
        let (one, other) = (random.random_range(0..all.len()), random.random_range(0..all.len()));
        match random.random_range(0..12) {
            0 => drop(all.remove(one)),
            1 => all.insert(other, all[one].clone()),
            2 => all.swap(one, other),
            _ => damage_bytes(&mut all[one].1, random),
        }
        let Ok(clip) = file::read(&assembled(&all)) else { return false };
        play(&clip);
        if random.random_ratio(1, 16) {
            assert!(json::document(&clip).is_object());
            file::read(&file::write(&clip)).unwrap();
        }
        true
    });
}

/// A duel or a small match in which a third of one player's packets are damaged. The server must go on ticking.
fn fuzz_packets(direction: Direction) {
    let mut small_match = Setup::of_mode(Mode::SearchAndDestroy);
    let quick = [
        ("contest.players", "3"),
        ("shooter.fps", "30"),
        ("victim.fps", "30"),
        ("contest.times.warm_up_s", "0"),
        ("contest.times.pre_round_s", "1"),
    ];
    small_match.scenario.set_all(&quick).unwrap();
    let setups = [quick_duel(), quick_duel(), small_match];
    fuzz(24, |random| {
        let setup = pick(&setups, random);
        let mut sim = Sim::new(&setup, Seed(random.random()));
        sim.run_for(ms(random.random_range(0..800)), &mut ());
        let (mut noise, before) = (Pcg64::seed_from_u64(random.random()), sim.world().tick);
        let damage = move |bytes: &mut Vec<u8>| {
            if noise.random_ratio(1, 3) {
                damage_bytes(bytes, &mut noise);
            }
            true
        };
        sim.intercept(SHOOTER, direction, Box::new(damage));
        sim.run_for(ms(1500), &mut Clips::new(&setup));
        assert!(sim.world().tick > before);
        assert!(sim.world().bodies.iter().all(|body| body.motion.position.is_finite()));
        sim.view(SHOOTER).is_some()
    });
}

#[test]
fn fuzz_packets_to_the_server() {
    fuzz_packets(Direction::Up);
}

#[test]
fn fuzz_packets_to_a_client() {
    fuzz_packets(Direction::Down);
}

#[test]
fn fuzz_recordings() {
    let unix = "PING far (192.0.2.7) 56(84) bytes of data.\n64 bytes from 192.0.2.7: icmp_seq=2 ttl=57 time=21.5 ms\n";
    let samples = [PING, TWO_HOSTS, unix, "Seq  Latency\n---  -------\n  1     24,5\n  3      131\n"];
    let host = RecordingAnswers::default().with(RecordingQuestion::Host, "far");
    let answers = [RecordingAnswers::default(), host.clone(), host.with(RecordingQuestion::Column, "2")];
    let mut setup = quick_duel();
    fuzz(2000, |random| {
        let text = preview(&damaged_text(pick(&samples, random), random));
        let Ok(recording) =
            pings::read(&text, &answers[random.random_range(0..answers.len())]).map(|read| read.recording)
        else {
            return false;
        };
        let summary = recording.summary();
        assert!(summary.min_ms <= summary.median_ms && summary.median_ms <= summary.max_ms, "{text}");
        if recording.samples().len() < 1000 {
            assert_eq!(Recording::from_text(&recording.to_text()).unwrap().summary().replies, summary.replies);
        }
        if random.random_ratio(1, 100) {
            setup.recordings[0] = Some(Arc::new(recording));
            Sim::new(&setup, Seed(1)).run_for(ms(500), &mut ());
        }
        true
    });
}

/// One of the kind's built-ins, with each of some changes that leaves it valid.
fn pushed<A: Asset>(random: &mut Pcg64) -> A {
    let mut asset = A::from_text(pick(A::BUILT_IN, random).1).unwrap();
    for _ in 0..random.random_range(1..12) {
        let mut value = asset.to_value();
        change_value(&mut value, A::SCHEMA, None, random);
        asset = A::checked(&value).unwrap_or(asset);
    }
    asset
}

/// A file that passes `hitlab check` must play, and its clip must open again.
#[test]
fn fuzz_valid_files_in_play() {
    fuzz(30, |random| {
        let mut setup = quick_duel();
        for _ in 0..random.random_range(1..=2) {
            match random.random_range(0..5) {
                0 => setup.weapon = pushed(random),
                1 => setup.character = pushed(random),
                2 => setup.map = pushed(random),
                3 => setup.profile = pushed(random),
                _ => setup.scenario = pushed(random),
            }
        }
        if let Some(match_rules) = &mut setup.scenario.match_rules {
            (match_rules.players, setup.armory) = (match_rules.players.min(4), Armory::standard());
        }
        if setup.scenario.match_rules.as_ref().is_some_and(|rules| rules.mode.lacks(&setup.map).is_some()) {
            return false;
        }
        let (mut sim, mut clips) = (Sim::new(&setup, Seed(1)), Clips::new(&setup));
        sim.run_for(ms(1500), &mut clips);
        assert!(sim.world().bodies.iter().all(|body| body.motion.position.is_finite()));
        clips.clip_recent().inspect(|clip| play(&file::read(&file::write(clip)).unwrap())).is_some()
    });
}

#[test]
fn the_clip_of_a_client_that_doubles_the_highest_rate_opens() {
    let mut setup = quick_duel();
    setup.weapon.set_all(&[("fire.rpm", "6000")]).unwrap();
    setup.scenario.set_all(&[("shooter.cheat", "DoubleRate")]).unwrap();
    let mut clips = Clips::new(&setup);
    Sim::new(&setup, Seed(1)).run_for(ms(1000), &mut clips);
    play(&file::read(&file::write(&clips.clip_recent().unwrap())).unwrap());
}

#[test]
fn fuzz_tables_of_players() {
    let samples = [
        "player,region,ping,jitter,loss %\na,EU,38,2,0\nb,EU,90,20,3\nb,US,250,1,0.5\n",
        "Ping;Players\n40,5;750\n250;250\n",
    ];
    fuzz(1000, |random| {
        let text = damaged_text(pick(&samples, random), random);
        let Ok(import) = pings::population::read("", &text, &Default::default()) else { return false };
        let population = Population::from_text(&import.population.to_text()).unwrap();
        assert!((population.groups.iter().map(|group| group.weight).sum::<f64>() - 100.0).abs() < 0.1);
        true
    });
}

#[test]
fn fuzz_recorded_motion() {
    let samples = [
        "time_s,gyro_x_dps,gyro_y_dps,gyro_z_dps,accel_x,accel_y,accel_z,button\n0,1,-90,0,0,1,0,0\n1,2.5,0,3,0,1,1,1\n2,0,0,0,0,1,0,0\n",
        "time_ms;gyro_x_rad_s;gyro_y_rad_s;gyro_z_rad_s\n10;0,5;1;0\n14;0,25;-2;0\n18;0;0;0\n",
    ];
    fuzz(1000, |random| {
        let text = preview(&damaged_text(pick(&samples, random), random));
        let Ok(recording) = MotionRecording::read(&text) else { return false };
        let motion = recording.between(0.0, recording.duration_s());
        assert!(motion.rate_dps.iter().chain(&motion.acceleration).all(|part| part.is_finite()), "{text}");
        true
    });
}

#[test]
fn fuzz_measurements() {
    let samples = [
        "tick_hz,rtt_ms,advantage_ms\n20,0,279.1\n60,80,204.1\n60,160,285.8\n",
        "rtt_ms;rewind;advantage_ms\n40 ms;exact;120,5\n80 ms;none;161\n",
    ];
    let (about, setup) = (registry::find("peek").unwrap().about(), Setup::standard());
    fuzz(300, |random| {
        let text = preview(&damaged_text(pick(&samples, random), random));
        let Ok(table) = Measurements::read(&text, about, &setup) else { return false };
        assert!(table.rows.iter().all(|row| row.mean().is_finite()), "{text}");
        assert!(table.axes().iter().all(|axis| axis.values.len() == table.rows.len()));
        true
    });
}

#[test]
fn fuzz_saved_runs() {
    let sample = include_str!("../bench/formats/1.ron");
    let original = Run::from_text(sample).unwrap();
    fuzz(200, |random| {
        let Ok(run) = Run::from_text(&preview(&damaged_text(sample, random))) else { return false };
        assert!(report::json(&run).is_object() && !report::csv(&run).is_empty());
        assert!(report::html(&[NamedRun { run: &run, name: "A" }]).contains("</html>"));
        Comparison::of(&original, &run).is_ok_and(|comparison| !comparison.summary().is_empty())
    });
}

#[test]
fn fuzz_shot_logs() {
    let sample = include_str!("../studio/formats/shot-log-1.jsonl");
    fuzz(400, |random| {
        let Ok(log) = ShotLog::read(&[("log", &preview(&damaged_text(sample, random)))]) else { return false };
        let review = Review::of(log);
        assert!(!review.whole.explanation().is_empty() && review.whole.rate().is_none_or(|rate| rate <= 1.0));
        review.retrials.iter().zip(&review.log.shots).for_each(|(retrial, shot)| drop(retrial.sentence(shot)));
        review.charts(None).iter().for_each(|chart| drop(report::svg(chart, "")));
        true
    });
}

#[test]
fn fuzz_weapon_tables() {
    let json = r#"[{"Name": "Rifle", "RPM": 600, "Damage": 30.5, "Ammo": {"Magazine": 30}},
        {"Name": "Pistol", "RPM": 400, "Damage": 25}]"#;
    let samples =
        [include_str!("../weapons/formats/table-1.csv"), "name;rpm;damage\nRifle;600;30,5\nSMG;900;2\n", json];
    let unmapped = TableMapping::default();
    fuzz(200, |random| {
        let Ok(sheet) = Sheet::read(&damaged_text(pick(&samples, random), random), &unmapped) else { return false };
        let Ok(binding) = Binding::new(&sheet, &GuessedMapping::new(&sheet, &unmapped).mapping) else { return false };
        let (mut folder, resolutions) = (FolderWeapons::default(), Resolutions::default());
        let Ok(import) = binding.import(&folder, None, &resolutions) else { return false };
        folder.weapons = import.weapons().map(|imported| (imported.file.clone(), imported.weapon.clone())).collect();
        assert!(folder.weapons.iter().all(|(_, weapon)| weapon.problems().is_empty()), "{sheet:?}");
        folder.weapons.iter_mut().for_each(|(_, weapon)| weapon.damage.base /= 2.0);
        assert!(!binding.export(&folder, &import.synced, &resolutions, sheet.format()).unwrap().bytes.is_empty());
        true
    });
}

#[test]
fn fuzz_sorting_of_dropped_files() {
    let samples =
        ["Weapon,Damage\nRifle,30\n", "Input,Output\n0,0\n1,1\n", "Region,Ping\nEU,35\n", "time,rtt\n0,35\n1,37\n"];
    fuzz(200, |random| {
        hitlab_import::sorting::possible_kinds(&damaged_text(pick(&samples, random), random)).len() == 1
    });
}

#[test]
fn fuzz_curves() {
    let exported = CurveFormat::ALL.map(|format| format.write(&AimProfile::default(), CurveKind::Response));
    let samples = [&exported[..], &["0, 0\n0.25, 0.1\n0.5, 0.3\n1, 1\n".to_owned()]].concat();
    fuzz(300, |random| {
        let text = preview(&damaged_text(&pick(&samples, random), random));
        let mut profile = AimProfile::default();
        let applied = match import::read(&text) {
            Ok(FoundCurves::Curves(curves)) => curves[0].apply(pick(&CurveKind::ALL, random), &mut profile).is_ok(),
            found => found.is_ok(),
        };
        assert_eq!(profile.problems().first(), None, "{text}");
        applied
    });
}

#[test]
#[should_panic = "HITLAB_FUZZ_FROM"]
fn a_planted_fault_is_found_and_its_case_named() {
    fuzz(20, |random| {
        let mut packet = vec![1, 2, 3, 4];
        damage_bytes(&mut packet, random);
        // A reader that trusts a count.
        packet.get(1).is_none_or(|count| packet[usize::from(*count)] > 0)
    });
}
