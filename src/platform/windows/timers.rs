//! Waits that end on time. Windows rounds a timeout up to 15.6 ms, which is two ticks of a 128 Hz server.

use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, PROCESS_POWER_THROTTLING_CURRENT_VERSION, PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION,
    PROCESS_POWER_THROTTLING_STATE, ProcessPowerThrottling, SetProcessInformation,
};

/// Asks for 1 ms until the process ends. A system that refuses only keeps its coarser timers.
pub fn sharpen() {
    // Windows 11 would drop the request while the window is hidden, and a host plays on behind other windows.
    let always = PROCESS_POWER_THROTTLING_STATE {
        Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION,
        StateMask: 0,
    };
    // SAFETY: the only pointer is to the struct that this class of information takes, and its size goes with it.
    unsafe {
        timeBeginPeriod(1);
        let (state, size) = ((&raw const always).cast(), size_of_val(&always) as u32);
        SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, state, size);
    }
}
