// The frames of crates/hitstop-ffi/examples/frame.rs, through the C# binding.

using System;
using System.Runtime.InteropServices;
using Hitstop;

var options = new OfflineOptions { Mode = args[0] };
for (int i = 0; i < Number(args[1]); i++) options.Bots.Add(new() { BotLevel = 5 });
using Session session = Session.Offline(options);
(double seconds, int frames) = (1.0 / Number(args[2]), Number(args[3]));
Play(session, 300, 1.0 / 60);
Play(session, frames, seconds);
double start = CpuMicroseconds();
uint total = Play(session, frames, seconds);
double spent = CpuMicroseconds() - start;
Console.WriteLine($"{session.Characters.Count} {total} {spent / frames}");

static int Number(string text) => int.Parse(text, System.Globalization.CultureInfo.InvariantCulture);

static uint Play(Session session, int frames, double seconds)
{
    uint sum = 0;
    for (int frame = 0; frame < frames; frame++)
    {
        Buttons pressed = frame % 16 == 0 ? Buttons.Slot1 : Buttons.None;
        session.SetInput(new() { MoveX = (frame & 32) == 0 ? 1 : -1, YawRad = 1, Held = Buttons.Ready, Pressed = pressed });
        sum += (uint)Read.All(session.Advance(seconds));
    }
    return sum;
}

static double CpuMicroseconds()
{
    const int ThreadCpuClock = 3;
    long[] time = new long[2];
    if (Linux.clock_gettime(ThreadCpuClock, time) != 0) throw new PlatformNotSupportedException();
    return time[0] * 1e6 + time[1] / 1e3;
}

internal static class Linux
{
    [DllImport("libc")]
    internal static extern int clock_gettime(int clock, [Out] long[] time);
}

internal static class Read
{
    public static int All(View view)
    {
        int sum = (int)(view.Tick + view.PhaseTicks + view.Rounds) + view.Phase + view.PhaseTicksLeft
            + Of(view.RoundResult.Over) + Of(view.MatchResult.Over);
        foreach (ref readonly HitstopEvent it in view.Events)
        {
            sum += Of(it.Key.Source) + (int)(it.Victim + it.Tick) + Of(it.Position) + (int)it.Certainty + Of(it.First);
            if (it.Kind == EventKind.Hit) sum += it.Index + Of(it.Damage) + Of(it.Vector);
        }
        foreach (ref readonly Character it in view.Characters) sum += Of(it) + Of(view.BonesOf(it));
        foreach (ref readonly Hitbox it in view.Hitboxes)
            sum += Of(it.Source) + it.Index + Of(it.Solid.A) + Of(it.Solid.B) + it.Age;
        foreach (ref readonly Projectile it in view.Projectiles)
            sum += Of(it.Source) + it.Index + Of(it.Position) + Of(it.Velocity) + Of(it.Armed);
        foreach (uint ticks in view.Pickups) sum += (int)ticks;
        foreach (uint ticks in view.Hazards) sum += (int)ticks;
        foreach (Leader it in view.Leaders) sum += (int)it.Id + it.Kos + it.Deaths + it.Team;
        return sum;
    }

    private static int Of(in Character c)
    {
        int sum = (int)(c.Id + c.Target) + c.Kind + Of(c.Position) + Of(c.Velocity) + Of(c.Facing) + Of(c.YawRad)
            + Of(c.PitchRad) + (int)c.State + Of(c.Damage) + Of(c.Health) + Of(c.MaxHealth) + Of(c.ComboDamage)
            + c.LockedTicks + c.DashCooldownTicks + c.Kos + c.Deaths + c.Team + c.Colour + c.Teleports + c.HitstopTicks
            + c.Stocks + c.RoundWins + c.ComboHits + c.JumpsLeft + Of(c.Grounded) + Of(c.Invulnerable) + Of(c.Armoured)
            + Of(c.Ready) + Of(c.CanDodge) + Of(c.Mood != Mood.None);
        ref readonly Attack a = ref c.Attack;
        if (a.MoveIndex >= 0) sum += a.MoveIndex + Of(a.Charge) + a.Age + a.Stage + Of(a.Connected) + Of(a.Charging);
        for (int i = 0; i < c.SlotCount; i++) sum += Of(c.Slots[i]);
        for (int i = 0; i < CountersArray.Length; i++) sum += c.Counters[i];
        for (int i = 0; i < CooldownsArray.Length; i++) sum += c.Cooldowns[i];
        for (int i = 0; i < c.StatusCount; i++) sum += c.Statuses[i].Status + c.Statuses[i].TicksLeft;
        return sum;
    }

    private static int Of(ReadOnlySpan<Affine> bones)
    {
        int sum = 0;
        foreach (ref readonly Affine it in bones) sum += Of(it.Origin) + Of(it.XAxis) + Of(it.YAxis) + Of(it.ZAxis);
        return sum;
    }

    private static int Of(BlendSlot it) => it.Clip + Of(it.Progress) + Of(it.Weight);
    private static int Of(in Source it) => (int)(it.Owner + it.Activation + it.Entry);
    private static int Of(in Vec3 it) => Of(it.X) + Of(it.Y) + Of(it.Z);
    private static int Of(float it) => BitConverter.SingleToInt32Bits(it);
    private static int Of(bool it) => it ? 1 : 0;
}
