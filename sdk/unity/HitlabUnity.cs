// Hitlab's logger in Unity: one shared logger, and hitboxes read from colliders.
// This file has never been compiled or run in Unity. HitlabLog.cs, which it calls, is tested under Mono.
// License: MIT or Apache-2.0.

using System.Collections.Generic;
using UnityEngine;

namespace Hitlab
{
    public partial struct Vec3
    {
        public static implicit operator Vec3(Vector3 vector) => new Vec3(vector.x, vector.y, vector.z);
    }

    public static class HitlabUnity
    {
        static ShotLogger log;

        /// <summary>
        /// The game's logger. Unless <see cref="Start"/> came first, it streams to Hitlab on this machine.
        /// </summary>
        public static ShotLogger Log => log ?? Start(new LogOptions());

        /// <summary>Sets Unity's axes in <c>options</c>. The logger ends when the game or play mode does.</summary>
        public static ShotLogger Start(LogOptions options)
        {
            Stop();
            options.Handedness = "left";
            Application.quitting += Stop;
            return log = new ShotLogger(options);
        }

        public static void Stop()
        {
            Application.quitting -= Stop;
            log?.Dispose();
            log = null;
        }

        /// <summary>
        /// The enabled sphere, capsule and box colliders under <c>body</c> that are on these layers, in world space.
        /// A zone is the name of the collider's object, such as a bone's, or its start in "head: skull".
        /// </summary>
        public static List<Hitbox> Hitboxes(Component body, int layerMask = ~0)
        {
            var found = new List<Hitbox>();
            if (body == null) return found;
            foreach (Collider collider in body.GetComponentsInChildren<Collider>())
            {
                if (!collider.enabled || (layerMask & (1 << collider.gameObject.layer)) == 0) continue;
                Transform place = collider.transform;
                // "mixamorig:Head" is a bone's name, so only a colon before a space ends the zone.
                string zone = place.name.Split(new[] { ": " }, System.StringSplitOptions.None)[0];
                Vector3 scale = place.lossyScale;
                scale = new Vector3(Mathf.Abs(scale.x), Mathf.Abs(scale.y), Mathf.Abs(scale.z));
                if (collider is SphereCollider sphere)
                {
                    float radius = sphere.radius * Mathf.Max(scale.x, scale.y, scale.z);
                    found.Add(Hitbox.Sphere(zone, place.TransformPoint(sphere.center), radius));
                }
                else if (collider is CapsuleCollider capsule)
                {
                    int axis = capsule.direction;
                    float radius = capsule.radius * Mathf.Max(scale[(axis + 1) % 3], scale[(axis + 2) % 3]);
                    Vector3 reach = Vector3.zero, center = place.TransformPoint(capsule.center);
                    reach[axis] = Mathf.Max(capsule.height * scale[axis] / 2 - radius, 0);
                    found.Add(Hitbox.Capsule(zone, center + place.rotation * reach, center - place.rotation * reach,
                        radius));
                }
                else if (collider is BoxCollider box)
                {
                    Quaternion turn = place.rotation;
                    Vector3 half = Vector3.Scale(box.size, scale) / 2;
                    found.Add(Hitbox.Box(zone, place.TransformPoint(box.center), half, turn.x, turn.y, turn.z, turn.w));
                }
            }
            return found;
        }

        /// <summary>
        /// Of <c>bodies</c>, the one whose origin is at the smallest angle from the ray, or null if there is none.
        /// </summary>
        public static T Nearest<T>(Ray ray, IEnumerable<T> bodies) where T : Component
        {
            T best = null;
            float bestAngle = float.MaxValue;
            foreach (T body in bodies)
            {
                float angle = Vector3.Angle(ray.direction, body.transform.position - ray.origin);
                if (angle >= bestAngle) continue;
                best = body;
                bestAngle = angle;
            }
            return best;
        }
    }
}
