//! The C, C++ and C# programs in `examples`.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use serde_json::{Value, json};

use super::workshop::{Running, Workshop, library, source, succeed};

const VALGRIND: &str = "valgrind --quiet --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=all";

fn printed(shop: &Workshop, line: &str) -> Value {
    serde_json::from_slice(&succeed(&mut shop.command(line)).stdout).unwrap()
}

/// The program, linked with the static or the shared library, beside a project's files.
fn tuning(ending: &str) -> Workshop {
    let shop = Workshop::new();
    succeed(shop.compiler("gcc -std=c99 -o tuning").args([&source("examples/c/tuning.c"), &library(ending), "-lm"]));
    succeed(&mut shop.command("hitlab init ."));
    shop.write("grip.ron", "Attachment(changes: [Scale(path: \"fire.rpm\", by: 1.3)])");
    shop.write("weapons/own.ron", "Weapon(handling: (round_to_tick_hz: 64), attachments: [(file: \"../grip\")])");
    shop
}

#[test]
#[ignore = "needs gcc"]
fn through_c_every_profile_turns_and_every_weapon_fires_exactly_as_on_the_command_line() {
    let shop = tuning("so");
    for (name, _) in AimProfile::BUILT_IN {
        for (x, y, fps) in [(0.7, 0.2, 60), (-1.0, 0.0, 144), (0.4, -0.45, 30)] {
            let ours = printed(&shop, &format!("hitlab aim turn {name} --stick={x},{y} --fps {fps} --json"));
            let theirs = printed(&shop, &format!("./tuning turn presets/aim/{name}.ron {x} {y} {fps}"));
            assert_eq!(
                ["yaw_deg", "pitch_deg"].map(|key| theirs[key].as_f64()),
                ["yaw_deg", "pitch_deg"].map(|key| ours[key].as_f64())
            );
            assert!(ours["yaw_deg"].as_f64().unwrap() * x > 0.0, "{name}");
        }
    }
    let single = |number: &Value| number.as_f64().unwrap() as f32;
    for name in Weapon::BUILT_IN.iter().map(|(name, _)| *name).chain(["own"]) {
        for fps in [7, 144] {
            let ours = printed(&shop, &format!("hitlab weapon fire weapons/{name}.ron --seconds 3 --fps {fps} --json"));
            let theirs = printed(&shop, &format!("./tuning fire weapons/{name}.ron {fps}"));
            let theirs = theirs.as_array().unwrap();
            assert!(theirs.len() > 1 && theirs.len() == ours["times_ms"].as_array().unwrap().len(), "{name}");
            for (index, shot) in theirs.iter().enumerate() {
                let recoil = &ours["recoil_deg"][index];
                assert_eq!(shot["time_ms"].as_f64(), ours["times_ms"][index].as_f64(), "{name}");
                assert_eq!(
                    [&shot["recoil_deg"][0], &shot["recoil_deg"][1], &shot["spread_deg"]].map(single),
                    [&recoil[0], &recoil[1], &ours["spread_deg"][index]].map(single),
                    "{name}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs gcc and Valgrind"]
fn the_static_library_runs_under_valgrind_with_no_leak() {
    let shop = tuning("a");
    let run = |line: &str| printed(&shop, &format!("{VALGRIND} ./tuning {line}"));
    assert!(run("turn presets/aim/default.ron 1 0 60")["yaw_deg"].as_f64() > Some(90.0));
    assert_eq!(run("fire weapons/own.ron 60")[1]["time_ms"], 78.125);
    let [within_cap, past_cap] = [150, 300].map(|age| run(&format!("rewind presets/scenarios/default.ron {age}")));
    assert_eq!([&within_cap["hit"], &past_cap["hit"]], [true, false]);
    let range = &within_cap["range_m"];
    let expected = printed(&shop, &format!("hitlab weapon ttk carbine --zone head --range {range} --json"));
    assert!((within_cap["damage"].as_f64().unwrap() - expected["damage"].as_f64().unwrap()).abs() < 1e-4);
}

#[test]
#[ignore = "needs g++ and Valgrind"]
fn the_cpp_game_is_clean_takes_a_weapon_from_hitlab_and_leaks_nothing() {
    let shop = Workshop::with_kit("cpp");
    let mut compile = shop.compiler("g++ -std=c++14 -fno-exceptions -fno-rtti -pthread -o duel");
    succeed(compile.args([source("examples/cpp/duel.cpp"), library("a")]));
    let (_link, port) = shop.listen(0, "--out live.jsonl --weapon smg");
    let game = Running::start(&mut shop.command(&format!("{VALGRIND} ./duel 2 {port}")));
    assert_eq!(game.line_after("Now firing "), Weapon::built_in("smg").unwrap().name);
    game.finish();
    let found = shop.judge(&["live.jsonl"]);
    assert_eq!([&found["diagnosis"], &found["unmatched"], &found["disputed"]], [&json!("clean"), &json!(0), &json!(0)]);
    assert!(found["confirmed"].as_u64() > Some(0), "{found}");
}

#[test]
#[ignore = "needs Mono"]
fn the_csharp_game_has_its_time_offset_found() {
    let shop = Workshop::with_kit("csharp");
    shop.compile_csharp("examples/csharp/Duel.cs");
    let (_link, port) = shop.listen(0, "--out live.jsonl");
    succeed(&mut shop.command(&format!("mono game.exe 2 {port}")));
    let found = shop.judge(&["live.jsonl"]);
    assert_eq!([&found["diagnosis"], &found["shots"]], [&json!("time_offset"), &json!(20)]);
    assert!((found["offset_ms"].as_f64().unwrap() - 30.0).abs() < 1.0, "{found}");
}
