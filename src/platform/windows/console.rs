//! The console that Windows opens for `hitlab.exe` when no terminal started it.

use std::ptr;

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleMode, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE,
    STD_OUTPUT_HANDLE, SetStdHandle,
};

use super::checked;
use crate::platform::log::OrLog;

/// Whether the console holds this process alone, as after a double click. A terminal's holds its shell too, and a
/// program that reads the errors has put a pipe in its place.
pub fn is_own() -> bool {
    let (mut processes, mut mode) = ([0; 2], 0);
    // SAFETY: the list has room for as many ids as the call is told, and a handle that is no console is refused.
    unsafe {
        GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1
            && GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &raw mut mode) != 0
    }
}

/// What is printed afterwards goes nowhere.
pub fn close() {
    // The console's handles close with it, and their numbers may go to files that nothing must be printed into.
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: null is how a process says that it has no such stream.
        checked(unsafe { SetStdHandle(stream, ptr::null_mut()) }).or_log();
    }
    // SAFETY: no stream names the console any more.
    checked(unsafe { FreeConsole() }).or_log();
}
