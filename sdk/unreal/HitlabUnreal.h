// Hitlab's logger in Unreal Engine 5: one shared logger, and hitboxes read from a physics asset.
// This file has never been compiled or run in Unreal. hitlab_log.hpp, which it calls, is tested on Linux.
// License: MIT or Apache-2.0.

#pragma once

#include "CoreMinimal.h"
#include "hitlab_log.hpp"

class USkeletalMeshComponent;

// Call these on the game thread.
namespace HitlabUnreal
{
	// Sets Unreal's units and axes in `Options`. The logger ends when the engine does.
	hitlab::Logger& Start(hitlab::Options Options);
	// The game's logger. Unless `Start` came first, it streams to Hitlab on this machine.
	hitlab::Logger& Log();

	// The spheres, capsules and boxes of the mesh's physics asset, in world space. A zone is the bone's name.
	hitlab::Hitboxes Hitboxes(const USkeletalMeshComponent* Mesh);

	inline hitlab::Vec3 Vec(const FVector& Vector) { return {Vector.X, Vector.Y, Vector.Z}; }
	inline std::string Utf8(const FString& Text) { return TCHAR_TO_UTF8(*Text); }
}
