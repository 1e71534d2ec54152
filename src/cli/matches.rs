//! `hitlab match`: bots play a match to its end, through ordinary clients.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitlab_import::level::stranded;
use hitlab_lab::level::MatchLog;
use hitlab_sim::assets::matches::{MAX_PLAYERS, Mode};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::matches::{Board, Standing, Team};
use hitlab_sim::game::random::Seed;
use hitlab_sim::sim::Sim;
use serde_json::json;

use super::output::{CommandResult, Failure, note, print, print_json, print_table};
use crate::platform::{setup, stopwatch};

#[derive(clap::Args)]
pub struct Match {
    /// The mode to play [default: the preset's, or tdm]
    #[arg(long, value_parser = PossibleValuesParser::new(Mode::ALL.map(Mode::key)).map(mode_named))]
    mode: Option<Mode>,
    /// A built-in scenario, or a path [default: the mode's own]
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// A built-in map, or a path [default: the preset's]
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// How many play in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=MAX_PLAYERS as i64))]
    bots: Option<u8>,
    /// Every client's ping (round-trip time), half each way
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    rtt: Option<f64>,
    /// The share of packets lost each way
    #[arg(long, value_name = "PERCENT", allow_negative_numbers = true)]
    loss: Option<f64>,
    /// Sets any field, such as `contest.score_limit=10`
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// The same seed plays the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

fn mode_named(key: String) -> Mode {
    Mode::ALL.into_iter().find(|mode| mode.key() == key).expect("clap allows only the modes' keys")
}

impl Match {
    pub fn run(self) -> CommandResult {
        let (setup, mode) = self.setup()?;
        if let Some(stranded) = stranded(&setup.map) {
            note(format_args!("{}: {stranded}.", setup.scenario.map));
        }
        let (mut sim, elapsed) = (Sim::new(&setup, Seed(self.seed)), stopwatch::start());
        // Every phase has a time limit, and a match a most number of rounds.
        let mut log = MatchLog::default();
        while sim.outcome().is_none() {
            log.play_a_tick(&mut sim);
        }
        let (board, simulated_s) = (sim.board(), (sim.now().secs() * 1000.0).round() / 1000.0);
        note(format_args!("{:.0} times real time", simulated_s / elapsed().secs()));

        let mut players: Vec<&Standing> = board.players().collect();
        players.sort_by_key(|own| (own.team, std::cmp::Reverse(own.score())));
        let winner = sim.outcome().and_then(|outcome| outcome.winner).map(|party| board.name_of(party));
        let total = |count: fn(&Standing) -> u32| board.players().map(count).sum::<u32>();
        let (kills, objectives) = (total(|own| own.kills), total(|own| own.objectives));
        if self.json {
            return print_json(&json!({
                "mode": mode.key(),
                "seed": self.seed,
                "finished": sim.outcome().is_some(),
                "winner": winner,
                "rounds": board.flow.round,
                "kills": kills,
                "objectives": objectives,
                "stuck": log.stuck.len(),
                "stuck_at": log.stuck,
                "fell": log.fell,
                "kills_by_5_m": log.kills_by_distance(5.0, None),
                "simulated_s": simulated_s,
                "players": players.into_iter().map(player_json).collect::<Vec<_>>(),
            }));
        }
        let result = winner.map_or("a draw".to_owned(), |name| format!("{name} won"));
        print(format!("{}: {result}{} in {simulated_s:.0} s\n", mode.name(), team_score(board, mode)))?;
        if log.fell > 0 || !log.stuck.is_empty() {
            print(format!("Times that a bot was stuck: {}. Falls out of the level: {}.\n", log.stuck.len(), log.fell))?;
        }
        let row = |own: &Standing| {
            let counts = [own.score(), own.kills, own.deaths, own.objectives, own.money].map(|count| count.to_string());
            [own.name.clone(), own.team.map_or("none", Team::name).to_owned()].into_iter().chain(counts).collect()
        };
        let header = ["player", "team", "score", "kills", "deaths", "objectives", "money"];
        print_table(&header, &players.into_iter().map(row).collect::<Vec<_>>())
    }

    fn setup(&self) -> Result<(Setup, Mode), Failure> {
        let name = self.preset.as_deref().unwrap_or(self.mode.unwrap_or_default().key());
        let mut setup = setup::load(name)?;
        if let Some(map) = &self.map {
            (setup.map, setup.scenario.map) = (setup::load_typed(map)?, map.clone());
        }
        for setting in &self.set {
            let missing = || Failure::usage(format!("--set {setting}: expected PATH=VALUE"));
            let (path, value) = setting.split_once('=').ok_or_else(missing)?;
            if ["map", "character", "weapon", "contest.shop"].contains(&path.trim_start_matches("scenario.")) {
                return Err(Failure::usage(format!("--set {path}: this names a file; name it in a scenario file")));
            }
            setup.set(path, value).map_err(Failure::usage)?;
        }
        let no_match = || {
            Failure::failed(format!(
                "{name}: the scenario has no match rules (`contest`), so there is no match to play"
            ))
        };
        let match_rules = setup.scenario.match_rules.as_mut().ok_or_else(no_match)?;
        match_rules.mode = self.mode.unwrap_or(match_rules.mode);
        match_rules.players = self.bots.unwrap_or(match_rules.players);
        let mode = match_rules.mode;
        setup::check_playable(&setup.scenario, &setup.map)?;
        for (flag, field, value) in
            [("--rtt", "latency_ms", self.rtt.map(|rtt| rtt / 2.0)), ("--loss", "loss_percent", self.loss)]
        {
            for (value, direction) in value.into_iter().flat_map(|value| [(value, "up"), (value, "down")]) {
                let set = setup.set(&format!("link.{direction}.{field}"), &value.to_string());
                set.map_err(|error| Failure::usage(format!("{flag}: {error}")))?;
            }
        }
        Ok((setup, mode))
    }
}

fn player_json(own: &Standing) -> serde_json::Value {
    json!({
        "name": own.name,
        "team": own.team.map(Team::name),
        "score": own.score(),
        "kills": own.kills,
        "deaths": own.deaths,
        "objectives": own.objectives,
        "money": own.money,
    })
}

/// The rounds won, or in a match of one round its points.
fn team_score(board: &Board, mode: Mode) -> String {
    let [blue, red] = if board.flow.round > 1 || !mode.respawns() { board.flow.rounds } else { board.flow.points };
    if mode.has_teams() { format!(" (Blue {blue}, Red {red})") } else { String::new() }
}
