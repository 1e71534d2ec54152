//! The Range workspace and the live game behind it.

use eframe::egui::{Event, Key, Modifiers};
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::random::Seed;
use hitlab_sim::judge::{Cause, Finding};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span, ms};

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::disk;

fn play(desk: &mut Desk<Editor>, span: Span) {
    desk.state.session.run_for(span);
    desk.send([]);
}

fn now(desk: &mut Desk<Editor>) -> Instant {
    desk.state.session.game.sim().now()
}

fn round_trips_ms(desk: &mut Desk<Editor>) -> [f64; 2] {
    [SHOOTER, VICTIM].map(|player| desk.state.session.game.network(player).latest().unwrap().stats.round_trip.ms())
}

#[test]
fn it_opens_on_two_bots_fighting() {
    let mut desk = Desk::editor();
    play(&mut desk, ms(4000));
    let session = &mut desk.state.session;
    assert!(
        [SHOOTER, VICTIM].iter().all(|player| session.game.events().shots.iter().any(|shot| shot.id.player == *player))
    );
    assert!(session.game.inspected().is_some());
    assert_eq!(desk.state.tab, Tab::Range);
}

#[test]
fn the_game_pauses_steps_and_slows() {
    let mut desk = Desk::editor();
    desk.key(Modifiers::NONE, Key::Space);
    let paused_at = now(&mut desk);
    desk.wait(0.2);
    desk.key(Modifiers::NONE, Key::Period);
    assert_eq!(now(&mut desk) - paused_at, Span::from_hz(64));

    desk.emit(Command::Speed(0.1));
    desk.key(Modifiers::NONE, Key::Space);
    let resumed_at = now(&mut desk);
    desk.wait(0.5);
    assert!(((now(&mut desk) - resumed_at).ms() - 50.0).abs() < 4.0);
}

#[test]
fn a_longer_round_trip_reaches_the_running_game_and_loses_shots_to_the_cap() {
    let mut desk = Desk::editor();
    desk.set("Ping, both ways", "400");
    play(&mut desk, ms(15_000));
    let [shooter, victim] = round_trips_ms(&mut desk);
    assert!((shooter - 400.0).abs() < 10.0 && (victim - 60.0).abs() < 10.0, "{shooter} {victim}");
    let shots = &desk.state.session.game.events().shots;
    let capped = shots.iter().find(|shot| shot.finding() == Finding::Lost(Cause::RewindCapped)).unwrap().clone();
    desk.state.session.game.pin_shot(Some(&capped));
    play(&mut desk, ms(3000));
    assert_eq!(desk.state.session.game.inspected().unwrap().shot.id, capped.id);
}

#[test]
fn picking_another_scenario_starts_a_new_duel() {
    let mut desk = Desk::editor();
    play(&mut desk, ms(5000));
    desk.palette("scenario tactical-128");
    assert!(now(&mut desk).secs() < 2.0);
    assert_eq!(desk.state.session.game.sim().setup().scenario.netcode.tick_hz, 128.0);
}

#[test]
fn a_weapon_edit_reaches_both_clients_and_an_invalid_one_does_not() {
    let mut desk = Desk::editor();
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 7.0);
    desk.send([]);
    desk.state.session.libraries.weapons.set_text("Weapon(damage: (base: -5))".into());
    play(&mut desk, ms(500));
    for player in [SHOOTER, VICTIM] {
        assert_eq!(desk.state.session.game.sim().view(player).unwrap().weapon().damage.base, 7.0);
    }
}

#[test]
fn an_ambiguous_recording_is_previewed_by_column_then_replayed_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [table, scenario] = ["pings.csv", "mine.ron"].map(|name| folder.path().join(name));
    std::fs::write(&table, format!("home (ms),office (ms)\n{}", "20,140\n".repeat(20))).unwrap();
    std::fs::write(&scenario, "Scenario(name: \"Mine\")").unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::Open(scenario.clone()));
    desk.emit(Command::Open(table));
    desk.finish_jobs();
    assert!(desk.shows("Pick one to see it"));
    desk.click("office (ms)");
    desk.finish_jobs();
    assert!(desk.shows("Median: 140 ms") && desk.state.session.game.setup().recordings[0].is_none());
    desk.assert_tidy("A recording");
    desk.click("Use this recording");
    play(&mut desk, ms(3000));
    assert!((round_trips_ms(&mut desk)[0] - 140.0).abs() < 10.0);
    desk.key(Modifiers::COMMAND, Key::S);
    assert_eq!(disk::load::<Scenario>(scenario).unwrap().shooter.link.recording.as_deref(), Some("pings.csv"));
}

#[test]
fn saving_takes_a_number_that_is_still_being_typed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    std::fs::write(&path, "Scenario(name: \"Mine\")").unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::Open(path.clone()));
    desk.click("Tick rate");
    desk.send([Event::Text("128".into())]);
    desk.key(Modifiers::COMMAND, Key::S);
    assert_eq!(disk::load::<Scenario>(path).unwrap().netcode.tick_hz, 128.0);
}

#[test]
fn a_scenario_that_names_a_missing_map_says_so_and_the_game_goes_on() {
    let mut desk = Desk::editor();
    desk.state.session.libraries.scenarios.edit(|scenario| scenario.map = "nowhere.ron".into());
    play(&mut desk, ms(100));
    assert!(desk.state.session.game.problems().any(|problem| problem.contains("nowhere.ron")));
    assert_eq!(desk.state.session.game.sim().setup().map, Setup::standard().map);
}

#[test]
fn a_click_takes_control_and_escape_gives_it_back() {
    let mut desk = Desk::editor();
    desk.emit(Command::ShowPane("Red"));
    desk.click("Red's viewport");
    assert_eq!(desk.state.session.game.controlled(), Some(VICTIM));
    desk.key(Modifiers::NONE, Key::Space);
    assert!(!desk.state.session.game.is_paused(), "Space jumps while the user plays");
    desk.key(Modifiers::NONE, Key::Escape);
    assert_eq!(desk.state.session.game.controlled(), None);
}

#[test]
fn a_watched_trial_pauses_at_its_end_and_the_duel_comes_back_where_it_was() {
    let mut desk = Desk::editor();
    play(&mut desk, ms(5000));
    let sim = Box::new(Sim::new(&Setup::standard(), Seed(9)));
    desk.emit(Command::Watch { title: "trial 3".into(), sim, length: ms(2000) });
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 7.0);
    play(&mut desk, ms(3000));
    assert_eq!((now(&mut desk), desk.state.session.game.is_paused()), (Instant::ZERO + ms(2000), true));
    assert_eq!(desk.state.session.game.sim().setup(), &Setup::standard());
    desk.click("Back to the live duel");
    assert!((5.0..7.0).contains(&now(&mut desk).secs()));
    assert_eq!(desk.state.session.game.sim().setup().weapon.damage.base, 7.0);
}

#[test]
fn a_death_plays_the_kill_cam() {
    let mut desk = Desk::editor();
    let killed = (0..300).any(|_| {
        desk.state.session.run_for(ms(100));
        desk.state.session.game.fresh_kills().iter().any(|clip| clip.victim == SHOOTER)
    });
    desk.send([]);
    assert!(killed && desk.shows("Kill cam time"));
    desk.click("Skip");
    assert!(!desk.shows("Kill cam time"));
}

#[test]
fn a_recording_s_questions_are_asked_one_after_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pings.csv");
    std::fs::write(&path, "time,host,rtt\n0,near,20\n0,far,400\n15,near,22\n15,far,410\n").unwrap();
    let mut desk = Desk::editor();
    desk.emit(Command::Open(path));
    for (asked, answer) in [("more than one host", "far"), ("seconds or milliseconds", "s")] {
        desk.finish_jobs();
        assert!(desk.shows(asked), "{asked}");
        desk.click(answer);
    }
    desk.finish_jobs();
    assert!(desk.shows("Median: 405 ms") && desk.shows("Length: 30 s"));
}
