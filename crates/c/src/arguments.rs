//! A caller's pointers and numbers, checked. Each refusal names the argument.

use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::ops::RangeInclusive;

use crate::guard::HitlabStatus;

pub(crate) fn invalid(cause: impl Display) -> HitlabStatus {
    HitlabStatus::InvalidArgument.because(cause)
}

pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Result<T, HitlabStatus> {
    pointer.ok_or_else(|| invalid(format_args!("`{name}` is null")))
}

/// NaN is in no range.
pub(crate) fn within<N: PartialOrd + Display>(
    number: N,
    range: RangeInclusive<N>,
    name: &str,
) -> Result<N, HitlabStatus> {
    if range.contains(&number) {
        return Ok(number);
    }
    Err(invalid(format_args!("`{name}` is {number}; it must be between {} and {}", range.start(), range.end())))
}

pub(crate) fn at_most(count: usize, most: usize, what: &str) -> Result<(), HitlabStatus> {
    if count <= most {
        return Ok(());
    }
    Err(HitlabStatus::TooMany.because(format_args!("there are {count} {what}, and room for {most}")))
}

/// Whether `count` items can lie at `first`. With none, the pointer may be anything.
fn has_items<T>(first: *const T, count: usize, name: &str) -> Result<bool, HitlabStatus> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid(format_args!("`{name}` cannot have {count} items")));
    }
    given((count == 0 || !first.is_null()).then_some(count > 0), name)
}

pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T], HitlabStatus> {
    Ok(if has_items(first, count, name)? { unsafe { std::slice::from_raw_parts(first, count) } } else { &[] })
}

pub(crate) unsafe fn room<'a, T>(
    first: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>], HitlabStatus> {
    let has_room = has_items(first, count, name)?;
    Ok(if has_room { unsafe { std::slice::from_raw_parts_mut(first.cast(), count) } } else { &mut [] })
}

pub(crate) unsafe fn text<'a>(first: *const c_char, name: &str) -> Result<&'a str, HitlabStatus> {
    let text = unsafe { CStr::from_ptr(given((!first.is_null()).then_some(first), name)?) };
    text.to_str().map_err(|_| invalid(format_args!("`{name}` is not UTF-8")))
}

/// Writes what `make` gives to `out`, which is checked first so that a refused call has changed nothing.
pub(crate) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Result<T, HitlabStatus>,
) -> HitlabStatus {
    crate::guard::guard(|| {
        given(out, "out")?.write(make()?);
        Ok(())
    })
}

/// As [`answer`], for what the caller must free.
pub(crate) fn hand_over<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Result<T, HitlabStatus>,
) -> HitlabStatus {
    answer(out, || Ok(Box::into_raw(Box::new(make()?))))
}
