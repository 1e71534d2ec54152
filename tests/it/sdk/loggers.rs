//! One set of promises, held against each logger. A program in `drivers` reads its settings from the environment, and
//! plays one script:
//!
//! - `files`: logs three malformed lines, a pose and 50 shots, and says what was dropped.
//! - `restart`: says what an edit holds, then logs 50 shots before, during and after an outage.
//! - `refused`: says the first problem.
//! - `flood`: logs until a line is dropped.

use std::fs;
use std::io::Write;
use std::net::TcpListener;

use serde_json::{Value, json};

use super::workshop::{Running, Workshop, source, succeed};

const ROW: &str = "Zoë \"the\\best\" 日本";

struct Driver {
    shop: Workshop,
    line: &'static str,
}

impl Driver {
    /// In German, where a half is written `0,5` and a thousand `1.000`.
    fn new(shop: Workshop, line: &'static str) -> Self {
        succeed(&mut shop.command("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8"));
        Self { shop, line }
    }

    fn play(&self, script: &str, port: u16, folder: &str, token: &str) -> Running {
        let settings = [("SCRIPT", script), ("PORT", &port.to_string()), ("FOLDER", folder), ("TOKEN", token)];
        let mut command = self.shop.command(self.line);
        command
            .envs(settings)
            .env("ROW", ROW)
            .envs(["LC_ALL", "LANG"].map(|name| (name, "de_DE.UTF-8")))
            .env("LOCPATH", self.shop.path(""));
        Running::start(&mut command)
    }

    fn keeps_every_promise(&self) {
        self.writes_a_file_for_each_run_with_ids_of_its_own();
        self.needs_the_token_takes_an_edit_and_outlives_hitlab();
        self.is_not_held_up_by_a_hitlab_that_reads_nothing();
    }

    fn writes_a_file_for_each_run_with_ids_of_its_own(&self) {
        let folder = self.shop.path("shot lögs");
        for game in [(); 2].map(|()| self.play("files", 0, folder.to_str().unwrap(), "secret")) {
            assert_eq!(game.line_after("> "), "3 a number is not finite");
            game.finish();
        }
        let logs: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(logs.len(), 2);
        self.holds_clean_shots(&self.shop.judge(&logs), 100);

        let lines = self.shop.lines_of(&logs[0]);
        assert_eq!(lines[0], json!({"format": 1, "units": "m", "up": "y", "handedness": "right"}));
        assert_eq!(
            [&lines[1]["body"], &lines[2]["row"], &lines[2]["view_ms"]],
            [&json!("Red"), &json!(ROW), &json!(1000.25)]
        );
        assert_eq!(
            lines[3]["tested"][0],
            json!({"zone": "head", "sphere": {"center": [-1234.5, 1.65, -20], "radius": 0.125}})
        );
        assert_eq!(lines[3]["tested"][2]["box"]["rotation"], json!([0, 0.6, 0, 0.8]));
        assert_eq!(lines[1]["trial"].as_str().unwrap(), lines[3]["trial"]);
    }

    fn needs_the_token_takes_an_edit_and_outlives_hitlab(&self) {
        let shop = &self.shop;
        let falloff = "damage: (falloff: Steps([(from_m: 15)]))";
        shop.write("gun.ron", format!("Weapon(name: {ROW:?}, fire: Semi(rpm: 612.5), {falloff})"));
        let flags = "--out live.jsonl --token-file token.txt --weapon gun.ron";
        let (link, port) = shop.listen(0, flags);
        let problem = self.play("refused", port, "", "wrong").line_after("> ");
        assert!(problem.starts_with("Hitlab refused the link: ") && problem.contains("token"), "{problem}");

        let game = self.play("restart", port, "", &fs::read_to_string(shop.path("token.txt")).unwrap());
        assert_eq!(game.line_after("> "), format!("weapon gun {ROW} Semi right"));
        shop.wait_for("live.jsonl", |lines| lines.iter().filter(|line| line.get("id").is_some()).count() == 100);
        drop(link);
        game.line_after("> offline");
        let _link = shop.listen(port, flags);
        game.finish();
        self.holds_clean_shots(&shop.judge(&["live.jsonl"]), 150);
    }

    fn is_not_held_up_by_a_hitlab_that_reads_nothing(&self) {
        let deaf = TcpListener::bind("127.0.0.1:0").unwrap();
        let game = self.play("flood", deaf.local_addr().unwrap().port(), "", "");
        let (mut link, _) = deaf.accept().unwrap();
        link.write_all(b"{\"hitlab\":\"0.1.0\",\"format\":1}\n").unwrap();
        game.line_after("> full");
        game.finish();
    }

    #[track_caller]
    fn holds_clean_shots(&self, found: &Value, shots: u32) {
        let figures = ["shots", "confirmed", "unmatched", "repeated_ids"].map(|key| &found[key]);
        assert_eq!(figures, [shots, shots, 0, 0], "{}", self.line);
        assert_eq!(found["diagnosis"], "clean");
    }
}

#[test]
#[ignore = "needs g++ and Debian's locales"]
fn the_cpp_logger_keeps_every_promise() {
    let shop = Workshop::with_kit("cpp");
    succeed(shop.compiler("g++ -std=c++20 -pthread -o driver").arg(source("tests/it/sdk/drivers/driver.cpp")));
    Driver::new(shop, "./driver").keeps_every_promise();
}

#[test]
#[ignore = "needs Mono and Debian's locales"]
fn the_csharp_logger_keeps_every_promise() {
    let shop = Workshop::with_kit("csharp");
    shop.compile_csharp("tests/it/sdk/drivers/Driver.cs");
    Driver::new(shop, "mono game.exe").keeps_every_promise();
}

#[test]
#[ignore = "needs Godot 3 and Debian's locales"]
fn the_godot_logger_keeps_every_promise() {
    let shop = Workshop::with_kit("godot3");
    shop.write("project.godot", "config_version=4\n");
    shop.write("driver.gd", include_str!("drivers/driver.gd"));
    Driver::new(shop, "godot3-server --script driver.gd").keeps_every_promise();
}
