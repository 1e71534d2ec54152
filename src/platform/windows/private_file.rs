//! A file for its owner alone. Any other new file takes its folder's readers, which on `C:\` or `D:\` are all users.

use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::{io, ptr, slice};

use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE, INVALID_HANDLE_VALUE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, SECURITY_ATTRIBUTES, SECURITY_MAX_SID_SIZE, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::checked;

/// It is private from the moment that it is made. Fails if there is such a file.
pub fn create(path: &Path) -> io::Result<File> {
    // `P` shuts out the folder's rules, and the one entry allows this user everything.
    let rules: Vec<u16> = format!("D:P(A;;FA;;;{})\0", user_id()?).encode_utf16().collect();
    // Only in its canonical spelling may a path be longer than 260 characters.
    let path = path.parent().unwrap_or(path).canonicalize()?.join(path.file_name().unwrap_or_default());
    let path: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut security = SECURITY_ATTRIBUTES { nLength: size_of::<SECURITY_ATTRIBUTES>() as u32, ..Default::default() };
    let (access, sharing) = (GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE);
    // SAFETY: both texts end in a zero, the descriptor is freed once after its last use, and the handle is new.
    unsafe {
        checked(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rules.as_ptr(),
            SDDL_REVISION_1,
            &raw mut security.lpSecurityDescriptor,
            ptr::null_mut(),
        ))?;
        let handle =
            CreateFileW(path.as_ptr(), access, sharing, &security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, ptr::null_mut());
        let opened = checked((handle != INVALID_HANDLE_VALUE).into());
        LocalFree(security.lpSecurityDescriptor);
        opened.map(|()| File::from_raw_handle(handle))
    }
}

/// The security id of whoever runs this process, such as `S-1-5-21-…`.
fn user_id() -> io::Result<String> {
    #[repr(C)]
    struct UserWithId(TOKEN_USER, [u8; SECURITY_MAX_SID_SIZE as usize]);

    let mut user = UserWithId(TOKEN_USER::default(), [0; _]);
    let (mut token, mut text, mut size) = (ptr::null_mut(), ptr::null_mut(), size_of::<UserWithId>() as u32);
    // SAFETY: `user` has room for any id and outlives the pointer into it. `text` ends in a zero, and is freed last.
    unsafe {
        checked(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        checked(GetTokenInformation(token.as_raw_handle(), TokenUser, (&raw mut user).cast(), size, &raw mut size))?;
        checked(ConvertSidToStringSidW(user.0.User.Sid, &raw mut text))?;
        let length = (0..).take_while(|at| *text.add(*at) != 0).count();
        let id = String::from_utf16_lossy(slice::from_raw_parts(text, length));
        LocalFree(text.cast());
        Ok(id)
    }
}
