//! Hitlab's own files, from the bytes that a game has read. Engines have file systems of their own, so none is opened.

use std::ffi::{CString, c_char, c_void};

use hitlab_schema::Asset;
use hitlab_sim::assets::bundle::{AnyLinked, Blob, Linked};
use hitlab_sim::assets::weapon::{SharedAttachment, Weapon};

use crate::arguments::{items, text};
use crate::guard::HitlabStatus;

/// Gives the bytes of a file that a weapon names, or returns false. `path` starts at the weapon's folder and ends in
/// ".ron". The bytes must last until the next call or the end of the load. It must not throw or jump.
pub type HitlabReadFile = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        path: *const c_char,
        bytes: *mut *const c_void,
        length: *mut usize,
    ) -> bool,
>;

fn refused(cause: impl std::fmt::Display) -> HitlabStatus {
    HitlabStatus::InvalidFile.because(cause)
}

/// `file` starts each line of an error.
unsafe fn parse<A: Asset>(bytes: *const c_void, length: usize, file: Option<&str>) -> Result<A, HitlabStatus> {
    let bytes = unsafe { items(bytes.cast::<u8>(), length, "bytes") }?;
    // Past the limit even as UTF-16, so the rest need not be decoded to be refused.
    let bytes = &bytes[..bytes.len().min(4 * A::MAX_BYTES)];
    // A length taken with `sizeof` counts a C string's end.
    A::from_text(encoding_rs::UTF_8.decode(bytes).0.trim_end_matches('\0')).map_err(|error| match file {
        Some(file) => refused(error.in_file(file)),
        None => refused(error),
    })
}

pub(crate) unsafe fn load<A: Asset>(bytes: *const c_void, length: usize) -> Result<A, HitlabStatus> {
    unsafe { parse(bytes, length, None) }
}

pub(crate) unsafe fn built_in<A: Asset>(name: *const c_char) -> Result<A, HitlabStatus> {
    let name = unsafe { text(name, "name") }?;
    A::built_in(name).ok_or_else(|| {
        let known = A::BUILT_IN.iter().map(|(known, _)| *known).collect::<Vec<_>>().join(", ");
        HitlabStatus::NotFound.because(format_args!("no built-in {} is named `{name}`; there are {known}", A::KIND))
    })
}

/// The weapon with the shared attachments that it names written into it.
pub(crate) unsafe fn with_attachments(
    mut weapon: Weapon,
    read: HitlabReadFile,
    context: *mut c_void,
) -> Result<Weapon, HitlabStatus> {
    for file in weapon.attachments.iter_mut().filter_map(|part| part.file.as_mut()) {
        let name = file.name().to_owned();
        let path = format!("{}.ron", name.strip_suffix(".ron").unwrap_or(&name)).replace('\\', "/");
        let (mut bytes, mut length) = (std::ptr::null(), 0);
        let is_read = (read.zip(CString::new(path.as_str()).ok()))
            .is_some_and(|(read, path)| unsafe { read(context, path.as_ptr(), &mut bytes, &mut length) });
        if !is_read {
            let cause = format_args!("the weapon names the attachment `{path}`, which `read` did not give");
            return Err(HitlabStatus::NotFound.because(cause));
        }
        let shared: SharedAttachment = unsafe { parse(bytes, length, Some(&path)) }?;
        *file = Linked::new(name, Blob::new(shared.to_text())).map_err(refused)?;
    }
    weapon.check_shared_attachments().map_err(refused)?;
    Ok(weapon.inlined())
}
