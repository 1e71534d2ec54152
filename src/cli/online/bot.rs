//! `hitlab bot`: a guest that strafes, never misses on its own screen, and counts what the server confirms.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use hitlab_online::lobby::{LobbyPhase, LobbyRequest, PlayerName};
use hitlab_online::transport::Identity;
use hitlab_online::{Details, Guest, Presence, ShotCounts, Visitor};
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{AimPoint, Antic, Marksman, Mover, Pilot, walk_toward};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::node;
use hitlab_sim::time::{Span, ms};

use crate::cli::number::within;
use crate::cli::output;
use crate::cli::output::{CommandResult, Failure};
use crate::platform::udp::RunningEndpoint;
use crate::platform::{disk, stopwatch, udp};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// It holds fire for this long after its first frame, while its clocks settle.
const SETTLING: Span = ms(700);
/// It stays at least this long after its last shot, so that another bot which began with it still has a target.
const LINGER: Span = ms(1000);
/// And at most this long, for verdicts.
const LONGEST_LINGER: Span = ms(4000);

#[derive(clap::Args)]
pub struct BotCommand {
    /// HOST:PORT, an invite, or a file that holds an invite.
    #[arg(value_name = "ADDR")]
    server: String,
    /// How long to play, from its first frame.
    #[arg(long, value_name = "S", value_parser = within(0.0..=86_400.0_f32))]
    seconds: f32,
    /// Ping to add to the real one, half each way.
    #[arg(long, value_name = "MS", value_parser = within(0.0..=4000.0_f32))]
    rtt: Option<f32>,
    /// A simulated link to add to the real one: a built-in or a file. --rtt replaces its latency.
    #[arg(long, value_name = "NAME")]
    link: Option<String>,
    /// The name that the others see.
    #[arg(long, default_value = "Marksman")]
    name: String,
    /// For its path.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
}

impl BotCommand {
    pub fn run(self) -> CommandResult {
        let (invite, interrupted) = (crate::cli::address::invite(&self.server)?, output::interrupted());
        let holds_fire = Arc::new(AtomicBool::new(false));
        let guest = Guest::new(invite.key.clone(), self.visitor(&holds_fire)?);
        let guest = udp::join(udp::resolve(&invite)?, &Identity::random(), guest)?;
        let wait = |is_done: &dyn Fn(&Guest, Span) -> bool| wait(&guest, &invite.address, is_done);
        wait(&|guest, _| guest.view().is_some() || interrupted.load(Relaxed))?;
        wait(&|_, played| played >= Span::from_secs(self.seconds) || interrupted.load(Relaxed))?;
        holds_fire.store(true, Relaxed);
        let is_settled = |tally: ShotCounts| tally.answered >= tally.shots;
        wait(&|guest, waited| waited >= if is_settled(guest.tally()) { LINGER } else { LONGEST_LINGER })?;

        let (ShotCounts { shots, seen_hits, confirmed, .. }, net) = guest.with(|guest| (guest.tally(), guest.net()));
        let (rtt_ms, refused) = (net.round_trip.ms(), net.refusals.iter().sum::<u32>());
        if shots == 0 {
            output::note("Nobody came into sight. Start a second bot, or serve with --bots 2.");
        }
        if self.json {
            return output::print_json(&serde_json::json!({
                "shots": shots, "seen_hits": seen_hits, "confirmed": confirmed, "refused": refused, "rtt_ms": rtt_ms,
            }));
        }
        let counts = [shots, seen_hits, confirmed, refused.into()].map(|count| count.to_string());
        let row = [&counts[..], &[format!("{rtt_ms:.1}")]].concat();
        output::print_table(&["Shots", "Hits on screen", "Confirmed", "Refused", "Ping (ms)"], &[row])
    }

    fn visitor(&self, holds_fire: &Arc<AtomicBool>) -> Result<Visitor, Failure> {
        let mut link: Option<Link> = self.link.as_ref().map(disk::load).transpose()?;
        if link.as_ref().is_some_and(|link| link.recording.is_some()) {
            return Err(Failure::usage("--link: a link that replays a recording can be added only in the editor"));
        }
        if let Some(rtt) = self.rtt {
            link.get_or_insert_default().set_round_trip_ms(rtt);
        }
        let (seed, holds_fire) = (Seed(self.seed), Arc::clone(holds_fire));
        Ok(Visitor {
            link,
            details: Details::None,
            pilot: Box::new(move || Box::new(strafing_marksman(seed, Arc::clone(&holds_fire)))),
            ..Visitor::new(PlayerName::new(&self.name), node::preferences(&Setup::standard(), 0))
        })
    }
}

/// Keeps the bot ready for any match, until `is_done` says so of the guest and the time waited.
fn wait(guest: &RunningEndpoint<Guest>, address: &str, is_done: &dyn Fn(&Guest, Span) -> bool) -> CommandResult {
    let waited = stopwatch::start();
    loop {
        let is_over = guest.with(|guest| {
            match guest.presence() {
                Presence::Ended(ending) => return Err(Failure::failed(format!("{address}: {ending}"))),
                Presence::Present { me, roster } => {
                    let is_asked = matches!(roster.stage, LobbyPhase::Gathering | LobbyPhase::ReadyCheck { .. });
                    if is_asked && roster.member(*me).is_some_and(|me| !me.is_ready) {
                        guest.request(LobbyRequest::Ready(true));
                    }
                }
                Presence::Connecting => {}
            }
            Ok(is_done(guest, waited()))
        })?;
        if is_over {
            return Ok(());
        } else if guest.has_crashed() {
            return Err(Failure::failed("the bot stopped on an internal error"));
        }
        std::thread::sleep(LOOK_EVERY);
    }
}

fn strafing_marksman(seed: Seed, holds_fire: Arc<AtomicBool>) -> impl Pilot {
    let mut parts = None;
    move |view: &View| {
        let (mover, marksman) = parts.get_or_insert_with(|| {
            let seed = seed.nth(view.me.as_ref().map_or(0, |me| me.body.key.player.0.into()));
            (Mover::new(Antic::None, seed), Marksman::new(AimPoint::Exposed, seed).starting(view.time + SETTLING))
        });
        let input = marksman.input(view);
        let walk = walk_toward(mover.strafe(view), view.camera.aim.yaw + input.look.yaw);
        Input { walk, ads: true, fire: input.fire && !holds_fire.load(Relaxed), ..input }
    }
}
