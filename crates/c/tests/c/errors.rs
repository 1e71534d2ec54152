//! Panics, bad arguments and bad files.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use hitlab_c::*;

use crate::calls::{got, made, message, ok, refusal, weapon};

// No call is known to panic, so the guard is tried by itself.
#[path = "../../src/guard.rs"]
#[allow(unused, reason = "this copy gives only one of the statuses")]
mod guard;

fn load(text: &str, read: HitlabReadFile) -> (HitlabStatus, String) {
    refusal(|out| unsafe { hitlab_weapon_load(text.as_ptr().cast(), text.len(), read, null_mut(), out) })
}

fn number(weapon: &HitlabWeapon, path: &CStr) -> f64 {
    got(|out| unsafe { hitlab_weapon_number(Some(weapon), path.as_ptr(), out) })
}

#[test]
fn a_panic_becomes_a_status_and_a_long_message_is_cut_between_letters() {
    assert_eq!(guard::guard(|| panic!("{}", "é".repeat(5000))), guard::HitlabStatus::Panic);
    let message = unsafe { CStr::from_ptr(guard::last_message()) }.to_str().unwrap();
    assert!(message.starts_with("a bug in Hitlab: éé") && (2040..2048).contains(&message.len()));
}

#[test]
fn every_call_that_returns_a_status_does_all_its_work_behind_the_guard() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let source: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let calls: Vec<_> = source.split("no_mangle)]").skip(1).map(|call| call.split_once('{').unwrap()).collect();
    assert!(calls.len() > 30);
    for (head, body) in calls.into_iter().filter(|(head, _)| head.contains("-> HitlabStatus")) {
        assert!(["guard(", "answer(", "hand_over("].iter().any(|way| body.trim_start().starts_with(way)), "{head}");
    }
}

#[test]
fn a_bad_argument_is_named_and_changes_nothing() {
    let (rifle, mut gun) = (weapon("Weapon()"), made(|out| hitlab_gun_new(1, out)));
    let invalid = |cause: &str| (HitlabStatus::InvalidArgument, cause.to_owned());
    let still = HitlabPosture::default();
    assert_eq!(
        refusal(|out| hitlab_gun_poll(Some(&mut gun), None, 0.0, true, still, out)),
        invalid("`weapon` is null")
    );
    assert_eq!(hitlab_gun_poll(Some(&mut gun), Some(&rifle), 0.0, true, still, None), HitlabStatus::InvalidArgument);
    assert!(refusal(|out| hitlab_gun_poll(Some(&mut gun), Some(&rifle), f64::NAN, true, still, out)).1.contains("NaN"));
    assert!(got(|out| hitlab_gun_poll(Some(&mut gun), Some(&rifle), 5.0, true, still, out)).fired);
    assert_eq!(
        refusal(|out| hitlab_gun_poll(Some(&mut gun), Some(&rifle), 4.0, true, still, out)),
        invalid("`now_ms` is 4, which is before the last poll at 5")
    );
    assert_eq!(
        refusal(|out| hitlab_weapon_damage(Some(&rifle), 1.0, 5, false, 1.0, out)),
        invalid("`zone` is 5; it must be between 0 and 4")
    );
    assert_eq!(refusal(|out| unsafe { hitlab_profile_load(null(), 9, out) }), invalid("`bytes` is null"));
    let (status, cause) = refusal(|out| unsafe { hitlab_weapon_built_in(c"carbin".as_ptr(), out) });
    assert!(status == HitlabStatus::NotFound && cause.contains("carbine"), "{cause}");
    hitlab_weapon_free(None);
    assert_eq!(std::thread::spawn(message).join().unwrap(), "");
}

#[test]
fn a_bad_file_is_placed_and_one_saved_on_windows_reads_the_same() {
    let (status, cause) = load("Weapon(\n  fire: Auto(rpm: 0),\n)", None);
    assert_eq!(
        (status, cause.as_str()),
        (HitlabStatus::InvalidFile, "2:19: fire.rpm is 0; it must be between 1 and 6000 rpm")
    );
    assert_eq!(load("AimProfile()", None).0, HitlabStatus::InvalidFile);

    let text = "\u{feff}// Größe\r\nWeapon(fire: Auto(rpm: 750))\r\n\0";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, b"// Gr\xf6\xdfe\nWeapon(fire: Auto(rpm: 750))"] {
        assert_eq!(number(&weapon(bytes), c"fire.rpm"), 750.0);
    }
}

#[test]
fn a_shared_attachment_is_asked_for_and_never_left_out() {
    unsafe extern "C" fn read(
        _: *mut c_void,
        path: *const c_char,
        bytes: *mut *const c_void,
        length: *mut usize,
    ) -> bool {
        let text = match unsafe { CStr::from_ptr(path) }.to_bytes() {
            b"parts/grip.ron" => "Attachment(changes: [Scale(path: \"damage.base\", by: 2)])",
            b"parts/broken.ron" => "Attachment(chnges: [])",
            _ => return false,
        };
        unsafe { (*bytes, *length) = (text.as_ptr().cast(), text.len()) };
        true
    }
    let naming = |file: &str| format!("Weapon(damage: (base: 30), attachments: [(file: \"parts/{file}\")])");
    let text = naming("grip");
    let mut rifle =
        made(|out| unsafe { hitlab_weapon_load(text.as_ptr().cast(), text.len(), Some(read), null_mut(), out) });
    assert_eq!(number(&rifle, c"damage.base"), 60.0);
    ok(unsafe { hitlab_weapon_set(Some(&mut rifle), c"attachments.0.fitted".as_ptr(), c"false".as_ptr()) });
    assert_eq!(number(&rifle, c"damage.base"), 30.0);

    assert_eq!([load(&text, None).0, load(&naming("gone"), Some(read)).0], [HitlabStatus::NotFound; 2]);
    assert!(load(&naming("broken.ron"), Some(read)).1.starts_with("parts/broken.ron:1:12: unknown field"));
}
