// Puts the C# logger through the script that loggers.rs describes.

using System;
using System.Threading;
using Hitlab;

static class Driver
{
    static string Setting(string name) => Environment.GetEnvironmentVariable(name) ?? "";

    static void Say(string line) => Console.WriteLine("> " + line);

    static void WaitUntil(Func<bool> holds)
    {
        while (!holds()) Thread.Sleep(1);
    }

    static Hitbox[] Body(double x) => new[]
    {
        Hitbox.Sphere("head", new Vec3(x, 1.65, -20), 0.125),
        Hitbox.Capsule("legs", new Vec3(x, 0.1, -20), new Vec3(x, 0.8, -20), 0.25),
        Hitbox.Box("chest", new Vec3(x, 1.2, -20), new Vec3(0.2, 0.3, 0.1), 0, 0.6, 0, 0.8),
    };

    static void Shoot(ShotLogger log, int shots)
    {
        var more = new LogKeys().Set("row", Setting("ROW"));
        for (int number = 0; number < shots; number++)
        {
            string id =
                log.ClientShot(new Vec3(0, 1.65, 0), new Vec3(-1234.5, 0, -20), 1000.25 + number, Body(-1234.5), more);
            log.ServerShot(id, 1100.5 + number, Body(-1234.5));
        }
    }

    static void Main()
    {
        if (0.5.ToString() != "0,5") throw new InvalidOperationException("the locale is not German");
        var options =
            new LogOptions { Port = int.Parse(Setting("PORT")), Folder = Setting("FOLDER"), Token = Setting("TOKEN") };
        using (var log = new ShotLogger(options))
        {
            switch (Setting("SCRIPT"))
            {
                case "files":
                    log.ClientShot(new Vec3(), new Vec3(), 1, Body(0));
                    log.ServerShot("", 1, Body(0));
                    log.Pose("Red", 1, Body(double.NaN));
                    log.Pose("Red", 1, Body(0));
                    Shoot(log, 50);
                    Say(log.Status.Dropped + " " + log.Status.Problem);
                    break;
                case "restart":
                    Edit edit = null;
                    WaitUntil(() => (edit = log.PollEdit()) != null);
                    bool isRight =
                        edit.Number("fire.rpm", 0) == 612.5 && edit.Number("damage.falloff.0.from_m", 0) == 15
                        && edit.Number("ammo.magazine", -1) == -1 && edit.Ron.Contains("612.5");
                    Say(string.Join(" ", edit.Kind, edit.File, edit.Name, edit.Text("fire"), isRight ? "right"
                        : "wrong"));
                    Shoot(log, 50);
                    WaitUntil(() => !log.Status.Connected);
                    Shoot(log, 50);
                    Say("offline");
                    WaitUntil(() => log.Status.Connected);
                    Shoot(log, 50);
                    break;
                case "refused":
                    WaitUntil(() => log.Status.Problem != null);
                    Say(log.Status.Problem);
                    break;
                default:
                    WaitUntil(() => log.Status.Connected);
                    while (log.Status.Dropped == 0) Shoot(log, 1);
                    Say("full");
                    break;
            }
        }
    }
}
