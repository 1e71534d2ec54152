// A C# game whose server forgets 30 ms of the interpolation delay. It logs each shot, and takes Hitlab's fire rate.
//
//     mcs examples/csharp/Duel.cs sdk/csharp/HitlabLog.cs -out:duel.exe
//     mono duel.exe SECONDS [PORT]

using System;
using System.Threading;
using Hitlab;

static class Duel
{
    const double FrameMs = 10, ViewAgeMs = 80, ForgottenMs = 30;

    // Red strafes, 15 m away.
    static double RedX(double timeMs) => 3 * Math.Sin(timeMs / 700);

    static Hitbox[] RedAt(double timeMs)
    {
        double x = RedX(timeMs);
        return new[]
        {
            Hitbox.Sphere("head", new Vec3(x, 1.65, -15), 0.12),
            Hitbox.Capsule("chest", new Vec3(x, 0.3, -15), new Vec3(x, 1.3, -15), 0.22),
        };
    }

    static void Main(string[] words)
    {
        var options = new LogOptions { Title = "C# example", MaxRewindMs = 200 };
        if (words.Length > 1) options.Port = int.Parse(words[1]);
        double endMs = 1000 * (words.Length > 0 ? int.Parse(words[0]) : 30), rpm = 600, nextShotMs = ViewAgeMs;

        using (var log = new ShotLogger(options))
        {
            for (double nowMs = 0; nowMs < endMs; nowMs += FrameMs)
            {
                for (Edit edit; (edit = log.PollEdit()) != null;) rpm = edit.Number("fire.rpm", rpm);
                for (; nextShotMs <= nowMs; nextShotMs += 60000 / rpm)
                {
                    double viewMs = nowMs - ViewAgeMs;
                    var more = new LogKeys().Set("velocity", new Vec3((RedX(viewMs + 1) - RedX(viewMs)) * 1000, 0, 0));
                    // In a real game the id and `viewMs` cross the network between these two lines.
                    string id = log.ClientShot(new Vec3(0, 1.65, 0), new Vec3(RedX(viewMs), 0, -15), viewMs,
                        RedAt(viewMs), more);
                    log.ServerShot(id, nowMs, RedAt(viewMs + ForgottenMs));
                }
                Thread.Sleep((int)FrameMs);
            }
        }
    }
}
