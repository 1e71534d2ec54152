//! The Replay workspace, and its widgets that also work on live play: kill cam, shot inspector and timeline.

mod caption;
mod export;
mod inspector;
mod kill_cam;
mod library;
mod screens;
mod timeline;
mod transport;
mod verdict;
mod workspace;

pub use caption::caption;
pub use export::ClipRender;
pub use inspector::{Poses, ShotInspector, shot_summary};
pub use kill_cam::{KillCam, scrubber, slowed_near_the_shot};
pub use timeline::{Playhead, Timeline};
pub use transport::frame_time;
pub use verdict::{Names, VerdictStyle};
pub use workspace::{KillJob, PlaybackControl, ReplayWorkspace};
