//! The kill cam of a match, and its file.

use hitlab_sim::assets::map::Spawn;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::game::matches::{Phase, Team};
use hitlab_sim::replay::{Clip, PictureSource, Role, file};

use super::stage::{BLUE, RED, Stage, yard};

fn kill_cam() -> Clip {
    let mut setup = yard(Mode::CaptureTheFlag, |match_view| match_view.players = 3);
    setup.map.bases[0].spawns.push(Spawn { position: [-5.0, 0.0, 0.0], yaw_deg: 0.0 });
    let mut stage = Stage::at(&setup, Phase::Live);
    stage.arm(BLUE, "revolver");
    stage.kill(BLUE, RED);
    stage.run(1000);
    stage.clips.take_finished().pop().unwrap()
}

fn assert_shows_the_match(clip: &Clip) {
    assert_eq!((clip.title.as_str(), clip.tracks.len(), clip.players().len()), ("Alfa killed Bravo", 3, 3));
    for role in Role::ALL {
        let view = clip.view(role, clip.end).unwrap();
        assert_eq!((clip.source(role), view.team(RED)), (Some(PictureSource::Recorded), Some(Team::Red)));
        assert_eq!(view.rules.means_of(&clip.kill.unwrap()), "Revolver");
        let match_view = view.match_view.unwrap();
        assert_eq!(
            (match_view.board.standing(BLUE).unwrap().kills, match_view.flags.len(), match_view.props.len()),
            (1, 2, 2)
        );
    }
    let at_first = clip.view(Role::Killer, clip.start).unwrap().match_view.unwrap();
    assert_eq!(at_first.standing().unwrap().kills, 0);
    assert!(clip.error_deg(Role::Killer).unwrap() < 0.01);
}

#[test]
fn a_kill_cam_holds_the_three_views_with_the_match_in_them_and_survives_its_file() {
    let clip = kill_cam();
    assert_shows_the_match(&clip);
    assert!(file::read(&file::write(&clip)).unwrap() == clip);
}

#[test]
fn a_match_clip_of_the_first_format_still_plays() {
    assert_shows_the_match(
        &file::read(include_bytes!("../../../../../tests/it/matches/formats/match-1.hitreplay")).unwrap(),
    );
}
