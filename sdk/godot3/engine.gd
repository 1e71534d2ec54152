# What the addon needs of Godot 3.2 or a later Godot 3.

const AREA = "Area"
const COLLISION_SHAPE = "CollisionShape"
const SPHERE = "SphereShape"
const CAPSULE = "CapsuleShape"
const BOX = "BoxShape"
const TYPE_ROTATION = TYPE_QUAT


# From the center to the center of a cap. A capsule lies along Z, and its height omits the caps.
static func capsule_reach(shape, axes):
	return axes.z * shape.height / 2.0


static func box_half(shape):
	return shape.extents


static func rotation_of(axes):
	return axes.get_rotation_quat()


static func line_of(value):
	return (JSON.print(value) + "\n").to_utf8()


static func parse(text):
	return JSON.parse(text).result


static func tail(bytes, from):
	return bytes.subarray(from, bytes.size() - 1)


static func now_ms():
	return OS.get_ticks_msec()


static func unix_time():
	return OS.get_unix_time()


static func start_thread(thread, object, method):
	thread.start(object, method)


static func poll(link):
	return link.get_status()


static func create_file(folder, file_name):
	var file = File.new()
	Directory.new().make_dir_recursive(folder)
	return file if file.open(folder.plus_file(file_name), File.WRITE) == OK else null


# Godot 3.2 has no `flush`, but a seek writes out what is buffered.
static func flush(file):
	file.seek_end()
