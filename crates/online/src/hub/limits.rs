//! Every size, count, rate and wait of a hub. The manual states each.

use hitlab_sim::time::{Span, ms};

pub const MAX_MEMBERS: u32 = 10_000;
pub const MAX_CONNECTIONS: usize = 2000;
pub const MAX_MACHINES: u32 = 8;
/// Commands that one machine runs at once, beside its editor.
pub const MAX_ERRANDS: usize = 4;
/// With the requests that wait for an answer.
pub const MAX_FRIENDS: u32 = 200;
pub const MAX_BLOCKED: u32 = 200;
/// One team of the usual modes.
pub const MAX_PARTY: usize = 5;
/// Of people, and of custom games.
pub const MAX_LISTED: u32 = 200;

/// One save, study or result.
pub const MAX_UPLOAD_BYTES: usize = 8 << 20;
/// All of one member's saves, studies and results.
pub const QUOTA_BYTES: usize = 64 << 20;
pub const MAX_SAVES: u32 = 2000;
pub const MAX_STUDIES: u32 = 20;

pub const REQUESTS_PER_SECOND: u32 = 100;
/// Of requests and answers together.
pub const BYTES_PER_SECOND: u32 = 4 << 20;
/// What one connection may send through the relay.
pub const RELAY_BYTES_PER_SECOND: u32 = 2 << 20;

/// Someone who is cut off stays in their party and their game for this long.
pub const RETURN_WITHIN: Span = ms(60_000);
pub const INVITATION_LASTS: Span = ms(120_000);
pub const LINK_CODE_LASTS: Span = ms(600_000);
pub const HOST_STARTS_WITHIN: Span = ms(15_000);
/// Until then, quick match would sooner start a new game than add people to one that is on.
pub const JOIN_RUNNING_AFTER: Span = ms(5000);
pub const BOTS_AFTER: Span = ms(10_000);
/// For those whom a crowd has left over: everyone who would have fitted with them is already playing.
pub const BOTS_AFTER_A_CROWD: Span = ms(3000);
