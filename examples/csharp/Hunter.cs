// Joins a server, chases the nearest opponent until a hit is confirmed, and checks that the hit was reported once.
//
//     hitstop serve --mode world &
//     LD_LIBRARY_PATH=$PWD/target/release dotnet run --project examples/csharp 127.0.0.1:7777

using System;
using System.Threading;
using Hitstop;

using Session session = Session.Join(args[0], new() { Player = { Name = "C#" } });
session.Characters.Added += it => Console.WriteLine($"{it.Id} appears, as {session.Rules.Kinds[it.Kind].Model}");
session.Characters.Removed += id => Console.WriteLine($"{id} is gone");

HitstopEvent? hit = null; // The one being followed.
int sparks = 0, confirmations = 0;
// Plays on for 60 frames after the confirmation, in which a repeat would show.
for (int framesLeft = 60; framesLeft > 0; framesLeft -= confirmations > 0 ? 1 : 0)
{
    View view = session.Update();
    if (view.Status == Status.Ended) throw new InvalidOperationException(view.StatusText);
    foreach (ref readonly HitstopEvent news in view.Events)
    {
        if (news.First && news.Kind == EventKind.Hit && news.Owner == view.Me) hit ??= news;
        if (news.Key != hit?.Key) continue;
        if (news.First) sparks++; // This is the time to play its effect.
        if (news.Certainty == Certainty.Confirmed) confirmations++;
        if (news.Certainty == Certainty.Cancelled) (hit, sparks) = (null, 0);
    }
    if (session.Characters.TryGet(view.Me, out Character me)) session.SetInput(Chase(me, view));
    Thread.Sleep(16);
}

string hitbox = session.Rules.Hitboxes[hit!.Value.Index];
Console.WriteLine($"hit with {hitbox} for {hit.Value.Damage}: {sparks} spark, {confirmations} confirmation");
return sparks == 1 && confirmations == 1 ? 0 : 1;

static HitstopInput Chase(in Character me, View view)
{
    HitstopInput input = default;
    float nearest = float.PositiveInfinity;
    foreach (ref readonly Character other in view.Characters)
    {
        float x = other.Position.X - me.Position.X, z = other.Position.Z - me.Position.Z;
        float distance = MathF.Sqrt(x * x + z * z);
        if (other.Id == me.Id || other.State >= State.Dead || distance >= nearest) continue;
        nearest = distance;
        input = new HitstopInput { MoveX = x, MoveZ = z, YawRad = MathF.Atan2(x, z) };
    }
    if (nearest < 1.5f) input.Pressed = Buttons.Slot1;
    return input;
}
