//! The ADDR of `join` and `bot`: an address, an invite, or a file that holds one.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use hitlab_online::transport::Invite;

use super::output::Failure;
use crate::platform::disk;

const LONGEST_INVITE_FILE: usize = 4096;

/// The argument is read here and not by `clap`, whose errors would repeat it.
pub fn invite(argument: &str) -> Result<Invite, Failure> {
    typed_or_in_file("ADDR", argument)
}

pub fn typed_or_in_file<T: FromStr<Err: Display>>(name: &str, argument: &str) -> Result<T, Failure> {
    let path = Path::new(argument);
    if path.is_file() {
        let text = disk::read_decoded(path, LONGEST_INVITE_FILE)?.text;
        text.parse().map_err(|error| Failure::failed(format!("{argument}: {error}")))
    } else {
        argument.parse().map_err(|error| Failure::usage(format!("{name}: {error}")))
    }
}
