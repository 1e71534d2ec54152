//! What stands between every call and its caller: a panic or an error becomes a status and a message.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::{self, Display, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

const MESSAGE_BYTES: usize = 2048;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitlabStatus {
    Ok = 0,
    /// A null pointer, or a number that is out of range.
    InvalidArgument = 1,
    /// The message gives the line, the column and the cause.
    InvalidFile = 2,
    /// There is no such built-in, field or body.
    NotFound = 3,
    /// More than there is room for.
    TooMany = 4,
    /// The history does not hold that moment. It is no miss: nothing was tested.
    OutOfHistory = 5,
    /// A bug in Hitlab. What the call was changing can still be freed, and should be.
    Panic = 6,
}

/// Of a fixed size, so that a failure in a frame allocates nothing.
struct ErrorText {
    bytes: [u8; MESSAGE_BYTES],
    length: usize,
}

thread_local! {
    static LAST: RefCell<ErrorText> = const { RefCell::new(ErrorText { bytes: [0; MESSAGE_BYTES], length: 0 }) };
}

impl Write for ErrorText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kept = &text.as_bytes()[..text.floor_char_boundary(MESSAGE_BYTES - 1 - self.length)];
        self.bytes[self.length..][..kept.len()].copy_from_slice(kept);
        self.length += kept.len();
        if kept.len() == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl HitlabStatus {
    /// Keeps `cause` as this thread's message.
    pub(crate) fn because(self, cause: impl Display) -> Self {
        LAST.with_borrow_mut(|message| {
            message.length = 0;
            // It fails only where a long message is cut short.
            write!(message, "{cause}").ok();
            message.bytes[message.length] = 0;
        });
        self
    }
}

pub(crate) fn last_message() -> *const c_char {
    LAST.with_borrow(|message| message.bytes.as_ptr().cast())
}

pub(crate) fn guard(call: impl FnOnce() -> Result<(), HitlabStatus>) -> HitlabStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.err().unwrap_or(HitlabStatus::Ok),
        Err(panic) => {
            let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            HitlabStatus::Panic.because(format_args!("a bug in Hitlab: {}", words.unwrap_or("it gave no cause")))
        }
    }
}
