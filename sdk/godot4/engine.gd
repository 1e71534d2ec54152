# What the addon needs of Godot 4. Hitlab's tests parse this file, but have never run it in Godot 4.

const AREA = "Area3D"
const COLLISION_SHAPE = "CollisionShape3D"
const SPHERE = "SphereShape3D"
const CAPSULE = "CapsuleShape3D"
const BOX = "BoxShape3D"
const TYPE_ROTATION = TYPE_QUATERNION


# From the center to the center of a cap. A capsule lies along Y, and its height includes the caps.
static func capsule_reach(shape, axes):
	return axes.y * (shape.height / 2.0 - shape.radius)


static func box_half(shape):
	return shape.size / 2.0


static func rotation_of(axes):
	return axes.get_rotation_quaternion()


static func line_of(value):
	return (JSON.stringify(value) + "\n").to_utf8_buffer()


static func parse(text):
	return JSON.parse_string(text)


static func tail(bytes, from):
	return bytes.slice(from)


static func now_ms():
	return Time.get_ticks_msec()


static func unix_time():
	return int(Time.get_unix_time_from_system())


static func start_thread(thread, object, method):
	thread.start(Callable(object, method))


static func poll(link):
	link.poll()
	return link.get_status()


static func create_file(folder, file_name):
	DirAccess.make_dir_recursive_absolute(folder)
	return FileAccess.open(folder.path_join(file_name), FileAccess.WRITE)


static func flush(file):
	file.flush()
