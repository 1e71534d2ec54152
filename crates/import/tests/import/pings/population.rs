//! Tables of many players' pings.

use hitlab_import::pings::population::{self, LossUnit, PopulationImport, PopulationOptions};
use hitlab_import::pings::{RecordingAnswers, RecordingQuestion};
use hitlab_sim::assets::population::PlayerGroup;

fn read_with(text: &str, options: &PopulationOptions) -> Result<PopulationImport, String> {
    population::read("Mine", text.as_bytes(), options)
        .map_err(|error| error.explained("t.csv", |key| format!("--{key}")))
}

fn groups(text: &str) -> Vec<PlayerGroup> {
    read_with(text, &PopulationOptions::default()).unwrap().population.groups
}

fn weights_and_pings(text: &str) -> Vec<(f64, f32)> {
    groups(text).iter().map(|group| (group.weight, group.rtt_ms.unwrap())).collect()
}

#[test]
fn one_player_base_reads_the_same_however_it_is_written() {
    for text in [
        "player,ping\na,38\nb,40\nc,42\nd,250\n",
        "38\n250\n40\n42\n",
        "\u{feff}Export of May\r\n\r\nSpieler;Region;Ping (ms)\r\na;EU;38,0\r\nb;EU;40,0\r\nc;EU;42,0\r\nd;AU;250,0\r\n;;\r\n",
        "user_id\tlatency\n7\t38 ms\n8\t40 ms\n9\t42 ms\n10\t0.25 s\n11\tN/A\n12\t9999\n",
        "rtt_ms,players\n40,\"1,500.0\"\n250,500\n900,0\n",
        "Ping,Share\n40,75%\n250,25%\n",
        "player_id,ping\n1,38\n2,40\n3,42\n4,250\n4,250\n4,250\n",
        "player,ping,sessions\na,38,9\nb,40,1\nc,42,1\nd,250,50\n",
        "name,ping\na,38\nb,40\nc,42\nd,250\nAverage,92.5\n",
    ] {
        assert_eq!(weights_and_pings(text), [(75.0, 40.0), (25.0, 250.0)], "{text}");
    }
}

#[test]
fn a_long_tail_keeps_the_mean_and_gets_the_finest_groups() {
    let pings: Vec<f64> = (0..5000).map(|at| (20.0 - 50.0 * (1.0 - f64::from(at) / 5000.0).ln()).round()).collect();
    let found =
        weights_and_pings(&pings.iter().rev().fold("ping\n".to_owned(), |text, ping| text + &format!("{ping}\n")));
    let mean: f64 = found.iter().map(|(weight, ping)| weight / 100.0 * f64::from(*ping)).sum();
    assert!((mean - pings.iter().sum::<f64>() / 5000.0).abs() < 0.1 && found.len() == 10, "{found:?}");
    assert!(found[8].0 + found[9].0 < 1.5, "{found:?}");
}

#[test]
fn regions_and_unsteady_connections_are_kept_apart() {
    let text = "region,ping,jitter,loss %\nEU,40,2,0\nEU,40,4,0.2\nEU,40,30,5\nUS,40,1,0\n";
    let options = PopulationOptions { group_by: Some("Region".to_owned()), ..PopulationOptions::default() };
    let found = read_with(text, &options).unwrap().population.groups;
    let told: Vec<_> =
        found.iter().map(|it| (it.name.as_str(), it.jitter_ms.unwrap(), it.loss_percent.unwrap())).collect();
    assert_eq!(told, [("EU, 40 ms", 3.0, 0.1), ("EU, 40 ms, unsteady", 30.0, 5.0), ("US, 40 ms", 1.0, 0.0)]);
}

#[test]
fn many_regions_are_still_split_by_ping() {
    let rows = (0..12).map(|region| format!("R{region},30\nR{region},{}\n", if region < 9 { 200 } else { 30 }));
    let options = PopulationOptions { group_by: Some("region".to_owned()), ..PopulationOptions::default() };
    let found = read_with(&format!("region,ping\n{}", rows.collect::<String>()), &options).unwrap().population.groups;
    assert!(found.len() == 21 && found.iter().all(|it| [Some(30.0), Some(200.0)].contains(&it.rtt_ms)), "{found:?}");
}

#[test]
fn a_histogram_is_spread_over_its_buckets() {
    for text in [
        "ping,players\n30-40,750\n100-200,200\n250+,50\n",
        "Latency bucket;Share\n30 – 40 ms;75%\n100ms-200ms;20%\n>=250 ms;5%\nTotal;100%\n",
        "players\trtt_ms\n75\t30 to 40\n20\t100 to 200\n5\t> 250\n",
    ] {
        let read = read_with(text, &PopulationOptions::default()).unwrap();
        assert!(read.rows == 3 && read.notes.iter().any(|it| it.contains("no upper end")), "{:?}", read.notes);
        let found = weights_and_pings(text);
        let [near, middle @ .., far] = &found[..] else { panic!("{found:?}") };
        let mean: f64 = middle.iter().map(|(weight, ping)| weight / 20.0 * f64::from(*ping)).sum();
        assert_eq!([*near, *far], [(75.0, 35.0), (5.0, 250.0)], "{text}");
        assert!((mean - 150.0).abs() < 0.1 && middle[middle.len() - 1].1 > 185.0, "{found:?}");
    }
}

#[test]
fn a_loss_that_could_be_a_share_or_a_percentage_is_not_guessed() {
    let text = "ping,loss\n40,0.01\n41,0.01\n";
    let unread = read_with(text, &PopulationOptions::default()).unwrap();
    assert!(
        unread.population.groups[0].loss_percent.is_none()
            && unread.notes.iter().any(|it| it.contains("`loss` is not read"))
    );
    let options = PopulationOptions { loss_unit: Some(LossUnit::Share), ..PopulationOptions::default() };
    assert_eq!(read_with(text, &options).unwrap().population.groups[0].loss_percent, Some(1.0));
}

#[test]
fn what_is_wrong_or_in_doubt_is_named_with_its_place() {
    for (text, cause) in [
        ("player,ping\na,40\nb,fast\nc,41\n", "t.csv:3:3: `fast` is not a round trip"),
        ("player,ping\na,40\nb,-7\nc,41\n", "t.csv:3:3:"),
        ("ping_p50,ping_p95\n40,90\n45,80\n", "pick one with --column"),
        ("ping\n0.04\n0.25\n", "say which with --unit"),
        ("ping,players\n40,12\n50,-3\n", "t.csv:3:4: `-3` is not a weight"),
        ("ping,players\n40,0\n", "no row has both a ping and a weight"),
        ("", "t.csv"),
    ] {
        let error = read_with(text, &PopulationOptions::default()).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_workbook_is_read_as_its_cells_show() {
    let book = include_bytes!("../weapon_table/books/guns.xlsx");
    let answers = RecordingAnswers::default().with(RecordingQuestion::Column, "RPM");
    let read = |sheet: Option<&str>| {
        let (answers, sheet) = (answers.clone(), sheet.map(str::to_owned));
        population::read("", book, &PopulationOptions { answers, sheet, ..PopulationOptions::default() })
    };
    assert!(read(None).err().unwrap().explained("b.xlsx", |key| format!("--{key}")).ends_with("pick one with --sheet"));
    let groups = read(Some("rifles & more")).unwrap().population.groups;
    assert_eq!(groups.iter().map(|group| group.rtt_ms).collect::<Vec<_>>(), [Some(450.0), Some(600.0)]);
}
