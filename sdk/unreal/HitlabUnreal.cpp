// See HitlabUnreal.h. This file has never been compiled or run in Unreal.

#include "HitlabUnreal.h"

#include "Components/SkeletalMeshComponent.h"
#include "Misc/CoreDelegates.h"
#include "PhysicsEngine/PhysicsAsset.h"
// Its own header from 5.5 on.
#if __has_include("PhysicsEngine/SkeletalBodySetup.h")
#include "PhysicsEngine/SkeletalBodySetup.h"
#endif

#if PLATFORM_WINDOWS
#include "Windows/WindowsHWrapper.h"
#include "Windows/AllowWindowsPlatformTypes.h"
#endif
THIRD_PARTY_INCLUDES_START
#define HITLAB_LOG_IMPLEMENTATION
#include "hitlab_log.hpp"
THIRD_PARTY_INCLUDES_END
#if PLATFORM_WINDOWS
#include "Windows/HideWindowsPlatformTypes.h"
#endif

static TUniquePtr<hitlab::Logger> GHitlabLogger;

hitlab::Logger& HitlabUnreal::Start(hitlab::Options Options)
{
	if (!GHitlabLogger)
	{
		// Its thread must end before the module is unloaded.
		FCoreDelegates::OnPreExit.AddLambda([] { GHitlabLogger.Reset(); });
	}
	Options.units = "cm";
	Options.up = "z";
	Options.handedness = "left";
	GHitlabLogger = MakeUnique<hitlab::Logger>(Options);
	return *GHitlabLogger;
}

hitlab::Logger& HitlabUnreal::Log()
{
	return GHitlabLogger ? *GHitlabLogger : Start(hitlab::Options());
}

hitlab::Hitboxes HitlabUnreal::Hitboxes(const USkeletalMeshComponent* Mesh)
{
	hitlab::Hitboxes Found;
	const UPhysicsAsset* Asset = Mesh ? Mesh->GetPhysicsAsset() : nullptr;
	if (!Asset)
	{
		return Found;
	}
	for (const USkeletalBodySetup* Body : Asset->SkeletalBodySetups)
	{
		const int32 BoneIndex = Body ? Mesh->GetBoneIndex(Body->BoneName) : INDEX_NONE;
		if (BoneIndex == INDEX_NONE)
		{
			continue;
		}
		const FTransform Bone = Mesh->GetBoneTransform(BoneIndex);
		const FVector Scale = Bone.GetScale3D().GetAbs();
		const std::string Zone = Utf8(Body->BoneName.ToString());
		for (const FKSphereElem& Sphere : Body->AggGeom.SphereElems)
		{
			Found.push_back(hitlab::Hitbox::sphere(Zone, Vec(Bone.TransformPosition(Sphere.Center)),
				Sphere.Radius * Scale.GetMin()));
		}
		for (const FKSphylElem& Capsule : Body->AggGeom.SphylElems)
		{
			const FVector Center = Bone.TransformPosition(Capsule.Center);
			const FVector Axis = (Bone.GetRotation() * Capsule.Rotation.Quaternion()).GetAxisZ();
			const FVector Reach = Axis * (Capsule.GetScaledCylinderLength(Scale) / 2);
			Found.push_back(hitlab::Hitbox::capsule(Zone, Vec(Center + Reach), Vec(Center - Reach),
				Capsule.GetScaledRadius(Scale)));
		}
		for (const FKBoxElem& Box : Body->AggGeom.BoxElems)
		{
			const FQuat Turn = Bone.GetRotation() * Box.Rotation.Quaternion();
			const FVector Half = FVector(Box.X, Box.Y, Box.Z) * Scale / 2;
			Found.push_back(hitlab::Hitbox::box(Zone, Vec(Bone.TransformPosition(Box.Center)), Vec(Half),
				{Turn.X, Turn.Y, Turn.Z, Turn.W}));
		}
	}
	return Found;
}
