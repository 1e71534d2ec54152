//! What a C caller would write around each call.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use hitlab_c::*;

pub fn message() -> String {
    unsafe { CStr::from_ptr(hitlab_last_error()) }.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn ok(status: HitlabStatus) {
    assert_eq!(status, HitlabStatus::Ok, "{}", message());
}

/// What a call writes to its `out`.
#[track_caller]
pub fn got<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> HitlabStatus) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(Some(&mut out)));
    unsafe { out.assume_init() }
}

#[track_caller]
pub fn made<T>(call: impl FnOnce(Option<&mut MaybeUninit<*mut T>>) -> HitlabStatus) -> Box<T> {
    unsafe { Box::from_raw(got(call)) }
}

/// The status and the message of a call that must fail.
#[track_caller]
pub fn refusal<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> HitlabStatus) -> (HitlabStatus, String) {
    let status = call(Some(&mut MaybeUninit::uninit()));
    assert_ne!(status, HitlabStatus::Ok);
    (status, message())
}

#[track_caller]
pub fn weapon(text: impl AsRef<[u8]>) -> Box<HitlabWeapon> {
    let bytes = text.as_ref();
    made(|out| unsafe { hitlab_weapon_load(bytes.as_ptr().cast(), bytes.len(), None, null_mut(), out) })
}

pub fn at(x: f32, y: f32, z: f32) -> HitlabVec3 {
    HitlabVec3 { x, y, z }
}
