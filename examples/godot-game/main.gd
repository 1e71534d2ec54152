# Starts a server, a client or both. They share nothing but UDP packets on loopback.
# README.md lists the flags.
extends Node

const Client = preload("client.gd")
const Server = preload("server.gd")

const ROLES = ["both", "server", "client"]

var _flags = {
	"role": "both",
	"fault": "none",
	"seconds": "30",
	"port": "27416",
	"hitlab-port": "27415",
	"log-folder": "",
}


func _ready():
	for argument in OS.get_cmdline_args():
		var pair = argument.trim_prefix("--").split("=", true, 1)
		if pair.size() == 2 and _flags.has(pair[0]):
			_flags[pair[0]] = pair[1]
	if not (_flags["role"] in ROLES and _flags["fault"] in Server.FAULTS):
		_fail("--role is one of %s, and --fault one of %s" % [ROLES, Server.FAULTS])
		return
	var options = {
		"title": "Godot example",
		"max_rewind_ms": Server.MAX_REWIND_MS,
		"port": int(_flags["hitlab-port"]),
		"folder": _flags["log-folder"],
	}
	var port = int(_flags["port"])
	if _flags["role"] != "client":
		var server = Server.new()
		add_child(server)
		if server.start(port, _flags["fault"], options) != OK:
			_fail("UDP port %d is in use" % port)
			return
	if _flags["role"] != "server":
		var client = Client.new()
		add_child(client)
		client.start(port, options)


func _physics_process(_delta):
	if Engine.get_physics_frames() >= float(_flags["seconds"]) * Engine.iterations_per_second:
		get_tree().quit()


func _fail(message):
	printerr(message)
	get_tree().quit(1)
