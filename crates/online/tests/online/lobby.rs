//! The lobby, as its members see it.

use hitlab_online::lobby::{HostChoices, Lobby, LobbyPhase, LobbyRequest, PlayerName};
use hitlab_online::{Ending, Endpoint, Farewell, HostOrder, Hosting};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::matches::Team;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::ms;

use super::wires::{Wires, bystander, link, player, quick_match, slowed};

fn with_bots(setup: &Setup) -> Wires {
    Wires::new(setup, Hosting { places: None, ..Hosting::open(Seed(1)) })
}

fn is_in_match(wires: &mut Wires, who: usize) -> bool {
    wires.guest(who).view().is_some_and(|view| view.match_view.as_ref().is_some_and(|seen| seen.standing().is_some()))
}

fn start(wires: &mut Wires, who: usize) {
    wires.room.order(HostOrder::Start);
    wires.run_until(ms(3000), |wires| is_in_match(wires, who));
}

#[test]
fn names_are_made_short_plain_and_distinct() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    let typed = ["Ann", "Ann", " \u{1b}[2J\u{202e}B\no ", "", "Maximiliana von Hohenzollern", "hitlab://host:1/key"];
    let guests = typed.map(|name| wires.join(bystander(name)));
    let shown = guests.map(|who| wires.member(who).name.to_string());
    assert_eq!(shown, ["Ann", "Ann 2", "[2JB o", "Player", "Maximiliana von", "Player 2"]);
    wires.ask(guests[3], LobbyRequest::Rename(PlayerName::new("Ann")));
    assert_eq!(wires.member(guests[3]).name.as_str(), "Ann 3");
}

#[test]
fn a_party_changes_teams_together_and_balancing_does_not_part_it() {
    let mut wires = Wires::private(&quick_match());
    let guests @ [ann, bo, cy, _] = ["Ann", "Bo", "Cy", "Di"].map(|name| wires.join(bystander(name)));
    let teams = |wires: &Wires| guests.map(|who| wires.member(who).team);
    assert_eq!(teams(&wires), [Team::Blue, Team::Red, Team::Blue, Team::Red]);

    let leader = wires.member(ann).id;
    wires.ask(bo, LobbyRequest::Party(Some(leader)));
    wires.ask(ann, LobbyRequest::Team(Team::Red));
    wires.ask(cy, LobbyRequest::Team(Team::Red));
    assert_eq!(teams(&wires), [Team::Red; 4]);
    wires.room.order(HostOrder::Balance);
    wires.run_for(ms(200));
    assert_eq!(teams(&wires), [Team::Blue, Team::Blue, Team::Red, Team::Red]);

    wires.ask(bo, LobbyRequest::Party(None));
    wires.ask(bo, LobbyRequest::Team(Team::Red));
    assert_eq!(teams(&wires), [Team::Blue, Team::Red, Team::Red, Team::Red]);
}

#[test]
fn a_ready_check_names_who_did_not_answer() {
    let mut wires = Wires::private(&quick_match());
    let [ann, _] = ["Ann", "Bo"].map(|name| wires.join(bystander(name)));
    wires.room.order(HostOrder::ReadyCheck);
    wires.ask(ann, LobbyRequest::Ready(true));
    assert_eq!(wires.room.roster().stage, LobbyPhase::ReadyCheck { left_s: 20 });
    wires.run_for(ms(20_000));
    assert_eq!(wires.room.roster().stage, LobbyPhase::Gathering);
    assert_eq!(wires.news().last(), Some(&"The ready check ended. Not ready: Bo"));
}

#[test]
fn a_match_starts_when_all_are_ready_and_the_lobby_outlasts_it() {
    let mut setup = quick_match();
    setup.scenario.match_rules.as_mut().unwrap().times.round_s = 3.0;
    let mut wires = with_bots(&setup);
    let [ann, bo] = ["Ann", "Bo"].map(|name| wires.join(bystander(name)));
    let leader = wires.member(ann).id;
    wires.ask(bo, LobbyRequest::Party(Some(leader)));
    for _ in 0..2 {
        wires.ask(ann, LobbyRequest::Ready(true));
        assert_eq!(wires.room.roster().stage, LobbyPhase::Gathering);
        wires.ask(bo, LobbyRequest::Ready(true));
        assert_eq!(wires.room.roster().stage, LobbyPhase::Countdown { left_s: 3 });
        wires.run_until(ms(5000), |wires| is_in_match(wires, bo));

        let board = wires.guest(bo).view().unwrap().match_view.clone().unwrap().board;
        let mut players: Vec<_> = board.players().map(|player| (player.name.as_str(), player.team.unwrap())).collect();
        players.sort();
        assert_eq!(players, [("Ann", Team::Blue), ("Bo", Team::Blue), ("Bot 1", Team::Red), ("Bot 2", Team::Red)]);
        wires.ask(bo, LobbyRequest::Team(Team::Red));
        assert_eq!(wires.member(bo).team, Team::Blue, "teams hold while a match is on");

        wires
            .run_until(ms(30_000), |wires| wires.guest(bo).view().is_some_and(|view| view.rules.match_rules.is_none()));
        assert!(wires.news().last().unwrap().ends_with("Time ran out"), "{:?}", wires.news());
        assert_eq!(wires.member(ann).party, wires.member(bo).party);
        assert!(!wires.member(ann).is_ready);
    }
}

#[test]
fn a_bot_makes_way_for_whoever_joins_in_mid_match_and_comes_back_when_they_leave() {
    let mut wires = with_bots(&quick_match());
    let ann = wires.join(bystander("Ann"));
    start(&mut wires, ann);
    let counts =
        |wires: &Wires| (wires.room.roster().bots.len(), wires.room.table().server().board().players().count());
    assert_eq!(counts(&wires), (3, 4));

    let bo = wires.join(bystander("Bo"));
    wires.run_until(ms(2000), |wires| is_in_match(wires, bo));
    assert_eq!((counts(&wires), wires.news().last()), ((2, 4), Some(&"Bo joined the match in progress")));

    wires.guest(bo).close();
    wires.run_for(ms(200));
    assert_eq!((counts(&wires), wires.news().last()), ((3, 4), Some(&"Bo left")));
    assert_eq!(wires.ending(bo), Some(Ending::Left));
}

#[test]
fn whoever_times_out_gets_their_place_back_for_a_minute() {
    let mut wires = Wires::private(&quick_match());
    let [ann, bo] = ["Ann", "Bo"].map(|name| wires.join(bystander(name)));
    start(&mut wires, bo);
    let before = wires.member(bo);
    wires.machines[bo].is_dead = true;
    wires.run_for(ms(5300));
    assert_eq!(wires.news().last(), Some(&"Bo timed out; their place is kept for 60 s"));
    assert!(wires.guest(ann).view().unwrap().body(before.player.unwrap()).is_none());

    let namesake = wires.join(bystander("Bo"));
    assert_eq!(wires.member(namesake).name.as_str(), "Bo 2", "a place belongs to a key");
    wires.guest(namesake).close();

    let again = wires.join_as(before.key, bystander("Bo"));
    wires.run_until(ms(2000), |wires| is_in_match(wires, again));
    let after = wires.member(again);
    assert_eq!((after.id, after.team, after.player), (before.id, before.team, before.player));

    wires.machines[again].is_dead = true;
    wires.run_for(ms(66_000));
    assert_eq!((wires.room.roster().members.len(), wires.news().last()), (1, Some(&"Bo did not come back")));
}

#[test]
fn joining_again_before_the_timeout_replaces_the_old_connection() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    let [old, new] = ["Ann", "Anne"].map(|name| wires.join_as(player(1), bystander(name)));
    assert_eq!((wires.ending(old), wires.ending(new)), (Some(Ending::Farewell(Farewell::Replaced)), None));
    assert_eq!(wires.room.roster().members.len(), 1);
}

#[test]
fn each_direction_of_losing_the_server_has_its_own_reason() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    let [ann, bo, cy] = ["Ann", "Bo", "Cy"].map(|name| wires.join(bystander(name)));
    wires.room.order(HostOrder::Remove(wires.member(ann).id));
    let mut deaf = link(0.0, 0.0).unwrap();
    deaf.down.loss_percent = 100.0;
    wires.guest(bo).set_link(Some(&deaf), None);
    wires.run_for(ms(5300));
    assert_eq!(wires.news().last(), Some(&"Bo timed out; their place is kept for 60 s"));
    wires.room.close();
    wires.run_for(ms(100));
    let reasons = [Ending::Farewell(Farewell::Removed), Ending::TimedOut, Ending::Farewell(Farewell::Quit)];
    assert_eq!([ann, bo, cy].map(|who| wires.ending(who)), reasons.map(Some));
}

#[test]
fn another_mode_ends_the_match_and_says_so() {
    let mut wires = Wires::private(&quick_match());
    let ann = wires.join(bystander("Ann"));
    start(&mut wires, ann);
    wires.room.edit(&slowed(Setup::of_mode(Mode::CaptureTheFlag)));
    assert_eq!(wires.room.roster().stage, LobbyPhase::Gathering);
    assert!(wires.news().last().unwrap().starts_with("The host picked Capture the flag on "));
}

#[test]
fn a_lobby_holds_thirty_two() {
    let mut lobby = Lobby::new(HostChoices { places: 10, has_teams: true, ..HostChoices::default() }, None);
    assert_eq!((0..40).filter_map(|number| lobby.enter(player(number), &PlayerName::default())).count(), 32);
    assert_eq!(lobby.roster().bots_wanted(), [0, 0]);
}
