//! `hitlab bot`: a guest that strafes, never misses on its own screen, and counts what the server confirms.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hitlab_online::hub::{HubClient, HubRole, HubVisit, QuickMode};
use hitlab_online::lobby::PlayerName;
use hitlab_online::station::Sockets;
use hitlab_online::transport::Identity;
use hitlab_online::{Details, Ending, Farewell, Guest, ShotCounts, Visitor};
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{AimPoint, Antic, Marksman, Mover, Pilot, walk_toward};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::node;
use hitlab_sim::time::{Span, ms};

use super::bot_game::BotGame;
use crate::cli::number::within;
use crate::cli::output;
use crate::cli::output::{CommandResult, Failure};
use crate::platform::{disk, identity, udp};

/// It holds fire for this long after its first frame, while its clocks settle.
const SETTLING: Span = ms(700);
/// It stays at least this long after its last shot, so that another bot which began with it still has a target.
const LINGER: Span = ms(1000);
/// And at most this long, for verdicts.
const LONGEST_LINGER: Span = ms(4000);

#[derive(clap::Args)]
pub struct BotCommand {
    /// HOST:PORT, an invite, or a file that holds an invite.
    #[arg(value_name = "ADDR", required_unless_present = "hub", conflicts_with = "hub")]
    server: Option<String>,
    /// A hub to play through: the file that holds its invite.
    #[arg(long, value_name = "FILE", requires_all = ["identity", "quick_match"])]
    hub: Option<String>,
    /// The folder of this player's key, which is made on first use. Without it, each bot is a new player.
    #[arg(long, value_name = "DIR")]
    identity: Option<PathBuf>,
    /// Asks the hub for a match, and hosts it if the hub says so.
    #[arg(long, requires = "hub", conflicts_with = "server")]
    quick_match: bool,
    /// What quick match is to play. Free play starts once two are waiting. [default: free-play]
    #[arg(long, value_parser = quick_mode(), requires = "quick_match", conflicts_with = "server")]
    mode: Option<QuickMode>,
    /// Sends everything through the hub's relay, so that no other player learns this machine's address.
    #[arg(long, requires = "hub", conflicts_with = "server")]
    relay_only: bool,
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
        // From here on, Ctrl+C ends the game in good order.
        output::interrupted();
        let (link, holds_fire) = (self.added_link()?, Arc::new(AtomicBool::new(false)));
        let visitor = || self.visitor(link.clone(), &holds_fire);
        let identity = || self.identity.as_deref().map_or_else(|| Ok(Identity::random()), identity::load_or_make);
        if let Some(server) = &self.server {
            let invite = crate::cli::address::invite(server)?;
            let guest = udp::join(udp::resolve(&invite)?, &identity()?, Guest::new(invite.key.clone(), visitor()))?;
            let game = BotGame::by_address(guest);
            let played = game.wait_to_begin(1).and_then(|()| self.play(&game, &holds_fire));
            played.map_err(|ending| Failure::failed(format!("{}: {ending}", invite.address)))?;
            return self.report(&game);
        }
        let invite = crate::cli::hub::read_invite(self.hub.as_deref().expect("ADDR or --hub is required"))?;
        let (name, sockets) = (Some(PlayerName::new(&self.name)), self.relay_only.then_some(Sockets::RelayOnly));
        let hub = HubClient::connect(identity()?, invite, HubVisit { role: HubRole::Player, name, sockets }, || ());
        hub.wait_online()?;
        let game = BotGame::by_quick_match(&hub, self.mode.unwrap_or_default(), || Guest::new(None, visitor()))?;
        match self.play(&game, &holds_fire) {
            // The host is another player, who need not stay as long as this one.
            Err(Ending::Farewell(Farewell::Quit)) => output::note("The host left early. These are the shots so far."),
            played => played.map_err(Failure::failed)?,
        }
        self.report(&game)
    }

    fn play(&self, game: &BotGame, holds_fire: &AtomicBool) -> Result<(), Ending> {
        game.wait(|_, played| played >= Span::from_secs(self.seconds) || output::interrupted().load(Relaxed))?;
        holds_fire.store(true, Relaxed);
        let is_settled = |tally: ShotCounts| tally.answered >= tally.shots;
        game.wait(|guest, waited| waited >= if is_settled(guest.tally()) { LINGER } else { LONGEST_LINGER })?;
        game.wait_for_guests()
    }

    fn report(&self, game: &BotGame) -> CommandResult {
        let (ShotCounts { shots, seen_hits, confirmed, .. }, net, path) =
            game.guest.with(|guest| (guest.tally(), guest.net(), guest.path().name()));
        let (rtt_ms, refused) = (net.round_trip.ms(), net.refusals.iter().sum::<u32>());
        if shots == 0 {
            output::note("Nobody came into sight. Start a second bot, or serve with --bots 2.");
        }
        if self.json {
            return output::print_json(&serde_json::json!({
                "shots": shots, "seen_hits": seen_hits, "confirmed": confirmed, "refused": refused, "rtt_ms": rtt_ms,
                "path": path,
            }));
        }
        let counts = [shots, seen_hits, confirmed, refused.into()].map(|count| count.to_string());
        let row = [&counts[..], &[format!("{rtt_ms:.1}"), path.to_owned()]].concat();
        output::print_table(&["Shots", "Hits on screen", "Confirmed", "Refused", "Ping (ms)", "Path"], &[row])
    }

    fn added_link(&self) -> Result<Option<Link>, Failure> {
        let mut link: Option<Link> = self.link.as_ref().map(disk::load).transpose()?;
        if link.as_ref().is_some_and(|link| link.recording.is_some()) {
            return Err(Failure::usage("--link: a link that replays a recording can be added only in the editor"));
        }
        if let Some(rtt) = self.rtt {
            link.get_or_insert_default().set_round_trip_ms(rtt);
        }
        Ok(link)
    }

    fn visitor(&self, link: Option<Link>, holds_fire: &Arc<AtomicBool>) -> Visitor {
        let (seed, holds_fire) = (Seed(self.seed), Arc::clone(holds_fire));
        Visitor {
            link,
            details: Details::None,
            pilot: Box::new(move || Box::new(strafing_marksman(seed, Arc::clone(&holds_fire)))),
            ..Visitor::new(PlayerName::new(&self.name), node::preferences(&Setup::standard(), 0))
        }
    }
}

/// A mode goes by the name of its built-in scenario.
fn quick_mode() -> impl TypedValueParser<Value = QuickMode> {
    let name = |mode: QuickMode| if mode == QuickMode::FreePlay { "free-play" } else { mode.preset() };
    let names = QuickMode::ALL.map(|mode| PossibleValue::new(name(mode)).help(mode.label()));
    PossibleValuesParser::new(names)
        .map(move |typed| QuickMode::ALL.into_iter().find(|mode| name(*mode) == typed).expect("it is one of the names"))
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
