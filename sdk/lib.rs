//! The files in this folder, as each engine gets them.
//!
//! A package can embed only files from its own folder, so this folder is a crate.

/// What one engine or language needs to log its shots.
#[derive(Debug)]
pub struct LoggerKit {
    /// As it is typed on the command line.
    pub name: &'static str,
    pub label: &'static str,
    /// Each file's path from the folder that the user chooses, and its text.
    pub files: &'static [(&'static str, &'static str)],
    /// Which folder to choose.
    pub home: &'static str,
    /// What to do once the files are there.
    pub next: &'static str,
}

macro_rules! embed {
    ($to:literal: $($folder:literal / $name:literal),*) => {
        &[$((concat!($to, $name), include_str!(concat!($folder, "/", $name)))),*]
    };
}

macro_rules! addon {
    ($version:literal) => {
        embed!("addons/hitlab/":
            "godot" / "hitlab.gd", "godot" / "courier.gd", "godot" / "edit.gd", $version / "engine.gd"
        )
    };
}

const GODOT_HOME: &str = "the folder of project.godot";

pub const KITS: &[LoggerKit] = &[
    LoggerKit {
        name: "unreal",
        label: "Unreal",
        files: embed!("": "cpp" / "hitlab_log.hpp", "unreal" / "HitlabUnreal.h", "unreal" / "HitlabUnreal.cpp"),
        home: "your game module's source folder",
        next: "Include HitlabUnreal.h, and log through HitlabUnreal::Log(). This glue has not been run in Unreal.",
    },
    LoggerKit {
        name: "unity",
        label: "Unity",
        files: embed!("": "csharp" / "HitlabLog.cs", "unity" / "HitlabUnity.cs"),
        home: "a folder under Assets",
        next: "Log through Hitlab.HitlabUnity.Log. This glue has not been run in Unity.",
    },
    LoggerKit {
        name: "godot",
        label: "Godot 4",
        files: addon!("godot4"),
        home: GODOT_HOME,
        next: "Add addons/hitlab/hitlab.gd as an autoload named Hitlab. It has been run in Godot 3 only.",
    },
    LoggerKit {
        name: "godot3",
        label: "Godot 3",
        files: addon!("godot3"),
        home: GODOT_HOME,
        next: "Add addons/hitlab/hitlab.gd as an autoload named Hitlab.",
    },
    LoggerKit {
        name: "cpp",
        label: "C++",
        files: embed!("": "cpp" / "hitlab_log.hpp"),
        home: "a folder of your headers",
        next: "In one source file, define HITLAB_LOG_IMPLEMENTATION before you include hitlab_log.hpp.",
    },
    LoggerKit {
        name: "csharp",
        label: "C#",
        files: embed!("": "csharp" / "HitlabLog.cs"),
        home: "a folder of your sources",
        next: "Log through a Hitlab.ShotLogger, and dispose of it when the game ends.",
    },
];

/// Whether `text` is one of these files, unedited. A checkout may have changed the line ends of either.
pub fn is_shipped(text: &str) -> bool {
    KITS.iter().flat_map(|kit| kit.files).any(|(_, shipped)| shipped.lines().eq(text.lines()))
}
