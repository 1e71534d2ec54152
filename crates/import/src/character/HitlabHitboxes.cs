// Hitboxes from Hitlab. Save this file as HitlabHitboxes.cs and add it to the root of the model, in its rest pose.
// Then choose "Build hitboxes" in the component's menu. Each becomes a trigger under its bone, named "zone: name".
using UnityEngine;

public class HitlabHitboxes : MonoBehaviour
{
    [ContextMenu("Build hitboxes")]
    public void Build()
    {
        // hitboxes
    }

    void Add(string label, string bone, string zone, string shape, Vector3 center, Quaternion rotation, float radius, float height, Vector3 size)
    {
        Transform carrier = System.Array.Find(GetComponentsInChildren<Transform>(true), child => child.name == bone);
        if (carrier == null)
        {
            Debug.LogError("The hitbox " + label + " needs a bone named " + bone, this);
            return;
        }
        Transform earlier = carrier.Find(zone + ": " + label);
        if (earlier != null) DestroyImmediate(earlier.gameObject);

        GameObject hitbox = new GameObject(zone + ": " + label);
        hitbox.transform.SetParent(transform, false);
        hitbox.transform.localPosition = center;
        hitbox.transform.localRotation = rotation;
        hitbox.transform.SetParent(carrier, true);
        if (shape == "sphere")
        {
            hitbox.AddComponent<SphereCollider>().radius = radius;
        }
        else if (shape == "capsule")
        {
            CapsuleCollider capsule = hitbox.AddComponent<CapsuleCollider>();
            capsule.radius = radius;
            capsule.height = height;
        }
        else
        {
            hitbox.AddComponent<BoxCollider>().size = size;
        }
        hitbox.GetComponent<Collider>().isTrigger = true;
    }
}
