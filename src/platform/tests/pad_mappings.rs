//! Pads mapped by their id, by the user's own lines, and by pressing each control.

use glam::vec2;
use hitlab_import::text::preview;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::fuzzer::fuzz;
use super::gamepad::{REPORT, device, raw_ps4};
use super::mutation::{damaged_text, pick};
use crate::platform::disk;
use crate::platform::gamepad::{
    AxisRange, DATABASE, Decoder, Gamepads, MappedBy, PadBook, PadButton, PadControl, PadDevice, PadGuid, PadMapping,
    PadState, RawControl, RawPad, Remapping,
};

const PS4: [u16; 4] = [3, 0x054c, 0x05c4, 0x0111];

fn entries() -> impl Iterator<Item = &'static str> {
    DATABASE.lines().filter(|line| !line.starts_with('#'))
}

/// The `name:source` pairs of a line, read apart from the code under test.
fn pairs(line: &str) -> Vec<(PadControl, &str, &str)> {
    let pair = |field| {
        let (name, source) = str::split_once(field, ':')?;
        Some((PadControl::ALL.iter().find(|known| known.1 == name.trim_start_matches(['+', '-']))?.0, name, source))
    };
    let all: Vec<_> = line.split(',').skip(2).filter_map(pair).collect();
    let is_a_sticks = |source: &str| source.starts_with('a') && all.iter().any(|it| it.0.is_stick() && it.2 == source);
    all.iter().copied().filter(|(control, _, source)| control.is_stick() || !is_a_sticks(source)).collect()
}

/// The event that works a source fully, on a device whose codes count up from the first of each kind.
fn worked(source: &str) -> (u16, u16, i32) {
    let (kind, number) = source.trim_matches(['+', '-', '~']).split_at(1);
    let toward = if source.starts_with('-') != source.ends_with('~') { -100 } else { 100 };
    match (kind, number.split_once('.')) {
        ("b", _) => (1, 0x120 + number.parse::<u16>().unwrap(), 1),
        ("a", _) => (3, number.parse().map(|axis: u16| if axis < 0x10 { axis } else { axis + 8 }).unwrap(), toward),
        (_, hat) => {
            let (code, way) = hat.map(|(hat, way)| (0x10 + 2 * hat.parse::<u16>().unwrap(), way)).unwrap();
            (3, code + u16::from(matches!(way, "1" | "4")), if matches!(way, "1" | "8") { -100 } else { 100 })
        }
    }
}

#[test]
fn every_entry_is_found_by_its_id_rests_still_and_gives_each_control() {
    assert!(entries().count() > 700);
    let book = PadBook::default();
    for line in entries() {
        let pairs = pairs(line);
        let events = || pairs.iter().map(|pair| worked(pair.2));
        let last = |kind| events().filter(|event| event.0 == kind).map(|event| event.1).max();
        let axes =
            (0..=last(3).unwrap_or(0)).map(|code| AxisRange { code, min: -100, max: 100, ..AxisRange::default() });
        let mut resting = Decoder::new(0x120..=last(1).unwrap_or(0x120), axes).unwrap();
        // An axis that is all one trigger's rests at its end.
        let is_pulled =
            |(control, _, source): &&(PadControl, &str, &str)| !control.is_stick() && source.starts_with('a');
        let pulled: Vec<_> = pairs.iter().filter(is_pulled).map(|pair| worked(pair.2)).collect();
        pulled.iter().for_each(|(kind, code, value)| drop(resting.event(*kind, *code, -value)));
        let (mapping, by) = book.find(line[..32].parse().unwrap(), &resting.raw()).unwrap();
        assert_eq!((by, mapping.wires.len()), (MappedBy::Database, pairs.len()), "{line}");
        assert_eq!(mapping.to_string().parse().as_ref(), Ok(&mapping));
        assert_eq!(mapping.apply(&resting.raw()), PadState::default(), "{line}");
        for (control, name, source) in pairs {
            let (mut decoder, (kind, code, value)) = (resting.clone(), worked(source));
            decoder.event(kind, code, value);
            let wanted = if name.starts_with('-') { -1.0 } else { 1.0 };
            assert_eq!(control.value_in(&mapping.apply(&decoder.raw())), wanted, "{name} of {line}");
        }
    }
}

#[test]
fn a_ps4_pad_is_still_at_rest_and_right_with_either_driver_and_of_any_version() {
    let kernels = || device(&[(&[0, 1, 3, 4], 0, 255, 128), (&[2, 5], 0, 255, 0), (&[16, 17], -1, 1, 0)]).unwrap();
    let (raw, driven) =
        ([(3, 2, 255), (3, 4, 255), (1, 0x131, 1), REPORT], [(3, 3, 255), (3, 5, 255), (1, 0x130, 1), REPORT]);
    for (version, mut decoder, events) in
        [(0x0111, raw_ps4(), raw), (0x0222, raw_ps4(), raw), (0x8111, kernels(), driven), (0x8222, kernels(), driven)]
    {
        let (gamepads, mut feed) = Gamepads::fed(|| ());
        let id = feed.plug(PadDevice::decoded("Pad", PadGuid::of([PS4[0], PS4[1], PS4[2], version], ""), &decoder));
        let pad = gamepads.read().remove(0);
        assert_eq!((pad.mapped_by, pad.state.right_trigger), (MappedBy::Database, 0.0));
        assert!(pad.state.right.length() < 0.01);
        events
            .into_iter()
            .filter_map(|(kind, code, value)| decoder.event(kind, code, value))
            .for_each(|raw| feed.report(id, raw));
        let state = gamepads.read()[0].state;
        assert!(state.right.abs_diff_eq(vec2(1.0, 0.0), 0.01) && state.right_trigger == 1.0, "{version:x}: {state:?}");
        assert!(state.buttons.has(PadButton::South));
    }
}

#[test]
fn a_pad_with_no_vendor_goes_by_its_name() {
    let guid = PadGuid::of([5, 0, 0, 0], "GS gamepad");
    assert_eq!(guid.to_string(), "0500000047532067616d657061640000");
    assert!(PadBook::default().find(guid, &RawPad::new()).is_some());
}

#[test]
fn the_users_file_wins_over_the_variable_which_wins_over_the_database() {
    let (folder, guid) = (tempfile::tempdir().unwrap(), PadGuid::of(PS4, ""));
    let file = folder.path().join("gamecontrollerdb.txt");
    let others = format!("# Mine\n{guid},Elsewhere,a:b5,platform:Windows,\n{guid},Typo,a:c1,\n");
    std::fs::write(&file, format!("\u{feff}{}", others.replace('\n', "\r\n"))).unwrap();
    // With the checksum that newer releases of SDL add.
    let open = || PadBook::new(Some(folder.path()), "0300AB124C050000C405000011010000,From Steam,a:b3".to_owned());
    let found = |book: &PadBook| book.find(guid, &RawPad::new()).map(|(mapping, by)| (mapping.name, by)).unwrap();
    let mut book = open();
    assert_eq!(found(&book), ("From Steam".to_owned(), MappedBy::Variable));
    assert_eq!(book.faults, ["gamecontrollerdb.txt:3: `a:c1` names no source such as b0, a1 or h0.4"]);
    for name in ["First", "Odd, but\nmine"] {
        let mapping = PadMapping { name: name.to_owned(), ..format!("{guid},x,a:b7").parse().unwrap() };
        book.revise(guid, Some(mapping), |file, text| disk::save_own(file, text)).unwrap();
    }
    assert_eq!(found(&open()), ("Odd  but mine".to_owned(), MappedBy::OwnFile));
    book.revise(guid, None, |file, text| disk::save_own(file, text)).unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), others);
}

#[test]
fn a_damaged_line_is_refused_or_gives_values_in_range() {
    let (lines, mut random, raw) = (entries().collect::<Vec<_>>(), Pcg64::seed_from_u64(1), raw_ps4().raw());
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut line: Vec<char> = lines[random.random_range(0..lines.len())].chars().collect();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..line.len());
            line[at] = [',', ':', '+', '-', '~', '.', 'a', 'h', '9', 'é', ' '][random.random_range(0..11)];
        }
        let Ok(mapping) = String::from_iter(line).parse::<PadMapping>() else { continue };
        let state = mapping.apply(&raw);
        assert!(PadControl::ALL.iter().all(|known| (-1.0..=1.0).contains(&known.0.value_in(&state))));
        accepted += 1;
    }
    assert!(accepted > 300);
}

#[test]
fn remapping_takes_a_triggers_axis_over_its_button_and_refuses_a_control_twice() {
    let rest = raw_ps4().raw();
    let mut remapping = Remapping::new(rest.clone());
    let mut press = |moved: &[(RawControl, f32)]| {
        remapping.watch(&rest.clone().into_iter().chain(moved.iter().copied()).collect());
        remapping.watch(&rest);
        remapping.refusal.clone().unwrap_or_else(|| remapping.answers().last().unwrap().unwrap().source())
    };
    let (axis, button) = (RawControl::Axis, RawControl::Button);
    assert_eq!(press(&[(axis(0), 1.0), (axis(1), 0.7)]), "a0");
    assert_eq!(press(&[(axis(0), -1.0)]), "That one is already “Left stick, across”.");
    assert_eq!(press(&[(axis(3), 1.0)]), "That is not a stick.");
    assert_eq!(press(&[(axis(1), -1.0)]), "a1~");
    assert_eq!([press(&[(axis(2), 1.0)]), press(&[(axis(5), 1.0)])], ["a2", "a5"]);
    assert_eq!(press(&[(button(6), 1.0), (axis(3), 0.2)]), "a3");
    assert_eq!(press(&[(button(7), 1.0)]), "b7");
    assert_eq!(press(&[(RawControl::Hat(0, 4), 1.0), (axis(4), 1.0)]), "h0.4");
}

#[test]
fn fuzz_pad_mappings() {
    let lines: Vec<&str> = entries().take(200).collect();
    let controls = (0..8).map(RawControl::Axis).chain((0..16).map(RawControl::Button));
    let raw: RawPad = controls.map(|control| (control, 1.0)).collect();
    fuzz(1000, |random| {
        let line = preview(&damaged_text(pick(&lines, random), random));
        let Ok(mapping) = line.parse::<PadMapping>() else { return false };
        let state = mapping.apply(&raw);
        assert!(PadControl::ALL.iter().all(|(control, ..)| control.value_in(&state).abs() <= 1.0), "{line}");
        assert_eq!(mapping.to_string().parse::<PadMapping>().unwrap().apply(&raw), state, "{line}");
        true
    });
}
